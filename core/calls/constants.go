package calls

import (
	"strings"
	"sync"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/rma"
)

// Numbers returns MPI's integer constants by name.
var Numbers = sync.OnceValue(func() map[string]int {
	numbers := map[string]int{
		"MPI_PROC_NULL": mpi.ProcNull, "MPI_ANY_SOURCE": mpi.AnySource, "MPI_ROOT": mpi.Root, "MPI_ANY_TAG": mpi.AnyTag,
		"MPI_UNDEFINED": mpi.Undefined, "MPI_VERSION": mpi.Version, "MPI_SUBVERSION": mpi.Subversion,
		"MPI_THREAD_SINGLE": mpi.ThreadSingle, "MPI_THREAD_FUNNELED": mpi.ThreadFunneled,
		"MPI_THREAD_SERIALIZED": mpi.ThreadSerialized, "MPI_THREAD_MULTIPLE": mpi.ThreadMultiple,
		"MPI_IDENT": mpi.Ident, "MPI_CONGRUENT": mpi.Congruent, "MPI_SIMILAR": mpi.Similar, "MPI_UNEQUAL": mpi.Unequal,
		"MPI_COMM_TYPE_SHARED": mpi.CommTypeShared, "MPI_CART": mpi.Cart,
		"MPI_GRAPH": mpi.Graph, "MPI_DIST_GRAPH": mpi.DistGraph,
		"MPI_COMM_TYPE_HW_GUIDED": mpi.CommTypeHWGuided, "MPI_COMM_TYPE_HW_UNGUIDED": mpi.CommTypeHWUnguided,
		"MPI_COMM_TYPE_RESOURCE_GUIDED": mpi.CommTypeResourceGuided,
		"MPI_BSEND_OVERHEAD":            mpi.BsendOverhead,

		"MPI_ORDER_C": datatype.OrderC, "MPI_ORDER_FORTRAN": datatype.OrderFortran,
		"MPI_DISTRIBUTE_BLOCK": datatype.DistributeBlock, "MPI_DISTRIBUTE_CYCLIC": datatype.DistributeCyclic,
		"MPI_DISTRIBUTE_NONE": datatype.DistributeNone, "MPI_DISTRIBUTE_DFLT_DARG": datatype.DefaultDarg,
		"MPI_TYPECLASS_REAL": mpi.TypeclassReal, "MPI_TYPECLASS_INTEGER": mpi.TypeclassInteger,
		"MPI_TYPECLASS_COMPLEX": mpi.TypeclassComplex,
		// No type here has these combiners, but programs that decode types name them.
		"MPI_COMBINER_HVECTOR_INTEGER": 5, "MPI_COMBINER_HINDEXED_INTEGER": 8, "MPI_COMBINER_STRUCT_INTEGER": 11,
		"MPI_COMBINER_VALUE_INDEX": 20,

		"MPI_COMBINER_F90_REAL": mpi.CombinerF90Real, "MPI_COMBINER_F90_COMPLEX": mpi.CombinerF90Complex,
		"MPI_COMBINER_F90_INTEGER": mpi.CombinerF90Integer,

		"MPI_MODE_CREATE": mpi.ModeCreate, "MPI_MODE_RDONLY": mpi.ModeRdonly, "MPI_MODE_WRONLY": mpi.ModeWronly,
		"MPI_MODE_RDWR": mpi.ModeRdwr, "MPI_MODE_DELETE_ON_CLOSE": mpi.ModeDeleteOnClose,
		"MPI_MODE_UNIQUE_OPEN": mpi.ModeUniqueOpen, "MPI_MODE_EXCL": mpi.ModeExcl, "MPI_MODE_APPEND": mpi.ModeAppend,
		"MPI_MODE_SEQUENTIAL": mpi.ModeSequential, "MPI_DISPLACEMENT_CURRENT": mpi.DisplacementCurrent,
		"MPI_SEEK_SET": mpi.SeekSet, "MPI_SEEK_CUR": mpi.SeekCur, "MPI_SEEK_END": mpi.SeekEnd,

		"MPI_LOCK_EXCLUSIVE": mpi.LockExclusive, "MPI_LOCK_SHARED": mpi.LockShared,
		"MPI_MODE_NOCHECK": rma.NoCheck, "MPI_MODE_NOSTORE": rma.NoStore, "MPI_MODE_NOPUT": rma.NoPut,
		"MPI_MODE_NOPRECEDE": rma.NoPrecede, "MPI_MODE_NOSUCCEED": rma.NoSucceed,
		"MPI_WIN_FLAVOR_CREATE": mpi.WinFlavorCreate, "MPI_WIN_FLAVOR_ALLOCATE": mpi.WinFlavorAllocate,
		"MPI_WIN_FLAVOR_DYNAMIC": mpi.WinFlavorDynamic, "MPI_WIN_FLAVOR_SHARED": mpi.WinFlavorShared,
		"MPI_WIN_SEPARATE": mpi.WinSeparate, "MPI_WIN_UNIFIED": mpi.WinUnified,

		"MPI_MAX_OBJECT_NAME": mpi.MaxObjectName, "MPI_MAX_ERROR_STRING": mpi.MaxErrorString,
		"MPI_MAX_INFO_KEY": mpi.MaxInfoKey, "MPI_MAX_INFO_VAL": mpi.MaxInfoVal,
		"MPI_MAX_PORT_NAME": 256, "MPI_MAX_DATAREP_STRING": 128, "MPI_MAX_PSET_NAME_LEN": 256,
		"MPI_MAX_STRINGTAG_LEN":  256,
		"MPI_MAX_PROCESSOR_NAME": 128, "MPI_MAX_LIBRARY_VERSION_STRING": 8192,
	}
	for class, known := range errs.Classes {
		numbers[known.Name] = int(class)
	}
	for combiner, name := range datatype.Combiners {
		numbers["MPI_COMBINER_"+strings.ToUpper(name)] = int(combiner)
	}
	return numbers
})

// Handles returns the predefined handles that all ranks share, by name.
var Handles = sync.OnceValue(func() map[string]mpi.Handle {
	handles := map[string]mpi.Handle{
		"MPI_LONG_LONG": mpi.Named("MPI_LONG_LONG_INT"), "MPI_C_FLOAT_COMPLEX": mpi.Named("MPI_C_COMPLEX"),
	}
	name(handles, mpi.PredefinedTypes...)
	name(handles, mpi.PredefinedOps...)
	name(handles, mpi.PredefinedKeyvals...)
	name[mpi.Handle](handles, mpi.ErrorsAreFatal, mpi.ErrorsAbort, mpi.ErrorsReturn, mpi.GroupEmpty, mpi.InfoEnv,
		mpi.MessageNoProc)
	return handles
})

func name[H mpi.Handle](into map[string]mpi.Handle, handles ...H) {
	for _, h := range handles {
		into[h.Ref().Object().Name] = h
	}
}

// HandleSorts lists the sorts of handle, each of which has a null handle.
var HandleSorts = []event.Sort{
	event.Comm, event.Type, event.Win, event.Keyval, event.Group, event.Op, event.Info, event.Errhandler, event.Request,
	event.Message, event.File, event.Session,
}

// Callbacks lists the predefined callbacks, with true for those that copy the value.
var Callbacks = map[string]bool{
	"MPI_COMM_DUP_FN": true, "MPI_TYPE_DUP_FN": true, "MPI_WIN_DUP_FN": true, "MPI_DUP_FN": true,
	"MPI_COMM_NULL_COPY_FN": false, "MPI_TYPE_NULL_COPY_FN": false, "MPI_WIN_NULL_COPY_FN": false,
	"MPI_NULL_COPY_FN":        false,
	"MPI_COMM_NULL_DELETE_FN": false, "MPI_TYPE_NULL_DELETE_FN": false, "MPI_WIN_NULL_DELETE_FN": false,
	"MPI_NULL_DELETE_FN": false,
}

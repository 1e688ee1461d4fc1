package native

import (
	"sync"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// abi is the numbers by which C knows MPI's handles. The integer constants need
// no table: the runtime's own are MPICH's.
type abi struct {
	soname      string
	null, first [event.Sorts]uint32 // the null handle, and where the program's own begin
	predefined  map[string]uint32
}

// numbers is how many handles of a sort there are before their numbers repeat.
const numbers = 1 << 24

var mpich = abi{
	soname: "libmpi.so.12",
	null: [event.Sorts]uint32{
		event.Comm: 0x04000000, event.Group: 0x08000000, event.Type: 0x0c000000, event.Errhandler: 0x14000000, event.Op: 0x18000000,
		event.Info: 0x1c000000, event.Win: 0x20000000, event.Keyval: 0x24000000, event.Request: 0x2c000000, event.Message: 0x2c000000,
	},
	first: [event.Sorts]uint32{
		event.Comm: 0x84000000, event.Group: 0x88000000, event.Type: 0x8c000100, event.Errhandler: 0x94000000, event.Op: 0x98000000,
		event.Info: 0x9c000000, event.Win: 0xa0000000, event.Keyval: 0xa4000000, event.Request: 0xac000000, event.Message: 0xae000000,
	},
	predefined: map[string]uint32{
		"MPI_COMM_WORLD": 0x44000000, "MPI_COMM_SELF": 0x44000001, "MPI_GROUP_EMPTY": 0x48000000, "MPI_LB": 0x4c000010,
		"MPI_UB": 0x4c000011, "MPI_CHAR": 0x4c000101, "MPI_UNSIGNED_CHAR": 0x4c000102, "MPI_BYTE": 0x4c00010d,
		"MPI_PACKED": 0x4c00010f, "MPI_SIGNED_CHAR": 0x4c000118, "MPI_CHARACTER": 0x4c00011a, "MPI_INTEGER1": 0x4c00012d,
		"MPI_CXX_BOOL": 0x4c000133, "MPI_INT8_T": 0x4c000137, "MPI_UINT8_T": 0x4c00013b, "MPI_C_BOOL": 0x4c00013f,
		"MPI_SHORT": 0x4c000203, "MPI_UNSIGNED_SHORT": 0x4c000204, "MPI_INTEGER2": 0x4c00022f, "MPI_INT16_T": 0x4c000238,
		"MPI_UINT16_T": 0x4c00023c, "MPI_INT": 0x4c000405, "MPI_UNSIGNED": 0x4c000406, "MPI_FLOAT": 0x4c00040a,
		"MPI_WCHAR": 0x4c00040e, "MPI_INTEGER": 0x4c00041b, "MPI_REAL": 0x4c00041c, "MPI_LOGICAL": 0x4c00041d,
		"MPI_REAL4": 0x4c000427, "MPI_INTEGER4": 0x4c000430, "MPI_INT32_T": 0x4c000439, "MPI_UINT32_T": 0x4c00043d,
		"MPI_LONG": 0x4c000807, "MPI_UNSIGNED_LONG": 0x4c000808, "MPI_LONG_LONG": 0x4c000809, "MPI_LONG_LONG_INT": 0x4c000809,
		"MPI_DOUBLE": 0x4c00080b, "MPI_2INT": 0x4c000816, "MPI_UNSIGNED_LONG_LONG": 0x4c000819, "MPI_COMPLEX": 0x4c00081e,
		"MPI_DOUBLE_PRECISION": 0x4c00081f, "MPI_2INTEGER": 0x4c000820, "MPI_2REAL": 0x4c000821, "MPI_COMPLEX8": 0x4c000828,
		"MPI_REAL8": 0x4c000829, "MPI_INTEGER8": 0x4c000831, "MPI_CXX_FLOAT_COMPLEX": 0x4c000834, "MPI_INT64_T": 0x4c00083a,
		"MPI_UINT64_T": 0x4c00083e, "MPI_C_COMPLEX": 0x4c000840, "MPI_C_FLOAT_COMPLEX": 0x4c000840, "MPI_AINT": 0x4c000843,
		"MPI_OFFSET": 0x4c000844, "MPI_COUNT": 0x4c000845, "MPI_LONG_DOUBLE": 0x4c00100c, "MPI_DOUBLE_COMPLEX": 0x4c001022,
		"MPI_2DOUBLE_PRECISION": 0x4c001023, "MPI_COMPLEX16": 0x4c00102a, "MPI_REAL16": 0x4c00102b, "MPI_INTEGER16": 0x4c001032,
		"MPI_CXX_DOUBLE_COMPLEX": 0x4c001035, "MPI_C_DOUBLE_COMPLEX": 0x4c001041, "MPI_COMPLEX32": 0x4c00202c, "MPI_CXX_LONG_DOUBLE_COMPLEX": 0x4c002036,
		"MPI_C_LONG_DOUBLE_COMPLEX": 0x4c002042, "MPI_ERRORS_ARE_FATAL": 0x54000000, "MPI_ERRORS_RETURN": 0x54000001, "MPI_ERRORS_ABORT": 0x54000003,
		"MPI_MAX": 0x58000001, "MPI_MIN": 0x58000002, "MPI_SUM": 0x58000003, "MPI_PROD": 0x58000004,
		"MPI_LAND": 0x58000005, "MPI_BAND": 0x58000006, "MPI_LOR": 0x58000007, "MPI_BOR": 0x58000008,
		"MPI_LXOR": 0x58000009, "MPI_BXOR": 0x5800000a, "MPI_MINLOC": 0x5800000b, "MPI_MAXLOC": 0x5800000c,
		"MPI_REPLACE": 0x5800000d, "MPI_NO_OP": 0x5800000e, "MPI_INFO_ENV": 0x5c000001, "MPI_TAG_UB": 0x64400001,
		"MPI_HOST": 0x64400003, "MPI_IO": 0x64400005, "MPI_WTIME_IS_GLOBAL": 0x64400007, "MPI_UNIVERSE_SIZE": 0x64400009,
		"MPI_LASTUSEDCODE": 0x6440000b, "MPI_APPNUM": 0x6440000d, "MPI_WIN_BASE": 0x66000001, "MPI_WIN_SIZE": 0x66000003,
		"MPI_WIN_DISP_UNIT": 0x66000005, "MPI_WIN_CREATE_FLAVOR": 0x66000007, "MPI_WIN_MODEL": 0x66000009, "MPI_MESSAGE_NO_PROC": 0x6c000000,
		"MPI_FLOAT_INT": 0x8c000000, "MPI_DOUBLE_INT": 0x8c000001, "MPI_LONG_INT": 0x8c000002, "MPI_SHORT_INT": 0x8c000003,
		"MPI_LONG_DOUBLE_INT": 0x8c000004,
	},
}

// constants maps the numbers of the handles that all ranks share to those handles.
var constants = sync.OnceValue(func() map[uint32]mpi.Handle {
	all := map[uint32]mpi.Handle{}
	for name, h := range calls.Handles() {
		all[mpich.predefined[name]] = h
	}
	return all
})

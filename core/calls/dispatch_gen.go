// Code generated from core/calls/table/calls.txt. DO NOT EDIT.

package calls

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

func dispatch(name string) func(*mpi.Rank, Args) error {
	switch name {
	case "MPI_Init":
		return func(r *mpi.Rank, a Args) error {
			return r.Init()
		}
	case "MPI_Init_thread":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.InitThread(a.Int(2))
			if err == nil {
				a.SetInt(3, r3)
			}
			return err
		}
	case "MPI_Query_thread":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.QueryThread()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_Initialized":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.Initialized()
			if err == nil {
				a.SetBool(0, r0)
			}
			return err
		}
	case "MPI_Finalize":
		return func(r *mpi.Rank, a Args) error {
			return r.Finalize()
		}
	case "MPI_Finalized":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.Finalized()
			if err == nil {
				a.SetBool(0, r0)
			}
			return err
		}
	case "MPI_Abort":
		return func(r *mpi.Rank, a Args) error {
			return r.Abort(handle[*mpi.Comm](a, 0), a.Int(1))
		}
	case "MPI_Wtime":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.Wtime()
			if err == nil {
				a.SetFloat(0, r0)
			}
			return err
		}
	case "MPI_Wtick":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.Wtick()
			if err == nil {
				a.SetFloat(0, r0)
			}
			return err
		}
	case "MPI_Get_version":
		return func(r *mpi.Rank, a Args) error {
			r0, r1, err := r.GetVersion()
			if err == nil {
				a.SetInt(0, r0)
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Get_library_version":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.GetLibraryVersion()
			if err == nil {
				a.SetString(0, r0)
			}
			return err
		}
	case "MPI_Get_processor_name":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.GetProcessorName()
			if err == nil {
				a.SetString(0, r0)
			}
			return err
		}
	case "MPI_Get_hw_resource_info":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.GetHWResourceInfo()
			setHandle(a, 0, r0)
			return err
		}
	case "MPI_Abi_get_info":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.AbiGetInfo()
			setHandle(a, 0, r0)
			return err
		}
	case "MPI_Abi_get_fortran_info":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.AbiGetFortranInfo()
			setHandle(a, 0, r0)
			return err
		}
	case "MPI_Alloc_mem":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.AllocMem(a.Int(0), handle[*mpi.Info](a, 1))
			if err == nil {
				a.SetBuffer(2, r2)
			}
			return err
		}
	case "MPI_Free_mem":
		return func(r *mpi.Rank, a Args) error {
			return r.FreeMem(a.Buffer(0))
		}
	case "MPI_Type_contiguous":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.TypeContiguous(a.Int(0), handle[*mpi.Type](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Type_vector":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeVector(a.Int(0), a.Int(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_create_hvector":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeCreateHvector(a.Int(0), a.Int(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_indexed":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeIndexed(a.Int(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_create_hindexed":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeCreateHindexed(a.Int(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_create_indexed_block":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeCreateIndexedBlock(a.Int(0), a.Int(1), a.IntList(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_create_hindexed_block":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeCreateHindexedBlock(a.Int(0), a.Int(1), a.IntList(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_create_struct":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.TypeCreateStruct(a.Int(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Type_create_subarray":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.TypeCreateSubarray(a.Int(0), a.IntList(1), a.IntList(2), a.IntList(3), a.Int(4), handle[*mpi.Type](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Type_create_darray":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.TypeCreateDarray(a.Int(0), a.Int(1), a.Int(2), a.IntList(3), a.IntList(4), a.IntList(5), a.IntList(6), a.Int(7), handle[*mpi.Type](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Type_create_resized":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.TypeCreateResized(handle[*mpi.Type](a, 0), a.Int(1), a.Int(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Type_dup":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeDup(handle[*mpi.Type](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Type_commit":
		return func(r *mpi.Rank, a Args) error {
			return r.TypeCommit(handle[*mpi.Type](a, 0))
		}
	case "MPI_Type_free":
		return func(r *mpi.Rank, a Args) error {
			return r.TypeFree(handle[*mpi.Type](a, 0))
		}
	case "MPI_Type_size":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeSize(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Type_size_x":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeSize(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Type_get_extent":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.TypeGetExtent(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Type_get_extent_x":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.TypeGetExtent(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Type_get_true_extent":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.TypeGetTrueExtent(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Type_get_true_extent_x":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.TypeGetTrueExtent(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Type_extent":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeExtent(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Type_lb":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeLB(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Type_ub":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeUB(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Type_get_envelope":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, r3, r4, err := r.TypeGetEnvelope(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
				a.SetInt(3, r3)
				a.SetInt(4, r4)
			}
			return err
		}
	case "MPI_Type_get_envelope_c":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, r3, r4, r5, err := r.TypeGetEnvelopeC(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
				a.SetInt(3, r3)
				a.SetInt(4, r4)
				a.SetInt(5, r5)
			}
			return err
		}
	case "MPI_Type_get_contents":
		return func(r *mpi.Rank, a Args) error {
			r4, r5, r6, err := r.TypeGetContents(handle[*mpi.Type](a, 0), a.Int(1), a.Int(2), a.Int(3))
			setHandles(a, 6, r6)
			if err == nil {
				a.SetIntList(4, r4)
				a.SetIntList(5, r5)
			}
			return err
		}
	case "MPI_Type_get_contents_c":
		return func(r *mpi.Rank, a Args) error {
			r5, r6, r7, r8, err := r.TypeGetContentsC(handle[*mpi.Type](a, 0), a.Int(1), a.Int(2), a.Int(3), a.Int(4))
			setHandles(a, 8, r8)
			if err == nil {
				a.SetIntList(5, r5)
				a.SetIntList(6, r6)
				a.SetIntList(7, r7)
			}
			return err
		}
	case "MPI_Type_match_size":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.TypeMatchSize(a.Int(0), a.Int(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Type_create_f90_integer":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TypeCreateF90Integer(a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Type_create_f90_real":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.TypeCreateF90Real(a.Int(0), a.Int(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Type_create_f90_complex":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.TypeCreateF90Complex(a.Int(0), a.Int(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Type_get_value_index":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.TypeGetValueIndex(handle[*mpi.Type](a, 0), handle[*mpi.Type](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Get_address":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetAddress(a.Buffer(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Aint_add":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.AintAdd(a.Int(0), a.Int(1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Aint_diff":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.AintDiff(a.Int(0), a.Int(1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Pack":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.Pack(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), a.Int(5), handle[*mpi.Comm](a, 6))
			if err == nil {
				a.SetInt(5, r5)
			}
			return err
		}
	case "MPI_Unpack":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.Unpack(a.Buffer(0), a.Int(1), a.Int(2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Pack_size":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.PackSize(a.Int(0), handle[*mpi.Type](a, 1), handle[*mpi.Comm](a, 2))
			if err == nil {
				a.SetInt(3, r3)
			}
			return err
		}
	case "MPI_Pack_external":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.PackExternal(a.String(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.Int(5), a.Int(6))
			if err == nil {
				a.SetInt(6, r6)
			}
			return err
		}
	case "MPI_Unpack_external":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.UnpackExternal(a.String(0), a.Buffer(1), a.Int(2), a.Int(3), a.Buffer(4), a.Int(5), handle[*mpi.Type](a, 6))
			if err == nil {
				a.SetInt(3, r3)
			}
			return err
		}
	case "MPI_Pack_external_size":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.PackExternalSize(a.String(0), a.Int(1), handle[*mpi.Type](a, 2))
			if err == nil {
				a.SetInt(3, r3)
			}
			return err
		}
	case "MPI_Comm_create_keyval":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CreateKeyval(event.Comm, a.CopyFn(0), a.DeleteFn(1), a.Value(3))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Comm_free_keyval":
		return func(r *mpi.Rank, a Args) error {
			return r.FreeKeyval(event.Comm, handle[*mpi.Keyval](a, 0))
		}
	case "MPI_Comm_set_attr":
		return func(r *mpi.Rank, a Args) error {
			return r.SetAttr(handle[*mpi.Comm](a, 0), handle[*mpi.Keyval](a, 1), a.Value(2))
		}
	case "MPI_Comm_get_attr":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.GetAttr(handle[*mpi.Comm](a, 0), handle[*mpi.Keyval](a, 1))
			if err == nil {
				a.SetValue(2, r2)
				a.SetBool(3, r3)
			}
			return err
		}
	case "MPI_Comm_delete_attr":
		return func(r *mpi.Rank, a Args) error {
			return r.DeleteAttr(handle[*mpi.Comm](a, 0), handle[*mpi.Keyval](a, 1))
		}
	case "MPI_Comm_set_name":
		return func(r *mpi.Rank, a Args) error {
			return r.SetName(handle[*mpi.Comm](a, 0), a.String(1))
		}
	case "MPI_Comm_get_name":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetName(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetString(1, r1)
			}
			return err
		}
	case "MPI_Type_create_keyval":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CreateKeyval(event.Type, a.CopyFn(0), a.DeleteFn(1), a.Value(3))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Type_free_keyval":
		return func(r *mpi.Rank, a Args) error {
			return r.FreeKeyval(event.Type, handle[*mpi.Keyval](a, 0))
		}
	case "MPI_Type_set_attr":
		return func(r *mpi.Rank, a Args) error {
			return r.SetAttr(handle[*mpi.Type](a, 0), handle[*mpi.Keyval](a, 1), a.Value(2))
		}
	case "MPI_Type_get_attr":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.GetAttr(handle[*mpi.Type](a, 0), handle[*mpi.Keyval](a, 1))
			if err == nil {
				a.SetValue(2, r2)
				a.SetBool(3, r3)
			}
			return err
		}
	case "MPI_Type_delete_attr":
		return func(r *mpi.Rank, a Args) error {
			return r.DeleteAttr(handle[*mpi.Type](a, 0), handle[*mpi.Keyval](a, 1))
		}
	case "MPI_Type_set_name":
		return func(r *mpi.Rank, a Args) error {
			return r.SetName(handle[*mpi.Type](a, 0), a.String(1))
		}
	case "MPI_Type_get_name":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetName(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetString(1, r1)
			}
			return err
		}
	case "MPI_Win_create_keyval":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CreateKeyval(event.Win, a.CopyFn(0), a.DeleteFn(1), a.Value(3))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Win_free_keyval":
		return func(r *mpi.Rank, a Args) error {
			return r.FreeKeyval(event.Win, handle[*mpi.Keyval](a, 0))
		}
	case "MPI_Win_set_attr":
		return func(r *mpi.Rank, a Args) error {
			return r.SetAttr(handle[*mpi.Win](a, 0), handle[*mpi.Keyval](a, 1), a.Value(2))
		}
	case "MPI_Win_get_attr":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.GetAttr(handle[*mpi.Win](a, 0), handle[*mpi.Keyval](a, 1))
			if err == nil {
				a.SetValue(2, r2)
				a.SetBool(3, r3)
			}
			return err
		}
	case "MPI_Win_delete_attr":
		return func(r *mpi.Rank, a Args) error {
			return r.DeleteAttr(handle[*mpi.Win](a, 0), handle[*mpi.Keyval](a, 1))
		}
	case "MPI_Win_set_name":
		return func(r *mpi.Rank, a Args) error {
			return r.SetName(handle[*mpi.Win](a, 0), a.String(1))
		}
	case "MPI_Win_get_name":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetName(handle[*mpi.Win](a, 0))
			if err == nil {
				a.SetString(1, r1)
			}
			return err
		}
	case "MPI_Win_create":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.WinCreate(a.Buffer(0), a.Int(1), a.Int(2), handle[*mpi.Info](a, 3), handle[*mpi.Comm](a, 4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_Win_allocate":
		return func(r *mpi.Rank, a Args) error {
			r4, r5, err := r.WinAllocate(a.Int(0), a.Int(1), handle[*mpi.Info](a, 2), handle[*mpi.Comm](a, 3))
			setHandle(a, 5, r5)
			if err == nil {
				a.SetBuffer(4, r4)
			}
			return err
		}
	case "MPI_Win_allocate_shared":
		return func(r *mpi.Rank, a Args) error {
			r4, r5, err := r.WinAllocateShared(a.Int(0), a.Int(1), handle[*mpi.Info](a, 2), handle[*mpi.Comm](a, 3))
			setHandle(a, 5, r5)
			if err == nil {
				a.SetBuffer(4, r4)
			}
			return err
		}
	case "MPI_Win_create_dynamic":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.WinCreateDynamic(handle[*mpi.Info](a, 0), handle[*mpi.Comm](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Win_shared_query":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := window(r, a, 0).SharedQuery(a.Int(1))
			if err == nil {
				a.SetInt(2, r2)
				a.SetInt(3, r3)
				a.SetBuffer(4, r4)
			}
			return err
		}
	case "MPI_Win_attach":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).Attach(a.Buffer(1), a.Int(2))
		}
	case "MPI_Win_detach":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).Detach(a.Buffer(1))
		}
	case "MPI_Win_free":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).Free()
		}
	case "MPI_Win_get_group":
		return func(r *mpi.Rank, a Args) error {
			r1, err := window(r, a, 0).GetGroup()
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Win_set_info":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).SetInfo(handle[*mpi.Info](a, 1))
		}
	case "MPI_Win_get_info":
		return func(r *mpi.Rank, a Args) error {
			r1, err := window(r, a, 0).GetInfo()
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Put":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 7).Put(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), handle[*mpi.Type](a, 6))
		}
	case "MPI_Rput":
		return func(r *mpi.Rank, a Args) error {
			r8, err := window(r, a, 7).Rput(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), handle[*mpi.Type](a, 6))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Get":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 7).Get(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), handle[*mpi.Type](a, 6))
		}
	case "MPI_Rget":
		return func(r *mpi.Rank, a Args) error {
			r8, err := window(r, a, 7).Rget(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), handle[*mpi.Type](a, 6))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Accumulate":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 8).Accumulate(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), handle[*mpi.Type](a, 6), handle[*mpi.Op](a, 7))
		}
	case "MPI_Raccumulate":
		return func(r *mpi.Rank, a Args) error {
			r9, err := window(r, a, 8).Raccumulate(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), handle[*mpi.Type](a, 6), handle[*mpi.Op](a, 7))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Get_accumulate":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 11).GetAccumulate(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), a.Int(7), a.Int(8), handle[*mpi.Type](a, 9), handle[*mpi.Op](a, 10))
		}
	case "MPI_Rget_accumulate":
		return func(r *mpi.Rank, a Args) error {
			r12, err := window(r, a, 11).RgetAccumulate(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), a.Int(7), a.Int(8), handle[*mpi.Type](a, 9), handle[*mpi.Op](a, 10))
			setHandle(a, 12, r12)
			return err
		}
	case "MPI_Fetch_and_op":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 6).FetchAndOp(a.Buffer(0), a.Buffer(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Op](a, 5))
		}
	case "MPI_Compare_and_swap":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 6).CompareAndSwap(a.Buffer(0), a.Buffer(1), a.Buffer(2), handle[*mpi.Type](a, 3), a.Int(4), a.Int(5))
		}
	case "MPI_Win_fence":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 1).Fence(a.Int(0))
		}
	case "MPI_Win_post":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 2).Post(handle[*mpi.Group](a, 0), a.Int(1))
		}
	case "MPI_Win_start":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 2).Start(handle[*mpi.Group](a, 0), a.Int(1))
		}
	case "MPI_Win_complete":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).Complete()
		}
	case "MPI_Win_wait":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).Wait()
		}
	case "MPI_Win_test":
		return func(r *mpi.Rank, a Args) error {
			r1, err := window(r, a, 0).Test()
			if err == nil {
				a.SetBool(1, r1)
			}
			return err
		}
	case "MPI_Win_lock":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 3).Lock(a.Int(0), a.Int(1), a.Int(2))
		}
	case "MPI_Win_unlock":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 1).Unlock(a.Int(0))
		}
	case "MPI_Win_lock_all":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 1).LockAll(a.Int(0))
		}
	case "MPI_Win_unlock_all":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).UnlockAll()
		}
	case "MPI_Win_flush":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 1).Flush(a.Int(0))
		}
	case "MPI_Win_flush_all":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).FlushAll()
		}
	case "MPI_Win_flush_local":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 1).FlushLocal(a.Int(0))
		}
	case "MPI_Win_flush_local_all":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).FlushLocalAll()
		}
	case "MPI_Win_sync":
		return func(r *mpi.Rank, a Args) error {
			return window(r, a, 0).Sync()
		}
	case "MPI_Send":
		return func(r *mpi.Rank, a Args) error {
			return r.Send(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Isend":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Isend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Send_init":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.SendInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Bsend":
		return func(r *mpi.Rank, a Args) error {
			return r.Bsend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Ibsend":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Ibsend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Bsend_init":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.BsendInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Ssend":
		return func(r *mpi.Rank, a Args) error {
			return r.Ssend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Issend":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Issend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Ssend_init":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.SsendInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Rsend":
		return func(r *mpi.Rank, a Args) error {
			return r.Rsend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Irsend":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Irsend(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Rsend_init":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.RsendInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Recv":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Recv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			a.SetStatus(6, r6)
			return err
		}
	case "MPI_Irecv":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Irecv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Recv_init":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.RecvInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Sendrecv":
		return func(r *mpi.Rank, a Args) error {
			r11, err := r.Sendrecv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Buffer(5), a.Int(6), handle[*mpi.Type](a, 7), a.Int(8), a.Int(9), handle[*mpi.Comm](a, 10))
			a.SetStatus(11, r11)
			return err
		}
	case "MPI_Isendrecv":
		return func(r *mpi.Rank, a Args) error {
			r11, err := r.Isendrecv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Buffer(5), a.Int(6), handle[*mpi.Type](a, 7), a.Int(8), a.Int(9), handle[*mpi.Comm](a, 10))
			setHandle(a, 11, r11)
			return err
		}
	case "MPI_Sendrecv_replace":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.SendrecvReplace(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), a.Int(6), handle[*mpi.Comm](a, 7))
			a.SetStatus(8, r8)
			return err
		}
	case "MPI_Isendrecv_replace":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.IsendrecvReplace(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), a.Int(4), a.Int(5), a.Int(6), handle[*mpi.Comm](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Buffer_attach":
		return func(r *mpi.Rank, a Args) error {
			return r.BufferAttach(a.Buffer(0), a.Int(1))
		}
	case "MPI_Buffer_detach":
		return func(r *mpi.Rank, a Args) error {
			r0, r1, err := r.BufferDetach()
			if err == nil {
				a.SetBuffer(0, r0)
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Buffer_flush":
		return func(r *mpi.Rank, a Args) error {
			return r.BufferFlush()
		}
	case "MPI_Buffer_iflush":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.BufferIflush()
			setHandle(a, 0, r0)
			return err
		}
	case "MPI_Comm_attach_buffer":
		return func(r *mpi.Rank, a Args) error {
			return r.AttachBuffer(handle[*mpi.Comm](a, 0), a.Buffer(1), a.Int(2))
		}
	case "MPI_Comm_detach_buffer":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.DetachBuffer(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetBuffer(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Comm_flush_buffer":
		return func(r *mpi.Rank, a Args) error {
			return r.FlushBuffer(handle[*mpi.Comm](a, 0))
		}
	case "MPI_Comm_iflush_buffer":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommIflushBuffer(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Psend_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.PsendInit(a.Buffer(0), a.Int(1), a.Int(2), handle[*mpi.Type](a, 3), a.Int(4), a.Int(5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Precv_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.PrecvInit(a.Buffer(0), a.Int(1), a.Int(2), handle[*mpi.Type](a, 3), a.Int(4), a.Int(5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Pready":
		return func(r *mpi.Rank, a Args) error {
			return r.Pready(a.Int(0), handle[*mpi.Request](a, 1))
		}
	case "MPI_Pready_range":
		return func(r *mpi.Rank, a Args) error {
			return r.PreadyRange(a.Int(0), a.Int(1), handle[*mpi.Request](a, 2))
		}
	case "MPI_Pready_list":
		return func(r *mpi.Rank, a Args) error {
			return r.PreadyList(a.Int(0), a.IntList(1), handle[*mpi.Request](a, 2))
		}
	case "MPI_Parrived":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.Parrived(handle[*mpi.Request](a, 0), a.Int(1))
			if err == nil {
				a.SetBool(2, r2)
			}
			return err
		}
	case "MPI_Probe":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.Probe(a.Int(0), a.Int(1), handle[*mpi.Comm](a, 2))
			a.SetStatus(3, r3)
			return err
		}
	case "MPI_Iprobe":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, err := r.Iprobe(a.Int(0), a.Int(1), handle[*mpi.Comm](a, 2))
			a.SetBool(3, r3)
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_Mprobe":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, err := r.Mprobe(a.Int(0), a.Int(1), handle[*mpi.Comm](a, 2))
			setHandle(a, 3, r3)
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_Improbe":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, r5, err := r.Improbe(a.Int(0), a.Int(1), handle[*mpi.Comm](a, 2))
			a.SetBool(3, r3)
			setHandle(a, 4, r4)
			a.SetStatus(5, r5)
			return err
		}
	case "MPI_Mrecv":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.Mrecv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), handle[*mpi.Message](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_Imrecv":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.Imrecv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), handle[*mpi.Message](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Wait":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.Wait(handle[*mpi.Request](a, 0))
			a.SetStatus(1, r1)
			return err
		}
	case "MPI_Test":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.Test(handle[*mpi.Request](a, 0))
			a.SetBool(1, r1)
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_Waitall":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.Waitall(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetStatusList(2, r2)
			return err
		}
	case "MPI_Testall":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.Testall(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetBool(2, r2)
			a.SetStatusList(3, r3)
			return err
		}
	case "MPI_Waitany":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.Waitany(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetInt(2, r2)
			a.SetStatus(3, r3)
			return err
		}
	case "MPI_Testany":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.Testany(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetInt(2, r2)
			a.SetBool(3, r3)
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_Waitsome":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.Waitsome(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetInt(2, r2)
			a.SetIntList(3, r3)
			a.SetStatusList(4, r4)
			return err
		}
	case "MPI_Testsome":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.Testsome(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetInt(2, r2)
			a.SetIntList(3, r3)
			a.SetStatusList(4, r4)
			return err
		}
	case "MPI_Request_get_status":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.RequestGetStatus(handle[*mpi.Request](a, 0))
			a.SetBool(1, r1)
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_Request_get_status_all":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.RequestGetStatusAll(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetBool(2, r2)
			a.SetStatusList(3, r3)
			return err
		}
	case "MPI_Request_get_status_any":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.RequestGetStatusAny(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetInt(2, r2)
			a.SetBool(3, r3)
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_Request_get_status_some":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.RequestGetStatusSome(a.Int(0), handles[*mpi.Request](a, 1))
			a.SetInt(2, r2)
			a.SetIntList(3, r3)
			a.SetStatusList(4, r4)
			return err
		}
	case "MPI_Grequest_start":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.GrequestStart(a.RequestFn(0), a.RequestFn(1), a.RequestFn(2), a.Value(3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Grequest_complete":
		return func(r *mpi.Rank, a Args) error {
			return r.GrequestComplete(handle[*mpi.Request](a, 0))
		}
	case "MPI_Request_free":
		return func(r *mpi.Rank, a Args) error {
			return r.RequestFree(handle[*mpi.Request](a, 0))
		}
	case "MPI_Start":
		return func(r *mpi.Rank, a Args) error {
			return r.Start(handle[*mpi.Request](a, 0))
		}
	case "MPI_Startall":
		return func(r *mpi.Rank, a Args) error {
			return r.Startall(a.Int(0), handles[*mpi.Request](a, 1))
		}
	case "MPI_Cancel":
		return func(r *mpi.Rank, a Args) error {
			return r.CancelRequest(handle[*mpi.Request](a, 0))
		}
	case "MPI_Test_cancelled":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TestCancelled(a.Status(0))
			if err == nil {
				a.SetBool(1, r1)
			}
			return err
		}
	case "MPI_Get_count":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GetCount(a.Status(0), handle[*mpi.Type](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Get_elements":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GetElements(a.Status(0), handle[*mpi.Type](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Get_elements_x":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GetElements(a.Status(0), handle[*mpi.Type](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Status_set_elements":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.StatusSetElements(a.Status(0), handle[*mpi.Type](a, 1), a.Int(2))
			if err == nil {
				a.SetStatus(0, r0)
			}
			return err
		}
	case "MPI_Status_set_elements_x":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.StatusSetElements(a.Status(0), handle[*mpi.Type](a, 1), a.Int(2))
			if err == nil {
				a.SetStatus(0, r0)
			}
			return err
		}
	case "MPI_Status_get_source":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.StatusGetSource(a.Status(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Status_get_tag":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.StatusGetTag(a.Status(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Status_get_error":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.StatusGetError(a.Status(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Status_set_source":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.StatusSetSource(a.Status(0), a.Int(1))
			if err == nil {
				a.SetStatus(0, r0)
			}
			return err
		}
	case "MPI_Status_set_tag":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.StatusSetTag(a.Status(0), a.Int(1))
			if err == nil {
				a.SetStatus(0, r0)
			}
			return err
		}
	case "MPI_Status_set_error":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.StatusSetError(a.Status(0), a.Int(1))
			if err == nil {
				a.SetStatus(0, r0)
			}
			return err
		}
	case "MPI_Status_set_cancelled":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.StatusSetCancelled(a.Status(0), a.Bool(1))
			if err == nil {
				a.SetStatus(0, r0)
			}
			return err
		}
	case "MPI_Barrier":
		return func(r *mpi.Rank, a Args) error {
			return r.Barrier(handle[*mpi.Comm](a, 0))
		}
	case "MPI_Ibarrier":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.Ibarrier(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Barrier_init":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.BarrierInit(handle[*mpi.Comm](a, 0), handle[*mpi.Info](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Bcast":
		return func(r *mpi.Rank, a Args) error {
			return r.Bcast(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), handle[*mpi.Comm](a, 4))
		}
	case "MPI_Ibcast":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.Ibcast(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), handle[*mpi.Comm](a, 4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_Bcast_init":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.BcastInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Int(3), handle[*mpi.Comm](a, 4), handle[*mpi.Info](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Gather":
		return func(r *mpi.Rank, a Args) error {
			return r.Gather(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), handle[*mpi.Comm](a, 7))
		}
	case "MPI_Igather":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.Igather(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), handle[*mpi.Comm](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Gather_init":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.GatherInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), handle[*mpi.Comm](a, 7), handle[*mpi.Info](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Gatherv":
		return func(r *mpi.Rank, a Args) error {
			return r.Gatherv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), a.Int(7), handle[*mpi.Comm](a, 8))
		}
	case "MPI_Igatherv":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.Igatherv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), a.Int(7), handle[*mpi.Comm](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Gatherv_init":
		return func(r *mpi.Rank, a Args) error {
			r10, err := r.GathervInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), a.Int(7), handle[*mpi.Comm](a, 8), handle[*mpi.Info](a, 9))
			setHandle(a, 10, r10)
			return err
		}
	case "MPI_Scatter":
		return func(r *mpi.Rank, a Args) error {
			return r.Scatter(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), handle[*mpi.Comm](a, 7))
		}
	case "MPI_Iscatter":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.Iscatter(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), handle[*mpi.Comm](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Scatter_init":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.ScatterInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), a.Int(6), handle[*mpi.Comm](a, 7), handle[*mpi.Info](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Scatterv":
		return func(r *mpi.Rank, a Args) error {
			return r.Scatterv(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.Int(5), handle[*mpi.Type](a, 6), a.Int(7), handle[*mpi.Comm](a, 8))
		}
	case "MPI_Iscatterv":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.Iscatterv(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.Int(5), handle[*mpi.Type](a, 6), a.Int(7), handle[*mpi.Comm](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Scatterv_init":
		return func(r *mpi.Rank, a Args) error {
			r10, err := r.ScattervInit(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.Int(5), handle[*mpi.Type](a, 6), a.Int(7), handle[*mpi.Comm](a, 8), handle[*mpi.Info](a, 9))
			setHandle(a, 10, r10)
			return err
		}
	case "MPI_Allgather":
		return func(r *mpi.Rank, a Args) error {
			return r.Allgather(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
		}
	case "MPI_Iallgather":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.Iallgather(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Allgather_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.AllgatherInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Allgatherv":
		return func(r *mpi.Rank, a Args) error {
			return r.Allgatherv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), handle[*mpi.Comm](a, 7))
		}
	case "MPI_Iallgatherv":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.Iallgatherv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), handle[*mpi.Comm](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Allgatherv_init":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.AllgathervInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), handle[*mpi.Comm](a, 7), handle[*mpi.Info](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Alltoall":
		return func(r *mpi.Rank, a Args) error {
			return r.Alltoall(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
		}
	case "MPI_Ialltoall":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.Ialltoall(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Alltoall_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.AlltoallInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Alltoallv":
		return func(r *mpi.Rank, a Args) error {
			return r.Alltoallv(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handle[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
		}
	case "MPI_Ialltoallv":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.Ialltoallv(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handle[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Alltoallv_init":
		return func(r *mpi.Rank, a Args) error {
			r10, err := r.AlltoallvInit(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handle[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8), handle[*mpi.Info](a, 9))
			setHandle(a, 10, r10)
			return err
		}
	case "MPI_Alltoallw":
		return func(r *mpi.Rank, a Args) error {
			return r.Alltoallw(a.Buffer(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handles[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
		}
	case "MPI_Ialltoallw":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.Ialltoallw(a.Buffer(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handles[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Alltoallw_init":
		return func(r *mpi.Rank, a Args) error {
			r10, err := r.AlltoallwInit(a.Buffer(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handles[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8), handle[*mpi.Info](a, 9))
			setHandle(a, 10, r10)
			return err
		}
	case "MPI_Neighbor_allgather":
		return func(r *mpi.Rank, a Args) error {
			return r.NeighborAllgather(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
		}
	case "MPI_Ineighbor_allgather":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.IneighborAllgather(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Neighbor_allgather_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.NeighborAllgatherInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Neighbor_allgatherv":
		return func(r *mpi.Rank, a Args) error {
			return r.NeighborAllgatherv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), handle[*mpi.Comm](a, 7))
		}
	case "MPI_Ineighbor_allgatherv":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.IneighborAllgatherv(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), handle[*mpi.Comm](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Neighbor_allgatherv_init":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.NeighborAllgathervInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.IntList(4), a.IntList(5), handle[*mpi.Type](a, 6), handle[*mpi.Comm](a, 7), handle[*mpi.Info](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Neighbor_alltoall":
		return func(r *mpi.Rank, a Args) error {
			return r.NeighborAlltoall(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
		}
	case "MPI_Ineighbor_alltoall":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.IneighborAlltoall(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Neighbor_alltoall_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.NeighborAlltoallInit(a.Buffer(0), a.Int(1), handle[*mpi.Type](a, 2), a.Buffer(3), a.Int(4), handle[*mpi.Type](a, 5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Neighbor_alltoallv":
		return func(r *mpi.Rank, a Args) error {
			return r.NeighborAlltoallv(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handle[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
		}
	case "MPI_Ineighbor_alltoallv":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.IneighborAlltoallv(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handle[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Neighbor_alltoallv_init":
		return func(r *mpi.Rank, a Args) error {
			r10, err := r.NeighborAlltoallvInit(a.Buffer(0), a.IntList(1), a.IntList(2), handle[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handle[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8), handle[*mpi.Info](a, 9))
			setHandle(a, 10, r10)
			return err
		}
	case "MPI_Neighbor_alltoallw":
		return func(r *mpi.Rank, a Args) error {
			return r.NeighborAlltoallw(a.Buffer(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handles[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
		}
	case "MPI_Ineighbor_alltoallw":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.IneighborAlltoallw(a.Buffer(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handles[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Neighbor_alltoallw_init":
		return func(r *mpi.Rank, a Args) error {
			r10, err := r.NeighborAlltoallwInit(a.Buffer(0), a.IntList(1), a.IntList(2), handles[*mpi.Type](a, 3), a.Buffer(4), a.IntList(5), a.IntList(6), handles[*mpi.Type](a, 7), handle[*mpi.Comm](a, 8), handle[*mpi.Info](a, 9))
			setHandle(a, 10, r10)
			return err
		}
	case "MPI_Reduce":
		return func(r *mpi.Rank, a Args) error {
			return r.Reduce(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), a.Int(5), handle[*mpi.Comm](a, 6))
		}
	case "MPI_Ireduce":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.Ireduce(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), a.Int(5), handle[*mpi.Comm](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Reduce_init":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.ReduceInit(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), a.Int(5), handle[*mpi.Comm](a, 6), handle[*mpi.Info](a, 7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Allreduce":
		return func(r *mpi.Rank, a Args) error {
			return r.Allreduce(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Iallreduce":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Iallreduce(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Allreduce_init":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.AllreduceInit(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5), handle[*mpi.Info](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Scan":
		return func(r *mpi.Rank, a Args) error {
			return r.Scan(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Iscan":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Iscan(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Scan_init":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.ScanInit(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5), handle[*mpi.Info](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Exscan":
		return func(r *mpi.Rank, a Args) error {
			return r.Exscan(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Iexscan":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.Iexscan(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Exscan_init":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.ExscanInit(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5), handle[*mpi.Info](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Reduce_scatter_block":
		return func(r *mpi.Rank, a Args) error {
			return r.ReduceScatterBlock(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Ireduce_scatter_block":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.IreduceScatterBlock(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Reduce_scatter_block_init":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.ReduceScatterBlockInit(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5), handle[*mpi.Info](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Reduce_scatter":
		return func(r *mpi.Rank, a Args) error {
			return r.ReduceScatter(a.Buffer(0), a.Buffer(1), a.IntList(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
		}
	case "MPI_Ireduce_scatter":
		return func(r *mpi.Rank, a Args) error {
			r6, err := r.IreduceScatter(a.Buffer(0), a.Buffer(1), a.IntList(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5))
			setHandle(a, 6, r6)
			return err
		}
	case "MPI_Reduce_scatter_init":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.ReduceScatterInit(a.Buffer(0), a.Buffer(1), a.IntList(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4), handle[*mpi.Comm](a, 5), handle[*mpi.Info](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Reduce_local":
		return func(r *mpi.Rank, a Args) error {
			return r.ReduceLocal(a.Buffer(0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3), handle[*mpi.Op](a, 4))
		}
	case "MPI_Op_create":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.OpCreate(a.UserFn(0), a.Bool(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Op_free":
		return func(r *mpi.Rank, a Args) error {
			return r.OpFree(handle[*mpi.Op](a, 0))
		}
	case "MPI_Op_commutative":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.OpCommutative(handle[*mpi.Op](a, 0))
			if err == nil {
				a.SetBool(1, r1)
			}
			return err
		}
	case "MPI_Comm_rank":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommRank(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Comm_size":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommSize(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Comm_dup":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommDup(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Comm_idup":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.CommIdup(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Comm_dup_with_info":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CommDupWithInfo(handle[*mpi.Comm](a, 0), handle[*mpi.Info](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Comm_idup_with_info":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.CommIdupWithInfo(handle[*mpi.Comm](a, 0), handle[*mpi.Info](a, 1))
			setHandle(a, 2, r2)
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Comm_free":
		return func(r *mpi.Rank, a Args) error {
			return r.CommFree(handle[*mpi.Comm](a, 0))
		}
	case "MPI_Comm_disconnect":
		return func(r *mpi.Rank, a Args) error {
			return r.CommDisconnect(handle[*mpi.Comm](a, 0))
		}
	case "MPI_Comm_split":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.CommSplit(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Comm_split_type":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.CommSplitType(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(2), handle[*mpi.Info](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Comm_create":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CommCreate(handle[*mpi.Comm](a, 0), handle[*mpi.Group](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Comm_create_group":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.CommCreateGroup(handle[*mpi.Comm](a, 0), handle[*mpi.Group](a, 1), a.Int(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Comm_compare":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CommCompare(handle[*mpi.Comm](a, 0), handle[*mpi.Comm](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Comm_group":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommGroup(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Comm_set_info":
		return func(r *mpi.Rank, a Args) error {
			return r.CommSetInfo(handle[*mpi.Comm](a, 0), handle[*mpi.Info](a, 1))
		}
	case "MPI_Comm_get_info":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommGetInfo(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Comm_get_parent":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.CommGetParent()
			setHandle(a, 0, r0)
			return err
		}
	case "MPI_Comm_test_inter":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommTestInter(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetBool(1, r1)
			}
			return err
		}
	case "MPI_Comm_remote_size":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommRemoteSize(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Comm_remote_group":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CommRemoteGroup(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Intercomm_create":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.IntercommCreate(handle[*mpi.Comm](a, 0), a.Int(1), handle[*mpi.Comm](a, 2), a.Int(3), a.Int(4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_Intercomm_merge":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.IntercommMerge(handle[*mpi.Comm](a, 0), a.Bool(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Group_size":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GroupSize(handle[*mpi.Group](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Group_rank":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GroupRank(handle[*mpi.Group](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Group_translate_ranks":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.GroupTranslateRanks(handle[*mpi.Group](a, 0), a.Int(1), a.IntList(2), handle[*mpi.Group](a, 3))
			if err == nil {
				a.SetIntList(4, r4)
			}
			return err
		}
	case "MPI_Group_compare":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GroupCompare(handle[*mpi.Group](a, 0), handle[*mpi.Group](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Group_union":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GroupUnion(handle[*mpi.Group](a, 0), handle[*mpi.Group](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Group_intersection":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GroupIntersection(handle[*mpi.Group](a, 0), handle[*mpi.Group](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Group_difference":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GroupDifference(handle[*mpi.Group](a, 0), handle[*mpi.Group](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Group_incl":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.GroupIncl(handle[*mpi.Group](a, 0), a.Int(1), a.IntList(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Group_excl":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.GroupExcl(handle[*mpi.Group](a, 0), a.Int(1), a.IntList(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Group_range_incl":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.GroupRangeIncl(handle[*mpi.Group](a, 0), a.Int(1), a.IntList(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Group_range_excl":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.GroupRangeExcl(handle[*mpi.Group](a, 0), a.Int(1), a.IntList(2))
			setHandle(a, 3, r3)
			return err
		}
	case "MPI_Group_free":
		return func(r *mpi.Rank, a Args) error {
			return r.GroupFree(handle[*mpi.Group](a, 0))
		}
	case "MPI_Cart_create":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.CartCreate(handle[*mpi.Comm](a, 0), a.Int(1), a.IntList(2), a.IntList(3), a.Bool(4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_Dims_create":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.DimsCreate(a.Int(0), a.Int(1), a.IntList(2))
			if err == nil {
				a.SetIntList(2, r2)
			}
			return err
		}
	case "MPI_Topo_test":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.TopoTest(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Cartdim_get":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CartdimGet(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Cart_get":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.CartGet(handle[*mpi.Comm](a, 0), a.Int(1))
			if err == nil {
				a.SetIntList(2, r2)
				a.SetIntList(3, r3)
				a.SetIntList(4, r4)
			}
			return err
		}
	case "MPI_Cart_rank":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CartRank(handle[*mpi.Comm](a, 0), a.IntList(1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Cart_coords":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.CartCoords(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(2))
			if err == nil {
				a.SetIntList(3, r3)
			}
			return err
		}
	case "MPI_Cart_shift":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, err := r.CartShift(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(2))
			if err == nil {
				a.SetInt(3, r3)
				a.SetInt(4, r4)
			}
			return err
		}
	case "MPI_Cart_sub":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.CartSub(handle[*mpi.Comm](a, 0), a.IntList(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Cart_map":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.CartMap(handle[*mpi.Comm](a, 0), a.Int(1), a.IntList(2), a.IntList(3))
			if err == nil {
				a.SetInt(4, r4)
			}
			return err
		}
	case "MPI_Graph_create":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.GraphCreate(handle[*mpi.Comm](a, 0), a.Int(1), a.IntList(2), a.IntList(3), a.Bool(4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_Graph_map":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.GraphMap(handle[*mpi.Comm](a, 0), a.Int(1), a.IntList(2), a.IntList(3))
			if err == nil {
				a.SetInt(4, r4)
			}
			return err
		}
	case "MPI_Graphdims_get":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.GraphdimsGet(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Graph_get":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, err := r.GraphGet(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(2))
			if err == nil {
				a.SetIntList(3, r3)
				a.SetIntList(4, r4)
			}
			return err
		}
	case "MPI_Graph_neighbors_count":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GraphNeighborsCount(handle[*mpi.Comm](a, 0), a.Int(1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Graph_neighbors":
		return func(r *mpi.Rank, a Args) error {
			r3, err := r.GraphNeighbors(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(2))
			if err == nil {
				a.SetIntList(3, r3)
			}
			return err
		}
	case "MPI_Dist_graph_create_adjacent":
		return func(r *mpi.Rank, a Args) error {
			r9, err := r.DistGraphCreateAdjacent(handle[*mpi.Comm](a, 0), a.Int(1), a.IntList(2), a.Weights(3), a.Int(4), a.IntList(5), a.Weights(6), handle[*mpi.Info](a, 7), a.Bool(8))
			setHandle(a, 9, r9)
			return err
		}
	case "MPI_Dist_graph_create":
		return func(r *mpi.Rank, a Args) error {
			r8, err := r.DistGraphCreate(handle[*mpi.Comm](a, 0), a.Int(1), a.IntList(2), a.IntList(3), a.IntList(4), a.Weights(5), handle[*mpi.Info](a, 6), a.Bool(7))
			setHandle(a, 8, r8)
			return err
		}
	case "MPI_Dist_graph_neighbors_count":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, r3, err := r.DistGraphNeighborsCount(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
				a.SetInt(2, r2)
				a.SetBool(3, r3)
			}
			return err
		}
	case "MPI_Dist_graph_neighbors":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r5, r6, err := r.DistGraphNeighbors(handle[*mpi.Comm](a, 0), a.Int(1), a.Int(4))
			if err == nil {
				a.SetIntList(2, r2)
				a.SetIntList(3, r3)
				a.SetIntList(5, r5)
				a.SetIntList(6, r6)
			}
			return err
		}
	case "MPI_Session_init":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.SessionInit(handle[*mpi.Info](a, 0), handle[*mpi.Errhandler](a, 1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Session_finalize":
		return func(r *mpi.Rank, a Args) error {
			return r.SessionFinalize(handle[*mpi.Session](a, 0))
		}
	case "MPI_Session_get_info":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.SessionGetInfo(handle[*mpi.Session](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Session_get_num_psets":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.SessionGetNumPsets(handle[*mpi.Session](a, 0), handle[*mpi.Info](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Session_get_nth_pset":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, err := r.SessionGetNthPset(handle[*mpi.Session](a, 0), handle[*mpi.Info](a, 1), a.Int(2), a.Int(3))
			if err == nil {
				a.SetInt(3, r3)
				a.SetString(4, r4)
			}
			return err
		}
	case "MPI_Session_get_pset_info":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.SessionGetPsetInfo(handle[*mpi.Session](a, 0), a.String(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Group_from_session_pset":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.GroupFromSessionPset(handle[*mpi.Session](a, 0), a.String(1))
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Comm_create_from_group":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.CommCreateFromGroup(handle[*mpi.Group](a, 0), a.String(1), handle[*mpi.Info](a, 2), handle[*mpi.Errhandler](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_Intercomm_create_from_groups":
		return func(r *mpi.Rank, a Args) error {
			r7, err := r.IntercommCreateFromGroups(handle[*mpi.Group](a, 0), a.Int(1), handle[*mpi.Group](a, 2), a.Int(3), a.String(4), handle[*mpi.Info](a, 5), handle[*mpi.Errhandler](a, 6))
			setHandle(a, 7, r7)
			return err
		}
	case "MPI_Session_attach_buffer":
		return func(r *mpi.Rank, a Args) error {
			return r.SessionAttachBuffer(handle[*mpi.Session](a, 0), a.Buffer(1), a.Int(2))
		}
	case "MPI_Session_detach_buffer":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, err := r.SessionDetachBuffer(handle[*mpi.Session](a, 0))
			if err == nil {
				a.SetBuffer(1, r1)
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Session_flush_buffer":
		return func(r *mpi.Rank, a Args) error {
			return r.SessionFlushBuffer(handle[*mpi.Session](a, 0))
		}
	case "MPI_Session_iflush_buffer":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.SessionIflushBuffer(handle[*mpi.Session](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_File_open":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileOpen(handle[*mpi.Comm](a, 0), a.String(1), a.Int(2), handle[*mpi.Info](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_close":
		return func(r *mpi.Rank, a Args) error {
			return r.FileClose(handle[*mpi.File](a, 0))
		}
	case "MPI_File_delete":
		return func(r *mpi.Rank, a Args) error {
			return r.FileDelete(a.String(0), handle[*mpi.Info](a, 1))
		}
	case "MPI_File_set_size":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSetSize(handle[*mpi.File](a, 0), a.Int(1))
		}
	case "MPI_File_preallocate":
		return func(r *mpi.Rank, a Args) error {
			return r.FilePreallocate(handle[*mpi.File](a, 0), a.Int(1))
		}
	case "MPI_File_get_size":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetSize(handle[*mpi.File](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_File_get_group":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetGroup(handle[*mpi.File](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_File_get_amode":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetAmode(handle[*mpi.File](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_File_set_info":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSetInfo(handle[*mpi.File](a, 0), handle[*mpi.Info](a, 1))
		}
	case "MPI_File_get_info":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetInfo(handle[*mpi.File](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_File_set_view":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSetView(handle[*mpi.File](a, 0), a.Int(1), handle[*mpi.Type](a, 2), handle[*mpi.Type](a, 3), a.String(4), handle[*mpi.Info](a, 5))
		}
	case "MPI_File_get_view":
		return func(r *mpi.Rank, a Args) error {
			r1, r2, r3, r4, err := r.FileGetView(handle[*mpi.File](a, 0))
			setHandle(a, 2, r2)
			setHandle(a, 3, r3)
			if err == nil {
				a.SetInt(1, r1)
				a.SetString(4, r4)
			}
			return err
		}
	case "MPI_File_get_type_extent":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileGetTypeExtent(handle[*mpi.File](a, 0), handle[*mpi.Type](a, 1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_Register_datarep":
		return func(r *mpi.Rank, a Args) error {
			return r.RegisterDatarep(a.String(0))
		}
	case "MPI_Register_datarep_c":
		return func(r *mpi.Rank, a Args) error {
			return r.RegisterDatarep(a.String(0))
		}
	case "MPI_File_seek":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSeek(handle[*mpi.File](a, 0), a.Int(1), a.Int(2))
		}
	case "MPI_File_get_position":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetPosition(handle[*mpi.File](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_File_get_byte_offset":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileGetByteOffset(handle[*mpi.File](a, 0), a.Int(1))
			if err == nil {
				a.SetInt(2, r2)
			}
			return err
		}
	case "MPI_File_seek_shared":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSeekShared(handle[*mpi.File](a, 0), a.Int(1), a.Int(2))
		}
	case "MPI_File_get_position_shared":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetPositionShared(handle[*mpi.File](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_File_set_atomicity":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSetAtomicity(handle[*mpi.File](a, 0), a.Bool(1))
		}
	case "MPI_File_get_atomicity":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FileGetAtomicity(handle[*mpi.File](a, 0))
			if err == nil {
				a.SetBool(1, r1)
			}
			return err
		}
	case "MPI_File_sync":
		return func(r *mpi.Rank, a Args) error {
			return r.FileSync(handle[*mpi.File](a, 0))
		}
	case "MPI_File_read":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileRead(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_iread":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileIread(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_read_at":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileReadAt(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			a.SetStatus(5, r5)
			return err
		}
	case "MPI_File_iread_at":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileIreadAt(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_File_read_all":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileReadAll(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_iread_all":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileIreadAll(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_read_all_begin":
		return func(r *mpi.Rank, a Args) error {
			return r.FileReadAllBegin(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
		}
	case "MPI_File_read_all_end":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileEnd("MPI_File_read_all_end", handle[*mpi.File](a, 0), a.Buffer(1))
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_File_read_at_all":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileReadAtAll(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			a.SetStatus(5, r5)
			return err
		}
	case "MPI_File_iread_at_all":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileIreadAtAll(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_File_read_at_all_begin":
		return func(r *mpi.Rank, a Args) error {
			return r.FileReadAtAllBegin(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
		}
	case "MPI_File_read_at_all_end":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileEnd("MPI_File_read_at_all_end", handle[*mpi.File](a, 0), a.Buffer(1))
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_File_read_shared":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileReadShared(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_iread_shared":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileIreadShared(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_read_ordered":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileReadOrdered(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_read_ordered_begin":
		return func(r *mpi.Rank, a Args) error {
			return r.FileReadOrderedBegin(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
		}
	case "MPI_File_read_ordered_end":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileEnd("MPI_File_read_ordered_end", handle[*mpi.File](a, 0), a.Buffer(1))
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_File_write":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileWrite(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_iwrite":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileIwrite(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_write_at":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileWriteAt(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			a.SetStatus(5, r5)
			return err
		}
	case "MPI_File_iwrite_at":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileIwriteAt(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_File_write_all":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileWriteAll(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_iwrite_all":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileIwriteAll(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_write_all_begin":
		return func(r *mpi.Rank, a Args) error {
			return r.FileWriteAllBegin(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
		}
	case "MPI_File_write_all_end":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileEnd("MPI_File_write_all_end", handle[*mpi.File](a, 0), a.Buffer(1))
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_File_write_at_all":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileWriteAtAll(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			a.SetStatus(5, r5)
			return err
		}
	case "MPI_File_iwrite_at_all":
		return func(r *mpi.Rank, a Args) error {
			r5, err := r.FileIwriteAtAll(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
			setHandle(a, 5, r5)
			return err
		}
	case "MPI_File_write_at_all_begin":
		return func(r *mpi.Rank, a Args) error {
			return r.FileWriteAtAllBegin(handle[*mpi.File](a, 0), a.Int(1), a.Buffer(2), a.Int(3), handle[*mpi.Type](a, 4))
		}
	case "MPI_File_write_at_all_end":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileEnd("MPI_File_write_at_all_end", handle[*mpi.File](a, 0), a.Buffer(1))
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_File_write_shared":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileWriteShared(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_iwrite_shared":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileIwriteShared(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			setHandle(a, 4, r4)
			return err
		}
	case "MPI_File_write_ordered":
		return func(r *mpi.Rank, a Args) error {
			r4, err := r.FileWriteOrdered(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
			a.SetStatus(4, r4)
			return err
		}
	case "MPI_File_write_ordered_begin":
		return func(r *mpi.Rank, a Args) error {
			return r.FileWriteOrderedBegin(handle[*mpi.File](a, 0), a.Buffer(1), a.Int(2), handle[*mpi.Type](a, 3))
		}
	case "MPI_File_write_ordered_end":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.FileEnd("MPI_File_write_ordered_end", handle[*mpi.File](a, 0), a.Buffer(1))
			a.SetStatus(2, r2)
			return err
		}
	case "MPI_Comm_create_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CreateErrhandler(event.Comm, a.HandlerFn(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Comm_set_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.SetErrhandler(handle[*mpi.Comm](a, 0), handle[*mpi.Errhandler](a, 1))
		}
	case "MPI_Comm_get_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetErrhandler(handle[*mpi.Comm](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Comm_call_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.CallErrhandler(handle[*mpi.Comm](a, 0), a.Int(1))
		}
	case "MPI_Win_create_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CreateErrhandler(event.Win, a.HandlerFn(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Win_set_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.SetErrhandler(handle[*mpi.Win](a, 0), handle[*mpi.Errhandler](a, 1))
		}
	case "MPI_Win_get_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetErrhandler(handle[*mpi.Win](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Win_call_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.CallErrhandler(handle[*mpi.Win](a, 0), a.Int(1))
		}
	case "MPI_File_create_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CreateErrhandler(event.File, a.HandlerFn(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_File_set_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.SetErrhandler(handle[*mpi.File](a, 0), handle[*mpi.Errhandler](a, 1))
		}
	case "MPI_File_get_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetErrhandler(handle[*mpi.File](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_File_call_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.CallErrhandler(handle[*mpi.File](a, 0), a.Int(1))
		}
	case "MPI_Session_create_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.CreateErrhandler(event.Session, a.HandlerFn(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Session_set_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.SetErrhandler(handle[*mpi.Session](a, 0), handle[*mpi.Errhandler](a, 1))
		}
	case "MPI_Session_get_errhandler":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.GetErrhandler(handle[*mpi.Session](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Session_call_errhandler":
		return func(r *mpi.Rank, a Args) error {
			return r.CallErrhandler(handle[*mpi.Session](a, 0), a.Int(1))
		}
	case "MPI_Errhandler_free":
		return func(r *mpi.Rank, a Args) error {
			return r.ErrhandlerFree(handle[*mpi.Errhandler](a, 0))
		}
	case "MPI_Error_class":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ErrorClass(a.Int(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Error_string":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ErrorString(a.Int(0))
			if err == nil {
				a.SetString(1, r1)
			}
			return err
		}
	case "MPI_Add_error_class":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.AddErrorClass()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_Add_error_code":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.AddErrorCode(a.Int(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Add_error_string":
		return func(r *mpi.Rank, a Args) error {
			return r.AddErrorString(a.Int(0), a.String(1))
		}
	case "MPI_Remove_error_class":
		return func(r *mpi.Rank, a Args) error {
			return r.RemoveErrorClass(a.Int(0))
		}
	case "MPI_Remove_error_code":
		return func(r *mpi.Rank, a Args) error {
			return r.RemoveErrorCode(a.Int(0))
		}
	case "MPI_Remove_error_string":
		return func(r *mpi.Rank, a Args) error {
			return r.RemoveErrorString(a.Int(0))
		}
	case "MPI_Info_create":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.InfoCreate()
			setHandle(a, 0, r0)
			return err
		}
	case "MPI_Info_create_env":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.InfoCreateEnv()
			setHandle(a, 2, r2)
			return err
		}
	case "MPI_Info_dup":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.InfoDup(handle[*mpi.Info](a, 0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Info_free":
		return func(r *mpi.Rank, a Args) error {
			return r.InfoFree(handle[*mpi.Info](a, 0))
		}
	case "MPI_Info_set":
		return func(r *mpi.Rank, a Args) error {
			return r.InfoSet(handle[*mpi.Info](a, 0), a.String(1), a.String(2))
		}
	case "MPI_Info_delete":
		return func(r *mpi.Rank, a Args) error {
			return r.InfoDelete(handle[*mpi.Info](a, 0), a.String(1))
		}
	case "MPI_Info_get":
		return func(r *mpi.Rank, a Args) error {
			r3, r4, err := r.InfoGet(handle[*mpi.Info](a, 0), a.String(1), a.Int(2))
			if err == nil {
				a.SetString(3, r3)
				a.SetBool(4, r4)
			}
			return err
		}
	case "MPI_Info_get_string":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, r4, err := r.InfoGetString(handle[*mpi.Info](a, 0), a.String(1), a.Int(2))
			if err == nil {
				a.SetInt(2, r2)
				a.SetString(3, r3)
				a.SetBool(4, r4)
			}
			return err
		}
	case "MPI_Info_get_valuelen":
		return func(r *mpi.Rank, a Args) error {
			r2, r3, err := r.InfoGetValuelen(handle[*mpi.Info](a, 0), a.String(1))
			if err == nil {
				a.SetInt(2, r2)
				a.SetBool(3, r3)
			}
			return err
		}
	case "MPI_Info_get_nkeys":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.InfoGetNkeys(handle[*mpi.Info](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Info_get_nthkey":
		return func(r *mpi.Rank, a Args) error {
			r2, err := r.InfoGetNthkey(handle[*mpi.Info](a, 0), a.Int(1))
			if err == nil {
				a.SetString(2, r2)
			}
			return err
		}
	case "MPI_T_init_thread":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToolInit(a.Int(0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_T_finalize":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolFinalize()
		}
	case "MPI_T_cvar_get_num":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolCount()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_pvar_get_num":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolCount()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_category_get_num":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolCount()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_event_get_num":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolCount()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_source_get_num":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolCount()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_category_changed":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolCount()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_pvar_session_create":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolSession()
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_pvar_session_free":
		return func(r *mpi.Rank, a Args) error {
			r0, err := r.ToolSessionFree(a.Int(0))
			if err == nil {
				a.SetInt(0, r0)
			}
			return err
		}
	case "MPI_T_category_get_categories":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_category_get_cvars":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_category_get_events":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_category_get_index":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolName)
		}
	case "MPI_T_category_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_category_get_num_events":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_category_get_pvars":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_cvar_get_index":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolName)
		}
	case "MPI_T_cvar_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_cvar_handle_alloc":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_cvar_handle_free":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_cvar_read":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_cvar_write":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_enum_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_enum_get_item":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_callback_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_callback_set_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_copy":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_get_index":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolName)
		}
	case "MPI_T_event_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_event_get_source":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_get_timestamp":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_handle_alloc":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_event_handle_free":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_handle_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_handle_set_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_read":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_register_callback":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_event_set_dropped_handler":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_pvar_get_index":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolName)
		}
	case "MPI_T_pvar_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_pvar_handle_alloc":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_pvar_handle_free":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_pvar_read":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_pvar_readreset":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_pvar_reset":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolAll(a.Int(0), a.Int(1))
		}
	case "MPI_T_pvar_start":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolAll(a.Int(0), a.Int(1))
		}
	case "MPI_T_pvar_stop":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolAll(a.Int(0), a.Int(1))
		}
	case "MPI_T_pvar_write":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolHandle)
		}
	case "MPI_T_source_get_info":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_T_source_get_timestamp":
		return func(r *mpi.Rank, a Args) error {
			return r.ToolLacks(errs.ToolIndex)
		}
	case "MPI_Type_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Type](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Type_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Type, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Comm_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Comm](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Comm_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Comm, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Win_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Win](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Win_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Win, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Group_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Group](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Group_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Group, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Op_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Op](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Op_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Op, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Info_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Info](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Info_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Info, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Errhandler_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Errhandler](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Errhandler_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Errhandler, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Request_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Request](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Request_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Request, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Message_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Message](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Message_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Message, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_File_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.File](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_File_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.File, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	case "MPI_Session_c2f":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.ToFortran(handle[*mpi.Session](a, 0))
			if err == nil {
				a.SetInt(1, r1)
			}
			return err
		}
	case "MPI_Session_f2c":
		return func(r *mpi.Rank, a Args) error {
			r1, err := r.FromFortran(event.Session, a.Int(0))
			setHandle(a, 1, r1)
			return err
		}
	}
	return nil
}

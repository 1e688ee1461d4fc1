package check

import "github.com/mpish/mpish/core/errs"

// Explanation teaches the rule behind a kind of finding. Wrong and Right are
// whole scripts for two ranks, and a test runs both.
type Explanation struct {
	Kind         errs.Kind
	Rule         string
	Wrong, Right string
}

const (
	window   = "mine, cell = buffer(MPI_INT, [7]), buffer(MPI_INT, 1)\nwin = MPI_Win_create(cell, 4, 4)\n"
	closing  = "\nMPI_Win_fence(0, win)\nMPI_Win_free(win)"
	two      = "x, peer = buffer(MPI_INT, 4), 1 - rank\n"
	releaser = "def release(comm, keyval, value, extra_state):\n    "
	dupFree  = "comm = MPI_Comm_dup(MPI_COMM_WORLD)\nMPI_Comm_set_attr(comm, key, malloc(1))\n" +
		"MPI_Comm_free(MPI_Comm_dup(comm))\nMPI_Comm_free(comm)\nMPI_Comm_free_keyval(key)"
)

// Explanations has one entry for each kind of finding.
var Explanations = []Explanation{
	{errs.InvalidArgument, "An argument is outside what the call accepts. " +
		"A datatype must be committed before it moves data, and a keyval serves only the kind of object that it " +
		"was made for.",
		"MPI_Bcast(buffer(MPI_INT, 1), 1, MPI_INT, size)", "MPI_Bcast(buffer(MPI_INT, 1), 1, MPI_INT, size - 1)"},
	{errs.UseAfterFree, "Freeing a handle ends every copy of it, and freeing a block ends every pointer to it. " +
		"A real library may reuse the number or the memory, so the mistake shows up far away.",
		"t = MPI_Type_contiguous(2, MPI_INT)\nMPI_Type_free(t)\nMPI_Type_size(t)",
		"t = MPI_Type_contiguous(2, MPI_INT)\nMPI_Type_size(t)\nMPI_Type_free(t)"},
	{errs.DoubleFree, "Each block and handle is freed once. MPI_COMM_DUP_FN copies only the pointer, so after a dup " +
		"two communicators each pass the same block to the delete callback.",
		releaser + "free(value)\nkey = MPI_Comm_create_keyval(MPI_COMM_DUP_FN, release)\n" + dupFree,
		releaser + "free(value)\nkey = MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release)\n" + dupFree},
	{errs.TypeMismatch, "Both ends of a message, collective or transfer must describe the same sequence of basic " +
		"types. Displacements may differ, and a receive may be longer. MPI_BYTE matches only MPI_BYTE; " +
		"MPI_PACKED matches everything. A datatype must also fit the type that its buffer is declared with.",
		two + "MPI_Sendrecv(x, 1, MPI_INT, peer, 0, x + 1, 1, MPI_FLOAT, peer, 0)",
		two + "MPI_Sendrecv(x, 1, MPI_INT, peer, 0, x + 1, 1, MPI_INT, peer, 0)"},
	{errs.BufferOverflow, "A count and a type must stay inside their buffer, and a message inside its receive. " +
		"Elements are one extent apart, so several columns need a resized type.",
		"MPI_Bcast(buffer(MPI_INT, 4), 5, MPI_INT, 0)", "MPI_Bcast(buffer(MPI_INT, 4), 4, MPI_INT, 0)"},
	{errs.BufferOverlap, "Nothing may touch bytes that an unfinished operation writes, or write bytes that it " +
		"reads. A type that is received into may not name a byte twice.",
		two + "MPI_Allreduce(x, x, 4, MPI_INT, MPI_SUM)", two + "MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_INT, MPI_SUM)"},
	{errs.Epoch, "Every transfer belongs inside an access epoch: between fences, between start and complete, or " +
		"between lock and unlock. Epochs of different sorts do not overlap, and assertions must be true.",
		window + "MPI_Put(mine, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win)" + closing,
		window + "MPI_Win_fence(0, win)\nMPI_Put(mine, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win)" + closing},
	{errs.WindowRange, "A transfer starts at target_disp × the target's disp_unit, and all of it must lie within " +
		"the target's size, which is in bytes.",
		window + "MPI_Win_fence(0, win)\nMPI_Put(mine, 1, MPI_INT, 1 - rank, 1, 1, MPI_INT, win)" + closing,
		window + "MPI_Win_fence(0, win)\nMPI_Put(mine, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win)" + closing},
	{errs.Race, "Two accesses to one byte, of which one writes, must be ordered by MPI. " +
		"A transfer may happen at any time from its call to its completion. " +
		"Only accumulates with the same operation and type may overlap.",
		window + "MPI_Win_fence(0, win)\nMPI_Put(mine, 1, MPI_INT, 0, 0, 1, MPI_INT, win)" + closing,
		window + "MPI_Win_fence(0, win)\nMPI_Accumulate(mine, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win)" + closing},
	{errs.Deadlock, "Each blocked rank waits for one that is blocked too, or has ended.",
		two + "MPI_Recv(x, 1, MPI_INT, peer, 0)\nMPI_Send(x, 1, MPI_INT, peer, 0)",
		two + "MPI_Sendrecv_replace(x, 1, MPI_INT, peer, 0, peer, 0)"},
	{errs.CollectiveMismatch,
		"All ranks of a communicator make the same collective calls in the same order, with the same root, " +
			"operation and amount. MPI_Comm_free counts, also inside a delete callback.",
		two + "MPI_Bcast(x, 1, MPI_INT, rank)", two + "MPI_Bcast(x, 1, MPI_INT, 0)"},
	{errs.CallbackFailed, "A callback that returns an error fails the call that ran it. A failed dup makes nothing; " +
		"after a failed delete the attribute stays.",
		releaser + "return MPI_ERR_OTHER\nkey = MPI_Comm_create_keyval(None, release)\n" + dupFree,
		releaser + "free(value)\nkey = MPI_Comm_create_keyval(None, release)\n" + dupFree},
	{errs.OutsideInit, "Nearly every call belongs between MPI_Init and MPI_Finalize, and a C program must make " +
		"both. For cleanup at the very end, put an attribute on MPI_COMM_SELF.",
		"MPI_Finalize()\nMPI_Barrier()", "MPI_Barrier()\nMPI_Finalize()"},
	{errs.CheckFailed, "The program's own check(condition, message) found its condition false.",
		`check(size == 3, "needs three ranks")`, `check(size == 2, "needs two ranks")`},
	{errs.ScriptError, "The script itself went wrong, as a Python program would: " +
		"an unknown name, an index out of range, a wrong number of arguments.",
		"print(rnak)", "print(rank)"},
	{errs.Crash, "A rank was killed, exited before MPI_Finalize, called MPI_Abort, or gave MPI an address that is " +
		"not its memory.",
		"MPI_Abort(MPI_COMM_WORLD, 3)", "MPI_Barrier()"},
	{errs.Limit, "The program passed one of mpish's limits on memory, nesting or time, or made a call that mpish " +
		"lacks. docs/limits.md lists them.",
		"x = buffer(MPI_INT, 1 << 40)", "x = buffer(MPI_INT, 1 << 10)"},
	{errs.Leak, "An object, block or message was still there at the end. One leak is harmless; " +
		"one in a loop uses up a real library's communicators or memory.",
		"comm = MPI_Comm_dup(MPI_COMM_WORLD)", "comm = MPI_Comm_dup(MPI_COMM_WORLD)\nMPI_Comm_free(comm)"},
	{errs.UnsafeSend, "MPI_Send may wait for its receive. A program that needs it to return first works with small " +
		"messages and hangs with large ones.",
		two + "MPI_Send(x, 1, MPI_INT, peer, 0)\nMPI_Recv(x, 1, MPI_INT, peer, 0)",
		two + "MPI_Sendrecv_replace(x, 1, MPI_INT, peer, 0, peer, 0)"},
	{errs.Portability, "The program depends on a point where MPICH, Open MPI and SimGrid differ, or on " +
		"something that " +
		"they allow and the standard does not. The warning says which, and --like takes one library's choices.",
		"MPI_Comm_get_attr(MPI_COMM_SELF, MPI_TAG_UB)", "MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB)"},
}

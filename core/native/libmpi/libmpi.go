// Package libmpi is the C library that compiled ranks link to, and the memory that it shares with the runtime.
//
// The library forwards calls, runs callbacks when asked, and reports loads, stores and the heap.
// Programs reach it through a front, which has the names and the data of one ABI.
// It holds no rule of MPI. Its hand-written parts are in c/; the rest comes from the table of calls.
package libmpi

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/replay"
)

//go:embed c
var parts embed.FS

// The files to compile.
const (
	Main  = "libmpi.c"
	Hooks = "filter.c" // it is linked into each program
	Audit = "audit.c"
	Front = "front.c"
)

// order is that in which Main includes the parts.
const order = `rank.h connect.c parcel.c records.c stacks.c masks.c accesses.c filter.c blocks.c heap.c copies.c
	hooks.c libc.c locks.c python.c callbacks.c channel.c debug.c local.c mpifort.c`

// Files returns the library's sources and headers, by name.
func Files() map[string]string {
	files := map[string]string{"mpi.h": abi.Header(), "protocol.h": protocol()}
	entries, _ := parts.ReadDir("c") // they are embedded
	for _, entry := range entries {
		files[entry.Name()] = Part(entry.Name())
	}
	for name := range strings.FieldsSeq(order) {
		files[Main] += fmt.Sprintf("#include %q\n", name)
	}
	files[Main] += stubs()
	files["python.h"] = Part("python.h")
	return files
}

// Part returns one of the hand-written files. python.h is python.py as a string.
func Part(name string) string {
	if name != "python.h" {
		text, _ := parts.ReadFile("c/" + name) // it is embedded
		return string(text)
	}
	var quoted strings.Builder
	for line := range strings.Lines(Part("python.py")) {
		quoted.WriteString(strconv.Quote(line) + "\n")
	}
	return quoted.String()
}

// Wrapped lists the functions that the linker is to send to the library.
var Wrapped = strings.Fields(`
	sprintf snprintf __sprintf_chk __snprintf_chk strcpy strncpy strcat fgets fread read
	memcpy memmove memset __memcpy_chk __memmove_chk __memset_chk
	pthread_mutex_lock pthread_mutex_trylock pthread_mutex_timedlock pthread_mutex_unlock
	pthread_rwlock_rdlock pthread_rwlock_tryrdlock pthread_rwlock_timedrdlock pthread_rwlock_unlock
	pthread_rwlock_wrlock pthread_rwlock_trywrlock pthread_rwlock_timedwrlock
	pthread_spin_lock pthread_spin_trylock pthread_spin_unlock sem_wait sem_trywait sem_timedwait sem_post
	pthread_cond_wait pthread_cond_timedwait pthread_barrier_wait`)

var recordNames = [replay.ActKinds]string{
	replay.Load: "LOAD", replay.Store: "STORE", replay.Reload: "RELOAD", replay.Malloc: "MALLOC",
	replay.FreeBlock: "FREE", replay.FreeAgain: "REFREE", replay.Recycle: "RECYCLE", replay.Acquire: "ACQUIRE",
	replay.AcquireShared: "ACQUIRE_SHARED", replay.Release: "RELEASE", replay.GiveWay: "GIVE_WAY",
	replay.Loads: "LOADS", replay.Stores: "STORES",
}

// protocol writes the numbers of mailbox.go, for C.
func protocol() string {
	numbers := map[string]int{
		"LONG_YIELD": LongYield, "CALM_TURNS": CalmTurns,
		"MAX_ARGS": MaxArgs, "MAX_FRAMES": MaxFrames, "MAX_WATCHED": MaxWatched, "MAX_RECORDS": MaxRecords,
		"MAX_STEP": MaxStep, "MAX_VERSION": MaxVersion, "RANKS_TURN": RanksTurn, "RUNTIMES_TURN": RuntimesTurn,
		"OP_CALL": OpCall, "OP_RETURN": OpReturn, "OP_RECORDS": OpRecords, "OP_THROW": OpThrow, "OP_JUMP": OpJump,
		"OP_DONE": OpDone, "OP_COPY": OpCopy, "OP_DELETE": OpDelete, "OP_HANDLE": OpHandle, "OP_REDUCE": OpReduce,
		"OP_LINE": OpLine, "OP_PYTHON": OpPython, "OP_FREEZE": OpFreeze, "RECORD_FRAME": RecordFrame,
		"MAX_SUSPECTS": MaxSuspects, "MAX_COPIES": MaxCopies, "MAX_WRITES": MaxWrites, "COPIED_BYTES": CopiedBytes,
		"MAX_TEXT": MaxText, "MAX_REGISTERS": MaxRegisters,
		"OP_ALLOC": OpAlloc, "OP_FREE": OpFree, "OP_MAP": OpMap, "OP_UNMAP": OpUnmap, "PARCEL_BYTES": ParcelBytes,
		"PARCEL_NONE": ParcelNone, "PARCEL_OFFERED": ParcelOffered, "PARCEL_TAKEN": ParcelTaken,
		"PARCEL_ORDERED": ParcelOrdered, "PARCEL_MOVED": ParcelMoved, "COPIER_WANTED": CopierWanted,
		"COPIER_RUNNING": CopierRunning, "COPIER_FAILED": CopierFailed, "MAX_RUNS": mem.MaxRuns,
		"MAX_NESTING": mpi.MaxNesting + 2, "OP_QUERY": OpQuery, "OP_RELEASE": OpRelease, "OP_CANCEL": OpCancel,
		"IN_FORTRAN": InFortran, "IS_SECTION": IsSection, "STATUS_WORDS": StatusWords, "STYLE_SHIFT": StyleShift,
		"STYLE_FORTRAN": StyleFortran, "STYLE_FORTRAN_INT": StyleFortranInt, "STYLE_CLOSURE": StyleClosure,
		"STANDARD_ABI": slices.Index(abi.All, abi.Standard),
	}
	for kind, name := range recordNames {
		numbers["RECORD_"+name] = kind
	}
	for n, c := range table.Calls() {
		numbers["CALL_"+c.Name] = n
	}
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		fmt.Fprintf(&b, "#define %s %d\n", name, numbers[name])
	}
	return b.String()
}

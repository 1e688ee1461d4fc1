package native

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// This file generates the C library's sources from the table of calls.

var (
	//go:embed c/rank.c.in
	rankSource string
	//go:embed c/mpi.h.in
	headerTemplate string
	//go:embed c/unsupported.txt
	unsupportedNames string
)

// Unsupported lists the functions that exist only to fail by name.
var Unsupported = sync.OnceValue(func() []string { return strings.Fields(unsupportedNames) })

func cType(sort event.Sort) string {
	for _, k := range table.Kinds {
		if k.IsHandle && k.Sort == sort {
			return k.C
		}
	}
	return ""
}

func header() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(calls.Numbers())) {
		fmt.Fprintf(&b, "#define %s (%d)\n", name, calls.Numbers()[name])
	}
	for _, sort := range calls.HandleSorts {
		fmt.Fprintf(&b, "#define %s ((%s)%#x)\n", mpi.NullName(sort), cType(sort), mpich.null[sort])
	}
	for _, name := range slices.Sorted(maps.Keys(mpich.predefined)) {
		fmt.Fprintf(&b, "#define %s ((int)%#x)\n", name, mpich.predefined[name])
	}
	for _, name := range slices.Sorted(maps.Keys(calls.Callbacks)) {
		value := "((MPI_Copy_function *)0)"
		if calls.Callbacks[name] {
			value = "MPIR_Dup_fn"
		} else if strings.Contains(name, "DELETE") {
			value = "((MPI_Delete_function *)0)"
		}
		fmt.Fprintf(&b, "#define %s %s\n", name, value)
	}
	for _, c := range table.Calls() {
		if c.ScriptOnly {
			fmt.Fprintf(&b, "int %s(int handle);\n", c.Name)
		} else {
			fmt.Fprintf(&b, "%s;\n%s;\n", c.Prototype(c.Name), c.Prototype("P"+c.Name))
		}
	}
	for _, name := range Unsupported() {
		fmt.Fprintf(&b, "int %s(MPISH_ANY);\n", name)
	}
	return strings.Replace(headerTemplate, "@GENERATED@", b.String(), 1)
}

// stubs writes each function, which sends its number and its arguments as they are.
// The numbers after the table's are the unsupported functions.
func stubs() string {
	var b strings.Builder
	alias := func(name string) {
		fmt.Fprintf(&b, "extern __typeof(%s) %[1]s __attribute__((weak, alias(\"P%[1]s\")));\n", name)
	}
	for n, c := range table.Calls() {
		if c.ScriptOnly { // in this ABI a handle is its own Fortran index
			fmt.Fprintf(&b, "int P%s(int handle) { return handle; }\n", c.Name)
			alias(c.Name)
			continue
		}
		call, convert := fmt.Sprint(n), ""
		for _, p := range c.Params {
			if p.Direction != table.Result {
				call += ", (word)" + strings.Replace(p.Name, "assert", "assertion", 1)
			} else if p.KindName == "double" {
				convert = "as_double"
			}
		}
		fmt.Fprintf(&b, "%s { return %s(FORWARD(%s, 0)); }\n", c.Prototype("P"+c.Name), convert, call)
		alias(c.Name)
	}
	for n, name := range Unsupported() {
		fmt.Fprintf(&b, "int P%s() { return FORWARD(%d, 0); }\n", name, len(table.Calls())+n)
		alias(name)
	}
	return b.String()
}

// protocol writes the numbers that channel.go and parcel.go define, for C.
func protocol() string {
	numbers := map[string]int{
		"MAX_ARGS": maxArgs, "MAX_FRAMES": maxFrames, "MAX_WATCHED": maxWatched, "MAX_RECORDS": maxRecords,
		"RANKS_TURN": ranksTurn, "RUNTIMES_TURN": runtimesTurn,
		"OP_CALL": opCall, "OP_RETURN": opReturn, "OP_RECORDS": opRecords, "OP_DONE": opDone, "OP_COPY": opCopy, "OP_DELETE": opDelete,
		"OP_HANDLE": opHandle, "OP_REDUCE": opReduce, "OP_ALLOC": opAlloc, "OP_FREE": opFree, "OP_MAP": opMap, "OP_UNMAP": opUnmap,
		"RECORD_LOAD": recordLoad, "RECORD_STORE": recordStore, "RECORD_MALLOC": recordMalloc, "RECORD_FREE": recordFree,
		"RECORD_REFREE": recordRefree, "RECORD_RECYCLE": recordRecycle, "MAX_STEP": maxStep, "MAX_RUNS": mem.MaxRuns, "PARCEL_BYTES": parcelBytes,
		"PARCEL_NONE": parcelNone, "PARCEL_OFFERED": parcelOffered, "PARCEL_TAKEN": parcelTaken, "PARCEL_MOVED": parcelMoved,
	}
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		fmt.Fprintf(&b, "#define %s %d\n", name, numbers[name])
	}
	return b.String()
}

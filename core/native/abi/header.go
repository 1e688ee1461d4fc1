package abi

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
	"github.com/mpish/mpish/core/mpi"
)

var (
	//go:embed mpi.h.in
	headerTemplate string
	//go:embed unsupported.txt
	unsupportedNames string
)

// Unsupported lists the functions that exist only to fail by name.
var Unsupported = sync.OnceValue(func() []string { return strings.Fields(unsupportedNames) })

// Result returns the type that an unsupported function returns.
func Result(name string) string {
	if name == "MPI_File_f2c" || name == "MPI_File_fromint" {
		return "MPI_File"
	}
	return "int"
}

func cType(sort event.Sort) string {
	for _, k := range table.Kinds {
		if k.IsHandle && k.Sort == sort {
			return k.C
		}
	}
	return ""
}

// Header returns mpi.h.
func (a *ABI) Header() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(calls.Numbers())) {
		fmt.Fprintf(&b, "#define %s (%d)\n", name, calls.Numbers()[name])
	}
	for _, sort := range calls.HandleSorts {
		fmt.Fprintf(&b, "#define %s ((%s)%#x)\n", mpi.NullName(sort), cType(sort), a.Null[sort])
	}
	for _, name := range slices.Sorted(maps.Keys(a.Predefined)) {
		fmt.Fprintf(&b, "#define %s ((int)%#x)\n", name, a.Predefined[name])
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
			fmt.Fprintf(&b, "int %s(int handle);\nint P%[1]s(int handle);\n", c.Name)
		} else {
			fmt.Fprintf(&b, "%s;\n%s;\n", c.Prototype(c.Name), c.Prototype("P"+c.Name))
		}
	}
	for _, name := range Unsupported() {
		fmt.Fprintf(&b, "%s %s(MPISH_ANY);\n%[1]s P%[2]s(MPISH_ANY);\n", Result(name), name)
	}
	return strings.Replace(headerTemplate, "@GENERATED@", b.String(), 1)
}

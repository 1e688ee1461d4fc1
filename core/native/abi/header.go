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

//go:embed mpi.h.in
var headerTemplate string

// CType is that of a sort of handle.
func CType(sort event.Sort) string {
	for _, k := range table.Kinds {
		if k.IsHandle && k.Sort == sort {
			return k.C
		}
	}
	return ""
}

// Header returns mpi.h.
func Header() string {
	var b strings.Builder
	values := MPICH.Values(nil)
	for _, name := range slices.Sorted(maps.Keys(calls.Numbers())) {
		if name != "MPI_DISPLACEMENT_CURRENT" {
			fmt.Fprintf(&b, "#define %s (%d)\n", name, values[name])
		}
	}
	for _, h := range Handles() {
		fmt.Fprintf(&b, "#define %s ((%s)%#x)\n", h.Name, CType(h.Sort), values[h.Name])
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
		fmt.Fprintf(&b, "%s;\n%s;\n", c.Prototype(c.Name), c.Prototype("P"+c.Name))
	}
	for _, name := range table.Unsupported() {
		fmt.Fprintf(&b, "int %s(MPISH_ANY);\nint P%[1]s(MPISH_ANY);\n", name)
	}
	return strings.Replace(headerTemplate, "@GENERATED@", b.String(), 1)
}

// Handle is one that has a name.
type Handle struct {
	Name string
	Sort event.Sort
}

// Handles lists the predefined and the null ones, in the order of their names.
var Handles = sync.OnceValue(func() []Handle {
	all := []Handle{{"MPI_COMM_WORLD", event.Comm}, {"MPI_COMM_SELF", event.Comm}}
	for _, sort := range calls.HandleSorts {
		all = append(all, Handle{mpi.NullName(sort), sort})
	}
	for name, h := range calls.Handles() {
		all = append(all, Handle{name, h.Sort()})
	}
	slices.SortFunc(all, func(a, b Handle) int { return strings.Compare(a.Name, b.Name) })
	return all
})

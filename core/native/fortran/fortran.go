// Package fortran writes MPI's three Fortran bindings from the table of calls: mpif.h, the modules
// mpi and mpi_f08, and the stubs behind them. They have MPICH's constants and gfortran's conventions.
package fortran

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/native/libmpi"
)

var (
	//go:embed stubs.c.in
	stubsTemplate string
	//go:embed modules.f90.in
	modulesTemplate string
	//go:embed transfers.c.in
	transfers string
	//go:embed descriptor.h.in
	descriptor string
)

// The files to compile.
const (
	Stubs     = "stubs.c"
	Modules   = "modules.f90"
	Transfers = "transfers.c" // it is linked into each program
)

// Wrapped lists the functions that the linker is to send to Transfers.
func Wrapped() (names []string) {
	for item := range strings.FieldsSeq("integer logical real complex character array") {
		names = append(names, "_gfortran_transfer_"+item, "_gfortran_transfer_"+item+"_write")
	}
	return append(names, "_gfortran_st_iolength", "_gfortran_st_iolength_done")
}

// Files returns the sources, by name.
func Files() map[string]string {
	modules := strings.NewReplacer(
		"@CONSTANTS@", constants(false), "@INTERFACES@", interfaces(false),
		"@F08_TYPES@", handleTypes(), "@F08_CONSTANTS@", constants(true), "@F08_INTERFACES@", interfaces(true),
		"@F08_COMPARISONS@", comparisons(), "@F08_CALLBACKS@", callbacks(),
	).Replace(modulesTemplate)
	return map[string]string{
		"mpif.h": includeFile(), Modules: modules, Stubs: stubsTemplate + stubs(),
		Transfers: transfers, "descriptor.h": descriptor,
	}
}

// removed has the calls of MPI-1 that are not another name of a later one.
var removed = []string{"MPI_Type_extent", "MPI_Type_lb", "MPI_Type_ub"}

func isMPI1(c *table.Call) bool { return c.Older || slices.Contains(removed, c.Name) }

// IsDefaultInteger reports whether a parameter is a plain INTEGER in Fortran, whatever it is in C.
func IsDefaultInteger(c *table.Call, p *table.Param) bool {
	return p.IsHandle || p.CType == "int" || p.KindName == "length" ||
		isMPI1(c) && (p.CType == "MPI_Aint" || p.KindName == "value")
}

// isBound reports whether a binding has a call.
func isBound(c *table.Call, f08 bool) bool {
	large := strings.HasSuffix(c.Name, "_c")
	return !c.ScriptOnly && c.Chapter != "Tools" && c.Method != "RegisterDatarep" &&
		(f08 && !isMPI1(c) || !f08 && !large)
}

// isPassed reports whether Fortran has a parameter.
func isPassed(p *table.Param) bool {
	return p.Direction != table.Result && (p.Direction != table.COnly || p.KindName == "length")
}

func isChoice(p *table.Param) bool { return p.Go == "mem.Ptr" && p.Direction == table.In }

// result returns the parameter that makes a call a function, or nil.
func result(c *table.Call) *table.Param {
	if i := slices.IndexFunc(c.Params, func(p table.Param) bool { return p.Direction == table.Result }); i >= 0 {
		return &c.Params[i]
	}
	return nil
}

// specificName is that of MPI 4.1, section 19.1.5.
func specificName(c *table.Call, f08 bool) string {
	switch {
	case !f08:
		return c.Name
	case slices.ContainsFunc(c.Params, func(p table.Param) bool { return isChoice(&p) }):
		return c.Name + "_f08ts"
	}
	return c.Name + "_f08"
}

// conversion is the letter for a parameter that stubs.c.in explains.
func conversion(c *table.Call, p *table.Param, f08 bool) byte {
	in := p.Direction == table.In
	switch {
	case !isPassed(p):
		return '-'
	case isChoice(p) && f08 && p.Name == "location":
		return 'D'
	case isChoice(p) && f08:
		return 'd'
	case isChoice(p):
		return 'b'
	case p.Name == "buffer_addr" && !f08:
		return '_'
	case p.KindName == "status", p.KindName == "weight":
		return 's'
	case p.KindName == "string" && in:
		return 't'
	case p.KindName == "string":
		return 'T'
	case p.IsFunction && c.Older:
		return 'F'
	case p.IsFunction:
		return 'f'
	case p.Name == "index" && !p.Array:
		return 'x'
	case p.Name == "array_of_indices":
		return 'X'
	case p.Name == "buflen", p.Name == "pset_len":
		return 'n'
	case !in, p.Array, c.Name == "MPI_Grequest_start":
		return 'p'
	case IsDefaultInteger(c, p):
		return 'i'
	}
	return 'l'
}

func stubs() string {
	var b strings.Builder
	for _, f08 := range []bool{false, true} {
		for _, c := range table.Calls() {
			if isBound(c, f08) && result(c) == nil {
				b.WriteString(stub(c, f08))
			}
		}
	}
	for n, name := range table.Unsupported() {
		// Nothing says where its ierror is, so the call must not return.
		fmt.Fprintf(&b, "BY_HAND(void, %s_, void) { mpish_forward(%d, (word[]){0}, 0, CALLERS_REGISTERS); abort(); }\n",
			strings.ToLower(name), len(table.Calls())+n)
	}
	return b.String()
}

func stub(c *table.Call, f08 bool) string {
	var letters []byte
	words := 1 // for ierror
	for i := range c.Params {
		letters = append(letters, conversion(c, &c.Params[i], f08))
		if isPassed(&c.Params[i]) {
			words += 1 + strings.Count(c.Params[i].KindName, "string")
		}
	}
	names := make([]string, words)
	for i := range names {
		names[i] = fmt.Sprint("a", i)
	}
	local := "0"
	if slices.Contains(libmpi.Local, c.Name) && c.Silent {
		local = "P" + c.Name
	}
	return fmt.Sprintf("STUB(%s_, CALL_%s, %s, %q, (void *%s), %s)\n", strings.ToLower(specificName(c, f08)),
		c.Name, local, letters, strings.Join(names, ", void *"), strings.Join(names, ", "))
}

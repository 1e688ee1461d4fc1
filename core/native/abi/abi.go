// Package abi says how C sees MPI: the values of its constants, and its header.
//
// An ABI is a value, with a table. That has words NAME=VALUE, each name without its "MPI_". A value is a
// number, or a symbol whose address is the constant. After a handle's symbol, :N is its Fortran index.
package abi

import (
	_ "embed"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/datatype"
)

// ABI is what a program that was built for some library takes for granted.
type ABI struct {
	Name string
	// Files has the names by which programs ask for it. The first is its soname.
	Files []string
	// Pointers says that its handles are pointers, and not integers.
	Pointers bool
	Status   StatusLayout
	// Objects and Functions are symbols that the library's own C++ bindings need to load.
	Objects, Functions []string
	table              func() constants
}

// StatusLayout is that of MPI_Status, in bytes.
type StatusLayout struct {
	Size   int
	Public int // the offset of the source, the tag and the error
	Own    int // that of 8 bytes for the count and the cancelled bit
}

// Symbol is a constant that is an address.
type Symbol struct {
	Constant, Name string
	Index          int // in Fortran, or -1
}

type constants struct {
	numbers map[string]int
	symbols []Symbol
}

var (
	//go:embed mpich.txt
	mpichTable string
	//go:embed openmpi.txt
	openMPITable string
	//go:embed standard.txt
	standardTable string
)

// The ABIs. mpish's own header has MPICH's.
var (
	MPICH = &ABI{
		Name: "MPICH", Files: []string{"libmpi.so.12", "libmpich.so.12", "libmpi.so"},
		Status: StatusLayout{Size: 20, Public: 8}, table: parse(mpichTable, calls.Numbers),
	}
	OpenMPI = &ABI{
		Name: "Open MPI", Files: []string{"libmpi.so.40"}, Pointers: true,
		Status: StatusLayout{Size: 24, Own: 12}, table: parse(openMPITable, nil),
		Objects: strings.Fields(`ompi_mpi_2cplex ompi_mpi_2dblcplex ompi_mpi_ldblcplex ompi_mpi_short_float
			ompi_mpi_errors_throw_exceptions ompi_errcode_intern_lastused ompi_errcodes_intern
			ompi_registered_datareps`),
		Functions: strings.Fields(`ompi_attr_create_keyval ompi_errhandler_create ompi_errhandler_invoke
			ompi_op_set_cxx_callback`),
	}
	Standard = &ABI{
		Name: "the standard ABI", Files: []string{"libmpi_abi.so.1", "libmpi_abi.so.0", "libmpi_abi.so"},
		Pointers: true,
		Status:   StatusLayout{Size: 32, Own: 12}, table: parse(standardTable, nil),
	}
	All = []*ABI{MPICH, OpenMPI, Standard}
)

// OpenMPIFortran has the names of Open MPI's Fortran bindings, which reach into its internals.
var OpenMPIFortran = []string{"libmpi_mpifh.so.40", "libmpi_usempi_ignore_tkr.so.40", "libmpi_usempif08.so.40"}

func parse(table string, defaults func() map[string]int) func() constants {
	return sync.OnceValue(func() constants {
		c := constants{numbers: map[string]int{}}
		if defaults != nil {
			maps.Copy(c.numbers, defaults())
		}
		_, words, _ := strings.Cut(table, "\n") // the first line is its title
		for word := range strings.FieldsSeq(words) {
			name, value, _ := strings.Cut(word, "=")
			if n, err := strconv.ParseInt(value, 0, 64); err == nil {
				c.numbers[datatype.FullName(name)] = int(n)
				continue
			}
			s := Symbol{Constant: "MPI_" + name, Index: -1}
			if symbol, index, isHandle := strings.Cut(value, ":"); isHandle {
				value = symbol
				s.Index, _ = strconv.Atoi(index) // it is digits
			}
			s.Name = value
			c.symbols = append(c.symbols, s)
		}
		return c
	})
}

// Soname is the name of its library.
func (a *ABI) Soname() string { return a.Files[0] }

// Symbols lists the constants that are addresses.
func (a *ABI) Symbols() []Symbol { return a.table().symbols }

// Values returns the constants by name, given where a process has the symbols.
func (a *ABI) Values(addresses []int) map[string]int {
	values := maps.Clone(a.table().numbers)
	for i, addr := range addresses {
		values[a.Symbols()[i].Constant] = addr
	}
	return values
}

// Identity is a text that changes whenever an ABI does.
func Identity() string {
	text := mpichTable + openMPITable + standardTable
	for _, a := range All {
		text += fmt.Sprint(a.Files, a.Status, a.Objects, a.Functions)
	}
	return text
}

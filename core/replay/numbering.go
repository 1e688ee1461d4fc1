package replay

import (
	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Numbering is how a program knows MPI's handles and constants, which depends on the header that it was built with.
type Numbering struct {
	values     map[string]int
	null       [event.Sorts]int
	predefined map[numbered]mpi.Handle
	world      int
	self       int
	noStatus   int  // MPI_STATUS_IGNORE
	foreign    bool // some constant is not the runtime's
	families   [familyCount]translation
	byCall     map[*calls.Call][]family
}

type numbered struct {
	sort   event.Sort
	number int
}

// NewNumbering takes the values of a header's names. A keyval counts as unsigned.
func NewNumbering(values map[string]int) *Numbering {
	n := &Numbering{values: values, predefined: map[numbered]mpi.Handle{}, byCall: map[*calls.Call][]family{}}
	n.world, n.self, n.noStatus = values["MPI_COMM_WORLD"], values["MPI_COMM_SELF"], values["MPI_STATUS_IGNORE"]
	for _, sort := range calls.HandleSorts {
		n.null[sort] = values[mpi.NullName(sort)]
	}
	for name, h := range calls.Handles() {
		if number, defined := values[name]; defined {
			n.predefined[numbered{h.Sort(), number}] = h
		}
	}
	for f := range familyCount {
		n.families[f] = translate(f, values)
		n.foreign = n.foreign || n.families[f].differs
	}
	return n
}

// Value returns that of a name in the program's header.
func (n *Numbering) Value(name string) int { return n.values[name] }

// Values returns them all.
func (n *Numbering) Values() map[string]int { return n.values }

// Null returns a null handle.
func (n *Numbering) Null(sort event.Sort) int { return n.null[sort] }

// ThreadLevel returns the program's number for one.
func (n *Numbering) ThreadLevel(level int) int { return n.families[threadLevels].outward(level) }

// firstNumbers has where a live program's own handles begin. They are MPICH's, and pass for pointers elsewhere.
var firstNumbers = [event.Sorts]int{
	event.Comm: 0x84000000, event.Group: 0x88000000, event.Type: 0x8c000100, event.File: 0x90000000,
	event.Errhandler: 0x94000000, event.Op: 0x98000000, event.Info: 0x9c000000, event.Win: 0xa0000000,
	event.Keyval: 0xa4000000, event.Request: 0xac000000, event.Message: 0xae000000, event.Session: 0xb8000000,
}

// numbersPerSort is how many there are from those on.
const numbersPerSort = 1 << 24

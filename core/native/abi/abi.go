// Package abi says how C sees MPI: the numbers of its handles, and its header.
//
// An ABI is a value. The header is generated from it and from the table of calls.
package abi

import (
	"sync"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// ABI is the numbers by which C knows MPI's handles. The integer constants need
// no table: the runtime's own are MPICH's.
type ABI struct {
	Soname      string
	Null, First [event.Sorts]uint32 // the null handle, and where the program's own begin
	Predefined  map[string]uint32

	once      sync.Once
	constants map[uint32]mpi.Handle
}

// Numbers is how many handles of a sort there are, from First on.
const Numbers = 1 << 24

// Constant returns the handle that all ranks know by a number, or nil.
func (a *ABI) Constant(number uint32) mpi.Handle {
	a.once.Do(func() {
		a.constants = map[uint32]mpi.Handle{}
		for name, h := range calls.Handles() {
			a.constants[a.Predefined[name]] = h
		}
	})
	return a.constants[number]
}

// Package abi says how C sees MPI: the numbers of its handles, and its header.
//
// An ABI is a value. The header is generated from it and from the table of calls.
package abi

import "github.com/mpish/mpish/core/replay"

// ABI is the name of a library, and the numbers by which C knows its handles.
// The integer constants need no table: the runtime's own are MPICH's.
type ABI struct {
	Soname string
	replay.Numbering
}

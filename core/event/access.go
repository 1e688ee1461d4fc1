package event

import (
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/reduce"
)

// This file has what the search for races reads: accesses, and the points that order them.

// Sync is a point through which MPI orders ranks: a message, a collective, a lock.
type Sync struct {
	// Clock is where core/race keeps what the signalling ranks knew, for as long as the point lives.
	Clock Clock
	// After, if set, is another point whose signals count for this one too.
	After *Sync
}

// Mode is what an access does to memory.
type Mode uint8

// The modes of access.
const (
	Load Mode = iota
	Store
	Atomic
)

// Access is some memory in use: Count elements of Type at Addr.
type Access struct {
	Memory int // the rank whose memory it is, or the negative number of a shared segment
	Addr   int
	Count  int
	Type   *datatype.Type
	Mode   Mode
	Op     reduce.Op // of an atomic; 0 for compare-and-swap
	Rank   int       // who does it
	Site   *Site
	Call   string // empty for the program's own load or store
	RMA    bool
	Frees  bool           // it is the program's call of free
	Remote bool           // the target side of a transfer
	In     *Object        // the window or buffer, to name it
	Base   int            // and where that starts
	Mask   *interval.Mask // if set, just these of its bytes
	Probe  *Probe         // of a load that might be polling
}

// Probe is what tells a load that polls from one that just races.
type Probe struct {
	Value  uint64 // that it read
	Looped bool   // the code would load again, if this value did not suit it
}

// Reads reports whether the access leaves memory as it is.
func (a *Access) Reads() bool { return a.Mode == Load || a.Op == reduce.NoOp }

package replay

import (
	"time"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Source is the processes of a run.
type Source interface {
	Process(rank int) Process
	// Await gives the ranks that are computing some time.
	Await(timeout time.Duration) Wakeup
	// Collides is that of mpi.Remote.
	Collides(ranks []int) int
}

// Wakeup is what has happened to the ranks while they were awaited.
type Wakeup struct {
	Ready       []int   // have a step
	Deaths      []Death // inside their calls
	Computing   bool    // some still are
	Interrupted bool
}

// Death is the end of a rank's process.
type Death struct {
	Rank int
	End
}

// Process is one rank of a Source. It takes turns: after each step but Computes and Ends, it waits for Ask or Resume.
type Process interface {
	// Begin comes before the rest.
	Begin(mpi.Thread)
	// Next fills in its next step.
	Next(s *Step, shapeOf func(comm int) Shape)
	Ask(*Request)
	// Store hands over the results of its innermost call.
	Store(*Results)
	// Return ends that call.
	Return(code int)
	// Resume lets it go on after Reports.
	Resume()

	// Read and Write are those of mem.Space. If the process has gone, their error is an *End.
	Read(runs []datatype.Run, into []byte) error
	Write(runs []datatype.Run, from []byte) error
	Peek(addr int, into []byte) error
	// Watch counts, up or down, the reasons to report its stores to some addresses, and perhaps its loads.
	Watch(lo, hi int, loads bool, delta int)
	// Variable finds the one that an address is in, as seen from its innermost call.
	Variable(addr int) (Variable, bool)
}

// Shape is what the lengths of a communicator's array arguments depend on.
type Shape struct{ Peers, Local, Dims int }

// Variable is a global or a local of the program.
type Variable struct {
	Name       string
	Base, Size int
	Cell       *datatype.Type
}

// Symbols is what is known of a program apart from its run.
type Symbols interface {
	debug.Places
	Note(rank int) string
}

// Numbering is how a program knows MPI's handles.
type Numbering struct {
	Null, First [event.Sorts]int // the null handle, and where the program's own begin
	Predefined  map[string]int
}

// Numbers is how many handles of a sort there are, from First on.
const Numbers = 1 << 24

package replay

import (
	"time"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/cvalue"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/storage"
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
	// Resume lets it go on after Reports and Passes.
	Resume()

	// Read and Write are those of mem.Space. If the process has gone, their error is an *End.
	Read(runs []datatype.Run, into []byte) error
	Write(runs []datatype.Run, from []byte) error
	Peek(addr int, into []byte) error
	// Watch counts, up or down, the reasons to report its stores to some addresses, and perhaps its loads.
	Watch(lo, hi int, loads bool, delta int)
	// Variable finds the one that an address is in, as seen from its innermost call.
	Variable(addr int) (Variable, bool)
	// Declared is that of mem.Space, for the heap block from lo up to hi.
	Declared(lo, hi, pointer, first int) mem.Declaration

	// Disk has the files that it can open.
	Disk() storage.Disk

	// Expect says which lines are to be steps.
	Expect(debug.Wish)
	// Now shows it where it waits.
	Now() (Snapshot, error)
	// Freeze returns a copy of that which stays as it is until it is dropped, or nil.
	Freeze() (_ Snapshot, drop func())
}

// Snapshot is a process at one moment.
type Snapshot interface {
	cvalue.Memory
	// Scope finds the function of a site on the stack. It passes over so many inner calls of the same.
	// A scope of C reads memory through m.
	Scope(function *event.Site, skip int, m cvalue.Memory) (Scope, error)
}

// Scope is one call of a function. It has one of the two languages.
type Scope struct {
	C      CScope
	Python PythonScope
}

// CScope has the variables of C, C++ and Fortran.
type CScope interface {
	Locals() []cvalue.Named
	Globals() []cvalue.Named
	Lookup(name string) (cvalue.Value, bool)
	IsLocal(name string) bool
	IsFortran() bool
	Type(name string) *ctype.Type
}

// PythonScope has those of Python.
type PythonScope interface {
	Locals() ([]PythonValue, error)
	Evaluate(expression string) (PythonValue, error)
}

// PythonValue describes an object.
type PythonValue struct {
	Name, Type, Text string
	Truth            bool
	Handle           int // if it is one of mpi4py's, or an integer
	IsHandle         bool
	Addr, Size       int // if it is a buffer
	Cell             *datatype.Type
}

// Shape is what the lengths of a communicator's array arguments depend on.
type Shape struct{ Peers, Local, Dims, Sources, Destinations int }

// Variable is a global or a local of the program.
type Variable struct {
	Name       string
	Base, Size int
	Type       *ctype.Type // nil if that is not certain
	Frame      *event.Site // of its function, if it is a local
}

// Symbols is what is known of a program apart from its run.
type Symbols interface {
	debug.Places
	Note(rank int) string
	// Program is that of mpi.Remote.
	Program(rank int) int
}

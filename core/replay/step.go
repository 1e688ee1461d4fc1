// Package replay makes a compiled program's calls on the runtime, from plain data.
//
// A rank's side of a run is a list of Steps. They come from a Source: either processes
// that are running, through core/native, or a Recording of them. The same code turns
// both into calls, so a world that is replayed comes to the same state at each event.
//
// Steps hold handles as the program's own numbers, and no message's contents.
package replay

import (
	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Step is one thing that a rank does.
type Step struct {
	Kind StepKind
	Acts []Act // since its last step

	Call    Call    // if it Calls
	Outcome Outcome // if it Answers
	End     End     // if it Ends
	Line    Line    // if it Passes

	Numbering *Numbering // from now on, unless it is nil

	Unobserved bool // its loads and stores are not among its acts
	Atomics    bool // it has used atomics of its own on window memory
}

// StepKind is a sort of step.
type StepKind uint8

// The sorts of step.
const (
	Calls    StepKind = iota
	Answers           // a Request
	Throws            // an exception out of a callback, and out of the call that ran it
	Jumps             // out of both, by a longjmp that is noticed only now
	Reports           // only its acts
	Computes          // for so long that the other ranks take their turns
	Ends
	IsCut  // its recording ends, for the reason that is its End's Fault
	Passes // the start of a line that the debugger has asked for
)

// Call is a call that a rank makes.
type Call struct {
	*calls.Call          // nil if mpish lacks it
	Lacking       string // and then its name
	Site          *event.Site
	OffMainThread bool
	Fortran       bool    // so attributes are integers
	Args          []Value // by their places in C

	Course   *mpi.Course // if it was made on another library
	Keyvals  []int       // whose callbacks ran there
	Settled  []int       // the requests for mpi.Thread.Settle
	Statuses bool        // its Results are to have even those that it ignores
}

// Line is one that a rank is about to run.
type Line struct {
	Site  *event.Site
	First bool // of its function
}

// Value is an argument or a result. Which fields count depends on the parameter.
type Value struct {
	Word       int   // as C passes it: an integer, a handle or an address
	List       []int // the integers or handles at that address, the fields of statuses, or an array section
	Text       string
	Routine    *Routine
	Unreadable bool
}

// The fields of a status in a List.
const (
	StatusBytes = iota
	StatusCancelled
	StatusSource
	StatusTag
	StatusError
	StatusFields
)

// Routine is a function of the program, given as a callback.
type Routine struct {
	Addr       int
	Site       *event.Site
	Parameters []string // only if the run is for the debugger
	OfBinding  bool     // as in mpi.Routine
	Duplicates bool     // it is MPI's own MPI_COMM_DUP_FN, or a sibling
}

// Results is what a call gives back.
type Results struct {
	Code int // that it returns
	// Values has each OUT argument that is written: its List or its Text. A status that lacks
	// its last field leaves that alone. Beside a handle, a process puts its variable's name in Text.
	Values  []Result
	Nulled  []Slot // the handles that have become null
	Ignored []int  // the fields of statuses
	// Unwritten is 1 + the place of an argument that the process could not take, or 0.
	Unwritten int
	TooSmall  bool // its variable is
}

// Result is the Value of one parameter.
type Result struct {
	Param int
	Value
}

// Slot is a handle that an argument points to.
type Slot struct{ Param, Index int }

// Request is what a rank is asked to do inside a call.
type Request struct {
	Kind    RequestKind
	Routine int   // the address of a callback
	Handles []int // its first arguments
	Args    []int // and the others
	// Stands reports whether a number of the program's is the handle at a place among those.
	Stands func(number, place int) bool
}

// RequestKind is a sort of request.
type RequestKind uint8

// The sorts of request, with their arguments.
const (
	CopyAttribute   RequestKind = iota // object, keyval; extra state, value, whether that is Fortran's
	DeleteAttribute                    // object, keyval; value, extra state, likewise
	HandleError                        // object; code
	Reduce                             // datatype; count, in, inout
	QueryRequest                       // request; extra state, the fields of a status
	FreeRequest                        // request; extra state
	CancelRequest                      // request; extra state, complete
	Allocate                           // size, alignment
	Free                               // address
	Map                                // segment, size, alignment, the offset of its own part
	Unmap                              // segment, address
)

// Outcome is how a request has ended.
type Outcome struct {
	Result  int    // a callback's code, or an address
	Value   int    // that a copy callback has made
	Keep    bool   // and its flag
	Text    string // of that value, if it is an object of Python's
	Integer bool   // it is one of Fortran's
	Status  []int  // that a query callback has filled in
}

// End is how a process has ended.
type End struct {
	Status int
	Signal string      // if one has killed it
	Site   *event.Site // where, if that is known
	Fault  string      // if it is given up instead, why
	Limit  bool        // that is the fault of its recording
}

func (*End) Error() string { return "its process has ended" }

// Act is something that a rank does between calls.
type Act struct {
	Kind       ActKind
	Site       *event.Site
	Addr, Size int
	// Loads and stores come Count at a time, each Stride bytes from the last.
	Count, Stride int
	Before, Value uint64   // that the last two loads gave
	Mask          []uint64 // with a bit for each byte, from the multiple of 64 at or below Addr
	Looped        bool     // the code would load again, if a value did not suit it
}

// ActKind is a sort of act.
type ActKind uint8

// The sorts of act.
const (
	Load ActKind = iota
	Store
	Reload // loads of the same few bytes
	Loads  // of the bytes in a mask
	Stores
	Malloc
	FreeBlock
	FreeAgain
	Recycle // the address may now be anything's
	Acquire // a POSIX lock
	AcquireShared
	Release
	GiveWay // after many releases, since it may be waiting for another rank
	ActKinds
)

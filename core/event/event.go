// Package event says what happened in a run, as plain data.
//
// The runtime emits events; the checker, the debugger's stops, histories and
// timelines read them. No reader changes one, each fact has a field of its own,
// and nothing here points back into a running world. An object's Name and Label
// are the one exception: they come later, and old events then use them too.
package event

import (
	"github.com/mpish/mpish/core/datatype"
)

// Kind is a sort of event.
type Kind uint8

// The kinds of event, with the fields that each uses beside Rank, Depth, Site and Call.
// Those before Touched, and Found, are the ones that a debugger numbers.
const (
	Statement     Kind = iota // Function, if it is the first of one
	Enter                     // a call begins: Object
	Leave                     // and returns: Object, Unannounced
	Created                   // Object
	Freed                     // a handle or block: Object
	Committed                 // Object
	Retained                  // Object, by Other: Refs
	Released                  // likewise
	Destroyed                 // the last reference has gone: Object
	AttrSet                   // on Object, under keyval Other: Attribute
	AttrCopy                  // a copy callback begins: likewise
	AttrCopied                // and returns: also Failed
	AttrDelete                // a delete callback begins
	AttrGone                  // and returns: also Failed
	Opened                    // an epoch on Object: Epoch, Peer
	Closed                    // likewise
	Fenced                    // a fence of Object has been passed: Context, Sequence, Epoch if one may follow
	Issued                    // an RMA transfer on Object: Peer, Transfer
	Completed                 // it has taken effect: also Moves
	Sent                      // a message on Object: Peer, Tag
	Received                  // Peer, Moves
	Collected                 // a collective on Object has delivered its data: Context, Sequence, Moves
	Touched                   // a load or store of memory that MPI is using: Access
	Began                     // an operation starts to use memory: Access, Use
	Ended                     // and is guaranteed to have finished: Use
	Exposed                   // memory joins a window: Access
	Withdrawn                 // and leaves it
	Signal                    // all that the rank did so far precedes whoever awaits Sync
	Await                     // Sync, Together
	Synced                    // the rank has synchronised its view of shared memory
	OwnAtomics                // the program may order its loads and stores by itself
	OrderGuessed              // from here on, until all ranks meet, a recording does not say how they were ordered
	ChoiceReached             // the rank comes to a choice that MPI leaves open: Choice
	Observed                  // and now depends on its outcome
	Bounded                   // a search does not try all that MPI allows here: Bound
	Found                     // Finding
	Retracted                 // what the program did later has shown it to be no mistake: Finding
	Finalized                 // the rank's program has ended
	Unfreed                   // and has left this behind: Thing
	Kinds
)

// Event is one thing that happened.
type Event struct {
	Kind        Kind
	Epoch       Epoch
	Bound       Bound
	Failed      bool
	Unannounced bool // the call had no Enter
	Rank, Peer  int  // Peer is negative for all ranks
	Depth       int  // the MPI calls in progress
	Site        *Site
	Call        string
	Function    string
	Object      *Object
	Other       *Object
	Refs        int // that Object now has
	Tag         int
	Context     int // the same number on all ranks of a communicator or window
	Sequence    int // counts the collectives of a context, or the fences of a window
	// Together, if not 0, is how many ranks await Sync before any goes on; no other can reach this one's memory.
	Together int
	// Use numbers an access from Began to Ended. The numbers are small, and are used again.
	Use int
	*Attribute
	Transfer *Transfer
	Moves    []Move
	Access   *Access
	Sync     *Sync
	Choice   *Choice
	Finding  *Finding
	Thing    *Thing
}

// BeginsCall reports whether the event is the first of an MPI call.
func (e *Event) BeginsCall() bool { return e.Kind == Enter || e.Kind == Leave && e.Unannounced }

// Numbered is an event with its number in a session.
type Numbered struct {
	Number int
	*Event
}

// Epoch is a sort of RMA epoch.
type Epoch uint8

// The sorts of epoch.
const (
	NoEpoch Epoch = iota
	FenceEpoch
	PostEpoch
	StartEpoch
	SharedLockEpoch
	ExclusiveLockEpoch
	LockAllEpoch
)

// Transfer is the part of the target's window that an RMA call is about.
type Transfer struct {
	Lo, Hi  int  // bytes of the window
	Dynamic bool // and then those are addresses
	Fetches bool // it sends nothing
}

// Attribute is the detail of an event about an attribute.
type Attribute struct {
	Callback     string // its name
	Line         int    // where it is defined, or 0
	User         bool   // the callback is the program's own
	Value, Extra string // Extra is the keyval's extra state
	Result       string
	Shared       bool    // the result is the same pointer as the value
	Kept         bool    // the flag that a copy callback returned
	Block, Fresh *Object // the heap blocks that the value and the result point to
	Twin         *Object // the duplicate
}

// Move is data going from one rank to another.
type Move struct {
	From, To End
	Tag      int
	Op       string
	Values   []string // the first elements
	Prefix   bool     // the reduction is a scan
	Skipped  int      // the elements of a reduction's result that go to other ranks first
	Inputs   []string // and the sender's own, in a reduction
	Elements int
}

// End is one end of a Move.
type End struct {
	Rank   int
	In     *Object
	Offset int
	Count  int
	Type   *datatype.Type
}

// Collective is what the ranks' events of one collective or fence have in common.
type Collective struct {
	kind              Kind
	context, sequence int
}

// Collective is for a Collected or a Fenced event.
func (e *Event) Collective() Collective { return Collective{e.Kind, e.Context, e.Sequence} }

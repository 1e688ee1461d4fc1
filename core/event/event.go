// Package event says what happened in a run, as plain data.
//
// The runtime emits events; the checker, the debugger's stops, histories and
// timelines read them. Nothing here points back into a running world.
package event

import (
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/reduce"
)

// Site is a place in the user's program. Drivers make one for each place, so
// sites compare as pointers.
type Site struct {
	File   string
	Line   int // 0 if only Func and a library are known
	Func   string
	Source string // the text of the line
}

func (s *Site) String() string {
	switch {
	case s == nil:
		return "the end of the program"
	case s.Line == 0 && s.Func != "":
		return s.Func + " in " + s.File
	case s.Line == 0:
		return s.File
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}

// Brief is String without the file's folder.
func (s *Site) Brief() string {
	if s == nil {
		return s.String()
	}
	short := *s
	short.File = filepath.Base(s.File)
	return short.String()
}

// Sort is a sort of object.
type Sort uint8

// The sorts of object.
const (
	Comm Sort = iota
	Type
	Win
	Keyval
	Group
	Op
	Info
	Errhandler
	Request
	Message
	Block  // of the heap
	Buffer // any other memory
	Sorts
)

var sortNames = [Sorts][2]string{
	{"comm", "communicator"}, {"type", "datatype"}, {"win", "window"}, {"keyval", "keyval"}, {"group", "group"},
	{"op", "operation"}, {"info", "info object"}, {"errhandler", "error handler"}, {"request", "request"},
	{"message", "message"}, {"block", "block"}, {"buffer", "buffer"},
}

func (s Sort) String() string { return sortNames[s][0] }

// Noun is the sort's name in a sentence.
func (s Sort) Noun() string { return sortNames[s][1] }

// Object identifies one rank's object or block.
type Object struct {
	Sort  Sort
	ID    int    // counts a rank's objects of this sort from 1; 0 if predefined
	Name  string // its MPI name
	Label string // the first variable that held it
	Call  string // the call that made it
	Made  *Site
}

func (o *Object) String() string {
	switch {
	case o == nil:
		return ""
	case o.Name != "":
		return o.Name
	case o.Label != "":
		return o.Label
	case o.Sort == Buffer && o.ID == 0:
		return "an unnamed buffer"
	}
	return o.Sort.String() + "#" + strconv.Itoa(o.ID)
}

// Kind is a sort of event.
type Kind uint8

// The kinds of event, with the fields that each uses beside Rank, Site and Call.
const (
	Statement  Kind = iota // Depth
	Enter                  // a call begins: Object, Depth
	Leave                  // and returns; Flag if it had no Enter
	Created                // Object
	Freed                  // a handle or block: Object
	Committed              // Object
	Retained               // Object, by Other; N references now
	Released               // likewise
	Destroyed              // the last reference has gone: Object
	AttrSet                // on Object, under keyval Other: Text, Value
	AttrCopy               // a copy callback begins: Object, Other, Text, Callback
	AttrCopied             // and returns: also Failed
	AttrDelete             // a delete callback begins
	AttrGone               // and returns: also Failed
	Opened                 // an epoch on Object: Text, Peer
	Closed                 // likewise
	Fenced                 // fence N of Object has been passed
	Issued                 // an RMA transfer on Object: Move
	Completed              // it has taken effect
	Sent                   // a message: Move
	Received               // likewise
	Collected              // a collective has delivered its data: Moves
	Touched                // a load or store of memory that MPI is using: Access
	Began                  // an operation starts to use memory: Access
	Ended                  // and is guaranteed to have finished
	Exposed                // memory joins a window: Access
	Withdrawn              // and leaves it
	Signal                 // all that the rank did so far precedes whoever awaits Sync
	Await                  // Sync; if N is not 0, so many ranks do so before they go on, and no other can reach this one's memory
	Contended              // the rank enters a contest that MPI leaves open: Choice
	Observed               // and now depends on its outcome
	Bounded                // a search does not try all that MPI allows here: Bound
	Found                  // Finding
	Retracted              // what the program did later has shown it to be no mistake: Finding
	Finalized
	Kinds
)

// Event is one thing that happened.
type Event struct {
	Kind         Kind
	Flag, Failed bool
	Bound        Bound
	Rank, Peer   int
	N, Depth     int
	Site         *Site
	Call         string
	Object       *Object
	Other        *Object
	*Attribute
	Text    string
	Moves   []Move
	Access  *Access
	Sync    *Sync
	Choice  *Choice
	Finding *Finding
}

// Attribute is the detail of an event about an attribute.
type Attribute struct {
	Callback     string
	User         bool   // the callback is the program's own
	Value, Extra string // Extra is the keyval's extra state
	Result       string
	Shared       bool    // the result is the same pointer as the value
	Kept         bool    // the flag that a copy callback returned
	Block, Fresh *Object // the heap blocks that the value and the result point to
	Twin         *Object // the duplicate
}

// Sync is a point through which MPI orders ranks: a message, a collective, a lock.
type Sync struct {
	// Clock belongs to the checker: what the signalling ranks knew.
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
	Remote bool    // the target side of a transfer
	In     *Object // the window or buffer, to name it
	Base   int     // and where that starts
	Probe  *Probe  // of a load that might be polling

	// The rest belongs to the checker.
	Start *Clock // what Rank knew when it issued a write
	Done  Stamp  // when it was guaranteed to be over; zero until then
	Gone  bool   // it can no longer race with anything
}

// Probe is what tells a load that polls from one that just races.
type Probe struct {
	Value  uint64 // that it read
	Looped bool   // the code would load again, if this value did not suit it
}

// Reads reports whether the access leaves memory as it is.
func (a *Access) Reads() bool { return a.Mode == Load || a.Op == reduce.NoOp }

// Move is data going from one rank to another.
type Move struct {
	From, To End
	Tag      int
	Op       string
	Values   []string // the first elements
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

// Contest is a sort of choice that MPI leaves open.
type Contest uint8

// The contests, in the order in which a search settles them.
const (
	CallbackOrder Contest = iota
	Match
	LockOrder
	AtomicOrder
	Completion   // which request a wait returns, or whether a test succeeds
	Subset       // which other requests MPI_Waitsome returns with the first
	Cancellation // whether MPI_Cancel is in time
	Reordering   // accumulates of one origin, where a hint allows; it is settled as an AtomicOrder
	Relaxation   // a send is buffered, or a rank leaves a collective early
)

// Bound is a sort of behaviour that MPI allows and a search does not try.
type Bound uint8

// The bounds.
const (
	Misses     Bound = iota // a test fails yet again
	LateCancel              // a cancel overtakes a match that cannot be taken back
	Overtaking              // messages overtake each other, as a hint allows
)

// Choice is one way to settle a contest.
type Choice struct {
	Contest   Contest
	Rank, Seq int // the contest is this rank's Seq-th
	Option    int
	// Contests about the same thing have the same Scope, and their ranges of
	// tags, targets or bytes overlap. Two with the same Commutes, not 0, may be
	// settled in either order.
	Scope     [2]int
	Lo, Hi    int
	Commutes  int
	Unordered bool // it need not follow those of its own rank
	Open      bool // more options may appear if the choice is put off
	Site      *Site
	Call      string
}

// Rivals reports whether it matters which of two contests is settled first.
func (c *Choice) Rivals(d *Choice) bool {
	return c.Contest == d.Contest && c.Scope != [2]int{} && c.Scope == d.Scope && c.Lo < d.Hi && d.Lo < c.Hi &&
		(c.Commutes == 0 || c.Commutes != d.Commutes)
}

func (c *Choice) String() string {
	what := [...]string{
		CallbackOrder: fmt.Sprintf("runs callback %d of those left", c.Option+1),
		Match:         fmt.Sprintf("matches the message from rank %d", c.Option),
		LockOrder:     "gets its lock",
		AtomicOrder:   "takes effect",
		Completion:    "finds a result",
		Subset:        fmt.Sprintf("also returns request %d", c.Option),
		Cancellation:  "is in time",
		Relaxation:    "returns before its peers take part",
	}[c.Contest]
	switch {
	case c.Option >= 0:
	case c.Contest == Cancellation:
		what = "comes too late"
	default:
		what = "finds nothing yet"
	}
	return fmt.Sprintf("%s on rank %d at %s %s", c.Call, c.Rank, c.Site, what)
}

package event

import "fmt"

// This file has the choices that MPI leaves open.

// ChoiceKind is a sort of choice that MPI leaves open.
type ChoiceKind uint8

// The choice points, in the order in which a search settles them.
const (
	CallbackOrder ChoiceKind = iota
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
	OwnLocks                // ranks take a lock of the program's own in another order
)

// Choice is one way to settle a choice point.
type Choice struct {
	Kind      ChoiceKind
	Rank, Seq int // the choice point is this rank's Seq-th
	Option    int
	// Choice points about the same thing have the same Scope, and their ranges of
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

// Rivals reports whether it matters which of two choice points is settled first.
func (c *Choice) Rivals(d *Choice) bool {
	return c.Kind == d.Kind && c.Scope != [2]int{} && c.Scope == d.Scope && c.Lo < d.Hi && d.Lo < c.Hi &&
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
	}[c.Kind]
	switch {
	case c.Option >= 0:
	case c.Kind == Cancellation:
		what = "comes too late"
	default:
		what = "finds nothing yet"
	}
	return fmt.Sprintf("%s on rank %d at %s %s", c.Call, c.Rank, c.Site, what)
}

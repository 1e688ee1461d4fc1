package replay

import (
	"maps"
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// handleTable turns C's numbers into handles. In C all handles to one object are
// the same number, so a number stands for a stack of them.
//
// A live process takes the numbers that the table proposes. A recording has its own.
type handleTable struct {
	rank      *rank
	stacks    map[int][]mpi.Handle
	displaced map[*mpi.Object]int // the objects whose own number was in use
	freed     []int               // oldest first; they are kept for a while, to explain a stale copy
	lent      []*mpi.Object       // to the callbacks that are running
}

const keptFreed = 4096

func newHandleTable(r *rank) handleTable {
	return handleTable{rank: r, stacks: map[int][]mpi.Handle{}, displaced: map[*mpi.Object]int{}}
}

// lend lets a callback use an object's number, though the program may have freed its own handle.
func (t *handleTable) lend(h mpi.Handle) (end func()) {
	t.lent = append(t.lent, h.Ref().Object())
	return func() { t.lent = t.lent[:len(t.lent)-1] }
}

// alive reports whether a handle's object is, though the handle may have been freed.
func alive(h mpi.Handle) bool { return h.Ref().Object().Borrow().Ref().Live() }

// propose returns a number for a handle. When the numbers come round again, it passes over those in use.
func (t *handleTable) propose(h mpi.Handle) int {
	numbering := t.rank.numbering
	if h.Ref() == nil {
		return numbering.null[h.Sort()]
	}
	o := h.Ref().Object()
	if o.Predefined() {
		if n, renamed := numbering.values[o.Label]; renamed {
			return n
		}
		return numbering.values[o.Name]
	}
	if n, found := t.displaced[o]; found {
		return n
	}
	for id := o.ID; ; id++ {
		n := firstNumbers[h.Sort()] + id%numbersPerSort
		if stack := t.stacks[n]; len(stack) > 0 && stack[0].Ref().Object() != o && alive(stack[0]) {
			continue
		}
		if id != o.ID {
			maps.DeleteFunc(t.displaced, func(old *mpi.Object, _ int) bool { return !old.Borrow().Ref().Live() })
			t.displaced[o] = n
		}
		return n
	}
}

// bind notes that the program has been given a handle as some number.
func (t *handleTable) bind(n int, h mpi.Handle) {
	if h.Ref() == nil {
		return
	}
	o := h.Ref().Object()
	switch stack := t.stacks[n]; {
	case o.Predefined():
	case len(stack) > 0 && h.Sort() == event.Group && t.newest(n).Ref().Live():
		t.stacks[n] = append(t.stacks[n], h) // a library may have one object for equal groups
	case len(stack) == 0 || stack[0].Ref().Object() != o:
		t.stacks[n] = append(stack[:0], h)
	case h != o.Borrow() && h != stack[len(stack)-1]:
		t.stacks[n] = append(stack, h)
	}
}

// find returns what a number stands for, and whether it stands for anything.
func (t *handleTable) find(n int, sort event.Sort) (mpi.Handle, bool) {
	numbering := t.rank.numbering
	var h mpi.Handle
	switch {
	case n == numbering.null[sort]:
		return nil, true
	case len(t.stacks[n]) > 0:
		h = t.newest(n)
	case n == numbering.world && sort == event.Comm:
		h = t.rank.thread.Rank().CommWorld()
	case n == numbering.self && sort == event.Comm:
		h = t.rank.thread.Rank().CommSelf()
	default:
		h = numbering.predefined[numbered{sort, n}]
	}
	if h == nil || h.Sort() != sort {
		return nil, false
	}
	return h, true
}

// newest returns the last handle of a number that has not been freed, or else its first.
func (t *handleTable) newest(n int) mpi.Handle {
	stack := t.stacks[n]
	for len(stack) > 1 && !stack[len(stack)-1].Ref().Live() {
		stack = stack[:len(stack)-1]
		t.stacks[n] = stack
	}
	h := stack[len(stack)-1]
	// A keyval lives on for its attributes, and an object for its delete callbacks.
	o := h.Ref().Object()
	outlives := h.Sort() == event.Keyval || o.Clearing() || slices.Contains(t.lent, o)
	if outlives && !h.Ref().Live() && alive(h) {
		return o.Borrow()
	}
	return h
}

// retire notes that a number's handle has been freed.
func (t *handleTable) retire(n int) {
	t.freed = append(t.freed, n)
	if len(t.freed) < 2*keptFreed {
		return
	}
	for _, old := range t.freed[:keptFreed] {
		if stack := t.stacks[old]; len(stack) > 0 && !alive(stack[0]) {
			delete(t.stacks, old)
		}
	}
	t.freed = slices.Delete(t.freed, 0, keptFreed)
}

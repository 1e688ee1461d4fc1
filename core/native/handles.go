package native

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// handleTable turns C's numbers into handles. In C all handles to one object are
// the same number, so a number stands for a stack of them.
type handleTable struct {
	stacks map[uint32][]mpi.Handle
	freed  []uint32      // oldest first; they are kept for a while, to explain a stale copy
	lent   []*mpi.Object // to the callbacks that are running
}

// lend lets a callback use an object's number, though the program may have freed its own handle.
func (t *handleTable) lend(h mpi.Handle) (end func()) {
	t.lent = append(t.lent, h.Ref().Object())
	return func() { t.lent = t.lent[:len(t.lent)-1] }
}

const keptFreed = 4096

// number returns what C calls a handle, and remembers it.
func (p *process) number(h mpi.Handle, sort event.Sort) uint32 {
	if h == nil {
		return mpich.null[sort]
	}
	o, t := h.Ref().Object(), &p.handles
	if o.Predefined() {
		if n, ok := mpich.predefined[o.Label]; ok { // it has been renamed
			return n
		}
		return mpich.predefined[o.Name]
	}
	n := mpich.first[sort] + uint32(o.ID%numbers)
	if t.stacks == nil {
		t.stacks = map[uint32][]mpi.Handle{}
	}
	switch stack := t.stacks[n]; {
	case len(stack) == 0 || stack[0].Ref().Object() != o:
		t.stacks[n] = []mpi.Handle{h}
	case h != o.Borrow() && h != stack[len(stack)-1]:
		t.stacks[n] = append(stack, h)
	}
	return n
}

// handle returns what a number stands for, and whether it stands for anything.
func (p *process) handle(n uint32, sort event.Sort) (mpi.Handle, bool) {
	var h mpi.Handle
	switch stack := p.handles.stacks[n]; {
	case n == mpich.null[sort]:
		return nil, true
	case len(stack) > 0:
		for len(stack) > 1 && !stack[len(stack)-1].Ref().Live() {
			stack = stack[:len(stack)-1]
		}
		p.handles.stacks[n], h = stack, stack[len(stack)-1]
		// A keyval lives on for its attributes, and an object for its delete callbacks.
		if o := h.Ref().Object(); !h.Ref().Live() && (sort == event.Keyval || o.Clearing() || slices.Contains(p.handles.lent, o)) && o.Borrow().Ref().Live() {
			h = o.Borrow()
		}
	case n == mpich.predefined["MPI_COMM_WORLD"]:
		h = p.rank.CommWorld()
	case n == mpich.predefined["MPI_COMM_SELF"]:
		h = p.rank.CommSelf()
	default:
		h = constants()[n]
	}
	if h == nil || h.Sort() != sort {
		return nil, false
	}
	return h, true
}

// retire notes that a number's handle has been freed.
func (t *handleTable) retire(n uint32) {
	if t.freed = append(t.freed, n); len(t.freed) < 2*keptFreed {
		return
	}
	for _, old := range t.freed[:keptFreed] {
		if stack := t.stacks[old]; len(stack) > 0 && !stack[0].Ref().Object().Borrow().Ref().Live() {
			delete(t.stacks, old)
		}
	}
	t.freed = slices.Delete(t.freed, 0, keptFreed)
}

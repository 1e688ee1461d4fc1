package native

import (
	"maps"
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/abi"
)

// handleTable turns C's numbers into handles. In C all handles to one object are
// the same number, so a number stands for a stack of them.
type handleTable struct {
	stacks    map[uint32][]mpi.Handle
	displaced map[*mpi.Object]uint32 // the objects whose own number was in use
	freed     []uint32               // oldest first; they are kept for a while, to explain a stale copy
	lent      []*mpi.Object          // to the callbacks that are running
}

// lend lets a callback use an object's number, though the program may have freed its own handle.
func (t *handleTable) lend(h mpi.Handle) (end func()) {
	t.lent = append(t.lent, h.Ref().Object())
	return func() { t.lent = t.lent[:len(t.lent)-1] }
}

const keptFreed = 4096

func (p *process) abi() *abi.ABI { return p.job.library.ABI }

// numberFor counts an object's number from first. When the numbers come round again, it passes over those in use.
func (t *handleTable) numberFor(o *mpi.Object, first uint32) uint32 {
	if t.stacks == nil {
		t.stacks, t.displaced = map[uint32][]mpi.Handle{}, map[*mpi.Object]uint32{}
	}
	if n, found := t.displaced[o]; found {
		return n
	}
	for id := o.ID; ; id++ {
		n := first + uint32(id%abi.Numbers)
		if stack := t.stacks[n]; len(stack) > 0 && stack[0].Ref().Object() != o && alive(stack[0]) {
			continue
		}
		if id != o.ID {
			maps.DeleteFunc(t.displaced, func(old *mpi.Object, _ uint32) bool { return !old.Borrow().Ref().Live() })
			t.displaced[o] = n
		}
		return n
	}
}

// alive reports whether a handle's object is, though the handle may have been freed.
func alive(h mpi.Handle) bool { return h.Ref().Object().Borrow().Ref().Live() }

// number returns what C calls a handle, and remembers it.
func (p *process) number(h mpi.Handle, sort event.Sort) uint32 {
	if h == nil {
		return p.abi().Null[sort]
	}
	o, t := h.Ref().Object(), &p.handles
	if o.Predefined() {
		if n, ok := p.abi().Predefined[o.Label]; ok { // it has been renamed
			return n
		}
		return p.abi().Predefined[o.Name]
	}
	n := t.numberFor(o, p.abi().First[sort])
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
	case n == p.abi().Null[sort]:
		return nil, true
	case len(stack) > 0:
		for len(stack) > 1 && !stack[len(stack)-1].Ref().Live() {
			stack = stack[:len(stack)-1]
		}
		p.handles.stacks[n], h = stack, stack[len(stack)-1]
		// A keyval lives on for its attributes, and an object for its delete callbacks.
		o := h.Ref().Object()
		outlives := sort == event.Keyval || o.Clearing() || slices.Contains(p.handles.lent, o)
		if outlives && !h.Ref().Live() && alive(h) {
			h = o.Borrow()
		}
	case n == p.abi().Predefined["MPI_COMM_WORLD"]:
		h = p.rank.CommWorld()
	case n == p.abi().Predefined["MPI_COMM_SELF"]:
		h = p.rank.CommSelf()
	default:
		h = p.abi().Constant(n)
	}
	if h == nil || h.Sort() != sort {
		return nil, false
	}
	return h, true
}

// retire notes that a number's handle has been freed.
func (t *handleTable) retire(n uint32) {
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

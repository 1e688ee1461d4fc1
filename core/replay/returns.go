package replay

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file notices when a function returns while MPI is using one of its variables, or a statement
// of Fortran ends while MPI is using its temporary.

// lentVariable is such a variable.
type lentVariable struct {
	*mem.Block
	uses  int
	alive *event.Site // the last at which it was
}

func (r *rank) lend(b *mem.Block, delta int) {
	i := slices.IndexFunc(r.lent, func(v lentVariable) bool { return v.Block == b })
	const most = 64 // a loop of calls lends the same few again and again
	switch {
	case i >= 0 && r.lent[i].uses+delta <= 0:
		r.lent = slices.Delete(r.lent, i, i+1)
	case i >= 0:
		r.lent[i].uses += delta
	case delta > 0 && len(r.lent) < most:
		r.lent = append(r.lent, lentVariable{Block: b, uses: delta})
	}
}

// checkReturns takes a place that the rank has come to.
func (r *rank) checkReturns(now *event.Site) {
	for i := range r.lent {
		v := &r.lent[i]
		if v.alive == now || v.Freed != nil {
			continue
		}
		if !hasReturned(v.Frame, now) && !hasMovedOn(v.Block, now) {
			v.alive = now
			continue
		}
		r.thread.MoveTo(v.Frame)
		r.thread.Outlive(v.Block)
	}
}

// hasReturned is false unless both stacks are whole, and the main thread's.
func hasReturned(frame, now *event.Site) bool {
	var root *event.Site
	for f := range now.Stack() {
		if f.IsSameCall(frame) {
			return false
		}
		root = f
	}
	for frame.Caller != nil {
		frame = frame.Caller
	}
	return root != nil && root.Main && frame.Main
}

// hasMovedOn reports whether a block is a temporary, and its function has come to another statement.
func hasMovedOn(b *mem.Block, now *event.Site) bool {
	if b.Label != event.Temporary {
		return false
	}
	for f := range now.Stack() {
		if f.IsSameCall(b.Frame) {
			return f.Line != b.Frame.Line
		}
	}
	return false
}

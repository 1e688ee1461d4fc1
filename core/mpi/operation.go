package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// form says how a call that communicates is made. Each such call is written
// once, as the start of an operation; its other forms come from inForm.
type form uint8

const (
	blocking form = iota
	nonblocking
	persistent
)

// operation is communication that has begun.
type operation struct {
	obstacle
	withdraw func()
	subject  *Object
	holds    []*Object
	uses     []use
	// finish is the operation's last step, which runs on its own rank.
	finish func() Status
	// hurry, if set, lets a wait or test do what the operation is waiting for.
	hurry             func()
	fate              Fate
	cancelled, reaped bool
}

type request struct {
	Object
	op      *operation        // nil if inactive
	start   func() *operation // of a persistent one
	buffers []*mem.Block      // likewise
	own     *generalized
	parts   *partitioned
	listed  int // by the last wait or test
}

// inForm makes a call in a form that returns a request.
func (r *Rank) inForm(f form, name string, call func()) *Request {
	r.invoked.form, r.invoked.formName = f, name
	call()
	request := r.returned
	r.returned = nil
	return request
}

// newOperation starts an operation, which keeps its communicator or window and its types alive.
func (r *Rank) newOperation(o obstacle, withdraw func(), subject *Object, types ...*Type) *operation {
	op := &operation{obstacle: o, withdraw: withdraw, subject: subject}
	if r.top().form != blocking {
		op.holds = r.retainAll(nil, op.subject, types)
	}
	return op
}

func (r *Rank) retainAll(held []*Object, subject *Object, types []*Type) []*Object {
	if subject != nil && subject.Sort == event.Comm && !subject.Predefined() {
		held = append(held, subject)
	}
	for _, t := range types {
		if t != nil && !t.s.Predefined() && !slices.Contains(held, &t.s.Object) {
			held = append(held, &t.s.Object)
		}
	}
	for _, o := range held {
		r.retain(o, nil)
	}
	return held
}

// perform runs an operation in the form of the call. A persistent one keeps the types for its starts.
func (r *Rank) perform(start func() *operation, types ...*Type) Status {
	if r.top().form == blocking {
		return r.complete(start())
	}
	s := &request{}
	if r.top().form == nonblocking {
		s.op = start()
	}
	h := &Request{s: s}
	h.ref, r.top().request = r.adopt(&s.Object, event.Request, h), h
	if r.top().form == persistent {
		s.buffers = r.top().buffers
		s.start, s.holds = start, r.retainAll(nil, r.top().subject, types)
		return emptyStatus
	}
	r.yield()
	return emptyStatus
}

// complete waits for an operation, and finishes it.
func (r *Rank) complete(op *operation) Status {
	if op.hurry != nil {
		op.hurry()
	}
	var withdraw func()
	if op.withdraw != nil && !op.cleared() {
		withdraw = func() {
			op.withdraw()
			r.dispose(op)
		}
	}
	r.await(op.obstacle, withdraw)
	r.heard()
	return r.finish(op)
}

func (r *Rank) finish(op *operation) Status {
	s := emptyStatus
	s.Cancelled = op.cancelled
	if op.finish != nil && !op.cancelled {
		s = op.finish()
	}
	r.dispose(op)
	return s
}

func (r *Rank) dispose(op *operation) {
	for i := range op.uses {
		r.end(&op.uses[i])
	}
	if f := r.top(); f.late != nil {
		f.spent, op.holds = append(f.spent, op.holds...), nil
	}
	for _, o := range op.holds {
		r.release(o, nil)
	}
	op.holds = nil
}

// postpone makes the running call fail once it has done its work.
func (r *Rank) postpone(f *fault) {
	if r.top().late == nil {
		r.top().late = f
	}
}

// abandon lets an operation go on without its request.
func (r *Rank) abandon(op *operation) {
	r.ripe = append(r.ripe, op)
	for _, leaf := range leaves(op.obstacle) {
		switch leaf := leaf.(type) {
		case *message:
			leaf.orphan = op
			leaf.loosen()
		case *receive:
			leaf.orphan = op
		}
	}
}

// reap finishes the abandoned operations that are over.
func (r *Rank) reap() {
	for len(r.ripe) > 0 && !r.w.muted {
		op := r.ripe[0]
		r.ripe = without(r.ripe, op)
		if op.cleared() && !op.reaped {
			op.reaped = true
			r.finish(op)
		}
	}
}

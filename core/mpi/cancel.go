package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file is MPI_Cancel (MPI 4.1, section 3.8.4). A run cancels whatever has not been matched.
// A search also lets the cancel come too late, and lets it overtake a match that nothing has shown yet.

// The options of a cancel.
const (
	tooLate = -1
	inTime  = 0
)

// CancelRequest is MPI_Cancel: it takes back a send or receive that has not been matched.
func (r *Rank) CancelRequest(q *Request) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Cancel", q)
	op := q.s.op
	if op == nil {
		fail(errs.Invalid(errs.Request, "request", "inactive", "an active request"))
	}
	if _, collective := op.obstacle.(*part); collective {
		fail(errs.Invalid(errs.Request, "request", "a collective", "a send or receive"))
	}
	if own := q.s.own; own != nil {
		r.runRequestFn(q.s, "cancel", own.cancel, &Status{}, own.complete)
	}
	if op.withdraw == nil || op.cancelled {
		return nil
	}
	succeeds := unmatched(op)
	if op.fate.Known {
		succeeds = op.fate.Cancelled
	}
	if r.w.opens(event.Cancellation) {
		succeeds = r.chooseCancel(op)
	}
	if succeeds {
		op.withdraw()
		op.obstacle, op.cancelled = done, true
	}
	return nil
}

// unmatched is true also of a buffered send, though that has completed.
func unmatched(op *operation) bool {
	if m, sends := op.obstacle.(*message); sends {
		return m.received == nil && m.Ticket() != 0
	}
	return !op.cleared()
}

func (r *Rank) chooseCancel(op *operation) (succeeds bool) {
	v, _ := op.obstacle.(*receive)
	options := func() []int {
		switch {
		case unmatched(op):
			return []int{inTime}
		case v != nil && v.undo.possible(v):
			return []int{tooLate, inTime}
		}
		return []int{tooLate}
	}
	choice := event.Choice{Kind: event.Cancellation, Open: true}
	if r.pick(choice, anybody, options) == tooLate {
		if len(options()) == 1 {
			r.bounded(event.LateCancel)
		}
		return false
	}
	if !unmatched(op) {
		v.undo.restore(v)
	}
	return true
}

// undoneMatch is what it takes to put a received message back.
type undoneMatch struct {
	box          *inbox
	ticket       int    // the message's place in the queue
	sent, before []byte // its data, and what the receive's buffer held
}

// maxUndone is the largest receive whose match can be taken back.
const maxUndone = 1 << 20

func (u *undoneMatch) save(box *inbox, m *message, v *receive) {
	if v.region.Size() > maxUndone || m.region.Size() > maxUndone {
		return
	}
	u.box, u.ticket, u.sent = box, m.Ticket(), m.data
	u.before, _ = v.region.Packed() // the delivery reports memory that is not there
	if !m.copied {
		u.sent, _ = m.region.Packed()
	}
}

// delivered notes the order of matches, for a search.
func (b *inbox) delivered(m *message) {
	if m.rank.w.Chooser == nil {
		return
	}
	if b.latest == nil {
		b.latest = map[int]*message{}
	}
	b.latest[m.Source] = m
}

// possible reports whether the message could as well have been buffered, and still be on its way.
func (u *undoneMatch) possible(v *receive) bool {
	m := v.message
	return u != nil && u.box != nil && u.box.latest[m.Source] == m && m.mode == standard
}

func (u *undoneMatch) restore(v *receive) {
	m := v.message
	must(v.region.Unpack(u.before))
	m.received, v.message = nil, nil
	m.data, m.copied = u.sent, true
	m.loosen()
	u.box.Messages.Reinsert(m, u.ticket)
	u.box.rematch()
}

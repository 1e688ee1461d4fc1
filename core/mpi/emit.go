package mpi

import "github.com/mpish/mpish/core/event"

// This file hands events to the sinks.

// Emit hands an event to the sinks.
func (w *World) Emit(e event.Event) {
	if len(w.emitting) == w.depth { // a sink may report a finding, which is an event too
		w.emitting = append(w.emitting, new(event.Event))
	}
	slot := w.emitting[w.depth]
	*slot = e
	w.depth++
	w.send(slot)
	w.depth--
}

func (w *World) send(e *event.Event) {
	for i := 0; i < len(w.Sinks) && !w.muted; i++ {
		w.Sinks[i](e)
	}
}

// emitAccess, endUse and orders emit the events that every transfer has several of, without filling a whole one.
func (r *Rank) emitAccess(kind event.Kind, a *event.Access) {
	w := r.w
	w.briefAccess = *a
	w.brief.Kind, w.brief.Rank, w.brief.Access = kind, r.id, &w.briefAccess
	w.send(&w.brief)
}

// beginUse says that an operation starts to use memory, and returns the number for endUse.
func (r *Rank) beginUse(a *event.Access) (number int) {
	w := r.w
	if last := len(w.spareUses) - 1; last >= 0 {
		number, w.spareUses = w.spareUses[last], w.spareUses[:last]
	} else {
		w.uses++
		number = w.uses
	}
	w.brief.Use = number
	r.emitAccess(event.Began, a)
	return number
}

func (r *Rank) endUse(number int) {
	w := r.w
	w.spareUses = append(w.spareUses, number)
	w.brief.Kind, w.brief.Rank, w.brief.Use = event.Ended, r.id, number
	w.send(&w.brief)
}

// after reports whether MPI guarantees that the one signal of s is before what the rank does next.
func (r *Rank) after(s *event.Sync) bool {
	return r.w.Order == nil || r.w.Order.Follows(r.id, s)
}

func (r *Rank) orders(kind event.Kind, s *event.Sync, together int) {
	e := &r.w.brief
	e.Kind, e.Rank, e.Sync, e.Together = kind, r.id, s, together
	r.w.send(e)
}

// Report emits a finding.
func (w *World) Report(f *event.Finding) {
	if f.Severity == "" {
		f.Severity = event.Error
		if f.Kind.Warns() {
			f.Severity = event.Warning
		}
	}
	w.Emit(event.Event{Kind: event.Found, Rank: f.Ranks[0], Site: f.Site, Call: f.Call, Finding: f})
}

// Retract takes back a finding that was reported.
func (w *World) Retract(f *event.Finding) {
	w.Emit(event.Event{Kind: event.Retracted, Rank: f.Ranks[0], Finding: f})
}

// ordering reports whether anything reads the order that MPI puts ranks in.
// Without a window there is nothing to race on.
func (w *World) ordering() bool { return w.windows+w.files > 0 || w.Chooser != nil }

// emit fills in who and where.
func (r *Rank) emit(e event.Event) {
	e.Rank, e.Depth = r.id, len(r.frames)
	if e.Site == nil {
		e.Site = r.site
		if len(r.frames) > 0 {
			e.Call, e.Site = r.top().Call, r.top().Site
		}
	}
	r.w.Emit(e)
}

// note emits an event that only the debugger wants, and lets it stop there.
func (r *Rank) note(kind event.Kind, o *Object, epoch event.Epoch, peer int) {
	if r.w.Record {
		r.emit(event.Event{Kind: kind, Object: &o.Object, Epoch: epoch, Peer: peer})
		r.safePoint()
	}
}

func (r *Rank) signal(s *event.Sync) {
	if r.w.ordering() {
		r.orders(event.Signal, s, 0)
	}
}

func (r *Rank) follow(s *event.Sync) {
	if r.w.ordering() {
		r.orders(event.Await, s, 0)
	}
}

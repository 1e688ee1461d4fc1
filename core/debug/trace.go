package debug

import "github.com/mpish/mpish/core/event"

// This file reports the callbacks under the statement that fired them, and says when a waiting rank goes on.

// Trace is an event worth a line, or a call with the callbacks that it has run.
type Trace struct {
	event.Event
	Callbacks []*event.Event
	More      bool // it stands for all that are left out
}

// tracing gathers the callbacks of the call that a rank is in.
type tracing struct {
	call      event.Event
	callbacks []*event.Event
	traced    int // so many calls in this action
}

const (
	maxTraced    = 8       // calls of one rank, under one statement
	maxCallbacks = 1 << 10 // of one call
)

func (r *run) trace(e *event.Event) {
	own := &r.ranks[e.Rank]
	if r.replaying || r.current.Move != NoMove || r.current.Kind == End {
		own.call.Depth, own.callbacks = 0, nil // a call that stopped may end here, unseen
		return
	}
	inCall := own.call.Depth > 0
	switch {
	case e.Kind == event.Enter && !inCall:
		own.call = *e
	case e.Kind == event.AttrCopied || e.Kind == event.AttrGone:
		if r.d.Tracing && own.traced <= maxTraced && len(own.callbacks) < maxCallbacks {
			own.callbacks = append(own.callbacks, new(*e))
		}
	case e.Kind == event.Fenced && (r.d.Tracing || own.waited):
		own.waited = false
		r.report(Trace{Event: *e})
	case e.Kind == event.Leave && (!inCall || e.Depth <= own.call.Depth):
		r.traceReturn(e)
	}
}

func (r *run) traceReturn(e *event.Event) {
	own := &r.ranks[e.Rank]
	goesOn := own.waited && r.current.Kind != Cancel && !r.Thread(e.Rank).Suspended()
	switch {
	case len(own.callbacks) > 0 && own.call.Depth > 0:
		r.report(Trace{Event: own.call, Callbacks: own.callbacks})
	case len(own.callbacks) > 0, goesOn && !r.d.HasProgram():
		r.report(Trace{Event: *e, Callbacks: own.callbacks})
	}
	own.call.Depth, own.callbacks, own.waited = 0, nil, false
}

func (r *run) report(t Trace) {
	own := &r.ranks[t.Rank]
	own.traced++
	if own.traced <= maxTraced+1 {
		t.More = own.traced > maxTraced
		r.d.front.Trace(t)
	}
}

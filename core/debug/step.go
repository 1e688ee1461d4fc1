package debug

import "github.com/mpish/mpish/core/event"

// This file decides, at each event, whether its rank stops.

// goal is a move that is under way.
type goal struct {
	move  Move
	depth int  // at which it began
	typed bool // the first statement is the one that was typed, and no stop
}

const progressEvery = 1 << 14 // events

// handle is the world's sink.
func (r *run) handle(e *event.Event) {
	if e.Kind >= event.Touched && e.Kind != event.Found || r.current == nil {
		return
	}
	kept := r.log.add(e)
	if e.Kind == event.Found && r.Checker.Latest().Event == 0 {
		r.Checker.Latest().Event = kept.Number
	}
	if isError(e) && !r.replaying {
		r.current.Failed = true
	}
	r.trace(kept.Event)
	if kept.Number%progressEvery == 0 {
		r.d.front.Progress(kept.Number)
	}
	if r.haltWhen != nil && r.position == 0 && r.haltWhen(kept) {
		r.position, r.HaltWanted, r.halted = kept.Number, true, true
	}
	if kept.Number == r.current.Halt.Event {
		r.HaltWanted = true
	}
	if running := r.Current(); running >= 0 {
		r.stopIfDue(running, kept)
	}
}

func isError(e *event.Event) bool { return e.Kind == event.Found && e.Finding.Severity == event.Error }

// stopIfDue takes the running rank, whose call may have made an event for another.
func (r *run) stopIfDue(rank int, e event.Numbered) {
	own, reason := &r.ranks[rank], r.reasonAt(e)
	reached := e.Rank == rank && r.reached(&own.goal, e.Event)
	delivered := e.Kind == event.Completed && own.move == Step
	if !reason.Exists() && !reached && !delivered {
		return
	}
	if !own.reason.Exists() {
		own.stop, own.reason = e.Number, reason
	}
	r.Thread(rank).Suspend()
}

func (r *run) reasonAt(e event.Numbered) Reason {
	a := r.current
	reason := r.hit(a.Stops, e.Event) // also in a replay, since watches keep their objects
	switch {
	case isError(e.Event) && a.Move != NoMove:
		return Reason{Error: true}
	case r.replaying:
		return a.hits[e.Number]
	case reason.Exists():
		a.hits[e.Number] = reason
	}
	return reason
}

// stepsAt reports whether Step stops at such an event.
func (r *run) stepsAt(e *event.Event) bool {
	switch e.Kind {
	case event.AttrCopied, event.AttrGone, event.Completed:
		return true
	case event.AttrCopy, event.AttrDelete:
		return e.User
	case event.Destroyed:
		return e.Object.Sort == event.Type
	case event.Opened:
		return e.Epoch != event.FenceEpoch
	}
	return e.Kind == r.Target.Step()
}

// reached reports whether an event ends a rank's move.
func (r *run) reached(g *goal, e *event.Event) bool {
	if g.move == NoMove || g.move == Continue || !r.stepsAt(e) {
		return false
	}
	depth := r.Target.Depth(e.Rank)
	if g.typed && e.Kind == event.Statement {
		g.typed, g.depth = false, depth
		return false
	}
	switch g.move {
	case Next:
		// Where the steps are calls, all that happens inside one has the depth of that call.
		return depth <= g.depth && (r.Target.Step() != event.Enter || e.Kind == event.Enter)
	case Finish:
		return depth < g.depth
	}
	return true
}

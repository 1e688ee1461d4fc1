package debug

import (
	"math"

	"github.com/mpish/mpish/core/event"
)

// This file decides, at each event, whether its rank stops.

// goal is a move that is under way.
type goal struct {
	toNextCall bool // in a recording, no line follows a call
	move       Move
	grain      grain
	depth      int         // at which it began
	from       *event.Site // and where
	typed      bool        // the first statement is the one that was typed, and no stop
}

// grain is what a move counts as steps: a set of these.
type grain uint8

const (
	byLines grain = 1 << iota
	byCalls
)

// goalOf starts a move. A rank that is not in the user's own code has no lines to go by.
func (r *run) goalOf(rank int, how Move, wantsCalls bool) goal {
	g := goal{move: how, grain: byLines, from: r.Thread(rank).Site()}
	if !r.Target.EveryLine() && (wantsCalls || r.Recorded || !g.from.IsOwn()) {
		g.grain = byCalls
	}
	g.depth = r.depth(rank, g.grain)
	if stop := r.ranks[rank].stop; g.grain == byCalls && r.log.Has(stop) && r.log.At(stop).Kind == event.Statement {
		g.depth++ // the line stands for its calls
	}
	g.toNextCall = r.Recorded && g.depth == 1
	return g
}

func (r *run) depth(rank int, g grain) int {
	if g == byCalls {
		return r.Thread(rank).Nesting()
	}
	return r.Target.Depth(rank)
}

// pastGrain adds calls where the past has only some of the lines.
func (r *run) pastGrain(g grain) grain {
	if r.Target.EveryLine() {
		return g
	}
	return g | byCalls
}

// expect tells the target of the lines that the current action needs of a rank.
func (r *run) expect(rank int) {
	w := Wish{InTurn: r.current.ByCalls}
	switch g := r.ranks[rank].goal; {
	case g.grain != byLines:
	case g.move == Step:
		w.Depth = math.MaxInt
	case g.move == Next:
		w.Depth = g.depth
	case g.move == Finish:
		w.Depth = g.depth - 1
	}
	for _, b := range r.current.Stops {
		switch {
		case !b.Ranks.Has(rank):
		case b.Trap != nil:
			w.Traps = append(w.Traps, *b.Trap)
		case r.watched[b] != nil && r.watched[b][rank].needsLines && !b.ByCalls:
			w.Depth = math.MaxInt
		}
	}
	r.Target.Expect(rank, w)
}

const progressEvery = 1 << 14 // events

// handle is the world's sink.
func (r *run) handle(e *event.Event) {
	numbered := e.Kind < event.Touched || e.Kind == event.Found && !r.Checker.Latest().Suppressed
	if !numbered || r.current == nil {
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
func stepsAt(e *event.Event, g grain) bool {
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
	return e.Kind == event.Statement && g&byLines != 0 || e.Kind == event.Enter && g&byCalls != 0
}

// reached reports whether an event ends a rank's move.
func (r *run) reached(g *goal, e *event.Event) bool {
	if g.move == NoMove || g.move == Continue || !stepsAt(e, g.grain) {
		return false
	}
	depth := r.depth(e.Rank, g.grain)
	if g.grain == byLines|byCalls && e.Kind == event.Enter {
		depth-- // the call stands for its line
	}
	if g.typed && e.Kind == event.Statement {
		g.typed, g.depth = false, depth
		return false
	}
	// In a compiled program, all that happens inside a call has the depth of that call.
	insideCall := !r.Target.EveryLine() && e.Kind != event.Enter && e.Kind != event.Statement
	switch {
	case g.move == Finish && g.toNextCall:
		return e.Kind == event.Enter && depth == 1
	case g.move == Finish, g.move == Next && insideCall && g.grain != byCalls:
		return depth < g.depth
	case g.move == Next:
		return depth <= g.depth && !insideCall
	}
	return true
}

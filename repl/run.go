package repl

import (
	"fmt"
	"io"
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native"
	"github.com/mpish/mpish/core/script"
)

type actionKind uint8

const (
	statement actionKind = iota
	launch               // of the program
	advance              // a move of the debugger
	cancel
	end // of input
)

type move uint8

const (
	none move = iota
	step
	next
	finish
	proceed
)

// action is one entry of the journal: all that a replay needs to do the same again.
type action struct {
	kind       actionKind
	move       move
	ranks      event.Ranks
	text, file string
	line       int
	frame      int
	stops      []*breakpoint
	until      int // the event at which it was cut short, by a change in the past
	turns      int // the turn at which it was interrupted

	events int // how many there were at its end
}

// run is a world that is recorded and can be stopped.
type run struct {
	world
	s           *Session
	log         log
	ranks       []rankRun
	unit        *script.Unit // the program
	done        int          // so many actions are over
	current     *action      // the next, if it is under way
	began       int          // the events before that or the last action
	position    int          // the event that the user asked to stop at, if it is halted
	halted      bool         // haltWhen has held
	interrupted bool         // a replay was, and stands between two turns
	haltWhen    func(n int, e *event.Event) bool
	output      output
	trial       *trial // while a statement is tried
	watched     map[*breakpoint][]watched
	units       map[string]*script.Unit
	streams     []lockedBuffer // of an executable's ranks
}

// rankRun is the debugger's state for one rank.
type rankRun struct {
	queue   []func(*script.Rank) bool
	goal    move
	depth   int  // at which the move began
	skip    bool // the first statement is the one that was typed
	stop    int  // the event at which it stopped
	reason  string
	waited  bool // it was blocked when the action began
	dropped int  // statements, after an error
	printed int
	tracing
}

func (s *Session) newRun() (*run, error) {
	r := &run{s: s, watched: map[*breakpoint][]watched{}, units: map[string]*script.Unit{}}
	r.machine = &script.Machine{Debug: true, Argv: []string{promptFile}, ReadFile: s.readOnce, Print: r.print, Show: r.show}
	size := s.size(s.program)
	var streams native.Streams
	switch p := s.program; {
	case p != nil && p.executable != nil:
		r.streams = make([]lockedBuffer, size)
		streams.PerRank = func(rank int) io.Writer { return &r.streams[rank] }
	case p != nil:
		var err error
		if r.unit, err = r.machine.Compile(p.Argv[0], 1, p.source, script.File); err != nil {
			return nil, err
		}
		r.machine.Argv = p.Argv
	}
	r.ranks = make([]rankRun, size)
	if err := r.start(&s.Options, s.program, mpi.Config{Record: true, Sinks: []func(*event.Event){r.handle}}, nil, streams, r.serve); err != nil {
		return nil, err
	}
	r.Interactive = r.job == nil
	return r, nil
}

// readOnce reads a module, and remembers it so that a replay sees the same.
func (s *Session) readOnce(path string) (data []byte, err error) {
	if s.files[path] == nil {
		s.files[path], err = readSource(path)
	}
	return s.files[path], err
}

// serve is the life of a script's rank: it runs what it is given.
func (r *run) serve(rank *script.Rank) {
	for own := &r.ranks[rank.ID()]; ; {
		if len(own.queue) == 0 {
			own.goal, own.stop = none, 0
			rank.Resume()
			rank.Idle()
			continue
		}
		work := own.queue[0]
		if own.queue = own.queue[1:]; !work(rank) && !r.Ending {
			own.dropped, own.queue = len(own.queue), nil
		}
	}
}

func conclude(rank *script.Rank) bool {
	defer rank.Conclude()
	return rank.Finish()
}

// debugging reports whether any rank is stopped.
func (r *run) debugging() bool {
	for id := range r.ranks {
		if r.Rank(id).Held() {
			return true
		}
	}
	return false
}

// status counts ranks that have been given nothing yet as idle.
func (r *run) status(rank int) event.Status {
	if r.done == 0 && r.current == nil {
		return event.Status{Activity: event.Idle}
	}
	return r.world.status(rank)
}

func (r *run) depth(rank int) int {
	if r.job != nil {
		return r.job.Depth(rank)
	}
	return r.script(rank).Depth()
}

// frames returns a rank's stack, innermost first.
func (r *run) frames(rank int) []script.Frame {
	if r.job == nil {
		return r.script(rank).Frames()
	}
	var frames []script.Frame
	for _, f := range r.job.Frames(rank) {
		frames = append(frames, script.Frame{Function: f.Function, Site: f.Site, Call: f.Call})
	}
	return frames
}

// scope returns the innermost function's frame from level outwards, or nil.
// Just before and after a callback runs, its arguments are in scope too.
func (r *run) scope(rank, level int) (scope *script.Frame) {
	frames := r.frames(rank)
	for i := max(0, min(level, len(frames)-1)); i < len(frames) && scope == nil; i++ {
		if frames[i].Call == nil {
			scope = &frames[i]
		}
	}
	if r.job != nil || level == 0 && len(frames) > 0 && frames[0].Call != nil && frames[0].Call.Keyval != nil {
		return r.script(rank).WithArguments(scope)
	}
	return scope
}

func (r *run) evaluate(rank, level int, expression string) (script.Value, error) {
	if r.units[expression] == nil {
		unit, err := r.machine.Compile("", 1, expression, script.Expression)
		if err != nil {
			return nil, err
		}
		r.units[expression] = unit
	}
	return r.script(rank).Eval(r.units[expression], r.scope(rank, level))
}

// begin sets an action going.
func (r *run) begin(a *action) {
	r.current, r.began, r.Limit = a, r.log.len, a.turns
	r.Rewind()
	for id := range r.ranks {
		own, activity := &r.ranks[id], r.Rank(id).Activity()
		own.goal, own.reason, own.dropped, own.traced = none, "", 0, 0
		own.waited = activity == event.Blocked
	}
	var unit *script.Unit
	if a.kind == statement {
		unit, _ = r.machine.Compile(a.file, a.line, a.text, script.Typed) // it compiled when it was typed
	}
	if r.Ending = a.kind == end; a.move == proceed {
		for id := range r.ranks {
			r.Rank(id).Resume()
		}
	}
	for _, id := range a.ranks {
		own, rank := &r.ranks[id], r.Rank(id)
		own.goal, own.depth, own.skip = a.move, r.depth(id), a.kind == statement
		switch a.kind {
		case statement:
			r.give(id, a.frame, unit)
		case launch:
			r.enqueue(id, func(rank *script.Rank) bool { return rank.Exec(r.unit, nil) && conclude(rank) })
		case end:
			r.enqueue(id, conclude)
		case advance:
			rank.Resume()
		case cancel:
			if rank.Cancel() || rank.Held() && r.job == nil {
				if r.script(id).Abandon(); own.depth == 0 { // it has yet to start the statement
					own.dropped, own.queue = max(0, len(own.queue)-1), nil
				}
				rank.Resume()
			}
		}
	}
	r.resolveWatches(a.stops, a.frame)
}

func (r *run) enqueue(id int, work func(*script.Rank) bool) {
	if r.ranks[id].queue = append(r.ranks[id].queue, work); r.Rank(id).Activity() != event.Stopped {
		r.Rank(id).Wake()
	}
}

// give hands a statement to a rank: a stopped one runs it where it stands, and a blocked one later.
func (r *run) give(id, level int, unit *script.Unit) {
	if r.Rank(id).Activity() == event.Idle {
		r.Rank(id).Site = unit.Start // where it stands, if it is interrupted before its turn
	}
	if !r.Rank(id).Held() {
		r.enqueue(id, func(rank *script.Rank) bool { return rank.Exec(unit, nil) })
		return
	}
	frame := r.scope(id, level)
	r.Rank(id).Errand(func() { r.script(id).Exec(unit, frame) })
}

// drive runs the current action. It returns false if haltWhen, or Ctrl-C in a replay, has left it unfinished.
func (r *run) drive(live bool) bool {
	a := r.current
	for {
		interrupted, halted := r.run()
		r.HaltWanted = false
		switch {
		case interrupted && live:
			a.turns = r.Turns
		case interrupted && (a.turns == 0 || r.Turns < a.turns):
			r.position, r.interrupted = r.log.len, true
			return false
		case halted && (a.until == 0 || r.log.len < a.until || r.position > 0 && r.position < a.until):
			return false
		case !interrupted && !halted && r.unblockFocus(a):
			continue
		}
		r.end(interrupted || halted)
		return true
	}
}

// unblockFocus lets the other ranks take a step if a stepping rank is waiting, and reports whether any can.
func (r *run) unblockFocus(a *action) (moved bool) {
	waiting := slices.ContainsFunc(a.ranks, func(id int) bool {
		activity := r.Rank(id).Activity()
		return r.ranks[id].goal != none && !r.Rank(id).Held() && (activity == event.Blocked || activity == event.Polling)
	})
	for id := 0; waiting && id < r.Ranks; id++ {
		own, rank := &r.ranks[id], r.Rank(id)
		if own.reason != "" {
			return false
		}
		if !a.ranks.Has(id) && rank.Held() {
			own.goal, moved = step, true
			rank.Resume()
		}
	}
	return moved
}

// end closes the current action. While any rank is stopped, the blocked ones are too, so that none runs off later.
func (r *run) end(holdAll bool) {
	if holdAll || r.s.program != nil && r.current.kind != end || r.debugging() {
		for id := range r.ranks {
			r.Rank(id).Hold()
		}
	}
	r.current.events = r.log.len
	r.current, r.done, r.position = nil, r.done+1, 0
}

// handle is the world's sink.
func (r *run) handle(e *event.Event) {
	if !recorded(e.Kind) || r.current == nil {
		return
	}
	kept := r.log.add(*e)
	n := r.log.len
	if e.Kind == event.Found {
		if e.Finding.Event = n; e.Finding.Severity == event.Error && !r.output.silent {
			r.s.failed = true
		}
	}
	r.follow(kept)
	if n%(1<<14) == 0 {
		r.s.Screen.Progress(fmt.Sprintf("at event %s", event.Number(n)))
		r.output.flushIfLate(r)
	}
	if r.haltWhen != nil && r.position == 0 && r.haltWhen(n, kept) {
		r.position, r.HaltWanted, r.halted = n, true, true
	}
	if n == r.current.until {
		r.HaltWanted = true
	}
	id := r.Current()
	if id < 0 {
		return
	}
	own := &r.ranks[id]
	reason := r.hit(r.current.stops, kept)
	if e.Kind == event.Found && e.Finding.Severity == event.Error && r.current.move != none {
		reason = "stopped by an error"
	}
	if reached := e.Rank == id && r.reached(own, kept); reason != "" || reached || e.Kind == event.Completed && own.goal == step {
		if own.reason == "" {
			own.stop, own.reason = n, reason
		}
		r.Rank(id).Hold()
	}
}

func recorded(k event.Kind) bool { return k < event.Touched || k == event.Found }

// stepsAt reports whether `step` stops at such an event.
func (r *run) stepsAt(e *event.Event) bool {
	switch e.Kind {
	case event.Statement, event.AttrCopied, event.AttrGone, event.Completed:
		return true
	case event.AttrCopy, event.AttrDelete:
		return e.User
	case event.Destroyed:
		return e.Object.Sort == event.Type
	case event.Opened:
		return e.Text != "fence"
	case event.Enter:
		return r.job != nil
	}
	return false
}

// reached reports whether an event ends a rank's move.
func (r *run) reached(own *rankRun, e *event.Event) bool {
	if own.goal == none || own.goal == proceed || !r.stepsAt(e) {
		return false
	}
	if own.skip && e.Kind == event.Statement {
		own.skip, own.depth = false, r.depth(e.Rank)
		return false
	}
	switch depth := r.depth(e.Rank); own.goal {
	case next:
		return depth <= own.depth && (r.job == nil || e.Kind == event.Enter)
	case finish:
		return depth < own.depth
	}
	return true
}

package debug

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/sched"
)

// This file does one action in one world.

// run is a world whose events are kept, and which can be stopped.
type run struct {
	*World
	d     *Debugger
	log   Log
	ranks []rankRun

	done    int     // so many actions are over
	current *Action // the next, if it is under way
	began   int     // the events before that or the last action

	// A replay may leave the current action unfinished: at an event, or between two turns.
	replaying   bool
	haltWhen    haltFunc
	halted      bool // haltWhen has held
	position    int  // the event at which it did
	interrupted bool // a replay was, and stands between two turns

	watched map[*Breakpoint][]watched
	output
}

// rankRun is the debugger's state for one rank.
type rankRun struct {
	queue []func() bool // each reports whether it went well
	goal
	stop    int // the event at which it stopped
	reason  Reason
	waited  bool // it was blocked when the action began
	dropped int  // statements, after an error
	printed int
	tracing
}

func (d *Debugger) newRun(start func(Setup) (Target, error), o Options) (*run, error) {
	r := &run{d: d, ranks: make([]rankRun, o.Ranks), watched: map[*Breakpoint][]watched{}}
	target, err := start(Setup{Ranks: o.Ranks, Debug: true, Print: r.print, Show: r.show})
	if err != nil {
		return nil, err
	}
	cfg := mpi.Config{Ranks: o.Ranks, Like: o.Like, Interrupt: o.Interrupt, Record: true}
	cfg.Sinks = append(cfg.Sinks, r.handle)
	if o.Chooser != nil {
		cfg.Chooser = o.Chooser()
	}
	if target.Interpreter() == nil {
		r.World = NewWorld(cfg, target)
	} else {
		r.World = newWorld(cfg, target, r.serve)
		r.Interactive = true
	}
	r.Checker.Suppressions = o.Suppress
	return r, nil
}

// serve is the life of a rank that takes statements.
func (r *run) serve(rank *mpi.Rank) {
	own, thread := &r.ranks[rank.ID()], r.Thread(rank.ID())
	for {
		if len(own.queue) == 0 {
			own.move, own.stop = NoMove, 0
			thread.Resume()
			thread.Idle()
			continue
		}
		work := own.queue[0]
		own.queue = own.queue[1:]
		if !work() && !r.Ending {
			own.dropped, own.queue = len(own.queue), nil
		}
	}
}

func (r *run) anyStopped() bool {
	for rank := range r.ranks {
		if r.Thread(rank).Suspended() {
			return true
		}
	}
	return false
}

// begin sets an action going.
func (r *run) begin(a *Action) {
	r.current, r.began = a, r.log.Len()
	r.Limit, r.Ending = a.Halt.Turn, a.Kind == End
	r.StartOver()
	for rank := range r.ranks {
		own := &r.ranks[rank]
		own.move, own.reason, own.dropped, own.traced = NoMove, Reason{}, 0, 0
		own.waited = r.View(rank).Activity() == event.Blocked
		if a.Move == Continue {
			r.resume(rank)
		}
	}
	var statement Statement
	if a.Kind == Typed {
		statement, _ = r.Target.Interpreter().Compile(a.File, a.Line, a.Text) // it compiled when it was typed
	}
	for _, rank := range a.Ranks {
		r.ranks[rank].goal = r.goalOf(rank, a.Move, a.ByCalls)
		r.ranks[rank].typed = a.Kind == Typed
		switch a.Kind {
		case Typed:
			r.give(rank, a.Frame, statement)
		case Launch:
			r.launch(rank)
		case Advance:
			r.resume(rank)
		case Cancel:
			r.cancel(rank)
		case End:
			r.enqueue(rank, func() bool { return r.finish(rank) })
		}
	}
	r.resolveWatches(a.Stops, a.Frame)
	for rank := range r.ranks {
		r.expect(rank)
	}
}

// resume lets a rank go. Until it stops at another event, it stands at none.
func (r *run) resume(rank int) {
	r.ranks[rank].stop = 0
	r.Thread(rank).Resume()
}

// launch gives the program to a rank that takes statements. Any other starts it by itself.
func (r *run) launch(rank int) {
	if r.Target.Interpreter() != nil {
		r.enqueue(rank, func() bool { return r.Target.Main(rank) && r.finish(rank) })
	}
}

func (r *run) finish(rank int) bool {
	defer r.Thread(rank).Conclude()
	return r.Target.Interpreter().Finish(rank)
}

func (r *run) enqueue(rank int, work func() bool) {
	r.ranks[rank].queue = append(r.ranks[rank].queue, work)
	if r.View(rank).Activity() != event.Stopped {
		r.Thread(rank).Wake()
	}
}

// give hands a statement to a rank: a stopped one runs it where it stands, and a blocked one later.
func (r *run) give(rank, level int, s Statement) {
	thread := r.Thread(rank)
	if r.View(rank).Activity() == event.Idle {
		thread.MoveTo(s.Site()) // where it stands, if it is interrupted before its turn
	}
	if thread.Suspended() {
		thread.Inject(s.In(rank, level))
		return
	}
	r.enqueue(rank, func() bool { return s.Run(rank) })
}

func (r *run) cancel(rank int) {
	own, thread := &r.ranks[rank], r.Thread(rank)
	if !thread.Cancel() && !thread.Suspended() {
		return
	}
	r.Target.Interpreter().Abandon(rank)
	if own.depth == 0 { // it has yet to start the statement
		own.dropped, own.queue = max(0, len(own.queue)-1), nil
	}
	thread.Resume()
}

// drive runs the current action. It returns false if haltWhen, or an interruption of a replay, has left it unfinished.
func (r *run) drive() bool {
	a := r.current
	for {
		outcome := r.Run()
		r.HaltWanted = false
		switch {
		case outcome == sched.Interrupted && !r.replaying:
			a.Halt.Turn = r.Turns
		case outcome == sched.Interrupted && (a.Halt.Turn == 0 || r.Turns < a.Halt.Turn):
			r.position, r.interrupted = r.log.Len(), true
			return false
		case outcome == sched.Halted && !r.atOwnHalt():
			return false
		case outcome == sched.Quiet && r.unblockStepping():
			continue
		}
		r.end(outcome != sched.Quiet)
		return true
	}
}

// atOwnHalt tells the halt that ends the current action from one that haltWhen has asked for before that.
func (r *run) atOwnHalt() bool {
	at := r.current.Halt.Event
	return at > 0 && r.log.Len() >= at && (r.position == 0 || r.position >= at)
}

// unblockStepping lets the other ranks take a step if a stepping rank is waiting, and reports whether any can.
func (r *run) unblockStepping() (moved bool) {
	waiting := slices.ContainsFunc(r.current.Ranks, func(rank int) bool {
		activity := r.View(rank).Activity()
		blocked := activity == event.Blocked || activity == event.Polling
		return blocked && r.ranks[rank].move != NoMove && !r.Thread(rank).Suspended()
	})
	if !waiting {
		return false
	}
	for rank := range r.ranks {
		own, thread := &r.ranks[rank], r.Thread(rank)
		if own.reason.Exists() {
			return false
		}
		if !r.current.Ranks.Has(rank) && thread.Suspended() {
			own.goal, moved = r.goalOf(rank, Step, true), true
			r.resume(rank)
		}
	}
	return moved
}

// end closes the current action. While any rank is stopped, the blocked ones are too, so that none runs off later.
func (r *run) end(stopAll bool) {
	if stopAll || r.Target.File() != "" || r.anyStopped() {
		for rank := range r.ranks {
			r.Thread(rank).Suspend()
		}
	}
	r.current.events = r.log.Len()
	r.current, r.position = nil, 0
	r.done++
}

// cut returns the action that is under way, as one that ends here.
func (r *run) cut() *Action {
	a := *r.current
	a.Halt = Halt{Event: r.position}
	if r.interrupted {
		a.Halt = Halt{Turn: r.Turns}
	}
	return &a
}

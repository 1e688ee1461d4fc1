// Package mpi is MPI as a typed Go API, for a whole world in one process.
//
// A World runs one function on every Rank. The methods of Rank, and of Win for
// one-sided communication, are MPI's calls: C's arguments in C's order, with the
// OUT arguments returned. A nil handle is the null handle. Scripts and C
// programs reach these same methods, so every rule of MPI is here and only here.
//
// Inside a call a broken rule panics with a fault, which the call's deferred
// leave turns into a finding, a run of the error handler and an *errs.Error.
// Whatever else happens goes to the world's sinks as events.
package mpi

import (
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/sched"
)

// MaxRanks limits the size of a world.
const MaxRanks = 1 << 20

// Config describes a world. Only Ranks is required.
type Config struct {
	Ranks   int
	Like    *Library      // nil for mpish's own choices
	Chooser sched.Chooser // nil to settle each choice as soon as it arises
	// Sinks get every event. They must copy one to keep it.
	Sinks []func(*event.Event)
	// Record emits the events that only histories and the debugger need.
	Record bool
	// Interrupt stops Run, from any goroutine.
	Interrupt *atomic.Bool

	// ExplicitInit makes a call before MPI_Init an error, as in C.
	ExplicitInit bool
	// Driven says that a binding sets Rank.Site and Rank.Catching.
	Driven bool
	// Space gives a rank's memory, if that is not in this process.
	Space func(rank int) mem.Space
	// Collides returns one of some blocked ranks on which another thread is trying to make a call, or -1.
	Collides func(ranks []int) int
	// Outside waits for the ranks that are computing in other processes. It
	// reports whether it woke one, and whether any is still out.
	Outside func(timeout time.Duration) (woke, out bool)
}

// World is all the ranks of one run.
type World struct {
	// Knows is the checker's word on whether a moment is sure to be before a rank's next step.
	Knows func(rank int, moment event.Stamp) bool

	Config
	*sched.Scheduler
	// Interactive says that more statements may come, so that polling ranks
	// are left to wait and a failure ends only the statement.
	Interactive bool
	// Ending says that the input is over, so a rank that still polls will do so for ever.
	Ending bool
	// HaltWanted makes Run return at the running rank's next safe point.
	HaltWanted bool
	// AbortCode is what a rank gave to MPI_Abort.
	AbortCode int

	ranks      []Rank
	everyone   *context
	last       *context // where MPI_Finalize meets
	contexts   int
	segments   int
	windows    int // so many ranks' windows exist
	scratch    mem.Scratch
	calls      int     // the virtual clock, in microseconds
	progress   int     // counts effects that a polling rank might be waiting for
	stirred    []*Rank // the first to block since a send was buffered
	pollers    []*Rank
	contests   []*contest
	layouts    map[*event.Site]*datatype.Type // the last that each place made
	loops      map[[3]int]*datatype.Type      // of TouchEach
	derived    map[derivation]*roster
	remembered int // members of those
	orders     map[string]*callbackOrder
	ownLocks   map[lockAddress]*event.Sync
	failed     bool
	muted      bool
	emitting   []*event.Event
	depth      int
	brief      event.Event
	refused    bool // the chooser took none of the last options
}

// NewWorld makes a world in which each rank will run main.
func NewWorld(cfg Config, main func(*Rank)) *World {
	if cfg.Like == nil {
		cfg.Like = Libraries[0]
	}
	w := &World{Config: cfg, ranks: make([]Rank, cfg.Ranks), layouts: map[*event.Site]*datatype.Type{}}
	w.Scheduler = sched.New(cfg.Ranks, func(id int) {
		r := &w.ranks[id]
		r.attend()
		main(r)
		r.exited = true
		r.Conclude()
	})
	if cfg.Interrupt != nil {
		w.Scheduler.Interrupt = cfg.Interrupt
	}
	all := &roster{ranks: event.AllRanks(cfg.Ranks), identity: true}
	w.everyone, w.last = w.newContext(all, nil), w.newContext(all, nil)
	for id := range w.ranks {
		r := &w.ranks[id]
		r.w, r.id, r.task, r.Catching = w, id, w.Task(id), !cfg.Driven
		if cfg.Driven { // a Go program's heap is its own business
			r.local.Budget.Ranks = cfg.Ranks
		}
		if r.Space = &r.local; cfg.Space != nil {
			r.Space = cfg.Space(id)
		}
	}
	return w
}

// Rank returns a rank by its number in MPI_COMM_WORLD.
func (w *World) Rank(id int) *Rank { return &w.ranks[id] }

// Run lets the ranks move until none can, and reports a deadlock if that is why.
func (w *World) Run() sched.Outcome {
	for patience := 0; ; {
		progress := w.progress
		if outcome := w.Scheduler.Run(); outcome != sched.Quiet {
			if w.failed && outcome == sched.Interrupted {
				return sched.Quiet
			}
			return outcome
		}
		if w.progress != progress {
			patience = 0
		}
		woke, out := w.awaitOutside()
		switch {
		case woke:
		case out && w.Scheduler.Interrupt.Load():
			return sched.Interrupted
		case w.failed:
			return sched.Quiet
		case w.settle():
		case w.refused && !out:
			return sched.Quiet
		case !w.refused && w.bufferSend():
		case len(w.pollers) > 0 && (!w.Interactive || patience < promptPatience):
			if patience++; patience%either(w.Outside == nil, promptPatience, processPatience) == 0 && !w.Interactive {
				w.applyOverdue()
			}
			w.wakePollers()
		case !w.refused && w.reportDeadlock() || !out:
			return sched.Quiet
		}
	}
}

// awaitOutside gives ranks in other processes a moment. A choice waits longer,
// so that it has the same options each time; only a rank that spins is left out.
func (w *World) awaitOutside() (woke, out bool) {
	switch {
	case w.Outside == nil:
		return false, false
	case len(w.contests) > 0 || w.failed:
		return w.Outside(500 * time.Millisecond)
	}
	return w.Outside(5 * time.Millisecond)
}

// Fail ends the run. The other ranks get a few more turns, so that those which
// are about to make the same mistake appear in the same finding.
func (w *World) Fail() {
	if !w.failed && !w.Interactive {
		w.failed, w.Limit = true, w.Turns+4*len(w.ranks)
	}
}

// Failed reports whether an error has ended the run.
func (w *World) Failed() bool { return w.failed }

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

// uses and orders emit the events that every transfer has several of, without filling a whole one.
func (r *Rank) uses(kind event.Kind, a *event.Access) {
	e := &r.w.brief
	e.Kind, e.Rank, e.Access = kind, r.id, a
	r.w.send(e)
}

// after reports whether MPI guarantees that the one signal of s is before what the rank does next.
func (r *Rank) after(s *event.Sync) bool {
	return r.w.Knows == nil || r.w.Knows(r.id, s.Clock.Own())
}

func (r *Rank) orders(kind event.Kind, s *event.Sync, together int) {
	e := &r.w.brief
	e.Kind, e.Rank, e.Sync, e.N = kind, r.id, s, together
	r.w.send(e)
}

// Report emits a finding.
func (w *World) Report(f *event.Finding) {
	if f.Severity == "" {
		if f.Severity = event.Error; f.Kind.Warns() {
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
func (w *World) ordering() bool { return w.windows > 0 || w.Chooser != nil }

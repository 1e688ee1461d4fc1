package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// obstacle is something that a rank waits for.
type obstacle interface {
	cleared() bool
	// peers lists the ranks that have to act; with anyOne, one of them will do.
	peers() (ranks []int, anyOne bool)
}

// condition is an obstacle made of functions.
type condition struct {
	holds   func() bool
	waitsOn func() ([]int, bool)
	detail  string
	inner   obstacle // what lies behind a contest
}

func (c *condition) cleared() bool        { return c.holds() }
func (c *condition) peers() ([]int, bool) { return c.waitsOn() }

// waiting is the part of a rank that says why it is not running.
type waiting struct {
	obstacle  obstacle
	withdraw  func() // takes the rank's call back; nil if that is too late
	cancelled bool
	reported  bool // as part of a deadlock

	polls, pollsSince int
	parked            bool
	missed            map[polled]int // how often each has been left to the chooser since it last succeeded

	idle, held bool
	errands    []func()
	onErrand   int
}

const (
	// After pollLimit polls without any progress in the world, a rank counts as unable to move.
	pollLimit = 64
	// Such a rank is given so many more chances to give up. Then the prompt comes back, or a run applies overdue transfers.
	promptPatience = 200
	// A process gets fewer, because it may sleep between its polls.
	processPatience = 4
)

// yield gives the other ranks their turns.
func (r *Rank) yield() {
	if !r.w.muted {
		r.haltIfWanted()
		r.task.Yield()
		r.attend()
	}
}

// await gives the other ranks their turns, and then blocks until o is cleared.
func (r *Rank) await(o obstacle, withdraw func()) {
	if o.cleared() {
		if r.yield(); o.cleared() { // a message may be cancelled meanwhile
			return
		}
	}
	if r.obstacle != nil {
		if withdraw != nil {
			withdraw()
		}
		panic(&fault{Error: errs.New(errs.Other, errs.ScriptError, "this rank is already waiting in another call"), hard: true})
	}
	if r.obstacle, r.withdraw, r.reported = o, withdraw, false; len(r.w.stirred) < cap(r.w.stirred) {
		r.w.stirred = append(r.w.stirred, r)
	}
	for r.haltIfWanted(); !o.cleared() && !r.cancelled; {
		r.Sleep()
	}
	r.unblock(o)
}

func (r *Rank) unblock(o obstacle) {
	withdraw, cancelled := r.withdraw, r.cancelled && !o.cleared()
	r.obstacle, r.withdraw, r.cancelled, r.parked = nil, nil, false, false
	if cancelled {
		withdraw()
		fail(&errs.Error{Class: errs.Other, Text: "cancelled", Fatal: true})
	}
}

// Cancel takes a blocked rank out of its call, which fails without a finding.
// It reports whether the rank was in a call that can be taken back.
func (r *Rank) Cancel() bool {
	if r.obstacle == nil || r.withdraw == nil || r.obstacle.cleared() {
		return false
	}
	r.cancelled, r.held = true, false
	r.task.Wake()
	return true
}

// advance records an effect that another rank may be waiting for.
func (w *World) advance() {
	if w.progress++; len(w.pollers) > 0 {
		w.wakePollers()
	}
}

func (w *World) wakePollers() {
	for _, r := range w.pollers {
		r.task.Wake()
	}
	w.pollers = w.pollers[:0]
}

// poll ends a call that had no effect: it found o not cleared.
func (r *Rank) poll(o obstacle) {
	if r.pollsSince != r.w.progress {
		r.polls, r.pollsSince = 0, r.w.progress
	}
	if r.polls++; r.polls%pollLimit != 0 || r.obstacle != nil || r.w.muted {
		r.yield()
		return
	}
	if o == nil {
		o = anybody
	}
	r.obstacle, r.withdraw, r.parked = o, func() {}, true
	r.w.pollers = append(r.w.pollers, r)
	r.Sleep()
	r.unblock(o)
}

var anybody = &condition{holds: func() bool { return false }, waitsOn: func() ([]int, bool) { return nil, true }}

// Poll tells the runtime that the program is spinning on window memory.
func (r *Rank) Poll() (err error) {
	defer func() {
		if p := recover(); p != nil {
			f, ok := p.(*fault)
			if !ok {
				panic(p)
			}
			err = f.Error
		}
	}()
	r.poll(nil)
	return nil
}

// Statement tells the debugger that the program is about to run the statement at Site.
func (r *Rank) Statement() {
	r.w.Emit(event.Event{Kind: event.Statement, Rank: r.id, Site: r.Site, Depth: len(r.frames)})
	r.Safe()
}

// Breathe lets an interruption into a long computation.
func (r *Rank) Breathe() {
	if r.w.Current() == r.id {
		r.task.Breathe()
		r.attend()
	}
}

// Yield gives the other ranks their turns.
func (r *Rank) Yield() { r.yield() }

// Sleep gives way until Wake. A binding uses it while its process computes.
func (r *Rank) Sleep() {
	r.task.Sleep()
	r.attend()
}

// Idle is Sleep for a rank that has nothing to do.
func (r *Rank) Idle() {
	r.idle = true
	r.task.Sleep()
	r.idle = false
	r.attend()
}

// Wake ends Sleep or Idle.
func (r *Rank) Wake() { r.task.Wake() }

// Safe marks a point at which the rank's state is whole, so the debugger may stop it.
func (r *Rank) Safe() {
	if r.w.muted || r.w.Current() != r.id {
		return
	}
	r.haltIfWanted()
	r.attend()
}

// haltIfWanted also comes before a call gives way, so that no other rank adds events first.
func (r *Rank) haltIfWanted() {
	if r.w.HaltWanted {
		r.w.HaltWanted = false
		r.task.Halt()
	}
}

// attend keeps a held rank where it is, and runs the errands that it is given there.
func (r *Rank) attend() {
	for r.held {
		if len(r.errands) == 0 {
			r.task.Sleep()
			continue
		}
		errand := r.errands[0]
		site, catching, alias, form := r.Site, r.Catching, r.Alias, r.form
		r.errands, r.held, r.Alias, r.form = r.errands[1:], false, "", blocking
		r.onErrand++
		errand()
		r.onErrand--
		r.Site, r.Catching, r.Alias, r.form, r.held = site, catching, alias, form, true
	}
}

// Hold stops the rank at its next safe point.
func (r *Rank) Hold() { r.held = (!r.idle || r.task.Ready()) && !r.exited }

// Held reports whether Hold is in force.
func (r *Rank) Held() bool { return r.held }

// Resume ends Hold.
func (r *Rank) Resume() {
	if r.held {
		r.held = false
		r.task.Wake()
	}
}

// Errand has a held rank run something where it stands.
func (r *Rank) Errand(run func()) {
	r.errands = append(r.errands, run)
	r.task.Wake()
}

// Aside runs look, from outside the rank's coroutine or inside it, without a
// trace: no event is emitted and the objects that it makes are not counted.
// The binding must keep it to calls that change nothing else. It reports whether look made any object.
func (r *Rank) Aside(look func()) (made bool) {
	w, site, catching, alias, form, registry, calls := r.w, r.Site, r.Catching, r.Alias, r.form, r.registry, r.w.calls
	muted := w.muted
	w.muted, r.Alias, r.form = true, "", blocking
	defer func() {
		w.muted, r.Site, r.Catching, r.Alias, r.form, r.registry, w.calls = muted, site, catching, alias, form, registry, calls
	}()
	look()
	return r.serial != registry.serial
}

// Status says what the rank is doing.
func (r *Rank) Status() event.Status {
	s := r.status()
	if s.Activity == event.Blocked || s.Activity == event.Polling {
		s.Waits, s.AnyOne = sortedPeers(r.obstacle)
	}
	return s
}

func (r *Rank) status() event.Status {
	s := event.Status{Activity: r.Activity(), Site: r.Here("").Site, Stack: r.Stack()}
	if s.Activity == event.Blocked || s.Activity == event.Polling {
		s.Detail = describe(r.obstacle)
	}
	return s
}

// Activity is the short form of Status.
func (r *Rank) Activity() event.Activity {
	switch {
	case r.exited && r.phase != finalized:
		return event.Failed
	case r.exited, r.idle && r.concluded:
		return event.Finished
	case r.idle && !r.task.Ready():
		return event.Idle
	case r.obstacle != nil && !r.obstacle.cleared():
		return either(r.parked, event.Polling, event.Blocked)
	case r.held:
		return event.Stopped
	}
	return event.Running
}

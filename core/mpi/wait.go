package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// waiting is the part of a rank that says why it is not running.
type waiting struct {
	obstacle  obstacle
	withdraw  func() // takes the rank's call back; nil if that is too late
	cancelled bool
	reported  bool // as part of a deadlock

	polls, pollsSince int
	parked            bool
	missed            map[polled]int // how often each has been left to the chooser since it last succeeded

	idle, suspended bool
	injected        []func()
	inInjected      int
}

const (
	// After pollLimit polls without any progress in the world, a rank counts as unable to move.
	pollLimit = 64
	// Such a rank is given so many more chances to give up. Then the prompt comes
	// back, or a run applies overdue transfers.
	promptPatience = 200
	// A process gets fewer, because it may sleep between its polls.
	processPatience = 4
)

// yield gives the other ranks their turns, unless that is to follow the call.
func (r *Rank) yield() {
	if r.runsAhead() {
		r.safePoint()
	} else {
		r.giveWay()
	}
}

func (r *Rank) giveWay() {
	if !r.w.muted {
		r.haltIfWanted()
		r.task.Yield()
		r.staySuspended()
	}
}

// await gives the other ranks their turns, and then blocks until o is cleared.
func (r *Rank) await(o obstacle, withdraw func()) {
	r.waited = true
	if o.cleared() {
		r.yield()
		if o.cleared() { // a message may be cancelled meanwhile
			return
		}
	}
	if r.obstacle != nil {
		if withdraw != nil {
			withdraw()
		}
		panic(&fault{
			Error: errs.New(errs.Other, errs.ScriptError, "this rank is already waiting in another call"), hard: true,
		})
	}
	r.obstacle, r.withdraw, r.reported = o, withdraw, false
	if len(r.w.newlyBlocked) < cap(r.w.newlyBlocked) {
		r.w.newlyBlocked = append(r.w.newlyBlocked, r.id)
	}
	r.haltIfWanted()
	for !o.cleared() && !r.cancelled {
		r.sleep()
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

// advance records an effect that another rank may be waiting for.
func (w *World) advance() {
	w.progress++
	if len(w.pollers) > 0 {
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
	if r.w.Recorded { // its polls are numbered
		r.yield()
		return
	}
	if r.pollsSince != r.w.progress {
		r.polls, r.pollsSince = 0, r.w.progress
	}
	r.polls++
	r.waited = true
	if r.polls%pollLimit != 0 || r.obstacle != nil || r.w.muted {
		r.yield()
		return
	}
	if o == nil {
		o = anybody
	}
	r.obstacle, r.withdraw, r.parked = o, func() {}, true
	r.w.pollers = append(r.w.pollers, r)
	r.sleep()
	r.unblock(o)
}

var anybody = &condition{holds: func() bool { return false }, waitsOn: func() ([]int, bool) { return nil, true }}

// sleep gives way until Wake. A binding uses it while its process computes.
func (r *Rank) sleep() {
	r.task.Sleep()
	r.staySuspended()
}

// safePoint marks a point at which the rank's state is whole, so the debugger may stop it.
func (r *Rank) safePoint() {
	if r.w.muted || r.w.Current() != r.id {
		return
	}
	r.haltIfWanted()
	r.staySuspended()
}

// haltIfWanted also comes before a call gives way, so that no other rank adds events first.
func (r *Rank) haltIfWanted() {
	if r.w.HaltWanted {
		r.w.HaltWanted = false
		r.task.Halt()
	}
}

// staySuspended keeps a suspended rank where it is, and runs what is injected there.
func (r *Rank) staySuspended() {
	for r.suspended {
		if len(r.injected) == 0 {
			r.task.Sleep()
			continue
		}
		run := r.injected[0]
		site := r.site
		r.injected, r.suspended = r.injected[1:], false
		r.inInjected++
		run()
		r.inInjected--
		r.site, r.suspended = site, true
	}
}

func (r *Rank) status() event.Status {
	s := event.Status{Activity: r.activity(), Site: r.here("").Site, Stack: r.stack()}
	if s.Activity == event.Blocked || s.Activity == event.Polling {
		s.Detail = describe(r.obstacle)
	}
	return s
}

// activity is the short form of Status.
func (r *Rank) activity() event.Activity {
	switch {
	case r.exited && r.phase != finalized:
		return event.Failed
	case r.exited, r.idle && r.concluded:
		return event.Finished
	case r.idle && !r.task.Ready():
		return event.Idle
	case r.obstacle != nil && !r.obstacle.cleared():
		if r.parked {
			return event.Polling
		}
		return event.Blocked
	case r.suspended:
		return event.Stopped
	}
	return event.Running
}

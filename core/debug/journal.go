package debug

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// This file keeps the journal, and makes worlds from it.

// Now is the number of the event that the debugger stands at.
func (d *Debugger) Now() int {
	if d.run.position > 0 {
		return d.run.position
	}
	return d.run.log.Len()
}

// Last is the number of the last event that the journal reaches.
func (d *Debugger) Last() int {
	if len(d.journal) == 0 {
		return 0
	}
	return max(d.run.log.Len(), d.journal[len(d.journal)-1].events)
}

// Began counts the events before the action that is under way, or was last.
func (d *Debugger) Began() int { return d.run.began }

// InPast reports whether the journal goes on beyond the present.
func (d *Debugger) InPast() bool { return d.run.done < len(d.journal) }

// Untouched reports whether nothing has been done since Start.
func (d *Debugger) Untouched() bool { return len(d.journal) == d.first() }

// Interrupted reports whether the last action was cut short from outside.
func (d *Debugger) Interrupted() bool {
	return len(d.journal) > 0 && d.journal[len(d.journal)-1].Halt.Turn > 0
}

// first is how many actions there are at the earliest moment that a user can see.
func (d *Debugger) first() int {
	if d.HasProgram() {
		return 1
	}
	return 0
}

// Past returns the actions that lead from Start to the present, and no further.
func (d *Debugger) Past() []*Action {
	done := slices.Clone(d.journal[:d.run.done])
	if d.run.current != nil {
		done = append(done, d.run.cut())
	}
	return done[d.first():]
}

// StatementsAhead counts the statements and cancellations that a change now would drop.
func (d *Debugger) StatementsAhead() (n int) {
	for _, a := range d.journal[d.run.done:] {
		if a.byHand() && a != d.run.current {
			n++
		}
	}
	return n
}

func (d *Debugger) dropFuture() {
	r := d.run
	if r.current != nil {
		r.current = r.cut()
		d.journal[r.done] = r.current
		r.end(true)
	}
	d.journal = d.journal[:r.done]
}

// haltFunc says whether a replay is to halt at an event.
type haltFunc func(event.Numbered) bool

// replay follows the journal until so many actions are over, or haltWhen holds.
func (d *Debugger) replay(actions int, haltWhen haltFunc) {
	r := d.run
	r.haltWhen, r.position, r.interrupted, r.replaying = haltWhen, 0, false, true
	for r.done < actions && !r.halted {
		if r.current == nil {
			r.begin(d.journal[r.done])
		}
		if !r.drive() {
			break
		}
		r.finishLines()
	}
	r.haltWhen, r.halted, r.replaying = nil, false, false
	r.Checker.Fresh()
	d.Frame = 0
	if !d.InPast() {
		d.returnToLive()
	}
}

func (d *Debugger) returnToLive() {
	if d.live != nil {
		d.run.Close()
		d.run, d.live, d.Frame = d.live, nil, 0
	}
}

// startOver replaces the world with one in which nothing has happened yet.
func (d *Debugger) startOver() error {
	fresh, err := d.newRun(d.run.Target.Again, d.options)
	if err != nil {
		return err
	}
	if d.live == nil && !d.run.Target.Reruns() {
		d.live = d.run
	} else {
		d.run.Close()
	}
	d.run = fresh
	return nil
}

// travelToAction goes to the end of so many actions.
func (d *Debugger) travelToAction(actions int) error {
	if actions == len(d.journal) {
		d.returnToLive()
	}
	if actions < d.run.done || actions == d.run.done && d.run.current != nil {
		if err := d.startOver(); err != nil {
			return err
		}
	}
	d.replay(actions, nil)
	return nil
}

// travelToEvent goes to an event, or as near to it as a user can be.
func (d *Debugger) travelToEvent(n int) error {
	if d.HasProgram() && n <= d.journal[0].events { // the ranks have yet to start
		return d.travelToAction(1)
	}
	if i := slices.IndexFunc(d.journal, func(a *Action) bool { return a.events == n }); i >= 0 {
		return d.travelToAction(i + 1)
	}
	if n <= d.run.log.Len() {
		if err := d.startOver(); err != nil {
			return err
		}
	}
	d.replay(len(d.journal), func(e event.Numbered) bool { return e.Number >= n })
	return nil
}

// Checkpoint returns the function that brings the present back, after a fault in mpish
// itself has broken the world. That reports whether it could.
func (d *Debugger) Checkpoint() (restore func() bool) {
	journal, done := slices.Clip(d.journal), d.run.done
	return func() bool {
		d.journal = journal
		if !d.run.Target.Reruns() || d.startOver() != nil {
			return false
		}
		d.replay(min(done, len(journal)), nil)
		d.forgetOutput()
		return true
	}
}

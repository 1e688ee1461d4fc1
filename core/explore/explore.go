// Package explore runs a program under every behaviour that MPI allows.
//
// Whenever no rank can move, the runtime offers the choices that are possible.
// A run takes the first that is awake. A later run replays the same decisions up
// to one of them, and there puts that choice to sleep instead, until a rival has
// been taken. That is tried only if some run showed a rival that MPI does not
// order after the choice, so independent choices never multiply: this is dynamic
// partial-order reduction with sleep sets.
//
// Buffering a send, or leaving a collective early, changes nothing by itself. It
// is done only when a sleeping choice needs it for its rival to appear.
package explore

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/race"
)

type identity struct{ rank, seq, option int }

func identify(c *event.Choice) identity { return identity{c.Rank, c.Seq, c.Option} }

// decision is one offer that a run took or put to sleep.
type decision struct {
	event.Choice
	slept, worthSleeping bool
	// excused are the rivals that other runs have already put first.
	excused  []event.Choice
	observed event.Stamp
	series   *series
}

// Run is the chooser of one run.
type Run struct {
	// Order must be set before the run starts, unless it only repeats a schedule.
	Order *race.Detector

	schedule  Schedule
	decisions []*decision
	asleep    []event.Choice
	limits    []Limit
	series    map[likeness]*series
	scopes    map[[2]int]*interval.Tree[*series]
	pending   map[identity]*decision // taken, and not yet observed
}

// NewRun returns the chooser that follows a schedule.
func NewRun(s Schedule) *Run {
	return &Run{
		schedule: s, series: map[likeness]*series{}, scopes: map[[2]int]*interval.Tree[*series]{},
		pending: map[identity]*decision{},
	}
}

func alternatives(a, b *event.Choice) bool { return a.Rank == b.Rank && a.Seq == b.Seq }

func rivals(a, b *event.Choice) bool {
	return a.Kind != event.Match && (a.Rank != b.Rank || a.Unordered && b.Unordered) && a.Rivals(b)
}

func (r *Run) sleeping(c *event.Choice) bool {
	return slices.ContainsFunc(r.asleep, func(z event.Choice) bool { return identify(&z) == identify(c) })
}

// Opens implements sched.Chooser.
func (r *Run) Opens(c event.ChoiceKind) bool {
	return r.schedule.Format > 1 || c != event.Subset && c != event.Cancellation && c != event.Reordering
}

// Misses implements sched.Chooser.
func (r *Run) Misses() int { return r.schedule.Misses }

// Choose implements sched.Chooser.
func (r *Run) Choose(options []event.Choice) int {
	for i := range options {
		c := &options[i]
		if c.Kind == event.Relaxation {
			return i
		}
		if r.sleeping(c) {
			continue
		}
		d := &decision{Choice: *c}
		_, d.slept = slices.BinarySearch(r.schedule.Sleeps, len(r.decisions))
		r.decisions = append(r.decisions, d)
		if d.slept {
			r.asleep = append(r.asleep, *c)
			continue
		}
		r.take(d, options[i+1:])
		return i
	}
	return -1
}

func (r *Run) take(d *decision, others []event.Choice) {
	for i := range others {
		other := &others[i]
		if other.Kind == event.Relaxation {
			d.worthSleeping = d.worthSleeping || d.Open
		} else if !r.sleeping(other) && (d.Open || alternatives(other, &d.Choice) || rivals(other, &d.Choice)) {
			d.worthSleeping = true
		}
	}
	r.asleep = slices.DeleteFunc(r.asleep, func(z event.Choice) bool {
		related := alternatives(&z, &d.Choice) || rivals(&z, &d.Choice)
		if related {
			d.excused = append(d.excused, z)
		}
		return related
	})
	if d.Scope != [2]int{} && !d.worthSleeping {
		r.remember(d)
	}
}

// Followed reports whether the run came to every decision that its schedule names.
func (r *Run) Followed() bool {
	sleeps := r.schedule.Sleeps
	return len(sleeps) == 0 || sleeps[len(sleeps)-1] < len(r.decisions)
}

// Departures lists the choices that were taken instead of the first that was offered.
func (r *Run) Departures() (taken []event.Choice) {
	for _, d := range r.decisions {
		if !d.slept && len(d.excused) > 0 {
			taken = append(taken, d.Choice)
		}
	}
	return taken
}

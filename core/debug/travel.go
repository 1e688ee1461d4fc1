package debug

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// This file decides where a move along the journal ends.

// nextActionIs reports whether a move is simply the next action of the journal.
func (d *Debugger) nextActionIs(how Move, ranks event.Ranks) bool {
	if d.run.current != nil || how == Continue {
		return false
	}
	a := d.journal[d.run.done]
	return a.Kind != Advance || a.Move == how && slices.Equal(a.Ranks, ranks)
}

// futureIsFixed reports whether a move must follow the journal, because a new one cannot be made or would lose work.
func (d *Debugger) futureIsFixed() bool {
	return d.live != nil || slices.ContainsFunc(d.journal[d.run.done:], (*Action).byHand)
}

// followJournal goes forwards until a rank has made a move, or has a reason to stop.
func (d *Debugger) followJournal(how Move, ranks event.Ranks) (reason Reason) {
	r := d.run
	goals := make([]goal, d.Size())
	for _, rank := range ranks {
		goals[rank] = r.goalOf(rank, how, d.ByCalls)
		goals[rank].grain = r.pastGrain(goals[rank].grain)
	}
	stops := d.probes()
	r.resolveWatches(stops, 0)
	d.replay(len(d.journal), func(e event.Numbered) bool {
		reason = r.hitAgain(stops, e)
		if isError(e.Event) {
			reason = Reason{Error: true}
		}
		return reason.Exists() || r.reached(&goals[e.Rank], e.Event)
	})
	return reason
}

// probes copies the breakpoints, so that testing them leaves alone the state of those in the journal.
func (d *Debugger) probes() (copies []*Breakpoint) {
	for _, b := range d.breakpoints {
		copies = append(copies, new(*b))
	}
	return copies
}

// Lead returns the one of some ranks that going back is about, and the event that it stands at.
func (d *Debugger) Lead(ranks event.Ranks) (rank, n int) {
	r := d.run
	if at := d.haltedAt(); r.log.Has(at) {
		if e := r.log.At(at); ranks.Has(e.Rank) {
			return e.Rank, at
		}
		return ranks[0], at
	}
	i := slices.IndexFunc(ranks, func(rank int) bool { return r.ranks[rank].reason.Exists() })
	rank = ranks[max(i, 0)]
	if r.Thread(rank).Suspended() && r.ranks[rank].stop > r.began {
		return rank, r.ranks[rank].stop
	}
	return rank, r.log.Len() + 1
}

// haltedAt returns the event at which the last action has been cut short, or 0.
func (d *Debugger) haltedAt() int {
	if d.run.current != nil || d.run.done == 0 {
		return d.run.position
	}
	return d.journal[d.run.done-1].Halt.Event
}

// Back undoes one step.
func (d *Debugger) Back(ranks event.Ranks) error {
	r := d.run
	if r.current == nil && r.done <= d.first() {
		return errors.New("this is the beginning")
	}
	if r.current == nil && d.journal[r.done-1].Move != Continue {
		return d.travelToAction(r.done - 1)
	}
	rank, from := d.Lead(ranks)
	for e := range r.log.Before(from-1, r.began+1) {
		if e.Rank == rank && stepsAt(e.Event, r.pastGrain(byLines)) {
			return d.travelToEvent(e.Number)
		}
	}
	if r.current == nil {
		return d.travelToAction(r.done - 1)
	}
	return d.travelToAction(max(r.done, d.first()))
}

// Rewind goes back to the last reason to stop, or to the beginning.
func (d *Debugger) Rewind(ranks event.Ranks) (Reason, error) {
	lead, from := d.Lead(ranks)
	hits, err := d.hitsUpTo(from)
	if err != nil {
		return Reason{}, err
	}
	led := map[occasion]bool{}
	for _, h := range hits {
		if h.rank == lead {
			led[h.occasion] = true
		}
	}
	for _, h := range slices.Backward(hits) {
		// Where ranks come to a breakpoint together, that is one stop: the lead's.
		another := len(ranks) == d.Size() && !led[h.occasion]
		if h.event < from && (h.rank == lead || another) {
			return h.reason, d.travelToHit(h)
		}
	}
	return Reason{Beginning: true}, d.travelToAction(d.first())
}

// travelToHit prefers the stop that a hit has once made, if only stops have their variables.
func (d *Debugger) travelToHit(h hit) error {
	i := slices.IndexFunc(d.journal, func(a *Action) bool { return a.hits[h.event].Exists() })
	if i >= 0 && !d.run.Target.Reruns() && d.journal[i].Halt.Event == 0 {
		return d.travelToAction(i + 1)
	}
	return d.travelToEvent(h.event)
}

// hit is a moment at which a breakpoint or a watch would stop a rank.
type hit struct {
	event, rank int
	reason      Reason
	occasion
}

// occasion is the same for the ranks that hit one breakpoint at one place for the same time.
type occasion struct {
	breakpoint *Breakpoint
	place      event.Place
	time       int
}

// hitsUpTo replays the journal as far as an event, to try the present breakpoints on it.
func (d *Debugger) hitsUpTo(last int) (hits []hit, err error) {
	stops := d.probes()
	if len(stops) == 0 {
		return nil, nil
	}
	if err := d.startOver(); err != nil {
		return nil, err
	}
	r, times := d.run, map[hit]int{}
	d.replay(len(d.journal), func(e event.Numbered) bool {
		if reason := r.hitAgain(stops, e); reason.Exists() {
			key := hit{rank: e.Rank, occasion: occasion{breakpoint: reason.Breakpoint, place: e.Site.Place()}}
			times[key]++
			time := times[key]
			if reason.Change != nil && reason.Change.Elsewhere {
				time = -e.Number // it is no place that ranks come to together
			}
			hits = append(hits, hit{e.Number, e.Rank, reason, occasion{reason.Breakpoint, e.Site.Place(), time}})
		}
		return e.Number >= last
	})
	return hits, nil
}

// Goto goes to an event, from 1 to Last.
func (d *Debugger) Goto(n int) error {
	switch last := d.Last(); {
	case n < 1 || n > last:
		return fmt.Errorf("there is no event %d", n)
	case n == last:
		return d.travelToAction(len(d.journal))
	}
	return d.travelToEvent(n)
}

// Undo takes back the last statement or cancellation, and returns that. It returns nil if there is none.
func (d *Debugger) Undo() (*Action, error) {
	begun := d.run.done
	if d.run.current != nil {
		begun++
	}
	for i, a := range slices.Backward(d.journal[:begun]) {
		if !a.byHand() {
			continue
		}
		if err := d.travelToAction(i); err != nil {
			return nil, err
		}
		if d.run.current == nil {
			d.journal = d.journal[:i]
		}
		d.forgetOutput()
		return a, nil
	}
	return nil, nil
}

package check

import (
	"cmp"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// This file tells polling from racing, by what the program does.
//
// A rank polls if it loads the same bytes at the same place until they change, and then stops.
// That shows only in the end, so a verdict may be revised. Until then, and where the very first
// load finds what it waits for, the shape of the code decides: see event.Probe.

// wait is one rank's loads of some bytes at one place.
type wait struct {
	load      *event.Access // the latest
	polls     bool          // the verdict so far
	satisfied bool          // it has got what it waited for, at some time
	reports   []provisional

	// Since the rank last did anything else:
	loads    int
	changed  bool // the latest load saw a new value
	sawWrite bool // a write that races with it was already there
}

// provisional is a clash that has been reported under the present verdict, so many times.
type provisional struct {
	clash
	finding *event.Finding
	times   int
}

// maxWaits is how many waits are followed on one rank.
const maxWaits = 16

func looped(a *event.Access) bool { return a.Probe != nil && a.Probe.Looped }

// plainLoad returns the program's own load and another rank's write, if the clash is between such.
func (x clash) plainLoad() (load, write *event.Access) {
	switch {
	case x.a.Rank == x.old.Rank:
	case x.a.Probe != nil:
		return x.a, x.old
	case x.old.Probe != nil:
		return x.old, x.a
	}
	return nil, nil
}

func (c *Checker) findWait(load *event.Access, addr int) *wait {
	for _, w := range c.ranks[load.Rank].waits {
		if l := w.load; l.Addr == addr && l.Site == load.Site && l.Memory == load.Memory && looped(l) == looped(load) {
			return w
		}
	}
	return nil
}

func (c *Checker) waitIn(x clash) *wait {
	load, _ := x.plainLoad()
	if load == nil {
		return nil
	}
	return cmp.Or(c.findWait(load, x.lo), c.findWait(load, load.Addr))
}

// probe follows a load, before it is checked.
func (c *Checker) probe(a *event.Access) {
	w := c.findWait(a, a.Addr)
	if w == nil {
		c.ranks[a.Rank].addWait(a)
		return
	}
	changed := w.loads > 0 && a.Probe.Value != w.load.Probe.Value
	wentOn := w.changed && !changed && !looped(a)
	w.load, w.changed = a, changed
	w.loads++
	switch {
	case changed:
		w.satisfied = true
		c.revise(w, true)
	case wentOn:
		c.revise(w, false)
	}
}

// addWait follows a new load, if need be in place of an old one that has met no write.
func (r *rankState) addWait(a *event.Access) {
	fresh := wait{load: a, polls: looped(a), loads: 1}
	if len(r.waits) < maxWaits {
		r.waits = append(r.waits, &fresh)
		return
	}
	i := max(0, slices.IndexFunc(r.waits, func(w *wait) bool { return !w.polls && w.reports == nil }))
	w := r.waits[i]
	*w = fresh
	r.waits = append(slices.Delete(r.waits, i, i+1), w)
}

func (c *Checker) conflictWith(w *wait, x clash) {
	if x.a.Probe != nil && x.old.Done.Tick > 0 {
		w.sawWrite = true
	}
	f := c.report(x, w.polls)
	i := slices.IndexFunc(w.reports, func(p provisional) bool { return p.finding == f })
	if i < 0 {
		i, w.reports = len(w.reports), append(w.reports, provisional{finding: f})
	}
	w.reports[i].clash = x
	w.reports[i].times++
}

// revise changes a verdict, with all that has been reported under it.
func (c *Checker) revise(w *wait, polls bool) {
	if w.polls == polls {
		return
	}
	old := w.reports
	w.polls, w.reports = polls, nil
	for _, p := range old {
		c.retract(p.finding, p.times)
	}
	for _, p := range old {
		c.conflictWith(w, p.clash)
	}
}

// interruptWaits notes that a rank has stored or communicated, so its next loads begin anew.
func (c *Checker) interruptWaits(rank int) {
	for _, w := range c.ranks[rank].waits {
		w.satisfied = w.satisfied || w.loads == 1 && w.sawWrite
		w.loads, w.changed, w.sawWrite = 0, false, false
	}
}

// endWaits gives the last verdicts, when a rank meets the others: a loop that has ended unsatisfied did not poll.
func (c *Checker) endWaits(rank int) {
	c.interruptWaits(rank)
	waits := c.ranks[rank].waits
	for _, w := range waits {
		// A loop may wait for one of several things.
		if w.polls && !slices.ContainsFunc(waits, func(v *wait) bool { return v.satisfied && v.load.Site == w.load.Site }) {
			c.revise(w, false)
		}
	}
	c.ranks[rank].waits = waits[:0]
}

// seen lets a rank that has polled a value rely on what its writer did before.
func (c *Checker) seen(load, write *event.Access) {
	if load.Probe == nil || write.Done.Rank != write.Rank || write.Done.Tick == 0 {
		return
	}
	var known event.Clock
	if write.Start != nil {
		known = *write.Start
	}
	known = known.Glimpse(write.Done)
	c.ranks[load.Rank].clock.Join(&known)
	c.ranks[load.Rank].signalled = nil
}

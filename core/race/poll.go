package race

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
	load      *access // the latest
	polls     bool    // the verdict so far
	satisfied bool    // it has got what it waited for, at some time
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

func looped(a *access) bool { return a.Probe != nil && a.Probe.Looped }

// plainLoad returns the program's own load and another rank's write, if the clash is between such.
func (x clash) plainLoad() (load, write *access) {
	switch {
	case x.a.Rank == x.old.Rank:
	case x.a.Probe != nil:
		return x.a, x.old
	case x.old.Probe != nil:
		return x.old, x.a
	}
	return nil, nil
}

func (d *Detector) findWait(load *access, addr int) *wait {
	for _, w := range d.ranks[load.Rank].waits {
		if l := w.load; l.Addr == addr && l.Site.Place() == load.Site.Place() && l.Memory == load.Memory &&
			looped(l) == looped(load) {
			return w
		}
	}
	return nil
}

func (d *Detector) waitIn(x clash) *wait {
	load, _ := x.plainLoad()
	if load == nil {
		return nil
	}
	return cmp.Or(d.findWait(load, x.lo), d.findWait(load, load.Addr))
}

// probe follows a load, before it is checked.
func (d *Detector) probe(a *access) {
	w := d.findWait(a, a.Addr)
	if w == nil {
		d.ranks[a.Rank].addWait(a)
		return
	}
	changed := w.loads > 0 && a.Probe.Value != w.load.Probe.Value
	wentOn := w.changed && !changed && !looped(a)
	w.load, w.changed = a, changed
	w.loads++
	switch {
	case changed:
		w.satisfied = true
		d.revise(w, true)
	case wentOn:
		d.revise(w, false)
	}
}

// addWait follows a new load, if need be in place of an old one that has met no write.
func (r *rankState) addWait(a *access) {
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

func (d *Detector) conflictWith(w *wait, x clash) {
	if x.a.Probe != nil && x.old.done.Tick > 0 {
		w.sawWrite = true
	}
	f := d.report(x, w.polls)
	i := slices.IndexFunc(w.reports, func(p provisional) bool { return p.finding == f })
	if i < 0 {
		i, w.reports = len(w.reports), append(w.reports, provisional{finding: f})
	}
	w.reports[i].clash = x
	w.reports[i].times++
}

// revise changes a verdict, with all that has been reported under it.
func (d *Detector) revise(w *wait, polls bool) {
	if w.polls == polls {
		return
	}
	old := w.reports
	w.polls, w.reports = polls, nil
	for _, p := range old {
		d.findings.Retract(p.finding, p.times)
	}
	for _, p := range old {
		d.conflictWith(w, p.clash)
	}
}

// interruptWaits notes that a rank has stored or communicated, so its next loads begin anew.
func (d *Detector) interruptWaits(rank int) {
	for _, w := range d.ranks[rank].waits {
		w.satisfied = w.satisfied || w.loads == 1 && w.sawWrite
		w.loads, w.changed, w.sawWrite = 0, false, false
	}
}

// endWaits gives the last verdicts, when a rank meets the others: a loop that has ended unsatisfied did not poll.
func (d *Detector) endWaits(rank int) {
	d.interruptWaits(rank)
	waits := d.ranks[rank].waits
	for _, w := range waits {
		// A loop may wait for one of several things.
		if w.polls && !slices.ContainsFunc(waits, func(v *wait) bool {
			return v.satisfied && v.load.Site.Place() == w.load.Site.Place()
		}) {
			d.revise(w, false)
		}
	}
	d.ranks[rank].waits = waits[:0]
}

// seen lets a rank that has polled a value rely on what its writer did before.
func (d *Detector) seen(load, write *access) {
	if load.Probe == nil || write.done.Rank != write.Rank || write.done.Tick == 0 {
		return
	}
	var known event.Clock
	if write.start != nil {
		known = *write.start
	}
	known = known.Glimpse(write.done)
	d.ranks[load.Rank].clock.Join(&known)
	d.ranks[load.Rank].signalled = nil
}

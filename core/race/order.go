package race

import "github.com/mpish/mpish/core/event"

// This file keeps the happens-before order: what MPI guarantees, whatever the schedule was.

type rankState struct {
	clock event.Clock
	// signalled holds all that the clock knows, so awaiting it needs no merge.
	signalled *event.Sync
	synced    int // Detector.syncs, at its own last
	memory    *memory
	waits     []*wait
}

func (d *Detector) signal(rank int, s *event.Sync) {
	r := &d.ranks[rank]
	r.clock.Signal(&s.Clock)
	r.signalled = s
}

// flatten folds the points that s comes after into s.
func flatten(s *event.Sync) {
	var chain []*event.Sync
	for ; s.After != nil; s = s.After {
		chain = append(chain, s)
	}
	for i := len(chain) - 1; i >= 0; i-- {
		chain[i].Clock.Join(&chain[i].After.Clock)
		chain[i].After = nil
	}
}

func (d *Detector) await(rank int, s *event.Sync, neighbours, everyone bool) {
	r := &d.ranks[rank]
	flatten(s)
	if s.Clock.Empty() {
		return
	}
	if r.signalled == s {
		r.clock.Adopt(&s.Clock)
	} else {
		r.clock.Join(&s.Clock)
	}
	r.signalled = nil
	if neighbours && r.memory != nil {
		r.memory.prune(&s.Clock, d)
	}
	if everyone && rank == 0 {
		for _, m := range d.used {
			m.prune(&s.Clock, d)
			m.used = false
		}
		d.used = d.used[:0]
	}
}

// Now returns the moment that a rank is at.
func (d *Detector) Now(rank int) event.Stamp { return d.ranks[rank].clock.Own() }

// Knows reports whether MPI guarantees that s is before what a rank does next.
func (d *Detector) Knows(rank int, s event.Stamp) bool {
	return s.Tick > 0 && d.ranks[rank].clock.Knows(s)
}

// Follows reports whether MPI guarantees that the one signal of s is before what a rank does next.
func (d *Detector) Follows(rank int, s *event.Sync) bool { return d.Knows(rank, s.Clock.Own()) }

// Clashed reports whether an access that has begun has been found to conflict with another.
func (d *Detector) Clashed(use int) bool { return d.uses[use].clashed }

package check

import "github.com/mpish/mpish/core/event"

// This file keeps the happens-before order: what MPI guarantees, whatever the schedule was.

type rankState struct {
	clock event.Clock
	// signalled holds all that the clock knows, so awaiting it needs no merge.
	signalled *event.Sync
	memory    *memory
	waits     []*wait
}

func (c *Checker) signal(rank int, s *event.Sync) {
	r := &c.ranks[rank]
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

func (c *Checker) await(rank int, s *event.Sync, neighbours, everyone bool) {
	r := &c.ranks[rank]
	if flatten(s); s.Clock.Empty() {
		return
	}
	if r.signalled == s {
		r.clock.Adopt(&s.Clock)
	} else {
		r.clock.Join(&s.Clock)
	}
	if r.signalled = nil; neighbours && r.memory != nil {
		r.memory.prune(&s.Clock, c)
	}
	if everyone && rank == 0 {
		for _, m := range c.used {
			m.prune(&s.Clock, c)
			m.used = false
		}
		c.used = c.used[:0]
	}
}

// Now returns the moment that a rank is at.
func (c *Checker) Now(rank int) event.Stamp { return c.ranks[rank].clock.Own() }

// Knows reports whether MPI guarantees that s is before what a rank does next.
func (c *Checker) Knows(rank int, s event.Stamp) bool {
	return s.Tick > 0 && c.ranks[rank].clock.Knows(s)
}

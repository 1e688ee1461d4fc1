package check

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// An access lasts from its issue until MPI guarantees that it is over. Two race
// if they conflict, share a byte, and the earlier one's end is not known to the
// later one's rank when that starts.

func (c *Checker) begin(a *event.Access) {
	m := c.memory(a.Memory)
	if a.Remote && !a.Reads() {
		a.Start = new(c.ranks[a.Rank].clock.Snapshot())
	}
	c.close(m)
	c.check(m, a)
	c.keep(m, a)
}

func (c *Checker) end(rank int, a *event.Access) {
	a.Done = c.Now(rank)
	m := c.memory(a.Memory)
	if a.Gone = !a.Remote && !m.exposes(a); a.Gone {
		m.bury()
	}
}

// maxOpen is how many loops over memory are followed at once.
const maxOpen = 8

func (c *Checker) touch(a *event.Access) {
	m := c.memory(a.Memory)
	if len(m.open) > 0 && m.open[0].Rank != a.Rank {
		c.close(m)
	}
	exposed := m.exposes(a)
	if a.Mode == event.Store {
		c.interruptWaits(a.Rank)
	} else if a.Probe != nil && exposed {
		c.probe(a)
	}
	c.check(m, a)
	if !exposed {
		return
	}
	a.Done = c.Now(a.Rank)
	for _, old := range m.open {
		if old.Site == a.Site && old.Mode == a.Mode && looped(old) == looped(a) && old.Done == a.Done && a.Addr >= old.Addr && a.Addr <= old.Addr+old.Count {
			old.Count = max(old.Count, a.Addr+a.Count-old.Addr)
			return
		}
	}
	if len(m.open) == maxOpen {
		c.close(m)
	}
	m.open = append(m.open, a)
}

// maxRaces is the most partners that one access is reported with.
const maxRaces = 4

// check compares an access with those before it.
func (c *Checker) check(m *memory, a *event.Access) {
	k := kindOf(a)
	lo, hi := bounds(a)
	// What a write covers and follows need not be kept: whatever races with that races with the write.
	covers := a.Remote && a.Mode == event.Store
	for _, class := range m.classes {
		if !k.conflicts(class.kind) {
			continue
		}
		if class.coarse.worn() {
			c.thin(m, &class.coarse, false)
		}
		if class.exact.worn() {
			c.thin(m, &class.exact, true)
		}
		ordered := func(old *event.Access) bool {
			return c.Knows(a.Rank, old.Done) || old.Rank == a.Rank && k.aligned(class.kind)
		}
		var near []*span
		class.coarse.meeting(lo, hi, func(s *span) bool {
			if !ordered(s.Value) {
				near = append(near, s)
			} else if covers && sameBytes(s.Value, a) {
				s.Value = nil
			}
			return true
		})
		for _, s := range near {
			c.shatter(m, class, s)
		}
		if class.exact.meeting(lo, hi, func(*span) bool { return false }) {
			continue
		}
		var partners []*event.Access
		for run := range a.Type.Runs(a.Count) {
			from, to := a.Addr+run.Offset, a.Addr+run.Offset+run.Length
			class.exact.meeting(from, to, func(s *span) bool {
				switch old := s.Value; {
				case ordered(old):
					if covers && from <= s.Lo && s.Hi <= to {
						s.Value = nil
					}
				case !slices.Contains(partners, old):
					partners = append(partners, old)
					c.conflict(clash{old, a, max(from, s.Lo), min(to, s.Hi)})
				}
				return len(partners) < maxRaces
			})
			if len(partners) >= maxRaces {
				break
			}
		}
	}
}

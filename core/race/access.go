package race

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// access lasts from its issue until MPI guarantees that it is over. Two race
// if they conflict, share a byte, and the earlier one's end is not known to the
// later one's rank when that starts.
type access struct {
	event.Access
	start   *event.Clock // what its rank knew when it issued a write
	done    event.Stamp  // when it was guaranteed to be over; zero until then
	clashed bool         // with another
	gone    bool         // it can no longer race with anything
}

// slab allocates a few values at a time, for those that begin and end at about the same moment.
type slab[T any] []T

func (s *slab[T]) next() *T {
	if len(*s) == 0 {
		*s = make([]T, 16)
	}
	first := &(*s)[0]
	*s = (*s)[1:]
	return first
}

func (d *Detector) begin(a *access, use int) {
	for len(d.uses) <= use {
		d.uses = append(d.uses, nil)
	}
	d.uses[use] = a
	m := d.memory(a.Memory)
	if a.Remote && !a.Reads() {
		a.start = d.starts.next()
		*a.start = d.ranks[a.Rank].clock.Snapshot()
	}
	d.close(m)
	d.check(m, a)
	d.keep(m, a)
}

func (d *Detector) end(rank, use int) {
	a := d.uses[use]
	d.uses[use] = nil
	a.done = d.Now(rank)
	m := d.memory(a.Memory)
	a.gone = !a.Remote && !m.exposes(a)
	if a.gone {
		m.bury()
	}
}

// maxOpen is how many loops over memory are followed at once.
const maxOpen = 8

func (d *Detector) touch(a *access) {
	m := d.memory(a.Memory)
	if len(m.open) > 0 && m.open[0].Rank != a.Rank {
		d.close(m)
	}
	exposed := m.exposes(a)
	d.checkVisible(m, a)
	if a.Mode == event.Store {
		d.interruptWaits(a.Rank)
	} else if a.Probe != nil && exposed {
		d.probe(a)
	}
	d.check(m, a)
	if !exposed {
		return
	}
	a.done = d.Now(a.Rank)
	for _, old := range m.open {
		if old.Site == a.Site && old.Mode == a.Mode && looped(old) == looped(a) && old.done == a.done &&
			a.Addr >= old.Addr && a.Addr <= old.Addr+old.Count {
			old.Count = max(old.Count, a.Addr+a.Count-old.Addr)
			return
		}
	}
	if len(m.open) == maxOpen {
		d.close(m)
	}
	m.open = append(m.open, a)
}

// maxRaces is the most partners that one access is reported with.
const maxRaces = 4

// check compares an access with those before it.
func (d *Detector) check(m *memory, a *access) {
	k := kindOf(a)
	lo, hi := bounds(a)
	// What a write covers and follows need not be kept: whatever races with that races with the write.
	covers := a.Remote && a.Mode == event.Store
	for _, class := range m.classes {
		if class.coarse.Len()+class.exact.Len() == 0 || !k.conflicts(class.kind) {
			continue
		}
		if class.coarse.worn() {
			d.thin(m, &class.coarse, false)
		}
		if class.exact.worn() {
			d.thin(m, &class.exact, true)
		}
		ordered := func(old *access) bool {
			return d.Knows(a.Rank, old.done) || old.Rank == a.Rank && k.aligned(class.kind)
		}
		var near []*span
		class.coarse.overlapping(lo, hi, func(s *span) bool {
			switch old := s.Value; {
			case !ordered(old) && (old.Mask == nil || a.meetsMask(old)):
				near = append(near, s)
			case ordered(old) && covers && sameBytes(old, a):
				s.Value = nil
			}
			return true
		})
		for _, s := range near {
			d.shatter(m, class, s)
		}
		if class.exact.overlapping(lo, hi, func(*span) bool { return false }) {
			continue
		}
		var partners []*access
		for run := range a.Type.Runs(a.Count) {
			from, to := a.Addr+run.Offset, a.Addr+run.Offset+run.Length
			class.exact.overlapping(from, to, func(s *span) bool {
				switch old := s.Value; {
				case ordered(old):
					if covers && from <= s.Lo && s.Hi <= to {
						s.Value = nil
					}
				case !slices.Contains(partners, old):
					partners = append(partners, old)
					d.conflict(clash{old, a, max(from, s.Lo), min(to, s.Hi)})
				}
				return len(partners) < maxRaces
			})
			if len(partners) >= maxRaces {
				break
			}
		}
	}
}

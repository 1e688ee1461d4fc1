package race

import (
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/reduce"
)

// memory holds the accesses to one rank's memory, or to a shared segment, that
// something may still race with.
//
// They are kept by class, so that an access never looks at the many that it
// cannot conflict with. A scattered access is first kept as one coarse span, and
// is broken into its runs only when another comes near it.
type memory struct {
	classes []*class
	windows interval.Tree[int] // with how many have those same bytes
	// open are the loads and stores that may still grow at their end.
	open     []*access
	settled  event.Clock // what all that can reach it knew, when they last met
	used     bool        // it is a segment in Detector.used
	unsynced []unsynced
	ended    int // accesses that have ended since the last sweep
}

type class struct {
	kind
	coarse, exact tree
}

// kind is what decides whether two accesses conflict.
type kind struct {
	mode  event.Mode
	op    reduce.Op
	base  *datatype.Type
	phase int // where its elements start, modulo their extent
}

func kindOf(a *access) kind {
	if a.Mode != event.Atomic || a.Type.Base == nil {
		return kind{mode: a.Mode}
	}
	return kind{a.Mode, a.Op, a.Type.Base, (a.Addr + a.Type.TrueLB) % a.Type.Base.Extent()}
}

func (k kind) reads() bool { return k.mode == event.Load || k.op == reduce.NoOp }

// aligned reports whether both are atomics on the same elements (MPI 4.1, section 12.7.1).
func (k kind) aligned(other kind) bool {
	return k.mode == event.Atomic && other.mode == event.Atomic && k.base == other.base && k.phase == other.phase
}

func (k kind) conflicts(other kind) bool {
	if k.aligned(other) {
		// Windows assume one operation at a time, beside MPI_NO_OP and compare-and-swap.
		return k.op != other.op && !k.reads() && !other.reads() && k.op != 0 && other.op != 0
	}
	return !k.reads() || !other.reads()
}

func (d *Detector) memory(id int) *memory {
	if id < 0 {
		if d.segments[id] == nil {
			d.segments[id] = &memory{}
		}
		m := d.segments[id]
		if !m.used {
			m.used, d.used = true, append(d.used, m)
		}
		return m
	}
	if d.ranks[id].memory == nil {
		d.ranks[id].memory = &memory{}
	}
	return d.ranks[id].memory
}

func bounds(a *access) (lo, hi int) {
	lo, hi = a.Type.Span(a.Count)
	return a.Addr + lo, a.Addr + hi
}

func (m *memory) expose(a *event.Access, exposed bool) {
	k := interval.Key{Lo: a.Addr, Hi: a.Addr + a.Count}
	switch same := m.windows.Find(k); {
	case a.Count == 0:
	case same == nil:
		m.windows.Insert(k, 1)
	case exposed:
		same.Value++
	case same.Value > 1:
		same.Value--
	default:
		m.windows.Delete(k)
		m.forget(k.Lo, k.Hi)
	}
}

// forget drops the finished accesses to memory that has left its window, and may now be reused for anything.
func (m *memory) forget(lo, hi int) {
	m.open = slices.DeleteFunc(m.open, func(a *access) bool { return !m.exposes(a) })
	for _, class := range m.classes {
		for _, t := range []*tree{&class.coarse, &class.exact} {
			t.overlapping(lo, hi, func(s *span) bool {
				s.Value.gone = s.Value.done.Tick > 0 && !m.exposes(s.Value)
				return true
			})
		}
	}
}

// exposes reports whether other ranks can reach any of an access's bytes.
func (m *memory) exposes(a *access) bool { return m.windows.First(bounds(a)) != nil }

func (m *memory) class(k kind) *class {
	for _, class := range m.classes {
		if class.kind == k {
			return class
		}
	}
	m.classes = append(m.classes, &class{kind: k})
	return m.classes[len(m.classes)-1]
}

// keep remembers an access.
func (d *Detector) keep(m *memory, a *access) {
	class := m.class(kindOf(a))
	t := &class.coarse
	if a.dense() {
		t = &class.exact
	}
	lo, hi := bounds(a)
	d.place(m, t, lo, hi, a, t == &class.exact)
}

// place adds a span, instead of an older one like it if whatever races with that also races with this.
func (d *Detector) place(m *memory, t *tree, lo, hi int, a *access, exact bool) {
	k := interval.Key{Lo: lo, Hi: hi, Tag: a.Rank}
	if s := t.Find(k); s != nil && (!live(s.Value) || d.replaces(a, s.Value, exact)) {
		s.Value = a
		return
	}
	if t.Len() > 2*t.thinned+16 {
		d.thin(m, t, exact)
	}
	t.Insert(k, a)
}

func (d *Detector) replaces(a, old *access, exact bool) bool {
	return (exact || sameBytes(old, a)) && old.Remote == a.Remote && d.supersedes(a, old)
}

func (d *Detector) thin(m *memory, t *tree, exact bool) {
	t.thin(m.matters, func(a, old *access) bool { return d.replaces(a, old, exact) })
}

// supersedes reports whether a is sure to end no earlier than old.
func (d *Detector) supersedes(a, old *access) bool {
	if a.done.Tick > 0 {
		return old.done.Tick > 0 && old.done.Rank == a.done.Rank && old.done.Tick <= a.done.Tick
	}
	return d.Knows(a.Rank, old.done) ||
		old.done.Tick == 0 && a.Remote && old.In == a.In && old.Call == a.Call && !a.Reads()
}

func sameBytes(a, b *access) bool {
	return a.Addr == b.Addr && a.Count == b.Count && a.Type == b.Type && a.Mask == nil && b.Mask == nil
}

// shatter replaces a coarse span by its runs.
func (d *Detector) shatter(m *memory, class *class, s *span) {
	a := s.Value
	s.Value = nil
	for lo, hi := range a.runs() {
		if a.Mask != nil {
			d.place(m, &class.exact, lo, hi, a.part(lo, hi), true)
		} else {
			d.place(m, &class.exact, lo, hi, a, true)
		}
	}
}

// close moves the open loads and stores to where others see them.
func (d *Detector) close(m *memory) {
	for _, a := range m.open {
		d.keep(m, a)
	}
	m.open = m.open[:0]
}

// bury notes a dead access. Once they are many it sweeps, because each keeps its datatype alive.
func (m *memory) bury() {
	const few = 64
	m.ended++
	if m.ended%few != 0 {
		return
	}
	size := 0
	for _, class := range m.classes {
		size += class.coarse.Len() + class.exact.Len()
	}
	if size < few || m.ended < size/2 {
		return
	}
	for _, class := range m.classes {
		class.coarse.sweep(live)
		class.exact.sweep(live)
	}
	m.ended = 0
}

func (m *memory) matters(a *access) bool {
	return live(a) && (a.done.Tick == 0 || !m.settled.Knows(a.done))
}

// prune forgets what every rank that can reach the memory knows to be over.
func (m *memory) prune(known *event.Clock, d *Detector) {
	d.close(m)
	m.settled = known.Snapshot()
	for _, class := range m.classes {
		for _, t := range []*tree{&class.coarse, &class.exact} {
			// A small tree is cheaper to reuse, and one that has not grown is not worth another look.
			if t.Len() > t.swept+t.swept/2+4 {
				t.sweep(m.matters)
			}
		}
	}
}

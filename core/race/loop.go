package race

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/mpish/mpish/core/datatype"
)

// This file takes many loads or stores as one: evenly spaced, or those in a mask.

// How many may be kept over the same bytes, since each later access looks at them all.
const (
	maxLayered = 16
	maxMasks   = 128
)

// runs lists an access's bytes.
func (a *access) runs() iter.Seq2[int, int] {
	if a.Mask != nil {
		return a.Mask.Runs()
	}
	return func(yield func(lo, hi int) bool) {
		for run := range a.Type.Runs(a.Count) {
			if !yield(a.Addr+run.Offset, a.Addr+run.Offset+run.Length) {
				return
			}
		}
	}
}

func (a *access) dense() bool { return a.Mask == nil && a.Type.Dense(a.Count) }

// part returns some of the loads or stores.
func (a *access) part(lo, hi int) *access {
	one := *a
	one.Addr, one.Count, one.Type, one.Mask = lo, hi-lo, datatype.Byte, nil
	return &one
}

// meetsMask reports whether an access has a byte of another's mask.
func (a *access) meetsMask(masked *access) bool {
	if a.Mask != nil {
		return a.Mask.Intersects(masked.Mask)
	}
	for lo, hi := range a.runs() {
		if masked.Mask.Meets(lo, hi) {
			return true
		}
	}
	return false
}

// loop takes them as one if that gives the same findings as one by one.
func (d *Detector) loop(a *access) {
	m := d.memory(a.Memory)
	d.close(m)
	lo, hi := bounds(a)
	window := m.windows.First(lo, hi)
	if window != nil && (lo < window.Lo || window.Hi < hi) || !d.undisturbed(m, a) {
		for lo, hi := range a.runs() {
			d.touch(a.part(lo, hi))
		}
		return
	}
	d.checkVisible(m, a)
	if !a.Reads() {
		d.interruptWaits(a.Rank)
	}
	a.done = d.Now(a.Rank)
	if window == nil {
		return
	}
	if a.Mask != nil {
		a.Mask = a.Mask.Clone() // it will be subtracted from
		d.supersedeMasks(m, a)
	}
	d.keep(m, a)
}

// undisturbed reports whether a quick look shows that nothing near a loop can race with it.
func (d *Detector) undisturbed(m *memory, a *access) bool {
	k := kindOf(a)
	lo, hi := bounds(a)
	layers, runs := maxLayered, 4*a.Type.Plan().Moves()
	if a.Mask != nil {
		layers, runs = math.MaxInt, math.MaxInt
	}
	for _, class := range m.classes {
		conflicts := k.conflicts(class.kind)
		within := func(t *tree, most int) bool {
			return t.Overlapping(lo, hi, func(s *span) bool {
				most--
				return most >= 0 && (!conflicts || !live(s.Value) || d.Knows(a.Rank, s.Value.done) || apart(a, s))
			})
		}
		if !within(&class.coarse, layers) || conflicts && !within(&class.exact, runs) {
			return false
		}
	}
	return true
}

// apart reports whether a mask shows that an access misses a span that is within its bounds.
func apart(a *access, s *span) bool {
	if s.Value.Mask != nil {
		return !a.meetsMask(s.Value)
	}
	return a.Mask != nil && !a.Mask.Meets(s.Lo, s.Hi)
}

// supersedeMasks takes a mask's bytes out of its rank's earlier ones, since whatever races with those races with it.
// That keeps memory in proportion to the window. Masks of the same moment stay, so that each line has its finding.
func (d *Detector) supersedeMasks(m *memory, a *access) {
	class := m.class(kindOf(a))
	lo, hi := bounds(a)
	var left []*span
	class.coarse.overlapping(lo, hi, func(s *span) bool {
		old := s.Value
		switch {
		case old.Mask == nil || old.Rank != a.Rank:
		case old.done == a.done && old.Site != a.Site || old.Mask.Subtract(a.Mask):
			left = append(left, s)
		default:
			s.Value = nil
		}
		return true
	})
	if len(left) >= maxMasks {
		oldest := slices.MinFunc(left, func(a, b *span) int {
			return cmp.Compare(a.Value.done.Tick, b.Value.done.Tick)
		})
		d.shatter(m, class, oldest)
	}
	if class.coarse.worn() {
		d.thin(m, &class.coarse, false)
	}
}

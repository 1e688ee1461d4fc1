package race

import (
	"github.com/mpish/mpish/core/datatype"
)

// maxLayered is how many loops may be kept over the same bytes, since each later access looks at them all.
const maxLayered = 16

// loop takes evenly spaced loads or stores as one, if that gives the same findings as one by one.
func (d *Detector) loop(a *access) {
	m := d.memory(a.Memory)
	d.close(m)
	lo, hi := bounds(a)
	window := m.windows.First(lo, hi)
	if (window == nil || window.Lo <= lo && hi <= window.Hi) && d.undisturbed(m, a) {
		a.done = d.Now(a.Rank)
		if window != nil {
			d.keep(m, a)
		}
		return
	}
	for run := range a.Type.Runs(a.Count) {
		one := *a
		one.Addr, one.Count, one.Type = a.Addr+run.Offset, run.Length, datatype.Byte
		d.touch(&one)
	}
}

// undisturbed reports whether a quick look shows that nothing near a loop can race with it.
func (d *Detector) undisturbed(m *memory, a *access) bool {
	k := kindOf(a)
	lo, hi := bounds(a)
	for _, class := range m.classes {
		conflicts := k.conflicts(class.kind)
		within := func(t *tree, most int) bool {
			return t.Overlapping(lo, hi, func(s *span) bool {
				most--
				return most >= 0 && (!conflicts || !live(s.Value) || d.Knows(a.Rank, s.Value.done))
			})
		}
		if !within(&class.coarse, maxLayered) || conflicts && !within(&class.exact, 4*a.Type.Plan().Moves()) {
			return false
		}
	}
	return true
}

package check

import (
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// maxLayered is how many loops may be kept over the same bytes, since each later access looks at them all.
const maxLayered = 16

// loop takes evenly spaced loads or stores as one, if that gives the same findings as one by one.
func (c *Checker) loop(a *event.Access) {
	m := c.memory(a.Memory)
	c.close(m)
	lo, hi := bounds(a)
	window := m.windows.First(lo, hi)
	if (window == nil || window.Lo <= lo && hi <= window.Hi) && c.undisturbed(m, a) {
		if a.Done = c.Now(a.Rank); window != nil {
			c.keep(m, a)
		}
		return
	}
	for run := range a.Type.Runs(a.Count) {
		one := *a
		one.Addr, one.Count, one.Type = a.Addr+run.Offset, run.Length, datatype.Byte
		c.touch(&one)
	}
}

// undisturbed reports whether a quick look shows that nothing near a loop can race with it.
func (c *Checker) undisturbed(m *memory, a *event.Access) bool {
	k := kindOf(a)
	lo, hi := bounds(a)
	for _, class := range m.classes {
		conflicts := k.conflicts(class.kind)
		within := func(t *tree, most int) bool {
			return t.Overlapping(lo, hi, func(s *span) bool {
				most--
				return most >= 0 && (!conflicts || !live(s.Value) || c.Knows(a.Rank, s.Value.Done))
			})
		}
		if !within(&class.coarse, maxLayered) || conflicts && !within(&class.exact, 4*a.Type.Plan().Moves()) {
			return false
		}
	}
	return true
}

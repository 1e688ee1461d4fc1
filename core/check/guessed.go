package check

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// A recording does not say in which order ranks got their locks, or what their atomics read. So two
// ranks' accesses are a race only if no rank has used either since they last all met.

// tentative has the races since then, each as often as it has happened.
type tentative struct {
	races    []*event.Finding
	meetings int
}

func isBetweenRanks(f *event.Finding) bool {
	return slices.ContainsFunc(f.Related, func(m event.Mention) bool {
		return len(m.Ranks) > 0 && !slices.Equal(m.Ranks, f.Ranks)
	})
}

func (c *Checker) mayBeOrdered(f *event.Finding) bool {
	guessed, _ := c.world.Guessed()
	return guessed && isBetweenRanks(f)
}

func (c *Checker) noteTentative(folded, f *event.Finding) {
	if !c.world.Recorded || !isBetweenRanks(f) {
		return
	}
	if _, meetings := c.world.Guessed(); meetings != c.meetings {
		c.tentative = tentative{meetings: meetings}
	}
	c.races = append(c.races, folded)
}

func (c *Checker) retractTentative() {
	if _, meetings := c.world.Guessed(); meetings == c.meetings {
		for _, f := range c.races {
			c.retract(f, 1)
		}
	}
	c.races = nil
}

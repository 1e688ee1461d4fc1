package native

import (
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file tells the library which loads and stores to report.

func union(a, b libmpi.Watch) libmpi.Watch {
	return libmpi.Watch{Lo: min(a.Lo, b.Lo), Hi: max(a.Hi, b.Hi), Loads: a.Loads | b.Loads}
}

// Watch keeps the mailbox's list exact while it has room. Past that, a range that is too wide only costs time.
func (p *process) Watch(lo, hi int, loads bool, delta int) {
	w := libmpi.Watch{Lo: lo, Hi: hi, Loads: replay.Flag(loads)}
	p.watched[w] += delta
	if p.watched[w] <= 0 {
		delete(p.watched, w)
		p.changed = p.changed || len(p.watched) <= libmpi.MaxWatched
		return
	}
	b := p.box
	if len(p.watched) <= libmpi.MaxWatched || b.NWatched != libmpi.MaxWatched || p.changed {
		p.changed = true
		return
	}
	// With more ranges than the mailbox has room for, the nearest one grows.
	distance := func(other *libmpi.Watch) int { return max(other.Lo-w.Lo, w.Hi-other.Hi) }
	nearest := &b.Watched[0]
	for i := range b.Watched {
		if distance(&b.Watched[i]) < distance(nearest) {
			nearest = &b.Watched[i]
		}
	}
	*nearest = union(*nearest, w)
}

func (p *process) publishWatches() {
	if !p.changed {
		return
	}
	p.changed = false
	list := p.box.Watched[:0]
	for w := range p.watched {
		if n := len(list); n < libmpi.MaxWatched {
			list = append(list, w)
		} else {
			list[n-1] = union(list[n-1], w)
		}
	}
	p.box.NWatched = len(list)
}

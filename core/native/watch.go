package native

import (
	"slices"

	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file tells the library which loads and stores to report.

// watches counts the reasons for each range. The mailbox has room for a few,
// and past those a range grows to hold others, which only costs time.
type watches struct {
	few     []counted
	many    map[libmpi.Watch]int // that did not fit among those
	covers  []libmpi.Watch       // of those
	changed bool                 // since they were put in the mailbox
}

type counted struct {
	libmpi.Watch
	reasons int
}

const (
	maxCovers = 8
	maxFew    = libmpi.MaxWatched - maxCovers
)

func (p *process) Watch(lo, hi int, loads bool, delta int) {
	ws, w := &p.watches, libmpi.Watch{Lo: lo, Hi: hi, Loads: replay.Flag(loads)}
	i := slices.IndexFunc(ws.few, func(c counted) bool { return c.Watch == w })
	switch {
	case i >= 0 && ws.few[i].reasons+delta > 0:
		ws.few[i].reasons += delta
	case i >= 0:
		ws.few, ws.changed = slices.Delete(ws.few, i, i+1), true
	case len(ws.few) < maxFew && delta > 0 && ws.many[w] == 0:
		ws.few, ws.changed = append(ws.few, counted{w, delta}), true
	default:
		ws.countMany(w, delta)
	}
}

func (ws *watches) countMany(w libmpi.Watch, delta int) {
	if ws.many == nil {
		ws.many = map[libmpi.Watch]int{}
	}
	ws.many[w] += delta
	if ws.many[w] <= 0 {
		delete(ws.many, w)
	}
	switch {
	case len(ws.many) == 0:
		ws.covers, ws.changed = nil, true
	case delta < 0:
	case len(ws.covers) < maxCovers:
		ws.covers, ws.changed = append(ws.covers, w), true
	default:
		distance := func(other libmpi.Watch) int { return max(other.Lo-w.Lo, w.Hi-other.Hi) }
		nearest := slices.MinFunc(ws.covers, func(a, b libmpi.Watch) int { return distance(a) - distance(b) })
		ws.covers[slices.Index(ws.covers, nearest)], ws.changed = libmpi.Watch{
			Lo: min(nearest.Lo, w.Lo), Hi: max(nearest.Hi, w.Hi), Loads: nearest.Loads | w.Loads,
		}, true
	}
}

func (p *process) publishWatches() {
	ws := &p.watches
	if !ws.changed {
		return
	}
	for i, c := range ws.few {
		p.box.Watched[i] = c.Watch
	}
	p.box.NWatched, ws.changed = len(ws.few)+copy(p.box.Watched[len(ws.few):], ws.covers), false
}

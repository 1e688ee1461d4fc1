package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// This file tells the sinks who uses which memory.

// access describes a region of this rank's memory for the checker.
func (r *Rank) access(g *mem.Region, mode event.Mode) event.Access {
	site, call := r.place()
	a := event.Access{
		Memory: r.id, Addr: g.Addr, Count: g.Count, Type: g.Type, Mode: mode, Rank: r.id, Site: site, Call: call,
	}
	a.Base = g.Addr
	if g.Block != nil {
		a.In, a.Base = &g.Block.Object, g.Block.Base
	}
	lo, hi := g.Span()
	newest := 0
	r.bases.Overlapping(lo, hi, func(s *interval.Span[*window]) bool {
		if mode == event.Store {
			s.Value.stored = r.site
		}
		if s.Tag > newest {
			a.In, a.Base, newest = &s.Value.Object.Object, s.Lo, s.Tag
		}
		return true
	})
	moveToSegment(&a, g.Block)
	return a
}

// moveToSegment makes an access to shared memory look the same from every rank.
func moveToSegment(a *event.Access, b *mem.Block) {
	if b != nil && b.Segment != 0 {
		a.Memory, a.Addr, a.Base = -b.Segment, a.Addr-b.Base, a.Base-b.Base
	}
}

// use is memory that an unfinished operation reads or writes.
type use struct {
	region *mem.Region
	mode   event.Mode
	number int // 0 once it has ended
	sample *sample
}

// begin starts a use. A blocking call's matters only if something else is going on.
func (r *Rank) begin(g *mem.Region, mode event.Mode, rma bool) use {
	if g.Size() == 0 {
		return use{}
	}
	a := r.access(g, mode)
	a.RMA = rma
	r.watching++
	r.space.Watch(g, mode, 1)
	return use{region: g, mode: mode, number: r.beginUse(&a)}
}

func (r *Rank) end(u *use) {
	if u.number != 0 {
		r.watching--
		r.space.Watch(u.region, u.mode, -1)
		r.endUse(u.number)
		u.number = 0
	}
}

// touchAtOnce reports a region that a call reads or writes at once.
func (r *Rank) touchAtOnce(g *mem.Region, mode event.Mode) {
	if r.watching > 0 {
		u := r.begin(g, mode, false)
		r.end(&u)
	}
}

// near reports whether two regions might overlap.
func near(a, b *mem.Region) bool {
	alo, ahi := a.Span()
	blo, bhi := b.Span()
	return alo < bhi && blo < ahi
}

// maxShown is the most values of a transfer that a recording keeps.
const maxShown = 64

// recordMove describes data that has just arrived in to, for `transfer`.
func (w *World) recordMove(fromRank int, from *mem.Region, toRank int, to *mem.Region) event.Move {
	end := func(rank int, g *mem.Region) event.End {
		e := event.End{Rank: rank, Count: g.Count, Type: g.Type}
		if g.Block != nil {
			e.In, e.Offset = &g.Block.Object, g.Addr-g.Block.Base
		}
		return e
	}
	m := event.Move{From: end(fromRank, from), To: end(toRank, to)}
	m.Elements, _ = to.Type.ElementsIn(min(from.Size(), to.Size()))
	for e := range to.Type.Typemap(to.Count) {
		if len(m.Values) == min(m.Elements, maxShown) {
			break
		}
		data, err := to.Peek(e.Disp, e.Basic.Size)
		if err != nil {
			break
		}
		m.Values = append(m.Values, e.Basic.Format(data))
	}
	m.Values = slices.Clip(m.Values)
	if w.Remote != nil {
		m.Values = w.Remote.LearnValues(m.Values)
	}
	return m
}

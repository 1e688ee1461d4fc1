package datatype

import (
	"cmp"
	"slices"
)

// Overlap finds bytes that two entries of count elements share. Most layouts
// are cleared by their strides alone; the others are listed, up to limit runs.
func (t *Type) Overlap(count, limit int) (shared Run, found bool) {
	if int64(count) <= t.apart.Load() {
		return Run{}, false
	}
	p := t.repeated(count)
	if !p.lattice() {
		var runs []Run
		p.each(0, func(r Run) bool {
			runs = append(runs, r)
			return len(runs) < limit
		})
		slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.Offset, b.Offset) })
		for i := 1; i < len(runs); i++ {
			if end := runs[i-1].Offset + runs[i-1].Length; runs[i].Offset < end {
				return Run{runs[i].Offset, min(runs[i].Length, end-runs[i].Offset)}, true
			}
		}
		if len(runs) >= limit {
			return Run{}, false
		}
	}
	t.apart.Store(int64(count))
	return Run{}, false
}

// lattice reports whether p is nested loops, around ascending runs, in which
// every stride clears all that the shorter ones cover.
func (p *Plan) lattice() bool {
	var loops []Run // stride and count
	for ; p.kind == planLoop; p = p.body {
		loops = append(loops, Run{abs(p.stride), p.count})
	}
	if p.kind == planList {
		return false
	}
	var covered hull
	ascending := p.each(0, func(r Run) bool {
		clear := !covered.set || r.Offset >= covered.hi
		covered.cover(r.Offset, r.Offset+r.Length)
		return clear
	})
	slices.SortFunc(loops, func(a, b Run) int { return cmp.Compare(a.Offset, b.Offset) })
	span := covered.hi - covered.lo
	for _, l := range loops {
		if l.Offset < span {
			return false
		}
		span += l.Offset * (l.Length - 1)
	}
	return ascending
}

package viz

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// Topology draws a Cartesian communicator as its grid.
func Topology(g *event.Grid, columns int) (p Picture) {
	if len(g.Dims) == 0 {
		return nil
	}
	all, planes, last := make([]ticks, len(g.Dims)), 1, len(g.Dims)-1
	for d := last; d >= 0; d-- {
		most := []int{max(2, (columns-8)/(len(fmt.Sprint(slices.Max(g.Ranks)))+2)), maxGridRows, maxPlanes / planes}
		shown := min(g.Dims[d], most[min(last-d, 2)])
		all[d] = ticks{at: event.AllRanks(shown), cut: shown < g.Dims[d]}
		if last-d >= 2 {
			planes *= shown
		}
	}
	p = drawPlanes(all, columns, func(i int) Span {
		place, stride := 0, 1
		for d := last; d >= 0; d-- {
			place, stride, i = place+i%len(all[d].at)*stride, stride*g.Dims[d], i/len(all[d].at)
		}
		return fill(g.Ranks[place]).Ofs("%d", g.Ranks[place])
	})
	legend := "  world ranks, at their coordinates"
	for d, period := range g.Periods {
		switch periodic := period != 0; {
		case periodic && d == last:
			legend += "; ↔ the left and right edges are neighbours"
		case periodic && d == last-1:
			legend += "; ↕ the top and bottom edges are neighbours"
		case periodic:
			legend += fmt.Sprintf("; dimension %d wraps around", d)
		}
	}
	if slices.ContainsFunc(all, func(t ticks) bool { return t.cut }) {
		legend += "; … it goes on beyond what is drawn"
	}
	return append(p, Line{Dim.Of(legend)}.Wrap(columns, 2)...)
}

// Tiles draws each rank's buffer at its place in a grid. Without a shape, a buffer is one row.
func Tiles(name string, g *event.Grid, of func(rank int) *event.Memory, v MemoryView, columns int) (p Picture) {
	const mostInRow, mostLines = 16, 48
	across := g.Dims[len(g.Dims)-1]
	p = Picture{
		{Bold.Of(name), Dim.Ofs("    on the grid of %s", event.Ranks(slices.Sorted(slices.Values(g.Ranks))).Phrase())},
	}
	cut, step := false, tileWidth(g, of, v)+2
	for first := 0; first < len(g.Ranks); first += across {
		if len(p) > mostLines {
			cut = true
			break
		}
		ranks := g.Ranks[first:][:min(across, mostInRow)]
		p.Add()
		if n := len(g.Dims); n > 2 && first%(across*g.Dims[n-2]) == 0 {
			p.Add(Bold.Ofs("plane %d", first/(across*g.Dims[n-2])))
		}
		top := len(p)
		for i, rank := range ranks {
			tile := tileOf(rank, of(rank), v)
			at := i * step
			cut = cut || at+tile.Width() > columns || len(ranks) < across
			if at >= columns {
				break
			}
			for k, line := range tile {
				if top+k == len(p) {
					p.Add()
				}
				p[top+k] = append(p[top+k].Fit(max(at, p[top+k].Width())), line...)
			}
		}
	}
	if cut {
		p.Add(Dim.Of("… it goes on beyond what is drawn"))
	}
	return p.Cut(columns)
}

// tileWidth is the width of the widest of the first tiles.
func tileWidth(g *event.Grid, of func(rank int) *event.Memory, v MemoryView) (widest int) {
	for _, rank := range g.Ranks[:min(len(g.Ranks), MaxGroups)] {
		widest = max(widest, tileOf(rank, of(rank), v).Width())
	}
	return widest
}

func tileOf(rank int, m *event.Memory, v MemoryView) Picture {
	const mostRows, mostCols = 16, 16
	p := Picture{{Bold.Ofs("rank %d", rank)}}
	if m == nil {
		return p
	}
	cols := cmp.Or(v.Cols, v.Count, mostCols)
	values, _, _ := cells(m, min(max(v.Rows, 1), mostRows)*min(cols, 1<<10), nil)
	each := 3
	for _, s := range values {
		each = max(each, width(s.Text)+1)
	}
	for row := range slices.Chunk(values, cols) {
		var line Line
		for _, s := range row[:min(len(row), mostCols)] {
			line = append(line, fill(rank).Of(right(s.Text, each)))
		}
		if len(row) > mostCols {
			line = append(line, fill(rank).Of(" …"))
		}
		p.Add(append(line, fill(rank).Of(" "))...)
	}
	return p
}

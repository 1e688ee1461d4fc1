package viz

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// MemoryView says how to draw buffers and windows.
type MemoryView struct {
	Rows, Cols int // 0 for one row a rank
	Count      int // 0 for as many as is reasonable
	// Changed reports whether a rank's byte has just been written.
	Changed func(rank, offset int) bool
}

// cells reads memory as values. A value that a pending transfer will replace gets a star.
func cells(m *event.Memory, most int, changed func(offset int) bool) (values []Span, cell *datatype.Type, total int) {
	cell = m.CellType()
	step := cell.Extent()
	pending := map[int]bool{}
	for _, run := range m.Pending {
		for i := max(0, run.Offset) / step; i*step < run.Offset+run.Length && i < most; i++ {
			pending[i] = true
		}
	}
	for i, text := range m.Values(most) {
		style := Plain
		switch {
		case pending[i]:
			text, style = text+"*", Warn
		case changed != nil && changed(i*step):
			style = Changed
		case text == "0":
			style = Dim
		}
		values = append(values, style.Of(text))
	}
	return values, cell, m.Size / step
}

// Memories draws one buffer or window as each rank has it.
func Memories(name string, ranks []int, of func(rank int) *event.Memory, v MemoryView, columns int) (p Picture) {
	most := 64
	if v.Count > 0 || v.Rows > 0 {
		most = max(v.Count, min(v.Rows, maxGridRows)*min(v.Cols, 1<<12))
	}
	var cell *datatype.Type
	var total, widest int
	starred, unknown := false, false
	groups := Fold(ranks, func(rank int) ([]Span, string) {
		values, c, n := cells(of(rank), most, func(offset int) bool {
			return v.Changed != nil && v.Changed(rank, offset)
		})
		unknown = unknown || n > 0 && len(values) == 0
		if n >= total {
			cell, total = c, n
		}
		for _, s := range values {
			widest, starred = max(widest, width(s.Text)), starred || s.Style == Warn
		}
		return values, fmt.Sprint(values)
	})
	kind := cell.Name
	if kind == "" {
		kind = "struct"
	}
	p.Add(Bold.Of(name), Dim.Ofs("    %s × %s, %s", number(total), kind, event.Plural(total*cell.Extent(), "byte")))
	hidden := max(0, len(groups)-MaxGroups)
	groups = groups[:len(groups)-hidden]
	if v.Rows > 0 {
		var grids []Picture
		for _, g := range groups {
			grid := matrix(v.Rows, v.Cols, widest, columns, func(i int) Span {
				return append(slices.Clip(g.Value), spaces(0))[min(i, len(g.Value))]
			})
			grids = append(grids, append(Picture{{Bold.Of(g.Ranks.Phrase())}}, grid...))
		}
		p.Join(beside(columns, grids))
	} else {
		p.Join(strips(groups, min(most, total), widest, columns))
	}
	if total > most && v.Rows == 0 {
		p.Add(Dim.Ofs("… %s more: count=N shows N", number(total-most)))
	}
	if unknown {
		p.Add(Dim.Of("the values of an empty row are not known here"))
	}
	if hidden > 0 {
		p.Add(more(hidden, "row")...)
	}
	if starred {
		p.Add(Dim.Of("* an unfinished transfer will write here; see `pending`"))
	}
	return p.Cut(columns)
}

// strips draws a row of values for each group, under their indices, in bands.
func strips(groups []Group[[]Span], n, widest, columns int) (p Picture) {
	labels := 0
	for _, g := range groups {
		labels = max(labels, width(g.Ranks.Phrase()))
	}
	cellWidth := max(widest, len(fmt.Sprint(n-1))) + 1
	if labels+n*(cellWidth+1) < columns {
		cellWidth++
	}
	across := max(1, (columns-labels-1)/cellWidth)
	if across > 4 && across < n {
		across -= across % 4
	}
	for first := 0; first < n; first += across {
		head := Line{spaces(labels + 1)}
		for i := first; i < min(n, first+across); i++ {
			head = append(head, Dim.Of(right(fmt.Sprint(i), cellWidth)))
		}
		p.Add(head...)
		for _, g := range groups {
			line := Line{Cyan.Of(g.Ranks.Phrase())}.Fit(labels + 1)
			for _, s := range g.Value[min(first, len(g.Value)):min(first+across, len(g.Value))] {
				line = append(line, spaces(cellWidth-width(s.Text)), s)
			}
			p.Add(line...)
		}
	}
	return p
}

// places lists where the first n elements of one end of a move lie: as indices, if they are all of one type.
func places(e event.End, n int) (all []string) {
	for entry := range e.Type.Typemap(e.Count) {
		if len(all) == n {
			break
		}
		if at := e.Offset + entry.Disp; e.Type.Leaf() != nil && at%entry.Basic.Size == 0 {
			all = append(all, fmt.Sprintf("[%d]", at/entry.Basic.Size))
		} else {
			all = append(all, fmt.Sprintf("+%d", at))
		}
	}
	return append(all, make([]string, n-len(all))...)
}

func endName(e event.End) string {
	if e.In == nil || e.In.ID == 0 && e.In.Label == "" {
		return fmt.Sprint("rank ", e.Rank)
	}
	return fmt.Sprintf("rank %d %s", e.Rank, e.In)
}

// Moves draws which cells went from where to where, with the values that arrived.
func Moves(title string, moves []event.Move, columns int) (p Picture) {
	p.Join(Line{Bold.Of(title)}.Wrap(columns, 2))
	var pictures []Picture
	for _, m := range moves[:min(len(moves), MaxGroups)] {
		from, to := places(m.From, len(m.Values)), places(m.To, len(m.Values))
		verb := "value"
		if m.Op != "" {
			verb = "after " + m.Op
		}
		rows := [][]Span{{Cyan.Of(endName(m.From))}, {Dim.Of("  ↓ " + verb)}, {Magenta.Of(endName(m.To))}}
		used, shown := max(width(rows[0][0].Text), width(rows[1][0].Text), width(rows[2][0].Text)), 0
		for i, value := range m.Values {
			w := max(len(from[i]), len(to[i]), width(value))
			used += w + 2
			if used > columns-16 {
				break
			}
			rows[0], rows[2] = append(rows[0], Cyan.Of(centre(from[i], w))),
				append(rows[2], Magenta.Of(centre(to[i], w)))
			rows[1], shown = append(rows[1], Bold.Of(centre(value, w))), i+1
		}
		picture := Table(columns-2, rows)
		if shown < m.Elements {
			picture[1] = append(picture[1], Dim.Ofs(" … %s more", number(m.Elements-shown)))
		}
		pictures = append(pictures, picture)
	}
	p.Join(beside(columns-2, pictures).Indent(2))
	if len(moves) > MaxGroups {
		p.Add(more(len(moves)-MaxGroups, "move")...)
	}
	return p.Cut(columns)
}

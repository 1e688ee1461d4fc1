package viz

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

const (
	maxGridRows    = 40
	maxGridEntries = 1 << 17
)

// shape guesses the matrix that a type picks from.
func shape(t *datatype.Type, cell, count int) (rows, cols int) {
	_, hi := t.Span(count)
	cells := max(1, (max(hi, t.UB)+cell-1)/cell)
	cols = min(cells, 16)
	for inner := t; len(inner.Parts) > 0; inner = inner.Parts[0] {
		if i := slices.IndexFunc(inner.Params,
			func(p datatype.Param) bool { return p.Name == "array_of_sizes" || p.Name == "array_of_gsizes" }); i >= 0 {
			sizes := inner.Params[i].Values
			cols = sizes[len(sizes)-1]
			if inner.Params[len(inner.Params)-1].Values[0] == datatype.OrderFortran {
				cols = sizes[0]
			}
			break
		}
		if inner.Combiner == datatype.Vector && inner.Params[2].Values[0] > 0 {
			cols = max(1, inner.Params[2].Values[0]*inner.Parts[0].Extent()/cell)
			break
		}
	}
	return (cells + cols - 1) / cols, cols
}

// grid draws count elements in a row-major matrix of their basic type.
func grid(t *datatype.Type, v TypeView, columns int) (p Picture) {
	if t.Leaf() == nil {
		return Text(Warn, "a grid needs a type whose elements are all of one basic type")
	}
	cell := t.Leaf().Size
	if v.Rows == 0 {
		v.Rows, v.Cols = shape(t, cell, v.Count)
	}
	taken, outside, seen, order, last, widest := map[int]Span{}, 0, 0, 0, 0, 2
	for e := range t.Typemap(v.Count) {
		if e.Element != last {
			order, last = 0, e.Element
		}
		label := fmt.Sprint(order)
		if v.Count > 1 {
			label = string(rune('A'+e.Element%26)) + label
		}
		switch i := e.Disp / cell; {
		case e.Disp < 0 || e.Disp%cell != 0 || i/v.Cols >= v.Rows:
			outside++
		case i/v.Cols >= maxGridRows || i%v.Cols > columns:
		case taken[i].Text != "":
			taken[i] = clash.Of("✗")
		default:
			taken[i], widest = fill(e.Element).Of(label), max(widest, len(label))
		}
		order, seen = order+1, seen+1
		if seen == maxGridEntries {
			break
		}
	}
	p = matrix(v.Rows, v.Cols, widest, columns, func(i int) Span {
		if s, ok := taken[i]; ok {
			return s
		}
		return Dim.Of("·")
	})
	legend := "numbers: the order in which they are sent"
	if v.Count > 1 {
		legend = "A, B, …: element 0, element 1, …; " + legend
	}
	p.Join(Line{Dim.Of("  " + legend)}.Wrap(columns, 2))
	if outside > 0 {
		p.Join(Line{Warn.Ofs("  ⚠ %s outside this grid, or between its cells",
			event.Plural(outside, "value"))}.Wrap(columns, 2))
	}
	if seen == maxGridEntries {
		p.Add(Dim.Ofs("  only the first %s values are placed", number(seen)))
	}
	return p
}

// matrix draws cells with their row and column numbers, as many as fit.
func matrix(rows, cols, cellWidth, columns int, cell func(i int) Span) (p Picture) {
	margin := len(fmt.Sprint(min(rows, maxGridRows)-1)) + 2
	cellWidth = max(cellWidth, len(fmt.Sprint(min(cols, columns/3)-1))) + 2
	shown := min(cols, max(1, (columns-margin-2)/cellWidth))
	head := Line{spaces(margin)}
	for c := range shown {
		head = append(head, Dim.Of(right(fmt.Sprint(c), cellWidth)))
	}
	if shown < cols {
		head = append(head, Dim.Of(" …"))
	}
	p.Add(head...)
	for r := range min(rows, maxGridRows) {
		line := Line{Dim.Of(right(fmt.Sprint(r), margin))}
		for c := range shown {
			s := cell(r*cols + c)
			if s.Style.filled() {
				s.Text = right(s.Text, cellWidth-1)
			}
			line = append(line, spaces(cellWidth-width(s.Text)), s)
		}
		p.Add(line...)
	}
	if rows > maxGridRows {
		p.Add(Dim.Ofs("  … %s more", event.Plural(rows-maxGridRows, "row")))
	}
	return p
}

// Compare says whether two signatures match, and marks the first element that does not.
func Compare(a, b event.Layer, columns int) Picture {
	na, nb := a.Count*a.Type.Elements, b.Count*b.Type.Elements
	verdict := Good.Ofs("the signatures match: %s", event.Plural(na, "element"))
	if i := datatype.Mismatch(a.Type, a.Count, b.Type, b.Count); i >= 0 {
		verdict = Bad.Ofs("the signatures differ at element %s: %s against %s", number(i), a.Type.ElementAt(i).Name,
			b.Type.ElementAt(i).Name)
	} else if na != nb {
		shorter, longer := a, b
		if nb < na {
			shorter, longer = b, a
		}
		verdict = Warn.Ofs("the signatures match for %s, where %s ends: it can be received as %s, but not the reverse",
			event.Plural(min(na, nb), "element"), shorter.Label, longer.Label)
	}
	return append(Line{verdict}.Wrap(columns, 2), signatures(a, b, columns)...)
}

// signatures sets two signatures side by side, around their first difference.
func signatures(a, b event.Layer, columns int) Picture {
	const before, shown = 3, 6
	na, nb := a.Count*a.Type.Elements, b.Count*b.Type.Elements
	at := datatype.Mismatch(a.Type, a.Count, b.Type, b.Count)
	if at < 0 && na != nb {
		at = min(na, nb)
	}
	rows := [][]Span{{Dim.Of("  element")}, {Plain.Of("  " + a.Label)}, {Plain.Of("  " + b.Label)}, {spaces(0)}}
	for i := max(0, at-before); i < max(na, nb) && len(rows[0]) <= shown; i++ {
		style, mark := Blue, ""
		if i == at {
			style, mark = Bad, "▲"
		}
		rows[0], rows[3] = append(rows[0], Dim.Of(number(i))), append(rows[3], Bad.Of(mark))
		for k, l := range []event.Layer{a, b} {
			name := "—"
			if i < l.Count*l.Type.Elements {
				name = short(l.Type.ElementAt(i))
			}
			rows[k+1] = append(rows[k+1], style.Of(name))
		}
	}
	for k, text := range []string{"", number(na) + " in all", number(nb) + " in all", ""} {
		rows[k] = append(rows[k], Dim.Of(text))
	}
	if at < 0 {
		rows = rows[:3]
	}
	return Table(columns, rows)
}

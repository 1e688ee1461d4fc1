package viz

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// block is some values of one buffer, which came from one rank or go to one.
type block struct {
	offset, elements int
	values           []string
	style            Style
}

// Collective draws what each rank gave to a collective and what it got. Ranks is how many took part.
func Collective(title string, moves []event.Move, ranks, columns int) (p Picture) {
	sent, received, op := map[int][]block{}, map[int][]block{}, moves[0].Op
	each := 1
	add := func(side map[int][]block, end event.End, b block) {
		b.offset = end.Offset
		if slices.ContainsFunc(side[end.Rank], func(old block) bool { return old.offset == b.offset }) {
			return
		}
		side[end.Rank] = append(side[end.Rank], b)
		for _, value := range b.values {
			each = max(each, width(value))
		}
	}
	for _, m := range moves {
		given := block{elements: m.Elements, values: m.Values, style: fill(m.From.Rank)}
		taken := given
		if op != "" {
			given.values, given.elements, taken.style = m.Inputs, m.From.Count*m.From.Type.Elements, Bold
		}
		add(sent, m.From, given)
		add(received, m.To, taken)
	}
	var rows event.Ranks
	for _, side := range []map[int][]block{sent, received} {
		for _, rank := range slices.Sorted(maps.Keys(side))[:min(len(side), MaxGroups)] {
			rows = rows.With(rank)
		}
	}
	arrow, heads, legend := "  →  ", [2]string{"sent", "received"}, "values keep the colour of the rank that sent them"
	if op != "" {
		arrow, heads = "  ─"+op+"→  ", [2]string{"inputs", "result"}
		legend = "the inputs are combined position by position, down the ranks"
	}
	labels := width(event.Ranks{rows[len(rows)-1]}.Phrase()) + 2
	room, left := max(8, (columns-labels-width(arrow)-3)/2), len(heads[0])
	for _, rank := range rows {
		left = max(left, drawBlocks(sent[rank], each, room).Width())
	}
	p = Line{Bold.Of(title)}.Wrap(columns, 2)
	p.Add(append(Line{spaces(labels + 3), Dim.Of(heads[0])}.Fit(labels+3+left+width(arrow)), Dim.Of(heads[1]))...)
	for _, rank := range rows {
		line := Line{spaces(2), fill(rank).Of(centre(event.Ranks{rank}.Phrase(), labels)), spaces(1)}
		line = append(line, drawBlocks(sent[rank], each, room).Fit(left)...)
		if received[rank] != nil {
			line = append(line, Dim.Of(arrow))
			line = append(line, drawBlocks(received[rank], each, columns-line.Width())...)
		}
		p.Add(line...)
	}
	if ranks > MaxGroups {
		legend += "; of " + number(ranks) + " ranks only these are drawn: `@RANKS` picks others"
	}
	return append(p.Cut(columns), Line{Dim.Of("  " + legend)}.Wrap(columns, 2)...)
}

// drawBlocks draws a buffer's blocks in the order of their places. Each gets its share of the room.
func drawBlocks(blocks []block, each, room int) (l Line) {
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(a.offset, b.offset) })
	for i, b := range blocks {
		if i > 0 {
			l = append(l, Dim.Of("│"))
		}
		shown := len(b.values)
		if fit := (room/len(blocks) - 2) / (each + 1); b.elements > fit {
			shown = min(shown, max(1, fit-1))
		}
		text := ""
		for _, value := range b.values[:shown] {
			text += right(value, each+1)
		}
		if len(b.values) == 0 {
			text = " " + event.Plural(b.elements, "value")
		} else if shown < b.elements {
			text += " …"
		}
		l = append(l, b.style.Of(text+" "))
	}
	return l.Cut(room)
}

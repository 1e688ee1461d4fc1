package viz

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
)

// block is some values of one buffer, which came from one rank or go to one.
type block struct {
	offset, end, elements int
	values                []string
	style                 Style
}

// Collective draws what each rank gave to a collective and what it got, in a world of so many ranks.
// Groups that have exchanged nothing with each other are drawn apart.
func Collective(title string, moves []event.Move, ranks, columns int) Picture {
	const mostGroups = 4
	p, groups := Line{Bold.Of(title)}.Wrap(columns, 2), connected(moves)
	for _, group := range groups[:min(len(groups), mostGroups)] {
		p.Join(exchange(group, columns))
	}
	legend := "values keep the colour of the rank that sent them"
	switch {
	case moves[0].Prefix:
		legend = "each result combines the inputs of the communicator's earlier ranks, position by position"
	case slices.ContainsFunc(moves, func(m event.Move) bool { return m.Skipped > 0 }):
		legend = "the inputs are combined position by position, and each rank gets its part of that"
	case moves[0].Op != "":
		legend = "the inputs are combined position by position"
	}
	if strings.Contains(p.String(), "┆") {
		legend += "; ┆ skips part of the buffer"
	}
	if ranks > MaxGroups || len(groups) > mostGroups {
		legend += "; of " + number(ranks) + " ranks only these are drawn: `@RANKS` picks others"
	}
	return append(p, Line{Dim.Of("  " + legend)}.Wrap(columns, 2)...)
}

// connected parts moves into groups that have no rank in common.
func connected(moves []event.Move) (groups [][]event.Move) {
	joined := map[int]int{}
	root := func(rank int) int {
		for next, ok := joined[rank]; ok; next, ok = joined[rank] {
			rank = next
		}
		return rank
	}
	for _, m := range moves {
		if a, b := root(m.From.Rank), root(m.To.Rank); a != b {
			joined[max(a, b)] = min(a, b)
		}
	}
	byRoot := map[int][]event.Move{}
	for _, m := range moves {
		byRoot[root(m.From.Rank)] = append(byRoot[root(m.From.Rank)], m)
	}
	for _, first := range slices.Sorted(maps.Keys(byRoot)) {
		groups = append(groups, byRoot[first])
	}
	return groups
}

func exchange(moves []event.Move, columns int) (p Picture) {
	sent, received, op := map[int][]block{}, map[int][]block{}, moves[0].Op
	each := 1
	add := func(side map[int][]block, end event.End, b block) {
		b.offset, b.end = end.Offset, end.Offset+end.Count*end.Type.Extent()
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
	arrow, heads := "  →  ", [2]string{"sent", "received"}
	if op != "" {
		arrow, heads = "  ─"+op+"→  ", [2]string{"inputs", "result"}
	}
	labels := width(event.Ranks{rows[len(rows)-1]}.Phrase()) + 2
	room, left := max(8, (columns-labels-width(arrow)-3)/2), len(heads[0])
	for _, rank := range rows {
		left = max(left, drawBlocks(sent[rank], each, room).Width())
	}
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
	return p.Cut(columns)
}

// drawBlocks draws a buffer's blocks in the order of their places. Each gets its share of the room.
func drawBlocks(blocks []block, each, room int) (l Line) {
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(a.offset, b.offset) })
	for i, b := range blocks {
		before := l
		if i > 0 && blocks[i-1].end < b.offset {
			l = append(l, Warn.Of("┆"))
		} else if i > 0 {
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
		if i > 0 && l.Width()+min(len(blocks)-1-i, 1)*len(" +99") > room {
			return append(before, Dim.Ofs(" +%d", len(blocks)-i))
		}
	}
	return l
}

package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// box is one cell of a byte map.
type box struct {
	lo, hi       int
	label, order string
	style        Style
	gap          bool
	width        int
}

const (
	maxBoxes    = 24 // of data, before the rest is folded
	foldedBoxes = 3  // of those are shown then
	spellOut    = 4  // so many neighbours of one type get a box each
)

// item is some neighbouring elements, and the place of the first in the order of sending.
type item struct {
	datatype.Entry
	first int
}

func (i item) end() int { return i.Disp + i.N*i.Basic.Size }

// items lists what a byte map shows of one element, and counts the basic elements that it leaves out.
func items(t *datatype.Type) (shown []item, rest int) {
	n := 0
	for e := range t.Stretches(1) {
		if e.N > spellOut {
			shown = append(shown, item{e, n})
		}
		for i := 0; i < e.N && e.N <= spellOut; i++ {
			shown = append(shown, item{datatype.Entry{Basic: e.Basic, Disp: e.Disp + i*e.Basic.Size, N: 1}, n + i})
		}
		n += e.N
		if len(shown) > maxBoxes {
			return shown[:foldedBoxes], t.Elements - shown[foldedBoxes].first
		}
	}
	return shown, 0
}

// boxes cuts the line of bytes wherever an item or a bound starts or ends.
func boxes(t *datatype.Type) (all []box, ordered bool) {
	shown, rest := items(t)
	cuts := []int{t.LB, t.UB, t.TrueLB, t.TrueUB, 0}
	lo, hi := t.TrueUB, t.TrueLB
	for _, i := range shown {
		cuts, lo, hi = append(cuts, i.Disp, i.end()), min(lo, i.Disp), max(hi, i.end())
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var kinds []*datatype.Type
	for k := range len(cuts) - 1 {
		b := box{lo: cuts[k], hi: cuts[k+1], style: Dim}
		over := slices.DeleteFunc(slices.Clone(shown), func(i item) bool { return i.Disp > b.lo || i.end() < b.hi })
		next := slices.IndexFunc(shown, func(i item) bool { return i.Disp == b.hi })
		switch {
		case len(over) > 1:
			b.label, b.style, b.order = fmt.Sprintf("✗%d", len(over)), Bad,
				fmt.Sprintf("%d,%d", over[0].first, over[1].first)
		case len(over) == 1:
			i := over[0]
			if !slices.Contains(kinds, i.Basic) {
				kinds = append(kinds, i.Basic)
			}
			b.label, b.style, b.order = short(i.Basic), hue(slices.Index(kinds, i.Basic)),
				fmt.Sprint(i.first+(b.lo-i.Disp)/i.Basic.Size)
			if n := (b.hi - b.lo) / i.Basic.Size; n > 1 {
				b.label += " × " + number(n)
			} else if n == 0 && b.lo > i.Disp {
				b.label, b.order = "…", "" // a bound cuts through it
			}
		case rest > 0 && b.lo >= t.TrueLB && b.hi <= t.TrueUB && (b.lo >= hi || b.hi <= lo):
			b.label, b.style, rest = "… "+number(rest)+" more", Plain, 0
		case b.lo >= t.TrueUB && b.hi == t.UB && !t.StickyUB && t.Size > 0,
			next >= 0 && t.Base == nil && b.lo > t.TrueLB && b.hi-b.lo < shown[next].Basic.Align &&
				b.hi%shown[next].Basic.Align == 0:
			b.label = "pad"
		default:
			b.gap = true
		}
		all = append(all, b)
	}
	return all, slices.IsSortedFunc(shown, func(a, b item) int { return cmp.Compare(a.Disp, b.end()) })
}

// size gives boxes the widths of their bytes, as far as there is room.
func size(all []box, columns int) {
	for _, perByte := range []float64{2, 1, 0.5, 0.25, 0.125, 0} {
		total := 1
		for i := range all {
			b := &all[i]
			b.width = max(width(b.label), width(b.order), len(fmt.Sprint(b.lo)),
				int(min(float64(b.hi-b.lo)*perByte, 24))-1)
			total += b.width + 1
		}
		if total <= columns && (perByte < 2 || total < 40) {
			return
		}
	}
}

// byteMap draws one element as a strip of boxes, in bands as wide as there is room.
func byteMap(t *datatype.Type, count, columns int) (p Picture) {
	const margin = 2
	all, ordered := boxes(t)
	if len(all) == 0 {
		return Text(Dim, "  no data, and no extent")
	}
	room := columns - margin - len(fmt.Sprint(all[len(all)-1].hi))
	size(all, room)
	marks := map[int][]string{}
	for _, m := range []struct {
		at   int
		name string
		show bool
	}{
		{t.LB, "lb", true}, {t.UB, "ub", true}, {t.TrueLB, "true lb", t.TrueLB != t.LB},
		{t.TrueUB, "true ub", t.TrueUB != t.UB},
		{0, "buffer", t.LB != 0 && t.TrueLB != 0},
	} {
		if m.show {
			marks[m.at] = append(marks[m.at], m.name)
		}
	}
	for len(all) > 0 {
		n, used := 1, all[0].width+2
		for ; n < len(all) && used+all[n].width+1 <= room; n++ {
			used += all[n].width + 1
		}
		p.Join(band(all[:n], !ordered, marks, columns-margin).Indent(margin))
		all = all[n:]
	}
	if !ordered {
		p.Add(Dim.Of("  the second row is the order of sending"))
	}
	if count > 1 {
		p.Join(Line{Dim.Ofs("  element #1 starts one extent on, at byte %s", number(t.LB+t.Extent()))}.Wrap(columns, 2))
	}
	return p
}

// band draws some boxes, and takes the marks that it shows out of the map.
func band(all []box, orders bool, marks map[int][]string, columns int) Picture {
	var ruler string
	var top, bottom []string
	labels, order := Line{Dim.Of("│")}, Line{Dim.Of("│")}
	var notes Picture
	mark := func(at, column int) {
		names := marks[at]
		delete(marks, at)
		if names == nil {
			return
		}
		style, text := Magenta, "▲ "+strings.Join(names, ", ")
		if len(names[0]) > 2 {
			style, text = Dim, "△ "+strings.Join(names, ", ")
		}
		if column+width(text) > columns {
			text = text[len("▲ "):] + " " + text[:len("▲")]
			column = max(0, column-width(text)+1)
		}
		row := slices.IndexFunc(notes, func(l Line) bool { return l.Width() < column })
		if row < 0 {
			row, notes = len(notes), append(notes, nil)
		}
		notes[row] = append(notes[row].Fit(column), style.Of(text))
	}
	for _, b := range all {
		mark(b.lo, len(ruler))
		ruler += fmt.Sprintf("%-*d", b.width+1, b.lo)
		if b.gap {
			b.label = strings.Repeat(" ·", b.width)
			b.label = string([]rune(b.label)[1-min(1, b.width-1):][:b.width])
		}
		rule := strings.Repeat("─", b.width)
		top, bottom = append(top, rule), append(bottom, rule)
		labels = append(labels, b.style.Of(centre(b.label, b.width)), Dim.Of("│"))
		order = append(order, Plain.Of(centre(b.order, b.width)), Dim.Of("│"))
	}
	end := all[len(all)-1].hi
	mark(end, len(ruler))
	p := Picture{{Dim.Ofs("%s%d", ruler, end)}, {Dim.Of("┌" + strings.Join(top, "┬") + "┐")}, labels}
	if orders {
		p.Add(order...)
	}
	p.Add(Dim.Of("└" + strings.Join(bottom, "┴") + "┘"))
	return append(p, notes...)
}

// maxLanes is the most elements that are drawn one above the other.
const maxLanes = 6

// elements draws where each of count elements lies, in memory of some size if that is not 0.
func elements(t *datatype.Type, count, offset, size, columns int) Picture {
	var layers []event.Layer
	for i := range min(count, maxLanes) {
		if i == maxLanes-1 {
			i = count - 1
		}
		layers = append(layers, event.Layer{Label: "#" + number(i), Type: t, Count: 1, Offset: offset + i*t.Extent()})
	}
	return lanes(layers, size, columns)
}

// maxLaneRuns is the most runs of one layer that are looked at; beyond, it is drawn as solid.
const maxLaneRuns = 1 << 12

// lanes draws layers over one line of bytes. It marks what two of them share, and what lies outside size.
func lanes(layers []event.Layer, size, columns int) (p Picture) {
	lo, hi, labels := 0, size, 0
	runs := make([][]datatype.Run, len(layers))
	for i, l := range layers {
		from, to := l.Type.Span(l.Count)
		if i == 0 && size == 0 && (l.Offset+from > 256 || l.Offset+from < -256) {
			lo, hi = l.Offset+from, l.Offset+to
		}
		lo, hi, labels = min(lo, l.Offset+from), max(hi, l.Offset+to), max(labels, width(Clean(l.Label)))
		for run := range l.Type.Runs(l.Count) {
			runs[i] = append(runs[i], datatype.Run{Offset: l.Offset + run.Offset, Length: run.Length})
			if len(runs[i]) > maxLaneRuns {
				runs[i] = []datatype.Run{{Offset: l.Offset + from, Length: to - from}}
				break
			}
		}
	}
	labels = min(labels, 20)
	room, step := max(8, columns-labels-4-len(fmt.Sprint(hi))), 1
	for (hi-lo)/step >= room {
		step *= 2
	}
	cells := (hi - lo + step - 1) / step
	shared := sharedCells(runs, lo, step)
	ruler := ""
	for c := 0; c <= cells; c += 8 {
		if text := fmt.Sprint(lo + c*step); len(ruler) <= c {
			ruler += strings.Repeat(" ", c-len(ruler)) + text + " "
		}
	}
	p.Add(spaces(labels+4), Dim.Of(ruler))
	legend := ""
	for i, l := range layers {
		line := append(append(Line{spaces(2)}, Line{Plain.Of(l.Label)}.Fit(labels)...), spaces(2))
		row := slices.Repeat(Line{Dim.Of("·")}, cells)
		for _, run := range runs[i] {
			for c := (run.Offset - lo) / step; c <= (run.Offset+run.Length-1-lo)/step; c++ {
				switch at := lo + c*step; {
				case size > 0 && (at >= size || at < 0 || at+step > size && run.Offset+run.Length > size):
					row[c], legend = Bad.Of("✗"), fmt.Sprintf("✗ outside the %s", event.Plural(size, "byte"))
				case shared[c]:
					row[c], legend = Bad.Of("✗"), "✗ shared bytes"
				default:
					row[c] = hue(i).Of("█")
				}
			}
		}
		p.Add(append(line, row...)...)
	}
	if step > 1 {
		legend = strings.TrimSuffix(fmt.Sprintf("a column is %s bytes; %s", number(step), legend), "; ")
	}
	if legend != "" {
		p.Add(spaces(labels+4), Dim.Of(legend))
	}
	return p.Cut(columns)
}

// sharedCells finds the columns in which two runs have a byte in common.
func sharedCells(layers [][]datatype.Run, lo, step int) map[int]bool {
	all := slices.Concat(layers...)
	slices.SortFunc(all, func(a, b datatype.Run) int { return cmp.Compare(a.Offset, b.Offset) })
	shared, reach := map[int]bool{}, lo
	for _, run := range all {
		if end := min(reach, run.Offset+run.Length); run.Offset < end {
			for c := (run.Offset - lo) / step; c <= (end-1-lo)/step; c++ {
				shared[c] = true
			}
		}
		reach = max(reach, run.Offset+run.Length)
	}
	return shared
}

package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/datatype"
)

// box is one cell of a byte map.
type box struct {
	lo, hi       int
	label, order string
	field        string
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
			b.label, b.style, b.order = fmt.Sprintf("✗%d", len(over)), clash,
				fmt.Sprintf("%d,%d", over[0].first, over[1].first)
		case len(over) == 1:
			i := over[0]
			if !slices.Contains(kinds, i.Basic) {
				kinds = append(kinds, i.Basic)
			}
			b.label, b.style, b.order = short(i.Basic), fill(slices.Index(kinds, i.Basic)),
				fmt.Sprint(i.first+(b.lo-i.Disp)/i.Basic.Size)
			b.field = Clean(t.FieldAt(b.lo))
			if n := (b.hi - b.lo) / i.Basic.Size; n > 1 {
				if last := Clean(t.FieldAt(b.hi - 1)); last != b.field {
					b.field += "…" + last
				}
				b.label += " × " + number(n)
			} else if n == 0 && b.lo > i.Disp {
				b.label, b.order = "…", "" // a bound cuts through it
			}
		case rest > 0 && b.lo >= t.TrueLB && b.hi <= t.TrueUB && (b.lo >= hi || b.hi <= lo):
			b.label, b.style, rest = "… "+number(rest)+" more", Plain, 0
		case b.lo >= t.TrueUB && b.hi == t.UB && !t.StickyUB && t.Size > 0,
			next >= 0 && t.Base == nil && b.lo > t.TrueLB && b.hi-b.lo < shown[next].Basic.Align &&
				b.hi%shown[next].Basic.Align == 0:
			b.label, b.style = "pad", padding
		default:
			b.gap = true
		}
		all = append(all, b)
	}
	return all, slices.IsSortedFunc(shown, func(a, b item) int { return cmp.Compare(a.Disp, b.end()) })
}

// least is the width that a box needs for its words.
func (b box) least() int {
	return max(width(b.label), width(b.order), width(b.field), len(fmt.Sprint(b.lo)))
}

// widestFigure is the most columns of a byte map that is to scale.
const widestFigure = 240

// scale makes every box as wide as its bytes, and reports whether that fits a figure.
func scale(all []box) bool {
	unit := 0
	for _, b := range all {
		for rest := b.hi - b.lo; rest > 0; {
			unit, rest = rest, unit%rest
		}
	}
	perUnit, units := 1, (all[len(all)-1].hi-all[0].lo)/unit
	for _, b := range all {
		perUnit = max(perUnit, b.least()/((b.hi-b.lo)/unit)+1)
	}
	if units > widestFigure/perUnit {
		return false
	}
	for i, b := range all {
		all[i].width = (b.hi-b.lo)/unit*perUnit - 1
	}
	return true
}

// size gives boxes the widths of their bytes, as far as there is room.
func size(all []box, columns int) {
	for _, perByte := range []float64{2, 1, 0.5, 0.25, 0.125, 0} {
		total := 1
		for i := range all {
			b := &all[i]
			b.width = max(b.least(), int(min(float64(b.hi-b.lo)*perByte, 24))-1)
			total += b.width + 1
		}
		if total <= columns && (perByte < 2 || total < 40) {
			return
		}
	}
}

// byteMap draws one element as a strip of boxes, in bands as wide as there is room.
func byteMap(t *datatype.Type, v TypeView, columns int) (p Picture) {
	const margin = 2
	all, ordered := boxes(t)
	if len(all) == 0 {
		return Text(Dim, "  no data, and no extent")
	}
	room := columns - margin - len(fmt.Sprint(all[len(all)-1].hi))
	scaled := v.Figure && scale(all)
	if scaled {
		room, columns = 2*widestFigure, 2*widestFigure
	} else {
		size(all, room)
	}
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
	if v.Figure && !scaled {
		p.Add(Dim.Of("  not to scale: the sizes differ too much"))
	}
	if v.Count > 1 {
		p.Join(Line{Dim.Ofs("  element #1 starts one extent on, at byte %s", number(t.LB+t.Extent()))}.Wrap(columns, 2))
	}
	return p
}

// band draws some boxes, and takes the marks that it shows out of the map.
func band(all []box, orders bool, marks map[int][]string, columns int) Picture {
	var ruler string
	var top, bottom []string
	labels, order, fields := Line{Dim.Of("│")}, Line{Dim.Of("│")}, Line{Dim.Of("│")}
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
		order = append(order, b.style.Of(centre(b.order, b.width)), Dim.Of("│"))
		fields = append(fields, b.style.Of(centre(b.field, b.width)), Dim.Of("│"))
	}
	end := all[len(all)-1].hi
	mark(end, len(ruler))
	p := Picture{{Dim.Ofs("%s%d", ruler, end)}, {Dim.Of("┌" + strings.Join(top, "┬") + "┐")}, labels}
	if slices.ContainsFunc(all, func(b box) bool { return b.field != "" }) {
		p = slices.Insert(p, len(p)-1, fields)
	}
	if orders {
		p.Add(order...)
	}
	p.Add(Dim.Of("└" + strings.Join(bottom, "┴") + "┘"))
	return append(p, notes...)
}

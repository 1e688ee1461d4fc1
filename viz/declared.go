package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/event"
)

// This file draws a declared type over the datatype that does not fit it.

// segment is some bytes of one row.
type segment struct {
	lo, hi      int
	label, note string
	style       Style
}

// maxSegments is the most that a row has, around the mismatch.
const maxSegments = 5

// declaredRow lists the parts of the declared values from one offset to another.
func declaredRow(t *ctype.Type, lo, hi int) (row []segment) {
	for base := lo - lo%t.Size; base < hi && len(row) < 4*maxSegments; base += t.Size {
		if t.Kind != ctype.Struct {
			row = append(row, segment{lo: base, hi: base + t.Size, label: t.Name, style: Cyan})
			continue
		}
		end := base
		for _, f := range t.Fields {
			if at := base + f.Offset; at > end {
				row = append(row, segment{lo: end, hi: at, label: "pad", style: Dim})
			} else if at < end {
				continue // a bit-field
			}
			end = base + f.Offset + f.Type.Size
			row = append(row, segment{base + f.Offset, end, cmp.Or(f.Name, "base"), f.Type.Name, Cyan})
		}
		if end < base+t.Size {
			row = append(row, segment{lo: end, hi: base + t.Size, label: "pad", style: Dim})
		}
	}
	return slices.DeleteFunc(row, func(s segment) bool { return s.hi <= lo || s.lo >= hi || s.lo == s.hi })
}

// datatypeRow lists the elements between two offsets.
func datatypeRow(m *ctype.Mismatch, l event.Layer, lo, hi int) (row []segment) {
	const searched = 1 << 14
	n := 0
	for e := range l.Type.Typemap(l.Count) {
		s := segment{lo: m.Start + e.Disp, hi: m.Start + e.Disp + e.Basic.Size, label: short(e.Basic), style: Plain}
		if e.Disp == m.Disp {
			s.style = Bad
		}
		overlaps := func(old segment) bool { return old.lo < s.hi && s.lo < old.hi }
		if s.lo >= lo && s.lo < hi && !slices.ContainsFunc(row, overlaps) {
			row = append(row, s)
		}
		n++
		if n == searched {
			break
		}
	}
	slices.SortFunc(row, func(a, b segment) int { return a.lo - b.lo })
	return row
}

// around keeps so many segments on either side of an offset.
func around(row []segment, offset, each int) []segment {
	i := max(0, slices.IndexFunc(row, func(s segment) bool { return s.hi > offset }))
	return row[max(0, i-each):min(len(row), i+each+1)]
}

// columnsOf gives each offset at which a segment starts or ends a column, so that all labels have room.
func columnsOf(rows ...[]segment) (cuts []int, column map[int]int) {
	all := slices.Concat(rows...)
	for _, s := range all {
		cuts = append(cuts, s.lo, s.hi)
	}
	slices.Sort(cuts)
	cuts, column = slices.Compact(cuts), map[int]int{}
	for i := 1; i < len(cuts); i++ {
		at := column[cuts[i-1]] + max(4, len(fmt.Sprint(cuts[i-1]))+1, min(cuts[i]-cuts[i-1], 8))
		for _, s := range all {
			if s.hi == cuts[i] {
				at = max(at, column[s.lo]+max(width(Clean(s.label)), width(Clean(s.note)))+1)
			}
		}
		column[cuts[i]] = at
	}
	return cuts, column
}

func drawRow(row []segment, column map[int]int) (boxes, notes Line) {
	for _, s := range row {
		if gap := column[s.lo] - boxes.Width(); gap > 0 {
			boxes = append(boxes, Dim.Of(string([]rune(strings.Repeat(" ·", gap))[:gap])))
		}
		if boxes.Width() == column[s.lo] {
			boxes = append(boxes, Dim.Of("│"))
		}
		room := column[s.hi] - column[s.lo] - 1
		boxes = append(boxes, s.style.Of(centre(Clean(s.label), room)), Dim.Of("│"))
		notes = append(notes.Fit(column[s.lo]+1), Dim.Of(centre(Clean(s.note), room)))
	}
	return boxes, notes
}

func declared(m *ctype.Mismatch, l event.Layer, columns int) (p Picture) {
	const mostLabel = 18
	at, size := m.Start+m.Disp, m.Declared.Size
	lo, hi := at-at%size, at-at%size+max(size, m.Basic.Size)
	if m.Declared.Kind != ctype.Struct {
		hi = max(hi, min(lo+2*max(size, m.Basic.Size), m.Start+l.Type.TrueUB+(l.Count-1)*l.Type.Extent()))
	}
	margin := min(mostLabel, max(width(Clean(m.Declared.Name)), width(Clean(l.Label)))) + 4
	var top, bottom []segment
	var cuts []int
	var column map[int]int
	for each := maxSegments; each >= 0; each-- {
		top = around(declaredRow(m.Declared, max(lo, 0), hi), at, each)
		if len(top) > 0 {
			bottom = around(datatypeRow(m, l, top[0].lo, top[len(top)-1].hi), at, each)
		}
		cuts, column = columnsOf(top, bottom)
		if len(cuts) == 0 || margin+column[cuts[len(cuts)-1]]+4 <= columns {
			break
		}
	}
	var ruler Line
	for _, cut := range cuts {
		ruler = append(ruler.Fit(column[cut]), Dim.Ofs("%d", cut))
	}
	add := func(label string, line Line) {
		p.Add(slices.Concat(Line{spaces(2)}, Line{Plain.Of(label)}.Fit(margin-4), Line{spaces(2)}, line)...)
	}
	boxes, notes := drawRow(top, column)
	add("", ruler)
	add(m.Declared.Name, boxes)
	if m.Declared.Kind == ctype.Struct {
		add("", notes)
	}
	boxes, _ = drawRow(bottom, column)
	add(l.Label, boxes)
	p = p.Cut(columns)
	indent := max(0, min(margin+column[at]+1, columns-2))
	text := mismatchText(m)
	if before := indent - width(text) - 1; indent+width(text)+2 > columns && before >= 0 {
		return append(p, Line{spaces(before), Bad.Of(text + " ▲")})
	}
	return append(p, Line{spaces(indent), Bad.Of("▲ " + text)}.Cut(columns))
}

func mismatchText(m *ctype.Mismatch) string {
	switch {
	case m.On == nil:
		return m.Basic.Name + " on padding"
	case m.Inside:
		return m.Basic.Name + " in the middle of " + m.On.Name
	}
	return m.Basic.Name + " on " + m.On.Name
}

package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// Share is one rank's part of an array.
type Share struct {
	Rank int
	Axes []datatype.Axis
}

// Shares returns what the ranks' types take of one array. It is nil unless they are different parts of one.
func Shares(ranks []int, of func(rank int) *datatype.Type) (shares []Share) {
	var first *datatype.Type
	differ := false
	for _, rank := range ranks {
		if of(rank) == nil {
			return nil
		}
		axes, cell := of(rank).Array()
		shares, first = append(shares, Share{rank, axes}), cmp.Or(first, cell)
		sameLength := func(a, b datatype.Axis) bool { return a.Len() == b.Len() }
		if cell == nil || cell.Extent() != first.Extent() || !slices.EqualFunc(axes, shares[0].Axes, sameLength) ||
			isColumnMajor(of(rank)) != isColumnMajor(of(ranks[0])) {
			return nil
		}
		differ = differ || !slices.Equal(axes, shares[0].Axes)
	}
	if !differ {
		return nil
	}
	return shares
}

func isColumnMajor(array *datatype.Type) bool {
	for array.Combiner == datatype.Resized || array.Combiner == datatype.Dup {
		array = array.Parts[0]
	}
	return array.Params[len(array.Params)-1].Values[0] == datatype.OrderFortran
}

// Owners draws one array, with the rank that holds each cell.
func Owners(name string, cell *datatype.Type, shares []Share, columns int) (p Picture) {
	var lengths []string
	for _, a := range shares[0].Axes {
		lengths = append(lengths, number(a.Len()))
	}
	p = flow(columns, Line{Bold.Of(name)}, Line{Plain.Ofs("the parts that %d ranks have of one %s array of %s",
		len(shares), strings.Join(lengths, " × "), cmp.Or(cell.Name, cell.Combiner.String()))})
	p.Add()
	p.Join(cellsOf(shares, func(rank int) string { return fmt.Sprint(rank) }, columns))
	return append(p, Line{Dim.Ofs("  numbers: the rank that holds the cell; `@%d show %s` draws one type",
		shares[0].Rank, name)}.Wrap(columns, 2)...)
}

// ticks are the indices of one dimension that are drawn.
type ticks struct {
	at     []int
	banded bool // each stands for all up to the next
	cut    bool // there are more
}

// ticksOf picks at most so many: all indices if they fit, or else those where the owner changes.
func ticksOf(shares []Share, dimension, most int) (t ticks) {
	length := shares[0].Axes[dimension].Len()
	t.at, t.banded = []int{0}, length > most
	for _, s := range shares {
		from, to, whole := s.Axes[dimension].Block()
		t.at, t.banded = append(t.at, from, to), t.banded && whole
	}
	if t.banded {
		slices.Sort(t.at)
		t.at = slices.DeleteFunc(slices.Compact(t.at), func(i int) bool { return i >= length })
	} else {
		t.at = event.AllRanks(min(length, most+1))
	}
	t.at, t.cut = t.at[:min(len(t.at), most)], len(t.at) > most
	return t
}

const (
	heldByNone = -1 - iota
	heldTwice
)

// ownersOf says who holds each cell that is drawn, in row-major order.
func ownersOf(shares []Share, all []ticks) []int {
	total := 1
	for _, t := range all {
		total *= len(t.at)
	}
	owners := slices.Repeat([]int{heldByNone}, total)
	for _, s := range shares {
		cells := []int{0}
		for d, t := range all {
			var next []int
			for k, index := range t.at {
				if s.Axes[d].Holds(index) {
					for _, c := range cells {
						next = append(next, c*len(t.at)+k)
					}
				}
			}
			cells = next
		}
		for _, c := range cells {
			if owners[c] == heldByNone {
				owners[c] = s.Rank
			} else {
				owners[c] = heldTwice
			}
		}
	}
	return owners
}

const maxPlanes = 6

// cellsOf draws an array's last two dimensions as a grid, and the others as planes.
func cellsOf(shares []Share, label func(rank int) string, columns int) (p Picture) {
	n, planes := len(shares[0].Axes), 1
	all, widest := make([]ticks, n), width(label(shares[len(shares)-1].Rank))
	across := shares[0].Axes[n-1].Len()
	all[n-1] = ticksOf(shares, n-1, max(2, (columns-8)/(max(widest, len(fmt.Sprint(min(across, columns/2)-1)))+1)))
	for d := n - 2; d >= 0; d-- {
		if d == n-2 {
			all[d] = ticksOf(shares, d, maxGridRows)
		} else {
			all[d] = ticksOf(shares, d, maxPlanes/planes)
			planes *= len(all[d].at)
		}
	}
	owners := ownersOf(shares, all)
	p = drawPlanes(all, columns, func(i int) Span {
		switch owners[i] {
		case heldByNone:
			return Dim.Of("·")
		case heldTwice:
			return clash.Of("✗")
		}
		return fill(owners[i]).Of(label(owners[i]))
	})
	if slices.Contains(owners, heldTwice) {
		p.Add(Bad.Of("  ✗ held by more than one rank"))
	}
	if slices.Contains(owners, heldByNone) && len(shares) > 1 {
		p.Add(Warn.Of("  · held by none"))
	}
	if slices.ContainsFunc(all, func(t ticks) bool { return t.banded }) {
		p.Add(Dim.Of("  an index with + stands for all up to the next"))
	}
	if slices.ContainsFunc(all, func(t ticks) bool { return t.cut }) {
		p.Add(Dim.Of("  … it goes on beyond what is drawn"))
	}
	return p
}

func (t ticks) label(k int) string {
	if t.banded {
		return fmt.Sprint(t.at[k], "+")
	}
	return fmt.Sprint(t.at[k])
}

// drawPlanes draws cells that are numbered in row-major order.
func drawPlanes(all []ticks, columns int, cell func(i int) Span) Picture {
	if len(all) == 1 {
		all = []ticks{{at: []int{0}}, all[0]}
	}
	outer, rows, cols := all[:len(all)-2], all[len(all)-2], all[len(all)-1]
	titles := []string{""}
	for _, t := range outer {
		var longer []string
		for _, title := range titles {
			for k := range t.at {
				longer = append(longer, title+t.label(k)+", ")
			}
		}
		titles = longer
	}
	var planes []Picture
	for i, title := range titles {
		plane := drawPlane(rows, cols, func(k int) Span { return cell(i*len(rows.at)*len(cols.at) + k) })
		if title != "" {
			plane = append(Picture{{Bold.Ofs("  plane [%s*, *]", title)}}, plane...)
		}
		planes = append(planes, plane.Cut(columns))
	}
	return beside(columns, planes)
}

func drawPlane(rows, cols ticks, cell func(i int) Span) Picture {
	margin, each := len(rows.label(len(rows.at)-1))+2, len(cols.label(len(cols.at)-1))
	for i := range len(rows.at) * len(cols.at) {
		each = max(each, width(cell(i).Text))
	}
	each++
	if len(cols.at) <= 16 {
		each++
	}
	p := Picture{{spaces(margin + 1)}}
	for c := range cols.at {
		p[0] = append(p[0], Dim.Of(centre(cols.label(c), each)))
	}
	for r := range rows.at {
		line := Line{Dim.Of(right(rows.label(r), margin) + " ")}
		for c := range cols.at {
			s := cell(r*len(cols.at) + c)
			line = append(line, Span{s.Style, centre(s.Text, each)})
		}
		p.Add(line...)
	}
	return p
}

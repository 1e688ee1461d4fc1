package viz

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2/tree"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// TypeView says how to draw a datatype.
type TypeView struct {
	Count      int
	Grid       bool
	Figure     bool   // it is for a figure, where bytes are to scale
	Rows, Cols int    // 0 to work them out
	Mode       string // "", "tree", "typemap" or "plan"
}

var number = event.Number

// short is a basic type's name in a cell: int, double, uint8_t.
func short(t *datatype.Type) string {
	name := strings.ToLower(strings.TrimPrefix(t.Name, "MPI_"))
	return strings.NewReplacer("unsigned_", "u", "signed_", "s", "long_long_int", "llong", "long_long", "llong", "c_",
		"", "_t", "").Replace(name)
}

var symbols = map[int]string{
	datatype.OrderC: "C", datatype.OrderFortran: "FORTRAN", datatype.DistributeBlock: "BLOCK",
	datatype.DistributeCyclic: "CYCLIC",
	datatype.DistributeNone:   "NONE", datatype.DefaultDarg: "default",
}

// maxListed is the most values of an array argument that are written out.
const maxListed = 8

// constructor writes how a type was made, without its old types.
func constructor(t *datatype.Type) string {
	if t.Combiner == datatype.Named {
		return t.Name
	}
	var args []string
	for _, p := range t.Params {
		var values []string
		for _, v := range p.Values[:min(len(p.Values), maxListed)] {
			if symbolic := p.Name == "order" || p.Name == "array_of_distribs" ||
				v == datatype.DefaultDarg && p.Name == "array_of_dargs"; symbolic {
				values = append(values, symbols[v])
			} else {
				values = append(values, fmt.Sprint(v))
			}
		}
		text := strings.Join(values, ", ")
		if len(p.Values) > maxListed {
			text += ", … " + number(len(p.Values)) + " in all"
		}
		if p.List {
			text = "[" + text + "]"
		}
		if p.Name != "ndims" && (p.Name != "count" || !t.Params[len(t.Params)-1].List) {
			args = append(args, strings.TrimPrefix(p.Name, "array_of_")+"="+text)
		}
	}
	if len(args) == 0 {
		return t.Combiner.String()
	}
	return t.Combiner.String() + "(" + strings.Join(args, ", ") + ")"
}

// Type draws a datatype.
func Type(thing event.Thing, v TypeView, columns int) (p Picture) {
	t := thing.Type
	p.Join(typeTitle(thing, columns))
	switch v.Mode {
	case "tree":
		return append(p, constructorTree(t, columns)...)
	case "typemap":
		return append(p, typemap(t, v.Count, columns)...)
	case "plan":
		return append(p, plan(t, columns)...)
	}
	p.Join(measures(thing, columns))
	p.Add()
	if axes, _ := t.Array(); v.Grid && v.Rows == 0 && v.Count == 1 && len(axes) > 2 {
		return append(p, cellsOf([]Share{{Axes: axes}}, func(int) string { return "■" }, columns)...)
	}
	if v.Grid {
		return append(p, grid(t, v, columns)...)
	}
	p.Join(byteMap(t, v, columns))
	if v.Count > 1 && t.Size > 0 {
		p.Add()
		p.Join(elements(t, v.Count, 0, 0, columns))
	}
	if len(thing.Attrs) > 0 {
		p.Add()
		p.Join(Attrs("", []event.Thing{thing}, nil, columns))
	}
	return p
}

func typeTitle(thing event.Thing, columns int) Picture {
	t := thing.Type
	title := Line{Bold.Of(thing.String())}
	if t.Combiner == datatype.Named {
		return Picture{append(title, Dim.Of("    predefined"))}
	}
	parts := append([]string{}, thing.Parts[:min(len(thing.Parts), maxListed)]...)
	for i := range min(len(parts), len(t.Fields)) {
		parts[i] = t.Fields[i] + ": " + parts[i]
	}
	if len(t.Parts) > len(parts) {
		parts = append(parts, "…")
	}
	title = append(title, Plain.Ofs(" = %s of %s", constructor(t), strings.Join(parts, ", ")))
	state := Line{Warn.Of("not committed")}
	switch {
	case thing.Call == "":
		state = nil // a cstruct
	case thing.Gone:
		state = Line{Bad.Ofs("freed at %s", thing.Freed)}
	case thing.Freed != nil:
		state = Line{Warn.Of("freed, but still held")}
	case thing.Committed:
		state = Line{Good.Of("committed")}
	}
	if thing.Refs > 0 {
		state = append(state, Dim.Of(", "+event.Plural(thing.Refs, "reference")))
	}
	if title.Width()+4+state.Width() > columns && thing.Refs == 1 {
		state = state[:1] // one reference is the usual, and not worth a line
	}
	return flow(columns, title, state)
}

// flow sets phrases in a row, and starts a new one where the next does not fit.
func flow(columns int, phrases ...Line) (p Picture) {
	for _, phrase := range phrases {
		if n := len(p) - 1; n >= 0 && p[n].Width()+4+phrase.Width() <= columns {
			p[n] = append(append(p[n], spaces(4)), phrase...)
		} else if len(phrase) > 0 {
			p.Join(phrase.Wrap(columns, 4))
		}
	}
	return p
}

func signed(n int) string {
	if n < 0 {
		return "(" + number(n) + ")"
	}
	return number(n)
}

func measures(thing event.Thing, columns int) Picture {
	t := thing.Type
	fact := func(name string, value int, rest string) Line {
		return Line{Dim.Of(name + " "), Bold.Of(number(value)), Plain.Of(rest)}
	}
	shape := "contiguous"
	if !t.Dense(2) && t.Dense(1) {
		shape = "1 block, not contiguous in an array"
	} else if !t.Dense(1) {
		shape = event.Plural(blocks(t), "block") + ", not contiguous"
	}
	trueBounds := ""
	if t.TrueLB != 0 {
		trueBounds = fmt.Sprintf(" = %s − %s", number(t.TrueUB), signed(t.TrueLB))
	}
	p := flow(columns, fact("size", t.Size, ""),
		fact("extent", t.Extent(), fmt.Sprintf(" = ub %s − lb %s", number(t.UB), signed(t.LB))),
		fact("true extent", t.TrueExtent(), trueBounds))
	bounds := Dim.Of("natural bounds")
	if t.StickyLB || t.StickyUB {
		bounds = Magenta.Of("sticky bounds")
	}
	p.Join(flow(columns, Line{Plain.Of(shape)}, Line{
		Dim.Ofs("%s, depth %d, alignment %d, ", event.Plural(t.Elements, "element"), t.Depth, t.Align), bounds,
	}))
	if pad := t.UB - t.TrueUB; pad > 0 && !t.StickyUB {
		p.Join(Line{Plain.Ofs("ub %d = data ends at %d + %d of padding, for an alignment of %d", t.UB, t.TrueUB, pad,
			t.Align)}.Wrap(columns, 2))
	}
	if shared, found := t.Overlap(1, 1<<14); found {
		p.Join(Line{Warn.Ofs("⚠ overlaps itself at %s: it can be sent, but not received into",
			event.Bytes(shared.Offset, shared.Offset+shared.Length))}.Wrap(columns, 2))
	}
	if len(thing.Holders) > 1 || thing.Freed != nil && !thing.Gone {
		p.Join(Line{Dim.Of("held by "), Plain.Of(holders(thing))}.Wrap(columns, 8))
	}
	return p
}

// blocks counts a type's separate runs.
func blocks(t *datatype.Type) (n int) {
	if moves := t.Plan().Moves(); moves > 1<<16 {
		return moves
	}
	for range t.Runs(1) {
		n++
	}
	return n
}

// maxNodes is the most lines of a tree.
const maxNodes = 48

// drawTree draws whatever children unfolds, as far as maxNodes.
func drawTree[T any](root T, columns int, unfold func(T) (label string, children []T)) Picture {
	budget := maxNodes
	var build func(T) *tree.Tree
	build = func(node T) *tree.Tree {
		label, children := unfold(node)
		t := tree.Root(Clean(label))
		for i, child := range children {
			budget--
			if budget < 0 {
				return t.Child(fmt.Sprintf("… %s more", number(len(children)-i)))
			}
			t.Child(build(child))
		}
		return t
	}
	var p Picture
	for line := range strings.Lines(build(root).String()) {
		text := strings.TrimLeft(line, "│├└─ ")
		label, facts, _ := strings.Cut(strings.TrimRight(text, "\n "), "   ")
		p.Join(Line{Dim.Of(line[:len(line)-len(text)]), Plain.Of(label), Dim.Of("   " + facts)}.Wrap(columns,
			width(line)-width(text)+2))
	}
	return p
}

func constructorTree(t *datatype.Type, columns int) Picture {
	return drawTree(t, columns, func(t *datatype.Type) (string, []*datatype.Type) {
		label := fmt.Sprintf("%s   size %s, lb %s, extent %s", constructor(t), number(t.Size), number(t.LB),
			number(t.Extent()))
		if t.StickyLB || t.StickyUB {
			label += ", sticky"
		}
		return label, t.Parts
	})
}

func plan(t *datatype.Type, columns int) Picture {
	p := drawTree(t.Plan(), columns, (*datatype.Plan).Describe)
	return append(p, Line{Dim.Ofs("%s for %s", event.Plural(t.Plan().Moves(), "move"), event.Plural(t.Size, "byte"))})
}

func typemap(t *datatype.Type, count, columns int) Picture {
	const most = 32
	rows := [][]Span{header("entry", "type", "displacement", "bytes")}
	for e := range t.Typemap(count) {
		if len(rows) > most {
			rows = append(rows, []Span{Dim.Ofs("… %s more", number(count*t.Elements-most))})
			break
		}
		span := strings.Fields(event.Bytes(e.Disp, e.Disp+e.Basic.Size))[1:]
		rows = append(rows, []Span{
			Dim.Ofs("%d", len(rows)-1), Blue.Of(e.Basic.Name), Plain.Ofs("%d", e.Disp), Dim.Of(strings.Join(span, " ")),
		})
	}
	p := Table(columns, rows)
	p.Add(Dim.Ofs("lb %s, ub %s", number(t.LB), number(t.UB)))
	return p
}

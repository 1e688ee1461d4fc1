package datatype

import (
	"math/bits"
	"slices"

	"github.com/mpish/mpish/core/errs"
)

// MaxDepth limits how deeply constructors nest.
const MaxDepth = 10000

// Rules selects how bounds that are not sticky are padded. They differ only for types with misaligned elements.
type Rules uint8

// By the standard a type is its typemap, so the padding of its parts does not count. In every library it does.
const (
	Standard       Rules = iota // rounds up to the strictest alignment
	KeepPadding                 // the same, around the parts with their padding
	PadStructsOnly              // the same, for structs of several types alone, as MPICH does
	PadEachBlock                // rounds up after each block that it adds, as Open MPI does
)

// checked is arithmetic that remembers leaving ±2^62.
type checked struct{ over bool }

const maxMagnitude = 1 << 62

func abs(a int) int { return max(a, -a) }

func (c *checked) mul(a, b int) int {
	hi, lo := bits.Mul64(uint64(abs(a)), uint64(abs(b)))
	c.over = c.over || hi != 0 || lo >= maxMagnitude
	return a * b
}

func (c *checked) add(a, b int) int {
	c.over = c.over || uint(abs(a)) >= maxMagnitude || uint(abs(b)) >= maxMagnitude || abs(a+b) >= maxMagnitude
	return a + b
}

// hull is the smallest interval around some others.
type hull struct {
	lo, hi int
	set    bool
}

func (h *hull) cover(lo, hi int) {
	if !h.set {
		*h = hull{lo, hi, true}
	}
	h.lo, h.hi = min(h.lo, lo), max(h.hi, hi)
}

// tally gathers the bounds of MPI 4.1, section 5.1.6, block by block.
type tally struct {
	checked
	data, all, lb, ub hull
	padded, stepwise  hull // with the parts' padding; and with more after each block
	align             int
	mixed             bool // it is a pair, or a struct of several types
	marked            bool // a part is MPI_LB or MPI_UB
	signature         unit
}

// include adds copies of kid whose origins lie from lo to hi.
func (y *tally) include(lo, hi int, kid *Type) {
	if !kid.hasData && !kid.StickyLB && !kid.StickyUB {
		return
	}
	y.marked = y.marked || kid.Combiner == Named && !kid.hasData
	y.all.cover(y.add(lo, kid.lo), y.add(hi, kid.hi))
	y.padded.cover(y.add(lo, kid.LB), y.add(hi, kid.UB))
	y.stepwise.cover(lo+kid.LB, hi+kid.UB)
	if kid.hasData {
		y.data.cover(lo+kid.TrueLB, hi+kid.TrueUB)
		y.align = max(y.align, kid.Align)
	}
	y.stepwise.hi = roundUp(y.stepwise.lo, y.stepwise.hi, y.align)
	if kid.StickyLB {
		y.lb.cover(lo+kid.LB, lo+kid.LB)
	}
	if kid.StickyUB {
		y.ub.cover(hi+kid.UB, hi+kid.UB)
	}
}

// roundUp moves ub to a multiple of align from lb. Alignments are powers of two.
func roundUp(lb, ub, align int) int { return ub + (lb-ub)&(align-1) }

// bounds applies the markers, or else a rule's padding.
func (y *tally) bounds(r Rules) (lb, ub int) {
	natural, align := y.padded, y.align
	switch {
	case r == Standard:
		natural = y.all
	case r == PadEachBlock:
		natural = y.stepwise
	case r == PadStructsOnly && !y.mixed:
		align = 1
	case r == PadStructsOnly && y.data.set && !y.marked: // in MPICH's structs, the bounds of parts are not sticky
		return natural.lo, roundUp(natural.lo, natural.hi, align)
	}
	// Without data, a bound that no marker sets is 0. MPI 3 removed lone markers, so
	// this follows MPICH, which still has them.
	if y.data.set {
		lb, ub = natural.lo, natural.hi
	}
	if y.lb.set {
		lb = y.lb.lo
	}
	if y.ub.set {
		return lb, y.ub.hi
	}
	return lb, roundUp(lb, ub, align)
}

// Extents has one for each of the Rules.
type Extents [PadEachBlock + 1]int

// comparePadding sees whether the rules disagree on t, or did so on one of its parts.
func (t *Type) comparePadding(y *tally) {
	if !t.StickyUB && slices.ContainsFunc(t.Parts, func(part *Type) bool { return part.unportable }) {
		t.unportable = true
		return
	}
	var extents Extents
	for r := range extents {
		lb, ub := y.bounds(Rules(r))
		extents[r] = ub - lb
	}
	if slices.Min(extents[:]) != slices.Max(extents[:]) {
		t.unportable, t.Disputed = true, new(extents)
	}
}

// measure fills in all that follows from t.blocks.
func (r Rules) measure(t *Type) error {
	b := &t.blocks
	y := tally{align: 1, mixed: t.Combiner == Named}
	y.mixed = y.mixed || slices.ContainsFunc(b.kids, func(kid *Type) bool { return kid != b.kids[0] })
	steps, repeats := b.n, 1
	if b.regular() {
		steps, repeats = min(b.n, 1), b.n
	}
	copies := 0
	for i := range steps {
		disp, length, kid := b.at(i)
		if length == 0 {
			continue
		}
		if !b.regular() {
			y.mul(b.disps[i], b.stride)
		}
		along, across := y.mul(length-1, kid.Extent()), y.mul(repeats-1, b.stride)
		y.include(y.add(disp, min(0, along)+min(0, across)), y.add(disp, max(0, along)+max(0, across)), kid)
		copies = y.add(copies, y.mul(length, repeats))
		if len(b.kids) > 1 {
			t.absorb(&y, kid, copies)
			copies = 0
		}
	}
	if copies > 0 {
		t.absorb(&y, b.kids[0], copies)
	}
	t.TrueLB, t.TrueUB, t.lo, t.hi = y.data.lo, y.data.hi, y.all.lo, y.all.hi
	t.StickyLB, t.StickyUB = y.lb.set, y.ub.set
	t.unit = y.signature.simplified()
	t.Align = y.align
	t.LB, t.UB = y.bounds(r)
	t.comparePadding(&y)
	y.add(t.UB, -t.LB)
	if y.over {
		return errTooLarge()
	}
	return nil
}

// absorb appends copies of kid to t's signature.
func (t *Type) absorb(y *tally, kid *Type, copies int) {
	if !kid.hasData {
		return
	}
	if !t.hasData {
		t.Base, t.leaf, t.hasData = kid.Base, kid.leaf, true
	}
	if t.Base != kid.Base {
		t.Base = nil
	}
	if t.leaf != kid.leaf {
		t.leaf = nil
	}
	t.Size = y.add(t.Size, y.mul(copies, kid.Size))
	t.Elements += copies * kid.Elements
	t.external += copies * kid.external
	y.signature.extend(kid.unit, copies*kid.Elements)
}

func errTooLarge() error {
	return errs.New(errs.ValueTooLarge, errs.Limit, "the type's size or bounds pass the limit of 2^62 bytes")
}

// setBounds replaces t's bounds with sticky ones.
func (t *Type) setBounds(lb, extent int) error {
	var c checked
	t.LB, t.UB = lb, c.add(lb, extent)
	t.unportable, t.Disputed = false, nil
	t.StickyLB, t.StickyUB = true, true
	t.lo, t.hi = min(t.TrueLB, t.LB), max(t.TrueUB, t.UB)
	if c.over {
		return errTooLarge()
	}
	return nil
}

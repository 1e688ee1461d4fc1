package datatype

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
)

func number(name string, v int) Param { return Param{Name: name, Values: []int{v}} }
func list(name string, v []int) Param { return Param{Name: name, Values: v, List: true} }

func (p Param) counted() Param {
	p.Count = true
	return p
}

func (p Param) inBytes(bytes bool) Param {
	p.Count, p.Bytes = true, bytes
	return p
}

// atLeast checks that no value of the parameters is below least.
func atLeast(class errs.Class, least int, params ...Param) error {
	for _, p := range params {
		if i := slices.IndexFunc(p.Values, func(v int) bool { return v < least }); i >= 0 {
			return errs.Invalid(class, p.label(i), p.Values[i], "%d or more", least)
		}
	}
	return nil
}

func (p Param) label(i int) string {
	if p.List {
		return fmt.Sprintf("%s[%d]", p.Name, i)
	}
	return p.Name
}

// trim checks the count, and makes each list its own copy of that many values.
func trim(count Param, params ...*Param) error {
	if err := atLeast(errs.Count, 0, count); err != nil {
		return err
	}
	n := count.Values[0]
	for _, p := range params {
		if !p.List {
			continue
		}
		if len(p.Values) < n {
			return tooShort(p.Name, len(p.Values), count.Name, n)
		}
		p.Values = append([]int{}, p.Values[:n]...)
	}
	return nil
}

func tooShort(name string, have int, count string, want int) error {
	return errs.Invalid(errs.Arg, name, fmt.Sprintf("a list of %d", have), "%d values, as %s says", want, count)
}

func (r Rules) build(c Combiner, b blocks, parts []*Type, params ...Param) (*Type, error) {
	t := &Type{Combiner: c, Params: params, Parts: parts, blocks: b}
	t.Addressed = c != Resized && slices.ContainsFunc(params, func(p Param) bool { return p.Bytes })
	for _, part := range parts {
		t.Depth = max(t.Depth, part.Depth+1)
		t.Addressed = t.Addressed || part.Addressed
	}
	if t.Depth > MaxDepth {
		return nil, errs.New(errs.Other, errs.Limit, "datatypes nest deeper than the limit of %d", MaxDepth)
	}
	return t, r.measure(t)
}

func once(length int, kid *Type) blocks { return blocks{n: 1, each: length, kids: []*Type{kid}} }

// Dup makes a type with the typemap of old.
func (r Rules) Dup(old *Type) (*Type, error) {
	t, err := r.build(Dup, once(1, old), []*Type{old})
	if err == nil {
		t.LB, t.UB, t.Disputed = old.LB, old.UB, nil
	}
	return t, err
}

// Contiguous makes count copies of old, one extent apart.
func (r Rules) Contiguous(count int, old *Type) (*Type, error) {
	n := number("count", count).counted()
	if err := trim(n); err != nil {
		return nil, err
	}
	return r.build(Contiguous, once(count, old), []*Type{old}, n)
}

// Vector makes evenly spaced blocks. The stride is in extents of old for the
// combiner Vector, and in bytes for Hvector.
func (r Rules) Vector(c Combiner, count, blocklength, stride int, old *Type) (*Type, error) {
	n, length := number("count", count).counted(), number("blocklength", blocklength).counted()
	if err := trim(n); err != nil {
		return nil, err
	}
	if err := atLeast(errs.Arg, 0, length); err != nil {
		return nil, err
	}
	b := blocks{n: count, each: blocklength, stride: stride, kids: []*Type{old}}
	if c == Vector {
		var k checked
		b.stride = k.mul(stride, old.Extent())
		if k.over {
			return nil, errTooLarge()
		}
	}
	return r.build(c, b, b.kids, n, length, number("stride", stride).inBytes(c == Hvector))
}

// Indexed makes blocks at listed displacements, for the combiners Indexed,
// Hindexed and Struct. Only a struct has more than one old type.
func (r Rules) Indexed(c Combiner, count int, lengths, disps []int, old ...*Type) (*Type, error) {
	if c == Struct && count >= 0 {
		if len(old) < count {
			return nil, tooShort("array_of_types", len(old), "count", count)
		}
		old = slices.Clone(old[:count])
	}
	return r.listed(c, count, list("array_of_blocklengths", lengths), disps, old)
}

// IndexedBlock is Indexed with one length, for the combiners IndexedBlock and HindexedBlock.
func (r Rules) IndexedBlock(c Combiner, count, length int, disps []int, old *Type) (*Type, error) {
	return r.listed(c, count, number("blocklength", length), disps, []*Type{old})
}

func (r Rules) listed(c Combiner, count int, lengths Param, disps []int, old []*Type) (*Type, error) {
	n := number("count", count).counted()
	at := list("array_of_displacements", disps).inBytes(c != Indexed && c != IndexedBlock)
	if err := trim(n, &lengths, &at); err != nil {
		return nil, err
	}
	if err := atLeast(errs.Arg, 0, lengths); err != nil {
		return nil, err
	}
	b := blocks{n: count, stride: 1, disps: at.Values, kids: old}
	if !at.Bytes {
		b.stride = old[0].Extent()
	}
	if lengths.List {
		b.lens = lengths.Values
	} else {
		b.each = lengths.Values[0]
	}
	return r.build(c, b, old, n, lengths.counted(), at)
}

// Resized gives old new, sticky bounds.
func (r Rules) Resized(old *Type, lb, extent int) (*Type, error) {
	t, err := r.build(Resized, once(1, old), []*Type{old},
		number("lb", lb).inBytes(true), number("extent", extent).inBytes(true))
	if err != nil {
		return nil, err
	}
	return t, t.setBounds(lb, extent)
}

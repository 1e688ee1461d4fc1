package cvalue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/ctype"
)

// This file takes elements, sections and substrings, as Fortran does.

// subscript is an index, or a triplet in which any part may be left out.
type subscript struct {
	first, last, step *int
	ranges            bool
}

// subscripts reads a list of them, after its opening bracket.
func (p *parser) subscripts(v Value) Value {
	var all []subscript
	for len(all) == 0 || p.accept(",") {
		s := subscript{first: p.bound()}
		s.ranges = p.accept(":")
		switch {
		case s.ranges:
			s.last = p.bound()
			if p.accept(":") {
				s.step = p.bound()
			}
		case s.first == nil:
			p.fail(errors.New("a subscript is missing from this expression"))
		}
		all = append(all, s)
	}
	p.expect(")")
	if p.token == "(" && slices.ContainsFunc(all, func(s subscript) bool { return s.ranges }) {
		p.fail(errors.New("an expression cannot take substrings of a section"))
	}
	return p.take(section(v.held(), all))
}

func (p *parser) bound() *int {
	if p.token == ":" || p.token == "," || p.token == ")" {
		return nil
	}
	n, err := p.conditional().Int()
	p.fail(err)
	return &n
}

// within returns the elements that a subscript takes from a dimension, counted from 0.
func (s subscript) within(d *ctype.Type, array string) (start, count, step int, err error) {
	first := *cmp.Or(s.first, &d.Lower)
	last, step := first, *cmp.Or(s.step, new(1))
	if s.ranges {
		last = *cmp.Or(s.last, new(d.Lower+d.Count-1))
	}
	if step == 0 {
		return 0, 0, 0, errors.New("a section's step cannot be 0")
	}
	count = max(0, (last-first+step)/step)
	for _, i := range []int{first, first + (count-1)*step} {
		if count > 0 && d.Count > 0 && (i < d.Lower || i >= d.Lower+d.Count) { // an assumed size has no Count
			return 0, 0, 0, fmt.Errorf("index %d is outside %s", i, array)
		}
	}
	return first - d.Lower, count, step, nil
}

func section(array Value, subscripts []subscript) (Value, error) {
	if array.Missing != nil {
		return array, array.Missing
	}
	all := dimensions(array.Type)
	if len(all) == 0 && array.Type.Kind == ctype.Array && subscripts[0].ranges {
		all = []*ctype.Type{array.Type} // a string
	}
	if len(all) != len(subscripts) {
		return array, fmt.Errorf("%s has rank %d, and not %d", array.Type.Name, len(all), len(subscripts))
	}
	t, offset := all[0].Elem, 0
	var shape []string
	for i, d := range all {
		start, count, step, err := subscripts[i].within(d, array.Type.Name)
		if err != nil {
			return array, err
		}
		stride := d.Elem.Size + d.Gap
		offset += start * stride
		if subscripts[i].ranges {
			shape = append(shape, fmt.Sprint(count))
			t = ctype.ArrayOf(t, count)
			t.Name = all[0].Elem.Name + ", dimension(" + strings.Join(shape, ",") + ")"
			t.Fortran, t.Lower, t.Gap = true, 1, step*stride-t.Elem.Size
		}
	}
	return array.part(t, offset), nil
}

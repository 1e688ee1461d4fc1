package datatype

import "fmt"

// This file says what a type stands for in a program: a part of an array, or a struct with names.

// Axis is what a subarray or a distributed array takes of one dimension.
type Axis struct{ axis }

// Len is the length of the whole dimension.
func (a Axis) Len() int { return a.size }

// Holds reports whether an index is taken.
func (a Axis) Holds(i int) bool { return i >= a.start && i < a.end && (i-a.start)%a.period < a.length }

// Block returns the first indices that are taken together, and whether those are all.
func (a Axis) Block() (from, to int, whole bool) {
	return a.start, min(a.end, a.start+a.length), a.period >= a.end-a.start
}

// Array returns the axes of a subarray or distributed array, even a resized one, and the type of its cells.
func (t *Type) Array() (axes []Axis, cell *Type) {
	for t.Combiner == Resized || t.Combiner == Dup {
		t = t.Parts[0]
	}
	for _, a := range t.axes {
		axes, cell = append(axes, Axis{a}), t.Parts[0]
	}
	return axes, cell
}

// FieldAt names the field of a struct that a byte lies in, as in pos[1].x. It is "" if there is none.
func (t *Type) FieldAt(offset int) string {
	if t.Combiner == Resized {
		return t.Parts[0].FieldAt(offset)
	}
	for i, name := range t.Fields {
		part, count, within := t.Parts[i], t.Params[1].Values[i], offset-t.Params[2].Values[i]
		if within < 0 || within >= count*part.Extent() {
			continue
		}
		if count > 1 {
			name += fmt.Sprintf("[%d]", within/part.Extent())
		}
		if inner := part.FieldAt(within % part.Extent()); inner != "" {
			name += "." + inner
		}
		return name
	}
	return ""
}

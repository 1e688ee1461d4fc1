package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
)

// This file has Fortran's parameterised types (MPI 4.1, section 19.1.9), with gfortran's kinds.

// Their combiners.
const (
	CombinerF90Real    = 15
	CombinerF90Complex = 16
	CombinerF90Integer = 17
)

// selection is how such a type was asked for.
type selection struct {
	combiner  int
	arguments []int
}

// kind is the decimal precision and range of a type.
type kind struct {
	precision, exponents int
	name                 string
}

var fortranKinds = map[int][]kind{
	CombinerF90Integer: {{0, 2, "INTEGER1"}, {0, 4, "INTEGER2"}, {0, 9, "INTEGER4"}, {0, 18, "INTEGER8"},
		{0, 38, "INTEGER16"}},
	CombinerF90Real: {{6, 37, "REAL"}, {15, 307, "DOUBLE_PRECISION"}, {18, 4931, "LONG_DOUBLE"},
		{33, 4931, "REAL16"}},
	CombinerF90Complex: {
		{6, 37, "COMPLEX"}, {15, 307, "DOUBLE_COMPLEX"}, {18, 4931, "C_LONG_DOUBLE_COMPLEX"}, {33, 4931, "COMPLEX32"},
	},
}

// TypeCreateF90Integer returns the type of selected_int_kind(exponents).
func (r *Rank) TypeCreateF90Integer(exponents int) (*Type, error) {
	return r.selectKind("MPI_Type_create_f90_integer", selection{CombinerF90Integer, []int{exponents}},
		Undefined, exponents)
}

// TypeCreateF90Real returns the type of selected_real_kind(precision, exponents). One of those may be Undefined.
func (r *Rank) TypeCreateF90Real(precision, exponents int) (*Type, error) {
	s := selection{CombinerF90Real, []int{precision, exponents}}
	return r.selectKind("MPI_Type_create_f90_real", s, precision, exponents)
}

// TypeCreateF90Complex returns the complex type of that kind.
func (r *Rank) TypeCreateF90Complex(precision, exponents int) (*Type, error) {
	s := selection{CombinerF90Complex, []int{precision, exponents}}
	return r.selectKind("MPI_Type_create_f90_complex", s, precision, exponents)
}

// selectKind gives the same handle for the same arguments. Like a predefined one, it is never freed.
func (r *Rank) selectKind(call string, s selection, precision, exponents int) (t *Type, err error) {
	defer r.leave(&err)
	r.enter(call, nil)
	key := [3]int{s.combiner, precision, exponents}
	if known := r.more().kinds[key]; known != nil {
		return known, nil
	}
	kinds := fortranKinds[s.combiner]
	i := slices.IndexFunc(kinds, func(k kind) bool { return precision <= k.precision && exponents <= k.exponents })
	if i < 0 || precision == Undefined && exponents == Undefined {
		fail(errs.Invalid(errs.Arg, "the kind", fmt.Sprint(s.arguments), "a precision and range that Fortran has"))
	}
	layout, _ := datatype.Standard.Dup(Named("MPI_" + kinds[i].name).s.layout) // one element always fits
	t = r.newType(layout)
	t.s.committed, t.s.permanent, t.s.selection = true, true, &s
	if r.kinds == nil {
		r.kinds = map[[3]int]*Type{}
	}
	r.kinds[key] = t
	return t, nil
}

// TypeGetValueIndex returns the predefined pair of two types, or nil.
func (r *Rank) TypeGetValueIndex(value, index *Type) (pair *Type, err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_get_value_index", nil)
	r.need("value_type", value)
	r.need("index_type", index)
	for _, t := range PredefinedTypes {
		if t.s.layout.Repr != datatype.Pair {
			continue
		}
		if first, second, _ := t.s.layout.Members(); first == value.s.layout && second == index.s.layout {
			return t, nil
		}
	}
	return nil, nil
}

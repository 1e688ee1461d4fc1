package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

type datatypeState struct {
	Object
	layout    *datatype.Type
	parts     []*datatypeState
	committed bool
	large     bool       // made by a large-count constructor
	selection *selection // of one of Fortran's kinds
	borrowed  Type
}

// PredefinedTypes lists the handles of the predefined datatypes.
var PredefinedTypes = func() (types []*Type) {
	for _, layout := range datatype.Predefined {
		s := &datatypeState{layout: layout, committed: true}
		s.borrowed = Type{s.predefine(event.Type, layout.Name, &s.borrowed), s}
		types = append(types, &s.borrowed)
	}
	return types
}()

// Named returns a predefined datatype by its name in C, or nil.
func Named(name string) *Type {
	for _, t := range PredefinedTypes {
		if t.s.Name == name {
			return t
		}
	}
	return nil
}

// The most used predefined datatypes. Named has the others.
var (
	Char   = Named("MPI_CHAR")
	Byte   = Named("MPI_BYTE")
	Int    = Named("MPI_INT")
	Long   = Named("MPI_LONG")
	Float  = Named("MPI_FLOAT")
	Double = Named("MPI_DOUBLE")
)

// Layout returns the typemap behind a handle that is not nil.
func (t *Type) Layout() *datatype.Type { return t.s.layout }

// construct runs a constructor on one old type.
func (r *Rank) construct(
	call string, old *Type, build func(datatype.Rules, *datatype.Type) (*datatype.Type, error),
) (t *Type, err error) {
	defer r.leave(&err)
	r.enter(call, nil)
	r.about(r.need("oldtype", old))
	layout, err := build(r.w.padding(), old.s.layout)
	must(err)
	return r.newType(layout, old.s), nil
}

func (r *Rank) newType(layout *datatype.Type, parts ...*datatypeState) *Type {
	// Ranks mostly make the same type at the same place. They share it then, with its plan.
	if last := r.w.layouts[r.site]; last != nil && last.SameAs(layout) {
		layout = last
	} else {
		r.w.layouts[r.site] = layout
	}
	s := &datatypeState{layout: layout, parts: parts, large: r.top().large}
	s.borrowed = Type{Ref{object: &s.Object, borrowed: true}, s}
	t := &Type{r.adopt(&s.Object, event.Type, &s.borrowed), s}
	for _, part := range parts {
		r.hold(&s.Object, &part.Object)
	}
	if layout.Disputed != nil {
		r.warnOfPadding(layout)
	}
	return t
}

func (r *Rank) warnOfPadding(layout *datatype.Type) {
	extents := layout.Disputed
	f := r.unportable(func(l *Library) string {
		if l.MisjudgesStructs && layout.Combiner == datatype.Struct {
			return "no padding at all"
		}
		return fmt.Sprint("extent ", extents[l.Types])
	}, "say which extent you mean, with MPI_Type_create_resized",
		"libraries pad this type differently, because it does not end on its alignment of %d bytes", layout.Align)
	switch standard := extents[datatype.Standard]; {
	case layout.StickyUB:
		f.Message = "libraries give this struct different extents, because a part of it has bounds of its own"
	case standard != extents[datatype.KeepPadding]:
		f.Message = fmt.Sprintf("libraries pad this type beyond the standard's extent of %d, "+
			"because a part is off its alignment of %d bytes", standard, layout.Align)
	}
	r.report(f)
}

type layoutType = datatype.Type

// TypeContiguous makes count copies of a type, one after another.
func (r *Rank) TypeContiguous(count int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_contiguous", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Contiguous(count, l)
	})
}

// TypeVector makes equal blocks, stride elements apart.
func (r *Rank) TypeVector(count, blocklength, stride int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_vector", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Vector(datatype.Vector, count, blocklength, stride, l)
	})
}

// TypeCreateHvector makes equal blocks, stride bytes apart.
func (r *Rank) TypeCreateHvector(count, blocklength, stride int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_create_hvector", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Vector(datatype.Hvector, count, blocklength, stride, l)
	})
}

// TypeIndexed makes blocks at displacements counted in elements.
func (r *Rank) TypeIndexed(count int, lengths, disps []int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_indexed", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Indexed(datatype.Indexed, count, lengths, disps, l)
	})
}

// TypeCreateHindexed makes blocks at displacements counted in bytes.
func (r *Rank) TypeCreateHindexed(count int, lengths, disps []int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_create_hindexed", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Indexed(datatype.Hindexed, count, lengths, disps, l)
	})
}

// TypeCreateIndexedBlock is TypeIndexed with blocks of one length.
func (r *Rank) TypeCreateIndexedBlock(count, length int, disps []int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_create_indexed_block", old,
		func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
			return rules.IndexedBlock(datatype.IndexedBlock, count, length, disps, l)
		})
}

// TypeCreateHindexedBlock is TypeCreateHindexed with blocks of one length.
func (r *Rank) TypeCreateHindexedBlock(count, length int, disps []int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_create_hindexed_block", old,
		func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
			return rules.IndexedBlock(datatype.HindexedBlock, count, length, disps, l)
		})
}

// TypeCreateSubarray makes a rectangular part of an array.
func (r *Rank) TypeCreateSubarray(ndims int, sizes, subsizes, starts []int, order int, old *Type) (*Type, error) {
	return r.construct("MPI_Type_create_subarray", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Subarray(ndims, sizes, subsizes, starts, order, l)
	})
}

// TypeCreateDarray makes one rank's share of a distributed array.
func (r *Rank) TypeCreateDarray(
	size, rank, ndims int, gsizes, distribs, dargs, psizes []int, order int, old *Type,
) (*Type, error) {
	return r.construct("MPI_Type_create_darray", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Darray(size, rank, ndims, gsizes, distribs, dargs, psizes, order, l)
	})
}

// TypeCreateResized gives a type new bounds, which stick to all that is built on it.
func (r *Rank) TypeCreateResized(old *Type, lb, extent int) (*Type, error) {
	return r.construct("MPI_Type_create_resized", old, func(rules datatype.Rules, l *layoutType) (*layoutType, error) {
		return rules.Resized(l, lb, extent)
	})
}

// TypeCreateStruct makes blocks of different types.
func (r *Rank) TypeCreateStruct(count int, lengths, disps []int, types []*Type) (t *Type, err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_create_struct", nil)
	types = types[:max(0, min(count, len(types)))]
	parts, layouts := make([]*datatypeState, len(types)), make([]*datatype.Type, len(types))
	for i, part := range types {
		if !part.Ref().Live() {
			r.need(fmt.Sprintf("array_of_types[%d]", i), part)
		}
		parts[i], layouts[i] = part.s, part.s.layout
	}
	layout, err := r.w.padding().Indexed(datatype.Struct, count, lengths, disps, layouts...)
	must(err)
	return r.newType(layout, parts...), nil
}

// TypeDup duplicates a type, with its attributes and its committed state.
func (r *Rank) TypeDup(old *Type) (t *Type, err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_dup", nil)
	r.about(r.need("oldtype", old))
	layout, err := r.w.padding().Dup(old.s.layout)
	must(err)
	twin, from := r.newType(layout, old.s), r.own(&old.s.Object)
	twin.s.committed = old.s.committed
	if r.w.Like.DupPrefix != "" {
		if from.Name != "" {
			twin.s.Name = r.w.Like.DupPrefix + from.Name
		}
	}
	twin.s.Duplicate = true
	r.copyAttrs(from, twin)
	return twin, nil
}

// TypeCommit compiles a type's copy plan, and allows it in communication.
func (r *Rank) TypeCommit(t *Type) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_commit", t)
	if !t.s.committed {
		t.s.layout.Plan()
		t.s.committed = true
		r.note(event.Committed, &t.s.Object, event.NoEpoch, 0)
	}
	return nil
}

// TypeFree frees a handle. The type and its attributes last until its last reference.
func (r *Rank) TypeFree(t *Type) (err error) {
	defer r.leave(&err)
	if o := r.enterFree("MPI_Type_free", t); o.refs == 1 {
		must(r.clear(o, r.w.Like.Attrs.OnFailure))
	}
	r.free(t)
	return nil
}

// measure answers a question about a type's bounds.
func (r *Rank) measure(call string, t *Type) (l *datatype.Type, err error) {
	l = datatype.Byte //nolint:wastedassign // it is the result if enter refuses the call
	defer r.leave(&err)
	r.enter(call, t)
	return t.s.layout, nil
}

// TypeSize returns the bytes of data in one element.
func (r *Rank) TypeSize(t *Type) (int, error) {
	l, err := r.measure("MPI_Type_size", t)
	return l.Size, err
}

// TypeGetExtent returns the lower bound and the distance between elements.
func (r *Rank) TypeGetExtent(t *Type) (lb, extent int, err error) {
	l, err := r.measure("MPI_Type_get_extent", t)
	return l.LB, l.Extent(), err
}

// TypeGetTrueExtent returns where the data starts and how far it reaches.
func (r *Rank) TypeGetTrueExtent(t *Type) (lb, extent int, err error) {
	l, err := r.measure("MPI_Type_get_true_extent", t)
	return l.TrueLB, l.TrueExtent(), err
}

// TypeExtent is MPI-1's form of TypeGetExtent.
func (r *Rank) TypeExtent(t *Type) (int, error) {
	l, err := r.measure("MPI_Type_extent", t)
	return l.Extent(), err
}

// TypeLB returns the lower bound, as in MPI-1.
func (r *Rank) TypeLB(t *Type) (int, error) {
	l, err := r.measure("MPI_Type_lb", t)
	return l.LB, err
}

// TypeUB returns the upper bound, as in MPI-1.
func (r *Rank) TypeUB(t *Type) (int, error) {
	l, err := r.measure("MPI_Type_ub", t)
	return l.UB, err
}

// arguments sorts a constructor's arguments as MPI 4.1, section 5.1.13, does.
func (r *Rank) arguments(t *Type, large bool) (ints, addresses, counts []int) {
	if t.s.large && !large {
		fail(errs.Invalid(errs.Type, "datatype", "a large-count type", "to be decoded by %s_c", r.top().Call))
	}
	if t.s.selection != nil {
		return t.s.selection.arguments, nil, nil
	}
	for _, p := range t.s.layout.Params {
		switch {
		case p.Count && t.s.large:
			counts = append(counts, p.Values...)
		case p.Bytes:
			addresses = append(addresses, p.Values...)
		default:
			ints = append(ints, p.Values...)
		}
	}
	return ints, addresses, counts
}

// TypeGetEnvelopeC says how a type was made, and how many arguments that took.
func (r *Rank) TypeGetEnvelopeC(t *Type) (ints, addresses, counts, types, combiner int, err error) {
	return r.envelope("MPI_Type_get_envelope_c", true, t)
}

func (r *Rank) envelope(call string, large bool, t *Type) (ints, addresses, counts, types, combiner int, err error) {
	defer r.leave(&err)
	r.enter(call, t)
	i, a, c := r.arguments(t, large)
	combiner = int(t.s.layout.Combiner)
	if t.s.selection != nil {
		combiner = t.s.selection.combiner
	}
	return len(i), len(a), len(c), len(t.s.parts), combiner, nil
}

// TypeGetEnvelope is TypeGetEnvelopeC for types without large counts.
func (r *Rank) TypeGetEnvelope(t *Type) (ints, addresses, types, combiner int, err error) {
	ints, addresses, _, types, combiner, err = r.envelope("MPI_Type_get_envelope", false, t)
	return ints, addresses, types, combiner, err
}

// TypeGetContentsC returns the arguments that made a type. The derived types among them are new handles.
func (r *Rank) TypeGetContentsC(
	t *Type, maxInts, maxAddresses, maxCounts, maxTypes int,
) (ints, addresses, counts []int, types []*Type, err error) {
	return r.contents("MPI_Type_get_contents_c", true, t, maxInts, maxAddresses, maxCounts, maxTypes)
}

func (r *Rank) contents(
	call string, large bool, t *Type, maxInts, maxAddresses, maxCounts, maxTypes int,
) (ints, addresses, counts []int, types []*Type, err error) {
	defer r.leave(&err)
	r.enter(call, t)
	if t.s.Predefined() {
		fail(errs.Invalid(errs.Type, "datatype", t.s.Name, "a derived type: a predefined one has no contents"))
	}
	i, a, c := r.arguments(t, large)
	atLeast(errs.Arg, "max_integers", maxInts, len(i))
	atLeast(errs.Arg, "max_addresses", maxAddresses, len(a))
	atLeast(errs.Arg, "max_large_counts", maxCounts, len(c))
	atLeast(errs.Arg, "max_datatypes", maxTypes, len(t.s.parts))
	for _, part := range t.s.parts {
		types = append(types, r.handleTo(part))
	}
	return i, a, c, types, nil
}

// handleTo returns a new handle, unless the type is never freed.
func (r *Rank) handleTo(s *datatypeState) *Type {
	if s.Predefined() || s.permanent {
		return &s.borrowed
	}
	return &Type{r.claim(&s.Object), s}
}

// TypeGetContents is TypeGetContentsC for types without large counts.
func (r *Rank) TypeGetContents(
	t *Type, maxInts, maxAddresses, maxTypes int,
) (ints, addresses []int, types []*Type, err error) {
	ints, addresses, _, types, err = r.contents("MPI_Type_get_contents", false, t, maxInts, maxAddresses, 0, maxTypes)
	return ints, addresses, types, err
}

// The classes of TypeMatchSize.
const (
	TypeclassReal    = 1
	TypeclassInteger = 2
	TypeclassComplex = 3
)

// TypeMatchSize returns the Fortran type of a class and size.
func (r *Rank) TypeMatchSize(class, size int) (t *Type, err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_match_size", nil)
	if !slices.Contains([]int{TypeclassReal, TypeclassInteger, TypeclassComplex}, class) {
		fail(errs.Invalid(errs.Arg, "typeclass", class, "MPI_TYPECLASS_REAL, _INTEGER or _COMPLEX"))
	}
	t = Named(fmt.Sprint("MPI_", [...]string{"REAL", "INTEGER", "COMPLEX"}[class-1], size))
	if t == nil {
		fail(errs.Invalid(errs.Arg, "size", size, "the size of a type of that class"))
	}
	return t, nil
}

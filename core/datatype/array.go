package datatype

import (
	"cmp"
	"slices"

	"github.com/mpish/mpish/core/errs"
)

// Storage orders and distributions of subarrays and distributed arrays.
const (
	OrderC           = 56
	OrderFortran     = 57
	DistributeBlock  = 121
	DistributeCyclic = 122
	DistributeNone   = 123
	DefaultDarg      = -49767
)

// axis says which indices of one dimension belong to a type: runs of length
// indices, period apart, from start up to end.
type axis struct{ size, start, end, length, period int }

// Subarray makes a rectangular part of an array (MPI 4.1, section 5.1.3).
func (r Rules) Subarray(ndims int, sizes, subsizes, starts []int, order int, old *Type) (*Type, error) {
	n, size := number("ndims", ndims), list("array_of_sizes", sizes).counted()
	sub, start := list("array_of_subsizes", subsizes).counted(), list("array_of_starts", starts).counted()
	if err := cmp.Or(atLeast(errs.Dims, 1, n), trim(n, &size, &sub, &start)); err != nil {
		return nil, err
	}
	if err := cmp.Or(atLeast(errs.Arg, 1, size), atLeast(errs.Arg, 0, sub, start)); err != nil {
		return nil, err
	}
	axes := make([]axis, ndims)
	for d := range axes {
		if subsizes[d] > sizes[d] {
			return nil, errs.Invalid(errs.Arg, sub.label(d), subsizes[d], "at most the size, %d", sizes[d])
		}
		if starts[d] > sizes[d]-subsizes[d] {
			return nil, errs.Invalid(errs.Arg, start.label(d), starts[d], "at most size − subsize, %d",
				sizes[d]-subsizes[d])
		}
		axes[d] = axis{sizes[d], starts[d], starts[d] + subsizes[d], subsizes[d], sizes[d]}
	}
	return r.array(Subarray, axes, order, old, n, size, sub, start, number("order", order))
}

// Darray makes one rank's share of a distributed array (MPI 4.1, section 5.1.4).
func (r Rules) Darray(
	size, rank, ndims int, gsizes, distribs, dargs, psizes []int, order int, old *Type,
) (*Type, error) {
	ranks, n := number("size", size), number("ndims", ndims)
	global, how := list("array_of_gsizes", gsizes).counted(), list("array_of_distribs", distribs)
	darg, grid := list("array_of_dargs", dargs), list("array_of_psizes", psizes)
	if err := cmp.Or(atLeast(errs.Dims, 1, n), trim(n, &global, &how, &darg, &grid)); err != nil {
		return nil, err
	}
	if err := atLeast(errs.Arg, 1, ranks, global, grid); err != nil {
		return nil, err
	}
	if rank < 0 || rank >= size {
		return nil, errs.Invalid(errs.Rank, "rank", rank, "0 to %d", size-1)
	}
	var c checked
	axes, below := make([]axis, ndims), 1
	for d := ndims - 1; d >= 0 && !c.over; d-- { // the process grid is row-major in either order
		g, p, length := gsizes[d], psizes[d], dargs[d]
		even := (g-1)/p + 1
		switch {
		case distribs[d] < DistributeBlock || distribs[d] > DistributeNone:
			return nil, errs.Invalid(errs.Arg, how.label(d), distribs[d], "MPI_DISTRIBUTE_BLOCK, _CYCLIC or _NONE")
		case distribs[d] == DistributeNone && p != 1:
			return nil, errs.Invalid(errs.Arg, grid.label(d), p, "1 with MPI_DISTRIBUTE_NONE")
		case distribs[d] == DistributeNone, distribs[d] == DistributeBlock && length == DefaultDarg:
			length = even
		case length == DefaultDarg:
			length = 1
		case length < 1:
			return nil, errs.Invalid(errs.Arg, darg.label(d), length, "1 or more, or MPI_DISTRIBUTE_DFLT_DARG")
		case distribs[d] == DistributeBlock && length < even:
			return nil, errs.Invalid(errs.Arg, darg.label(d), length, "at least %d, so that %d blocks cover %d indices",
				even, p, g)
		}
		axes[d] = axis{g, min(g, rank/below%p*length), g, length, c.mul(length, p)}
		below = c.mul(below, p)
	}
	if c.over {
		return nil, errTooLarge()
	}
	if below != size {
		return nil, errs.Invalid(errs.Arg, "size", size, "the product of array_of_psizes, %d", below)
	}
	return r.array(Darray, axes, order, old, ranks, number("rank", rank), n, global, how, darg, grid,
		number("order", order))
}

func (r Rules) array(c Combiner, axes []axis, order int, old *Type, params ...Param) (*Type, error) {
	given := slices.Clone(axes)
	switch {
	case order == OrderC:
		slices.Reverse(axes)
	case order != OrderFortran:
		return nil, errs.Invalid(errs.Arg, "order", order, "MPI_ORDER_C or MPI_ORDER_FORTRAN")
	}
	inner := old
	for _, a := range axes {
		var err error
		inner, err = r.along(a, inner)
		if err != nil {
			return nil, err
		}
	}
	t, err := r.build(c, once(1, inner), []*Type{old}, params...)
	if err == nil {
		t.axes = given
	}
	return t, err
}

// along builds one dimension: whole runs, then one that the end cuts short.
func (r Rules) along(a axis, cell *Type) (*Type, error) {
	var c checked
	extent := c.mul(a.size, cell.Extent())
	whole := 0
	if a.end-a.start >= a.length {
		whole = (a.end-a.start-a.length)/a.period + 1
	}
	tail := min(a.start+whole*a.period, a.end)
	runs, err := r.Vector(Vector, whole, a.length, min(a.period, a.size), cell)
	if err != nil || c.over {
		return nil, cmp.Or(err, errTooLarge())
	}
	t, err := r.Indexed(Struct, 2, []int{1, a.end - tail}, []int{a.start * cell.Extent(), tail * cell.Extent()},
		runs, cell)
	if err != nil {
		return nil, err
	}
	return t, t.setBounds(0, extent)
}

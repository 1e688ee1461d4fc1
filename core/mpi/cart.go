package mpi

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mpish/mpish/core/errs"
)

// Cart is the result of TopoTest for a Cartesian topology.
const Cart = 2

// grid is a Cartesian topology, in row-major order. Periods are C's booleans.
type grid struct{ dims, periods []int }

func (g *grid) coords(rank int) []int {
	coords := make([]int, len(g.dims))
	for d := len(coords) - 1; d >= 0; d-- {
		rank, coords[d] = rank/g.dims[d], rank%g.dims[d]
	}
	return coords
}

// rank returns ProcNull beyond an edge that does not wrap.
func (g *grid) rank(coords []int) (rank int) {
	for d, n := range g.dims {
		if g.periods[d] == 0 && (coords[d] < 0 || coords[d] >= n) {
			return ProcNull
		}
		rank = rank*n + (coords[d]%n+n)%n
	}
	return rank
}

func (g *grid) shift(rank, d, by int) int {
	coords := g.coords(rank)
	coords[d] += by
	return g.rank(coords)
}

func (c *Comm) needGrid() *grid {
	if c.s.grid == nil {
		fail(errs.Invalid(errs.Topology, "comm", c.s.String()+", which has no grid", "one from MPI_Cart_create"))
	}
	return c.s.grid
}

func (r *Rank) onGrid(parent *Comm, g *grid, p *part) *Comm {
	c := r.newComm(parent, r.split(&parent.s.member, p))
	if c != nil {
		c.s.grid = g
	}
	return c
}

// CartCreate makes a communicator with a Cartesian topology. It never reorders ranks.
func (r *Rank) CartCreate(c *Comm, ndims int, dims, periods []int, _ bool) (cart *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_create", c)
	g, cells := c.newGrid(ndims, dims, periods)
	shape, color := keyOf(slices.Concat(g.dims, g.periods)), min(0, c.mapped(cells))
	return r.onGrid(c, g, &part{color: color, list: shape, about: "grids"}), nil
}

func (c *Comm) newGrid(ndims int, dims, periods []int) (*grid, int) {
	c.needInter(false)
	atLeast(errs.Dims, "ndims", ndims, 0)
	long("dims", dims, ndims)
	long("periods", periods, ndims)
	g, cells := &grid{slices.Clone(dims[:ndims]), make([]int, ndims)}, 1
	for d, n := range g.dims {
		atLeast(errs.Dims, fmt.Sprintf("dims[%d]", d), n, 1)
		if n > c.s.size()/cells {
			fail(errs.Invalid(errs.Dims, "dims", fmt.Sprint(g.dims), "a grid of at most %d ranks", c.s.size()))
		}
		cells *= n
		if periods[d] != 0 {
			g.periods[d] = 1
		}
	}
	return g, cells
}

// CartSub splits a grid into the grids of the dimensions that remain.
func (r *Rank) CartSub(c *Comm, remain []int) (sub *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_sub", c)
	g, kept := c.needGrid(), &grid{}
	long("remain_dims", remain, len(g.dims))
	corner := g.coords(c.s.me)
	var remains []int
	for d, n := range g.dims {
		if remain[d] != 0 {
			remains = append(remains, d)
			corner[d], kept.dims, kept.periods = 0, append(kept.dims, n), append(kept.periods, g.periods[d])
		}
	}
	return r.onGrid(c, kept, &part{color: g.rank(corner), list: keyOf(remains), about: "remain_dims"}), nil
}

// TopoTest returns Cart, Graph, DistGraph or Undefined.
func (r *Rank) TopoTest(c *Comm) (topology int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Topo_test", c)
	switch {
	case c.s.grid != nil:
		return Cart, nil
	case c.s.graph != nil:
		return c.s.graph.topology, nil
	}
	return Undefined, nil
}

// CartdimGet counts a grid's dimensions.
func (r *Rank) CartdimGet(c *Comm) (ndims int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cartdim_get", c)
	return len(c.needGrid().dims), nil
}

// CartGet returns a grid's shape and the caller's place in it.
func (r *Rank) CartGet(c *Comm, maxdims int) (dims, periods, coords []int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_get", c)
	g := c.needGrid()
	atLeast(errs.Arg, "maxdims", maxdims, len(g.dims))
	return slices.Clone(g.dims), slices.Clone(g.periods), g.coords(c.s.me), nil
}

// CartRank returns the rank at some coordinates.
func (r *Rank) CartRank(c *Comm, coords []int) (rank int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_rank", c)
	g := c.needGrid()
	long("coords", coords, len(g.dims))
	if g.rank(coords) == ProcNull {
		fail(errs.Invalid(errs.Arg, "coords", fmt.Sprint(coords), "a place in the grid %v", g.dims))
	}
	return g.rank(coords), nil
}

// CartCoords returns the coordinates of a rank.
func (r *Rank) CartCoords(c *Comm, rank, maxdims int) (coords []int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_coords", c)
	g := c.needGrid()
	inRange(errs.Rank, "rank", rank, c.s.size())
	atLeast(errs.Arg, "maxdims", maxdims, len(g.dims))
	return g.coords(rank), nil
}

// CartShift returns the ranks that lie disp before and after the caller in one dimension.
func (r *Rank) CartShift(c *Comm, direction, disp int) (source, dest int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_shift", c)
	g := c.needGrid()
	inRange(errs.Dims, "direction", direction, len(g.dims))
	return g.shift(c.s.me, direction, -disp), g.shift(c.s.me, direction, disp), nil
}

// DimsCreate fills the zeros of dims with factors that are as close to each other as can be.
func (r *Rank) DimsCreate(nodes, ndims int, dims []int) (filled []int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Dims_create", nil)
	inRange(errs.Arg, "nnodes − 1", nodes-1, 1<<31)
	atLeast(errs.Dims, "ndims", ndims, 0)
	long("dims", dims, ndims)
	filled, free, left := slices.Clone(dims[:ndims]), 0, nodes
	for d, n := range filled {
		atLeast(errs.Dims, fmt.Sprintf("dims[%d]", d), n, 0)
		if n == 0 {
			free++
		} else if left%n == 0 {
			left /= n
		} else {
			left = 0
		}
	}
	factors := balance(left, free, left)
	if factors == nil {
		fail(errs.Invalid(errs.Dims, "dims", fmt.Sprint(filled), "factors of %d", nodes))
	}
	for d, n := range filled {
		if n == 0 {
			filled[d], factors = factors[0], factors[1:]
		}
	}
	return filled, nil
}

// balance returns the k descending factors of n, none above limit, that are closest together; or nil.
// Among those that are as close, it has the largest last ones, as MPICH does.
func balance(n, k, limit int) []int {
	var divisors, best []int
	for small := 1; small*small <= n; small++ {
		if n%small == 0 {
			divisors = append(divisors, small, n/small)
		}
	}
	slices.Sort(divisors)
	divisors = slices.Compact(divisors)
	var try func(chosen []int, left, limit int)
	try = func(chosen []int, left, limit int) {
		if left == 1 {
			all := append(slices.Clone(chosen), slices.Repeat([]int{1}, k-len(chosen))...)
			if best == nil || isBetterBalanced(all, best) {
				best = append([]int{}, all...)
			}
			return
		}
		for _, f := range divisors {
			if f > limit || len(chosen) == k {
				break
			}
			if f > 1 && left%f == 0 && math.Pow(float64(f), float64(k-len(chosen))) >= float64(left) {
				try(append(chosen, f), left/f, f)
			}
		}
	}
	if n > 0 {
		try(nil, n, limit)
	}
	return best
}

func isBetterBalanced(a, b []int) bool {
	last := len(a) - 1
	return cmp.Or(a[0]-a[last]-(b[0]-b[last]), b[last]-a[last], slices.Compare(a, b)) < 0
}

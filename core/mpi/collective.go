package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// Each collective here only says what a rank sends and receives; exchange.go moves it.

// operand is a buffer argument of a collective, as the program gave it.
type operand struct {
	buf            mem.Ptr
	count          int
	t              *Type
	each           bool // one block for each peer
	listed         bool // with its own count and displacement,
	counts, displs []int
	typed          bool // and its own type, and the displacement in bytes
	types          []*Type
}

func single(buf mem.Ptr, count int, t *Type) operand { return operand{buf: buf, count: count, t: t} }

func perPeer(buf mem.Ptr, count int, t *Type) operand {
	return operand{buf: buf, count: count, t: t, each: true}
}

func listed(buf mem.Ptr, counts, displs []int, t *Type) operand {
	return operand{buf: buf, t: t, each: true, listed: true, counts: counts, displs: displs}
}

func typed(buf mem.Ptr, counts, displs []int, types []*Type) operand {
	return operand{buf: buf, each: true, listed: true, counts: counts, displs: displs, typed: true, types: types}
}

// withoutNulls empties the blocks for MPI_PROC_NULL, which are neither sent nor changed (MPI 4.1, section 8.6).
func (o operand) withoutNulls(neighbours []int) operand {
	if !o.each {
		return o
	}
	o.counts = slices.Clone(o.counts)
	for i, rank := range neighbours {
		if !o.listed {
			o.counts, o.displs = append(o.counts, o.count), append(o.displs, i*o.count)
		}
		if rank == ProcNull && i < len(o.counts) {
			o.counts[i] = min(0, o.counts[i])
		}
	}
	o.listed = true
	return o
}

// side checks an operand for so many peers.
func (r *Rank) side(x *plan, n names, o operand, peers int, mode event.Mode) side {
	s := side{count: o.count, each: o.each, active: true}
	x.types = append(x.types, o.t)
	if !o.listed {
		atLeast(errs.Count, n.count, o.count, 0)
		if o.count > 1<<40 && o.each {
			fail(errs.Invalid(errs.Count, n.count, o.count, "at most 2^40"))
		}
		count := o.count
		if o.each {
			count *= peers
		}
		s.whole = r.region(n, o.buf, count, o.t, mode)
		return s
	}
	long(n.count+"s", o.counts, peers)
	long("displs", o.displs, peers)
	if o.typed {
		long(n.datatype+"s", o.types, peers)
	}
	s.blocks = make([]mem.Region, peers)
	for i := range s.blocks {
		t, unit := o.t, 1
		if o.typed {
			t = o.types[i]
			x.types = append(x.types, t)
		} else if o.counts[i] != 0 {
			unit = r.layout(n, 1, t).Extent()
		}
		at := o.buf
		if at != InPlace {
			at = at.Add(o.displs[i] * unit)
		}
		s.blocks[i] = r.region(n, at, o.counts[i], t, mode)
	}
	return s
}

// own returns the rank's own block of a side, as what it sends to everybody.
func (s *side) own(me int) side {
	g := s.block(me)
	return side{whole: g, count: g.Count, active: true}
}

// rooted starts the plan of a collective with a root. It says whether this rank
// is the root, and whether it is one of the ranks that the root deals with.
func (r *Rank) rooted(c *Comm, f flow, root int) (x *plan, isRoot, isLeaf bool) {
	s := c.s
	x = &plan{comm: c, flow: f, root: -1}
	switch {
	case s.inter() && root == ProcNull:
		return x, false, false
	case s.inter() && root == Root:
		x.root = s.slot()
		return x, true, false
	}
	inRange(errs.Root, "root", root, len(s.far().ranks))
	x.root = s.slotOf(s.farHalf(), root)
	return x, x.root == s.slot(), true
}

func (c *Comm) inPlace(buf mem.Ptr) bool { return buf == InPlace && !c.s.inter() }

// Barrier blocks until all ranks have called it.
func (r *Rank) Barrier(c *Comm) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Barrier", c)
	in := r.matchingContext(c)
	r.perform(func() *operation {
		p := &part{orders: true}
		op := r.newOperation(p, r.join(in, p), &c.s.Object)
		op.finish = func() Status {
			r.followAll(p)
			if r.w.Record {
				r.emit(event.Event{
					Kind: event.Collected, Site: p.site, Call: p.call, Object: &c.s.Object.Object,
					Sequence: p.collective.number, Context: in.id,
				})
			}
			return emptyStatus
		}
		return op
	})
	return nil
}

// Bcast copies the root's data to every rank.
func (r *Rank) Bcast(buf mem.Ptr, count int, t *Type, root int, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Bcast", c)
	x, isRoot, isLeaf := r.rooted(c, fromRoot, root)
	if n := (names{"buffer", "count", "datatype"}); isRoot {
		x.send = r.side(x, n, single(buf, count, t), 1, event.Load)
	} else if isLeaf {
		x.recv = r.side(x, n, single(buf, count, t), 1, event.Store)
	}
	r.collect(x)
	return nil
}

// fan runs a gather or a scatter: the root has a block for each leaf.
func (r *Rank) fan(call string, f flow, many, one operand, root int, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter(call, c)
	x, isRoot, isLeaf := r.rooted(c, f, root)
	peers, _, _ := c.Peers()
	isLeaf = isLeaf && (!isRoot || !c.inPlace(one.buf))
	sent, received := many, one
	if f == toRoot {
		sent, received = one, many
	}
	if f == toRoot && isRoot || f == fromRoot && isLeaf {
		x.recv = r.side(x, recvNames, received, peers, event.Store)
	}
	if f == toRoot && isLeaf || f == fromRoot && isRoot {
		x.send = r.side(x, sendNames, sent, peers, event.Load)
	}
	r.collect(x)
	return nil
}

// Gather collects a block from each rank at the root.
func (r *Rank) Gather(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, root int, c *Comm,
) error {
	return r.fan("MPI_Gather", toRoot, perPeer(in, recvCount, recvType), single(out, sendCount, sendType), root, c)
}

// Gatherv is Gather with a count and a place for each block.
func (r *Rank) Gatherv(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, counts, displs []int, recvType *Type, root int, c *Comm,
) error {
	return r.fan("MPI_Gatherv", toRoot, listed(in, counts, displs, recvType), single(out, sendCount, sendType), root, c)
}

// Scatter gives each rank a block from the root.
func (r *Rank) Scatter(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, root int, c *Comm,
) error {
	return r.fan("MPI_Scatter", fromRoot, perPeer(out, sendCount, sendType), single(in, recvCount, recvType), root, c)
}

// Scatterv is Scatter with a count and a place for each block.
func (r *Rank) Scatterv(
	out mem.Ptr, counts, displs []int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, root int, c *Comm,
) error {
	return r.fan("MPI_Scatterv", fromRoot, listed(out, counts, displs, sendType),
		single(in, recvCount, recvType), root, c)
}

// all runs a collective in which each rank gets a block from every peer, or every neighbour.
func (r *Rank) all(call string, f flow, out, in operand, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter(call, c)
	x := &plan{comm: c, flow: f, root: -1, inPlace: c.inPlace(out.buf) && f == fromAll}
	peers, _, _ := c.Peers()
	sources := peers
	if f == fromNeighbours {
		if c.s.grid == nil && c.s.graph == nil {
			fail(errs.Invalid(errs.Topology, "comm", c.s.String()+", which has no topology",
				"one with a grid or a graph"))
		}
		sources, peers = c.Degrees()
		if neighbours := c.s.neighbours(); c.s.graph == nil && slices.Contains(neighbours, ProcNull) {
			in, out = in.withoutNulls(neighbours), out.withoutNulls(neighbours)
		}
	}
	x.recv = r.side(x, recvNames, in, sources, event.Store)
	switch {
	case !x.inPlace:
		x.send = r.side(x, sendNames, out, peers, event.Load)
	case out.each:
		x.send = x.recv
	default:
		x.send = x.recv.own(c.s.me)
	}
	r.collect(x)
	return nil
}

// Allgather collects a block from each rank on every rank.
func (r *Rank) Allgather(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, c *Comm,
) error {
	return r.all("MPI_Allgather", fromAll, single(out, sendCount, sendType), perPeer(in, recvCount, recvType), c)
}

// Allgatherv is Allgather with a count and a place for each block.
func (r *Rank) Allgatherv(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, counts, displs []int, recvType *Type, c *Comm,
) error {
	return r.all("MPI_Allgatherv", fromAll, single(out, sendCount, sendType), listed(in, counts, displs, recvType), c)
}

// Alltoall sends a different block from each rank to each rank.
func (r *Rank) Alltoall(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, c *Comm,
) error {
	return r.all("MPI_Alltoall", fromAll, perPeer(out, sendCount, sendType), perPeer(in, recvCount, recvType), c)
}

// Alltoallv is Alltoall with a count and a place for each block.
func (r *Rank) Alltoallv(
	out mem.Ptr, sendCounts, sdispls []int, sendType *Type, in mem.Ptr, recvCounts, rdispls []int,
	recvType *Type, c *Comm,
) error {
	return r.all("MPI_Alltoallv", fromAll, listed(out, sendCounts, sdispls, sendType),
		listed(in, recvCounts, rdispls, recvType), c)
}

// Alltoallw is Alltoallv with a type for each block, and places in bytes.
func (r *Rank) Alltoallw(
	out mem.Ptr, sendCounts, sdispls []int, sendTypes []*Type, in mem.Ptr, recvCounts, rdispls []int,
	recvTypes []*Type, c *Comm,
) error {
	return r.all("MPI_Alltoallw", fromAll, typed(out, sendCounts, sdispls, sendTypes),
		typed(in, recvCounts, rdispls, recvTypes), c)
}

// NeighborAllgather is Allgather among neighbours.
func (r *Rank) NeighborAllgather(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, c *Comm,
) error {
	return r.all("MPI_Neighbor_allgather", fromNeighbours, single(out, sendCount, sendType),
		perPeer(in, recvCount, recvType), c)
}

// NeighborAllgatherv is Allgatherv among neighbours.
func (r *Rank) NeighborAllgatherv(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, counts, displs []int, recvType *Type, c *Comm,
) error {
	return r.all("MPI_Neighbor_allgatherv", fromNeighbours, single(out, sendCount, sendType),
		listed(in, counts, displs, recvType), c)
}

// NeighborAlltoall is Alltoall among neighbours.
func (r *Rank) NeighborAlltoall(
	out mem.Ptr, sendCount int, sendType *Type, in mem.Ptr, recvCount int, recvType *Type, c *Comm,
) error {
	return r.all("MPI_Neighbor_alltoall", fromNeighbours, perPeer(out, sendCount, sendType),
		perPeer(in, recvCount, recvType), c)
}

// NeighborAlltoallv is Alltoallv among neighbours.
func (r *Rank) NeighborAlltoallv(
	out mem.Ptr, sendCounts, sdispls []int, sendType *Type, in mem.Ptr, recvCounts, rdispls []int,
	recvType *Type, c *Comm,
) error {
	return r.all("MPI_Neighbor_alltoallv", fromNeighbours, listed(out, sendCounts, sdispls, sendType),
		listed(in, recvCounts, rdispls, recvType), c)
}

// NeighborAlltoallw is Alltoallw among neighbours.
func (r *Rank) NeighborAlltoallw(
	out mem.Ptr, sendCounts, sdispls []int, sendTypes []*Type, in mem.Ptr, recvCounts, rdispls []int,
	recvTypes []*Type, c *Comm,
) error {
	return r.all("MPI_Neighbor_alltoallw", fromNeighbours, typed(out, sendCounts, sdispls, sendTypes),
		typed(in, recvCounts, rdispls, recvTypes), c)
}

// reduction finishes the plan of a reduction of count elements, of which this rank takes share.
func (r *Rank) reduction(x *plan, out, in mem.Ptr, count, share int, t *Type, op *Op, gives, takes bool) {
	r.need("datatype", t)
	r.needOp(op, t, false)
	x.op, x.opType, x.inPlace = op, t, x.comm.inPlace(out) && (takes || x.flow == fromLower)
	if takes {
		x.recv = r.side(x, names{"recvbuf", "count", "datatype"}, single(in, share, t), 1, event.Store)
	}
	if gives {
		name, from := "sendbuf", out
		if x.inPlace {
			name, from = "recvbuf", in
		}
		x.send = r.side(x, names{name, "count", "datatype"}, single(from, count, t), 1, event.Load)
	}
	r.collect(x)
}

// Reduce combines the data of all ranks at the root, in rank order.
func (r *Rank) Reduce(out, in mem.Ptr, count int, t *Type, op *Op, root int, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Reduce", c)
	x, isRoot, isLeaf := r.rooted(c, toRoot, root)
	r.reduction(x, out, in, count, count, t, op, isLeaf, isRoot)
	return nil
}

func (r *Rank) reduceEverywhere(call string, f flow, out, in mem.Ptr, count int, t *Type, op *Op, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter(call, c)
	if f != fromAll {
		c.needInter(false)
	}
	r.reduction(&plan{comm: c, flow: f, root: -1}, out, in, count, count, t, op, true, f != fromLower || c.s.me > 0)
	return nil
}

// Allreduce is Reduce with the result on every rank.
func (r *Rank) Allreduce(out, in mem.Ptr, count int, t *Type, op *Op, c *Comm) error {
	return r.reduceEverywhere("MPI_Allreduce", fromAll, out, in, count, t, op, c)
}

// Scan gives each rank the reduction of the ranks up to itself.
func (r *Rank) Scan(out, in mem.Ptr, count int, t *Type, op *Op, c *Comm) error {
	return r.reduceEverywhere("MPI_Scan", fromLowerAndMe, out, in, count, t, op, c)
}

// Exscan gives each rank the reduction of the ranks before it.
func (r *Rank) Exscan(out, in mem.Ptr, count int, t *Type, op *Op, c *Comm) error {
	return r.reduceEverywhere("MPI_Exscan", fromLower, out, in, count, t, op, c)
}

// ReduceScatterBlock reduces, and gives each rank an equal share of the result.
func (r *Rank) ReduceScatterBlock(out, in mem.Ptr, share int, t *Type, op *Op, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Reduce_scatter_block", c)
	inRange(errs.Count, "recvcount", share, 1<<40)
	x := &plan{comm: c, root: -1, skip: share * c.s.me}
	r.reduction(x, out, in, share*len(c.s.near().ranks), share, t, op, true, true)
	return nil
}

// ReduceScatter reduces, and gives each rank its own share of the result.
func (r *Rank) ReduceScatter(out, in mem.Ptr, shares []int, t *Type, op *Op, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Reduce_scatter", c)
	_, n, _ := c.Peers()
	long("recvcounts", shares, n)
	x, total := &plan{comm: c, root: -1, ragged: true}, 0
	for rank, share := range shares[:n] {
		inRange(errs.Count, "a count in recvcounts", share, 1<<40)
		if rank == c.s.me {
			x.skip = total
		}
		total += share
	}
	r.reduction(x, out, in, total, shares[c.s.me], t, op, true, true)
	return nil
}

package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file has graph and distributed-graph topologies (MPI 4.1, section 8.5). Ranks are never reordered.

// The topologies beside Cart.
const (
	Graph     = 1
	DistGraph = 3
)

// graph is one rank's edges. An unweighted one has no weights.
type graph struct {
	sources, destinations      []int
	sourceWeights, destWeights []int
	weighted                   bool
	topology                   int
	index, edges               []int // of a Graph, for all ranks
}

// Degrees counts the ranks that neighbour collectives receive from and send to. It is 0 for a bad handle.
func (c *Comm) Degrees() (sources, destinations int) {
	switch {
	case !c.Ref().Live():
	case c.s.grid != nil:
		return 2 * len(c.s.grid.dims), 2 * len(c.s.grid.dims)
	case c.s.graph != nil:
		return len(c.s.graph.sources), len(c.s.graph.destinations)
	}
	return 0, 0
}

// neighbours lists those that the rank receives from.
func (c *communicator) neighbours() (ranks []int) {
	if c.graph != nil {
		return c.graph.sources
	}
	for d := range c.grid.dims {
		ranks = append(ranks, c.grid.shift(c.me, d, -1), c.grid.shift(c.me, d, 1))
	}
	return ranks
}

// blockFrom returns which of its blocks a neighbour sends along the rank's i-th edge.
func (c *communicator) blockFrom(i int, from *communicator) int {
	if c.graph == nil {
		return i ^ 1 // the opposite direction
	}
	earlier := occurrences(c.graph.sources[:i], from.me)
	for j, rank := range from.graph.destinations {
		if rank == c.me && earlier == 0 {
			return j
		}
		if rank == c.me {
			earlier--
		}
	}
	panic(&fault{Error: errs.New(errs.Topology, errs.CollectiveMismatch,
		"rank %d has an edge from rank %d, which has none to it", c.me, from.me), hard: true})
}

func occurrences(ranks []int, wanted int) (n int) {
	for _, rank := range ranks {
		if rank == wanted {
			n++
		}
	}
	return n
}

func (c *Comm) needGraph(topology int) *graph {
	if c.s.graph == nil || c.s.graph.topology != topology {
		fail(errs.Invalid(errs.Topology, "comm", c.s.String(), "a communicator with that sort of graph"))
	}
	return c.s.graph
}

// ranksIn checks and copies a list of so many ranks, of some number.
func ranksIn(arg string, list []int, n, size int) []int {
	atLeast(errs.Arg, "the length of "+arg, n, 0)
	long(arg, list, n)
	for i, rank := range list[:n] {
		inRange(errs.Rank, fmt.Sprintf("%s[%d]", arg, i), rank, size)
	}
	return slices.Clone(list[:n])
}

func weightsIn(arg string, list []int, n int) []int {
	if list == nil {
		return nil
	}
	long(arg, list, n)
	for i, weight := range list[:n] {
		atLeast(errs.Arg, fmt.Sprintf("%s[%d]", arg, i), weight, 0)
	}
	return slices.Clone(list[:n])
}

func (g *graph) neighboursOf(rank int) []int {
	inRange(errs.Rank, "rank", rank, len(g.index))
	if rank == 0 {
		return g.edges[:g.index[0]]
	}
	return g.edges[g.index[rank-1]:g.index[rank]]
}

func (c *Comm) wholeGraph(nodes int, index, edges []int) *graph {
	c.needInter(false)
	inRange(errs.Arg, "nnodes", nodes, c.s.size()+1)
	long("index", index, nodes)
	total := 0
	for i, upTo := range index[:nodes] {
		atLeast(errs.Arg, fmt.Sprintf("index[%d]", i), upTo, total)
		total = upTo
	}
	return &graph{topology: Graph, index: slices.Clone(index[:nodes]), edges: ranksIn("edges", edges, total, nodes)}
}

// mapped is the caller's rank among the first so many.
func (c *Comm) mapped(size int) int {
	if c.s.me >= size {
		return Undefined
	}
	return c.s.me
}

// GraphCreate makes a communicator of the first ranks, with a graph that each gives whole.
func (r *Rank) GraphCreate(c *Comm, nodes int, index, edges []int, _ bool) (sub *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Graph_create", c)
	g := c.wholeGraph(nodes, index, edges)
	p := &part{color: min(0, c.mapped(nodes)), list: keyOf(slices.Concat(g.index, g.edges)), about: "graphs"}
	sub = r.newComm(c, r.split(&c.s.member, p))
	if sub != nil {
		g.sources, g.destinations, sub.s.graph = g.neighboursOf(sub.s.me), g.neighboursOf(sub.s.me), g
	}
	return sub, nil
}

// GraphMap returns the rank that GraphCreate would give, or Undefined.
func (r *Rank) GraphMap(c *Comm, nodes int, index, edges []int) (rank int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Graph_map", c)
	c.wholeGraph(nodes, index, edges)
	return c.mapped(nodes), nil
}

// CartMap returns the rank that CartCreate would give, or Undefined.
func (r *Rank) CartMap(c *Comm, ndims int, dims, periods []int) (rank int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Cart_map", c)
	_, cells := c.newGrid(ndims, dims, periods)
	return c.mapped(cells), nil
}

// GraphdimsGet counts a graph's nodes and edges.
func (r *Rank) GraphdimsGet(c *Comm) (nodes, edges int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Graphdims_get", c)
	g := c.needGraph(Graph)
	return len(g.index), len(g.edges), nil
}

// firstOf returns as much of a list as the caller has room for.
func firstOf(arg string, room int, list []int) []int {
	atLeast(errs.Arg, arg, room, 0)
	return slices.Clone(list[:min(room, len(list))])
}

// GraphGet returns a graph as it was given.
func (r *Rank) GraphGet(c *Comm, maxIndex, maxEdges int) (index, edges []int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Graph_get", c)
	g := c.needGraph(Graph)
	return firstOf("maxindex", maxIndex, g.index), firstOf("maxedges", maxEdges, g.edges), nil
}

// GraphNeighborsCount counts a rank's neighbours.
func (r *Rank) GraphNeighborsCount(c *Comm, rank int) (n int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Graph_neighbors_count", c)
	return len(c.needGraph(Graph).neighboursOf(rank)), nil
}

// GraphNeighbors returns them.
func (r *Rank) GraphNeighbors(c *Comm, rank, room int) (neighbours []int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Graph_neighbors", c)
	return firstOf("maxneighbors", room, c.needGraph(Graph).neighboursOf(rank)), nil
}

// distribute makes a communicator of all ranks. The first to leave calls complete with what each has given.
func (r *Rank) distribute(c *Comm, h *Info, g *graph, complete func(all []*part)) *Comm {
	c.needInter(false)
	hints := r.optionalInfo(h)
	m := r.joinCollective(&c.s.member, &part{graph: g})
	if m.twin == nil {
		m.twin = r.w.newContext(c.s.near(), nil)
		complete(m.parts)
	}
	fresh := r.newComm(c, &member{context: m.twin, me: c.s.me})
	fresh.s.graph, fresh.s.hints = g, hints
	return fresh
}

// DistGraphCreateAdjacent makes a communicator with a graph of which each rank gives its own edges.
func (r *Rank) DistGraphCreateAdjacent(
	c *Comm, in int, sources, sourceWeights []int, out int, destinations, destWeights []int, h *Info, _ bool,
) (fresh *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Dist_graph_create_adjacent", c)
	g := &graph{topology: DistGraph, weighted: sourceWeights != nil || destWeights != nil}
	g.sources, g.sourceWeights = ranksIn("sources", sources, in, c.s.size()),
		weightsIn("sourceweights", sourceWeights, in)
	g.destinations = ranksIn("destinations", destinations, out, c.s.size())
	g.destWeights = weightsIn("destweights", destWeights, out)
	return r.distribute(c, h, g, r.checkEdges), nil
}

// checkEdges reports an edge that only one of its ends has given.
func (r *Rank) checkEdges(all []*part) {
	for rank, p := range all {
		for _, peer := range slices.Concat(p.graph.sources, p.graph.destinations) {
			for _, edge := range [][2]int{{rank, peer}, {peer, rank}} {
				sent := occurrences(all[edge[0]].graph.destinations, edge[1])
				taken := occurrences(all[edge[1]].graph.sources, edge[0])
				if sent == taken {
					continue
				}
				f := r.newFinding(errs.CollectiveMismatch,
					"%s: the edge %d → %d is listed %s as a destination, and %s "+
						"as a source", p.call, edge[0], edge[1], event.Plural(sent, "time"),
					event.Plural(taken, "time"))
				f.Fix = "list each edge among the destinations of its start and among the sources of its end"
				r.report(f)
				return
			}
		}
	}
}

// DistGraphCreate makes a communicator with a graph of which any rank gives any edges.
func (r *Rank) DistGraphCreate(
	c *Comm, n int, sources, degrees, destinations, weights []int, h *Info, _ bool,
) (fresh *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Dist_graph_create", c)
	sources, degrees = ranksIn("sources", sources, n, c.s.size()), weightsIn("degrees", append([]int{}, degrees...), n)
	g := &graph{topology: DistGraph, weighted: weights != nil}
	for i, source := range sources {
		long("destinations", destinations, len(g.sources)+degrees[i])
		g.sources = append(g.sources, slices.Repeat([]int{source}, degrees[i])...)
	}
	g.destinations = ranksIn("destinations", destinations, len(g.sources), c.s.size())
	g.destWeights = weightsIn("weights", weights, len(g.sources))
	return r.distribute(c, h, g, handOutEdges), nil
}

// handOutEdges replaces the edges that each rank has given by those that it is an end of.
func handOutEdges(all []*part) {
	own := make([]graph, len(all))
	for _, p := range all {
		for i, from := range p.graph.sources {
			to, weight := p.graph.destinations[i], 1
			if p.graph.weighted {
				weight = p.graph.destWeights[i]
			}
			own[from].destinations, own[from].destWeights = append(own[from].destinations, to),
				append(own[from].destWeights, weight)
			own[to].sources, own[to].sourceWeights = append(own[to].sources, from),
				append(own[to].sourceWeights, weight)
		}
	}
	for rank, p := range all {
		own[rank].topology, own[rank].weighted = DistGraph, p.graph.weighted
		*p.graph = own[rank]
	}
}

// DistGraphNeighborsCount counts the caller's edges.
func (r *Rank) DistGraphNeighborsCount(c *Comm) (in, out int, weighted bool, err error) {
	defer r.leave(&err)
	r.enter("MPI_Dist_graph_neighbors_count", c)
	g := c.needGraph(DistGraph)
	return len(g.sources), len(g.destinations), g.weighted, nil
}

// DistGraphNeighbors returns them.
func (r *Rank) DistGraphNeighbors(
	c *Comm, in, out int,
) (sources, sourceWeights, destinations, destWeights []int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Dist_graph_neighbors", c)
	g := c.needGraph(DistGraph)
	if g.weighted {
		sourceWeights, destWeights = firstOf("maxindegree", in, g.sourceWeights),
			firstOf("maxoutdegree", out, g.destWeights)
	}
	return firstOf("maxindegree", in, g.sources), sourceWeights, firstOf("maxoutdegree", out, g.destinations),
		destWeights, nil
}

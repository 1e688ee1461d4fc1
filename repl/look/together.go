package look

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/viz"
)

// This file draws what several ranks have as one picture.

// owners draws the ranks' types as one array, or returns nil if they are not parts of one.
func (o *options) owners(ranks event.Ranks, of map[int]debug.Operand, columns int) viz.Picture {
	if o.Mode != "" || o.Count > 1 || o.Rows > 0 {
		return nil
	}
	layout := func(rank int) *datatype.Type {
		if t, ok := of[rank].Handle.(*mpi.Type); ok {
			return t.Layout()
		}
		return nil
	}
	shares := viz.Shares(ranks, layout)
	if shares == nil {
		return nil
	}
	_, cell := layout(ranks[0]).Array()
	return viz.Owners(of[ranks[0]].Name, cell, shares, columns)
}

func gridOf(x debug.Operand) *event.Grid {
	if c, ok := x.Handle.(*mpi.Comm); ok {
		return x.Rank.Describe(c).Grid
	}
	return nil
}

// topologies draws the grid of each Cartesian communicator among the ranks', once.
func topologies(ranks event.Ranks, of map[int]debug.Operand, columns int) (p viz.Picture) {
	const most = 4
	var drawn []*event.Grid
	for _, rank := range ranks {
		if len(drawn) == most {
			break
		}
		if slices.ContainsFunc(drawn, func(g *event.Grid) bool { return slices.Contains(g.Ranks, rank) }) {
			continue
		}
		if g := gridOf(of[rank]); g != nil {
			drawn = append(drawn, g)
			p.Add()
			p.Join(viz.Topology(g, columns))
		}
	}
	return p
}

// topology returns the grid to lay buffers out on, or nil. That is the one named, or for matrices the only one in
// two dimensions that has just those ranks.
func (q Query) topology(o *options, ranks event.Ranks, of map[int]debug.Operand) (found *event.Grid, err error) {
	if o.on != "" {
		x, err := q.Debugger.Operand(ranks[0], o.on)
		switch g := gridOf(x); {
		case err != nil:
			return nil, err
		case g == nil || len(g.Dims) == 0:
			return nil, fmt.Errorf("on=%s: expected a Cartesian communicator", o.on)
		case of[ranks[0]].Contents() == nil && of[ranks[0]].Cells == nil:
			return nil, fmt.Errorf("on=%s lays out a buffer or a window, and %s is neither", o.on, q.text())
		default:
			return g, nil
		}
	}
	if o.Rows == 0 || len(ranks) == 1 {
		return nil, nil
	}
	for _, t := range q.Debugger.View(ranks[0]).Things() {
		if t.Grid == nil || len(t.Grid.Dims) != 2 || !slices.Equal(slices.Sorted(slices.Values(t.Grid.Ranks)), ranks) {
			continue
		}
		if found != nil && !slices.Equal(found.Dims, t.Grid.Dims) {
			return nil, nil
		}
		found = t.Grid
	}
	return found, nil
}

package deadlock

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type node struct {
	state State
	wait  Wait
}

type graph []node

func (g graph) Size() int            { return len(g) }
func (g graph) State(rank int) State { return g[rank].state }
func (g graph) Wait(rank int) Wait   { return g[rank].wait }

func (g graph) Partner(rank int) int {
	if n := g[rank]; n.state == Blocked && len(n.wait.Peers) == 1 && n.wait.Collective == (CollectiveID{}) {
		return n.wait.Peers[0]
	}
	return NoPartner
}

func waitsFor(peers ...int) node { return node{Blocked, Wait{Peers: peers}} }

// simulate lets each rank that can move do all that it is waited for, until nothing changes.
func simulate(g graph) (stuck []int) {
	g = slices.Clone(g)
	moves := func(rank int) bool { return g[rank].state == Movable }
	stays := func(rank int) bool { return !moves(rank) }
	for range g {
		for rank, n := range g {
			freed := !slices.ContainsFunc(n.wait.Peers, stays) ||
				n.wait.AnyOne && slices.ContainsFunc(n.wait.Peers, moves)
			if n.state == Blocked && freed {
				g[rank].state = Movable
			}
		}
	}
	for rank, n := range g {
		if n.state == Blocked {
			stuck = append(stuck, rank)
		}
	}
	return stuck
}

func TestStuckRanksAreThoseThatASimulationNeverFrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := make(graph, rapid.IntRange(1, 8).Draw(t, "ranks"))
		for rank := range g {
			g[rank].state = rapid.SampledFrom([]State{Blocked, Blocked, Blocked, Movable, Ended}).Draw(t, "state")
			g[rank].wait.Peers = rapid.SliceOfN(rapid.IntRange(0, len(g)-1), 1, 3).Draw(t, "peers")
			g[rank].wait.AnyOne = rapid.Bool().Draw(t, "any")
		}
		if got, want := Stuck(g), simulate(g); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestACycleIsToldFromTheWayToIt(t *testing.T) {
	for want, g := range map[string]graph{
		"[0] [1 2]": {waitsFor(1), waitsFor(2), waitsFor(1)},
		"[] [0]":    {waitsFor(0)},
		"[0] [1]":   {waitsFor(1), waitsFor(2), {state: Ended}},
	} {
		if got := fmt.Sprint(Cycle(g, Stuck(g))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestKnotsAreCyclesThatNoOtherRankCanHelp(t *testing.T) {
	barrier := node{Blocked, Wait{Peers: []int{5}, Collective: CollectiveID{1, 1}}}
	g := graph{waitsFor(1), waitsFor(0), waitsFor(3), waitsFor(2), waitsFor(0, 2), waitsFor(6), barrier}
	if got := fmt.Sprint(Knots(g, Stuck(g), []int{0}, len(g))); got != "[[2 3] [5 6]]" {
		t.Error(got)
	}
}

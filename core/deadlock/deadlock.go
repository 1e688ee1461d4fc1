// Package deadlock reads a wait graph: which ranks nothing can free, and the cycles that they wait in.
//
// A blocked rank waits for all of some peers, or for any one of them. It may yet be freed if
// those peers can move, or may yet be freed themselves. What is left over is deadlocked.
package deadlock

import "slices"

// State is how a rank stands.
type State uint8

// The states.
const (
	Movable State = iota // it may yet do something
	Blocked
	Ended
)

// Wait is what a blocked rank needs.
type Wait struct {
	Peers  []int // sorted, if they are those of a collective
	AnyOne bool  // one of them would do
	// Collective, if not zero, is the same for all the ranks that wait in one. Their peers are looked at once.
	Collective CollectiveID
}

// CollectiveID tells collective calls apart.
type CollectiveID struct{ Context, Sequence int }

// Graph says who waits for whom.
type Graph interface {
	Size() int
	State(rank int) State
	// Wait is asked only of a rank that is blocked.
	Wait(rank int) Wait
}

// Stuck lists the ranks that nothing can free, in order.
func Stuck(g Graph) []int {
	mayMove := make([]bool, g.Size())
	var blocked []int
	for rank := range mayMove {
		state := g.State(rank)
		mayMove[rank] = state == Movable
		if state == Blocked {
			blocked = append(blocked, rank)
		}
	}
	for more := slices.Contains(mayMove, true); more; {
		before := len(blocked)
		blocked = release(g, blocked, mayMove)
		more = len(blocked) < before
		slices.Reverse(blocked) // so that a chain in either direction takes few passes
	}
	slices.Sort(blocked)
	return blocked
}

// release marks the blocked ranks that may be freed, and returns the others.
func release(g Graph, blocked []int, mayMove []bool) []int {
	verdicts := map[CollectiveID]bool{}
	return slices.DeleteFunc(blocked, func(rank int) bool {
		wait := g.Wait(rank)
		verdict, known := verdicts[wait.Collective]
		if !known {
			verdict = wait.mayEnd(mayMove)
		}
		if wait.Collective != (CollectiveID{}) {
			verdicts[wait.Collective] = verdict
		}
		mayMove[rank] = verdict
		return verdict
	})
}

// mayEnd is asked only if some rank can move, which is enough for a wait that names none.
func (w Wait) mayEnd(mayMove []bool) bool {
	movers := 0
	for _, peer := range w.Peers {
		if mayMove[peer] {
			movers++
		}
	}
	return movers == len(w.Peers) || w.AnyOne && movers > 0
}

// Cycle follows who waits for whom from the first of the stuck ranks. It returns the way to a cycle, and
// the cycle. Where the way ends at a rank that waits for no stuck one, that rank is the cycle.
func Cycle(g Graph, stuck []int) (lead, cycle []int) {
	const unvisited = -1
	place := make(map[int]int, len(stuck))
	for _, rank := range stuck {
		place[rank] = unvisited
	}
	var path []int
	for rank := stuck[0]; ; {
		place[rank] = len(path)
		path = append(path, rank)
		peers := g.Wait(rank).Peers
		next := slices.IndexFunc(peers, func(peer int) bool {
			_, isStuck := place[peer]
			return isStuck && (peer != rank || len(peers) == 1)
		})
		if next >= 0 {
			rank = peers[next]
		}
		if start := place[rank]; start != unvisited {
			return path[:start], path[start:]
		}
	}
}

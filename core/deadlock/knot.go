package deadlock

import "slices"

// NoPartner is the partner of a rank that is not blocked on one rank alone.
const NoPartner = -1

// Partners is a Graph that also knows the waits for a single message.
type Partners interface {
	Graph
	// Partner returns the one rank that another is blocked on in a send or a receive, or NoPartner.
	Partner(rank int) int
}

// Knots finds cycles in which each rank cannot do without the next, so that no other rank can help.
// It walks at most so many steps from each of some ranks, and keeps away from others.
func Knots(g Partners, from, avoid []int, steps int) (knots [][]int) {
	const avoided = -1
	walkOf := map[int]int{} // counted from 1
	for _, rank := range avoid {
		walkOf[rank] = avoided
	}
	for i, rank := range from {
		walk := i + 1
		if partner := g.Partner(rank); walkOf[rank] == 0 && partner != NoPartner &&
			awaitsInCollective(g, partner, rank) {
			walkOf[rank] = walk
			knots = append(knots, []int{rank, partner})
			continue
		}
		var path []int
		for rank != NoPartner && walkOf[rank] == 0 && len(path) < steps {
			walkOf[rank] = walk
			path = append(path, rank)
			rank = g.Partner(rank)
		}
		if rank != NoPartner && walkOf[rank] == walk {
			knots = append(knots, path[slices.Index(path, rank):])
		}
	}
	return knots
}

// awaitsInCollective reports whether a rank is blocked in a collective that another has yet to join.
func awaitsInCollective(g Graph, rank, other int) bool {
	if g.State(rank) != Blocked {
		return false
	}
	wait := g.Wait(rank)
	if wait.Collective == (CollectiveID{}) {
		return false
	}
	_, missing := slices.BinarySearch(wait.Peers, other)
	return missing
}

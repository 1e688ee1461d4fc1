package event

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestClocksAgreeWithPlainVectors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		ranks, points := rapid.IntRange(1, 90).Draw(t, "ranks"), rapid.IntRange(1, 6).Draw(t, "points")
		clocks, vectors := make([]Clock, ranks+points), make([][90]int, ranks+points)
		for rank := range ranks {
			clocks[rank], vectors[rank][rank] = Clock{}.At(Stamp{rank, 1}), 1
		}
		glimpses := rapid.Bool().Draw(t, "glimpses")
		signalled := make([]int, ranks) // the point that knows all that a rank does, or 0
		for range 1500 {
			into, from := random.IntN(ranks), ranks+random.IntN(points)
			var news [90]int
			switch other := random.IntN(ranks); {
			case glimpses && random.IntN(50) == 0:
				news[other], signalled[into] = vectors[other][other], 0
				clocks[into].Join(new(Clock{}.Glimpse(clocks[other].Own())))
			case random.IntN(2) == 0:
				into, from = from, into
				news, signalled[from] = vectors[from], into
				clocks[from].Signal(&clocks[into])
				vectors[from][from]++
			case signalled[into] == from:
				news = vectors[from]
				clocks[into].Adopt(&clocks[from])
			default:
				news, signalled[into] = vectors[from], 0
				clocks[into].Join(&clocks[from])
			}
			for rank := range ranks {
				tick := max(vectors[into][rank], news[rank])
				vectors[into][rank] = tick
				if tick > 0 && !clocks[into].Knows(Stamp{rank, tick}) || clocks[into].Knows(Stamp{rank, tick + 1}) {
					t.Fatalf("clock %d is not at tick %d of rank %d", into, tick, rank)
				}
			}
		}
	})
}

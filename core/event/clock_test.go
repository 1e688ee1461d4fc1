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
		for range 1500 {
			into, from := random.IntN(ranks), ranks+random.IntN(points)
			if random.IntN(2) == 0 {
				into, from = from, into
			}
			clocks[into].Join(&clocks[from])
			for rank := range ranks {
				tick := max(vectors[into][rank], vectors[from][rank])
				if vectors[into][rank] = tick; tick > 0 && !clocks[into].Knows(Stamp{rank, tick}) || clocks[into].Knows(Stamp{rank, tick + 1}) {
					t.Fatalf("clock %d is not at tick %d of rank %d", into, tick, rank)
				}
			}
			if from < ranks {
				vectors[from][from]++
				clocks[from] = clocks[from].At(Stamp{from, vectors[from][from]})
			}
		}
	})
}

package interval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTreeAgreesWithASortedList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		width, drift := rapid.IntRange(1, 500).Draw(t, "width"), rapid.IntRange(-1, 1).Draw(t, "drift")
		var tree Tree[int]
		var list []Span[int]
		for step := range 1500 {
			lo := random.IntN(width) + drift*step
			k := Key{lo, lo + random.IntN(1<<random.IntN(7)), random.IntN(2)}
			if deleting := random.IntN(1000) < step-400; deleting && len(list) > 0 {
				k = list[random.IntN(len(list))].Key
			}
			end := len(list) // of those that are not after k
			for end > 0 && list[end-1].after(&k) {
				end--
			}
			found, known := tree.Find(k), end > 0 && list[end-1].Key == k
			if known != (found != nil) || known && *found != list[end-1] {
				t.Fatalf("Find(%v) is %v", k, found)
			}
			switch {
			case step == 700:
				tree.Keep(func(v int) bool { return v%3 > 0 })
				list = slices.DeleteFunc(list, func(s Span[int]) bool { return s.Value%3 == 0 })
			case known && step > 400:
				tree.Delete(k)
				list = slices.Delete(list, end-1, end)
			default:
				tree.Insert(k, step)
				list = slices.Insert(list, end, Span[int]{k, step})
			}
			var got []Span[int]
			tree.Overlapping(k.Lo, k.Hi, func(s *Span[int]) bool {
				got = append(got, *s)
				return true
			})
			want := slices.DeleteFunc(slices.Clone(list), func(s Span[int]) bool {
				return s.Hi <= k.Lo || s.Lo >= k.Hi
			})
			if !slices.Equal(got, want) || tree.Len() != len(list) {
				t.Fatalf("%v meets %v, want %v; %d spans, want %d", k, got, want, tree.Len(), len(list))
			}
		}
	})
}

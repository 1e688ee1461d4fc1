package viz

import "github.com/mpish/mpish/core/event"

// Group is something that some ranks have alike.
type Group[T any] struct {
	Ranks event.Ranks
	Value T
}

// Fold gathers the ranks whose values have the same key, in the order of their first rank.
func Fold[T any](ranks []int, value func(rank int) (v T, key string)) (groups []Group[T]) {
	index := map[string]int{}
	for _, rank := range ranks {
		v, key := value(rank)
		i, seen := index[key]
		if !seen {
			i, index[key], groups = len(groups), len(groups), append(groups, Group[T]{Value: v})
		}
		groups[i].Ranks = append(groups[i].Ranks, rank)
	}
	return groups
}

// MaxGroups is the most different ranks that a picture shows.
const MaxGroups = 16

func more(n int, noun string) Line {
	return Line{Dim.Ofs("… %s more: `@RANKS` picks which", event.Plural(n, noun))}
}

// PerRank draws each rank's picture once for all that have it. With only one
// picture among several ranks, it is not headed.
func PerRank(ranks []int, draw func(rank int) Picture) (p Picture) {
	groups := Fold(ranks, func(rank int) (Picture, string) {
		own := draw(rank)
		return own, own.String()
	})
	if len(groups) == 1 {
		return groups[0].Value
	}
	for i, g := range groups {
		if i == MaxGroups {
			return append(p, more(len(groups)-i, "picture"))
		}
		if i > 0 {
			p.Add()
		}
		p.Add(Bold.Of(g.Ranks.Phrase()))
		p.Join(g.Value)
	}
	return p
}

// Tag is the prefix of output from some ranks.
func Tag(ranks event.Ranks) Span { return Dim.Ofs("[%s] ", ranks.Brief()) }

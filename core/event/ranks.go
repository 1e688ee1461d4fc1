package event

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Ranks is a sorted set of ranks.
type Ranks []int

// With returns the set with one more rank.
func (r Ranks) With(rank int) Ranks {
	if i, found := slices.BinarySearch(r, rank); !found {
		return slices.Insert(r, i, rank)
	}
	return r
}

// Has reports whether rank is in the set.
func (r Ranks) Has(rank int) bool {
	_, found := slices.BinarySearch(r, rank)
	return found
}

// String writes ranges: 0-3,7.
func (r Ranks) String() string {
	var parts []string
	for i := 0; i < len(r); i++ {
		part := strconv.Itoa(r[i])
		first := i
		if i+1 < len(r) && r[i+1] == r[i]+1 {
			i += sort.Search(len(r)-first, func(n int) bool { return r[first+n] != r[first]+n }) - 1
		}
		if i > first {
			part += "-" + strconv.Itoa(r[i])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}

// Brief is String, cut short where there are many ranges.
func (r Ranks) Brief() string {
	parts := strings.Split(r.String(), ",")
	if len(parts) > 6 {
		return fmt.Sprintf("%s,…,%s", strings.Join(parts[:4], ","), parts[len(parts)-1])
	}
	return strings.Join(parts, ",")
}

// Phrase writes "rank 2" or "ranks 0-3".
func (r Ranks) Phrase() string {
	if len(r) == 1 {
		return "rank " + r.Brief()
	}
	return "ranks " + r.Brief()
}

// Verb picks the form that agrees with Phrase.
func (r Ranks) Verb(one, many string) string {
	if len(r) == 1 {
		return one
	}
	return many
}

// AllRanks returns 0 to n−1.
func AllRanks(n int) Ranks {
	all := make(Ranks, n)
	for i := range all {
		all[i] = i
	}
	return all
}

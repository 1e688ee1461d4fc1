package errs

import (
	"fmt"
	"strings"
)

// NoSuch is the error of a name that is none of some candidates.
func NoSuch(what, name string, candidates []string) error {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Errorf("there is no %s %s; did you mean %s?", what, name, near)
	}
	return fmt.Errorf("there is no %s %s", what, name)
}

// Nearest returns the candidate that name is most likely a misspelling of, or "".
func Nearest(name string, candidates []string) (best string) {
	name = strings.ToLower(name)
	limit := min((len(name)+2)/4, 4)
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		unprefixed, shortened := strings.TrimPrefix(lower, "mpi_"), strings.Replace(lower, "create_", "", 1)
		d := min(distance(name, lower), distance(name, unprefixed)+1, distance(name, shortened)+1)
		if d <= limit {
			best, limit = candidate, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps between two words.
func distance(a, b string) int {
	if len(a) > len(b)+4 {
		return len(a)
	}
	var before, last []int
	for i := 0; i <= len(a); i++ {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = last[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(before[j-2], last[j], row[j-1])
			default:
				row[j] = 1 + min(last[j-1], last[j], row[j-1])
			}
		}
		before, last = last, row
	}
	return last[len(b)]
}

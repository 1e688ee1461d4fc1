package explore

import (
	"fmt"
	"strconv"
	"strings"
)

// Schedule names one run of a program.
type Schedule struct {
	// Format is that of its token. The first knew fewer sorts of choice point, so its decisions have other numbers.
	Format int
	// Misses is how many tests in a row may be made to fail.
	Misses int
	// Sleeps lists the decisions, by their numbers, at which the choice is put to sleep.
	Sleeps []int
}

const (
	latestFormat = 2
	// maxMisses is as far as a search goes.
	maxMisses = 3
)

// String returns the schedule's token: its format, from the second on Misses, and the gaps between Sleeps in base 36.
func (s Schedule) String() string {
	token := "s1"
	if s.Format > 1 {
		token = fmt.Sprintf("s%d.%d", s.Format, s.Misses)
	}
	next := 0
	for _, n := range s.Sleeps {
		token += "-" + strconv.FormatInt(int64(n-next), 36)
		next = n + 1
	}
	return token
}

// Parse reads a token.
func Parse(token string) (*Schedule, error) {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(token)), "-")
	bad := fmt.Errorf("%q is not a schedule; `mpish explore` prints one, such as s2.1-0-2", token)
	s := &Schedule{Format: 1, Misses: 1}
	if parts[0] != "s1" {
		digits, found := strings.CutPrefix(parts[0], "s2.")
		misses, err := strconv.ParseUint(digits, 10, 8)
		if !found || err != nil || misses < 1 {
			return nil, bad
		}
		s.Format, s.Misses = 2, int(misses)
	}
	next := 0
	for _, part := range parts[1:] {
		gap, err := strconv.ParseUint(part, 36, 31)
		if err != nil {
			return nil, bad
		}
		s.Sleeps = append(s.Sleeps, next+int(gap))
		next += int(gap) + 1
	}
	return s, nil
}

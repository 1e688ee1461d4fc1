package event

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is a mistake, with all that is needed to explain it.
type Finding struct {
	Kind     errs.Kind
	Severity Severity
	Class    errs.Class
	Message  string
	Mention          // where it came to light
	Stack    []Frame // the calls and callbacks around that, outermost first
	Related  []Mention
	Subject  *Object // the window, communicator or buffer that it is about
	Bytes    [2]int  // and of a race, where in that
	Figure   *Figure
	Fix      string
	Count    int
	Event    int // its number in a recorded session
}

// Mention is a site that has a part in a finding.
type Mention struct {
	Role  string
	Ranks Ranks
	Site  *Site
	Call  string
	Text  string
}

// Frame is an MPI call in progress, and the callback that it is running.
type Frame struct {
	Call     string
	Site     *Site
	Object   *Object
	Role     string // of the callback: "copy callback", "error handler"; empty if none runs
	Callback string
	Keyval   *Object
}

// Invocation writes the call with its object: MPI_Comm_free(twin).
func (f *Frame) Invocation() string {
	if f.Object == nil {
		return f.Call
	}
	return f.Call + "(" + f.Object.String() + ")"
}

// Figure is the data behind a finding's picture.
type Figure struct {
	Signatures bool // compare the layers' signatures, instead of laying out their bytes
	Layers     []Layer
	Size       int // of the buffer or window, if that matters
}

// Layer is one operand of a Figure.
type Layer struct {
	Label         string
	Type          *datatype.Type
	Count, Offset int
}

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

// Number writes n with its thousands apart.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-' && (n >= 10000 || n <= -10000); i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Plural writes "1 block" or "3 blocks".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Bytes writes "byte 4" or "bytes 4-7".
func Bytes(lo, hi int) string {
	if hi-lo == 1 {
		return fmt.Sprintf("byte %d", lo)
	}
	if lo < 0 {
		return fmt.Sprintf("bytes %d to %d", lo, hi-1)
	}
	return fmt.Sprintf("bytes %d-%d", lo, hi-1)
}

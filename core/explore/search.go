package explore

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// Limit is a place at which MPI allows more than the search has tried.
type Limit struct {
	Bound event.Bound
	Site  *event.Site
	Call  string
}

func addLimit(limits []Limit, l Limit) []Limit {
	same := func(old Limit) bool { return old.Bound == l.Bound && old.Site.String() == l.Site.String() }
	if slices.ContainsFunc(limits, same) {
		return limits
	}
	return append(limits, l)
}

// Result is the outcome of a search.
type Result struct {
	Runs int
	// Exhausted says that no run is left. The search is complete if it also has no Limits.
	Exhausted bool
	Limits    []Limit
	Failing   *Run     // nil if no run failed
	Schedule  Schedule // of the last run
}

// Verdict is how one run ended.
type Verdict uint8

// The verdicts.
const (
	Passed    Verdict = iota
	Failed            // the search stops here
	Redundant         // the chooser gave it up: it would have repeated another
	Stopped           // the budget is spent
)

// smallSearch is the most runs after which a search starts again, to let tests fail once more.
const smallSearch = 64

// Search calls run with one chooser after another, until a run fails or none is left.
func Search(run func(r *Run, soFar int) Verdict) Result {
	result := search(run, 1, 0)
	for misses := 2; misses <= maxMisses && result.worthDeepening(); misses++ {
		deeper := search(run, misses, result.Runs)
		if !deeper.Exhausted && deeper.Failing == nil {
			result.Runs = deeper.Runs
			break
		}
		result = deeper
	}
	return result
}

func (r *Result) worthDeepening() bool {
	missed := slices.ContainsFunc(r.Limits, func(l Limit) bool { return l.Bound == event.Misses })
	return r.Exhausted && missed && r.Runs <= smallSearch
}

func search(run func(r *Run, soFar int) Verdict, misses, earlierRuns int) Result {
	result := Result{Runs: earlierRuns, Schedule: Schedule{Format: latestFormat, Misses: misses}}
	var due []bool // for each decision of the current path, whether its sleeping branch is yet to be tried
	for {
		r := NewRun(result.Schedule)
		switch run(r, result.Runs) {
		case Stopped:
			return result
		case Failed:
			result.Runs++
			result.Failing = r
			return result
		case Passed:
			result.Runs++
		case Redundant:
		}
		for _, l := range r.limits {
			result.Limits = addLimit(result.Limits, l)
		}
		due = append(due, make([]bool, max(0, len(r.decisions)-len(due)))...)[:len(r.decisions)]
		last := -1
		for i, d := range r.decisions {
			due[i] = !d.slept && (due[i] || d.worthSleeping)
			if due[i] {
				last = i
			}
		}
		if last < 0 {
			result.Exhausted = true
			return result
		}
		keep, _ := slices.BinarySearch(result.Schedule.Sleeps, last)
		result.Schedule.Sleeps = append(slices.Clone(result.Schedule.Sleeps[:keep]), last)
		due = due[:last]
	}
}

// Package explore runs a program under every behaviour that MPI allows.
//
// Whenever no rank can move, the runtime offers the choices that are possible.
// A run takes the first that is awake. A later run replays the same decisions up
// to one of them, and there puts that choice to sleep instead, until a rival has
// been taken. That is tried only if some run showed a rival that MPI does not
// order after the choice, so independent choices never multiply: this is dynamic
// partial-order reduction with sleep sets.
//
// Buffering a send, or leaving a collective early, changes nothing by itself. It
// is done only when a sleeping choice needs it for its rival to appear.
package explore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
)

// Schedule lists the decisions, by their numbers, at which the choice is put to sleep.
type Schedule []int

const tokenPrefix = "s1"

// String returns the schedule's token.
func (s Schedule) String() string {
	token, last := tokenPrefix, 0
	for _, n := range s {
		token, last = token+"-"+strconv.FormatInt(int64(n-last), 36), n+1
	}
	return token
}

// Parse reads a token.
func Parse(token string) (Schedule, error) {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(token)), "-")
	bad := fmt.Errorf("%q is not a schedule; `mpish explore` prints one, such as %s-0-2", token, tokenPrefix)
	if parts[0] != tokenPrefix {
		return nil, bad
	}
	s, next := Schedule{}, 0
	for _, part := range parts[1:] {
		gap, err := strconv.ParseUint(part, 36, 31)
		if err != nil {
			return nil, bad
		}
		s, next = append(s, next+int(gap)), next+int(gap)+1
	}
	return s, nil
}

type identity struct{ rank, seq, option int }

func identify(c *event.Choice) identity { return identity{c.Rank, c.Seq, c.Option} }

// decision is one offer that a run took or put to sleep.
type decision struct {
	event.Choice
	slept, worthSleeping bool
	// excused are the rivals that other runs have already put first.
	excused  []event.Choice
	observed event.Stamp
	series   *series
}

// Run is the chooser of one run.
type Run struct {
	// Checker must be set before the run starts, unless it only repeats a schedule.
	Checker *check.Checker

	schedule  Schedule
	decisions []*decision
	asleep    []event.Choice
	series    map[likeness]*series
	scopes    map[[2]int]*interval.Tree[*series]
	pending   map[identity]*decision // taken, and not yet observed
}

// NewRun returns the chooser that follows a schedule.
func NewRun(s Schedule) *Run {
	return &Run{schedule: s, series: map[likeness]*series{}, scopes: map[[2]int]*interval.Tree[*series]{}, pending: map[identity]*decision{}}
}

func alternatives(a, b *event.Choice) bool { return a.Rank == b.Rank && a.Seq == b.Seq }

func rivals(a, b *event.Choice) bool {
	return a.Contest != event.Match && a.Rank != b.Rank && a.Rivals(b)
}

func (r *Run) sleeping(c *event.Choice) bool {
	return slices.ContainsFunc(r.asleep, func(z event.Choice) bool { return identify(&z) == identify(c) })
}

// Choose implements sched.Chooser.
func (r *Run) Choose(options []event.Choice) int {
	for i := range options {
		c := &options[i]
		if c.Contest == event.Relaxation {
			return i
		}
		if r.sleeping(c) {
			continue
		}
		d := &decision{Choice: *c}
		_, d.slept = slices.BinarySearch(r.schedule, len(r.decisions))
		if r.decisions = append(r.decisions, d); d.slept {
			r.asleep = append(r.asleep, *c)
			continue
		}
		r.take(d, options[i+1:])
		return i
	}
	return -1
}

func (r *Run) take(d *decision, others []event.Choice) {
	for i := range others {
		other := &others[i]
		if other.Contest == event.Relaxation {
			d.worthSleeping = d.worthSleeping || d.Open
		} else if !r.sleeping(other) && (d.Open || alternatives(other, &d.Choice) || rivals(other, &d.Choice)) {
			d.worthSleeping = true
		}
	}
	r.asleep = slices.DeleteFunc(r.asleep, func(z event.Choice) bool {
		related := alternatives(&z, &d.Choice) || rivals(&z, &d.Choice)
		if related {
			d.excused = append(d.excused, z)
		}
		return related
	})
	if d.Scope != [2]int{} && !d.worthSleeping {
		r.remember(d)
	}
}

// Followed reports whether the run came to every decision that its schedule names.
func (r *Run) Followed() bool {
	return len(r.schedule) == 0 || r.schedule[len(r.schedule)-1] < len(r.decisions)
}

// Departures lists the choices that were taken instead of the first that was offered.
func (r *Run) Departures() (taken []event.Choice) {
	for _, d := range r.decisions {
		if !d.slept && len(d.excused) > 0 {
			taken = append(taken, d.Choice)
		}
	}
	return taken
}

// Result is the outcome of a search.
type Result struct {
	Runs     int
	Complete bool
	Failing  *Run // nil if no run failed
	Schedule Schedule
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

// Search calls run with one chooser after another, until a run fails or none is left.
func Search(run func(r *Run, soFar int) Verdict) Result {
	var result Result
	var worth []bool // for each decision of the current path, whether its sleeping branch is due
	for s := (Schedule{}); ; {
		r := NewRun(s)
		switch run(r, result.Runs) {
		case Stopped:
			return result
		case Failed:
			return Result{Runs: result.Runs + 1, Failing: r, Schedule: s}
		case Passed:
			result.Runs++
		case Redundant:
		}
		worth = append(worth, make([]bool, max(0, len(r.decisions)-len(worth)))...)[:len(r.decisions)]
		last := -1
		for i, d := range r.decisions {
			if worth[i] = !d.slept && (worth[i] || d.worthSleeping); worth[i] {
				last = i
			}
		}
		if result.Complete = last < 0; result.Complete {
			return result
		}
		keep, _ := slices.BinarySearch(s, last)
		s, worth = append(slices.Clone(s[:keep]), last), worth[:last]
	}
}

package explore

import (
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
)

// This file notices rivals that come after a choice was made.

// series is decisions that every later choice point is a rival of all or none of.
type series struct {
	first *decision
	// Those that no rival has beaten yet: as they were taken, and as their rank observed them.
	taken, observed []*decision
}

// likeness is what the decisions of a series have in common.
type likeness struct {
	event.Choice
	alone *decision // it has excused some rivals
}

// remember lets later choice points find a decision.
func (r *Run) remember(d *decision) {
	like := likeness{Choice: d.Choice}
	like.Seq = 0
	if d.Kind == event.Match && len(d.excused) > 0 {
		like.alone = d
	}
	d.series = r.series[like]
	if d.series == nil {
		if r.scopes[d.Scope] == nil {
			r.scopes[d.Scope] = &interval.Tree[*series]{}
		}
		d.series = &series{first: d}
		r.series[like] = d.series
		r.scopes[d.Scope].Insert(interval.Key{Lo: d.Lo, Hi: d.Hi}, d.series)
	}
	d.series.taken, r.pending[identify(&d.Choice)] = append(d.series.taken, d), d
}

// Handle is the run's sink.
func (r *Run) Handle(e *event.Event) {
	switch {
	case r.Order == nil:
	case e.Kind == event.Bounded:
		r.limits = addLimit(r.limits, Limit{e.Bound, e.Site, e.Call})
	case e.Kind == event.Found && e.Finding.Kind == errs.Deadlock:
		// Had a collective not synchronised, a rival of any decision might have come next.
		for _, d := range r.decisions {
			d.worthSleeping = d.worthSleeping || d.series != nil
		}
	case e.Kind == event.Observed:
		if d := r.pending[identify(e.Choice)]; d != nil {
			d.observed, d.series.observed = r.Order.Now(e.Rank), append(d.series.observed, d)
			delete(r.pending, identify(e.Choice))
		}
	case e.Kind == event.ChoiceReached && r.scopes[e.Choice.Scope] != nil:
		r.scopes[e.Choice.Scope].Overlapping(e.Choice.Lo, e.Choice.Hi, func(s *interval.Span[*series]) bool {
			if s.Value.first.couldLoseTo(e.Choice) {
				r.challenge(s.Value, e.Rank)
			}
			return true
		})
	}
}

// challenge marks the decisions that MPI does not order before a rank's choice point.
func (r *Run) challenge(s *series, rank int) {
	for _, d := range s.taken {
		d.worthSleeping = d.worthSleeping || d.observed.Tick == 0
	}
	s.taken = nil
	for last := len(s.observed) - 1; last >= 0 && !r.Order.Knows(rank, s.observed[last].observed); last-- {
		s.observed[last].worthSleeping, s.observed = true, s.observed[:last]
	}
}

func (d *decision) couldLoseTo(late *event.Choice) bool {
	if d.Kind != event.Match {
		return rivals(late, &d.Choice)
	}
	// A message cannot overtake one from its own source.
	return d.Rivals(late) && late.Option != d.Option && !slices.ContainsFunc(d.excused, func(z event.Choice) bool {
		return z.Option == late.Option
	})
}

package debug

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// Breakpoint is a place to stop at, or a watch. It never changes once it is set, so the journal can share it.
type Breakpoint struct {
	Number int
	Ranks  event.Ranks
	Place
	Condition string
	Watch     *Watch // instead of those, with only a Label
	Command   string // that would set it again, for a front to save
	ByCalls   bool   // the debugger's, when it was set
}

// Reason is why a rank has stopped, other than at the end of its move.
type Reason struct {
	Breakpoint *Breakpoint
	Failure    error   // of its condition
	Change     *Change // that its watch has seen
	Error      bool    // the program has made one
	Beginning  bool    // there is no more to go back over
}

// Exists reports whether there is a reason at all.
func (r Reason) Exists() bool { return r.Breakpoint != nil || r.Error || r.Beginning }

// Breakpoints lists those that are set.
func (d *Debugger) Breakpoints() []*Breakpoint { return d.breakpoints }

// Set gives a breakpoint its number. It refuses a condition that is no expression, and a watch of nothing.
func (d *Debugger) Set(b *Breakpoint) error {
	if b.Condition != "" {
		if err := d.run.Target.CheckSyntax(b.Condition); err != nil {
			return fmt.Errorf("the condition: %w", err)
		}
	}
	if b.Watch != nil {
		if err := d.checkWatch(b.Watch, b.Ranks); err != nil {
			return err
		}
	}
	d.numbered++
	b.Number, b.ByCalls = d.numbered, d.ByCalls
	d.breakpoints = append(d.breakpoints, b)
	return nil
}

// Clear removes some breakpoints.
func (d *Debugger) Clear(some []*Breakpoint) {
	d.breakpoints = slices.DeleteFunc(slices.Clone(d.breakpoints), func(b *Breakpoint) bool {
		return slices.Contains(some, b)
	})
}

// hit returns the first reason that an event gives to stop.
func (r *run) hit(stops []*Breakpoint, e *event.Event) (first Reason) {
	for _, b := range stops {
		switch {
		case b.Watch != nil: // each must see every event
			if change := r.changed(b, e); change != nil && first.Change == nil {
				first = Reason{Breakpoint: b, Change: change}
			}
		case !first.Exists() && b.Ranks.Has(e.Rank) && r.isAt(&b.Place, e):
			first = r.test(b, e.Rank)
		}
	}
	return first
}

// hitAgain is hit for the past, where the values that once stopped a rank may no longer be known.
func (r *run) hitAgain(stops []*Breakpoint, e event.Numbered) Reason {
	reason, then := r.hit(stops, e.Event), r.current.hits[e.Number]
	i := slices.IndexFunc(stops, func(b *Breakpoint) bool {
		return then.Exists() && b.Number == then.Breakpoint.Number
	})
	if reason.Exists() || i < 0 {
		return reason
	}
	then.Breakpoint = stops[i]
	return then
}

func (r *run) test(b *Breakpoint, rank int) Reason {
	if b.Condition == "" {
		return Reason{Breakpoint: b}
	}
	v, err := r.Target.Evaluate(rank, 0, b.Condition)
	if err == nil && !v.Truth || errors.Is(err, ErrForgotten) {
		return Reason{}
	}
	return Reason{Breakpoint: b, Failure: err}
}

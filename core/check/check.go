// Package check wires the checks to a world, and gathers their findings.
//
// What one call can see, the runtime reports itself. What takes a history is found from the
// events: races by core/race, and leaks here. All findings come back as events, and repeats are folded.
package check

import (
	"errors"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/race"
)

// Checker reads the events of one world.
type Checker struct {
	Findings []*event.Finding
	Races    *race.Detector
	// Suppressions, which must be set before the world runs, move findings to Suppressed.
	Suppressions Suppressions
	Suppressed   []*event.Finding

	world   *mpi.World
	folded  map[place][]variant
	fresh   []*event.Finding
	isFresh map[*event.Finding]bool
	latest  *event.Finding
	tentative
}

// NewWorld makes a world with a checker as its first sink.
func NewWorld(cfg mpi.Config, main func(*mpi.Rank)) (*mpi.World, *Checker) {
	c := &Checker{folded: map[place][]variant{}, isFresh: map[*event.Finding]bool{}}
	c.Races = race.NewDetector(cfg.Ranks, raceFindings{c})
	cfg.Sinks = append([]func(*event.Event){c.handle}, cfg.Sinks...)
	cfg.Order = c.Races
	c.world = mpi.NewWorld(cfg, main)
	return c.world, c
}

// Run runs a Go program on every rank, finalizes MPI for it, and returns the findings.
func Run(cfg mpi.Config, main func(*mpi.Rank) error) []*event.Finding {
	w, c := NewWorld(cfg, func(r *mpi.Rank) {
		err := main(r)
		if done, _ := r.Finalized(); err == nil && !done {
			err = r.Finalize()
		}
		if err == nil {
			return
		}
		if e, ok := errors.AsType[*errs.Error](err); !ok || !e.Fatal {
			t := r.World().Thread(r.ID())
			t.Report(t.Finding(errs.CheckFailed, "%v", err))
		}
		r.World().Fail()
	})
	defer w.Close()
	w.Run()
	return c.Findings
}

func (c *Checker) handle(e *event.Event) {
	switch e.Kind {
	case event.Found:
		c.add(e.Finding)
	case event.Retracted:
		if f := c.foldedInto(classify(e.Finding)); f != nil {
			c.retract(f, 1)
		}
	case event.OrderGuessed:
		c.retractTentative()
	case event.Unfreed:
		c.world.Report(leak(e.Rank, e.Thing))
	default:
		c.Races.Handle(e)
	}
}

// Fails reports whether findings fail a run. With strict, warnings do too.
func Fails(findings []*event.Finding, strict bool) bool {
	return slices.ContainsFunc(findings, func(f *event.Finding) bool {
		return f.Severity == event.Error || strict && f.Severity == event.Warning
	})
}

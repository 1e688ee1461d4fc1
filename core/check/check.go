// Package check finds the mistakes that no single call can see, races and
// leaks, from a world's events. It also gathers all findings and folds repeats.
package check

import (
	"errors"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Checker reads the events of one world.
type Checker struct {
	Findings []*event.Finding
	// SelfSynchronised says that the program has atomics of its own, which may
	// order its loads and stores in shared memory.
	SelfSynchronised bool

	world    *mpi.World
	ranks    []rankState
	segments map[int]*memory
	used     []*memory // the segments accessed since all ranks last met
	folded   map[place][]variant
	fresh    []*event.Finding
	isFresh  map[*event.Finding]bool
	latest   *event.Finding
	raced    map[racePair]*event.Finding // so that a repeat costs only a count
}

// NewWorld makes a world with a checker as its first sink.
func NewWorld(cfg mpi.Config, main func(*mpi.Rank)) (*mpi.World, *Checker) {
	c := &Checker{
		ranks: make([]rankState, cfg.Ranks), segments: map[int]*memory{},
		folded: map[place][]variant{}, isFresh: map[*event.Finding]bool{}, raced: map[racePair]*event.Finding{},
	}
	for id := range c.ranks {
		c.ranks[id].clock = event.Clock{}.At(event.Stamp{Rank: id, Tick: 1})
	}
	cfg.Sinks = append([]func(*event.Event){c.handle}, cfg.Sinks...)
	c.world = mpi.NewWorld(cfg, main)
	c.world.Knows = c.Knows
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
			r.Report(r.Finding(errs.CheckFailed, "%v", err))
		}
		r.World().Fail()
	})
	defer w.Close()
	w.Run()
	return c.Findings
}

func (c *Checker) handle(e *event.Event) {
	switch e.Kind {
	case event.Signal:
		c.interruptWaits(e.Rank)
		c.signal(e.Rank, e.Sync)
	case event.Await:
		if e.N > 0 {
			c.endWaits(e.Rank)
		}
		c.await(e.Rank, e.Sync, e.N > 0, e.N == len(c.ranks))
	case event.Began:
		c.begin(e.Access)
	case event.Ended:
		c.end(e.Rank, e.Access)
	case event.Touched:
		if e.Access.Type.IsBasic() {
			c.touch(e.Access)
		} else {
			c.loop(e.Access)
		}
	case event.Exposed, event.Withdrawn:
		m := c.memory(e.Access.Memory)
		if m.expose(e.Access, e.Kind == event.Exposed); m.windows.Len() == 0 && e.Access.Memory < 0 {
			delete(c.segments, e.Access.Memory)
			c.used = slices.DeleteFunc(c.used, func(other *memory) bool { return other == m })
		}
	case event.Found:
		c.add(e.Finding)
	case event.Retracted:
		if f := c.foldedInto(classify(e.Finding)); f != nil {
			c.retract(f, 1)
		}
	case event.Finalized:
		c.endWaits(e.Rank)
		c.leaks(c.world.Rank(e.Rank))
	}
}

// Fails reports whether findings fail a run. With strict, warnings do too.
func Fails(findings []*event.Finding, strict bool) bool {
	return slices.ContainsFunc(findings, func(f *event.Finding) bool {
		return f.Severity == event.Error || strict && f.Severity == event.Warning
	})
}

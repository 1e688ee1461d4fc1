package debug

import (
	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/sched"
)

// World is a world with its checker and the target that drives it. By itself it only runs.
type World struct {
	*mpi.World
	Checker *check.Checker
	Target  Target
}

// NewWorld makes a world in which each rank will run the target's program.
func NewWorld(cfg mpi.Config, t Target) *World {
	return newWorld(cfg, t, func(r *mpi.Rank) {
		if !t.Main(r.ID()) {
			r.World().Fail()
		}
	})
}

func newWorld(cfg mpi.Config, t Target, main func(*mpi.Rank)) *World {
	cfg.Driven = true
	t.Configure(&cfg)
	w := &World{Target: t}
	w.World, w.Checker = check.NewWorld(cfg, main)
	t.Attach(w.World)
	return w
}

// Run lets the ranks move until none can.
func (w *World) Run() sched.Outcome {
	stopped := w.Target.Running()
	defer stopped()
	return w.World.Run()
}

// Close unwinds the ranks and ends their programs.
func (w *World) Close() {
	w.World.Close()
	w.Target.Close()
}

// Finished reports whether every rank is.
func (w *World) Finished() bool {
	for rank := range w.Ranks {
		if w.View(rank).Activity() != event.Finished {
			return false
		}
	}
	return true
}

// Status is View.Status, cut short in a large world, where the ranks waited for would be many for each.
func (w *World) Status(rank int) event.Status {
	const manyWaits, largeWorld = 64, 1024
	s := w.View(rank).Status()
	if len(s.Waits) > manyWaits && w.Ranks > largeWorld {
		s.Waits, s.Detail = nil, ""
	}
	return s
}

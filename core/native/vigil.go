package native

import (
	"slices"
	"time"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file decides how long the other ranks wait for one whose turn it is.
//
// To pass a rank over makes the order of calls depend on the clock. But a rank may itself be waiting, outside
// MPI, for something that another will do after its next call. So it is passed over as soon as that is sure,
// late if that is possible, and very late if it seems to be computing. docs/limits.md has these times too.
const (
	whenWaiting   = 2 * time.Second
	whenComputing = time.Minute
	whenFailing   = 500 * time.Millisecond
)

// vigil is one wait for a process.
type vigil struct {
	*process
	since   time.Time
	sampled time.Duration // when usage was
	usage   usage
}

// usage is what a process has taken so far.
type usage struct{ user, system, faults int }

func (w *vigil) isOver() bool {
	waited := time.Since(w.since)
	switch {
	case w.box.Blocked.Load() != 0, w.interrupted():
		return true
	case waited < time.Millisecond:
		return false
	case w.spins(), waited > moment && (w.box.Atomics != 0 || w.passedOver[w.traps.previous]):
		return true
	case waited > whenFailing &&
		(w.thread.Rank().World().Failed() || slices.ContainsFunc(w.job.processes, (*process).fails)):
		return true
	case waited > whenComputing:
		return true
	case w.mayBeWaiting(waited):
		w.passedOver[w.traps.previous] = true
		return true
	}
	return false
}

// spins reports whether the process is in a loop that waits for a window to change.
func (w *vigil) spins() bool {
	return slices.ContainsFunc(w.box.Suspects[:], func(s libmpi.Suspect) bool { return s.PC != 0 && w.Loops(s.PC) })
}

// mayBeWaiting looks at the second half of each stretch of whenWaiting.
func (w *vigil) mayBeWaiting(waited time.Duration) bool {
	if waited-w.sampled < whenWaiting/2 {
		return false
	}
	before, first := w.usage, w.sampled == 0
	w.usage, w.sampled = usageOf(w.Pid()), waited
	if first {
		return false
	}
	unseen := w.box.Observed == 0 && w.thread.View().HasWindows()
	reloads := slices.ContainsFunc(w.box.Suspects[:], func(s libmpi.Suspect) bool { return s.Reloads != 0 })
	busy := w.usage.user-before.user > w.usage.system-before.system || w.usage.faults > before.faults
	return unseen || reloads || !busy
}

// fails reports whether a process has crashed or is about to abort, which should not wait for another's work.
func (p *process) fails() bool {
	if p.hasEnded() {
		return !p.cmd.ProcessState.Success()
	}
	n := p.box.Call
	return p.hasSpoken() && p.box.Op == libmpi.OpCall && n >= 0 && n < len(calls.All()) &&
		calls.All()[n].Name == "MPI_Abort"
}

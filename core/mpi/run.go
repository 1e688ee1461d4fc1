package mpi

import (
	"time"

	"github.com/mpish/mpish/core/sched"
)

// This file runs a world, and decides what happens when no rank is ready.

// Run lets the ranks move until none can, and reports a deadlock if that is why.
func (w *World) Run() sched.Outcome {
	outcome := w.run()
	if outcome != sched.Halted {
		w.patience = 0
	}
	return outcome
}

// StartOver makes the next Run begin with the lowest rank, and forget how long ranks have polled.
func (w *World) StartOver() {
	w.Rewind()
	w.patience = 0
}

func (w *World) run() sched.Outcome {
	for {
		progress := w.progress
		outcome := w.Scheduler.Run()
		if w.progress != progress {
			w.patience = 0
		}
		if w.failed && outcome == sched.Interrupted {
			return sched.Quiet
		}
		if outcome != sched.Quiet {
			return outcome
		}
		if w.wakeComputing() {
			continue
		}
		switch awaited := w.awaitRemote(); {
		case awaited == Interrupted:
			return sched.Interrupted
		case awaited != Woken && !w.unstick(awaited == StillComputing):
			return sched.Quiet
		}
	}
}

// unstick does the least that lets a world go on in which no rank is ready, and reports whether it can.
func (w *World) unstick(computing bool) bool {
	if w.failed {
		return false
	}
	if w.Recorded {
		return w.unstickRecording()
	}
	if w.settle() {
		return true
	}
	if w.refused && !computing {
		return false
	}
	if !w.refused && w.bufferSend() {
		return true
	}
	if len(w.pollers) > 0 && (!w.Interactive || w.patience < promptPatience) {
		w.retryPollers()
		return true
	}
	if !w.refused && w.reportDeadlock() {
		return false
	}
	return computing
}

func (w *World) retryPollers() {
	limit := promptPatience
	if w.Remote != nil {
		limit = processPatience
	}
	w.patience++
	if w.patience%limit == 0 && !w.Interactive {
		w.applyOverdue()
	}
	w.wakePollers()
}

// awaitRemote gives ranks in other processes a moment. A choice waits longer,
// so that it has the same options each time; only a rank that spins is left out.
func (w *World) awaitRemote() Awaited {
	switch {
	case w.Remote == nil:
		return NoneComputing
	case len(w.choicePoints) > 0 || w.failed:
		return w.Remote.Await(500 * time.Millisecond)
	}
	return w.Remote.Await(5 * time.Millisecond)
}

// Fail ends the run. The other ranks get a few more turns, so that those which
// are about to make the same mistake appear in the same finding.
func (w *World) Fail() {
	if !w.failed && !w.Interactive {
		w.failed, w.Limit = true, w.Turns+4*len(w.ranks)
		if w.Remote != nil { // whose calls take two turns
			w.Limit += 4 * len(w.ranks)
		}
	}
}

// Failed reports whether an error has ended the run.
func (w *World) Failed() bool { return w.failed }

package native

import (
	"slices"
	"time"

	"github.com/mpish/mpish/core/replay"
)

// This file waits for ranks that are not taking a turn.

func (j *job) Await(timeout time.Duration) (w replay.Wakeup) {
	deadline := time.Now().Add(timeout)
	for {
		computing := j.survey(&w)
		w.Computing = len(computing) > 0
		w.Interrupted = w.Computing && computing[0].interrupted()
		if len(w.Ready) > 0 || !w.Computing || w.Interrupted || !time.Now().Before(deadline) {
			return w
		}
		listenTo(computing, min(timeout, 5*time.Millisecond))
		for _, p := range computing {
			j.ordered.passOn(p.rank())
		}
	}
}

// survey notes the ranks that are ready or have died, and returns those that are still computing.
func (j *job) survey(w *replay.Wakeup) (computing []*process) {
	for rank, p := range j.processes {
		switch {
		case p.lastOp != 0 && !p.told && p.hasEnded():
			if end := p.end(); end != nil {
				w.Deaths, p.told = append(w.Deaths, replay.Death{Rank: rank, End: *end}), true
			}
		case !p.away || p.thread.Suspended():
		case p.hasSpoken() || p.hasEnded():
			w.Ready = append(w.Ready, rank)
		default:
			computing = append(computing, p)
		}
	}
	return computing
}

func listenTo(computing []*process, timeout time.Duration) {
	var bells []bell
	var listeners []*process
	for _, p := range computing {
		if !p.hungUp {
			bells, listeners = append(bells, p.bell), append(listeners, p)
		}
	}
	if len(bells) == 0 { // all are on their way out
		select {
		case <-computing[0].ended:
		case <-time.After(time.Millisecond):
		}
		return
	}
	for i, closed := range listen(bells, computing[0].job.ordered.ready(), timeout) {
		listeners[i].hungUp = closed
	}
}

// Collides gives a moment to a thread that may still be on its way to its call.
func (j *job) Collides(ranks []int) int {
	threaded := slices.DeleteFunc(slices.Clone(ranks), func(rank int) bool { return !j.processes[rank].hasThreads() })
	for end := time.Now().Add(time.Second); len(threaded) > 0 && time.Now().Before(end); time.Sleep(time.Millisecond) {
		for _, rank := range threaded {
			if j.processes[rank].box.Callers.Load() > 0 {
				return rank
			}
		}
	}
	return -1
}

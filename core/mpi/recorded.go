package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// This file makes a call go as it once did on another library, where MPI leaves that open.

// Course is how a call has gone there.
type Course struct {
	Unfinished bool // it never returned; of a lock, that it was never given up
	Succeeded  bool
	Missed     bool     // a test or a probe found nothing
	Picks      []int    // the requests that it returned, of several; ascending
	Fates      []Fate   // of the operations that it starts
	Keyvals    []Handle // in the order in which their callbacks ran
	Color      *int     // by which the hardware has split a communicator
}

// Fate is how an operation has ended.
type Fate struct {
	Known, Cancelled bool
	Source           int // of what it received, if that is not negative
}

// Follow says how the next call has gone.
func (t Thread) Follow(c *Course) { t.rank.invoked.course = c }

// Settle says that a request was complete as soon as it was made, and that there is no telling
// which wait is its own: libraries give all such requests one handle.
func (t Thread) Settle(h Handle) {
	q, _ := h.(*Request)
	if !q.active() {
		return
	}
	bufferSends(q.s.op.obstacle)
	for i := range q.s.op.uses {
		t.rank.end(&q.s.op.uses[i])
	}
}

// bufferSends reports whether an obstacle had any.
func bufferSends(o obstacle) (had bool) {
	for _, leaf := range leaves(o) {
		if m, ok := leaf.(*message); ok && m.mode == standard {
			m.buffer()
			had = true
		}
	}
	return had
}

// course returns that of the running call, if that has returned on the other library; or nil.
func (r *Rank) course() *Course {
	if len(r.frames) == 0 || r.top().course == nil || r.top().course.Unfinished {
		return nil
	}
	return r.top().course
}

// fate returns that of the operation which the running call is starting.
func (r *Rank) fate() Fate {
	if f := r.top(); f.course != nil && f.started < len(f.course.Fates) {
		return f.course.Fates[f.started]
	}
	return Fate{}
}

// source replaces a wildcard by what it has matched.
func (f Fate) source(given int, c *Comm) int {
	if given == AnySource && f.Known && !f.Cancelled && f.Source >= 0 && f.Source < len(c.s.far().ranks) {
		return f.Source
	}
	return given
}

// awaitFound waits for what a test has found. The program did not need that, so buffering is no mistake.
func (r *Rank) awaitFound(o obstacle) {
	bufferSends(o)
	r.await(o, func() {})
}

// nextPick waits for the next request after some index that the call has returned, and returns its index; or -1.
func (r *Rank) nextPick(c *Course, requests []*Request, last int) int {
	at, _ := slices.BinarySearch(c.Picks, last+1)
	for _, i := range c.Picks[at:] {
		if i < len(requests) && requests[i].active() {
			r.awaitFound(requests[i].s.op.obstacle)
			return i
		}
	}
	return -1
}

// arrange puts the attributes whose callbacks have run in the order of that.
func (c *Course) arrange(entries []*entry, copying bool) []*entry {
	turns := map[*Object]int{}
	for turn, h := range slices.Backward(c.Keyvals) {
		turns[h.Ref().Object()] = turn + 1
	}
	var places []int
	var ran []*entry
	for i, e := range entries {
		if !e.Gone() && turns[&e.Key.Object] > 0 {
			places, ran = append(places, i), append(ran, e)
		}
	}
	slices.SortFunc(ran, func(a, b *entry) int { return turns[&a.Key.Object] - turns[&b.Key.Object] })
	if !copying {
		slices.Reverse(ran)
	}
	entries = slices.Clone(entries)
	for i, place := range places {
		entries[place] = ran[i]
	}
	return entries
}

// guess says that ranks may have been ordered by a lock or an atomic, in an order that no recording has.
func (r *Rank) guess() {
	if w := r.w; w.Recorded && !w.guessed {
		w.guessed = true
		r.emit(event.Event{Kind: event.OrderGuessed})
	}
}

// Guessed reports whether that is so since all ranks last met, and counts their meetings.
func (w *World) Guessed() (guessed bool, meetings int) { return w.guessed, w.meetings }

// tagBound is the least tag that is too large. Another library has refused what was too large for itself.
func (w *World) tagBound() int {
	if w.Recorded {
		return 1 << 31
	}
	return MaxTag + 1
}

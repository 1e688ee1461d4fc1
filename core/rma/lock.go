package rma

import (
	"iter"
	"maps"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// All is the target of MPI_Win_lock_all.
const All = -1

// Request is a lock that is held or asked for.
type Request struct {
	Origin, Target int
	Exclusive      bool
	Granted        bool
	Unchecked      bool // it asserted MPI_MODE_NOCHECK, so it orders nothing
	Site           *event.Site

	ticket int
	waits  bool
}

// Conflicts reports whether two locks cannot be held together.
func (q *Request) Conflicts(other *Request) bool {
	return (q.Exclusive || other.Exclusive) && (q.Target == other.Target || q.Target == All || other.Target == All)
}

// Locks is the locks of one window, on all of its ranks.
type Locks struct {
	queues    map[int][]*Request // by target, in the order of asking
	writers   []*Request         // the exclusive requests of all queues, in that order; the first still waits
	gone      int                // how many of those no longer do
	tickets   int
	held      map[int]map[*Request]bool
	exclusive map[int]*Request // by target
}

// Free reports whether no held lock conflicts with q.
func (l *Locks) Free(q *Request) bool {
	switch {
	case q.Target == All:
		return len(l.exclusive) == 0
	case q.Exclusive:
		return len(l.held[q.Target])+len(l.held[All]) == 0
	}
	return l.exclusive[q.Target] == nil
}

// Locked reports whether any rank holds a lock on a target.
func (l *Locks) Locked(target int) bool { return !l.Free(&Request{Target: target, Exclusive: true}) }

// Holders lists the locks that conflict with q, by origin.
func (l *Locks) Holders(q *Request) []*Request {
	var holders []*Request
	if q.Target == All {
		holders = slices.Collect(maps.Values(l.exclusive))
	}
	for _, target := range []int{q.Target, All} {
		for held := range l.held[target] {
			if q.Conflicts(held) {
				holders = append(holders, held)
			}
		}
	}
	slices.SortFunc(holders, func(a, b *Request) int { return a.Origin - b.Origin })
	return holders
}

// Queue lists the requests that wait for one target, with those for All, in the order of asking.
func (l *Locks) Queue(target int) iter.Seq[*Request] {
	return func(yield func(*Request) bool) {
		for next, other := l.queues[target], l.queues[All]; len(next)+len(other) > 0; next = next[1:] {
			if len(next) == 0 || len(other) > 0 && other[0].ticket < next[0].ticket {
				next, other = other, next
			}
			if !yield(next[0]) {
				return
			}
		}
	}
}

// Ahead returns the first queued request that q must let go first, or nil.
func (l *Locks) Ahead(q *Request) (ahead *Request) {
	queues := [2][]*Request{l.queues[q.Target]}
	if q.Target == All {
		queues[0] = l.writers
	} else if q.Exclusive {
		queues[1] = l.queues[All]
	}
	before := q.ticket
	for _, queue := range queues {
		for i := 0; i < len(queue) && queue[i].ticket < before; i++ {
			if queue[i].Conflicts(q) {
				ahead, before = queue[i], queue[i].ticket
			}
		}
	}
	return ahead
}

// Due reports whether a queued request can be granted now.
func (l *Locks) Due(q *Request) bool { return l.Free(q) && l.Ahead(q) == nil }

// Serve grants, in the order of asking, what can be granted now that a lock or request for target has gone.
func (l *Locks) Serve(target int, granted func(*Request)) {
	targets := []int{target, All}
	if next := l.queues[All]; target == All {
		for i := 0; i < len(l.writers) && (len(next) == 0 || l.writers[i].ticket < next[0].ticket); i++ {
			targets = append(targets, l.writers[i].Target)
		}
	}
	for _, target := range targets {
		for queue := l.queues[target]; len(queue) > 0 && l.Due(queue[0]); queue = l.queues[target] {
			q := queue[0]
			l.Grant(q)
			granted(q)
		}
	}
}

// Ask puts a request in the queue.
func (l *Locks) Ask(q *Request) {
	if l.queues == nil {
		l.queues, l.held, l.exclusive = map[int][]*Request{}, map[int]map[*Request]bool{}, map[int]*Request{}
	}
	l.tickets++
	q.ticket, q.waits = l.tickets, true
	l.queues[q.Target] = append(l.queues[q.Target], q)
	if q.Exclusive {
		l.writers = append(l.writers, q)
	}
}

// Withdraw takes a request out of the queue.
func (l *Locks) Withdraw(q *Request) {
	queue := l.queues[q.Target]
	if i := slices.Index(queue, q); i == 0 && len(queue) > 1 {
		l.queues[q.Target] = queue[1:]
	} else if i >= 0 {
		l.queues[q.Target] = slices.Delete(queue, i, i+1)
	}
	q.waits = false
	if !q.Exclusive {
		return
	}
	for l.gone++; len(l.writers) > 0 && !l.writers[0].waits; l.gone-- {
		l.writers = l.writers[1:]
	}
	if l.gone > len(l.writers)/2 {
		l.writers, l.gone = slices.DeleteFunc(l.writers, func(q *Request) bool { return !q.waits }), 0
	}
}

// Grant gives a lock to its origin.
func (l *Locks) Grant(q *Request) {
	l.Withdraw(q)
	if l.held[q.Target] == nil {
		l.held[q.Target] = map[*Request]bool{}
	}
	q.Granted, l.held[q.Target][q] = true, true
	if q.Exclusive {
		l.exclusive[q.Target] = q
	}
}

// Release takes a lock back. It reports whether that was the last on its target: otherwise no request can gain.
func (l *Locks) Release(q *Request) (last bool) {
	delete(l.held[q.Target], q)
	if l.exclusive[q.Target] == q {
		delete(l.exclusive, q.Target)
	}
	return len(l.held[q.Target]) == 0
}

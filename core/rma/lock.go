package rma

import (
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
}

// Conflicts reports whether two locks cannot be held together.
func (q *Request) Conflicts(other *Request) bool {
	return (q.Exclusive || other.Exclusive) && (q.Target == other.Target || q.Target == All || other.Target == All)
}

// Locks is the locks of one window, on all of its ranks.
type Locks struct {
	Queue     []*Request // in the order of asking
	readers   int        // the shared locks on one target among those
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
	for _, held := range l.exclusive {
		if q.Target == All {
			holders = append(holders, held)
		}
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

// Ahead returns the first queued request that q must let go first, or nil.
func (l *Locks) Ahead(q *Request) *Request {
	for _, earlier := range l.Queue {
		if earlier == q {
			break
		}
		if earlier.Conflicts(q) {
			return earlier
		}
	}
	return nil
}

// Next returns the first request that can be granted, in the order of asking,
// now that a lock on target has gone; or nil.
func (l *Locks) Next(target int) *Request {
	var exclusive, all bool
	for _, q := range l.Queue {
		if l.Free(q) && l.Ahead(q) == nil {
			return q
		}
		if q.Exclusive && q.Target == target {
			break // all that the change could help must wait for this one
		}
		if exclusive, all = exclusive || q.Exclusive, all || q.Target == All; exclusive && all && l.readers == 0 {
			break // or for one of these two
		}
	}
	return nil
}

func (q *Request) reads() bool { return !q.Exclusive && q.Target != All }

// Ask puts a request in the queue.
func (l *Locks) Ask(q *Request) {
	if l.Queue = append(l.Queue, q); q.reads() {
		l.readers++
	}
}

// Withdraw takes a request out of the queue.
func (l *Locks) Withdraw(q *Request) {
	i := slices.Index(l.Queue, q)
	if i >= 0 && q.reads() {
		l.readers--
	}
	if i == 0 {
		l.Queue = l.Queue[1:]
	} else if i > 0 {
		l.Queue = slices.Delete(l.Queue, i, i+1)
	}
}

// Grant gives a lock to its origin.
func (l *Locks) Grant(q *Request) {
	l.Withdraw(q)
	if l.held == nil {
		l.held, l.exclusive = map[int]map[*Request]bool{}, map[int]*Request{}
	}
	if l.held[q.Target] == nil {
		l.held[q.Target] = map[*Request]bool{}
	}
	if q.Granted, l.held[q.Target][q] = true, true; q.Exclusive {
		l.exclusive[q.Target] = q
	}
}

// Release takes a lock back. It reports whether that was the last on its target: otherwise no request can gain.
func (l *Locks) Release(q *Request) (last bool) {
	if delete(l.held[q.Target], q); l.exclusive[q.Target] == q {
		delete(l.exclusive, q.Target)
	}
	return len(l.held[q.Target]) == 0
}

// Package rma holds the synchronisation rules of one-sided communication
// (MPI 4.1, section 12.5): a rank's epochs, a window's locks, and the transfers
// that have yet to complete. It moves no data and never blocks.
package rma

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// The assertions of MPI 4.1, section 12.5.5.
const (
	NoCheck   = 1024
	NoStore   = 2048
	NoPut     = 4096
	NoPrecede = 8192
	NoSucceed = 16384
)

// Access is a sort of access epoch.
type Access uint8

// The sorts of access epoch. A rank is in at most one on a window.
const (
	None Access = iota
	Fence
	Start
	Lock
	LockAll
)

// Epochs is one rank's state on one window.
type Epochs struct {
	Access  Access
	Opened  *event.Site // where the access epoch began
	Fences  int
	Targets event.Ranks      // of MPI_Win_start
	Locks   map[int]*Request // by target, or under All

	Exposed bool        // by MPI_Win_post
	Origins event.Ranks // of that

	lastFence *event.Site
	since     *event.Site // where the first epoch of another sort began, after that
	mayFollow bool        // a transfer would open a fence epoch
}

func wrong(fix, format string, facts ...any) error {
	return errs.New(errs.RMASync, errs.Epoch, format, facts...).WithFix(fix)
}

// Closer names the call that ends the access epoch.
func (e *Epochs) Closer() string {
	return [...]string{"", "MPI_Win_fence", "MPI_Win_complete", "MPI_Win_unlock", "MPI_Win_unlock_all"}[e.Access]
}

// String describes the access epoch.
func (e *Epochs) String() string {
	switch e.Access {
	case Fence:
		return fmt.Sprintf("fence %d", e.Fences)
	case Start:
		return "start on " + e.Targets.Phrase()
	case Lock:
		return "lock on " + event.Ranks(slices.Sorted(maps.Keys(e.Locks))).Phrase()
	case LockAll:
		return "lock_all"
	}
	if e.mayFollow {
		return fmt.Sprintf("may follow fence %d", e.Fences)
	}
	return "none"
}

// Fenced reports whether the last fence may have opened an exposure epoch.
func (e *Epochs) Fenced() bool { return e.mayFollow }

// Outside fails if an access epoch is open, other than one of the allowed sort.
func (e *Epochs) Outside(allowed Access) error {
	if e.Access == None || e.Access == allowed {
		return nil
	}
	return wrong("call "+e.Closer()+" first", "an access epoch is still open (%s, from %s)", e, e.Opened)
}

// Quiet fails if any epoch is open, other than an access epoch of the allowed sort.
func (e *Epochs) Quiet(allowed Access) error {
	if e.Exposed {
		return wrong("call MPI_Win_wait first", "the exposure epoch of MPI_Win_post is still open")
	}
	return e.Outside(allowed)
}

// PassFence closes a fence epoch. The next opens only if a transfer follows.
func (e *Epochs) PassFence(assert int, at *event.Site) {
	e.Access, e.lastFence, e.mayFollow = None, at, assert&NoSucceed == 0
	e.since = nil
	e.Fences++
}

// Open begins an access epoch, or another lock of one.
func (e *Epochs) Open(a Access, at *event.Site) {
	if e.Access == None {
		e.Access, e.Opened = a, at
	}
	if a != Fence {
		e.since = cmp.Or(e.since, at)
	}
}

// Expose begins the exposure epoch of MPI_Win_post.
func (e *Epochs) Expose(origins event.Ranks, at *event.Site) {
	e.Exposed, e.Origins = true, origins
	e.since = cmp.Or(e.since, at)
}

// Enclosed returns the last fence and the start of another epoch since, if a transfer now
// would put that one inside the fence's. Epochs must be disjoint (MPI 4.1, section 12.5).
func (e *Epochs) Enclosed() (fence, inner *event.Site) {
	if e.Access != None || e.since == nil {
		return nil, nil
	}
	return e.lastFence, e.since
}

// Inside fails unless an access epoch of this sort is open.
func (e *Epochs) Inside(a Access) error {
	if e.Access == a {
		return nil
	}
	opener := [...]string{Start: "MPI_Win_start", Lock: "MPI_Win_lock", LockAll: "MPI_Win_lock_all"}[a]
	if e.Access != None {
		return wrong("end this epoch with "+e.Closer(), "the open epoch (%s) is not one of %s", e, opener)
	}
	return wrong("open the epoch with "+opener, "no epoch of %s is open", opener)
}

// MayLock checks a lock on a target, or on All.
func (e *Epochs) MayLock(target int) error {
	if target == All {
		return e.Outside(None)
	}
	if held := e.Locks[target]; held != nil {
		return wrong("unlock it first: locks do not nest", "this rank has held a lock on rank %d since %s",
			target, held.Site)
	}
	return e.Outside(Lock)
}

// Hold records a granted lock.
func (e *Epochs) Hold(q *Request) {
	if e.Locks == nil {
		e.Locks = map[int]*Request{}
	}
	e.Locks[q.Target] = q
	if q.Target == All {
		e.Open(LockAll, q.Site)
	} else {
		e.Open(Lock, q.Site)
	}
}

// MayUnlock checks an unlock of a target, or of All.
func (e *Epochs) MayUnlock(target int) error {
	if target == All {
		return e.Inside(LockAll)
	}
	if err := e.Inside(Lock); err != nil {
		return err
	}
	return e.MayFlush(target)
}

// Drop forgets a lock, and returns it.
func (e *Epochs) Drop(target int) *Request {
	q := e.Locks[target]
	delete(e.Locks, target)
	if len(e.Locks) == 0 {
		e.Access = None
	}
	return q
}

// MayFlush checks that a passive-target epoch covers a target, or any if that is All.
func (e *Epochs) MayFlush(target int) error {
	switch {
	case e.Access != Lock && e.Access != LockAll:
		return wrong("this call belongs between MPI_Win_lock or MPI_Win_lock_all and its unlock",
			"no passive-target epoch is open")
	case e.Access == Lock && target >= 0 && e.Locks[target] == nil:
		return wrong("lock that rank with MPI_Win_lock", "rank %d is not locked; the epoch is a %s", target, e)
	}
	return nil
}

// MayTransfer checks a transfer to a target. A negative one is MPI_PROC_NULL.
func (e *Epochs) MayTransfer(target int) error {
	switch {
	case e.Access == None && e.Fences > 0 && !e.mayFollow:
		return wrong("open an epoch with another MPI_Win_fence, or drop the assertion",
			"no access epoch is open: the fence at %s asserted MPI_MODE_NOSUCCEED", e.lastFence)
	case e.Access == None && !e.mayFollow:
		return wrong("open one first, with MPI_Win_fence, MPI_Win_start or MPI_Win_lock", "no access epoch is open")
	case e.Access == Start && target >= 0 && !e.Targets.Has(target):
		return wrong("add it to the group", "rank %d is not in the group given to MPI_Win_start at %s",
			target, e.Opened)
	case e.Access == Lock:
		return e.MayFlush(target)
	}
	return nil
}

// Transfer notes that a transfer was issued, and reports whether that opened a fence epoch.
func (e *Epochs) Transfer() bool {
	opens := e.Access == None
	e.Open(Fence, e.lastFence)
	return opens
}

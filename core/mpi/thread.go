package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file is about a program's own threads and locks (MPI 4.1, section 11.6).

var threadLevels = [...]string{"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"}

// ThreadLevel returns the level that is provided.
func (r *Rank) ThreadLevel() int {
	if r.extras == nil {
		return ThreadSingle
	}
	return min(r.required, ThreadSerialized)
}

// CalledOffMainThread says that the next call comes from a thread other than the one that started MPI.
func (r *Rank) CalledOffMainThread(call string) {
	if r.ThreadLevel() >= ThreadSerialized || r.phase != active {
		return
	}
	f := r.Finding(errs.Portability, "%s is called from a second thread, which %s does not allow",
		call, threadLevels[r.ThreadLevel()])
	f.Call, f.Fix = call, "ask MPI_Init_thread for MPI_THREAD_SERIALIZED"
	r.w.Report(f)
}

// reportCollision reports a rank that is stuck only because its threads are served one at a time, if there is one.
func (w *World) reportCollision(stuck []*Rank) bool {
	if w.Collides == nil {
		return false
	}
	ids := make([]int, len(stuck))
	for i, r := range stuck {
		ids[i] = r.id
	}
	id := w.Collides(ids)
	if id < 0 {
		return false
	}
	r := &w.ranks[id]
	const what = "another thread makes a call while this one waits, which needs MPI_THREAD_MULTIPLE"
	f := r.Finding(errs.Limit, "%s; mpish provides at most MPI_THREAD_SERIALIZED", what)
	if r.more().required != ThreadMultiple {
		f = r.Finding(errs.InvalidArgument, "%s; the program has asked for %s", what, threadLevels[r.required])
	}
	f.Fix = "let one thread at a time into MPI, and compare what MPI_Init_thread provides with what is needed"
	w.Report(f)
	return true
}

// lockAddress is where a lock is in a shared segment. All that are elsewhere count as one, since no rank can tell which.
type lockAddress struct{ segment, offset int }

func (w *World) ownLock(at mem.Ptr) *event.Sync {
	var key lockAddress
	if b := at.Block; b != nil && b.Segment != 0 {
		key = lockAddress{b.Segment, at.Addr - b.Base}
	}
	if w.ownLocks == nil {
		w.ownLocks = map[lockAddress]*event.Sync{}
	}
	if w.ownLocks[key] == nil {
		w.ownLocks[key] = &event.Sync{}
	}
	return w.ownLocks[key]
}

// AcquireLock says that the program has taken a lock that it shares with other ranks, such as a POSIX mutex.
func (r *Rank) AcquireLock(at mem.Ptr) { r.follow(r.w.ownLock(at)) }

// ReleaseLock says that it is about to give one up.
func (r *Rank) ReleaseLock(at mem.Ptr) { r.signal(r.w.ownLock(at)) }

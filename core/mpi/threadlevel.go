package mpi

import (
	"cmp"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file is about a program's own threads and locks (MPI 4.1, section 11.6).

var threadLevels = [...]string{
	"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE",
}

// threadLevel returns the level that is provided.
func (r *Rank) threadLevel() int {
	if r.extras == nil {
		return ThreadSingle
	}
	return min(r.required, ThreadSerialized)
}

// CalledOffMainThread says that the next call comes from a thread other than the one that started MPI.
func (t Thread) CalledOffMainThread(call string) {
	r := t.rank
	if r.threadLevel() >= ThreadSerialized || r.phase != active {
		return
	}
	f := r.newFinding(errs.Portability, "%s is called from a second thread, which %s does not allow",
		call, threadLevels[r.threadLevel()])
	f.Call, f.Fix = call, "ask MPI_Init_thread for MPI_THREAD_SERIALIZED"
	r.w.Report(f)
}

// collision makes a finding of a rank that is stuck only because its threads are served one at a time, or returns nil.
func (w *World) collision(stuck []int) *event.Finding {
	if w.Remote == nil {
		return nil
	}
	id := w.Remote.Collides(stuck)
	if id < 0 {
		return nil
	}
	r := &w.ranks[id]
	const what = "another thread makes a call while this one waits, which needs MPI_THREAD_MULTIPLE"
	f := r.newFinding(errs.Limit, "%s; mpish provides at most MPI_THREAD_SERIALIZED", what)
	if r.more().required != ThreadMultiple {
		f = r.newFinding(errs.InvalidArgument, "%s; the program has asked for %s", what, threadLevels[r.required])
	}
	f.Fix = "let one thread at a time into MPI, and compare what MPI_Init_thread provides with what is needed"
	return f
}

// lockAddress is where a lock is in a shared segment. All that are elsewhere count
// as one, since no rank can tell which.
type lockAddress struct{ segment, offset int }

// ownLock is a lock of the program's. Readers come after writers, but not after each other.
type ownLock struct {
	written, read event.Sync  // signalled by the releases of each sort
	readers       map[int]int // how often each rank holds it for reading
	taker         *Rank       // the first
}

func (w *World) ownLock(at mem.Ptr) *ownLock {
	var key lockAddress
	if b := at.Block; b != nil && b.Segment != 0 {
		key = lockAddress{b.Segment, at.Addr - b.Base}
	}
	if w.ownLocks == nil {
		w.ownLocks = map[lockAddress]*ownLock{}
	}
	if w.ownLocks[key] == nil {
		w.ownLocks[key] = &ownLock{readers: map[int]int{}}
	}
	return w.ownLocks[key]
}

// AcquireLock says that the program has taken a lock that it shares with other ranks, such as a POSIX mutex.
func (t Thread) AcquireLock(at mem.Ptr, reading bool) {
	r := t.rank
	r.syncMemory()
	lock := r.w.ownLock(at)
	lock.taker = cmp.Or(lock.taker, r)
	if lock.taker != r && r.w.Chooser != nil {
		r.emit(event.Event{Kind: event.Bounded, Bound: event.OwnLocks, Site: r.site, Call: "the lock"})
	}
	r.follow(&lock.written)
	if reading {
		lock.readers[r.id]++
		return
	}
	r.follow(&lock.read)
}

// ReleaseLock says that it is about to give one up.
func (t Thread) ReleaseLock(at mem.Ptr) {
	r := t.rank
	r.syncMemory()
	lock := r.w.ownLock(at)
	if lock.readers[r.id] == 0 {
		r.signal(&lock.written)
		return
	}
	lock.readers[r.id]--
	r.signal(&lock.read)
}

// UsesAtomics says that the program has atomics of its own on window memory.
func (t Thread) UsesAtomics() { t.rank.emit(event.Event{Kind: event.OwnAtomics}) }

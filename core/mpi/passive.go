package mpi

import (
	"math"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/rma"
)

// This file is passive-target synchronisation: locks and flushes.

// Lock opens an access epoch on one target. It blocks until the lock is granted.
func (w *Win) Lock(lockType, target, assert int) (err error) {
	s := w.s
	defer s.rank.leave(&err)
	w.enterSync("MPI_Win_lock")
	if lockType != LockExclusive && lockType != LockShared {
		fail(errs.Invalid(errs.LockType, "lock_type", lockType, "MPI_LOCK_EXCLUSIVE or MPI_LOCK_SHARED"))
	}
	s.checkTarget("rank", target)
	if target == ProcNull {
		s.nullLocks++
		return nil
	}
	s.lock(&rma.Request{Target: target, Exclusive: lockType == LockExclusive}, assert)
	return nil
}

// LockAll takes a shared lock on every rank.
func (w *Win) LockAll(assert int) (err error) {
	defer w.s.rank.leave(&err)
	w.enterSync("MPI_Win_lock_all")
	w.s.lock(&rma.Request{Target: rma.All}, assert)
	return nil
}

func (s *window) lock(q *rma.Request, assert int) {
	r, locks := s.rank, &s.shared.locks
	checkAssert(assert, rma.NoCheck)
	must(s.epochs.MayLock(q.Target))
	promiser := s
	if q.Target != rma.All {
		promiser = s.shared.parts[q.Target]
	}
	if promiser.hints.says(noLocks) {
		r.falseHint(errs.Epoch, &s.Object, noLocks, "it is locked")
	}
	for i := len(s.shared.parts) - 1; s.shared.parts[0].passive == nil; i-- {
		s.shared.parts[i].passive = &passive{}
	}
	q.Origin, q.Site, q.Unchecked = s.me, r.top().Site, assert != 0
	if c := r.top().course; c != nil && c.Unfinished {
		r.awaitOthers() // they may have had it first
	}
	if q.Unchecked && !locks.Free(q) && !r.w.guessed {
		holder := locks.Holders(q)[0]
		r.falseAssertion("MPI_MODE_NOCHECK", "another rank holds a conflicting lock",
			event.Mention{Role: "held", Ranks: event.Ranks{s.worldRank(holder.Origin)}, Site: holder.Site})
	}
	if q.Exclusive {
		r.guess()
	}
	var k *choicePoint
	locks.Ask(q)
	if r.w.Chooser != nil {
		k = s.openLockChoice(q)
	} else if locks.Due(q) {
		locks.Grant(q)
	}
	r.await(&condition{holds: func() bool { return q.Granted }, detail: "to unlock",
		grant: func() { locks.Grant(q) },
		waitsOn: func() (ranks []int, _ bool) {
			holders := locks.Holders(q)
			if ahead := locks.Ahead(q); len(holders) == 0 && ahead != nil {
				holders = append(holders, ahead)
			}
			for _, held := range holders {
				ranks = append(ranks, s.worldRank(held.Origin))
			}
			return ranks, false
		}}, func() {
		locks.Withdraw(q)
		if k != nil {
			k.over = true
		}
		s.grant(q.Target)
	})
	s.epochs.Hold(q)
	r.observe(k)
	if !q.Unchecked {
		s.followUnlocks(q)
	}
	if s.shared.posted > 0 && (q.Target == rma.All || s.shared.parts[q.Target].epochs.Exposed) {
		f := r.newFinding(errs.Epoch, "%s: the window is locked while MPI_Win_post exposes it", r.top().Call)
		f.Fix = "lock it only after its MPI_Win_wait"
		r.report(f)
	}
	r.note(event.Opened, &s.Object, lockEpoch(q), s.peerOf(q.Target))
}

func (s *window) peerOf(target int) int {
	if target == rma.All {
		return target
	}
	return s.worldRank(target)
}

func (s *window) openLockChoice(q *rma.Request) *choicePoint {
	locks := &s.shared.locks
	c := event.Choice{Kind: event.LockOrder, Scope: [2]int{s.id}, Lo: q.Target, Hi: q.Target + 1}
	if !q.Exclusive {
		c.Commutes = 1
	}
	if q.Target == rma.All {
		c.Hi = math.MaxInt
	}
	s.rank.announce(c)
	return s.rank.openChoice(c, onceTrue(func() bool { return locks.Free(q) }), func(int) { locks.Grant(q) })
}

// followUnlocks puts a lock after the unlocks of those that it conflicts with.
func (s *window) followUnlocks(q *rma.Request) {
	r := s.rank
	if q.Target == rma.All {
		r.follow(&s.shared.anyUnlocked)
		return
	}
	to := s.shared.parts[q.Target]
	r.follow(&to.exclusiveUnlocked)
	if q.Exclusive {
		r.follow(&to.sharedUnlocked)
		r.follow(&s.shared.allUnlocked)
	}
}

// grant serves the queue after a lock on target has gone.
func (s *window) grant(target int) {
	if s.rank.w.Chooser == nil {
		s.shared.locks.Serve(target, func(q *rma.Request) { s.shared.parts[q.Origin].rank.task.Wake() })
	}
}

// Unlock completes the transfers to a target, and gives up its lock.
func (w *Win) Unlock(target int) (err error) {
	s := w.s
	defer s.rank.leave(&err)
	w.enterSync("MPI_Win_unlock")
	s.checkTarget("rank", target)
	if target == ProcNull {
		s.nullLocks = max(0, s.nullLocks-1)
		return nil
	}
	s.unlock(target)
	return nil
}

// UnlockAll ends the epoch of LockAll.
func (w *Win) UnlockAll() (err error) {
	defer w.s.rank.leave(&err)
	w.enterSync("MPI_Win_unlock_all")
	w.s.unlock(rma.All)
	return nil
}

func (s *window) unlock(target int) {
	r := s.rank
	must(s.epochs.MayUnlock(target))
	s.flush(target)
	q := s.epochs.Drop(target)
	switch {
	case q.Unchecked:
	case target == rma.All:
		r.signal(&s.shared.allUnlocked)
	case q.Exclusive:
		r.signal(&s.shared.parts[target].exclusiveUnlocked)
		r.signal(&s.shared.anyUnlocked)
	default:
		r.signal(&s.shared.parts[target].sharedUnlocked)
	}
	if s.shared.locks.Release(q) {
		s.grant(target)
	}
	s.stored = nil
	r.note(event.Closed, &s.Object, lockEpoch(q), s.peerOf(target))
	r.poll(nil)
}

func (w *Win) flush(call string, all bool, target int, complete func(*window, int)) (err error) {
	s := w.s
	defer s.rank.leave(&err)
	w.enterSync(call)
	if !all {
		s.checkTarget("rank", target)
		if target == ProcNull {
			return nil
		}
	}
	must(s.epochs.MayFlush(target))
	complete(s, target)
	s.rank.poll(nil)
	return nil
}

// Flush completes the transfers to a target, at both ends.
func (w *Win) Flush(target int) error {
	return w.flush("MPI_Win_flush", false, target, (*window).flush)
}

// FlushAll is Flush for every target.
func (w *Win) FlushAll() error { return w.flush("MPI_Win_flush_all", true, rma.All, (*window).flush) }

// FlushLocal completes the transfers to a target at the origin only.
func (w *Win) FlushLocal(target int) error {
	return w.flush("MPI_Win_flush_local", false, target, (*window).flushLocal)
}

// FlushLocalAll is FlushLocal for every target.
func (w *Win) FlushLocalAll() error {
	return w.flush("MPI_Win_flush_local_all", true, rma.All, (*window).flushLocal)
}

// Sync is a memory barrier. In the unified model it completes nothing.
func (w *Win) Sync() error { return w.flush("MPI_Win_sync", true, rma.All, func(*window, int) {}) }

// applyOverdue lets the transfers of passive-target epochs take effect, when ranks
// have long polled in vain. Programs wait for those without a flush, and libraries oblige.
func (w *World) applyOverdue() {
	for id := range w.ranks {
		r := &w.ranks[id]
		for _, s := range r.windows() {
			if s.epochs.MayFlush(rma.All) != nil {
				continue
			}
			for _, t := range s.pending.To(rma.All) {
				if t.applied || t.choicePoint != nil {
					continue
				}
				_ = t.effect() // its memory was checked when it was issued
				f := r.newFinding(errs.Portability, "%s takes effect without a flush, because ranks have long been "+
					"polling; the standard does not promise that", t.call)
				f.Severity, f.Site, f.Call, f.Stack, f.Fix = event.Note, t.site, t.call, nil,
					"flush the transfer before waiting for its effect"
				w.Report(f)
			}
		}
	}
}

func lockEpoch(q *rma.Request) event.Epoch {
	switch {
	case q.Target == rma.All:
		return event.LockAllEpoch
	case q.Exclusive:
		return event.ExclusiveLockEpoch
	}
	return event.SharedLockEpoch
}

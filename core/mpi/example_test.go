package mpi_test

import (
	"errors"
	"fmt"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/reduce"
	"github.com/mpish/mpish/core/rma"
)

// withWindow runs body on two ranks, which each expose two ints, and prints any findings.
func withWindow(body func(r *mpi.Rank, w *mpi.Win, cells []int32) error) {
	for _, f := range check.Run(mpi.Config{Ranks: 2}, func(r *mpi.Rank) error {
		cells := []int32{10 * int32(r.ID()), 0}
		w := ok(r.WinCreate(mem.Slice(cells), 8, 4, nil, r.CommWorld()))
		return errors.Join(body(r, w, cells), w.Free())
	}) {
		fmt.Println(f.Severity, f.Kind)
	}
}

func ints(values ...int32) mem.Ptr { return mem.Slice(values) }

var sum = mpi.Builtin(reduce.Sum)

func ExampleWin_Fence() {
	withWindow(func(r *mpi.Rank, w *mpi.Win, cells []int32) error {
		got, peer := []int32{0}, 1-r.ID()
		err := errors.Join(
			w.Fence(rma.NoPrecede),
			w.Put(ints(7), 1, mpi.Int, peer, 1, 1, mpi.Int),
			w.Get(mem.Slice(got), 1, mpi.Int, peer, 0, 1, mpi.Int),
			w.Fence(rma.NoSucceed),
		)
		fmt.Println(r.ID(), cells, got)
		return err
	})
	// Output:
	// 0 [0 7] [10]
	// 1 [10 7] [0]
}

func ExampleWin_Post() {
	withWindow(func(r *mpi.Rank, w *mpi.Win, cells []int32) error {
		all := ok(w.GetGroup())
		peer := ok(r.GroupExcl(all, 1, []int{r.ID()}))
		defer func() { _ = errors.Join(r.GroupFree(all), r.GroupFree(peer)) }()
		if r.ID() == 0 {
			return errors.Join(w.Start(peer, 0), w.Accumulate(ints(5), 1, mpi.Int, 1, 0, 1, mpi.Int, sum), w.Complete())
		}
		err := w.Post(peer, 0)
		if !ok(w.Test()) {
			err = errors.Join(err, w.Wait())
		}
		fmt.Println(cells)
		return err
	})
	// Output: [15 0]
}

func ExampleWin_Lock() {
	withWindow(func(r *mpi.Rank, w *mpi.Win, _ []int32) error {
		seen := []int32{-1}
		err := errors.Join(
			w.Lock(mpi.LockExclusive, 0, 0),
			w.Get(mem.Slice(seen), 1, mpi.Int, 0, 0, 1, mpi.Int),
			w.FlushLocal(0),
			w.Put(ints(seen[0]+1), 1, mpi.Int, 0, 0, 1, mpi.Int),
			w.Flush(0),
		)
		fmt.Println("rank", r.ID(), "saw", seen[0])
		return errors.Join(err, w.Unlock(0))
	})
	// Output:
	// rank 0 saw 0
	// rank 1 saw 1
}

func ExampleWin_LockAll() {
	withWindow(func(r *mpi.Rank, w *mpi.Win, _ []int32) error {
		ticket, owner, both := []int32{-1}, []int32{-1}, []int32{0, 0}
		err := errors.Join(
			w.LockAll(0),
			w.FetchAndOp(ints(1), mem.Slice(ticket), mpi.Int, 0, 0, sum),
			w.CompareAndSwap(ints(int32(r.ID()+1)), ints(0), mem.Slice(owner), mpi.Int, 0, 1),
			w.FlushAll(), w.Sync(), r.Barrier(r.CommWorld()),
			w.GetAccumulate(mpi.Bottom, 0, nil, mem.Slice(both), 2, mpi.Int, 0, 0, 2, mpi.Int,
				mpi.Builtin(reduce.NoOp)),
			w.FlushLocalAll(), w.UnlockAll(),
		)
		fmt.Println("ticket", ticket, "owner before", owner, "now", both)
		return err
	})
	// Unordered output:
	// ticket [0] owner before [0] now [2 1]
	// ticket [1] owner before [1] now [2 1]
}

func ExampleWin_Rget() {
	withWindow(func(r *mpi.Rank, w *mpi.Win, _ []int32) error {
		if r.ID() == 1 {
			return nil
		}
		first, old := []int32{0}, []int32{0}
		err := w.Lock(mpi.LockShared, 1, 0)
		ok(r.Waitall(3, []*mpi.Request{
			ok(w.Rget(mem.Slice(first), 1, mpi.Int, 1, 0, 1, mpi.Int)),
			ok(w.Raccumulate(ints(2), 1, mpi.Int, 1, 1, 1, mpi.Int, sum)),
			ok(w.RgetAccumulate(ints(3), 1, mpi.Int, mem.Slice(old), 1, mpi.Int, 1, 1, 1, mpi.Int, sum)),
		}))
		ok(r.Wait(ok(w.Rput(ints(9), 1, mpi.Int, 1, 0, 1, mpi.Int))))
		fmt.Println(first, old)
		return errors.Join(err, w.Unlock(1))
	})
	// Output: [10] [2]
}

func ExampleWin_SetErrhandler() {
	withWindow(func(r *mpi.Rank, w *mpi.Win, _ []int32) error {
		if r.ID() == 1 {
			return nil
		}
		h := ok(r.CreateErrhandler(event.Win, mpi.HandlerFn{Run: func(_ mpi.Handle, code int) error {
			fmt.Println(ok(w.GetName()), "has", errs.Class(code))
			return nil
		}}))
		err := errors.Join(w.SetName("cells"), w.SetErrhandler(h), r.ErrhandlerFree(ok(w.GetErrhandler())),
			r.ErrhandlerFree(h))
		fmt.Println(errors.Is(w.Unlock(1), errs.RMASync))
		return errors.Join(err, w.CallErrhandler(int(errs.Other)))
	})
	// Output:
	// cells has MPI_ERR_RMA_SYNC
	// true
	// cells has MPI_ERR_OTHER
	// note epoch
}

func ExampleWin_Attach() {
	check.Run(mpi.Config{Ranks: 1}, func(r *mpi.Rank) error {
		cell, hints := []int32{0}, ok(r.InfoCreate())
		w := ok(r.WinCreateDynamic(nil, r.CommWorld()))
		err := errors.Join(
			r.InfoSet(hints, "no_locks", "true"), w.SetInfo(hints),
			w.Attach(mem.Slice(cell), 4), w.Fence(0),
			w.Put(ints(4), 1, mpi.Int, 0, ok(r.GetAddress(mem.Slice(cell))), 1, mpi.Int),
			w.Fence(0), w.Detach(mem.Slice(cell)),
		)
		hint, _, _ := r.InfoGet(ok(w.GetInfo()), "no_locks", mpi.MaxInfoVal)
		fmt.Println(cell, hint)
		return errors.Join(err, w.Free())
	})
	// Output: [4] true
}

func ExampleWin_SharedQuery() {
	check.Run(mpi.Config{Ranks: 2}, func(r *mpi.Rank) error {
		mine, w, _ := r.WinAllocateShared(8*(r.ID()+1), 4, nil, r.CommWorld())
		size, unit, next, err := w.SharedQuery(1)
		if r.ID() == 0 {
			fmt.Println(size, unit, next.Addr-mine.Addr)
		}
		return errors.Join(err, w.Free())
	})
	// Output: 16 4 8
}

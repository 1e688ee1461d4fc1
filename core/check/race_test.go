package check

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/reduce"
)

// An instruction of a random program. All ranks run inside one lock_all.
type instruction struct {
	Do                  string
	Rank, Peer          int
	Disp, Count, Stride int
	Masked              bool // its loads or stores come as one
}

const windowCells = 16

func (in instruction) cells() (cells []int) {
	for i := range in.Count {
		cells = append(cells, in.Disp+i*in.Stride)
	}
	return cells
}

func (in instruction) remote() bool {
	return slices.Contains([]string{"put", "get", "sum", "max"}, in.Do)
}

func (in instruction) involves(rank int) bool {
	return in.Rank == rank || in.Do == "barrier" || in.Do == "message" && in.Peer == rank
}

func (in instruction) run(r *mpi.Rank, w *mpi.Win, base mem.Ptr) (err error) {
	strided, _ := r.TypeVector(in.Count, 1, in.Stride, mpi.Int)
	own, world := mem.Slice(make([]int32, in.Count)), r.CommWorld()
	_ = r.TypeCommit(strided)
	switch in.Do {
	case "put":
		err = w.Put(own, in.Count, mpi.Int, in.Peer, in.Disp, 1, strided)
	case "get":
		err = w.Get(own, in.Count, mpi.Int, in.Peer, in.Disp, 1, strided)
	case "sum", "max":
		err = w.Accumulate(own, in.Count, mpi.Int, in.Peer, in.Disp, 1, strided,
			mpi.Builtin(map[string]reduce.Op{"sum": reduce.Sum, "max": reduce.Max}[in.Do]))
	case "load", "store":
		in.touch(r.World().Thread(r.ID()), base)
	case "flush":
		err = w.Flush(in.Peer)
	case "barrier":
		err = r.Barrier(world)
	case "message":
		if r.ID() == in.Rank && in.Rank != in.Peer {
			err = r.Send(own, 1, mpi.Int, in.Peer, 0, world)
		} else if in.Rank != in.Peer {
			_, err = r.Recv(own, 1, mpi.Int, in.Rank, 0, world)
		}
	}
	return errors.Join(err, r.TypeFree(strided))
}

func (in instruction) touch(thread mpi.Thread, base mem.Ptr) {
	mode, cells := event.Load, in.cells()
	if in.Do == "store" {
		mode = event.Store
	}
	mask := &interval.Mask{Base: base.Addr &^ 63, Words: make([]uint64, 3)}
	for _, cell := range cells {
		at := base.Add(4 * cell)
		mask.Words[(at.Addr-mask.Base)/64] |= 0xf << (at.Addr % 64)
		if !in.Masked {
			thread.Touch(at, 4, mode)
		}
	}
	if in.Masked {
		thread.TouchMask(base.Add(4*cells[0]), 4*(cells[len(cells)-1]+1-cells[0]), mask, mode)
	}
}

// before reports whether instruction i, on its rank, is ordered before j, by following every path.
func before(program []instruction, i, j int) bool {
	reached := map[int]bool{program[i].Rank: true}
	for _, in := range program[i+1 : j] {
		if in.Do == "barrier" {
			return true
		}
		if in.Do == "message" && reached[in.Rank] {
			reached[in.Peer] = true
		}
	}
	return reached[program[j].Rank]
}

// races compares two instructions, of which i comes first in the program's text.
func races(program []instruction, i, j int) bool {
	a, b := program[i], program[j]
	memory := func(in instruction) int {
		if in.remote() {
			return in.Peer
		}
		if in.Do == "load" || in.Do == "store" {
			return in.Rank
		}
		return -1
	}
	reads := func(in instruction) bool { return in.Do == "get" || in.Do == "load" }
	atomic := func(in instruction) bool { return in.Do == "sum" || in.Do == "max" }
	if memory(a) < 0 || memory(a) != memory(b) || reads(a) && reads(b) ||
		atomic(a) && atomic(b) && (a.Do == b.Do || a.Rank == b.Rank) ||
		!slices.ContainsFunc(a.cells(), func(cell int) bool { return slices.Contains(b.cells(), cell) }) {
		return false
	}
	end := i
	for a.remote() && end < j &&
		(program[end].Do != "flush" || program[end].Rank != a.Rank || program[end].Peer != a.Peer) {
		end++
	}
	return end == j || !before(program, end, j)
}

func TestRacesAgreeWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			compareRaces(t, rapid.SampledFrom([]int{2, 3, 11}).Draw(t, "ranks"))
		}
	})
}

func compareRaces(t *rapid.T, ranks int) {
	rank := rapid.SampledFrom([]int{0, 1, ranks - 1})
	program := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) instruction {
		do := rapid.SampledFrom([]string{"flush", "put", "message", "load", "flush", "get", "store", "message", "sum",
			"max", "flush", "barrier"}).Draw(t, "do")
		return instruction{
			do, rank.Draw(t, "rank"), rank.Draw(t, "peer"), rapid.IntRange(0, 9).Draw(t, "disp"),
			rapid.IntRange(1, 3).Draw(t, "count"), rapid.IntRange(1, 3).Draw(t, "stride"),
			rapid.Bool().Draw(t, "masked"),
		}
	}), 2, 24).Draw(t, "program")
	sites := make([]event.Site, len(program))
	findings := Run(mpi.Config{Ranks: ranks, Driven: true}, func(r *mpi.Rank) error {
		base, w, err := r.WinAllocate(4*windowCells, 4, nil, r.CommWorld())
		err = errors.Join(err, w.LockAll(0))
		for i, in := range program {
			sites[i].Line = i
			r.World().Thread(r.ID()).MoveTo(&sites[i])
			if in.involves(r.ID()) {
				err = errors.Join(err, in.run(r, w, base))
			}
		}
		return errors.Join(err, w.UnlockAll(), w.Free())
	})
	for _, f := range findings {
		if f.Kind != errs.Race {
			t.Fatalf("%s: %s", f.Kind, f.Message)
		}
		if i, j := f.Site.Line, f.Related[0].Site.Line; !races(program, min(i, j), max(i, j)) {
			t.Fatalf("instructions %d and %d are accused", i, j)
		}
	}
	for j := range program {
		for i := range j {
			if races(program, i, j) && len(findings) == 0 {
				t.Fatalf("the race of instructions %d and %d is missed", i, j)
			}
		}
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// heapAt measures the heap at the end of some steps of one kind.
func heapAt(t *testing.T, ranks, steps int, step func(r *mpi.Rank, w *mpi.Win, base mem.Ptr, i int) error) (heap int) {
	start := liveHeap()
	if findings := Run(mpi.Config{Ranks: ranks, Driven: true}, func(r *mpi.Rank) error {
		base, w, err := r.WinAllocate(4*windowCells, 4, nil, r.CommWorld())
		for i := 0; i < steps && err == nil; i++ {
			err = step(r, w, base, i)
		}
		if r.ID() == 0 {
			heap = liveHeap() - start
		}
		return errors.Join(err, w.Free())
	}); len(findings) > 0 {
		t.Fatal(findings[0].Message)
	}
	return heap
}

func TestStateGrowsNeitherWithTheRunNorWithTheSquareOfTheRanks(t *testing.T) {
	put := func(r *mpi.Rank, w *mpi.Win, i int) error {
		return w.Put(mem.Slice([]int32{1}), 1, mpi.Int, (r.ID()+1)%r.World().Ranks, i%windowCells, 1, mpi.Int)
	}
	for name, step := range map[string]func(*mpi.Rank, *mpi.Win, mem.Ptr, int) error{
		"fence": func(r *mpi.Rank, w *mpi.Win, base mem.Ptr, i int) error {
			r.World().Thread(r.ID()).Touch(base, 4, event.Load)
			return errors.Join(w.Fence(0), put(r, w, i), w.Fence(0))
		},
		"lock": func(r *mpi.Rank, w *mpi.Win, _ mem.Ptr, i int) error {
			target := (r.ID() + 1) % r.World().Ranks
			return errors.Join(w.Lock(mpi.LockExclusive, target, 0), put(r, w, i), w.Unlock(target))
		},
		"atomics": func(r *mpi.Rank, w *mpi.Win, _ mem.Ptr, i int) error {
			one, old, sum, target := mem.Slice([]int32{1}), mem.Slice([]int32{0}), mpi.Builtin(reduce.Sum),
				(r.ID()+1)%r.World().Ranks
			return errors.Join(w.LockAll(0), w.Accumulate(one, 1, mpi.Int, target, i%4, 1, mpi.Int, sum),
				w.FetchAndOp(one, old, mpi.Int, target, i%4, sum), w.UnlockAll())
		},
		"shared": func(r *mpi.Rank, _ *mpi.Win, _ mem.Ptr, _ int) error {
			base, w, err := r.WinAllocateShared(4, 4, nil, r.CommWorld())
			r.World().Thread(r.ID()).Touch(base, 4, event.Store)
			return errors.Join(err, w.Free())
		},
		"collectives": func(r *mpi.Rank, _ *mpi.Win, base mem.Ptr, _ int) error {
			sum, world := mpi.Builtin(reduce.Sum), r.CommWorld()
			return errors.Join(r.Allreduce(base, base.Add(4), 1, mpi.Int, sum, world),
				r.Bcast(base, 1, mpi.Int, 0, world), r.Scan(base, base.Add(4), 1, mpi.Int, sum, world))
		},
	} {
		if short, long := heapAt(t, 4, 100, step), heapAt(t, 4, 10000, step); long > short+100_000 {
			t.Errorf("%s: %d bytes after 100 steps, %d after 10,000", name, short, long)
		}
		if few, many := heapAt(t, 300, 3, step), heapAt(t, 3000, 3, step); many > 14*few {
			t.Errorf("%s: %d bytes for 300 ranks, %d for 3,000", name, few, many)
		}
	}
}

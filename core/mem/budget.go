package mem

import (
	"runtime"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/mpish/mpish/core/errs"
)

const (
	baseBudget    = 2 << 30
	budgetPerRank = 32 << 10
	smallHeap     = 16 << 20 // any process has room for this
	smallRequest  = 1 << 20  // and for so much more
)

// capacity is the most live memory that this process is sure to have room for.
// Garbage needs as much again, and the gaps between growing lists need addresses.
var capacity = sync.OnceValue(func() uint64 {
	most := freeAddresses() / 4
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if n, err := provider(); err == nil {
			most = min(most, n/2)
		}
	}
	return max(most, smallHeap)
})

// Budget limits the heap of a process that holds so many ranks. The zero value is no limit.
type Budget struct{ Ranks int }

func (b Budget) bytes() uint64 { return min(baseBudget+uint64(b.Ranks)*budgetPerRank, capacity()) }

// Passed is the error for going beyond the budget.
func (b Budget) Passed() error {
	return errs.New(errs.NoMem, errs.Limit, "the program's memory passes the limit of %d MiB", b.bytes()>>20)
}

// Afford fails if a large request does not fit.
func (b Budget) Afford(size int) error {
	if size > smallRequest && b.over(uint64(size), false) {
		return b.Passed()
	}
	return nil
}

// Exceeded reports whether live memory is beyond the budget. It lets some
// garbage gather first, so that a program just within it is not always collecting.
func (b Budget) Exceeded() bool { return b.over(0, true) }

func (b Budget) over(more uint64, lenient bool) bool {
	if b.Ranks == 0 {
		return false
	}
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"},
	}
	need := func() uint64 {
		metrics.Read(samples)
		return samples[0].Value.Uint64() + samples[1].Value.Uint64() + more
	}
	if n := need(); n <= smallHeap || n <= b.bytes() || lenient && n <= b.bytes()/4*5 {
		return false
	}
	runtime.GC()
	return need() > b.bytes()
}

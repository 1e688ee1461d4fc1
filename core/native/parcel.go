package native

import (
	"time"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/mem"
)

// The kernel takes half a microsecond for each run of another process's memory.
// So a rank that waits in a call is asked to move many short runs itself, through
// shared memory. If it is computing or stopped, or any of the memory is not its
// own, the kernel does it after all.

const (
	parcelBytes = 1 << 18
	parcelFrom  = 64 // runs
	// The runs must be short, and on the heap or near enough that the rank can check all pages between them.
	parcelRunBytes = 1 << 10
	parcelRunGap   = 1 << 15
	kernelRun      = 500 * time.Nanosecond
)

// parcel is some runs and their bytes. A job has one, at the start of its shared file.
type parcel struct {
	write, lo, hi, nruns int
	runs                 [mem.MaxRuns]datatype.Run
	data                 [parcelBytes]byte
}

// The states of the parcel, in a rank's mailbox.
const (
	parcelNone = iota
	parcelOffered
	parcelTaken
	parcelMoved
)

// move reads or writes runs of the process's memory.
func (p *process) move(runs []datatype.Run, data []byte, write bool) error {
	for len(runs) >= parcelFrom && len(data) <= len(runs)*parcelRunBytes && (!p.absent || p.hasSpoken()) {
		c := p.job.parcel
		n, size := c.fill(runs)
		if b := p.heap.find(c.lo); b.Holds(c.lo, c.hi) && b.Freed == nil {
			c.hi = c.lo // its pages need no check
		}
		if c.write = 0; n < parcelFrom || c.hi-c.lo > n*parcelRunGap {
			break
		}
		if write {
			c.write = 1
			copy(c.data[:], data[:size])
		}
		if !p.deliver(n) {
			break
		}
		if !write {
			copy(data, c.data[:size])
		}
		runs, data = runs[n:], data[size:]
	}
	return copyRemote(p.pid(), runs, data, write)
}

// fill lists as many runs as there is room for the bytes of.
func (c *parcel) fill(runs []datatype.Run) (n, size int) {
	lo, hi := runs[0].Offset, runs[0].Offset
	for ; n < len(runs) && size+runs[n].Length <= len(c.data); n++ {
		lo, hi, size = min(lo, runs[n].Offset), max(hi, runs[n].Offset+runs[n].Length), size+runs[n].Length
	}
	c.lo, c.hi, c.nruns = lo, hi, copy(c.runs[:], runs[:n])
	return n, size
}

// deliver offers the parcel for as long as the kernel would take, and reports whether the rank moved it.
func (p *process) deliver(runs int) bool {
	state := &p.box.parcel
	if state.Store(parcelOffered); p.box.rankAsleep.Load() != 0 {
		p.bell.ring()
	}
	for start := time.Now(); state.Load() == parcelOffered && time.Since(start) < time.Duration(runs)*kernelRun; {
		yieldProcessor()
	}
	p.absent = state.CompareAndSwap(parcelOffered, parcelNone)
	for state.Load() == parcelTaken && !p.hasEnded() {
		yieldProcessor()
	}
	return state.Swap(parcelNone) == parcelMoved
}

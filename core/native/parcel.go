package native

import (
	"errors"
	"time"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/mem"
)

// The kernel takes half a microsecond for each run of another process's memory.
// So a rank that waits in a call is asked to move many short runs itself, through
// shared memory. If it is computing or stopped, or any of the memory is not its
// own, the kernel does it after all.

const (
	parcelBytes    = 1 << 18
	parcelFrom     = 64      // runs
	parcelRunBytes = 1 << 10 // at most, on average
	kernelRun      = 500 * time.Nanosecond
)

// parcel is some runs and their bytes. A job has one, at the start of its shared file.
type parcel struct {
	write, nruns int
	runs         [mem.MaxRuns]datatype.Run
	data         [parcelBytes]byte
}

// The states of the parcel, in a rank's mailbox.
const (
	parcelNone = iota
	parcelOffered
	parcelTaken
	parcelMoved
)

var errStopped = errors.New("its process has stopped in the middle of a transfer")

// move reads or writes runs of the process's memory.
func (p *process) move(runs []datatype.Run, data []byte, write bool) error {
	for c := p.job.parcel; c != nil && len(runs) >= parcelFrom && len(data) <= len(runs)*parcelRunBytes && (!p.absent || p.hasSpoken()); {
		n, size := c.fill(runs, data, write)
		if n < parcelFrom {
			break
		}
		if state := p.deliver(n); state == parcelTaken && !p.hasEnded() {
			p.job.parcel = nil // the process may yet go on with it
			return errStopped
		} else if state != parcelMoved {
			break
		}
		if !write {
			copy(data, c.data[:size])
		}
		runs, data = runs[n:], data[size:]
	}
	return copyRemote(p.pid(), runs, data, write)
}

// fill takes as many runs as there is room for the bytes of.
func (c *parcel) fill(runs []datatype.Run, data []byte, write bool) (n, size int) {
	for ; n < len(runs) && size+runs[n].Length <= len(c.data); n++ {
		size += runs[n].Length
	}
	if c.write, c.nruns = 0, copy(c.runs[:], runs[:n]); write {
		c.write = 1
		copy(c.data[:], data[:size])
	}
	return n, size
}

// deliver offers the parcel for as long as the kernel would take, and returns the state that it ends in.
func (p *process) deliver(runs int) uint32 {
	state, start := &p.box.parcel, time.Now()
	if state.Store(parcelOffered); p.box.rankAsleep.Load() != 0 {
		p.bell.ring()
	}
	for state.Load() == parcelOffered && time.Since(start) < time.Duration(runs)*kernelRun {
		yieldProcessor()
	}
	p.absent = state.CompareAndSwap(parcelOffered, parcelNone)
	for state.Load() == parcelTaken && !p.hasEnded() {
		if time.Since(start) < time.Second {
			yieldProcessor()
		} else if time.Sleep(patience); p.rank.World().Scheduler.Interrupt.Load() {
			break
		}
	}
	return state.Swap(parcelNone)
}

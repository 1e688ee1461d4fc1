package native

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// The kernel takes half a microsecond for each run of another process's memory.
// So a rank that waits in a call is offered many short runs to move itself, through
// shared memory. If it is computing or stopped, or any of the memory is not its
// own, the kernel does it after all. Where the kernel refuses, as in some
// containers, a thread of the rank moves everything.

const (
	parcelFrom     = 64      // runs
	parcelRunBytes = 1 << 10 // at most, on average
	kernelRun      = 500 * time.Nanosecond
)

var (
	errStopped     = errors.New("its process has stopped in the middle of a transfer")
	errGone        = errors.New("its process has ended")
	errInterrupted = &errs.Error{Class: errs.Other, Text: "the process has been interrupted", Fatal: true}
	errLockedOut   = errs.New(errs.Other, errs.Limit,
		"the kernel refuses process_vm_readv, and the rank cannot start a thread to copy for mpish")
)

// move reads or writes runs of the process's memory. If it has died, the error says how.
func (p *process) move(runs []datatype.Run, data []byte, write bool) error {
	p.awaitWrites(runs)
	err := p.moveSomehow(runs, data, write)
	if !errors.Is(err, errGone) {
		return err
	}
	select {
	case <-p.ended:
	case <-time.After(time.Second): // its wrapper lives on
		return err
	}
	if end := p.end(); end != nil {
		return end
	}
	return errInterrupted
}

func (p *process) moveSomehow(runs []datatype.Run, data []byte, write bool) error {
	if !p.job.lockedOut {
		err := p.moveQuickly(runs, data, write)
		if !errors.Is(err, errLockedOut) {
			return err
		}
		p.job.lockedOut = true
		for _, each := range p.job.processes {
			each.box.Copier.Store(libmpi.CopierWanted)
			each.rouse()
		}
	}
	return p.moveByCopier(slices.Clone(runs), data, write)
}

func (p *process) moveQuickly(runs []datatype.Run, data []byte, write bool) error {
	worthwhile := func() bool { return len(runs) >= parcelFrom && len(data) <= len(runs)*parcelRunBytes }
	for c := p.job.parcel; c != nil && worthwhile() && (!p.absent || p.hasSpoken()); {
		n, size := fill(c, runs, data, write)
		if n < parcelFrom {
			break
		}
		state := p.offer(n)
		if state == libmpi.ParcelTaken && !p.hasEnded() {
			p.job.parcel = nil // the process may yet go on with it
			return errStopped
		}
		if state != libmpi.ParcelMoved {
			break
		}
		if !write {
			copy(data, c.Data[:size])
		}
		runs, data = runs[n:], data[size:]
	}
	if len(runs) == 1 && len(data) >= 2*leastShare {
		return copyInParallel(p.Pid(), runs[0].Offset, data, write)
	}
	return copyRemote(p.Pid(), runs, data, write)
}

// leastShare is the least that is worth waking another core for.
const leastShare = 1 << 18

// copyInParallel shares one long run among the cores, which its ranks are most likely not using.
func copyInParallel(pid, addr int, data []byte, write bool) error {
	shares := min(runtime.GOMAXPROCS(0), len(data)/leastShare)
	failures := make([]error, shares)
	copyShare := func(i int) {
		from, to := i*len(data)/shares, (i+1)*len(data)/shares
		failures[i] = copyRemote(pid, []datatype.Run{{Offset: addr + from, Length: to - from}}, data[from:to], write)
	}
	var others sync.WaitGroup
	for i := 1; i < shares; i++ {
		others.Go(func() { copyShare(i) })
	}
	copyShare(0)
	others.Wait()
	return cmp.Or(failures...)
}

// fill takes as many runs as there is room for the bytes of.
func fill(c *libmpi.Parcel, runs []datatype.Run, data []byte, write bool) (n, size int) {
	for ; n < len(runs) && size+runs[n].Length <= len(c.Data); n++ {
		size += runs[n].Length
	}
	c.Write, c.NRuns = replay.Flag(write), copy(c.Runs[:], runs[:n])
	if write {
		copy(c.Data[:], data[:size])
	}
	return n, size
}

// offer offers the parcel for as long as the kernel would take, and returns the state that it ends in.
func (p *process) offer(runs int) uint32 {
	state, start := &p.box.Parcel, time.Now()
	state.Store(libmpi.ParcelOffered)
	p.rouse()
	for state.Load() == libmpi.ParcelOffered && time.Since(start) < time.Duration(runs)*kernelRun {
		yieldProcessor()
	}
	p.absent = state.CompareAndSwap(libmpi.ParcelOffered, libmpi.ParcelNone)
	for state.Load() == libmpi.ParcelTaken && !p.hasEnded() {
		if time.Since(start) < time.Second {
			yieldProcessor()
			continue
		}
		time.Sleep(moment)
		if p.interrupted() {
			break
		}
	}
	return state.Swap(libmpi.ParcelNone)
}

func (p *process) moveByCopier(runs []datatype.Run, data []byte, write bool) error {
	for len(data) > 0 {
		c := p.job.parcel
		if c == nil {
			return errStopped
		}
		batch := runs
		if runs[0].Length > len(c.Data) {
			batch = []datatype.Run{{Offset: runs[0].Offset, Length: len(c.Data)}}
		}
		n, size := fill(c, batch, data, write)
		if err := p.order(); err != nil {
			return err
		}
		if !write {
			copy(data, c.Data[:size])
		}
		data = data[size:]
		if size < runs[0].Length {
			runs[0] = datatype.Run{Offset: runs[0].Offset + size, Length: runs[0].Length - size}
		} else {
			runs = runs[n:]
		}
	}
	return nil
}

// order has the copier move the parcel.
func (p *process) order() error {
	state, start := &p.box.Parcel, time.Now()
	state.Store(libmpi.ParcelOrdered)
	wake(state)
	for state.Load() == libmpi.ParcelOrdered {
		switch {
		case p.box.Copier.Load() == libmpi.CopierFailed:
			return errLockedOut
		case p.hasEnded():
			return errGone
		case p.interrupted() && time.Since(start) > time.Second:
			p.job.parcel = nil
			return errStopped
		}
		sleepWhile(state, libmpi.ParcelOrdered)
	}
	if state.Swap(libmpi.ParcelNone) != libmpi.ParcelMoved {
		return mem.ErrFault
	}
	return nil
}

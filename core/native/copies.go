package native

import (
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file saves most calls all their system calls. With each call the library copies a little of the memory
// that its arguments point to, and that MPI is using, into the mailbox. What is to be written to that memory
// waits for the answer, when the library stores it: a program may not look at it before then.

// copies is one process's.
type copies struct {
	writable  []datatype.Run // what its last call came with
	alone     bool           // it had just one thread then
	stale     bool           // memory has been written since the copies may have been made
	deferred  []datatype.Run
	data      []byte         // of those
	published []datatype.Run // that went with the last answer
}

func within(inner, outer datatype.Run) bool {
	return outer.Offset <= inner.Offset && inner.Offset+inner.Length <= outer.Offset+outer.Length
}

func (p *process) noteCopies() {
	p.writable, p.alone = append(p.writable[:0], p.box.CopiedRuns()...), p.box.Alone != 0
}

// readCopied reports whether the process waits, and all the runs are in its mailbox.
func (p *process) readCopied(runs []datatype.Run, into []byte) bool {
	if len(into) > libmpi.CopiedBytes || p.stale || !p.speaksSoon(runs[0]) {
		return false
	}
	for _, run := range runs {
		data := p.box.CopyOf(run)
		if data == nil {
			return false
		}
		into = into[copy(into, data):]
	}
	return true
}

// speaksSoon waits a moment for a process that has just been answered, if its next call is likely to bring some memory.
func (p *process) speaksSoon(run datatype.Run) bool {
	const tries = 4
	for i := 0; i < tries && !p.hasSpoken() && p.job.spins > 0 && p.job.calm == 0 && p.hasCopied(run); i++ {
		yieldProcessor()
	}
	return p.hasSpoken()
}

func (c *copies) hasCopied(run datatype.Run) bool {
	return slices.ContainsFunc(c.writable, func(outer datatype.Run) bool { return within(run, outer) })
}

// overlay adds the writes that have yet to be made to what has been read.
func (c *copies) overlay(runs []datatype.Run, into []byte) {
	data := c.data
	for _, written := range c.deferred {
		part := into
		for _, run := range runs {
			if from := max(run.Offset, written.Offset); from < min(run.Offset+run.Length,
				written.Offset+written.Length) {
				copy(part[from-run.Offset:run.Length], data[from-written.Offset:written.Length])
			}
			part = part[run.Length:]
		}
		data = data[written.Length:]
	}
}

// mayDefer is false if a thread that is not in a call might poll a window, or the
// next answer might go to another thread.
func (p *process) mayDefer() bool {
	inCall, hasWindows := p.lastOp == libmpi.OpCall, p.thread.View().HasWindows()
	if inCall {
		return p.alone || !hasWindows
	}
	return p.alone && !hasWindows && !p.away
}

// deferWrite reports whether a write can wait.
func (p *process) deferWrite(runs []datatype.Run, from []byte) bool {
	if len(p.deferred)+len(runs) > libmpi.MaxWrites || len(p.data)+len(from) > libmpi.CopiedBytes {
		return false
	}
	if !p.mayDefer() {
		return false
	}
	for _, run := range runs {
		if !p.hasCopied(run) {
			return false
		}
	}
	p.deferred, p.data = append(p.deferred, runs...), append(p.data, from...)
	return true
}

// flush makes the writes that wait, at once.
func (p *process) flush() {
	if len(p.deferred) > 0 {
		_ = p.move(p.deferred, p.data, true) // if the process has ended, that is the finding
		p.stale, p.deferred, p.data = true, p.deferred[:0], p.data[:0]
		p.job.cache.empty()
	}
}

func (p *process) publishWrites() {
	p.stale = false
	if len(p.deferred) > 0 {
		p.box.NWrites.Store(int64(copy(p.box.Writes[:], p.deferred)))
		copy(p.box.Written[:], p.data)
	}
	p.published, p.deferred, p.data = p.deferred, p.published[:0], p.data[:0]
}

// awaitWrites comes before the kernel is asked for some memory, which the library may have yet to write to.
func (p *process) awaitWrites(runs []datatype.Run) {
	overlaps := func(written datatype.Run) bool {
		return slices.ContainsFunc(runs, func(run datatype.Run) bool {
			return run.Offset < written.Offset+written.Length && written.Offset < run.Offset+run.Length
		})
	}
	if !slices.ContainsFunc(p.published, overlaps) {
		return
	}
	for p.box.NWrites.Load() != 0 && !p.hasEnded() && !p.interrupted() {
		yieldProcessor()
	}
	p.published = p.published[:0]
}

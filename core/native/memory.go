package native

import (
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file is a process's memory, for replay.Process.

func (p *process) Read(runs []datatype.Run, into []byte) (err error) {
	if len(runs) > libmpi.MaxWrites {
		p.flush()
	}
	if !p.readCopied(runs, into) && (len(runs) > 1 || !p.job.cache.read(p, runs[0], into)) {
		err = p.move(runs, into, false)
	}
	p.overlay(runs, into)
	return err
}

func (p *process) Write(runs []datatype.Run, from []byte) error {
	if p.deferWrite(runs, from) {
		p.job.cache.written(p, runs, from)
		return nil
	}
	p.flush()
	p.stale = true
	err := p.move(runs, from, true)
	p.job.cache.written(p, runs, from)
	if err != nil {
		p.job.cache.empty()
	}
	return err
}

func (p *process) Peek(addr int, into []byte) error {
	runs := []datatype.Run{{Offset: addr, Length: len(into)}}
	if p.thread.Rank().World().Current() < 0 { // at a stop, the user may have changed memory with gdb
		p.flush()
		return p.move(runs, into, false)
	}
	return p.Read(runs, into)
}

func (p *process) Variable(addr int) (replay.Variable, bool) {
	if v, found := p.windowBuffer(addr); found || len(p.frames) == 0 {
		return v, found
	}
	f := p.innermost()
	key := variableKey{f.position, addr}
	if v, known := p.variables[key]; known {
		return v, v.Size > 0
	}
	v, found := p.Image.Variable(addr, &f.stack)
	described := p.described(f, v)
	if len(p.variables) == maxVariables {
		clear(p.variables)
	}
	if f.whole && !v.Elastic {
		p.variables[key] = described
	}
	return described, found
}

func (p *process) described(call *frame, v debuginfo.Variable) replay.Variable {
	described := replay.Variable{Name: v.Name, Base: v.Base, Size: v.Size, Type: v.Type}
	if v.Size > 0 && v.Frame >= 0 {
		described.Frame = p.functionOf(call, v.Frame)
	}
	return described
}

// variableKey is an address, on a stack whose frames are always in the same places.
type variableKey struct {
	at   *position
	addr int
}

// maxVariables is the most answers that are kept.
const maxVariables = 1 << 12

// functionOf returns the site of one of the machine's frames, counted from a call's caller, or nil.
func (p *process) functionOf(call *frame, n int) *event.Site {
	rest := call.activations
	for i, f := range p.Frames(&call.stack) {
		at := slices.IndexFunc(rest, func(a activation) bool { return a.pc == f.PC && !a.inlined })
		switch {
		case i == n && at >= 0:
			return rest[at].Site
		case i == n:
			return nil
		}
		rest = rest[at+1:]
	}
	return nil
}

// segment is a part of the job's shared file.
type segment struct {
	offset, users int
	data          []byte
}

// join returns a segment for one more process. If it cannot be made, the process will fail to map it.
func (j *job) join(number, size int) *segment {
	if j.segments[number] == nil {
		j.segments[number] = j.newSegment(roundUp(size))
	}
	j.segments[number].users++
	return j.segments[number]
}

func (j *job) newSegment(size int) *segment {
	if j.shared.Truncate(int64(j.size+size)) != nil {
		return &segment{}
	}
	data, err := mapShared(j.shared, j.size, size)
	if err != nil {
		return &segment{}
	}
	j.size += size
	return &segment{offset: j.size - size, data: data}
}

// leave returns a segment's size, and gives its memory back after the last process.
func (j *job) leave(number int) (size int) {
	s := j.segments[number]
	s.users--
	if s.users == 0 {
		discard(s.data)
		delete(j.segments, number)
	}
	return len(s.data)
}

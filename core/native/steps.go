package native

import (
	"slices"
	"unsafe"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file turns a process's messages into steps, and requests into answers to those.

func (p *process) Next(s *replay.Step, shapeOf func(int) replay.Shape) {
	*s = replay.Step{Kind: replay.Computes, Acts: s.Acts[:0], Call: replay.Call{Args: s.Call.Args[:0]}}
	received := p.receive()
	p.job.ordered.passOn(p.rank())
	if !received {
		return
	}
	if !p.hasSpoken() {
		if end := p.end(); end != nil {
			s.Kind, s.End, p.told = replay.Ends, *end, true
		}
		return
	}
	p.job.cache.empty()
	p.absent = false
	m, err := p.box.Decode(len(calls.All()) + len(libmpi.Lacking()))
	if p.confirmed == 0 {
		p.confirmed = p.box.Pid
	}
	if err == nil && p.numbering == nil {
		err = p.learnABI()
		s.Numbering = p.numbering
	}
	if err != nil {
		s.Kind, s.End.Fault = replay.Ends, err.Error()
		return
	}
	s.Unobserved, s.Atomics = p.box.Observed == 0, p.box.Atomics != 0
	p.lastOp, p.stackTop = m.Op, m.StackTop
	p.noteCopies()
	for i := range m.Records {
		if r := &m.Records[i]; r.Kind == libmpi.RecordFrame {
			p.addresses[r.Stack] = append(p.addresses[r.Stack], r.PC)
		} else {
			s.Acts = append(s.Acts, p.act(r))
		}
	}
	switch m.Op {
	case libmpi.OpCall:
		s.Kind = replay.Calls
		p.readCall(&s.Call, &m, shapeOf)
	case libmpi.OpReturn:
		s.Kind = replay.Answers
		s.Outcome = p.outcome(&m)
	case libmpi.OpLine:
		p.readLine(s, &m)
	case libmpi.OpThrow:
		s.Kind = replay.Throws
	case libmpi.OpJump:
		s.Kind = replay.Jumps
	case libmpi.OpRecords:
		s.Kind = replay.Reports
	}
}

func (p *process) outcome(m *libmpi.Message) replay.Outcome {
	o := replay.Outcome{Result: m.Args[0], Value: m.Args[1], Keep: int32(m.Args[2]) != 0, Integer: m.Args[3] != 0}
	if len(p.frames) == 0 {
		return o
	}
	if f := p.innermost(); f.asked == replay.QueryRequest {
		o.Status = p.decodeStatus(statusIn(&m.Args))
	} else if o.Keep && p.python != nil && !f.plainValues && p.inBinding(f.callback) {
		o.Text = p.attributeText(o.Value)
	}
	return o
}

func (p *process) act(r *libmpi.Record) replay.Act {
	a := replay.Act{Kind: replay.ActKind(r.Kind), Addr: r.Addr, Size: r.Size, Count: r.Count, Stride: r.Stride}
	if a.Kind != replay.Recycle {
		a.Site = p.recordSite(r)
	}
	if a.Kind == replay.Load || a.Kind == replay.Reload {
		a.Before, a.Value, a.Looped = r.Before, r.Value, p.Loops(r.PC)
	}
	if a.Kind == replay.Loads || a.Kind == replay.Stores {
		a.Mask, a.Looped = p.mask(r), a.Kind == replay.Loads && p.Loops(r.PC)
	}
	return a
}

// mask reads that of a record. It is empty if the process has gone.
func (p *process) mask(r *libmpi.Record) []uint64 {
	words := make([]uint64, (r.Addr%64+min(r.Size, libmpi.MaxStep)+63)/64)
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
	if p.move([]datatype.Run{{Offset: int(r.Value), Length: len(data)}}, data, false) != nil {
		return nil
	}
	return words
}

func (p *process) readCall(c *replay.Call, m *libmpi.Message, shapeOf func(int) replay.Shape) {
	python := p.readPythonStack()
	at := p.locateCall(m, python)
	stack := debuginfo.NewStack(m.Caller, m.StackTop, p)
	p.frames = append(p.frames, frame{position: at, python: python, raw: m.Args, stack: stack, whole: m.Stack != 0})
	f := p.innermost()
	f.fortran, c.Fortran = m.Fortran, m.Fortran
	c.Site, c.OffMainThread, p.traps.previous = at.site, m.OffMainThread, at
	known := calls.All()
	if m.Call >= len(known) {
		c.Lacking = libmpi.Lacking()[m.Call-len(known)]
		return
	}
	f.Call, c.Call = known[m.Call], known[m.Call]
	c.Args = p.readArguments(f, c.Args, shapeOf)
	if f.fromPython {
		p.describePython(f, c.Args)
	}
}

func (p *process) innermost() *frame { return &p.frames[len(p.frames)-1] }

func (p *process) Return(code int) {
	p.traps.previous = p.innermost().position
	p.frames = p.frames[:len(p.frames)-1]
	p.answer(libmpi.OpDone, code)
}

// Resume leaves the arguments alone after records, since those may come before a call.
func (p *process) Resume() {
	if p.lastOp == libmpi.OpLine {
		p.answer(libmpi.OpDone, replay.Flag(p.traps.isProgramsOwn()))
		return
	}
	p.answer(libmpi.OpDone)
}

var callbackOps = [...]int{
	replay.CopyAttribute: libmpi.OpCopy, replay.DeleteAttribute: libmpi.OpDelete,
	replay.HandleError: libmpi.OpHandle, replay.Reduce: libmpi.OpReduce, replay.QueryRequest: libmpi.OpQuery,
	replay.FreeRequest: libmpi.OpRelease, replay.CancelRequest: libmpi.OpCancel,
}

func (p *process) Ask(q *replay.Request) {
	if len(p.frames) > 0 {
		p.innermost().asked = q.Kind
	}
	switch q.Kind {
	case replay.Allocate:
		p.answer(libmpi.OpAlloc, q.Args...)
	case replay.Free:
		p.answer(libmpi.OpFree, q.Args...)
	case replay.Map:
		s := p.job.join(q.Args[0], q.Args[1])
		p.answer(libmpi.OpMap, len(s.data), s.offset, q.Args[2])
	case replay.Unmap:
		p.answer(libmpi.OpUnmap, q.Args[1], p.job.leave(q.Args[0]))
	default:
		p.innermost().callback, p.traps.previous = q.Routine&(1<<libmpi.StyleShift-1), p.innermost().position
		p.innermost().plainValues = q.Kind == replay.CopyAttribute && p.plainKeyvals[q.Handles[1]]
		var args [libmpi.MaxArgs]int
		copy(args[:], slices.Concat([]int{q.Routine}, q.Handles, q.Args))
		if q.Kind == replay.QueryRequest {
			copy(statusIn(&args), p.encodeStatuses(q.Args[1:]))
		}
		p.answer(callbackOps[q.Kind], args[:]...)
	}
}

// statusIn returns the part of a query callback's arguments that is its status.
func statusIn(args *[libmpi.MaxArgs]int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&args[libmpi.MaxArgs-libmpi.StatusWords])), 8*libmpi.StatusWords)
}

package native

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/native/recorder"
	"github.com/mpish/mpish/core/record"
	"github.com/mpish/mpish/core/replay"
)

// This file tells the recorder the lines, names and variables of its calls, so that
// a recording needs no binary. recorder/c/notes.c is the other end.

// annotator serves one process at a time.
type annotator struct {
	record.Annotator
	*process
	in        *bufio.Reader
	out       io.Writer
	memory    *os.File
	positions map[int]*position // by slot
	told      map[variableKey]bool
	path      string // of the rank's file
}

// serve returns once the other end is closed.
func (a *annotator) serve(e *Executable) {
	for {
		var q recorder.Question
		if binary.Read(a.in, little, &q) != nil || q.Frames < 0 || q.Frames > libmpi.MaxText {
			return
		}
		if a.process == nil || a.confirmed != int(q.Pid) {
			a.meet(e, int(q.Pid))
		}
		if q.Topic == recorder.TopicFile {
			a.path = a.readText()
			continue
		}
		frames := make([]int64, q.Frames)
		if binary.Read(a.in, little, frames) != nil {
			return
		}
		call, python := calls.Find(a.readText()), a.readText()
		a.send(recorder.TopicCall, a.annotation(&q, call, frames, python))
	}
}

func (a *annotator) meet(e *Executable, pid int) {
	a.process = newProcess(&job{Executable: e}, nil, &libmpi.Mailbox{}, 0)
	a.confirmed, a.abi, a.inquire = pid, abi.MPICH, a.askRecorder
	a.Annotator, a.positions, a.told = record.Annotator{}, map[int]*position{}, map[variableKey]bool{}
	a.memory, _ = os.Open(fmt.Sprintf("/proc/%d/mem", pid)) // without it, only globals are found
}

func (a *annotator) readText() string {
	var size int64
	if binary.Read(a.in, little, &size) != nil || size < 0 || size > libmpi.MaxText {
		return ""
	}
	text := make([]byte, size)
	n, _ := io.ReadFull(a.in, text) // the next question will fail too
	return string(text[:n])
}

func (a *annotator) send(topic int, text []byte) {
	head := little.AppendUint64(little.AppendUint64(nil, uint64(topic)), uint64(len(text)))
	_, _ = a.out.Write(append(head, text...)) // the process may have ended
}

func (a *annotator) askRecorder(question string) string {
	a.send(recorder.TopicPython, []byte(question))
	return a.readText()
}

// Peek implements cvalue.Memory.
func (a *annotator) Peek(addr int, into []byte) error {
	if addr < 0 {
		return errors.New("no such address")
	}
	_, err := a.memory.ReadAt(into, int64(addr))
	return err
}

// annotation returns nothing if there is nothing new to say.
func (a *annotator) annotation(q *recorder.Question, call *calls.Call, frames []int64, python string) []byte {
	defer func() { _ = recover() }() // a fault in reading debug information must not end the job
	var pcs []int
	for _, pc := range frames {
		pcs = append(pcs, int(pc))
	}
	slot := int(q.Slot)
	a.box.WriteText(python)
	f := frame{Call: call, position: a.positions[slot], python: a.readPythonStack(), whole: true}
	var facts record.Facts
	if f.position == nil {
		f.position = a.positionOf(q, call, pcs, f.python)
		a.positions[slot], facts.Site = f.position, f.site
	}
	f.stack = debuginfo.NewStack(libmpi.Caller{PC: int(q.PC), SP: int(q.SP), FP: int(q.FP)}, int(q.Top), a)
	for i, word := range q.Args {
		f.raw[i] = int(word)
	}
	a.frames = []frame{f}
	if call != nil {
		a.describe(a.innermost(), &facts, q.Fortran != 0)
	}
	if facts.Site == nil && len(facts.Routines)+len(facts.Variables) == 0 {
		return nil
	}
	return a.Annotation(slot, facts)
}

func (a *annotator) positionOf(q *recorder.Question, call *calls.Call, pcs []int, python *pythonStack) *position {
	a.frames = nil
	if call == nil {
		return &position{site: a.siteOf(pcs)}
	}
	if outer := a.positions[int(q.Outer)]; outer != nil {
		a.frames = []frame{{position: outer}}
	}
	return a.locate(pcs, python)
}

func (a *annotator) describe(f *frame, facts *record.Facts, fortran bool) {
	facts.Names, facts.Routines = map[int]string{}, map[int]*replay.Routine{}
	for i := range f.Params {
		switch param, word := &f.Params[i], f.raw[i]; {
		case param.IsFunction && word != 0:
			facts.Routines[i] = &replay.Routine{Site: a.Image.Site(word + 1), OfBinding: a.inBinding(word)}
			if state := f.Place("extra_state"); f.fromPython && f.Method == "CreateKeyval" {
				facts.Routines[i] = a.pythonCallback(facts.Routines[i], param, f.raw[state])
			}
		case param.IsHandle && param.Direction == table.Out && !param.Array && !fortran && facts.Site != nil:
			facts.Names[i] = a.nameOf(f, i)
		case f.fromPython, fortran, param.Direction != table.In:
		case param.Go == "mem.Ptr" || param.Name == "attribute_val":
			v, found := a.Image.Variable(word, &f.stack)
			if key := (variableKey{f.position, v.Base}); found && !v.Elastic && !a.told[key] {
				a.told[key] = true
				facts.Variables = append(facts.Variables, a.described(f, v))
			}
		}
	}
}

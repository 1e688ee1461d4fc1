package native

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/mpish/mpish/core/cvalue"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file looks into a process that waits, or into a frozen copy of it.

var errComputing = errors.New("the rank is computing; `step` takes it to a line")

// waits reports whether the process has sent a message that has been read, and not yet answered.
func (p *process) waits() bool { return p.lastOp != 0 && !p.hasEnded() }

// query has a process that waits do something on the side. An interruption is passed on, since that may not end.
func (p *process) query(op int) error {
	if !p.waits() {
		return errComputing
	}
	p.flush()
	p.box.Op = op
	p.box.Turn.Store(libmpi.RanksTurn)
	p.rouse()
	p.spin()
	p.box.RuntimeAsleep.Store(1)
	defer p.box.RuntimeAsleep.Store(0)
	for start, told := time.Now(), false; !p.hasSpoken(); {
		if p.hasEnded() || listen([]bell{p.bell}, -1, moment)[0] {
			return errGone
		}
		if !told && p.interrupted() && time.Since(start) > time.Second {
			told = true
			interrupt(p.Pid())
		}
	}
	return nil
}

// snapshot implements replay.Snapshot.
type snapshot struct {
	cvalue.Memory
	process   *process
	registers libmpi.Registers
	top       int
	python    func(function *event.Site, skip int) (replay.PythonScope, error)
}

func (p *process) Now() (replay.Snapshot, error) {
	if !p.waits() {
		return nil, errComputing
	}
	return &snapshot{p, p, p.box.Registers, p.stackTop, p.pythonScope}, nil
}

var errReturned = errors.New("that function has returned since")

func (p *process) pythonScope(function *event.Site, skip int) (replay.PythonScope, error) {
	answer, err := p.askPython()
	if err != nil {
		return nil, err
	}
	level := p.pythonStackOf(answer).level(function, skip)
	if level < 0 {
		return nil, errReturned
	}
	return pythonScope{p, level}, nil
}

func (s *snapshot) Scope(function *event.Site, skip int, m cvalue.Memory) (replay.Scope, error) {
	if function.Module == "" {
		scope, err := s.python(function, skip)
		return replay.Scope{Python: scope}, err
	}
	for site, scope := range s.process.scopes(&debuginfo.Stack{Start: s.registers, Top: s.top, Memory: m}) {
		if !replay.SameFunction(site, function) {
			continue
		}
		if skip == 0 {
			return replay.Scope{C: scope}, nil
		}
		skip--
	}
	return replay.Scope{}, errReturned
}

// scopes lists the functions on a stack that have debug information, innermost first.
func (p *process) scopes(stack *debuginfo.Stack) iter.Seq2[*event.Site, *debuginfo.Scope] {
	return func(yield func(*event.Site, *debuginfo.Scope) bool) {
		for _, f := range p.Frames(stack) {
			if p.inLibrary(f.PC) || p.inInterpreter(f.PC) || p.inBinding(f.PC) {
				continue
			}
			for level, site := range p.Sites(f.PC) {
				scope := p.Scope(stack, f, level)
				if scope != nil && !yield(site, scope) || site.Main {
					return
				}
			}
		}
	}
}

// Declared asks the variables of the user's innermost functions, and the globals of the first.
func (p *process) Declared(lo, hi, pointer, first int) (d mem.Declaration) {
	const mostFunctions = 8
	if v, found := p.windowBuffer(pointer); found {
		return mem.Declaration{Type: v.Type, Start: v.Base, Name: v.Name}
	}
	if !p.waits() || !p.HasDebugInformation() {
		return d
	}
	search, functions := cvalue.Search{Lo: lo, Hi: hi}, 0
	for site, scope := range p.scopes(&debuginfo.Stack{Start: p.box.Registers, Top: p.stackTop, Memory: p}) {
		if !site.IsOwn() {
			continue
		}
		variables := scope.Locals()
		if functions == 0 {
			variables = append(variables, scope.Globals()...)
		}
		for _, v := range variables {
			search.Visit(v.Name, v.Value)
		}
		functions++
		if functions == mostFunctions {
			break
		}
	}
	d.Type, d.Start, d.Name = search.Result(pointer, first)
	d.Doubtful, d.Retyped = search.Doubtful(), search.Retyped(first)
	return d
}

func (p *process) Freeze() (_ replay.Snapshot, drop func()) {
	if !p.waits() || !p.HasDebugInformation() && p.python == nil {
		return nil, nil
	}
	python := p.pastScopes()
	if p.query(libmpi.OpFreeze) != nil || p.box.Frozen <= 0 {
		return nil, nil
	}
	frozen := &frozenMemory{pid: p.box.Frozen}
	return &snapshot{frozen, p, p.box.Registers, p.stackTop, python}, func() { children.kill(frozen.pid) }
}

// pastScopes notes the variables of the user's innermost Python functions, since a frozen interpreter cannot be asked.
func (p *process) pastScopes() func(*event.Site, int) (replay.PythonScope, error) {
	const mostFunctions = 4
	stack, scopes := noPython, map[int]pastScope{}
	if p.python != nil {
		answer, _ := p.askPython()
		stack = p.pythonStackOf(answer)
	}
	level := 0
	for _, f := range stack.frames {
		if f.IsOwn() && len(scopes) < mostFunctions {
			scopes[level], _ = pythonScope{p, level}.Locals()
		}
		level += replay.Flag(f.Origin != event.Collector)
	}
	return func(function *event.Site, skip int) (replay.PythonScope, error) {
		if scope, kept := scopes[stack.level(function, skip)]; kept {
			return scope, nil
		}
		return nil, debug.ErrForgotten
	}
}

// frozenMemory is that of a copy. What the process shares with others has not stayed as it was.
type frozenMemory struct {
	pid    int
	shared []datatype.Run
}

func (m *frozenMemory) Peek(addr int, into []byte) error {
	if m.shared == nil {
		m.shared = sharedRanges(m.pid)
	}
	for _, run := range m.shared {
		if addr < run.Offset+run.Length && run.Offset < addr+len(into) {
			return debug.ErrForgotten
		}
	}
	return copyRemote(m.pid, []datatype.Run{{Offset: addr, Length: len(into)}}, into, false)
}

func sharedRanges(pid int) (runs []datatype.Run) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid)) // if it has gone, so has its memory
	for line := range strings.Lines(string(text)) {
		var lo, hi int
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &lo, &hi, &permissions); err == nil && permissions[3] == 's' {
			runs = append(runs, datatype.Run{Offset: lo, Length: hi - lo})
		}
	}
	return runs
}

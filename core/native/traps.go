package native

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file stops a process at lines, with trap instructions that its library handles. So nothing
// traces the process, and gdb can still attach to it. To go on from a trap, the process needs the
// instruction back; then other traps lie just after it, until the process speaks again.

// traps is those of one process.
type traps struct {
	wish    debug.Wish
	changed bool // since it was last acted on

	fixed    map[int]debuginfo.Line // for breakpoints, and at the starts of functions
	moving   map[int]bool           // in the functions on the stack, and after the trap that the process is at
	at       int                    // that one, or 0
	planted  map[int]bool
	original map[int][]byte // all that have ever been planted
	memory   *os.File
	previous *position // of the last call or line
}

func trapInstruction() []byte {
	if runtime.GOARCH == "arm64" {
		return []byte{0, 0, 0x20, 0xd4} // brk #0
	}
	return []byte{0xcc} // int3
}

func (p *process) Expect(w debug.Wish) {
	t := &p.traps
	t.changed = t.changed || w.Depth != 0 || t.wish.Depth != 0 || !slices.Equal(w.Traps, t.wish.Traps)
	t.wish = w
	if p.away && !p.hasSpoken() && p.confirmed != 0 && t.changed {
		p.armAnywhere()
	}
}

// armAnywhere catches a process that is computing, in whatever function it is.
func (p *process) armAnywhere() {
	t := &p.traps
	p.plant(p.fixedTraps(), t.moving)
	if t.wish.Depth == 0 {
		return
	}
	all := map[int]bool{}
	for lines := range p.Functions() {
		for _, l := range lines {
			all[l.Addr] = true
		}
	}
	t.previous = nil
	p.plant(t.fixed, all)
}

// arm comes before each answer.
func (p *process) arm() {
	t := &p.traps
	fixed := t.fixed
	if t.changed {
		fixed = p.fixedTraps()
		if p.python != nil && p.lastOp != libmpi.OpRecords {
			p.tracePython(t.wish)
		}
	}
	if t.changed || t.wish.Depth > 0 || len(t.planted) > 0 || t.at != 0 {
		p.plant(fixed, p.movingTraps())
	}
	t.changed = t.changed && p.python != nil && p.lastOp == libmpi.OpRecords
}

func (p *process) fixedTraps() map[int]debuginfo.Line {
	w, fixed := p.traps.wish, map[int]debuginfo.Line{}
	if len(w.Traps) == 0 && w.Depth < math.MaxInt {
		return fixed
	}
	for lines := range p.Functions() {
		entered := func(trap debug.Trap) bool { return debug.NamesFunction(trap.Function, lines[0].Function) }
		if w.Depth == math.MaxInt || slices.ContainsFunc(w.Traps, entered) {
			fixed[lines[0].Addr] = lines[0]
		}
		for _, trap := range w.Traps {
			for _, l := range p.startsOf(trap, lines) {
				fixed[l.Addr] = l
			}
		}
	}
	return fixed
}

// startsOf returns the first code of a line in a function, and in each copy that has been inlined there.
func (p *process) startsOf(trap debug.Trap, lines []debuginfo.Line) (starts []debuginfo.Line) {
	var copies [][]*event.Site
	for _, l := range lines {
		if l.Line != trap.Line || filepath.Base(l.File) != filepath.Base(trap.File) {
			continue
		}
		callers := p.Sites(l.Addr + 1)[1:]
		if !slices.ContainsFunc(copies, func(other []*event.Site) bool { return slices.Equal(other, callers) }) {
			starts, copies = append(starts, l), append(copies, callers)
		}
	}
	return starts
}

// movingTraps returns the other lines of the functions that a move may stop in.
func (p *process) movingTraps() map[int]bool {
	t, moving := &p.traps, map[int]bool{}
	depth := 0
	for _, a := range slices.Backward(t.whereabouts()) {
		depth += replay.FunctionDepth * replay.Flag(a.IsOwn())
		if depth > t.wish.Depth {
			break
		}
		if a.pc == 0 || !a.IsOwn() {
			continue
		}
		for _, l := range p.LinesAround(a.pc) {
			if l.Line != a.Line || l.File != a.File {
				moving[l.Addr] = true
			}
		}
	}
	if _, stays := t.fixed[t.at]; t.at != 0 && (stays || t.changed || moving[t.at]) {
		for _, addr := range p.Successors(t.at) {
			moving[addr] = true
		}
	}
	return moving
}

// whereabouts is the stack of the last call or line.
func (t *traps) whereabouts() []activation {
	if t.previous == nil {
		return nil
	}
	return t.previous.activations
}

// plant changes the code so that it has just those traps.
func (p *process) plant(fixed map[int]debuginfo.Line, moving map[int]bool) {
	t := &p.traps
	touched := slices.Concat(slices.Collect(maps.Keys(t.moving)), slices.Collect(maps.Keys(moving)), []int{t.at})
	if t.changed {
		touched = slices.AppendSeq(slices.AppendSeq(touched, maps.Keys(t.fixed)), maps.Keys(fixed))
	}
	t.fixed, t.moving = fixed, moving
	for _, addr := range touched {
		_, stays := fixed[addr]
		if wanted := (stays || moving[addr]) && addr != t.at; wanted != t.planted[addr] {
			p.setTrap(addr, wanted)
		}
	}
	if _, stays := fixed[t.at]; stays {
		t.moving[t.at] = true // so that it is planted the next time
	}
}

// setTrap does nothing to a process that has gone.
func (p *process) setTrap(addr int, on bool) {
	t := &p.traps
	if t.memory == nil {
		t.memory, _ = os.OpenFile(fmt.Sprintf("/proc/%d/mem", p.Pid()), os.O_RDWR, 0)
		t.planted, t.original = map[int]bool{}, map[int][]byte{}
	}
	code := trapInstruction()
	if t.original[addr] == nil {
		t.original[addr] = make([]byte, len(code))
		_, _ = t.memory.ReadAt(t.original[addr], int64(addr))
	}
	t.planted[addr] = true
	if !on {
		code = t.original[addr]
		delete(t.planted, addr)
	}
	_, _ = t.memory.WriteAt(code, int64(addr))
}

// readLine makes a step of a trap, or of a line of Python. It is only a report unless a new line begins there.
func (p *process) readLine(s *replay.Step, m *libmpi.Message) {
	t := &p.traps
	if p.box.Registers.PC == 0 {
		python := p.readPythonStack()
		t.previous = p.locate(nil, python)
		s.Kind, s.Line = replay.Passes, replay.Line{
			Site: t.previous.site, First: p.askFor("is_first_line").number(0) != 0,
		}
		return
	}
	s.Kind, t.at = replay.Reports, p.box.Registers.PC
	p.box.Registers.PC++ // like a return address, which is after its instruction
	lines := p.LinesAround(p.box.Registers.PC)
	i := slices.IndexFunc(lines, func(l debuginfo.Line) bool { return l.Addr == t.at })
	_, fixed := t.fixed[t.at]
	if i < 0 || !fixed && (t.wish.Depth == 0 || m.OffMainThread) {
		return
	}
	var pcs []int
	for _, f := range p.Frames(&debuginfo.Stack{Start: p.box.Registers, Top: p.stackTop, Memory: p}) {
		pcs = append(pcs, f.PC)
	}
	python := noPython
	if p.python != nil {
		answer, _ := p.askPython()
		python = p.pythonStackOf(answer)
	}
	here := p.locate(pcs, python)
	isHere := func(a activation) bool { return a.Site == here.activations[0].Site }
	if fixed || t.previous == nil || !slices.ContainsFunc(t.previous.activations, isHere) {
		s.Kind, s.Line = replay.Passes, replay.Line{Site: here.site, First: lines[i].First}
	}
	t.previous = here
}

// isProgramsOwn reports whether the trap that the process is at is none of these.
func (t *traps) isProgramsOwn() bool { return t.at != 0 && t.original[t.at] == nil }

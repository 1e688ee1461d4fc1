package debuginfo

import (
	"encoding/binary"
	"iter"
	"runtime"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/mpish/mpish/core/cvalue"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file finds frames through the tables that exceptions use, so it needs no frame pointers.

// Stack is a thread that is stopped. Each PC in it is just after the instruction that it stands for.
type Stack struct {
	Start  libmpi.Registers
	Top    int // of its memory
	Memory cvalue.Memory
	frames []*Frame // as far as they have been found
}

// NewStack returns that of a function which is in a call. Only its frames' own memory can be found from that.
func NewStack(caller libmpi.Caller, top int, memory cvalue.Memory) Stack {
	return Stack{Start: registersOf(caller), Top: top, Memory: memory}
}

// Frame is one function's activation.
type Frame struct {
	libmpi.Registers
	cfa   int // the stack pointer of its caller
	rules *frame.FrameContext
}

// unwinding is a module's tables.
type unwinding struct {
	descriptions frame.FrameDescriptionEntries
	rules        map[int]*frame.FrameContext // by program counter; nil until the tables are read
}

// maxFrames is the deepest that a stack is followed.
const maxFrames = 160

// The registers' numbers in DWARF, and a bit for each that a function must preserve.
var stackPointerNumber, framePointerNumber, preserved = func() (sp, fp uint64, preserved int) {
	if runtime.GOARCH == "arm64" {
		return 31, 29, 0x3ff80000
	}
	return 7, 6, 0xf048
}()

// SP returns the frame's stack pointer.
func (f *Frame) SP() int { return stackPointer(&f.Registers) }

func stackPointer(r *libmpi.Registers) int { return r.Values[stackPointerNumber] }

func registersOf(c libmpi.Caller) libmpi.Registers {
	r := libmpi.Registers{PC: c.PC, Known: 1<<stackPointerNumber | 1<<framePointerNumber}
	r.Values[stackPointerNumber], r.Values[framePointerNumber] = c.SP, c.FP
	return r
}

func dwarfRegisters(r libmpi.Registers) op.DwarfRegisters {
	registers := op.NewDwarfRegisters(0, nil, binary.LittleEndian, 0, stackPointerNumber, framePointerNumber, 0)
	for n, value := range r.Values {
		if r.Known&(1<<n) != 0 {
			registers.AddReg(uint64(n), op.DwarfRegisterFromUint64(uint64(value)))
		}
	}
	return *registers
}

// rulesAt returns how to find the caller of some code, or nil.
func (m *module) rulesAt(pc int) (rules *frame.FrameContext) {
	if rules, known := m.rules[pc]; known {
		return rules
	}
	first := m.rules == nil
	if first {
		m.rules = map[int]*frame.FrameContext{}
	}
	defer func() {
		_ = recover() // the library panics at tables that it does not understand
		m.rules[pc] = rules
	}()
	if first && m.file != nil && m.file.Section(".eh_frame") != nil {
		at := m.file.Section(".eh_frame").Addr
		all, _ := frame.Parse(section(m.file, ".eh_frame"), binary.LittleEndian, 0, 8, at)
		m.descriptions = m.descriptions.Append(all) // which sorts them
	}
	description, err := m.descriptions.FDEForPC(uint64(pc))
	if err != nil {
		return nil
	}
	rules, _ = description.EstablishFrame(uint64(pc))
	return rules
}

// Frames lists a stack's frames, innermost first.
func (im *Image) Frames(s *Stack) iter.Seq2[int, *Frame] {
	return func(yield func(int, *Frame) bool) {
		for i := range maxFrames {
			if i == len(s.frames) && !im.unwind(s) || !yield(i, s.frames[i]) {
				return
			}
		}
	}
}

// unwind finds one more frame, and reports whether there was one.
func (im *Image) unwind(s *Stack) bool {
	f := &Frame{Registers: s.Start}
	if n := len(s.frames); n > 0 {
		f.Registers = s.callersRegisters(s.frames[n-1])
	}
	if f.PC == 0 {
		return false
	}
	l := im.moduleAt(f.PC)
	f.rules = l.rulesAt(f.PC - 1 - l.bias)
	if f.rules == nil {
		return false
	}
	switch rule := f.rules.CFA; {
	case rule.Rule == frame.RuleExpression:
		f.cfa = s.evaluate(rule.Expression, f)
	case f.Known&(1<<rule.Reg) != 0:
		f.cfa = f.Values[rule.Reg] + int(rule.Offset)
	}
	if f.cfa < stackPointer(&f.Registers) || len(s.frames) > 0 && f.cfa == stackPointer(&f.Registers) {
		return false
	}
	s.frames = append(s.frames, f)
	return true
}

func (s *Stack) callersRegisters(callee *Frame) libmpi.Registers {
	const addressBits = 1<<48 - 1 // arm64 may sign the rest
	r := callee.Registers
	r.Known &= preserved
	for n, rule := range callee.rules.Regs {
		if r.Known&(1<<n) != 0 && rule.Rule != frame.RuleSameVal {
			r.Values[n] = s.follow(rule, callee)
		}
	}
	r.Values[stackPointerNumber] = callee.cfa
	r.Known |= 1 << stackPointerNumber
	link := callee.rules.RetAddrReg
	if rule, saved := callee.rules.Regs[link]; saved || callee.Known&(1<<link) == 0 {
		r.PC = s.follow(rule, callee) & addressBits
	} else {
		r.PC = callee.Values[link] & addressBits
	}
	return r
}

// follow returns the value of a register that a frame has saved, or 0.
func (s *Stack) follow(rule frame.DWRule, f *Frame) int {
	var word [8]byte
	switch rule.Rule {
	case frame.RuleOffset:
		_ = s.Memory.Peek(f.cfa+int(rule.Offset), word[:])
	case frame.RuleExpression:
		_ = s.Memory.Peek(s.evaluate(rule.Expression, f), word[:])
	}
	return int(binary.LittleEndian.Uint64(word[:]))
}

func (s *Stack) read(into []byte, addr uint64) (int, error) {
	return len(into), s.Memory.Peek(int(addr), into)
}

// evaluate returns what a DWARF expression gives in a frame, or 0.
func (s *Stack) evaluate(program []byte, f *Frame) int {
	value, _, err := op.ExecuteStackProgram(dwarfRegisters(f.Registers), program, 8, s.read)
	if err != nil {
		return 0
	}
	return int(value)
}

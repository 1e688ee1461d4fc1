package debuginfo

import (
	"encoding/binary"
	"iter"
	"runtime"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/dwarf/regnum"

	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file finds frames through the tables that exceptions use, so it needs no frame pointers.

// Stack is a thread that is stopped in a call.
type Stack struct {
	Caller libmpi.Registers
	Top    int     // of its memory
	frames []Frame // as far as they have been found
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
const maxFrames = 256

func registerNumbers() (sp, fp uint64) {
	if runtime.GOARCH == "arm64" {
		return regnum.ARM64_SP, regnum.ARM64_BP
	}
	return regnum.AMD64_Rsp, regnum.AMD64_Rbp
}

func dwarfRegisters(sp, fp int) op.DwarfRegisters {
	spNumber, fpNumber := registerNumbers()
	registers := op.NewDwarfRegisters(0, nil, binary.LittleEndian, 0, spNumber, fpNumber, 0)
	registers.AddReg(spNumber, op.DwarfRegisterFromUint64(uint64(sp)))
	registers.AddReg(fpNumber, op.DwarfRegisterFromUint64(uint64(fp)))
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
func (im *Image) Frames(s *Stack) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for i := range maxFrames {
			if i == len(s.frames) && !im.unwind(s) || !yield(s.frames[i]) {
				return
			}
		}
	}
}

// unwind finds one more frame, and reports whether there was one.
func (im *Image) unwind(s *Stack) bool {
	f := Frame{Registers: s.Caller}
	if n := len(s.frames); n > 0 {
		callee := s.frames[n-1]
		_, fpNumber := registerNumbers()
		f.SP, f.FP = callee.cfa, callee.FP
		if rule, saved := callee.rules.Regs[fpNumber]; saved && rule.Rule != frame.RuleSameVal {
			f.FP = im.follow(rule, callee)
		}
		const addressBits = 1<<48 - 1 // arm64 may sign the rest
		f.PC = im.follow(callee.rules.Regs[callee.rules.RetAddrReg], callee) & addressBits
	}
	if f.PC == 0 {
		return false
	}
	l := im.moduleAt(f.PC)
	f.rules = l.rulesAt(f.PC - 1 - l.bias)
	if f.rules == nil {
		return false
	}
	f.cfa = im.canonicalAddress(f)
	if f.cfa <= f.SP {
		return false
	}
	s.frames = append(s.frames, f)
	return true
}

// canonicalAddress returns a frame's CFA, or 0.
func (im *Image) canonicalAddress(f Frame) int {
	spNumber, fpNumber := registerNumbers()
	switch rule := f.rules.CFA; {
	case rule.Rule == frame.RuleExpression:
		return im.evaluate(rule.Expression, f)
	case rule.Reg == spNumber:
		return f.SP + int(rule.Offset)
	case rule.Reg == fpNumber:
		return f.FP + int(rule.Offset)
	}
	return 0
}

// follow returns the value of a register that a frame has saved, or 0.
func (im *Image) follow(rule frame.DWRule, f Frame) (value int) {
	switch rule.Rule {
	case frame.RuleOffset:
		value, _ = im.process.Word(f.cfa + int(rule.Offset))
	case frame.RuleExpression:
		value, _ = im.process.Word(im.evaluate(rule.Expression, f))
	}
	return value
}

// evaluate returns what a DWARF expression gives in a frame, or 0.
func (im *Image) evaluate(program []byte, f Frame) int {
	value, _, err := op.ExecuteStackProgram(dwarfRegisters(f.SP, f.FP), program, 8,
		func(into []byte, addr uint64) (int, error) {
			word, ok := im.process.Word(int(addr))
			if !ok {
				return 0, mem.ErrFault
			}
			return copy(into, binary.LittleEndian.AppendUint64(nil, uint64(word))), nil
		})
	if err != nil {
		return 0
	}
	return int(value)
}

package debuginfo

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file finds the variable that an address is in.

// base is what a place is counted from.
type base int

const (
	nowhere base = iota - 1
	inModule
	fromCFA
	fromSP
	fromFP
)

// place is a fixed offset from a base.
type place struct {
	base   base
	offset int
}

// baseSpacing keeps the bases apart in locate, so that an address shows which it came from.
const baseSpacing = 1 << 48

func (p place) probe() int64 { return int64(p.base)*baseSpacing + int64(p.offset) }

var errNotFixed = errors.New("the place depends on memory")

// locate evaluates a DWARF location once and for all, by giving each base a value of its own.
func locate(location any, frameBase place, addresses []byte) place {
	program, _ := location.([]byte)
	if len(program) == 0 {
		return place{base: nowhere}
	}
	program = withAddress(program, addresses)
	registers := dwarfRegisters(registersOf(libmpi.Caller{
		SP: int(fromSP * baseSpacing), FP: int(fromFP * baseSpacing),
	}))
	registers.CFA, registers.FrameBase = int64(fromCFA*baseSpacing), frameBase.probe()
	addr, pieces, err := op.ExecuteStackProgram(registers, program, 8, func([]byte, uint64) (int, error) {
		return 0, errNotFixed
	})
	from := base((addr + baseSpacing/2) / baseSpacing)
	if err != nil || len(pieces) > 0 || addr <= 0 || from > fromFP {
		return place{base: nowhere}
	}
	return place{from, int(addr - int64(from)*baseSpacing)}
}

// locateFrame is locate for a frame's base, which may be the value of a register.
func locateFrame(location any) place {
	program, _ := location.([]byte)
	if len(program) == 1 && op.Opcode(program[0]) >= op.DW_OP_reg0 && op.Opcode(program[0]) <= op.DW_OP_reg31 {
		program = []byte{program[0] - byte(op.DW_OP_reg0) + byte(op.DW_OP_breg0), 0}
	}
	return locate(program, place{base: nowhere}, nil)
}

// withAddress rewrites DW_OP_addrx, which the evaluator lacks.
func withAddress(program, addresses []byte) []byte {
	const opAddrx = 0xa1
	if index, n := binary.Uvarint(program[1:]); program[0] == opAddrx && n > 0 && index < uint64(len(addresses)/8) {
		return slices.Concat([]byte{byte(op.DW_OP_addr)}, addresses[8*index:][:8], program[1+n:])
	}
	return program
}

// Variable is one that has an address.
type Variable struct {
	Name       string
	Base, Size int
	Type       *ctype.Type // nil if that is not certain
	Frame      int         // counted from the stack's first; -1 for a global
	Elastic    bool        // it is an array of variable length
}

// Variable returns the global or the stack variable that an address is in.
func (im *Image) Variable(addr int, s *Stack) (Variable, bool) {
	if addr < stackPointer(&s.Start) || addr >= s.Top {
		caller := im.moduleAt(s.Start.PC)
		return im.global(addr, caller.unitAt(s.Start.PC-1-caller.bias))
	}
	if !im.HasDebugInformation() {
		return Variable{}, false // unwinding would take time, and most likely find nothing
	}
	for i, f := range im.Frames(s) {
		if stackPointer(&f.Registers) > addr {
			break
		}
		scope := im.Scope(s, f, 0)
		if scope == nil {
			continue
		}
		v := scope.local(addr)
		if v.Size == 0 && addr < f.cfa {
			v = scope.temporary(addr)
		}
		if v.Size > 0 {
			v.Frame = i
			return v, true
		}
	}
	return Variable{}, false
}

// HasDebugInformation reports whether any code that has been seen so far does.
func (im *Image) HasDebugInformation() bool {
	return slices.ContainsFunc(im.seen, func(l loaded) bool { return l.debug != nil })
}

// local returns the largest of a frame's variables that has an address, since an optimiser may overlay them.
func (s *Scope) local(addr int) (found Variable) {
	for _, v := range s.unit.at(s.pc) {
		at, t := s.bounds(v)
		if addr < at || addr >= at+t.Size {
			continue
		}
		overlaid := found.Size > 0
		if t.Size > found.Size {
			found = Variable{Name: s.unit.nameOf(v.entry), Base: at, Size: t.Size, Type: t, Elastic: t != v.typ}
		}
		if overlaid {
			found.Type = nil
		}
	}
	return found
}

// bounds returns where a variable is in the frame, and its type. That has no size if it is anywhere else.
func (s *Scope) bounds(v *variable) (addr int, t *ctype.Type) {
	// A dummy argument of Fortran's is the caller's variable, which may be larger.
	if v.base == inModule || v.base == nowhere && s.unit.fortran {
		return 0, ctype.Void
	}
	if v.typ == nil {
		v.typ = s.unit.typeOf(v.entry)
	}
	switch {
	case v.base == fromCFA:
		return s.frame.cfa + v.offset, v.typ
	case v.base == fromSP:
		return stackPointer(&s.frame.Registers) + v.offset, v.typ
	case v.base == fromFP:
		return s.frame.Values[framePointerNumber] + v.offset, v.typ
	case v.typ.Kind == ctype.Array && v.typ.Size == 0: // of variable length
		if value := s.value(v); value.Addressed {
			return value.Addr, value.Type
		}
	}
	return 0, ctype.Void
}

// global takes a variable's bounds from its symbol, and what else is known from the caller's unit.
func (im *Image) global(addr int, caller *unit) (Variable, bool) {
	i := slices.IndexFunc(im.seen, func(l loaded) bool { return l.lo <= addr-l.bias && addr-l.bias < l.hi })
	if i < 0 {
		return Variable{}, false
	}
	l := im.seen[i]
	symbol := l.objects.at(addr - l.bias)
	if caller.isFortran() && caller.module == l.module {
		if v := caller.fortranGlobal(addr - l.bias); v.Type != nil {
			if symbol != nil {
				caller.extendThroughCommon(&v, int(symbol.Value+symbol.Size))
			}
			v.Base += l.bias
			return v, true
		}
	}
	if symbol == nil {
		return Variable{}, false
	}
	v := Variable{Base: int(symbol.Value) + l.bias, Size: int(symbol.Size), Frame: -1}
	if caller != nil && !caller.isFortran() && caller.module == l.module {
		globals := caller.declared().globals
		if i := slices.IndexFunc(globals, func(v *variable) bool { return v.offset == int(symbol.Value) }); i >= 0 {
			v.Name, v.Type = caller.nameOf(globals[i].entry), caller.typeOf(globals[i].entry)
		}
	}
	switch {
	case v.Type == nil:
		v.Name = plainName(symbol.Name)
	case v.Type.IsOpen() && v.Size <= v.Type.Size:
		return Variable{}, false // the compiler has not counted the flexible array
	case v.Size != v.Type.Size:
		v.Type = nil
	}
	return v, true
}

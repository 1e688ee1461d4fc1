package debuginfo

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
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
	const opAddrx = 0xa1 // which the evaluator lacks
	if index, n := binary.Uvarint(program[1:]); program[0] == opAddrx && n > 0 && index < uint64(len(addresses)/8) {
		program = slices.Concat([]byte{byte(op.DW_OP_addr)}, addresses[8*index:][:8], program[1+n:])
	}
	registers := dwarfRegisters(int(fromSP*baseSpacing), int(fromFP*baseSpacing))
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

// address returns where a variable is in a frame.
func (v *variable) address(f Frame) int {
	return [...]int{fromCFA: f.cfa, fromSP: f.SP, fromFP: f.FP}[v.base] + v.offset
}

func (v *variable) block(addr int) *mem.Block {
	return &mem.Block{Object: event.Object{Sort: event.Buffer, Label: v.name}, Base: addr, Size: v.size, Cell: v.cell}
}

// at lists the variables that are in scope at some code.
func (d *declarations) at(pc int) []*variable {
	found, known := d.inScope[pc]
	if !known {
		found = slices.DeleteFunc(slices.Clone(d.locals), func(v *variable) bool { return !v.scope.have(pc) })
		d.inScope[pc] = found
	}
	return found
}

// Variable returns the global or the stack variable that an address is in, or nil.
func (im *Image) Variable(addr int, s *Stack) *mem.Block {
	caller := im.moduleAt(s.Caller.PC)
	if addr < s.Caller.SP || addr >= s.Top {
		return im.global(addr, caller.unitAt(s.Caller.PC-1-caller.bias))
	}
	if !slices.ContainsFunc(im.seen, func(l loaded) bool { return l.debug != nil }) {
		return nil // unwinding would take time, and most likely find nothing
	}
	for f := range im.Frames(s) {
		if f.SP > addr {
			break
		}
		if b := im.local(addr, f); b != nil {
			return b
		}
	}
	return nil
}

// local returns the largest of a frame's variables that has an address, since an optimiser may overlay them.
func (im *Image) local(addr int, f Frame) (found *mem.Block) {
	l := im.moduleAt(f.PC)
	pc := f.PC - 1 - l.bias
	u := l.unitAt(pc)
	if u == nil {
		return nil
	}
	for _, v := range u.declared().at(pc) {
		if at := v.address(f); at <= addr && addr < at+v.size && (found == nil || v.size > found.Size) {
			found = v.block(at)
		}
	}
	return found
}

// global takes a variable's bounds from its symbol, and what else is known from the caller's unit.
func (im *Image) global(addr int, caller *unit) *mem.Block {
	i := slices.IndexFunc(im.seen, func(l loaded) bool { return l.lo <= addr-l.bias && addr-l.bias < l.hi })
	if i < 0 {
		return nil
	}
	l := im.seen[i]
	symbol := l.objects.at(addr - l.bias)
	if symbol == nil {
		return nil
	}
	v := variable{name: symbol.Name}
	if caller != nil && caller.module == l.module {
		globals := caller.declared().globals
		if i := slices.IndexFunc(globals, func(v *variable) bool { return v.offset == int(symbol.Value) }); i >= 0 {
			v = *globals[i]
		}
	}
	if v.size == 0 {
		v.name = plainName(symbol.Name)
	}
	if v.open && int(symbol.Size) <= v.size {
		return nil // the compiler has not counted the flexible array
	}
	v.size = int(symbol.Size)
	return v.block(int(symbol.Value) + l.bias)
}

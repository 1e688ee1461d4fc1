package debuginfo

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"
)

// instruction is as much of a machine instruction as the shape of the code needs.
type instruction struct {
	effect effect
	length int
	target int // of a jump, branch or call, if it is fixed
	slot   int // or where that is read from
}

type effect uint8

const (
	ends effect = iota // a return, or what cannot be followed
	computes
	inspects // moves or compares a value
	jumps
	branches
	calls
)

// code returns the machine code from an address on, or less than size bytes of it.
func (m *module) code(addr, size int) []byte {
	for _, segment := range m.file.Progs {
		if segment.Flags&elf.PF_X != 0 && uint64(addr) >= segment.Vaddr && uint64(addr) < segment.Vaddr+segment.Filesz {
			data := make([]byte, size)
			n, _ := segment.ReadAt(data, int64(uint64(addr)-segment.Vaddr))
			return data[:n]
		}
	}
	return nil
}

// decode reads the instruction that some code at pc starts with.
func (m *module) decode(code []byte, pc int) instruction {
	if m.file.Machine == elf.EM_AARCH64 {
		return decodeARM(code, pc)
	}
	return decodeX86(code, pc)
}

func (m *module) instructionAt(pc int) instruction {
	const longest = 15
	return m.decode(m.code(pc, longest), pc)
}

func startsWithAny(name, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(p string) bool { return strings.HasPrefix(name, p) })
}

func decodeX86(code []byte, pc int) instruction {
	if endbr64 := []byte{0xf3, 0x0f, 0x1e, 0xfa}; bytes.HasPrefix(code, endbr64) {
		return instruction{effect: inspects, length: len(endbr64)}
	}
	inst, err := x86asm.Decode(code, 64)
	if err != nil {
		return instruction{length: 1}
	}
	in := instruction{effect: computes, length: inst.Len}
	switch operand := inst.Args[0].(type) {
	case x86asm.Rel:
		in.target = pc + inst.Len + int(operand)
	case x86asm.Mem:
		if operand.Base == x86asm.RIP {
			in.slot = pc + inst.Len + int(int32(operand.Disp))
		}
	}
	switch name := inst.Op.String(); {
	case name == "RET":
		in.effect = ends
	case name == "CALL":
		in.effect = calls
	case name == "JMP":
		in.effect = jumps
	case name[0] == 'J':
		in.effect = branches
	case startsWithAny(strings.TrimPrefix(name, "V"), "MOV CMP TEST AND XOR PXOR UCOMI COMI SET CDQ NOP LEA BT"):
		in.effect = inspects
	}
	return in
}

func decodeARM(code []byte, pc int) instruction {
	in := instruction{effect: computes, length: 4}
	inst, err := arm64asm.Decode(code)
	if err != nil {
		return in // most of what the decoder lacks is arithmetic
	}
	for _, operand := range inst.Args {
		if relative, ok := operand.(arm64asm.PCRel); ok {
			in.target = pc + int(relative)
		}
	}
	_, conditional := inst.Args[0].(arm64asm.Cond)
	switch name := inst.Op.String(); {
	case name == "RET" || name == "BR":
		in.effect = ends
	case name == "BL" || name == "BLR":
		in.effect = calls
	case name == "B" && !conditional:
		in.effect = jumps
	case name == "B" || startsWithAny(name, "CB TBZ TBNZ"):
		in.effect = branches
	case startsWithAny(name, "LD ST MOV FMOV CMP CMN FCMP TST AND EOR CSET SXT UXT ADRP NOP HINT"):
		in.effect = inspects
	}
	return in
}

// slotOfStub returns the slot that a stub of the procedure linkage table jumps through, or 0.
func (m *module) slotOfStub(pc int) int {
	if m.file.Machine != elf.EM_AARCH64 {
		in := m.instructionAt(pc)
		if in.effect == inspects && in.length == 4 {
			in = m.instructionAt(pc + in.length)
		}
		if in.effect != jumps {
			return 0
		}
		return in.slot
	}
	// ADRP finds the slot's page, and LDR adds its offset, in words, from bits 10 to 21.
	code := m.code(pc, 8)
	page, err := arm64asm.Decode(code)
	relative, _ := page.Args[1].(arm64asm.PCRel)
	if err != nil || page.Op != arm64asm.ADRP || len(code) < 8 {
		return 0
	}
	return pc&^0xfff + int(relative) + 8*int(binary.LittleEndian.Uint32(code[4:])>>10&0xfff)
}

package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/godwarf"
	"github.com/go-delve/delve/pkg/dwarf/loclist"
	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/cvalue"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file finds the values of a frame's variables.

// Scope is one function in a frame, which may have been inlined into another.
type Scope struct {
	image   *Image
	stack   *Stack
	frame   *Frame
	unit    *unit
	bias    int
	pc      int // in its module
	inlined *inlinedCall
	site    *event.Site
}

// Scope returns that of the function so many inlined calls out from a frame's innermost, or nil.
func (im *Image) Scope(s *Stack, f *Frame, level int) *Scope {
	l := im.moduleAt(f.PC)
	scope := &Scope{image: im, stack: s, frame: f, bias: l.bias, pc: f.PC - 1 - l.bias}
	scope.unit = l.unitAt(scope.pc)
	if scope.unit == nil {
		return nil
	}
	if calls := scope.unit.inlinedAround(scope.pc); level < len(calls) {
		scope.inlined = calls[level]
	}
	sites := im.files.sitesAt(l.module, scope.pc)
	scope.site = sites[min(level, len(sites)-1)]
	return scope
}

// Locals lists the function's parameters, and the variables whose declarations it has come past.
func (s *Scope) Locals() []cvalue.Named { return s.locals(s.isDeclared) }

// isDeclared is false for a variable on a later line, or on this one if that has yet to begin.
func (s *Scope) isDeclared(v *variable) bool {
	line, _ := s.unit.inherited(v.entry, dwarf.AttrDeclLine).(int64)
	now := s.site.Line
	switch {
	case v.entry.Tag != dwarf.TagVariable, v.base == inModule:
		return true
	case int(line) != now:
		return int(line) < now
	}
	lines := s.image.LinesAround(s.frame.PC)
	first := slices.IndexFunc(lines, func(l Line) bool { return l.Line == now })
	return first < 0 || lines[first].Addr != s.pc+s.bias
}

// locals has the inner of two variables with one name.
func (s *Scope) locals(wanted func(*variable) bool) (all []cvalue.Named) {
	for _, v := range s.unit.at(s.pc) {
		name := s.unit.nameOf(v.entry)
		if v.inlined != s.inlined || name == "" || s.isHidden(name) || !wanted(v) {
			continue
		}
		all = slices.DeleteFunc(all, func(old cvalue.Named) bool { return old.Name == name })
		all = append(all, cvalue.Named{Name: name, Value: s.value(v)})
	}
	return all
}

// isHidden reports whether a name is the compiler's own.
func (s *Scope) isHidden(name string) bool {
	return strings.HasPrefix(name, "__") || s.unit.fortran && strings.IndexAny(name, "_.") == 0
}

// IsFortran reports whether that is the function's language.
func (s *Scope) IsFortran() bool { return s.unit.isFortran() }

// IsLocal reports whether a name stands for something of this call's own.
func (s *Scope) IsLocal(name string) bool {
	has := func(variables []*variable, name string) bool {
		return slices.ContainsFunc(variables, func(v *variable) bool { return s.unit.nameOf(v.entry) == name })
	}
	locals := s.unit.at(s.pc)
	return has(locals, name) || has(locals, "this") && !has(s.unit.globals, name)
}

// Globals lists those of the function's unit, and of the modules that it uses.
func (s *Scope) Globals() (all []cvalue.Named) {
	for _, u := range s.unit.withModules() {
		for _, v := range u.globals {
			if name := u.nameOf(v.entry); v.ranges == nil && !s.isHidden(name) {
				all = append(all, cvalue.Named{Name: name, Value: s.inUnit(u).value(v)})
			}
		}
	}
	return all
}

func (s *Scope) inUnit(u *unit) *Scope {
	if u == s.unit {
		return s
	}
	return &Scope{image: s.image, stack: s.stack, frame: s.frame, unit: u, bias: s.bias}
}

// Lookup finds a name as the function would: a local, a member of its object, or a global.
func (s *Scope) Lookup(name string) (cvalue.Value, bool) {
	locals := s.Locals()
	for _, v := range slices.Concat(locals, s.locals(func(v *variable) bool {
		return s.unit.nameOf(v.entry) == name
	})) {
		if v.Name == name {
			return v.Value, true
		}
	}
	if i := slices.IndexFunc(locals, func(v cvalue.Named) bool { return v.Name == "this" }); i >= 0 {
		if member, err := locals[i].Member(name); err == nil {
			return member, true
		}
	}
	name = name[strings.LastIndexByte(name, ':')+1:]
	for _, u := range s.unit.withModules() {
		if v, found := s.inUnit(u).global(name); found {
			return v, true
		}
	}
	l := s.image.moduleAt(s.frame.PC)
	if slices.ContainsFunc(l.objects, func(o elf.Symbol) bool { return o.Name == name }) {
		for _, u := range l.allUnits() {
			if v, found := s.inUnit(u).global(name); found {
				return v, true
			}
		}
	}
	return cvalue.Value{}, false
}

func (s *Scope) global(name string) (cvalue.Value, bool) {
	for _, v := range s.unit.declared().globals {
		if v.ranges == nil && s.unit.nameOf(v.entry) == name {
			return s.value(v), true
		}
	}
	return cvalue.Value{}, false
}

// Type finds one of the function's unit by its name, or returns nil.
func (s *Scope) Type(name string) *ctype.Type {
	at, found := s.unit.typeNames[name]
	if !found {
		return nil
	}
	return (&typeReader{declarations: s.unit.declarations}).convert(s.unit.entryAt(at))
}

var errOptimisedOut = errors.New("optimised out")

func (s *Scope) value(v *variable) cvalue.Value {
	t := (&typeReader{declarations: s.unit.declarations, frame: s}).typeOf(v.entry)
	if constant, ok := s.unit.inherited(v.entry, dwarf.AttrConstValue).(int64); ok {
		return cvalue.Of(t, binary.LittleEndian.AppendUint64(nil, uint64(constant)), s.stack.Memory)
	}
	addr, pieces, err := s.run(s.program(v.entry), v.frameBase)
	if err == nil && pieces == nil && addr == 0 && s.unit.fortran && v.entry.Tag == dwarf.TagFormalParameter {
		return cvalue.Value{Type: t, Missing: cvalue.ErrAbsent}
	}
	if err == nil && pieces == nil {
		return cvalue.At(t, int(addr), s.stack.Memory)
	}
	var data []byte
	if err == nil {
		data, err = s.assemble(pieces, t.Size)
	}
	if err != nil {
		return cvalue.Value{Type: t, Missing: errOptimisedOut}
	}
	return cvalue.Of(t, data, s.stack.Memory)
}

// program returns the expression for where a variable is now, or nil.
func (s *Scope) program(e *dwarf.Entry) []byte {
	var offset int
	switch location := e.Val(dwarf.AttrLocation).(type) {
	case []byte:
		return location
	case int64:
		offset = int(location)
	case uint64: // an index into the unit's table of lists
		table := s.unit.module.section(".debug_loclists")
		base := number(s.unit.entry, dwarf.AttrLoclistsBase)
		if at := base + 4*int(location); at+4 <= len(table) {
			offset = base + int(binary.LittleEndian.Uint32(table[at:]))
		}
	default:
		return nil
	}
	return s.unit.listed(offset, s.pc)
}

// listed finds some code in a list of locations.
func (u *unit) listed(offset, pc int) (program []byte) {
	defer func() { _ = recover() }() // the library panics at a list that it does not understand
	var lists loclist.Reader = loclist.NewDwarf2Reader(u.module.section(".debug_loc"), 8)
	if data := u.module.section(".debug_loclists"); data != nil {
		lists = loclist.NewDwarf5Reader(data)
	}
	var addresses *godwarf.DebugAddr
	if data := u.module.section(".debug_addr"); data != nil {
		addresses = godwarf.ParseAddr(data).GetSubsection(uint64(number(u.entry, dwarf.AttrAddrBase)))
	}
	base, _ := u.entry.Val(dwarf.AttrLowpc).(uint64)
	found, err := lists.Find(offset, 0, base, uint64(pc), addresses)
	if found == nil || err != nil {
		return nil
	}
	return found.Instr
}

func (s *Scope) run(program []byte, frameBase any) (int64, []op.Piece, error) {
	if len(program) == 0 {
		return 0, nil, errOptimisedOut
	}
	registers := dwarfRegisters(s.frame.Registers)
	registers.CFA, registers.StaticBase = int64(s.frame.cfa), uint64(s.bias)
	switch at := locateFrame(frameBase); at.base {
	case fromCFA:
		registers.FrameBase = int64(s.frame.cfa + at.offset)
	case fromSP:
		registers.FrameBase = int64(stackPointer(&s.frame.Registers) + at.offset)
	case fromFP:
		registers.FrameBase = int64(s.frame.Values[framePointerNumber] + at.offset)
	}
	return op.ExecuteStackProgram(registers, withAddress(program, s.unit.addresses()), 8, s.stack.read)
}

// assemble gathers a value that is in registers, or is computed.
func (s *Scope) assemble(pieces []op.Piece, size int) (data []byte, err error) {
	for _, p := range pieces {
		part := make([]byte, max(8, cmp.Or(p.Size, size)))
		switch {
		case p.Kind == op.AddrPiece:
			err = s.stack.Memory.Peek(int(p.Val), part[:cmp.Or(p.Size, size)])
		case p.Kind == op.RegPiece && p.Val < libmpi.MaxRegisters && s.frame.Known&(1<<p.Val) != 0:
			binary.LittleEndian.PutUint64(part, uint64(s.frame.Values[p.Val]))
		case p.Kind == op.RegPiece, p.Size > 0 && p.Val == 0 && p.Bytes == nil: // a part that is nowhere looks like 0
			err = errOptimisedOut
		default:
			binary.LittleEndian.PutUint64(part, p.Val)
			copy(part, p.Bytes)
		}
		if err != nil {
			return nil, err
		}
		data = append(data, part[:cmp.Or(p.Size, size)]...)
	}
	if len(data) < size {
		return nil, errOptimisedOut
	}
	return data, nil
}

// length returns the bound of a variable-length array, given as an expression or as another variable.
func (s *Scope) length(bound any) (n int, known bool) {
	variables := s.unit.at(s.pc)
	if program, computed := bound.([]byte); computed && len(variables) > 0 {
		if n, pieces, err := s.run(program, variables[0].frameBase); err == nil && pieces == nil {
			return int(n), true
		}
	}
	for _, v := range variables {
		if at, named := bound.(dwarf.Offset); named && at == v.entry.Offset {
			if n, err := s.value(v).Int(); err == nil {
				return n, true
			}
		}
	}
	return 0, false
}

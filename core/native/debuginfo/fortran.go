package debuginfo

import (
	"bytes"
	"debug/dwarf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file has what Fortran adds: arrays with bounds and descriptors, strings, modules and common blocks.

// fortranMain is gfortran's symbol for the main program.
const fortranMain = "MAIN__"

// isFortran takes a unit that may be nil.
func (u *unit) isFortran() bool {
	const fortran77, fortran90, fortran95, fortran03, fortran08 = 7, 8, 14, 34, 35
	all := []int{fortran77, fortran90, fortran95, fortran03, fortran08}
	return u != nil && slices.Contains(all, number(u.entry, dwarf.AttrLanguage))
}

var defaultKinds = strings.NewReplacer("(kind=4)", "", "kind=", "")

func (r *typeReader) convertFortran(e *dwarf.Entry, inside *dwarf.Reader) *ctype.Type {
	switch {
	case e.Tag == dwarf.TagStringType:
		return r.text(e)
	case e.Tag == dwarf.TagArrayType && e.Val(dwarf.AttrDataLocation) != nil:
		return described(e, r.typeOf(e), children(e, inside))
	case e.Tag == dwarf.TagArrayType:
		t, _ := shaped(r.typeOf(e), children(e, inside), r.fortranBound)
		return t
	}
	t := *r.convertC(e, inside)
	t.Fortran, t.Name = true, defaultKinds.Replace(t.Name)
	if e.Tag == dwarf.TagStructType {
		t.Name = "type(" + t.Tag + ")"
	}
	switch {
	case len(t.Fields) == 1 && t.Fields[0].Name == "mpi_val":
		t.Kind, t.Handle = ctype.Signed, t.Tag
	case t.Kind == ctype.Char && strings.HasPrefix(t.Name, "integer"):
		t.Unsigned = false
	case t.Kind == ctype.Opaque && t.Size == 8: // such as type(c_ptr)
		return ctype.PointerTo(ctype.Void)
	case t.Kind == ctype.Pointer:
		t.Name = strings.TrimSuffix(t.Name, " *") + ", pointer"
	}
	return &t
}

var character = &ctype.Type{Kind: ctype.Char, Name: "character", Size: 1, Fortran: true}

func (r *typeReader) text(e *dwarf.Entry) *ctype.Type {
	length := number(e, dwarf.AttrByteSize)
	if e.Val(dwarf.AttrStringLength) != nil {
		length, _ = r.fortranBound(e.Val(dwarf.AttrStringLength))
	}
	t := ctype.ArrayOf(character, max(0, length))
	t.Name, t.Fortran, t.Lower = fmt.Sprintf("character(%d)", t.Count), true, 1
	return t
}

// fortranBound is for one that may be negative, and may depend on the frame.
func (r *typeReader) fortranBound(bound any) (n int, known bool) {
	if constant, fixed := bound.(int64); fixed {
		return int(constant), true
	}
	r.variable = true
	if r.frame == nil {
		return 0, false
	}
	return r.frame.length(bound)
}

// shaped returns an array's type, and whether all its bounds are known. The first index is the innermost.
func shaped(elem *ctype.Type, dimensions []*dwarf.Entry, value func(any) (int, bool)) (t *ctype.Type, whole bool) {
	t, whole = elem, true
	attribute := func(d *dwarf.Entry, a dwarf.Attr, otherwise int) int {
		if d.Val(a) == nil {
			return otherwise
		}
		n, known := value(d.Val(a))
		whole = whole && known
		return n
	}
	var shape []string
	for _, d := range dimensions {
		lower := attribute(d, dwarf.AttrLowerBound, 1)
		upper := attribute(d, dwarf.AttrUpperBound, lower-1)
		count := max(0, upper-lower+1)
		if !whole || count > 1<<46/max(1, t.Size) {
			count = 0
		}
		stride := attribute(d, dwarf.AttrStride, t.Size)
		switch {
		case count == 0:
			shape = append(shape, "*")
		case lower == 1:
			shape = append(shape, fmt.Sprint(upper))
		default:
			shape = append(shape, fmt.Sprintf("%d:%d", lower, upper))
		}
		t = ctype.ArrayOf(t, count)
		t.Name, t.Fortran, t.Lower = elem.Name+", dimension("+strings.Join(shape, ",")+")", true, lower
		if count > 1 {
			t.Gap = stride - t.Elem.Size
		}
	}
	return t, whole
}

// described returns the type of an allocatable, a pointer or an assumed-shape array.
func described(e *dwarf.Entry, elem *ctype.Type, dimensions []*dwarf.Entry) *ctype.Type {
	const headSize, dimensionSize = 40, 24
	shape := strings.TrimSuffix(strings.Repeat(":,", len(dimensions)), ",")
	t := &ctype.Type{
		Name: elem.Name + ", dimension(" + shape + ")", Size: headSize + dimensionSize*len(dimensions), Fortran: true,
	}
	t.Describes = func(descriptor int, peek func(int, []byte) error) (*ctype.Type, int, error) {
		value := func(attribute any) (int, bool) { return ofObject(attribute, descriptor, peek) }
		addr, _ := value(e.Val(dwarf.AttrDataLocation))
		array, whole := shaped(elem, dimensions, value)
		if addr == 0 || !whole {
			return t, 0, errNotAllocated
		}
		return array, addr, nil
	}
	return t
}

var errNotAllocated = errors.New("not allocated")

// ofObject evaluates an attribute that is a constant, or an expression over an object's address.
func ofObject(attribute any, object int, peek func(int, []byte) error) (n int, known bool) {
	program, computed := attribute.([]byte)
	if !computed {
		constant, known := attribute.(int64)
		return int(constant), known
	}
	// The evaluator lacks DW_OP_push_object_address, so the object plays the frame. No operand has that value:
	// they are offsets of words.
	program = bytes.ReplaceAll(program, []byte{byte(op.DW_OP_push_object_address)}, []byte{byte(op.DW_OP_fbreg), 0})
	registers := dwarfRegisters(libmpi.Registers{})
	registers.FrameBase = int64(object)
	value, _, err := op.ExecuteStackProgram(registers, program, 8, func(into []byte, addr uint64) (int, error) {
		return len(into), peek(int(addr), into)
	})
	return int(value), err == nil
}

// withModules lists a unit, and those that define the modules which it uses.
func (u *unit) withModules() []*unit {
	all := []*unit{u}
	for i := 0; i < len(all); i++ {
		for _, name := range all[i].declared().used {
			if other := u.module.unitOfModule(name); other != nil && !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	return all
}

func (m *module) unitOfModule(name string) *unit {
	if m.fortranModules == nil {
		m.fortranModules = map[string]*dwarf.Entry{}
		r := m.debug.Reader()
		for e, err := r.Next(); e != nil && err == nil; e, err = r.Next() {
			for _, child := range children(e, r) {
				defined, _ := child.Val(dwarf.AttrName).(string)
				if child.Tag == dwarf.TagModule && child.Val(dwarf.AttrDeclaration) == nil {
					m.fortranModules[defined] = e
				}
			}
		}
	}
	entry := m.fortranModules[name]
	if entry == nil {
		return nil
	}
	if i := slices.IndexFunc(m.units, func(u *unit) bool { return u.entry.Offset == entry.Offset }); i >= 0 {
		return m.units[i]
	}
	return m.addUnit(entry)
}

// fortranGlobal finds the variable of a module or a common block that an address is in. It gives none if
// several are, by EQUIVALENCE or by declarations that differ.
func (u *unit) fortranGlobal(addr int) (found Variable) {
	for _, each := range u.withModules() {
		for _, v := range each.globals {
			t := each.typeOf(v.entry)
			if v.base != inModule || addr < v.offset || addr >= v.offset+t.Size {
				continue
			}
			if found.Type != nil && (found.Base != v.offset || found.Type.Name != t.Name) {
				return Variable{}
			}
			found = Variable{Name: each.nameOf(v.entry), Base: v.offset, Size: t.Size, Type: t, Frame: -1}
		}
	}
	return found
}

// extendThroughCommon lets a variable reach the end of its common block, since those are sent from their first member.
func (u *unit) extendThroughCommon(v *Variable, end int) {
	if v.Base+v.Size >= end {
		return
	}
	name, members := v.Type.Name+", with the rest of its common block", u.membersBetween(v.Base, end)
	v.Size, v.Type = end-v.Base, nil
	if fillOnce(members, v.Size) {
		v.Type = &ctype.Type{Kind: ctype.Struct, Name: name, Size: v.Size, Fields: members, Fortran: true}
	}
}

// membersBetween lists the globals that start in some range, in order, and each declaration of a place once.
func (u *unit) membersBetween(lo, hi int) (members []ctype.Field) {
	for _, each := range u.withModules() {
		for _, v := range each.globals {
			if v.base == inModule && lo <= v.offset && v.offset < hi {
				f := ctype.Field{Name: each.nameOf(v.entry), Offset: v.offset - lo, Type: each.typeOf(v.entry)}
				members = append(members, f)
			}
		}
	}
	slices.SortStableFunc(members, func(a, b ctype.Field) int { return a.Offset - b.Offset })
	return slices.CompactFunc(members, func(a, b ctype.Field) bool {
		return a.Offset == b.Offset && a.Type.Name == b.Type.Name
	})
}

// fillOnce reports whether some members reach to an end, and none overlap. Otherwise the block's type is in doubt.
func fillOnce(members []ctype.Field, end int) bool {
	covered := 0
	for _, f := range members {
		if f.Offset < covered {
			return false
		}
		covered = f.Offset + f.Type.Size
	}
	return covered == end
}

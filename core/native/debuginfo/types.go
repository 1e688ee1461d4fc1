package debuginfo

import (
	"debug/dwarf"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/ctype"
)

// This file turns DWARF's types into ctype's. debug/dwarf's own leave out base classes and references.

// typeReader converts types. With a frame it also knows the lengths of variable-length arrays.
type typeReader struct {
	*declarations
	frame    *Scope
	variable bool // such a length has been needed
}

func (d *declarations) entryAt(at dwarf.Offset) (*dwarf.Entry, *dwarf.Reader) {
	r := d.data.Reader()
	r.Seek(at)
	e, _ := r.Next()
	return e, r
}

// children lists the entries directly inside one, given the reader that has just read it.
func children(e *dwarf.Entry, r *dwarf.Reader) (all []*dwarf.Entry) {
	for e.Children {
		child, err := r.Next()
		if child == nil || err != nil || child.Tag == 0 {
			break
		}
		all = append(all, child)
		r.SkipChildren()
	}
	return all
}

func number(e *dwarf.Entry, attribute dwarf.Attr) int {
	n, _ := e.Val(attribute).(int64)
	return int(n)
}

// typeOf returns the type of a variable or member, or that which another type is made of.
func (r *typeReader) typeOf(e *dwarf.Entry) *ctype.Type {
	at, typed := r.inherited(e, dwarf.AttrType).(dwarf.Offset)
	if !typed {
		return ctype.Void
	}
	if t := r.types[at]; t != nil {
		return t
	}
	outer := r.variable
	r.variable, r.types[at] = false, ctype.Void // no type holds itself, unless the file is damaged
	t := r.convert(r.entryAt(at))
	r.types[at] = t
	if r.variable {
		delete(r.types, at)
	}
	r.variable = r.variable || outer
	return t
}

func (r *typeReader) convert(e *dwarf.Entry, inside *dwarf.Reader) *ctype.Type {
	if e == nil {
		return ctype.Void
	}
	if r.fortran {
		return r.convertFortran(e, inside)
	}
	return r.convertC(e, inside)
}

func (r *typeReader) convertC(e *dwarf.Entry, inside *dwarf.Reader) *ctype.Type {
	t := &ctype.Type{Name: r.nameOf(e), Size: number(e, dwarf.AttrByteSize)}
	switch e.Tag {
	case dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagAtomicType:
		return r.typeOf(e)
	case dwarf.TagTypedef:
		return renamed(r.typeOf(e), t.Name)
	case dwarf.TagBaseType:
		t.Kind, t.Unsigned = baseKind(number(e, dwarf.AttrEncoding), t.Size)
		t.Quad = strings.HasSuffix(t.Name, "loat128") || strings.HasSuffix(t.Name, "(kind=16)")
		if t.Name == "__bf16" {
			t.Kind = ctype.Opaque // it has the size of a half, and other fields
		}
		t.Name = plainBaseName(t.Name)
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType:
		t.Kind, t.Size, t.Reference = ctype.Pointer, 8, e.Tag != dwarf.TagPointerType
		t.Name = r.shallowName(e) + " *"
		t.Pointee = func() *ctype.Type { return r.typeOf(e) }
	case dwarf.TagArrayType:
		return r.array(r.typeOf(e), children(e, inside))
	case dwarf.TagEnumerationType:
		t.Kind, t.Names = ctype.Enum, map[int]string{}
		if t.Size == 1 { // such as std::byte
			t.Kind = ctype.Char
		}
		for _, each := range children(e, inside) {
			t.Names[number(each, dwarf.AttrConstValue)] = r.nameOf(each)
		}
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		r.record(t, e, children(e, inside))
	}
	return t
}

func renamed(t *ctype.Type, name string) *ctype.Type {
	alias := *t
	if !strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "_type") && name != "pointer" {
		alias.Name = name
	}
	if strings.HasPrefix(name, "MPI_") {
		alias.Handle = name
	}
	return &alias
}

// shallowName names what a pointer points to, without reading that.
func (r *typeReader) shallowName(pointer *dwarf.Entry) string {
	at, typed := pointer.Val(dwarf.AttrType).(dwarf.Offset)
	if !typed {
		return "void"
	}
	e, _ := r.entryAt(at)
	switch {
	case e == nil || e.Tag == dwarf.TagSubroutineType:
		return "function"
	case r.nameOf(e) != "":
		return plainBaseName(r.nameOf(e))
	case e.Tag == dwarf.TagPointerType:
		return r.shallowName(e) + " *"
	}
	return r.shallowName(e)
}

// plainBaseName writes GCC's names as people do.
var plainBaseName = strings.NewReplacer(
	"long long unsigned int", "unsigned long long", "long unsigned int", "unsigned long",
	"short unsigned int", "unsigned short", "long int", "long", "short int", "short",
).Replace

// baseKind reads an encoding of DWARF 5, section 7.8.
func baseKind(encoding, size int) (kind ctype.Kind, unsigned bool) {
	const boolean, complexFloat, float, signed, signedChar, plainUnsigned, unsignedChar = 2, 3, 4, 5, 6, 7, 8
	switch {
	case encoding == boolean:
		return ctype.Bool, false
	case encoding == complexFloat:
		return ctype.Complex, false
	case encoding == float:
		return ctype.Real, false
	case size == 1:
		return ctype.Char, encoding == unsignedChar || encoding == plainUnsigned
	case size > 8:
		return ctype.Opaque, false
	case encoding == signed || encoding == signedChar:
		return ctype.Signed, false
	}
	return ctype.Unsigned, false
}

func (r *typeReader) array(t *ctype.Type, dimensions []*dwarf.Entry) *ctype.Type {
	for _, d := range slices.Backward(dimensions) {
		count := r.bound(d, dwarf.AttrCount)
		if d.Val(dwarf.AttrUpperBound) != nil {
			count = r.bound(d, dwarf.AttrUpperBound) + 1
		}
		if count < 0 || t.Size > 0 && count > 1<<46/t.Size {
			count = 0
		}
		t = ctype.ArrayOf(t, count)
	}
	return t
}

// bound returns -1 for one that is not known.
func (r *typeReader) bound(dimension *dwarf.Entry, attribute dwarf.Attr) int {
	switch v := dimension.Val(attribute).(type) {
	case nil:
		return 0
	case int64:
		return int(v)
	case []byte, dwarf.Offset:
		r.variable = true
		if r.frame == nil {
			break
		}
		if n, known := r.frame.length(v); known {
			return n
		}
	}
	return -1
}

func (r *typeReader) record(t *ctype.Type, e *dwarf.Entry, members []*dwarf.Entry) {
	t.Kind, t.Tag = ctype.Struct, t.Name
	switch {
	case e.Val(dwarf.AttrDeclaration) != nil:
		t.Kind = ctype.Opaque
	case e.Tag == dwarf.TagUnionType:
		t.Kind, t.Name = ctype.Union, strings.TrimSpace("union "+t.Name)
	case e.Tag == dwarf.TagStructType && !strings.Contains(t.Name, "<"):
		t.Name = strings.TrimSpace("struct " + t.Name)
	}
	for _, m := range members {
		isStatic := m.Val(dwarf.AttrDeclaration) != nil
		if m.Tag != dwarf.TagMember && m.Tag != dwarf.TagInheritance || isStatic {
			continue
		}
		if _, computed := m.Val(dwarf.AttrDataMemberLoc).([]byte); computed { // a virtual base may be anywhere
			t.Kind = ctype.Union
			continue
		}
		f := ctype.Field{Name: r.nameOf(m), Offset: number(m, dwarf.AttrDataMemberLoc), Type: r.typeOf(m)}
		if m.Tag == dwarf.TagInheritance && f.Type.Kind == ctype.Union {
			t.Kind = ctype.Union
		}
		f.Bits = number(m, dwarf.AttrBitSize)
		if m.Val(dwarf.AttrDataBitOffset) != nil {
			bit, unit := number(m, dwarf.AttrDataBitOffset), 8*max(1, f.Type.Size)
			f.Offset, f.FirstBit = bit/unit*f.Type.Size, bit%unit
		} else if f.Bits > 0 {
			f.FirstBit = 8*f.Type.Size - number(m, dwarf.AttrBitOffset) - f.Bits
		}
		t.Virtual = t.Virtual || f.Type.Virtual || strings.HasPrefix(f.Name, "_vptr")
		t.Fields = append(t.Fields, f)
	}
}

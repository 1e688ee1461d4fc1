// Package ctype describes the types that a program declares, and says whether a datatype fits one.
package ctype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/datatype"
)

// Kind is a sort of type.
type Kind uint8

// The kinds.
const (
	Opaque Kind = iota // void, or anything that is not understood
	Char               // of one byte and either sign
	Signed
	Unsigned
	Enum
	Bool
	Real
	Complex
	Pointer
	Array
	Struct
	Union
)

// Type is a type of C, C++ or Fortran, or that of a script's buffer.
type Type struct {
	Kind Kind
	Name string // as the program writes it
	Tag  string // of a struct or class, whatever typedefs call it
	Size int

	Elem    *Type        // of an array
	Count   int          // and its length, which is 0 if that is open
	Pointee func() *Type // of a pointer
	Fields  []Field
	Names   map[int]string // of an enumeration's values

	Unsigned  bool   // of a Char
	Quad      bool   // of a Real or Complex: it is binary128
	Reference bool   // of a Pointer
	Virtual   bool   // of a class, whose objects may be of a derived one
	Fortran   bool   // it is one of that language
	Lower     int    // of an array: its first index
	Gap       int    // of an array: the bytes between its elements, if it is a section of another
	Handle    string // the MPI type, if it is one of those

	// Describes, if the type is that of an array's descriptor, reads one.
	Describes func(descriptor int, peek func(addr int, into []byte) error) (array *Type, addr int, err error)
}

// Field is a member. That of a base class or an anonymous struct has no Name.
type Field struct {
	Name   string
	Offset int
	Type   *Type
	// A bit-field has so many bits, from that bit at Offset.
	Bits, FirstBit int
}

// Void is the type of what a void pointer points to.
var Void = &Type{Name: "void"}

// ArrayOf returns the type of an array.
func ArrayOf(elem *Type, count int) *Type {
	scalar, shape := elem, fmt.Sprintf("[%d]", count)
	for ; scalar.Kind == Array; scalar = scalar.Elem {
		shape += fmt.Sprintf("[%d]", scalar.Count)
	}
	if elem.Fortran && elem.Kind != Array {
		shape = fmt.Sprintf(", dimension(%d)", count)
	}
	return &Type{Kind: Array, Name: scalar.Name + shape, Size: elem.Size * count, Elem: elem, Count: count}
}

// PointerTo returns the type of a pointer.
func PointerTo(t *Type) *Type {
	return &Type{Kind: Pointer, Name: t.Name + " *", Size: 8, Pointee: func() *Type { return t }}
}

// Element returns the type of an array's elements, through all its dimensions. Any other type is its own.
func (t *Type) Element() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// IsContiguous is false for an array with gaps.
func (t *Type) IsContiguous() bool { return t.Kind != Array || t.Gap == 0 && t.Elem.IsContiguous() }

// IsOpen reports whether the type ends in a flexible array.
func (t *Type) IsOpen() bool {
	if t.Kind == Struct && len(t.Fields) > 0 {
		return t.Fields[len(t.Fields)-1].Type.IsOpen()
	}
	return t.Kind == Array && t.Count == 0
}

// Member finds one by name, also in base classes. Its offset counts from the start of t.
func (t *Type) Member(name string) (Field, bool) {
	for _, f := range t.Fields {
		if f.Name == name {
			return f, true
		}
	}
	for _, f := range t.Fields {
		if f.Name != "" {
			continue
		}
		if inner, found := f.Type.Member(name); found {
			inner.Offset += f.Offset
			return inner, true
		}
	}
	return Field{}, false
}

// Of returns the type that a predefined datatype stands for.
func Of(t *datatype.Type) *Type {
	of := &Type{Name: t.Name, Size: t.Extent(), Kind: kindOf(t)}
	if t.Repr == datatype.Pair {
		value, index, offset := t.Members()
		of.Kind, of.Fields = Struct, []Field{
			{Name: "value", Type: Of(value)}, {Name: "index", Offset: offset, Type: Of(index)},
		}
	}
	return of
}

func kindOf(t *datatype.Type) Kind {
	switch {
	case t.Category == datatype.Logical:
		return Bool
	case t.Repr == datatype.Real:
		return Real
	case t.Repr == datatype.Complex:
		return Complex
	case t.Repr == datatype.Opaque || t.Category == datatype.Bits:
		return Opaque
	case t.Size == 1:
		return Char
	case t.Category == datatype.Text:
		return Enum // its sign is the compiler's business
	case t.Repr == datatype.Unsigned:
		return Unsigned
	}
	return Signed
}

var fortranNames = strings.Fields(`MPI_CHARACTER MPI_INTEGER MPI_INTEGER2 MPI_INTEGER8 MPI_REAL MPI_DOUBLE_PRECISION
	MPI_LOGICAL MPI_COMPLEX MPI_DOUBLE_COMPLEX`)

// Predefined returns the first predefined datatype that stands for a scalar, or nil.
func (t *Type) Predefined() *datatype.Type {
	kind := t.Kind
	switch {
	case kind == Enum:
		kind = Signed
	case kind == Char && t.Unsigned:
		return datatype.Byte
	case kind == Real && t.Quad:
		return datatype.Real16
	case kind == Complex && t.Quad:
		return datatype.Complex32
	case kind == Opaque || kind >= Pointer:
		return nil
	}
	for _, p := range datatype.Predefined {
		if t.Fortran && p.Size == t.Size && kindOf(p) == kind && slices.Contains(fortranNames, p.Name) {
			return p
		}
	}
	for _, p := range datatype.Predefined {
		if p.Size == t.Size && kindOf(p) == kind {
			return p
		}
	}
	return nil
}

// Layout returns a datatype that reads one value, or nil if there is none.
func (t *Type) Layout() *datatype.Type {
	const mostMembers = 64
	if t.Kind != Struct {
		return t.Predefined()
	}
	var lengths, offsets []int
	var types []*datatype.Type
	var names []string
	for _, f := range t.Fields[:min(len(t.Fields), mostMembers)] {
		if inner := f.Type.Element().Layout(); inner != nil && f.Bits == 0 {
			lengths = append(lengths, f.Type.Size/inner.Extent())
			offsets, types, names = append(offsets, f.Offset), append(types, inner), append(names, f.Name)
		}
	}
	if len(types) == 0 {
		return nil
	}
	whole, err := datatype.Standard.Indexed(datatype.Struct, len(types), lengths, offsets, types...)
	if err == nil {
		whole.Fields = names
		whole, _ = datatype.Standard.Resized(whole, 0, t.Size)
	}
	return whole
}

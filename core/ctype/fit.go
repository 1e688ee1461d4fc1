package ctype

import (
	"fmt"

	"github.com/mpish/mpish/core/datatype"
)

// A datatype fits its buffer if each basic element lies on a scalar of the same size and
// family (MPI 4.1, section 3.3.1). Bytes fit anything, and anything fits characters or a union.

// Mismatch is the first element that does not fit.
type Mismatch struct {
	Declared *Type // which repeats over the buffer
	Start    int   // where the buffer's address is, counted from the first of those
	datatype.Entry
	On       *Type  // the scalar that the element starts in; nil for padding
	Member   string // the way to that, as in .position[1].x
	Inside   bool   // it starts in the middle of that
	SignOnly bool
}

// maxEntries is how many stretches of a typemap are looked at.
const maxEntries = 1024

// Fit checks count elements of a datatype, whose buffer is start bytes into some values of a type.
// It prefers any other mismatch to one of sign alone.
func Fit(declared *Type, start int, t *datatype.Type, count int) (found *Mismatch) {
	declared = declared.Element()
	if declared.Size == 0 || declared.Kind == Opaque || declared.Kind == Char || declared.Kind == Union {
		return nil
	}
	budget := maxEntries
	for stretch := range t.Stretches(count) {
		// Past one value of the declared type, a stretch only repeats itself.
		for i := range min(stretch.N, declared.Size, maxEntries) {
			e := datatype.Entry{
				Basic: stretch.Basic, Disp: stretch.Disp + i*stretch.Basic.Size, N: 1, Element: stretch.Element,
			}
			m := fitElement(declared, start+e.Disp, e.Basic)
			if m == nil || m.SignOnly && found != nil {
				continue
			}
			m.Declared, m.Start, m.Entry, found = declared, start, e, m
			if !m.SignOnly {
				return m
			}
		}
		budget -= min(stretch.N, declared.Size)
		if budget <= 0 {
			break
		}
	}
	return found
}

func fitElement(declared *Type, offset int, basic *datatype.Type) *Mismatch {
	kind, size := kindOf(basic), basic.Size
	if kind == Complex { // which is two reals
		half := &datatype.Type{Repr: datatype.Real, Size: size / 2}
		if m := fitElement(declared, offset, half); m != nil {
			return m
		}
		return fitElement(declared, offset+size/2, half)
	}
	if kind == Opaque || basic == datatype.Packed || offset < 0 {
		return nil
	}
	if kind == Real && size == 2 {
		return nil // halves are often kept in integers
	}
	on, within, member := declared.scalarAt(offset % declared.Size)
	if on == nil {
		return &Mismatch{}
	}
	onKind, onSize := on.Kind, on.Size
	if onKind == Complex {
		onKind, onSize = Real, onSize/2
		within %= onSize
	}
	aligned := within == 0 && size == onSize
	switch {
	case onKind == Opaque || onKind == Char || onKind == Union:
		return nil
	case aligned && kind == Real && onKind == Real && basic.Encoding != nil && on.isEncodedOtherThan(basic):
		return &Mismatch{On: on, Member: member}
	case aligned && (kind == onKind || isInteger(kind) && isInteger(onKind) && (kind == Enum || onKind == Enum)):
		return nil
	case aligned && isInteger(kind) && onKind == Pointer && !isTable(declared, basic):
		return nil // an address, as a number
	}
	return &Mismatch{
		On: on, Member: member, Inside: within != 0, SignOnly: aligned && isInteger(kind) && isInteger(onKind),
	}
}

// isEncodedOtherThan tells a long double from a quadruple, which have one size. A recording knows only their names.
func (t *Type) isEncodedOtherThan(basic *datatype.Type) bool {
	return t.Kind == Real && (t.Quad || t.Name == "long double") && t.Predefined().Encoding != basic.Encoding
}

func isInteger(k Kind) bool { return k == Signed || k == Unsigned || k == Enum }

// isTable reports whether pointers are being taken for the numbers that they point to.
func isTable(declared *Type, basic *datatype.Type) bool {
	if declared.Kind != Pointer || basic.Category != datatype.CInteger {
		return false
	}
	row := declared.Pointee()
	return row.Kind == kindOf(basic) && row.Size == basic.Size
}

// scalarAt returns the scalar, union or opaque part that has a byte, and how far into it that is; or nil for padding.
func (t *Type) scalarAt(offset int) (scalar *Type, within int, member string) {
	switch {
	case t.Kind == Array && t.Elem.Size > 0:
		scalar, within, member = t.Elem.scalarAt(offset % t.Elem.Size)
		if t.Fortran {
			return scalar, within, member
		}
		return scalar, within, fmt.Sprintf("[%d]%s", offset/t.Elem.Size, member)
	case t.Kind == Array:
		return Void, 0, ""
	case t.Kind != Struct:
		return t, offset, ""
	}
	for _, f := range t.Fields {
		if offset < f.Offset || offset >= f.Offset+f.Type.Size {
			continue
		}
		if f.Bits > 0 {
			return Void, 0, ""
		}
		scalar, within, member = f.Type.scalarAt(offset - f.Offset)
		if f.Name != "" {
			member = "." + f.Name + member
		}
		if scalar != nil { // else the padding of a base class may hold a later member
			return scalar, within, member
		}
	}
	return nil, 0, ""
}

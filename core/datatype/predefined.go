package datatype

import "strings"

// Repr is how a basic type's bytes stand for a value.
type Repr uint8

// The representations. Sizes are those of 64-bit Linux on every host.
const (
	Opaque Repr = iota
	Signed
	Unsigned
	Real
	Complex // two Reals
	Pair    // a value and an index, for MPI_MINLOC and MPI_MAXLOC
)

// Category is a group of types that allow the same reductions (MPI 4.1, section 6.9.2).
type Category uint8

// The categories, as bits.
const (
	CInteger     Category = 1 << iota
	OtherInteger          // Fortran's integers and the multi-language types
	Floating
	Logical
	Imaginary
	Bits
	Located
	Text
)

// Predefined lists the predefined types.
var Predefined []*Type

func basic(name string, size int, repr Repr, category Category) *Type {
	t := &Type{
		Combiner: Named, Name: FullName(name), Repr: repr, Category: category, external: size,
		Size: size, Elements: 1, UB: size, TrueUB: size, hi: size, Align: size, hasData: true,
		unit: &unit{length: 1},
	}
	if repr == Complex {
		t.Align /= 2
	}
	t.Base, t.leaf = t, t
	Predefined = append(Predefined, t)
	return t
}

func (t *Type) externally(size int) *Type {
	t.external = size
	return t
}

func marker(name string) *Type {
	t := &Type{Combiner: Named, Name: "MPI_" + name, Align: 1, StickyLB: name == "LB", StickyUB: name == "UB"}
	Predefined = append(Predefined, t)
	return t
}

func pair(name string, value, index *Type) *Type {
	b := blocks{n: 2, stride: 1, each: 1, disps: []int{0, max(value.Size, index.Align)}, kids: []*Type{value, index}}
	t := &Type{Combiner: Named, Name: "MPI_" + name, Repr: Pair, Category: Located, blocks: b}
	_ = Standard.measure(t) // two small elements cannot overflow
	t.Base = t
	Predefined = append(Predefined, t)
	return t
}

// Members returns the two halves of a pair type, and the offset of the second.
func (t *Type) Members() (value, index *Type, offset int) {
	return t.blocks.kids[0], t.blocks.kids[1], t.blocks.disps[1]
}

// The predefined types. Those without a Go name are found in Predefined.
var (
	Char       = basic("CHAR", 1, Signed, Text)
	Short      = basic("SHORT", 2, Signed, CInteger)
	Int        = basic("INT", 4, Signed, CInteger)
	Long       = basic("LONG", 8, Signed, CInteger).externally(4)
	Float      = basic("FLOAT", 4, Real, Floating)
	Double     = basic("DOUBLE", 8, Real, Floating)
	LongDouble = basic("LONG_DOUBLE", 16, Real, Floating).encoded(longDouble)
	Byte       = basic("BYTE", 1, Unsigned, Bits)
	Packed     = basic("PACKED", 1, Unsigned, 0)
	Bool       = basic("C_BOOL", 1, Unsigned, Logical)
	integer    = basic("INTEGER", 4, Signed, OtherInteger)
	single     = basic("REAL", 4, Real, Floating)
	double     = basic("DOUBLE_PRECISION", 8, Real, Floating)
	_          = basic("SIGNED_CHAR", 1, Signed, CInteger)
	_          = basic("UNSIGNED_CHAR", 1, Unsigned, CInteger)
	_          = basic("UNSIGNED_SHORT", 2, Unsigned, CInteger)
	_          = basic("UNSIGNED", 4, Unsigned, CInteger)
	_          = basic("UNSIGNED_LONG", 8, Unsigned, CInteger).externally(4)
	_          = basic("LONG_LONG_INT", 8, Signed, CInteger)
	_          = basic("UNSIGNED_LONG_LONG", 8, Unsigned, CInteger)
	_          = basic("WCHAR", 4, Unsigned, Text).externally(2)
	_          = basic("INT8_T", 1, Signed, CInteger)
	_          = basic("INT16_T", 2, Signed, CInteger)
	_          = basic("INT32_T", 4, Signed, CInteger)
	_          = basic("INT64_T", 8, Signed, CInteger)
	_          = basic("UINT8_T", 1, Unsigned, CInteger)
	_          = basic("UINT16_T", 2, Unsigned, CInteger)
	_          = basic("UINT32_T", 4, Unsigned, CInteger)
	_          = basic("UINT64_T", 8, Unsigned, CInteger)
	_          = basic("AINT", 8, Signed, OtherInteger)
	_          = basic("OFFSET", 8, Signed, OtherInteger)
	_          = basic("COUNT", 8, Signed, OtherInteger)
	_          = basic("C_COMPLEX", 8, Complex, Imaginary)
	_          = basic("C_DOUBLE_COMPLEX", 16, Complex, Imaginary)
	_          = basic("C_LONG_DOUBLE_COMPLEX", 32, Complex, Imaginary).encoded(longDouble)
	_          = basic("CXX_FLOAT_COMPLEX", 8, Complex, Imaginary)
	_          = basic("CXX_DOUBLE_COMPLEX", 16, Complex, Imaginary)
	_          = basic("CXX_LONG_DOUBLE_COMPLEX", 32, Complex, Imaginary).encoded(longDouble)
	_          = basic("CXX_BOOL", 1, Unsigned, Logical)
	_          = basic("CHARACTER", 1, Signed, Text)
	_          = basic("LOGICAL", 4, Unsigned, Logical)
	_          = basic("COMPLEX", 8, Complex, Imaginary)
	_          = basic("DOUBLE_COMPLEX", 16, Complex, Imaginary)
	_          = basic("INTEGER1", 1, Signed, OtherInteger)
	_          = basic("INTEGER2", 2, Signed, OtherInteger)
	_          = basic("INTEGER4", 4, Signed, OtherInteger)
	_          = basic("INTEGER8", 8, Signed, OtherInteger)
	_          = basic("REAL4", 4, Real, Floating)
	_          = basic("REAL8", 8, Real, Floating)
	_          = basic("COMPLEX8", 8, Complex, Imaginary)
	_          = basic("COMPLEX16", 16, Complex, Imaginary)
	_          = basic("INTEGER16", 16, Opaque, OtherInteger)
	Real16     = basic("REAL16", 16, Real, Floating).encoded(binary128)
	Complex32  = basic("COMPLEX32", 32, Complex, Imaginary).encoded(binary128)
	_          = basic("LOGICAL1", 1, Unsigned, Logical)
	_          = basic("LOGICAL2", 2, Unsigned, Logical)
	_          = basic("LOGICAL4", 4, Unsigned, Logical)
	_          = basic("LOGICAL8", 8, Unsigned, Logical)
	_          = basic("LOGICAL16", 16, Opaque, Logical)
	_          = basic("REAL2", 2, Real, Floating).encoded(binary16)
	_          = basic("MPIX_C_FLOAT16", 2, Real, Floating).encoded(binary16) // MPICH's own, which mpi4py uses
	_          = basic("COMPLEX4", 4, Complex, Imaginary).encoded(binary16)
	_          = pair("FLOAT_INT", Float, Int)
	_          = pair("DOUBLE_INT", Double, Int)
	_          = pair("LONG_INT", Long, Int)
	_          = pair("SHORT_INT", Short, Int)
	_          = pair("2INT", Int, Int)
	_          = pair("LONG_DOUBLE_INT", LongDouble, Int)
	_          = pair("2INTEGER", integer, integer)
	_          = pair("2REAL", single, single)
	_          = pair("2DOUBLE_PRECISION", double, double)
	_          = marker("LB")
	_          = marker("UB")
)

func (t *Type) encoded(e *Encoding) *Type {
	t.Encoding = e
	return t
}

// FullName puts MPI_ before a name, unless it is that of an extension.
func FullName(name string) string {
	if strings.HasPrefix(name, "MPIX_") {
		return name
	}
	return "MPI_" + name
}

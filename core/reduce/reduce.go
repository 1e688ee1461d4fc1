// Package reduce holds the arithmetic of MPI's predefined operations.
package reduce

import (
	"cmp"
	"runtime"
	"unsafe"

	"github.com/mpish/mpish/core/datatype"
)

// Op is a predefined operation.
type Op uint8

// The operations of MPI 4.1, sections 6.9.2 and 12.3.4.
const (
	Max Op = iota + 1
	Min
	Sum
	Prod
	Land
	Band
	Lor
	Bor
	Lxor
	Bxor
	Minloc
	Maxloc
	Replace
	NoOp
)

var names = [...]string{
	"", "MAX", "MIN", "SUM", "PROD", "LAND", "BAND", "LOR", "BOR", "LXOR", "BXOR", "MINLOC", "MAXLOC",
	"REPLACE", "NO_OP",
}

func (op Op) String() string { return "MPI_" + names[op] }

// Domain returns the categories of type that the operation is defined on, and their description.
func (op Op) Domain() (datatype.Category, string) {
	const integers = datatype.CInteger | datatype.OtherInteger
	switch op {
	case Max, Min:
		return integers | datatype.Floating, "an integer or floating-point type"
	case Sum, Prod:
		return integers | datatype.Floating | datatype.Imaginary, "an integer, floating-point or complex type"
	case Land, Lor, Lxor:
		return datatype.CInteger | datatype.Logical, "a C integer or logical type"
	case Band, Bor, Bxor:
		return integers | datatype.Bits, "an integer type or MPI_BYTE"
	}
	return datatype.Located, "a pair type such as MPI_DOUBLE_INT"
}

const charIsUnsigned = runtime.GOOS == "linux" && runtime.GOARCH == "arm64"

// Tolerates reports whether MPICH or Open MPI computes the operation on a type outside its Domain.
func (op Op) Tolerates(t *datatype.Type) bool {
	domain, _ := op.Domain()
	integral := t.Category&(datatype.OtherInteger|datatype.Bits) != 0 || t.Category == datatype.Text && t.Size == 1
	return integral && domain&datatype.CInteger != 0
}

// Apply sets inout[i] = in[i] op inout[i], on packed elements of a predefined type.
func (op Op) Apply(t *datatype.Type, in, inout []byte) {
	switch {
	case op == NoOp || len(in) == 0:
	case op == Replace:
		copy(inout, in)
	case t.Repr == datatype.Pair:
		op.located(t, in, inout)
	case t.Encoding != nil || t.Repr == datatype.Opaque:
		for i := 0; i < len(in); i += t.Size {
			op.emulate(t, in[i:i+t.Size], inout[i:i+t.Size])
		}
	case t.Repr == datatype.Real && t.Size == 4:
		ordered(op, view[float32](in), view[float32](inout))
	case t.Repr == datatype.Real && t.Size == 8:
		ordered(op, view[float64](in), view[float64](inout))
	case t.Repr == datatype.Complex && t.Size == 8:
		arithmetic(op, view[complex64](in), view[complex64](inout))
	case t.Repr == datatype.Complex && t.Size == 16:
		arithmetic(op, view[complex128](in), view[complex128](inout))
	case t == datatype.Char && charIsUnsigned:
		integral(op, view[uint8](in), view[uint8](inout))
	case t.Size == 1:
		sized[int8, uint8](op, t, in, inout)
	case t.Size == 2:
		sized[int16, uint16](op, t, in, inout)
	case t.Size == 4:
		sized[int32, uint32](op, t, in, inout)
	default:
		sized[int64, uint64](op, t, in, inout)
	}
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type scalar interface{ integer | float32 | float64 }

type number interface {
	scalar | complex64 | complex128
}

func view[T number](b []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(b)/int(unsafe.Sizeof(zero)))
}

func sized[S, U integer](op Op, t *datatype.Type, in, inout []byte) {
	if t.Repr == datatype.Signed {
		integral(op, view[S](in), view[S](inout))
	} else {
		integral(op, view[U](in), view[U](inout))
	}
}

func arithmetic[T number](op Op, in, inout []T) {
	for i, v := range in {
		if op == Sum {
			inout[i] += v
		} else {
			inout[i] *= v
		}
	}
}

func ordered[T scalar](op Op, in, inout []T) {
	if op != Max && op != Min {
		arithmetic(op, in, inout)
		return
	}
	for i, v := range in {
		if op == Max && v > inout[i] || op == Min && v < inout[i] {
			inout[i] = v
		}
	}
}

func integral[T integer](op Op, in, inout []T) {
	if op <= Prod {
		ordered(op, in, inout)
		return
	}
	for i, a := range in {
		b := inout[i]
		if op == Land || op == Lor || op == Lxor {
			a, b = truth(a), truth(b)
		}
		switch op {
		case Land, Band:
			inout[i] = a & b
		case Lor, Bor:
			inout[i] = a | b
		default:
			inout[i] = a ^ b
		}
	}
}

func truth[T integer](v T) T {
	if v != 0 {
		return 1
	}
	return 0
}

func compare(t *datatype.Type, a, b []byte) int {
	if t.Repr != datatype.Real {
		return cmp.Compare(t.Int(a), t.Int(b))
	}
	if t.Encoding != nil {
		if x, y := t.Encoding.Load(a), t.Encoding.Load(b); x != nil && y != nil {
			return x.Cmp(y)
		}
	}
	return cmp.Compare(t.Real(a[:t.Size]), t.Real(b[:t.Size]))
}

// located keeps the better value, and of equal values the lower index.
func (op Op) located(t *datatype.Type, in, inout []byte) {
	value, index, _ := t.Members()
	for i := 0; i < len(in); i += t.Size {
		a, b := in[i:i+t.Size], inout[i:i+t.Size]
		order := compare(value, a, b)
		if op == Maxloc {
			order = -order
		}
		if cmp.Or(order, compare(index, a[value.Size:], b[value.Size:])) < 0 {
			copy(b, a)
		}
	}
}

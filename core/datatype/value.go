package datatype

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
)

var little = binary.LittleEndian

// Int reads an element of an integer type. An unsigned one keeps its bits.
func (t *Type) Int(b []byte) int64 {
	var word [8]byte
	copy(word[:], b[:t.Size])
	v := int64(little.Uint64(word[:]))
	if t.Repr == Signed {
		spare := 64 - 8*t.Size
		return v << spare >> spare
	}
	return v
}

// SetInt writes the low bits of v to an element of an integer type.
func (t *Type) SetInt(b []byte, v int64) {
	var word [8]byte
	little.PutUint64(word[:], uint64(v))
	copy(b[:t.Size], word[:])
}

// Real reads the number that fills b: an element of a floating-point type, or half a complex one.
func (t *Type) Real(b []byte) float64 {
	switch {
	case t.Encoding == nil && len(b) == 4:
		return float64(math.Float32frombits(little.Uint32(b)))
	case t.Encoding == nil:
		return math.Float64frombits(little.Uint64(b))
	}
	x := t.Encoding.Load(b)
	if x == nil {
		return math.NaN()
	}
	v, _ := x.Float64()
	return v
}

// SetReal is the reverse of Real.
func (t *Type) SetReal(b []byte, v float64) {
	switch {
	case t.Encoding == nil && len(b) == 4:
		little.PutUint32(b, math.Float32bits(float32(v)))
	case t.Encoding == nil:
		little.PutUint64(b, math.Float64bits(v))
	case math.IsNaN(v):
		t.Encoding.Store(b, nil)
	default:
		t.Encoding.Store(b, big.NewFloat(v))
	}
}

// Format writes the element of a basic type that b starts with.
func (t *Type) Format(b []byte) string {
	b = b[:t.Size]
	number := func(b []byte) string { return strconv.FormatFloat(t.Real(b), 'g', 6, 64) }
	switch {
	case t.Category == Text && t.Int(b) >= ' ' && t.Int(b) < 0x7f:
		return "'" + string(rune(b[0])) + "'"
	case t.Repr == Signed:
		return strconv.FormatInt(t.Int(b), 10)
	case t.Repr == Unsigned:
		return strconv.FormatUint(uint64(t.Int(b)), 10)
	case t.Repr == Real:
		return number(b)
	case t.Repr == Complex:
		return "(" + number(b[:t.Size/2]) + "," + number(b[t.Size/2:]) + ")"
	}
	return "0x" + LoadBits(b).Text(16)
}

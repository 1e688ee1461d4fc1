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

// LoadReal reads a floating-point number that fills b.
func LoadReal(b []byte) float64 {
	switch len(b) {
	case 4:
		return float64(math.Float32frombits(little.Uint32(b)))
	case 8:
		return math.Float64frombits(little.Uint64(b))
	}
	x := LoadExtended(b)
	if x == nil {
		return math.NaN()
	}
	v, _ := x.Float64()
	return v
}

// StoreReal writes a floating-point number that fills b.
func StoreReal(b []byte, v float64) {
	switch {
	case len(b) == 4:
		little.PutUint32(b, math.Float32bits(float32(v)))
	case len(b) == 8:
		little.PutUint64(b, math.Float64bits(v))
	case math.IsNaN(v):
		StoreExtended(b, nil)
	default:
		StoreExtended(b, big.NewFloat(v))
	}
}

// x87's format: a 64-bit mantissa with its leading one, then sign and exponent.
const (
	extendedBias = 16383
	extendedTop  = 0x7fff
	extendedSign = 0x8000
)

// LoadExtended reads a long double exactly. NaN is nil.
func LoadExtended(b []byte) *big.Float {
	mantissa, head := little.Uint64(b), little.Uint16(b[8:])
	x := new(big.Float).SetUint64(mantissa)
	switch exponent := int(head & extendedTop); {
	case exponent != extendedTop:
		x.SetMantExp(x, max(exponent, 1)-extendedBias-63)
	case mantissa<<1 == 0:
		x.SetInf(false)
	default:
		return nil
	}
	if head&extendedSign != 0 {
		x.Neg(x)
	}
	return x
}

// StoreExtended writes a long double. NaN is nil.
func StoreExtended(b []byte, x *big.Float) {
	var mantissa uint64
	var head uint16
	switch {
	case x == nil:
		mantissa, head = 3<<62, extendedTop
	case x.IsInf() || x.MantExp(nil)-1+extendedBias >= extendedTop:
		mantissa, head = 1<<63, extendedTop
	case x.Sign() != 0:
		exponent := x.MantExp(nil) - 1 + extendedBias
		scaled := new(big.Float).SetMantExp(x, 63+extendedBias-max(exponent, 1))
		mantissa, _ = scaled.Abs(scaled).Uint64()
		head = uint16(max(exponent, 0))
	}
	if x != nil && x.Signbit() {
		head |= extendedSign
	}
	clear(b)
	little.PutUint64(b, mantissa)
	little.PutUint16(b[8:], head)
}

// Format writes the element of a basic type that b starts with.
func (t *Type) Format(b []byte) string {
	b = b[:t.Size]
	number := func(b []byte) string { return strconv.FormatFloat(LoadReal(b), 'g', 6, 64) }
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
	return "0x" + new(big.Int).SetBytes(b).Text(16)
}

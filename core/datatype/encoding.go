package datatype

import (
	"math/big"
	"runtime"
	"slices"
)

// Encoding is a floating-point layout that Go lacks: from the lowest bit, a mantissa, an exponent and a sign.
type Encoding struct {
	Precision    int // bits of the mantissa, with its leading one
	mantissaBits int // that are stored
	exponentBits int
}

var (
	binary16  = &Encoding{Precision: 11, mantissaBits: 10, exponentBits: 5}
	x87       = &Encoding{Precision: 64, mantissaBits: 64, exponentBits: 15}
	binary128 = &Encoding{Precision: 113, mantissaBits: 112, exponentBits: 15}
)

// longDouble is the one that compiled programs have here. Where none can run, it is x86-64's.
var longDouble = func() *Encoding {
	if runtime.GOOS == "linux" && runtime.GOARCH == "arm64" {
		return binary128
	}
	return x87
}()

func (e *Encoding) signBit() int { return e.mantissaBits + e.exponentBits }
func (e *Encoding) size() int    { return (e.signBit() + 1) / 8 }
func (e *Encoding) top() int     { return 1<<e.exponentBits - 1 } // the exponent of infinity and NaN

// scale returns the power of two that the mantissa's lowest bit has at a stored exponent.
func (e *Encoding) scale(exponent int) int { return max(exponent, 1) - e.top()/2 - (e.Precision - 1) }

// LoadBits reads bytes as an unsigned number.
func LoadBits(b []byte) *big.Int {
	digits := slices.Clone(b)
	slices.Reverse(digits)
	return new(big.Int).SetBytes(digits)
}

// StoreBits fills b with the low bits of a number, in two's complement.
func StoreBits(b []byte, n *big.Int) {
	slices.Reverse(lowBits(n, 8*len(b)).FillBytes(b))
}

func lowBits(n *big.Int, bits int) *big.Int {
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	return modulus.Mod(n, modulus)
}

// Load reads a number exactly. NaN is nil.
func (e *Encoding) Load(b []byte) *big.Float {
	bits := LoadBits(b[:e.size()])
	mantissa, leading := lowBits(bits, e.mantissaBits), e.Precision-1
	exponent := int(new(big.Int).Rsh(bits, uint(e.mantissaBits)).Int64()) & e.top()
	x := new(big.Float).SetPrec(uint(e.Precision))
	switch exponent {
	case e.top():
		mantissa.SetBit(mantissa, leading, 0)
		if mantissa.Sign() != 0 {
			return nil
		}
		x.SetInf(false)
	case 0:
		x.SetMantExp(x.SetInt(mantissa), e.scale(0))
	default:
		mantissa.SetBit(mantissa, leading, 1)
		x.SetMantExp(x.SetInt(mantissa), e.scale(exponent))
	}
	if bits.Bit(e.signBit()) != 0 {
		x.Neg(x)
	}
	return x
}

// Store fills b with the nearest number. NaN is nil.
func (e *Encoding) Store(b []byte, x *big.Float) {
	mantissa, exponent, leading := new(big.Int), e.top(), e.Precision-1
	if x != nil && !x.IsInf() {
		mantissa, exponent = e.round(x)
	}
	switch {
	case x == nil:
		mantissa.Lsh(big.NewInt(3), uint(leading-1))
	case exponent >= e.top():
		mantissa.Lsh(big.NewInt(1), uint(leading))
		exponent = e.top()
	}
	bits := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(e.mantissaBits))
	bits.Or(bits, lowBits(mantissa, e.mantissaBits))
	if x != nil && x.Signbit() {
		bits.SetBit(bits, e.signBit(), 1)
	}
	StoreBits(b, bits)
}

// round returns the fields of a finite number. A tie goes to the even mantissa.
func (e *Encoding) round(x *big.Float) (mantissa *big.Int, exponent int) {
	exponent = max(1, x.MantExp(nil)-1+e.top()/2)
	scaled := new(big.Float).SetMantExp(x, -e.scale(exponent))
	mantissa, _ = scaled.Abs(scaled).Int(nil)
	rest := scaled.Sub(scaled, new(big.Float).SetInt(mantissa)).Cmp(big.NewFloat(0.5))
	if rest > 0 || rest == 0 && mantissa.Bit(0) == 1 {
		mantissa.Add(mantissa, big.NewInt(1))
	}
	switch {
	case mantissa.BitLen() > e.Precision:
		return mantissa.Rsh(mantissa, 1), exponent + 1
	case mantissa.BitLen() < e.Precision:
		return mantissa, 0
	}
	return mantissa, exponent
}

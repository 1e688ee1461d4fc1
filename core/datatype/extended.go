package datatype

import (
	"math/big"
	"runtime"
	"slices"
)

// extendedFormat is a layout of C's long double: from the lowest bit, a
// mantissa, 15 bits of exponent and a sign.
type extendedFormat struct {
	precision    int // bits of the mantissa, with its leading one
	mantissaBits int // that are stored
}

var (
	x87       = extendedFormat{precision: 64, mantissaBits: 64}
	binary128 = extendedFormat{precision: 113, mantissaBits: 112}
)

// hostExtended is the format that compiled programs have here. Where none can run, it is x86-64's.
var hostExtended = func() extendedFormat {
	if runtime.GOOS == "linux" && runtime.GOARCH == "arm64" {
		return binary128
	}
	return x87
}()

const (
	extendedBias = 16383
	extendedTop  = 0x7fff
	extendedSign = 0x8000
)

// ExtendedPrecision returns the bits of a long double's mantissa.
func ExtendedPrecision() uint { return uint(hostExtended.precision) }

// LoadExtended reads a long double exactly. NaN is nil.
func LoadExtended(b []byte) *big.Float { return hostExtended.load(b) }

// StoreExtended writes a long double. NaN is nil.
func StoreExtended(b []byte, x *big.Float) { hostExtended.store(b, x) }

func (f extendedFormat) load(b []byte) *big.Float {
	digits := slices.Clone(b[:f.mantissaBits/8])
	slices.Reverse(digits)
	mantissa, head := new(big.Int).SetBytes(digits), little.Uint16(b[f.mantissaBits/8:])
	leading, exponent := f.precision-1, int(head&extendedTop)
	x := new(big.Float).SetPrec(uint(f.precision))
	switch exponent {
	case extendedTop:
		mantissa.SetBit(mantissa, leading, 0)
		if mantissa.Sign() != 0 {
			return nil
		}
		x.SetInf(false)
	case 0:
		x.SetMantExp(x.SetInt(mantissa), 1-extendedBias-leading)
	default:
		mantissa.SetBit(mantissa, leading, 1)
		x.SetMantExp(x.SetInt(mantissa), exponent-extendedBias-leading)
	}
	if head&extendedSign != 0 {
		x.Neg(x)
	}
	return x
}

func (f extendedFormat) store(b []byte, x *big.Float) {
	mantissa, leading := new(big.Int), f.precision-1
	var head uint16
	switch {
	case x == nil:
		mantissa.Lsh(big.NewInt(3), uint(leading-1))
		head = extendedTop
	case x.IsInf() || x.MantExp(nil)-1+extendedBias >= extendedTop:
		mantissa.SetBit(mantissa, leading, 1)
		head = extendedTop
	case x.Sign() != 0:
		exponent := x.MantExp(nil) - 1 + extendedBias
		scaled := new(big.Float).SetMantExp(x, leading+extendedBias-max(exponent, 1))
		scaled.Abs(scaled).Int(mantissa)
		head = uint16(max(exponent, 0))
	}
	if x != nil && x.Signbit() {
		head |= extendedSign
	}
	clear(b)
	mantissa.SetBit(mantissa, f.mantissaBits, 0) // a leading one that the format implies
	slices.Reverse(mantissa.FillBytes(b[:f.mantissaBits/8]))
	little.PutUint16(b[f.mantissaBits/8:], head)
}

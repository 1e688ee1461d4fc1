package reduce

import (
	"math/big"

	"github.com/mpish/mpish/core/datatype"
)

// emulate combines one element of a type that Go has no arithmetic for, at its own precision.
func (op Op) emulate(t *datatype.Type, in, inout []byte) {
	e := t.Encoding
	switch {
	case e == nil:
		datatype.StoreBits(inout, op.wideInteger(loadSigned(in), loadSigned(inout)))
	case op == Max || op == Min:
		if order := compare(t, in, inout); op == Max && order > 0 || op == Min && order < 0 {
			copy(inout, in)
		}
	case t.Repr == datatype.Real:
		// With so many bits, Store rounds as if it had the exact result, also to a subnormal.
		e.Store(inout, op.rounded(2*e.Precision+2, e.Load(in), e.Load(inout)))
	default:
		half, bits := t.Size/2, e.Precision
		a, ai, b, bi := e.Load(in), e.Load(in[half:]), e.Load(inout), e.Load(inout[half:])
		re, im := op.rounded(bits, a, b), op.rounded(bits, ai, bi)
		if op == Prod {
			re = Sum.rounded(bits, re, Prod.rounded(bits, im, big.NewFloat(-1)))
			im = Sum.rounded(bits, Prod.rounded(bits, a, bi), Prod.rounded(bits, ai, b))
		}
		e.Store(inout[:half], re)
		e.Store(inout[half:], im)
	}
}

// rounded adds or multiplies. NaN is nil.
func (op Op) rounded(bits int, a, b *big.Float) *big.Float {
	switch z := new(big.Float).SetPrec(uint(bits)); {
	case a == nil || b == nil:
	case op == Sum && (!a.IsInf() || !b.IsInf() || a.Sign() == b.Sign()):
		return z.Add(a, b)
	case op == Prod && (!a.IsInf() && !b.IsInf() || a.Sign()*b.Sign() != 0):
		return z.Mul(a, b)
	}
	return nil
}

func loadSigned(b []byte) *big.Int {
	n := datatype.LoadBits(b)
	if n.BitLen() == 8*len(b) {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}

func (op Op) wideInteger(a, b *big.Int) *big.Int {
	if op == Land || op == Lor || op == Lxor {
		a.SetInt64(truth(int64(a.Sign())))
		b.SetInt64(truth(int64(b.Sign())))
	}
	switch op {
	case Sum:
		return b.Add(a, b)
	case Prod:
		return b.Mul(a, b)
	case Land, Band:
		return b.And(a, b)
	case Lor, Bor:
		return b.Or(a, b)
	case Lxor, Bxor:
		return b.Xor(a, b)
	}
	if order := a.Cmp(b); op == Max && order > 0 || op == Min && order < 0 {
		return a
	}
	return b
}

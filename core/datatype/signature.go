package datatype

import (
	"math/bits"
	"sort"
)

// signature is a polynomial hash, modulo 2^61−1, of a sequence of basic types.
// Hashes concatenate and repeat without the sequence, so differently built
// types compare in the time that their constructor trees take to read.
type signature struct{ hash, power uint64 }

const (
	signatureBase  = 0x1b873593cc9e2d51
	signaturePrime = 1<<61 - 1
)

var emptySignature = signature{0, 1}

func mulMod(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return ((hi<<3 | lo>>61) + lo&signaturePrime) % signaturePrime
}

func (s signature) then(next signature) signature {
	return signature{(mulMod(s.hash, next.power) + next.hash) % signaturePrime, mulMod(s.power, next.power)}
}

func (s signature) times(n int) signature {
	sum := emptySignature
	for ; n > 0; n, s = n>>1, s.then(s) {
		if n&1 == 1 {
			sum = sum.then(s)
		}
	}
	return sum
}

// prefix describes the start of the endless repetition of a type.
type prefix struct {
	bytes, elements int
	sig             signature
	next            *Type // the basic type that follows
}

// prefix takes as many whole basic elements as fit in limit, which counts
// whatever unit returns for a type.
func (t *Type) prefix(limit int, unit func(*Type) int) prefix {
	p := prefix{sig: emptySignature}
	take := func(kid *Type, most int) int {
		n := min(most, limit/unit(kid))
		p.bytes, p.elements, p.sig = p.bytes+n*kid.Size, p.elements+n*kid.Elements, p.sig.then(kid.sig.times(n))
		limit -= n * unit(kid)
		return n
	}
	for t.Size > 0 {
		if t.leaf != nil {
			t = t.leaf
		}
		if take(t, limit); t.IsBasic() {
			p.next = t
			break
		}
		b := &t.blocks
		if len(b.kids) == 1 {
			t = b.kids[0]
			continue
		}
		for i := range b.n {
			if _, length, kid := b.at(i); kid.Size > 0 && take(kid, length) < length {
				t = kid
				break
			}
		}
	}
	return p
}

func inElements(t *Type) int { return t.Elements }

// ElementsIn counts the basic elements in so many packed bytes; whole is false
// if the bytes end inside one.
func (t *Type) ElementsIn(bytes int) (n int, whole bool) {
	p := t.prefix(bytes, func(t *Type) int { return t.Size })
	return p.elements, p.bytes == bytes
}

// BytesIn returns the packed size of the first so many basic elements.
func (t *Type) BytesIn(elements int) int { return t.prefix(elements, inElements).bytes }

// ElementAt returns the type of basic element i.
func (t *Type) ElementAt(i int) *Type { return t.prefix(i, inElements).next }

// Mismatch returns the first basic element at which two signatures differ, as
// far as both go, or -1. MPI_PACKED matches everything (MPI 4.1, section 5.2).
func Mismatch(a *Type, acount int, b *Type, bcount int) int {
	n := min(a.Elements*acount, b.Elements*bcount)
	if n == 0 || a.sig == b.sig || a.leaf == Packed || b.leaf == Packed || a.leaf != nil && a.leaf == b.leaf {
		return -1
	}
	differ := func(i int) bool { return a.prefix(i+1, inElements).sig != b.prefix(i+1, inElements).sig }
	if !differ(n - 1) {
		return -1
	}
	return sort.Search(n, differ)
}

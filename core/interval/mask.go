package interval

import (
	"iter"
	"math/bits"
	"slices"
)

// Mask is a set of addresses, with a bit for each from Base on. That is a multiple of 64.
type Mask struct {
	Base  int
	Words []uint64
}

// End is just past the last address that it has room for.
func (m *Mask) End() int { return m.Base + 64*len(m.Words) }

// next returns the first address from one on that is in the set, or with flip all ones that is not; or End.
func (m *Mask) next(from int, flip uint64) int {
	for at := max(0, from-m.Base); at < 64*len(m.Words); at += 64 - at%64 {
		if word := (m.Words[at/64] ^ flip) >> (at % 64); word != 0 {
			return m.Base + at + bits.TrailingZeros64(word)
		}
	}
	return m.End()
}

// Runs lists the set as ranges, in order.
func (m *Mask) Runs() iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for lo := m.next(m.Base, 0); lo < m.End(); {
			hi := m.next(lo, ^uint64(0))
			if !yield(lo, hi) {
				return
			}
			lo = m.next(hi, 0)
		}
	}
}

// Meets reports whether it has any address from lo up to hi.
func (m *Mask) Meets(lo, hi int) bool {
	part := Mask{m.Base, m.Words[:max(0, min(len(m.Words), (hi-m.Base+63)/64))]}
	return part.next(lo, 0) < min(hi, part.End())
}

// Fills reports whether it has all addresses from lo up to hi, which lie within it.
func (m *Mask) Fills(lo, hi int) bool { return m.next(lo, ^uint64(0)) >= hi }

// common returns the words of two masks that stand for the same addresses.
func common(a, b *Mask) (x, y []uint64) {
	lo, hi := max(a.Base, b.Base), min(a.End(), b.End())
	if lo >= hi {
		return nil, nil
	}
	return a.Words[(lo-a.Base)/64 : (hi-a.Base)/64], b.Words[(lo-b.Base)/64 : (hi-b.Base)/64]
}

// Intersects reports whether two masks share an address.
func (m *Mask) Intersects(other *Mask) bool {
	x, y := common(m, other)
	for i := range x {
		if x[i]&y[i] != 0 {
			return true
		}
	}
	return false
}

// Subtract takes another's addresses out, and reports whether any are left.
func (m *Mask) Subtract(other *Mask) bool {
	x, y := common(m, other)
	for i := range x {
		x[i] &^= y[i]
	}
	return m.next(m.Base, 0) < m.End()
}

// Clone returns a copy.
func (m *Mask) Clone() *Mask { return &Mask{m.Base, slices.Clone(m.Words)} }

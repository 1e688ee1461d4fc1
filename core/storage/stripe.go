package storage

import (
	"iter"

	"github.com/mpish/mpish/core/datatype"
)

// Stripe is Count runs of one length, which start Stride bytes apart. A view mostly has few of them.
type Stripe struct {
	datatype.Run  // the first
	Stride, Count int
}

func single(run datatype.Run) Stripe { return Stripe{run, run.Length, 1} }

// Stripes lists the same bytes as some runs.
func Stripes(runs iter.Seq[datatype.Run]) iter.Seq[Stripe] {
	return func(yield func(Stripe) bool) {
		var s Stripe
		for run := range runs {
			step := run.Offset - s.Offset
			switch {
			case s.Count == 1 && step == s.Length:
				s = single(datatype.Run{Offset: s.Offset, Length: s.Length + run.Length})
			case s.Count == 1 && step > s.Length && run.Length == s.Length:
				s.Stride, s.Count = step, 2
			case s.Count > 1 && run == s.run(s.Count):
				s.Count++
			case s.give(yield):
				s = single(run)
			default:
				return
			}
		}
		s.give(yield)
	}
}

// give passes on a short stripe as its runs, which others can be told from by their bounds alone.
func (s Stripe) give(yield func(Stripe) bool) bool {
	const shortest = 16
	if s.Count >= shortest {
		return yield(s)
	}
	for i := range s.Count {
		if !yield(single(s.run(i))) {
			return false
		}
	}
	return true
}

func (s Stripe) run(i int) datatype.Run {
	return datatype.Run{Offset: s.Offset + i*s.Stride, Length: s.Length}
}

// End is the byte after its last.
func (s Stripe) End() int { return s.run(s.Count-1).Offset + s.Length }

// after returns the number of the first run that ends after a byte.
func (s Stripe) after(offset int) int { return max(0, offset-s.Offset-s.Length+s.Stride) / s.Stride }

// Covers is true only if all of another's bytes are its own.
func (s Stripe) Covers(other Stripe) bool {
	return s == other || s.Count == 1 && s.Offset <= other.Offset && other.End() <= s.End()
}

// Meets returns the first bytes that it shares with another.
func (s Stripe) Meets(other Stripe) (shared datatype.Run, found bool) {
	if s.Stride < other.Stride {
		s, other = other, s
	}
	// The first run may be cut by the other's start. Those after it come round to where they were among the other's.
	first, period := s.after(other.Offset), other.Stride/gcd(s.Stride, other.Stride)
	for i := first; i < min(s.Count, first+1+period); i++ {
		own := s.run(i)
		next := other.after(own.Offset)
		if next >= other.Count {
			break
		}
		theirs := other.run(next)
		lo, hi := max(own.Offset, theirs.Offset), min(own.Offset+own.Length, theirs.Offset+theirs.Length)
		if lo < hi {
			return datatype.Run{Offset: lo, Length: hi - lo}, true
		}
	}
	return shared, false
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

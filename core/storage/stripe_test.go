package storage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mpish/mpish/core/datatype"
)

func bytesOf(stripes ...Stripe) (all []int) {
	for _, s := range stripes {
		for i := range s.Count * s.Length {
			all = append(all, s.Offset+i/s.Length*s.Stride+i%s.Length)
		}
	}
	return all
}

func randomStripe(random *rand.Rand) Stripe {
	run := datatype.Run{Offset: random.IntN(60), Length: 1 + random.IntN(4)}
	return Stripe{run, run.Length + random.IntN(20), 1 + random.IntN(30)}
}

func TestStripesMeetAtTheirFirstSharedByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		a, b := randomStripe(random), randomStripe(random)
		theirs := bytesOf(b)
		both := slices.DeleteFunc(bytesOf(a), func(at int) bool { return !slices.Contains(theirs, at) })
		shared, found := a.Meets(b)
		if found != (len(both) > 0) || found && shared.Offset != both[0] || a.Covers(b) && len(both) < len(theirs) {
			t.Fatalf("%v and %v meet at %v, %t; want %v", a, b, shared, found, both)
		}
	}
}

func TestStripesHaveTheBytesOfTheirRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		given := []Stripe{randomStripe(random), randomStripe(random), randomStripe(random)}
		var runs []datatype.Run
		for _, s := range given {
			for i := range s.Count {
				runs = append(runs, s.run(i))
			}
		}
		if got := slices.Collect(Stripes(slices.Values(runs))); !slices.Equal(bytesOf(got...), bytesOf(given...)) {
			t.Fatalf("%v becomes %v", given, got)
		}
	}
}

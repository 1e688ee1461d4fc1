package race

import (
	"slices"
	"testing"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/reduce"
)

// history feeds a Detector. Rank 0 has a window over its first 64 bytes.
type history struct {
	*Detector
	kinds []errs.Kind
}

func (h *history) Add(f *event.Finding) *event.Finding {
	h.kinds = append(h.kinds, f.Kind)
	return f
}

func (*history) Repeat(*event.Finding) bool  { return false }
func (*history) Retract(*event.Finding, int) {}

func newHistory() *history {
	h := &history{}
	h.Detector = NewDetector(3, h)
	h.Handle(&event.Event{Kind: event.Exposed, Access: &event.Access{Count: 64, Type: datatype.Byte}})
	return h
}

// transfer begins an access to one int of the window. Its number is its rank's.
func (h *history) transfer(rank, addr int, mode event.Mode, op reduce.Op) {
	h.Handle(&event.Event{Kind: event.Began, Rank: rank, Use: rank, Access: &event.Access{
		Addr: addr, Count: 1, Type: datatype.Int, Mode: mode, Op: op, Rank: rank, Call: "a transfer", RMA: true,
		Remote: true,
	}})
}

func (h *history) complete(rank int) {
	h.Handle(&event.Event{Kind: event.Ended, Rank: rank, Use: rank})
}

func (h *history) message(from, to int) {
	point := &event.Sync{}
	h.Handle(&event.Event{Kind: event.Signal, Rank: from, Sync: point})
	h.Handle(&event.Event{Kind: event.Await, Rank: to, Sync: point})
}

func TestOnlyWhatIsGuaranteedOrdersTwoAccesses(t *testing.T) {
	for name, c := range map[string]struct {
		between func(h *history)
		races   bool
	}{
		"nothing":                   {func(*history) {}, true},
		"completion alone":          {func(h *history) { h.complete(1) }, true},
		"a message, and completion": {func(h *history) { h.message(1, 2); h.complete(1) }, true},
		"a message the other way":   {func(h *history) { h.complete(1); h.message(2, 1) }, true},
		"completion, and a message": {func(h *history) { h.complete(1); h.message(1, 2) }, false},
		"by way of a third rank":    {func(h *history) { h.complete(1); h.message(1, 0); h.message(0, 2) }, false},
	} {
		h := newHistory()
		h.transfer(1, 0, event.Store, 0)
		c.between(h)
		h.transfer(2, 0, event.Load, 0)
		if slices.Contains(h.kinds, errs.Race) != c.races {
			t.Errorf("%s: %v", name, h.kinds)
		}
	}
}

func TestAtomicsMayOverlapOnlyIfTheyAreAlike(t *testing.T) {
	for name, c := range map[string]struct {
		addr  int
		op    reduce.Op
		races bool
	}{
		"the same": {0, reduce.Sum, false}, "a fetch": {0, reduce.NoOp, false}, "other bytes": {4, reduce.Max, false},
		"another operation": {0, reduce.Max, true}, "half an element on": {2, reduce.Sum, true},
	} {
		h := newHistory()
		h.transfer(1, 0, event.Atomic, reduce.Sum)
		h.transfer(2, c.addr, event.Atomic, c.op)
		if slices.Contains(h.kinds, errs.Race) != c.races {
			t.Errorf("%s: %v", name, h.kinds)
		}
	}
}

func TestEndedAccessesDoNotPileUpAfterABurst(t *testing.T) {
	const burst = 5000
	h := newHistory()
	receive := func(i int) {
		a := &event.Access{Addr: 64 + 4*i, Count: 1, Type: datatype.Int, Mode: event.Store, Call: "MPI_Irecv"}
		h.Handle(&event.Event{Kind: event.Began, Use: i, Access: a})
	}
	for i := range burst {
		receive(i)
	}
	for i := range burst + burst/5 {
		if i >= burst {
			receive(i)
		}
		h.Handle(&event.Event{Kind: event.Ended, Use: i})
	}
	kept := 0
	for _, class := range h.memory(0).classes {
		kept += class.exact.Len()
	}
	if len(h.kinds) > 0 || kept > 200 {
		t.Errorf("%d ended accesses are kept; findings: %v", kept, h.kinds)
	}
}

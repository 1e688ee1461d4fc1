package replay

import (
	"iter"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// This file passes a process's loads, stores, locks and heap on to the runtime.

// catchUp tells the runtime what the process has done before a step.
func (r *rank) catchUp(s *Step) {
	r.thread.SetObserved(!s.Unobserved)
	if s.Atomics {
		r.thread.UsesAtomics()
	}
	site := r.thread.Site()
	for i := range s.Acts {
		if s.Acts[i].Kind < Malloc { // a block's site may be long past
			r.checkReturns(s.Acts[i].Site)
		}
		r.thread.MoveTo(s.Acts[i].Site)
		r.act(&s.Acts[i])
	}
	r.thread.MoveTo(site)
}

func (r *rank) act(a *Act) {
	if a.Kind < Malloc && len(r.space.sections.watched) > 0 {
		r.touchSections(a)
	}
	switch a.Kind {
	case Load, Reload:
		r.loaded(a)
	case Store:
		r.touched(a, event.Store)
	case Loads:
		r.masked(a, event.Load)
	case Stores:
		r.masked(a, event.Store)
	case Malloc:
		r.space.recycle(a.Addr)
		block := event.Object{Sort: event.Block, Label: "a heap block", Call: "malloc", Made: a.Site}
		if a.Site.IsOwn() {
			block.Label = "the heap block from " + a.Site.String()
		}
		r.space.heap.add(&mem.Block{Object: block, Base: a.Addr, Size: a.Size})
	case FreeBlock, FreeAgain:
		r.freed(a)
	case Recycle:
		r.space.recycle(a.Addr)
	case Acquire, AcquireShared:
		r.thread.AcquireLock(r.space.pointer(a.Addr), a.Kind == AcquireShared)
	case Release:
		r.thread.ReleaseLock(r.space.pointer(a.Addr))
	case GiveWay:
		remote{r.target}.Await(0)
		r.thread.Yield()
	}
}

// reached returns a pointer that the program has gone through, and reports it if it is to a freed attribute.
func (r *rank) reached(addr int) mem.Ptr {
	at := r.space.pointer(addr)
	if b := at.Block; b != nil && b.Freed != nil && b.ID != 0 {
		r.thread.Report(r.thread.Stale(errs.UseAfterFree, b))
	}
	return at
}

// watchFlag starts to watch for a look at an attribute's flag; or for 0, stops.
func (r *rank) watchFlag(addr int) {
	const size = 4
	if r.flag != 0 {
		r.process.Watch(r.flag, r.flag+size, true, -1)
	}
	r.flag = addr
	if addr != 0 {
		r.process.Watch(addr, addr+size, true, 1)
	}
}

// loaded gives the runtime the values of single loads, from which it tells polling.
func (r *rank) loaded(a *Act) {
	const word = 8
	if a.Addr == r.flag {
		r.thread.FlagHeeded()
	}
	if !a.Looped && (a.Count > 1 || a.Size > word) {
		r.touched(a, event.Load)
		return
	}
	for i := range a.Count {
		at := r.reached(a.Addr + i*a.Stride)
		if a.Kind == Reload {
			r.thread.TouchFlag(at, a.Size, event.Probe{Value: a.Before, Looped: a.Looped})
		}
		r.thread.TouchFlag(at, a.Size, event.Probe{Value: a.Value, Looped: a.Looped})
	}
}

// loopFrom is the fewest evenly spaced accesses that are checked as one.
const loopFrom = 16

func (r *rank) touched(a *Act, mode event.Mode) {
	if a.Count >= loopFrom {
		last := a.Addr + (a.Count-1)*a.Stride
		lo, hi := min(a.Addr, last), max(a.Addr, last)+a.Size
		if at, alike := r.space.alike(lo, hi); alike {
			r.thread.TouchEach(at, a.Size, a.Count, max(a.Stride, -a.Stride), mode)
			return
		}
	}
	for i := range a.Count {
		r.thread.Touch(r.reached(a.Addr+i*a.Stride), a.Size, mode)
	}
}

func (r *rank) masked(a *Act, mode event.Mode) {
	mask := &interval.Mask{Base: a.Addr &^ 63, Words: a.Mask}
	if mode == event.Load && mask.Meets(r.flag, r.flag+1) {
		r.thread.FlagHeeded()
	}
	if at, alike := r.space.alike(a.Addr, a.Addr+a.Size); alike && !a.Looped {
		r.thread.TouchMask(at, a.Size, mask, mode)
		return
	}
	for lo, hi := range mask.Runs() {
		if a.Looped {
			r.thread.TouchFlag(r.reached(lo), hi-lo, event.Probe{Looped: true})
		} else {
			r.thread.Touch(r.reached(lo), hi-lo, mode)
		}
	}
}

func (r *rank) freed(a *Act) {
	b := r.space.heap.find(a.Addr)
	known := b != nil && b.Base == a.Addr
	switch {
	case known && (b.Freed == nil || a.Kind == FreeAgain):
		r.endSections(b)
		if r.thread.Forget(b) && b.ID != 0 {
			r.space.watchFreed(b, 1)
		}
	case a.Kind == FreeAgain:
		r.thread.Report(r.thread.Finding(errs.DoubleFree, "the block at %#x is freed a second time", a.Addr))
	}
}

// bytes lists the ranges of a load or a store.
func (a *Act) bytes() iter.Seq2[int, int] {
	if a.Kind == Loads || a.Kind == Stores {
		return (&interval.Mask{Base: a.Addr &^ 63, Words: a.Mask}).Runs()
	}
	return func(yield func(lo, hi int) bool) {
		for i := range a.Count {
			if at := a.Addr + i*a.Stride; !yield(at, at+a.Size) {
				return
			}
		}
	}
}

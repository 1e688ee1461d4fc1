package native

import (
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file passes a process's loads, stores and heap on to the runtime.

// replay tells the runtime what the process has done since its last message.
func (p *process) replay(records []record) {
	r := p.rank
	site := r.Site
	for _, rec := range slices.Clone(records) { // the debugger may stop here, and ask the process for more
		if rec.kind == recordRecycle {
			p.recycle(rec.addr)
			continue
		}
		r.Site = p.site(rec.pc)
		switch rec.kind {
		case recordLoad, recordStore:
			p.touched(rec)
		case recordMalloc:
			p.recycle(rec.addr)
			p.heap.add(&mem.Block{Object: event.Object{Sort: event.Block, Label: "the heap block from " + r.Site.String(), Call: "malloc", Made: r.Site}, Base: rec.addr, Size: rec.size})
		default:
			p.freed(p.heap.find(rec.addr), rec)
		}
	}
	r.Site = site
}

// loopFrom is the fewest evenly spaced accesses that are checked as one.
const loopFrom = 16

func (p *process) touched(rec record) {
	r, mode := p.rank, event.Mode(rec.kind)
	if rec.count >= loopFrom {
		last := rec.addr + (rec.count-1)*rec.stride
		lo, hi := min(rec.addr, last), max(rec.addr, last)+rec.size
		if b := p.heap.find(lo); b.Holds(lo, hi) && b.Freed == nil || p.heap.First(lo, hi) == nil {
			r.TouchEach(mem.Ptr{Addr: lo, Block: b}, rec.size, rec.count, max(rec.stride, -rec.stride), mode)
			return
		}
	}
	for i := range rec.count {
		addr := rec.addr + i*rec.stride
		b := p.heap.find(addr)
		if b != nil && b.Freed != nil && b.ID != 0 {
			r.Report(r.Stale(errs.UseAfterFree, b))
		}
		r.Touch(mem.Ptr{Addr: addr, Block: b}, rec.size, mode)
	}
}

func (p *process) freed(b *mem.Block, rec record) {
	switch known := b != nil && b.Base == rec.addr; {
	case known && (b.Freed == nil || rec.kind == recordRefree):
		if p.rank.Forget(b) && b.ID != 0 {
			p.watch(watch{b.Base, b.Base + b.Size, 1}, 1)
		}
	case rec.kind == recordRefree:
		p.rank.Report(p.rank.Finding(errs.DoubleFree, "the block at %#x is freed a second time", rec.addr))
	}
}

// recycle forgets the heap block that starts at an address.
func (p *process) recycle(addr int) {
	b := p.heap.find(addr)
	if b == nil || b.Base != addr {
		return
	}
	if p.heap.remove(b); b.ID != 0 && b.Freed != nil {
		p.watch(watch{b.Base, b.Base + b.Size, 1}, -1)
	} else if b.ID != 0 {
		p.rank.Forget(b)
	}
}

package native

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file passes a process's loads, stores, locks and heap on to the runtime.

// replay tells the runtime what the process has done since its last message.
func (p *process) replay(records []libmpi.Record) {
	r := p.rank
	site := r.Site
	for _, rec := range records {
		if rec.Kind == libmpi.RecordRecycle {
			p.recycle(rec.Addr)
			continue
		}
		r.Site = p.Site(rec.PC)
		switch rec.Kind {
		case libmpi.RecordLoad, libmpi.RecordReload:
			p.loaded(rec)
		case libmpi.RecordStore:
			p.touched(rec, event.Store)
		case libmpi.RecordAcquire:
			r.AcquireLock(p.pointer(rec.Addr))
		case libmpi.RecordRelease:
			r.ReleaseLock(p.pointer(rec.Addr))
		case libmpi.RecordMalloc:
			p.recycle(rec.Addr)
			block := event.Object{Sort: event.Block, Label: "the heap block from " + r.Site.String(), Call: "malloc", Made: r.Site}
			p.heap.add(&mem.Block{Object: block, Base: rec.Addr, Size: rec.Size})
		default:
			p.freed(p.heap.find(rec.Addr), rec)
		}
	}
	r.Site = site
}

func (p *process) pointer(addr int) mem.Ptr { return mem.Ptr{Addr: addr, Block: p.heap.find(addr)} }

// reached returns a pointer that the program has gone through, and reports it if it is to a freed attribute.
func (p *process) reached(addr int) mem.Ptr {
	at := p.pointer(addr)
	if b := at.Block; b != nil && b.Freed != nil && b.ID != 0 {
		p.rank.Report(p.rank.Stale(errs.UseAfterFree, b))
	}
	return at
}

// watchFlag starts to watch for a look at an attribute's flag; or for no range, stops.
func (p *process) watchFlag(w libmpi.Watch) {
	if p.flag != (libmpi.Watch{}) {
		p.watch(p.flag, -1)
	}
	p.flag = w
	if w != (libmpi.Watch{}) {
		p.watch(w, 1)
	}
}

func (p *process) loaded(rec libmpi.Record) {
	const word = 8
	if rec.Addr == p.flag.Lo {
		p.rank.FlagHeeded()
	}
	looped := p.Loops(rec.PC)
	if rec.Count > 1 && !looped || rec.Size > word && !looped {
		p.touched(rec, event.Load)
		return
	}
	for i := range rec.Count {
		at := p.reached(rec.Addr + i*rec.Stride)
		if rec.Kind == libmpi.RecordReload {
			p.rank.TouchFlag(at, rec.Size, event.Probe{Value: rec.Before, Looped: looped})
		}
		p.rank.TouchFlag(at, rec.Size, event.Probe{Value: rec.Value, Looped: looped})
	}
}

// loopFrom is the fewest evenly spaced accesses that are checked as one.
const loopFrom = 16

func (p *process) touched(rec libmpi.Record, mode event.Mode) {
	if rec.Count >= loopFrom {
		last := rec.Addr + (rec.Count-1)*rec.Stride
		lo, hi := min(rec.Addr, last), max(rec.Addr, last)+rec.Size
		if b := p.heap.find(lo); b.Holds(lo, hi) && b.Freed == nil || p.heap.First(lo, hi) == nil {
			p.rank.TouchEach(mem.Ptr{Addr: lo, Block: b}, rec.Size, rec.Count, max(rec.Stride, -rec.Stride), mode)
			return
		}
	}
	for i := range rec.Count {
		p.rank.Touch(p.reached(rec.Addr+i*rec.Stride), rec.Size, mode)
	}
}

func watchAll(b *mem.Block) libmpi.Watch {
	return libmpi.Watch{Lo: b.Base, Hi: b.Base + b.Size, Loads: 1}
}

func (p *process) freed(b *mem.Block, rec libmpi.Record) {
	again := rec.Kind == libmpi.RecordRefree
	switch known := b != nil && b.Base == rec.Addr; {
	case known && (b.Freed == nil || again):
		if p.rank.Forget(b) && b.ID != 0 {
			p.watch(watchAll(b), 1)
		}
	case again:
		p.rank.Report(p.rank.Finding(errs.DoubleFree, "the block at %#x is freed a second time", rec.Addr))
	}
}

// recycle forgets the heap block that starts at an address.
func (p *process) recycle(addr int) {
	b := p.heap.find(addr)
	if b == nil || b.Base != addr {
		return
	}
	p.heap.remove(b)
	if b.ID != 0 && b.Freed != nil {
		p.watch(watchAll(b), -1)
	} else if b.ID != 0 {
		p.rank.Forget(b)
	}
}

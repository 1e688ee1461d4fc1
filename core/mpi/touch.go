package mpi

import (
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// This file takes a driver's word on the program's own loads and stores.

// Touch reports the program's own load or store of size bytes, at Site.
func (t Thread) Touch(at mem.Ptr, size int, mode event.Mode) {
	r := t.rank
	if r.reports(mode) {
		r.emitAccess(event.Touched, new(r.ownAccess(at, size, datatype.Byte, mode)))
	}
}

// TouchFlag is Touch for a load that might be polling.
func (t Thread) TouchFlag(at mem.Ptr, size int, probe event.Probe) {
	r := t.rank
	if r.reports(event.Load) {
		a := r.ownAccess(at, size, datatype.Byte, event.Load)
		a.Probe = &probe
		r.emitAccess(event.Touched, &a)
	}
}

// maxLoops is the most layouts of loops that a world keeps.
const maxLoops = 4096

// TouchEach is Touch for a loop: count accesses, each stride bytes above the last.
func (t Thread) TouchEach(at mem.Ptr, size, count, stride int, mode event.Mode) {
	r := t.rank
	if !r.reports(mode) {
		return
	}
	lo, hi := at.Addr, at.Addr+(count-1)*stride+size
	if !r.inSameWindows(lo, hi) {
		for i := range count {
			t.Touch(at.Add(i*stride), size, mode)
		}
		return
	}
	key := [3]int{size, count, stride}
	if r.w.loops[key] == nil { // with the same type, the checker sees that a loop has come again
		if r.w.loops == nil || len(r.w.loops) == maxLoops {
			r.w.loops = map[[3]int]*datatype.Type{}
		}
		// it lies in memory, so it fits
		r.w.loops[key], _ = datatype.Standard.Vector(datatype.Hvector, count, size, stride, datatype.Byte)
	}
	r.emitAccess(event.Touched, new(r.ownAccess(at, 1, r.w.loops[key], mode)))
}

// TouchMask is Touch for some of the bytes, among them the first and the last.
func (t Thread) TouchMask(at mem.Ptr, size int, mask *interval.Mask, mode event.Mode) {
	r := t.rank
	switch {
	case !r.reports(mode):
	case !r.inSameWindows(at.Addr, at.Addr+size) || mask.Fills(at.Addr, at.Addr+size):
		for lo, hi := range mask.Runs() {
			t.Touch(at.Add(lo-at.Addr), hi-lo, mode)
		}
	default:
		a := r.ownAccess(at, size, datatype.Byte, mode)
		a.Mask = &interval.Mask{Base: mask.Base + a.Addr - at.Addr, Words: mask.Words} // a segment starts on a page
		r.emitAccess(event.Touched, &a)
	}
}

func (r *Rank) inSameWindows(lo, hi int) bool {
	return r.bases.Overlapping(lo, hi, func(s *interval.Span[*window]) bool { return s.Lo <= lo && hi <= s.Hi })
}

// reports leaves out what is read by injected code: that is read by the debugger's user, not by the program.
func (r *Rank) reports(mode event.Mode) bool {
	return r.watching > 0 && !r.w.muted && (r.inInjected == 0 || mode != event.Load)
}

// ownAccess describes an access that the program makes itself.
func (r *Rank) ownAccess(at mem.Ptr, count int, t *datatype.Type, mode event.Mode) event.Access {
	a := r.access(&mem.Region{Ptr: at, Count: count, Type: t}, mode)
	a.Site, a.Call = r.site, ""
	return a
}

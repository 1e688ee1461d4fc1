package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// Bottom is MPI_BOTTOM, and NULL. InPlace is MPI_IN_PLACE.
var (
	Bottom  = mem.Ptr{}
	InPlace = mem.Ptr{Addr: -1}
)

// maxStory is the most lines of a block's past that a finding shows.
const maxStory = 4

func (r *Rank) tell(b *mem.Block, m event.Mention) {
	if b != nil && len(b.Story) < maxStory {
		b.Story = append(b.Story, m)
	}
}

// Track follows a heap block from now on, and reports it if it is never freed.
func (r *Rank) Track(b *mem.Block) {
	made, call := b.Made, b.Call
	if r.identify(&b.Object, event.Block); call != "" {
		b.Made, b.Call = made, call
	}
	if !r.w.muted {
		r.more().blocks[b] = b.ID
	}
	if r.w.Record {
		r.emit(event.Event{Kind: event.Created, Object: &b.Object, Site: b.Made, Call: b.Call})
	}
}

// Stale starts a finding about a block that has been freed.
func (r *Rank) Stale(kind errs.Kind, b *mem.Block) *event.Finding {
	f := r.Finding(kind, either(kind == errs.DoubleFree, "%s is freed a second time", "%s is used after it was freed"), b)
	freed := *b.Freed
	freed.Role = either(kind == errs.DoubleFree, "first freed", "freed")
	f.Related = slices.Concat([]event.Mention{{Role: "allocated", Site: b.Made}}, b.Story, []event.Mention{freed})
	if len(b.Story) > 0 && b.Story[0].Role == "set" && b.Story[0].Site == b.Made {
		f.Related = slices.Delete(f.Related, 1, 2)
		f.Related[0].Text = "and set " + b.Story[0].Text
	}
	f.Fix = "give each block one owner, which frees it after its last use"
	if slices.ContainsFunc(b.Story, func(m event.Mention) bool { return m.Role == "shared" }) {
		f.Fix = "give the keyval a copy callback that copies the block or counts references"
	}
	return f
}

// Forget records that the program has freed a block. It reports a second time, and then returns false.
func (r *Rank) Forget(b *mem.Block) bool {
	if b.Freed != nil {
		r.Report(r.Stale(errs.DoubleFree, b))
		return false
	}
	if r.watching > 0 {
		r.touch(mem.Ptr{Addr: b.Base, Block: b}, b.Size, datatype.Byte, event.Store, "free")
	}
	if b.Freed = new(r.Here("freed")); len(r.frames) > 0 {
		b.Freed.Site, b.Freed.Text = r.top().Site, r.top().Invocation()
	}
	if b.ID == 0 {
		return true
	}
	if delete(r.more().blocks, b); r.w.Record {
		r.emit(event.Event{Kind: event.Freed, Object: &b.Object, Site: r.Here("").Site})
	}
	return true
}

// AllocMem returns memory for RMA and messages.
func (r *Rank) AllocMem(size int, hints *Info) (base mem.Ptr, err error) {
	defer r.leave(&err)
	r.enter("MPI_Alloc_mem", nil)
	align := r.optionalInfo(hints).alignment()
	atLeast(errs.Size, "size", size, 0)
	b, err := r.Space.Alloc(size, align)
	must(err)
	r.Track(b)
	return mem.Ptr{Addr: b.Base, Block: b}, nil
}

// FreeMem frees what AllocMem returned.
func (r *Rank) FreeMem(base mem.Ptr) (err error) {
	defer r.leave(&err)
	if r.enter("MPI_Free_mem", nil); base.Addr == 0 {
		return nil
	}
	b := r.blockOf(base, base.Addr)
	if b == nil || b.Call != "MPI_Alloc_mem" || b.Base != base.Addr {
		fail(errs.Invalid(errs.Base, "base", "other memory", "what MPI_Alloc_mem returned"))
	}
	if r.Forget(b) {
		r.Space.Free(b)
	}
	return nil
}

// GetAddress returns the address of a location, for use with Bottom or a dynamic window.
func (r *Rank) GetAddress(location mem.Ptr) (int, error) {
	r.Alias = ""
	r.Space.Pin(location.Block)
	return location.Addr, nil
}

// AintAdd adds a displacement to an address.
func (r *Rank) AintAdd(base, disp int) (int, error) { return base + disp, nil }

// AintDiff subtracts two addresses.
func (r *Rank) AintDiff(a, b int) (int, error) { return a - b, nil }

// Touch reports the program's own load or store of size bytes, at Site.
func (r *Rank) Touch(at mem.Ptr, size int, mode event.Mode) {
	if r.reports(mode) {
		r.touch(at, size, datatype.Byte, mode, "")
	}
}

// TouchFlag is Touch for a load that might be polling.
func (r *Rank) TouchFlag(at mem.Ptr, size int, probe event.Probe) {
	if r.reports(event.Load) {
		a := r.access(&mem.Region{Ptr: at, Count: size, Type: datatype.Byte}, event.Load)
		a.Site, a.Call, a.Probe = r.Site, "", &probe
		r.uses(event.Touched, a)
	}
}

// maxLoops is the most layouts of loops that a world keeps.
const maxLoops = 4096

// TouchEach is Touch for a loop: count accesses, each stride bytes above the last.
func (r *Rank) TouchEach(at mem.Ptr, size, count, stride int, mode event.Mode) {
	if !r.reports(mode) {
		return
	}
	lo, hi := at.Addr, at.Addr+(count-1)*stride+size
	if !r.bases.Overlapping(lo, hi, func(s *interval.Span[*window]) bool { return s.Lo <= lo && hi <= s.Hi }) {
		for i := range count { // they are not all in the same windows
			r.Touch(at.Add(i*stride), size, mode)
		}
		return
	}
	key := [3]int{size, count, stride}
	if r.w.loops[key] == nil { // with the same type, the checker sees that a loop has come again
		if r.w.loops == nil || len(r.w.loops) == maxLoops {
			r.w.loops = map[[3]int]*datatype.Type{}
		}
		r.w.loops[key], _ = datatype.Rules{}.Vector(datatype.Hvector, count, size, stride, datatype.Byte) // it lies in memory, so it fits
	}
	r.touch(at, 1, r.w.loops[key], mode, "")
}

// reports leaves out what is read on an errand: that is read by the debugger's user, not by the program.
func (r *Rank) reports(mode event.Mode) bool {
	return r.watching > 0 && !r.w.muted && (r.onErrand == 0 || mode != event.Load)
}

func (r *Rank) touch(at mem.Ptr, count int, t *datatype.Type, mode event.Mode, call string) {
	a := r.access(&mem.Region{Ptr: at, Count: count, Type: t}, mode)
	a.Site, a.Call = r.Site, call
	r.uses(event.Touched, a)
}

package mpi

import (
	"fmt"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// Bottom is MPI_BOTTOM, and NULL. InPlace is MPI_IN_PLACE.
var (
	Bottom  = mem.Ptr{}
	InPlace = mem.Ptr{Addr: -1}
)

// track follows a heap block from now on, and reports it if it is never freed.
func (r *Rank) track(b *mem.Block) {
	made, call := b.Made, b.Call
	r.identify(&b.Object, event.Block)
	if call != "" {
		b.Made, b.Call = made, call
	}
	if !r.w.muted {
		r.more().blocks[b] = b.ID
	}
	if r.w.Record {
		r.emit(event.Event{Kind: event.Created, Object: &b.Object, Site: b.Made, Call: b.Call})
	}
}

// stale starts a finding about a block that has been freed.
func (r *Rank) stale(kind errs.Kind, b *mem.Block) *event.Finding {
	freed := *b.Freed
	f := r.newFinding(kind, "%s is used after it was freed", b)
	if kind == errs.DoubleFree {
		f.Message, freed.Role = fmt.Sprintf("%s is freed a second time", b), "first freed"
	}
	if b.Label == event.Temporary {
		f.BlameTemporary(freed)
		return f
	}
	f.Fix = "give each block one owner, which frees it after its last use"
	f.Related = []event.Mention{{Role: "allocated", Site: b.Made}}
	for i, chapter := range b.Story {
		if i == 0 && chapter.How == mem.Set && chapter.Site.Place() == b.Made.Place() {
			f.Related[0].Text = "and set " + chapter.Text
			continue
		}
		if chapter.How == mem.Shared {
			f.Fix = "give the keyval a copy callback that copies the block or counts references"
		}
		f.Related = append(f.Related, chapter.Mention)
	}
	f.Related = append(f.Related, freed)
	return f
}

// forget records that the program has freed a block. It reports a second time, and then returns false.
func (r *Rank) forget(b *mem.Block, how string) bool {
	if b.Freed != nil {
		r.report(r.stale(errs.DoubleFree, b))
		return false
	}
	if r.watching > 0 {
		a := r.ownAccess(mem.Ptr{Addr: b.Base, Block: b}, b.Size, datatype.Byte, event.Store)
		a.Call, a.Frees = how, true
		r.emitAccess(event.Touched, &a)
	}
	b.Freed = new(r.here("freed"))
	if len(r.frames) > 0 && r.site.MayBeInside(r.top().Site) {
		b.Freed.Site, b.Freed.Text = r.top().Site, r.top().Invocation()
	}
	if b.ID == 0 {
		return true
	}
	delete(r.more().blocks, b)
	if r.w.Record {
		r.emit(event.Event{Kind: event.Freed, Object: &b.Object, Site: r.here("").Site})
	}
	return true
}

// AllocMem returns memory for RMA and messages.
func (r *Rank) AllocMem(size int, hints *Info) (base mem.Ptr, err error) {
	defer r.leave(&err)
	r.enter("MPI_Alloc_mem", nil)
	align := r.optionalInfo(hints).alignment()
	atLeast(errs.Size, "size", size, 0)
	b, err := r.space.Alloc(size, align)
	must(err)
	b.FromMPI = true
	r.track(b)
	return mem.Ptr{Addr: b.Base, Block: b}, nil
}

// FreeMem frees what AllocMem returned.
func (r *Rank) FreeMem(base mem.Ptr) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Free_mem", nil)
	if base.Addr == 0 {
		return nil
	}
	b := r.blockOf(base, base.Addr)
	if b == nil || !b.FromMPI || b.Base != base.Addr {
		fail(errs.Invalid(errs.Base, "base", "other memory", "what MPI_Alloc_mem returned"))
	}
	if r.forget(b, "MPI_Free_mem") {
		r.space.Free(b)
	}
	return nil
}

// GetAddress returns the address of a location, for use with Bottom or a dynamic window.
func (r *Rank) GetAddress(location mem.Ptr) (int, error) {
	r.space.Pin(location.Block)
	return location.Addr, nil
}

// AintAdd adds a displacement to an address.
func (r *Rank) AintAdd(base, disp int) (int, error) { return base + disp, nil }

// AintDiff subtracts two addresses.
func (r *Rank) AintDiff(a, b int) (int, error) { return a - b, nil }

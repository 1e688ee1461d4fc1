package mpi

import (
	"bytes"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// This file holds MPI_Unpack to the types that were packed (MPI 4.1, section 5.2). It follows
// packed bytes through messages, but the program may move or overwrite them unseen. So a note
// counts only while the bytes at its place are the ones that were packed.

// packing is what one MPI_Pack has put in a buffer.
type packing struct {
	layer event.Layer
	site  *event.Site
	head  []byte // the first of its bytes
}

const (
	headBytes   = 64
	maxPackings = 1 << 12 // of one rank; then it starts again
)

func head(g *mem.Region) []byte {
	start := *g
	start.Count = min(g.Count, headBytes)
	data, _ := start.Packed() // the call itself reports memory that is not there
	return data
}

func (r *Rank) keepPacking(lo, hi int, p *packing) {
	notes := &r.more().packed
	if notes.Len() == maxPackings {
		*notes = interval.Tree[*packing]{}
	}
	for old := notes.First(lo, hi); old != nil; old = notes.First(lo, hi) {
		notes.Delete(old.Key)
	}
	notes.Insert(interval.Key{Lo: lo, Hi: hi}, p)
}

func (r *Rank) notePacked(packed, data *mem.Region, site *event.Site) {
	if packed.Count > 0 && !r.w.muted {
		r.keepPacking(packed.Addr, packed.Addr+packed.Count, &packing{layer("packed", data), site, head(packed)})
	}
}

// receivePacked passes the sender's notes on with a message.
func (r *Rank) receivePacked(to *mem.Region, sender *Rank, from *mem.Region) {
	if sender.extras == nil || sender.packed.Len() == 0 || !from.Type.IsBasic() || !to.Type.IsBasic() {
		return
	}
	var moved []interval.Span[*packing]
	end := from.Addr + min(from.Size(), to.Size())
	sender.packed.Overlapping(from.Addr, end, func(s *interval.Span[*packing]) bool {
		if s.Lo >= from.Addr && s.Hi <= end {
			moved = append(moved, *s)
		}
		return true
	})
	for _, s := range moved {
		r.keepPacking(s.Lo+to.Addr-from.Addr, s.Hi+to.Addr-from.Addr, s.Value)
	}
}

func (r *Rank) checkUnpacked(packed, data *mem.Region) {
	if r.extras == nil || packed.Count == 0 || r.w.muted {
		return
	}
	note := r.packed.First(packed.Addr, packed.Addr+1)
	if note == nil || note.Lo != packed.Addr {
		return
	}
	p := note.Value
	f := r.mismatch(p.layer, layer("unpacked", data), "the packed data")
	if f == nil {
		return
	}
	now := head(&mem.Region{Ptr: packed.Ptr, Count: len(p.head), Type: datatype.Byte, Space: r.space})
	telling := slices.ContainsFunc(p.head, func(b byte) bool { return b != 0 })
	if r.w.learn(telling && bytes.Equal(now, p.head)) {
		f.Message = "MPI_Unpack: " + f.Message
		f.Related = append(f.Related, event.Mention{Role: "packed", Site: p.site, Call: "MPI_Pack"})
		f.Fix = "unpack the same types in the same order as they were packed"
		r.report(f)
	}
}

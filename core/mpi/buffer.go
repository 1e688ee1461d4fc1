package mpi

import (
	"errors"
	"fmt"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file checks (buffer, count, datatype) triples.

// names are the standard's names for the arguments of a triple.
type names struct{ buf, count, datatype string }

var (
	plainNames = names{"buf", "count", "datatype"}
	sendNames  = names{"sendbuf", "sendcount", "sendtype"}
	recvNames  = names{"recvbuf", "recvcount", "recvtype"}
)

func atLeast(class errs.Class, arg string, got, least int) {
	if got < least {
		fail(errs.Invalid(class, arg, got, "%d or more", least))
	}
}

func long[T any](arg string, list []T, want int) {
	if len(list) < want {
		fail(errs.Invalid(errs.Arg, arg, fmt.Sprintf("a list of %d", len(list)), "%d values", want))
	}
}

// layout checks a count and a datatype for communication.
func (r *Rank) layout(n names, count int, t *Type) *datatype.Type {
	atLeast(errs.Count, n.count, count, 0)
	if o := r.need(n.datatype, t); !t.s.committed {
		e := errs.Invalid(errs.Type, n.datatype, o.String()+", which is not committed", "a committed datatype")
		fail(e.WithFix("call MPI_Type_commit("+o.String()+") first"), o.birth())
	}
	l := t.s.layout
	if count > 1 && !l.Fits(count) {
		must(errs.New(errs.Count, errs.Limit, "%s × %s passes the limit of 2^62 bytes", n.count, n.datatype))
	}
	return l
}

func (r *Rank) blockOf(p mem.Ptr, first int) *mem.Block {
	if p.Block != nil {
		return p.Block
	}
	return r.space.Find(first)
}

// nullPage is the addresses that only arithmetic on NULL gives.
const nullPage = 4096

// region checks a triple, which MPI will read or write.
func (r *Rank) region(n names, p mem.Ptr, count int, t *Type, mode event.Mode) (g mem.Region) {
	if count == 0 && t == nil {
		t = Byte // no library looks at the type of nothing
	}
	g.Ptr, g.Count, g.Type, g.Space = p, count, r.layout(n, count, t), r.space
	if g.Size() == 0 {
		return g
	}
	lo, hi := g.Span()
	switch {
	case p == InPlace:
		fail(errs.Invalid(errs.Buffer, n.buf, "MPI_IN_PLACE", "a buffer"))
	case p.Addr == 0 && lo < nullPage:
		fail(errs.Invalid(errs.Buffer, n.buf, "NULL", "a buffer"))
	case g.Size() > max(hi-lo, mem.MaxBlock):
		must(errs.New(errs.Count, errs.Limit, "%s repeats its bytes beyond the limit of 1 GiB", n.buf))
	}
	g.Block = r.blockOf(p, lo)
	r.needUnfreed(n.buf, g.Block)
	if call := r.top(); call.form == persistent && g.Block != nil {
		call.buffers = append(call.buffers, g.Block)
	}
	if !g.Block.Holds(lo, hi) {
		r.checkBounds(n, &g, t)
	} else {
		r.checkBuffer(n.buf, &g, t)
	}
	if mode == event.Store {
		r.checkDisjoint(n.datatype, g.Type, count, t)
	}
	return g
}

func (r *Rank) needUnfreed(arg string, b *mem.Block) {
	if b != nil && b.Freed != nil {
		f := r.stale(errs.UseAfterFree, b)
		e := errs.New(errs.Buffer, f.Kind, "%s: %s", arg, f.Message).WithFix(f.Fix)
		panic(&fault{Error: e, related: f.Related, hard: true})
	}
}

// checkBounds looks at a region that is not inside one known block.
func (r *Rank) checkBounds(n names, g *mem.Region, t *Type) {
	lo, hi := g.Span()
	b, outside := g.Block, g.Block != nil
	if g.Type.Addressed && (b == nil || g.Addr == 0 || r.w.Remote != nil || r.space.Find(b.Base) != nil) {
		// It may rightly reach into other variables.
		outside = false
		for run := range g.Type.Runs(g.Count) {
			from := g.Addr + run.Offset
			in := b
			if !b.Holds(from, from+1) {
				in = r.space.Find(from)
			}
			// One run may be several variables that lie side by side.
			for in != nil && in.Base+in.Size < from+run.Length && g.Type.PlacesBlockAt(in.Base+in.Size-g.Addr) {
				run.Length -= in.Base + in.Size - from
				from = in.Base + in.Size
				in = r.space.Find(from)
			}
			outside = !in.Holds(from, from+run.Length) && (in != nil || r.w.Remote == nil)
			if outside {
				break
			}
		}
	}
	var probe [2]byte
	err := r.space.Read([]datatype.Run{{Offset: lo, Length: 1}, {Offset: hi - 1, Length: 1}}, probe[:])
	mapped := !errors.Is(err, mem.ErrFault)
	if mapped {
		must(err)
	}
	switch {
	case outside && b != nil:
		r.overflow(n, g, t, mapped)
	case outside, !mapped:
		e := errs.New(errs.Buffer, errs.Crash, "%s reaches addresses %#x to %#x, which are not this rank's memory",
			n.buf, lo, hi-1)
		panic(&fault{Error: e, hard: true})
	}
}

// overflow reports a region that leaves its block. If its memory is mapped, a real library would go on.
func (r *Rank) overflow(n names, g *mem.Region, t *Type, mapped bool) {
	b := g.Block
	lo, hi := g.Span()
	e := errs.New(errs.Buffer, errs.BufferOverflow, "%d × %s at %s reaches %s of %s, which has %s",
		g.Count, t.s, n.buf, event.Bytes(lo-b.Base, hi-b.Base), b, event.Plural(b.Size, "byte"))
	e.Fix = "make the buffer larger, or the count smaller"
	if first, last := g.Type.Span(1); g.Count > 1 && !g.Type.StickyUB && !g.Type.Dense(1) &&
		b.Holds(g.Addr+first, g.Addr+last) {
		e.Fix = fmt.Sprintf("elements of %s start one extent apart, %d bytes; "+
			"to interleave them, shrink it with MPI_Type_create_resized",
			t.s, g.Type.Extent())
	}
	figure := &event.Figure{
		Size: b.Size, Layers: []event.Layer{
			{Label: t.s.String(), Type: g.Type, Count: g.Count, Offset: g.Addr - b.Base},
		},
	}
	if b.Label == event.Temporary { // its block is only the room that it could have
		e.Text, figure = fmt.Sprintf("%d × %s at %s reaches outside %s", g.Count, t.s, n.buf, b), nil
	}
	if b.Data != nil || !mapped {
		panic(&fault{Error: e, figure: figure, hard: true})
	}
	f := r.newFinding(e.Kind, "%s: %s", r.top().Call, e.Text)
	f.Fix, f.Figure = e.Fix, figure
	r.report(f)
}

// checkDisjoint reports a type that would write some byte twice (MPI 4.1, section 5.1.11).
func (r *Rank) checkDisjoint(arg string, l *datatype.Type, count int, t *Type) {
	if l.IsBasic() {
		return
	}
	if shared, found := l.Overlap(count, maxOverlapRuns); found {
		f := r.newFinding(errs.BufferOverlap, "%s: %d × %s as %s writes %s twice", r.top().Call, count, t.s, arg,
			event.Bytes(shared.Offset, shared.Offset+shared.Length))
		f.Related = append(f.Related, t.s.birth())
		f.Figure = &event.Figure{Layers: []event.Layer{{Label: t.s.String(), Type: l, Count: count}}}
		f.Fix = "a type that overlaps itself may be sent, but not received into"
		if _, alone := l.Overlap(1, maxOverlapRuns); !alone {
			f.Fix = fmt.Sprintf("its extent, %d, is less than its true extent, %d: "+
				"resize it to the distance between elements in memory", l.Extent(), l.TrueExtent())
		}
		r.report(f)
	}
}

const maxOverlapRuns = 1 << 24

// mismatch compares the signatures of what is sent and what is received, as far as both go.
func (r *Rank) mismatch(sent, wanted event.Layer, what string) *event.Finding {
	i := datatype.Mismatch(sent.Type, sent.Count, wanted.Type, wanted.Count)
	if i < 0 {
		return nil
	}
	f := r.newFinding(errs.TypeMismatch, "element %d of %s is %s, but is taken as %s", i, what,
		sent.Type.ElementAt(i).Name, wanted.Type.ElementAt(i).Name)
	f.Figure = &event.Figure{Signatures: true, Layers: []event.Layer{sent, wanted}}
	f.Fix = "use the same sequence of basic types on both sides; only their displacements may differ"
	return f
}

func layer(label string, g *mem.Region) event.Layer {
	return event.Layer{Label: label, Type: g.Type, Count: g.Count}
}

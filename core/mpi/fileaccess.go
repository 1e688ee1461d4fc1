package mpi

import (
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/storage"
)

// This file moves a file's data. An access takes effect when it starts; an ordered one when all ranks have come.

// positioning is what says where an access goes (MPI 4.1, section 14.4.1).
type positioning uint8

const (
	explicit positioning = iota
	ownPointer
	sharedPointer
	inOrder
)

type fileAccess struct {
	writes, collective bool
	from               positioning
	offset             int // in etypes
}

// splitCollective is one that has begun.
type splitCollective struct {
	call string
	op   *operation
}

func (r *Rank) accessFile(call string, fh *File, how fileAccess, o operand) (s Status, err error) {
	defer r.leave(&err)
	f := r.enterFile(call, fh)
	g := r.checkAccess(f, how, o)
	return r.perform(func() *operation { return r.startAccess(f, how, g, o.t) }), nil
}

func (r *Rank) beginSplit(call string, fh *File, how fileAccess, o operand) (err error) {
	defer r.leave(&err)
	f := r.enterFile(call, fh)
	g := r.checkAccess(f, how, o)
	r.top().form = nonblocking
	f.split = &splitCollective{strings.TrimSuffix(call, "_begin"), r.startAccess(f, how, g, o.t)}
	r.yield()
	return nil
}

// FileEnd is the call of some name that ends a split collective.
func (r *Rank) FileEnd(call string, fh *File, _ mem.Ptr) (s Status, err error) {
	defer r.leave(&err)
	f := r.enterFile(call, fh)
	begun := f.split
	if begun == nil || begun.call+"_end" != call {
		fail(errs.New(errs.IO, errs.InvalidArgument, "%s_begin has not been called on %s",
			strings.TrimSuffix(call, "_end"), f))
	}
	f.split = nil
	return r.complete(begun.op), nil
}

func (r *Rank) checkAccess(f *file, how fileAccess, o operand) *mem.Region {
	f.allow(how.writes, how.from == explicit || how.from == ownPointer)
	mode := event.Load
	switch {
	case !how.writes && f.shared.mode&ModeWronly != 0:
		fail(errs.New(errs.Access, errs.InvalidArgument, "%s is open with MPI_MODE_WRONLY", f).
			WithFix("open it with MPI_MODE_RDWR"), f.birth())
	case how.collective && f.split != nil:
		fail(errs.New(errs.IO, errs.InvalidArgument, "%s_begin on %s has not been ended", f.split.call, f))
	case !how.writes:
		mode = event.Store
	}
	if first := f.shared.parts[0]; how.from >= sharedPointer && first.viewsSet == f.viewsSet && !f.hasViewOf(first) {
		fail(errs.New(errs.IO, errs.InvalidArgument,
			"the shared pointer needs one view on all ranks, and rank 0 of %s "+
				"has another", f).WithFix("give all ranks the same displacement and filetype"))
	}
	inRange(errs.Arg, "offset", how.offset, maxOffset)
	g := r.region(plainNames, o.buf, o.count, o.t, mode)
	if size := g.Count * f.view.SizeOf(g.Type); size > 0 && f.view.Unit > 0 {
		if size%f.view.Unit != 0 {
			fail(errs.New(errs.IO, errs.TypeMismatch, "%s are no whole number of the view's etype, %s",
				event.Plural(size, "byte"), f.etype).WithFix("access whole etypes"))
		}
		r.checkEtype(f, &g, size/f.view.Unit)
	}
	return &g
}

// checkEtype holds a buffer to the signature of the etype, unless one of them is bytes (MPI 4.1, section 14.6.5).
func (r *Rank) checkEtype(f *file, g *mem.Region, etypes int) {
	if f.etype.layout.Base == datatype.Byte || g.Type.Base == datatype.Byte {
		return
	}
	view := event.Layer{Label: "etype", Type: f.etype.layout, Count: etypes}
	if found := r.mismatch(layer("buffer", g), view, "the buffer"); found != nil {
		found.Message = r.top().Call + ": " + found.Message
		r.report(found)
	}
}

func (r *Rank) startAccess(f *file, how fileAccess, g *mem.Region, t *Type) *operation {
	etypes := g.Count * f.view.SizeOf(g.Type) / max(1, f.view.Unit)
	switch how.from {
	case ownPointer:
		how.offset, f.pointer = f.pointer, f.pointer+etypes
	case sharedPointer:
		how.offset, f.shared.pointer = f.shared.pointer, f.shared.pointer+etypes
	}
	var s Status
	var a *recorded
	if how.from != inOrder {
		s, a = r.transferFile(f, how, g)
	}
	op, p := r.newOperation(done, nil, &f.Object, t), &part{key: etypes}
	if how.collective {
		r.join(&f.member, p)
		op.obstacle = p
	}
	if how.writes {
		r.watch(op, g, event.Load, false)
	} else {
		r.watch(op, g, event.Store, false)
	}
	f.pending++
	op.finish = func() Status {
		f.pending--
		if how.from == inOrder {
			how.offset = f.placeInOrder(p)
			s, a = r.transferFile(f, how, g)
		}
		r.endAccess(f, a)
		return s
	}
	return op
}

// placeInOrder returns where a rank's part of an ordered access goes. The first to ask turns sizes into places.
func (f *file) placeInOrder(p *part) int {
	if m := p.collective; m.results == nil {
		m.results = &results{}
		for _, each := range m.parts {
			each.key, f.shared.pointer = f.shared.pointer, f.shared.pointer+each.key
		}
	}
	return p.key
}

// transferFile moves the data, a piece of whole elements at a time.
func (r *Rank) transferFile(f *file, how fileAccess, g *mem.Region) (Status, *recorded) {
	s, size := emptyStatus, f.view.SizeOf(g.Type)
	if g.Size() == 0 {
		return s, nil
	}
	start, moved := how.offset*f.view.Unit, 0
	if f.view.Retraces(start, g.Count*size, how.writes) {
		found := r.newFinding(errs.InvalidArgument, "%s: the copies of the filetype, %s, overlap or run backwards",
			r.top().Call, f.filetype)
		found.Related, found.Fix = append(found.Related, f.filetype.birth()), "give it an extent that covers its data"
		r.report(found)
	}
	if g.Type.Dense(g.Count) && !f.view.External {
		g, size = g.Part(0, g.Size()), 1
	}
	for first, step := 0, max(1, mem.Piece/size); first < g.Count && moved == first*size; first += step {
		piece := *g
		piece.Addr, piece.Count = g.Addr+first*g.Type.Extent(), min(step, g.Count-first)
		if how.writes {
			moved += f.write(&piece, start+moved)
		} else {
			moved += f.read(&piece, start+moved)
		}
	}
	s.Bytes = moved/size*g.Type.Size + min(moved%size, g.Type.Size)
	// A read that has met the end of the file might not have, had another rank's write come first.
	return s, r.beginAccess(f, how.writes, f.view.Runs(start, g.Count*size))
}

func (f *file) write(g *mem.Region, position int) (moved int) {
	data := packed(g)
	if f.view.External {
		external := make([]byte, g.Count*g.Type.ExternalSize())
		g.Type.ToExternal(external, data, g.Count)
		data = external
	}
	if f.view.IsEmpty() {
		return 0
	}
	onDisk(f.shared.name, f.shared.Write(data, f.view.Runs(position, len(data))))
	return len(data)
}

func (f *file) read(g *mem.Region, position int) (moved int) {
	size := f.view.SizeOf(g.Type)
	data := make([]byte, g.Count*size)
	moved, err := storage.ReadRuns(f.shared.File, data, f.view.Runs(position, len(data)))
	onDisk(f.shared.name, err)
	data = data[:moved]
	if f.view.External {
		native := make([]byte, moved/size*g.Type.Size)
		g.Type.FromExternal(native, data, moved/size)
		data = native
	}
	must(g.Unpack(data))
	return moved
}

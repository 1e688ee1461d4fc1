package replay

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/cvalue"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// This file turns a program's values into the debugger's: handles into their objects, and arrays into memory.

// handleNumbered returns the handle that a number stands for, or the name of the null one.
// A plain integer can only be a keyval.
func (r *rank) handleNumbered(n int, typed bool) (h mpi.Handle, null string) {
	if n < 0 {
		n = int(uint32(n))
	}
	for _, sort := range calls.HandleSorts {
		if typed == (sort == event.Keyval) || n == 0 && !typed {
			continue
		}
		switch h, known := r.handles.find(n, sort); {
		case h != nil && (typed || n >= firstNumbers[sort] || !r.numbering.foreign):
			return h, ""
		case h == nil && known && (typed && n != 0 || !r.numbering.foreign && n != 0):
			return nil, mpi.NullName(sort)
		}
	}
	return nil, ""
}

func isHandleType(t *ctype.Type) bool {
	for _, k := range table.Kinds {
		if k.IsHandle && strings.EqualFold(k.C, t.Handle) {
			return true
		}
	}
	return false
}

func (r *rank) handleIn(v cvalue.Value) (h mpi.Handle, null string) {
	n, err := v.Int()
	switch {
	case err != nil:
	case isHandleType(v.Type):
		if h, null = r.handleNumbered(n, true); n == 0 && v.Type.Handle == "MPI_File" {
			null = mpi.NullName(event.File)
		}
	case v.Type.Kind == ctype.Signed && v.Type.Size == 4:
		h, null = r.handleNumbered(n, false)
		if h == nil && null == "" && v.Type.Fortran { // where all handles are integers
			return r.handleNumbered(n, true)
		}
	}
	return h, null
}

// blockIn returns the block of an attribute that a value points to, or nil.
func (r *rank) blockIn(v cvalue.Value) *mem.Block {
	addr, err := v.Int()
	if err != nil || v.Type.Kind != ctype.Pointer {
		return nil
	}
	if b := r.space.heap.find(addr); b != nil && b.Base == addr && b.Sort == event.Block && b.ID != 0 {
		return b
	}
	return nil
}

// nameOf writes what MPI knows better than the language does, and otherwise returns "".
func (r *rank) nameOf(v cvalue.Value) string {
	switch h, null := r.handleIn(v); {
	case h == nil && null != "":
		return null
	case h != nil && !alive(h):
		return h.Ref().Object().String() + " (freed)"
	case h != nil:
		return h.Ref().Object().String()
	case isHandleType(v.Type):
		return "no handle"
	}
	return blockText(r.blockIn(v))
}

func blockText(b *mem.Block) string {
	switch {
	case b == nil:
		return ""
	case b.Freed != nil:
		return b.String() + " (freed)"
	case b.Contents != nil:
		return b.String() + " " + b.Contents()
	default:
		return b.String()
	}
}

func (r *rank) variables(named []cvalue.Named) (all []debug.Variable) {
	for _, v := range named {
		all = append(all, debug.Variable{Name: v.Name, Value: r.cValue(v.Value)})
	}
	return all
}

func (r *rank) cValue(v cvalue.Value) debug.Value {
	d := debug.Value{Type: v.Type.Name, Block: r.blockIn(v)}
	d.Text = func() string { return cvalue.Format{Name: r.nameOf, Follow: true}.Text(v) }
	d.Truth, _ = v.Truth() // what is no number is false
	d.Handle, _ = r.handleIn(v)
	d.Null = d.Handle == nil && (isHandleType(v.Type) || d.Text() == mpi.NullName(event.Keyval))
	if d.Handle != nil && !alive(d.Handle) {
		d.Handle, d.Null = nil, true
	}
	switch elements := v.Contents(); {
	case elements.Type.Kind == ctype.Array && elements.Addressed && elements.Type.Size > 0 &&
		elements.Type.IsContiguous():
		if cell := cellOf(elements.Type); cell != nil {
			d.Memory = func() *event.Memory {
				now := v.Contents() // a vector may move
				return r.memory(now.Addr, now.Type.Size, cell)
			}
		}
	case v.Type.Kind == ctype.Pointer:
		r.pointee(&d, v)
	}
	return d
}

// cellOf returns what an array's cells are drawn as, or nil if it is better written as text.
func cellOf(t *ctype.Type) *datatype.Type {
	e := t.Element()
	if e.Kind == ctype.Char && !e.Unsigned || e.Kind >= ctype.Pointer || e.Kind == ctype.Enum || isHandleType(e) {
		return nil
	}
	return e.Layout()
}

// pointee lets a pointer be drawn as an array. If MPI has been given its block, the length is known.
func (r *rank) pointee(d *debug.Value, v cvalue.Value) {
	addr, err := v.Int()
	cell := cellOf(v.Type.Pointee())
	if err != nil || addr == 0 || cell == nil {
		return
	}
	d.Cells = func(n int) *event.Memory { return r.memory(addr, n*cell.Extent(), cell) }
	if b := r.space.heap.find(addr); b != nil && b.Freed == nil && d.Block == nil && b.Size > cell.Extent() {
		d.Memory = func() *event.Memory { return d.Cells((b.Base + b.Size - addr) / cell.Extent()) }
	}
}

func (r *rank) memory(addr, size int, cell *datatype.Type) *event.Memory {
	return r.thread.View().Memory(mem.Ptr{Addr: addr}, size, cell)
}

func (r *rank) pythonValue(v PythonValue) debug.Value {
	d := debug.Value{Type: v.Type, Truth: v.Truth}
	text := v.Text
	switch h, null := r.handleNumbered(v.Handle, v.IsHandle); {
	case h != nil && alive(h):
		d.Handle, text = h, h.Ref().Object().String()
	case h != nil:
		d.Null, text = true, h.Ref().Object().String()+" (freed)"
	case null != "":
		d.Null, text = true, null
	}
	d.Text = func() string { return text }
	if v.Cell != nil && v.Size > 0 {
		d.Memory = func() *event.Memory { return r.memory(v.Addr, v.Size, v.Cell) }
	}
	return d
}

// showContents lets the debugger write an attribute's block as its declared type, or as that of the block it copies.
func (r *rank) showContents(b, original *mem.Block) {
	if r.target.tape == nil {
		return
	}
	t := r.shown[original]
	if original == nil {
		t = r.space.Declared(b, b.Base, b.Base).Type
	}
	if t == nil || t.Size != b.Size {
		return
	}
	r.shown[b] = t
	r.target.tape.tracks[r.thread.Rank().ID()].followBlock(b.Base, b.Size)
	format := cvalue.Format{Name: func(v cvalue.Value) string {
		if other := r.blockIn(v); other != nil {
			return other.String() // its contents may lead back here
		}
		return r.nameOf(v)
	}}
	b.Contents = func() string {
		text := format.Text(cvalue.At(t, b.Base, &r.space))
		if strings.Contains(text, "<cannot read") {
			return fmt.Sprintf("(%s)", t.Name)
		}
		return text
	}
}

// Inside implements mpi.Container, for a block whose declared type the debugger knows.
func (v pointer) Inside() (handles []mpi.Handle, blocks []mpi.Pointer) {
	const most = 256 // members that are looked at
	r := v.owner
	if r == nil || r.shown[v.block] == nil {
		return nil, nil
	}
	queue := []cvalue.Value{cvalue.At(r.shown[v.block], v.block.Base, &r.space)}
	for seen := 0; len(queue) > 0 && seen < most; queue, seen = queue[1:], seen+1 {
		switch t, at := queue[0].Type, queue[0].Addr; {
		case isHandleType(t):
			if h, _ := r.handleIn(queue[0]); h != nil {
				handles = append(handles, h)
			}
		case t.Kind == ctype.Struct:
			for _, f := range t.Fields {
				queue = append(queue, cvalue.At(f.Type, at+f.Offset, &r.space))
			}
		case t.Kind == ctype.Array:
			for i := range min(t.Count, most/16) {
				queue = append(queue, cvalue.At(t.Elem, at+i*t.Elem.Size, &r.space))
			}
		case r.blockIn(queue[0]) != nil:
			b := r.blockIn(queue[0])
			blocks = append(blocks, pointer{addr: b.Base, block: b, owner: r})
		}
	}
	return handles, blocks
}

package script

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// Buffer is a typed pointer into a block of a rank's memory.
type Buffer struct {
	opaque
	rank   *Rank
	block  *mem.Block
	offset int
	end    int // the block's size, or less for an array in a struct
	cell   cell
}

// Ptr returns the address.
func (b *Buffer) Ptr() mem.Ptr { return mem.Ptr{Addr: b.block.Base + b.offset, Block: b.block} }

// Heap implements mpi.Pointer, for memory from MPI_Alloc_mem.
func (b *Buffer) Heap() *mem.Block {
	if b.block.Sort != event.Block {
		return nil
	}
	return b.block
}

// Memory describes the bytes from the pointer on.
func (b *Buffer) Memory() *event.Memory {
	return b.rank.View().Memory(b.Ptr(), b.end-b.offset, b.cell.layout())
}

// pointer makes a value of an address that MPI returned.
func (r *Rank) pointer(p mem.Ptr) Value {
	if p.Block == nil {
		return starlark.None
	}
	b := &Buffer{rank: r, block: p.Block, offset: p.Addr - p.Block.Base, end: p.Block.Size, cell: scalar{datatype.Byte}}
	if t := p.Block.Cell; t != nil && t.Combiner == datatype.Named && !strings.HasPrefix(p.Block.Call, "MPI_") {
		b.cell = scalar{t}
	}
	return b
}

func newBuffer(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var of, contents Value
	if err := starlark.UnpackPositionalArgs("buffer", args, kwargs, 2, &of, &contents); err != nil {
		return nil, err
	}
	c, err := cellOf("buffer", of)
	if err != nil {
		return nil, err
	}
	if text, ok := contents.(starlark.String); ok {
		contents = starlark.Bytes(text)
	}
	if data, ok := contents.(starlark.Bytes); ok {
		if len(data) > maxItems {
			return nil, limit("a buffer's first values pass the limit of %s items", event.Number(maxItems))
		} else if err := r.Local().Budget.Afford(itemBytes * len(data)); err != nil {
			return nil, err
		}
		contents = listOf([]byte(data), func(c byte) Value { return starlark.MakeInt(int(c)) })
	}
	values, filled := contents.(starlark.Sequence)
	n, counted := integer(contents)
	if _, huge := contents.(starlark.Int); filled {
		n = values.Len()
	} else if huge && !counted || n > mem.MaxBlock {
		return nil, limit("a buffer of %s elements passes the limit of 1 GiB", contents)
	} else if !counted || n < 0 {
		return nil, fmt.Errorf("buffer: got %s; expected a count or a list of values", describe(contents))
	}
	lo, hi := 0, n*c.size()
	if t, ok := Handle(of).(*mpi.Type); ok && t.Layout().Combiner != datatype.Named && !filled && n > 0 {
		l := t.Layout() // room for n of a derived type, as its basic elements
		if !l.Fits(n) {
			return nil, limit("the buffer passes the limit of 1 GiB")
		}
		lo, hi = l.Span(n)
		lo, hi = min(lo, 0), max(hi, l.LB+n*l.Extent(), 0)
	}
	block, err := r.Local().Alloc(hi-lo, 0)
	if err != nil {
		return nil, err
	}
	r.owns(block, nil)
	at := r.here()
	block.Cell, block.Made, block.Call = c.layout(), at.site, "buffer"
	if lo%c.size() == 0 && !isAddressed(of) {
		block.Declared = c.declared()
	}
	b := &Buffer{rank: r, block: block, offset: -lo, end: block.Size, cell: c}
	if len(at.targets) == 1 {
		label(b, at.targets[0])
	}
	if filled {
		return b, b.fill(values)
	}
	return b, nil
}

// isAddressed reports whether a value is a datatype whose elements may lie at any byte.
func isAddressed(v Value) bool {
	t, ok := Handle(v).(*mpi.Type)
	return ok && (t.Layout().Addressed || t.Layout().Extent()%max(1, t.Layout().Align) != 0)
}

func (b *Buffer) fill(values starlark.Iterable) error {
	at := *b
	for v := range starlark.Elements(values) {
		if at.Len() == 0 {
			return fmt.Errorf("more than %d values for this array", b.Len())
		}
		if err := b.cell.store(&at, v); err != nil {
			return err
		}
		at.offset += b.cell.size()
	}
	return nil
}

// bytes returns the n bytes at the pointer, and reports the access.
func (b *Buffer) bytes(n int, mode event.Mode) ([]byte, error) {
	r := b.rank
	if mode == event.Store {
		if err := r.mayStore(b.block); err != nil {
			return nil, err
		}
	}
	if b.block.Freed != nil && !r.looking {
		return nil, r.stale(b.block)
	}
	if r.Local().Watches(b.block) && !r.looking {
		if err := b.report(n, mode); err != nil {
			return nil, err
		}
	}
	return b.block.Data[b.offset : b.offset+n], nil
}

// report tells the runtime of an access to memory that MPI is using.
func (b *Buffer) report(n int, mode event.Mode) error {
	r := b.rank
	at := r.here()
	r.loaded = r.loaded || mode == event.Load
	var value [8]byte
	if mode != event.Load || n > len(value) {
		r.Touch(b.Ptr(), n, mode)
		return nil
	}
	if at.polls {
		if err := r.Poll(); err != nil {
			return err
		}
		r.MoveTo(at.site)
	}
	copy(value[:], b.block.Data[b.offset:b.offset+n])
	r.TouchFlag(b.Ptr(), n, event.Probe{Value: binary.LittleEndian.Uint64(value[:]), Looped: at.polls})
	return nil
}

// stale reports the use of a freed block.
func (r *Rank) stale(b *mem.Block) error {
	r.here()
	f := r.Stale(errs.UseAfterFree, b)
	r.Report(f)
	return &errs.Error{Kind: f.Kind, Text: f.Message, Fatal: true}
}

func (*Buffer) Type() string { return "buffer" }

// maxPrinted is the most elements that a buffer prints.
const maxPrinted = 1000

func (b *Buffer) String() string {
	if b.block.Freed != nil {
		return "<freed buffer>"
	}
	var items []string
	for i := range min(b.Len(), maxPrinted) {
		items = append(items, b.Index(i).String())
	}
	if b.Len() > maxPrinted {
		items = append(items, fmt.Sprintf("… %s in all", event.Number(b.Len())))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// Len implements starlark.Indexable.
func (b *Buffer) Len() int { return max(0, b.end-b.offset) / b.cell.size() }

// element returns the pointer to element key. A negative one is C's, before the
// pointer; where nothing is there, Python's, from the end.
func (b *Buffer) element(key Value) (Buffer, error) {
	i, ok := integer(key)
	if !ok {
		return *b, fmt.Errorf("a buffer's index is %s; expected an integer", describe(key))
	}
	at := *b
	if i < 0 && (b.offset == 0 || b.end < b.block.Size) {
		i += b.Len()
	}
	at.offset += i * b.cell.size()
	if i >= b.Len() || i < -b.offset/b.cell.size() {
		return at, errs.New(0, errs.BufferOverflow, "index %s is outside %s, which has %s", key, b.name(),
			event.Plural(b.Len(), "element"))
	}
	return at, nil
}

func (b *Buffer) name() string {
	if b.block.Label == "" && b.block.ID == 0 {
		return "the buffer"
	}
	return b.block.String()
}

// Get implements starlark.Mapping, which unlike Index can fail.
func (b *Buffer) Get(key Value) (Value, bool, error) {
	at, err := b.element(key)
	if err != nil {
		return nil, false, err
	}
	v, err := b.cell.load(&at)
	return v, true, err
}

// SetKey implements starlark.HasSetKey.
func (b *Buffer) SetKey(key, v Value) error {
	at, err := b.element(key)
	if err != nil {
		return err
	}
	return b.cell.store(&at, v)
}

// Index implements starlark.Indexable.
func (b *Buffer) Index(i int) Value {
	v, _, err := b.Get(starlark.MakeInt(i))
	if err != nil {
		b.rank.stop(err)
		return starlark.None
	}
	return v
}

// Slice implements starlark.Sliceable. It gives a list.
func (b *Buffer) Slice(start, end, step int) Value {
	n := max(0, (end-start)/step)
	if err := b.rank.roomFor(starlark.NewList(nil), n, 1); err != nil {
		b.rank.stop(err)
		n = 0
	}
	items := make([]Value, 0, n+1)
	for i := start; (step > 0 && i < end || step < 0 && i > end) && b.rank.stopped == nil; i += step {
		items = append(items, b.Index(i))
	}
	return starlark.NewList(items)
}

type bufferIterator struct {
	b *Buffer
	i int
}

// Iterate implements starlark.Iterable.
func (b *Buffer) Iterate() starlark.Iterator { return &bufferIterator{b: b} }

func (it *bufferIterator) Done() {}

func (it *bufferIterator) Next(v *Value) bool {
	if it.i >= it.b.Len() || it.b.rank.stopped != nil {
		return false
	}
	*v = it.b.Index(it.i)
	it.i++
	return true
}

// Has implements starlark.Container.
func (b *Buffer) Has(v Value) (bool, error) {
	for item := range starlark.Elements(b) {
		if equal, err := starlark.Equal(item, v); equal || err != nil {
			return equal, err
		}
	}
	return false, nil
}

// Binary is C's pointer arithmetic.
func (b *Buffer) Binary(op syntax.Token, y Value, side starlark.Side) (Value, error) {
	if other, ok := y.(*Buffer); ok && op == syntax.MINUS {
		if other.block != b.block {
			return nil, errors.New("these pointers are in different allocations; " +
				"subtract the results of MPI_Get_address")
		}
		return starlark.MakeInt((b.offset - other.offset) / b.cell.size()), nil
	}
	n, ok := integer(y)
	if !ok || op != syntax.PLUS && (op != syntax.MINUS || side == starlark.Right) {
		return nil, nil
	}
	if op == syntax.MINUS {
		n = -n
	}
	moved := *b
	moved.offset += n * b.cell.size()
	if n > b.block.Size || n < -b.block.Size || moved.offset < 0 || moved.offset > b.block.Size {
		return nil, errs.New(0, errs.BufferOverflow, "moving by %d leaves %s, which has %s", n, b.name(),
			event.Plural(b.block.Size/b.cell.size(), "element"))
	}
	return &moved, nil
}

// CompareSameType compares addresses.
func (b *Buffer) CompareSameType(op syntax.Token, y Value, _ int) (bool, error) {
	other, _ := y.(*Buffer)
	return starlark.Compare(op, starlark.MakeInt(b.Ptr().Addr), starlark.MakeInt(other.Ptr().Addr))
}

// AttrNames implements starlark.HasAttrs.
func (*Buffer) AttrNames() []string { return []string{"view"} }

// Attr implements starlark.HasAttrs.
func (b *Buffer) Attr(name string) (Value, error) {
	if name != "view" {
		return nil, nil
	}
	return starlark.NewBuiltin(name,
		func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
			var of Value
			err := starlark.UnpackPositionalArgs(name, args, kwargs, 1, &of)
			view := *b
			if err == nil {
				view.cell, err = cellOf(name, of)
			}
			if err == nil && view.cell != b.cell && !b.rank.looking {
				b.block.Declared = nil // it may now hold either
			}
			if err == nil && b.block.Cell == nil && !b.rank.looking {
				b.block.Cell = view.cell.layout() // so that pictures read it the same way
			}
			return &view, err
		}), nil
}

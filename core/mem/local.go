package mem

import (
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// MaxBlock limits one allocation in this process.
const MaxBlock = 1 << 30

// Blocks start this far apart, so that no overflow lands in a neighbour.
const spacing = 1 << 32

// Local is the Space of a rank that runs in this process. It holds on to a
// block only once its address has been taken; the others go with their last pointer.
type Local struct {
	Budget Budget
	last   int
	wide   int            // watched regions that span blocks
	pinned map[int]*Block // by Base/spacing
	slices []*Block       // Go's own memory, which has its real address
}

// Alloc implements Space. Its addresses suit any alignment.
func (l *Local) Alloc(size, _ int) (*Block, error) {
	if size > MaxBlock {
		return nil, errs.New(errs.NoMem, errs.Limit, "%s bytes pass the limit of 1 GiB for one buffer",
			event.Number(size))
	}
	if err := l.Budget.Afford(size); err != nil {
		return nil, err
	}
	return l.place(make([]byte, size)), nil
}

func (l *Local) place(data []byte) *Block {
	l.last++
	return &Block{Object: event.Object{Sort: event.Buffer}, Base: l.last * spacing, Size: len(data), Data: data}
}

// Share implements Space.
func (l *Local) Share(first *Block, size, align, _ int) (*Block, error) {
	if first == nil {
		return l.Alloc(size, align)
	}
	return l.place(first.Data), nil
}

// Free implements Space.
func (l *Local) Free(b *Block) { delete(l.pinned, b.Base/spacing) }

// Pin implements Space.
func (l *Local) Pin(b *Block) {
	switch {
	case b == nil || l.Find(b.Base).Holds(b.Base, b.Base+b.Size):
	case b.Base%spacing != 0:
		l.slices = append(l.slices, b)
	case l.pinned == nil:
		l.pinned = map[int]*Block{b.Base / spacing: b}
	default:
		l.pinned[b.Base/spacing] = b
	}
}

// Find implements Space.
func (l *Local) Find(addr int) *Block {
	if b := l.pinned[addr/spacing]; b != nil {
		return b
	}
	for _, b := range l.slices {
		if b.Holds(addr, addr+1) {
			return b
		}
	}
	return nil
}

func (l *Local) each(runs []datatype.Run, packed []byte, move func(memory, packed []byte) int) error {
	for _, run := range runs {
		b := l.Find(run.Offset)
		if !b.Holds(run.Offset, run.Offset+run.Length) {
			return ErrFault
		}
		packed = packed[move(b.Data[run.Offset-b.Base:][:run.Length], packed):]
	}
	return nil
}

// Read implements Space.
func (l *Local) Read(runs []datatype.Run, into []byte) error {
	return l.each(runs, into, func(memory, packed []byte) int { return copy(packed, memory) })
}

// Write implements Space.
func (l *Local) Write(runs []datatype.Run, from []byte) error {
	return l.each(runs, from, func(memory, packed []byte) int { return copy(memory, packed) })
}

// Watch implements Space.
func (l *Local) Watch(r *Region, _ event.Mode, delta int) {
	if r.Block.Holds(r.Span()) {
		r.Block.Users += delta
	} else {
		l.wide += delta
	}
}

// Watches reports whether MPI may be using the block.
func (l *Local) Watches(b *Block) bool { return b.Users > 0 || l.wide > 0 }

// Peek implements Space.
func (l *Local) Peek(addr int, into []byte) error {
	return l.Read([]datatype.Run{{Offset: addr, Length: len(into)}}, into)
}

// Declared implements Space.
func (l *Local) Declared(b *Block, _, _ int) Declaration {
	return Declaration{Type: b.Declared, Start: b.Base, Name: b.Label}
}

// Blank implements Space.
func (l *Local) Blank() bool { return false }

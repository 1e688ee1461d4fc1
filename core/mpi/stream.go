package mpi

import (
	"cmp"
	"slices"

	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/reduce"
)

// This file moves the data of a large collective without a copy of it.
//
// A rank that blocks in a collective leaves its buffer alone, and none leaves before all have come. So it may
// lend its buffer instead of packing it. The first rank to leave then moves the data for all.

// leastLent is the most bytes that are simply packed.
const leastLent = 1 << 16

// lends reports whether a rank's contribution may stay where it is.
func (r *Rank) lends(x *plan, sends []mem.Region) bool {
	if r.w.Recorded {
		return true
	}
	size := 0
	for i := range sends {
		size += sends[i].Size()
	}
	overwritten := x.inPlace && x.send.each
	return size > leastLent && r.top().form == blocking && r.w.Chooser == nil && !overwritten
}

func (x *exchange) pack() error {
	sends := x.send.regions()
	x.lent = false
	for i := range sends {
		data, err := sends[i].Packed()
		x.chunks = append(x.chunks, data)
		if err != nil {
			return err
		}
	}
	return nil
}

// moveLent comes before any rank takes its data. If it cannot move everything, it packs what has been lent.
func (m *collective) moveLent(w *World) {
	if m.settled {
		return
	}
	m.settled, m.moved = true, w.Recorded
	if m.moved || !slices.ContainsFunc(m.parts, func(p *part) bool { return p != nil && p.data.lent }) {
		return
	}
	switch {
	case m.first.data.op == nil:
		m.copyLent(w)
	case m.reducesInPieces():
		m.failure = m.reduceInPieces(w)
	default:
		for _, p := range m.parts {
			if p.data.lent {
				m.failure = cmp.Or(m.failure, p.data.pack())
			}
		}
		return
	}
	m.moved = true
}

func (m *collective) copyLent(w *World) {
	for _, p := range m.parts {
		for from, b := range p.blocks() {
			if b.data != nil {
				m.failure = cmp.Or(m.failure, b.taken.Unpack(b.data))
			} else if from != p || b.given.Addr != b.taken.Addr {
				m.failure = cmp.Or(m.failure, mem.Copy(&b.taken, &b.given, &w.scratch))
			}
		}
	}
}

// reducesInPieces reports whether all ranks give the same plain elements to a predefined operation.
func (m *collective) reducesInPieces() bool {
	first := m.first.data
	return first.op.s.code != 0 && !first.comm.s.inter() && !slices.ContainsFunc(m.parts, func(p *part) bool {
		g := &p.data.send.whole
		return !p.data.lent || g.Type != first.send.whole.Type || g.Count != first.send.whole.Count ||
			!g.Type.Dense(g.Count)
	})
}

// reduceInPieces goes along the operands. A piece is read from all ranks before
// any gets its result there or further on.
func (m *collective) reduceInPieces(w *World) error {
	operand := &m.first.data.send.whole
	step := mem.Piece / operand.Type.Size * operand.Type.Size
	for done := 0; done < operand.Size(); done += step {
		n := min(step, operand.Size()-done)
		room := w.scratch.Take(2 * n)
		if err := m.reducePiece(m.first.data.op.s.code, done, room[:n], room[n:]); err != nil {
			return err
		}
	}
	return nil
}

// reducePiece folds the ranks' bytes from some offset on, in rank order.
func (m *collective) reducePiece(op reduce.Op, offset int, sum, next []byte) error {
	for i, p := range m.parts {
		x := p.data
		if err := x.send.whole.Part(offset, len(next)).Pack(next); err != nil {
			return err
		}
		if i > 0 {
			op.Apply(x.send.whole.Type.Base, sum, next)
		}
		var err error
		switch x.flow {
		case fromLower:
			err = x.takePiece(offset, sum)
		case fromLowerAndMe:
			err = x.takePiece(offset, next)
		}
		if err != nil {
			return err
		}
		sum, next = next, sum
	}
	for _, p := range m.parts {
		if x := p.data; x.flow != fromLower && x.flow != fromLowerAndMe {
			if err := x.takePiece(offset, sum); err != nil {
				return err
			}
		}
	}
	return nil
}

// takePiece stores what of a piece is in the rank's share.
func (x *exchange) takePiece(offset int, data []byte) error {
	if !x.recv.active {
		return nil
	}
	start := x.skip * x.recv.whole.Type.Size
	lo, hi := max(offset, start), min(offset+len(data), start+x.recv.whole.Size())
	if lo >= hi {
		return nil
	}
	return x.recv.whole.Part(lo-start, hi-lo).Unpack(data[lo-offset:])
}

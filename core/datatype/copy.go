package datatype

import "unsafe"

// This file runs plans. Pack and Unpack check the whole span once, so the
// loops below them need no bounds checks.

type pointer = unsafe.Pointer

// Pack copies count elements, whose origin is memory[origin], to packed.
func (t *Type) Pack(packed, memory []byte, origin, count int) {
	t.move(packed, memory, origin, count, true)
}

// Unpack is the reverse of Pack. It stops where packed ends, which may be inside an element.
func (t *Type) Unpack(memory []byte, origin int, packed []byte) {
	if t.Size == 0 {
		return
	}
	whole := len(packed) / t.Size
	t.move(packed, memory, origin, whole, false)
	if rest := packed[whole*t.Size:]; len(rest) > 0 {
		t.Plan().each(origin+whole*t.Extent(), func(r Run) bool {
			rest = rest[copy(memory[r.Offset:r.Offset+min(r.Length, len(rest))], rest):]
			return len(rest) > 0
		})
	}
}

func (t *Type) move(packed, memory []byte, origin, count int, pack bool) {
	lo, hi := t.Span(count)
	if lo == hi {
		return
	}
	_, _, _ = packed[count*t.Size-1], memory[origin+lo], memory[origin+hi-1]
	p := t.repeated(count)
	mover{pointer(&memory[0]), pack}.run(&p, origin, pointer(&packed[0]))
}

// mover copies between memory and packed bytes, in one direction. Positions in
// memory are offsets until they are used, because an origin may lie outside it.
type mover struct {
	memory pointer
	pack   bool
}

// tile is how many turns of a loop are worked on at once, so that they stay in the cache.
const tile = 16

// tiled reports whether a loop is a transposition: its inner loop jumps, while its own turns are neighbours.
func (p *Plan) tiled() bool {
	in := p.body
	return in.kind == planLoop && in.body.kind == planRun && abs(p.stride) < 64 && abs(in.stride) > abs(p.stride)
}

func (m mover) run(p *Plan, at int, packed pointer) {
	at += p.offset
	switch p.kind {
	case planRun:
		m.strided(at, 0, packed, 0, 1, p.size)
	case planTable:
		m.listed(p, at, packed)
	case planList:
		done := 0
		for _, step := range p.steps {
			m.run(step, at, unsafe.Add(packed, done))
			done += step.size
		}
	case planLoop:
		m.loop(p, at, packed)
	}
}

func (m mover) loop(p *Plan, at int, packed pointer) {
	body := p.body
	switch {
	case body.kind == planRun:
		m.strided(at+body.offset, p.stride, packed, body.size, p.count, body.size)
	case p.tiled():
		m.transpose(p, at+body.offset+body.body.offset, packed)
	case body.runs <= inlineRuns && p.count > body.runs:
		// Short records go field by field, so that each field has a loop of its own width.
		const records = 8 * tile
		for i := 0; i < p.count; i += records {
			done := i * body.size
			body.each(at+i*p.stride, func(r Run) bool {
				m.strided(r.Offset, p.stride, unsafe.Add(packed, done), body.size, min(records, p.count-i), r.Length)
				done += r.Length
				return true
			})
		}
	default:
		for i := range p.count {
			m.run(body, at+i*p.stride, unsafe.Add(packed, i*body.size))
		}
	}
}

// transpose moves tiles. Within one it writes neighbours, and reads with a stride.
func (m mover) transpose(p *Plan, at int, packed pointer) {
	in, width := p.body, p.body.body.size
	outer, inner := p.count, in.count
	mem, memOuter, memInner := unsafe.Add(m.memory, at), p.stride, in.stride
	if m.pack {
		tiles(packed, in.size, width, mem, memOuter, memInner, outer, inner, width)
	} else {
		tiles(mem, memInner, memOuter, packed, width, in.size, inner, outer, width)
	}
}

// Beyond so many items, unpacking starts at the end of the packed bytes: that was written last, and is still in the cache.
const backwardsFrom = 4096

func (m mover) strided(at, stride int, packed pointer, packedStride, n, width int) {
	if mem := unsafe.Add(m.memory, at); m.pack {
		strided(packed, packedStride, mem, stride, n, width, packedStride == width)
	} else if n > backwardsFrom && abs(stride) >= width {
		strided(unsafe.Add(mem, (n-1)*stride), -stride, unsafe.Add(packed, (n-1)*packedStride), -packedStride, n, width, false)
	} else {
		strided(mem, stride, packed, packedStride, n, width, false)
	}
}

func (m mover) listed(p *Plan, at int, packed pointer) {
	switch p.width {
	case 4:
		gather[uint32](m, p.table, at, packed)
	case 8:
		gather[uint64](m, p.table, at, packed)
	case 12:
		gather[[3]uint32](m, p.table, at, packed)
	case 16:
		gather[[16]byte](m, p.table, at, packed)
	case 24:
		gather[[24]byte](m, p.table, at, packed)
	default:
		ragged(m, p.table, at, packed)
	}
}

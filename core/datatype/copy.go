package datatype

import (
	"math/bits"
	"unsafe"
)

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
	p, m := t.repeated(count), mover{pointer(&memory[0]), pack}
	m.run(&p, origin, pointer(&packed[0]))
}

// Copy moves count elements straight between two memories, if their layout is nested loops. It reports whether it did.
func (t *Type) Copy(to []byte, toOrigin int, from []byte, fromOrigin, count int) bool {
	p := t.repeated(count)
	for in := &p; in.kind != planRun; in = in.body {
		if in.kind != planLoop || in.tiled() {
			return false
		}
	}
	lo, hi := t.Span(count)
	if lo == hi {
		return true
	}
	_, _, _, _ = to[toOrigin+lo], to[toOrigin+hi-1], from[fromOrigin+lo], from[fromOrigin+hi-1]
	p.mirror(pointer(&to[0]), toOrigin, pointer(&from[0]), fromOrigin)
	return true
}

func (p *Plan) mirror(dst pointer, to int, src pointer, from int) {
	to, from = to+p.offset, from+p.offset
	switch {
	case p.kind == planRun:
		moveBytes(dst, to, src, from, p.size)
	case p.body.kind == planRun:
		strided(unsafe.Add(dst, to+p.body.offset), p.stride, unsafe.Add(src, from+p.body.offset), p.stride, p.count,
			p.body.size)
	default:
		for i := range p.count {
			p.body.mirror(dst, to+i*p.stride, src, from+i*p.stride)
		}
	}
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

// Beyond so many bytes, unpacking starts at the end: that was packed last, and is still in the cache.
const backwardsFrom = 16 << 10

// recordBytes is how much memory the fields of short records are moved for at once.
const recordBytes = 16 << 10

func (m mover) loop(p *Plan, at int, packed pointer) {
	body, stride, step := p.body, p.stride, p.body.size
	if p.tiled() {
		m.transpose(p, at+body.offset+body.body.offset, packed)
		return
	}
	if !m.pack && p.size > backwardsFrom {
		at, packed = at+(p.count-1)*stride, unsafe.Add(packed, p.size-step)
		stride, step = -stride, -step
	}
	switch {
	case body.kind == planRun:
		m.strided(at+body.offset, stride, packed, step, p.count, body.size)
	case body.runs <= inlineRuns && p.count > body.runs:
		m.records(body, at, stride, packed, step, p.count)
	case body.kind == planLoop && body.body.kind == planRun && body.size <= backwardsFrom:
		at += body.offset + body.body.offset
		for i := range p.count {
			m.strided(at+i*stride, body.stride, unsafe.Add(packed, i*step), body.body.size, body.count, body.body.size)
		}
	default:
		for i := range p.count {
			m.run(body, at+i*stride, unsafe.Add(packed, i*step))
		}
	}
}

// records moves short records a field or two at a time, so that each loop has widths of its own.
func (m mover) records(body *Plan, at, stride int, packed pointer, step, count int) {
	fields := make([]Run, 0, inlineRuns)
	body.each(0, func(r Run) bool {
		fields = append(fields, r)
		return true
	})
	batch := max(tile, recordBytes/max(abs(stride), body.size))
	for i := 0; i < count; i += batch {
		n, done := min(batch, count-i), i*step
		for rest := fields; len(rest) > 0; rest = rest[1:] {
			f, here := rest[0], unsafe.Add(packed, done)
			done += f.Length
			if len(rest) == 1 || !pairs(f.Length) || !pairs(rest[1].Length) {
				m.strided(at+i*stride+f.Offset, stride, here, step, n, f.Length)
				continue
			}
			rest = rest[1:]
			done += rest[0].Length
			kernel, mem, gap := byWidths[f.Length][rest[0].Length], unsafe.Add(m.memory, at+i*stride+f.Offset),
				rest[0].Offset-f.Offset
			if m.pack {
				kernel(here, step, f.Length, mem, stride, gap, n)
			} else {
				kernel(mem, stride, gap, here, step, f.Length, n)
			}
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

func (m mover) strided(at, stride int, packed pointer, step, n, width int) {
	mem := unsafe.Add(m.memory, at)
	switch {
	case !m.pack:
		strided(mem, stride, packed, step, n, width)
	case width < 16 && width&(width-1) != 0 && step == width && stride >= width && n > 1:
		// All but the last can go in one move that is too wide, because the next overwrites the excess.
		strided(packed, step, mem, stride, n-1, 1<<bits.Len(uint(width)))
		moveBytes(packed, (n-1)*step, mem, (n-1)*stride, width)
	default:
		strided(packed, step, mem, stride, n, width)
	}
}

func (m mover) listed(p *Plan, at int, packed pointer) {
	switch p.width {
	case 4:
		gather[uint32](m, p.table, at, packed)
	case 8:
		gather[uint64](m, p.table, at, packed)
	case 12:
		gather[[12]byte](m, p.table, at, packed)
	case 16:
		gather[[16]byte](m, p.table, at, packed)
	case 24:
		gather[[24]byte](m, p.table, at, packed)
	default:
		ragged(m, p.table, at, packed)
	}
}

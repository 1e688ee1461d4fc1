package datatype

import "unsafe"

// The inner loops of plans. A move of a width that is known at compile time is
// one or two instructions, where copy is a call.

type word interface {
	uint8 | uint16 | uint32 | uint64 | [3]uint32 | [16]byte | [24]byte
}

func move[T word](dst pointer, to int, src pointer, from int) {
	*(*T)(unsafe.Add(dst, to)) = *(*T)(unsafe.Add(src, from))
}

func moveBytes(dst pointer, to int, src pointer, from, n int) {
	copy(unsafe.Slice((*byte)(unsafe.Add(dst, to)), n), unsafe.Slice((*byte)(unsafe.Add(src, from)), n))
}

// exact moves n items that are as wide as T.
func exact[T word](dst pointer, dstStride int, src pointer, srcStride, n int) {
	to, from := 0, 0
	for ; n >= 4; n -= 4 {
		d, s := unsafe.Add(dst, to), unsafe.Add(src, from)
		move[T](d, 0, s, 0)
		move[T](d, dstStride, s, srcStride)
		move[T](d, 2*dstStride, s, 2*srcStride)
		move[T](d, 3*dstStride, s, 3*srcStride)
		to, from = to+4*dstStride, from+4*srcStride
	}
	for ; n > 0; n-- {
		move[T](dst, to, src, from)
		to, from = to+dstStride, from+srcStride
	}
}

// ends moves n items as a head and a tail, which may overlap.
func ends[Head, Tail word](dst pointer, dstStride int, src pointer, srcStride, n, width int) {
	var t Tail
	last := width - int(unsafe.Sizeof(t))
	to, from := 0, 0
	for ; n >= 2; n -= 2 {
		d, s := unsafe.Add(dst, to), unsafe.Add(src, from)
		d2, s2 := unsafe.Add(d, dstStride), unsafe.Add(s, srcStride)
		move[Head](d, 0, s, 0)
		move[Tail](d, last, s, last)
		move[Head](d2, 0, s2, 0)
		move[Tail](d2, last, s2, last)
		to, from = to+2*dstStride, from+2*srcStride
	}
	if n > 0 {
		moveBytes(dst, to, src, from, width)
	}
}

// strided moves n items of any width. With spill, each item but the last may
// write past its end, because the next one overwrites those bytes.
func strided(dst pointer, dstStride int, src pointer, srcStride, n, width int, spill bool) {
	switch {
	case width == 1:
		exact[uint8](dst, dstStride, src, srcStride, n)
	case width == 2:
		exact[uint16](dst, dstStride, src, srcStride, n)
	case width == 3 && spill && srcStride > 0:
		exact[uint32](dst, dstStride, src, srcStride, n-1)
		moveBytes(dst, (n-1)*dstStride, src, (n-1)*srcStride, width)
	case width == 3:
		ends[uint16, uint8](dst, dstStride, src, srcStride, n, width)
	case width == 4:
		exact[uint32](dst, dstStride, src, srcStride, n)
	case width < 8:
		ends[uint32, uint32](dst, dstStride, src, srcStride, n, width)
	case width == 8:
		exact[uint64](dst, dstStride, src, srcStride, n)
	case width < 16:
		ends[uint64, uint64](dst, dstStride, src, srcStride, n, width)
	case width == 16:
		exact[[16]byte](dst, dstStride, src, srcStride, n)
	case width <= 24:
		ends[[16]byte, uint64](dst, dstStride, src, srcStride, n, width)
	case width <= 32:
		ends[[16]byte, [16]byte](dst, dstStride, src, srcStride, n, width)
	default:
		for i := range n {
			moveBytes(dst, i*dstStride, src, i*srcStride, width)
		}
	}
}

// tiles moves a matrix of items whose columns are neighbours in dst and whose rows are in src.
func tiles(dst pointer, dstRow, dstCol int, src pointer, srcRow, srcCol, rows, cols, width int) {
	done := 0
	if width == 8 && dstCol == 8 && srcRow == 8 {
		for ; done+8 <= cols; done += 8 {
			lines(unsafe.Add(dst, done*8), dstRow, unsafe.Add(src, done*srcCol), srcCol, rows)
		}
	}
	for ; done < cols; done += tile {
		for r := range rows {
			d, s := unsafe.Add(dst, r*dstRow+done*dstCol), unsafe.Add(src, r*srcRow+done*srcCol)
			strided(d, dstCol, s, srcCol, min(tile, cols-done), width, false)
		}
	}
}

// lines fills a cache line in each row of dst from eight streams of 8-byte items.
func lines(dst pointer, dstRow int, src pointer, stream, rows int) {
	for r := range rows {
		d, s := (*[8]uint64)(unsafe.Add(dst, r*dstRow)), unsafe.Add(src, r*8)
		at := func(k int) uint64 { return *(*uint64)(unsafe.Add(s, k*stream)) }
		d[0], d[1], d[2], d[3] = at(0), at(1), at(2), at(3)
		d[4], d[5], d[6], d[7] = at(4), at(5), at(6), at(7)
	}
}

// gather moves listed runs that are all as wide as T.
func gather[T word](m mover, table []Run, at int, packed pointer) {
	items := unsafe.Slice((*T)(packed), len(table))
	if m.pack {
		for i := range table {
			items[i] = *(*T)(unsafe.Add(m.memory, at+table[i].Offset))
		}
		return
	}
	for i := range table {
		*(*T)(unsafe.Add(m.memory, at+table[i].Offset)) = items[i]
	}
}

// ragged moves listed runs of any lengths.
func ragged(m mover, table []Run, at int, packed pointer) {
	done := 0
	for _, r := range table {
		dst, src, n := unsafe.Add(packed, done), unsafe.Add(m.memory, at+r.Offset), r.Length
		if !m.pack {
			dst, src = src, dst
		}
		switch {
		case uint(n-8) <= 8:
			move[uint64](dst, 0, src, 0)
			move[uint64](dst, n-8, src, n-8)
		case uint(n-16) <= 16:
			move[[16]byte](dst, 0, src, 0)
			move[[16]byte](dst, n-16, src, n-16)
		default:
			moveBytes(dst, 0, src, 0, n)
		}
		done += n
	}
}

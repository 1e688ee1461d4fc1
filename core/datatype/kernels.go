package datatype

import "unsafe"

// The inner loops of plans. A move of a width that is known at compile time is
// one or two instructions, where copy is a call.

// move copies as many bytes as the array T has. The struct tells the compiler that they do not overlap.
func move[T any](dst pointer, to int, src pointer, from int) {
	*(*struct{ bytes T })(unsafe.Add(dst, to)) = *(*struct{ bytes T })(unsafe.Add(src, from))
}

func moveBytes(dst pointer, to int, src pointer, from, n int) {
	copy(unsafe.Slice((*byte)(unsafe.Add(dst, to)), n), unsafe.Slice((*byte)(unsafe.Add(src, from)), n))
}

// exact moves n items, at least one, that are as wide as T.
func exact[T any](dst pointer, dstStride int, src pointer, srcStride, n int) {
	for ; n > 4; n -= 4 { // one is left over, so that no pointer leaves its memory
		move[T](dst, 0, src, 0)
		move[T](dst, dstStride, src, srcStride)
		dst, src = unsafe.Add(dst, 2*dstStride), unsafe.Add(src, 2*srcStride)
		move[T](dst, 0, src, 0)
		move[T](dst, dstStride, src, srcStride)
		dst, src = unsafe.Add(dst, 2*dstStride), unsafe.Add(src, 2*srcStride)
	}
	for i := range n {
		move[T](dst, i*dstStride, src, i*srcStride)
	}
}

// byWidth holds the kernels for the usual widths of a block.
var byWidth = [...]func(dst pointer, dstStride int, src pointer, srcStride, n int){
	1: exact[uint8], 2: exact[uint16], 3: exact[[3]byte], 4: exact[uint32], 5: exact[[5]byte], 6: exact[[6]byte],
	7: exact[[7]byte], 8: exact[uint64], 9: exact[[9]byte], 10: exact[[10]byte], 11: exact[[11]byte],
	12: exact[[12]byte],
	13: exact[[13]byte], 14: exact[[14]byte], 15: exact[[15]byte], 16: exact[[16]byte], 20: exact[[20]byte],
	24: exact[[24]byte], 28: exact[[28]byte], 32: exact[[32]byte], 40: exact[[40]byte], 48: exact[[48]byte],
	64: exact[[64]byte],
}

// strided moves n items, at least one, of any width.
func strided(dst pointer, dstStride int, src pointer, srcStride, n, width int) {
	switch {
	case width < len(byWidth) && byWidth[width] != nil:
		byWidth[width](dst, dstStride, src, srcStride, n)
	case width < 32:
		exact[[16]byte](dst, dstStride, src, srcStride, n)
		byWidth[width-16](unsafe.Add(dst, 16), dstStride, unsafe.Add(src, 16), srcStride, n)
	default:
		for i := range n {
			moveBytes(dst, i*dstStride, src, i*srcStride, width)
		}
	}
}

// paired moves n records, at least one, of two fields. The second lies at to in dst and at from in src.
func paired[A, B any](dst pointer, dstStride, to int, src pointer, srcStride, from, n int) {
	for ; n > 2; n -= 2 {
		move[A](dst, 0, src, 0)
		move[B](dst, to, src, from)
		dst, src = unsafe.Add(dst, dstStride), unsafe.Add(src, srcStride)
		move[A](dst, 0, src, 0)
		move[B](dst, to, src, from)
		dst, src = unsafe.Add(dst, dstStride), unsafe.Add(src, srcStride)
	}
	for i := range n {
		move[A](dst, i*dstStride, src, i*srcStride)
		move[B](dst, i*dstStride+to, src, i*srcStride+from)
	}
}

type pairKernels [33]func(dst pointer, dstStride, to int, src pointer, srcStride, from, n int)

func after[A any]() *pairKernels {
	return &pairKernels{
		1: paired[A, uint8], 4: paired[A, uint32], 8: paired[A, uint64], 12: paired[A, [12]byte],
		16: paired[A, [16]byte], 24: paired[A, [24]byte], 32: paired[A, [32]byte],
	}
}

// byWidths holds the kernels for the usual widths of two fields.
var byWidths = [len(pairKernels{})]*pairKernels{
	1: after[uint8](), 4: after[uint32](), 8: after[uint64](), 12: after[[12]byte](),
	16: after[[16]byte](), 24: after[[24]byte](), 32: after[[32]byte](),
}

func pairs(width int) bool { return width < len(byWidths) && byWidths[width] != nil }

// band is how many rows of a matrix are moved together.
const band = 64

// tiles moves a matrix of items whose columns are neighbours in dst and whose rows are in src.
func tiles(dst pointer, dstRow, dstCol int, src pointer, srcRow, srcCol, rows, cols, width int) {
	for first := 0; first < rows; first += band {
		to, from, n, done := unsafe.Add(dst, first*dstRow), unsafe.Add(src, first*srcRow), min(band, rows-first), 0
		for ; width == 8 && dstCol == 8 && srcRow == 8 && done+8 <= cols; done += 8 {
			lines(unsafe.Add(to, done*8), dstRow, unsafe.Add(from, done*srcCol), srcCol, n)
		}
		for ; done < cols; done += tile {
			for r := range n {
				d, s := unsafe.Add(to, r*dstRow+done*dstCol), unsafe.Add(from, r*srcRow+done*srcCol)
				strided(d, dstCol, s, srcCol, min(tile, cols-done), width)
			}
		}
	}
}

// lines fills a cache line in each row of dst from eight streams of 8-byte items.
func lines(dst pointer, dstRow int, src pointer, stream, rows int) {
	s1, s2, s3, s4 := unsafe.Add(src, stream), unsafe.Add(src, 2*stream), unsafe.Add(src, 3*stream),
		unsafe.Add(src, 4*stream)
	s5, s6, s7 := unsafe.Add(src, 5*stream), unsafe.Add(src, 6*stream), unsafe.Add(src, 7*stream)
	for to, from, end := 0, 0, 8*rows; from < end; to, from = to+dstRow, from+8 {
		move[uint64](dst, to, src, from)
		move[uint64](dst, to+8, s1, from)
		move[uint64](dst, to+16, s2, from)
		move[uint64](dst, to+24, s3, from)
		move[uint64](dst, to+32, s4, from)
		move[uint64](dst, to+40, s5, from)
		move[uint64](dst, to+48, s6, from)
		move[uint64](dst, to+56, s7, from)
	}
}

// gather moves listed runs that are all as wide as T.
func gather[T any](m mover, table []Run, at int, packed pointer) {
	var item T
	width := int(unsafe.Sizeof(item))
	if m.pack {
		for i := range table {
			move[T](packed, i*width, m.memory, at+table[i].Offset)
		}
		return
	}
	for i := len(table) - 1; i >= 0; i-- {
		move[T](m.memory, at+table[i].Offset, packed, i*width)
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
		case uint(n-4) <= 4:
			move[uint32](dst, 0, src, 0)
			move[uint32](dst, n-4, src, n-4)
		default:
			moveBytes(dst, 0, src, 0, n)
		}
		done += n
	}
}

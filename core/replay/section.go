package replay

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file has the array sections of `use mpi_f08`. MPI treats one as if its elements were in a
// row (MPI 4.1, section 19.1.12), so it gets addresses of its own at which they are.

// Those start here, above any of a process, and each section has so many.
const (
	firstSection = 1 << 60
	sectionRoom  = 1 << 36
)

type section struct {
	block   *mem.Block // at its own addresses
	array   *mem.Block // that it is of, or nil
	first   int        // where its first element really is
	element int        // bytes
	shape   []int      // for each dimension, the number of elements and the bytes from one to the next
	watches int
}

type sections struct {
	all     []*section
	byShape map[string]*section
	watched []*section
}

// section takes the address of the first element, and then the size of one followed by the shape.
func (s *space) section(first int, layout []int) mem.Ptr {
	array := s.Find(first)
	key := fmt.Sprint(first, layout)
	c := s.sections.byShape[key]
	if c == nil {
		c = &section{first: first, element: layout[0], shape: slices.Clone(layout[1:])}
		c.block = &mem.Block{Base: firstSection + len(s.sections.all)*sectionRoom, Size: c.element}
		for dimension := range slices.Chunk(c.shape, 2) {
			c.block.Size *= dimension[0]
		}
		s.sections.all, s.sections.byShape[key] = append(s.sections.all, c), c
	}
	if c.watches == 0 && (c.array != array || c.block.Freed != nil) {
		c.block = &mem.Block{Base: c.block.Base, Size: c.block.Size}
	}
	c.array = array
	c.block.Object, c.block.Declared = event.Object{Sort: event.Buffer, Label: "an array section"}, nil
	if array != nil {
		c.block.Frame, c.block.Freed = array.Frame, array.Freed
		c.describe(s.Declared(array, first, first))
	}
	return mem.Ptr{Addr: c.block.Base, Block: c.block}
}

func (c *section) describe(array mem.Declaration) {
	if array.Type == nil || array.Doubtful {
		return
	}
	c.block.Label = "a section of " + array.Name
	if element := array.Type.Element(); element.Size == c.element {
		c.block.Declared, c.block.Cell = ctype.ArrayOf(element, c.block.Size/c.element), element.Layout()
	}
}

// at returns the section that an address is of, or nil.
func (s *sections) at(addr int) *section {
	if i := (addr - firstSection) / sectionRoom; addr >= firstSection && i < len(s.all) {
		return s.all[i]
	}
	return nil
}

// place returns where an element really is.
func (c *section) place(index int) int {
	addr := c.first
	for dimension := range slices.Chunk(c.shape, 2) {
		addr, index = addr+index%dimension[0]*dimension[1], index/dimension[0]
	}
	return addr
}

// span returns the real addresses that hold it all.
func (c *section) span() (lo, hi int) {
	lo, hi = c.first, c.first+c.element
	for dimension := range slices.Chunk(c.shape, 2) {
		reach := (dimension[0] - 1) * dimension[1]
		lo, hi = lo+min(0, reach), hi+max(0, reach)
	}
	return lo, hi
}

// offsetOf is the reverse of place, for any byte. Each dimension's steps pass over all of those before it.
func (c *section) offsetOf(addr int) (offset int, inside bool) {
	lo, _ := c.span()
	rest, index := addr-lo, 0
	for d := len(c.shape) - 2; d >= 0; d -= 2 {
		count, stride := c.shape[d], c.shape[d+1]
		step := max(1, stride, -stride)
		i := min(rest/step, count-1)
		rest -= i * step
		if stride < 0 {
			i = count - 1 - i
		}
		index = index*count + i
	}
	return index*c.element + rest, addr >= lo && rest < c.element
}

// move reads or writes some runs of a section, through the same for real addresses.
func (c *section) move(runs []datatype.Run, data []byte, do func([]datatype.Run, []byte) error) error {
	var pieces []datatype.Run
	for _, run := range runs {
		from := run.Offset - c.block.Base
		if from+run.Length > c.block.Size {
			return mem.ErrFault
		}
		for at, end := from, from+run.Length; at < end; {
			inside := at % c.element
			piece := datatype.Run{Offset: c.place(at/c.element) + inside, Length: min(c.element-inside, end-at)}
			pieces, at = append(pieces, piece), at+piece.Length
		}
	}
	for some := range slices.Chunk(pieces, mem.MaxRuns) {
		size := 0
		for _, piece := range some {
			size += piece.Length
		}
		if err := do(some, data[:size]); err != nil {
			return err
		}
		data = data[size:]
	}
	return nil
}

// watch counts the reasons to follow the program's accesses to a section.
func (s *sections) watch(c *section, delta int) {
	c.watches += delta
	s.watched = slices.DeleteFunc(s.watched, func(other *section) bool { return other == c })
	if c.watches > 0 {
		s.watched = append(s.watched, c)
	}
}

// endSections passes on the end of an array, to those of its sections that MPI is using.
func (r *rank) endSections(array *mem.Block) {
	for _, c := range r.space.sections.watched {
		if c.array == array && c.block.Freed == nil {
			r.thread.Forget(c.block)
		}
	}
}

// touchSections passes on the part of a load or a store that is in a section which MPI is using.
func (r *rank) touchSections(a *Act) {
	mode := event.Load
	if a.Kind == Store || a.Kind == Stores {
		mode = event.Store
	}
	for from, to := range a.bytes() {
		for _, c := range r.space.sections.watched {
			lo, hi := c.span()
			for addr := max(from, lo); addr < min(to, hi); addr++ {
				if offset, inside := c.offsetOf(addr); inside {
					size := min(to-addr, c.element-offset%c.element)
					r.thread.Touch(mem.Ptr{Addr: c.block.Base + offset, Block: c.block}, size, mode)
					addr += size - 1
				}
			}
		}
	}
}

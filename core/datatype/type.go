// Package datatype describes MPI datatypes symbolically.
//
// MPI defines a datatype by its typemap, the list of its basic elements and
// their displacements. That list can have 10^12 entries, so nothing here builds
// it. A Type is a list of blocks, each some copies of a smaller Type, and its
// bounds, signature and copy plan follow from those of its parts. Types are
// immutable and know nothing of handles, ranks or reference counts.
package datatype

import (
	"slices"
	"sync/atomic"
)

// Combiner names the constructor that made a type.
type Combiner int

// The combiners of MPI 4.1, section 5.1.13.
const (
	Named         Combiner = 1
	Dup           Combiner = 2
	Contiguous    Combiner = 3
	Vector        Combiner = 4
	Hvector       Combiner = 6
	Indexed       Combiner = 7
	Hindexed      Combiner = 9
	IndexedBlock  Combiner = 10
	Struct        Combiner = 12
	Subarray      Combiner = 13
	Darray        Combiner = 14
	Resized       Combiner = 18
	HindexedBlock Combiner = 19
)

// Combiners maps each combiner to its name in lower case.
var Combiners = map[Combiner]string{
	Named: "named", Dup: "dup", Contiguous: "contiguous", Vector: "vector", Hvector: "hvector",
	Indexed: "indexed", Hindexed: "hindexed", IndexedBlock: "indexed_block", Struct: "struct",
	Subarray: "subarray", Darray: "darray", Resized: "resized", HindexedBlock: "hindexed_block",
}

func (c Combiner) String() string { return Combiners[c] }

// Param is one argument of a constructor.
type Param struct {
	Name   string
	Values []int
	List   bool // an array in C, even with one value
	Bytes  bool // an MPI_Aint in C
	Count  bool // an MPI_Count in the large-count form
}

// Type is a datatype. Its exported fields are for reading.
type Type struct {
	Combiner Combiner
	Name     string   // of a predefined type
	Params   []Param  // the constructor's numeric arguments, in C's order
	Parts    []*Type  // and its datatype arguments
	Fields   []string // their names, if it is the layout of a struct of the program

	Size, Elements     int
	LB, UB             int
	TrueLB, TrueUB     int
	StickyLB, StickyUB bool
	Align, Depth       int
	// Base is the one predefined type that this is built from, or nil.
	Base *Type
	// Addressed is set when some displacement was given in bytes, so the type
	// may rightly reach from one variable into another.
	Addressed bool
	// Disputed is set if the rules pad this type differently, though they agree on its parts.
	Disputed *Extents

	Repr     Repr // of a predefined type
	Category Category
	Encoding *Encoding // of its reals, unless they are binary32 or binary64
	external int       // bytes in external32

	blocks     blocks
	axes       []axis // of a subarray or a distributed array
	lo, hi     int    // the span of all entries, markers included
	leaf       *Type  // the one basic element type, or nil
	unit       *unit  // that its signature repeats
	plan       atomic.Pointer[Plan]
	apart      atomic.Int64 // so many elements are known not to overlap
	hasData    bool
	unportable bool // its padding, or that of a part
}

// SameAs reports whether both were made by the same constructor from the same arguments.
func (t *Type) SameAs(other *Type) bool {
	return t.Combiner == other.Combiner && slices.Equal(t.Parts, other.Parts) &&
		slices.EqualFunc(t.Params, other.Params, func(a, b Param) bool { return slices.Equal(a.Values, b.Values) })
}

// Extent is the distance from one element of this type to the next.
func (t *Type) Extent() int { return t.UB - t.LB }

// TrueExtent is the distance from the first byte of data to past the last.
func (t *Type) TrueExtent() int { return t.TrueUB - t.TrueLB }

// IsBasic reports whether t is a single element or marker.
func (t *Type) IsBasic() bool { return t.Combiner == Named && t.blocks.n == 0 }

// Span returns the bytes, relative to the buffer, that count elements lie within.
func (t *Type) Span(count int) (lo, hi int) {
	if count == 0 || t.Size == 0 {
		return 0, 0
	}
	last := (count - 1) * t.Extent()
	return t.TrueLB + min(0, last), t.TrueUB + max(0, last)
}

// Fits reports whether the size and span of count elements can be computed.
func (t *Type) Fits(count int) bool {
	var c checked
	c.mul(count, t.Size)
	c.add(c.mul(count, t.Extent()), t.TrueUB)
	return !c.over
}

// Dense reports whether count elements are one run of bytes, in order.
func (t *Type) Dense(count int) bool {
	return t.Size == 0 || t.Plan().kind == planRun && (count <= 1 || t.Extent() == t.Size)
}

// blocks is the normal form of every constructor. Block i holds length(i)
// copies of kid(i), one extent apart, from byte disp(i).
type blocks struct {
	n      int
	first  int
	stride int // between blocks, or the unit of disps
	disps  []int
	each   int // the length of all blocks, where lens is nil
	lens   []int
	kids   []*Type // one for all blocks, or one each
}

func (b *blocks) at(i int) (disp, length int, kid *Type) {
	disp, length, kid = b.first+i*b.stride, b.each, b.kids[0]
	if b.disps != nil {
		disp = b.disps[i] * b.stride
	}
	if b.lens != nil {
		length = b.lens[i]
	}
	if len(b.kids) > 1 {
		kid = b.kids[i]
	}
	return disp, length, kid
}

// regular reports whether the blocks are alike and evenly spaced. Only then
// can there be more of them than the program has memory.
func (b *blocks) regular() bool { return b.disps == nil }

// PlacesBlockAt reports whether the type's constructor was given some displacement in bytes.
func (t *Type) PlacesBlockAt(disp int) bool {
	return slices.ContainsFunc(t.Params, func(p Param) bool {
		return p.Bytes && p.List && slices.Contains(p.Values, disp)
	})
}

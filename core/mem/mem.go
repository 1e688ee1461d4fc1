// Package mem is a rank's memory, as the runtime sees it.
//
// Every rank has one flat address space. Where a block's bytes are in this
// process, copy plans run on them directly. All else goes through a Space,
// which reads and writes lists of runs.
package mem

import (
	"errors"
	"hash/maphash"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// Block is an allocation with known bounds.
type Block struct {
	event.Object
	Base, Size int
	Data       []byte         // nil if the bytes are in another process
	Cell       *datatype.Type // what the program keeps in it, if known
	Declared   *ctype.Type    // and what it has declared the whole to be
	Frame      *event.Site    // whose variable it is
	Segment    int            // not 0 if ranks share it, each at its own Base
	Freed      *event.Mention
	Story      []Chapter     // how a heap block came by its owners
	Users      int           // the windows and pending operations on it
	Contents   func() string // of a script's heap block
}

// Chapter is one way in which a block has got an owner.
type Chapter struct {
	How Ownership
	event.Mention
}

// Ownership is how a block became an attribute's value.
type Ownership uint8

// The ways to become one.
const (
	Set    Ownership = iota
	Shared           // by a copy callback
)

// maxStory is the most of a block's past that a finding shows.
const maxStory = 4

// Tell adds to the story of a block, which may be nil.
func (b *Block) Tell(how Ownership, m event.Mention) {
	if b != nil && len(b.Story) < maxStory {
		b.Story = append(b.Story, Chapter{how, m})
	}
}

// Holds reports whether the addresses from lo up to hi are inside b.
func (b *Block) Holds(lo, hi int) bool { return b != nil && lo >= b.Base && hi <= b.Base+b.Size }

// Ptr is an address, with the block that it was derived from if that is known.
type Ptr struct {
	Addr  int
	Block *Block
}

// Add returns the address n bytes on.
func (p Ptr) Add(n int) Ptr { return Ptr{p.Addr + n, p.Block} }

// ErrFault says that an address is not the rank's.
var ErrFault = errors.New("the memory is not mapped")

// SourceError is the failure of a copy to read, rather than to write.
type SourceError struct{ Cause error }

func (e SourceError) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e SourceError) Unwrap() error { return e.Cause }

// Declaration is the type of some memory. Its elements repeat from Start on. Without a Type, nothing is certain.
type Declaration struct {
	Type  *ctype.Type
	Start int
	Name  string // of the variable that says so
	// Doubtful says that the type may hold only where the pointer points.
	Doubtful bool
	Retyped  bool // arrays of different types have the memory
}

// Space is one rank's memory. The offsets of runs are addresses.
type Space interface {
	Read(runs []datatype.Run, into []byte) error
	Write(runs []datatype.Run, from []byte) error
	// Peek reads for a picture. Nothing that the runtime does may depend on it.
	Peek(addr int, into []byte) error
	// Find returns the block that an address is in, or nil if none is known.
	Find(addr int) *Block
	// Declared returns what the program says a block holds, for a pointer that reaches its byte first.
	Declared(b *Block, pointer, first int) Declaration
	// Pin makes sure that Find knows the block, whose address has been taken.
	Pin(*Block)
	// Alloc returns zeroed memory, at a multiple of align unless that is 0.
	Alloc(size, align int) (*Block, error)
	// Share maps memory that ranks share. The first of them passes nil, and
	// the others the block that it got. The rank's own part is at an offset.
	Share(first *Block, size, align, own int) (*Block, error)
	// Blank reports whether the memory has no contents, so that nothing need be moved.
	Blank() bool
	Free(*Block)
	// Watch counts, up or down, the reasons to report the program's accesses to a region.
	// Where MPI itself only loads, the program's loads need not be reported.
	Watch(r *Region, use event.Mode, delta int)
}

// Region is Count elements of Type at an address.
type Region struct {
	Ptr
	Count int
	Type  *datatype.Type
	Space Space
}

// Size is the region's size when packed.
func (r *Region) Size() int { return r.Count * r.Type.Size }

// Span returns the addresses that the region lies within.
func (r *Region) Span() (lo, hi int) {
	lo, hi = r.Type.Span(r.Count)
	return r.Addr + lo, r.Addr + hi
}

func (r *Region) isBlank() bool { return r.Space != nil && r.Space.Blank() }

// blanks has the bytes that all copies of blank memory share.
var blanks atomic.Pointer[[]byte]

func blank(size int) []byte {
	if known := blanks.Load(); known != nil && len(*known) >= size {
		return (*known)[:size]
	}
	blanks.Store(new(make([]byte, size)))
	return blank(size)
}

func (r *Region) direct() bool {
	return r.Block != nil && r.Block.Data != nil && r.Block.Holds(r.Span())
}

// Bytes returns the region's own bytes, if they are here and need no packing.
func (r *Region) Bytes() []byte {
	if !r.direct() || !r.Type.Dense(r.Count) {
		return nil
	}
	lo, hi := r.Span()
	return r.Block.Data[lo-r.Block.Base : hi-r.Block.Base]
}

// page is the least memory that can be unmapped between two runs.
const page = 4096

// runCost is how many bytes can be read in the time that listing one run takes.
const runCost = 32

// runs counts the region's runs, or a few more.
func (r *Region) runs() int {
	if r.Type.Dense(r.Count) {
		return 1
	}
	return r.Count * r.Type.Plan().Moves()
}

// Pack copies the region into packed, which has its size.
func (r *Region) Pack(packed []byte) error {
	if len(packed) == 0 || r.isBlank() {
		return nil
	}
	if r.direct() {
		r.Type.Pack(packed, r.Block.Data, r.Addr-r.Block.Base, r.Count)
		return nil
	}
	if lo, hi := r.Span(); !r.Type.Dense(r.Count) && !r.Type.Addressed && hi-lo <= 4*len(packed)+runCost*r.runs()+page {
		// One read of the gaps too is cheaper than many short ones.
		whole := make([]byte, hi-lo)
		if r.Space.Read([]datatype.Run{{Offset: lo, Length: hi - lo}}, whole) == nil {
			r.Type.Pack(packed, whole, r.Addr-lo, r.Count)
			return nil
		}
	}
	if err := r.batches(packed, r.Space.Read); err != nil {
		return SourceError{err}
	}
	return nil
}

// Packed returns a packed copy of the region.
func (r *Region) Packed() ([]byte, error) {
	if r.isBlank() && r.Size() > page {
		return blank(r.Size()), nil
	}
	packed := make([]byte, r.Size())
	return packed, r.Pack(packed)
}

// Peek returns some bytes at an offset from the region's address, for a picture.
func (r *Region) Peek(offset, size int) ([]byte, error) {
	at := r.Addr + offset
	if b := r.Block; b.Holds(at, at+size) && b.Data != nil {
		return slices.Clone(b.Data[at-b.Base:][:size]), nil
	}
	data := make([]byte, size)
	if size == 0 {
		return data, nil
	}
	return data, r.Space.Peek(at, data)
}

// Unpack fills the region from packed, as far as that goes.
func (r *Region) Unpack(packed []byte) error {
	packed = packed[:min(len(packed), r.Size())]
	if len(packed) == 0 || r.isBlank() {
		return nil
	}
	if r.direct() {
		r.Type.Unpack(r.Block.Data, r.Addr-r.Block.Base, packed)
		return nil
	}
	return r.batches(packed, r.Space.Write)
}

// MaxRuns is the most runs that a Space is handed at once.
const MaxRuns = 8192

func (r *Region) batches(packed []byte, move func([]datatype.Run, []byte) error) error {
	if r.Type.Dense(r.Count) {
		return move([]datatype.Run{{Offset: r.Addr + r.Type.TrueLB, Length: len(packed)}}, packed)
	}
	batch, size := make([]datatype.Run, 0, min(r.runs(), MaxRuns)), 0
	for run := range r.Type.Runs(r.Count) {
		run = datatype.Run{Offset: r.Addr + run.Offset, Length: min(run.Length, len(packed)-size)}
		batch, size = append(batch, run), size+run.Length
		if size < len(packed) && len(batch) < MaxRuns {
			continue
		}
		if err := move(batch, packed[:size]); err != nil || size == len(packed) {
			return err
		}
		batch, packed, size = batch[:0], packed[size:], 0
	}
	return nil
}

// Scratch is a buffer that Copy reuses.
type Scratch []byte

// Take returns n bytes, which are good until the next Take.
func (s *Scratch) Take(n int) []byte {
	if cap(*s) < n {
		*s = make([]byte, n)
	}
	return (*s)[:n]
}

// Piece is how much of a long run goes through the scratch buffer at once: enough
// to share among cores, in their caches.
const Piece = 1 << 21

// Part returns some bytes of a dense region.
func (r *Region) Part(from, n int) *Region {
	return &Region{Ptr: r.Add(r.Type.TrueLB + from), Count: n, Type: datatype.Byte, Space: r.Space}
}

var digestSeed = maphash.MakeSeed()

// Digest returns a hash of a dense region's bytes, as far as they can be read.
func (r *Region) Digest(scratch *Scratch) (digest uint64) {
	for done := 0; done < r.Size() && !r.isBlank(); done += Piece {
		data := scratch.Take(min(Piece, r.Size()-done))
		if r.Part(done, len(data)).Pack(data) != nil {
			break
		}
		digest = maphash.Comparable(digestSeed, [2]uint64{digest, maphash.Bytes(digestSeed, data)})
	}
	return digest
}

// Copy moves src to dst, through scratch only if neither is plain bytes and they are not the same simple layout.
func Copy(dst, src *Region, scratch *Scratch) error {
	if dst.isBlank() {
		return nil
	}
	if dst.Block != src.Block {
		if packed := src.Bytes(); packed != nil {
			return dst.Unpack(packed)
		}
		if packed := dst.Bytes(); len(packed) >= src.Size() {
			return src.Pack(packed[:src.Size()])
		}
		if dst.Type == src.Type && dst.Count >= src.Count && dst.direct() && src.direct() &&
			(dst.Block.Segment == 0 || src.Block.Segment == 0) &&
			src.Type.Copy(dst.Block.Data, dst.Addr-dst.Block.Base, src.Block.Data, src.Addr-src.Block.Base, src.Count) {
			return nil
		}
	}
	if size := min(src.Size(), dst.Size()); size > Piece && src.Type.Dense(src.Count) && dst.Type.Dense(dst.Count) {
		for done := 0; done < size; done += Piece {
			n := min(Piece, size-done)
			if err := Copy(dst.Part(done, n), src.Part(done, n), scratch); err != nil {
				return err
			}
		}
		return nil
	}
	packed := scratch.Take(src.Size())
	if err := src.Pack(packed); err != nil {
		return err
	}
	return dst.Unpack(packed)
}

// Plain is a Go type without pointers whose bytes MPI may move.
type Plain interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Slice returns a pointer to a Go slice, for programs written in Go. It is not
// inlined, so the slice escapes to the heap, where its address does not change.
//
//go:noinline
func Slice[T Plain](s []T) Ptr {
	var zero T
	start := unsafe.Pointer(unsafe.SliceData(s))
	data := unsafe.Slice((*byte)(start), len(s)*int(unsafe.Sizeof(zero)))
	b := &Block{Object: event.Object{Sort: event.Buffer, Label: "the slice"}, Size: len(data), Data: data}
	b.Base = int(uintptr(start))
	return Ptr{b.Base, b}
}

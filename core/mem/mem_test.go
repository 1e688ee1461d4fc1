package mem

import (
	"bytes"
	"errors"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/datatype"
)

// strided is runs of bytes in a block of their own.
type strided struct {
	Region
	block          *Block
	length, stride int
}

func drawStrided(t *rapid.T, size int) strided {
	s := strided{length: rapid.SampledFrom([]int{1, 4, 12}).Draw(t, "length")}
	s.stride = s.length + rapid.SampledFrom([]int{0, 1, 300}).Draw(t, "gap")
	space := &Local{}
	s.block, _ = space.Alloc(size/s.length*s.stride, 0)
	space.Pin(s.block)
	layout, _ := datatype.Standard.Vector(datatype.Hvector, size/s.length, s.length, s.stride, datatype.Byte)
	s.Region = Region{Ptr: Ptr{Addr: s.block.Base}, Count: 1, Type: layout, Space: space}
	if rapid.Bool().Draw(t, "direct") { // or else it is reached as in another process
		s.Block = s.block
	}
	return s
}

func (s strided) place(i int) int { return i/s.length*s.stride + i%s.length }

func TestCopyMovesTheRunsAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := 12 * rapid.SampledFrom([]int{1, 7, MaxRuns/12 + 1}).Draw(t, "size")
		src, dst := drawStrided(t, size), drawStrided(t, size)
		want := make([]byte, dst.block.Size)
		for i := range size {
			src.block.Data[src.place(i)] = byte(i%251 + 1)
			want[dst.place(i)] = byte(i%251 + 1)
		}
		if err := Copy(&dst.Region, &src.Region, new(Scratch)); err != nil || !bytes.Equal(dst.block.Data, want) {
			t.Fatalf("the copy is wrong (%v)", err)
		}
	})
}

func TestAFaultSaysWhichSideItIsOn(t *testing.T) {
	good := Region{Ptr: Slice(make([]byte, 8)), Count: 8, Type: datatype.Byte}
	wild := Region{Ptr: Ptr{Addr: spacing}, Count: 8, Type: datatype.Byte, Space: &Local{}}
	reading, writing := Copy(&good, &wild, new(Scratch)), Copy(&wild, &good, new(Scratch))
	_, readingBlamesSource := errors.AsType[SourceError](reading)
	_, writingBlamesSource := errors.AsType[SourceError](writing)
	if !errors.Is(reading, ErrFault) || !errors.Is(writing, ErrFault) || !readingBlamesSource || writingBlamesSource {
		t.Errorf("reading gives %#v, and writing %#v", reading, writing)
	}
}

func TestABlockIsFoundFromPinToFree(t *testing.T) {
	var space Local
	b, _ := space.Alloc(16, 0)
	before := space.Find(b.Base)
	space.Pin(b)
	pinned := space.Find(b.Base + 15)
	space.Free(b)
	if before != nil || pinned != b || space.Find(b.Base) != nil {
		t.Errorf("Find gives %v, %v and %v", before, pinned, space.Find(b.Base))
	}
	if _, err := space.Alloc(MaxBlock+1, 0); err == nil {
		t.Error("a block passes the limit")
	}
}

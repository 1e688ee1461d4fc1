package replay

import (
	"errors"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// space is a process as a mem.Space.
type space struct {
	rank      *rank
	heap      blocks
	segments  map[*mem.Block]int // their numbers in a Request
	searches  map[*event.Site][]search
	sections  sections
	variables map[int]*mem.Block // the latest, by their addresses
}

// search is one for the type of a heap block.
type search struct {
	block   *mem.Block
	pointer int
	found   mem.Declaration
}

func newSpace(r *rank) space {
	return space{
		rank: r, segments: map[*mem.Block]int{}, searches: map[*event.Site][]search{},
		sections: sections{byShape: map[string]*section{}}, variables: map[int]*mem.Block{},
	}
}

// blocks finds heap blocks by any address inside them.
type blocks struct{ interval.Tree[*mem.Block] }

func extentOf(b *mem.Block) interval.Key {
	return interval.Key{Lo: b.Base, Hi: b.Base + max(b.Size, 1)}
}

func (h *blocks) add(b *mem.Block) { h.Insert(extentOf(b), b) }

func (h *blocks) remove(b *mem.Block) {
	if s := h.Find(extentOf(b)); s != nil && s.Value == b {
		h.Delete(s.Key)
	}
}

// find prefers the block that starts last, since an older one may not be known to have gone.
func (h *blocks) find(addr int) (last *mem.Block) {
	h.Overlapping(addr, addr+1, func(s *interval.Span[*mem.Block]) bool {
		last = s.Value
		return true
	})
	return last
}

// looking reports whether it is the debugger that asks. A replay will not ask the same, so the process must not hear.
func (s *space) looking() bool { return s.rank.target.world.Muted() }

// moved makes a death the finding, and not the failure of the call that noticed it.
func (s *space) moved(err error) error {
	if end, died := errors.AsType[*End](err); died {
		s.rank.ended(end)
		return errOver
	}
	return err
}

func (s *space) Read(runs []datatype.Run, into []byte) error {
	if s.looking() {
		return mem.ErrFault
	}
	return s.move(runs, into, s.rank.process.Read)
}

func (s *space) Write(runs []datatype.Run, from []byte) error {
	if s.looking() {
		return mem.ErrFault
	}
	return s.move(runs, from, s.rank.process.Write)
}

func (s *space) move(runs []datatype.Run, data []byte, do func([]datatype.Run, []byte) error) error {
	if len(runs) > 0 && s.sections.at(runs[0].Offset) != nil {
		return s.moved(s.sections.at(runs[0].Offset).move(runs, data, do))
	}
	return s.moved(do(runs, data))
}

func (s *space) Peek(addr int, into []byte) error {
	c := s.sections.at(addr)
	if c == nil {
		return s.rank.process.Peek(addr, into)
	}
	return c.move([]datatype.Run{{Offset: addr, Length: len(into)}}, into,
		func(runs []datatype.Run, data []byte) error {
			for _, run := range runs {
				if err := s.rank.process.Peek(run.Offset, data[:run.Length]); err != nil {
					return err
				}
				data = data[run.Length:]
			}
			return nil
		})
}

func (s *space) Blank() bool { return s.rank.target.world.Recorded }

func (s *space) Pin(*mem.Block) {}

func (s *space) Watch(r *mem.Region, use event.Mode, delta int) {
	lo, hi := r.Span()
	if c := s.sections.at(lo); c != nil {
		s.sections.watch(c, delta)
		lo, hi = c.span()
	}
	s.rank.process.Watch(lo, hi, use != event.Load, delta)
	if r.Block != nil && r.Block.Frame != nil {
		s.rank.lend(r.Block, delta)
	}
}

// watchFreed follows the uses of an attribute's block after its end.
func (s *space) watchFreed(b *mem.Block, delta int) {
	s.rank.process.Watch(b.Base, b.Base+b.Size, true, delta)
}

func (s *space) pointer(addr int) mem.Ptr { return mem.Ptr{Addr: addr, Block: s.heap.find(addr)} }

// alike reports whether some addresses are all in one live heap block, or all in none.
func (s *space) alike(lo, hi int) (at mem.Ptr, alike bool) {
	at = s.pointer(lo)
	return at, at.Block.Holds(lo, hi) && at.Block.Freed == nil || s.heap.First(lo, hi) == nil
}

func (s *space) Find(addr int) *mem.Block {
	if c := s.sections.at(addr); c != nil {
		return c.block
	}
	b := s.heap.find(addr)
	if b != nil && b.Freed != nil && s.rank.target.partHeap {
		b = nil
	}
	if b != nil && !s.looking() && isMadeForCall(b, s.rank.thread.Site()) {
		b.Label = event.Temporary
	}
	if b != nil || s.looking() {
		return b
	}
	v, found := s.rank.process.Variable(addr)
	if !found {
		return nil
	}
	const kept = 256
	if known := s.variables[v.Base]; known != nil && known.Freed == nil && known.Frame == v.Frame &&
		known.Size == v.Size && known.Label == v.Name && known.Declared == v.Type {
		return known
	}
	if len(s.variables) == kept {
		clear(s.variables)
	}
	b = &mem.Block{Object: event.Object{Sort: event.Buffer, Label: v.Name}, Base: v.Base, Size: v.Size}
	b.Declared, b.Frame, s.variables[v.Base] = v.Type, v.Frame, b
	if v.Type != nil {
		b.Cell = v.Type.Element().Layout()
	}
	return b
}

// isMadeForCall reports whether a statement of Fortran has made a heap block, and is now passing it to MPI.
func isMadeForCall(b *mem.Block, call *event.Site) bool {
	made := b.Made
	if b.Call != "malloc" || !made.IsOwn() || !made.Fortran || !call.IsWithin(made) {
		return false
	}
	// An assignment, or another statement on the line, may have allocated a variable.
	return made.Source != "" && !strings.ContainsAny(made.Source, "=;")
}

// maxSearches is the most from one site. A search takes several times as long as a call.
const maxSearches = 8

func (s *space) Declared(b *mem.Block, pointer, first int) mem.Declaration {
	site := s.rank.thread.Site()
	if b.Declared != nil {
		// Old Fortran hands out parts of one work array as other types.
		mayBeCarved := site.IsOwn() && site.Fortran && b.Declared.Kind == ctype.Array && b.Base < firstSection &&
			b.Declared.Element().Kind != ctype.Struct
		if mayBeCarved && !s.looking() && s.search(site, b, pointer, first).Retyped {
			return mem.Declaration{}
		}
		return mem.Declaration{Type: b.Declared, Start: b.Base, Name: b.Label}
	}
	if s.looking() || b.Frame != nil || b.Freed != nil || b.Base >= firstSection || !site.IsOwn() {
		return mem.Declaration{}
	}
	return s.search(site, b, pointer, first)
}

// search asks the program's variables about a block.
func (s *space) search(site *event.Site, b *mem.Block, pointer, first int) mem.Declaration {
	earlier := s.searches[site]
	for _, each := range earlier {
		if each.block == b && each.pointer == pointer {
			return each.found
		}
	}
	if len(earlier) == maxSearches {
		return mem.Declaration{Retyped: earlier[maxSearches-1].found.Retyped}
	}
	found := s.rank.process.Declared(b.Base, b.Base+b.Size, pointer, first)
	s.searches[site] = append(earlier, search{b, pointer, found})
	return found
}

// recycle forgets the heap block that starts at an address.
func (s *space) recycle(addr int) {
	b := s.heap.find(addr)
	if b == nil || b.Base != addr {
		return
	}
	s.heap.remove(b)
	delete(s.rank.shown, b)
	switch {
	case b.ID == 0:
	case b.Freed != nil:
		s.watchFreed(b, -1)
	default:
		s.rank.thread.Forget(b)
	}
}

func (s *space) obtain(size int, q Request) (*mem.Block, error) {
	outcome, err := s.rank.ask(q)
	if err == nil && outcome.Result <= 0 {
		err = errs.New(errs.NoMem, errs.Limit, "the process cannot get %s", event.Plural(size, "byte"))
	}
	return &mem.Block{Object: event.Object{Sort: event.Buffer}, Base: outcome.Result, Size: size}, err
}

func (s *space) Alloc(size, align int) (*mem.Block, error) {
	b, err := s.obtain(size, Request{Kind: Allocate, Args: []int{size, align}})
	if err == nil {
		s.recycle(b.Base)
		s.heap.add(b)
	}
	return b, err
}

func (s *space) Share(first *mem.Block, size, align, own int) (*mem.Block, error) {
	segment := s.rank.target.segmentOf(first)
	b, err := s.obtain(size, Request{Kind: Map, Args: []int{segment, size, align, own}})
	if err == nil {
		s.segments[b] = segment
		s.heap.add(b)
	}
	return b, err
}

// segmentOf returns the number of the segment that some rank has as a block, or a new one.
func (t *Target) segmentOf(b *mem.Block) int {
	for _, r := range t.ranks {
		if segment, found := r.space.segments[b]; found {
			return segment
		}
	}
	t.segments++
	return t.segments
}

func (s *space) Free(b *mem.Block) {
	r := s.rank
	if r.target.world.Current() != r.thread.Rank().ID() {
		return // the world is being closed
	}
	s.heap.remove(b)
	q := Request{Kind: Free, Args: []int{b.Base}}
	if segment, shared := s.segments[b]; shared {
		q = Request{Kind: Unmap, Args: []int{segment, b.Base}}
		delete(s.segments, b)
	}
	_, _ = r.ask(q) // if the process has ended, that has been reported
}

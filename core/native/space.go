package native

import (
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file makes a process a mem.Space.

type memory struct {
	heap     blocks
	watched  map[libmpi.Watch]int
	changed  bool
	segments map[*mem.Block]*segment
}

func newMemory() memory {
	return memory{watched: map[libmpi.Watch]int{}, segments: map[*mem.Block]*segment{}}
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

func (p *process) Read(runs []datatype.Run, into []byte) error {
	// The debugger reads at any time, and its user may have changed memory with gdb.
	if len(runs) == 1 && !p.rank.World().Record && p.job.cache.read(p, runs[0], into) {
		return nil
	}
	return p.move(runs, into, false)
}

func (p *process) Write(runs []datatype.Run, from []byte) error {
	err := p.move(runs, from, true)
	p.job.cache.written(p, runs, from)
	if err != nil {
		p.job.cache.used = 0
	}
	return err
}

func (p *process) Pin(*mem.Block) {}

func (p *process) Find(addr int) *mem.Block {
	if b := p.heap.find(addr); b != nil {
		return b
	}
	return p.variable(addr)
}

func (p *process) variable(addr int) *mem.Block {
	if len(p.calls) == 0 {
		return nil
	}
	return p.Variable(addr, &p.innermost().stack)
}

// Word implements debuginfo.Process.
func (p *process) Word(addr int) (value int, ok bool) {
	var word [8]byte
	err := p.Read([]datatype.Run{{Offset: addr, Length: len(word)}}, word[:])
	return int(little.Uint64(word[:])), err == nil
}

func (p *process) obtain(op, size int, more ...int) (*mem.Block, error) {
	results, err := p.ask(op, append([]int{size}, more...)...)
	if err == nil && results[0] <= 0 {
		err = errs.New(errs.NoMem, errs.Limit, "the process cannot get %s", event.Plural(size, "byte"))
	}
	return &mem.Block{Object: event.Object{Sort: event.Buffer}, Base: results[0], Size: size}, err
}

func (p *process) Alloc(size, align int) (*mem.Block, error) {
	b, err := p.obtain(libmpi.OpAlloc, size, align)
	if err == nil {
		p.recycle(b.Base)
		p.heap.add(b)
	}
	return b, err
}

// segment is a part of the job's shared file.
type segment struct {
	offset, users int
	data          []byte
}

func (p *process) Share(first *mem.Block, size, align int) (*mem.Block, error) {
	j, s := p.job, (*segment)(nil)
	for _, other := range j.processes {
		if other.segments[first] != nil {
			s = other.segments[first]
		}
	}
	if s == nil {
		s = &segment{offset: j.size}
		j.size += roundUp(size)
		err := j.shared.Truncate(int64(j.size))
		if err == nil {
			s.data, err = mapShared(j.shared, s.offset, roundUp(size))
		}
		if err != nil {
			return nil, errs.New(errs.NoMem, errs.Limit, "cannot share %s: %v", event.Plural(size, "byte"), err)
		}
	}
	b, err := p.obtain(libmpi.OpMap, len(s.data), s.offset, align)
	b.Size = size
	if err == nil {
		s.users++
		p.segments[b] = s
		p.heap.add(b)
	}
	return b, err
}

func (p *process) Free(b *mem.Block) {
	if p.rank.World().Current() != p.rank.ID() {
		return // the world is being closed
	}
	p.heap.remove(b)
	s := p.segments[b]
	if s == nil {
		_, _ = p.ask(libmpi.OpFree, b.Base) // if the process has ended, the next message says so
		return
	}
	delete(p.segments, b)
	_, _ = p.ask(libmpi.OpUnmap, b.Base, len(s.data))
	s.users--
	if s.users == 0 {
		discard(s.data)
	}
}

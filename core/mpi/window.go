package mpi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/rma"
)

// The flavours and memory models of windows, and the kinds of lock.
const (
	WinFlavorCreate   = 1
	WinFlavorAllocate = 2
	WinFlavorDynamic  = 3
	WinFlavorShared   = 4
	WinSeparate       = 1
	WinUnified        = 2
	LockExclusive     = 234
	LockShared        = 235
)

// sharedWindow is what the ranks of a window share.
type sharedWindow struct {
	byTarget map[*window][]*transfer // for pictures; made when one is drawn, and dropped by the next transfer

	parts  []*window
	calls  *context // where its collectives meet
	locks  rma.Locks
	posted int // so many exposure epochs of MPI_Win_post are open
	// Unlocks of MPI_Win_lock_all, and exclusive unlocks of any target.
	allUnlocked, anyUnlocked event.Sync
	segment                  *mem.Block
	align                    int // of the segment
}

// window is one rank's part of a window.
type window struct {
	Object
	member
	shared     *sharedWindow
	flavor     int
	base       mem.Ptr
	size, unit int
	offset     int                        // in a shared segment
	exposed    interval.Tree[*mem.Region] // the memory, or what is attached
	hints      hints
	group      *group
	borrowed   Win

	epochs    rma.Epochs
	pending   rma.Pending[*transfer]
	exposure  *exposure
	posts     map[int]*exposure // to this origin, by target
	stored    *event.Site       // the last local store since a synchronisation
	promises  [2]*event.Site    // the fences, odd and even, that asserted MPI_MODE_NOPUT
	*passive                    // once the window has been locked
	nullLocks int               // locks on MPI_PROC_NULL, which allow transfers to it

	declared      mem.Declaration
	declaredTries int
	firstCell     *datatype.Type // of the first transfer to it, for pictures of memory that has no type
	withdrawn     bool           // its memory may have been freed
	lastRead      int            // where this rank last fetched from, to tell polling from work
}

// OrNull returns w, or for nil a null handle whose methods fail on this rank.
func (t Thread) OrNull(w *Win) *Win {
	r := t.rank
	if w == nil {
		return &Win{s: &window{Object: Object{rank: r}}}
	}
	return w
}

// subject is nil for the null handle that OrNull makes.
func (w *Win) subject() *Win {
	if w.ref.object == nil {
		return nil
	}
	return w
}

// enter begins a call on a window. Its rank is r.
func (w *Win) enter(call string) {
	w.s.rank.enter(call, w.subject())
}

// enterSync begins a call that also makes the rank's stores to shared memory visible, and lets it see others'.
func (w *Win) enterSync(call string) {
	w.enter(call)
	w.s.findDeclared()
	w.s.rank.syncMemory()
}

func (r *Rank) syncMemory() {
	if r.w.segments > 0 {
		r.orders(event.Synced, nil, 0)
	}
}

func (r *Rank) newWindow(flavor int, base mem.Ptr, size, unit int, h *Info, c *Comm) *Win {
	c.needInter(false)
	atLeast(errs.Size, "size", size, 0)
	atLeast(errs.Disp, "disp_unit", unit, 1)
	s := &window{flavor: flavor, base: base, size: size, unit: unit, hints: r.optionalInfo(h)}
	s.rank = r
	switch {
	case flavor == WinFlavorCreate && size > 0:
		s.base = r.region(names{"base", "size", ""}, base, size, Byte, event.Store).Ptr
	case flavor == WinFlavorAllocate:
		s.allocated(r.space.Alloc(size, s.hints.alignment()))
	}
	r.w.windows++
	if flavor == WinFlavorShared {
		r.w.sharedWindows++
	}
	if r.bases.Len() == 0 {
		r.neighbours = c.s.near()
	} else if r.neighbours != c.s.near() {
		r.neighbours = nil
	}
	m := r.joinCollective(&c.s.member, &part{window: s, orders: true})
	if m.window == nil {
		m.window = r.w.newSharedWindow(m)
	}
	s.shared, s.member = m.window, member{context: m.window.calls, me: c.s.me}
	if flavor == WinFlavorShared {
		last := s.shared.parts[len(s.shared.parts)-1]
		if s.me == 0 {
			s.allocated(r.space.Share(nil, last.offset+last.size, s.shared.align, s.offset))
			r.w.segments++
			s.shared.segment, s.base.Block.Segment = s.base.Block, r.w.segments
		}
		r.joinCollective(&s.member, &part{})
		if s.me != 0 {
			s.allocated(r.space.Share(s.shared.segment, last.offset+last.size, s.shared.align, s.offset))
			s.base.Block.Segment = s.shared.segment.Segment
		}
	}
	s.borrowed = Win{Ref{object: &s.Object, borrowed: true}, s}
	w := &Win{r.adopt(&s.Object, event.Win, &s.borrowed), s}
	r.bases.Insert(s.span(), s)
	if flavor == WinFlavorShared {
		s.expose(mem.Ptr{Addr: s.base.Block.Base, Block: s.base.Block}, s.base.Block.Size)
	} else if size > 0 {
		s.expose(s.base, size)
	}
	s.checkSameness()
	if flavor == WinFlavorCreate {
		s.findDeclared()
	}
	if flavor == WinFlavorShared {
		r.joinCollective(&s.member, &part{}) // every rank has its address before any is used
	}
	return w
}

func (w *World) newSharedWindow(m *collective) *sharedWindow {
	s := &sharedWindow{calls: w.newContext(m.in.sides[0], nil), parts: make([]*window, len(m.parts))}
	for i, p := range m.parts {
		s.parts[i], p.window.me = p.window, i
	}
	if s.parts[0].flavor == WinFlavorShared {
		s.layOut()
	}
	return s
}

// apart is the least gap between the parts of a shared window that need not be contiguous.
const apart = 64

// layOut places the parts in their segment. Where a hint allows gaps there are gaps, to show a reliance on none.
func (s *sharedWindow) layOut() {
	gaps := false
	for _, p := range s.parts {
		s.align = max(s.align, p.hints.alignment())
		gaps = gaps || p.hints.says(noncontiguous)
	}
	offset, unit := 0, max(s.align, apart)
	for _, p := range s.parts {
		if gaps && offset > 0 && p.size > 0 {
			offset = (offset + apart + unit - 1) / unit * unit
		}
		p.offset = offset
		offset += p.size
	}
}

// checkSameness compares a part with the first, where a hint promises that all are alike.
func (s *window) checkSameness() {
	first := s.shared.parts[0]
	if s.hints.says(sameSize) && s.size != first.size {
		why := fmt.Sprintf("its size is %d here and %d on rank 0", s.size, first.size)
		s.rank.falseHint(errs.InvalidArgument, &s.Object, sameSize, why)
	}
	if s.hints.says(sameDispUnit) && s.unit != first.unit {
		why := fmt.Sprintf("its disp_unit is %d here and %d on rank 0", s.unit, first.unit)
		s.rank.falseHint(errs.InvalidArgument, &s.Object, sameDispUnit, why)
	}
}

func (s *window) allocated(b *mem.Block, err error) {
	must(err)
	b.Made, b.Call = s.rank.top().Site, s.rank.top().Call
	s.base = mem.Ptr{Addr: b.Base + s.offset, Block: b}
}

func (s *window) span() interval.Key {
	return interval.Key{Lo: s.base.Addr, Hi: s.base.Addr + s.size, Tag: s.ID}
}

// windows lists the rank's windows, oldest first.
func (r *Rank) windows() (all []*window) {
	for s := range r.bases.All {
		all = append(all, s.Value)
	}
	slices.SortFunc(all, func(a, b *window) int { return a.ID - b.ID })
	return all
}

// exposedIn returns the first exposed region with bytes from lo up to hi, or nil.
func (s *window) exposedIn(lo, hi int) (first *mem.Region) {
	s.exposed.Overlapping(lo, hi, func(g *interval.Span[*mem.Region]) bool {
		if g.Lo < g.Hi {
			first = g.Value
		}
		return first == nil
	})
	return first
}

func (s *window) expose(base mem.Ptr, size int) {
	g := &mem.Region{Ptr: base, Count: size, Type: datatype.Byte, Space: s.rank.space}
	s.exposed.Insert(interval.Key{Lo: base.Addr, Hi: base.Addr + size}, g)
	s.announce(event.Exposed, g, 1)
}

func (s *window) announce(kind event.Kind, g *mem.Region, delta int) {
	r := s.rank
	r.watching += delta
	r.space.Watch(g, event.Store, delta)
	a := event.Access{Memory: r.id, Addr: g.Addr, Count: g.Count, Type: g.Type}
	moveToSegment(&a, g.Block)
	r.emitAccess(kind, &a)
}

// WinCreate makes a window of memory that the program has.
func (r *Rank) WinCreate(base mem.Ptr, size, unit int, h *Info, c *Comm) (w *Win, err error) {
	defer r.leave(&err)
	r.enter("MPI_Win_create", c)
	return r.newWindow(WinFlavorCreate, base, size, unit, h, c), nil
}

func (r *Rank) winAllocate(call string, flavor, size, unit int, h *Info, c *Comm) (base mem.Ptr, w *Win, err error) {
	defer r.leave(&err)
	r.enter(call, c)
	w = r.newWindow(flavor, Bottom, size, unit, h, c)
	return w.s.base, w, nil
}

// WinAllocate makes a window of new memory.
func (r *Rank) WinAllocate(size, unit int, h *Info, c *Comm) (mem.Ptr, *Win, error) {
	return r.winAllocate("MPI_Win_allocate", WinFlavorAllocate, size, unit, h, c)
}

// WinAllocateShared makes a window of new memory that all its ranks can load and store.
func (r *Rank) WinAllocateShared(size, unit int, h *Info, c *Comm) (mem.Ptr, *Win, error) {
	return r.winAllocate("MPI_Win_allocate_shared", WinFlavorShared, size, unit, h, c)
}

// WinCreateDynamic makes a window without memory. Displacements in it are addresses.
func (r *Rank) WinCreateDynamic(h *Info, c *Comm) (w *Win, err error) {
	defer r.leave(&err)
	r.enter("MPI_Win_create_dynamic", c)
	return r.newWindow(WinFlavorDynamic, Bottom, 0, 1, h, c), nil
}

var flavorNames = [...]string{
	"", "MPI_Win_create", "MPI_Win_allocate", "MPI_Win_create_dynamic", "MPI_Win_allocate_shared",
}

func (s *window) needFlavor(flavor int) {
	if s.flavor != flavor {
		fail(errs.Invalid(errs.RMAFlavor, "win", "from "+flavorNames[s.flavor], "one from %s", flavorNames[flavor]))
	}
}

// SharedQuery returns a rank's part of a shared window; for ProcNull, the first that is not empty.
// Of another window, a rank can reach only its own part.
func (w *Win) SharedQuery(rank int) (size, unit int, base mem.Ptr, err error) {
	s := w.s
	defer s.rank.leave(&err)
	w.enter("MPI_Win_shared_query")
	if s.flavor == WinFlavorDynamic {
		s.needFlavor(WinFlavorShared)
	}
	if rank == ProcNull {
		rank = max(0, slices.IndexFunc(s.shared.parts, func(p *window) bool { return p.size > 0 }))
	}
	inRange(errs.Rank, "rank", rank, len(s.shared.parts))
	p := s.shared.parts[rank]
	if p != s && s.flavor != WinFlavorShared || p.size == 0 && s.hints.says(noncontiguous) {
		return 0, p.unit, Bottom, nil
	}
	return p.size, p.unit, s.base.Add(p.offset - s.offset), nil
}

// Attach adds memory to a dynamic window.
func (w *Win) Attach(base mem.Ptr, size int) (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enter("MPI_Win_attach")
	s.needFlavor(WinFlavorDynamic)
	atLeast(errs.Size, "size", size, 0)
	base = r.region(names{"base", "size", ""}, base, size, Byte, event.Store).Ptr
	if size > 0 && s.exposedIn(base.Addr, base.Addr+size) != nil {
		fail(errs.Invalid(errs.RMAAttach, "base", "memory that is already attached", "regions that do not overlap"))
	}
	r.space.Pin(base.Block)
	s.expose(base, size)
	return nil
}

// Detach takes attached memory out of a dynamic window.
func (w *Win) Detach(base mem.Ptr) (err error) {
	s := w.s
	defer s.rank.leave(&err)
	w.enter("MPI_Win_detach")
	s.needFlavor(WinFlavorDynamic)
	var found interval.Span[*mem.Region]
	if s.exposed.Overlapping(base.Addr-1, base.Addr+1, func(g *interval.Span[*mem.Region]) bool {
		found = *g
		return g.Lo != base.Addr
	}) {
		fail(errs.Invalid(errs.RMAAttach, "base", fmt.Sprintf("%#x", base.Addr), "an address given to MPI_Win_attach"))
	}
	region := s.exposed.Find(found.Key).Value
	s.exposed.Delete(found.Key)
	s.announce(event.Withdrawn, region, -1)
	return nil
}

// Free frees a window, on all its ranks together.
func (w *Win) Free() (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	o := r.enterFree("MPI_Win_free", w.subject())
	must(s.epochs.Quiet(rma.None))
	// a delete callback may free it, so this comes first
	if b := s.base.Block; b != nil && b.Freed != nil && s.size > 0 {
		f := r.stale(errs.UseAfterFree, b)
		f.Message, f.Fix = fmt.Sprintf("MPI_Win_free: the memory of %s was freed before the window", s),
			"free the window, and then its memory"
		f.Kind = errs.Portability // libraries let it pass, and MPICH's own tests do it
		r.report(f)
	}
	must(r.clear(o, r.w.Like.Attrs.OnFailure))
	r.joinCollective(&s.member, &part{orders: true})
	for g := range s.exposed.All {
		s.announce(event.Withdrawn, g.Value, -1)
	}
	r.bases.Delete(s.span())
	s.withdrawn = true
	if s.flavor == WinFlavorAllocate || s.flavor == WinFlavorShared {
		if segment := s.base.Block.Segment; segment != 0 && s.me == 0 {
			maps.DeleteFunc(r.w.ownLocks, func(at lockAddress, _ *ownLock) bool { return at.segment == segment })
		}
		s.base.Block.Freed = new(r.here("freed"))
		r.space.Free(s.base.Block)
	}
	r.w.windows--
	if s.flavor == WinFlavorShared {
		r.w.sharedWindows--
	}
	r.free(w)
	return nil
}

// GetGroup returns the window's group.
func (w *Win) GetGroup() (g *Group, err error) {
	defer w.s.rank.leave(&err)
	w.enter("MPI_Win_get_group")
	return w.s.rank.groupOf(w.s.near(), &w.s.group), nil
}

// SetInfo adds hints.
func (w *Win) SetInfo(h *Info) (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enter("MPI_Win_set_info")
	hints := s.hints.with(r.optionalInfo(h))
	r.joinCollective(&s.member, &part{})
	s.hints = hints
	return nil
}

// GetInfo returns a new info object with the hints that are in force.
func (w *Win) GetInfo() (h *Info, err error) {
	defer w.s.rank.leave(&err)
	w.enter("MPI_Win_get_info")
	used := w.s.hints.inForce(windowHints)
	if align := w.s.hints.alignment(); align != 0 && w.s.flavor != WinFlavorCreate && w.s.flavor != WinFlavorDynamic {
		used = append(used, [2]string{minimumAlignment, strconv.Itoa(align)})
	}
	return w.s.rank.newInfo(used), nil
}

// SetName names the window.
func (w *Win) SetName(name string) error { return w.s.rank.SetName(w, name) }

// GetName returns the window's name.
func (w *Win) GetName() (string, error) { return w.s.rank.GetName(w) }

// SetErrhandler gives the window its error handler.
func (w *Win) SetErrhandler(h *Errhandler) error { return w.s.rank.SetErrhandler(w, h) }

// GetErrhandler returns a new handle to the window's error handler.
func (w *Win) GetErrhandler() (*Errhandler, error) { return w.s.rank.GetErrhandler(w) }

// CallErrhandler runs the window's error handler.
func (w *Win) CallErrhandler(code int) error { return w.s.rank.CallErrhandler(w, code) }

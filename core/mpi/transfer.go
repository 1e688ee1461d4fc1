package mpi

import (
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/reduce"
	"github.com/mpish/mpish/core/rma"
)

// This file checks and issues one-sided transfers. complete.go makes them take effect.

// transfer is an RMA operation that has been issued.
type transfer struct {
	from, to *window
	call     string
	site     *event.Site
	disp     int
	remote   mem.Region
	origin   mem.Region // what it sends, if Type is set
	*fetch
	op        reduce.Op
	atomic    bool
	unordered bool // a hint says which of its origin's atomics it follows

	data            []byte  // the origin's bytes: at local completion, or at issue to compare them
	digest          *uint64 // of a large origin buffer, instead of a copy
	copied, applied bool
	local           bool // complete at the origin
	reading         use
	targetUse       int // the number of its access at the target, or 0
	holds           []*Object
	room            [2]*Object // for those
	choicePoint     *choicePoint
	after           []*transfer // the origin's atomics that it must not overtake (MPI 4.1, section 12.7.2)
}

// fetch is the part of a transfer that brings data back.
type fetch struct {
	result, compare    mem.Region
	writing, comparing use
}

// triple is a buffer, a count and a type, as the program gave them.
type triple struct {
	buf   mem.Ptr
	count int
	t     *Type
	given bool
}

// order is the arguments of any transfer.
type order struct {
	origin, result, compare triple
	target, disp            int
	remote                  triple
	op                      *Op
	atomic, single          bool
}

var (
	originNames = names{"origin_addr", "origin_count", "origin_datatype"}
	resultNames = names{"result_addr", "result_count", "result_datatype"}
	targetNames = names{"", "target_count", "target_datatype"}
)

// Put writes to the target's window, by the end of the epoch.
func (w *Win) Put(buf mem.Ptr, count int, t *Type, target, disp, targetCount int, targetType *Type) error {
	return w.issue("MPI_Put", &order{
		origin: triple{buf, count, t, true}, target: target, disp: disp,
		remote: triple{count: targetCount, t: targetType},
	})
}

// Get reads from the target's window, by the end of the epoch.
func (w *Win) Get(buf mem.Ptr, count int, t *Type, target, disp, targetCount int, targetType *Type) error {
	return w.issue("MPI_Get", &order{
		result: triple{buf, count, t, true}, target: target, disp: disp,
		remote: triple{count: targetCount, t: targetType},
	})
}

// Accumulate combines data into the target's window, atomically element by element.
func (w *Win) Accumulate(
	buf mem.Ptr, count int, t *Type, target, disp, targetCount int, targetType *Type, op *Op,
) error {
	return w.issue("MPI_Accumulate", &order{
		origin: triple{buf, count, t, true}, target: target, disp: disp,
		remote: triple{count: targetCount, t: targetType}, op: op, atomic: true,
	})
}

// GetAccumulate is Accumulate that also returns what the target held before.
func (w *Win) GetAccumulate(buf mem.Ptr, count int, t *Type, result mem.Ptr, resultCount int, resultType *Type,
	target, disp, targetCount int, targetType *Type, op *Op) error {
	return w.issue("MPI_Get_accumulate", &order{
		origin: triple{buf, count, t, true}, result: triple{result, resultCount, resultType, true},
		target: target, disp: disp, remote: triple{count: targetCount, t: targetType}, op: op, atomic: true,
	})
}

// FetchAndOp is GetAccumulate for one element of a predefined type.
func (w *Win) FetchAndOp(buf, result mem.Ptr, t *Type, target, disp int, op *Op) error {
	return w.issue("MPI_Fetch_and_op", &order{
		origin: triple{buf, 1, t, true}, result: triple{result, 1, t, true},
		target: target, disp: disp, remote: triple{count: 1, t: t}, op: op, atomic: true, single: true,
	})
}

// CompareAndSwap replaces one element if it equals compare, and returns what it was.
func (w *Win) CompareAndSwap(buf, compare, result mem.Ptr, t *Type, target, disp int) error {
	return w.issue("MPI_Compare_and_swap", &order{
		origin: triple{buf, 1, t, true}, compare: triple{compare, 1, t, true}, result: triple{result, 1, t, true},
		target: target, disp: disp, remote: triple{count: 1, t: t}, atomic: true, single: true,
	})
}

func (s *window) checkTarget(arg string, target int) {
	if n := len(s.shared.parts); target != ProcNull && (target < 0 || target >= n) {
		fail(errs.Invalid(errs.Rank, arg, target, "0 to %d, a rank of %s", n-1, s))
	}
}

func (w *Win) issue(call string, o *order) (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enter(call)
	s.checkTarget("target_rank", o.target)
	t := s.prepare(o)
	if o.target != ProcNull || s.nullLocks == 0 {
		must(s.epochs.MayTransfer(o.target))
		if r.top().form != blocking && s.epochs.MayFlush(o.target) != nil {
			f := r.newFinding(errs.Portability, "%s: the standard promises request forms only in passive-target "+
				"epochs, though libraries allow this", r.top().Call)
			f.Severity = event.Note
			r.report(f)
		}
	}
	if o.target != ProcNull {
		s.aim(t, o)
		s.checkDisjointEpochs()
		if s.epochs.Transfer() {
			r.note(event.Opened, &s.Object, event.FenceEpoch, rma.All)
		}
		s.begin(t, o)
	}
	if r.top().form == blocking {
		r.yield()
		return nil
	}
	r.perform(func() *operation {
		op := r.newOperation(done, nil, &s.Object)
		if t.to != nil {
			op.hurry = func() {
				s.completeLocally(t)
				s.pending.Trim(t.to.me, (*transfer).finished)
			}
		}
		return op
	})
	return nil
}

func (s *window) checkDisjointEpochs() {
	fence, inner := s.epochs.Enclosed()
	if inner == nil {
		return
	}
	r := s.rank
	f := r.newFinding(errs.Epoch, "%s: this transfer belongs to a fence's epoch, which has another epoch inside it",
		r.top().Call)
	f.Related = append(f.Related, event.Mention{Role: "fence", Site: fence},
		event.Mention{Role: "inner epoch", Site: inner})
	f.Fix = "call MPI_Win_fence again after the inner epoch, or move the transfer into it"
	r.report(f)
}

// prepare checks all that does not depend on the target.
func (s *window) prepare(o *order) *transfer {
	r := s.rank
	t := &transfer{from: s, call: r.top().Call, site: r.top().Site, disp: o.disp, atomic: o.atomic}
	if o.op != nil && o.op.s.code == reduce.NoOp && o.result.given {
		o.origin.given = false
	}
	local := func(n names, a triple, mode event.Mode) mem.Region {
		if o.single {
			n.datatype = "datatype"
		}
		return r.peerRegion(o.target, n, a.buf, a.count, a.t, mode)
	}
	if o.origin.given {
		t.origin = local(originNames, o.origin, event.Load)
	}
	if o.result.given {
		n := originNames
		if o.atomic {
			n = resultNames
		}
		t.fetch = &fetch{result: local(n, o.result, event.Store)}
	}
	if o.compare.given {
		t.compare = local(names{buf: "compare_addr"}, o.compare, event.Load)
	}
	if o.remote.count == 0 && o.remote.t == nil {
		o.remote.t = Byte
	}
	l := r.layout(targetNames, o.remote.count, o.remote.t)
	const comparable = datatype.CInteger | datatype.OtherInteger | datatype.Logical | datatype.Bits | datatype.Text
	t.remote.Count, t.remote.Type = o.remote.count, l
	switch {
	case o.single && !o.remote.t.s.Predefined():
		fail(errs.Invalid(errs.Type, "datatype", o.remote.t.s.String(), "a predefined type"))
	case o.compare.given && l.Category&comparable == 0:
		fail(errs.Invalid(errs.Type, "datatype", l.Name, "an integer, logical or byte type"))
	case o.atomic && !o.compare.given:
		r.needOp(o.op, o.remote.t, true)
		t.op = o.op.s.code
		if t.op == reduce.NoOp && !o.result.given {
			fail(errs.Invalid(errs.Op, "op", "MPI_NO_OP", "an operation: MPI_NO_OP is only for calls that fetch"))
		}
	}
	return t
}

// aim finds the target's memory, and compares the signatures.
func (s *window) aim(t *transfer, o *order) {
	r, to := s.rank, s.shared.parts[o.target]
	if o.disp < 0 && to.flavor != WinFlavorDynamic {
		fail(errs.Invalid(errs.Disp, "target_disp", o.disp, "0 or more"))
	}
	t.to, t.remote.Ptr, t.remote.Space = to, to.base.Add(o.disp*to.unit), to.rank.space
	if t.remote.Size() > 0 {
		to.checkRange(t, o)
		if r.w.Remote != nil && (to.firstCell == nil || to.firstCell == datatype.Byte) {
			to.firstCell = t.remote.Type.Base
		}
		if !plainlyFits(&t.remote, to.base.Block) {
			r.checkDeclared("the target's window", to.declaredAt(t.remote.Addr), &t.remote, o.remote.t)
		}
	}
	if o.origin.given {
		r.checkDisjoint("target_datatype", t.remote.Type, t.remote.Count, o.remote.t)
		r.checkSignatures(t, layer("origin", &t.origin), layer("target", &t.remote))
	}
	if o.result.given {
		r.checkSignatures(t, layer("target", &t.remote), layer("result", &t.result))
	}
	if promise := s.noPut(to); promise != nil && o.origin.given {
		r.falseAssertion("MPI_MODE_NOPUT", "this call updates the window", event.Mention{
			Role: "asserted", Ranks: event.Ranks{to.rank.id}, Site: promise,
		})
	}
}

func (s *window) checkRange(t *transfer, o *order) {
	lo, hi := t.remote.Span()
	if s.flavor == WinFlavorDynamic {
		if s.attachedTo(&t.remote) {
			return
		}
		fail(errs.New(errs.RMARange, errs.WindowRange, "addresses %#x to %#x are not attached to %s on rank %d", lo,
			hi-1, t.from, o.target).
			WithFix("in a dynamic window target_disp is the target's address, from MPI_Get_address there"))
	}
	lo, hi = lo-s.base.Addr, hi-s.base.Addr
	if lo < 0 || hi > s.size || o.disp > 1<<61/s.unit {
		e := errs.New(errs.RMARange, errs.WindowRange,
			"target_disp %d × disp_unit %d with %d × %s reaches %s, but rank %d's part of %s has %s",
			o.disp, s.unit, t.remote.Count, o.remote.t.s, event.Bytes(lo, hi), o.target, t.from,
			event.Plural(s.size, "byte"))
		e.Fix = "the window's size is in bytes, and target_disp counts in the target's disp_unit"
		layers := []event.Layer{{Label: t.call, Type: t.remote.Type, Count: t.remote.Count, Offset: o.disp * s.unit}}
		panic(&fault{
			Error: e, related: []event.Mention{t.from.birth()}, figure: &event.Figure{Size: s.size, Layers: layers},
		})
	}
	if b := s.base.Block; b != nil && b.Freed != nil {
		f := t.from.rank.stale(errs.UseAfterFree, b)
		panic(&fault{
			Error: errs.New(errs.Buffer, f.Kind, "the window's memory: %s", f.Message), related: f.Related, hard: true,
		})
	}
}

// attachedTo reports whether all of g is attached, and gives it its block if it has one.
func (s *window) attachedTo(g *mem.Region) bool {
	holder := func(lo, hi int) *mem.Region {
		if in := s.exposedIn(lo, lo+1); in != nil && hi <= in.Addr+in.Count {
			return in
		}
		return nil
	}
	if in := holder(g.Span()); in != nil {
		g.Block = in.Block
		return true
	}
	for run := range g.Type.Runs(g.Count) {
		// a run may cross regions that touch
		for at, end := g.Addr+run.Offset, g.Addr+run.Offset+run.Length; at < end; {
			in := holder(at, at+1)
			if in == nil {
				return false
			}
			at = in.Addr + in.Count
		}
	}
	return true
}

func (r *Rank) checkSignatures(t *transfer, from, to event.Layer) {
	if from.Type == to.Type && from.Count == to.Count {
		return
	}
	given, room := from.Count*from.Type.Size, to.Count*to.Type.Size
	figure := &event.Figure{Signatures: true, Layers: []event.Layer{from, to}}
	if t.atomic && from.Type.Base != to.Type.Base && given > 0 && room > 0 {
		e := errs.New(errs.Type, errs.TypeMismatch, "the %s and %s types are not built from the same predefined type",
			from.Label, to.Label)
		panic(&fault{Error: e, figure: figure})
	}
	f := r.mismatch(from, to, "the "+from.Label+" data")
	if given > room {
		e := errs.New(errs.Type, errs.TypeMismatch, "the %s has %s, but the %s only room for %d", from.Label,
			event.Plural(given, "byte"), to.Label, room)
		panic(&fault{Error: e.WithFix("describe the same sequence of basic types on both sides"), figure: figure})
	}
	if f != nil {
		f.Message = t.call + ": " + f.Message
		r.report(f)
	}
}

// begin makes a transfer pending.
func (s *window) begin(t *transfer, o *order) {
	r := s.rank
	types := [3]*Type{o.remote.t}
	if o.origin.given {
		t.reading, types[1] = r.begin(&t.origin, event.Load, true), o.origin.t
		switch {
		case !r.unobserved:
			r.takeSample(&t.reading)
		case t.origin.Size() > mem.Piece && t.origin.Type.Dense(t.origin.Count):
			t.digest = new(t.origin.Digest(&r.w.scratch))
		default:
			t.data = packed(&t.origin)
		}
	}
	if o.compare.given {
		t.comparing = r.begin(&t.compare, event.Load, true)
	}
	if o.result.given {
		t.writing, types[2] = r.begin(&t.result, event.Store, true), o.result.t
	}
	t.holds = r.retainAll(t.room[:0], nil, types[:])
	if t.remote.Size() > 0 {
		t.targetUse = r.beginUse(new(t.targetAccess()))
	}
	s.shared.byTarget = nil
	s.pending.Add(o.target, t)
	if r.w.Record {
		r.emit(event.Event{Kind: event.Issued, Object: &s.Object.Object, Peer: t.to.rank.id, Transfer: t.describe()})
	}
	if !t.atomic {
		return
	}
	t.unordered = r.w.opens(event.Reordering) && s.hints.get(accumulateOrdering) != ""
	if t.unordered {
		t.after = s.orderedBefore(t)
	} else {
		lo, hi := t.remote.Span()
		t.after = s.pending.Order(o.target, lo, hi, t, func(t *transfer) bool { return t.applied })
	}
	if r.w.Chooser != nil {
		t.openChoice()
	}
}

func (t *transfer) targetAccess() event.Access {
	a := event.Access{
		Memory: t.to.rank.id, Addr: t.remote.Addr, Count: t.remote.Count, Type: t.remote.Type, Op: t.op,
		Rank: t.from.rank.id, Site: t.site, Call: t.call, RMA: true, Remote: true,
		In: &t.from.Object.Object, Base: t.to.base.Addr,
	}
	switch {
	case t.atomic:
		a.Mode = event.Atomic
	case t.origin.Type != nil:
		a.Mode = event.Store
	}
	moveToSegment(&a, t.remote.Block)
	return a
}

// orderedBefore lists the atomics that t must not overtake, by the hint accumulate_ordering.
func (s *window) orderedBefore(t *transfer) (before []*transfer) {
	promised := s.hints.get(accumulateOrdering)
	for _, old := range s.pending.To(t.to.me) {
		if old == t || !old.atomic || old.applied || !near(&old.remote, &t.remote) {
			continue
		}
		for _, later := range t.effects() {
			for _, earlier := range old.effects() {
				if strings.Contains(promised, string(later)+"a"+string(earlier)) {
					before = append(before, old)
				}
			}
		}
	}
	return before
}

// effects spells what an atomic does at its target, as the hint does: r for reading and w for writing.
func (t *transfer) effects() string {
	switch {
	case t.op == reduce.NoOp:
		return "r"
	case t.fetch == nil:
		return "w"
	}
	return "rw"
}

// describe says which bytes of the target's window a transfer is about.
func (t *transfer) describe() *event.Transfer {
	lo, hi := t.remote.Span()
	d := &event.Transfer{Lo: lo, Hi: hi, Dynamic: t.to.flavor == WinFlavorDynamic, Fetches: t.origin.Type == nil}
	if !d.Dynamic {
		d.Lo, d.Hi = lo-t.to.base.Addr, hi-t.to.base.Addr
	}
	return d
}

package mpi

import (
	"fmt"
	"iter"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file moves the data of every collective, in every form. A rank packs
// what it sends when it arrives. When it leaves, it takes from the others what
// its flow says that it gets, reduced if there is an operation.

// flow says from whom a rank gets data.
type flow uint8

const (
	fromAll        flow = iota
	fromRoot            // broadcast and scatter
	toRoot              // gather and reduce
	fromLower           // exclusive scan
	fromLowerAndMe      // scan
	fromNeighbours
)

// side is what a rank sends or receives: one block for all peers, or one for each.
type side struct {
	whole  mem.Region   // all of it, if the blocks are alike
	count  int          // in each such block
	blocks []mem.Region // otherwise
	each   bool
	active bool
}

func (s *side) block(i int) mem.Region {
	if s.blocks != nil {
		return s.blocks[i]
	}
	g := s.whole
	g.Count = s.count
	if s.each {
		g.Addr += i * s.count * g.Type.Extent()
	}
	return g
}

func (s *side) regions() []mem.Region {
	if s.blocks != nil || !s.active {
		return s.blocks
	}
	return []mem.Region{s.whole}
}

// plan is one rank's arguments to a collective.
type plan struct {
	comm            *Comm
	matchingContext *member
	flow            flow
	root            int // as a slot; negative if there is none, or this rank does not know it
	send, recv      side
	inPlace         bool
	op              *Op
	opType          *Type
	skip            int  // elements of the reduction before this rank's share
	ragged          bool // the shares differ
	types           []*Type
}

// exchange is one run of a plan.
type exchange struct {
	*plan
	chunks [][]byte  // what it sends, as blocks has it
	lent   bool      // instead of those
	shown  *[]string // its first values, once they have been asked for
	sync   event.Sync
}

// results is what the ranks of a collective work out only once.
type results struct {
	folds  [2][][]byte // by half: the reductions of the first 1, 2, ... ranks
	joined []byte      // all contributions, if they are alike
	looked bool
	// What was lent has been seen to, and perhaps moved to all ranks.
	settled, moved bool
	failure        error
}

// chunk returns what the rank sends to its i-th peer.
func (x *exchange) chunk(i int) (mem.Region, []byte) {
	g := x.send.block(i)
	switch {
	case x.lent:
		return g, nil
	case x.send.blocks != nil:
		return g, x.chunks[i]
	case x.send.each:
		return g, x.chunks[0][i*g.Size():][:g.Size()]
	}
	return g, x.chunks[0]
}

// span returns the first slot that the rank gets data from, and how many follow it.
func (x *plan) span() (first, n int) {
	c := x.comm.s
	first = c.slotOf(c.farHalf(), 0)
	switch {
	case !x.recv.active:
		return 0, 0
	case x.flow == fromRoot:
		return x.root, 1
	case x.flow == fromLower:
		return 0, c.me
	case x.flow == fromLowerAndMe:
		return 0, c.me + 1
	}
	return first, len(c.far().ranks)
}

// sources lists the slots that the rank gets data from, in the order of its blocks.
func (x *plan) sources() (slots []int) {
	if x.flow == fromNeighbours {
		return x.comm.s.neighbours()
	}
	first, n := x.span()
	for i := range n {
		slots = append(slots, first+i)
	}
	return slots
}

func (x *exchange) differs(other *exchange, rank int) string {
	switch {
	case x.root >= 0 && other.root >= 0 && x.root != other.root:
		return fmt.Sprintf("the root is %d, but rank %d gives root %d", other.root, rank, x.root)
	case x.op != nil && other.op != nil && x.op.s.code != other.op.s.code:
		return fmt.Sprintf("the operation is %s, but rank %d gives %s", other.op.s, rank, x.op.s)
	}
	return ""
}

// collect runs a collective in the form of the call.
func (r *Rank) collect(x *plan) {
	x.matchingContext = r.matchingContext(x.comm)
	r.perform(func() *operation { return r.startExchange(x) }, x.types...)
}

func (r *Rank) startExchange(plan *plan) *operation {
	x := &exchange{plan: plan}
	sends, receives := x.send.regions(), x.recv.regions()
	x.lent = r.lends(plan, sends)
	if !x.lent {
		must(x.pack())
	}
	// Where everybody hears from everybody, one point orders them all.
	p := &part{data: x, orders: x.flow == fromAll && x.uniform() && x.recv.whole.Size() > 0 && !x.comm.s.inter()}
	if x.op != nil {
		r.checkOperands(x)
	}
	if !p.orders && x.send.active {
		r.signal(&x.sync)
	}
	op := r.newOperation(p, r.join(x.matchingContext, p), &x.comm.s.Object, x.types...)
	if first := p.collective.first; x.flow == fromAll && !x.ragged && first.data.inPlace != x.inPlace {
		f := r.newFinding(errs.CollectiveMismatch, "%s: only some ranks give MPI_IN_PLACE", p.call)
		f.Related, f.Fix = append(f.Related, first.mention("differs", first.call)), "give it on all ranks or on none"
		r.w.Report(f)
	}
	overlaps := x.send.blocks != nil || x.recv.blocks != nil ||
		len(sends) > 0 && len(receives) > 0 && near(&sends[0], &receives[0])
	for i := range sends {
		if !x.inPlace {
			r.watch(op, &sends[i], event.Load, overlaps)
		}
	}
	for i := range receives {
		r.watch(op, &receives[i], event.Store, overlaps)
	}
	sampled := r.top().form != blocking && !x.inPlace && len(sends) == 1
	if sampled {
		r.takeSample(&op.uses[0])
	}
	r.watchLists(op, plan)
	op.finish = func() Status {
		if sampled {
			r.checkSample(&op.uses[0], p.call, p.site)
		}
		r.followAll(p)
		r.take(p)
		return emptyStatus
	}
	return op
}

// watchLists keeps those that matter on this rank in use until the operation completes (MPI 4.1, section 6.12).
func (r *Rank) watchLists(op *operation, x *plan) {
	lists := r.top().lists
	if lists == nil {
		return
	}
	var used []mem.Region
	if x.send.blocks != nil && (!x.inPlace || x.flow == fromRoot) {
		used = append(used, lists.Send...)
	}
	if x.recv.blocks != nil || x.ragged {
		used = append(used, lists.Recv...)
	}
	for i := range used {
		r.watch(op, &used[i], event.Load, false)
	}
}

func (x *plan) uniform() bool { return x.send.blocks == nil && x.recv.blocks == nil && !x.ragged }

// checkOperands compares a reduction's operand with the first that arrived.
func (r *Rank) checkOperands(x *exchange) {
	m, _ := x.matchingContext.due(r.top().form == nonblocking)
	if m == nil || !x.send.active {
		return
	}
	if first := m.first; first != nil && first.data != nil && first.data.op != nil && first.data.send.active {
		r.compare(first, &first.data.send.whole, &x.send.whole, true)
	}
}

// compare checks that what a rank takes is exactly what a peer gave.
func (r *Rank) compare(from *part, given, taken *mem.Region, refuse bool) {
	if given.Type == taken.Type && given.Count == taken.Count {
		return
	}
	layers := []event.Layer{layer(fmt.Sprint("rank ", from.rank.id), given), layer(fmt.Sprint("rank ", r.id), taken)}
	f := r.mismatch(layers[0], layers[1], fmt.Sprint("the data from rank ", from.rank.id))
	if f == nil && given.Size() != taken.Size() {
		f = r.newFinding(errs.CollectiveMismatch, "rank %d gives %s where rank %d has %s", from.rank.id,
			event.Plural(given.Count*given.Type.Elements, "element"), r.id,
			event.Number(taken.Count*taken.Type.Elements))
		f.Figure, f.Fix = &event.Figure{Signatures: true, Layers: layers},
			"in a collective the amounts must match exactly"
	}
	if f == nil {
		return
	}
	f.Related = append(f.Related, from.mention("given", from.call))
	if refuse && given.Size() != taken.Size() {
		panic(&fault{
			Error: errs.New(errs.Count, f.Kind, "%s", f.Message).
				WithFix(f.Fix), related: f.Related, figure: f.Figure, hard: true,
		})
	}
	f.Message = r.top().Call + ": " + f.Message
	r.report(f)
}

// take gives a rank its data.
func (r *Rank) take(p *part) {
	x, m := p.data, p.collective
	c := x.comm.s
	if m.results == nil {
		m.results = &results{}
	}
	m.moveLent(r.w)
	must(m.failure)
	var moves []event.Move
	record := func(from *part, given, taken *mem.Region) {
		if r.w.Record && len(moves) < maxShown && taken.Size() > 0 {
			moves = append(moves, r.w.recordMove(from.rank.id, given, r.id, taken))
		}
	}
	first, n := x.span()
	switch whole := m.concatenation(x); {
	case n == 0:
	case x.op != nil:
		r.takeReduction(p, first, n)
		for _, from := range m.parts[first:][:min(n, maxShown)] {
			record(from, &from.data.send.whole, &x.recv.whole)
		}
		for i := range moves {
			moves[i].Op, moves[i].Inputs = x.op.s.String(), m.parts[first+i].data.inputs(r.w)
			moves[i].Prefix, moves[i].Skipped = x.flow == fromLower || x.flow == fromLowerAndMe, x.skip
		}
	case whole != nil && !r.w.Record:
		taken := x.recv.block(0)
		r.compare(m.parts[first], &m.parts[first].data.send.whole, &taken, false)
		must(x.recv.whole.Unpack(whole))
	default:
		for from, b := range p.blocks() {
			r.compare(from, &b.given, &b.taken, false)
			if !m.moved {
				must(b.taken.Unpack(b.data))
			}
			r.receivePacked(&b.taken, from.rank, &b.given)
			if b.given.Size() > 0 && !p.orders {
				r.follow(&from.data.sync)
			}
			record(from, &b.given, &b.taken)
		}
	}
	if r.w.Record {
		r.emit(event.Event{
			Kind: event.Collected, Site: p.site, Call: p.call, Object: &c.Object.Object, Moves: moves,
			Sequence: m.number, Context: m.in.id,
		})
	}
}

// block is what one rank takes from another.
type block struct {
	given, taken mem.Region
	data         []byte // unless it has been lent
}

// blocks lists those that a rank takes, by their givers.
func (p *part) blocks() iter.Seq2[*part, *block] {
	return func(yield func(*part, *block) bool) {
		x := p.data
		var b block
		for i, slot := range x.sources() {
			if slot == ProcNull || !p.collective.parts[slot].data.send.active { // as the root's own data, in place
				continue
			}
			from, which := p.collective.parts[slot], x.comm.s.me
			if x.flow == fromNeighbours {
				which = x.comm.s.blockFrom(i, from.data.comm.s)
			}
			b.taken = x.recv.block(i)
			b.given, b.data = from.data.chunk(which)
			if !yield(from, &b) {
				return
			}
		}
	}
}

// concatenation returns the contributions to an allgather as one, so that each rank needs one copy.
func (m *collective) concatenation(x *exchange) []byte {
	if m.moved || x.flow != fromAll || !x.uniform() || x.send.each || x.op != nil || x.comm.s.inter() {
		return nil
	}
	if !m.looked {
		m.looked = true
		for _, p := range m.parts {
			if g := &p.data.send.whole; g.Size() != x.send.whole.Size() ||
				datatype.Mismatch(g.Type, g.Count, x.send.whole.Type, x.send.whole.Count) >= 0 {
				m.joined = nil
				break
			}
			m.joined = append(m.joined, p.data.chunks[0]...)
		}
	}
	return m.joined
}

// takeReduction gives a rank its share of the reduction of n ranks, in rank order.
func (r *Rank) takeReduction(p *part, first, n int) {
	x, parts := p.data, p.collective.parts[first:][:n]
	folds, scan := &p.collective.folds[x.comm.s.farHalf()], x.flow == fromLower || x.flow == fromLowerAndMe
	for len(*folds) < n {
		i := len(*folds)
		next := parts[i].data
		var sum []byte
		if !p.collective.moved {
			sum = slices.Clone(next.chunks[0])
		}
		if i > 0 && len(sum) == len((*folds)[i-1]) && len(sum) > 0 {
			r.apply(x.op.s, x.opType, len(sum)/x.opType.s.layout.Size, (*folds)[i-1], sum)
		}
		if len(*folds) > i {
			continue // another rank got there while the user's function was stopped
		}
		*folds = append(*folds, sum)
		if i > 0 {
			next.sync.After = &parts[i-1].data.sync
			if !scan {
				(*folds)[i-1] = nil
			}
		}
	}
	sum := (*folds)[n-1]
	must(x.recv.whole.Unpack(sum[min(len(sum), x.skip*x.recv.whole.Type.Size):]))
	if !p.orders && x.recv.whole.Size() > 0 {
		r.follow(&parts[n-1].data.sync)
	}
}

// inputs writes the first values that a rank has given to a reduction.
func (x *exchange) inputs(w *World) []string {
	if x.shown != nil {
		return *x.shown
	}
	var values []string
	if given := &x.send.whole; len(x.chunks) > 0 {
		data := x.chunks[0]
		for e := range given.Type.Typemap(given.Count) {
			if len(values) == maxShown || len(data) < e.Basic.Size {
				break
			}
			values, data = append(values, e.Basic.Format(data)), data[e.Basic.Size:]
		}
	}
	if w.Remote != nil {
		values = w.Remote.LearnValues(values)
	}
	x.shown = &values
	return values
}

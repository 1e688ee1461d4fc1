package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file has partitioned communication (MPI 4.1, chapter 4). The two ends are paired once, in
// the order of their _init calls. In each round a partition moves when it is ready and both have started.

// partitioned is one end.
type partitioned struct {
	endpoint
	sends bool
	peer  int // in the communicator
	world int // the peer's rank there
	count int // of partitions
	other *partitioned

	round   int // so many have been started
	op      *operation
	ready   []bool // of a send
	moved   []bool // of a receive, by the sender's partitions
	waiting []int  // the sender's that are ready, and have yet to move
	left    int    // of the sender's partitions
	failure error
}

func (p *partitioned) cleared() bool { return p.peer == ProcNull || p.other != nil && p.left == 0 }

// peers is the rank itself while it has yet to make a partition ready.
func (p *partitioned) peers() ([]int, bool) {
	if p.sends && slices.Contains(p.ready, false) {
		return []int{p.rank.id}, false
	}
	return []int{p.world}, false
}

// awaited says what those peers have yet to do.
func (p *partitioned) awaited() string {
	sender := p
	if !p.sends {
		sender = p.other
	}
	if sender == nil || sender.round != p.round || !slices.Contains(sender.ready, false) {
		return fmt.Sprintf("to start its partitioned request with tag %d", p.Tag)
	}
	return fmt.Sprintf("to call MPI_Pready for partition %d", slices.Index(sender.ready, false))
}

func (p *partitioned) partition(i int) *mem.Region {
	g := p.region
	g.Count /= p.count
	g.Addr += i * g.Count * g.Type.Extent()
	return &g
}

// PsendInit sets up a send of so many partitions, of count elements each.
func (r *Rank) PsendInit(
	buf mem.Ptr, partitions, count int, t *Type, dest, tag int, c *Comm, h *Info,
) (*Request, error) {
	return r.partitionedInit("MPI_Psend_init", event.Load, perPeer(buf, count, t), partitions, dest, tag, c, h)
}

// PrecvInit sets up its receive, whose partitions may be others.
func (r *Rank) PrecvInit(
	buf mem.Ptr, partitions, count int, t *Type, source, tag int, c *Comm, h *Info,
) (*Request, error) {
	return r.partitionedInit("MPI_Precv_init", event.Store, perPeer(buf, count, t), partitions, source, tag, c, h)
}

func (r *Rank) partitionedInit(
	call string, mode event.Mode, o operand, partitions, peer, tag int, c *Comm, h *Info,
) (q *Request, err error) {
	defer r.leave(&err)
	r.enter(call, c)
	r.top().form = persistent
	r.optionalInfo(h)
	c.checkPeer("the peer", peer, "tag", tag, false)
	atLeast(errs.Arg, "partitions", partitions, 0)
	inRange(errs.Count, "count", o.count, 1<<31)
	g := r.peerRegion(peer, plainNames, o.buf, partitions*o.count, o.t, mode)
	p := &partitioned{endpoint: r.endpoint(g, c.s.me, tag), sends: mode == event.Load, peer: peer, count: partitions}
	if peer != ProcNull {
		p.world = c.s.far().ranks[peer]
		c.s.pair(p)
	}
	r.perform(func() *operation { return r.startPartitioned(p, c, o.t) }, o.t)
	r.top().request.s.parts = p
	return r.top().request, nil
}

func (c *context) pair(p *partitioned) {
	i := slices.IndexFunc(c.unpaired, func(other *partitioned) bool {
		return other.sends != p.sends && other.rank.id == p.world && other.world == p.rank.id && other.Tag == p.Tag
	})
	if i < 0 {
		c.unpaired = append(c.unpaired, p)
		return
	}
	p.other, c.unpaired[i].other = c.unpaired[i], p
	c.unpaired = slices.Delete(c.unpaired, i, i+1)
	if p.sends {
		p.other.expect(p)
	}
}

// expect sets a receive up for a round of its sender's partitions.
func (p *partitioned) expect(from *partitioned) {
	p.moved, p.left = make([]bool, from.count), from.count
}

func (r *Rank) startPartitioned(p *partitioned, c *Comm, t *Type) *operation {
	p.round++
	p.op = r.newOperation(p, nil, &c.s.Object, t)
	p.op.finish = p.finish
	if p.sends {
		p.ready, p.left = make([]bool, p.count), p.count
		return p.op
	}
	r.watch(p.op, &p.region, event.Store, false)
	if p.other != nil {
		p.expect(p.other)
		p.other.move()
	}
	return p.op
}

// move sends the partitions that are ready, if the receiver is in the same round.
func (p *partitioned) move() {
	to := p.other
	if to == nil || to.round != p.round {
		return
	}
	for _, i := range p.waiting {
		data, err := p.partition(i).Packed()
		to.failure = cmp.Or(to.failure, err, to.store(i*len(data), data))
		to.moved[i], to.left, p.left = true, to.left-1, p.left-1
	}
	p.waiting = nil
	p.rank.task.Wake()
	to.rank.task.Wake()
	p.rank.w.advance()
}

// store puts some of the message's bytes in their places, which may begin and end inside elements.
func (p *partitioned) store(offset int, data []byte) error {
	g := p.region
	data = data[:max(0, min(len(data), g.Size()-offset))]
	if len(data) == 0 {
		return nil
	}
	first := offset / g.Type.Size
	g.Addr, g.Count = g.Addr+first*g.Type.Extent(), (offset+len(data)-1)/g.Type.Size+1-first
	if offset%g.Type.Size == 0 {
		return g.Unpack(data)
	}
	whole, err := g.Packed()
	copy(whole[offset%g.Type.Size:], data)
	return cmp.Or(err, g.Unpack(whole))
}

func (p *partitioned) finish() Status {
	r := p.rank
	switch {
	case p.sends:
		return emptyStatus
	case p.peer == ProcNull:
		return nullStatus
	}
	must(p.failure)
	sent := &p.other.region
	r.follow(&p.other.sync)
	if f := r.mismatch(layer("sent", sent), layer("received", &p.region), "the message"); f != nil {
		f.Mention, f.Related = p.mention(""), append(f.Related, p.other.mention("sent"))
		r.report(f)
	}
	s := Status{Source: p.peer, Tag: p.Tag, Bytes: min(sent.Size(), p.region.Size())}
	if sent.Size() > p.region.Size() {
		s.Error = errs.Truncate
		r.postpone(&fault{Error: errs.New(s.Error, errs.BufferOverflow,
			"the message has %s, but the receive has room for %d",
			event.Plural(sent.Size(), "byte"), p.region.Size()), related: []event.Mention{p.other.mention("sent")}})
	}
	return s
}

func (r *Rank) needPartitioned(q *Request, sends bool) *partitioned {
	p := q.s.parts
	if p == nil || p.sends != sends || sends && !q.active() {
		fail(errs.Invalid(errs.Request, "request", q.s.String(),
			"an active partitioned request of the right direction"))
	}
	return p
}

func (r *Rank) pready(call string, partitions func(count int) []int, q *Request) (err error) {
	defer r.leave(&err)
	r.enter(call, q)
	p := r.needPartitioned(q, true)
	for _, i := range partitions(p.count) {
		inRange(errs.Arg, "partition", i, p.count)
		if p.ready[i] {
			fail(errs.Invalid(errs.Arg, "partition", i, "one that is not ready yet"))
		}
		p.ready[i], p.waiting = true, append(p.waiting, i)
		p.op.uses = append(p.op.uses, r.begin(p.partition(i), event.Load, false))
	}
	r.signal(&p.sync)
	p.move()
	r.yield()
	return nil
}

// Pready says that a partition may be sent.
func (r *Rank) Pready(partition int, q *Request) error {
	return r.pready("MPI_Pready", func(int) []int { return []int{partition} }, q)
}

// PreadyRange is Pready for those from low to high, both included.
func (r *Rank) PreadyRange(low, high int, q *Request) error {
	return r.pready("MPI_Pready_range", func(count int) []int {
		inRange(errs.Arg, "partition_high", high, count)
		inRange(errs.Arg, "partition_low", low, high+1)
		return event.AllRanks(high + 1)[low:]
	}, q)
}

// PreadyList is Pready for some.
func (r *Rank) PreadyList(n int, partitions []int, q *Request) error {
	return r.pready("MPI_Pready_list", func(count int) []int {
		return ranksIn("array_of_partitions", partitions, n, count)
	}, q)
}

// Parrived reports whether all of one of a receive's partitions has.
func (r *Rank) Parrived(q *Request, partition int) (flag bool, err error) {
	defer r.leave(&err)
	r.enter("MPI_Parrived", nil)
	if !q.active() {
		return true, nil
	}
	p := r.needPartitioned(q, false)
	inRange(errs.Arg, "partition", partition, p.count)
	arrived := &condition{holds: func() bool { return p.has(partition) }, waitsOn: p.peers}
	if !r.test(arrived, polled{first: p.op}) {
		return false, nil
	}
	for i := range p.op.uses { // the program may now use a part of the buffer
		r.end(&p.op.uses[i])
	}
	return true, nil
}

func (p *partitioned) has(partition int) bool {
	if p.cleared() || p.other == nil || p.other.region.Size() == 0 {
		return p.cleared()
	}
	own, theirs := p.region.Size()/p.count, p.other.region.Size()/p.other.count
	from, to := partition*own/theirs, ((partition+1)*own+theirs-1)/theirs
	return !slices.Contains(p.moved[min(from, len(p.moved)):min(to, len(p.moved))], false)
}

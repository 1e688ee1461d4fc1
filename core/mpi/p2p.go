package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/match"
	"github.com/mpish/mpish/core/mem"
)

func (c *Comm) checkPeer(arg string, peer int, tagArg string, tag int, wild bool) {
	c.s.needReady()
	if size := len(c.s.far().ranks); (peer < 0 || peer >= size) && peer != ProcNull && (!wild || peer != AnySource) {
		fail(errs.Invalid(errs.Rank, arg, peer, "0 to %d, a rank of %s", size-1, c.s))
	}
	if !wild || tag != AnyTag {
		inRange(errs.Tag, tagArg, tag, c.s.rank.w.tagBound())
	}
}

func (r *Rank) endpoint(g mem.Region, source, tag int) endpoint {
	return endpoint{
		rank: r, call: r.top().Call, site: r.top().Site, region: g,
		Entry: match.Entry{Envelope: match.Envelope{Source: source, Tag: tag}},
	}
}

// watch keeps an operation's memory under watch, if anything else could touch it meanwhile.
func (r *Rank) watch(op *operation, g *mem.Region, mode event.Mode, overlaps bool) {
	if r.top().form != blocking || r.watching > 0 || overlaps {
		op.uses = append(op.uses, r.begin(g, mode, false))
	}
}

func (r *Rank) startSend(mode sendMode, g mem.Region, t *Type, dest, tag int, c *Comm) *operation {
	if dest == ProcNull {
		return r.newOperation(done, nil, &c.s.Object)
	}
	box := c.s.inbox(c.s.slotOf(c.s.farHalf(), dest))
	m := &message{endpoint: r.endpoint(g, c.s.me, tag), to: &r.w.ranks[c.s.far().ranks[dest]], mode: mode}
	if mode == buffered {
		m.room = r.bufferFor(c.s)
		m.room.reserve(g.Size())
		m.buffer()
	}
	if mode == ready && !r.surelyPosted(box.Taker(m)) {
		f := r.newFinding(errs.InvalidArgument,
			"%s: rank %d may not have posted the receive, which a ready send promises", m.call, m.to.id)
		f.Fix = "use MPI_Send, or synchronise after the receive is posted"
		r.report(f)
	}
	op := r.newOperation(m, func() { box.withdraw(m) }, &c.s.Object, t)
	r.watch(op, &m.region, event.Load, false)
	sampled := r.top().form != blocking && r.w.Remote != nil
	if sampled {
		r.takeSample(&op.uses[0])
	}
	if mode == synchronous || sampled {
		op.finish = func() Status { return r.finishSend(m, op) }
	}
	r.signal(&m.sync)
	if r.w.Record {
		r.emit(event.Event{Kind: event.Sent, Object: &c.s.Object.Object, Peer: m.to.id, Tag: tag})
	}
	op.fate = r.fate()
	if !op.fate.Cancelled {
		box.send(m)
	}
	return op
}

func (r *Rank) finishSend(m *message, op *operation) Status {
	if len(op.uses) > 0 {
		r.checkSample(&op.uses[0], m.call, m.site)
	}
	if m.mode == synchronous {
		r.follow(&m.received.sync)
	}
	return emptyStatus
}

// surelyPosted is true of any receive in a run. Only a search keeps the order of
// all calls, and so can tell one that is early by luck.
func (r *Rank) surelyPosted(v *receive) bool {
	return r.w.guessed || v != nil && (r.w.Chooser == nil || r.after(&v.sync))
}

func (r *Rank) send(call string, mode sendMode, buf mem.Ptr, count int, t *Type, dest, tag int, c *Comm) (err error) {
	defer r.leave(&err)
	r.enter(call, c)
	c.checkPeer("dest", dest, "tag", tag, false)
	g := r.peerRegion(dest, plainNames, buf, count, t, event.Load)
	r.perform(func() *operation { return r.startSend(mode, g, t, dest, tag, c) }, t)
	return nil
}

// peerRegion is region, but memory for MPI_PROC_NULL is never touched.
func (r *Rank) peerRegion(peer int, n names, buf mem.Ptr, count int, t *Type, mode event.Mode) mem.Region {
	if peer == ProcNull && count > 0 {
		count = 0
	}
	return r.region(n, buf, count, t, mode)
}

// Send sends in standard mode. It waits for the receive, unless nothing else can move.
func (r *Rank) Send(buf mem.Ptr, count int, t *Type, dest, tag int, c *Comm) error {
	return r.send("MPI_Send", standard, buf, count, t, dest, tag, c)
}

// Bsend sends through the attached buffer.
func (r *Rank) Bsend(buf mem.Ptr, count int, t *Type, dest, tag int, c *Comm) error {
	return r.send("MPI_Bsend", buffered, buf, count, t, dest, tag, c)
}

// Ssend returns only once the receive has started.
func (r *Rank) Ssend(buf mem.Ptr, count int, t *Type, dest, tag int, c *Comm) error {
	return r.send("MPI_Ssend", synchronous, buf, count, t, dest, tag, c)
}

// Rsend sends to a receive that is already posted.
func (r *Rank) Rsend(buf mem.Ptr, count int, t *Type, dest, tag int, c *Comm) error {
	return r.send("MPI_Rsend", ready, buf, count, t, dest, tag, c)
}

func (r *Rank) newReceive(g mem.Region, source, tag int, c *Comm) (*receive, *inbox) {
	v := &receive{endpoint: r.endpoint(g, source, tag), from: c.s.far()}
	if c.s.hints != nil {
		r.applyHints(v, c.s)
	}
	v.Source = r.fate().source(source, c)
	return v, c.s.inbox(c.s.slot())
}

// applyHints holds a receive or a probe to what its communicator promises.
func (r *Rank) applyHints(v *receive, c *communicator) {
	if v.Source == AnySource && c.hints.says(noAnySource) {
		r.falseHint(errs.InvalidArgument, &c.Object, noAnySource, "the source is MPI_ANY_SOURCE")
	}
	if v.Tag == AnyTag && c.hints.says(noAnyTag) {
		r.falseHint(errs.InvalidArgument, &c.Object, noAnyTag, "the tag is MPI_ANY_TAG")
	}
	if c.hints.says(exactLength) {
		v.exact = &c.Object
	}
	if c.hints.says(allowOvertaking) {
		r.bounded(event.Overtaking)
	}
}

func (r *Rank) nullReceive(subject *Object) *operation {
	op := r.newOperation(done, nil, subject)
	op.finish = func() Status { return nullStatus }
	return op
}

func (r *Rank) startReceive(g mem.Region, t *Type, source, tag int, c *Comm) *operation {
	if source == ProcNull {
		return r.nullReceive(&c.s.Object)
	}
	v, box := r.newReceive(g, source, tag, c)
	op := r.newOperation(v, func() {
		box.Receives.Remove(v)
		if v.choicePoint != nil {
			v.choicePoint.over = true
			box.rematch()
		}
	}, &c.s.Object, t)
	op.finish = v.finish
	r.watch(op, &v.region, event.Store, false)
	if r.top().form != blocking {
		v.use = &op.uses[0]
		r.takeSample(v.use)
	}
	r.signal(&v.sync)
	if r.top().form != blocking && r.w.opens(event.Cancellation) {
		v.undo = &undoneMatch{}
	}
	op.fate = r.fate()
	if !op.fate.Cancelled {
		box.post(v)
	}
	return op
}

// Recv receives a message.
func (r *Rank) Recv(buf mem.Ptr, count int, t *Type, source, tag int, c *Comm) (s Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Recv", c)
	c.checkPeer("source", source, "tag", tag, true)
	g := r.peerRegion(source, plainNames, buf, count, t, event.Store)
	return r.perform(func() *operation { return r.startReceive(g, t, source, tag, c) }, t), nil
}

// both makes one operation of a send and a receive.
func (r *Rank) both(send, receive *operation) *operation {
	ops := []*operation{send, receive}
	return &operation{
		obstacle: &several{ops: ops}, subject: send.subject,
		withdraw: func() {
			for _, op := range ops {
				if !op.cleared() {
					op.withdraw()
				}
				r.dispose(op)
			}
		},
		finish: func() Status {
			r.finish(send)
			return r.finish(receive)
		},
	}
}

// Sendrecv sends and receives at once.
func (r *Rank) Sendrecv(out mem.Ptr, sendCount int, sendType *Type, dest, sendTag int,
	in mem.Ptr, recvCount int, recvType *Type, source, recvTag int, c *Comm) (s Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Sendrecv", c)
	c.checkPeer("dest", dest, "sendtag", sendTag, false)
	c.checkPeer("source", source, "recvtag", recvTag, true)
	from := r.peerRegion(dest, sendNames, out, sendCount, sendType, event.Load)
	to := r.peerRegion(source, recvNames, in, recvCount, recvType, event.Store)
	return r.perform(func() *operation {
		if near(&from, &to) {
			r.watching++ // so that both are watched
			defer func() { r.watching-- }()
		}
		return r.both(r.startSend(standard, from, sendType, dest, sendTag, c),
			r.startReceive(to, recvType, source, recvTag, c))
	}), nil
}

// SendrecvReplace sends a buffer and receives into it.
func (r *Rank) SendrecvReplace(
	buf mem.Ptr, count int, t *Type, dest, sendTag, source, recvTag int, c *Comm,
) (s Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Sendrecv_replace", c)
	c.checkPeer("dest", dest, "sendtag", sendTag, false)
	c.checkPeer("source", source, "recvtag", recvTag, true)
	g := r.region(plainNames, buf, count, t, event.Store)
	return r.perform(func() *operation {
		send := r.startSend(standard, g, t, dest, sendTag, c)
		if m, ok := send.obstacle.(*message); ok && !m.cleared() {
			m.buffer()
		}
		r.dispose(send)
		return r.both(send, r.startReceive(g, t, source, recvTag, c))
	}), nil
}

// probe finds a message without receiving it. It returns nil for MPI_PROC_NULL, or
// if it does not block and there is none.
func (r *Rank) probe(source, tag int, c *Comm, block bool) (*message, *inbox, Status) {
	c.checkPeer("source", source, "tag", tag, true)
	if source == ProcNull {
		return nil, nil, nullStatus
	}
	v, box := r.newReceive(mem.Region{}, source, tag, c)
	options := func() []int { return sourcesOf(box.Candidates(v, r.w.Chooser != nil)) }
	arrived := &condition{holds: func() bool { return len(options()) > 0 }, waitsOn: v.peers, detail: describe(v)}
	if !block && !r.test(arrived, polled{box: box, Envelope: v.Envelope}) {
		return nil, nil, emptyStatus
	}
	switch {
	case source == AnySource && r.w.Chooser != nil:
		source = r.pick(box.choice(tag), arrived, options)
	case block:
		r.await(arrived, func() {})
	default:
		r.yield()
	}
	m := box.from(v, source)
	if m == nil { // its sender has cancelled it meanwhile
		if block {
			return r.probe(v.Source, tag, c, block)
		}
		return nil, nil, emptyStatus
	}
	r.follow(&m.sync)
	return m, box, Status{Source: m.Source, Tag: m.Tag, Bytes: m.region.Size()}
}

// Probe blocks until a message could be received.
func (r *Rank) Probe(source, tag int, c *Comm) (s Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Probe", c)
	_, _, s = r.probe(source, tag, c, true)
	return s, nil
}

// Iprobe reports whether a message could be received.
func (r *Rank) Iprobe(source, tag int, c *Comm) (flag bool, s Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Iprobe", c)
	_, _, s = r.probe(source, tag, c, false)
	return s != emptyStatus, s, nil
}

type matched struct {
	Object
	message *message
	box     *inbox
	comm    *Comm
}

// MessageNoProc is what a matching probe of MPI_PROC_NULL finds.
var MessageNoProc = func() *Message {
	h := &Message{s: &matched{}}
	h.ref = h.s.predefine(event.Message, "MPI_MESSAGE_NO_PROC", h)
	return h
}()

func (r *Rank) mprobe(call string, source, tag int, c *Comm, block bool) (flag bool, h *Message, s Status, err error) {
	defer r.leave(&err)
	r.enter(call, c)
	m, box, s := r.probe(source, tag, c, block)
	if m == nil {
		if s == emptyStatus {
			return false, nil, s, nil
		}
		return true, &Message{r.claim(&MessageNoProc.s.Object), MessageNoProc.s}, s, nil
	}
	box.Messages.Remove(m)
	h = &Message{s: &matched{message: m, box: box, comm: c}}
	h.ref = r.adopt(&h.s.Object, event.Message, h)
	return true, h, s, nil
}

// Mprobe is Probe that claims the message for Mrecv.
func (r *Rank) Mprobe(source, tag int, c *Comm) (h *Message, s Status, err error) {
	_, h, s, err = r.mprobe("MPI_Mprobe", source, tag, c, true)
	return h, s, err
}

// Improbe is Iprobe that claims the message for Mrecv.
func (r *Rank) Improbe(source, tag int, c *Comm) (bool, *Message, Status, error) {
	return r.mprobe("MPI_Improbe", source, tag, c, false)
}

// Mrecv receives a claimed message.
func (r *Rank) Mrecv(buf mem.Ptr, count int, t *Type, h *Message) (s Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Mrecv", h)
	if h.s.Predefined() {
		r.free(h)
		return r.perform(func() *operation { return r.nullReceive(nil) }), nil
	}
	m, c := h.s.message, h.s.comm
	r.top().subject = &c.s.Object
	v, _ := r.newReceive(r.region(plainNames, buf, count, t, event.Store), m.Source, m.Tag, c)
	r.free(h)
	return r.perform(func() *operation {
		op := r.newOperation(v, nil, nil, t)
		op.finish = v.finish
		r.watch(op, &v.region, event.Store, false)
		r.signal(&v.sync)
		h.s.box.deliver(m, v)
		return op
	}), nil
}

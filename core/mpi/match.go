package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/match"
	"github.com/mpish/mpish/core/mem"
)

// This file matches messages with receives (MPI 4.1, section 3.5).

type sendMode uint8

const (
	standard sendMode = iota
	buffered
	synchronous
	ready
)

// endpoint is what a send and a receive have in common.
type endpoint struct {
	rank        *Rank
	call        string
	site        *event.Site
	region      mem.Region
	match.Entry // its source is a rank of the communicator
	sync        event.Sync
	use         *use       // of a receive that does not block
	orphan      *operation // if its request was freed
}

func (e *endpoint) mention(role string) event.Mention {
	return event.Mention{Role: role, Ranks: event.Ranks{e.rank.id}, Site: e.site, Call: e.call, Text: e.call}
}

type message struct {
	endpoint
	to         *Rank
	mode       sendMode
	room       *attached // of a buffered send
	data       []byte    // a copy, once it has been buffered
	copied     bool
	unreadable error // why that copy failed
	received   *receive
	accounted  bool // for, though it is never received
}

func (m *message) cleared() bool        { return m.received != nil || m.copied && m.mode != synchronous }
func (m *message) peers() ([]int, bool) { return []int{m.to.id}, false }

// buffer copies the message, so that its send can return.
func (m *message) buffer() {
	m.data, m.unreadable = m.region.Packed()
	m.copied = true
	m.loosen()
	m.rank.task.Wake()
	m.rank.w.advance()
}

// loosen notes that the sender no longer waits for the message.
func (m *message) loosen() {
	x := m.rank.more()
	if len(x.loose) == cap(x.loose) {
		x.loose = slices.DeleteFunc(x.loose, func(m *message) bool { return m.received != nil })
		x.loose = slices.Grow(x.loose, len(x.loose))
	}
	x.loose = append(x.loose, m)
}

type receive struct {
	endpoint
	from        *rankList
	message     *message
	failure     error
	choicePoint *choicePoint
	undo        *undoneMatch // if a search may yet cancel it
	exact       *Object      // its communicator, if that promises messages of exactly this length
}

func (v *receive) cleared() bool { return v.message != nil }

func (v *receive) peers() ([]int, bool) {
	if v.Source == AnySource {
		return v.from.sorted(), true
	}
	return []int{v.from.ranks[v.Source]}, false
}

// inbox is one rank's queues on one communicator, each oldest first.
type inbox struct {
	scope [2]int
	match.Inbox[*message, *receive]
	latest map[int]*message // the last that a search has delivered from each source
}

func (c *context) inbox(slot int) *inbox {
	if c.inboxes == nil {
		c.inboxes = make([]*inbox, c.size())
	}
	if c.inboxes[slot] == nil {
		c.inboxes[slot] = &inbox{Inbox: match.NewInbox[*message, *receive](), scope: [2]int{c.id, slot}}
	}
	return c.inboxes[slot]
}

func without[T comparable](queue []T, item T) []T {
	switch i := slices.Index(queue, item); {
	case i < 0:
		return queue
	case i == 0 && len(queue) > 1:
		clear(queue[:1])
		return queue[1:]
	default:
		return slices.Delete(queue, i, i+1)
	}
}

func sourcesOf(messages []*message) (sources []int) {
	for _, m := range messages {
		sources = append(sources, m.Source)
	}
	return sources
}

// from returns the first candidate that a source sent, or nil.
func (b *inbox) from(v *receive, source int) *message {
	for _, m := range b.Candidates(v, v.rank.w.Chooser != nil) {
		if source == AnySource || m.Source == source {
			return m
		}
	}
	return nil
}

func (b *inbox) choice(tag int) event.Choice {
	if tag == AnyTag {
		return event.Choice{Kind: event.Match, Scope: b.scope, Hi: math.MaxInt}
	}
	return event.Choice{Kind: event.Match, Scope: b.scope, Lo: tag, Hi: tag + 1}
}

func (b *inbox) send(m *message) {
	if m.rank.w.Chooser != nil {
		c := b.choice(m.Tag)
		c.Option = m.Source
		m.rank.announce(c)
	}
	switch v := b.Taker(m); {
	case v == nil:
		b.Messages.Add(m)
	case m.rank.w.Chooser == nil:
		b.deliver(m, v)
	default:
		b.Messages.Add(m)
		b.match(v)
	}
	m.to.task.Wake() // it may be probing
	m.rank.w.advance()
}

// withdraw takes back a message that has not been matched.
func (b *inbox) withdraw(m *message) {
	b.Messages.Remove(m)
	m.accounted = true
	if m.mode == buffered {
		m.room.inUse -= m.region.Size() + BsendOverhead
	}
}

func (b *inbox) post(v *receive) {
	r := v.rank
	if r.w.Chooser == nil {
		if m := b.Oldest(v); m != nil {
			b.deliver(m, v)
		} else {
			b.Receives.Add(v)
		}
		return
	}
	b.Receives.Add(v)
	if v.Source == AnySource {
		v.choicePoint = r.openChoice(b.choice(v.Tag), func() []int { return sourcesOf(b.Candidates(v, true)) },
			func(source int) {
				b.deliver(b.from(v, source), v)
				b.rematch()
			})
	}
	b.match(v)
}

// match makes a receive's match, unless that hangs on an open wildcard.
func (b *inbox) match(v *receive) {
	if v.Source == AnySource {
		return
	}
	if found := b.Candidates(v, false); len(found) > 0 {
		b.deliver(found[0], v)
	}
}

// rematch tries every receive again, after a wildcard has gone.
func (b *inbox) rematch() {
	for _, v := range b.Receives.Items() {
		b.match(v)
	}
}

// deliver moves a message's data.
func (b *inbox) deliver(m *message, v *receive) {
	if v.undo != nil {
		v.undo.save(b, m, v)
	}
	b.Messages.Remove(m)
	b.Receives.Remove(v)
	w := v.rank.w
	b.delivered(m)
	m.received, v.message = v, m
	if v.use != nil {
		v.rank.checkSample(v.use, v.call, v.site)
	}
	v.rank.receivePacked(&v.region, m.rank, &m.region)
	if m.copied {
		v.failure, m.data = cmp.Or(m.unreadable, v.region.Unpack(m.data)), nil
	} else {
		v.failure = mem.Copy(&v.region, &m.region, &w.scratch)
	}
	if m.mode == buffered {
		m.room.inUse -= m.region.Size() + BsendOverhead
	}
	if w.Record {
		move := v.rank.w.recordMove(m.rank.id, &m.region, v.rank.id, &v.region)
		move.Tag = m.Tag
		v.rank.emit(event.Event{
			Kind: event.Received, Site: v.site, Call: v.call, Peer: m.rank.id, Moves: []event.Move{move},
		})
	}
	for _, e := range [...]*endpoint{&m.endpoint, &v.endpoint} {
		e.rank.task.Wake()
		if e.orphan != nil {
			e.rank.ripe = append(e.rank.ripe, e.orphan)
		}
	}
	w.advance()
}

// blame reports that a message could not be read, at its send, and ends the receiving call.
func (m *message) blame(cause error) {
	f := &event.Finding{
		Kind: errs.Crash, Class: errs.Buffer, Mention: m.mention(""),
		Message: fmt.Sprintf("%s: the buffer cannot be read when the message is received: %v", m.call, cause),
		Fix:     "keep all of the buffer allocated until the send has completed",
	}
	m.rank.w.Report(f)
	fail(&errs.Error{Class: f.Class, Kind: f.Kind, Text: f.Message, Fatal: true})
}

// finish checks what a receive got.
func (v *receive) finish() Status {
	r, m := v.rank, v.message
	if cause, senders := errors.AsType[mem.SourceError](v.failure); senders && errors.Is(cause, mem.ErrFault) {
		m.blame(cause)
	}
	must(v.failure)
	r.follow(&m.sync)
	r.observe(v.choicePoint)
	s := Status{Source: m.Source, Tag: m.Tag, Bytes: min(m.region.Size(), v.region.Size())}
	if f := r.mismatch(layer("sent", &m.region), layer("received", &v.region), "the message"); f != nil {
		f.Mention, f.Message = v.mention(""), v.call+": "+f.Message
		f.Related = append(f.Related, m.mention("sent"))
		r.report(f)
	}
	if v.exact != nil && m.region.Size() < v.region.Size() {
		r.falseHint(errs.InvalidArgument, v.exact, exactLength, "the message is shorter than its receive")
	}
	if m.region.Size() > v.region.Size() {
		e := errs.New(errs.Truncate, errs.BufferOverflow, "the message has %s, but the receive has room for %d",
			event.Plural(m.region.Size(), "byte"), v.region.Size())
		r.postpone(&fault{
			Error:   e.WithFix("receive with a larger count, or probe first"),
			related: []event.Mention{m.mention("sent"), v.mention("received")},
		})
		s.Error = errs.Truncate
	}
	return s
}

// reportUnreceived reports this rank's messages that nobody took.
func (r *Rank) reportUnreceived() {
	if r.extras == nil {
		return
	}
	for _, m := range r.loose {
		if m.received == nil && !m.accounted {
			m.accounted = true
			r.w.Report(&event.Finding{
				Kind: errs.Leak, Mention: m.mention(""), Fix: "receive every message before MPI_Finalize",
				Message: fmt.Sprintf("the message to rank %d with tag %d is never received", m.to.id, m.Tag),
			})
		}
	}
}

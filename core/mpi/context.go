package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// context is what the ranks of a communicator or window share.
type context struct {
	id       int
	sides    [2]*rankList  // the second is nil unless it is an intercommunicator
	open     []*collective // those that some member has yet to join, oldest first
	closed   int
	crossed  bool    // members have joined those in different orders
	recent   [3]past // the last collectives, by their number modulo 3
	inboxes  []*inbox
	unpaired []*partitioned // sends and receives, oldest first
	// side holds the contexts in which only some members meet.
	side map[subset]*context
}

// past is a collective that all ranks have made.
type past struct {
	site *event.Site
	call string
}

func (w *World) newContext(a, b *rankList) *context {
	w.contexts++
	return &context{id: w.contexts, sides: [2]*rankList{a, b}}
}

func (c *context) size() int {
	if c.sides[1] == nil {
		return len(c.sides[0].ranks)
	}
	return len(c.sides[0].ranks) + len(c.sides[1].ranks)
}

// worldRank turns a slot, which counts through both sides, into a world rank.
func (c *context) worldRank(slot int) int {
	if n := len(c.sides[0].ranks); slot >= n {
		return c.sides[1].ranks[slot-n]
	}
	return c.sides[0].ranks[slot]
}

// member is one rank's place in a context.
type member struct {
	*context
	half   int // which side it is on
	me     int // its rank there
	joined int // so many collectives
	// unready is set until the MPI_Comm_idup that made it has completed.
	unready bool
}

func (m *member) needReady() {
	if m.unready {
		fail(errs.Invalid(errs.Comm, "comm", "still being made",
			"the request of its MPI_Comm_idup to be completed first"))
	}
}

func (m *member) inter() bool     { return m.sides[1] != nil }
func (m *member) near() *rankList { return m.sides[m.half] }

// far is the group that ranks in this member's calls refer to.
func (m *member) far() *rankList { return m.sides[m.farHalf()] }

func (m *member) farHalf() int {
	if m.inter() {
		return 1 - m.half
	}
	return 0
}

func (c *context) slotOf(half, rank int) int { return half*len(c.sides[0].ranks) + rank }

func (m *member) slot() int { return m.slotOf(m.half, m.me) }

// collective is one collective call, as all its ranks make it.
type collective struct {
	in      *context
	number  int
	parts   []*part  // by slot
	room    [2]*part // for those, if they are few
	arrived int
	first   *part
	missing []int // cached for peers
	sync    event.Sync

	// What the first rank to leave works out for all.
	members []*member // by slot
	twin    *context
	window  *sharedWindow
	*results
}

// part is one rank's share of a collective.
type part struct {
	rank            *Rank
	collective      *collective
	call, plainName string
	site            *event.Site
	cause           string // the callback that made the call, as a clause
	nonblocking     bool
	passing         bool    // no rank waits for it
	early           bool    // it need not wait for those that send it nothing
	orders          bool    // everything before it, on all ranks, precedes everything after
	agree           int     // what all ranks must give alike,
	list            listKey // with this,
	about           string  // and its name
	text            string  // that they must give alike too
	color           int
	key             int
	rankList        *rankList
	joint           *context
	graph           *graph
	file            *file
	window          *window
	data            *exchange
}

func (p *part) cleared() bool { return p.early || p.collective.arrived == len(p.collective.parts) }

func (p *part) peers() ([]int, bool) {
	m := p.collective
	if m.missing == nil {
		for slot, other := range m.parts {
			if other == nil {
				m.missing = append(m.missing, m.in.worldRank(slot))
			}
		}
		slices.Sort(m.missing)
	}
	return m.missing, false
}

// mayLeave reports whether all the data that this rank needs is there.
func (p *part) mayLeave() bool {
	return p.data != nil && !p.orders && !slices.ContainsFunc(p.data.sources(), func(slot int) bool {
		return slot != ProcNull && p.collective.parts[slot] == nil
	})
}

func (p *part) leaveEarly() {
	p.early = true
	p.rank.task.Wake()
}

func (p *part) mention(role, text string) event.Mention {
	return event.Mention{Role: role, Ranks: event.Ranks{p.rank.id}, Site: p.site, Call: p.call, Text: text}
}

func (m *member) newCollective() *collective {
	fresh := &collective{in: m.context, number: m.closed + len(m.open) + 1}
	fresh.parts = slices.Grow(fresh.room[:0], m.size())[:m.size()]
	return fresh
}

// due returns the oldest open collective of one sort that a member has yet to join, or nil. Libraries match blocking
// and nonblocking ones apart, so an older one of the other sort is skipped.
func (m *member) due(nonblocking bool) (found, skipped *collective) {
	unjoined := m.open
	if !m.crossed {
		unjoined = m.open[m.joined-m.closed:]
	}
	for _, c := range unjoined {
		switch {
		case c.parts[m.slot()] != nil:
		case c.first == nil || c.first.nonblocking == nonblocking:
			return c, skipped
		case skipped == nil:
			skipped = c
		}
	}
	return nil, skipped
}

// join enters a member's next collective, and returns the way to take that back.
func (r *Rank) join(in *member, p *part) (withdraw func()) {
	in.needReady()
	p.rank, p.call, p.site = r, r.top().Call, r.top().Site
	p.plainName, p.nonblocking = r.top().plainName, r.top().form == nonblocking
	m, skipped := in.due(p.nonblocking)
	if skipped != nil && !in.crossed {
		in.crossed = true
		r.reportCrossing(in, skipped.first, p)
	}
	if m == nil {
		m = in.newCollective()
		in.open = append(in.open, m)
	}
	p.collective = m
	if m.first == nil {
		m.first, p.cause = p, r.inCallback()
	} else if problem := m.first.differs(p); problem != "" {
		r.disagree(in, m.first, problem)
	}
	m.parts[in.slot()], m.missing = p, nil
	in.joined++
	if p.orders {
		r.signal(&m.sync)
	}
	if !p.passing {
		r.w.advance()
	}
	m.arrived++
	if m.arrived == len(m.parts) {
		if p.orders && len(m.parts) == r.w.Ranks && r.top().form == blocking {
			r.w.guessed, r.w.meetings = false, r.w.meetings+1
		}
		in.recent[in.closed%len(in.recent)] = past{p.site, p.call}
		in.open, in.closed = without(in.open, m), in.closed+1
		in.crossed = in.crossed && len(in.open) > 0
		for _, other := range m.parts {
			if !other.passing {
				other.rank.task.Wake()
			}
		}
		return nil
	}
	return func() {
		m.parts[in.slot()], m.missing, m.arrived, in.joined = nil, nil, m.arrived-1, in.joined-1
		m.first = nil
		if m.arrived > 0 {
			m.first = m.parts[slices.IndexFunc(m.parts, func(p *part) bool { return p != nil })]
		}
	}
}

// matchingContext returns the place where a collective on a communicator meets. A persistent one is matched
// when it is set up, and has a context of its own for its starts (MPI 4.1, section 6.13).
func (r *Rank) matchingContext(c *Comm) *member {
	if r.top().form != persistent {
		return &c.s.member
	}
	p := &part{passing: true}
	r.join(&c.s.member, p)
	if p.collective.twin == nil {
		p.collective.twin = r.w.newContext(c.s.sides[0], c.s.sides[1])
	}
	return &member{context: p.collective.twin, half: c.s.half, me: c.s.me}
}

// joinCollective is a blocking collective that moves no data of the program's.
func (r *Rank) joinCollective(in *member, p *part) *collective {
	r.await(p, r.join(in, p))
	r.followAll(p)
	return p.collective
}

func (r *Rank) followAll(p *part) {
	r.heard()
	if p.orders && r.w.ordering() {
		m := p.collective
		closed := len(m.parts) == r.w.Ranks || m.in.sides[0] == r.neighbours
		together := 0
		if closed && r.top().Call == p.call {
			together = len(m.parts) // the same call, so they all block
		}
		r.orders(event.Await, &m.sync, together)
	}
}

// differs says how another rank's part is at odds with p.
func (p *part) differs(other *part) string {
	switch {
	case p.plainName != other.plainName:
		return fmt.Sprintf("rank %d calls %s instead", p.rank.id, p.call)
	case p.text != other.text:
		return fmt.Sprintf("it gives %q, and rank %d gives %q", other.text, p.rank.id, p.text)
	case p.agree != other.agree || p.list != other.list:
		return fmt.Sprintf("rank %d gives other %s", p.rank.id, p.about)
	case p.data != nil:
		return p.data.differs(other.data, p.rank.id)
	}
	return ""
}

const sameCollectives = "every rank must make the same collective calls on it, " +
	"in the same order and with matching arguments"

// history mentions the last collectives that were agreed on, and the two calls that differ.
func (r *Rank) history(in *member, first *part) (related []event.Mention) {
	for n := max(0, in.closed-len(in.recent)); n < in.closed; n++ {
		old := in.recent[n%len(in.recent)]
		related = append(related, event.Mention{
			Role: "agreed", Site: old.site, Text: fmt.Sprintf("collective %d: %s", n+1, old.call),
		})
	}
	mine := r.here("differs")
	mine.Text = fmt.Sprintf("collective %d: %s%s", in.joined+1, r.top().Call, r.inCallback())
	theirs := fmt.Sprintf("collective %d: %s%s", first.collective.number, first.call, first.cause)
	return append(related, first.mention("first", theirs), mine)
}

func (r *Rank) disagree(in *member, first *part, problem string) {
	e := errs.New(errs.Other, errs.CollectiveMismatch, "%s", problem).WithFix(sameCollectives)
	panic(&fault{Error: e, related: r.history(in, first), hard: true})
}

// reportCrossing tells of a blocking collective against a nonblocking one (MPI 4.1, section 6.12).
// The run goes on, as it does in MPICH and Open MPI.
func (r *Rank) reportCrossing(in *member, first, p *part) {
	f := r.newFinding(errs.CollectiveMismatch, "%s: %s", p.call, first.differs(p))
	f.Related, f.Fix = append(f.Related, r.history(in, first)...), sameCollectives
	r.w.Report(f)
}

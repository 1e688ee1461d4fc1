package check

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// An access lasts from its issue until MPI guarantees that it is over. Two race
// if they conflict, share a byte, and the earlier one's end is not known to the
// later one's rank when that starts.

func (c *Checker) begin(a *event.Access) {
	m := c.memory(a.Memory)
	if a.Remote && !a.Reads() {
		a.Start = new(c.ranks[a.Rank].clock.Snapshot())
	}
	c.close(m)
	c.check(m, a)
	c.keep(m, a)
}

func (c *Checker) end(rank int, a *event.Access) {
	a.Done = c.Now(rank)
	m := c.memory(a.Memory)
	if a.Gone = !a.Remote && !m.exposes(a); a.Gone {
		m.bury()
	}
}

// maxOpen is how many loops over memory are followed at once.
const maxOpen = 8

func (c *Checker) touch(a *event.Access) {
	m := c.memory(a.Memory)
	if len(m.open) > 0 && m.open[0].Rank != a.Rank {
		c.close(m)
	}
	if c.check(m, a); !m.exposes(a) {
		return
	}
	a.Done = c.Now(a.Rank)
	for _, old := range m.open {
		if old.Site == a.Site && old.Mode == a.Mode && old.Done == a.Done && a.Addr >= old.Addr && a.Addr <= old.Addr+old.Count {
			old.Count = max(old.Count, a.Addr+a.Count-old.Addr)
			return
		}
	}
	if len(m.open) == maxOpen {
		c.close(m)
	}
	m.open = append(m.open, a)
}

// maxRaces is the most partners that one access is reported with.
const maxRaces = 4

// check compares an access with those before it.
func (c *Checker) check(m *memory, a *event.Access) {
	k := kindOf(a)
	lo, hi := bounds(a)
	// What a write covers and follows need not be kept: whatever races with that races with the write.
	covers := a.Remote && a.Mode == event.Store
	for _, class := range m.classes {
		if !k.conflicts(class.kind) {
			continue
		}
		if class.coarse.worn() {
			c.thin(m, &class.coarse, false)
		}
		if class.exact.worn() {
			c.thin(m, &class.exact, true)
		}
		ordered := func(old *event.Access) bool {
			return c.Knows(a.Rank, old.Done) || old.Rank == a.Rank && k.aligned(class.kind)
		}
		var near []*span
		class.coarse.meeting(lo, hi, func(s *span) bool {
			if !ordered(s.Value) {
				near = append(near, s)
			} else if covers && sameBytes(s.Value, a) {
				s.Value = nil
			}
			return true
		})
		for _, s := range near {
			c.shatter(m, class, s)
		}
		if class.exact.meeting(lo, hi, func(*span) bool { return false }) {
			continue
		}
		var partners []*event.Access
		for run := range a.Type.Runs(a.Count) {
			from, to := a.Addr+run.Offset, a.Addr+run.Offset+run.Length
			class.exact.meeting(from, to, func(s *span) bool {
				switch old := s.Value; {
				case ordered(old):
					if covers && from <= s.Lo && s.Hi <= to {
						s.Value = nil
					}
				case !slices.Contains(partners, old):
					partners = append(partners, old)
					c.report(old, a, max(from, s.Lo), min(to, s.Hi))
				}
				return len(partners) < maxRaces
			})
			if len(partners) >= maxRaces {
				break
			}
		}
	}
}

// what names an access in a sentence.
func what(a *event.Access) string {
	switch {
	case a.Call == "" && a.Mode == event.Load:
		return "a load"
	case a.Call == "":
		return "a store"
	case a.RMA && !a.Remote && a.Mode == event.Load:
		return "the origin buffer of " + a.Call
	case a.RMA && !a.Remote:
		return "the result buffer of " + a.Call
	}
	return a.Call
}

func mention(a *event.Access) event.Mention {
	m := event.Mention{Role: "writes", Ranks: event.Ranks{a.Rank}, Site: a.Site, Call: a.Call, Text: what(a)}
	if a.Reads() {
		m.Role = "reads"
	}
	if a.Mode == event.Atomic && a.Op != 0 && a.Type.Base != nil {
		m.Text += fmt.Sprintf(" with %s on %s", a.Op, a.Type.Base.Name)
	}
	return m
}

func polls(load, write *event.Access) bool {
	return load.Call == "" && load.Mode == event.Load && load.Site != nil && load.Site.Polls && load.Rank != write.Rank
}

type racePair struct {
	oldSite, site     *event.Site
	oldRank, rank     int
	oldRemote, remote bool
}

func (c *Checker) report(old, a *event.Access, lo, hi int) {
	if c.SelfSynchronised && old.Call == "" && a.Call == "" {
		return
	}
	pair := racePair{old.Site, a.Site, old.Rank, a.Rank, old.Remote, a.Remote}
	if f := c.raced[pair]; f != nil {
		c.seen(a, old)
		c.again(f)
		return
	}
	first, second := a, old
	if a.Call == "" && old.Call != "" || a.Call == "free" {
		first, second = old, a // the call is what the reader looks for
	}
	place := first
	if !first.Remote && second.Remote || first.In == nil || lo < first.Base && second.In != nil {
		place = second
	}
	where := event.Bytes(lo-place.Base, hi-place.Base)
	if place.In != nil {
		where += " of " + place.In.String()
	}
	if a.Memory >= 0 {
		where += fmt.Sprint(" on rank ", a.Memory)
	}
	f := &event.Finding{Kind: errs.Race, Mention: mention(first), Related: []event.Mention{mention(second), mention(first)}, Figure: &event.Figure{}}
	f.Message = fmt.Sprintf("%s and %s both touch %s, and nothing orders them", what(first), what(second), where)
	for _, x := range []*event.Access{first, second} {
		label := fmt.Sprintf("rank %d %s", x.Rank, mention(x).Role)
		f.Figure.Layers = append(f.Figure.Layers, event.Layer{Label: label, Type: x.Type, Count: x.Count, Offset: x.Addr - place.Base})
	}
	switch {
	case polls(a, old) || polls(old, a):
		f.Kind, f.Figure = errs.Portability, nil
		f.Message = fmt.Sprintf("%s is polled with plain loads while %s updates it; only the unified memory model lets that work", where, what(first))
		f.Fix = "poll with MPI_Fetch_and_op and MPI_NO_OP, and update with MPI_Accumulate"
		c.seen(a, old)
	case !a.RMA && !old.RMA && a.Rank == old.Rank:
		f.Kind, f.Message = errs.BufferOverlap, fmt.Sprintf("%s touches %s while %s is using it", what(a), where, what(old))
		f.Mention, f.Related = mention(a), []event.Mention{mention(old), mention(a)}
		f.Fix = "wait for the first operation before reusing its buffer; within one call, use separate buffers or MPI_IN_PLACE"
	case a.Mode == event.Atomic && old.Mode == event.Atomic:
		f.Fix = "accumulates are atomic together only with the same operation, on the same elements of the same predefined type"
	case a.Rank == old.Rank:
		f.Fix = "complete the transfer first, with a fence, flush, unlock or wait"
	default:
		f.Fix = "separate them by a fence, by an unlock or flush and then a barrier or message, or by exclusive locks"
	}
	if c.world.Report(f); !c.world.Record { // the debugger stops at each
		c.raced[pair] = c.latest
	}
}

// seen lets a rank that has polled a value rely on what its writer did before.
func (c *Checker) seen(load, write *event.Access) {
	if write.Done.Rank != write.Rank || write.Done.Tick == 0 || !polls(load, write) {
		return
	}
	var known event.Clock
	if write.Start != nil {
		known = *write.Start
	}
	known = known.Glimpse(write.Done)
	c.ranks[load.Rank].clock.Join(&known)
	c.ranks[load.Rank].signalled = nil
}

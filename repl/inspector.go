package repl

import (
	"fmt"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/viz"
)

// This file has the pictures that only the full-screen view uses.

// Inspect draws whatever the last events before event n were about, with what they changed highlighted.
func (s *Session) Inspect(n, columns int) (title string, p viz.Picture) {
	r := s.run
	lead, _ := s.lead(s.focus)
	in := input{ranks: s.focus[:min(len(s.focus), viz.MaxGroups)], columns: columns}
	if s.past.at > 0 {
		p, _ = s.Draw("attrs", columns)
		return "attributes, as recorded", p
	}
	if n != s.Now() && n >= r.log.oldest() && n <= r.log.len {
		return fmt.Sprint("event ", n), s.inspectEvent(n, in)
	}
	const maxGone = 16 // each costs a search of the living
	gone := map[*event.Object]bool{}
	for e := range r.log.before(n, n-s.lookBack()) {
		if e.Rank != lead || e.Object == nil || e.Kind == event.Enter || e.Kind == event.Leave || e.Kind == event.Released || e.Kind == event.Retained {
			continue
		}
		if e.Attribute != nil || e.Object.Sort == event.Comm && e.Kind != event.Collected && e.Kind != event.Sent || e.Object.Sort == event.Block {
			in.touched = func(object, keyval *event.Object) bool {
				return e.Attribute != nil && keyval.ID == e.Other.ID && (object.String() == e.Twin.String() || object.String() == e.Object.String() && e.Kind != event.AttrCopied)
			}
			p, _ = s.attrs(in)
			return "attributes", p
		}
		if gone[e.Object] {
			continue
		}
		if p = s.inspectObject(e, in); p != nil {
			return e.Object.Sort.Noun() + " " + e.Object.String(), p
		}
		if gone[e.Object] = true; len(gone) > maxGone {
			break
		}
	}
	p, _ = s.locals(in)
	return "variables", p
}

func (s *Session) inspectEvent(n int, in input) viz.Picture {
	e := s.run.log.at(n)
	p := s.run.tagged(event.Ranks{e.Rank}, viz.Text(viz.Bold, viz.Sentence(e)).Wrap(in.columns-s.run.tagWidth(), 0))
	if e.Site != nil && e.Site.Source != "" {
		p.Add(viz.SourceLine(e.Site.Line, e.Site.Source, viz.Plain)...)
	}
	if at := s.delivery(n); at > 0 {
		p.Join(viz.Moves("", s.run.log.at(at).Moves, in.columns))
	}
	return append(p, viz.Line{}, viz.Line{viz.Dim.Of("Enter goes there")})
}

func (s *Session) inspectObject(e viz.Numbered, in input) viz.Picture {
	r := s.run
	if e.Object.Sort == event.Comm {
		p, _ := s.transfer(in)
		return p
	}
	of := map[int]operand{}
	var ranks event.Ranks
	for _, rank := range in.ranks {
		for _, o := range r.Rank(rank).Objects() {
			if o.Sort == e.Object.Sort && o.ID == e.Object.ID {
				of[rank], ranks = operand{name: o.String(), handle: o.Borrow()}, append(ranks, rank)
			}
		}
	}
	if len(ranks) == 0 {
		return nil
	}
	if _, window := of[ranks[0]].handle.(*mpi.Win); !window {
		p, _ := view{TypeView: viz.TypeView{Count: 1}}.draw(ranks, r.Rank, of, nil, in.columns)
		return p
	}
	written := map[[2]int]bool{}
	for recent := range r.log.before(r.log.len, max(r.began+1, r.log.len-s.lookBack())) {
		if recent.Kind == event.Completed && ranks.Has(recent.Moves[0].To.Rank) && recent.Moves[0].To.In == recent.Object {
			to, n := recent.Moves[0].To, 0
			for entry := range to.Type.Typemap(to.Count) {
				if written[[2]int{to.Rank, to.Offset + entry.Disp}], n = true, n+1; n > 1<<10 {
					break
				}
			}
		}
	}
	p := viz.Memories(e.Object.String(), ranks, func(rank int) *event.Memory { return of[rank].memory() },
		viz.MemoryView{Count: 32, Changed: func(rank, offset int) bool { return written[[2]int{rank, offset}] }}, in.columns)
	pending, _ := s.pending(in)
	return append(p, pending...)
}

// TimelineAt draws the timeline of the ranks in focus around an event.
func (s *Session) TimelineAt(n, columns int) viz.Picture {
	ahead := min(s.run.log.len, n+32*s.Size())
	return viz.Timeline(s.timelineEvents(s.focus, ahead), s.focus, n, columns)
}

// Scrub returns the number of the timeline's event before or after event n, or n if there is none.
func (s *Session) Scrub(n, direction int) int {
	shown := s.focus[:min(len(s.focus), viz.MaxGroups)]
	for at := n + direction; at >= s.run.log.oldest() && at <= s.run.log.len; at += direction {
		if e := s.run.log.at(at); viz.OnTimeline(e) && shown.Has(e.Rank) {
			return at
		}
	}
	return n
}

// Focus returns the ranks in focus.
func (s *Session) Focus() event.Ranks { return s.focus }

// Here returns the line that the focus stands at, as `break` takes it, or "".
func (s *Session) Here() string {
	lead, _ := s.lead(s.focus)
	if site := s.site(lead); site != nil && site.Line > 0 {
		return site.String()
	}
	return ""
}

// Doings says briefly what each rank is doing, and on which line.
func (s *Session) Doings(columns int) (p viz.Picture) {
	for _, g := range viz.Fold(event.AllRanks(s.Size()), func(rank int) (event.Status, string) {
		status := s.run.status(rank)
		return status, fmt.Sprint(viz.Doing(nil, status), s.site(rank))
	}) {
		line := viz.Line{viz.Cyan.Of(g.Ranks.Brief() + " "), viz.Doing(g.Ranks, g.Value)}
		if site := s.site(g.Ranks[0]); site != nil {
			line = append(line, viz.Dim.Ofs(", line %d", site.Line))
		}
		if p.Join(line.Wrap(columns, 2)); len(p) > 4*viz.MaxGroups {
			return append(p, viz.Line{viz.Dim.Of("… and more")})
		}
	}
	return p
}

package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// This file says how things stand after an action.

// variables maps a rank to the values that its frame can see, as text.
type variables map[int]map[string]string

func (s *Session) visible(rank int) []script.Variable {
	if s.run.job != nil {
		return nil
	}
	return slices.Concat(s.run.script(rank).Globals(), s.run.scope(rank, 0).Locals(), s.run.scope(rank, 0).Arguments())
}

// noteVariables remembers the variables of the first ranks, so that a stop can say which have changed.
func (s *Session) noteVariables(ranks event.Ranks) variables {
	all := variables{}
	for _, rank := range ranks {
		if len(ranks) > viz.MaxGroups {
			break
		}
		all[rank] = map[string]string{}
		for _, v := range s.visible(rank) {
			all[rank][v.Name] = s.run.script(rank).Render(v.Value)
		}
	}
	return all
}

// report shows the output and findings of an action, and where it left the ranks.
func (s *Session) report(a *action, before variables) {
	r := s.run
	r.finishLines()
	r.flush()
	s.Screen.Progress("")
	for _, f := range r.checker.Fresh() {
		if a.kind == end && f.Kind == errs.Leak { // at the end of a session that is no surprise
			s.Screen.Complain(viz.Picture{viz.Headline(f)})
		} else {
			s.Screen.Complain(viz.Finding(f, s.Screen.Width()))
		}
	}
	if a.kind == end {
		return
	}
	var p viz.Picture
	for _, g := range viz.Fold(event.AllRanks(r.Ranks), func(rank int) (int, string) { return r.ranks[rank].dropped, fmt.Sprint(r.ranks[rank].dropped) }) {
		if g.Value > 0 {
			p.Add(viz.Warn.Ofs("%s %s %s", g.Ranks.Phrase(), g.Ranks.Verb("drops", "drop"), event.Plural(g.Value, "queued statement")))
		}
	}
	if a.turns > 0 {
		p.Add(viz.Warn.Of("interrupted: `continue` goes on, `cancel` gives the statement up"))
	}
	if a.move != none && r.job == nil {
		p.Join(s.changes(a.ranks, before))
	} else if a.move != none {
		p.Join(s.changes(a.ranks, nil))
	}
	if a.kind != statement || a.move != none || a.turns > 0 || s.newStops() {
		p.Join(s.positions(a.kind != cancel))
	} else {
		p.Join(s.waits(a.ranks))
	}
	if len(p) > 0 {
		s.Screen.Draw(p)
	}
}

func (s *Session) newStops() bool {
	return slices.ContainsFunc(s.run.ranks, func(own rankRun) bool { return own.stop > s.run.began })
}

// noteworthy reports whether a stop mentions such an event among what has just changed.
func noteworthy(e *event.Event) bool {
	switch e.Kind {
	case event.Statement, event.Enter, event.Leave, event.Retained, event.Released, event.Destroyed, event.AttrCopy, event.AttrDelete, event.Found:
		return false
	}
	return true
}

// lookBack is how many events a picture of the recent past searches.
func (s *Session) lookBack() int { return max(1<<14, 32*s.Size()) }

// changes says in a line or two what each rank did on its way to the stop.
func (s *Session) changes(ranks event.Ranks, before variables) (p viz.Picture) {
	const most = 2
	r := s.run
	recent := map[int][]viz.Numbered{}
	for e := range r.log.before(r.log.len, max(r.began+1, r.log.len-s.lookBack())) {
		if noteworthy(e.Event) && e.Number != r.ranks[e.Rank].stop && len(recent[e.Rank]) < most && (ranks.Has(e.Rank) || ranks.Has(e.Peer) && len(e.Moves) > 0) {
			recent[e.Rank] = append(recent[e.Rank], e)
		}
	}
	columns := s.Screen.Width() - r.tagWidth()
	groups := viz.Fold(event.AllRanks(r.Ranks), func(rank int) ([]string, string) {
		var lines []string
		for _, e := range slices.Backward(recent[rank]) {
			lines = append(lines, viz.Sentence(e.Event))
		}
		if old := before[rank]; old != nil && len(lines) == 0 && r.ranks[rank].goal != proceed && r.depth(rank) <= max(1, r.ranks[rank].depth) {
			for _, v := range s.visible(rank) {
				if now := r.script(rank).Render(v.Value); now != old[v.Name] && !script.IsFunction(v.Value) && len(lines) < most {
					lines = append(lines, v.Name+" = "+spellValue(v, now))
				}
			}
		}
		return lines, strings.Join(lines, "\n")
	})
	for _, g := range groups[:min(len(groups), maxStops)] {
		if len(g.Value) > 0 {
			p.Join(r.tagged(g.Ranks, viz.Text(viz.Dim, strings.Join(g.Value, "\n")).Cut(columns)))
		}
	}
	return p
}

// maxStops is the most different places that a stop lists.
const maxStops = 6

// waits says which of some ranks are blocked.
func (s *Session) waits(ranks event.Ranks) (p viz.Picture) {
	blocked := slices.DeleteFunc(slices.Clone(ranks), func(rank int) bool {
		a := s.run.Rank(rank).Activity()
		return a != event.Blocked && a != event.Polling || s.run.Rank(rank).Held() && (s.run.ranks[rank].waited || a == event.Polling)
	})
	type wait struct {
		event.Status
		queued int
	}
	groups := viz.Fold(blocked, func(rank int) (wait, string) {
		w := wait{s.run.status(rank), len(s.run.ranks[rank].queue)}
		return w, fmt.Sprint(viz.Doing(nil, w.Status), w.queued)
	})
	for _, g := range groups[:min(len(groups), maxStops)] {
		line := viz.Line{viz.Warn.Of(g.Ranks.Phrase() + " "), viz.Doing(g.Ranks, g.Value.Status)}
		if g.Value.queued > 0 {
			line = append(line, viz.Dim.Ofs(", with %s queued", event.Plural(g.Value.queued, "statement")))
		}
		p.Join(line.Wrap(s.Screen.Width(), 2))
	}
	if len(groups) > maxStops {
		p.Add(viz.Dim.Of("… and more; `ranks` lists them"))
	}
	return p
}

// stopEvent returns the event that a rank stands at, or nil.
func (r *run) stopEvent(rank int) *event.Event {
	n := r.ranks[rank].stop
	if r.current != nil {
		n = r.position
	}
	if n < r.log.oldest() || n > r.log.len || r.current != nil && r.log.at(n).Rank != rank {
		return nil
	}
	return r.log.at(n)
}

// positions says where the ranks stand: those in focus, and those that a breakpoint or an error has stopped.
func (s *Session) positions(ends bool) (p viz.Picture) {
	r, columns := s.run, s.Screen.Width()-s.run.tagWidth()
	type position struct {
		event.Status
		what, reason string
	}
	ranks := slices.DeleteFunc(event.AllRanks(r.Ranks), func(rank int) bool { return !s.focus.Has(rank) && r.ranks[rank].reason == "" })
	groups := viz.Fold(ranks, func(rank int) (position, string) {
		at := position{Status: r.status(rank), reason: r.ranks[rank].reason}
		if e := r.stopEvent(rank); e != nil && e.Kind != event.Statement && e.Kind != event.Found && at.Activity != event.Blocked {
			at.what = viz.Sentence(e)
		}
		if at.Activity == event.Idle || at.Activity == event.Finished {
			at = position{Status: event.Status{Activity: at.Activity}}
		}
		return at, fmt.Sprint(at.Site, at.what, at.reason, viz.Doing(nil, at.Status).Text)
	})
	var last *event.Site
	for _, g := range groups[:min(len(groups), maxStops)] {
		at := g.Value
		if at.Activity == event.Idle && (s.program == nil || !ends) {
			continue
		}
		head := viz.Line{viz.Doing(g.Ranks, at.Status)}
		switch {
		case at.Activity == event.Idle:
			head = viz.Line{viz.Bad.Of(g.Ranks.Verb("has", "have") + " given up the program; `back` goes to before that")}
		case at.what != "":
			head = viz.Line{viz.Bold.Of(at.what)}
		case at.Activity == event.Stopped || at.Activity == event.Running:
			head = viz.Line{viz.Dim.Of(strings.TrimSpace(viz.Within(at.Status) + " at " + at.Site.Brief()))}
		case at.Activity != event.Finished:
			head = append(head, viz.Dim.Ofs(", at %s", at.Site.Brief()))
		}
		if at.reason != "" {
			head = append(viz.Line{viz.Warn.Of(at.reason + ": ")}, head...)
		}
		own := head.Wrap(columns, 2)
		if at.Site != nil && at.Site.Source != "" && at.Site != last {
			own.Add(viz.SourceLine(at.Site.Line, at.Site.Source, viz.Plain).Cut(columns)...)
		}
		last = at.Site
		p.Join(r.tagged(g.Ranks, own))
	}
	if len(groups) > maxStops {
		p.Add(viz.Dim.Of("… and more; `ranks` lists them"))
	}
	return p
}

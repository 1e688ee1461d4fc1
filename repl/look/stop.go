package look

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// This file says where the ranks stand after an action or a journey.

// maxStops is the most different places that a stop lists.
const maxStops = 6

var andMore = viz.Dim.Of("… and more; `ranks` lists them")

// Arrival says where a journey has ended, and why there.
func Arrival(q Query, why debug.Reason) viz.Picture {
	p := viz.Picture{{viz.Blue.Ofs("%sevent %d of %d", reasonPrefix(why), q.Debugger.Now(), q.Debugger.Last())}}
	return append(p.Wrap(q.Columns, 2), Positions(q)...)
}

// After says how an action has left the ranks.
func After(q Query, a *debug.Action, before Variables) (p viz.Picture) {
	d := q.Debugger
	stopped := false
	dropped := viz.Fold(event.AllRanks(d.Size()), func(rank int) (int, string) {
		s := d.Standing(rank)
		stopped = stopped || s.Stop > d.Began()
		return s.Dropped, strconv.Itoa(s.Dropped)
	})
	for _, g := range dropped {
		if g.Value > 0 {
			statements := event.Plural(g.Value, "queued statement")
			p.Add(viz.Warn.Ofs("%s %s %s", g.Ranks.Phrase(), g.Ranks.Verb("drops", "drop"), statements))
		}
	}
	if a.Halt.Turn > 0 {
		text := "interrupted: `continue` goes on"
		if len(d.Cancellable(a.Ranks)) > 0 {
			text += ", `cancel` gives the statement up"
		}
		p.Add(viz.Warn.Of(text))
	}
	q.Ranks = a.Ranks
	if a.Move != debug.NoMove {
		p.Join(changes(q, before))
	}
	if a.Kind == debug.Typed && a.Move == debug.NoMove && a.Halt.Turn == 0 && !stopped {
		return append(p, waits(q)...)
	}
	return append(p, positions(q, a.Kind != debug.Cancel)...)
}

// waits says which ranks are blocked.
func waits(q Query) (p viz.Picture) {
	d := q.Debugger
	blocked := slices.DeleteFunc(slices.Clone(q.Ranks), func(rank int) bool {
		activity, s := d.View(rank).Activity(), d.Standing(rank)
		news := !s.Suspended || activity == event.Blocked && !s.Waited
		return activity != event.Blocked && activity != event.Polling || !news
	})
	type wait struct {
		event.Status
		queued int
	}
	groups := viz.Fold(blocked, func(rank int) (wait, string) {
		w := wait{d.Status(rank), d.Standing(rank).Queued}
		return w, fmt.Sprint(viz.Doing(nil, w.Status), w.queued)
	})
	for _, g := range groups[:min(len(groups), maxStops)] {
		line := viz.Line{viz.Warn.Of(g.Ranks.Phrase() + " "), viz.Doing(g.Ranks, g.Value.Status)}
		if g.Value.queued > 0 {
			line = append(line, viz.Dim.Ofs(", with %s queued", event.Plural(g.Value.queued, "statement")))
		}
		p.Join(line.Wrap(q.Columns, 2))
	}
	if len(groups) > maxStops {
		p.Add(andMore)
	}
	return p
}

type position struct {
	event.Status
	what, reason string
}

func positionOf(d *debug.Debugger, rank int) position {
	at := position{Status: d.Status(rank), reason: reasonPrefix(d.Standing(rank).Reason)}
	if at.Activity == event.Idle || at.Activity == event.Finished {
		return position{Status: event.Status{Activity: at.Activity}}
	}
	e := d.StopEvent(rank)
	if e != nil && e.Kind != event.Statement && e.Kind != event.Found && at.Activity != event.Blocked {
		at.what = viz.Sentence(e)
	}
	return at
}

func (at position) headline(ranks event.Ranks) (line viz.Line) {
	if at.reason != "" {
		line = viz.Line{viz.Warn.Of(at.reason)}
	}
	switch {
	case at.Activity == event.Idle:
		return append(line, viz.Bad.Of(ranks.Verb("has", "have")+" given up the program; `back` goes to before that"))
	case at.what != "":
		return append(line, viz.Bold.Of(at.what))
	case at.Activity == event.Stopped || at.Activity == event.Running:
		return append(line, viz.Dim.Of(strings.TrimSpace(viz.Within(at.Status)+" at "+at.Site.Brief())))
	case at.Activity == event.Finished:
		return append(line, viz.Doing(ranks, at.Status))
	}
	return append(line, viz.Doing(ranks, at.Status), viz.Dim.Ofs(", at %s", at.Site.Brief()))
}

// Positions says where the ranks stand: those in focus, and those that a breakpoint or an error has stopped.
func Positions(q Query) viz.Picture { return positions(q, true) }

func positions(q Query, givenUp bool) (p viz.Picture) {
	d := q.Debugger
	columns := q.Columns - TagWidth(d)
	ranks := slices.DeleteFunc(event.AllRanks(d.Size()), func(rank int) bool {
		return !d.Focus.Has(rank) && !d.Standing(rank).Reason.Exists()
	})
	groups := viz.Fold(ranks, func(rank int) (position, string) {
		at := positionOf(d, rank)
		return at, fmt.Sprint(at.Site, at.what, at.reason, viz.Doing(nil, at.Status).Text)
	})
	var last *event.Site
	for _, g := range groups[:min(len(groups), maxStops)] {
		at := g.Value
		if at.Activity == event.Idle && (!d.HasProgram() || !givenUp) {
			continue
		}
		own := at.headline(g.Ranks).Wrap(columns, 2)
		if at.Site != nil && at.Site.Source != "" && at.Site.Place() != last.Place() {
			own.Add(viz.SourceLine(at.Site.Line, at.Site.Source, viz.Plain).Cut(columns)...)
		}
		last = at.Site
		p.Join(Tagged(d, g.Ranks, own))
	}
	if len(groups) > maxStops {
		p.Add(andMore)
	}
	return p
}

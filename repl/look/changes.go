package look

import (
	"slices"
	"strings"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// This file says in a line or two what each rank did on its way to a stop.

// Variables maps a rank to the values that its frame can see, as text.
type Variables map[int]map[string]string

// NoteVariables remembers those of a few ranks, so that a stop can say which have changed.
func NoteVariables(d *debug.Debugger, ranks event.Ranks) Variables {
	if len(ranks) > viz.MaxGroups {
		return nil
	}
	all := Variables{}
	for _, rank := range ranks {
		all[rank] = map[string]string{}
		for _, v := range d.Visible(rank) {
			all[rank][v.Name] = v.Text()
		}
	}
	return all
}

const maxChanges = 2 // of one rank

func changes(q Query, before Variables) (p viz.Picture) {
	d := q.Debugger
	recent := recentEvents(d, q.Ranks)
	groups := viz.Fold(event.AllRanks(d.Size()), func(rank int) (string, string) {
		var lines []string
		for _, e := range slices.Backward(recent[rank]) {
			lines = append(lines, viz.Sentence(e))
		}
		if len(lines) == 0 && before[rank] != nil && d.SteppedInPlace(rank) {
			lines = assignments(d.Visible(rank), before[rank])
		}
		text := strings.Join(lines, "\n")
		return text, text
	})
	for _, g := range groups[:min(len(groups), maxStops)] {
		if g.Value != "" {
			p.Join(Tagged(d, g.Ranks, viz.Text(viz.Dim, g.Value).Cut(q.Columns-TagWidth(d))))
		}
	}
	return p
}

// recentEvents lists, newest first, each rank's last noteworthy events that have to do with some ranks.
func recentEvents(d *debug.Debugger, ranks event.Ranks) map[int][]*event.Event {
	recent, last := map[int][]*event.Event{}, d.Log().Len()
	for e := range d.Log().Before(last, max(d.Began()+1, last-Recent(d))) {
		if !noteworthy(e.Event) || len(recent[e.Rank]) == maxChanges || e.Number == d.Standing(e.Rank).Stop {
			continue
		}
		if ranks.Has(e.Rank) || ranks.Has(e.Peer) && len(e.Moves) > 0 {
			recent[e.Rank] = append(recent[e.Rank], e.Event)
		}
	}
	return recent
}

func noteworthy(e *event.Event) bool {
	switch e.Kind {
	case event.Statement, event.Enter, event.Leave, event.Retained, event.Released, event.Destroyed,
		event.AttrCopy, event.AttrDelete, event.Found:
		return false
	}
	return true
}

func assignments(now []debug.Variable, before map[string]string) (lines []string) {
	for _, v := range now {
		if len(lines) < maxChanges && !v.Function && v.Text() != before[v.Name] {
			lines = append(lines, v.Name+" = "+spell(v))
		}
	}
	return lines
}

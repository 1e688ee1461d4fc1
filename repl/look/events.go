package look

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// This file has the pictures of what has happened.

// History lists the life of an object or a heap block.
func History(q Query) (p viz.Picture, err error) {
	const compared = 64 // events, to tell the ranks' lives apart
	if len(q.Args) == 0 {
		return nil, errors.New("history needs an object or a heap block")
	}
	ranks, of, err := q.operands(q.Ranks, q.text())
	if err != nil {
		return nil, err
	}
	if of[ranks[0]].Object() == nil {
		return nil, fmt.Errorf("%s is not an MPI object or a heap block", q.text())
	}
	lives := q.Debugger.Lives(of)
	groups := viz.Fold(ranks, func(rank int) (int, string) {
		key := fmt.Sprint(len(lives[rank]))
		for _, e := range lives[rank][max(0, len(lives[rank])-compared):] {
			key += fmt.Sprint(e.Kind, e.Site, e.Failed)
		}
		return rank, key
	})
	for _, g := range groups[:min(len(groups), viz.MaxGroups)] {
		title := viz.Line{viz.Bold.Ofs("%s on %s", of[g.Value].Object(), g.Ranks.Phrase())}
		if len(g.Ranks) > 1 {
			title = append(title, viz.Dim.Ofs("    as on rank %d", g.Value))
		}
		p.Add(title...)
		p.Join(viz.History(lives[g.Value], q.Columns))
	}
	return p, nil
}

// Transfer draws which values the last transfer, message or collective moved, or those of an event.
func Transfer(q Query) (viz.Picture, error) {
	d := q.Debugger
	from := d.Log().Len()
	if len(q.Args) > 0 {
		n, err := strconv.Atoi(q.text())
		if err != nil || n < d.Log().Oldest() || n > from {
			return nil, fmt.Errorf("transfer takes the number of an event, %d to %d, from `timeline`",
				d.Log().Oldest(), from)
		}
		from = d.Delivery(n)
		if from == 0 {
			return nil, fmt.Errorf("event %d has moved no data yet: %s", n, viz.Sentence(d.Log().At(n)))
		}
	}
	last, moves := d.Moves(from, q.Ranks, len(q.Args) > 0)
	if last == nil {
		return viz.Text(viz.Dim, "no data has moved yet; `pending` lists the transfers that will"), nil
	}
	title := fmt.Sprintf("%s at %s", last.Call, last.Site.Brief())
	if last.Kind == event.Collected {
		return viz.Collective(title+", on "+last.Object.String(), moves, d.Size(), q.Columns), nil
	}
	return viz.Moves(title, moves, q.Columns), nil
}

// Timeline draws one lane a rank: up to now, or for a range of events.
func Timeline(q Query) (viz.Picture, error) {
	log := q.Debugger.Log()
	if len(q.Args) == 0 {
		return q.timeline(1, log.Len(), viz.TimelineView{}).Picture, nil
	}
	bounds := []int{0, log.Len()}
	words := strings.Fields(strings.ReplaceAll(q.text(), "-", " "))
	for i, word := range words[:min(len(words), 2)] {
		bounds[i], _ = strconv.Atoi(word)
	}
	if len(words) > 2 || !log.Has(bounds[0]) || bounds[1] < bounds[0] {
		return nil, fmt.Errorf("timeline takes a first event, and perhaps a last, from %d to %d",
			log.Oldest(), log.Len())
	}
	last := min(bounds[1], bounds[0]+q.timelineReach()-1, log.Len())
	p := q.timeline(bounds[0], last, viz.TimelineView{Whole: true}).Picture
	if last < min(bounds[1], log.Len()) {
		p.Add(viz.Dim.Ofs("… only the events up to %d are drawn", last))
	}
	return p, nil
}

// TimelineAround draws it with a cursor at an event.
func TimelineAround(q Query, n int) viz.Lanes {
	return q.timeline(1, min(q.Debugger.Log().Len(), n+32*q.Debugger.Size()), viz.TimelineView{Cursor: n})
}

// timelineReach is the most events that a timeline reads.
func (q Query) timelineReach() int { return max(1<<15, Recent(q.Debugger)) }

func (q Query) timeline(first, last int, v viz.TimelineView) viz.Lanes {
	const marksPerRank = 64
	d := q.Debugger
	var events []event.Numbered
	marks := 0
	for e := range d.Log().Before(last, max(first, last-q.timelineReach())) {
		drawn := viz.OnTimeline(e.Event)
		if !drawn && e.Kind != event.Enter && e.Kind != event.Leave || !q.Ranks.Has(e.Rank) {
			continue
		}
		events = append(events, e)
		if drawn {
			marks++
		}
		if !v.Whole && marks == marksPerRank*len(q.Ranks) {
			break
		}
	}
	slices.Reverse(events)
	if v.Whole {
		events = q.wholeCollectives(events, first, last)
	}
	v.Ranks, v.Shortened = q.Ranks, last-q.timelineReach() > first
	if last == d.Log().Len() {
		v.Blocked = func(rank int) bool { return d.View(rank).Activity() == event.Blocked }
	}
	return viz.Timeline(events, v, q.Columns)
}

// Findings repeats those so far.
func Findings(q Query) (p viz.Picture, err error) {
	for _, f := range q.Debugger.Findings() {
		p.Join(viz.Finding(f, q.Columns).Wrap(q.Columns, 2))
		p.Add(viz.Dim.Ofs("  `goto %d` goes there", f.Event))
	}
	if len(p) == 0 {
		p = viz.Text(viz.Good, "no findings")
	}
	return append(p, viz.Suppressed(q.Debugger.Suppressed())...), nil
}

// wholeCollectives adds the other ranks' parts of the collectives and fences that a range cuts through.
func (q Query) wholeCollectives(events []event.Numbered, first, last int) []event.Numbered {
	inside := map[event.Collective]bool{}
	for _, e := range events {
		inside[e.Collective()] = e.Kind == event.Collected || e.Kind == event.Fenced
	}
	parts := func(from, to int) (found []event.Numbered) {
		for e := range q.Debugger.Log().Before(to, from) {
			if inside[e.Collective()] && q.Ranks.Has(e.Rank) {
				found = append(found, e)
			}
		}
		slices.Reverse(found)
		return found
	}
	reach := 8 * q.Debugger.Size()
	return slices.Concat(parts(first-reach, first-1), events, parts(last+1, last+reach))
}

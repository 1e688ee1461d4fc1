package look

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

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
	return viz.Moves(fmt.Sprintf("%s at %s", last.Call, last.Site.Brief()), moves, q.Columns), nil
}

// Timeline draws one lane a rank, up to now.
func Timeline(q Query) (viz.Picture, error) {
	return viz.Timeline(q.timelineEvents(q.Debugger.Log().Len()), q.Ranks, 0, q.Columns), nil
}

// TimelineAround draws it with a cursor at an event.
func TimelineAround(q Query, n int) viz.Picture {
	ahead := min(q.Debugger.Log().Len(), n+32*q.Debugger.Size())
	return viz.Timeline(q.timelineEvents(ahead), q.Ranks, n, q.Columns)
}

func (q Query) timelineEvents(last int) (events []event.Numbered) {
	const perRank = 64
	ranks := q.Ranks[:min(len(q.Ranks), viz.MaxGroups)]
	for e := range q.Debugger.Log().Before(last, last-max(1<<16, Recent(q.Debugger))) {
		if viz.OnTimeline(e.Event) && ranks.Has(e.Rank) {
			events = append(events, e)
		}
		if len(events) == perRank*len(ranks) {
			break
		}
	}
	slices.Reverse(events)
	return events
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

package debug

import (
	"cmp"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// This file answers questions about the past from the log.

// Lives lists the events that concern each rank's object.
func (d *Debugger) Lives(of map[int]Operand) map[int][]event.Numbered {
	objects, lives := make([]*event.Object, d.Size()), map[int][]event.Numbered{}
	for rank, x := range of {
		objects[rank] = x.Object()
	}
	for e := range d.Log().Before(d.Log().Len(), 1) {
		if o := objects[e.Rank]; o != nil && concerns(e.Event, o) {
			lives[e.Rank] = append(lives[e.Rank], e)
		}
	}
	for _, life := range lives {
		slices.Reverse(life)
	}
	return lives
}

func concerns(e *event.Event, o *event.Object) bool {
	is := func(other *event.Object) bool {
		predefined := other != nil && o.ID == 0 && other.ID == 0
		return other == o || predefined && other.Name == o.Name
	}
	switch {
	case e.Kind == event.Enter, e.Kind == event.Leave, e.Kind == event.AttrCopy, e.Kind == event.AttrDelete:
		return false
	case e.Attribute == nil:
		return is(e.Object)
	}
	return is(e.Object) || is(e.Other) || is(e.Twin) || is(e.Block) || e.Kept && is(e.Fresh)
}

// Delivery returns the event at which the data of event n arrived, or 0.
func (d *Debugger) Delivery(n int) (last int) {
	e := d.Log().At(n)
	for at := n; at <= d.Log().Len(); at++ {
		switch later := d.Log().At(at); {
		case len(later.Moves) == 0:
		case e.Kind == event.Collected:
			if later.Kind == e.Kind && later.Context == e.Context && later.Sequence == e.Sequence {
				last = at
			}
		case at == n || delivers(later, e):
			return at
		}
	}
	return last
}

func delivers(later, e *event.Event) bool {
	switch {
	case e.Kind == event.Sent && later.Kind == event.Received:
		return later.Peer == e.Rank && later.Rank == e.Peer && later.Moves[0].Tag == e.Tag
	case e.Kind == event.Issued && later.Kind == event.Completed:
		return later.Rank == e.Rank && later.Site == e.Site && later.Peer == e.Peer && *later.Transfer == *e.Transfer
	}
	return false
}

// Moves returns the last event up to n that has moved data of some ranks, or nil, and those moves.
// One statement usually moves data on every rank, so its neighbours in the log come with it; with alone,
// only those of a collective.
func (d *Debugger) Moves(n int, ranks event.Ranks, alone bool) (last *event.Event, moves []event.Move) {
	const maxReceivers, eventsPerRank = 16, 64
	var events []*event.Event
	seen, first := map[int]bool{}, 1
	for e := range d.Log().Before(n, 1) {
		if e.Number < first {
			break
		}
		if !movesDataOf(e.Event, ranks) {
			continue
		}
		if last == nil {
			last, first = e.Event, e.Number-eventsPerRank*d.Size()
		}
		if e.Site.Place() != last.Site.Place() || e.Kind != last.Kind || e.Sequence != last.Sequence || seen[e.Rank] {
			break
		}
		seen[e.Rank], events = true, append(events, e.Event)
		if alone && e.Kind != event.Collected {
			break
		}
	}
	if last != nil && last.Kind == event.Collected {
		place := func(e *event.Event) int { // the ranks that were asked about come first
			if ranks.Has(e.Rank) {
				return e.Rank
			}
			return d.Size() + e.Rank
		}
		slices.SortFunc(events, func(a, b *event.Event) int { return place(a) - place(b) })
		events = events[:min(len(events), maxReceivers)]
	}
	for _, e := range events {
		moves = append(moves, e.Moves...)
	}
	slices.SortStableFunc(moves, func(a, b event.Move) int {
		return cmp.Or(a.From.Rank-b.From.Rank, a.To.Rank-b.To.Rank)
	})
	return last, moves
}

func movesDataOf(e *event.Event, ranks event.Ranks) bool {
	if len(e.Moves) == 0 {
		return false
	}
	return ranks.Has(e.Rank) || ranks.Has(e.Moves[0].From.Rank) || ranks.Has(e.Moves[0].To.Rank)
}

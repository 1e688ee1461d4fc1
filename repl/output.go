package repl

import (
	"slices"
	"time"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// output holds what the ranks say during an action, until it is merged and shown. It implements debug.Front.
type output struct {
	session *Session
	items   []item
	since   time.Time // of the first
	bytes   int       // of the lines among them
}

// item is a line or a picture from one rank. It is drawn late, when objects have their labels.
type item struct {
	rank int
	draw func() viz.Picture
}

// So much waits to be merged with other ranks' output, at most.
const (
	maxQueuedBytes = 4 << 20
	maxQueuedItems = 1 << 18
	maxQueuedTime  = time.Second
)

func (o *output) columns() int { return o.session.Screen.Width() - look.TagWidth(o.session.Debugger) }

func (o *output) add(rank int, draw func() viz.Picture) {
	if len(o.items) == 0 {
		o.since = time.Now()
	}
	o.items = append(o.items, item{rank, draw})
}

func (o *output) Print(rank int, line string) {
	o.add(rank, func() viz.Picture { return viz.Text(viz.Plain, line) })
	o.bytes, o.session.Printed = o.bytes+len(line), true
	if o.bytes > maxQueuedBytes {
		o.flush()
	}
}

func (o *output) Draw(rank mpi.View, values []debug.Value, options map[string]string) (show func(), err error) {
	p, err := look.Values(rank, values, options, o.columns())
	return func() { o.add(rank.ID(), func() viz.Picture { return p }) }, err
}

func (o *output) Trace(t debug.Trace) {
	o.add(t.Rank, func() viz.Picture {
		switch {
		case t.More:
			return viz.Text(viz.Dim, "… and more; `history` and `timeline` have them all")
		case len(t.Callbacks) > 0:
			return viz.Trace(&t.Event, t.Callbacks, o.columns())
		}
		return viz.Text(viz.Dim, viz.Sentence(&t.Event))
	})
}

func (o *output) Progress(events int) {
	o.session.Screen.Progress("at event " + event.Number(events))
	if len(o.items) > maxQueuedItems || len(o.items) > 0 && time.Since(o.since) > maxQueuedTime {
		o.flush()
	}
}

// flush shows the items in the order that they were made, with equal ones of different ranks as one.
func (o *output) flush() {
	var groups []viz.Group[viz.Picture]
	places, next := map[string][]int{}, map[int]int{}
	for _, it := range o.items {
		p := it.draw()
		key := p.String()
		i, _ := slices.BinarySearch(places[key], next[it.rank])
		if i == len(places[key]) {
			places[key] = append(places[key], len(groups))
			groups = append(groups, viz.Group[viz.Picture]{Value: p})
		}
		at := places[key][i]
		groups[at].Ranks, next[it.rank] = groups[at].Ranks.With(it.rank), at+1
	}
	o.items, o.bytes = nil, 0
	var all viz.Picture
	for _, g := range groups {
		all.Join(look.Tagged(o.session.Debugger, g.Ranks, g.Value))
	}
	if len(all) > 0 {
		o.session.Screen.Draw(all)
	}
}

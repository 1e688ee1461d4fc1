package repl

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// output is what the ranks have said during an action, until it is merged and shown.
type output struct {
	items   []item
	partial map[int]string
	silent  bool // it is a replay
	since   time.Time
	bytes   int // of the lines among the items
}

// item is a line or a picture from one rank. It is drawn late, when objects have their labels.
type item struct {
	rank int
	draw func(columns int) viz.Picture
}

// tracing gathers the callbacks of the call that a rank is in.
type tracing struct {
	call      event.Event
	callbacks []*event.Event
	traced    int // so many calls in this action
}

// maxTraced is the most calls of one rank that are traced under one statement.
const maxTraced = 8

// maxQueued is the most printed bytes that wait to be merged with other ranks'.
const maxQueued = 4 << 20

// say queues a picture, unless it has been shown before going back.
func (r *run) say(rank int, draw func(columns int) viz.Picture) {
	own, shown := &r.ranks[rank], &r.s.printed[rank]
	if own.printed++; own.printed > *shown && !r.output.silent {
		*shown = own.printed
		r.remark(rank, draw)
	}
}

func (r *run) remark(rank int, draw func(columns int) viz.Picture) {
	if len(r.output.items) == 0 {
		r.output.since = time.Now()
	}
	r.output.items = append(r.output.items, item{rank, draw})
}

func (r *run) print(rank int, text string) {
	if r.trial != nil {
		r.trial.print(rank, text)
		return
	}
	if r.output.partial == nil {
		r.output.partial = map[int]string{}
	}
	text = r.output.partial[rank] + text
	delete(r.output.partial, rank)
	for line := range strings.Lines(text) {
		if !strings.HasSuffix(line, "\n") && len(line) < 1<<16 {
			r.output.partial[rank] = line
			break
		}
		r.say(rank, func(int) viz.Picture { return viz.Text(viz.Plain, line) })
	}
	if r.output.bytes += len(text); r.output.bytes > maxQueued && r.Current() >= 0 {
		r.flush()
	}
}

func (r *run) show(rank *script.Rank, values []script.Value, options map[string]string) (string, error) {
	p, err := showValues(rank, values, options, r.s.Screen.Width()-r.tagWidth())
	draw := func(int) viz.Picture { return p }
	switch {
	case err != nil:
	case r.trial != nil:
		r.trial.items = append(r.trial.items, item{rank.ID(), draw})
	case r.Current() >= 0:
		r.say(rank.ID(), draw)
	}
	return "", err
}

// follow traces callbacks under the statement that fired them, and says when a waiting rank goes on.
func (r *run) follow(e *event.Event) {
	own := &r.ranks[e.Rank]
	if r.output.silent || r.current.move != none || r.current.kind == end {
		own.call, own.callbacks = event.Event{}, nil // a call that stopped may end here, unseen
		return
	}
	switch {
	case e.Kind == event.Enter && own.call.Depth == 0:
		own.call = *e
	case e.Kind == event.AttrCopied || e.Kind == event.AttrGone:
		if r.s.trace && own.traced <= maxTraced && len(own.callbacks) < 1<<10 {
			own.callbacks = append(own.callbacks, new(*e))
		}
	case e.Kind == event.Fenced && (r.s.trace || own.waited):
		own.waited = false
		r.traceItem(e.Rank, sentence(*e))
	case e.Kind == event.Leave && (e.Depth <= own.call.Depth || own.call.Depth == 0):
		call, callbacks := own.call, own.callbacks
		if own.call, own.callbacks = (event.Event{}), nil; len(callbacks) > 0 {
			if call.Depth == 0 {
				call = *e
			}
			r.traceItem(e.Rank, func(columns int) viz.Picture { return viz.Trace(&call, callbacks, columns) })
		} else if own.waited && r.current.kind != cancel && !r.Rank(e.Rank).Held() && r.s.program == nil {
			r.traceItem(e.Rank, sentence(*e))
		}
		own.waited = false
	}
}

func sentence(e event.Event) func(int) viz.Picture {
	return func(int) viz.Picture { return viz.Text(viz.Dim, viz.Sentence(&e)) }
}

func (r *run) traceItem(rank int, draw func(int) viz.Picture) {
	own := &r.ranks[rank]
	if own.traced++; own.traced == maxTraced+1 {
		draw = func(int) viz.Picture {
			return viz.Text(viz.Dim, "… and more; `history` and `timeline` have them all")
		}
	}
	if own.traced <= maxTraced+1 {
		r.remark(rank, draw)
	}
}

func (r *run) tagWidth() int {
	if r.Ranks == 1 {
		return 0
	}
	return len(fmt.Sprintf("[0-%d] ", r.Ranks-1))
}

func (r *run) tagged(ranks event.Ranks, p viz.Picture) viz.Picture {
	if r.Ranks == 1 {
		return p
	}
	return p.Prefix(viz.Tag(ranks))
}

// flushIfLate shows the output of a statement that is taking long.
func (o *output) flushIfLate(r *run) {
	if len(o.items) > 0 && (time.Since(o.since) > time.Second || len(o.items) > 1<<18) {
		r.flush()
	}
}

// finishLines ends the lines that ranks have begun, and takes what processes have written.
func (r *run) finishLines() {
	if r.job != nil {
		r.job.Drain()
	}
	for rank := range r.streams {
		r.print(rank, r.streams[rank].take())
	}
	for rank := 0; len(r.output.partial) > 0; rank++ {
		if r.output.partial[rank] != "" {
			r.print(rank, "\n")
		}
	}
}

// flush shows the queued output in the order that it was made, with equal items of different ranks as one.
func (r *run) flush() {
	var groups []viz.Group[viz.Picture]
	places, last := map[string][]int{}, map[int]int{}
	for _, it := range r.output.items {
		p := it.draw(r.s.Screen.Width() - r.tagWidth())
		key := p.String()
		i, _ := slices.BinarySearch(places[key], last[it.rank])
		if i == len(places[key]) {
			places[key], groups = append(places[key], len(groups)), append(groups, viz.Group[viz.Picture]{Value: p})
		}
		at := places[key][i]
		groups[at].Ranks, last[it.rank] = groups[at].Ranks.With(it.rank), at+1
	}
	r.output.items, r.output.bytes = nil, 0
	var all viz.Picture
	for _, g := range groups {
		all.Join(r.tagged(g.Ranks, g.Value))
	}
	if len(all) > 0 {
		r.s.Screen.Draw(all)
	}
}

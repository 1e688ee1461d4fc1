package tui

import (
	"fmt"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// This file has the pictures that only this front draws.

// inspect draws whatever the last events before event n were about, with what they changed highlighted.
func inspect(q look.Query, n int) (title string, p viz.Picture) {
	const maxGone = 16 // each costs a search of the living
	d := q.Debugger
	lead, _ := d.Lead(q.Ranks)
	q.Ranks = q.Ranks[:min(len(q.Ranks), viz.MaxGroups)]
	if n != d.Now() && d.Log().Has(n) {
		return fmt.Sprint("event ", n), inspectEvent(q, n)
	}
	gone := map[*event.Object]bool{}
	for e := range d.Log().Before(n, n-look.Recent(d)) {
		if e.Rank != lead || !changesObject(e.Event) {
			continue
		}
		if aboutAttributes(e.Event) {
			q.Highlight = touchedBy(e.Event)
			return "attributes", drawn(look.Attrs(q))
		}
		if gone[e.Object] {
			continue
		}
		if p := inspectObject(q, e.Object); p != nil {
			return e.Object.Sort.Noun() + " " + e.Object.String(), p
		}
		gone[e.Object] = true
		if len(gone) > maxGone {
			break
		}
	}
	return "", nil
}

// drawn shows an error in a picture's place.
func drawn(p viz.Picture, err error) viz.Picture {
	if err != nil {
		return viz.Text(viz.Dim, err.Error())
	}
	return p
}

func changesObject(e *event.Event) bool {
	switch e.Kind {
	case event.Enter, event.Leave, event.Released, event.Retained:
		return false
	}
	return e.Object != nil
}

func aboutAttributes(e *event.Event) bool {
	if e.Object.Sort == event.Comm {
		return e.Kind != event.Collected && e.Kind != event.Sent
	}
	return e.Attribute != nil || e.Object.Sort == event.Block
}

// touchedBy goes by names and numbers, so that it holds for the same objects of other ranks.
func touchedBy(e *event.Event) func(object, keyval *event.Object) bool {
	return func(object, keyval *event.Object) bool {
		if e.Attribute == nil || keyval.ID != e.Other.ID {
			return false
		}
		return object.String() == e.Twin.String() || object.String() == e.Object.String() && e.Kind != event.AttrCopied
	}
}

func inspectEvent(q look.Query, n int) viz.Picture {
	d := q.Debugger
	e := d.Log().At(n)
	p := look.Tagged(d, event.Ranks{e.Rank}, viz.Text(viz.Bold, viz.Sentence(e)).Wrap(q.Columns-look.TagWidth(d), 0))
	if e.Site != nil && e.Site.Source != "" {
		p.Add(viz.SourceLine(e.Site.Line, e.Site.Source, viz.Plain)...)
	}
	if at := d.Delivery(n); at > 0 {
		p.Join(viz.Moves("", d.Log().At(at).Moves, q.Columns))
	}
	return append(p, viz.Line{}, viz.Line{viz.Dim.Of("Enter goes there")})
}

// inspectObject returns nil if no rank has it any more.
func inspectObject(q look.Query, like *event.Object) viz.Picture {
	if like.Sort == event.Comm {
		return drawn(look.Transfer(q))
	}
	of := map[int]debug.Operand{}
	var ranks event.Ranks
	for _, rank := range q.Ranks {
		view := q.Debugger.View(rank)
		for _, o := range view.Objects() {
			if o.Sort == like.Sort && o.ID == like.ID {
				of[rank] = debug.Operand{Name: o.String(), Rank: view, Value: debug.Value{Handle: o.Borrow()}}
				ranks = append(ranks, rank)
			}
		}
	}
	switch {
	case len(ranks) == 0:
		return nil
	case like.Sort != event.Win:
		return drawn(look.Operands(ranks, of, q.Columns))
	}
	shape := viz.MemoryView{Count: 32, Changed: justWritten(q.Debugger, ranks)}
	p := viz.Memories(like.String(), ranks, func(rank int) *event.Memory { return of[rank].Contents() },
		shape, q.Columns)
	return append(p, drawn(look.Pending(q))...)
}

// justWritten tells the elements of some ranks' windows that transfers have reached in the last action.
func justWritten(d *debug.Debugger, ranks event.Ranks) func(rank, offset int) bool {
	const most = 1 << 10 // of one transfer
	written, last := map[[2]int]bool{}, d.Log().Len()
	for e := range d.Log().Before(last, max(d.Began()+1, last-look.Recent(d))) {
		if e.Kind != event.Completed || !ranks.Has(e.Moves[0].To.Rank) || e.Moves[0].To.In != e.Object {
			continue
		}
		to, n := e.Moves[0].To, 0
		for entry := range to.Type.Typemap(to.Count) {
			written[[2]int{to.Rank, to.Offset + entry.Disp}] = true
			n++
			if n > most {
				break
			}
		}
	}
	return func(rank, offset int) bool { return written[[2]int{rank, offset}] }
}

// scrubbed returns the number of the timeline's event before or after event n, or n if there is none.
func scrubbed(d *debug.Debugger, n, direction int) int {
	shown := d.Focus[:min(len(d.Focus), viz.MaxGroups)]
	for at := n + direction; d.Log().Has(at); at += direction {
		if e := d.Log().At(at); viz.OnTimeline(e) && shown.Has(e.Rank) {
			return at
		}
	}
	return n
}

// doings says in a line what each group of ranks is doing, and where.
func doings(d *debug.Debugger) (lines []viz.Group[viz.Line]) {
	groups := viz.Fold(event.AllRanks(d.Size()), func(rank int) (event.Status, string) {
		status := d.Status(rank)
		return status, fmt.Sprint(viz.Doing(nil, status), d.Site(rank))
	})
	for _, g := range groups {
		line, site := viz.Line{viz.Cyan.Of(g.Ranks.Brief() + " ")}, d.Site(g.Ranks[0])
		if g.Value.Activity != event.Stopped || site == nil {
			line = append(line, viz.Doing(g.Ranks, g.Value), viz.Plain.Of(" "))
		}
		if site != nil {
			line = append(line, viz.Plain.Ofs("at line %d", site.Line))
		}
		lines = append(lines, viz.Group[viz.Line]{Ranks: g.Ranks, Value: line})
	}
	return lines
}

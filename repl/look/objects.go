package look

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// This file has the pictures of objects, attributes and epochs as they are now.

// Attrs draws the attributes of every object, or of one.
func Attrs(q Query) (p viz.Picture, err error) {
	ranks, of := q.Ranks, map[int]debug.Operand(nil)
	if len(q.Args) > 0 {
		ranks, of, err = q.operands(ranks, q.text())
		if err != nil {
			return nil, err
		}
	}
	groups := viz.Fold(ranks, func(rank int) ([]event.Thing, string) {
		things := make([]event.Thing, 1)
		if of == nil {
			things = q.Debugger.View(rank).Things()
		} else {
			things[0], err = of[rank].Thing()
		}
		things = slices.DeleteFunc(things, func(t event.Thing) bool { return len(t.Attrs) == 0 })
		return things, viz.Attrs("", things, nil, 1<<12).String()
	})
	for i, g := range groups[:min(len(groups), viz.MaxGroups)] {
		if i > 0 {
			p.Add()
		}
		if len(g.Value) == 0 && len(groups) > 1 {
			p.Add(viz.Dim.Ofs("%s: no attributes", g.Ranks.Phrase()))
		} else {
			p.Join(viz.Attrs(g.Ranks.Phrase(), g.Value, q.Highlight, q.Columns))
		}
	}
	return p, err
}

// Keyvals lists those that are alive.
func Keyvals(q Query) (viz.Picture, error) { return q.things(viz.Keyvals), nil }

// Objects lists all that is alive.
func Objects(q Query) (viz.Picture, error) { return q.things(viz.Objects), nil }

func (q Query) things(draw func([]event.Thing, int) viz.Picture) viz.Picture {
	return viz.PerRank(q.Ranks, func(rank int) viz.Picture { return draw(q.Debugger.View(rank).Things(), q.Columns) })
}

// Why says what keeps an object alive, or why it has or lacks an attribute.
func Why(q Query) (p viz.Picture, err error) {
	if len(q.Args) != 1 && len(q.Args) != 2 {
		return nil, errors.New("write `why OBJECT`, or `why OBJECT KEYVAL`")
	}
	ranks, of, err := q.operands(q.Ranks, q.Args[0])
	if err != nil {
		return nil, err
	}
	var keys map[int]debug.Operand
	var lives map[int][]event.Numbered
	if len(q.Args) == 2 {
		ranks, keys, err = q.operands(ranks, q.Args[1])
		if err != nil {
			return nil, err
		}
		lives = q.Debugger.Lives(of)
	}
	p = viz.PerRank(ranks, func(rank int) viz.Picture {
		t, problem := of[rank].Thing()
		switch key := keys[rank].Object(); {
		case problem != nil:
			err = problem
		case keys == nil:
			return viz.Why(t, q.Columns)
		case key == nil || key.Sort != event.Keyval:
			err = fmt.Errorf("%s is not a keyval", q.Args[1])
		default:
			return viz.WhyAttr(t, of[rank].Object(), key, lives[rank], q.Columns)
		}
		return nil
	})
	return p, err
}

// Graph draws what holds what: everything, or what is around an object.
func Graph(q Query) (p viz.Picture, err error) {
	ranks, of := q.Ranks, map[int]debug.Operand{}
	if len(q.Args) > 0 {
		ranks, of, err = q.operands(ranks, q.text())
		if err != nil {
			return nil, err
		}
		if of[ranks[0]].Object() == nil {
			return nil, fmt.Errorf("%s is not an MPI object or a heap block", q.text())
		}
	}
	return viz.PerRank(ranks, func(rank int) viz.Picture {
		view, start := q.Debugger.View(rank), of[rank].Object()
		if h := of[rank].Handle; h != nil {
			start = &view.Own(h).Object
		}
		return viz.Graph(view.Links(), start, q.Columns)
	}), nil
}

// Ranks says what each is doing: all, unless the query names others than the focus.
func Ranks(q Query) (viz.Picture, error) {
	d := q.Debugger
	if slices.Equal(q.Ranks, d.Focus) {
		q.Ranks = event.AllRanks(d.Size())
	}
	return viz.Ranks(q.Ranks, func(rank int) (event.Status, string) {
		if n := d.Standing(rank).Queued; n > 0 {
			return d.Status(rank), fmt.Sprintf("(%d queued)", n)
		}
		return d.Status(rank), d.Note(rank)
	}, q.Columns), nil
}

// Epochs lists each rank's.
func Epochs(q Query) (viz.Picture, error) {
	return viz.Epochs(q.Ranks, func(rank int) []event.Epochs { return q.Debugger.View(rank).Epochs() }, q.Columns), nil
}

// Pending lists the unfinished transfers.
func Pending(q Query) (viz.Picture, error) {
	const most = 16
	var first []event.Pending
	total := 0
	for _, rank := range q.Ranks {
		own, n := q.Debugger.View(rank).Pending(most - len(first))
		first, total = append(first, own...), total+n
	}
	return viz.Pending(first, total, q.Columns), nil
}

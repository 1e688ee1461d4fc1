package debug

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Watch is what a watchpoint looks at: an operand, or an attribute or some cells of that.
type Watch struct {
	Operand, Keyval string
	Cells           *Range
}

// Range counts cells from 0, without its end.
type Range struct{ From, To int }

// Change is what a watch has seen.
type Change struct {
	Old, New  string
	Rank      int
	Elsewhere bool // another rank has made it
}

// watched is a watch on one rank. It holds on to its object, also when the variable has gone.
type watched struct {
	read func() string
	last string
}

func (d *Debugger) checkWatch(w *Watch, ranks event.Ranks) error {
	if err := d.checkCells(w, ranks); err != nil {
		return err
	}
	if err := d.checkName(ranks[0], w.Operand, false); err != nil {
		return err
	}
	return d.checkName(ranks[0], w.Keyval, true)
}

// checkCells refuses a range that no rank's memory has, if that memory exists yet.
func (d *Debugger) checkCells(w *Watch, ranks event.Ranks) (err error) {
	if w.Cells == nil {
		return nil
	}
	for _, rank := range ranks {
		x, missing := d.Operand(rank, w.Operand)
		if missing != nil || x.Contents() == nil {
			return nil
		}
		m := x.Contents()
		cell := cmp.Or(m.Cell, datatype.Byte)
		cells := m.Size / cell.Extent()
		if w.Cells.From < w.Cells.To && w.Cells.To <= cells {
			return nil
		}
		err = fmt.Errorf("%s has %d × %s, and a range counts those, from 0 and without its end", w.Operand,
			cells, cell.Name)
	}
	return err
}

// resolveWatches finds the objects of the watches that have none yet.
func (r *run) resolveWatches(stops []*Breakpoint, level int) {
	for _, b := range stops {
		if b.Watch == nil {
			continue
		}
		for _, rank := range b.Ranks {
			r.watching(b, rank, level)
		}
	}
}

func (r *run) watching(b *Breakpoint, rank, level int) *watched {
	if r.watched[b] == nil {
		r.watched[b] = make([]watched, r.Ranks)
	}
	w := &r.watched[b][rank]
	if w.read != nil {
		return w
	}
	if x, err := r.operand(rank, level, b.Watch.Operand); err == nil {
		w.read = r.reader(b.Watch, x)
		w.last = w.read()
	}
	return w
}

// reader returns the function that gives a watch's value.
func (r *run) reader(w *Watch, x Operand) func() string {
	switch {
	case w.Keyval != "" && x.Handle != nil:
		return func() string { return attributeText(x.Rank.Own(x.Handle), w.Keyval) }
	case x.Contents() != nil:
		return func() string { return cellsText(x.Contents(), w.Cells) }
	case x.Handle != nil:
		return func() string { return event.Plural(x.Rank.Own(x.Handle).Refs(), "reference") }
	case x.Block != nil:
		return func() string { return mpi.BlockState(x.Block) }
	}
	last := ""
	return func() string {
		if v, err := r.Target.Evaluate(x.Rank.ID(), 0, w.Operand); err == nil {
			last = v.Text()
		}
		return last
	}
}

func attributeText(o *mpi.Object, keyval string) string {
	for _, a := range o.Attrs() {
		if a.Keyval.String() == keyval {
			return a.Value
		}
	}
	return "not set"
}

func cellsText(m *event.Memory, cells *Range) string {
	if m == nil {
		return "freed"
	}
	cells = cmp.Or(cells, &Range{To: m.Size})
	values := m.Values(cells.To)
	return strings.Join(values[min(cells.From, len(values)):], " ")
}

// changed says how an event has changed a watched value, or returns nil.
func (r *run) changed(b *Breakpoint, e *event.Event) *Change {
	ranks := []int{e.Rank}
	if e.Kind == event.Completed {
		ranks = append(ranks, e.Peer)
	}
	for _, rank := range ranks {
		if !b.Ranks.Has(rank) {
			continue
		}
		w := r.watching(b, rank, 0)
		if w.read == nil {
			continue
		}
		if old, now := w.last, w.read(); now != old {
			w.last = now
			return &Change{Old: old, New: now, Rank: rank, Elsewhere: rank != e.Rank}
		}
	}
	return nil
}

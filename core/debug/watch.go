package debug

import (
	"bytes"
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
	read       func() reading
	last       reading
	needsLines bool // it is the program's own variable, which changes without any event
}

// reading is a watch's value. Cells are compared as bytes, since what type they have may come to be known.
type reading struct {
	text   string
	memory *event.Memory
}

func (a reading) equals(b reading, cells *Range) bool {
	if a.memory == nil || b.memory == nil {
		return a == b
	}
	unknown := a.memory.Data == nil || b.memory.Data == nil
	return unknown || bytes.Equal(a.memory.Data, b.memory.Data) ||
		cells != nil && a.like(b).spell(cells) == b.spell(cells)
}

// like returns the same bytes, as cells of another reading's type.
func (a reading) like(b reading) reading {
	if a.memory != nil && b.memory != nil {
		a.memory = &event.Memory{Size: a.memory.Size, Data: a.memory.Data, Cell: b.memory.Cell}
	}
	return a
}

func (a reading) spell(cells *Range) string {
	if a.memory == nil {
		return a.text
	}
	cells = cmp.Or(cells, &Range{To: a.memory.Size})
	values := a.memory.Values(cells.To)
	return strings.Join(values[min(cells.From, len(values)):], " ")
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

// checkCells refuses a range that no rank's memory has, if that memory exists yet, and more than can be compared.
func (d *Debugger) checkCells(w *Watch, ranks event.Ranks) (err error) {
	for _, rank := range ranks {
		x, missing := d.Operand(rank, w.Operand)
		if missing != nil || x.Contents() == nil || w.Keyval != "" {
			return nil
		}
		m := x.Contents()
		cell := cmp.Or(m.Cell, datatype.Byte)
		cells, most := m.Size/cell.Extent(), mpi.MaxMemory/cell.Extent()
		wanted := cmp.Or(w.Cells, &Range{To: cells})
		switch {
		case w.Cells != nil && (wanted.From >= wanted.To || wanted.To > cells):
			err = fmt.Errorf("%s has %d × %s, and a range counts those, from 0 and without its end", w.Operand,
				cells, cell.Name)
		case wanted.To > most && !d.Restoring:
			return fmt.Errorf("limit: a watch sees the first %s cells of %s; give a range within those",
				event.Number(most), w.Operand)
		default:
			return nil
		}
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
	if x, err := r.operand(rank, level, b.Watch.Operand); err == nil && x.exists() {
		w.read, w.needsLines = r.reader(b.Watch, x), x.Follow != nil && x.Handle == nil && x.Block == nil
		w.last = w.read()
		if w.needsLines && r.current != nil {
			r.expect(rank)
		}
	}
	return w
}

// reader returns the function that gives a watch's value.
func (r *run) reader(w *Watch, x Operand) func() reading {
	if x.Contents() == nil || w.Keyval != "" && x.Handle != nil {
		text := r.textReader(w, x)
		return func() reading { return reading{text: text()} }
	}
	last := reading{}
	return func() reading {
		switch m := x.Contents(); {
		case m == nil:
			last = reading{text: "freed"}
		case x.Memory == nil || x.Follow == nil || x.Follow() != "":
			last = reading{memory: m}
		}
		return last
	}
}

func (r *run) textReader(w *Watch, x Operand) func() string {
	switch {
	case w.Keyval != "" && x.Handle != nil:
		return func() string { return attributeText(x.Rank.Own(x.Handle), w.Keyval) }
	case x.Handle != nil:
		return func() string { return event.Plural(x.Rank.Own(x.Handle).Refs(), "reference") }
	case x.Block != nil:
		return func() string { return mpi.BlockState(x.Block) }
	}
	last := ""
	return func() string {
		if x.Follow != nil {
			last = cmp.Or(x.Follow(), last)
		} else if v, err := r.Target.Evaluate(x.Rank.ID(), 0, w.Operand); err == nil {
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
		old, cells := w.last, b.Watch.Cells
		w.last = w.read()
		if !old.equals(w.last, cells) {
			from, to := old.like(w.last).spell(cells), w.last.spell(cells)
			return &Change{Old: from, New: to, Rank: rank, Elsewhere: rank != e.Rank}
		}
	}
	return nil
}

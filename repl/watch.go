package repl

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/viz"
)

// watch is what a watchpoint looks at.
type watch struct {
	target, keyval string
	ranged         bool
	from, to       int
}

// watched is a watch on one rank. It holds on to its object, also when the variable has gone.
type watched struct {
	read func() string
	last string
}

func (s *Session) setWatch(in input) error {
	args := words(in.text)
	if len(args) == 0 {
		return errors.New("watch needs something to watch: OBJECT, OBJECT KEYVAL, a block, BUFFER[FROM:TO] or an expression")
	}
	w := &watch{target: in.text}
	if len(args) == 2 {
		w.target, w.keyval = args[0], args[1]
	} else if m := regexp.MustCompile(`^(.+)\[(\d+)(?::(\d+))?\]$`).FindStringSubmatch(in.text); m != nil {
		if x, err := s.run.operand(in.ranks[0], s.frame, m[1]); err != nil || x.memory() != nil {
			w.target, w.ranged = m[1], true
			w.from, _ = strconv.Atoi(m[2])
			if w.to = w.from + 1; m[3] != "" {
				w.to, _ = strconv.Atoi(m[3])
			}
			if err := s.checkRange(w, in.ranks); err != nil {
				return err
			}
		}
	}
	if err := s.checkName(in.ranks[0], w.target, false); err != nil {
		return err
	}
	if err := s.checkName(in.ranks[0], w.keyval, true); err != nil {
		return err
	}
	s.addStop(&breakpoint{place: place{label: in.text}, watch: w}, "watch", in)
	return nil
}

// checkRange refuses a range that no rank's memory has, if that memory exists yet.
func (s *Session) checkRange(w *watch, ranks event.Ranks) (err error) {
	for _, rank := range ranks {
		x, missing := s.run.operand(rank, s.frame, w.target)
		if missing != nil || x.memory() == nil {
			return nil
		}
		m := x.memory()
		cell := cmp.Or(m.Cell, datatype.Byte)
		if w.from < w.to && w.to <= m.Size/cell.Extent() {
			return nil
		}
		err = fmt.Errorf("%s has %d × %s, and a range counts those, from 0 and without its end", w.target, m.Size/cell.Extent(), cell.Name)
	}
	return err
}

// resolveWatches finds the objects of the watches that have none yet.
func (r *run) resolveWatches(stops []*breakpoint, level int) {
	for _, b := range stops {
		for i := 0; b.watch != nil && i < len(b.ranks); i++ {
			r.watching(b, b.ranks[i], level)
		}
	}
}

func (r *run) watching(b *breakpoint, rank, level int) *watched {
	if r.watched[b] == nil {
		r.watched[b] = make([]watched, r.Ranks)
	}
	w := &r.watched[b][rank]
	if w.read == nil {
		if w.read = r.reader(b.watch, rank, level); w.read != nil {
			w.last = w.read()
		}
	}
	return w
}

// reader returns the function that gives a watch's value, or nil if its object does not exist yet.
func (r *run) reader(w *watch, id, level int) func() string {
	rank := r.Rank(id)
	x, err := r.operand(id, level, w.target)
	switch {
	case err != nil:
		return nil
	case w.keyval != "" && x.handle != nil:
		return func() string {
			for _, a := range rank.Own(x.handle).Attrs() {
				if a.Keyval.String() == w.keyval {
					return a.Value
				}
			}
			return "not set"
		}
	case x.memory() != nil:
		return func() string {
			m, to := x.memory(), w.to
			if m == nil {
				return "freed"
			} else if !w.ranged {
				to = m.Size
			}
			return viz.Values(m, w.from, to)
		}
	case x.handle != nil:
		return func() string { return event.Plural(rank.Own(x.handle).Refs(), "reference") }
	case x.block != nil:
		return func() string { return mpi.BlockState(x.block) }
	}
	last := ""
	return func() string {
		if v, err := r.evaluate(id, 0, w.target); err == nil {
			last = r.script(id).Render(v)
		}
		return last
	}
}

// changed says how an event has changed a watched value, or returns "".
func (r *run) changed(b *breakpoint, e *event.Event) string {
	for i, rank := range []int{e.Rank, e.Peer} {
		if !b.ranks.Has(rank) || i == 1 && e.Kind != event.Completed {
			continue
		}
		if w := r.watching(b, rank, 0); w.read != nil {
			if old, now := w.last, w.read(); now != old {
				w.last = now
				return fmt.Sprintf("%s%s: %s", b.label, map[bool]string{true: fmt.Sprint(" on rank ", rank)}[rank != e.Rank], difference(old, now))
			}
		}
	}
	return ""
}

// difference writes two values from just before where they start to differ.
func difference(old, now string) string {
	const context, most = 12, 40
	a, b := []rune(old), []rune(now)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(text []rune) string {
		if len(a) > most || len(b) > most {
			if text = text[max(0, same-context):]; same > context {
				text = append([]rune("…"), text...)
			}
		}
		if len(text) > most {
			return string(text[:most]) + "…"
		}
		return string(text)
	}
	return cut(a) + " → " + cut(b)
}

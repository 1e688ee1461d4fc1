package repl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// breakpoint is a reason to stop. It never changes, so the journal can share it.
type breakpoint struct {
	number    int
	typed     string // the command that set it
	ranks     event.Ranks
	condition string
	place
	watch *watch
}

// hit returns the first reason that an event gives to stop, or "".
func (r *run) hit(stops []*breakpoint, e *event.Event) (reason string) {
	for _, b := range stops {
		if b.watch != nil {
			if change := r.changed(b, e); change != "" && reason == "" {
				reason = fmt.Sprintf("watch %d, %s", b.number, change)
			}
			continue
		}
		if reason != "" || !b.ranks.Has(e.Rank) || !b.matches(r, e) {
			continue
		}
		if reason = fmt.Sprint("breakpoint ", b.number); b.condition != "" {
			if v, err := r.evaluate(e.Rank, 0, b.condition); err != nil {
				reason += fmt.Sprintf(", whose condition fails (%v)", err)
			} else if !v.Truth() {
				reason = ""
			}
		}
	}
	return reason
}

func (s *Session) addStop(b *breakpoint, command string, in input) {
	s.numbered++
	b.number, b.ranks, b.typed = s.numbered, in.ranks, s.address(in.ranks)+command+" "+in.text
	s.breakpoints = append(s.breakpoints, b)
	s.Screen.Draw(s.listStops([]*breakpoint{b}))
}

func (s *Session) setBreakpoint(in input) (err error) {
	where, condition, _ := strings.Cut(in.text, " if ")
	b := &breakpoint{condition: strings.TrimSpace(condition)}
	if b.condition != "" {
		if _, err := s.run.machine.Compile("", 1, b.condition, script.Expression); err != nil {
			return fmt.Errorf("the condition: %w", err)
		}
	}
	b.place, err = s.parsePlace(words(where))
	if err != nil {
		return err
	}
	s.addStop(b, "break", in)
	return nil
}

// named reports whether an object is the one that a breakpoint names, by its label or by a variable.
func (r *run) named(rank int, o *event.Object, name string) bool {
	if name == "" || o.String() == name || o.Label == name {
		return true
	}
	x, err := r.operand(rank, 0, name)
	return err == nil && x.object() == o
}

func unknown(what, name string, candidates []string) error {
	if near := script.Nearest(name, candidates); near != "" {
		return fmt.Errorf("there is no %s %s; did you mean %s?", what, name, near)
	}
	return fmt.Errorf("there is no %s %s", what, name)
}

func (s *Session) listStops(stops []*breakpoint) viz.Picture {
	if len(stops) == 0 {
		return viz.Text(viz.Dim, "no breakpoints")
	}
	var rows [][]viz.Span
	for _, b := range stops {
		kind, rest := "breakpoint", b.label
		if b.watch != nil {
			kind = "watch"
		}
		if b.condition != "" {
			rest += " if " + b.condition
		}
		if len(b.ranks) < s.Size() {
			rest += ", on " + b.ranks.Phrase()
		}
		rows = append(rows, []viz.Span{viz.Warn.Ofs("%s %d", kind, b.number), viz.Plain.Of(rest)})
	}
	return viz.Table(s.Screen.Width(), rows)
}

func (s *Session) clear(in input) error {
	kept := slices.Clone(s.breakpoints)
	for _, word := range words(in.text) {
		i := slices.IndexFunc(kept, func(b *breakpoint) bool { return strconv.Itoa(b.number) == word })
		if i < 0 {
			return fmt.Errorf("there is no breakpoint %s; `breakpoints` lists them", word)
		}
		kept = slices.Delete(kept, i, i+1)
	}
	if in.text == "" {
		kept = nil
	}
	s.Screen.Draw(viz.Text(viz.Dim, "cleared "+event.Plural(len(s.breakpoints)-len(kept), "breakpoint")))
	s.breakpoints = kept
	return nil
}

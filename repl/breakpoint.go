package repl

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// breakpoint is a reason to stop. It never changes, so the journal can share it.
type breakpoint struct {
	number    int
	typed     string // the command that set it
	label     string
	ranks     event.Ranks
	condition string
	matches   func(*run, *event.Event) bool
	watch     *watch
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
	if b.label, b.matches, err = s.parseWhere(words(where)); err != nil {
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

func (s *Session) parseWhere(args []string) (string, func(*run, *event.Event) bool, error) {
	if len(args) == 0 || len(args) > 2 {
		return "", nil, errors.New("break needs a place: a line, a function, an MPI call, copy [KEYVAL], delete [KEYVAL] or epoch [WIN]")
	}
	where, name := args[0], strings.Join(args[1:], "")
	if kind, ok := map[string]event.Kind{"copy": event.AttrCopy, "delete": event.AttrDelete}[where]; ok {
		return strings.TrimSpace(where + " callbacks " + map[bool]string{true: "of " + name}[name != ""]),
			func(r *run, e *event.Event) bool { return e.Kind == kind && r.named(e.Rank, e.Other, name) }, nil
	}
	switch {
	case where == "epoch":
		return strings.TrimSpace("epochs " + map[bool]string{true: "of " + name}[name != ""]), func(r *run, e *event.Event) bool {
			return (e.Kind == event.Opened && e.Text != "fence" || e.Kind == event.Closed || e.Kind == event.Fenced) && r.named(e.Rank, e.Object, name)
		}, nil
	case name != "":
		return "", nil, fmt.Errorf("%q follows the place; a condition starts with `if`", name)
	case strings.HasPrefix(where, "MPI_") || strings.Contains(where, "*"):
		return callBreakpoint(where)
	case identifier(where) == where && (where[0] < '0' || where[0] > '9'):
		return "function " + where, func(r *run, e *event.Event) bool {
			if r.job != nil {
				return e.Kind == event.Enter && e.Site != nil && e.Site.Func == where ||
					(e.Kind == event.AttrCopy || e.Kind == event.AttrDelete) && strings.Split(e.Callback, ",")[0] == where
			}
			if e.Kind != event.Statement {
				return false
			}
			function, first := r.script(e.Rank).Function()
			return first && function == where
		}, s.checkFunction(where)
	}
	return s.lineBreakpoint(where)
}

func (s *Session) checkFunction(name string) error {
	if s.program == nil || s.run.job != nil || strings.Contains(s.program.source, "load(") {
		return nil // it may yet be defined
	}
	var defined []string
	for _, m := range regexp.MustCompile(`(?m)^\s*def\s+(\S+?)\s*\(`).FindAllStringSubmatch(s.program.source, -1) {
		defined = append(defined, m[1])
	}
	if slices.Contains(defined, name) || s.isVariable(name) {
		return nil
	}
	return unknown("function", name, defined)
}

func unknown(what, name string, candidates []string) error {
	if near := script.Nearest(name, candidates); near != "" {
		return fmt.Errorf("there is no %s %s; did you mean %s?", what, name, near)
	}
	return fmt.Errorf("there is no %s %s", what, name)
}

func callBreakpoint(pattern string) (string, func(*run, *event.Event) bool, error) {
	var all []string
	names := map[string]bool{}
	for _, c := range calls.All() {
		if match, _ := path.Match(pattern, c.Name); match {
			names[c.Name] = true
		}
		all = append(all, c.Name)
	}
	if len(names) == 0 {
		return "", nil, unknown("MPI call", pattern, all)
	}
	return pattern, func(_ *run, e *event.Event) bool { return e.Kind == event.Enter && names[e.Call] }, nil
}

func (s *Session) lineBreakpoint(where string) (string, func(*run, *event.Event) bool, error) {
	file, digits := promptFile, where[strings.LastIndexByte(where, ':')+1:]
	if digits != where {
		file = where[:len(where)-len(digits)-1]
	} else if s.program != nil {
		file = s.program.Argv[0]
	}
	line, err := strconv.Atoi(digits)
	if err != nil || line < 1 {
		return "", nil, fmt.Errorf("%q is not a line, a function or an MPI call", where)
	}
	inFile := func(site *event.Site) bool {
		return site != nil && (filepath.Base(site.File) == filepath.Base(file) || s.run.job != nil && digits == where)
	}
	if sites := slices.DeleteFunc(slices.Clone(s.run.machine.Statements()), func(site *event.Site) bool { return !inFile(site) }); len(sites) > 0 {
		i := slices.IndexFunc(sites, func(site *event.Site) bool { return site.Line >= line })
		if i < 0 {
			return "", nil, fmt.Errorf("%s has no statement at or after line %d", file, line)
		}
		line = sites[i].Line
	}
	return fmt.Sprintf("%s:%d", file, line), func(r *run, e *event.Event) bool {
		return (e.Kind == event.Statement || e.Kind == event.Enter && r.job != nil) && e.Site != nil && e.Site.Line == line && inFile(e.Site)
	}, nil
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

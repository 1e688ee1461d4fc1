package repl

import (
	"cmp"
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
	"github.com/mpish/mpish/core/native/debuginfo"
)

// This file reads where a breakpoint is to be, and refuses one that could never fire.

// place is the events that a breakpoint is about.
type place struct {
	label   string
	matches func(*run, *event.Event) bool
}

func (s *Session) parsePlace(args []string) (place, error) {
	if len(args) == 0 || len(args) > 2 {
		return place{}, errors.New("break needs a place: " +
			"a line, a function, an MPI call, copy [KEYVAL], delete [KEYVAL] or epoch [WIN]")
	}
	where, name := args[0], strings.Join(args[1:], "")
	of := ""
	if name != "" {
		of = " of " + name
	}
	switch {
	case where == "copy":
		return callbackPlace("copy callbacks"+of, event.AttrCopy, name), s.checkName(s.focus[0], name, true)
	case where == "delete":
		return callbackPlace("delete callbacks"+of, event.AttrDelete, name), s.checkName(s.focus[0], name, true)
	case where == "epoch":
		return epochPlace("epochs"+of, name), s.checkName(s.focus[0], name, false)
	case name != "":
		return place{}, fmt.Errorf("%q follows the place; a condition starts with `if`", name)
	case strings.HasPrefix(where, "MPI_") || strings.Contains(where, "*"):
		return s.callPlace(where)
	case !isFunctionName(where) && s.run.job != nil:
		return s.compiledLine(where)
	case !isFunctionName(where):
		return s.scriptLine(where)
	case s.run.job != nil:
		return s.compiledFunction(where)
	}
	return s.scriptFunction(where)
}

func isFunctionName(text string) bool {
	text = strings.ReplaceAll(text, "::", "_")
	return identifier(text) == text && (text[0] < '0' || text[0] > '9')
}

func callbackPlace(label string, kind event.Kind, keyval string) place {
	return place{label, func(r *run, e *event.Event) bool { return e.Kind == kind && r.named(e.Rank, e.Other, keyval) }}
}

func epochPlace(label, window string) place {
	return place{label, func(r *run, e *event.Event) bool {
		changes := e.Kind == event.Opened && e.Text != "fence" || e.Kind == event.Closed || e.Kind == event.Fenced
		return changes && r.named(e.Rank, e.Object, window)
	}}
}

// checkName refuses the name of a keyval, or of anything else, that does not exist and never will.
func (s *Session) checkName(rank int, name string, keyval bool) error {
	if name == "" || s.restoring {
		return nil
	}
	_, err := s.run.operand(rank, s.frame, name)
	sort, _, numbered := strings.Cut(name, "#")
	switch {
	case err == nil, s.program == nil && keyval:
		return nil
	case numbered:
		for each := range event.Sorts {
			if each.String() == sort {
				return nil
			}
		}
	case s.program == nil:
	case s.run.job == nil:
		if strings.Contains(s.program.source, identifier(name)) || strings.Contains(s.program.source, "load(") {
			return nil
		}
	default:
		variable, _, _ := strings.Cut(name[strings.LastIndexAny(name, ".>")+1:], "[")
		handles := s.run.job.Image(rank).Handles(keyval)
		if slices.Contains(handles, variable) {
			return nil
		}
		return unknown("MPI object or handle", name, handles)
	}
	return err
}

// begins reports whether an event is the first of an MPI call.
func begins(e *event.Event) bool { return e.Kind == event.Enter || e.Kind == event.Leave && e.Flag }

// stoppable reports whether a call makes an event to stop at.
func (s *Session) stoppable(c *calls.Call) bool {
	return c != nil && !c.Silent && (s.run.job == nil || !c.ScriptOnly)
}

// callPlace takes in the large-count forms and the older names of the calls that match.
func (s *Session) callPlace(pattern string) (place, error) {
	var all []string
	var silent *calls.Call
	names := map[string]bool{}
	for _, c := range calls.All() {
		all = append(all, c.Name)
		own, _ := path.Match(pattern, c.Name)
		base, _ := path.Match(pattern, c.Runs)
		plain, _ := path.Match(pattern, strings.TrimSuffix(strings.TrimSuffix(c.Name, "_c"), "_x"))
		switch {
		case !own && !base && !plain:
		case s.stoppable(c):
			names[c.Name] = true
		default:
			silent = c
		}
	}
	switch {
	case len(names) > 0, silent != nil && s.restoring:
		return place{pattern, func(_ *run, e *event.Event) bool { return begins(e) && names[e.Call] }}, nil
	case silent != nil:
		return place{}, fmt.Errorf("%s makes no event, so the debugger cannot stop at it", silent.Name)
	}
	return place{}, unknown("MPI call", pattern, all)
}

func (s *Session) scriptFunction(name string) (place, error) {
	at := place{"function " + name, func(r *run, e *event.Event) bool {
		if e.Kind != event.Statement {
			return false
		}
		function, first := r.script(e.Rank).Function()
		return first && function == name
	}}
	if s.program == nil || strings.Contains(s.program.source, "load(") {
		return at, nil // it may yet be defined
	}
	var defined []string
	for _, m := range regexp.MustCompile(`(?m)^\s*def\s+(\S+?)\s*\(`).FindAllStringSubmatch(s.program.source, -1) {
		defined = append(defined, m[1])
	}
	if slices.Contains(defined, name) || s.isVariable(name) {
		return at, nil
	}
	return at, unknown("function", name, defined)
}

const onlyAtCalls = "a compiled program stops only at MPI calls and their copy and delete callbacks"

func (s *Session) compiledFunction(name string) (place, error) {
	at := place{"function " + name, func(_ *run, e *event.Event) bool {
		if e.Kind == event.AttrCopy || e.Kind == event.AttrDelete {
			return strings.Split(e.Callback, ",")[0] == name
		}
		return begins(e) && e.Site != nil && e.Site.Func == name
	}}
	function, defined := s.run.job.Image(s.focus[0]).Function(name)
	switch {
	case s.restoring:
	case function == nil:
		return at, unknown("function", name, defined)
	case !function.Callback && len(s.stoppableSites(function.Calls)) == 0:
		return at, fmt.Errorf("%s makes no MPI call itself, and %s", name, onlyAtCalls)
	}
	return at, nil
}

func (s *Session) stoppableSites(sites []debuginfo.CallSite) []debuginfo.CallSite {
	return slices.DeleteFunc(sites, func(site debuginfo.CallSite) bool { return !s.stoppable(calls.Find(site.Call)) })
}

// parseLine reads LINE or FILE:LINE.
func parseLine(where string) (file string, line int, err error) {
	colon := strings.LastIndexByte(where, ':')
	line, err = strconv.Atoi(where[colon+1:])
	if err != nil || line < 1 {
		return "", 0, fmt.Errorf("%q is not a line, a function or an MPI call", where)
	}
	return where[:max(0, colon)], line, nil
}

func inFile(site *event.Site, file string) bool {
	return site != nil && filepath.Base(site.File) == filepath.Base(file)
}

func (s *Session) scriptLine(where string) (place, error) {
	file, line, err := parseLine(where)
	if err != nil {
		return place{}, err
	}
	if file == "" && s.program != nil {
		file = s.program.Argv[0]
	}
	file = cmp.Or(file, promptFile)
	sites := slices.DeleteFunc(slices.Clone(s.run.machine.Statements()), func(site *event.Site) bool {
		return !inFile(site, file)
	})
	i := slices.IndexFunc(sites, func(site *event.Site) bool { return site.Line >= line })
	switch {
	case i >= 0:
		line = sites[i].Line
	case len(sites) > 0:
		return place{}, fmt.Errorf("%s has no statement at or after line %d", file, line)
	case s.program != nil && !s.restoring && !strings.Contains(s.program.source, "load("):
		return place{}, unknown("file", file, s.program.Argv[:1])
	}
	return place{fmt.Sprintf("%s:%d", file, line), func(_ *run, e *event.Event) bool {
		return e.Kind == event.Statement && inFile(e.Site, file) && e.Site.Line == line
	}}, nil
}

// compiledLine takes a line without a file to be in any that has a call there.
func (s *Session) compiledLine(where string) (place, error) {
	file, line, err := parseLine(where)
	if err != nil {
		return place{}, err
	}
	wanted := func(site *event.Site) bool { return site != nil && (file == "" || inFile(site, file)) }
	at := place{fmt.Sprintf("%s:%d", cmp.Or(file, s.program.Argv[0]), line), func(_ *run, e *event.Event) bool {
		return begins(e) && wanted(e.Site) && e.Site.Line == line
	}}
	var nearest *event.Site
	distance := func(site *event.Site) int { return max(site.Line-line, line-site.Line) }
	for _, site := range s.stoppableSites(s.run.job.Image(s.focus[0]).CallSites()) {
		if wanted(site.Site) && (nearest == nil || distance(site.Site) < distance(nearest)) {
			nearest = site.Site
		}
	}
	switch {
	case nearest != nil && nearest.Line == line:
		at.label = nearest.String()
	case s.restoring:
	case nearest == nil:
		return at, fmt.Errorf("no MPI call is known in %s; lines need a program that was built with -g",
			cmp.Or(file, s.program.Argv[0]))
	default:
		return at, fmt.Errorf("line %d has no MPI call, and %s; the nearest is at %s", line, onlyAtCalls, nearest.Brief())
	}
	return at, nil
}

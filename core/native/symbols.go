package native

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/debuginfo"
)

// symbols says where a compiled program can stop. It implements replay.Symbols.
type symbols struct{ *job }

const onlyAtCalls = "a compiled program stops only at MPI calls and their copy and delete callbacks"

func (s symbols) File() string                { return s.argv[0] }
func (s symbols) Source(file string) []string { return s.files.Source(file) }
func (s symbols) Step() event.Kind            { return event.Enter }
func (s symbols) Note(rank int) string        { return fmt.Sprint("pid ", s.processes[rank].Pid()) }

func (s symbols) StopsAt(c *calls.Call) bool { return c != nil && !c.Silent && !c.ScriptOnly }

func (s symbols) stoppable(sites []debuginfo.CallSite) []debuginfo.CallSite {
	return slices.DeleteFunc(sites, func(site debuginfo.CallSite) bool { return !s.StopsAt(calls.Find(site.Call)) })
}

// Line takes a line without a file to be in any that has a call there.
func (s symbols) Line(rank int, file string, line int) (debug.Place, error) {
	wanted := func(site *event.Site) bool { return site != nil && (file == "" || debug.InFile(site, file)) }
	at := debug.Place{Label: fmt.Sprintf("%s:%d", cmp.Or(file, s.File()), line)}
	at.Matches = func(e *event.Event) bool { return e.BeginsCall() && wanted(e.Site) && e.Site.Line == line }
	var nearest *event.Site
	distance := func(site *event.Site) int { return max(site.Line-line, line-site.Line) }
	for _, site := range s.stoppable(s.processes[rank].CallSites()) {
		if wanted(site.Site) && (nearest == nil || distance(site.Site) < distance(nearest)) {
			nearest = site.Site
		}
	}
	switch {
	case nearest == nil:
		const needsDebug = "lines need a program that was built with -g"
		return at, fmt.Errorf("no MPI call is known in %s; %s", cmp.Or(file, s.File()), needsDebug)
	case nearest.Line != line:
		return at, fmt.Errorf("line %d has no MPI call, and %s; the nearest is at %s", line, onlyAtCalls,
			nearest.Brief())
	}
	at.Label, at.File, at.Line = nearest.String(), nearest.File, line
	return at, nil
}

func (s symbols) Function(rank int, name string) (debug.Place, error) {
	at := debug.Place{Label: "function " + name, Matches: func(e *event.Event) bool {
		if e.Kind == event.AttrCopy || e.Kind == event.AttrDelete {
			return e.Callback == name
		}
		return e.BeginsCall() && e.Site != nil && e.Site.Func == name
	}}
	function, defined := s.processes[rank].Function(name)
	switch {
	case function == nil:
		return at, errs.NoSuch("function", name, defined)
	case !function.Callback && len(s.stoppable(function.Calls)) == 0:
		return at, fmt.Errorf("%s makes no MPI call itself, and %s", name, onlyAtCalls)
	}
	return at, nil
}

func (s symbols) MayName(rank int, name string, keyval bool) (may bool, others []string) {
	variable, _, _ := strings.Cut(name[strings.LastIndexAny(name, ".>")+1:], "[")
	handles := s.processes[rank].Handles(keyval)
	return slices.Contains(handles, variable), handles
}

package native

import (
	"cmp"
	"fmt"
	"path/filepath"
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

func (s symbols) File() string                { return s.argv[0] }
func (s symbols) Source(file string) []string { return s.files.Source(file) }
func (s symbols) EveryLine() bool             { return false }
func (s symbols) Note(rank int) string        { return fmt.Sprint("pid ", s.processes[rank].Pid()) }

func (s symbols) Program(rank int) int { return s.placeOf(rank) }

func (s symbols) StopsAt(c *calls.Call) bool { return c != nil && !c.Silent && !c.ScriptOnly }

func (s symbols) stoppable(sites []debuginfo.CallSite) []debuginfo.CallSite {
	return slices.DeleteFunc(sites, func(site debuginfo.CallSite) bool { return !s.StopsAt(calls.Find(site.Call)) })
}

// lines lists those that have code, function by function. Of Python's, it has the
// files near the program, and one more.
func (s symbols) lines(rank int, file string) (all []debuginfo.Line) {
	p := s.processes[rank]
	for lines := range p.Functions() {
		all = append(all, lines...)
	}
	if p.python == nil {
		return all
	}
	const mostFiles = 1000
	files := append([]string{s.mainFile(rank), file}, s.argv...)
	for _, pattern := range []string{filepath.Join(filepath.Dir(s.mainFile(rank)), "*.py"), "*.py", "*/*.py",
		"*/*/*.py"} {
		found, _ := filepath.Glob(pattern) // the first may be bad
		files = append(files, found...)
	}
	for _, name := range files[:min(len(files), mostFiles)] {
		if isPython := filepath.Ext(name) == ".py" ||
			name == files[0]; isPython && (file == "" || filepath.Base(name) == filepath.Base(file)) {
			all = append(all, p.pythonLines(name)...)
		}
	}
	return all
}

// mainFile is the source of the user's outermost function, or "".
func (s symbols) mainFile(rank int) string {
	for _, a := range slices.Backward(s.processes[rank].traps.whereabouts()) {
		if a.IsOwn() {
			return a.File
		}
	}
	return ""
}

// Line takes a line without a file to be in the one that has main, unless only another has an MPI call there.
func (s symbols) Line(rank int, file string, line int) (debug.Place, error) {
	at := debug.Place{Label: fmt.Sprintf("%s:%d", cmp.Or(file, s.File()), line), Line: line}
	wanted := func(site *event.Site) bool {
		return site != nil && site.Line == line && (file == "" || debug.InFile(site, file))
	}
	at.Calls = func(e *event.Event) bool { return e.BeginsCall() && wanted(e.Site) }
	at.Matches = at.Calls
	for _, call := range s.stoppable(s.processes[rank].CallSites()) {
		if wanted(call.Site) {
			at.Label, at.File = call.String(), call.File
			return at, nil
		}
	}
	file = cmp.Or(file, s.mainFile(rank), s.File())
	var first *debuginfo.Line
	known := false
	for _, l := range s.lines(rank, file) {
		inFile := filepath.Base(l.File) == filepath.Base(file)
		known = known || inFile
		if inFile && l.Line >= line && (first == nil || l.Line < first.Line) {
			first = &l
		}
	}
	switch {
	case !known:
		return at, fmt.Errorf("no line is known in %s; lines need a program that was built with -g", file)
	case first == nil:
		return at, fmt.Errorf("%s has no code at or after line %d", file, line)
	}
	line, at.File, at.Line = first.Line, first.File, first.Line
	at.Label, at.Trap = fmt.Sprintf("%s:%d", at.File, line), &debug.Trap{File: at.File, Line: line}
	at.Matches = func(e *event.Event) bool { return e.Kind == event.Statement && wanted(e.Site) }
	return at, nil
}

// Function is the first line of one. Without lines, it is the function's MPI calls, and its start as a callback.
func (s symbols) Function(rank int, name string) (debug.Place, error) {
	at := debug.Place{Label: "function " + name, Calls: func(e *event.Event) bool {
		if e.Kind == event.AttrCopy || e.Kind == event.AttrDelete {
			return e.Callback == name
		}
		if !e.BeginsCall() || e.Site == nil {
			return false
		}
		return debug.NamesFunction(name, e.Site.Func) ||
			e.Site.Inner != nil && debug.NamesFunction(name, e.Site.Inner.Func)
	}}
	at.Matches = at.Calls
	function, defined := s.processes[rank].Function(name)
	for _, l := range s.lines(rank, "") {
		if debug.NamesFunction(name, l.Function) {
			at.Trap = &debug.Trap{Function: name}
			at.Matches = func(e *event.Event) bool {
				return e.Kind == event.Statement && debug.NamesFunction(name, e.Function)
			}
			return at, nil
		}
		defined = append(defined, l.Function)
	}
	switch {
	case function == nil:
		return at, errs.NoSuch("function", name, defined)
	case !function.Callback && len(s.stoppable(function.Calls)) == 0:
		return at, fmt.Errorf("%s makes no MPI call itself, and has no lines; those need -g", name)
	}
	return at, nil
}

func (s symbols) MayName(rank int, name string, keyval bool) (may bool, others []string) {
	variable, _, _ := strings.Cut(name[strings.LastIndexAny(name, ".>")+1:], "[")
	names := s.processes[rank].Names(keyval)
	return s.processes[rank].python != nil || slices.Contains(names, variable), names
}

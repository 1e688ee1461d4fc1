package debug

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file finds where a breakpoint is to be, and refuses one that could never fire.

// Place is the events that a breakpoint is about. It holds in any run of its program.
type Place struct {
	Label   string
	Matches func(*event.Event) bool
	File    string // if it is a line
	Line    int
	// Trap, if set, is what the target must expect for Matches to have its events.
	// Otherwise, and when the user is stepping by calls, the place is what Calls matches.
	Trap  *Trap
	Calls func(*event.Event) bool

	name    string                           // if not "", the object must be this one
	subject func(*event.Event) *event.Object // finds that
}

// InFile reports whether a site is in a file, however the user has written its folder.
func InFile(site *event.Site, file string) bool {
	return site != nil && filepath.Base(site.File) == filepath.Base(file)
}

// trapped reports whether the current action has, or had, the events for a place.
func (r *run) trapped(p *Place) bool {
	return p.Trap == nil || slices.ContainsFunc(r.current.Stops, func(b *Breakpoint) bool {
		return b.Trap != nil && *b.Trap == *p.Trap
	})
}

func (r *run) isAt(p *Place, e *event.Event) bool {
	if !r.trapped(p) {
		return p.Calls != nil && p.Calls(e)
	}
	if !p.Matches(e) {
		return false
	}
	if p.name == "" {
		return true
	}
	o := p.subject(e)
	if o.String() == p.name || o.Label == p.name {
		return true
	}
	x, err := r.operand(e.Rank, 0, p.name)
	return err == nil && x.Object() == o
}

// lenient lets a saved session set a breakpoint that is never reached.
func (d *Debugger) lenient(p Place, err error) (Place, error) {
	if d.Restoring && p.Matches != nil {
		return p, nil
	}
	return p, err
}

// AtLine takes "" for the program's own file.
func (d *Debugger) AtLine(file string, line int) (Place, error) {
	return d.inProgram(d.run.Target.Line(d.Focus[0], file, line))
}

func (d *Debugger) inProgram(p Place, err error) (Place, error) {
	if d.ByCalls && p.Trap != nil && p.Calls != nil {
		p.Matches, p.Trap = p.Calls, nil
	}
	return d.lenient(p, err)
}

// AtFunction is the start of a function.
func (d *Debugger) AtFunction(name string) (Place, error) {
	return d.inProgram(d.run.Target.Function(d.Focus[0], name))
}

// AtCopy is the copy callbacks of a keyval, or for "" of all.
func (d *Debugger) AtCopy(keyval string) (Place, error) {
	return d.atCallbacks("copy callbacks", event.AttrCopy, keyval)
}

// AtDelete is the same for delete callbacks.
func (d *Debugger) AtDelete(keyval string) (Place, error) {
	return d.atCallbacks("delete callbacks", event.AttrDelete, keyval)
}

func (d *Debugger) atCallbacks(what string, kind event.Kind, keyval string) (Place, error) {
	p := Place{Label: labelOf(what, keyval), name: keyval}
	p.Matches = func(e *event.Event) bool { return e.Kind == kind }
	p.subject = func(e *event.Event) *event.Object { return e.Other }
	return p, d.checkName(d.Focus[0], keyval, true)
}

// AtEpochs is where the epochs of a window change, or for "" of any.
func (d *Debugger) AtEpochs(window string) (Place, error) {
	p := Place{Label: labelOf("epochs", window), name: window}
	p.Matches = func(e *event.Event) bool {
		return e.Kind == event.Opened && e.Epoch != event.FenceEpoch || e.Kind == event.Closed || e.Kind == event.Fenced
	}
	p.subject = func(e *event.Event) *event.Object { return e.Object }
	return p, d.checkName(d.Focus[0], window, false)
}

func labelOf(what, name string) string {
	if name == "" {
		return what
	}
	return what + " of " + name
}

// AtCalls is the MPI calls whose names match a pattern, with their large-count forms and older names.
func (d *Debugger) AtCalls(pattern string) (Place, error) {
	var all []string
	var silent *calls.Call
	names := map[string]bool{}
	for _, c := range calls.All() {
		all = append(all, c.Name)
		switch {
		case !callMatches(pattern, c):
		case d.run.Target.StopsAt(c):
			names[c.Name] = true
		default:
			silent = c
		}
	}
	p := Place{Label: pattern, Matches: func(e *event.Event) bool { return e.BeginsCall() && names[e.Call] }}
	switch {
	case len(names) > 0:
		return p, nil
	case silent != nil:
		return d.lenient(p, fmt.Errorf("%s makes no event, so the debugger cannot stop at it", silent.Name))
	}
	return Place{}, errs.NoSuch("MPI call", pattern, all)
}

func callMatches(pattern string, c *calls.Call) bool {
	plain := strings.TrimSuffix(strings.TrimSuffix(c.Name, "_c"), "_x")
	for _, name := range []string{c.Name, c.Runs, plain} {
		if matches, _ := path.Match(pattern, name); matches { // a bad pattern matches nothing
			return true
		}
	}
	return false
}

// checkName refuses the name of a keyval, or of anything else, that does not exist and never will.
func (d *Debugger) checkName(rank int, name string, keyval bool) error {
	if name == "" || d.Restoring {
		return nil
	}
	_, err := d.Operand(rank, name)
	if err == nil {
		return nil
	}
	if sort, _, numbered := strings.Cut(name, "#"); numbered {
		for each := range event.Sorts {
			if each.String() == sort {
				return nil
			}
		}
		return err
	}
	switch may, others := d.run.Target.MayName(rank, name, keyval); {
	case may:
		return nil
	case others != nil:
		return errs.NoSuch("MPI object or handle", name, others)
	}
	return err
}

// NamesFunction reports whether the user means a function, whose class or namespace may be left out.
func NamesFunction(name, function string) bool {
	function, _, _ = strings.Cut(function, "<")
	return name != "" && (function == name || function == strings.ToLower(name) ||
		strings.HasSuffix(function, "::"+name) ||
		strings.HasSuffix(function, "."+name))
}

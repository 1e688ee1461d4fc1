package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file implements debug.Places.

func (t *target) Source(file string) []string { return t.machine.Source(file) }
func (t *target) EveryLine() bool             { return true }
func (t *target) StopsAt(c *calls.Call) bool  { return !c.Silent }

func (t *target) File() string {
	if len(t.program.Argv) == 0 {
		return ""
	}
	return t.program.Argv[0]
}

// open reports whether code may yet come that has not been compiled.
func (t *target) open() bool { return t.unit == nil || t.machine.loads }

func (t *target) Line(_ int, file string, line int) (at debug.Place, err error) {
	file = cmp.Or(file, t.File(), PromptFile)
	marks := slices.DeleteFunc(slices.Clone(t.machine.statements), func(s statementMark) bool {
		return !debug.InFile(s.site, file)
	})
	i := slices.IndexFunc(marks, func(s statementMark) bool { return s.site.Line >= line })
	switch {
	case i >= 0:
		line = marks[i].site.Line
	case len(marks) > 0:
		return at, fmt.Errorf("%s has no statement at or after line %d", file, line)
	case !t.open():
		err = errs.NoSuch("file", file, []string{t.File()})
	}
	at.Label, at.File, at.Line = fmt.Sprintf("%s:%d", file, line), file, line
	at.Matches = func(e *event.Event) bool {
		return e.Kind == event.Statement && e.Site.Line == line && debug.InFile(e.Site, file)
	}
	return at, err
}

func (t *target) Function(_ int, name string) (debug.Place, error) {
	at := debug.Place{Label: "function " + name}
	at.Matches = func(e *event.Event) bool { return e.Kind == event.Statement && e.Function == name }
	var defined []string
	for _, s := range t.machine.statements {
		if s.opens != "" {
			defined = append(defined, s.opens)
		}
	}
	if t.open() || slices.Contains(defined, name) {
		return at, nil
	}
	return at, errs.NoSuch("function", name, defined)
}

func (t *target) MayName(_ int, name string, keyval bool) (may bool, others []string) {
	if t.unit == nil {
		return keyval, nil
	}
	variable := regexp.MustCompile(`^[\pL\d_]*`).FindString(name)
	return t.open() || strings.Contains(t.program.Source, variable), nil
}

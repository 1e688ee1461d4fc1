package repl

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// This file reads breakpoints and watches.

// BreakAt sets a breakpoint on a line, for the ranks in focus.
func (s *Session) BreakAt(site *event.Site) error {
	place, err := s.Debugger.AtLine(site.File, site.Line)
	if err != nil {
		return err
	}
	return s.set(&debug.Breakpoint{Place: place, Ranks: s.Debugger.Focus}, "break "+site.String())
}

func (s *Session) set(b *debug.Breakpoint, command string) error {
	b.Command = s.address(b.Ranks) + command
	if err := s.Debugger.Set(b); err != nil {
		return err
	}
	s.Screen.Draw(look.SomeBreakpoints(s.Query(), b))
	return nil
}

func setBreakpoint(in input) error {
	where, condition, _ := strings.Cut(in.Text, " if ")
	place, err := parsePlace(in.Debugger, words(where))
	if err != nil {
		return err
	}
	b := &debug.Breakpoint{Place: place, Ranks: in.ranks, Condition: strings.TrimSpace(condition)}
	return in.set(b, "break "+in.Text)
}

func parsePlace(d *debug.Debugger, args []string) (debug.Place, error) {
	if len(args) == 0 || len(args) > 2 {
		return debug.Place{}, errors.New("break needs a place: " +
			"a line, a function, an MPI call, copy [KEYVAL], delete [KEYVAL] or epoch [WIN]")
	}
	switch where, name := args[0], strings.Join(args[1:], ""); {
	case where == "copy":
		return d.AtCopy(name)
	case where == "delete":
		return d.AtDelete(name)
	case where == "epoch":
		return d.AtEpochs(name)
	case name != "":
		return debug.Place{}, fmt.Errorf("%q follows the place; a condition starts with `if`", name)
	case strings.HasPrefix(where, "MPI_") || strings.Contains(where, "*"):
		return d.AtCalls(where)
	case isFunctionName(where):
		return d.AtFunction(where)
	default:
		return parseLine(d, where)
	}
}

func isFunctionName(text string) bool {
	text = strings.NewReplacer("::", "_", ".", "_", "~", "_").Replace(text)
	return identifier(text) == text && (text[0] < '0' || text[0] > '9')
}

// parseLine reads LINE or FILE:LINE.
func parseLine(d *debug.Debugger, where string) (debug.Place, error) {
	colon := strings.LastIndexByte(where, ':')
	line, err := strconv.Atoi(where[colon+1:])
	if err != nil || line < 1 {
		return debug.Place{}, fmt.Errorf("%q is not a line, a function or an MPI call", where)
	}
	return d.AtLine(where[:max(0, colon)], line)
}

func setWatch(in input) error {
	if in.Text == "" {
		return errors.New("watch needs something to watch: " +
			"OBJECT, OBJECT KEYVAL, a block, BUFFER[FROM:TO] or an expression")
	}
	b := &debug.Breakpoint{Place: debug.Place{Label: in.Text}, Ranks: in.ranks, Watch: parseWatch(in)}
	return in.set(b, "watch "+in.Text)
}

func parseWatch(in input) *debug.Watch {
	if args := words(in.Text); len(args) == 2 {
		return &debug.Watch{Operand: args[0], Keyval: args[1]}
	}
	m := regexp.MustCompile(`^(.+)\[(\d+)(?::(\d+))?\]$`).FindStringSubmatch(in.Text)
	if m == nil {
		return &debug.Watch{Operand: in.Text}
	}
	if x, err := in.Debugger.Operand(in.ranks[0], m[1]); err == nil && x.Contents() == nil &&
		x.Object() == nil && !x.Null {
		return &debug.Watch{Operand: in.Text} // an item of a list
	}
	from, _ := strconv.Atoi(m[2])
	to, _ := strconv.Atoi(cmp.Or(m[3], strconv.Itoa(from+1)))
	return &debug.Watch{Operand: m[1], Cells: &debug.Range{From: from, To: to}}
}

func clearBreakpoints(in input) error {
	all := in.Debugger.Breakpoints()
	switch {
	case in.Text == "all":
		in.Text = ""
	case in.Text == "" && in.sourcing == 0 && !in.Sandbox: // whoever types that may mean the screen
		return errors.New("write `clear all` for every breakpoint, or `clear NUMBER` for one; Ctrl-L clears the screen")
	}
	var named []*debug.Breakpoint
	for _, word := range words(in.Text) {
		i := slices.IndexFunc(all, func(b *debug.Breakpoint) bool { return strconv.Itoa(b.Number) == word })
		if i < 0 {
			return fmt.Errorf("there is no breakpoint %s; `breakpoints` lists them", word)
		}
		named = append(named, all[i])
	}
	if in.Text == "" {
		named = all
	}
	in.Debugger.Clear(named)
	in.Screen.Draw(viz.Text(viz.Dim, "cleared "+event.Plural(len(all)-len(in.Debugger.Breakpoints()), "breakpoint")))
	return nil
}

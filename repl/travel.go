package repl

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// This file has the Move commands. Fronts with keys of their own call the methods.

var moveNames = [...]string{debug.Step: "step", debug.Next: "next", debug.Finish: "finish", debug.Continue: "continue"}

// Move lets some ranks go on.
func (s *Session) Move(how debug.Move, ranks event.Ranks) error {
	before := look.NoteVariables(s.Debugger, ranks)
	a, reason, err := s.Debugger.Move(how, ranks)
	switch {
	case errors.Is(err, debug.ErrEnded):
		return fmt.Errorf("%w; `back` and `rewind` go into its past, and `restart` runs it again", err)
	case errors.Is(err, debug.ErrNotStopped):
		return fmt.Errorf("%w; step into a statement, as in `step MPI_Comm_dup(comm)`", err)
	case a == nil:
		return s.arrive(reason, err)
	}
	s.report(a, before)
	return nil
}

// arrive says where a journey has ended, unless it has failed.
func (s *Session) arrive(why debug.Reason, err error) error {
	s.Screen.Progress("")
	if err == nil {
		s.Screen.Draw(look.Arrival(s.Query(), why))
	}
	return err
}

// Back undoes a step.
func (s *Session) Back(ranks event.Ranks) error {
	return s.arrive(debug.Reason{}, s.Debugger.Back(ranks))
}

// Rewind goes back to a breakpoint.
func (s *Session) Rewind(ranks event.Ranks) error { return s.arrive(s.Debugger.Rewind(ranks)) }

// Goto goes to an event.
func (s *Session) Goto(n int) error { return s.arrive(debug.Reason{}, s.Debugger.Goto(n)) }

// Undo takes back a statement.
func (s *Session) Undo() error {
	a, err := s.Debugger.Undo()
	s.Screen.Progress("")
	if err != nil {
		return err
	}
	if a == nil {
		return errors.New("no statement has been typed; `back` undoes a step")
	}
	text, _, _ := strings.Cut(spell(a, s.Debugger.Size()), "\n")
	s.Screen.Draw(append(viz.Text(viz.Dim, "undone: "+text).Cut(s.Screen.Width()), look.Positions(s.Query())...))
	return nil
}

// Restart reads the program again, and starts it.
func (s *Session) Restart() error {
	if !s.Debugger.HasProgram() {
		s.Screen.Draw(viz.Text(viz.Dim, "a new world of "+event.Plural(s.Debugger.Size(), "rank")))
		return s.start(s.program)
	}
	var diagnostics strings.Builder
	p, err := Load(s.program.Argv, &diagnostics)
	if diagnostics.Len() > 0 {
		s.Screen.Complain(viz.Text(viz.Plain, diagnostics.String()))
	}
	if err != nil {
		return err
	}
	return s.start(p)
}

// Climb selects a frame so many levels further out, or in.
func (s *Session) Climb(ranks event.Ranks, levels int) error {
	d, q := s.Debugger, s.Query()
	if err := d.Climb(ranks[0], levels); err != nil {
		return err
	}
	q.Ranks = ranks
	p, err := look.Where(q)
	if site := d.Frames(ranks[0])[d.Frame].Site; site != nil && site.Source != "" {
		p.Add(viz.SourceLine(site.Line, site.Source, viz.Plain).Cut(q.Columns)...)
	}
	return s.show(p, err)
}

// warnOfChange comes before an action that makes a different future.
func (s *Session) warnOfChange() {
	d := s.Debugger
	if !d.InPast() {
		return
	}
	text := fmt.Sprintf("this changes the past: what came after event %d, up to %d, is dropped", d.Now(), d.Last())
	if n := d.StatementsAhead(); n > 0 {
		text += ", with " + event.Plural(n, "statement")
	}
	s.Screen.Draw(viz.Text(viz.Warn, text).Wrap(s.Screen.Width(), 2))
}

// repeatedly does something as often as a line's argument says, and once without one.
func repeatedly(in input, once func() error) error {
	n, err := strconv.Atoi(cmp.Or(in.Text, "1"))
	if err != nil {
		return errors.New("this command takes a number of steps, or no argument")
	}
	for ; n > 0 && err == nil && !in.Interrupt.Load(); n-- {
		err = once()
	}
	return err
}

func move(how debug.Move) func(input) error {
	return func(in input) error {
		_, notNumber := strconv.Atoi(in.Text)
		switch {
		case in.Text != "" && how != debug.Step && how != debug.Next:
			return errors.New("this command takes no argument")
		case in.Text != "" && notNumber != nil:
			return statement(in, how)
		}
		return repeatedly(in, func() error { return in.Move(how, in.ranks) })
	}
}

func back(in input) error { return repeatedly(in, func() error { return in.Back(in.ranks) }) }

func rewind(in input) error { return repeatedly(in, func() error { return in.Rewind(in.ranks) }) }

func goTo(in input) error {
	last := in.Debugger.Last()
	n, _ := strconv.Atoi(strings.ReplaceAll(in.Text, ",", ""))
	if in.Text == "end" {
		n = last
	}
	if n < 1 || n > last {
		const sources = "`timeline`, `history` and `findings` give them"
		return fmt.Errorf("goto takes the number of an event, 1 to %d, or `end`; %s", last, sources)
	}
	return in.Goto(n)
}

func cancel(in input) error {
	d := in.Debugger
	stuck := d.Cancellable(in.ranks)
	if len(stuck) == 0 {
		return errors.New("no rank of a script is in a call that could be cancelled")
	}
	in.warnOfChange()
	in.report(d.Cancel(stuck), nil)
	in.Screen.Draw(look.Tagged(d, stuck, viz.Text(viz.Dim, "cancelled")))
	return nil
}

func climb(direction int) func(input) error {
	return func(in input) error {
		n, err := strconv.Atoi(cmp.Or(in.Text, "1"))
		if err != nil || n < 0 {
			return errors.New("up and down take a number of frames")
		}
		return in.Climb(in.ranks, direction*n)
	}
}

func setHalt(in input) error {
	what, digits, _ := strings.Cut(in.Text, " ")
	n, _ := strconv.Atoi(digits)
	switch {
	case n > 0 && what == "event":
		in.Debugger.HaltNext(debug.Halt{Event: n})
	case n > 0 && what == "turn":
		in.Debugger.HaltNext(debug.Halt{Turn: n})
	default:
		return errors.New("write `halt event N` or `halt turn N`")
	}
	return nil
}

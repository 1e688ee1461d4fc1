package repl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// input is a line, without its ranks and its command's name.
type input struct {
	ranks   event.Ranks
	text    string
	file    string
	line    int
	columns int
	// What a picture highlights, in the full-screen view.
	touched func(object, keyval *event.Object) bool
}

// The groups of commands.
const (
	look   = "Look"
	motion = "Move"
	stop   = "Stop"
	work   = "Work"
)

// Command is a row of the table of commands.
type Command struct {
	Name, Group string
	Short       []string // its abbreviations
	Args, Help  string

	draw    func(*Session, input) (viz.Picture, error) // if it only looks
	run     func(*Session, input) error
	repeats bool // on an empty line
}

// Commands returns the table of commands.
func Commands() []*Command {
	looks := func(group, name, args, help string, draw func(*Session, input) (viz.Picture, error), short ...string) *Command {
		return &Command{Name: name, Group: group, Args: args, Help: help, draw: draw, Short: short}
	}
	does := func(group, name, args, help string, run func(*Session, input) error, short ...string) *Command {
		return &Command{Name: name, Group: group, Args: args, Help: help, run: run, Short: short}
	}
	moves := func(name, args, help string, run func(*Session, input) error, short ...string) *Command {
		return &Command{Name: name, Group: motion, Args: args, Help: help, run: run, Short: short, repeats: true}
	}
	return []*Command{
		looks(look, "show", "X [count=N] [grid=RxC] [tree|typemap|plan]", "Draws a datatype, buffer, window, communicator, keyval or block, or any other value.", (*Session).show, "p"),
		looks(look, "compare", "A B", "Says whether two datatypes' signatures match. 3*A is three of A.", (*Session).compare),
		looks(look, "attrs", "[X]", "Draws the attributes of every object, or of one.", (*Session).attrs),
		looks(look, "keyvals", "", "Lists the keyvals, with their callbacks.", perRank(viz.Keyvals)),
		looks(look, "objects", "", "Lists what is alive, by the line that made it.", perRank(viz.Objects)),
		looks(look, "history", "X", "Lists the life of an object or a heap block.", (*Session).history),
		looks(look, "why", "X [KEYVAL]", "Says what keeps an object alive, or why it has or lacks an attribute.", (*Session).why),
		looks(look, "ranks", "", "Says what each rank is doing.", (*Session).ranks),
		looks(look, "epochs", "", "Lists each rank's epochs, and who holds or awaits its lock.", (*Session).epochs),
		looks(look, "pending", "", "Lists unfinished transfers, and the call that will complete each.", (*Session).pending),
		looks(look, "transfer", "[EVENT]", "Draws which values the last transfer, message or collective moved.", (*Session).transfer),
		looks(look, "timeline", "", "Draws epochs, transfers and messages, one lane a rank.", (*Session).timeline),
		looks(look, "findings", "", "Repeats the findings so far, with their events.", (*Session).findings),

		moves("step", "[STATEMENT]", "Goes to the next statement, callback, completed transfer or granted lock.", moveCommand(step), "s"),
		moves("next", "", "Goes to the next statement, over calls.", moveCommand(next), "n"),
		moves("finish", "", "Goes out of the current function, callback or call.", moveCommand(finish), "fin", "stepout"),
		moves("continue", "", "Runs all ranks to a breakpoint, a watch, an error or the end.", moveCommand(proceed), "c", "cont", "run", "r"),
		moves("back", "", "Undoes one step.", (*Session).back, "rs"),
		moves("rewind", "", "Runs backwards to the previous breakpoint or watch.", (*Session).rewind, "rw", "rc"),
		does(motion, "goto", "EVENT", "Goes to an event that a timeline, history or finding numbers, or to `end`.", (*Session).goTo),
		does(motion, "undo", "", "Takes back the last statement that was typed, on all ranks.", (*Session).undo),
		does(motion, "cancel", "", "Takes ranks out of the call or statement that they are in.", (*Session).cancel),
		does(motion, "restart", "", "Starts again, with the file as it is now and the same breakpoints.", (*Session).restart),

		does(stop, "break", "WHERE [if CONDITION]", "Stops at a line, a function, an MPI call (MPI_Win_*), copy [KEYVAL], delete [KEYVAL] or epoch [WIN].", (*Session).setBreakpoint, "b"),
		does(stop, "watch", "X", "Stops when something changes: OBJECT KEYVAL, an object's references, a block, WIN[FROM:TO], a buffer or an expression.", (*Session).setWatch),
		looks(stop, "breakpoints", "", "Lists the breakpoints and watches.", func(s *Session, _ input) (viz.Picture, error) { return s.listStops(s.breakpoints), nil }, "bp"),
		does(stop, "clear", "[NUMBER...]", "Removes those breakpoints and watches, or all.", (*Session).clear),
		looks(stop, "where", "", "Draws the stack, through MPI calls and their callbacks.", (*Session).where, "bt"),
		does(stop, "up", "[N]", "Selects the caller's frame.", climb(1)),
		does(stop, "down", "[N]", "Selects the callee's frame.", climb(-1)),
		looks(stop, "list", "[LINE]", "Shows the source, with each rank's position.", (*Session).list, "l"),
		looks(stop, "locals", "", "Lists the selected frame's variables.", (*Session).locals),

		does(work, "focus", "RANKS", "Makes later lines apply to those ranks, such as 0, 1-3,7 or all.", (*Session).setFocus),
		does(work, "trace", "on|off", "Shows or hides the callbacks and fences under each statement.", (*Session).setTrace),
		does(work, "source", "FILE", "Runs a file's lines as if they were typed.", (*Session).source),
		does(work, "save", "FILE [--force]", "Writes what was typed, so that `source` rebuilds this state.", (*Session).save),
		does(work, "export", "svg FILE COMMAND | c TYPE", "Saves a command's picture as a figure, or prints C that builds a type.", (*Session).export),
		does(work, "halt", "event|turn N", "Cuts the next statement or move short. `save` writes it for Ctrl-C and `goto`.", (*Session).setHalt),
		does(work, "tui", "", "Switches to the full-screen view.", (*Session).fullScreen),
		looks(work, "help", "[NAME]", "Lists the commands, or describes a command, call, builtin or constant.", (*Session).help, "h", "?"),
		looks(work, "explain", "KIND", "Teaches the rule behind a kind of finding.", (*Session).explain),
		does(work, "quit", "", "Finalizes MPI and leaves.", func(s *Session, _ input) error { s.Quit = true; return nil }, "q", "exit"),
	}
}

func commandNames() (names []string) {
	for _, c := range Commands() {
		names = append(names, c.Name)
	}
	return names
}

func findCommand(word string) (c *Command, abbreviated bool) {
	for _, c := range Commands() {
		if c.Name == word || slices.Contains(c.Short, word) {
			return c, c.Name != word
		}
	}
	return nil, false
}

func (s *Session) isVariable(name string) bool {
	return slices.ContainsFunc(s.focus[:min(len(s.focus), 64)], func(rank int) bool {
		return slices.ContainsFunc(s.visible(rank), func(v script.Variable) bool { return v.Name == name })
	})
}

// parseCommand returns the command that a line is and its arguments, or nil and the line.
func (s *Session) parseCommand(line string) (*Command, string, error) {
	text, forced := strings.CutPrefix(line, ":")
	word := identifier(text)
	if strings.HasPrefix(text, "?") {
		word = "?"
	}
	c, abbreviated := findCommand(word)
	after := text[len(word):]
	rest := strings.TrimSpace(after)
	operator := strings.TrimLeft(rest, "+-*/%&|^<>")
	switch {
	case forced && c == nil:
		return nil, "", unknown("command", word, commandNames())
	case forced:
	case c == nil, after != "" && strings.ContainsAny(after[:1], "([."), strings.HasPrefix(rest, ","), strings.HasPrefix(operator, "="),
		abbreviated && s.isVariable(word):
		return nil, line, nil
	}
	if c.Name != "step" && c.Name != "next" {
		rest = strings.Join(words(rest), " ") // without a comment
	}
	if rest != "" && c.Args == "" && !c.repeats {
		return nil, "", fmt.Errorf("%s takes no argument", c.Name)
	}
	return c, rest, nil
}

// misspeltCommand improves the syntax error of a line that was meant as a command.
func (s *Session) misspeltCommand(line string, err error) error {
	word := identifier(line)
	bad, _ := errors.AsType[script.SourceError](err)
	if !strings.HasPrefix(line[len(word):], " ") || bad.Fix != "" || s.isVariable(word) || len(word) < 3 || identifier(strings.TrimSpace(line[len(word):])) == "" {
		return err
	}
	if word == "print" {
		return errors.New("print is a function: write print(x), or just x")
	}
	if near := script.Nearest(word, commandNames()); near != "" && !slices.Contains([]string{"def", "for", "while", "not", "elif", "else"}, word) {
		return unknown("command", word, []string{near})
	}
	return err
}

func (s *Session) setFocus(in input) error {
	if in.text != "" {
		ranks, err := parseRanks(in.text, s.Size())
		if err != nil {
			return err
		}
		s.focus, s.frame = ranks, 0
		return nil
	}
	s.Screen.Draw(viz.Text(viz.Plain, "the focus is on "+s.focus.Phrase()))
	return nil
}

func (s *Session) setTrace(in input) error {
	if in.text != "on" && in.text != "off" {
		return errors.New("write `trace on` or `trace off`")
	}
	s.trace = in.text == "on"
	return nil
}

func (s *Session) fullScreen(input) error {
	if c, ok := s.Screen.(interface{ Interactive() bool }); !ok || !c.Interactive() || s.sourcing > 0 {
		return errors.New("the full-screen view needs a terminal")
	}
	s.FullScreen = true
	return nil
}

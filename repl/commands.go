package repl

import (
	"errors"
	"slices"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// The groups of commands.
const (
	looking  = "Look"
	moving   = "Move"
	stopping = "Stop"
	working  = "Work"
)

// Command is a row of the table of commands.
type Command struct {
	Name, Group string
	Short       []string // its abbreviations
	Args, Help  string

	draw             func(look.Query) (viz.Picture, error) // if it only looks
	run              func(input) error
	repeats          bool // on an empty line
	takesStatement   bool
	yieldsToVariable bool // as an abbreviation does
}

// Commands returns the table of commands.
func Commands() []*Command {
	return []*Command{
		{
			Name: "show", Group: looking, Short: []string{"p"}, draw: look.Show,
			Args: "X [count=N] [grid=RxC] [on=COMM] [tree|typemap|plan]",
			Help: "Draws a datatype, buffer, window, communicator, keyval or block, or any other value.",
		},
		{
			Name: "compare", Group: looking, draw: look.Compare, Args: "A B",
			Help: "Says whether two datatypes' signatures match. 3*A is three of A.",
		},
		{
			Name: "attrs", Group: looking, draw: look.Attrs, Args: "[X]",
			Help: "Draws the attributes of every object, or of one.",
		},
		{
			Name: "keyvals", Group: looking, draw: look.Keyvals,
			Help: "Lists the keyvals, with their callbacks.",
		},
		{
			Name: "objects", Group: looking, draw: look.Objects,
			Help: "Lists what is alive, by the line that made it.",
		},
		{
			Name: "history", Group: looking, draw: look.History, Args: "X",
			Help: "Lists the life of an object or a heap block.",
		},
		{
			Name: "why", Group: looking, draw: look.Why, Args: "X [KEYVAL]",
			Help: "Says what keeps an object alive, or why it has or lacks an attribute.",
		},
		{
			Name: "graph", Group: looking, draw: look.Graph, Args: "[X]", yieldsToVariable: true,
			Help: "Draws what holds what: objects, keyvals, attribute values and the handles in those.",
		},
		{
			Name: "ranks", Group: looking, draw: look.Ranks,
			Help: "Says what each rank is doing.",
		},
		{
			Name: "epochs", Group: looking, draw: look.Epochs,
			Help: "Lists each rank's epochs, and who holds or awaits its lock.",
		},
		{
			Name: "pending", Group: looking, draw: look.Pending,
			Help: "Lists unfinished transfers, and the call that will complete each.",
		},
		{
			Name: "transfer", Group: looking, draw: look.Transfer, Args: "[EVENT]",
			Help: "Draws which values the last transfer, message or collective moved.",
		},
		{
			Name: "timeline", Group: looking, draw: look.Timeline, Args: "[FIRST [LAST]]",
			Help: "Draws epochs, transfers, messages and waiting, one lane a rank.",
		},
		{
			Name: "findings", Group: looking, draw: look.Findings,
			Help: "Repeats the findings so far, with their events.",
		},
		{
			Name: "step", Group: moving, Short: []string{"s"}, run: move(debug.Step), repeats: true,
			Args: "[STATEMENT]", takesStatement: true,
			Help: "Goes to the next statement, callback, completed transfer or granted lock.",
		},
		{
			Name: "next", Group: moving, Short: []string{"n"}, run: move(debug.Next), repeats: true,
			takesStatement: true,
			Help:           "Goes to the next statement, over calls.",
		},
		{
			Name: "finish", Group: moving, Short: []string{"fin", "stepout"}, run: move(debug.Finish), repeats: true,
			Help: "Goes out of the current function, callback or call.",
		},
		{
			Name: "continue", Group: moving, Short: []string{"c", "cont", "run", "r"}, run: move(debug.Continue),
			repeats: true,
			Help:    "Runs all ranks to a breakpoint, a watch, an error or the end.",
		},
		{
			Name: "back", Group: moving, Short: []string{"rs"}, run: back, repeats: true,
			Help: "Undoes one step.",
		},
		{
			Name: "rewind", Group: moving, Short: []string{"rw", "rc"}, run: rewind, repeats: true,
			Help: "Runs backwards to the previous breakpoint or watch.",
		},
		{
			Name: "goto", Group: moving, run: goTo, Args: "EVENT",
			Help: "Goes to an event that a timeline, history or finding numbers, or to `end`.",
		},
		{
			Name: "undo", Group: moving, run: input.Undo,
			Help: "Takes back the last statement that was typed, on all ranks.",
		},
		{
			Name: "cancel", Group: moving, run: cancel,
			Help: "Takes ranks out of the call or statement that they are in.",
		},
		{
			Name: "restart", Group: moving, run: input.Restart,
			Help: "Starts again, with the file as it is now and the same breakpoints.",
		},
		{
			Name: "stepping", Group: moving, run: setStepping, Args: "lines|calls",
			Help: "Makes the steps of a compiled or Python program its lines, or its MPI calls.",
		},
		{
			Name: "break", Group: stopping, Short: []string{"b"}, run: setBreakpoint, Args: "WHERE [if CONDITION]",
			Help: "Stops at a line, a function, an MPI call (MPI_Win_*), copy [KEYVAL], delete " +
				"[KEYVAL] or epoch [WIN].",
		},
		{
			Name: "watch", Group: stopping, run: setWatch, Args: "X",
			Help: "Stops when something changes: OBJECT KEYVAL, an object's references, a block, " +
				"WIN[FROM:TO], a buffer or an expression.",
		},
		{
			Name: "breakpoints", Group: stopping, Short: []string{"bp"}, draw: look.Breakpoints,
			Help: "Lists the breakpoints and watches.",
		},
		{
			Name: "clear", Group: stopping, run: clearBreakpoints, Args: "NUMBER... | all",
			Help: "Removes those breakpoints and watches, or all.",
		},
		{
			Name: "where", Group: stopping, Short: []string{"bt"}, draw: look.Where,
			Help: "Draws the stack, through MPI calls and their callbacks.",
		},
		{
			Name: "up", Group: stopping, run: climb(1), Args: "[N]",
			Help: "Selects the caller's frame.",
		},
		{
			Name: "down", Group: stopping, run: climb(-1), Args: "[N]",
			Help: "Selects the callee's frame.",
		},
		{
			Name: "list", Group: stopping, Short: []string{"l"}, draw: look.List, Args: "[LINE]",
			Help: "Shows the source, with each rank's position.",
		},
		{
			Name: "locals", Group: stopping, Short: []string{"vars"}, draw: look.Locals,
			Help: "Lists the selected frame's variables.",
		},
		{
			Name: "focus", Group: working, run: setFocus, Args: "RANKS",
			Help: "Makes later lines apply to those ranks, such as 0, 1-3,7 or all.",
		},
		{
			Name: "trace", Group: working, run: setTrace, Args: "on|off",
			Help: "Shows or hides the callbacks and fences under each statement.",
		},
		{
			Name: "source", Group: working, run: source, Args: "FILE",
			Help: "Runs a file's lines as if they were typed.",
		},
		{
			Name: "save", Group: working, run: save, Args: "FILE [--force]",
			Help: "Writes what was typed, so that `source` rebuilds this state.",
		},
		{
			Name: "export", Group: working, run: export, Args: "svg FILE COMMAND | c TYPE",
			Help: "Saves a command's picture as a figure, or prints C that builds a type.",
		},
		{
			Name: "halt", Group: working, run: setHalt, Args: "event|turn N",
			Help: "Cuts the next statement or move short. `save` writes it for Ctrl-C and `goto`.",
		},
		{
			Name: "tui", Group: working, run: fullScreen,
			Help: "Switches to the full-screen view.",
		},
		{
			Name: "help", Group: working, Short: []string{"h", "?", "man"}, draw: help, Args: "[NAME]",
			Help: "Lists the commands, or describes a command, call, builtin or constant.",
		},
		{
			Name: "explain", Group: working, draw: explain, Args: "KIND",
			Help: "Teaches the rule behind a kind of finding.",
		},
		{
			Name: "quit", Group: working, Short: []string{"q", "exit"}, run: quit,
			Help: "Finalizes MPI and leaves.",
		},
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

func setFocus(in input) error {
	d := in.Debugger
	if in.Text == "" {
		in.Screen.Draw(viz.Text(viz.Plain, "the focus is on "+d.Focus.Phrase()))
		return nil
	}
	ranks, err := parseRanks(in.Text, d.Size())
	if err == nil {
		d.SetFocus(ranks)
	}
	return err
}

func setTrace(in input) error {
	if in.Text != "on" && in.Text != "off" {
		return errors.New("write `trace on` or `trace off`")
	}
	in.Debugger.Tracing = in.Text == "on"
	return nil
}

func setStepping(in input) error {
	if in.Text != "lines" && in.Text != "calls" {
		return errors.New("write `stepping lines` or `stepping calls`")
	}
	in.Debugger.ByCalls = in.Text == "calls"
	return nil
}

func fullScreen(in input) error {
	if c, ok := in.Screen.(interface{ Interactive() bool }); !ok || !c.Interactive() || in.sourcing > 0 {
		return errors.New("the full-screen view needs a terminal")
	}
	in.FullScreen = true
	return nil
}

func quit(in input) error {
	in.Quit = true
	return nil
}

package repl

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// This file reads a line, as a command or as a statement.

// input is a line, without its ranks and its command's name.
type input struct {
	*Session
	debug.Input
	ranks event.Ranks
}

func (in input) query() look.Query {
	q := in.Query()
	q.Ranks, q.Args = in.ranks, words(in.Text)
	return q
}

// Prompt returns the text before the cursor.
func (s *Session) Prompt() string {
	if d := s.Debugger; len(d.Focus) < d.Size() {
		return "mpish@" + d.Focus.Brief() + "> "
	}
	return "mpish> "
}

// Execute runs one whole statement, block or command, and reports whether it went well.
func (s *Session) Execute(text string) bool {
	line := s.line
	if strings.TrimSpace(text) != "" {
		s.line += strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	}
	return s.execute(Chunk{text, line}, script.PromptFile)
}

// Repeat runs the last step again, for an empty line.
func (s *Session) Repeat() { s.execute(Chunk{s.repeat, s.line}, script.PromptFile) }

// Source runs the lines of a file or a pipe.
func (s *Session) Source(file string, lines iter.Seq[string]) {
	var reader Reader
	s.sourcing++
	defer func() { s.sourcing-- }()
	run := func(chunks []Chunk) bool {
		for _, c := range chunks {
			s.execute(c, file)
			if s.Quit || s.Interrupt.Load() {
				return false
			}
		}
		return true
	}
	for line := range lines {
		if !run(reader.Feed(line, false)) {
			return
		}
	}
	run(reader.Flush())
}

func (s *Session) execute(c Chunk, file string) bool {
	if text := strings.TrimSpace(c.Text); text == "" || text[0] == '#' && !strings.Contains(text, "\n") {
		return true
	}
	return s.Do(func() error {
		in, command, err := s.parse(c.Text)
		in.File, in.Line, s.repeat = file, c.Line, ""
		switch {
		case err != nil:
			return err
		case command == nil:
			return statement(in, debug.NoMove)
		case command.repeats:
			s.repeat = s.address(in.ranks) + ":" + command.Name
		}
		if command.draw == nil {
			return command.run(in)
		}
		return s.show(command.draw(in.query()))
	})
}

func (s *Session) show(p viz.Picture, err error) error {
	if err == nil {
		s.Screen.Draw(p)
	}
	return err
}

// picture returns that of a command that only looks.
func (s *Session) picture(line string, columns int, figure bool) (viz.Picture, error) {
	in, command, err := s.parse(line)
	if err != nil {
		return nil, err
	}
	if command == nil || command.draw == nil {
		return nil, fmt.Errorf("`%s` does not draw a picture", line)
	}
	q := in.query()
	q.Columns, q.Figure = columns, figure
	return command.draw(q)
}

// address returns the prefix that makes a line apply to some ranks whatever the focus is.
func (s *Session) address(ranks event.Ranks) string {
	if d := s.Debugger; len(ranks) == d.Size() && len(d.Focus) == d.Size() {
		return ""
	}
	return "@" + ranks.String() + " "
}

// parse splits a line into its ranks, its command if it is one, and the rest.
func (s *Session) parse(text string) (in input, command *Command, err error) {
	in, text = input{Session: s, ranks: s.Debugger.Focus}, strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(text, "@"); ok {
		spec := rest[:strings.IndexAny(rest+" ", " \t")]
		in.ranks, err = parseRanks(spec, s.Debugger.Size())
		if err != nil {
			return in, nil, err
		}
		text = strings.TrimSpace(rest[len(spec):])
		if text == "" {
			return in, nil, fmt.Errorf("@%s needs a statement or a command after it; `focus %[1]s` keeps those ranks",
				spec)
		}
	}
	command, in.Text, err = parseCommand(s.Debugger, text)
	return in, command, err
}

func isVariable(d *debug.Debugger, name string) bool {
	const most = 64 // ranks that are asked
	return d.TakesStatements() && slices.ContainsFunc(d.Focus[:min(len(d.Focus), most)], func(rank int) bool {
		return slices.ContainsFunc(d.Visible(rank), func(v debug.Variable) bool { return v.Name == name })
	})
}

// parseCommand returns the command that a line is and its arguments, or nil and the line.
func parseCommand(d *debug.Debugger, line string) (*Command, string, error) {
	text, forced := strings.CutPrefix(asHelp(d, line), ":")
	word := identifier(text)
	if strings.HasPrefix(text, "?") {
		word = "?"
	}
	c, abbreviated := findCommand(word)
	switch {
	case forced && c == nil:
		return nil, "", errs.NoSuch("command", word, commandNames())
	case forced:
	case c == nil, continuesStatement(text[len(word):]), (abbreviated || c.yieldsToVariable && text == word) &&
		isVariable(d, word):
		return nil, line, nil
	}
	rest := strings.TrimSpace(text[len(word):])
	if !c.takesStatement {
		rest = strings.Join(words(rest), " ") // without a comment
	}
	if rest != "" && c.Args == "" && !c.repeats {
		return nil, "", fmt.Errorf("%s takes no argument", c.Name)
	}
	return c, rest, nil
}

// asHelp turns NAME? and help(NAME) into the command, and leaves other lines as they are.
func asHelp(d *debug.Debugger, line string) string {
	word := identifier(line)
	switch rest := line[len(word):]; {
	case word != "" && rest != "" && strings.Trim(rest, "?") == "":
		return ":help " + word
	case word == "help" && strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") && !isVariable(d, word):
		return ":help " + strings.Trim(rest, `()"' `)
	}
	return line
}

// continuesStatement reports whether what follows a word makes it a variable or a function, whatever its name.
func continuesStatement(after string) bool {
	rest := strings.TrimSpace(after)
	assigns := strings.HasPrefix(rest, ",") || strings.HasPrefix(strings.TrimLeft(rest, "+-*/%&|^<>"), "=")
	return assigns || strings.IndexAny(after, "([.") == 0
}

// statement runs typed source, as far as a move goes.
func statement(in input, how debug.Move) error {
	d := in.Debugger
	compiled, err := d.Compile(in.Input)
	if errors.Is(err, debug.ErrNoStatements) {
		if in.program.recording != nil {
			return fmt.Errorf("%w; `help` lists them", err)
		}
		return fmt.Errorf("%w; `help` lists them, and `ranks` gives process ids for gdb", err)
	} else if err != nil {
		return misspeltCommand(d, in.Text, err)
	}
	var before look.Variables
	if how == debug.NoMove {
		if looked, err := d.Look(in.ranks, compiled); looked {
			in.output.flush()
			return err
		}
	} else {
		before = look.NoteVariables(d, in.ranks)
	}
	in.warnOfChange()
	in.report(d.Execute(in.ranks, in.Input, how), before)
	return nil
}

// misspeltCommand improves the syntax error of a line that was meant as a command.
func misspeltCommand(d *debug.Debugger, line string, err error) error {
	word := identifier(line)
	rest, spaced := strings.CutPrefix(line[len(word):], " ")
	twoWords := spaced && len(word) >= 3 && identifier(strings.TrimSpace(rest)) != ""
	bad, _ := errors.AsType[script.SourceError](err)
	keyword := slices.Contains([]string{"def", "for", "while", "not", "elif", "else"}, word)
	switch {
	case !twoWords || bad.Foreign || keyword || isVariable(d, word):
	case word == "print":
		return errors.New("print is a function: write print(x), or just x")
	case errs.Nearest(word, commandNames()) != "":
		return errs.NoSuch("command", word, commandNames())
	}
	return err
}

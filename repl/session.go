// Package repl is mpish's session: a world, the journal that made it, and the
// table of commands. The prompt, the full-screen view and lessons are thin
// fronts on a Session. Batch runs a program without one.
//
// Whatever moves a world is an action, and a world is a function of its actions.
// So going back is making a new world and replaying fewer of them.
package repl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// Screen is where a front shows a session.
type Screen interface {
	Width() int
	// Draw shows output and pictures, and Complain findings and errors.
	Draw(viz.Picture)
	Complain(viz.Picture)
	Progress(text string)
}

// Consoles is the Screen of standard output and standard error.
type Consoles struct {
	*Console
	Err *Console
}

// Complain implements Screen.
func (c Consoles) Complain(p viz.Picture) {
	c.Progress("")
	c.Err.Draw(p)
}

// Capture is a Screen that keeps what it is shown.
type Capture struct {
	Columns int
	Picture viz.Picture
}

// Width implements Screen.
func (c *Capture) Width() int { return c.Columns }

// Draw implements Screen.
func (c *Capture) Draw(p viz.Picture) { c.Picture.Join(p) }

// Complain implements Screen.
func (c *Capture) Complain(p viz.Picture) { c.Picture.Join(p.Wrap(c.Columns, 2)) }

// Progress implements Screen.
func (*Capture) Progress(string) {}

// Session is one user's world.
type Session struct {
	Options
	Screen Screen
	// Sandbox refuses the commands that touch files, for text that someone else wrote.
	Sandbox bool
	// Quit and FullScreen are set by the commands that ask a front for them.
	Quit, FullScreen bool

	program *Program // nil at a plain prompt
	files   map[string][]byte
	run     *run
	journal []*action // done, and undone by going back
	printed []int     // by rank: so much output has been shown
	past    past      // of a program that cannot be replayed

	focus       event.Ranks
	frame       int // counted from the innermost
	trace       bool
	breakpoints []*breakpoint
	numbered    int    // so many breakpoints have been set
	halt        action // what `halt` has set for the next action
	repeat      string
	line        int
	sourcing    int
	nested      bool       // a line is running, and may source others
	restoring   bool       // it is sourcing a saved session
	busy        sync.Mutex // while a line runs
	failed      bool
}

// New starts a session: with a program, stopped before its first statement.
func New(o Options, p *Program, screen Screen) (*Session, error) {
	if o.Interrupt == nil {
		o.Interrupt = new(atomic.Bool)
	}
	s := &Session{Options: o, Screen: screen, trace: true, line: 1}
	return s, s.begin(p)
}

func (s *Session) begin(p *Program) error {
	old, oldFiles := s.program, s.files
	s.program, s.files = p, map[string][]byte{}
	fresh, err := s.newRun()
	if err != nil {
		s.program, s.files = old, oldFiles
		return err
	}
	s.Close()
	s.run, s.journal, s.past, s.frame = fresh, nil, past{}, 0
	s.focus, s.printed = event.AllRanks(fresh.Ranks), make([]int, fresh.Ranks)
	if p != nil {
		s.do(&action{kind: launch, move: step, ranks: s.focus})
	}
	return nil
}

// Close ends the world, without finalizing it.
func (s *Session) Close() {
	if s.run != nil {
		s.run.close()
	}
}

// Size counts the ranks.
func (s *Session) Size() int { return s.run.Ranks }

// Prompt returns the text before the cursor.
func (s *Session) Prompt() string {
	if len(s.focus) < s.Size() {
		return "mpish@" + s.focus.Brief() + "> "
	}
	return "mpish> "
}

// promptFile is the file name of what is typed.
const promptFile = "prompt"

// Execute runs one whole statement, block or command, and reports whether it went well.
func (s *Session) Execute(text string) bool {
	line := s.line
	if strings.TrimSpace(text) != "" {
		s.line += strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	}
	return s.execute(Chunk{text, line}, promptFile)
}

// Repeat runs the last step again, for an empty line.
func (s *Session) Repeat() {
	if s.repeat != "" {
		s.execute(Chunk{s.repeat, s.line}, promptFile)
	}
}

func (s *Session) execute(c Chunk, file string) bool {
	if !s.nested {
		s.busy.Lock()
		s.nested = true
		defer func() {
			s.nested = false
			s.busy.Unlock()
		}()
	}
	failedBefore := s.failed
	s.failed = false
	if s.sourcing == 0 {
		s.Interrupt.Store(false)
	}
	err := s.survive(func() error { return s.dispatch(c, file) })
	if bad, ok := errors.AsType[script.SourceError](err); ok && bad.Site.File != "" {
		s.Screen.Complain(viz.Finding(bad.Finding, s.Screen.Width()))
	} else if err != nil {
		s.Screen.Complain(viz.Picture{{viz.Bad.Of("error: "), viz.Plain.Of(err.Error())}})
	}
	ok := err == nil && !s.failed
	s.failed = failedBefore || !ok
	return ok
}

// survive runs a line. If a fault in mpish itself breaks the world, it replays the session up to that line.
func (s *Session) survive(line func() error) (err error) {
	journal, done := slices.Clip(s.journal), s.run.done
	defer func() {
		p := recover()
		if p == nil {
			return
		}
		if s.journal = journal; s.run.job != nil || s.afresh() != nil {
			panic(p)
		}
		s.replay(min(done, len(journal)), nil)
		s.forgetOutput()
		err = fmt.Errorf("internal error: %v. The line has been undone; please report it, with the file that `save` writes", p)
	}()
	return line()
}

// parse splits a line into its ranks, its command if it is one, and the rest.
func (s *Session) parse(text string) (in input, command *Command, err error) {
	in = input{ranks: s.focus, text: strings.TrimSpace(text), columns: s.Screen.Width()}
	if rest, ok := strings.CutPrefix(in.text, "@"); ok {
		spec := rest[:strings.IndexAny(rest+" ", " \t")]
		if in.ranks, err = parseRanks(spec, s.Size()); err != nil {
			return in, nil, err
		}
		if in.text = strings.TrimSpace(rest[len(spec):]); in.text == "" {
			return in, nil, fmt.Errorf("@%s needs a statement or a command after it; `focus %[1]s` keeps those ranks", spec)
		}
	}
	command, in.text, err = s.parseCommand(in.text)
	return in, command, err
}

func (s *Session) dispatch(c Chunk, file string) error {
	if text := strings.TrimSpace(c.Text); text == "" || text[0] == '#' && !strings.Contains(text, "\n") {
		return nil
	}
	in, command, err := s.parse(c.Text)
	in.file, in.line, s.repeat = file, c.Line, ""
	switch {
	case err != nil:
		return err
	case command == nil:
		return s.statement(in, none)
	case command.repeats:
		s.repeat = s.address(in.ranks) + ":" + command.Name
	}
	if command.draw == nil {
		return command.run(s, in)
	}
	p, err := s.picture(command, in)
	if err == nil {
		s.Screen.Draw(p)
	}
	return err
}

func (s *Session) picture(command *Command, in input) (viz.Picture, error) {
	if p, ok := s.past.recall(command, in); ok {
		return p, nil
	}
	return command.draw(s, in)
}

// Draw returns the picture of a command that only looks.
func (s *Session) Draw(line string, columns int) (viz.Picture, error) {
	in, command, err := s.parse(line)
	if err != nil {
		return nil, err
	}
	if command == nil || command.draw == nil {
		return nil, fmt.Errorf("`%s` does not draw a picture", line)
	}
	in.columns = columns
	return s.picture(command, in)
}

// address returns the prefix that makes a line apply to some ranks whatever the focus is.
func (s *Session) address(ranks event.Ranks) string {
	if len(ranks) == s.Size() && len(s.focus) == s.Size() {
		return ""
	}
	return "@" + ranks.String() + " "
}

// statement runs typed source on some ranks.
func (s *Session) statement(in input, how move) error {
	if s.run.job != nil {
		return errors.New("a compiled program takes commands, not statements; `help` lists them, and `ranks` gives process ids for gdb")
	}
	a := &action{kind: statement, move: how, ranks: in.ranks, text: in.text, file: in.file, line: in.line, frame: s.frame}
	if _, err := s.run.machine.Compile(a.file, a.line, a.text, script.Typed); err != nil {
		return s.misspeltCommand(in.text, err)
	}
	// In a saved session each statement has made its events, and later lines count on their numbers.
	if stopped := s.program != nil || s.run.debugging() || s.inPast(); stopped && how == none && !s.restoring {
		if looked, err := s.onlyLooks(a); looked {
			return err
		}
	}
	s.change(a)
	return nil
}

// Source runs the lines of a file or a pipe.
func (s *Session) Source(file string, lines func(yield func(string) bool)) {
	var reader Reader
	s.sourcing++
	defer func() { s.sourcing-- }()
	run := func(chunks []Chunk) bool {
		for _, c := range chunks {
			if s.execute(c, file); s.Quit || s.Interrupt.Load() {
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

// End finalizes the ranks, as the end of input does, and returns the exit status.
// Ranks that the debugger has stopped are left as they are.
func (s *Session) End() int {
	s.busy.Lock()
	defer s.busy.Unlock()
	defer s.Close()
	s.Interrupt.Store(false)
	if s.program == nil && s.run.current == nil && !s.run.debugging() && s.Signals.Status() == 0 {
		s.change(&action{kind: end, ranks: event.AllRanks(s.Size())})
	}
	return cmp.Or(s.conclude(s.Screen.Complain, s.run.checker.Findings, s.failed), s.run.exitStatus())
}

// Salvage writes the report from another goroutine, for a process that is about to end. No line runs after it.
func (s *Session) Salvage() {
	for !s.busy.TryLock() {
		s.Interrupt.Store(true)
		time.Sleep(time.Millisecond)
	}
	s.conclude(s.Screen.Complain, s.run.checker.Findings, s.failed)
}

// Failed reports whether a line has failed.
func (s *Session) Failed() bool { return s.failed || check.Fails(s.run.checker.Findings, s.Strict) }

// Holds evaluates a condition on every rank, for an exercise.
func (s *Session) Holds(condition string) (bool, error) {
	for rank := range s.Size() {
		v, err := s.run.evaluate(rank, 0, condition)
		if err != nil || !bool(v.Truth()) {
			return false, err
		}
	}
	return true, nil
}

// Findings returns the findings so far.
func (s *Session) Findings() []*event.Finding { return slices.Clone(s.run.checker.Findings) }

// Interactive reports whether a person is looking at the screen.
func (c Consoles) Interactive() bool { return c.Terminal }

// Interrupted reports whether Ctrl-C cut the last action short.
func (s *Session) Interrupted() bool {
	return len(s.journal) > 0 && s.journal[len(s.journal)-1].turns > 0
}

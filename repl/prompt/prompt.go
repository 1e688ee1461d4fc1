// Package prompt is the line-editing front of a session.
package prompt

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

// Prompt reads lines for a session.
type Prompt struct {
	Session *repl.Session
	// FullScreen runs the other front, when the user asks for it.
	FullScreen func(*repl.Session) error
	// Intercept, if set, may take a line for itself, and Done may end the prompt after one.
	Intercept func(line string) bool
	Done      func() bool

	reader repl.Reader
}

const continuation = "  ...> "

// Interactive reports whether a person is typing.
func Interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// Pipe runs lines that nobody is typing.
func Pipe(s *repl.Session, in io.Reader) {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, math.MaxInt32)
	s.Source("stdin", func(yield func(string) bool) {
		for lines.Scan() {
			for line := range strings.SplitSeq(lines.Text(), "\r") {
				if !yield(line) {
					return
				}
			}
		}
	})
}

// Greeting suggests what to try first.
func Greeting(s *repl.Session, columns int) viz.Picture {
	p := viz.Picture{
		{
			viz.Bold.Of("mpish"), viz.Plain.Ofs(": an MPI world of %d ranks. Tab completes, Ctrl-D leaves. Try:",
				s.Debugger.Size()),
		},
	}
	return append(p.Wrap(columns, 0), viz.Table(columns, [][]viz.Span{
		{viz.Cyan.Of("  show MPI_Type_vector(4, 1, 4, MPI_INT)"), viz.Dim.Of("draw a datatype")},
		{viz.Cyan.Of("  @0 MPI_Barrier()"), viz.Dim.Of("block one rank; `cancel` frees it")},
		{viz.Cyan.Of("  help"), viz.Dim.Of("and `mpish play tour` is a lesson")},
	})...)
}

func (p *Prompt) prefix() string {
	if p.reader.Pending() {
		return continuation
	}
	return p.Session.Prompt()
}

// Run reads and runs lines until the end of input or `quit`.
func (p *Prompt) Run() error {
	read := p.editor()
	for !p.Session.Quit && (p.Done == nil || !p.Done()) {
		s := p.Session // which Intercept may have replaced
		if s.FullScreen {
			s.FullScreen = false
			if p.FullScreen != nil {
				if err := p.FullScreen(s); err != nil {
					return err
				}
			}
			continue
		}
		line, how := read()
		switch {
		case how == ended:
			p.execute(p.reader.Flush())
			return nil
		case how == cancelled:
			p.reader = repl.Reader{}
		case strings.TrimSpace(line) == "" && !p.reader.Pending():
			if how == typed {
				s.Repeat()
			}
		case p.reader.Pending() || p.Intercept == nil || !p.Intercept(strings.TrimSpace(line)):
			remember(line)
			p.execute(p.reader.Feed(line, how == typed))
		}
	}
	return nil
}

func (p *Prompt) execute(chunks []repl.Chunk) {
	for _, c := range chunks {
		p.Session.Execute(c.Text)
	}
}

// arrival is how a line came to an end.
type arrival uint8

const (
	typed arrival = iota
	pasted
	cancelled
	ended
)

// plain reads lines without editing, where go-prompt cannot have the terminal.
func (p *Prompt) plain() func() (string, arrival) {
	in := bufio.NewReader(os.Stdin)
	return func() (string, arrival) {
		fmt.Print(p.prefix())
		line, err := in.ReadString('\n')
		if err != nil && line == "" {
			return "", ended
		}
		return strings.TrimRight(line, "\r\n"), typed
	}
}

// historyPath returns the file of typed lines, one to a line, or "" if there is to be none.
func historyPath() string {
	if path, set := os.LookupEnv("MPISH_HISTORY"); set {
		return path
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "mpish", "history")
}

// remember appends a line with one write, so that two prompts can share the file.
// A prompt works without its history, so errors are not reported.
func remember(line string) {
	path := historyPath()
	if strings.TrimSpace(line) == "" || path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	if f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = f.WriteString(line + "\n")
		_ = f.Close()
	}
}

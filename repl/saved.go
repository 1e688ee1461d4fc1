package repl

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/viz"
)

// This file is the format of a saved session: the lines that make its actions again.

// savedHeader starts one, and is followed by the version of its format.
// In version 1, the steps of a compiled program are its MPI calls.
const (
	savedHeader  = "# mpish session, format "
	savedVersion = 2
)

func (s *Session) restore(path, text string) error {
	if err := s.becomeLike(path, text); err != nil {
		return err
	}
	d := s.Debugger
	defer func(was bool) { d.Restoring = was }(d.Restoring)
	d.Focus, d.Restoring = event.AllRanks(d.Size()), true
	d.ByCalls = strings.HasPrefix(text, savedHeader+"1")
	if d.ByCalls {
		defer func() { d.ByCalls = false }()
	}
	s.Source(path, strings.SplitSeq(text, "\n"))
	return nil
}

// becomeLike gives a world in which nothing has happened the size and the library of a saved one.
func (s *Session) becomeLike(path, text string) (err error) {
	like, flag := mpi.Libraries[0], ""
	if m := regexp.MustCompile(`(?m)^# like: (\w+)`).FindStringSubmatch(text); m != nil {
		like, err = mpi.Like(m[1])
		if err != nil {
			return err
		}
		flag = " --like " + like.Flag
	}
	ranks, _ := rankComment(text)
	ranks = cmp.Or(ranks, s.Debugger.Size())
	if ranks == s.Debugger.Size() && like == cmp.Or(s.Like, mpi.Libraries[0]) {
		return nil
	}
	if !s.Debugger.Untouched() {
		return fmt.Errorf("%s was saved in another kind of world; start mpish with `-n %d%s`", path, ranks, flag)
	}
	s.Ranks, s.Like = ranks, like
	return s.start(s.program)
}

// spell writes the line that makes an action, on its ranks whatever the focus is.
func spell(a *debug.Action, size int) string {
	prefix := ""
	if len(a.Ranks) < size {
		prefix = "@" + a.Ranks.String() + " "
	}
	switch {
	case a.Kind == debug.Cancel:
		return prefix + ":cancel"
	case a.Move != debug.NoMove:
		return strings.TrimSpace(prefix + ":" + moveNames[a.Move] + " " + a.Text)
	}
	return prefix + a.Text
}

// transcript returns the lines that lead to the present, and no further.
func (s *Session) transcript() string {
	d, w := s.Debugger, &transcriptWriter{}
	w.line("%s%d\n# ranks: %d", savedHeader, savedVersion, d.Size())
	if d.HasProgram() {
		w.line("# source it in: mpish debug %s", viz.Clean(strings.Join(s.program.Argv, " ")))
	}
	if s.Like != nil && s.Like.Flag != "" {
		w.line("# like: %s", s.Like.Flag)
	}
	for _, a := range d.Past() {
		w.action(a, d.Size())
	}
	w.breakpoints(d.Breakpoints())
	w.stepping(d.ByCalls)
	if len(d.Focus) < d.Size() {
		w.line(":focus %v", d.Focus)
	}
	return w.String()
}

// transcriptWriter follows the state of the session that will read its lines.
type transcriptWriter struct {
	strings.Builder
	set     []*debug.Breakpoint // by their numbers there, from 1; nil once cleared
	frame   int
	byCalls bool
}

func (w *transcriptWriter) stepping(byCalls bool) {
	switch {
	case byCalls == w.byCalls:
	case byCalls:
		w.line(":stepping calls")
	default:
		w.line(":stepping lines")
	}
	w.byCalls = byCalls
}

func (w *transcriptWriter) line(format string, facts ...any) { fmt.Fprintf(w, format+"\n", facts...) }

func (w *transcriptWriter) breakpoints(wanted []*debug.Breakpoint) {
	for i, b := range w.set {
		if b != nil && !slices.Contains(wanted, b) {
			w.line(":clear %d", i+1)
			w.set[i] = nil
		}
	}
	for _, b := range wanted {
		if !slices.Contains(w.set, b) {
			w.stepping(b.ByCalls)
			w.line("%s", b.Command)
			w.set = append(w.set, b)
		}
	}
}

func (w *transcriptWriter) action(a *debug.Action, size int) {
	w.breakpoints(a.Stops)
	w.stepping(a.ByCalls)
	if a.Kind == debug.Typed {
		w.selectFrame(a.Ranks, a.Frame)
	}
	if a.Halt.Event > 0 {
		w.line(":halt event %d", a.Halt.Event)
	} else if a.Halt.Turn > 0 {
		w.line(":halt turn %d", a.Halt.Turn)
	}
	w.line("%s", spell(a, size))
	if a.Move != debug.NoMove {
		w.frame = 0
	}
}

func (w *transcriptWriter) selectFrame(ranks event.Ranks, level int) {
	if level > w.frame {
		w.line("@%v :up %d", ranks, level-w.frame)
	} else if level < w.frame {
		w.line("@%v :down %d", ranks, w.frame-level)
	}
	w.frame = level
}

package repl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// This file has the commands that read and write files.

const maxSourceDepth = 16

var errSandbox = errors.New("a lesson may not use files; take over the prompt to do this yourself")

// fileName reads a path, which may be in quotes.
func fileName(text string) string {
	if n := len(text) - 1; n > 0 && text[0] == text[n] && (text[0] == '"' || text[0] == '\'') {
		return text[1:n]
	}
	return text
}

func (s *Session) source(in input) error {
	path := fileName(in.text)
	switch {
	case s.Sandbox:
		return errSandbox
	case path == "":
		return errors.New("source needs a file")
	case s.sourcing >= maxSourceDepth:
		return fmt.Errorf("limit: files source each other deeper than the limit of %d", maxSourceDepth)
	}
	data, err := readSource(path)
	if err != nil {
		return err
	}
	text := script.Decode(data)
	if len(text) > script.MaxSource {
		return fmt.Errorf("limit: %s passes the limit of 4 MiB", path)
	}
	if strings.HasPrefix(text, savedHeader) {
		if err := s.becomeSaved(path, text); err != nil {
			return err
		}
		s.focus = event.AllRanks(s.Size())
		defer func(was bool) { s.restoring = was }(s.restoring)
		s.restoring = true
	} else if !slices.Equal(in.ranks, s.focus) {
		defer func(focus []int) { s.focus = focus }(s.focus)
		s.focus = in.ranks
	}
	s.Source(path, strings.SplitSeq(text, "\n"))
	return nil
}

// savedHeader starts a saved session, and holds the version of its format.
const savedHeader = "# mpish session, format 1"

var likeComment = regexp.MustCompile(`(?m)^# like: (\w+)`)

// becomeSaved gives a world in which nothing has happened the size and the library of a saved one.
func (s *Session) becomeSaved(path, text string) (err error) {
	ranks, _ := rankComment(text)
	like, flag := mpi.Libraries[0], ""
	if m := likeComment.FindStringSubmatch(text); m != nil {
		if like, err = mpi.Like(m[1]); err != nil {
			return err
		}
		flag = " --like " + like.Flag
	}
	if ranks = cmp.Or(ranks, s.Size()); ranks == s.Size() && like == cmp.Or(s.Like, mpi.Libraries[0]) {
		return nil
	}
	if len(s.journal) > s.first() {
		return fmt.Errorf("%s was saved in another kind of world; start mpish with `-n %d%s`", path, ranks, flag)
	}
	s.Ranks, s.Like = ranks, like
	return s.begin(s.program)
}

// spell writes the line that makes an action, on its ranks whatever the focus is.
func (s *Session) spell(a *action) string {
	prefix := ""
	if len(a.ranks) < s.Size() {
		prefix = "@" + a.ranks.String() + " "
	}
	switch {
	case a.kind == cancel:
		return prefix + ":cancel"
	case a.move != none:
		return strings.TrimSpace(prefix + ":" + moveNames[a.move] + " " + a.text)
	}
	return prefix + a.text
}

// forced takes the word that allows overwriting out of a command's arguments.
func forced(args []string) ([]string, bool) {
	kept := slices.DeleteFunc(slices.Clone(args), func(word string) bool { return word == "--force" || word == "-f" })
	return kept, len(kept) < len(args)
}

func (s *Session) write(path string, force bool, text string) error {
	if s.Sandbox {
		return errSandbox
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !force {
		return fmt.Errorf("%s exists; add --force to overwrite it", path)
	}
	if err := WriteFile(path, []byte(text)); err != nil {
		return err
	}
	s.Screen.Draw(viz.Text(viz.Dim, "wrote "+path))
	return nil
}

func (s *Session) save(in input) error {
	args, force := forced(words(in.text))
	if len(args) == 0 {
		return errors.New("save needs a file")
	}
	return s.write(fileName(strings.Join(args, " ")), force, s.transcript())
}

// transcript returns the lines that lead to the present, and no further.
func (s *Session) transcript() string {
	lines := []string{savedHeader, fmt.Sprint("# ranks: ", s.Size())}
	if s.program != nil {
		lines = append(lines, "# source it in: mpish debug "+viz.Clean(strings.Join(s.program.Argv, " ")))
	}
	if s.Like != nil && s.Like.Flag != "" {
		lines = append(lines, "# like: "+s.Like.Flag)
	}
	done := slices.Clone(s.journal[:s.run.done])
	if s.run.current != nil {
		done = append(done, s.run.cut())
	}
	var set []*breakpoint // by their numbers in the session that reads this, from 1
	setStops := func(stops []*breakpoint) {
		for i, b := range set {
			if b != nil && !slices.Contains(stops, b) {
				lines, set[i] = append(lines, fmt.Sprint(":clear ", i+1)), nil
			}
		}
		for _, b := range stops {
			if !slices.Contains(set, b) {
				lines, set = append(lines, b.typed), append(set, b)
			}
		}
	}
	frame := 0
	for _, a := range done[s.first():] {
		if setStops(a.stops); a.kind == statement && a.frame != frame {
			lines = append(lines, fmt.Sprintf("@%v :%s %d", a.ranks, map[bool]string{true: "up", false: "down"}[a.frame > frame], max(a.frame-frame, frame-a.frame)))
			frame = a.frame
		}
		if a.until > 0 {
			lines = append(lines, fmt.Sprint(":halt event ", a.until))
		} else if a.turns > 0 {
			lines = append(lines, fmt.Sprint(":halt turn ", a.turns))
		}
		if lines = append(lines, s.spell(a)); a.move != none {
			frame = 0
		}
	}
	setStops(s.breakpoints)
	if s.past.at > 0 {
		lines = append(lines, fmt.Sprint(":goto ", s.past.at))
	}
	if len(s.focus) < s.Size() {
		lines = append(lines, ":focus "+s.focus.String())
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s *Session) setHalt(in input) error {
	what, digits, _ := strings.Cut(in.text, " ")
	n, _ := strconv.Atoi(digits)
	switch {
	case n > 0 && what == "event":
		s.halt = action{until: n}
	case n > 0 && what == "turn":
		s.halt = action{turns: n}
	default:
		return errors.New("write `halt event N` or `halt turn N`")
	}
	return nil
}

func (s *Session) export(in input) error {
	args, force := forced(words(in.text))
	switch {
	case len(args) >= 2 && args[0] == "c":
		t, err := s.datatype(in.ranks, strings.Join(args[1:], " "))
		if err == nil {
			s.Screen.Draw(viz.Text(viz.Plain, viz.CSource(t.Type, t.String())))
		}
		return err
	case len(args) >= 3 && args[0] == "svg":
		p, err := s.Draw(s.address(in.ranks)+strings.Join(args[2:], " "), PlainWidth)
		if err != nil {
			return err
		}
		return s.write(fileName(args[1]), force, p.SVG())
	}
	return errors.New("write `export svg FILE COMMAND` or `export c TYPE`")
}

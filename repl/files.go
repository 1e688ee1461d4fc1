package repl

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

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
	if n, _ := rankComment(text); n != 0 && n != s.Size() && strings.HasPrefix(text, savedHeader) {
		if s.program != nil || len(s.journal) > 0 {
			return fmt.Errorf("%s was saved with %d ranks, and this world has %d; start `mpish -n %[2]d`", path, n, s.Size())
		}
		s.Ranks = n
		if err := s.begin(nil); err != nil {
			return err
		}
	}
	if len(in.ranks) != len(s.focus) {
		defer func(focus []int) { s.focus = focus }(s.focus)
		s.focus = in.ranks
	}
	s.Source(path, strings.SplitSeq(text, "\n"))
	return nil
}

// savedHeader starts a saved session, and holds the version of its format.
const savedHeader = "# mpish session, format 1"

// spell writes the line that makes an action, on its ranks whatever the focus is.
func (s *Session) spell(a *action) string {
	prefix := ""
	if len(a.ranks) < s.Size() {
		prefix = "@" + a.ranks.String() + " "
	}
	switch {
	case a.kind == cancel:
		return prefix + ":cancel"
	case a.kind == launch || a.kind == end:
		return ""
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
	lines := []string{savedHeader, fmt.Sprint("# ranks: ", s.Size())}
	if s.program != nil {
		lines = append(lines, "# source it in: mpish debug "+viz.Clean(strings.Join(s.program.Argv, " ")))
	}
	if s.Like != nil && s.Like.Flag != "" {
		lines = append(lines, "# start mpish with --like "+s.Like.Flag)
	}
	done := slices.Clone(s.journal[:s.run.done])
	if s.run.current != nil {
		done = append(done, s.run.cut())
	}
	for _, a := range done {
		lines = append(lines, a.saved[:len(a.saved)-1]...)
		if a.until > 0 {
			lines = append(lines, fmt.Sprint(":halt event ", a.until))
		} else if a.turns > 0 {
			lines = append(lines, fmt.Sprint(":halt turn ", a.turns))
		}
		if line := a.saved[len(a.saved)-1]; line != "" {
			lines = append(lines, line)
		}
	}
	if lines = append(lines, s.prelude...); len(s.focus) < s.Size() {
		lines = append(lines, ":focus "+s.focus.String())
	}
	return s.write(fileName(strings.Join(args, " ")), force, strings.Join(lines, "\n")+"\n")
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

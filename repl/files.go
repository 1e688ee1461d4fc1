package repl

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl/look"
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

func source(in input) error {
	path, d := fileName(in.Text), in.Debugger
	switch {
	case in.Sandbox:
		return errSandbox
	case path == "":
		return errors.New("source needs a file")
	case in.sourcing >= maxSourceDepth:
		return fmt.Errorf("limit: files source each other deeper than the limit of %d", maxSourceDepth)
	}
	data, err := readSource(path)
	if err != nil {
		return err
	}
	text := script.Decode(data)
	switch {
	case len(text) > script.MaxSource:
		return fmt.Errorf("limit: %s passes the limit of 4 MiB", path)
	case strings.HasPrefix(text, savedHeader):
		return in.restore(path, text)
	case !slices.Equal(in.ranks, d.Focus):
		defer func(focus event.Ranks) { d.Focus = focus }(d.Focus)
		d.Focus = in.ranks
	}
	in.Source(path, strings.SplitSeq(text, "\n"))
	return nil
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

func save(in input) error {
	args, force := forced(words(in.Text))
	if len(args) == 0 {
		return errors.New("save needs a file")
	}
	return in.write(fileName(strings.Join(args, " ")), force, in.transcript())
}

func export(in input) error {
	args, force := forced(words(in.Text))
	switch {
	case len(args) >= 2 && args[0] == "c":
		q := in.query()
		q.Args = args[1:]
		return in.show(look.CSource(q))
	case len(args) >= 3 && args[0] == "svg":
		p, err := in.picture(in.address(in.ranks)+strings.Join(args[2:], " "), PlainWidth, true)
		if err != nil {
			return err
		}
		return in.write(fileName(args[1]), force, p.SVG())
	}
	return errors.New("write `export svg FILE COMMAND` or `export c TYPE`")
}

// Package lesson reads, checks, plays and exports lessons.
//
// A lesson is Markdown. In a block fenced as mpish, the lines that start with a
// prompt are typed, and the rest is their output. So one file reads on the web,
// plays in a terminal and runs as a test.
package lesson

import (
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl"
)

const (
	prompt       = "mpish> "
	continuation = "  ...> "
)

// Lesson is a parsed file.
type Lesson struct {
	Name, Title string
	Number      int // of a built-in one
	parts       []*part
	// Files has what the lesson refers to, by paths from its folder.
	Files fs.FS
	dir   string // that folder, if it is on disk
}

// part is some prose, and the block that follows it, if any.
type part struct {
	prose       string
	open, close string    // the fence's lines
	line        int       // of the first
	world       *world    // if the block starts a new one
	exercise    *exercise // if the block is its solution
	steps       []*step
}

type world struct {
	repl.Options
	program string // to debug
}

// step is one statement, block or command, and its recorded output.
type step struct {
	typed  []string // with their prompts
	output []string
	line   int
}

func (s *step) text() string {
	var lines []string
	for _, line := range s.typed {
		_, text, _ := strings.Cut(line, ">")
		lines = append(lines, strings.TrimPrefix(text, " "))
	}
	return strings.Join(lines, "\n")
}

// Parse reads a lesson's text.
func Parse(name, text string) (*Lesson, error) {
	if len(text) > script.MaxSource {
		return nil, fmt.Errorf("limit: %s passes the limit of 4 MiB", name)
	}
	fence := regexp.MustCompile("^ {0,3}(```+|~~~+)\\s*(.*?)\\s*$")
	l, p, opened, inside := &Lesson{Name: name, Title: name, Files: fstest.MapFS{}}, &part{}, "", false
	var prose strings.Builder
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		m := fence.FindStringSubmatch(line)
		closes := m != nil && opened != "" && m[2] == "" && strings.HasPrefix(m[1], opened)
		var err error
		switch {
		case inside && closes:
			p.close, l.parts, p, opened, inside = line, append(l.parts, p), &part{}, "", false
		case inside:
			err = p.add(line, i+1)
		case m != nil && opened == "" && strings.Fields(m[2] + " -")[0] == "mpish":
			p.prose, p.open, p.line, opened, inside = prose.String(), line, i+1, m[1], true
			prose.Reset()
			err = p.configure(strings.Fields(m[2])[1:])
		default:
			if closes {
				opened = ""
			} else if m != nil && opened == "" {
				opened = m[1]
			} else if title, ok := strings.CutPrefix(line, "# "); ok && opened == "" && l.Title == name {
				l.Title = strings.TrimSpace(title)
			}
			prose.WriteString(line + "\n")
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	if inside {
		return nil, fmt.Errorf("%s:%d: this block is never closed", name, p.line)
	}
	p.prose = prose.String()
	l.parts = append(l.parts, p)
	return l, nil
}

func (p *part) add(line string, n int) error {
	var last *step
	if len(p.steps) > 0 {
		last = p.steps[len(p.steps)-1]
	}
	switch text := strings.TrimRight(line, " \t"); {
	case strings.HasPrefix(text+" ", prompt):
		p.steps = append(p.steps, &step{typed: []string{text}, line: n})
	case last == nil && text == "":
	case last == nil:
		return fmt.Errorf("a block starts with a line that is typed, after %q", prompt)
	case len(last.output) == 0 && strings.HasPrefix(strings.TrimLeft(text, " \t")+" ", "...> "):
		last.typed = append(last.typed, text)
	default:
		last.output = append(last.output, text)
	}
	return nil
}

func (p *part) configure(options []string) (err error) {
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if p.world == nil && name != "exercise" {
			p.world = &world{}
		}
		switch name {
		case "ranks":
			p.world.Ranks, _ = strconv.Atoi(value)
			err = repl.CheckRanks(p.world.Ranks)
		case "like":
			p.world.Like, err = mpi.Like(value)
		case "debug":
			p.world.program = value
		case "exercise":
			p.exercise, err = exerciseIn(p.prose)
		default:
			err = fmt.Errorf("a block takes ranks=N, like=LIBRARY, debug=FILE and exercise, not %q", option)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// String writes the lesson's text again.
func (l *Lesson) String() string {
	var b strings.Builder
	for _, p := range l.parts {
		b.WriteString(p.prose)
		if p.open == "" {
			continue
		}
		b.WriteString(p.open + "\n")
		for _, s := range p.steps {
			for _, line := range append(s.typed[:len(s.typed):len(s.typed)], s.output...) {
				b.WriteString(line + "\n")
			}
		}
		b.WriteString(p.close + "\n")
	}
	return b.String()
}

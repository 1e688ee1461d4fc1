package lesson

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

// stage runs a lesson's steps, one world after another.
type stage struct {
	*Lesson
	session   *repl.Session
	screen    repl.Capture
	interrupt *atomic.Bool
}

func (g *stage) close() {
	if g.session != nil {
		g.session.Close()
		g.session = nil
	}
}

// enter gives a block its world.
func (g *stage) enter(p *part) (err error) {
	if p.world == nil && g.session != nil {
		return nil
	}
	g.close()
	w := world{}
	if p.world != nil {
		w = *p.world
	}
	var program *repl.Program
	if w.program != "" {
		data, err := os.ReadFile(filepath.Join(g.dir, w.program))
		if err != nil {
			return fmt.Errorf("%s:%d: %w", g.Name, p.line, err)
		}
		program = repl.Script(filepath.Base(w.program), script.Decode(data))
	}
	w.Interrupt, g.screen = g.interrupt, repl.Capture{Columns: repl.PlainWidth}
	session, err := repl.New(w.Options, program, &g.screen)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", g.Name, p.line, err)
	}
	g.session, session.Sandbox = session, true
	return nil
}

// perform types a step, and returns what that shows.
func (g *stage) perform(s *step) viz.Picture {
	g.screen.Picture = nil
	g.session.Execute(s.text())
	g.session.Quit = false
	return g.screen.Picture
}

// errInterrupted is the end of a lesson that Ctrl-C stopped.
var errInterrupted = errors.New("interrupted")

// each runs the whole lesson. It checks that each exercise is open before its solution and solved after.
func (l *Lesson) each(interrupt *atomic.Bool, prose func(*part), shown func(*part, *step, viz.Picture)) error {
	g := &stage{Lesson: l, interrupt: interrupt}
	defer g.close()
	for _, p := range l.parts {
		prose(p)
		if p.open == "" {
			continue
		}
		if err := g.enter(p); err != nil {
			return err
		}
		before := p.exercise && g.solved(p)
		for _, s := range p.steps {
			shown(p, s, g.perform(s))
			if g.session.Debugger.Interrupted() {
				return errInterrupted
			}
		}
		if p.exercise && (before || !g.solved(p)) {
			return fmt.Errorf("%s:%d: the exercise's check must be false before its solution, and true after: %s",
				l.Name, p.line, p.check)
		}
	}
	return nil
}

func (g *stage) solved(p *part) bool {
	holds, _ := g.session.Debugger.Holds(p.check) // a name that is not defined yet is no solution
	return holds
}

func withoutTrailingBlanks(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// Check runs the lesson and returns a diff of the output that is not as recorded.
// It corrects the lesson in memory, so that String gives the file to write.
func (l *Lesson) Check(interrupt *atomic.Bool) (diff viz.Picture, err error) {
	err = l.each(interrupt, func(*part) {}, func(_ *part, s *step, p viz.Picture) {
		recorded, actual := withoutTrailingBlanks(s.output), withoutTrailingBlanks(strings.Split(p.String(), "\n"))
		if slices.Equal(recorded, actual) {
			return
		}
		diff.Add(viz.Bold.Ofs("%s:%d: %s", l.Name, s.line, s.typed[0]))
		for _, line := range recorded {
			if !slices.Contains(actual, line) {
				diff.Add(viz.Bad.Of("- " + line))
			}
		}
		for i, line := range actual {
			if slices.Contains(recorded, line) && i < len(recorded) &&
				(recorded[i] == line || len(recorded) != len(actual)) {
				diff.Add(viz.Dim.Of("  " + line))
			} else {
				diff.Add(viz.Good.Of("+ " + line))
			}
		}
		s.output = append(actual, s.output[len(recorded):]...)
	})
	return diff, err
}

// echo draws what a step types.
func (s *step) echo() (p viz.Picture) {
	for i, line := range strings.Split(s.text(), "\n") {
		prefix := continuation
		if i == 0 {
			prefix = prompt
		}
		p.Add(viz.Highlight(viz.Line{viz.Dim.Of(prefix), viz.Bold.Of(line)})...)
	}
	return p
}

// Print runs the lesson and draws all of it.
func (l *Lesson) Print(out *repl.Console, interrupt *atomic.Bool) error {
	return l.each(interrupt, func(p *part) { out.Draw(p.render(out.Width())) }, func(_ *part, s *step, p viz.Picture) {
		out.Draw(append(s.echo(), p...))
	})
}

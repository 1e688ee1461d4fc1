package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/core/errs"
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
	surprise  error // the first step that could not be run, where no error is recorded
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
		program, err = g.program(w.program)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", g.Name, p.line, err)
		}
	}
	w.Interrupt, g.screen = g.interrupt, repl.Capture{Columns: repl.PlainWidth}
	session, err := repl.New(w.Options, program, &g.screen)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", g.Name, p.line, err)
	}
	g.session, session.Sandbox = session, true
	return nil
}

// locate returns the folder that a program of the lesson is in, which need not be the lesson's, and its name there.
func (l *Lesson) locate(program string) (folder fs.FS, name string) {
	if l.dir == "" {
		return l.Files, bundledName(program)
	}
	file := filepath.Join(l.dir, program)
	return os.DirFS(filepath.Dir(file)), filepath.Base(file)
}

// program opens a script or a recording. Neither can start a process.
func (l *Lesson) program(file string) (*repl.Program, error) {
	folder, name := l.locate(file)
	if info, err := fs.Stat(folder, name); err == nil && info.IsDir() {
		inside, _ := fs.Sub(folder, name) // the name is valid
		return repl.Recording(filepath.Base(file), inside)
	}
	data, err := fs.ReadFile(folder, name)
	return repl.Script(filepath.Base(file), script.Decode(data)), err
}

// perform types a step, and returns what that shows.
func (g *stage) perform(s *step) viz.Picture {
	g.screen.Picture = nil
	before := mistakes(g.session.Debugger)
	ok := g.session.Execute(s.text())
	findings := g.session.Debugger.Findings()
	slip := mistakes(g.session.Debugger) <= before || findings[len(findings)-1].Kind == errs.InvalidArgument
	if !ok && slip && g.surprise == nil && !strings.Contains(strings.Join(s.output, ""), "error") {
		g.surprise = fmt.Errorf("%s:%d: %s\n%s", g.Name, s.line, s.typed[0],
			strings.TrimSpace(g.screen.Picture.String()))
	}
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
		if p.world != nil {
			g.surprise = nil
		}
		for _, s := range p.steps {
			shown(p, s, g.perform(s))
			if g.session.Debugger.Interrupted() {
				return errInterrupted
			}
		}
		if p.exercise != nil {
			if err := l.tryAnswers(p, interrupt); err != nil {
				return cmp.Or(g.surprise, err) // an earlier error is the likelier cause
			}
		}
	}
	return nil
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

// Slips lists what an author has probably not meant: missing images, and misspelt comments.
func (l *Lesson) Slips() (p viz.Picture) {
	names := slices.Sorted(maps.Keys(new(exercise).lists()))
	for _, part := range l.parts {
		document, _ := part.parse()
		for _, image := range imagesIn(document) {
			if name, _ := imageFile(image); !exists(l.Files, name) {
				p.Add(viz.Warn.Ofs("%s: %s is no image in the lesson's folder", l.Name, image.Destination))
			}
		}
		for _, m := range commentsIn(part.prose) {
			if near := errs.Nearest(m[1], names); part.exercise != nil && near != "" && near != m[1] {
				p.Add(viz.Warn.Ofs("%s:%d: the comment %s: means nothing; did you mean %s?", l.Name, part.line,
					m[1], near))
			}
		}
	}
	return p
}

func exists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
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

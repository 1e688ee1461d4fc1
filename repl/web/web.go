// Package web is the browser's front of a session. The page in site/ sends requests to a worker, which runs this.
//
// A world depends only on the requests so far. So the page keeps those, and sends them again after a reload or a Stop.
package web

import (
	"errors"
	"slices"
	"strings"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/lesson"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// Request is one thing that the learner does.
type Request struct {
	// Do is prompt, script or lesson, which each start afresh; or type, next or complete.
	Do      string         `json:"do"`
	Text    string         `json:"text"`
	Ranks   int            `json:"ranks"`
	Columns int            `json:"columns"`
	Lesson  *lesson.Bundle `json:"lesson"`
}

// Reply is what the page is to show. Its HTML has no markup of a user's.
type Reply struct {
	HTML        string            `json:"html"`
	Listing     string            `json:"listing"` // HTML of the script, with where the ranks stand
	Prompt      string            `json:"prompt"`
	Indentation string            `json:"indentation"`
	Suggestions []repl.Suggestion `json:"suggestions"`
	Hint        string            `json:"hint"`
	Exercise    bool              `json:"exercise"`
	Ended       bool              `json:"ended"`
}

// Front answers requests.
type Front struct {
	screen repl.Capture
	own    *repl.Session // unless it walks through a lesson
	walk   *lesson.Walk
	reader repl.Reader
	prose  string // the HTML that follows what is on the screen
}

// Answer does what a request asks.
func (f *Front) Answer(r Request) (reply Reply) {
	f.screen.Columns, f.screen.Picture, f.prose = max(r.Columns, 40), nil, ""
	f.screen.Most = 2000
	if err := f.do(r, &reply); err != nil {
		f.screen.Complain(viz.Picture{{viz.Bad.Of("error: "), viz.Plain.Of(err.Error())}})
	}
	if len(f.screen.Picture) > 0 {
		reply.HTML = "<pre>" + f.screen.Picture.HTML() + "</pre>"
	}
	reply.HTML += f.prose
	reply.Prompt, reply.Indentation = "mpish> ", f.reader.Indentation()
	if f.walk != nil {
		reply.Exercise, reply.Ended = f.walk.InExercise(), f.walk.Ended()
	}
	if f.own != nil {
		reply.Prompt = f.own.Prompt()
	}
	if f.own != nil && f.own.Debugger.HasProgram() {
		const lines = 17
		_, listing := look.Listing(f.own.Query(), 0, lines, 0)
		reply.Listing = listing.HTML()
	}
	if f.reader.Pending() {
		reply.Prompt = "  ...> "
	}
	return reply
}

func (f *Front) do(r Request, reply *Reply) (err error) {
	if slices.Contains([]string{"prompt", "script", "lesson"}, r.Do) {
		return f.open(r)
	}
	if r.Do == "next" && f.walk != nil {
		f.reader = repl.Reader{}
		f.prose, err = f.walk.Next()
		return err
	}
	s := f.own
	if f.walk != nil {
		s, err = f.walk.Session()
	}
	switch {
	case err != nil:
		return err
	case s == nil:
		return errors.New("there is no world: correct the script, and press Run or Debug")
	case r.Do == "complete":
		reply.Suggestions, reply.Hint = s.Complete(r.Text)
	default:
		f.enter(s, r.Text)
	}
	return nil
}

func (f *Front) open(r Request) (err error) {
	if f.own != nil {
		f.own.Close()
	}
	if f.walk != nil {
		f.walk.Close()
	}
	f.own, f.walk, f.reader = nil, nil, repl.Reader{}
	if r.Lesson != nil {
		l, err := r.Lesson.Open()
		if err != nil {
			return err
		}
		f.walk = l.Walk(&f.screen)
		f.prose, err = f.walk.Next()
		return err
	}
	var program *repl.Program
	if r.Do == "script" {
		program = repl.Script("script.mpish", r.Text)
	}
	if r.Ranks != 0 {
		err = repl.CheckRanks(r.Ranks)
	}
	if err != nil {
		return err
	}
	s, err := repl.New(repl.Options{Ranks: r.Ranks}, program, &f.screen)
	if err != nil {
		s.Do(func() error { return err }) // which shows the line of a mistake
		return nil
	}
	f.own, s.Sandbox = s, true
	return nil
}

// enter takes a typed line, or several pasted ones.
func (f *Front) enter(s *repl.Session, text string) {
	typed := !strings.Contains(text, "\n")
	for line := range strings.SplitSeq(text, "\n") {
		prefix := s.Prompt()
		if f.reader.Pending() {
			prefix = "  ...> "
		}
		if typed {
			line = repl.Settle(line, f.reader.Indentation())
		}
		f.screen.Draw(viz.Picture{viz.Highlight(viz.Line{viz.Dim.Of(prefix), viz.Bold.Of(line)})})
		switch {
		case f.reader.Pending():
		case strings.TrimSpace(line) == "" && typed:
			s.Repeat()
		case f.walk != nil && f.walk.Intercept(line):
			f.prose = f.walk.Respond()
			return
		}
		for _, c := range f.reader.Feed(line, typed) {
			s.Execute(c.Text)
		}
		if s.Quit {
			s.Quit = false
			f.screen.Draw(viz.Text(viz.Dim, "there is nothing to leave here; Start over gives a new world"))
		}
	}
	if f.walk != nil && !f.reader.Pending() {
		f.prose = f.walk.Respond()
	}
}

// Package repl reads a line, asks the debugger, and hands the answer to viz.
//
// A Session is a debugger with a screen. commands.go is the table of what can be typed at it, and
// package look has the commands that only draw. The prompt, the full-screen view and lessons are
// fronts on a Session. Batch runs a program without one.
package repl

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/core/sched"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// Session is one user's debugger.
type Session struct {
	Options
	Debugger *debug.Debugger
	Screen   Screen
	// Sandbox refuses the commands that touch files, for text that someone else wrote.
	Sandbox bool
	// Quit and FullScreen are set by the commands that ask a front for them.
	Quit, FullScreen bool
	// Printed is set when a rank prints.
	Printed bool

	program  *Program
	output   *output
	repeat   string // what an empty line does
	line     int    // so many have been typed
	sourcing int
	nested   bool       // a line is running, and may source others
	busy     sync.Mutex // while it is
	failed   bool
}

// New starts a session. With a program, that is stopped before its first step.
func New(o Options, p *Program, screen Screen) (*Session, error) {
	if o.Interrupt == nil {
		o.Interrupt = new(atomic.Bool)
	}
	s := &Session{Options: o, Screen: screen, line: 1}
	s.output = &output{session: s}
	s.Debugger = debug.New(s.output)
	return s, s.start(cmp.Or(p, promptOnly()))
}

func (s *Session) start(p *Program) error {
	o := debug.Options{Ranks: s.size(p), Like: s.Like, Timeout: s.Timeout, Interrupt: s.Interrupt}
	o.Suppress = s.Suppress
	if s.Schedule != nil {
		o.Chooser = func() sched.Chooser { return explore.NewRun(*s.Schedule) }
	}
	launch, err := s.Debugger.Start(p.driver, o)
	if err != nil {
		return err
	}
	s.program = p
	if launch != nil {
		s.report(launch, nil)
	}
	return nil
}

// Close ends the world, without finalizing it.
func (s *Session) Close() { s.Debugger.Close() }

// Query asks about the ranks in focus, for a picture as wide as the screen.
func (s *Session) Query() look.Query {
	return look.Query{Debugger: s.Debugger, Ranks: s.Debugger.Focus, Columns: s.Screen.Width(), Interrupt: s.Interrupt}
}

// Do does some of a front's work as one line: it shows the error, and reports whether all went well.
func (s *Session) Do(work func() error) bool {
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
	err := s.survive(work)
	if bad, ok := errors.AsType[script.SourceError](err); ok && bad.Site.File != "" {
		s.Screen.Complain(viz.Finding(bad.Finding, s.Screen.Width()))
	} else if err != nil {
		s.Screen.Complain(viz.Picture{{viz.Bad.Of("error: "), viz.Plain.Of(err.Error())}})
	}
	ok := err == nil && !s.failed
	s.failed = failedBefore || !ok
	return ok
}

// survive undoes a line in which a fault in mpish itself has broken the world.
func (s *Session) survive(work func() error) (err error) {
	restore := s.Debugger.Checkpoint()
	defer func() {
		p := recover()
		if p == nil {
			return
		}
		if !restore() {
			panic(p)
		}
		const advice = "The line has been undone; please report it, with the file that `save` writes"
		err = fmt.Errorf("internal error: %v. %s", p, advice)
	}()
	return work()
}

// report shows the output and findings of an action, and where it has left the ranks.
func (s *Session) report(a *debug.Action, before look.Variables) {
	s.output.flush()
	s.Screen.Progress("")
	s.failed = s.failed || a.Failed
	for _, f := range s.Debugger.FreshFindings() {
		if a.Kind == debug.End && f.Kind == errs.Leak { // at the end of a session that is no surprise
			s.Screen.Complain(viz.Picture{viz.Headline(f)})
		} else {
			s.Screen.Complain(viz.Finding(f, s.Screen.Width()))
		}
	}
	if a.Kind == debug.End {
		return
	}
	if p := look.After(s.Query(), a, before); len(p) > 0 {
		s.Screen.Draw(p)
	}
	if a.Halt.Turn > 0 && s.sourcing == 0 {
		s.Interrupt.Store(false)
	}
}

// End finalizes the ranks, as the end of input does, and returns the exit status.
// Ranks that the debugger has stopped are left as they are.
func (s *Session) End() int {
	s.busy.Lock()
	defer s.busy.Unlock()
	defer s.Close()
	s.Interrupt.Store(false)
	if s.Signals.Status() == 0 {
		if a := s.Debugger.End(); a != nil {
			s.report(a, nil)
		}
	}
	if p := viz.Suppressed(s.Debugger.Suppressed()); len(p) > 0 {
		s.Screen.Complain(p)
	}
	findings, status := s.Debugger.Verdict()
	return cmp.Or(s.conclude(s.Screen.Complain, findings, s.failed), status)
}

// Salvage writes the report from another goroutine, for a process that is about to end. No line runs after it.
func (s *Session) Salvage() {
	for !s.busy.TryLock() {
		s.Interrupt.Store(true)
		time.Sleep(time.Millisecond)
	}
	findings, _ := s.Debugger.Verdict()
	s.conclude(s.Screen.Complain, findings, s.failed)
}

// Failed reports whether a line has failed.
func (s *Session) Failed() bool { return s.failed || check.Fails(s.Debugger.Findings(), s.Strict) }

// Package debug is the debugger, without a front: it returns data, and draws nothing.
//
// It knows one kind of thing, a Target, and never asks which driver is behind that.
//
// Whatever moves a world is an Action, and a world is a function of its actions. So going
// back is making a new world and doing fewer of them again. A target that may not run
// twice repeats its recording instead, while the live world waits for the user to return.
package debug

import (
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/sched"
)

// Options describe the worlds of a debugger.
type Options struct {
	Ranks     int
	Like      *mpi.Library
	Chooser   func() sched.Chooser // nil for the usual choices
	Timeout   time.Duration        // of each action
	Interrupt *atomic.Bool
	Suppress  check.Suppressions
}

// Front takes what cannot wait for the end of an action. It gets nothing twice, however often a world is replayed.
type Front interface {
	Print(rank int, line string)
	// Draw prepares the picture that a program asks for. The debugger calls show if that is new.
	Draw(rank mpi.View, values []Value, options map[string]string) (show func(), err error)
	Trace(Trace)
	Progress(events int)
}

// Debugger is one program, a world that runs it, and the journal that has made that world.
type Debugger struct {
	// Focus is the ranks that the user is about, and Frame the level of their stacks.
	Focus event.Ranks
	Frame int
	// Tracing reports the callbacks and fences under each statement.
	Tracing bool
	// ByCalls makes the steps of a compiled program its MPI calls, instead of its lines.
	ByCalls bool
	// Restoring says that a saved session is being read, whose lines were all accepted once.
	Restoring bool

	options Options
	front   Front
	run     *run
	live    *run      // the present, while run repeats its recording
	journal []*Action // done, and undone by going back
	printed []int     // by rank: so much output has been shown
	halt    Halt      // of the next action

	breakpoints []*Breakpoint
	numbered    int // so many have been set
}

// New returns a debugger that has no program yet.
func New(front Front) *Debugger { return &Debugger{front: front, Tracing: true} }

// Start replaces the world and its past, and keeps the breakpoints. If the program
// has a file, Start returns the action that has stopped it before its first step.
func (d *Debugger) Start(p Program, o Options) (*Action, error) {
	fresh, err := d.newRun(p.Start, o)
	if err != nil {
		return nil, err
	}
	d.Close()
	d.options, d.run, d.live, d.journal = o, fresh, nil, nil
	d.Focus, d.Frame, d.printed = event.AllRanks(o.Ranks), 0, make([]int, o.Ranks)
	if !d.HasProgram() {
		return nil, nil
	}
	return d.do(&Action{Kind: Launch, Move: Step, Ranks: d.Focus}), nil
}

// Close ends the worlds, without finalizing them.
func (d *Debugger) Close() {
	if d.run != nil {
		d.run.Close()
	}
	if d.live != nil {
		d.live.Close()
	}
}

// Size counts the ranks.
func (d *Debugger) Size() int { return d.options.Ranks }

// HasProgram is false if there are only typed statements.
func (d *Debugger) HasProgram() bool { return d.File() != "" }

// TakesStatements is false if all that can be typed is commands.
func (d *Debugger) TakesStatements() bool { return d.run.Target.Interpreter() != nil }

// File names the program.
func (d *Debugger) File() string { return d.run.Target.File() }

// Source returns the lines of a file that a site names.
func (d *Debugger) Source(file string) []string { return d.run.Target.Source(file) }

// View describes a rank as it is now.
func (d *Debugger) View(rank int) mpi.View { return d.run.View(rank) }

// Log returns the events up to now.
func (d *Debugger) Log() *Log { return &d.run.log }

// Findings returns those up to now.
func (d *Debugger) Findings() []*event.Finding { return d.run.Checker.Findings }

// Suppressed returns the findings that Options.Suppress has kept from those.
func (d *Debugger) Suppressed() []*event.Finding { return d.run.Checker.Suppressed }

// FreshFindings returns those that are new, or have happened again, since it was last called.
func (d *Debugger) FreshFindings() []*event.Finding { return d.run.Checker.Fresh() }

// Verdict returns the findings and the exit status that a session ends with.
// What a program has really done counts, also if the user has gone back.
func (d *Debugger) Verdict() (findings []*event.Finding, status int) {
	r := d.run
	if d.live != nil {
		r = d.live
	}
	status, _ = r.Target.ExitStatus()
	return r.Checker.Findings, status
}

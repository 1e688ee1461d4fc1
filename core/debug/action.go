package debug

import (
	"errors"
	"slices"
	"time"

	"github.com/mpish/mpish/core/event"
)

// This file makes new actions.

// Kind is a sort of action.
type Kind uint8

// The kinds.
const (
	Typed   Kind = iota // a statement
	Launch              // of the program
	Advance             // a move alone
	Cancel
	End // of input
)

// Move is how far stopped ranks are to go.
type Move uint8

// The moves.
const (
	NoMove Move = iota
	Step
	Next
	Finish
	Continue
)

// Halt cuts an action short. A field that is 0 does not.
type Halt struct {
	Event int // by a change in the past
	Turn  int // by an interruption
}

// Input is a typed statement.
type Input struct {
	Text, File string
	Line       int
}

// Action is one entry of the journal: all that a replay needs to do the same again.
type Action struct {
	Kind  Kind
	Move  Move
	Ranks event.Ranks
	Input
	Frame int
	Stops []*Breakpoint
	Halt  Halt
	// ByCalls is the debugger's at the time.
	ByCalls bool
	// Failed says that it has met an error, or run out of time.
	Failed bool

	events int            // how many there were at its end
	hits   map[int]Reason // by event; a replay may lack the values that breakpoints have looked at
}

// byHand reports whether the user has changed the program's course.
func (a *Action) byHand() bool { return a.Kind == Typed || a.Kind == Cancel }

// HaltNext cuts the next action short.
func (d *Debugger) HaltNext(h Halt) { d.halt = h }

// do performs a new action, at the end of the journal.
func (d *Debugger) do(a *Action) *Action {
	if a.Move != NoMove {
		d.Frame = 0
	}
	a.Stops, a.hits = slices.Clone(d.breakpoints), map[int]Reason{}
	a.Halt, d.halt, a.ByCalls = d.halt, Halt{}, d.ByCalls
	d.journal = append(d.journal, a)
	d.run.begin(a)
	if d.options.Timeout > 0 {
		clock := time.AfterFunc(d.options.Timeout, func() { d.options.Interrupt.Store(true) })
		defer func() {
			expired := !clock.Stop()
			a.Failed = a.Failed || expired && a.Halt.Turn > 0
		}()
	}
	d.run.drive()
	d.run.finishLines()
	d.run.Target.Remember()
	return a
}

// change performs an action that makes a different future.
func (d *Debugger) change(a *Action) *Action {
	d.dropFuture()
	d.forgetOutput()
	return d.do(a)
}

// ErrNoStatements is the error of a statement for a target without an Interpreter.
var ErrNoStatements = errors.New("a compiled program takes commands, not statements")

// Compile refuses a statement that could not run.
func (d *Debugger) Compile(in Input) (Statement, error) {
	interpreter := d.run.Target.Interpreter()
	if interpreter == nil {
		return nil, ErrNoStatements
	}
	return interpreter.Compile(in.File, in.Line, in.Text)
}

// Execute runs a statement that Compile has accepted, as far as a move goes. It drops the future.
func (d *Debugger) Execute(ranks event.Ranks, in Input, how Move) *Action {
	return d.change(&Action{Kind: Typed, Move: how, Ranks: ranks, Input: in, Frame: d.Frame})
}

// Cancellable returns those of some ranks that are in a statement which they could give up.
func (d *Debugger) Cancellable(ranks event.Ranks) event.Ranks {
	if d.run.Target.Interpreter() == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ranks), d.outsideProgram)
}

// Cancel takes such ranks out of their statements. It drops the future.
func (d *Debugger) Cancel(ranks event.Ranks) *Action {
	return d.change(&Action{Kind: Cancel, Ranks: ranks})
}

// End finalizes the ranks after the last typed statement. It returns nil, and leaves them, if they are stopped.
func (d *Debugger) End() *Action {
	if d.HasProgram() || d.run.current != nil || d.run.anyStopped() {
		return nil
	}
	return d.change(&Action{Kind: End, Ranks: event.AllRanks(d.Size())})
}

// The errors of a move that has nowhere to go.
var (
	ErrEnded      = errors.New("the program has ended")
	ErrNotStopped = errors.New("no rank is stopped")
)

// Move lets stopped ranks go on. In the past it may only follow the journal, and then returns no action.
func (d *Debugger) Move(how Move, ranks event.Ranks) (*Action, Reason, error) {
	switch {
	case d.InPast() && d.nextActionIs(how, ranks):
		d.replay(d.run.done+1, nil)
		return nil, Reason{}, nil
	case d.InPast() && d.futureIsFixed():
		return nil, d.followJournal(how, ranks), nil
	case d.InPast(), d.run.anyStopped():
		d.dropFuture()
		return d.do(&Action{Kind: Advance, Move: how, Ranks: ranks}), Reason{}, nil
	case d.HasProgram():
		return nil, Reason{}, ErrEnded
	}
	return nil, Reason{}, ErrNotStopped
}

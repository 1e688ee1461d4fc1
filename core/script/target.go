package script

import (
	"slices"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// target is one run of a script. It implements debug.Target and debug.Interpreter.
type target struct {
	*Evaluator
	program *Program
	unit    *Unit
	modules map[string][]byte
	lines   *lineWriter // unless the debugger takes the output
}

func (t *target) readOnce(path string) (data []byte, err error) {
	if t.modules[path] == nil {
		t.modules[path], err = t.program.ReadFile(path)
	}
	return t.modules[path], err
}

func (t *target) Save() error                    { return nil }
func (t *target) Configure(*mpi.Config)          {}
func (t *target) Interpreter() debug.Interpreter { return t }
func (t *target) Reruns() bool                   { return true }
func (t *target) ExitStatus() (status, rank int) { return 0, 0 }
func (t *target) Close()                         {}
func (t *target) Note(int) string                { return "" }
func (t *target) Depth(rank int) int             { return t.rank(rank).Depth() }
func (t *target) Finish(rank int) bool           { return t.rank(rank).Finish() }
func (t *target) Abandon(rank int)               { t.rank(rank).Abandon() }

func (t *target) Again(s debug.Setup) (debug.Target, error) { return t.program.start(s, t.modules) }

func (t *target) Main(rank int) bool {
	r := t.rank(rank)
	return r.Exec(t.unit, nil) && r.Finish()
}

func (t *target) Running() (stopped func()) {
	unwatch := t.machine.WatchHeap()
	return func() {
		unwatch()
		if t.lines != nil {
			t.lines.finish(len(t.ranks))
		}
	}
}

func (t *target) Frames(rank int) (frames []debug.Frame) {
	for _, f := range t.rank(rank).Frames() {
		if f.Function == topLevel {
			f.Function = ""
		}
		frames = append(frames, debug.Frame{Function: f.Function, Site: f.Site, Call: f.Call})
	}
	return frames
}

// scope returns the innermost function's frame from a level outwards, or nil.
// Just before and after a callback runs, its arguments are in scope too.
func (t *target) scope(rank, level int) (scope *Frame) {
	r := t.rank(rank)
	frames := r.Frames()
	if len(frames) == 0 {
		return nil
	}
	outer := frames[min(level, len(frames)-1):]
	if i := slices.IndexFunc(outer, func(f Frame) bool { return f.Call == nil }); i >= 0 {
		scope = &outer[i]
	}
	if level == 0 && frames[0].Call != nil && frames[0].Call.Keyval != nil {
		return r.WithArguments(scope)
	}
	return scope
}

func (t *target) Locals(rank, level int) ([]debug.Variable, error) {
	r, scope := t.rank(rank), t.scope(rank, level)
	switch {
	case scope.Arguments() != nil:
		return r.debugVariables(scope.Arguments()), nil
	case scope != nil && scope.Function != topLevel:
		return r.debugVariables(scope.Locals()), nil
	}
	return slices.DeleteFunc(r.debugVariables(r.Globals()), func(v debug.Variable) bool { return v.Function }), nil
}

func (t *target) Visible(rank, level int) []debug.Variable {
	r, scope := t.rank(rank), t.scope(rank, level)
	return r.debugVariables(slices.Concat(r.Globals(), scope.Locals(), scope.Arguments()))
}

func (t *target) Evaluate(rank, level int, expression string) (debug.Value, error) {
	return t.evaluate(rank, expression, t.scope(rank, level))
}

// typed implements debug.Statement.
type typed struct {
	t     *target
	input debug.Input
	unit  *Unit
	trial *Unit // compiled when it is first tried
}

func (t *target) Compile(file string, line int, text string) (debug.Statement, error) {
	unit, err := t.machine.Compile(file, line, text, Typed)
	return &typed{t: t, input: debug.Input{File: file, Line: line, Text: text}, unit: unit}, err
}

func (s *typed) Site() *event.Site { return s.unit.Start }
func (s *typed) Run(rank int) bool { return s.t.rank(rank).Exec(s.unit, nil) }

func (s *typed) In(rank, level int) func() {
	scope := s.t.scope(rank, level)
	return func() { s.t.rank(rank).Exec(s.unit, scope) }
}

func (s *typed) Try(rank, level int) (changes bool, err error) {
	if s.trial == nil {
		s.trial, err = s.t.machine.Compile(s.input.File, s.input.Line, s.input.Text, Trial)
		if err != nil {
			return true, nil
		}
	}
	return s.t.rank(rank).Try(s.trial, s.t.scope(rank, level))
}

// A script reports all its lines, and runs again to go back.
func (t *target) Expect(int, debug.Wish) {}
func (t *target) Remember()              {}

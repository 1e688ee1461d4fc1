// Package script runs Starlark on the ranks of a world.
//
// Source is compiled once for all ranks. To let each rank have its own globals,
// and functions see those that are typed later, compile.go rewrites every global
// name into a slot of one object per rank. MPI's calls come from the table in
// core/calls; this package converts values and holds no rule of MPI.
//
// A Program is the way in, and target.go is what the debugger sees of one.
package script

import (
	"errors"
	"fmt"
	"unsafe"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Machine is what the ranks of one world share.
type Machine struct {
	Argv []string
	// Debug reports each statement as an event.
	Debug bool
	// Print takes the program's output.
	Print func(rank int, text string)
	// Show draws values, for the builtin of that name.
	Show func(r *Rank, values []Value, options map[string]string) (string, error)
	// ReadFile reads what load names. If it is nil, load is refused.
	ReadFile func(path string) ([]byte, error)

	slots      map[string]int
	names      []string
	kept       []string // the globals of a Whole
	builtins   []Value  // by slot
	sources    map[string][]string
	sites      map[siteKey]*event.Site
	places     map[syntax.Position]*place
	marks      map[markKey]mark
	statements []statementMark // in units compiled for debugging
	modules    map[string]*Unit
	loads      bool       // some unit has a load statement
	recent     [64]*place // some of places, which are quicker to find
	heap
}

// Value is a script's value.
type Value = starlark.Value

// Rank is one rank's interpreter.
type Rank struct {
	mpi.Thread
	m         *Machine
	thread    *thread
	globals   globals
	modules   map[string]*globals // nil while one is loading
	spare     *arguments
	stopped   error // why the thread was cancelled
	loaded    bool  // it has read window memory since the last tick
	looking   bool  // it is evaluating for a command, and may change nothing
	catching  bool  // the program will look at the code of its next call
	callbacks int
	last      handle // the last handle given to a callback, and its value
	lastValue Value
	passing   [4]Value
}

// NewRank gives a rank its interpreter.
func (m *Machine) NewRank(t mpi.Thread) *Rank {
	r := &Rank{Thread: t, m: m}
	r.globals.rank, r.thread = r, r.newThread()
	m.enrol(r.thread)
	return r
}

// thread is a Starlark thread that knows its rank, without the map of thread-local values.
type thread struct {
	starlark.Thread
	rank   *Rank
	result Value // of Eval
	look   *look // likewise
}

func (r *Rank) newThread() *thread {
	t := &thread{rank: r}
	t.OnMaxSteps = tick
	t.SetMaxExecutionSteps(tickSteps)
	return t
}

// rankOf relies on every thread that runs a script being the first field of a thread.
func rankOf(t *starlark.Thread) *Rank { return (*thread)(unsafe.Pointer(t)).rank }

// Exec runs a unit. If that fails, it has reported why, and returns false.
// The unit sees the variables of frame, which may be nil.
func (r *Rank) Exec(u *Unit, frame *Frame) bool {
	defer r.setCatching(r.setCatching(false))
	return r.fatal(r.run(u, &r.globals, frame)) == nil
}

func (r *Rank) run(u *Unit, g *globals, frame *Frame) error {
	if frame != nil && frame.globals != nil {
		g = frame.globals
	}
	var seen Value = g
	if frame != nil {
		seen = &scope{g, frame}
	}
	_, err := starlark.Call(&r.thread.Thread, u.main, starlark.Tuple{g, seen}, nil)
	return err
}

// Finish finalizes MPI, unless the program has. It reports whether that went well.
func (r *Rank) Finish() bool {
	if done, _ := r.Rank().Finalized(); done {
		return true
	}
	r.MoveTo(nil)
	return r.Rank().Finalize() == nil
}

// Abandon makes a stopped rank give up its statement when it next runs.
func (r *Rank) Abandon() {
	if r.thread.CallStackDepth() > 0 {
		r.stop(&errs.Error{Text: "cancelled", Fatal: true})
	}
}

func (r *Rank) stop(why error) {
	r.stopped = why
	r.thread.Cancel(why.Error())
}

// cause returns why the thread was cancelled, if that is what err says.
func (r *Rank) cause(err error) error {
	if err != nil && overHeap(err) {
		r.m.pardon()
		err = r.Local().Budget.Passed()
	}
	if r.stopped != nil {
		err, r.stopped = r.stopped, nil
	}
	return err
}

// fatal reports an error as a finding, unless that has been done, and returns it as reported.
func (r *Rank) fatal(err error) error {
	if err == nil {
		return nil
	}
	r.thread.Uncancel()
	cause := r.cause(err)
	if w := r.Rank().World(); overHeap(err) && !w.Interactive {
		w.Fail()
		w.Limit = w.Turns + 1 // the other ranks would only take more
	}
	e, ok := errors.AsType[*errs.Error](cause)
	if !ok {
		e = &errs.Error{Kind: errs.ScriptError}
		e.Text, e.Fix = explain(cause.Error())
	}
	if e.Fatal {
		return e
	}
	f := r.Finding(e.Kind, "%s", e.Text)
	f.Fix, f.Call = e.Fix, ""
	if r.Nesting() > 0 && r.callbacks == 0 {
		f.Stack = nil // a statement typed at a stop is not part of the stopped call
	}
	if trace, ok := errors.AsType[*starlark.EvalError](err); ok {
		r.locate(f, trace.CallStack)
	}
	r.MoveTo(f.Site)
	r.Report(f)
	e.Fatal = true
	return e
}

// maxCallers is the most calling functions that a finding lists.
const maxCallers = 4

func (r *Rank) locate(f *event.Finding, stack starlark.CallStack) {
	callee := ""
	for i := len(stack) - 1; i >= 0 && len(f.Related) < maxCallers; i-- {
		if stack[i].Pos.Line == 0 {
			if callee != "" {
				break // a callback, whose caller the finding's stack shows
			}
			continue
		}
		site := r.m.place(stack[i].Pos).site
		if callee == "" {
			f.Site = site
		} else if n := len(f.Related); n == 0 || f.Related[n-1].Site != site {
			f.Related = append(f.Related, event.Mention{Role: "called from", Site: site, Text: callee})
		}
		callee = stack[i].Name
	}
}

// here finds where the program is, and tells the runtime.
func (r *Rank) here() *place {
	for depth := range r.thread.CallStackDepth() {
		frame := r.thread.DebugFrame(depth)
		if _, ok := frame.Callable().(*starlark.Function); ok {
			p := r.m.place(frame.Position())
			r.MoveTo(p.site)
			return p
		}
	}
	return &place{}
}

// Eval works out an expression for a command, without a trace in the world.
func (r *Rank) Eval(u *Unit, frame *Frame) (Value, error) { return r.aside(u, frame, newLook()) }

// Try runs a statement in the same way, with its output. It reports whether the
// statement would change anything; then its output and its error mean nothing.
func (r *Rank) Try(u *Unit, frame *Frame) (changes bool, err error) {
	l := newLook()
	l.trial = true
	_, err = r.aside(u, frame, l)
	return l.refused || len(l.originals) > 0, err
}

func (r *Rank) aside(u *Unit, frame *Frame, l *look) (_ Value, err error) {
	thread, looking := r.thread, r.looking
	r.thread, r.looking = r.newThread(), true
	r.thread.look = l
	defer l.restore()
	defer r.setCatching(r.catching)
	r.m.enrol(r.thread)
	defer r.m.WatchHeap()()
	defer func() {
		r.m.dismiss()
		r.thread, r.looking, r.stopped = thread, looking, nil
	}()
	if r.Untraced(func() { err = r.run(u, &r.globals, frame) }) {
		l.refused = true
	}
	err = r.cause(err)
	if err == nil && l.trial {
		return nil, nil
	} else if err == nil {
		return l.detach(r.thread.result)
	}
	text, fix := explain(err.Error())
	if e, ok := errors.AsType[*errs.Error](err); ok {
		text, fix = e.Text, e.Fix
	}
	if fix != "" {
		return nil, fmt.Errorf("%s; %s", text, fix)
	}
	return nil, errors.New(text)
}

// maxRendered is the most items of a sequence that Render writes out.
const maxRendered = 100

// Render writes a value for a picture, without a trace in the world.
func (r *Rank) Render(v Value) string {
	if _, text := v.(starlark.String); !text && (starlark.Len(v) > maxRendered || printable(v) != nil) {
		return fmt.Sprintf("a %s of %s", v.Type(), event.Number(starlark.Len(v)))
	}
	defer func(was bool) { r.looking = was }(r.looking)
	r.looking = true
	return v.String()
}

func (r *Rank) setCatching(catching bool) (was bool) {
	was, r.catching = r.catching, catching
	return was
}

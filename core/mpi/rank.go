package mpi

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/sched"
)

// MaxNesting limits how deeply callbacks call MPI.
const MaxNesting = 200

// Rank is one MPI process. Only its own coroutine may make calls on it.
type Rank struct {
	// Site is where the program is. A binding sets it before each call.
	Site *event.Site
	// Alias, if set, is the name under which the next call is made.
	Alias string
	// Catching says that the program looks at the next call's return code.
	Catching bool
	// Unobserved says that loads and stores are not reported, so origin buffers are compared instead.
	Unobserved bool
	Space      mem.Space

	w      *World
	id     int
	task   *sched.Task
	local  mem.Local
	phase  phase
	frames []frame
	form   form
	made   *Request // by the call in progress, if its form is not blocking
	waiting
	registry
	*extras

	world, self       *Comm
	bases             interval.Tree[*window] // the memory of its windows, but for what is attached
	neighbours        *roster                // the group of its windows, if they all have the same
	watching          int                    // the windows and pending operations on its memory
	listings          int                    // so many waits and tests
	contests          int
	ripe              []*operation // whose requests were freed, and which may now be over
	exited, concluded bool
}

// frame is a call in progress.
type frame struct {
	event.Frame
	entered bool // as far as a recording knows
	subject *Object
	entry   *entry  // whose callback is running
	owner   *Object // of that attribute
	copying bool
	twin    *Object   // the duplicate that is being made
	late    *fault    // a failure that must wait until the call has finished
	spent   []*Object // what completed operations held, kept for the error handler
}

// fault is the panic that fails a call.
type fault struct {
	*errs.Error
	related []event.Mention
	figure  *event.Figure
	hard    bool // no library would return it, so no error handler is asked
}

func fail(e *errs.Error, related ...event.Mention) { panic(&fault{Error: e, related: related}) }

// must fails the call if a lower layer did.
func must(err error) {
	if err != nil {
		panic(asFault(err))
	}
}

func asFault(err error) *fault {
	if e, ok := errors.AsType[*errs.Error](err); ok {
		// A real library may also lack memory or a call, and says so through the error handler.
		returnable := e.Class == errs.NoMem || e.Class == errs.Unsupported
		return &fault{Error: e, hard: e.Kind == errs.Limit && !returnable}
	}
	return &fault{Error: errs.New(errs.Buffer, errs.Crash, "a buffer cannot be reached: %v", err), hard: true}
}

// ID is the rank's number in MPI_COMM_WORLD.
func (r *Rank) ID() int { return r.id }

// World returns the world that the rank is in.
func (r *Rank) World() *World { return r.w }

// Local returns the memory of a rank that runs in this process.
func (r *Rank) Local() *mem.Local { return &r.local }

func (r *Rank) top() *frame { return &r.frames[len(r.frames)-1] }

// push begins a call that is allowed at any time.
func (r *Rank) push(call string) {
	if r.Alias != "" {
		call, r.Alias = r.Alias, ""
	}
	if !r.w.Driven {
		r.Site = goSite()
	}
	r.frames = append(r.frames, frame{Frame: event.Frame{Call: call, Site: r.Site}})
	if len(r.frames) > MaxNesting {
		must(errs.New(errs.Other, errs.Limit, "callbacks nest deeper than the limit of %d calls", MaxNesting))
	}
}

// enter begins a call, and checks the handle that it is about, if any.
func (r *Rank) enter(call string, subject Handle) {
	r.push(call)
	if r.phase != active && !r.w.muted {
		r.needInit()
	}
	if subject != nil {
		r.about(r.need(subjectNames[subject.Sort()], subject))
	}
	r.entered()
}

func (r *Rank) entered() {
	if r.w.Record {
		r.top().entered = true
		r.emit(event.Event{Kind: event.Enter, Object: r.top().Object})
		r.Safe()
	}
}

func (r *Rank) about(o *Object) { r.top().subject, r.top().Object = o, &o.Object }

// leave ends a call. It must be deferred before the call begins.
func (r *Rank) leave(err *error) {
	p := recover()
	f, ok := p.(*fault)
	if p != nil && !ok {
		panic(p)
	}
	if r.form = blocking; f == nil && len(r.ripe) > 0 {
		r.reap()
	}
	if f == nil {
		f = r.top().late
	}
	if f != nil {
		*err = r.raise(f)
		for _, o := range r.top().spent {
			r.release(o, nil)
		}
	}
	if r.w.Record {
		r.emit(event.Event{Kind: event.Leave, Object: r.top().Object, Flag: !r.top().entered})
		r.Safe()
	}
	r.frames = r.frames[:len(r.frames)-1]
}

// raise reports a failed call and runs its error handler (MPI 4.1, section 9.3).
func (r *Rank) raise(f *fault) error {
	if f.Fatal {
		return f.Error
	}
	finding := r.Finding(f.Kind, "%s: %s", r.top().Call, f.Text)
	finding.Class, finding.Fix, finding.Figure = f.Class, f.Fix, f.figure
	finding.Related = append(f.related, finding.Related...)
	handler := r.handlerFor(r.top().subject)
	returns := !f.hard && !handler.fatal()
	if f.Fatal = !returns || !r.Catching; !f.Fatal {
		finding.Severity = event.Note
	} else if returns && finding.Fix == "" {
		finding.Fix = "the error handler returns, so look at the code: catch(" + r.top().Call + ", ...)"
	}
	r.Report(finding)
	if returns {
		if err := r.runHandler(handler, int(f.Class)); err != nil {
			return err
		}
	}
	return f.Error
}

// Reject fails a call whose arguments a binding could not convert.
func (r *Rank) Reject(call string, subject Handle, cause error) (err error) {
	defer r.leave(&err)
	r.Alias = ""
	r.push(call)
	if subject != nil && subject.Ref().Live() {
		r.about(subject.Ref().object)
	}
	f := asFault(cause)
	f.hard = f.hard || f.Kind == errs.Crash
	panic(f)
}

// Finding starts a finding at the place where the rank is.
func (r *Rank) Finding(kind errs.Kind, format string, facts ...any) *event.Finding {
	f := &event.Finding{Kind: kind, Message: fmt.Sprintf(format, facts...), Mention: r.Here(""), Stack: r.Stack()}
	if call := r.calling(); call != nil && call.subject != nil {
		f.Subject = &call.subject.Object
	}
	for _, frame := range r.frames {
		if e := frame.entry; e != nil && e.Shared != nil && !kind.Warns() {
			f.Related = append(f.Related, *e.Shared)
		}
	}
	return f
}

// Report emits a finding from the rank's own coroutine, where the debugger may stop.
func (r *Rank) Report(f *event.Finding) {
	r.w.Report(f)
	r.Safe()
}

// calling returns the call that the rank is in, unless it is in the program's own code.
func (r *Rank) calling() *frame {
	if len(r.frames) == 0 || r.top().Role != "" {
		return nil
	}
	return r.top()
}

// Here mentions the place where the rank is.
func (r *Rank) Here(role string) event.Mention {
	site, call := r.place()
	return event.Mention{Role: role, Ranks: r.w.everyone.sides[0].ranks[r.id : r.id+1 : r.id+1], Site: site, Call: call}
}

func (r *Rank) place() (site *event.Site, call string) {
	if f := r.calling(); f != nil {
		return f.Site, f.Call
	}
	return r.Site, ""
}

// Stack lists the calls in progress, outermost first.
func (r *Rank) Stack() []event.Frame {
	stack := make([]event.Frame, len(r.frames))
	for i := range stack {
		stack[i] = r.frames[i].Frame
	}
	return stack
}

// Nesting counts the calls in progress.
func (r *Rank) Nesting() int { return len(r.frames) }

// emit fills in who and where.
func (r *Rank) emit(e event.Event) {
	if e.Rank, e.Depth = r.id, len(r.frames); e.Site == nil {
		e.Site = r.Site
		if len(r.frames) > 0 {
			e.Call, e.Site = r.top().Call, r.top().Site
		}
	}
	r.w.Emit(e)
}

// note emits an event that only a recording wants, and lets the debugger stop at it.
func (r *Rank) note(kind event.Kind, o *Object, text string, peer int) {
	if r.w.Record {
		r.emit(event.Event{Kind: kind, Object: &o.Object, Text: text, Peer: peer})
		r.Safe()
	}
}

func (r *Rank) signal(s *event.Sync) {
	if r.w.ordering() {
		r.orders(event.Signal, s, 0)
	}
}

func (r *Rank) follow(s *event.Sync) {
	if r.w.ordering() {
		r.orders(event.Await, s, 0)
	}
}

var goSites sync.Map // by program counter; nil inside this package

// goSite finds the caller of the Go API.
func goSite() *event.Site {
	var pcs [8]uintptr
	for _, pc := range pcs[:runtime.Callers(4, pcs[:])] {
		known, ok := goSites.Load(pc)
		if !ok {
			var site *event.Site
			at, _ := runtime.CallersFrames([]uintptr{pc}).Next()
			if !strings.Contains(at.Function, "/core/mpi.") {
				site = &event.Site{File: at.File, Line: at.Line, Func: at.Function}
			}
			known, _ = goSites.LoadOrStore(pc, site)
		}
		if site, _ := known.(*event.Site); site != nil {
			return site
		}
	}
	return nil
}

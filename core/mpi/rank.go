package mpi

import (
	"errors"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// MaxNesting limits how deeply callbacks call MPI.
const MaxNesting = 200

// Rank is one MPI process, as its program sees it. Only its own coroutine may make calls on it.
// Drivers have its Thread, and the debugger its View.
type Rank struct {
	thread
	registry
	*extras

	w          *World
	id         int
	space      mem.Space
	local      mem.Local
	phase      phase
	finalizing bool
	unobserved bool // its loads and stores are not reported, so origin buffers are compared instead

	world, self       *Comm
	bases             interval.Tree[*window] // the memory of its windows, but for what is attached
	neighbours        *rankList              // the group of its windows, if they all have the same
	watching          int                    // the windows and pending operations on its memory
	listings          int                    // so many waits and tests
	choicePoints      int
	ripe              []*operation // whose requests were freed, and which may now be over
	exited, concluded bool
}

// frame is a call in progress.
type frame struct {
	event.Frame
	plainName string // the same for its older name and its large-count form
	form      form
	large     bool // it has MPI_Count for int
	catching  bool // the program looks at its return code
	entered   bool // as far as the debugger knows
	course    *Course
	lists     *Lists
	started   int // so many of its operations
	subject   *Object
	request   *Request     // that it makes, if its form is not blocking
	buffers   []*mem.Block // that this is to use, if it is persistent
	entry     *entry       // whose callback is running
	owner     *Object      // of that attribute
	copying   bool
	twin      *Object   // the duplicate that is being made
	late      *fault    // a failure that must wait until the call has finished
	spent     []*Object // what completed operations held, kept for the error handler
}

// fault is the panic that fails a call.
type fault struct {
	*errs.Error
	related []event.Mention
	figure  *event.Figure
	outside bool // it is the file system's doing, and no mistake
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

func (r *Rank) top() *frame { return &r.frames[len(r.frames)-1] }

// push begins a call that is allowed at any time.
func (r *Rank) push(call string) {
	if !r.w.Driven {
		r.site = goSite()
	}
	r.frames = append(r.frames, frame{})
	f := r.top()
	f.form, f.course, f.lists = r.invoked.form, r.invoked.course, r.invoked.lists
	if f.form != blocking {
		call = r.invoked.formName
	}
	f.Call, f.plainName, f.Site, f.catching = call, call, r.site, !r.w.Driven
	if how := r.invoked.Invocation; how != nil {
		f.large, f.catching = how.Large, how.Catching
		if how.Name != "" {
			f.Call = how.Name
		}
	}
	r.invoked = invocation{}
	if len(r.frames) > MaxNesting {
		must(errs.New(errs.Other, errs.Limit, "callbacks nest deeper than the limit of %d calls", MaxNesting))
	}
}

// enter begins a call, and checks the handle that it is about, if any.
func (r *Rank) enter(call string, subject Handle) {
	r.push(call)
	if r.phase != active && !r.w.muted && !r.needsNoWorld(call, subject) {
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
		r.safePoint()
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
	r.top().form = blocking
	if f == nil && len(r.ripe) > 0 {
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
		r.emit(event.Event{Kind: event.Leave, Object: r.top().Object, Unannounced: !r.top().entered})
		r.safePoint()
	}
	r.returned = r.top().request
	r.frames = r.frames[:len(r.frames)-1]
}

// raise reports a failed call and runs its error handler (MPI 4.1, section 9.3).
func (r *Rank) raise(f *fault) error {
	if f.Fatal {
		return f.Error
	}
	finding := r.newFinding(f.Kind, "%s: %s", r.top().Call, f.Text)
	finding.Class, finding.Fix, finding.Figure = f.Class, f.Fix, f.figure
	finding.Related = append(f.related, finding.Related...)
	handler := r.handlerFor(r.top().subject)
	returns := !f.hard && !handler.fatal()
	f.Fatal = !returns || !r.top().catching
	finding.Fatal = f.Fatal
	// A library may have reused a freed handle, and the code that a binding's callback gets reaches nobody.
	lost := f.Kind == errs.UseAfterFree && len(r.frames) > 1 && r.w.Remote != nil
	unasked := handler.Sort == event.File && handler.handler == nil && !f.outside // a file's errors return by default
	if !f.Fatal && !lost && !unasked {
		finding.Severity = event.Note
	} else if f.Fatal && returns && finding.Fix == "" {
		finding.Fix = "the error handler returns, so look at the code: catch(" + r.top().Call + ", ...)"
	}
	r.report(finding)
	if returns {
		if err := r.runHandler(handler, int(f.Class)); err != nil {
			return err
		}
	}
	return f.Error
}

// Reject fails a call whose arguments a driver could not convert.
func (t Thread) Reject(how *Invocation, subject Handle, cause error) (err error) {
	r := t.rank
	defer r.leave(&err)
	r.invoked = invocation{Invocation: how}
	r.push(how.Name)
	if subject != nil && subject.Ref().Live() {
		r.about(subject.Ref().object)
	}
	f := asFault(cause)
	f.hard = f.hard || f.Kind == errs.Crash
	panic(f)
}

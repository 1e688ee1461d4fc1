package replay

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// rank follows the steps of one process.
type rank struct {
	target  *Target
	thread  mpi.Thread
	process Process
	over    bool // it will be served no more, and why has been reported
	status  int  // that it exited with

	calls     []*invocation // in progress, outermost first
	spare     []*Step
	numbering *Numbering
	handles   handleTable
	integers  map[int]int // where the values of predefined attributes are
	flag      int         // the address of an attribute's flag, while it matters whether the program looks at it
	space     space
	lent      []lentVariable
	shown     map[*mem.Block]*ctype.Type // the types of attributes' blocks, for the debugger
}

func newRank(t *Target, p Process) *rank {
	r := &rank{target: t, process: p, integers: map[int]int{}, shown: map[*mem.Block]*ctype.Type{}}
	r.numbering, r.handles, r.space = &Numbering{}, newHandleTable(r), newSpace(r)
	return r
}

// errOver ends all the calls of a rank whose process will not go on.
var errOver = &errs.Error{Class: errs.Other, Text: "the process has ended", Fatal: true}

const outOfTurn = "it has overwritten its channel to mpish"

func (r *rank) main() {
	_, _ = r.serve() // its error has been reported
	if !r.over {
		r.ended(&End{Fault: outOfTurn}) // it has answered what was not asked
	}
}

// serve makes the process's calls until it answers a request.
func (r *rank) serve() (Outcome, error) {
	s := r.takeStep()
	defer func() { r.spare = append(r.spare, s) }()
	shapeOf := r.shapeOf
	for {
		r.process.Next(s, shapeOf)
		r.numbering = cmp.Or(s.Numbering, r.numbering)
		switch s.Kind {
		case Computes:
			r.thread.Sleep()
			continue
		case Ends:
			r.ended(&s.End)
			return Outcome{}, errOver
		case IsCut:
			r.thread.Cut(s.End.Fault, s.End.Limit)
		}
		r.catchUp(s)
		switch s.Kind {
		case Answers:
			return s.Outcome, nil
		case Throws, Jumps:
			return Outcome{}, r.unwound(s.Kind == Jumps)
		case Reports:
			r.process.Resume()
		case Passes:
			r.pass(s.Line)
			r.process.Resume()
		case Calls:
			code, err := r.call(&s.Call)
			if err != nil {
				r.over = true
				r.target.world.Fail()
				return Outcome{}, err
			}
			r.process.Return(code)
			r.thread.Compute()
		}
		r.attendToOthers()
	}
}

func (r *rank) pass(l Line) {
	r.checkReturns(l.Site)
	r.thread.MoveTo(l.Site)
	if l.First {
		r.thread.Statement(l.Site.Func)
	} else {
		r.thread.Statement("")
	}
}

// takeStep returns room for a step. A call's own is in use while its callbacks take theirs.
func (r *rank) takeStep() *Step {
	last := len(r.spare) - 1
	if last < 0 {
		return &Step{}
	}
	s := r.spare[last]
	r.spare = r.spare[:last]
	return s
}

// attendToOthers keeps a rank that makes only local calls from shutting out deaths and interruptions.
func (r *rank) attendToOthers() {
	const every = 256
	r.target.served++
	if r.target.served%every == 0 {
		remote{r.target}.Await(0)
		r.thread.AllowInterruption()
	}
}

func (r *rank) shapeOf(comm int) (s Shape) {
	h, _ := r.handles.find(comm, event.Comm)
	c, _ := h.(*mpi.Comm)
	s.Peers, s.Local, s.Dims = c.Peers()
	s.Sources, s.Destinations = c.Degrees()
	return s
}

// unwound returns the error of a callback that has been left together with the call that ran it.
func (r *rank) unwound(late bool) error {
	if len(r.calls) == 0 {
		r.ended(&End{Fault: outOfTurn})
		return errOver
	}
	r.calls[len(r.calls)-1].abandoned = late
	return errs.Other
}

// ask has the process do something, and serves the calls that it makes meanwhile.
func (r *rank) ask(q Request, handles ...mpi.Handle) (Outcome, error) {
	if r.over {
		return Outcome{}, errOver
	}
	for _, h := range handles {
		q.Handles = append(q.Handles, r.handles.propose(h))
	}
	q.Stands = func(number, place int) bool {
		h, _ := r.handles.find(number, handles[place].Sort())
		return h != nil && h.Ref().Object() == handles[place].Ref().Object()
	}
	r.process.Ask(&q)
	for i, h := range handles {
		// Open MPI gives a Fortran delete callback the handle 0, which is MPI_COMM_WORLD's.
		if old, _ := r.handles.find(q.Handles[i], h.Sort()); old == nil || !old.Ref().Object().Predefined() {
			r.handles.bind(q.Handles[i], h)
		}
	}
	site := r.thread.Site()
	outcome, err := r.serve()
	r.thread.MoveTo(site)
	return outcome, err
}

// call makes one call. Its error is one that the program does not get back.
func (r *rank) call(c *Call) (code int, err error) {
	if r.isAboutStranger(c) {
		return 0, nil
	}
	r.checkReturns(c.Site)
	in := r.nextInvocation(c)
	r.thread.MoveTo(c.Site)
	r.watchFlag(0)
	r.follow(c)
	err = in.run()
	r.calls = r.calls[:len(r.calls)-1]
	if e, ok := errors.AsType[*errs.Error](err); ok && !e.Fatal {
		return r.numbering.families[errorClasses].outward(int(e.Class)), nil
	}
	return in.results.Code, err
}

// isAboutStranger reports whether a recorded call only asks about an object that a library has made for
// itself, as when it shows one to a callback.
func (r *rank) isAboutStranger(c *Call) bool {
	if c.Course == nil || !c.Course.Succeeded || !c.Pure || len(c.Params) == 0 || !c.Params[0].IsHandle ||
		!c.Params[0].Passed() {
		return false
	}
	_, known := r.handles.find(c.Args[0].Word, c.Params[0].Sort)
	return !known
}

// follow tells the runtime how a call has gone on another library.
func (r *rank) follow(c *Call) {
	if c.Course == nil {
		return
	}
	for _, n := range c.Keyvals {
		if h, _ := r.handles.find(n, event.Keyval); h != nil {
			c.Course.Keyvals = append(c.Course.Keyvals, h)
		}
	}
	for _, n := range c.Settled {
		h, _ := r.handles.find(n, event.Request)
		r.thread.Settle(h)
	}
	r.thread.Follow(c.Course)
}

// nextInvocation adds one to those in progress, in the room of the last at that depth.
func (r *rank) nextInvocation(c *Call) *invocation {
	depth := len(r.calls)
	r.calls = slices.Grow(r.calls, 1)[:depth+1]
	if r.calls[depth] == nil {
		r.calls[depth] = &invocation{}
	}
	in := r.calls[depth]
	*in = invocation{rank: r, Call: c, given: in.given[:0], made: in.made[:0],
		results: Results{Values: in.results.Values[:0], Nulled: in.results.Nulled[:0]}}
	return in
}

// ended reports a process that has ended in any way but the right one.
func (r *rank) ended(e *End) {
	if r.over {
		return
	}
	r.over = true
	started, _ := r.thread.Rank().Initialized()
	finished, _ := r.thread.Rank().Finalized()
	const lastCall = "without MPI_Finalize; this was its last MPI call"
	var f *event.Finding
	switch {
	case e.Fault != "":
		f = r.thread.Finding(errs.Crash, "%s", e.Fault)
	case e.Signal != "":
		f = r.thread.Finding(errs.Crash, "the process was killed (%s)", e.Signal)
		f.Site = cmp.Or(e.Site, f.Site)
	case !started || finished:
		r.status = e.Status
		return
	case e.Status != 0:
		f = r.thread.Finding(errs.Crash, "the process exited with status %d, %s", e.Status, lastCall)
	default:
		f = r.thread.Finding(errs.OutsideInit, "the process exited %s", lastCall)
	}
	r.target.world.Report(f)
	if !finished {
		r.target.world.Fail()
	}
}

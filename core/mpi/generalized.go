package mpi

import (
	"cmp"
	"errors"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file has generalized requests (MPI 4.1, section 13.2).

// RequestFn is a callback of one. The query callback gets a status to fill in, and the cancel callback complete.
type RequestFn struct {
	Routine
	Run func(request Handle, extra any, status *Status, complete bool) error
}

type generalized struct {
	query, free, cancel RequestFn
	extra               any
	complete, abandoned bool
}

// GrequestStart makes a request that the program completes itself.
func (r *Rank) GrequestStart(query, free, cancel RequestFn, extra any) (q *Request, err error) {
	defer r.leave(&err)
	r.enter("MPI_Grequest_start", nil)
	own := &generalized{query: query, free: free, cancel: cancel, extra: extra}
	over := &condition{
		holds: func() bool { return own.complete }, waitsOn: func() ([]int, bool) { return []int{r.id}, false },
		detail: "to call MPI_Grequest_complete",
	}
	s := &request{own: own, op: &operation{obstacle: over}}
	return &Request{r.adopt(&s.Object, event.Request, &Request{Ref{object: &s.Object, borrowed: true}, s}), s}, nil
}

// GrequestComplete says that the operation of such a request is over. A copy of a freed handle will do.
func (r *Rank) GrequestComplete(q *Request) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Grequest_complete", nil)
	if q == nil || q.s.own == nil || q.s.dead {
		r.need("request", q)
		fail(errs.Invalid(errs.Request, "request", q.s.String(), "one from MPI_Grequest_start"))
	}
	own := q.s.own
	own.complete = true
	r.w.advance()
	if own.abandoned {
		r.runRequestFn(q.s, "free", own.free, &Status{}, false)
		r.release(&q.s.Object, nil)
	}
	return nil
}

func (r *Rank) freeGeneralized(q *Request) {
	own := q.s.own
	if own.complete {
		r.runRequestFn(q.s, "free", own.free, &Status{}, false)
	} else {
		own.abandoned = true
		r.retain(&q.s.Object, nil)
	}
	r.free(q)
}

func (r *Rank) query(q *request) Status {
	s := emptyStatus
	r.runRequestFn(q, "query", q.own.query, &s, false)
	return s
}

// runRequestFn makes the call fail, once it has done its work, with what a callback returns. So does a status say.
func (r *Rank) runRequestFn(q *request, role string, fn RequestFn, s *Status, complete bool) {
	if fn.Run == nil {
		return
	}
	before := r.beginCallback(role+" callback", fn.Routine, nil)
	earlier := s.Error
	err := fn.Run(q.self, q.own.extra, s, complete)
	r.endCallback(before)
	if e, ok := errors.AsType[*errs.Error](err); ok && e.Fatal {
		fail(e)
	}
	if err != nil {
		returned, _ := errors.AsType[errs.Class](err)
		class := cmp.Or(returned, errs.Other)
		failure := errs.New(class, errs.CallbackFailed, "%s callback `%s` returned %v", role, fn.Name, err)
		r.postpone(&fault{Error: failure})
		earlier = cmp.Or(earlier, class)
	}
	s.Error = earlier
}

package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// done is the obstacle of an operation that needs nobody.
var done = &condition{holds: func() bool { return true }}

// several waits for all of some operations, or for any.
type several struct {
	ops    []*operation
	anyOne bool
	passed int // so many are known to be cleared
}

func (s *several) cleared() bool {
	if s.anyOne {
		return len(s.ops) == 0 || slices.ContainsFunc(s.ops, (*operation).cleared)
	}
	for s.passed < len(s.ops) && s.ops[s.passed].cleared() {
		s.passed++
	}
	return s.passed == len(s.ops)
}

func (s *several) peers() (ranks []int, anyOne bool) {
	anyOne = s.anyOne
	for _, leaf := range leaves(s) {
		more, anyOf := leaf.peers()
		ranks, anyOne = append(ranks, more...), anyOne || anyOf
	}
	return ranks, anyOne
}

// enterRequests begins a wait or test, and returns what it is about.
func (r *Rank) enterRequests(call string, count int, requests []*Request, anyOne bool) ([]*Request, *several) {
	r.enter(call, nil)
	atLeast(errs.Count, "count", count, 0)
	long("array_of_requests", requests, count)
	s := &several{anyOne: anyOne}
	r.listings++
	for _, q := range requests[:count] {
		if q.active() {
			r.need("request", q)
			if q.s.listed == r.listings {
				fail(errs.Invalid(errs.Request, "array_of_requests", "one with "+q.s.String()+" twice",
					"each active request once"))
			}
			q.s.listed = r.listings
			s.ops = append(s.ops, q.s.op)
			if q.s.op.hurry != nil {
				q.s.op.hurry()
			}
		}
	}
	if len(s.ops) > 0 {
		r.top().subject = s.ops[0].subject
	}
	if count == 1 && requests[0] != nil {
		r.top().Object = &requests[0].s.Object.Object
	}
	return requests[:count], s
}

// active is false for a request that has completed, which is the null request.
func (q *Request) active() bool { return q.Ref().Live() && q.s.op != nil }

// conclude finishes a request whose operation is cleared.
func (r *Rank) conclude(q *Request) Status {
	if !q.active() {
		return inactiveStatus
	}
	op := q.s.op
	q.s.op = nil
	s := r.finish(op)
	if q.s.own != nil {
		s = r.query(q.s)
		r.runRequestFn(q.s, "free", q.s.own.free, &s, false)
	}
	r.heard()
	if q.s.start == nil {
		r.free(q)
	}
	return s
}

// eachStatus goes through requests of which each has its own status, and so its own error.
func (r *Rank) eachStatus(requests []*Request, status func(*Request) Status) []Status {
	statuses := make([]Status, len(requests))
	for i, q := range requests {
		statuses[i] = status(q)
	}
	if late := r.top().late; late != nil && !late.hard && !late.Fatal {
		late.Text, late.Class = fmt.Sprintf("%s (%v)", late.Text, late.Class), errs.InStatus
	}
	return statuses
}

// Wait blocks until a request completes.
func (r *Rank) Wait(q *Request) (s Status, err error) {
	defer r.leave(&err)
	_, all := r.enterRequests("MPI_Wait", 1, []*Request{q}, false)
	r.await(all, func() {})
	return r.conclude(q), nil
}

// Test completes a request if it can.
func (r *Rank) Test(q *Request) (flag bool, s Status, err error) {
	defer r.leave(&err)
	if _, all := r.enterRequests("MPI_Test", 1, []*Request{q}, false); !r.tested(all) {
		return false, emptyStatus, nil
	}
	return true, r.conclude(q), nil
}

func (r *Rank) tested(s *several) bool { return len(s.ops) == 0 || r.test(s, polled{first: s.ops[0]}) }

// RequestGetStatus is Test that leaves the request to be completed again.
func (r *Rank) RequestGetStatus(q *Request) (flag bool, s Status, err error) {
	defer r.leave(&err)
	if _, all := r.enterRequests("MPI_Request_get_status", 1, []*Request{q}, false); !r.tested(all) || !q.active() {
		return !q.active(), inactiveStatus, nil
	}
	return true, r.peek(q), nil
}

// peek returns the status of a request whose operation is cleared, and leaves that to be completed.
func (r *Rank) peek(q *Request) Status {
	switch {
	case !q.active():
		return inactiveStatus
	case q.s.own != nil:
		return r.query(q.s)
	}
	s := r.finish(q.s.op)
	q.s.op.finish = func() Status { return s }
	return s
}

// RequestGetStatusAll is Testall that leaves the requests to be completed.
func (r *Rank) RequestGetStatusAll(count int, requests []*Request) (flag bool, statuses []Status, err error) {
	defer r.leave(&err)
	requests, all := r.enterRequests("MPI_Request_get_status_all", count, requests, false)
	if !r.tested(all) {
		return false, nil, nil
	}
	return true, r.eachStatus(requests, r.peek), nil
}

// RequestGetStatusAny is Testany that leaves the request to be completed.
func (r *Rank) RequestGetStatusAny(count int, requests []*Request) (index int, flag bool, s Status, err error) {
	return r.anyOf("MPI_Request_get_status_any", count, requests, false, r.peek)
}

// RequestGetStatusSome is Testsome that leaves the requests to be completed.
func (r *Rank) RequestGetStatusSome(count int, requests []*Request) (int, []int, []Status, error) {
	return r.some("MPI_Request_get_status_some", count, requests, false, r.peek)
}

// Waitall blocks until all requests complete.
func (r *Rank) Waitall(count int, requests []*Request) (statuses []Status, err error) {
	defer r.leave(&err)
	requests, all := r.enterRequests("MPI_Waitall", count, requests, false)
	r.await(all, func() {})
	return r.eachStatus(requests, r.conclude), nil
}

// Testall completes all requests if it can.
func (r *Rank) Testall(count int, requests []*Request) (flag bool, statuses []Status, err error) {
	defer r.leave(&err)
	requests, all := r.enterRequests("MPI_Testall", count, requests, false)
	if !r.tested(all) {
		return false, nil, nil
	}
	return true, r.eachStatus(requests, r.conclude), nil
}

// one picks a request that can complete, or Undefined if none is active.
func (r *Rank) one(requests []*Request, s *several) int {
	if len(s.ops) == 0 {
		return Undefined
	}
	if c := r.course(); c != nil {
		if i := r.nextPick(c, requests, -1); i >= 0 {
			return i
		}
	}
	return r.pick(event.Choice{Kind: event.Completion, Open: !(&several{ops: s.ops}).cleared()}, s,
		func() (ready []int) {
			for i, q := range requests {
				if q.active() && q.s.op.cleared() {
					ready = append(ready, i)
					if r.w.Chooser == nil {
						break
					}
				}
			}
			return ready
		})
}

func (r *Rank) anyOf(
	call string, count int, requests []*Request, block bool, status func(*Request) Status,
) (index int, flag bool, s Status, err error) {
	defer r.leave(&err)
	requests, first := r.enterRequests(call, count, requests, true)
	if !block && !r.tested(first) {
		return Undefined, false, emptyStatus, nil
	}
	index = r.one(requests, first)
	if index == Undefined {
		return index, true, inactiveStatus, nil
	}
	r.top().subject = requests[index].s.op.subject
	return index, true, status(requests[index]), nil
}

// Waitany blocks until one request completes.
func (r *Rank) Waitany(count int, requests []*Request) (index int, s Status, err error) {
	index, _, s, err = r.anyOf("MPI_Waitany", count, requests, true, r.conclude)
	return index, s, err
}

// Testany completes one request if it can.
func (r *Rank) Testany(count int, requests []*Request) (index int, flag bool, s Status, err error) {
	return r.anyOf("MPI_Testany", count, requests, false, r.conclude)
}

func (r *Rank) some(
	call string, count int, requests []*Request, block bool, status func(*Request) Status,
) (n int, indices []int, statuses []Status, err error) {
	defer r.leave(&err)
	requests, first := r.enterRequests(call, count, requests, true)
	if !block && !r.tested(first) {
		return 0, nil, nil, nil
	}
	index := r.one(requests, first)
	if index == Undefined {
		return Undefined, nil, nil, nil
	}
	var ready []*Request
	for ; index >= 0; index = r.another(requests, index) {
		indices, ready = append(indices, index), append(ready, requests[index])
	}
	r.top().subject = ready[0].s.op.subject
	return len(ready), indices, r.eachStatus(ready, status), nil
}

// another picks a request after the last one that MPI_Waitsome is to return too, or -1.
// A run returns all that it can, and a search tries each subset.
func (r *Rank) another(requests []*Request, last int) int {
	completable := func(q *Request) bool { return q.active() && q.s.op.cleared() }
	rest := requests[last+1:]
	if c := r.course(); c != nil {
		return r.nextPick(c, requests, last)
	}
	if r.w.Chooser == nil {
		if i := slices.IndexFunc(rest, completable); i >= 0 {
			return last + 1 + i
		}
		return -1
	}
	if !r.w.opens(event.Subset) || !slices.ContainsFunc(rest, (*Request).active) {
		return -1
	}
	return r.pick(event.Choice{Kind: event.Subset, Open: true}, anybody, func() []int {
		options := []int{-1}
		for i, q := range rest {
			if completable(q) {
				options = append(options, last+1+i)
			}
		}
		return options
	})
}

// Waitsome blocks until at least one request completes.
func (r *Rank) Waitsome(count int, requests []*Request) (int, []int, []Status, error) {
	return r.some("MPI_Waitsome", count, requests, true, r.conclude)
}

// Testsome completes the requests that it can.
func (r *Rank) Testsome(count int, requests []*Request) (int, []int, []Status, error) {
	return r.some("MPI_Testsome", count, requests, false, r.conclude)
}

// Start begins a persistent request.
func (r *Rank) Start(q *Request) error { return r.start("MPI_Start", 1, []*Request{q}) }

// Startall begins persistent requests.
func (r *Rank) Startall(count int, requests []*Request) error {
	return r.start("MPI_Startall", count, requests)
}

func (r *Rank) start(call string, count int, requests []*Request) (err error) {
	defer r.leave(&err)
	r.enter(call, nil)
	atLeast(errs.Count, "count", count, 0)
	long("array_of_requests", requests, count)
	for _, q := range requests[:count] {
		r.need("request", q)
		if q.s.start == nil || q.s.op != nil {
			got := "active"
			if q.s.start == nil {
				got = "not persistent"
			}
			fail(errs.Invalid(errs.Request, "request", got, "an inactive persistent request"))
		}
		for _, b := range q.s.buffers {
			r.needUnfreed("the buffer of "+q.s.String(), b)
		}
		r.top().form, r.top().plainName = nonblocking, "MPI_Start"
		r.top().Call = q.s.Call // the operation goes by the name that set it up
		q.s.op = q.s.start()
		r.top().started++
	}
	r.top().Call = call
	r.yield()
	return nil
}

// RequestFree frees a request. An active operation goes on without it.
func (r *Rank) RequestFree(q *Request) (err error) {
	defer r.leave(&err)
	r.enterFree("MPI_Request_free", q)
	if q.s.own != nil {
		r.freeGeneralized(q)
		return nil
	}
	if q.s.op != nil {
		if _, collective := q.s.op.obstacle.(*part); collective {
			fail(errs.Invalid(errs.Request, "request", "an active collective", "it to be completed by a wait or test"))
		}
		if v, receives := q.s.op.obstacle.(*receive); receives && !q.s.op.cancelled && v.region.Size() > 0 {
			r.more().freedReceive = &freedReceive{v.mention("posted"), r.here("")}
		}
		// The program can no longer tell when the buffer is free, except by other messages.
		for i := range q.s.op.uses {
			r.end(&q.s.op.uses[i])
		}
		r.abandon(q.s.op)
	}
	r.free(q)
	return nil
}

// freedReceive is the last receive whose request was freed, until the rank hears from another.
type freedReceive struct{ posted, freed event.Mention }

// heard says that something has reached the rank, which may tell it that a freed receive is over.
func (r *Rank) heard() {
	if r.extras != nil {
		r.freedReceive = nil
	}
}

func (r *Rank) reportFreedReceive() {
	if r.extras == nil || r.freedReceive == nil {
		return
	}
	f := r.newFinding(errs.Portability, "a pending receive is freed, and nothing afterwards says that it has ended")
	f.Mention, f.Related, f.Stack = r.freedReceive.freed, []event.Mention{r.freedReceive.posted}, nil
	f.Fix = "complete the receive with a wait or a test"
	r.report(f)
}

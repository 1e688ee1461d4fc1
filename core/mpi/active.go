package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/rma"
)

// This file is active-target synchronisation: fence, and post, start, complete and wait.

var assertionNames = map[int]string{
	rma.NoCheck: "MPI_MODE_NOCHECK", rma.NoStore: "MPI_MODE_NOSTORE", rma.NoPut: "MPI_MODE_NOPUT",
	rma.NoPrecede: "MPI_MODE_NOPRECEDE", rma.NoSucceed: "MPI_MODE_NOSUCCEED",
}

func checkAssert(assert, allowed int) {
	if assert&^allowed == 0 {
		return
	}
	want := "0"
	for bit := rma.NoCheck; bit <= rma.NoSucceed; bit *= 2 {
		if allowed&bit != 0 {
			want += ", " + assertionNames[bit]
		}
	}
	fail(errs.Invalid(errs.Assert, "assert", assert, "a union of %s", want))
}

// falseAssertion reports a promise that does not hold. A real library would believe it and go on.
func (r *Rank) falseAssertion(name, why string, related ...event.Mention) {
	f := r.newFinding(errs.Epoch, "%s: the assertion %s is false: %s", r.top().Call, name, why)
	f.Related, f.Fix = append(related, f.Related...), "drop the assertion; 0 is always right"
	r.report(f)
}

// beginExposure checks what a fence or post asserts about the local window.
func (s *window) beginExposure(assert int) {
	if assert&rma.NoStore != 0 && s.stored != nil {
		s.rank.falseAssertion("MPI_MODE_NOSTORE", "the window was stored to since the last synchronisation",
			event.Mention{Role: "stored", Site: s.stored})
	}
	s.stored = nil
}

// Fence ends one epoch and may begin the next, on all ranks together.
func (w *Win) Fence(assert int) (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enterSync("MPI_Win_fence")
	checkAssert(assert, rma.NoStore|rma.NoPut|rma.NoPrecede|rma.NoSucceed)
	must(s.epochs.Quiet(rma.Fence))
	if assert&rma.NoPrecede != 0 && !s.pending.Empty() {
		t := s.pending.To(rma.All)[0]
		r.falseAssertion("MPI_MODE_NOPRECEDE", "this fence completes a transfer", event.Mention{
			Role: "issued", Site: t.site, Call: t.call, Text: t.call,
		})
	}
	s.beginExposure(assert)
	var promise *event.Site
	if assert&rma.NoPut != 0 {
		promise = r.top().Site
	}
	s.promises[(s.epochs.Fences+1)%2] = promise
	p := &part{
		agree: assert & (rma.NoPrecede | rma.NoSucceed),
		about: "assertions: MPI_MODE_NOPRECEDE and MPI_MODE_NOSUCCEED are for all ranks or none",
	}
	withdraw := r.join(&s.member, p)
	m := p.collective
	if r.w.Record || r.w.Chooser != nil {
		// Each rank completes its own transfers, so that all can stop there together.
		r.await(p, withdraw)
		s.passFence(m)
		second := &part{}
		r.join(&s.member, second)
		r.await(second, nil)
	} else {
		// The last to arrive does it for all, which saves each a turn.
		for i := 0; p.cleared() && i < len(m.parts); i++ {
			s.shared.parts[i].passFence(m)
		}
		r.await(p, withdraw)
	}
	s.retire(rma.All)
	p.orders = true
	r.followAll(p)
	s.epochs.PassFence(assert, r.top().Site)
	if r.w.Record {
		passed := event.Event{Kind: event.Fenced, Object: &s.Object.Object, Sequence: s.epochs.Fences, Context: s.id}
		if s.epochs.Fenced() {
			passed.Epoch = event.FenceEpoch
		}
		r.emit(passed)
	}
	return nil
}

func (s *window) passFence(m *collective) {
	s.complete(rma.All)
	s.rank.signal(&m.sync)
}

// exposure is the epoch of one MPI_Win_post.
type exposure struct {
	site              *event.Site
	assert            int
	left              []int       // the origins that have yet to complete
	transfers         []*transfer // from those that have
	posted, completed event.Sync
}

// ranksIn lists a group's members as ranks of the window.
func (s *window) ranksIn(g *Group) event.Ranks {
	s.rank.need("group", g)
	ranks := make(event.Ranks, len(g.s.ranks))
	for i, id := range g.s.ranks {
		ranks[i] = s.near().find(id)
		if ranks[i] == Undefined {
			fail(errs.Invalid(errs.Group, "group", fmt.Sprint("one with world rank ", id), "only members of %s", s))
		}
	}
	slices.Sort(ranks)
	return ranks
}

func (s *window) worldRanks(ranks []int, keep func(int) bool) (world []int) {
	for _, rank := range ranks {
		if keep == nil || keep(rank) {
			world = append(world, s.worldRank(rank))
		}
	}
	return world
}

// Post exposes the window to a group of origins.
func (w *Win) Post(g *Group, assert int) (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enterSync("MPI_Win_post")
	origins := s.ranksIn(g)
	checkAssert(assert, rma.NoCheck|rma.NoStore|rma.NoPut)
	allowed := s.epochs.Access
	if allowed == rma.Fence {
		allowed = rma.None
	}
	must(s.epochs.Quiet(allowed))
	if s.shared.locks.Locked(s.me) {
		fail(errs.New(errs.RMASync, errs.Epoch, "a window cannot be exposed while it is locked").
			WithFix("unlock it first"))
	}
	s.beginExposure(assert)
	x := &exposure{site: r.top().Site, assert: assert, left: slices.Clone(origins)}
	s.exposure = x
	s.epochs.Expose(origins, x.site)
	s.shared.posted++
	r.signal(&x.posted)
	for _, origin := range origins {
		p := s.shared.parts[origin]
		if p.posts == nil {
			p.posts = map[int]*exposure{}
		}
		p.posts[s.me] = x
		p.rank.task.Wake()
	}
	r.w.advance()
	r.note(event.Opened, &s.Object, event.PostEpoch, rma.All)
	r.yield()
	return nil
}

// Start opens an access epoch on a group of targets, once they have posted.
func (w *Win) Start(g *Group, assert int) (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enterSync("MPI_Win_start")
	targets := s.ranksIn(g)
	checkAssert(assert, rma.NoCheck)
	must(s.epochs.Outside(rma.None))
	late := func(target int) bool { return s.posts[target] == nil }
	if i := slices.IndexFunc(targets,
		func(t int) bool { return assert != 0 && (late(t) || !r.after(&s.posts[t].posted)) }); i >= 0 {
		r.falseAssertion("MPI_MODE_NOCHECK", fmt.Sprintf("rank %d may not have posted yet", targets[i]))
	}
	r.await(&condition{
		holds:   func() bool { return !slices.ContainsFunc(targets, late) },
		waitsOn: func() ([]int, bool) { return s.worldRanks(targets, late), false }, detail: "to post",
	}, func() {})
	for _, target := range targets {
		x := s.posts[target]
		r.follow(&x.posted)
		if x.assert&rma.NoCheck != assert {
			r.falseAssertion("MPI_MODE_NOCHECK", "a post and its start must both give it, or neither",
				event.Mention{Role: "posted", Ranks: event.Ranks{s.worldRank(target)}, Site: x.site})
		}
	}
	s.epochs.Open(rma.Start, r.top().Site)
	s.epochs.Targets = targets
	r.note(event.Opened, &s.Object, event.StartEpoch, rma.All)
	return nil
}

// Complete ends the epoch of Start. The targets see its updates once they have waited.
func (w *Win) Complete() (err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enterSync("MPI_Win_complete")
	must(s.epochs.Inside(rma.Start))
	s.flushLocal(rma.All)
	for _, t := range s.pending.To(rma.All) {
		if t.choicePoint != nil {
			r.settle(t)
		}
	}
	for _, target := range s.epochs.Targets {
		x := s.posts[target]
		x.transfers, x.left = append(x.transfers, s.pending.To(target)...), without(x.left, s.me)
		r.signal(&x.completed)
		delete(s.posts, target)
		s.shared.parts[target].rank.task.Wake()
	}
	s.pending.Drop(rma.All)
	s.epochs.Access = rma.None
	r.w.advance()
	r.note(event.Closed, &s.Object, event.StartEpoch, rma.All)
	r.yield()
	return nil
}

func (w *Win) endExposure(call string, block bool) (flag bool, err error) {
	s, r := w.s, w.s.rank
	defer r.leave(&err)
	w.enterSync(call)
	if !s.epochs.Exposed {
		fail(errs.New(errs.RMASync, errs.Epoch, "no exposure epoch is open").WithFix("open one with MPI_Win_post"))
	}
	x := s.exposure
	complete := &condition{
		holds:   func() bool { return len(x.left) == 0 },
		waitsOn: func() ([]int, bool) { return s.worldRanks(x.left, nil), false }, detail: "to complete",
	}
	if block {
		r.await(complete, func() {})
	} else if !r.test(complete, polled{exposure: x}) {
		return false, nil
	}
	r.follow(&x.completed)
	for _, t := range x.transfers {
		r.settle(t)
		t.endRemote(r)
	}
	s.exposure, s.epochs.Exposed, s.stored = nil, false, nil
	s.shared.posted--
	r.note(event.Closed, &s.Object, event.PostEpoch, rma.All)
	return true, nil
}

// Wait ends the epoch of Post, once all its origins have completed.
func (w *Win) Wait() error {
	_, err := w.endExposure("MPI_Win_wait", true)
	return err
}

// Test is Wait that does not block.
func (w *Win) Test() (bool, error) { return w.endExposure("MPI_Win_test", false) }

// noPut returns the call, if any, in which a target promised that this rank's epoch would not update it.
func (s *window) noPut(to *window) *event.Site {
	switch s.epochs.Access {
	case rma.Lock, rma.LockAll:
		return nil
	case rma.Start:
		x := s.posts[to.me]
		if x.assert&rma.NoPut == 0 {
			return nil
		}
		return x.site
	}
	return to.promises[s.epochs.Fences%2]
}

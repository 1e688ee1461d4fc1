package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/deadlock"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file acts when no rank can move: it buffers a send, or reports a deadlock.

// waitGraph shows a world to core/deadlock. A rank that is idle or suspended can move.
type waitGraph struct {
	w           *World
	pollersMove bool
}

func (g waitGraph) Size() int { return len(g.w.ranks) }

func (g waitGraph) State(rank int) deadlock.State {
	switch a := g.w.ranks[rank].activity(); {
	case a == event.Blocked, a == event.Polling && !g.pollersMove:
		return deadlock.Blocked
	case a == event.Finished, a == event.Failed:
		return deadlock.Ended
	}
	return deadlock.Movable
}

func (g waitGraph) Wait(rank int) (wait deadlock.Wait) {
	o := g.w.ranks[rank].obstacle
	wait.Peers, wait.AnyOne = o.peers()
	if p, ok := o.(*part); ok {
		wait.Collective = deadlock.CollectiveID{Context: p.collective.in.id, Sequence: p.collective.number}
	}
	return wait
}

func (g waitGraph) Partner(rank int) int {
	switch r := &g.w.ranks[rank]; r.obstacle.(type) {
	case *message, *receive:
		if peers, anyOne := r.obstacle.peers(); !anyOne && r.activity() == event.Blocked {
			return peers[0]
		}
	}
	return deadlock.NoPartner
}

// bufferable returns a standard-mode send that the rank is waiting for, or nil.
func (r *Rank) bufferable() *message {
	if r.w.Recorded && !r.hasGoneOn() {
		return nil
	}
	for _, leaf := range leaves(r.obstacle) {
		if m, ok := leaf.(*message); ok && m.mode == standard {
			return m
		}
	}
	return nil
}

func (w *World) hasBufferable(rank int) bool { return w.ranks[rank].bufferable() != nil }

// bufferSend lets one send return early, if only that can move the world on.
// It prefers one on the cycle, because the others are its victims.
func (w *World) bufferSend() bool {
	g := waitGraph{w: w}
	// One unsafe send mostly leads straight to the next, which is found without a look at every rank.
	// A small world is always looked at whole, so that its lowest cycle is the one reported.
	recent := w.newlyBlocked
	w.newlyBlocked = nil
	if len(recent) > 0 && w.Ranks > maxWaits && w.untie(deadlock.Knots(g, recent, nil, maxWaits)) {
		return true
	}
	stuck := deadlock.Stuck(g)
	if !slices.ContainsFunc(stuck, w.hasBufferable) {
		return false
	}
	lead, cycle := deadlock.Cycle(g, stuck)
	slices.Reverse(lead)
	path := slices.Concat(cycle, lead)
	knots := deadlock.Knots(g, stuck, path, len(w.ranks))
	w.bufferOne(slices.Concat(path, stuck), cycle)
	w.untie(knots)
	return true
}

func (w *World) untie(knots [][]int) (moved bool) {
	for _, knot := range knots {
		moved = w.bufferOne(knot, knot) || moved
	}
	return moved
}

// bufferOne frees the first candidate that has a send: of that, or of all to the same rank if it needs them all.
func (w *World) bufferOne(candidates, cycle []int) bool {
	i := slices.IndexFunc(candidates, w.hasBufferable)
	if i < 0 {
		return false
	}
	r := &w.ranks[candidates[i]]
	to, waits := r.bufferable().to, w.waits(cycle)
	if w.newlyBlocked == nil {
		w.newlyBlocked = make([]int, 0, maxWaits)
	}
	for _, leaf := range leaves(r.obstacle) {
		m, ok := leaf.(*message)
		if !ok || m.mode != standard || m.to != to {
			continue
		}
		f := r.newFinding(errs.UnsafeSend,
			"%s to rank %d returns only if MPI buffers the message, which it need not do", m.call, to.id)
		if to.activity() == event.Polling {
			f.Message += fmt.Sprintf(", or if rank %d gives up polling", to.id)
		}
		f.Mention, f.Related = m.mention(""), slices.Clone(waits)
		f.Fix = "post the receive first with MPI_Irecv, or use MPI_Sendrecv"
		w.Report(f)
		m.buffer()
		if all, ok := r.obstacle.(*several); !ok || all.anyOne || r.parked {
			break
		}
	}
	return true
}

// maxWaits is the most different waits that a finding lists.
const maxWaits = 8

// waits describes blocked ranks, with those that wait alike as one.
func (w *World) waits(blocked []int) []event.Mention {
	var list []event.Mention
	var last deadlock.CollectiveID
	var whom string
	for _, rank := range blocked {
		r := &w.ranks[rank]
		var collective deadlock.CollectiveID
		if r.obstacle != nil {
			collective = waitGraph{w: w}.Wait(rank).Collective
		}
		if collective != last || collective == (deadlock.CollectiveID{}) {
			whom = r.waitsFor(r.obstacle)
		}
		last = collective
		m := r.here("waits")
		if f := r.calling(); f != nil {
			m.Text = "in " + f.Invocation()
		}
		if r.obstacle == nil {
			m.Role, m.Text = r.lastAct()
		}
		m.Text += whom + r.inCallback()
		i := slices.IndexFunc(list, func(old event.Mention) bool {
			return old.Site.Place() == m.Site.Place() && old.Text == m.Text
		})
		switch {
		case i >= 0:
			list[i].Ranks = list[i].Ranks.With(rank)
		case len(list) == maxWaits:
			return append(list, event.Mention{Role: "and more", Text: "`ranks` in the debugger lists them all"})
		default:
			list = append(list, m)
		}
	}
	return list
}

// waitsFor says whom a blocked rank waits for, as a clause.
func (r *Rank) waitsFor(o obstacle) string {
	if o == nil {
		return ""
	}
	ranks, anyOne := sortedPeers(o)
	if len(ranks) == 0 {
		return ""
	}
	clause := " for "
	if anyOne && len(ranks) > 1 {
		clause = " for any of "
	}
	clause += ranks.Phrase() + " " + describe(o)
	if r.w.ranks[ranks[0]].exited {
		clause += fmt.Sprintf("(rank %d has ended)", ranks[0])
	}
	return clause
}

// inCallback names the innermost callback that the rank is in, as a clause.
func (r *Rank) inCallback() string {
	for _, f := range slices.Backward(r.frames) {
		if f.Role != "" {
			return fmt.Sprintf(", inside %s `%s` run by %s at %s", f.Role, f.Callback, f.Invocation(), f.Site)
		}
	}
	return ""
}

// reportDeadlock reports whether there is one that has not been reported before.
func (w *World) reportDeadlock() bool {
	g := waitGraph{w: w, pollersMove: !w.Ending}
	stuck := deadlock.Stuck(g)
	if !slices.ContainsFunc(stuck, func(rank int) bool { return !w.ranks[rank].reported }) {
		return false
	}
	for _, rank := range stuck {
		w.ranks[rank].reported = true
	}
	f := w.collision(stuck)
	if f == nil {
		_, cycle := deadlock.Cycle(g, stuck)
		f = w.deadlock(stuck, cycle)
	}
	w.Report(f)
	w.Fail()
	return true
}

// deadlock makes the finding. It leads with a rank that is not just waiting to finalize, if there is one.
func (w *World) deadlock(stuck, cycle []int) *event.Finding {
	first := &w.ranks[cycle[0]]
	for _, rank := range cycle {
		if first.finalizing && len(first.frames) == 1 {
			first = &w.ranks[rank]
		}
	}
	f := first.newFinding(errs.Deadlock, "no rank that is waited for can move")
	if len(cycle) > 1 && len(cycle) <= maxWaits {
		f.Message = "ranks wait for each other: "
		for _, rank := range cycle {
			f.Message += fmt.Sprintf("%d → ", rank)
		}
		f.Message += fmt.Sprint(cycle[0])
	}
	f.Ranks, f.Related = stuck, w.waits(stuck)
	f.Fix = "give each of these calls its counterpart: the same communicator or window, the same tag, the same order"
	return f
}

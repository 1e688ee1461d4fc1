package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file decides what it means when no rank can move.

func sortedPeers(o obstacle) (event.Ranks, bool) {
	peers, anyOne := o.peers()
	switch o.(type) {
	case *part, *receive: // many ranks may share these lists, which are in order
		return peers, anyOne
	}
	return slices.Compact(slices.Sorted(slices.Values(peers))), anyOne
}

// leaves lists the single obstacles that o is made of, and that are not cleared.
func leaves(o obstacle) []obstacle {
	switch o := o.(type) {
	case nil:
		return nil
	case *several:
		var all []obstacle
		for _, op := range o.ops {
			all = append(all, leaves(op.obstacle)...)
		}
		return all
	case *condition:
		if o.inner != nil {
			return leaves(o.inner)
		}
	}
	if o.cleared() {
		return nil
	}
	return []obstacle{o}
}

// describe says what is special about an obstacle, for a person looking for a mismatch.
func describe(o obstacle) string {
	for _, leaf := range leaves(o) {
		switch leaf := leaf.(type) {
		case *message:
			return fmt.Sprintf("to receive tag %d", leaf.tag)
		case *receive:
			return either(leaf.tag == AnyTag, "to send", fmt.Sprintf("to send tag %d", leaf.tag))
		case *condition:
			return leaf.detail
		}
	}
	return ""
}

// stuck lists the ranks that nothing can free: no rank that could still move,
// because it is idle or stopped, or polling if pollersMove, would help them.
func (w *World) stuck(pollersMove bool) []*Rank {
	hopeful := make([]bool, len(w.ranks))
	var blocked []*Rank
	hope := false
	for id := range w.ranks {
		r := &w.ranks[id]
		switch a := r.Activity(); {
		case a == event.Blocked, a == event.Polling && !pollersMove:
			blocked = append(blocked, r)
		case a != event.Finished && a != event.Failed:
			hopeful[id], hope = true, true
		}
	}
	anyHope := hope
	for hope {
		meetings := map[*meeting]bool{}
		before := len(blocked)
		blocked = slices.DeleteFunc(blocked, func(r *Rank) bool {
			p, collective := r.obstacle.(*part)
			if collective {
				if verdict, known := meetings[p.meeting]; known {
					hopeful[r.id] = verdict
					return verdict
				}
			}
			peers, anyOne := r.obstacle.peers()
			differs := slices.ContainsFunc(peers, func(id int) bool { return hopeful[id] == anyOne })
			if hopeful[r.id] = differs == anyOne || len(peers) == 0 && anyHope; collective {
				meetings[p.meeting] = hopeful[r.id]
			}
			return hopeful[r.id]
		})
		hope = len(blocked) < before
		slices.Reverse(blocked) // so that a chain in either direction takes few passes
	}
	slices.SortFunc(blocked, func(a, b *Rank) int { return a.id - b.id })
	return blocked
}

// cycle follows who waits for whom from the first stuck rank. It returns the
// path, and the index at which the path starts to repeat.
func (w *World) cycle(stuck []*Rank) (path []*Rank, from int) {
	place := make(map[int]int, len(stuck))
	for _, r := range stuck {
		place[r.id] = -1
	}
	for r := stuck[0]; ; {
		place[r.id], path = len(path), append(path, r)
		peers, _ := r.obstacle.peers()
		i := slices.IndexFunc(peers, func(id int) bool {
			_, found := place[id]
			return found && (id != r.id || len(peers) == 1)
		})
		if i < 0 {
			return path, len(path) - 1
		}
		if r = &w.ranks[peers[i]]; place[r.id] >= 0 {
			return path, place[r.id]
		}
	}
}

// bufferable returns a standard-mode send that r is waiting for.
func bufferable(r *Rank) *message {
	for _, leaf := range leaves(r.obstacle) {
		if m, ok := leaf.(*message); ok && m.mode == standard {
			return m
		}
	}
	return nil
}

// bufferSend lets one send return early, if only that can move the world on.
// It prefers one on the cycle, because the others are its victims.
func (w *World) bufferSend() bool {
	// One unsafe send mostly leads straight to the next, which is found without a look at every rank.
	// A small world is always looked at whole, so that its lowest cycle is the one reported.
	recent := w.stirred
	if w.stirred = nil; len(recent) > 0 && w.Ranks > maxWaits && w.untie(w.knots(recent, nil, maxWaits)) {
		return true
	}
	stuck := w.stuck(false)
	if !slices.ContainsFunc(stuck, func(r *Rank) bool { return bufferable(r) != nil }) {
		return false
	}
	path, from := w.cycle(stuck)
	slices.Reverse(path[:from])
	candidates := slices.Concat(path[from:], path[:from], stuck)
	knots := w.knots(stuck, path, len(w.ranks))
	w.bufferOne(candidates, path[from:])
	w.untie(knots)
	return true
}

func (w *World) untie(knots [][]*Rank) (moved bool) {
	for _, knot := range knots {
		moved = w.bufferOne(knot, knot) || moved
	}
	return moved
}

// knots finds cycles in which each rank cannot do without the next, within so many steps of
// some ranks and away from a path. No other rank can help those, so each needs a send buffered.
func (w *World) knots(ranks, path []*Rank, steps int) (knots [][]*Rank) {
	walked := map[*Rank]int{} // by the walk that came there
	for _, r := range path {
		walked[r] = -1
	}
	for i, r := range ranks {
		if to := r.partner(); walked[r] == 0 && to != nil && to.misses(r) {
			walked[r], knots = i+1, append(knots, []*Rank{r, to})
			continue
		}
		var walk []*Rank
		for ; r != nil && walked[r] == 0 && len(walk) < steps; r = r.partner() {
			walked[r], walk = i+1, append(walk, r)
		}
		if r != nil && walked[r] == i+1 {
			knots = append(knots, walk[slices.Index(walk, r):])
		}
	}
	return knots
}

// partner returns the one rank that r is blocked on in a send or receive, or nil.
func (r *Rank) partner() *Rank {
	switch r.obstacle.(type) {
	case *message, *receive:
		if peers, anyOne := r.obstacle.peers(); !anyOne && r.Activity() == event.Blocked {
			return &r.w.ranks[peers[0]]
		}
	}
	return nil
}

// misses reports whether r is blocked in a collective that another rank has yet to join.
func (r *Rank) misses(other *Rank) bool {
	p, ok := r.obstacle.(*part)
	if !ok || p.cleared() {
		return false
	}
	missing, _ := p.peers()
	return event.Ranks(missing).Has(other.id)
}

// bufferOne frees the first candidate that has a send: of that, or of all to the same rank if it needs them all.
func (w *World) bufferOne(candidates, cycle []*Rank) bool {
	i := slices.IndexFunc(candidates, func(r *Rank) bool { return bufferable(r) != nil })
	if i < 0 {
		return false
	}
	r := candidates[i]
	to, waits := bufferable(r).to, w.waits(cycle)
	if w.stirred == nil {
		w.stirred = make([]*Rank, 0, maxWaits)
	}
	for _, leaf := range leaves(r.obstacle) {
		m, ok := leaf.(*message)
		if !ok || m.mode != standard || m.to != to {
			continue
		}
		f := r.Finding(errs.UnsafeSend, "%s to rank %d returns only if MPI buffers the message, which it need not do", m.call, to.id)
		if to.Activity() == event.Polling {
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
func (w *World) waits(blocked []*Rank) []event.Mention {
	var list []event.Mention
	var last obstacle
	var peers string
	for _, r := range blocked {
		p, _ := r.obstacle.(*part)
		if q, _ := last.(*part); p == nil || q == nil || p.meeting != q.meeting {
			ranks, anyOne := sortedPeers(r.obstacle)
			peers = either(anyOne && len(ranks) > 1, " for any of ", " for ") + ranks.Phrase() + " " + describe(r.obstacle)
			if len(ranks) == 0 {
				peers = ""
			} else if w.ranks[ranks[0]].exited {
				peers += fmt.Sprintf("(rank %d has ended)", ranks[0])
			}
		}
		last = r.obstacle
		m := r.Here("waits")
		if f := r.calling(); f != nil {
			m.Text = "in " + f.Invocation()
		}
		m.Text += peers + r.inCallback()
		i := slices.IndexFunc(list, func(old event.Mention) bool { return old.Site == m.Site && old.Text == m.Text })
		switch {
		case i >= 0:
			list[i].Ranks = list[i].Ranks.With(r.id)
		case len(list) == maxWaits:
			return append(list, event.Mention{Role: "and more", Text: "`ranks` in the debugger lists them all"})
		default:
			list = append(list, m)
		}
	}
	return list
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

func (w *World) reportDeadlock() bool {
	stuck := w.stuck(!w.Ending)
	if !slices.ContainsFunc(stuck, func(r *Rank) bool { return !r.reported }) {
		return false
	}
	if w.reportCollision(stuck) {
		for _, r := range stuck {
			r.reported = true
		}
		w.Fail()
		return true
	}
	path, from := w.cycle(stuck)
	first := path[from]
	for _, r := range path[from:] {
		if first.Here("").Call == "MPI_Finalize" {
			first = r
		}
	}
	f := first.Finding(errs.Deadlock, "no rank that is waited for can move")
	if ring := path[from:]; len(ring) > 1 && len(ring) <= maxWaits {
		f.Message = "ranks wait for each other: "
		for _, r := range ring {
			f.Message += fmt.Sprintf("%d → ", r.id)
		}
		f.Message += fmt.Sprint(ring[0].id)
	}
	f.Ranks, f.Related = nil, w.waits(stuck)
	for _, r := range stuck {
		f.Ranks, r.reported = append(f.Ranks, r.id), true
	}
	f.Fix = "give each of these calls its counterpart: the same communicator or window, the same tag, the same order"
	w.Report(f)
	w.Fail()
	return true
}

package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/deadlock"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file acts when no rank of a recording can move. What has returned on the other
// library must return here, and what a rank would have done after its recording ends is unknown.

// cut is the end of a rank's recording, before that of its program.
type cut struct {
	why   string
	limit bool // it is the recording that has failed, and not the job
}

// miss is a test or a probe that has found nothing.
type miss struct {
	obstacle obstacle
	site     *event.Site
}

// lastAct says what a rank did before its recording ends.
func (r *Rank) lastAct() (role, text string) {
	if m := r.more().lastMiss; m.obstacle != nil && m.site == r.site && !m.obstacle.cleared() {
		return "polls", "in its last call" + r.waitsFor(m.obstacle)
	}
	return "got to", "its last call; what it did after that is not known"
}

// Cut says that nothing more is known of the rank. It does not return.
func (t Thread) Cut(why string, limit bool) {
	t.rank.more().cut = &cut{why, limit}
	for {
		t.Idle()
	}
}

// awaitOthers lets all that can happen come first.
func (r *Rank) awaitOthers() {
	r.w.late = append(r.w.late, r)
	for slices.Contains(r.w.late, r) {
		r.sleep()
	}
}

func (w *World) unstickRecording() bool {
	stuck := deadlock.Stuck(waitGraph{w: w})
	if w.bufferSend() || w.relax(stuck, true) {
		return true
	}
	everyone := w.everyone.sides[0].ranks
	if slices.ContainsFunc(everyone, func(rank int) bool { return w.ranks[rank].suspended }) {
		return false
	}
	if len(w.late) > 0 {
		for _, r := range w.late {
			r.task.Wake()
		}
		w.late = nil
		return true
	}
	if w.relax(everyone, false) {
		return true
	}
	if i := slices.IndexFunc(stuck, func(rank int) bool { return w.ranks[rank].hasGoneOn() }); i >= 0 {
		r := &w.ranks[stuck[i]]
		f := r.newFinding(errs.Limit, "the replay cannot go on: this call returned on the recorded library, "+
			"but here it waits%s", r.waitsFor(r.obstacle))
		f.Related = w.waits(stuck)
		w.Report(f)
		w.Fail()
	} else if !w.reportDeadlock() {
		w.reportCuts()
	}
	return false
}

// hasGoneOn is false for a lock that was never given up, and for a call whose callback hangs.
func (r *Rank) hasGoneOn() bool { return r.course() != nil }

// relax lets the calls of some ranks return before their peers take part, as they have done.
func (w *World) relax(ranks []int, warn bool) (moved bool) {
	for _, rank := range ranks {
		r := &w.ranks[rank]
		if r.activity() != event.Blocked || !r.hasGoneOn() {
			continue
		}
		moved = !warn && bufferSends(r.obstacle) || moved
		for _, leaf := range leaves(r.obstacle) {
			f := r.giveIn(leaf)
			if f != nil && warn {
				w.Report(f)
			}
			moved = moved || f != nil
		}
		if moved && warn {
			break // the others may be its victims
		}
	}
	return moved
}

// giveIn clears an obstacle that a library need not wait for, and returns the warning; or nil.
func (r *Rank) giveIn(o obstacle) (f *event.Finding) {
	if p, ok := o.(*part); ok && p.mayLeave() {
		f = r.newFinding(errs.Portability, "%s returns only because the library lets it go before all ranks have come",
			p.call)
		f.Fix = "order the calls so that they would also work if each collective were a barrier"
		p.leaveEarly()
	}
	if c, ok := o.(*condition); ok && c.grant != nil {
		f = r.newFinding(errs.Portability, "%s returns only if the lock is granted in another order, or late",
			r.top().Call)
		f.Fix = "do not wait for another rank while holding a lock that it needs"
		c.grant()
		r.task.Wake()
	}
	return f
}

// reportCuts says what each rank did last.
func (w *World) reportCuts() {
	var first *Rank
	var unfinished []int
	for id := range w.ranks {
		r := &w.ranks[id]
		if r.extras != nil && r.cut != nil && (first == nil || r.cut.limit && !first.cut.limit) {
			first = r
		}
		if !r.exited {
			unfinished = append(unfinished, id)
		}
	}
	if first == nil {
		return
	}
	first.reportHoard()
	f := first.newFinding(errs.Crash, "%s", first.cut.why)
	f.Ranks, f.Related = nil, w.waits(unfinished)
	for _, id := range unfinished {
		if r := &w.ranks[id]; r.extras != nil && r.cut != nil && *r.cut == *first.cut {
			f.Ranks = append(f.Ranks, id)
		}
	}
	if first.cut.limit {
		f.Kind = errs.Limit
	}
	w.Report(f)
	w.Fail()
}

// reportHoard explains an end in a call that has made many objects which are still there: libraries run out.
func (r *Rank) reportHoard() {
	const many = 256
	hoard := slices.DeleteFunc((View{r}).Unfreed(), func(t event.Thing) bool { return t.Made != r.site })
	if len(hoard) < many {
		return
	}
	for i := range hoard {
		r.emit(event.Event{Kind: event.Unfreed, Thing: &hoard[i]})
	}
}

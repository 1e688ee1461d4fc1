package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/match"
)

// This file is the one way from the runtime to a Chooser. Without one, each
// choice takes its first option as soon as it has any. With one, choice points stay
// open until no rank can move, so that all the options are known.

// choicePoint is a choice that has yet to be made.
type choicePoint struct {
	event.Choice
	options func() []int
	take    func(option int)
	over    bool
}

// openChoice opens a choice point for the running call.
func (r *Rank) openChoice(c event.Choice, options func() []int, take func(int)) *choicePoint {
	r.choicePoints++
	here := r.here("")
	c.Rank, c.Seq, c.Site, c.Call = r.id, r.choicePoints, here.Site, here.Call
	k := &choicePoint{Choice: c, options: options, take: take}
	r.w.choicePoints = append(r.w.choicePoints, k)
	return k
}

// onceTrue gives the options of a choice that is only about when: one, as soon as a condition holds.
func onceTrue(ready func() bool) func() []int {
	return func() []int {
		if ready() {
			return []int{0}
		}
		return nil
	}
}

// announce tells a search that the rank might have won an earlier choice point.
func (r *Rank) announce(c event.Choice) {
	c.Rank = r.id
	r.w.Emit(event.Event{Kind: event.ChoiceReached, Rank: r.id, Choice: &c})
}

// observe tells a search that the rank now depends on how a choice point went.
func (r *Rank) observe(k *choicePoint) {
	if k != nil {
		r.w.Emit(event.Event{Kind: event.Observed, Rank: r.id, Choice: &k.Choice})
	}
}

// pick blocks until there are options, and returns one.
func (r *Rank) pick(c event.Choice, o obstacle, options func() []int) int {
	if r.w.Chooser == nil {
		r.await(o, func() {})
		return options()[0]
	}
	picked := 0
	k := r.openChoice(c, options, func(option int) { picked = option })
	r.await(&condition{holds: func() bool { return k.over }, waitsOn: o.peers, inner: o}, func() { k.over = true })
	r.observe(k)
	return picked
}

// opens reports whether a search is to settle choice points of a sort.
func (w *World) opens(c event.ChoiceKind) bool { return w.Chooser != nil && w.Chooser.Opens(c) }

// bounded tells a search that MPI allows something here which it will not try.
func (r *Rank) bounded(b event.Bound) {
	if r.w.Chooser != nil {
		site, call := r.place()
		r.w.Emit(event.Event{Kind: event.Bounded, Rank: r.id, Site: site, Call: call, Bound: b})
	}
}

// polled is a place in the program, and what it tests for there.
type polled struct {
	site     *event.Site
	first    *operation
	exposure *exposure
	box      *inbox
	match.Envelope
}

// test decides whether a polling call finds o cleared. MPI lets it say no even then,
// any number of times, of which a search tries a few.
func (r *Rank) test(o obstacle, what polled) bool {
	if c := r.course(); c != nil {
		if some, ok := o.(*several); !c.Missed && (!ok || !some.anyOne) {
			r.awaitFound(o)
		}
		if c.Missed {
			r.more().lastMiss = miss{o, r.site}
		}
		return !c.Missed
	}
	found := o.cleared()
	if r.w.Chooser != nil {
		if !r.w.opens(event.Subset) { // the first tokens count failures by their place alone
			what = polled{}
		}
		what.site = r.site
		found = r.chooseTest(o, what)
	}
	if !found {
		r.poll(o)
		return false
	}
	delete(r.missed, what)
	return true
}

func (r *Rank) chooseTest(o obstacle, what polled) (found bool) {
	if r.missed[what] >= r.w.Chooser.Misses() {
		r.bounded(event.Misses)
		return o.cleared()
	}
	if r.missed == nil {
		r.missed = map[polled]int{}
	}
	r.missed[what]++
	return r.pick(event.Choice{Kind: event.Completion, Open: true}, o, func() []int {
		if o.cleared() {
			return []int{-1, 0}
		}
		return []int{-1}
	}) == 0
}

// settle has the chooser settle one choice point, and reports whether it did.
func (w *World) settle() bool {
	type offer struct {
		event.Choice
		take func()
	}
	var offers []offer
	w.choicePoints = slices.DeleteFunc(w.choicePoints, func(k *choicePoint) bool { return k.over })
	for _, k := range w.choicePoints {
		for _, option := range k.options() {
			o := offer{k.Choice, func() {
				k.over, k.Option = true, option
				k.take(option)
				w.ranks[k.Rank].task.Wake()
			}}
			o.Option = option
			offers = append(offers, o)
		}
	}
	w.refused = false
	if len(offers) == 0 {
		return false
	}
	for id := range w.ranks {
		r := &w.ranks[id]
		for i, leaf := range leaves(r.obstacle) {
			c := event.Choice{Kind: event.Relaxation, Rank: id, Seq: i, Site: r.site, Call: r.here("").Call}
			if m, ok := leaf.(*message); ok && m.mode == standard {
				offers = append(offers, offer{c, m.buffer})
			} else if p, ok := leaf.(*part); ok && p.mayLeave() {
				offers = append(offers, offer{c, p.leaveEarly})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Rank-b.Rank, a.Seq-b.Seq, a.Option-b.Option)
	})
	options := make([]event.Choice, len(offers))
	for i := range offers {
		options[i] = offers[i].Choice
	}
	i := w.Chooser.Choose(options)
	w.refused = i < 0
	if !w.refused {
		offers[i].take()
	}
	return !w.refused
}

// Abandoned reports whether the chooser has given the run up.
func (w *World) Abandoned() bool { return w.refused }

// callbackOrder is the order chosen for one list of keyvals. A library is
// consistent, so it holds for every rank and call that has the same list.
type callbackOrder struct {
	leader  int
	picks   []int
	waiting []*Rank
}

// arrange lets the chooser order the user's callbacks among some attributes.
func (r *Rank) arrange(entries []*entry, copying bool) []*entry {
	entries = slices.DeleteFunc(slices.Clone(entries), (*entry).Gone)
	if !copying {
		slices.Reverse(entries)
		defer slices.Reverse(entries)
	}
	var places []int
	var own []*entry
	key := fmt.Sprint(copying)
	for i, e := range entries {
		if copying && e.Key.copyFn.Run != nil || !copying && e.Key.deleteFn.Run != nil {
			places, own, key = append(places, i), append(own, e), fmt.Sprint(key, " ", e.Key.ID)
		}
	}
	if len(own) < 2 {
		return entries
	}
	order := r.w.orders[key]
	if order == nil {
		order = (&callbackOrder{leader: r.id})
		if r.w.orders == nil {
			r.w.orders = map[string]*callbackOrder{}
		}
		r.w.orders[key] = order
		for left := len(own); left > 1; left-- {
			options := func() []int { return event.AllRanks(left) }
			order.picks = append(order.picks, r.pick(event.Choice{Kind: event.CallbackOrder}, anybody, options))
		}
		for _, follower := range order.waiting {
			follower.task.Wake()
		}
	}
	if n := len(own) - 1; len(order.picks) < n {
		order.waiting = append(order.waiting, r)
		r.await(&condition{
			holds:   func() bool { return len(order.picks) == n },
			waitsOn: func() ([]int, bool) { return []int{order.leader}, false },
		}, nil)
	}
	for i, pick := range append(slices.Clip(order.picks), 0) {
		entries[places[i]] = own[pick]
		own = slices.Delete(own, pick, pick+1)
	}
	return entries
}

package rma

import (
	"slices"

	"github.com/mpish/mpish/core/interval"
)

// Pending is one origin's unfinished transfers, by target and in the order of issue.
type Pending[T comparable] struct {
	queues []queue[T] // sorted by target
}

type queue[T comparable] struct {
	target int
	items  []T
	local  int               // so many are complete at the origin
	latest *interval.Tree[T] // the ordered transfers that no later one covers
}

func (p *Pending[T]) find(target int) (int, bool) {
	return slices.BinarySearchFunc(p.queues, target, func(q queue[T], target int) int { return q.target - target })
}

// span returns the range of queues for a target, or for All.
func (p *Pending[T]) span(target int) (from, to int) {
	if target == All {
		return 0, len(p.queues)
	}
	i, found := p.find(target)
	if found {
		return i, i + 1
	}
	return i, i
}

// Add appends a transfer.
func (p *Pending[T]) Add(target int, transfer T) {
	i, found := p.find(target)
	if !found {
		p.queues = slices.Insert(p.queues, i, queue[T]{target: target})
	}
	p.queues[i].items = append(p.queues[i].items, transfer)
}

const maxAhead = 8

// Order puts the last transfer to a target behind the ordered ones that overlap lo to hi and
// have not been applied. It returns those, but for any that one of them is behind already.
func (p *Pending[T]) Order(target, lo, hi int, transfer T, applied func(T) bool) (after []T) {
	i, _ := p.find(target)
	q := &p.queues[i]
	if q.latest == nil {
		q.latest = &interval.Tree[T]{}
	}
	var met []interval.Span[T]
	q.latest.Overlapping(lo, hi, func(s *interval.Span[T]) bool {
		met = append(met, *s)
		return true
	})
	for _, s := range met {
		if !applied(s.Value) {
			after = append(after, s.Value)
		}
		if len(met) > maxAhead { // this one stands in for them all, or the next would list them again
			lo, hi = min(lo, s.Lo), max(hi, s.Hi)
		}
		if applied(s.Value) || lo <= s.Lo && s.Hi <= hi {
			q.latest.Delete(s.Key)
		}
	}
	if lo < hi {
		q.latest.Insert(interval.Key{Lo: lo, Hi: hi}, transfer)
	}
	return after
}

// Empty reports whether nothing is pending.
func (p *Pending[T]) Empty() bool { return len(p.queues) == 0 }

// To lists the transfers to a target, or to All.
func (p *Pending[T]) To(target int) []T {
	from, to := p.span(target)
	if to-from == 1 {
		return p.queues[from].items
	}
	var all []T
	for _, q := range p.queues[from:to] {
		all = append(all, q.items...)
	}
	return all
}

// Drop forgets the transfers to a target, or to All.
func (p *Pending[T]) Drop(target int) { p.remove(p.span(target)) }

func (p *Pending[T]) remove(from, to int) {
	if from == 0 && to < len(p.queues) { // targets are often served in order, and the rest need not move
		clear(p.queues[:to])
		p.queues = p.queues[to:]
	} else {
		p.queues = slices.Delete(p.queues, from, to)
	}
}

// Unflushed lists those transfers that it has not listed before, for local completion.
func (p *Pending[T]) Unflushed(target int) []T {
	var fresh []T
	from, to := p.span(target)
	for i := from; i < to; i++ {
		q := &p.queues[i]
		fresh, q.local = append(fresh, q.items[q.local:]...), len(q.items)
	}
	return fresh
}

// Trim forgets the oldest transfers to a target, or to All, while they are finished.
func (p *Pending[T]) Trim(target int, finished func(T) bool) {
	from, to := p.span(target)
	for i := to - 1; i >= from; i-- {
		q := &p.queues[i]
		for len(q.items) > 0 && finished(q.items[0]) {
			q.items, q.local = q.items[1:], max(0, q.local-1)
		}
		if len(q.items) == 0 {
			p.remove(i, i+1)
		}
	}
}

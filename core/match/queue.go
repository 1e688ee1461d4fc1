package match

import (
	"iter"
	"slices"
)

// Queue is the unmatched messages, or receives, of an inbox. It is a plain list until a search has been long.
type Queue[T Item] struct {
	ofMessages bool
	items      []T // oldest first; those whose ticket is 0 have left
	live       int
	issued     int // the last ticket
	index      map[Envelope][]T
}

// longSearch is the most items that a search looks at without an index.
const longSearch = 16

func left[T Item](item T) bool { return item.entry().ticket == 0 }

// Add puts an item at the end.
func (q *Queue[T]) Add(item T) {
	q.live++
	q.issued++
	item.entry().ticket = q.issued
	q.items = append(q.items, item)
	if q.index != nil {
		q.file(item)
	}
}

// Reinsert puts an item that has left back at its old place.
func (q *Queue[T]) Reinsert(item T, ticket int) {
	q.compact()
	i, _ := slices.BinarySearchFunc(q.items, ticket, func(other T, ticket int) int {
		return other.entry().ticket - ticket
	})
	item.entry().ticket = ticket
	q.items = slices.Insert(q.items, i, item)
	q.live++
}

// Remove takes an item out, if it is in.
func (q *Queue[T]) Remove(item T) {
	if left(item) {
		return
	}
	item.entry().ticket = 0
	q.live--
	for q.index == nil && q.live > 0 && left(q.items[0]) {
		clear(q.items[:1])
		q.items = q.items[1:]
	}
	if q.live == 0 || len(q.items) > 4*q.live+longSearch {
		q.compact()
	}
}

// Items returns a copy of the queue.
func (q *Queue[T]) Items() []T { return slices.DeleteFunc(slices.Clone(q.items), left) }

func (q *Queue[T]) compact() {
	q.items = slices.DeleteFunc(q.items, left)
	q.index = nil
}

// file indexes a receive under its own envelope, and a message under each that accepts it.
func (q *Queue[T]) file(item T) {
	own := item.entry().Envelope
	if !q.ofMessages {
		q.index[own] = append(q.index[own], item)
		return
	}
	for _, key := range own.acceptors() {
		q.index[key] = append(q.index[key], item)
	}
}

func (q *Queue[T]) isUnder(e *Entry, key Envelope) bool {
	if !q.ofMessages {
		return e.Envelope == key
	}
	return (key.Source == e.Source || key.Source == AnySource) && (key.Tag == e.Tag || key.Tag == AnyTag)
}

func (q *Queue[T]) buildIndex() {
	q.index = map[Envelope][]T{}
	for _, item := range q.items {
		if !left(item) {
			q.file(item)
		}
	}
}

// under visits the items that belong under a key, oldest first. The queue must not change meanwhile.
func (q *Queue[T]) under(key Envelope) iter.Seq[T] {
	return func(yield func(T) bool) {
		visited := 0
		if q.index == nil {
			for _, item := range q.items[:min(len(q.items), longSearch)] {
				if left(item) || !q.isUnder(item.entry(), key) {
					continue
				}
				visited++
				if !yield(item) {
					return
				}
			}
			if len(q.items) <= longSearch {
				return
			}
			q.buildIndex()
		}
		for _, item := range q.filed(key) {
			switch {
			case left(item):
			case visited > 0:
				visited--
			case !yield(item):
				return
			}
		}
	}
}

// filed returns a list of the index, and drops from its front the items that have left.
func (q *Queue[T]) filed(key Envelope) []T {
	list := q.index[key]
	if len(list) == 0 || !left(list[0]) {
		return list
	}
	for len(list) > 0 && left(list[0]) {
		list = list[1:]
	}
	q.index[key] = list
	return list
}

// first returns the oldest item under any of some keys, or nil.
func (q *Queue[T]) first(keys ...Envelope) (oldest T) {
	var none T
	if q.live == 0 {
		return none
	}
	for _, key := range keys {
		for item := range q.under(key) {
			if oldest == none || item.entry().ticket < oldest.entry().ticket {
				oldest = item
			}
			break
		}
	}
	return oldest
}

package mpi

import (
	"iter"
	"slices"
)

// pattern is a source and a tag, either of which may be a wildcard.
type pattern struct{ source, tag int }

// wider lists the patterns that accept a message.
func (p pattern) wider() [4]pattern {
	return [4]pattern{p, {p.source, AnyTag}, {AnySource, p.tag}, {AnySource, AnyTag}}
}

// queued is a message or a receive.
type queued interface {
	comparable
	end() *endpoint
	// filed lists the patterns under which it is found.
	filed() ([4]pattern, int)
}

func (e *endpoint) end() *endpoint          { return e }
func (m *message) filed() ([4]pattern, int) { return m.wider(), 4 }
func (v *receive) filed() ([4]pattern, int) { return [4]pattern{v.pattern}, 1 }

// queue is the unmatched messages, or receives, of an inbox.
type queue[T queued] struct {
	items  []T // oldest first; those whose ticket is 0 have left
	live   int
	issued int
	index  map[pattern][]T // once a search has been long
}

// longSearch is the most items that a search looks at without an index.
const longSearch = 16

func (q *queue[T]) add(item T) {
	q.live, q.issued = q.live+1, q.issued+1
	if q.items, item.end().ticket = append(q.items, item), q.issued; q.index != nil {
		q.file(item)
	}
}

// reinsert puts an item that has left back at its old place.
func (q *queue[T]) reinsert(item T, ticket int) {
	q.items, q.index = slices.DeleteFunc(q.items, left), nil
	i, _ := slices.BinarySearchFunc(q.items, ticket, func(other T, ticket int) int { return other.end().ticket - ticket })
	item.end().ticket = ticket
	q.items = slices.Insert(q.items, i, item)
	q.live++
}

func (q *queue[T]) file(item T) {
	patterns, n := item.filed()
	for _, p := range patterns[:n] {
		q.index[p] = append(q.index[p], item)
	}
}

func left[T queued](item T) bool { return item.end().ticket == 0 }

// remove takes an item out, if it is in.
func (q *queue[T]) remove(item T) {
	if left(item) {
		return
	}
	item.end().ticket, q.live = 0, q.live-1
	for q.index == nil && q.live > 0 && left(q.items[0]) {
		clear(q.items[:1])
		q.items = q.items[1:]
	}
	if q.live == 0 || len(q.items) > 4*q.live+longSearch {
		q.items, q.index = slices.DeleteFunc(q.items, left), nil
	}
}

// under visits the items that are filed under a pattern, oldest first. The queue must not change meanwhile.
func (q *queue[T]) under(p pattern) iter.Seq[T] {
	return func(yield func(T) bool) {
		list, seen := q.items, 0
		for i := 0; q.index == nil && i < len(list); i++ {
			if i == longSearch {
				q.index = map[pattern][]T{}
				for _, item := range list {
					if !left(item) {
						q.file(item)
					}
				}
			} else if patterns, n := list[i].filed(); !left(list[i]) && slices.Contains(patterns[:n], p) {
				if seen++; !yield(list[i]) {
					return
				}
			}
		}
		if list = q.index[p]; len(list) > 0 && left(list[0]) {
			for len(list) > 0 && left(list[0]) {
				list = list[1:]
			}
			q.index[p] = list
		}
		for _, item := range list {
			if left(item) {
				continue
			}
			if seen--; seen < 0 && !yield(item) {
				return
			}
		}
	}
}

// first returns the oldest item under any of some patterns, or nil.
func (q *queue[T]) first(patterns ...pattern) (oldest T) {
	var none T
	for i := 0; i < len(patterns) && q.live > 0; i++ {
		for item := range q.under(patterns[i]) {
			if oldest == none || item.end().ticket < oldest.end().ticket {
				oldest = item
			}
			break
		}
	}
	return oldest
}

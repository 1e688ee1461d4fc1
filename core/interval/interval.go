// Package interval finds the spans of memory that meet a range of addresses.
//
// A Tree is a B+ tree whose branches know how far their spans reach. A small
// one is a single sorted slice.
package interval

import (
	"math"
	"slices"
)

// Key is the addresses from Lo up to Hi. Tag orders the spans that have the same.
type Key struct{ Lo, Hi, Tag int }

func (k *Key) after(other *Key) bool {
	if k.Lo != other.Lo {
		return k.Lo > other.Lo
	}
	return k.Hi > other.Hi || k.Hi == other.Hi && k.Tag > other.Tag
}

// Span is a key and its value. A pointer to one is good until the tree next changes.
type Span[V any] struct {
	Key
	Value V
}

// Tree is a set of spans, in which keys may repeat. The zero value is empty.
type Tree[V any] struct {
	spans    []Span[V] // of a leaf
	branches []branch[V]
	size     int
}

type branch[V any] struct {
	first Key
	reach int
	*Tree[V]
}

const fanout = 16

// Len counts the spans.
func (t *Tree[V]) Len() int { return t.size }

func (t *Tree[V]) summary() branch[V] {
	b := branch[V]{reach: math.MinInt, Tree: t}
	for i := len(t.spans) - 1; i >= 0; i-- {
		b.first, b.reach = t.spans[i].Key, max(b.reach, t.spans[i].Hi)
	}
	for i := len(t.branches) - 1; i >= 0; i-- {
		b.first, b.reach = t.branches[i].first, max(b.reach, t.branches[i].reach)
	}
	return b
}

// place returns the last span or branch that does not start after k: in a leaf, -1 if there is none.
func (t *Tree[V]) place(k *Key) int {
	i := len(t.spans) + len(t.branches) - 1
	for t.branches == nil && i >= 0 && t.spans[i].after(k) ||
		t.branches != nil && i > 0 && t.branches[i].first.after(k) {
		i--
	}
	return i
}

// Find returns the newest span with a key, or nil.
func (t *Tree[V]) Find(k Key) *Span[V] {
	for t.branches != nil {
		t = t.branches[t.place(&k)].Tree
	}
	if i := t.place(&k); i >= 0 && t.spans[i].Key == k {
		return &t.spans[i]
	}
	return nil
}

// Insert adds a span.
func (t *Tree[V]) Insert(k Key, v V) {
	if right := t.insert(&Span[V]{k, v}); right != nil {
		left := new(*t)
		*t = Tree[V]{branches: []branch[V]{left.summary(), right.summary()}, size: left.size + right.size}
	}
}

// insert returns the upper part of t, if it had to split.
func (t *Tree[V]) insert(s *Span[V]) *Tree[V] {
	i := t.place(&s.Key)
	t.size++
	if t.branches == nil {
		var upper []Span[V]
		t.spans, upper = split(t.spans, i+1, *s)
		if upper == nil {
			return nil
		}
		t.size -= len(upper)
		return &Tree[V]{spans: upper, size: len(upper)}
	}
	b := &t.branches[i]
	right := b.insert(s)
	if right == nil {
		b.reach = max(b.reach, s.Hi)
		if b.first.after(&s.Key) {
			b.first = s.Key
		}
		return nil
	}
	*b = b.summary()
	var branches []branch[V]
	t.branches, branches = split(t.branches, i+1, right.summary())
	if branches == nil {
		return nil
	}
	upper := &Tree[V]{branches: branches}
	for _, b := range branches {
		upper.size += b.size
	}
	t.size -= upper.size
	return upper
}

// split inserts an item, and divides a list that was full. One that grows at its end stays full.
func split[T any](list []T, at int, item T) (lower, upper []T) {
	switch {
	case len(list) < fanout:
		return slices.Insert(list, at, item), nil
	case at == fanout:
		return list, append(make([]T, 0, fanout), item)
	}
	lower, upper = list[:fanout/2], append(make([]T, 0, fanout), list[fanout/2:]...)
	clear(list[fanout/2:])
	if at <= len(lower) {
		return slices.Insert(lower, at, item), upper
	}
	return lower, slices.Insert(upper, at-len(lower), item)
}

// Delete removes the newest span with a key, which must be there.
func (t *Tree[V]) Delete(k Key) {
	i := t.place(&k)
	t.size--
	if t.branches == nil {
		t.spans = slices.Delete(t.spans, i, i+1)
		return
	}
	b := &t.branches[i]
	b.Delete(k)
	switch {
	case t.size == 0:
		t.branches = nil
	case b.size == 0:
		t.branches = slices.Delete(t.branches, i, i+1)
	default:
		*b = b.summary()
	}
}

// Overlapping visits in order the spans that meet lo to hi, while visit returns
// true. It reports whether that always did.
func (t *Tree[V]) Overlapping(lo, hi int, visit func(*Span[V]) bool) bool {
	for i := 0; i < len(t.spans) && t.spans[i].Lo < hi; i++ {
		if t.spans[i].Hi > lo && !visit(&t.spans[i]) {
			return false
		}
	}
	for i := 0; i < len(t.branches) && t.branches[i].first.Lo < hi; i++ {
		if t.branches[i].reach > lo && !t.branches[i].Overlapping(lo, hi, visit) {
			return false
		}
	}
	return true
}

// First returns the first span that meets lo to hi, or nil.
func (t *Tree[V]) First(lo, hi int) (first *Span[V]) {
	t.Overlapping(lo, hi, func(s *Span[V]) bool {
		first = s
		return false
	})
	return first
}

// All visits every span in order.
func (t *Tree[V]) All(yield func(*Span[V]) bool) { t.Overlapping(math.MinInt, math.MaxInt, yield) }

// Keep drops the spans whose values it rejects.
func (t *Tree[V]) Keep(keep func(V) bool) {
	if leaves := t.filter(keep); t.branches != nil && t.size < leaves*fanout/4 {
		var full Tree[V]
		for s := range t.All {
			full.Insert(s.Key, s.Value)
		}
		*t = full
	}
}

// filter is Keep that leaves the nodes as empty as they get. It counts the leaves.
func (t *Tree[V]) filter(keep func(V) bool) (leaves int) {
	if t.branches == nil {
		t.spans = slices.DeleteFunc(t.spans, func(s Span[V]) bool { return !keep(s.Value) })
		t.size = len(t.spans)
		return 1
	}
	t.size = 0
	for i, b := range t.branches {
		leaves += b.filter(keep)
		t.branches[i], t.size = b.summary(), t.size+b.size
	}
	t.branches = slices.DeleteFunc(t.branches, func(b branch[V]) bool { return b.size == 0 })
	if t.size == 0 {
		t.branches = nil
	}
	return leaves
}

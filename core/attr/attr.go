// Package attr holds the rules of attribute caching (MPI 4.1, section 7.7),
// once for communicators, datatypes and windows.
//
// A Table knows when callbacks run, in which order, and what is left if one
// fails. Its Owner runs them. A callback may change the table that it was
// called from, so every loop here works on a list made beforehand and checks
// that an entry is still there.
package attr

import (
	"cmp"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// Key is what a table needs of a keyval.
type Key interface {
	comparable
	// Serial orders keyvals as they were created.
	Serial() int
	// Attach counts the attributes that keep the keyval alive.
	Attach(delta int)
}

// Entry is one attribute.
type Entry[K Key] struct {
	Key    K
	Value  any
	Set    *event.Site
	Copied bool
	// Shared is the dup, if any, that gave another object this same pointer.
	Shared *event.Mention

	deleting, gone bool
}

// Gone reports whether the attribute has been deleted.
func (e *Entry[K]) Gone() bool { return e.gone }

// Owner is the object that a table belongs to.
type Owner[K Key] interface {
	// Copy runs the copy callback, to fill in fresh.
	Copy(e, fresh *Entry[K]) (keep bool, err error)
	Delete(e *Entry[K]) error
	// Arrange may return another order for callbacks whose order MPI leaves open.
	// Copies run from the start of the list, and deletions from its end.
	Arrange(entries []*Entry[K], copying bool) []*Entry[K]
}

// Order is an order of copy callbacks.
type Order uint8

// The orders.
const (
	AsSet Order = iota
	NewestFirst
	AsCreated // by keyval
)

// Failure says what clearing a table does when a delete callback fails.
type Failure uint8

// The policies.
const (
	Stop     Failure = iota // the rest stay
	Continue                // all run and go, and the error is returned
	Ignore                  // all run and go, and that is a success
)

// Policy holds the points on which libraries differ. The zero value is mpish's own.
type Policy struct {
	CopyOrder        Order
	DupKeepsOrder    bool // a duplicate's attributes are as old as its source's
	OverwriteInPlace bool // an overwritten attribute keeps its age
	OnFailure        Failure
}

// Table is the attributes of one object. The zero value is empty.
type Table[K Key] struct {
	entries []*Entry[K] // oldest first; some may be gone. It is only appended to or replaced, so loops need no copy
	live    int
	index   map[K]*Entry[K] // once there are many
}

const indexFrom = 16

// Len counts the attributes.
func (t *Table[K]) Len() int { return t.live }

// Entries lists the attributes, oldest first.
func (t *Table[K]) Entries() []*Entry[K] {
	return slices.DeleteFunc(slices.Clone(t.entries), (*Entry[K]).Gone)
}

// Get returns an attribute, or nil.
func (t *Table[K]) Get(key K) *Entry[K] {
	if t.index != nil {
		return t.index[key]
	}
	for _, e := range t.entries {
		if e.Key == key && !e.gone {
			return e
		}
	}
	return nil
}

func (t *Table[K]) add(e *Entry[K]) {
	e.Key.Attach(1)
	t.entries = append(t.entries, e)
	t.live++
	if t.index != nil {
		t.index[e.Key] = e
	} else if t.live > indexFrom {
		t.index = map[K]*Entry[K]{}
		for _, e := range t.Entries() {
			t.index[e.Key] = e
		}
	}
}

func (t *Table[K]) remove(e *Entry[K]) {
	if e.gone {
		return
	}
	e.gone = true
	delete(t.index, e.Key)
	t.live--
	if len(t.entries) > 2*t.live+indexFrom {
		t.entries = t.Entries()
	}
	e.Key.Attach(-1)
}

// release runs an entry's delete callback, unless that is already running.
func release[K Key](o Owner[K], e *Entry[K]) error {
	if e.deleting {
		return nil
	}
	e.deleting = true
	err := o.Delete(e)
	e.deleting = false
	return err
}

// Set stores a value. An old one is deleted first, and stays if that fails.
func (t *Table[K]) Set(o Owner[K], p Policy, fresh Entry[K]) error {
	fresh.Key.Attach(1) // the callback may free the keyval
	defer fresh.Key.Attach(-1)
	for old := t.Get(fresh.Key); old != nil; old = t.Get(fresh.Key) {
		nested := old.deleting
		if err := release(o, old); err != nil {
			return err
		}
		if p.OverwriteInPlace && !old.gone && !nested {
			*old = fresh
			return nil
		}
		t.remove(old)
	}
	t.add(&fresh)
	return nil
}

// Delete removes an attribute. It stays if its callback fails.
func (t *Table[K]) Delete(o Owner[K], e *Entry[K]) error {
	err := release(o, e)
	if err == nil {
		t.remove(e)
	}
	return err
}

// Clear deletes every attribute, newest first, also those that callbacks set meanwhile.
func (t *Table[K]) Clear(o Owner[K], onFailure Failure) error {
	var first error
	for t.live > 0 {
		for _, e := range slices.Backward(o.Arrange(t.entries, false)) {
			if e.gone {
				continue
			}
			err := release(o, e)
			if err != nil && onFailure == Stop {
				return err
			}
			if first == nil && onFailure == Continue {
				first = err
			}
			t.remove(e)
		}
	}
	return first
}

// CopyTo fills the table of a duplicate. If a callback fails, the finished copies are deleted.
func (t *Table[K]) CopyTo(o Owner[K], twin *Table[K], twinOwner Owner[K], p Policy) error {
	if t.live == 0 {
		return nil
	}
	entries := t.entries
	switch p.CopyOrder {
	case NewestFirst:
		entries = t.Entries()
		slices.Reverse(entries)
	case AsCreated:
		entries = t.Entries()
		slices.SortFunc(entries, func(a, b *Entry[K]) int { return cmp.Compare(a.Key.Serial(), b.Key.Serial()) })
	case AsSet:
	}
	entries = o.Arrange(entries, true)
	copies := make([]Entry[K], len(entries))
	twin.entries = make([]*Entry[K], 0, len(entries))
	for i, e := range entries {
		if e.gone {
			continue
		}
		fresh := &copies[i]
		fresh.Key, fresh.Copied = e.Key, true
		e.Key.Attach(1)
		keep, err := o.Copy(e, fresh)
		if keep && err == nil {
			twin.add(fresh)
		}
		e.Key.Attach(-1)
		if err != nil {
			_ = twin.Clear(twinOwner, Ignore)
			return err
		}
	}
	if p.DupKeepsOrder {
		slices.Reverse(twin.entries)
	}
	return nil
}

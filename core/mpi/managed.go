package mpi

import (
	"fmt"
	"reflect"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// Duplication says what a dup does with a managed attribute.
type Duplication uint8

// The duplications.
const (
	NoCopy Duplication = iota
	Shallow
	Deep
)

func (d Duplication) String() string { return [...]string{"none", "shallow", "deep"}[d] }

// pointerSize is the most that is stored in the attribute itself.
const pointerSize = 8

// Manager describes the values of a keyval that supplies its own callbacks.
type Manager struct {
	Duplication Duplication
	Size        int // of a value; 0 for objects, which are held by reference
	// Store checks a value and returns it as it is kept, Load as it is read.
	Store func(value any) (any, error)
	Load  func(stored any) any
	Clone func(stored any) any

	holders, live int
}

// holder is the storage of a managed value. Shallow duplicates share one.
type holder struct {
	manager *Manager
	stored  any
	id      int
	owners  int
}

func (m *Manager) newHolder(stored any) *holder {
	m.holders++
	m.live++
	return &holder{m, stored, m.holders, 1}
}

func (m *Manager) hold(value any) *holder {
	stored, err := m.Store(value)
	if err != nil {
		fail(errs.New(errs.Arg, errs.InvalidArgument, "attribute_val does not suit this managed keyval: %v", err))
	}
	return m.newHolder(stored)
}

// Live counts the values whose storage has not been released.
func (m *Manager) Live() int { return m.live }

func (m *Manager) inline() bool { return m.Size > 0 && m.Size <= pointerSize }

func (h *holder) read() any      { return h.manager.Load(h.stored) }
func (h *holder) String() string { return fmt.Sprint(h.read()) }

func (h *holder) storage() string {
	switch m := h.manager; {
	case m.inline():
		return "inline"
	case m.Size == 0:
		return fmt.Sprintf("object#%d", h.id)
	case m.Duplication == Shallow:
		return fmt.Sprintf("holder#%d", h.id)
	}
	return fmt.Sprintf("heap#%d", h.id)
}

// ManagedKeyval makes a keyval that copies and releases its values itself.
func (r *Rank) ManagedKeyval(serves event.Sort, m *Manager) (*Keyval, error) {
	copyFn := CopyFn{Routine: Routine{Name: "managed: " + m.Duplication.String()}}
	copyFn.Run = func(_ Handle, _ *Keyval, _, value any) (any, bool, error) {
		h, _ := value.(*holder)
		switch {
		case m.Duplication == NoCopy:
			return nil, false, nil
		case m.Duplication == Shallow && !m.inline():
			h.owners++
			return h, true, nil
		}
		return m.newHolder(m.Clone(h.stored)), true, nil
	}
	release := func(_ Handle, _ *Keyval, value, _ any) error {
		h, _ := value.(*holder)
		h.owners--
		if h.owners == 0 {
			m.live--
		}
		return nil
	}
	catching := r.invoked.Invocation == nil || r.invoked.Catching
	r.invoked.Invocation = &Invocation{Name: "managed_keyval", Catching: catching}
	k, err := r.CreateKeyval(serves, copyFn, DeleteFn{Routine{Name: "managed: release"}, release}, nil)
	if err == nil {
		k.s.manager = m
	}
	return k, err
}

// Managed is a managed keyval for values of type T.
type Managed[T any] struct {
	*Keyval
	*Manager
	r *Rank
}

// NewManaged makes a managed keyval. With a clone function T counts as an
// object, which deep duplication clones; without, as a plain value.
func NewManaged[T any](r *Rank, serves event.Sort, d Duplication, clone func(T) T) (Managed[T], error) {
	m := &Manager{Duplication: d, Load: func(stored any) any { return stored }}
	if clone == nil {
		m.Size, clone = max(1, int(reflect.TypeFor[T]().Size())), func(v T) T { return v }
	}
	m.Store = func(value any) (any, error) {
		if v, ok := value.(T); ok {
			return &v, nil
		}
		return nil, fmt.Errorf("got %T, want %v", value, reflect.TypeFor[T]())
	}
	m.Clone = func(stored any) any {
		v, _ := stored.(*T)
		return new(clone(*v))
	}
	k, err := r.ManagedKeyval(serves, m)
	return Managed[T]{k, m, r}, err
}

// Set stores a value on an object.
func (m Managed[T]) Set(object Handle, value T) error { return m.r.SetAttr(object, m.Keyval, value) }

// Get returns the storage of an object's value, or nil.
func (m Managed[T]) Get(object Handle) (*T, error) {
	stored, _, err := m.r.GetAttr(object, m.Keyval)
	v, _ := stored.(*T)
	return v, err
}

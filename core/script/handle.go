package script

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// handle is an MPI handle as a script's value. The null handle has no h.
type handle struct {
	h    mpi.Handle
	sort event.Sort
}

func wrap(h mpi.Handle) handle { return handle{h, h.Sort()} }

// Handle returns the MPI handle in a value, or nil.
func Handle(v Value) mpi.Handle {
	h, _ := v.(handle)
	return h.h
}

// object is nil for a handle that is null or freed.
func (h handle) object() *mpi.Object {
	if h.h == nil || !h.h.Ref().Live() {
		return nil
	}
	return h.h.Ref().Object()
}

func (h handle) String() string {
	if o := h.object(); o != nil {
		return o.String()
	}
	return mpi.NullName(h.sort)
}

func (h handle) Type() string         { return h.sort.Noun() }
func (h handle) Freeze()              {}
func (h handle) Truth() starlark.Bool { return h.object() != nil }

func (h handle) Hash() (uint32, error) {
	if h.h == nil {
		return 0, nil
	}
	return uint32(h.h.Ref().Object().ID), nil
}

// CompareSameType implements starlark.Comparable.
func (h handle) CompareSameType(op syntax.Token, y Value, _ int) (bool, error) {
	other, _ := y.(handle)
	return equality(op, h, h.sort == other.sort && h.object() == other.object())
}

func equality(op syntax.Token, v Value, equal bool) (bool, error) {
	if op != syntax.EQL && op != syntax.NEQ {
		return false, fmt.Errorf("a %s has no order", v.Type())
	}
	return equal == (op == syntax.EQL), nil
}

// Inside implements mpi.Container.
func (h handle) Inside() (handles []mpi.Handle, blocks []mpi.Pointer) {
	if h.h == nil || h.h.Ref() == nil {
		return nil, nil
	}
	return []mpi.Handle{h.h}, nil
}

// label names an object after the first variable that it is assigned to.
func label(v Value, name string) {
	if name == "" || name == "_" {
		return
	}
	switch v := v.(type) {
	case handle:
		if v.h != nil {
			mpi.Name(v.h, name)
		}
	case *Buffer:
		if v.block.Label == "" && v.block.Sort == event.Buffer {
			v.block.Label = name
		}
	case *Struct:
		if v.name == "" {
			v.name = name
		}
	}
}

// token is a constant that only stands for itself, such as MPI_IN_PLACE.
type token string

func (t token) String() string        { return string(t) }
func (token) Type() string            { return "constant" }
func (token) Freeze()                 {}
func (token) Truth() starlark.Bool    { return true }
func (t token) Hash() (uint32, error) { return starlark.String(t).Hash() }

type status struct {
	opaque
	mpi.Status
}

func (s *status) Type() string { return "status" }

func (s *status) String() string {
	return fmt.Sprintf("status(source=%d, tag=%d, error=%v)", s.Source, s.Tag, s.Error)
}

// AttrNames implements starlark.HasAttrs.
func (*status) AttrNames() []string { return []string{"error", "source", "tag"} }

// Attr implements starlark.HasAttrs. C's names for the fields work too.
func (s *status) Attr(name string) (Value, error) {
	n, ok := map[string]int{"source": s.Source, "tag": s.Tag,
		"error": int(s.Error)}[strings.ToLower(strings.TrimPrefix(name, "MPI_"))]
	if !ok {
		return nil, nil
	}
	return starlark.MakeInt(n), nil
}

// describe says what a value is, for an error.
func describe(v Value) string {
	switch v := v.(type) {
	case starlark.NoneType, starlark.Bool, token:
		return v.String()
	case handle:
		if v.h == nil {
			return v.String()
		}
		return "the " + v.Type() + " " + v.h.Ref().Object().String()
	case starlark.Int, starlark.Float, starlark.String:
		if text := v.String(); len(text) < 40 {
			return "the " + v.Type() + " " + text
		}
	}
	return "a " + v.Type()
}

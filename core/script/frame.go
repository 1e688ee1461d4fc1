package script

import (
	"reflect"
	"slices"
	"unsafe"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/event"
)

// Frame is one level of a rank's stack: a script's function, or an MPI call.
type Frame struct {
	Function string
	Site     *event.Site
	Call     *event.Frame // if it is an MPI call
	globals  *globals
	frame    starlark.DebugFrame
}

// Frames returns the stack across script and MPI, innermost first.
func (r *Rank) Frames() (frames []Frame) {
	calls := r.Stack()
	pop := func() {
		if n := len(calls) - 1; n >= 0 {
			frames, calls = append(frames, Frame{Site: calls[n].Site, Call: &calls[n]}), calls[:n]
		}
	}
	for depth := range r.thread.CallStackDepth() {
		frame := r.thread.DebugFrame(depth)
		switch fn := frame.Callable().(type) {
		case *binding:
			pop()
		case *starlark.Function:
			f := Frame{Function: fn.Name(), Site: r.m.place(frame.Position()).site, frame: frame}
			f.slots(func(name string, at *Value) {
				if name == globalsName {
					f.globals, _ = (*at).(*globals)
				}
			})
			frames = append(frames, f)
		}
	}
	for len(calls) > 0 {
		pop()
	}
	return frames
}

// Depth counts the levels of the stack, for stepping over and out.
func (r *Rank) Depth() int { return r.thread.CallStackDepth() + r.Nesting() }

// field reaches a field that Starlark keeps to itself. Its debugging interface
// can read a local but not set it, and shows a captured one only as a cell.
func field[T any](of reflect.Value, name string) *T {
	return (*T)(unsafe.Pointer(of.Elem().FieldByName(name).UnsafeAddr()))
}

func through(v *Value) *Value {
	if *v != nil && (*v).Type() == "cell" {
		return field[Value](reflect.ValueOf(*v), "v")
	}
	return v
}

// variables visits where the frame keeps each of its variables.
func (f *Frame) variables(visit func(name string, at *Value)) {
	if f == nil || f.frame == nil || f.Function == topLevel {
		return
	}
	f.slots(func(name string, at *Value) {
		if name[0] != '$' {
			visit(name, at)
		}
	})
}

func (f *Frame) slots(visit func(name string, at *Value)) {
	fn, _ := f.frame.Callable().(*starlark.Function)
	locals := *field[[]Value](reflect.ValueOf(f.frame), "locals")
	for i := range locals {
		b, _ := f.frame.Local(i)
		visit(b.Name, through(&locals[i]))
	}
	captured := *field[starlark.Tuple](reflect.ValueOf(fn), "freevars")
	for i := range captured {
		b, _ := fn.FreeVar(i)
		visit(b.Name, through(&captured[i]))
	}
}

// Locals lists the frame's variables that have a value.
func (f *Frame) Locals() (all []Variable) {
	f.variables(func(name string, at *Value) {
		if *at != nil && !slices.ContainsFunc(all, func(v Variable) bool { return v.Name == name }) {
			all = append(all, Variable{name, *at})
		}
	})
	return all
}

// scope is the variables that a statement typed at a stop sees.
type scope struct {
	*globals
	frame *Frame
}

func (s *scope) find(key Value) (found *Value) {
	s.frame.variables(func(name string, at *Value) {
		if found == nil && name == s.rank.m.names[slotNumber(key)] {
			found = at
		}
	})
	return found
}

// Get implements starlark.Mapping.
func (s *scope) Get(key Value) (Value, bool, error) {
	if at := s.find(key); at != nil && *at != nil {
		return *at, true, nil
	}
	return s.globals.Get(key)
}

// SetKey implements starlark.HasSetKey.
func (s *scope) SetKey(key, v Value) error {
	if at := s.find(key); at != nil {
		*at = v
		return nil
	}
	return s.globals.SetKey(key, v)
}

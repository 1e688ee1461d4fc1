package script

import (
	"cmp"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Frame is one level of a rank's stack: a script's function, or an MPI call.
type Frame struct {
	Function string
	Site     *event.Site
	Call     *event.Frame // if it is an MPI call
	globals  *globals
	frame    starlark.DebugFrame
	// The arguments of a callback that has no frame of its own: by its names, which hide others, and by the standard's.
	arguments, standard []Variable
}

// WithArguments returns a frame, which may be nil, with the arguments of the rank's innermost callback in scope.
func (r *Rank) WithArguments(f *Frame) *Frame {
	args := r.View().CallbackArguments()
	if args == nil {
		return f
	}
	with := *cmp.Or(f, &Frame{})
	for _, arg := range args {
		var v Value = starlark.None
		switch given := arg.Value.(type) {
		case Value:
			v = given
		case mpi.Handle:
			v = wrap(given)
		case mpi.Address:
			v = starlark.MakeInt(given.Address())
		}
		with.standard = append(with.standard, Variable{arg.Name, v})
		if arg.OwnName != "" {
			with.arguments = append(with.arguments, Variable{arg.OwnName, v})
		}
	}
	return &with
}

// Arguments lists what WithArguments has added, by the callback's own names if it has them.
func (f *Frame) Arguments() []Variable {
	switch {
	case f == nil:
		return nil
	case f.arguments == nil:
		return f.standard
	}
	return f.arguments
}

func valueOf(variables []Variable, name string) Value {
	if i := slices.IndexFunc(variables, func(v Variable) bool { return v.Name == name }); i >= 0 {
		return variables[i].Value
	}
	return nil
}

// Frames returns the stack across script and MPI, innermost first.
func (r *Rank) Frames() (frames []Frame) {
	calls := r.View().Stack()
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
	if slotNumber(key) < 0 {
		return s.globals.Get(key)
	}
	name := s.rank.m.names[slotNumber(key)]
	if v := valueOf(s.frame.arguments, name); v != nil {
		return v, true, nil
	}
	if at := s.find(key); at != nil && *at != nil {
		return *at, true, nil
	}
	v, found, err := s.globals.Get(key)
	if argument := valueOf(s.frame.standard, name); !found && argument != nil {
		return argument, true, nil
	}
	return v, found, err
}

// SetKey implements starlark.HasSetKey.
func (s *scope) SetKey(key, v Value) error {
	if name := s.rank.m.names[slotNumber(key)]; valueOf(s.frame.arguments, name) != nil {
		return fmt.Errorf("%s is a parameter of a callback that is not running; `step` into it to change that", name)
	}
	if l := s.rank.thread.look; l != nil {
		return l.refuse("an assignment")
	}
	if at := s.find(key); at != nil {
		*at = v
		return nil
	}
	return s.globals.SetKey(key, v)
}

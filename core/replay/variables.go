package replay

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/cvalue"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file finds a program's variables. What its own language cannot make of an expression, Starlark
// may: that has `rank` and `size`, MPI's constants, and a callback's arguments by their names in the standard.

// scope is one call of a function on a rank. It implements cvalue.Names.
type scope struct {
	Scope
	rank      *rank
	function  *event.Site
	usedLocal bool // the last expression has
}

func (t *Target) scope(rank, level int) (*scope, error) {
	frames := t.Frames(rank)
	return t.ranks[rank].scopeAt(frames, functionAt(frames, level))
}

// beforeCallback reports whether a level is an MPI call that is about to run a callback, or has just done so.
func (t *Target) beforeCallback(rank, level int) bool {
	return level == 0 && t.world.View(rank).CallbackArguments() != nil && t.Frames(rank)[0].Call != nil
}

// callbackArguments writes values as attribute tables do, where Starlark would write addresses.
func (t *Target) callbackArguments(rank int) []debug.Variable {
	all := t.expressions.CallbackArguments(rank)
	for i := range all {
		t.nameArgument(rank, all[i].Name, &all[i].Value)
	}
	return all
}

func (t *Target) nameArgument(rank int, name string, v *debug.Value) {
	for _, a := range t.world.View(rank).CallbackArguments() {
		if p, ok := a.Value.(pointer); ok && (p.block != nil || p.text != "") && (a.Name == name || a.OwnName == name) {
			v.Text = func() string { return cmp.Or(blockText(p.block), p.String()) }
		}
	}
}

func (t *Target) evaluateInStarlark(rank int, expression string) (debug.Value, error) {
	v, err := t.expressions.EvaluateInCallback(rank, expression)
	t.nameArgument(rank, expression, &v)
	return v, err
}

// Locals implements debug.Stacks.
func (t *Target) Locals(rank, level int) ([]debug.Variable, error) {
	if t.beforeCallback(rank, level) {
		return t.callbackArguments(rank), nil
	}
	s, err := t.scope(rank, level)
	if err == nil {
		return s.locals()
	}
	if arguments := t.callbackArguments(rank); arguments != nil {
		return arguments, nil
	}
	return nil, err
}

// Visible implements debug.Stacks.
func (t *Target) Visible(rank, level int) []debug.Variable {
	s, err := t.scope(rank, level)
	if err != nil {
		return nil
	}
	all, _ := s.locals() // it has none, then
	if s.C != nil {
		all = append(all, s.rank.variables(s.C.Globals())...)
	}
	return all
}

func (s *scope) locals() (all []debug.Variable, err error) {
	if s.C != nil {
		return s.rank.variables(s.C.Locals()), nil
	}
	values, err := s.Python.Locals()
	for _, v := range values {
		all = append(all, debug.Variable{Name: v.Name, Value: s.rank.pythonValue(v)})
	}
	return all, err
}

// CheckSyntax implements debug.Stacks. Starlark's expressions are as good as Python's.
func (t *Target) CheckSyntax(expression string) error {
	if cvalue.CheckSyntax(expression) == nil {
		return nil
	}
	return t.expressions.CheckSyntax(expression)
}

// Evaluate implements debug.Stacks.
func (t *Target) Evaluate(rank, level int, expression string) (debug.Value, error) {
	if t.beforeCallback(rank, level) || calls.Handles()[expression] != nil {
		if v, err := t.evaluateInStarlark(rank, expression); err == nil {
			return v, nil
		}
	}
	s, problem := t.scope(rank, level)
	if problem == nil {
		v, err := s.evaluate(expression)
		if err == nil {
			v.Follow = s.follower(expression)
			return v, nil
		}
		problem = err
	}
	v, err := t.evaluateInStarlark(rank, expression)
	switch {
	case err == nil:
		return v, nil
	case !errors.Is(problem, errNoFrame):
		return v, problem
	case t.world.View(rank).CallbackArguments() == nil:
		return v, debug.NoScope{Cause: err}
	}
	return v, err
}

func (s *scope) evaluate(expression string) (debug.Value, error) {
	if s.Python != nil {
		s.usedLocal = true
		v, err := s.Python.Evaluate(expression)
		return s.rank.pythonValue(v), err
	}
	v, err := cvalue.Evaluate(expression, s)
	if err != nil {
		return debug.Value{}, err
	}
	return s.rank.cValue(v), nil
}

// follower evaluates an expression again, in the same call of its function. One of globals needs none.
func (s *scope) follower(expression string) func() string {
	r := s.rank
	return func() string {
		if r.target.tape.live == nil {
			return "" // the past has values only here and there
		}
		now := s
		if s.usedLocal {
			frames := r.target.Frames(r.thread.Rank().ID())
			at := slices.IndexFunc(frames, func(f debug.Frame) bool {
				return f.Call == nil && f.Site.IsSameCall(s.function)
			})
			found, err := r.scopeAt(frames, at)
			if err != nil {
				return ""
			}
			now = found
		}
		v, err := now.evaluate(expression)
		if err != nil {
			return ""
		}
		return v.Text()
	}
}

func (s *scope) Lookup(name string) (cvalue.Value, error) {
	if v, found := s.C.Lookup(name); found {
		s.usedLocal = s.usedLocal || s.C.IsLocal(name)
		return v, nil
	}
	t := s.rank.target
	if s.IsFortran() && strings.HasPrefix(name, "mpi_") {
		name = strings.ToUpper(name)
	}
	if n, found := s.rank.numbering.values[name]; found {
		return cvalue.Integer(n), nil
	}
	if v, err := t.expressions.EvaluateInCallback(s.rank.thread.Rank().ID(), name); err == nil {
		if n, err := strconv.Atoi(v.Text()); err == nil {
			return cvalue.Integer(n), nil
		}
	}
	var names []string
	for _, v := range slices.Concat(s.C.Locals(), s.C.Globals()) {
		names = append(names, v.Name)
	}
	return cvalue.Value{}, errs.NoSuch("variable", name, names)
}

func (s *scope) Cast(typeName string, addr int) (cvalue.Value, error) {
	t := s.C.Type(typeName)
	if t == nil {
		return cvalue.Value{}, errs.NoSuch("type", typeName, nil)
	}
	return cvalue.PointerTo(t, addr, &s.rank.space), nil
}

func (s *scope) IsFortran() bool { return s.C.IsFortran() }

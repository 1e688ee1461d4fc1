package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// function returns a callback argument, after checking that it can take these
// parameters. It returns nil for None and for a predefined callback of the sort.
func (a *arguments) function(i int, sort string, params ...string) (starlark.Callable, mpi.Routine) {
	v, want := a.at(i), "a function of ("+strings.Join(params, ", ")+")"
	name, predefined := v.(token)
	if _, known := calls.Callbacks[string(name)]; v == starlark.None ||
		known && sort != "" && strings.Contains(string(name), "DELETE") == (sort == "delete") {
		return nil, mpi.Routine{}
	}
	fn, ok := v.(starlark.Callable)
	if !ok || predefined {
		panic(a.bad(errs.Arg, a.name(i), v, want))
	}
	routine := mpi.Routine{Name: fn.Name()}
	if def, ok := fn.(*starlark.Function); ok {
		routine.Site = a.r.m.place(def.Position()).site
		n := def.NumParams() - def.NumKwonlyParams() - boolInt(def.HasVarargs()) - boolInt(def.HasKwargs())
		routine.Parameters = func() (names []string) {
			for i := range n {
				name, _ := def.Param(i)
				names = append(names, name)
			}
			return names
		}
		if n < len(params) && !def.HasVarargs() || n > len(params) && def.ParamDefault(len(params)) == nil {
			panic(calls.BadArgument{
				Error: errs.Invalid(errs.Arg, a.name(i), fmt.Sprintf("`%s`, which takes %d arguments", fn.Name(), n),
					"%s", want),
			})
		}
	}
	return fn, routine
}

// wrap is the function of that name, without a new value when the same handle comes again.
func (r *Rank) wrap(h mpi.Handle) Value {
	if r.last.h != h {
		r.last = wrap(h)
		r.lastValue = r.last
	}
	return r.lastValue
}

// callback runs a script's function for MPI. A script error in it is reported while its callers are still there.
func (r *Rank) callback(fn starlark.Callable, accept func(Value) error, given ...Value) error {
	args := r.passing[:copy(r.passing[:], given)] // a function of the script copies them at once
	if _, own := fn.(*starlark.Function); !own {
		args = slices.Clone(args)
	}
	r.callbacks++
	catching := r.setCatching(false)
	v, err := starlark.Call(&r.thread.Thread, fn, args, nil)
	if err == nil {
		err = accept(v)
		if err != nil {
			if def, ok := fn.(*starlark.Function); ok {
				r.MoveTo(r.m.place(def.Position()).site)
			}
		}
	}
	if err != nil {
		if t, ok := errors.AsType[thrown](err); ok {
			err = t.class
		} else {
			err = r.fatal(err)
		}
	}
	r.callbacks--
	r.catching = catching
	return err
}

func ignore(Value) error { return nil }

// keyvalValue keeps the value of the one keyval that a callback belongs to.
type keyvalValue struct{ Value }

func (k *keyvalValue) of(key *mpi.Keyval) Value {
	if k.Value == nil {
		k.Value = wrap(key)
	}
	return k.Value
}

func value(v any) Value {
	own, _ := v.(Value)
	return own
}

func (a *arguments) CopyFn(i int) mpi.CopyFn {
	fn, routine := a.function(i, "copy", "object", "keyval", "extra_state", "value")
	if name, _ := a.at(i).(token); calls.Callbacks[string(name)] {
		return mpi.DupFn
	} else if fn == nil {
		return mpi.CopyFn{}
	}
	r, keyval := a.r, &keyvalValue{}
	return mpi.CopyFn{Routine: routine,
		Run: func(old mpi.Handle, key *mpi.Keyval, extra, in any) (fresh any, keep bool, err error) {
			err = r.callback(fn, func(v Value) error {
				pair, _ := v.(starlark.Tuple)
				if len(pair) != 2 {
					return errs.New(0, errs.ScriptError, "copy callback `%s` returned %s", fn.Name(), describe(v)).
						WithFix("return (value, True) to give the duplicate a value, or (None, False) not to")
				}
				fresh, keep = pair[0], bool(pair[1].Truth())
				return nil
			}, r.wrap(old), keyval.of(key), value(extra), value(in))
			return fresh, keep, err
		}}
}

func (a *arguments) DeleteFn(i int) mpi.DeleteFn {
	fn, routine := a.function(i, "delete", "object", "keyval", "value", "extra_state")
	if fn == nil {
		return mpi.DeleteFn{}
	}
	r, keyval := a.r, &keyvalValue{}
	accept := func(v Value) error {
		switch class, ok := integer(v); {
		case v == starlark.None || ok && class == 0:
			return nil
		case ok:
			return thrown{errs.Class(class)}
		}
		return errs.New(0, errs.ScriptError, "delete callback `%s` returned %s", fn.Name(), describe(v)).
			WithFix("return nothing, or an error class")
	}
	return mpi.DeleteFn{Routine: routine, Run: func(object mpi.Handle, key *mpi.Keyval, old, extra any) error {
		return r.callback(fn, accept, r.wrap(object), keyval.of(key), value(old), value(extra))
	}}
}

func (a *arguments) HandlerFn(i int) mpi.HandlerFn {
	fn, routine := a.function(i, "", "object", "code")
	if r := a.r; fn != nil {
		return mpi.HandlerFn{Routine: routine, Run: func(object mpi.Handle, code int) error {
			return r.callback(fn, ignore, wrap(object), starlark.MakeInt(code))
		}}
	}
	return mpi.HandlerFn{}
}

func (a *arguments) UserFn(i int) mpi.UserFn {
	fn, routine := a.function(i, "", "invec", "inoutvec", "len", "datatype")
	if r := a.r; fn != nil {
		return mpi.UserFn{Routine: routine, Run: func(in, inout mem.Ptr, count int, t *mpi.Type) error {
			return r.callback(fn, ignore, r.pointer(in), r.pointer(inout), starlark.MakeInt(count), wrap(t))
		}}
	}
	return mpi.UserFn{}
}

func (a *arguments) RequestFn(i int) mpi.RequestFn {
	params := map[string][]string{
		"queryfn": {"extra_state", "status"}, "freefn": {"extra_state"}, "cancelfn": {"extra_state", "complete"},
	}[a.b.Params[i].KindName]
	fn, routine := a.function(i, "", params...)
	if fn == nil {
		return mpi.RequestFn{}
	}
	r := a.r
	accept := func(v Value) error {
		if class, ok := integer(v); ok && class != 0 {
			return thrown{errs.Class(class)}
		}
		return nil
	}
	return mpi.RequestFn{Routine: routine, Run: func(_ mpi.Handle, extra any, s *mpi.Status, complete bool) error {
		args := []Value{value(extra), starlark.Bool(complete)}
		if s != nil {
			filled := &status{Status: *s}
			defer func() { *s = filled.Status }()
			args[1] = filled
		}
		return r.callback(fn, accept, args[:len(params)]...)
	}}
}

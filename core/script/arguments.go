package script

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// arguments implements calls.Args for one call from a script.
type arguments struct {
	r   *Rank
	b   *binding
	in  starlark.Tuple
	out [5]Value
}

func (a *arguments) at(i int) Value { return a.in[a.b.in[i]] }

func (a *arguments) set(i int, v Value) { a.out[a.b.out[i]] = v }

// result returns the call's results, labelled with the variables that they are about to be assigned to.
func (a *arguments) result(at mark) Value {
	targets, out := at.targets, a.out[:a.b.results]
	for i := range out {
		if out[i] == nil {
			out[i] = starlark.None
		} else if h, ok := out[i].(handle); ok && at.local && len(targets) == len(out) && h.h != nil &&
			targets[i] != "_" {
			mpi.Nickname(h.h, targets[i])
		} else if len(targets) == len(out) {
			label(out[i], targets[i])
		}
	}
	switch len(out) {
	case 0:
		return starlark.None
	case 1:
		return out[0]
	}
	return append(starlark.Tuple{}, out...)
}

func (a *arguments) bad(class errs.Class, name string, v Value, want string) calls.BadArgument {
	return calls.BadArgument{Error: errs.Invalid(class, name, describe(v), "%s", want)}
}

func (a *arguments) name(i int) string { return a.b.Params[i].Name }

func integer(v Value) (int, bool) {
	switch v := v.(type) {
	case starlark.Int:
		n, ok := v.Int64()
		return int(n), ok && n > -1<<62 && n < 1<<62
	case starlark.Bool:
		return boolInt(bool(v)), true
	}
	return 0, false
}

func (a *arguments) notInteger(name string, v Value) calls.BadArgument {
	bad := a.bad(errs.Arg, name, v, "an integer")
	switch v.(type) {
	case starlark.Int:
		bad.Error = errs.New(errs.ValueTooLarge, errs.Limit, "%s passes the limit of 2^62", name)
	case starlark.Float:
		bad.Fix = "divide with //, which gives an integer"
	case *Buffer:
		bad.Fix = "for an address write MPI_Get_address(b), and for a value b[0]"
	}
	return bad
}

func (a *arguments) Int(i int) int {
	n, ok := integer(a.at(i))
	if !ok {
		panic(a.notInteger(a.name(i), a.at(i)))
	}
	return n
}

// elements lists an array argument. None is an empty one.
func (a *arguments) elements(name string, v Value) (all []Value) {
	list, ok := v.(starlark.Iterable)
	if !ok && v != starlark.None {
		panic(a.bad(errs.Arg, name, v, "a list"))
	}
	if err, _ := a.r.room(v, 1).(*errs.Error); err != nil { //nolint:errorlint // room returns it unwrapped
		panic(calls.BadArgument{Error: err})
	}
	if ok {
		all = make([]Value, 0, max(0, starlark.Len(v)))
		for item := range starlark.Elements(list) {
			all = append(all, item)
		}
	}
	return all
}

func (a *arguments) Weights(i int) []int {
	if a.at(i) == token("MPI_UNWEIGHTED") {
		return nil
	}
	if a.at(i) == token("MPI_WEIGHTS_EMPTY") {
		return []int{}
	}
	return a.IntList(i)
}

func (a *arguments) IntList(i int) []int {
	items := a.elements(a.name(i), a.at(i))
	if a.b.Params[i].KindName == "range" {
		var flat []Value
		for _, item := range items {
			triple := a.elements("an entry of "+a.name(i), item)
			if len(triple) != 3 {
				panic(a.bad(errs.Arg, "an entry of "+a.name(i), item, "(first, last, stride)"))
			}
			flat = append(flat, triple...)
		}
		items = flat
	}
	numbers := make([]int, len(items))
	for j, item := range items {
		var ok bool
		numbers[j], ok = integer(item)
		if !ok {
			panic(a.notInteger(fmt.Sprintf("%s[%d]", a.name(i), j), item))
		}
	}
	return numbers
}

func (a *arguments) Bool(i int) bool { return a.Int(i) != 0 }
func (a *arguments) Value(i int) any { return a.at(i) }

func (a *arguments) String(i int) string {
	s, ok := starlark.AsString(a.at(i))
	if !ok {
		panic(a.bad(errs.Arg, a.name(i), a.at(i), "a string"))
	}
	return s
}

func (a *arguments) Buffer(i int) mem.Ptr {
	switch v := a.at(i).(type) {
	case *Buffer:
		return v.Ptr()
	case *record:
		return v.at.Ptr()
	case starlark.NoneType:
		return mpi.Bottom
	case token:
		switch v {
		case "MPI_BOTTOM":
			return mpi.Bottom
		case "MPI_BUFFER_AUTOMATIC":
			return mpi.BufferAutomatic
		case "MPI_IN_PLACE":
			return mpi.InPlace
		}
	}
	bad := a.bad(errs.Buffer, a.name(i), a.at(i), "a buffer")
	bad.Fix = "put the data in memory first, as in buffer(MPI_INT, [1, 2, 3]); b + i points into it"
	panic(bad)
}

func (a *arguments) Status(i int) mpi.Status {
	s, ok := a.at(i).(*status)
	if !ok {
		panic(a.bad(errs.Arg, a.name(i), a.at(i), "a status"))
	}
	return s.Status
}

func (a *arguments) toHandle(i, index int, v Value) mpi.Handle {
	sort := a.b.Params[i].Sort
	if h, ok := v.(handle); ok && h.sort == sort || v == starlark.None {
		return h.h
	}
	name := a.name(i)
	if index >= 0 {
		name = fmt.Sprintf("%s[%d]", name, index)
	}
	e := mpi.NotHandle(sort, name, describe(v))
	if s, ok := v.(*Struct); ok && sort == event.Type {
		e.Fix = "a cstruct only lays out memory; describe it to MPI with " + s.constructor()
	}
	panic(calls.BadArgument{Error: e})
}

func (a *arguments) Handle(i int) mpi.Handle { return a.toHandle(i, -1, a.at(i)) }

func (a *arguments) HandleList(i int) []mpi.Handle {
	items := a.elements(a.name(i), a.at(i))
	handles := make([]mpi.Handle, len(items))
	for j, item := range items {
		handles[j] = a.toHandle(i, j, item)
	}
	return handles
}

func (a *arguments) SetInt(i, v int)           { a.set(i, starlark.MakeInt(calls.Narrow(&a.b.Params[i], v))) }
func (a *arguments) SetBool(i int, v bool)     { a.set(i, starlark.Bool(v)) }
func (a *arguments) SetFloat(i int, v float64) { a.set(i, starlark.Float(v)) }
func (a *arguments) SetString(i int, v string) { a.set(i, starlark.String(v)) }

func (a *arguments) SetIntList(i int, v []int) {
	a.set(i, listOf(v, func(n int) Value {
		if a.b.Params[i].KindName == "flag" {
			return starlark.Bool(n != 0)
		}
		return starlark.MakeInt(n)
	}))
}

func (a *arguments) SetBuffer(i int, v mem.Ptr) { a.set(i, a.r.pointer(v)) }

func (a *arguments) SetValue(i int, v any) {
	switch v := v.(type) {
	case Value:
		a.set(i, v)
	case int:
		a.set(i, starlark.MakeInt(v))
	case mem.Ptr:
		a.SetBuffer(i, v)
	}
}

func (a *arguments) SetStatus(i int, v mpi.Status) {
	s := &status{}
	if a.b.Params[i].Passed() {
		s, _ = a.at(i).(*status)
	}
	s.Status = v
	a.set(i, s)
}

func (a *arguments) SetStatusList(i int, v []mpi.Status) {
	a.set(i, listOf(v, func(s mpi.Status) Value { return &status{Status: s} }))
}

func (a *arguments) SetHandle(i int, v mpi.Handle) { a.set(i, handle{v, a.b.Params[i].Sort}) }

func (a *arguments) SetHandleList(i int, v []mpi.Handle) {
	a.set(i, listOf(v, func(h mpi.Handle) Value { return wrap(h) }))
}

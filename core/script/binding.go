package script

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/errs"
)

// binding is an MPI call as a script's function.
type binding struct {
	opaque
	*calls.Call
	passed   []int // the places in C of its arguments
	required int
	in, out  []int // by place in C: which argument or result it is
	results  int
}

func bind(c *calls.Call) *binding {
	b := &binding{Call: c, in: make([]int, len(c.Params)), out: make([]int, len(c.Params))}
	b.passed, b.required = c.Arguments()
	for n, i := range b.passed {
		b.in[i] = n
	}
	for i := range c.Params {
		if c.Params[i].Returned() {
			b.out[i] = b.results
			b.results++
		}
	}
	return b
}

func (b *binding) Name() string   { return b.Call.Name }
func (b *binding) String() string { return b.Signature() }
func (*binding) Type() string     { return "MPI call" }

// Hash implements starlark.Value.
func (b *binding) Hash() (uint32, error) { return starlark.String(b.Call.Name).Hash() }

// failure is an MPI error on its way to catch, with what the call returned.
type failure struct {
	cause  *errs.Error
	result Value
}

func (f *failure) Error() string { return f.cause.Text }
func (f *failure) Unwrap() error { return f.cause }

// CallInternal implements starlark.Callable.
func (b *binding) CallInternal(t *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	r := rankOf(t)
	if l := r.thread.look; l != nil && !b.Pure {
		return nil, l.refuse(b.Call.Name)
	}
	if len(kwargs) > 0 || len(args) != len(b.passed) {
		var err error
		args, err = b.complete(r, args, kwargs)
		if err != nil {
			return nil, err
		}
	}
	at, a := r.here(), r.spare
	r.spare = nil
	if a == nil {
		a = &arguments{}
	}
	a.r, a.b, a.in = r, b, args
	err := b.Run(r.Thread, a, r.catching)
	v := a.result(at.mark)
	*a, r.spare = arguments{}, a
	if err == nil {
		return v, nil
	}
	e, _ := errors.AsType[*errs.Error](err)
	return nil, &failure{e, v}
}

// complete puts named arguments in their places, and fills in the defaults.
func (b *binding) complete(r *Rank, given starlark.Tuple, kwargs []starlark.Tuple) (starlark.Tuple, error) {
	wrong := func(format string, facts ...any) error {
		return errs.New(0, errs.ScriptError, b.Call.Name+": "+format, facts...).WithFix("write " + b.Signature())
	}
	if len(given) > len(b.passed) {
		if b.results > 0 {
			return nil, wrong("got %d arguments, but takes %d; OUT arguments are left out and returned", len(given),
				len(b.passed))
		}
		return nil, wrong("got %d arguments, but takes %d", len(given), len(b.passed))
	}
	args := make(starlark.Tuple, len(b.passed))
	copy(args, given)
	for _, pair := range kwargs {
		name := Text(pair[0])
		n := slices.IndexFunc(b.passed, func(i int) bool { return b.Params[i].Name == name })
		if n < 0 {
			return nil, wrong("there is no argument %s", name)
		}
		if args[n] != nil {
			return nil, wrong("%s is given twice", name)
		}
		args[n] = pair[1]
	}
	for n, i := range b.passed {
		switch name := b.Params[i].Name; {
		case args[n] != nil:
		case n < b.required:
			return nil, wrong("%s is missing", name)
		case table.Defaults[name] == "MPI_COMM_WORLD":
			args[n] = r.wrap(r.Rank().CommWorld())
		default:
			args[n] = starlark.None
		}
	}
	return args, nil
}

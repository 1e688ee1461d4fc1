package script

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mpi"
)

type native func(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error)

// Builtin describes one of the functions that scripts have beside MPI's.
type Builtin struct {
	Signature, Help string
	run             native
}

// Builtins lists those functions.
func Builtins() []Builtin {
	return []Builtin{
		{
			"buffer(type, n or values)", "Memory with known bounds, zeroed or filled. " +
				"b + i points into it, and b.view(type) reads it as another type.", newBuffer,
		},
		{
			"cstruct(name=type, name=(type, n), ...)",
			"A C struct with C's padding, for buffer, sizeof and offsetof.", newStruct,
		},
		{"sizeof(type)", "The bytes that C's sizeof gives for a cstruct, a predefined type or a buffer.", sizeOf},
		{"offsetof(struct, field)", "The offset of a cstruct's field, in bytes.", offsetOf},
		{"malloc(value)", "A tracked heap block. p.value reads and changes what it holds.", malloc},
		{"free(p)", "Frees a heap block.", free},
		{
			"managed_keyval(kind, holds, duplication)",
			`A keyval that copies and releases its values: kind is "comm", "type" or "win"; ` +
				`duplication "none", "shallow" or "deep".`,
			managedKeyval,
		},
		{"catch(fn, *args)", "Calls fn and returns (error class, result), where the error handler returns.", catch},
		{"throw(error_class)", "Makes the running callback return that error.", throw},
		{"check(condition, message)", "Fails the run unless the condition holds.", assertion},
		{"show(x, count=, grid=)", "Draws a value, as the show command does.", show},
		{`print(*values, sep=" ", end="\n")`, "Writes to standard output.", printValues},
		{"sum(values, start=0)", "Adds values.", sum},
		{"round(x, digits=None)", "Rounds, with ties to the even neighbour.", round},
		{"pow(x, y)", "x to the power y.", pow},
		{"divmod(x, y)", "The pair (x // y, x % y).", divmod},
		{"hex(n)", "An integer in hexadecimal.", hex},
	}
}

// natives returns the builtins by name. It is a function because load compiles, which looks them up.
func natives() map[string]native {
	nativesOnce.Do(func() {
		nativeTable = map[string]native{"$load": load, "$echo": echo, "$result": result, "getattr": getattr}
		for _, b := range Builtins() {
			name, _, _ := strings.Cut(b.Signature, "(")
			nativeTable[name] = b.run
		}
	})
	return nativeTable
}

var (
	nativesOnce sync.Once
	nativeTable map[string]native
)

// perRank makes the names whose values differ between ranks.
var perRank = map[string]func(*Rank) Value{
	"rank": func(r *Rank) Value { return starlark.MakeInt(r.Rank().ID()) },
	"size": func(r *Rank) Value { return starlark.MakeInt(r.Rank().World().Ranks) },
	"argv": func(r *Rank) Value {
		return listOf(r.m.Argv, func(s string) Value { return starlark.String(s) })
	},
	"MPI_COMM_WORLD": func(r *Rank) Value { return wrap(r.Rank().CommWorld()) },
	"MPI_COMM_SELF":  func(r *Rank) Value { return wrap(r.Rank().CommSelf()) },
}

func listOf[T any](items []T, convert func(T) Value) *starlark.List {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return starlark.NewList(values)
}

// precheck returns the limit on the arguments of a Starlark function that cannot be stopped once it runs, or nil.
func precheck(name string) func(*Rank, starlark.Tuple) error {
	switch name {
	case "list", "tuple", "set", "dict", "bytes", "sorted", "reversed", "enumerate", "zip", "max", "min", "all", "any":
		perItem := map[string]int{"set": 200, "dict": 200, "enumerate": 100, "zip": 100, "sorted": 3 * itemBytes}[name]
		return func(r *Rank, args starlark.Tuple) error {
			for _, arg := range args {
				if err := r.room(arg, 1); err != nil {
					return err
				}
				if err := r.Local().Budget.Afford(perItem * starlark.Len(arg)); err != nil {
					return err
				}
			}
			return nil
		}
	case "str", "repr", "fail":
		return func(_ *Rank, args starlark.Tuple) error { return printable(args...) }
	}
	return nil
}

// builtin returns the value that a name starts with on every rank, or nil.
func builtin(name string) Value {
	if strings.HasPrefix(name, "MPI_") {
		return mpiName(name)
	}
	run, standard, fits := natives()[name], starlark.Universe[name], precheck(name)
	if fn, ok := standard.(starlark.Callable); ok && fits != nil {
		run = func(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
			if err := fits(r, args); err != nil {
				return nil, err
			}
			return fn.CallInternal(&r.thread.Thread, args, kwargs)
		}
	}
	if run == nil {
		return standard
	}
	return starlark.NewBuiltin(name,
		func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
			return run(rankOf(t), args, kwargs)
		})
}

func mpiName(name string) Value {
	if c := calls.Find(name); c != nil {
		return bind(c)
	}
	if n, ok := calls.Numbers()[name]; ok {
		return starlark.MakeInt(n)
	}
	if h := calls.Handles()[name]; h != nil {
		return wrap(h)
	}
	if _, ok := calls.Callbacks[name]; ok || slices.Contains(tokens, name) {
		return token(name)
	}
	for _, sort := range calls.HandleSorts {
		if name == mpi.NullName(sort) {
			return handle{sort: sort}
		}
	}
	return nil
}

func mpiNames() []string {
	names := slices.Concat(tokens, slices.Collect(maps.Keys(calls.Numbers())),
		slices.Collect(maps.Keys(calls.Handles())), slices.Collect(maps.Keys(calls.Callbacks)))
	for _, c := range calls.All() {
		names = append(names, c.Name)
	}
	for _, sort := range calls.HandleSorts {
		names = append(names, mpi.NullName(sort))
	}
	return names
}

func (r *Rank) print(text string) {
	if l := r.thread.look; l == nil || l.trial {
		r.m.Print(r.Rank().ID(), text)
	}
}

func printValues(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	sep, end, flush := " ", "\n", false
	if err := starlark.UnpackArgs("print", nil, kwargs, "sep?", &sep, "end?", &end, "flush?", &flush); err != nil {
		return nil, err
	}
	if err := printable(args...); err != nil {
		return nil, err
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = Text(arg)
	}
	r.print(strings.Join(words, sep) + end)
	return starlark.None, nil
}

func echo(r *Rank, args starlark.Tuple, _ []starlark.Tuple) (Value, error) {
	err := printable(args[0])
	if err == nil && args[0] != starlark.None {
		r.print(args[0].String() + "\n")
	}
	return starlark.None, err
}

func result(r *Rank, args starlark.Tuple, _ []starlark.Tuple) (Value, error) {
	r.thread.result = args[0]
	return starlark.None, nil
}

func show(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	if len(args) == 0 || r.m.Show == nil {
		return nil, errors.New("show: expected something to draw")
	}
	options := map[string]string{}
	for _, pair := range kwargs {
		options[Text(pair[0])] = Text(pair[1])
	}
	picture, err := r.m.Show(r, args, options)
	r.print(picture)
	return starlark.None, err
}

func assertion(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var condition, message Value = nil, starlark.String("the condition is false")
	if err := starlark.UnpackArgs("check", args, kwargs, "condition", &condition, "message?", &message); err != nil ||
		condition.Truth() {
		return starlark.None, err
	}
	return nil, errs.New(0, errs.CheckFailed, "%s", Text(message))
}

func catch(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	if len(args) == 0 {
		return nil, errors.New("catch: expected a function, then its arguments")
	}
	if _, ok := args[0].(starlark.Callable); !ok {
		return nil, errs.New(0, errs.ScriptError, "catch: got %s, not a function", describe(args[0])).
			WithFix("pass the call and its arguments apart: catch(MPI_Comm_dup, comm)")
	}
	outer := r.setCatching(true)
	v, err := starlark.Call(&r.thread.Thread, args[0], args[1:], kwargs)
	r.catching = outer
	if err == nil {
		return starlark.Tuple{starlark.MakeInt(0), v}, nil
	}
	failed, ok := errors.AsType[*failure](err)
	if !ok || failed.cause.Fatal {
		return nil, err
	}
	if _, direct := args[0].(*binding); !direct {
		failed.result = starlark.None
	}
	return starlark.Tuple{starlark.MakeInt(int(failed.cause.Class)), failed.result}, nil
}

// thrown is the error of throw, on its way out of a callback.
type thrown struct{ class errs.Class }

func (t thrown) Error() string { return "throw(" + t.class.Error() + ") outside a callback" }

func throw(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var class int
	if err := starlark.UnpackArgs("throw", args, kwargs, "error_class", &class); err != nil {
		return nil, err
	}
	if class == 0 {
		return nil, errors.New("throw: MPI_SUCCESS is not an error")
	}
	return nil, thrown{errs.Class(class)}
}

func sum(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var values starlark.Iterable
	var total Value = starlark.MakeInt(0)
	err := starlark.UnpackArgs("sum", args, kwargs, "values", &values, "start?", &total)
	if err == nil {
		err = r.room(values, 1)
	}
	if err != nil {
		return nil, err
	}
	for v := range starlark.Elements(values) {
		if b, ok := v.(starlark.Bool); ok {
			v = starlark.MakeInt(boolInt(bool(b)))
		}
		total, err = starlark.Binary(syntax.PLUS, total, v)
		if err != nil {
			return nil, err
		}
	}
	return total, nil
}

func round(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var v Value
	digits := math.MaxInt
	if err := starlark.UnpackArgs("round", args, kwargs, "x", &v, "digits??", &digits); err != nil {
		return nil, err
	}
	x, ok := starlark.AsFloat(v)
	_, whole := v.(starlark.Int)
	switch {
	case !ok:
		return nil, fmt.Errorf("round: got %s, not a number", describe(v))
	case whole && digits >= 0:
		return v, nil
	case digits == math.MaxInt:
		return starlark.NumberToInt(starlark.Float(math.RoundToEven(x)))
	case digits >= 0:
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', min(digits, 330), 64), 64)
		return starlark.Float(x), nil
	}
	unit := math.Pow10(min(-digits, 308))
	x = math.RoundToEven(x/unit) * unit
	if whole {
		return starlark.NumberToInt(starlark.Float(x))
	}
	return starlark.Float(x), nil
}

func pow(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var x, y Value
	if err := starlark.UnpackPositionalArgs("pow", args, kwargs, 2, &x, &y); err != nil {
		return nil, err
	}
	base, whole := x.(starlark.Int)
	if n, ok := y.(starlark.Int); whole && ok && n.Sign() >= 0 {
		if float64(base.BigInt().BitLen()-1)*float64(n.Float()) > maxIntBits {
			return nil, limit("an integer passes the limit of %d bits", maxIntBits)
		}
		return starlark.MakeBigInt(new(big.Int).Exp(base.BigInt(), n.BigInt(), nil)), nil
	}
	a, aOK := starlark.AsFloat(x)
	b, bOK := starlark.AsFloat(y)
	if !aOK || !bOK {
		return nil, errors.New("pow: expected two numbers")
	}
	return starlark.Float(math.Pow(a, b)), nil
}

func divmod(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var x, y Value
	if err := starlark.UnpackPositionalArgs("divmod", args, kwargs, 2, &x, &y); err != nil {
		return nil, err
	}
	quotient, err := starlark.Binary(syntax.SLASHSLASH, x, y)
	if err != nil {
		return nil, err
	}
	rest, err := starlark.Binary(syntax.PERCENT, x, y)
	return starlark.Tuple{quotient, rest}, err
}

func hex(_ *Rank, args starlark.Tuple, _ []starlark.Tuple) (Value, error) {
	return percent("%#x", args)
}

var tokens = []string{"MPI_BOTTOM", "MPI_IN_PLACE", "MPI_BUFFER_AUTOMATIC", "MPI_UNWEIGHTED", "MPI_WEIGHTS_EMPTY"}

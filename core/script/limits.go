package script

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// The limits of a script. docs/limits.md lists them too.
const (
	MaxSource      = 4 << 20
	maxSyntaxDepth = 10000
	maxRecursion   = 10000
	maxValueDepth  = 1000
	maxItems       = 1 << 24 // of a list, tuple or set that is made at once
	maxText        = 1 << 28
	maxIntBits     = 1 << 20
	maxLookSteps   = 10_000_000

	tickSteps = 10000
)

func limit(format string, facts ...any) error {
	return errs.New(errs.Other, errs.Limit, format, facts...)
}

// tick runs every tickSteps instructions.
func tick(t *starlark.Thread) {
	r := rankOf(t)
	t.SetMaxExecutionSteps(t.ExecutionSteps() + tickSteps)
	switch {
	case t.CallStackDepth() > maxRecursion:
		r.stop(limit("functions recurse deeper than the limit of %s calls", event.Number(maxRecursion)))
	case r.looking && t.ExecutionSteps() > maxLookSteps:
		r.stop(limit("the expression runs longer than the limit of %s steps", event.Number(maxLookSteps)))
	case r.looking:
	case r.loaded: // it may be waiting for another rank to write there
		r.here()
		r.loaded = false
		r.Yield()
	default:
		r.here()
		r.Breathe()
	}
}

// room checks that times copies of a sequence may be made.
func (r *Rank) room(v Value, times int) error {
	n, most, each := starlark.Len(v), maxItems, 16
	switch v.(type) {
	case starlark.String, starlark.Bytes:
		most, each = maxText, 1
	}
	switch {
	case n <= 0 || times <= 0:
	case n > most/times:
		return limit("a %s would pass the limit of %s items", v.Type(), event.Number(most))
	case n*times*each > 1<<20 && !r.m.fits(n*times*each):
		return r.m.heapError()
	}
	return nil
}

// operand is a value whose * or % this package does itself.
type operand struct {
	Value
	rank *Rank
}

// guarded prepares an operand: | for * and %, & for *=, and ^ for a sequence that is about to be copied.
func (r *Rank) guarded(op syntax.Token, v Value) (Value, error) {
	if op == syntax.CIRCUMFLEX {
		return v, r.room(v, 1)
	}
	switch n := v.(type) {
	case starlark.Int:
		if _, small := n.Int64(); !small && n.BigInt().BitLen() > maxIntBits {
			return nil, limit("an integer passes the limit of %s bits", event.Number(maxIntBits))
		}
	case starlark.String, starlark.Bytes, *starlark.List, starlark.Tuple:
		op = syntax.AMP
	}
	if op == syntax.AMP {
		return operand{v, r}, nil
	}
	return v, nil
}

// Binary implements starlark.HasBinary.
func (o operand) Binary(op syntax.Token, other Value, side starlark.Side) (Value, error) {
	if wrapped, ok := other.(operand); ok {
		other = wrapped.Value
	}
	x, y := o.Value, other
	if side == starlark.Right {
		x, y = y, x
	}
	if text, ok := x.(starlark.String); ok && op == syntax.PERCENT {
		if err := printable(y); err != nil {
			return nil, err
		}
		return percent(string(text), y)
	}
	for _, pair := range [][2]Value{{x, y}, {y, x}} {
		if n, ok := pair[1].(starlark.Int); ok && op == syntax.STAR {
			times, small := n.Int64()
			if !small {
				times = maxText + 1
			}
			if err := o.rank.room(pair[0], int(times)); err != nil {
				return nil, err
			}
		}
	}
	return starlark.Binary(op, x, y)
}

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
	itemBytes = 16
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
	case r.thread.look != nil && t.ExecutionSteps() > maxLookSteps:
		r.thread.look.refused = true
		r.stop(limit("the expression runs longer than the limit of %s steps", event.Number(maxLookSteps)))
	case r.looking:
	case r.loaded: // it may be waiting for another rank to write there
		r.here()
		r.loaded = false
		r.Yield()
	default:
		r.here()
		r.AllowInterruption()
	}
}

// room checks that times copies of a sequence may be made.
func (r *Rank) room(v Value, times int) error {
	return r.roomFor(v, starlark.Len(v), times)
}

// roomFor is room for n items of a sequence.
func (r *Rank) roomFor(v Value, n, times int) error {
	most, each := maxItems, itemBytes
	switch v.(type) {
	case starlark.String, starlark.Bytes:
		most, each = maxText, 1
	}
	switch {
	case n <= 0 || times <= 0:
	case n > most/times:
		return limit("a %s would pass the limit of %s items", v.Type(), event.Number(most))
	}
	return r.Local().Budget.Afford(max(n, 0) * max(times, 0) * each)
}

// operand is a value whose * or % this package does itself.
type operand struct {
	Value
	rank *Rank
}

// The guards, as the operators that the rewriter writes them with.
const (
	guardFactor  = syntax.PIPE       // of * or %
	guardWrapped = syntax.AMP        // always becomes an operand
	guardCopied  = syntax.CIRCUMFLEX // a sequence that is about to be copied
	guardAddend  = syntax.PLUS
	guardNested  = syntax.MINUS // a value that a tuple is about to hold twice

	// For looks.
	guardChanged = syntax.LTLT       // a value that may be about to change
	guardIndexed = syntax.GTGT       // v, and
	guardIndex   = syntax.SLASH      // i, of v[i] += y
	guardMethod  = syntax.SLASHSLASH // one that changes its value, and is not called at once
)

// guarded checks or prepares a value for the operation that follows.
func (r *Rank) guarded(op syntax.Token, v Value) (Value, error) {
	switch op {
	case guardAddend:
		switch v.(type) {
		case starlark.Int, starlark.Float, *Buffer:
			return v, nil
		}
		return v, r.room(v, 1)
	case guardChanged, guardIndexed, guardIndex:
		if l := r.thread.look; l != nil {
			l.guarded(op, v)
		}
		return v, nil
	case guardMethod:
		return watchedMethod(v), nil
	case guardCopied:
		return v, r.room(v, 1)
	case guardNested:
		if _, hashed := v.(starlark.Tuple); hashed {
			return v, walkable(v)
		}
		return v, nil
	}
	switch n := v.(type) {
	case starlark.Int:
		if _, small := n.Int64(); !small && n.BigInt().BitLen() > maxIntBits {
			return nil, limit("an integer passes the limit of %s bits", event.Number(maxIntBits))
		}
	case starlark.String, starlark.Bytes, *starlark.List, starlark.Tuple:
		op = guardWrapped
	}
	if op == guardWrapped {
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

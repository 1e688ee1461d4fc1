package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/mem"
)

// A command that only looks may call the program's functions, and no replay
// will repeat that. So this file puts back the lists, dicts and sets that they
// change, and lets them store only to memory that they have made themselves.

var changingMethods = strings.Fields("add append clear discard extend insert pop popitem remove setdefault update")

func (w *rewriter) lookable() bool { return w.m.Debug && w.functions > 0 || w.mode >= Trial }

// changing guards a value that the operation around it may change, wherever a look can reach.
func (w *rewriter) changing(e syntax.Expr) syntax.Expr {
	if !w.lookable() {
		return e
	}
	return guard(guardChanged, e)
}

// target rewrites the left side of an assignment.
func (w *rewriter) target(expr syntax.Expr) syntax.Expr {
	switch e := expr.(type) {
	case *syntax.DotExpr: // not a method, whatever its name
		w.field(e)
	case *syntax.IndexExpr:
		w.expr(e)
		e.X = w.changing(e.X)
	case *syntax.ParenExpr:
		e.X = w.target(e.X)
	case *syntax.TupleExpr:
		w.targets(e.List)
	case *syntax.ListExpr:
		w.targets(e.List)
	default:
		return w.expr(expr)
	}
	return expr
}

func (w *rewriter) targets(list []syntax.Expr) {
	for i, e := range list {
		list[i] = w.target(e)
	}
}

// inPlace guards the value that `x += y` or `x |= y` changes, and returns what must come before the statement.
func (w *rewriter) inPlace(s *syntax.AssignStmt) (before []syntax.Stmt) {
	if !w.lookable() || s.Op != syntax.PLUS_EQ && s.Op != syntax.PIPE_EQ {
		return nil
	}
	switch e := leafTargets(s.LHS)[0].(type) {
	case *syntax.Ident:
		return []syntax.Stmt{&syntax.ExprStmt{X: guard(guardChanged, ident(e.Name, e.NamePos))}}
	case *syntax.IndexExpr:
		e.X, e.Y = guard(guardIndexed, e.X), guard(guardIndex, &syntax.ParenExpr{Lparen: e.Lbrack, X: e.Y})
	case *syntax.DotExpr:
		e.X = guard(guardChanged, e.X)
	}
	return nil
}

// look is what one evaluation for a command has done.
type look struct {
	originals map[Value]original
	indexed   []Value               // the v of each `v[i] += y` whose i is being worked out
	made      map[*mem.Block]*block // nil for a buffer
	trial     bool                  // it prints
	refused   bool                  // it has tried what only a statement may do
}

type original struct{ items, keys []Value }

func newLook() *look { return &look{originals: map[Value]original{}, made: map[*mem.Block]*block{}} }

func (l *look) refuse(what string) error {
	l.refused = true
	return fmt.Errorf("%s would change the world, and a command only looks; type it as a statement", what)
}

// owns notes memory that the rank has made, if that was for a look.
func (r *Rank) owns(memory *mem.Block, b *block) {
	if l := r.thread.look; l != nil {
		l.made[memory] = b
	}
}

// mayStore refuses a look's store to other memory.
func (r *Rank) mayStore(memory *mem.Block) error {
	if l := r.thread.look; l != nil {
		if _, own := l.made[memory]; !own {
			l.refused = true
			return errors.New("this would change memory, and a command only looks; type it as a statement")
		}
	}
	return nil
}

// guarded implements the guards of this file.
func (l *look) guarded(op syntax.Token, v Value) {
	switch last := len(l.indexed) - 1; op {
	case guardIndexed:
		l.indexed = append(l.indexed, v)
	case guardIndex:
		l.keep(itemOf(l.indexed[last], v))
		l.indexed = l.indexed[:last]
	default:
		l.keep(v)
	}
}

// itemOf returns v[key] of a dict, list or tuple, or nil.
func itemOf(v, key Value) (item Value) {
	switch v := v.(type) {
	case *starlark.Dict:
		item, _, _ = v.Get(key)
	case *starlark.List, starlark.Tuple:
		list, _ := v.(starlark.Indexable)
		if i, ok := integer(key); ok && i >= -list.Len() && i < list.Len() {
			item = list.Index((i + list.Len()) % list.Len())
		}
	}
	return item
}

// watchedMethod makes a method that is stored or passed on tell any look that calls it.
func watchedMethod(v Value) Value {
	method, ok := v.(*starlark.Builtin)
	if !ok {
		return v
	}
	return starlark.NewBuiltin(method.Name(),
		func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
			if l := rankOf(t).thread.look; l != nil {
				l.keep(method.Receiver())
			}
			return method.CallInternal(t, args, kwargs)
		}).BindReceiver(method.Receiver())
}

func getattr(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	v, err := starlark.Call(&r.thread.Thread, starlark.Universe["getattr"], args, kwargs)
	if method, ok := v.(*starlark.Builtin); ok && method.Receiver() != nil &&
		slices.Contains(changingMethods, method.Name()) {
		return watchedMethod(v), nil
	}
	return v, err
}

// keep notes what a list, dict or set holds, unless that has been done.
func (l *look) keep(v Value) {
	switch v := v.(type) {
	case *block:
		l.keep(v.value)
	case *starlark.Dict, *starlark.List, *starlark.Set:
		if _, kept := l.originals[v]; kept {
			return
		}
		var was original
		if dict, ok := v.(*starlark.Dict); ok {
			for key, item := range dict.Entries() {
				was.keys, was.items = append(was.keys, key), append(was.items, item)
			}
		} else if items, ok := v.(starlark.Iterable); ok {
			was.items = slices.Collect(starlark.Elements(items))
		}
		l.originals[v] = was
	}
}

// detach copies a look's result and what its own blocks hold, so that restore leaves those as they are.
func (l *look) detach(result Value) (Value, error) {
	if len(l.originals) == 0 {
		return result, nil
	}
	seen := map[Value]Value{}
	for _, b := range l.made {
		if b != nil && walkable(b.value) == nil {
			b.value = clone(b.value, seen)
		}
	}
	if err := walkable(result); err != nil {
		return nil, err
	}
	return clone(result, seen), nil
}

// restore undoes the changes. Only a value that a stopped loop runs over refuses that, and it has refused them too.
func (l *look) restore() {
	for v, was := range l.originals {
		if c, _ := v.(interface{ Clear() error }); c.Clear() != nil {
			continue
		}
		for i, item := range was.items {
			switch v := v.(type) {
			case *starlark.List:
				_ = v.Append(item)
			case *starlark.Set:
				_ = v.Insert(item)
			case *starlark.Dict:
				_ = v.SetKey(was.keys[i], item)
			}
		}
	}
}

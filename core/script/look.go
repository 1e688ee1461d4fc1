package script

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A command that only looks may call the program's functions, and no replay
// will repeat that. So this file puts back the lists, dicts and sets that they change.

// changing guards a value that the operation around it may change, wherever a look can reach.
func (w *rewriter) changing(e syntax.Expr) syntax.Expr {
	if !w.lookable() {
		return e
	}
	return guard(guardChanged, e)
}

func (w *rewriter) lookable() bool { return w.m.Debug && w.functions > 0 || w.mode == Expression }

// target rewrites the left side of an assignment.
func (w *rewriter) target(expr syntax.Expr) syntax.Expr {
	expr = w.expr(expr)
	for _, leaf := range leafTargets(expr) {
		switch e := leaf.(type) {
		case *syntax.IndexExpr:
			e.X = w.changing(e.X)
		case *syntax.DotExpr:
			e.X = w.changing(e.X)
		}
	}
	return expr
}

// inPlace returns the guard that must come before `x += y` or `x |= y`, which change x's value.
func (w *rewriter) inPlace(s *syntax.AssignStmt) (before []syntax.Stmt) {
	for _, leaf := range leafTargets(s.LHS) {
		if x, ok := leaf.(*syntax.Ident); ok && w.lookable() && (s.Op == syntax.PLUS_EQ || s.Op == syntax.PIPE_EQ) {
			before = append(before, &syntax.ExprStmt{X: w.changing(ident(x.Name, x.NamePos))})
		}
	}
	return before
}

// originals holds what the lists, dicts and sets were that a look may have changed.
type originals map[Value]*original

type original struct {
	items, keys []Value
	opened      bool // its items are kept too
}

// keep notes a value as it is. With open it also notes its items, because `v[i] += y` changes one in place.
func (o originals) keep(v Value, open bool) {
	switch v := v.(type) {
	case *starlark.Builtin:
		o.keep(v.Receiver(), false)
	case *block:
		o.keep(v.value, false)
	case *starlark.Dict:
		if o[v] == nil {
			was := &original{}
			for key, item := range v.Entries() {
				was.keys, was.items = append(was.keys, key), append(was.items, item)
			}
			o[v] = was
		}
		o.open(o[v], open)
	case *starlark.List, *starlark.Set:
		if items, _ := v.(starlark.Iterable); o[v] == nil {
			o[v] = &original{items: slices.Collect(starlark.Elements(items))}
		}
		o.open(o[v], open)
	case starlark.Tuple:
		o.open(&original{items: v}, open)
	}
}

func (o originals) open(was *original, wanted bool) {
	if wanted && !was.opened {
		was.opened = true
		for _, item := range was.items {
			o.keep(item, false)
		}
	}
}

// restore undoes the changes. Only a value that a stopped loop runs over refuses that, and it has refused them too.
func (o originals) restore() {
	for v, was := range o {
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

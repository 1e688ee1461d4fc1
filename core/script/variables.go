package script

import (
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// This file is the part of the rewriter that says where a global is kept.

// global refers to a global variable.
func (w *rewriter) global(name string, at syntax.Position) syntax.Expr {
	slot := w.m.slot(name)
	given := w.m.builtins[slot] != nil || perRank[name] != nil
	switch {
	case w.mode >= Typed && w.functions == 0:
		return slotOf(scopeName, slot, at)
	case w.mode != Whole || !w.assigned[name] && !given:
		return slotOf(globalsName, slot, at)
	case given && !w.kept[name]:
		w.prologue = append(w.prologue, assign(ident(keptPrefix+name, at), slotOf(globalsName, slot, at)))
	}
	w.kept[name] = true
	return ident(keptPrefix+name, at)
}

// labels gives their names to the values of the kept globals among the targets of an assignment.
func (w *rewriter) labels(target syntax.Expr) (stores []syntax.Stmt) {
	for _, leaf := range leafTargets(target) {
		if name, kept := strings.CutPrefix(nameOf(leaf), keptPrefix); kept && name != "_" {
			at := syntax.Start(leaf)
			stores = append(stores, assign(slotOf(globalsName, -1-w.m.slot(name), at), ident(keptPrefix+name, at)))
		}
	}
	return stores
}

// leafTargets lists the variables, items and fields that an assignment unpacks into.
func leafTargets(target syntax.Expr) (leaves []syntax.Expr) {
	var parts []syntax.Expr
	switch e := target.(type) {
	case *syntax.ParenExpr:
		parts = []syntax.Expr{e.X}
	case *syntax.TupleExpr:
		parts = e.List
	case *syntax.ListExpr:
		parts = e.List
	default:
		return []syntax.Expr{target}
	}
	for _, part := range parts {
		leaves = append(leaves, leafTargets(part)...)
	}
	return leaves
}

// define assigns to a global.
func (w *rewriter) define(name string, value syntax.Expr, at syntax.Position) []syntax.Stmt {
	target := w.global(name, at)
	return append([]syntax.Stmt{assign(target, value)}, w.labels(target)...)
}

// plainData reports whether an expression cannot give anything that takes a label.
func plainData(expr syntax.Expr) bool {
	e, binary := expr.(*syntax.BinaryExpr)
	_, literal := expr.(*syntax.Literal)
	return literal || binary && !slices.Contains([]syntax.Token{syntax.PLUS, syntax.MINUS, syntax.AND, syntax.OR}, e.Op)
}

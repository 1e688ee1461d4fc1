package script

import (
	"slices"

	"go.starlark.net/syntax"
)

// This file is the part of the rewriter that decides which operands limits.go must see.

// arithmetic reports whether an expression cannot give a sequence, if some names are numbers.
func arithmetic(expr syntax.Expr, numbers []string) bool {
	switch e := expr.(type) {
	case *syntax.Ident:
		return slices.Contains(numbers, e.Name)
	case *syntax.Literal:
		return e.Token == syntax.INT || e.Token == syntax.FLOAT
	case *syntax.ParenExpr:
		return arithmetic(e.X, numbers)
	case *syntax.BinaryExpr:
		left := e.X
		if sum, ok := left.(*syntax.BinaryExpr); ok && sum.Op == syntax.PLUS {
			left = sum.Y // so that a long sum is not walked for each of its terms
		}
		return e.Op == syntax.MINUS || e.Op == syntax.SLASHSLASH ||
			e.Op == syntax.PLUS && (arithmetic(e.Y, numbers) || arithmetic(left, numbers))
	}
	return false
}

// counts is arithmetic that trusts loop counters. If one is rebound, the watch on the heap still holds.
func (w *rewriter) counts(e syntax.Expr) bool { return arithmetic(e, w.counters) }

// guard passes an operand through globals.Binary, unless it is plainly a number.
func guard(op syntax.Token, e syntax.Expr) syntax.Expr {
	if l, ok := e.(*syntax.Literal); ok && (l.Token == syntax.INT || l.Token == syntax.FLOAT) && op != guardWrapped {
		return e
	}
	var at syntax.Position
	if chain, ok := e.(*syntax.BinaryExpr); ok {
		at = chain.OpPos // finding its start would walk all of it
	} else {
		at = syntax.Start(e)
	}
	return &syntax.BinaryExpr{X: ident(globalsName, at), OpPos: at, Op: op, Y: e}
}

// doubling returns the last place in t = (t, t) that holds t, or nil. Hashing such
// a tuple would soon never end, and cannot be stopped.
func doubling(s *syntax.AssignStmt) (last *syntax.Expr) {
	value, times := s.RHS, 0
	if inner, ok := value.(*syntax.ParenExpr); ok {
		value = inner.X
	}
	if tuple, ok := value.(*syntax.TupleExpr); ok && nameOf(s.LHS) != "" {
		for i, item := range tuple.List {
			if nameOf(item) == nameOf(s.LHS) {
				times++
				if times > 1 {
					last = &tuple.List[i]
				}
			}
		}
	}
	return last
}

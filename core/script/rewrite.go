package script

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// The rewritten tree uses names that no program can write.
const (
	topLevel    = "<toplevel>"
	globalsName = "$globals"
	scopeName   = "$scope" // a stopped frame's variables, then the globals
	keptPrefix  = "$."
)

// rewriter changes a resolved syntax tree:
//
//	the whole       def <toplevel>($globals, $scope): ...
//	a global x      $globals[slot]; or, in a Whole, the quicker local $.x,
//	                which goes to $globals[-1-slot] only to be labelled
//	a statement     $globals[-1-n] before it, when debugging
//	a * b, a + b    ($globals | a) * b and the like, which check sizes, and format % as Python does
//	a[i] = b        ($globals << a)[i] = b and the like, in functions when debugging, so that a look can be undone
//	load(m, "x")    x = $load(m, "x")
type rewriter struct {
	m         *Machine
	file      string
	mode      Mode
	functions int // how many enclose the current node
	loops     int // and how many while loops
	polling   bool
	assigned  map[string]bool // the globals that the unit gives values
	counters  []string        // the variables of the enclosing loops over ranges
	refusal   error
	kept      map[string]bool // the globals that are locals
	prologue  []syntax.Stmt   // which gives those their first values
}

func ident(name string, at syntax.Position) *syntax.Ident {
	return &syntax.Ident{Name: name, NamePos: at}
}

func slotOf(table string, n int, at syntax.Position) syntax.Expr {
	return &syntax.IndexExpr{
		X: ident(table, at), Lbrack: at, Rbrack: at,
		Y: &syntax.Literal{Token: syntax.INT, TokenPos: at, Value: int64(n)},
	}
}

func (w *rewriter) call(name string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: w.global(name, at), Lparen: at, Rparen: at, Args: args}
}

func (w *rewriter) top(stmts []syntax.Stmt, at syntax.Position) ([]syntax.Stmt, error) {
	var lone *syntax.ExprStmt
	if len(stmts) == 1 || len(stmts) > 1 && (w.mode == Typed || w.mode == Trial) { // x = 1; x
		lone, _ = stmts[len(stmts)-1].(*syntax.ExprStmt)
	}
	if w.mode == Expression && lone == nil {
		return nil, errors.New("expected an expression")
	}
	stmts = w.block(stmts)
	if lone != nil && w.mode >= Typed {
		taker := "$echo"
		if w.mode == Expression {
			taker = "$result"
		}
		lone.X = w.call(taker, syntax.Start(lone), lone.X)
	}
	body := append(slices.Concat(w.prologue, stmts), &syntax.BranchStmt{Token: syntax.PASS, TokenPos: at})
	return []syntax.Stmt{&syntax.DefStmt{Def: at, Name: ident(topLevel, at),
		Params: []syntax.Expr{ident(globalsName, at), ident(scopeName, at)}, Body: body}}, w.refusal
}

func (w *rewriter) block(stmts []syntax.Stmt) (out []syntax.Stmt) {
	for _, stmt := range stmts {
		if at := syntax.Start(stmt); w.m.Debug && w.mode < Trial {
			w.m.statements = append(w.m.statements, statementMark{site: w.m.site(w.file, int(at.Line))})
			out = append(out, &syntax.ExprStmt{X: slotOf(globalsName, -len(w.m.statements), at)})
		}
		out = append(out, w.stmt(stmt)...)
	}
	return out
}

func assign(target, value syntax.Expr) syntax.Stmt {
	return &syntax.AssignStmt{Op: syntax.EQ, OpPos: syntax.Start(target), LHS: target, RHS: value}
}

func (w *rewriter) stmt(stmt syntax.Stmt) []syntax.Stmt {
	switch s := stmt.(type) {
	case *syntax.ExprStmt:
		s.X = w.expr(s.X)
	case *syntax.ReturnStmt:
		s.Result = w.expr(s.Result)
	case *syntax.AssignStmt:
		w.assignment(s)
		if s.Op == syntax.EQ && !plainData(s.RHS) {
			return append([]syntax.Stmt{s}, w.labels(s.LHS)...)
		}
		return append(w.inPlace(s), s)
	case *syntax.IfStmt:
		s.Cond, s.True, s.False = w.condition(s.Cond, w.loops > 0 && (leaves(s.True) || leaves(s.False))),
			w.block(s.True), w.block(s.False)
	case *syntax.ForStmt:
		counts, outer := isRange(s.X), w.counters
		if counts {
			w.counters = append(slices.Clip(outer), nameOf(s.Vars))
			defer func() { w.counters = outer }()
		}
		s.Vars, s.X, s.Body = w.target(s.Vars), w.expr(s.X), w.block(s.Body)
		if !counts {
			s.Body = append(w.labels(s.Vars), s.Body...)
		}
	case *syntax.WhileStmt:
		w.loops++
		s.Cond, s.Body = w.condition(s.Cond, true), w.block(s.Body)
		w.loops--
	case *syntax.DefStmt:
		w.defaults(s.Params)
		loops, first := w.loops, len(w.m.statements)
		w.functions, w.loops = w.functions+1, 0
		s.Body = w.block(s.Body)
		w.functions, w.loops = w.functions-1, loops
		if first < len(w.m.statements) {
			w.m.statements[first].opens = s.Name.Name
		}
		if w.functions == 0 {
			return append([]syntax.Stmt{s}, w.define(s.Name.Name, ident(s.Name.Name, s.Def), s.Def)...)
		}
	case *syntax.LoadStmt:
		w.m.loads = true
		var loads []syntax.Stmt
		for i, from := range s.From {
			name := &syntax.Literal{Token: syntax.STRING, TokenPos: s.Load, Value: from.Name}
			loads = append(loads, w.define(s.To[i].Name, w.call("$load", s.Load, s.Module, name), s.Load)...)
		}
		return loads
	}
	return []syntax.Stmt{stmt}
}

func leaves(body []syntax.Stmt) bool {
	return slices.ContainsFunc(body, func(s syntax.Stmt) bool {
		branch, ok := s.(*syntax.BranchStmt)
		_, returns := s.(*syntax.ReturnStmt)
		return returns || ok && branch.Token == syntax.BREAK
	})
}

func (w *rewriter) condition(e syntax.Expr, polls bool) syntax.Expr {
	w.polling = polls
	defer func() { w.polling = false }()
	return w.expr(e)
}

func (w *rewriter) mark(at syntax.Position, m mark) { w.m.marks[markKey{w.file, at.Line, at.Col}] = m }

func (w *rewriter) assignment(s *syntax.AssignStmt) {
	if call, ok := s.RHS.(*syntax.CallExpr); ok && s.Op == syntax.EQ {
		targets := []syntax.Expr{s.LHS}
		if tuple, ok := s.LHS.(*syntax.TupleExpr); ok {
			targets = tuple.List
		}
		m := mark{local: w.functions > 0}
		for _, target := range targets {
			m.targets = append(m.targets, nameOf(target))
		}
		w.mark(call.Lparen, m)
	}
	grows, doubled := s.Op == syntax.PLUS_EQ && !w.counts(s.RHS), doubling(s)
	s.LHS, s.RHS = w.target(s.LHS), w.expr(s.RHS)
	if doubled != nil {
		*doubled = guard(guardNested, *doubled)
	}
	if s.Op == syntax.STAR_EQ {
		s.RHS = guard(guardWrapped, s.RHS)
	} else if grows {
		s.RHS = guard(guardAddend, s.RHS)
	}
}

func nameOf(e syntax.Expr) string {
	if id, ok := e.(*syntax.Ident); ok && id.Name != "_" {
		return id.Name
	}
	return ""
}

func isRange(e syntax.Expr) bool {
	call, ok := e.(*syntax.CallExpr)
	return ok && nameOf(call.Fn) == "range"
}

func (w *rewriter) defaults(params []syntax.Expr) {
	for _, p := range params {
		if b, ok := p.(*syntax.BinaryExpr); ok {
			b.Y = w.expr(b.Y)
		}
	}
}

func (w *rewriter) exprs(list []syntax.Expr) {
	for i, e := range list {
		list[i] = w.expr(e)
	}
}

func (w *rewriter) expr(expr syntax.Expr) syntax.Expr {
	switch e := expr.(type) {
	case *syntax.Ident:
		b, _ := e.Binding.(*resolve.Binding)
		if b.Scope >= resolve.Global {
			return w.global(e.Name, e.NamePos)
		}
	case *syntax.BinaryExpr:
		return w.binary(e)
	case *syntax.CallExpr:
		w.callExpr(e)
	case *syntax.IndexExpr:
		e.X, e.Y = w.expr(e.X), w.expr(e.Y)
		if w.polling {
			w.mark(e.Lbrack, mark{polls: true})
		}
	case *syntax.DotExpr:
		w.field(e)
		if w.m.Debug && slices.Contains(changingMethods, e.Name.Name) {
			return guard(guardMethod, e)
		}
	case *syntax.SliceExpr:
		e.X, e.Lo, e.Hi, e.Step = w.expr(e.X), w.expr(e.Lo), w.expr(e.Hi), w.expr(e.Step)
	case *syntax.UnaryExpr:
		e.X = w.expr(e.X)
		if e.Op == syntax.STAR {
			e.X = guard(guardCopied, e.X)
		}
	case *syntax.ParenExpr:
		e.X = w.expr(e.X)
	case *syntax.CondExpr:
		e.Cond, e.True, e.False = w.expr(e.Cond), w.expr(e.True), w.expr(e.False)
	case *syntax.ListExpr:
		w.exprs(e.List)
	case *syntax.TupleExpr:
		w.exprs(e.List)
	case *syntax.DictExpr:
		w.exprs(e.List)
	case *syntax.DictEntry:
		e.Key, e.Value = w.expr(e.Key), w.expr(e.Value)
	case *syntax.LambdaExpr:
		w.defaults(e.Params)
		w.functions++
		e.Body = w.expr(e.Body)
		w.functions--
	case *syntax.Comprehension:
		for _, clause := range e.Clauses {
			if loop, ok := clause.(*syntax.ForClause); ok {
				loop.Vars, loop.X = w.target(loop.Vars), w.expr(loop.X)
			} else if test, ok := clause.(*syntax.IfClause); ok {
				test.Cond = w.expr(test.Cond)
			}
		}
		e.Body = w.expr(e.Body)
	}
	return expr
}

func (w *rewriter) field(e *syntax.DotExpr) {
	e.X = w.expr(e.X)
	if w.polling {
		w.mark(e.Dot, mark{polls: true})
	}
}

func (w *rewriter) binary(e *syntax.BinaryExpr) syntax.Expr {
	if e.Op == syntax.EQ { // a named argument
		e.Y = w.expr(e.Y)
		return e
	}
	grows := e.Op == syntax.PLUS && !w.counts(e)
	e.X, e.Y = w.expr(e.X), w.expr(e.Y)
	switch {
	case e.Op == syntax.STAR:
		e.X, e.Y = guard(guardFactor, e.X), guard(guardFactor, e.Y)
	case e.Op == syntax.PERCENT && !arithmetic(e.X, nil):
		e.X = guard(guardFactor, e.X)
	case grows:
		e.X, e.Y = guard(guardAddend, e.X), guard(guardAddend, e.Y)
	}
	return e
}

func (w *rewriter) callExpr(e *syntax.CallExpr) {
	dot, method := e.Fn.(*syntax.DotExpr)
	if method {
		w.field(dot)
	} else {
		e.Fn = w.expr(e.Fn)
	}
	w.exprs(e.Args)
	if !method {
		return
	}
	if slices.Contains(changingMethods, dot.Name.Name) {
		dot.X = w.changing(dot.X)
		if w.mode == Expression {
			w.refusal = fmt.Errorf("%s would change a value, and a command only looks; type it as a statement",
				dot.Name.Name)
		}
	}
	if slices.Contains(textMethods, dot.Name.Name) {
		dot.X = guard(guardWrapped, dot.X)
	}
	if len(e.Args) == 1 && slices.Contains([]string{"extend", "union", "join"}, dot.Name.Name) {
		switch e.Args[0].(type) {
		case *syntax.BinaryExpr, *syntax.UnaryExpr:
		default:
			e.Args[0] = guard(guardCopied, e.Args[0])
		}
	}
}

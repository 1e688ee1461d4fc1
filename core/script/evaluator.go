package script

import (
	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/mpi"
)

// Evaluator works out the debugger's expressions. Drivers whose own language has none use it too.
type Evaluator struct {
	machine *Machine
	world   *mpi.World
	ranks   []*Rank // each is made when it is first needed
	units   map[string]*Unit
}

// NewEvaluator returns one for so many ranks.
func NewEvaluator(ranks int) *Evaluator {
	return &Evaluator{machine: &Machine{Debug: true}, ranks: make([]*Rank, ranks), units: map[string]*Unit{}}
}

// Attach gives it its world.
func (e *Evaluator) Attach(w *mpi.World) { e.world = w }

func (e *Evaluator) rank(id int) *Rank {
	if e.ranks[id] == nil {
		e.ranks[id] = e.machine.NewRank(e.world.Thread(id))
	}
	return e.ranks[id]
}

// CheckSyntax refuses text that is no expression.
func (e *Evaluator) CheckSyntax(expression string) (err error) {
	if e.units[expression] == nil {
		e.units[expression], err = e.machine.Compile("", 1, expression, Expression)
	}
	return err
}

func (e *Evaluator) evaluate(rank int, expression string, scope *Frame) (debug.Value, error) {
	if err := e.CheckSyntax(expression); err != nil {
		return debug.Value{}, err
	}
	r := e.rank(rank)
	v, err := r.Eval(e.units[expression], scope)
	if err != nil {
		return debug.Value{}, err
	}
	return r.debugValue(v), nil
}

// CallbackArguments lists those of a rank's innermost copy or delete callback.
func (e *Evaluator) CallbackArguments(rank int) []debug.Variable {
	r := e.rank(rank)
	return r.debugVariables(r.WithArguments(nil).Arguments())
}

// EvaluateInCallback has just those in scope.
func (e *Evaluator) EvaluateInCallback(rank int, expression string) (debug.Value, error) {
	return e.evaluate(rank, expression, e.rank(rank).WithArguments(nil))
}

func (r *Rank) debugValue(v Value) debug.Value {
	d := debug.Value{Type: v.Type(), Truth: bool(v.Truth()), Handle: Handle(v)}
	d.Text = func() string { return r.Render(v) }
	if p, ok := v.(mpi.Pointer); ok {
		d.Block = p.Heap()
	}
	switch v := v.(type) {
	case *Buffer:
		d.Memory, d.Label = v.Memory, v.block.Label
	case *Struct:
		d.Layout = v.Layout()
	case starlark.Callable:
		d.Function = true
	}
	return d
}

func (r *Rank) debugVariables(variables []Variable) (all []debug.Variable) {
	for _, v := range variables {
		all = append(all, debug.Variable{Name: v.Name, Value: r.debugValue(v.Value)})
	}
	return all
}

package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// operand is what a command's argument stands for on one rank.
type operand struct {
	name   string
	handle mpi.Handle
	block  *mem.Block
	value  script.Value
	gone   *event.Object // an object that only the log remembers
}

func operandOf(name string, v script.Value) operand {
	x := operand{name: name, value: v, handle: script.Handle(v)}
	if p, ok := v.(mpi.Pointer); ok {
		x.block = p.Heap()
	}
	return x
}

// operand evaluates an argument: an expression, or the name or label of an object.
func (r *run) operand(rank, level int, text string) (operand, error) {
	var names []string
	err := errors.New("")
	if (r.job == nil || r.scope(rank, level).Arguments() != nil) && !strings.Contains(text, "#") {
		var v script.Value
		if v, err = r.evaluate(rank, level, text); err == nil {
			return operandOf(text, v), nil
		}
	}
	own := r.Rank(rank)
	if h := calls.Handles()[text]; h != nil {
		return operand{name: text, handle: h}, nil
	}
	for _, o := range slices.Backward(append(own.Objects(), own.Own(own.CommWorld()))) {
		if o.String() == text || o.Label == text || fmt.Sprint(o.Sort, "#", o.ID) == text {
			return operand{name: text, handle: o.Borrow()}, nil
		}
		names = append(names, o.String())
	}
	for _, b := range own.Blocks() {
		if b.String() == text {
			return operand{name: text, block: b}, nil
		}
	}
	for e := range r.log.before(r.log.len, 1) {
		if r.current != nil && r.Current() >= 0 {
			break // a watch asks at every event
		}
		if e.Kind == event.Created && e.Rank == rank && e.Object.String() == text {
			return operand{name: text, gone: e.Object}, nil
		}
	}
	if err.Error() == "" {
		err = unknown("object", text, names)
	}
	return operand{}, err
}

func (x operand) object() *event.Object {
	switch {
	case x.handle != nil:
		return &x.handle.Ref().Object().Object
	case x.block != nil:
		return &x.block.Object
	}
	return x.gone
}

// memory returns the contents of a buffer or window, or nil.
func (x operand) memory() *event.Memory {
	if b, ok := x.value.(*script.Buffer); ok {
		return b.Memory()
	}
	if w, ok := x.handle.(*mpi.Win); ok {
		return w.Memory()
	}
	return nil
}

// thing describes an object, a block or a cstruct.
func (x operand) thing(rank *mpi.Rank) (event.Thing, error) {
	if s, ok := x.value.(*script.Struct); ok {
		t := event.Thing{Object: &event.Object{Sort: event.Type, Label: x.name}, Type: s.Layout()}
		for _, part := range t.Type.Parts {
			t.Parts = append(t.Parts, strings.Replace("struct"+part.Name, "structMPI", "MPI", 1))
		}
		return t, nil
	}
	switch {
	case x.handle != nil:
		return rank.Describe(x.handle), nil
	case x.block != nil:
		return rank.DescribeBlock(x.block), nil
	case x.gone != nil:
		return event.Thing{}, fmt.Errorf("%s is gone; `history %[1]s` tells how", x.name)
	}
	return event.Thing{}, fmt.Errorf("%s is not an MPI object or a heap block", x.name)
}

// view holds the options of show.
type view struct {
	viz.TypeView
	counted bool
}

func (v *view) set(name, value string) (err error) {
	switch name {
	case "count":
		if v.Count, err = strconv.Atoi(value); err != nil || v.Count < 1 {
			return fmt.Errorf("count=%s: expected a number, 1 or more", value)
		}
		v.counted = true
	case "grid":
		shape := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("x×X,() ", r) })
		if v.Grid = true; len(shape) == 0 || value == "True" {
			return nil
		}
		v.Rows, _ = strconv.Atoi(shape[0])
		if v.Cols, _ = strconv.Atoi(shape[len(shape)-1]); len(shape) != 2 || v.Rows < 1 || v.Cols < 1 || v.Rows > 1<<30 || v.Cols > 1<<30 {
			return fmt.Errorf("grid=%s: expected rows and columns, as in grid=4x4", value)
		}
	case "tree", "typemap", "plan":
		v.Mode = name
	default:
		return fmt.Errorf("show has no option %s; it has count=N, grid=RxC, tree, typemap and plan", name)
	}
	return nil
}

// draw draws an operand as each of some ranks has it.
func (v view) draw(ranks event.Ranks, rank func(int) *mpi.Rank, of map[int]operand, render func(int, script.Value) string, columns int) (p viz.Picture, err error) {
	first := of[ranks[0]]
	if _, buffer := first.value.(*script.Buffer); !buffer {
		p = viz.PerRank(ranks, func(id int) viz.Picture {
			x := of[id]
			t, problem := x.thing(rank(id))
			switch {
			case problem != nil && x.value != nil:
				return viz.Text(viz.Plain, render(id, x.value)).Wrap(columns, 2)
			case problem != nil:
				err = problem
			case t.Type != nil && !t.Type.Fits(v.Count):
				err = errors.New("limit: so many elements pass the limit of 2^62 bytes")
			case t.Type != nil:
				return viz.Type(t, v.TypeView, columns)
			default:
				return viz.Thing(t, columns)
			}
			return nil
		})
	}
	memories := map[int]*event.Memory{}
	ranks = slices.DeleteFunc(slices.Clone(ranks), func(id int) bool {
		memories[id] = of[id].memory()
		return memories[id] == nil
	})
	if len(ranks) == 0 || err != nil {
		return p, err
	}
	if len(p) > 0 {
		p.Add()
	}
	shape := viz.MemoryView{Rows: v.Rows, Cols: v.Cols}
	if v.counted {
		shape.Count = v.Count
	}
	return append(p, viz.Memories(first.name, ranks, func(id int) *event.Memory { return memories[id] }, shape, columns)...), nil
}

// showValues is the builtin show.
func showValues(rank *script.Rank, values []script.Value, options map[string]string, columns int) (p viz.Picture, err error) {
	v := view{TypeView: viz.TypeView{Count: 1}}
	values = slices.DeleteFunc(slices.Clone(values), func(value script.Value) bool {
		return slices.Contains([]string{`"tree"`, `"typemap"`, `"plan"`, `"grid"`}, rank.Render(value)) && v.set(script.Text(value), "") == nil
	})
	for name, value := range options {
		if err := v.set(name, value); err != nil {
			return nil, err
		}
	}
	for _, value := range values {
		name := value.Type()
		if b, ok := value.(*script.Buffer); ok && b.Ptr().Block.Label != "" {
			name = b.Ptr().Block.Label
		} else if h := script.Handle(value); h != nil {
			name = h.Ref().Object().String()
		}
		own, err := v.draw(event.Ranks{rank.ID()}, rank.World().Rank, map[int]operand{rank.ID(): operandOf(name, value)},
			func(_ int, v script.Value) string { return rank.Render(v) }, columns)
		if p.Join(own); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// operands evaluates an argument on the ranks that have it, and fails if none does.
func (s *Session) operands(ranks event.Ranks, text string) (have event.Ranks, of map[int]operand, err error) {
	of = map[int]operand{}
	for _, rank := range ranks {
		x, problem := s.run.operand(rank, s.frame, text)
		if problem == nil {
			have, of[rank] = append(have, rank), x
		} else if err == nil {
			err = problem
		}
		if _, syntax := errors.AsType[script.SourceError](problem); syntax || s.Interrupt.Load() || len(have) == 0 && rank > ranks[0]+64 {
			break
		}
	}
	if len(have) > 0 {
		return have, of, nil
	}
	return nil, nil, err
}

func (s *Session) show(in input) (viz.Picture, error) {
	v := view{TypeView: viz.TypeView{Count: 1}}
	args := words(in.text)
	for len(args) > 1 {
		name, value, assigned := strings.Cut(args[len(args)-1], "=")
		if name != identifier(name) || !assigned && !slices.Contains([]string{"tree", "typemap", "plan", "grid"}, name) || name == "" {
			break
		}
		if err := v.set(name, value); err != nil {
			return nil, err
		}
		args = args[:len(args)-1]
	}
	if len(args) == 0 {
		return nil, errors.New("show needs something to draw: a datatype, buffer, window, communicator, keyval or block")
	}
	ranks, of, err := s.operands(in.ranks, strings.Join(args, " "))
	if err != nil {
		return nil, err
	}
	return v.draw(ranks, s.run.Rank, of, func(rank int, v script.Value) string { return s.run.script(rank).Render(v) }, in.columns)
}

func (s *Session) compare(in input) (viz.Picture, error) {
	args := words(in.text)
	if len(args) != 2 {
		return nil, errors.New("compare needs two datatypes, each perhaps with a count: compare 2*pair 4*MPI_INT")
	}
	var layers [2]event.Layer
	for i, arg := range args {
		layers[i] = event.Layer{Label: arg, Count: 1}
		if count, rest, found := strings.Cut(arg, "*"); found {
			if n, err := strconv.Atoi(count); err == nil && n >= 0 {
				layers[i].Count, arg = n, rest
			}
		}
		t, err := s.datatype(in.ranks, arg)
		if err != nil {
			return nil, err
		}
		if layers[i].Type = t.Type; !t.Type.Fits(layers[i].Count) {
			return nil, errors.New("limit: so many elements pass the limit of 2^62 bytes")
		}
	}
	return viz.Compare(layers[0], layers[1], in.columns), nil
}

// datatype evaluates an argument on the first rank that has it.
func (s *Session) datatype(ranks event.Ranks, text string) (event.Thing, error) {
	ranks, of, err := s.operands(ranks[:min(len(ranks), 64)], text)
	if err != nil {
		return event.Thing{}, err
	}
	t, err := of[ranks[0]].thing(s.run.Rank(ranks[0]))
	if err != nil || t.Type == nil {
		return t, fmt.Errorf("%s is not a datatype", text)
	}
	return t, nil
}

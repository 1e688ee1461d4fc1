package look

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/viz"
)

// This file draws single values.

// options are those of show.
type options struct {
	viz.TypeView
	counted  bool
	on       string // the Cartesian communicator to lay buffers out on
	topology *event.Grid
}

func newOptions() *options { return &options{TypeView: viz.TypeView{Count: 1}} }

// isSwitch reports whether a word is an option that needs no value.
func isSwitch(word string) bool {
	return slices.Contains([]string{"tree", "typemap", "plan", "grid"}, word)
}

func (o *options) set(name, value string) error {
	switch name {
	case "count":
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 {
			return fmt.Errorf("count=%s: expected a number, 1 or more", value)
		}
		o.Count, o.counted = n, true
	case "grid":
		return o.setGrid(value)
	case "on":
		o.on = value
	case "tree", "typemap", "plan":
		o.Mode = name
	default:
		return fmt.Errorf("show has no option %s; it has count=N, grid=RxC, on=COMM, tree, typemap and plan", name)
	}
	return nil
}

func (o *options) setGrid(value string) error {
	const most = 1 << 30
	o.Grid = true
	shape := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("x×X,() ", r) })
	if len(shape) == 0 || value == "True" {
		return nil
	}
	o.Rows, _ = strconv.Atoi(shape[0])
	o.Cols, _ = strconv.Atoi(shape[len(shape)-1])
	if len(shape) != 2 || min(o.Rows, o.Cols) < 1 || max(o.Rows, o.Cols) > most {
		return fmt.Errorf("grid=%s: expected rows and columns, as in grid=4x4", value)
	}
	return nil
}

var errTooLarge = errors.New("limit: so many elements pass the limit of 2^62 bytes")

// draw draws an operand as each of some ranks has it.
func (o *options) draw(ranks event.Ranks, of map[int]debug.Operand, columns int) (p viz.Picture, err error) {
	o.spanPointers(of)
	first := of[ranks[0]]
	if p := o.owners(ranks, of, columns); p != nil {
		return p, nil
	}
	if first.Memory == nil {
		p = viz.PerRank(ranks, func(rank int) viz.Picture {
			own, problem := o.describe(of[rank], columns)
			err = cmp.Or(err, problem)
			return own
		})
		p.Join(topologies(ranks, of, columns))
	}
	memories := map[int]*event.Memory{}
	var having event.Ranks
	for _, rank := range ranks {
		if m := of[rank].Contents(); m != nil {
			memories[rank], having = m, append(having, rank)
		}
	}
	if len(having) == 0 || err != nil {
		return p, err
	}
	if len(p) > 0 {
		p.Add()
	}
	shape := viz.MemoryView{Rows: o.Rows, Cols: o.Cols}
	if o.counted {
		shape.Count = o.Count
	}
	memory := func(rank int) *event.Memory { return memories[rank] }
	if o.topology != nil {
		return append(p, viz.Tiles(first.Name, o.topology, memory, shape, columns)...), nil
	}
	return append(p, viz.Memories(first.Name, having, memory, shape, columns)...), nil
}

// spanPointers makes arrays of pointers, if the options say how long those are.
func (o *options) spanPointers(of map[int]debug.Operand) {
	n := o.Rows * o.Cols
	if o.counted {
		n = o.Count
	}
	for rank, x := range of {
		if x.Cells != nil && x.Memory == nil && n > 0 {
			x.Memory = func() *event.Memory { return x.Cells(min(n, math.MaxInt32)) }
			of[rank] = x
		}
	}
}

// describe draws all but an operand's contents.
func (o *options) describe(x debug.Operand, columns int) (viz.Picture, error) {
	t, err := x.Thing()
	if err == nil && x.Text != nil && t.Type != nil && optionName().MatchString(x.Name) {
		t.Label = x.Name // what the user calls it, whatever the function that made it did
	}
	switch {
	case err != nil && x.Text != nil:
		return viz.Text(viz.Plain, x.Text()).Wrap(columns, 2), nil
	case err != nil:
		return nil, err
	case t.Type == nil:
		return viz.Thing(t, columns), nil
	case !t.Type.Fits(o.Count):
		return nil, errTooLarge
	}
	return viz.Type(t, o.TypeView, columns), nil
}

// Operands draws one as each of some ranks has it.
func Operands(ranks event.Ranks, of map[int]debug.Operand, columns int) (viz.Picture, error) {
	return newOptions().draw(ranks, of, columns)
}

// Values draws those that a program has asked to be shown. Among them may be options, as strings.
func Values(rank mpi.View, values []debug.Value, named map[string]string, columns int) (p viz.Picture, err error) {
	o := newOptions()
	var operands []debug.Operand
	for _, v := range values {
		if word := optionIn(v); word != "" {
			_ = o.set(word, "") // a switch needs no value
			continue
		}
		x := debug.Operand{Name: cmp.Or(v.Label, v.Type), Rank: rank, Value: v}
		if v.Handle != nil {
			x.Name = x.Object().String()
		}
		operands = append(operands, x)
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if err := o.set(name, named[name]); err != nil {
			return nil, err
		}
	}
	if o.on != "" {
		return nil, errors.New("show() draws one rank's values; for on=COMM, use the command `show`")
	}
	for _, x := range operands {
		own, err := o.draw(event.Ranks{rank.ID()}, map[int]debug.Operand{rank.ID(): x}, columns)
		if err != nil {
			return nil, err
		}
		p.Join(own)
	}
	return p, nil
}

// optionIn returns the switch that a value names, or "".
func optionIn(v debug.Value) string {
	if word, _ := strconv.Unquote(v.Text()); isSwitch(word) {
		return word
	}
	return ""
}

var optionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+$`) })

// Show draws an operand. Its last arguments may be options.
func Show(q Query) (viz.Picture, error) {
	o := newOptions()
	for len(q.Args) > 1 {
		last := len(q.Args) - 1
		name, value, assigned := strings.Cut(q.Args[last], "=")
		if !optionName().MatchString(name) || !assigned && !isSwitch(name) {
			break
		}
		if err := o.set(name, value); err != nil {
			return nil, err
		}
		q.Args = q.Args[:last]
	}
	if len(q.Args) == 0 {
		return nil, errors.New("show needs something to draw: " +
			"a datatype, buffer, window, communicator, keyval or block")
	}
	ranks, of, err := q.operands(q.Ranks, q.text())
	if err != nil {
		return nil, err
	}
	o.Figure = q.Figure
	o.topology, err = q.topology(o, ranks, of)
	if err != nil {
		return nil, err
	}
	return o.draw(ranks, of, q.Columns)
}

// Compare says whether two datatypes' signatures match.
func Compare(q Query) (viz.Picture, error) {
	if len(q.Args) != 2 {
		return nil, errors.New("compare needs two datatypes, each perhaps with a count: compare 2*pair 4*MPI_INT")
	}
	var layers [2]event.Layer
	for i, arg := range q.Args {
		layers[i] = event.Layer{Label: arg, Count: 1}
		count, rest, found := strings.Cut(arg, "*")
		if n, err := strconv.Atoi(count); found && err == nil && n >= 0 {
			layers[i].Count, arg = n, rest
		}
		t, err := q.datatype(arg)
		if err != nil {
			return nil, err
		}
		if !t.Type.Fits(layers[i].Count) {
			return nil, errTooLarge
		}
		layers[i].Type = t.Type
	}
	return viz.Compare(layers[0], layers[1], q.Columns), nil
}

// CSource writes C that builds a datatype.
func CSource(q Query) (viz.Picture, error) {
	t, err := q.datatype(q.text())
	if err != nil {
		return nil, err
	}
	return viz.Text(viz.Plain, viz.CSource(t.Type, t.String())), nil
}

// datatype evaluates an argument on the first rank that has it.
func (q Query) datatype(text string) (event.Thing, error) {
	ranks, of, err := q.operands(q.Ranks[:min(len(q.Ranks), maxSearched)], text)
	if err != nil {
		return event.Thing{}, err
	}
	t, err := of[ranks[0]].Thing()
	if err != nil || t.Type == nil {
		return t, fmt.Errorf("%s is not a datatype", text)
	}
	return t, nil
}

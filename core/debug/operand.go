package debug

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Operand is what some text stands for on one rank. It has no Text if it was found by an object's name.
type Operand struct {
	Name string
	Rank mpi.View
	Value
	gone *event.Object // that only the log remembers
}

// Operand evaluates an expression in the selected frame, or finds an object by its name or label.
func (d *Debugger) Operand(rank int, text string) (Operand, error) {
	return d.run.operand(rank, d.Frame, text)
}

func (r *run) operand(rank, level int, text string) (x Operand, err error) {
	x, err = Operand{Name: text, Rank: r.View(rank)}, NoScope{}
	if !strings.Contains(text, "#") {
		x.Value, err = r.Target.Evaluate(rank, level, text)
	}
	if err == nil && x.Null && !x.findFreed() {
		r.findGone(rank, &x)
	}
	if err == nil || x.findLiving() || r.findGone(rank, &x) {
		return x, nil
	}
	if _, noScope := errors.AsType[NoScope](err); !noScope || errors.Is(err, ErrForgotten) {
		return Operand{}, err
	}
	var names []string
	for _, o := range x.objects() {
		names = append(names, o.String())
	}
	return Operand{}, errs.NoSuch("object", text, names)
}

// objects lists the newest first.
func (x *Operand) objects() []*mpi.Object {
	all := append(x.Rank.Objects(), x.Rank.World())
	slices.Reverse(all)
	return all
}

func (x *Operand) findLiving() bool {
	if h := calls.Handles()[x.Name]; h != nil {
		x.Handle = h
		return true
	}
	for _, o := range x.objects() {
		if o.String() == x.Name || o.Label == x.Name || fmt.Sprint(o.Sort, "#", o.ID) == x.Name {
			x.Handle = o.Borrow()
			return true
		}
	}
	for _, b := range x.Rank.Blocks() {
		if b.String() == x.Name {
			x.Block = b
			return true
		}
	}
	return false
}

// findFreed finds the object that a null handle's variable had, if something still keeps that.
func (x *Operand) findFreed() bool {
	for _, o := range x.objects() {
		if o.Label == x.Name && x.Rank.Describe(o.Borrow()).Freed != nil {
			x.Handle = o.Borrow()
			return true
		}
	}
	return false
}

func (r *run) findGone(rank int, x *Operand) bool {
	if r.current != nil && r.Current() >= 0 {
		return false // a watch asks at every event
	}
	for e := range r.log.Before(r.log.Len(), 1) {
		if e.Kind == event.Created && e.Rank == rank && e.Object.String() == x.Name {
			x.gone = e.Object
			return true
		}
	}
	return false
}

// exists is false for a compiled program's handle that has no object yet.
func (x Operand) exists() bool { return !x.Null || x.Handle != nil }

// Object returns the MPI object or heap block, or nil.
func (x Operand) Object() *event.Object {
	switch {
	case x.Handle != nil:
		return &x.Handle.Ref().Object().Object
	case x.Block != nil:
		return &x.Block.Object
	}
	return x.gone
}

// Contents returns those of a buffer or window, or nil.
func (x Operand) Contents() *event.Memory {
	if x.Memory != nil {
		return x.Memory()
	}
	if w, ok := x.Handle.(*mpi.Win); ok {
		return x.Rank.Window(w)
	}
	return nil
}

// Thing describes an object, a block or a type of the language.
func (x Operand) Thing() (event.Thing, error) {
	switch {
	case x.Layout != nil:
		t := event.Thing{Object: &event.Object{Sort: event.Type, Label: x.Name}, Type: x.Layout}
		for _, part := range x.Layout.Parts {
			t.Parts = append(t.Parts, cmp.Or(part.Name, "struct"))
		}
		return t, nil
	case x.Handle != nil:
		return x.Rank.Describe(x.Handle), nil
	case x.Block != nil:
		return x.Rank.DescribeBlock(x.Block), nil
	case x.gone != nil:
		return event.Thing{}, fmt.Errorf("%s is gone; `history %[1]s` tells how", x.Name)
	}
	return event.Thing{}, fmt.Errorf("%s is not an MPI object or a heap block", x.Name)
}

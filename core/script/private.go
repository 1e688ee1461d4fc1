package script

import (
	"reflect"
	"unsafe"

	"go.starlark.net/starlark"
)

// This file is all that reaches into Starlark's private fields. TestStarlarksPrivateFields fails if they move.

// field reaches a field that Starlark keeps to itself. Its debugging interface
// can read a local but not set it, and shows a captured one only as a cell.
func field[T any](of reflect.Value, name string) *T {
	return (*T)(unsafe.Pointer(of.Elem().FieldByName(name).UnsafeAddr()))
}

// through returns the variable itself, if a function has captured it.
func through(v *Value) *Value {
	if *v != nil && (*v).Type() == "cell" {
		return field[Value](reflect.ValueOf(*v), "v")
	}
	return v
}

// slots visits where a frame keeps each local and each captured variable.
func (f *Frame) slots(visit func(name string, at *Value)) {
	fn, _ := f.frame.Callable().(*starlark.Function)
	locals := *field[[]Value](reflect.ValueOf(f.frame), "locals")
	for i := range locals {
		b, _ := f.frame.Local(i)
		visit(b.Name, through(&locals[i]))
	}
	captured := *field[starlark.Tuple](reflect.ValueOf(fn), "freevars")
	for i := range captured {
		b, _ := fn.FreeVar(i)
		visit(b.Name, through(&captured[i]))
	}
}

// Package cvalue reads the values of C, C++ and Fortran from memory, writes them, and works out expressions over them.
package cvalue

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/errs"
)

// Memory is a process's, as it is or as it was.
type Memory interface {
	Peek(addr int, into []byte) error
}

// Value is read only as far as it is asked for, and again each time.
type Value struct {
	Type      *ctype.Type
	Addressed bool
	Addr      int
	Missing   error // why it is neither in memory nor in data

	data           []byte
	bits, firstBit int
	memory         Memory
}

// Named is a variable with its value.
type Named struct {
	Name string
	Value
}

// At returns the value at an address. A reference stands for what it refers to.
func At(t *ctype.Type, addr int, m Memory) Value {
	return Value{Type: t, Addressed: true, Addr: addr, memory: m}.referred()
}

// Of returns a value that has no address.
func Of(t *ctype.Type, data []byte, m Memory) Value {
	return Value{Type: t, data: data, memory: m}.referred()
}

func (v Value) referred() Value {
	if v.Type.Describes != nil && v.Addressed && v.Missing == nil {
		array, addr, err := v.Type.Describes(v.Addr, v.memory.Peek)
		return Value{Type: array, Addressed: err == nil, Addr: addr, Missing: err, memory: v.memory}
	}
	if !v.Type.Reference {
		return v
	}
	addr, err := v.Int()
	return Value{Type: v.Type.Pointee(), Addressed: err == nil, Addr: addr, Missing: err, memory: v.memory}
}

func (v Value) bytes() ([]byte, error) {
	switch {
	case v.Missing != nil:
		return nil, v.Missing
	case !v.Addressed && len(v.data) < v.Type.Size:
		return nil, errors.New("optimised out")
	case !v.Addressed:
		return v.data[:v.Type.Size], nil
	}
	data := make([]byte, v.Type.Size)
	if err := v.memory.Peek(v.Addr, data); err != nil {
		return nil, fmt.Errorf("cannot read %#x", uint(v.Addr))
	}
	return data, nil
}

func (v Value) part(t *ctype.Type, offset int) Value {
	part := Value{Type: t, Addressed: v.Addressed, Addr: v.Addr + offset, Missing: v.Missing, memory: v.memory}
	if offset >= 0 && offset <= len(v.data) {
		part.data = v.data[offset:]
	}
	return part.referred()
}

// Int returns an integer, or an address.
func (v Value) Int() (int, error) {
	t := v.Type
	switch t.Kind {
	case ctype.Array:
		return v.Addr, v.Missing
	case ctype.Real:
		x, err := v.Float()
		return int(x), err
	case ctype.Opaque, ctype.Complex, ctype.Struct, ctype.Union:
		return 0, fmt.Errorf("%s is not a number", t.Name)
	}
	data, err := v.bytes()
	var word [8]byte
	copy(word[:], data)
	n, spare := binary.LittleEndian.Uint64(word[:]), 64-8*t.Size
	if v.bits > 0 {
		n, spare = n>>v.firstBit, 64-v.bits
	}
	if t.Kind == ctype.Signed || t.Kind == ctype.Enum || t.Kind == ctype.Char && !t.Unsigned {
		return int(n) << spare >> spare, err
	}
	return int(n << spare >> spare), err
}

// Float returns any real number.
func (v Value) Float() (float64, error) {
	if v.Type.Kind != ctype.Real {
		n, err := v.Int()
		return float64(n), err
	}
	like := v.Type.Predefined()
	if like == nil {
		return 0, fmt.Errorf("%s cannot be read", v.Type.Name)
	}
	data, err := v.bytes()
	if err != nil {
		return 0, err
	}
	return like.Real(data), nil
}

// Truth is what a condition makes of the value.
func (v Value) Truth() (bool, error) {
	x, err := v.Float()
	return x != 0, err
}

// Member also goes through a pointer.
func (v Value) Member(name string) (Value, error) {
	if held := v.Contents(); held.Type.Kind == ctype.Pointer {
		object, err := v.Index(0)
		if err != nil {
			return v, err
		}
		v = object
	}
	f, found := v.Type.Member(name)
	if !found {
		var names []string
		for _, f := range v.Type.Fields {
			names = append(names, f.Name)
		}
		return v, fmt.Errorf("in %s, %w", v.Type.Name, errs.NoSuch("member", name, names))
	}
	return v.field(f), nil
}

func (v Value) field(f ctype.Field) Value {
	part := v.part(f.Type, f.Offset)
	part.bits, part.firstBit = f.Bits, f.FirstBit
	return part
}

// Index takes an element of an array or a container, or one that a pointer leads to.
func (v Value) Index(i int) (Value, error) {
	v = v.Contents()
	switch t := v.Type; {
	case t.Kind == ctype.Array && (i < 0 || i >= t.Count) && (t.Count > 0 || v.Addr == 0):
		return v, fmt.Errorf("index %d is outside %s", i, t.Name)
	case t.Kind == ctype.Array:
		return v.part(t.Elem, i*(t.Elem.Size+t.Gap)), nil
	case t.Kind != ctype.Pointer:
		return v, fmt.Errorf("%s is not an array or a pointer", t.Name)
	case t.Pointee().Size == 0:
		return v, fmt.Errorf("nothing is known of what %s points to", t.Name)
	}
	addr, err := v.Int()
	if err == nil && addr == 0 {
		err = errors.New("the pointer is null")
	}
	return At(v.Type.Pointee(), addr+i*v.Type.Pointee().Size, v.memory), err
}

// path follows members.
func (v Value) path(steps ...string) (_ Value, found bool) {
	for _, step := range steps {
		f, found := v.Type.Member(step)
		if !found {
			return v, false
		}
		v = v.field(f)
	}
	return v, true
}

// maxElements is the length past which a container has most likely not been constructed yet.
const maxElements = 1 << 36

// Contents returns the elements of libstdc++'s vector, string or array as an array, and a smart pointer
// as a plain one. Any other value is its own.
func (v Value) Contents() Value {
	switch tag := v.Type.Tag; {
	case strings.HasPrefix(tag, "array<"):
		if elements, found := v.path("_M_elems"); found {
			return elements
		}
	case strings.HasPrefix(tag, "unique_ptr<"), strings.HasPrefix(tag, "shared_ptr<"):
		if pointer, found := v.firstPointer(); found {
			return pointer
		}
	case strings.HasPrefix(tag, "vector<"):
		start, _ := v.path("_M_impl", "_M_start")
		end, _ := v.path("_M_impl", "_M_finish")
		if bytes, err := difference(end, start); err == nil && start.Type.Kind == ctype.Pointer {
			return v.elements(start, bytes/max(1, start.Type.Pointee().Size))
		}
	case strings.HasPrefix(tag, "basic_string<"):
		start, _ := v.path("_M_dataplus", "_M_p")
		length, _ := v.path("_M_string_length")
		if n, err := length.Int(); err == nil && start.Type.Kind == ctype.Pointer {
			return v.elements(start, n)
		}
	}
	return v
}

// firstPointer finds the one that a smart pointer holds, in whatever tuples and base classes.
func (v Value) firstPointer() (_ Value, found bool) {
	for _, f := range v.Type.Fields {
		if f.Type.Kind == ctype.Pointer && f.Type.Pointee().Size > 0 {
			return v.field(f), true
		}
		if inner, found := v.field(f).firstPointer(); found {
			return inner, true
		}
	}
	return v, false
}

func difference(a, b Value) (int, error) {
	x, errA := a.Int()
	y, errB := b.Int()
	return x - y, cmp.Or(errA, errB)
}

func (v Value) elements(start Value, n int) Value {
	addr, err := start.Int()
	if err != nil || n < 0 || n > maxElements {
		return Value{Type: v.Type, Missing: errors.New("not constructed")}
	}
	if n == 0 {
		addr = 0
	}
	return At(ctype.ArrayOf(start.Type.Pointee(), n), addr, v.memory)
}

package cvalue

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mpish/mpish/core/ctype"
)

// combine applies a binary operator. Integers are all 64 bits wide.
func combine(operator string, a, b Value) (Value, error) {
	if operator != "@" && (isText(a) || isText(b)) {
		return compareTexts(operator, a, b)
	}
	if operator != "@" && (a.Type.Kind == ctype.Real || b.Type.Kind == ctype.Real) {
		return combineReals(operator, a, b)
	}
	y, err := b.Int()
	if operator == "@" {
		if err != nil || !a.Addressed || y < 1 || y > maxElements {
			return a, errors.New("@ needs a value in memory and a count, as in p[0]@4")
		}
		return At(ctype.ArrayOf(a.Type, y), a.Addr, a.memory), nil
	}
	x, errA := a.Int()
	if err := cmp.Or(errA, err); err != nil {
		return a, err
	}
	if step := pointee(a); step != nil && (operator == "+" || operator == "-") {
		return movePointer(operator, step, x, y, pointee(b) != nil, a.memory), nil
	}
	if isWideUnsigned(a) || isWideUnsigned(b) {
		return combineIntegers(operator, uint64(x), uint64(y), unsignedLongType)
	}
	return combineIntegers(operator, x, y, longType)
}

func isWideUnsigned(v Value) bool { return v.Type.Kind == ctype.Unsigned && v.Type.Size == 8 }

func pointee(v Value) *ctype.Type {
	switch v.Type.Kind {
	case ctype.Pointer:
		return v.Type.Pointee()
	case ctype.Array:
		return v.Type.Elem
	}
	return nil
}

func movePointer(operator string, to *ctype.Type, x, y int, both bool, m Memory) Value {
	size := max(1, to.Size)
	switch {
	case both:
		return Integer((x - y) / size)
	case operator == "-":
		y = -y
	}
	return PointerTo(to, x+y*size, m)
}

func compare[T int | uint64 | float64 | string](operator string, x, y T) (holds, compares bool) {
	switch operator {
	case "==":
		return x == y, true
	case "!=":
		return x != y, true
	case "<":
		return x < y, true
	case "<=":
		return x <= y, true
	case ">":
		return x > y, true
	case ">=":
		return x >= y, true
	}
	return false, false
}

func arithmetic[T int | uint64 | float64](operator string, x, y T) (T, error) {
	switch operator {
	case "+":
		return x + y, nil
	case "-":
		return x - y, nil
	case "*":
		return x * y, nil
	case "/":
		return x / y, nil
	}
	return 0, fmt.Errorf("%s needs integers", operator)
}

func combineReals(operator string, a, b Value) (Value, error) {
	x, errA := a.Float()
	y, errB := b.Float()
	if holds, compares := compare(operator, x, y); compares {
		return boolean(holds), cmp.Or(errA, errB)
	}
	z, err := arithmetic(operator, x, y)
	return floating(z), cmp.Or(errA, errB, err)
}

func combineIntegers[T int | uint64](operator string, x, y T, t *ctype.Type) (v Value, err error) {
	if holds, compares := compare(operator, x, y); compares {
		return boolean(holds), nil
	}
	if y == 0 && (operator == "/" || operator == "%") {
		return Integer(0), errors.New("division by zero")
	}
	switch operator {
	case "%":
		x %= y
	case "&":
		x &= y
	case "|":
		x |= y
	case "^":
		x ^= y
	case "<<":
		x <<= uint(y)
	case ">>":
		x >>= uint(y)
	default:
		x, err = arithmetic(operator, x, y)
	}
	return word(t, uint64(x), nil), err
}

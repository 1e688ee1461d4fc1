package cvalue

import (
	"errors"
	"strings"
	"testing"

	"github.com/mpish/mpish/core/ctype"
)

// program has `int a[3] = {1, -2, 3}` at 8, and `int *p = a + 1` at 24.
type program []byte

var (
	intType = &ctype.Type{Kind: ctype.Signed, Name: "int", Size: 4}
	example = program{8: 1, 12: 0xfe, 0xff, 0xff, 0xff, 3, 24: 12, 31: 0}
)

func (m program) Peek(addr int, into []byte) error {
	if addr < 0 || addr+len(into) > len(m) {
		return errors.New("fault")
	}
	copy(into, m[addr:])
	return nil
}

func (m program) Lookup(name string) (Value, error) {
	if name == "a" {
		return At(ctype.ArrayOf(intType, 3), 8, m), nil
	}
	if name == "hash" {
		return word(unsignedLongType, 15<<60, m), nil
	}
	return At(ctype.PointerTo(intType), 24, m), nil
}

func (m program) Cast(_ string, addr int) (Value, error) { return PointerTo(intType, addr, m), nil }

func (m program) IsFortran() bool { return false }

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		"a": "{1, -2, 3}", "p": "→ -2", "p[1] + a[0] * 2": "5", "*p@2": "{-2, 3}", "p - a": "1", "7 / 2.0": "3.5",
		"a[0] == 1 || a[9]": "true", "*(int *)16": "3", "&a[2]": "0x10 → 3", "sizeof a": "12", "p[99]": "<cannot read",
		"a[1] < 0 ? a[2] : a[9]":       "3",
		"hash > 0 && hash >> 60 == 15": "true",
		"a[3]":                         "index 3 is outside", "1 / 0": "zero", "a[": "missing", "f(1)": "cannot call",
		strings.Repeat("(", 1000): "limit",
	} {
		v, err := Evaluate(expression, example)
		got := Format{Follow: true}.Text(v)
		if err != nil {
			got = err.Error()
		}
		if got != want && (len(want) < 4 || !strings.Contains(got, want)) {
			t.Errorf("%.20s is %s, want %s", expression, got, want)
		}
	}
}

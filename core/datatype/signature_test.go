package datatype

import (
	"encoding/hex"
	"math"
	"math/big"
	"testing"
)

func structOf(t *testing.T, lengths []int, types ...*Type) *Type {
	t.Helper()
	made, err := Standard.Indexed(Struct, len(types), lengths, make([]int, len(types)), types...)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func TestLongSignaturesAreComparedExactly(t *testing.T) {
	const n = 1 << 50
	// The same alternation, out of step: (int float)^n int, and int (float int)^n.
	a := structOf(t, []int{n, 1}, structOf(t, []int{1, 1}, Int, Float), Int)
	b := structOf(t, []int{1, n}, Int, structOf(t, []int{1, 1}, Float, Int))
	c := structOf(t, []int{1, n - 1, 2}, Int, b.Parts[1], Float)
	if same, late := Mismatch(a, 3, b, 3), Mismatch(a, 1, c, 1); same != -1 || late != 2*n {
		t.Errorf("got %d and %d", same, late)
	}
	// Fibonacci words, built twice, share their parts but never repeat.
	fibonacci := func(first *Type) *Type {
		older, newer := structOf(t, []int{1, 1}, first, Float), structOf(t, []int{2, 1}, Int, Float)
		for range 70 {
			older, newer = newer, structOf(t, []int{1, 1}, newer, older)
		}
		return newer
	}
	if same, early := Mismatch(fibonacci(Int), 1, fibonacci(Int), 1),
		Mismatch(fibonacci(Int), 1, fibonacci(Short), 1); same != -1 || early != 3 {
		t.Errorf("got %d and %d", same, early)
	}
}

func TestBothFormatsOfLongDouble(t *testing.T) {
	for _, c := range []struct {
		format *Encoding
		value  float64
		bytes  string
	}{
		{x87, -2.5, "00000000000000a000c0000000000000"},
		{binary128, -2.5, "000000000000000000000000004000c0"},
		{binary128, math.Inf(1), "0000000000000000000000000000ff7f"},
		{binary128, 0, "00000000000000000000000000000000"},
	} {
		data := make([]byte, 16)
		c.format.Store(data, big.NewFloat(c.value))
		if back, _ := c.format.Load(data).Float64(); hex.EncodeToString(data) != c.bytes || back != c.value {
			t.Errorf("%v is stored as %x, and read as %v", c.value, data, back)
		}
	}
}

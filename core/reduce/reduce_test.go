package reduce

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/mpish/mpish/core/datatype"
)

type located struct {
	Value float64
	Index int32
}

// applies checks one element, and that it is the same in a longer run.
func applies[T comparable](t *testing.T, op Op, name string, in, inout, want T) {
	t.Helper()
	const n = 9
	var a, b []byte
	for range n {
		a, _ = binary.Append(a, binary.LittleEndian, in)
		b, _ = binary.Append(b, binary.LittleEndian, inout)
	}
	i := slices.IndexFunc(datatype.Predefined, func(t *datatype.Type) bool { return t.Name == name })
	op.Apply(datatype.Predefined[i], a, b)
	var got [n]T
	if _, err := binary.Decode(b, binary.LittleEndian, &got); err != nil || got[0] != want || got[n-1] != want {
		t.Errorf("%v of %v and %v as %s gives %v, want %v (%v)", op, in, inout, name, got, want, err)
	}
}

func TestIntegers(t *testing.T) {
	for op, want := range map[Op]int32{
		Max: 12, Min: -6, Sum: 6, Prod: -72, Land: 1, Lor: 1, Lxor: 0, Band: 8, Bor: -2, Bxor: -10,
		Replace: 12, NoOp: -6,
	} {
		applies(t, op, "MPI_INT", 12, -6, want)
		applies(t, op, "MPI_INT64_T", 12, -6, int64(want))
		applies(t, op, "MPI_SIGNED_CHAR", 12, -6, int8(want))
	}
	applies[uint16](t, Max, "MPI_UNSIGNED_SHORT", 1, math.MaxUint16, math.MaxUint16)
	applies[uint8](t, Sum, "MPI_UNSIGNED_CHAR", 200, 100, 44)
	applies[int32](t, Lxor, "MPI_INT", 0, 2, 1)
}

func TestRealsAndComplexNumbers(t *testing.T) {
	applies[float32](t, Sum, "MPI_FLOAT", 1<<24, 1, 1<<24) // at a float's own precision
	applies(t, Min, "MPI_DOUBLE", math.Inf(-1), 0, math.Inf(-1))
	applies(t, Prod, "MPI_C_DOUBLE_COMPLEX", 1+2i, 3+4i, -5+10i)
}

func TestOfEqualValuesTheLowerIndexWins(t *testing.T) {
	applies(t, Maxloc, "MPI_DOUBLE_INT", located{2, 7}, located{1, 3}, located{2, 7})
	applies(t, Minloc, "MPI_DOUBLE_INT", located{2, 7}, located{1, 3}, located{1, 3})
	applies(t, Maxloc, "MPI_DOUBLE_INT", located{1, 7}, located{1, 3}, located{1, 3})
	applies(t, Minloc, "MPI_DOUBLE_INT", located{1, 3}, located{1, 7}, located{1, 3})
}

func TestNumbersThatGoLacks(t *testing.T) {
	type wide [2]uint64
	const one = 0x3fff << 48
	applies(t, Sum, "MPI_REAL16", wide{0, one}, wide{0, (0x3fff - 112) << 48}, wide{1, one})
	applies(t, Max, "MPI_REAL16", wide{1, one}, wide{0, one}, wide{1, one})
	applies(t, Prod, "MPI_COMPLEX32", [2]wide{{}, {0, one}}, [2]wide{{}, {0, one}}, [2]wide{{0, 1<<63 | one}})
	applies[uint16](t, Sum, "MPI_REAL2", 0x6800, 0x3c00, 0x6800)  // 2048 + 1 goes to the even one
	applies[uint16](t, Sum, "MPI_REAL2", 0x7bff, 0x7bff, 0x7c00)  // infinity
	applies[uint16](t, Prod, "MPI_REAL2", 0x0003, 0x3800, 0x0002) // half a subnormal
	applies[uint16](t, Sum, "MPI_REAL2", 0x03ff, 0x0001, 0x0400)  // the least normal
	applies[uint16](t, Prod, "MPI_REAL2", 0x24e7, 0x1701, 0x0225) // rounded once
	minusOne := wide{math.MaxUint64, math.MaxUint64}
	applies(t, Sum, "MPI_INTEGER16", wide{math.MaxUint64}, wide{1}, wide{0, 1})
	applies(t, Min, "MPI_INTEGER16", minusOne, wide{1}, minusOne)
	applies(t, Prod, "MPI_INTEGER16", minusOne, wide{0, 1}, wide{0, math.MaxUint64})
	applies(t, Land, "MPI_LOGICAL16", wide{0, 4}, wide{1}, wide{1})
}

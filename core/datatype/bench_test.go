package datatype

import "testing"

// BenchmarkCopy packs and unpacks the layouts of scripts/bench, and two that have no pattern.
func BenchmarkCopy(b *testing.B) {
	var rules Rules
	const picks = 20000
	var lens, at, anyLens, anyAt []int
	for i := range picks {
		lens, at = append(lens, 1+i*7%4), append(at, 8*i+i*5%3)
		anyLens, anyAt = append(anyLens, 1+i*i%1009%4), append(anyAt, 8*i+i*i%1013%3)
	}
	face := func(sub ...int) *Type {
		return built(rules.Subarray(3, []int{96, 96, 96}, sub, []int{1, 1, 1}, OrderC, Double))
	}
	particle := built(rules.Indexed(Struct, 3, []int{1, 3, 1}, []int{0, 8, 56}, Int, Double, Char))
	column := built(rules.Resized(built(rules.Vector(Vector, 256, 1, 256, Double)), 0, 8))
	for _, layout := range []struct {
		name string
		*Type
	}{
		{"column", built(rules.Vector(Vector, picks, 1, 6, Double))},
		{"pixels", built(rules.Vector(Vector, 100000, 3, 4, Byte))},
		{"face_rows", face(94, 2, 94)},
		{"face_points", face(94, 94, 2)},
		{"gather", built(rules.IndexedBlock(IndexedBlock, picks, 3, at, Float))},
		{"ragged", built(rules.Indexed(Indexed, picks, lens, at, Double))},
		{"particles", built(rules.Contiguous(10000, particle))},
		{"transpose", built(rules.Contiguous(256, column))},
		{"any_gather", built(rules.IndexedBlock(IndexedBlock, picks, 3, anyAt, Float))},
		{"any_ragged", built(rules.Indexed(Indexed, picks, anyLens, anyAt, Double))},
	} {
		b.Run(layout.name, func(b *testing.B) {
			memory, packed := make([]byte, layout.TrueUB), make([]byte, layout.Size)
			layout.Overlap(1, picks+1) // as the runtime does before it writes
			for b.Loop() {
				layout.Pack(packed, memory, 0, 1)
				layout.Unpack(memory, 0, packed)
			}
		})
	}
}

// built takes a constructor's results, where its arguments are known to be good.
func built(t *Type, err error) *Type {
	if err != nil {
		panic(err)
	}
	return t
}

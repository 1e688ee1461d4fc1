package datatype

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func noise(seed byte, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func TestLongCopiesMoveTheSameBytesAsTheirRuns(t *testing.T) {
	var rules Rules
	var lens, at []int
	for i := range 30001 {
		lens, at = append(lens, 1+i*i%1009%4), append(at, 8*i+i*i%1013%3)
	}
	ragged := built(rules.Indexed(Indexed, len(at), lens, at, Double))
	backwards := built(rules.Vector(Vector, 40001, 3, -5, Byte))
	column := built(rules.Resized(built(rules.Vector(Vector, 301, 1, 333, Double)), 0, 8))
	for name, l := range map[string]*Type{
		"one run":     built(rules.Contiguous(5<<20+3, Byte)),
		"backwards":   backwards,
		"many pieces": built(rules.Vector(Vector, 300007, 1, 3, Short)),
		"two turns":   built(rules.Vector(Vector, 2, 1<<19, 1<<20, Byte)),
		"ragged":      ragged,
		"gather":      built(rules.IndexedBlock(IndexedBlock, len(at), 3, at, Float)),
		"transpose":   built(rules.Contiguous(333, column)),
		"list": built(rules.Indexed(Struct, 3, []int{1, 5, 1}, []int{1 << 20, 16, 1 << 19}, ragged, Int,
			backwards)),
	} {
		t.Run(name, func(t *testing.T) {
			origin := max(0, -l.TrueLB)
			from, blank := noise(1, origin+l.TrueUB), noise(2, origin+l.TrueUB)
			var wantPacked []byte
			want := bytes.Clone(blank)
			for r := range l.Runs(1) {
				piece := from[origin+r.Offset:][:r.Length]
				wantPacked = append(wantPacked, piece...)
				copy(want[origin+r.Offset:], piece)
			}
			packed, unpacked, copied := make([]byte, l.Size), bytes.Clone(blank), bytes.Clone(blank)
			l.Pack(packed, from, origin, 1)
			if !bytes.Equal(packed, wantPacked) {
				t.Error("Pack differs")
			}
			l.Unpack(unpacked, origin, wantPacked)
			if !bytes.Equal(unpacked, want) {
				t.Error("Unpack differs")
			}
			if l.Copy(copied, origin, from, origin, 1) && !bytes.Equal(copied, want) {
				t.Error("Copy differs")
			}
		})
	}
}

func TestLongCopyOntoItselfMovesItsBytes(t *testing.T) {
	const n, shift = 1 << 22, 100
	data := noise(1, n+shift)
	want := bytes.Clone(data[:n])
	Byte.Pack(data[shift:], data, 0, n)
	if !bytes.Equal(data[shift:], want) {
		t.Error("it read what it had written")
	}
}

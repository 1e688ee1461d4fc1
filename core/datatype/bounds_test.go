package datatype

import "testing"

// The last two figures of each case are those of MPICH 5.0 and Open MPI 4.1.
func TestEachRulePadsAsItsLibraryDoes(t *testing.T) {
	for name, c := range map[string]struct {
		build func(Rules) (*Type, error)
		want  Extents
	}{
		"a vector": {
			func(r Rules) (*Type, error) { return r.Vector(Hvector, 2, 1, 7, Float) },
			Extents{12, 12, 11, 12},
		},
		"a struct of one type": {
			func(r Rules) (*Type, error) { return r.Indexed(Struct, 2, []int{1, 1}, []int{1, 50}, Int, Int) },
			Extents{56, 56, 53, 56},
		},
		"blocks that go down": {
			func(r Rules) (*Type, error) { return r.Indexed(Hindexed, 3, []int{1, 1, 1}, []int{2, 9, 1}, Int) },
			Extents{12, 12, 12, 16},
		},
		"a resized part beside a plain one": {
			func(r Rules) (*Type, error) {
				wide, _ := r.Resized(Int, 0, 8)
				return r.Indexed(Struct, 2, []int{1, 1}, []int{0, 8}, wide, Char)
			},
			Extents{8, 8, 12, 8},
		},
		"padded parts": {
			func(r Rules) (*Type, error) {
				inner, _ := r.Vector(Hvector, 3, 4, 25, Int)
				return r.Vector(Hvector, 2, 3, 4*inner.Extent()+1, inner)
			},
			Extents{476, 480, 463, 480},
		},
	} {
		for rules, want := range c.want {
			if made, err := c.build(Rules(rules)); err != nil || made.Extent() != want {
				t.Errorf("%s has extent %d under rule %d, want %d (%v)", name, made.Extent(), rules, want, err)
			}
		}
	}
}

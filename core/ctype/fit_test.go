package ctype

import (
	"testing"

	"github.com/mpish/mpish/core/datatype"
)

func named(name string) *datatype.Type {
	for _, t := range datatype.Predefined {
		if t.Name == name {
			return t
		}
	}
	panic(name)
}

func TestFit(t *testing.T) {
	of := func(name string) *Type { return Of(named(name)) }
	site := &Type{Kind: Struct, Name: "site", Size: 16, Fields: []Field{
		{Name: "area", Type: of("MPI_DOUBLE")}, {Name: "id", Offset: 8, Type: of("MPI_INT")},
	}}
	for _, c := range []struct {
		declared     *Type
		start, count int
		name, want   string
	}{
		{of("MPI_INT"), 0, 4, "MPI_INT", "fits"},
		{of("MPI_INT"), 0, 4, "MPI_UNSIGNED", "sign"},
		{of("MPI_INT"), 0, 1, "MPI_FLOAT", "scalar"},
		{of("MPI_INT"), 2, 1, "MPI_INT", "inside"},
		{of("MPI_LONG"), 0, 1, "MPI_LONG_LONG_INT", "fits"},
		{of("MPI_CHAR"), 0, 2, "MPI_DOUBLE", "fits"},
		{of("MPI_DOUBLE"), 0, 16, "MPI_BYTE", "fits"},
		{of("MPI_DOUBLE"), 0, 2, "MPI_C_DOUBLE_COMPLEX", "fits"},
		{of("MPI_C_DOUBLE_COMPLEX"), 0, 4, "MPI_DOUBLE", "fits"},
		{PointerTo(of("MPI_DOUBLE")), 0, 2, "MPI_DOUBLE", "scalar"},
		{site, 0, 3, "MPI_DOUBLE_INT", "fits"},
		{site, 8, 1, "MPI_INT", "fits"},
		{site, 8, 2, "MPI_INT", "padding"},
		{site, 0, 2, "MPI_DOUBLE", "scalar"},
	} {
		got := "scalar"
		switch m := Fit(c.declared, c.start, named(c.name), c.count); {
		case m == nil:
			got = "fits"
		case m.SignOnly:
			got = "sign"
		case m.On == nil:
			got = "padding"
		case m.Inside:
			got = "inside"
		}
		if got != c.want {
			t.Errorf("%d × %s at byte %d of %s: %s, want %s", c.count, c.name, c.start, c.declared.Name, got, c.want)
		}
	}
}

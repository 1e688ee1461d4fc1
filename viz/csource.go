package viz

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/datatype"
)

// CSource returns C that builds a type in a variable of that name.
func CSource(t *datatype.Type, name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, name)
	names := map[*datatype.Type]string{}
	var body, frees strings.Builder
	var build func(*datatype.Type) string
	build = func(part *datatype.Type) string {
		if part.Combiner == datatype.Named || names[part] != "" {
			return part.Name + names[part]
		}
		args, large := cArguments(part, build)
		own := "type"
		if part != t {
			own = fmt.Sprint("part", len(names)+1)
			fmt.Fprintf(&frees, "    MPI_Type_free(&%s);\n", own)
		}
		call := part.Combiner.String()
		if part.Combiner > datatype.Vector && part.Combiner != datatype.Indexed {
			call = "create_" + call
		}
		if large {
			call += "_c"
		}
		fmt.Fprintf(&body, "    MPI_Datatype %s;\n    MPI_Type_%s(%s, &%[1]s);\n", own, call, strings.Join(args, ", "))
		names[part] = own
		return own
	}
	if build(t) != "type" {
		fmt.Fprintf(&body, "    MPI_Datatype type;\n    MPI_Type_dup(%s, &type);\n", t.Name)
	}
	return fmt.Sprintf("/* size %d, lb %d, extent %d */\nMPI_Datatype make_%s(void)\n{\n"+
		"%s%s    MPI_Type_commit(&type);\n    return type;\n}\n",
		t.Size, t.LB, t.Extent(), name, body.String(), frees.String())
}

func cArguments(t *datatype.Type, build func(*datatype.Type) string) (args []string, large bool) {
	for _, p := range t.Params {
		for _, v := range p.Values {
			large = large || !p.Bytes && v != int(int32(v))
		}
	}
	array := func(element string, values []string) string {
		if len(values) == 0 {
			return "NULL"
		}
		return "(" + element + "[]){" + strings.Join(values, ", ") + "}"
	}
	for _, p := range t.Params {
		element, values := "int", []string{}
		if large && p.Count {
			element = "MPI_Count"
		} else if p.Bytes {
			element = "MPI_Aint"
		}
		for _, v := range p.Values {
			switch {
			case p.Name == "order":
				values = append(values, "MPI_ORDER_"+symbols[v])
			case p.Name == "array_of_distribs":
				values = append(values, "MPI_DISTRIBUTE_"+symbols[v])
			case p.Name == "array_of_dargs" && v == datatype.DefaultDarg:
				values = append(values, "MPI_DISTRIBUTE_DFLT_DARG")
			default:
				values = append(values, fmt.Sprint(v))
			}
		}
		if p.List {
			values = []string{array(element, values)}
		}
		args = append(args, values[0])
	}
	var parts []string
	for _, part := range t.Parts {
		parts = append(parts, build(part))
	}
	switch t.Combiner {
	case datatype.Struct:
		return append(args, array("MPI_Datatype", parts)), large
	case datatype.Resized:
		return append(parts, args...), large
	}
	return append(args, parts...), large
}

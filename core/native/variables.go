package native

import (
	"cmp"
	"debug/dwarf"
	"runtime"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// variable is a variable that has a fixed place: in its module, or in its frame.
type variable struct {
	object       event.Object
	offset, size int
	above        int // how far its frame's base is above the frame pointer
	cell         *datatype.Type
	scope        [][2]uint64
}

type variables struct {
	globals, locals []*variable
	byPC            map[int][]*variable
}

// DWARF's operations for the places that are understood here.
const (
	opAddr         = 0x03
	opFrameOffset  = 0x91
	opCallFrameCFA = 0x9c
)

func readVariables(data *dwarf.Data) *variables {
	all := &variables{byPC: map[int][]*variable{}}
	type scope struct {
		ranges [][2]uint64
		above  int
	}
	scopes := []scope{{}}
	for r := data.Reader(); len(scopes) > 0; {
		e, err := r.Next()
		if e == nil || err != nil {
			break
		}
		in := scopes[len(scopes)-1]
		switch e.Tag {
		case 0:
			scopes = scopes[:len(scopes)-1]
		case dwarf.TagSubprogram, dwarf.TagLexDwarfBlock, dwarf.TagInlinedSubroutine:
			in.ranges, _ = data.Ranges(e)
			if base, _ := e.Val(dwarf.AttrFrameBase).([]byte); len(base) == 1 {
				in.above = map[bool]int{true: 16}[base[0] == opCallFrameCFA] // the saved frame pointer and the return address
			}
		case dwarf.TagVariable, dwarf.TagFormalParameter:
			all.add(data, e, variable{scope: in.ranges, above: in.above})
		}
		if e.Children {
			scopes = append(scopes, in)
		}
	}
	return all
}

func (all *variables) add(data *dwarf.Data, e *dwarf.Entry, v variable) {
	place, _ := e.Val(dwarf.AttrLocation).([]byte)
	if len(place) < 2 {
		return
	}
	name, _ := e.Val(dwarf.AttrName).(string)
	typeAt, typed := e.Val(dwarf.AttrType).(dwarf.Offset)
	if origin, ok := cmp.Or(e.Val(dwarf.AttrAbstractOrigin), e.Val(dwarf.AttrSpecification)).(dwarf.Offset); ok {
		r := data.Reader()
		r.Seek(origin)
		if declared, _ := r.Next(); declared != nil {
			if name, _ = declared.Val(dwarf.AttrName).(string); !typed {
				typeAt, _ = declared.Val(dwarf.AttrType).(dwarf.Offset)
			}
		}
	}
	t, err := data.Type(typeAt)
	if err != nil || t.Size() <= 0 {
		return
	}
	v.object, v.size, v.cell = event.Object{Sort: event.Buffer, Label: name}, int(t.Size()), cellOf(t)
	if offset, n := signedLEB(place[1:]); place[0] == opFrameOffset && n == len(place)-1 && runtime.GOARCH == "amd64" {
		v.offset = offset
		all.locals = append(all.locals, &v)
	} else if place[0] == opAddr && len(place) == 9 {
		v.offset = int(little.Uint64(place[1:]))
		all.globals = append(all.globals, &v)
	}
}

func signedLEB(data []byte) (value, length int) {
	for i, b := range data[:min(len(data), 9)] {
		if value |= int(b&0x7f) << (7 * i); b < 0x80 {
			spare := 64 - 7*(i+1)
			return value << spare >> spare, i + 1
		}
	}
	return 0, 0
}

// cellOf finds the predefined type of an array's elements, or nil.
func cellOf(t dwarf.Type) *datatype.Type {
	switch t := t.(type) {
	case *dwarf.ArrayType:
		return cellOf(t.Type)
	case *dwarf.TypedefType:
		return cellOf(t.Type)
	case *dwarf.QualType:
		return cellOf(t.Type)
	}
	names := map[string]string{"char": "CHAR", "short int": "SHORT", "int": "INT", "unsigned int": "UNSIGNED", "long int": "LONG", "long": "LONG",
		"long unsigned int": "UNSIGNED_LONG", "long long int": "LONG_LONG_INT", "float": "FLOAT", "double": "DOUBLE"}
	if named := mpi.Named("MPI_" + names[t.Common().Name]); named != nil {
		return named.Layout()
	}
	return nil
}

// at lists the variables that are in scope at some code.
func (all *variables) at(pc int) []*variable {
	found, known := all.byPC[pc]
	if !known {
		found = slices.DeleteFunc(slices.Clone(all.locals), func(v *variable) bool {
			return !slices.ContainsFunc(v.scope, func(r [2]uint64) bool { return r[0] <= uint64(pc) && uint64(pc) < r[1] })
		})
		all.byPC[pc] = found
	}
	return found
}

// within returns the largest of some variables that has an address, since an optimiser may overlay them.
func within(candidates []*variable, addr int, base func(*variable) int) (found *mem.Block) {
	for _, v := range candidates {
		if at := base(v) + v.offset; at <= addr && addr < at+v.size && (found == nil || v.size > found.Size) {
			found = &mem.Block{Object: v.object, Base: at, Size: v.size, Cell: v.cell}
		}
	}
	return found
}

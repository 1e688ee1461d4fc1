package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"slices"

	"github.com/mpish/mpish/core/datatype"
)

// declarations is the variables and functions of a unit.
type declarations struct {
	data            *dwarf.Data
	globals, locals []*variable
	inScope         map[int][]*variable // by program counter
	functions       []function
	inlined         []inlinedCall  // each before those inside it
	named           []*dwarf.Entry // all variables, parameters and members
}

// variable is a variable that has a fixed place: in its module, or in its frame.
type variable struct {
	name  string
	size  int
	open  bool // it ends in a flexible array, so it may be larger
	cell  *datatype.Type
	scope ranges
	place
}

type function struct {
	ranges     ranges
	parameters []string
	returns    bool // a value
}

type inlinedCall struct {
	ranges ranges
	position
}

// scope is what an entry takes from those around it.
type scope struct {
	ranges    ranges
	frameBase place
	function  int // its index, in the function's own entry; else -1
}

func (u *unit) declared() *declarations {
	if u.declarations != nil {
		return u.declarations
	}
	data, r := u.entries()
	u.declarations = &declarations{data: data, inScope: map[int][]*variable{}}
	addresses := u.addresses()
	scopes := []scope{{frameBase: place{base: nowhere}, function: -1}}
	for first := true; first || len(scopes) > 1; first = false {
		e, err := r.Next()
		if e == nil || err != nil {
			break
		}
		if e.Tag == 0 {
			scopes = scopes[:len(scopes)-1]
			continue
		}
		if inner := u.declare(e, scopes[len(scopes)-1], addresses); e.Children {
			scopes = append(scopes, inner)
		}
	}
	return u.declarations
}

// declare takes in an entry, and returns the scope of its children.
func (u *unit) declare(e *dwarf.Entry, outer scope, addresses []byte) scope {
	d, inner := u.declarations, outer
	inner.function = -1
	switch e.Tag {
	case dwarf.TagSubprogram:
		inner.ranges, _ = d.data.Ranges(e)
		inner.frameBase = locateFrame(e.Val(dwarf.AttrFrameBase))
		inner.function = len(d.functions)
		d.functions = append(d.functions, function{
			ranges: inner.ranges, returns: d.inherited(e, dwarf.AttrType) != nil,
		})
	case dwarf.TagLexDwarfBlock:
		inner.ranges, _ = d.data.Ranges(e)
	case dwarf.TagInlinedSubroutine:
		inner.ranges, _ = d.data.Ranges(e)
		file, _ := e.Val(dwarf.AttrCallFile).(int64)
		line, _ := e.Val(dwarf.AttrCallLine).(int64)
		if file >= 0 && int(file) < len(u.files) && u.files[file] != nil {
			d.inlined = append(d.inlined, inlinedCall{
				inner.ranges, position{file: u.pathOf(u.files[file]), line: int(line)},
			})
		}
	case dwarf.TagVariable, dwarf.TagFormalParameter, dwarf.TagMember:
		if e.Tag == dwarf.TagFormalParameter && outer.function >= 0 {
			f := &d.functions[outer.function]
			f.parameters = append(f.parameters, d.nameOf(e))
		}
		d.named = append(d.named, e)
		d.addVariable(e, outer, addresses)
	}
	return inner
}

// inherited returns an attribute of an entry, or of the declaration that it is an instance of.
func (d *declarations) inherited(e *dwarf.Entry, attribute dwarf.Attr) any {
	const longestChain = 4
	for i := 0; e != nil && i < longestChain; i++ {
		if v := e.Val(attribute); v != nil {
			return v
		}
		origin, ok := cmp.Or(e.Val(dwarf.AttrAbstractOrigin), e.Val(dwarf.AttrSpecification)).(dwarf.Offset)
		if !ok {
			break
		}
		r := d.data.Reader()
		r.Seek(origin)
		e, _ = r.Next()
	}
	return nil
}

func (d *declarations) nameOf(e *dwarf.Entry) string {
	name, _ := d.inherited(e, dwarf.AttrName).(string)
	return name
}

// typeOf returns nil if the type cannot be read.
func (d *declarations) typeOf(e *dwarf.Entry) dwarf.Type {
	at, typed := d.inherited(e, dwarf.AttrType).(dwarf.Offset)
	if !typed {
		return nil
	}
	t, _ := d.data.Type(at)
	return t
}

func (d *declarations) addVariable(e *dwarf.Entry, in scope, addresses []byte) {
	at := locate(e.Val(dwarf.AttrLocation), in.frameBase, addresses)
	if at.base == nowhere {
		return
	}
	t := d.typeOf(e)
	if t == nil || t.Size() <= 0 {
		return
	}
	v := &variable{
		name: d.nameOf(e), size: int(t.Size()), open: endsOpen(t), cell: cellOf(t), scope: in.ranges, place: at,
	}
	if at.base == inModule {
		d.globals = append(d.globals, v)
	} else {
		d.locals = append(d.locals, v)
	}
}

// bare returns a type without its qualifiers and typedefs.
func bare(t dwarf.Type) dwarf.Type {
	switch t := t.(type) {
	case *dwarf.TypedefType:
		return bare(t.Type)
	case *dwarf.QualType:
		return bare(t.Type)
	}
	return t
}

func endsOpen(t dwarf.Type) bool {
	switch t := bare(t).(type) {
	case *dwarf.ArrayType:
		return t.Count <= 0
	case *dwarf.StructType:
		return len(t.Field) > 0 && endsOpen(t.Field[len(t.Field)-1].Type)
	}
	return false
}

// cells maps the names that GCC and Clang give to C's types to MPI's.
var cells = map[string]string{
	"char": "MPI_CHAR", "short int": "MPI_SHORT", "short": "MPI_SHORT", "int": "MPI_INT",
	"unsigned int": "MPI_UNSIGNED",
	"long int":     "MPI_LONG", "long": "MPI_LONG", "long unsigned int": "MPI_UNSIGNED_LONG",
	"unsigned long": "MPI_UNSIGNED_LONG", "long long int": "MPI_LONG_LONG_INT", "long long": "MPI_LONG_LONG_INT",
	"float": "MPI_FLOAT", "double": "MPI_DOUBLE",
}

// cellOf finds the predefined type of an array's elements, or nil.
func cellOf(t dwarf.Type) *datatype.Type {
	t = bare(t)
	if array, ok := t.(*dwarf.ArrayType); ok {
		return cellOf(array.Type)
	}
	name := cells[t.Common().Name]
	if i := slices.IndexFunc(datatype.Predefined, func(t *datatype.Type) bool { return t.Name == name }); i >= 0 {
		return datatype.Predefined[i]
	}
	return nil
}

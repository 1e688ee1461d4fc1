package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"slices"

	"github.com/mpish/mpish/core/ctype"
)

// declarations is the variables and functions of a unit.
type declarations struct {
	data            *dwarf.Data
	types           map[dwarf.Offset]*ctype.Type
	globals, locals []*variable
	inScope         map[int][]*variable // by program counter
	functions       []function
	inlined         []*inlinedCall // each before those inside it
	named           []*dwarf.Entry // all variables, parameters and members
	typeNames       map[string]dwarf.Offset
	fortran         bool
	used            []string // the modules of Fortran that it refers to
}

// variable is one in a module or in a frame.
type variable struct {
	entry *dwarf.Entry
	typ   *ctype.Type // once it has been needed
	scope
	place // if that is fixed; else its base is nowhere
}

type function struct {
	name       string
	ranges     ranges
	parameters []string
	returns    bool // a value
}

type inlinedCall struct {
	entry  *dwarf.Entry
	ranges ranges
	position
}

// scope is what an entry takes from those around it.
type scope struct {
	ranges      ranges
	frameBase   any          // its location
	inlined     *inlinedCall // the innermost
	function    int          // its index, in the function's own entry; else -1
	inConstruct bool         // a block inside the function
}

func (u *unit) declared() *declarations {
	if u.declarations != nil {
		return u.declarations
	}
	data, r := u.entries()
	u.declarations = &declarations{data: data, inScope: map[int][]*variable{}, types: map[dwarf.Offset]*ctype.Type{}}
	u.typeNames, u.fortran = map[string]dwarf.Offset{}, u.isFortran()
	addresses := u.addresses()
	scopes := []scope{{function: -1}}
	for first := true; first || len(scopes) > 1; first = false {
		e, err := r.Next()
		if e == nil || err != nil {
			break
		}
		if e.Tag == 0 {
			scopes = scopes[:len(scopes)-1]
			continue
		}
		inner := u.declare(e, scopes[len(scopes)-1], addresses)
		if e.Children {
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
		inner = scope{frameBase: e.Val(dwarf.AttrFrameBase), function: -1}
		inner.ranges, _ = d.data.Ranges(e)
		if len(inner.ranges) == 0 {
			inner.ranges = ranges{{}} // it is only declared, or only inlined
			break
		}
		inner.function = len(d.functions)
		d.functions = append(d.functions, function{
			name: d.nameOf(e), ranges: inner.ranges, returns: d.inherited(e, dwarf.AttrType) != nil,
		})
	case dwarf.TagLexDwarfBlock:
		inner.inConstruct = true
		if own, _ := d.data.Ranges(e); len(own) > 0 {
			inner.ranges = own
		}
	case dwarf.TagInlinedSubroutine:
		inner.ranges, _ = d.data.Ranges(e)
		inner.ranges = append(inner.ranges, [2]uint64{})
		inner.inlined = &inlinedCall{entry: e, ranges: inner.ranges}
		if file := number(e, dwarf.AttrCallFile); file >= 0 && file < len(u.files) && u.files[file] != nil {
			inner.inlined.position = position{file: u.pathOf(u.files[file]), line: number(e, dwarf.AttrCallLine)}
		}
		d.inlined = append(d.inlined, inner.inlined)
	case dwarf.TagTypedef, dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType, dwarf.TagBaseType:
		if e.Val(dwarf.AttrDeclaration) == nil {
			d.typeNames[plainBaseName(d.nameOf(e))] = e.Offset
		}
	case dwarf.TagModule:
		if e.Val(dwarf.AttrDeclaration) != nil {
			d.used = append(d.used, d.nameOf(e))
		}
	case dwarf.TagVariable, dwarf.TagFormalParameter, dwarf.TagMember, dwarf.TagConstant:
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

// typeOf does not know the lengths of variable-length arrays.
func (d *declarations) typeOf(e *dwarf.Entry) *ctype.Type {
	return (&typeReader{declarations: d}).typeOf(e)
}

func (d *declarations) addVariable(e *dwarf.Entry, in scope, addresses []byte) {
	if e.Tag == dwarf.TagMember || e.Val(dwarf.AttrDeclaration) != nil {
		return
	}
	v := &variable{e, nil, in, locate(e.Val(dwarf.AttrLocation), locateFrame(in.frameBase), addresses)}
	if v.base == inModule || e.Tag == dwarf.TagConstant && in.ranges == nil {
		d.globals = append(d.globals, v)
	}
	if in.ranges != nil {
		d.locals = append(d.locals, v)
	}
}

// at lists the variables of functions that are in scope at some code, outermost first.
func (d *declarations) at(pc int) []*variable {
	found, known := d.inScope[pc]
	if !known {
		found = slices.DeleteFunc(slices.Clone(d.locals), func(v *variable) bool { return !v.ranges.have(pc) })
		d.inScope[pc] = found
	}
	return found
}

// inlinedAt lists the calls that have been inlined around some code, innermost first.
func (d *declarations) inlinedAt(pc int) (calls []*inlinedCall) {
	for _, call := range slices.Backward(d.inlined) {
		if call.ranges.have(pc) {
			calls = append(calls, call)
		}
	}
	return calls
}

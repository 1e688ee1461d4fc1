package cvalue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/ctype"
)

// This file tells the type of heap memory from the pointers and containers that reach it.
// A block may be carved into several types, or used for another, so any doubt gives no answer.

// Search gathers what some variables say about one block.
type Search struct {
	Lo, Hi int // of the block

	found    []sighting
	doubtful bool // some pointer could not be read, so there may be more
	visited  map[int]bool
	spent    int
}

type sighting struct {
	name  string
	to    *ctype.Type
	addr  int
	end   int         // of a container's elements; else 0
	whole *ctype.Type // of those
}

const (
	maxVisits   = 2000
	maxPointers = 2 // that are followed from a variable
	maxFanOut   = 8 // of an array's elements
)

// Visit looks at a variable.
func (s *Search) Visit(name string, v Value) {
	if s.visited == nil {
		s.visited = map[int]bool{}
	}
	s.visit(name, v, maxPointers)
}

func (s *Search) visit(name string, v Value, pointers int) {
	s.spent++
	if s.spent > maxVisits {
		s.doubtful = true
		return
	}
	if elements := v.Contents(); elements.Type != v.Type && elements.Type.Kind == ctype.Array {
		if elements.Addr >= s.Lo && elements.Addr < s.Hi && elements.Addr != v.Addr {
			s.found = append(s.found, sighting{
				name: name, to: elements.Type.Elem, addr: elements.Addr, end: elements.Addr + elements.Type.Size,
				whole: elements.Type,
			})
		}
		v = elements
	}
	if t := v.Type; t.Fortran && t.Kind == ctype.Array && v.Addr >= s.Lo && v.Addr < s.Hi && t.IsContiguous() {
		s.found = append(s.found, sighting{name: name, to: t.Element(), addr: v.Addr, end: v.Addr + t.Size, whole: t})
	}
	switch v.Type.Kind {
	case ctype.Pointer:
		s.pointer(name, v, pointers)
	case ctype.Array:
		for i := 0; v.Type.Element().Kind >= ctype.Pointer && i < min(v.Type.Count, maxFanOut); i++ {
			element, _ := v.Index(i) // it is inside
			if v.Type.Fortran {
				s.visit(fmt.Sprintf("%s(%d)", name, v.Type.Lower+i), element, pointers)
			} else {
				s.visit(fmt.Sprintf("%s[%d]", name, i), element, pointers)
			}
		}
	case ctype.Struct:
		for _, f := range v.Type.Fields {
			if f.Type.Element().Kind >= ctype.Pointer && !f.Type.Reference || f.Type.Describes != nil {
				s.visit(memberName(name, f), v.field(f), pointers)
			}
		}
	}
}

func memberName(object string, f ctype.Field) string {
	member := f.Name
	switch {
	case member == "" || member[0] == '_':
		return object
	case f.Type.Fortran:
		return strings.TrimSuffix(object, "->") + "%" + member
	case object == "this->":
		return member
	case strings.HasSuffix(object, "->"):
		return object + member
	}
	return object + "." + member
}

func (s *Search) pointer(name string, v Value, pointers int) {
	addr, err := v.Int()
	if err != nil || addr == 0 {
		s.doubtful = s.doubtful || v.Missing != nil
		return
	}
	to := v.Type.Pointee()
	if addr >= s.Lo && addr < s.Hi && to.Size > 0 {
		s.found = append(s.found, sighting{name: name, to: to, addr: addr})
	}
	if pointers == 0 || to.Element().Kind < ctype.Pointer || s.visited[addr] {
		return
	}
	s.visited[addr] = true
	switch to.Kind {
	case ctype.Struct:
		s.visit(name+"->", At(to, addr, v.memory), pointers-1)
	case ctype.Pointer: // it is most likely a table of rows
		s.visit(name, At(ctype.ArrayOf(to, maxFanOut), addr, v.memory), pointers-1)
	default:
		s.visit(name+"[0]", At(to, addr, v.memory), pointers-1)
	}
}

// Doubtful reports whether there may be pointers to the block that could not be read.
func (s *Search) Doubtful() bool { return s.doubtful }

func (f sighting) holds(addr int) bool { return f.addr <= addr && addr < f.end }

// Retyped reports whether arrays of different types have a byte, as by EQUIVALENCE or as parts of a work array.
func (s *Search) Retyped(addr int) bool {
	around := slices.DeleteFunc(slices.Clone(s.found), func(f sighting) bool {
		assumedSize := f.whole != nil && f.whole.Fortran && f.end == f.addr
		return !f.holds(addr) && (!assumedSize || f.addr > addr)
	})
	return slices.ContainsFunc(around, func(f sighting) bool { return !alike(f.to.Element(), around[0].to.Element()) })
}

// Result returns the type of the elements that a pointer's data are, from its byte first on; or nil.
// With it come where those start, and the name of what has said so.
func (s *Search) Result(pointer, first int) (t *ctype.Type, start int, name string) {
	if s.Retyped(first) {
		return nil, 0, ""
	}
	if i := slices.IndexFunc(s.found, func(f sighting) bool { return f.holds(first) }); i >= 0 {
		return s.found[i].whole, s.found[i].addr, s.found[i].name
	}
	var best *sighting
	for i, f := range s.found {
		if !alike(f.to.Element(), s.found[0].to.Element()) {
			return nil, 0, ""
		}
		if f.addr == pointer || best == nil && s.covers(f, first) {
			best = &s.found[i]
		}
	}
	if best == nil || best.to.Virtual || best.to.IsOpen() || (s.Hi-best.addr)%best.to.Element().Size != 0 {
		return nil, 0, ""
	}
	element := best.to.Element()
	if n := (s.Hi - best.addr) / element.Size; n > 1 {
		return ctype.ArrayOf(element, n), best.addr, best.name
	}
	return element, best.addr, best.name
}

func alike(a, b *ctype.Type) bool { return a.Kind == b.Kind && a.Size == b.Size && a.Tag == b.Tag }

// covers reports whether a pointer to the block's start also speaks for a later byte.
func (s *Search) covers(f sighting, first int) bool {
	inFirst := first < f.addr+f.to.Size
	kind := f.to.Element().Kind // structs and integers are often the header of something else
	return f.addr == s.Lo && (inFirst || !s.doubtful && (kind == ctype.Real || kind == ctype.Complex))
}

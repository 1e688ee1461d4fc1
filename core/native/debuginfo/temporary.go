package debuginfo

import (
	"debug/dwarf"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/event"
)

// This file finds the value of an expression or the copy of a section, which gfortran keeps on the stack
// for one statement. The debug information does not have it, so it is known by being in no variable.

// temporary returns the gap between a frame's variables that an address is in. It has no size if
// the address could be in a variable after all.
func (s *Scope) temporary(addr int) Variable {
	if !s.unit.fortran || !s.unit.keepsVariablesInPlace() {
		return Variable{}
	}
	variables := s.unit.at(s.pc)
	if len(variables) == 0 || locateFrame(variables[0].frameBase).base == nowhere { // as with -g1 or -gdwarf-2
		return Variable{}
	}
	lo, hi := stackPointer(&s.frame.Registers), s.frame.cfa
	for _, v := range variables {
		at, t := s.bounds(v)
		switch {
		case v.entry.Tag == dwarf.TagConstant:
		case v.inConstruct && s.isDeclared(v) && (t.Describes != nil || t.Kind == ctype.Pointer):
			// It may be an ASSOCIATE's name for a temporary, which then lasts longer.
			return Variable{}
		case t.Size == 0 && v.entry.Tag == dwarf.TagVariable && v.base != inModule: // an automatic array, say
			return Variable{}
		case t.Size == 0:
		case at > addr:
			hi = min(hi, at)
		default:
			lo = max(lo, at+t.Size)
		}
	}
	if addr < lo || addr >= hi {
		return Variable{}
	}
	return Variable{Name: event.Temporary, Base: lo, Size: hi - lo}
}

// keepsVariablesInPlace is false if the code is optimised, if AddressSanitizer has moved its arguments,
// or if the compiler has not listed its flags.
func (u *unit) keepsVariablesInPlace() bool {
	flags, _ := u.entry.Val(dwarf.AttrProducer).(string)
	optimised := strings.Count(flags, " -O") > strings.Count(flags, " -O0")
	return strings.Contains(flags, " -g") && !optimised && !strings.Contains(flags, "address")
}

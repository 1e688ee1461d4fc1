package cvalue

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/ctype"
)

// Format writes values.
type Format struct {
	// Name, if set, may write a scalar its own way, such as a handle by its object. Otherwise it returns "".
	Name func(Value) string
	// Follow writes what an outermost pointer points to, and strings at any depth.
	Follow bool
}

const (
	maxShown = 16  // elements of an array
	maxText  = 80  // characters of a string
	maxDepth = 4   // of nesting
	maxParts = 200 // scalars in all
)

// Text writes a value.
func (f Format) Text(v Value) string {
	budget := maxParts
	return f.text(v, 0, &budget)
}

func (f Format) text(v Value, depth int, budget *int) string {
	if f.Follow {
		v = v.Contents()
	}
	*budget--
	switch t := v.Type; {
	case v.Missing != nil:
		return "<" + v.Missing.Error() + ">"
	case t.Kind == ctype.Array && t.Elem.Kind == ctype.Char && !t.Elem.Unsigned:
		return text(v)
	case t.Kind == ctype.Opaque:
		return "<" + t.Name + ">"
	case t.Kind < ctype.Array:
		return f.scalar(v, depth, budget)
	case depth > maxDepth:
		return "{…}"
	case t.Kind == ctype.Array:
		return f.array(v, depth, budget)
	}
	return "{" + strings.Join(f.members(v, depth, budget), ", ") + "}"
}

func (f Format) array(v Value, depth int, budget *int) string {
	var items []string
	for i := range v.Type.Count {
		if i == maxShown || *budget <= 0 {
			items = append(items, fmt.Sprintf("… %d in all", v.Type.Count))
			break
		}
		element, _ := v.Index(i) // it is inside
		items = append(items, f.text(element, depth+1, budget))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func (f Format) members(v Value, depth int, budget *int) (items []string) {
	for _, field := range v.Type.Fields {
		switch {
		case *budget <= 0:
			return append(items, "…")
		case field.Name == "":
			items = append(items, f.members(v.field(field), depth, budget)...)
		case !strings.HasPrefix(field.Name, "_vptr"):
			items = append(items, field.Name+" = "+f.text(v.field(field), depth+1, budget))
		}
	}
	return items
}

// text writes the start of a string.
func text(v Value) string {
	all, err := v.characters(maxText + 1)
	switch {
	case err != nil:
		return "<" + err.Error() + ">"
	case len(all) > maxText:
		return strconv.Quote(all[:maxText]) + "…"
	}
	return strconv.Quote(all)
}

func (f Format) scalar(v Value, depth int, budget *int) string {
	t := v.Type
	data, err := v.bytes()
	if err != nil {
		return "<" + err.Error() + ">"
	}
	if f.Name != nil {
		if name := f.Name(v); name != "" {
			return name
		}
	}
	n, _ := v.Int()
	switch {
	case t.Kind == ctype.Pointer:
		return f.pointer(v, n, depth, budget)
	case t.Kind == ctype.Bool && t.Fortran:
		return "." + strconv.FormatBool(n != 0) + "."
	case t.Kind == ctype.Bool:
		return strconv.FormatBool(n != 0)
	case t.Names[n] != "":
		return t.Names[n]
	case t.Kind == ctype.Char && !t.Unsigned && strconv.IsPrint(rune(n)):
		return strconv.QuoteRune(rune(n))
	case t.Kind == ctype.Unsigned:
		return strconv.FormatUint(uint64(n), 10)
	case t.Kind == ctype.Real && t.Predefined() != nil:
		return strconv.FormatFloat(t.Predefined().Real(data), 'g', -1, min(64, max(32, 8*t.Size)))
	case t.Kind == ctype.Complex && t.Predefined() != nil:
		return t.Predefined().Format(data)
	}
	return strconv.Itoa(n)
}

func (f Format) pointer(v Value, addr, depth int, budget *int) string {
	if addr == 0 {
		return "NULL"
	}
	// Inside other values the address is left out, so that ranks which have equal data are written alike.
	address := fmt.Sprintf("%#x", uint(addr))
	if depth > 0 || !f.Follow {
		address = "0x…"
	}
	if !f.Follow {
		return address
	}
	target, err := v.Index(0)
	switch {
	case err != nil:
		return address
	case target.Type.Kind == ctype.Char && !target.Type.Unsigned:
		return text(v)
	case depth > 0:
		return address
	}
	switch written := f.text(target, depth+1, budget); {
	case strings.Contains(written, "<cannot read"):
		return address
	case v.Addressed:
		return "→ " + written
	default: // it has been computed, so the address is what was asked for
		return address + " → " + written
	}
}

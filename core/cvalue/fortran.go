package cvalue

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/ctype"
)

// This file adds Fortran's operators, subscripts and a few of its intrinsics to expressions.

// ErrAbsent is why an optional argument is missing.
var ErrAbsent = errors.New("not present")

var fortranOperators = strings.NewReplacer(
	".and.", " && ", ".or.", " || ", ".not.", " !", ".eqv.", " == ", ".neqv.", " != ", ".eq.", " == ", ".ne.", " != ",
	".lt.", " < ", ".le.", " <= ", ".gt.", " > ", ".ge.", " >= ", "/=", " != ", "%", "->",
	"::", ": :",
	".true.", " true ", ".false.", " false ",
)

// arguments reads a list, after its opening bracket.
func (p *parser) arguments() []Value {
	var all []Value
	for len(all) == 0 || p.accept(",") {
		all = append(all, p.conditional())
	}
	p.expect(")")
	return all
}

// dimensions lists an array's, from the first. A string has none.
func dimensions(t *ctype.Type) (all []*ctype.Type) {
	for ; t.Kind == ctype.Array && t.Elem.Name != "character"; t = t.Elem {
		all = append(all, t)
	}
	slices.Reverse(all)
	return all
}

var intrinsics = map[string]func(x Value, more []Value) (Value, error){
	"allocated":  func(x Value, _ []Value) (Value, error) { return boolean(x.Missing == nil), nil },
	"associated": func(x Value, _ []Value) (Value, error) { return boolean(x.Missing == nil), nil },
	"present":    func(x Value, _ []Value) (Value, error) { return boolean(!errors.Is(x.Missing, ErrAbsent)), nil },
	"len": func(x Value, _ []Value) (Value, error) {
		_, err := x.characters(longestText)
		return Integer(x.held().Type.Count), err
	},
	"len_trim": func(x Value, _ []Value) (Value, error) {
		text, err := x.characters(longestText)
		return Integer(len(text)), err
	},
	"trim": func(x Value, _ []Value) (Value, error) {
		text, err := x.characters(longestText)
		return literal(text, true), err
	},
	"size": func(x Value, more []Value) (Value, error) {
		if len(more) > 0 {
			d, err := dimension(x, more)
			return Integer(d.Count), err
		}
		n := 1
		for _, d := range dimensions(x.Type) {
			n *= d.Count
		}
		return Integer(n), x.Missing
	},
	"lbound": func(x Value, more []Value) (Value, error) {
		d, err := dimension(x, more)
		return Integer(d.Lower), err
	},
	"ubound": func(x Value, more []Value) (Value, error) {
		d, err := dimension(x, more)
		return Integer(d.Lower + d.Count - 1), err
	},
	"mod": func(x Value, more []Value) (Value, error) {
		if len(more) != 1 {
			return x, errors.New("mod takes two arguments")
		}
		return combine("%", x, more[0])
	},
	"sum":    func(x Value, _ []Value) (Value, error) { return fold(x, func(a, b float64) float64 { return a + b }) },
	"maxval": func(x Value, _ []Value) (Value, error) { return fold(x, math.Max) },
	"minval": func(x Value, _ []Value) (Value, error) { return fold(x, math.Min) },
	"abs": func(x Value, _ []Value) (Value, error) {
		if x.Type.Kind == ctype.Real {
			f, err := x.Float()
			return floating(math.Abs(f)), err
		}
		n, err := x.Int()
		return Integer(max(n, -n)), err
	},
}

func (p *parser) intrinsic(name string) Value {
	all := p.arguments()
	return p.take(intrinsics[name](all[0], all[1:]))
}

// dimension returns the one that an intrinsic's second argument names, or else the first.
func dimension(array Value, more []Value) (*ctype.Type, error) {
	n, all := 1, dimensions(array.Type)
	if len(more) > 0 {
		n, _ = more[0].Int()
	}
	if n < 1 || n > len(all) {
		return ctype.Void, cmp.Or(array.Missing, fmt.Errorf("%s has no dimension %d", array.Type.Name, n))
	}
	return all[n-1], nil
}

// fold combines all the elements of an array.
func fold(x Value, with func(a, b float64) float64) (Value, error) {
	if x.Type.Kind != ctype.Array || x.Missing != nil {
		return x, x.Missing
	}
	var total float64
	for i := range x.Type.Count {
		part, _ := x.Index(i) // it is inside
		part, err := fold(part, with)
		next, unreadable := part.Float()
		if err := cmp.Or(err, unreadable); err != nil {
			return x, err
		}
		if i > 0 {
			next = with(total, next)
		}
		total = next
	}
	return floating(total), nil
}

// fromFortran writes an expression as C would.
func fromFortran(expression string) string {
	piece := regexp.MustCompile(`('[^']*')+|("[^"]*")+|[^'"]+`)
	double := regexp.MustCompile(`\b(\d+\.?\d*)d([-+]?\d)`)
	return piece.ReplaceAllStringFunc(expression, func(text string) string {
		if quote := text[:1]; quote == "'" || quote == `"` {
			return strconv.Quote(strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote))
		}
		return double.ReplaceAllString(fortranOperators.Replace(strings.ToLower(text)), "${1}e$2")
	})
}

func power(a, b Value) (Value, error) {
	x, errA := a.Float()
	y, errB := b.Float()
	if a.Type.Kind != ctype.Real && b.Type.Kind != ctype.Real {
		return Integer(int(math.Pow(x, y))), cmp.Or(errA, errB)
	}
	return floating(math.Pow(x, y)), cmp.Or(errA, errB)
}

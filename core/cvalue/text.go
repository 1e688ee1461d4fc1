package cvalue

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/mpish/mpish/core/ctype"
)

// This file compares strings by their characters.

// longestText is the most characters that an expression looks at.
const longestText = 1 << 16

var charType = &ctype.Type{Kind: ctype.Char, Name: "char", Size: 1}

func literal(text string, fortran bool) Value {
	t := ctype.ArrayOf(charType, len(text))
	t.Fortran = fortran
	return Of(t, []byte(text), nil)
}

// isText reports whether a value compares by its characters: it is a literal, or a string of Fortran's.
func isText(v Value) bool {
	return v.Type.Kind == ctype.Array && v.Type.Elem.Kind == ctype.Char &&
		(v.Type.Elem == charType || v.Type.Elem.Name == "character")
}

// held returns the string in a container, or in a variable of deferred length.
func (v Value) held() Value {
	if v.Type.Kind != ctype.Pointer || !v.Type.Fortran {
		return v.Contents()
	}
	text, err := v.Index(0)
	text.Missing = cmp.Or(text.Missing, err)
	return text
}

// characters reads a string, up to its null in C, and without the blanks at its end in Fortran.
func (v Value) characters(most int) (string, error) {
	v = v.held()
	if element := pointee(v); v.Missing != nil || element == nil || element.Kind != ctype.Char {
		return "", cmp.Or(v.Missing, fmt.Errorf("%s is not a string", v.Type.Name))
	}
	var all []byte
	for i := 0; i < most && (i < v.Type.Count || v.Type.Kind == ctype.Pointer); i++ {
		c, err := v.Index(i)
		n, unreadable := c.Int()
		if err := cmp.Or(err, unreadable); err != nil {
			return "", err
		}
		if n == 0 {
			break
		}
		all = append(all, byte(n))
	}
	if v.Type.Fortran {
		all = bytes.TrimRight(all, " ")
	}
	return string(all), nil
}

func compareTexts(operator string, a, b Value) (Value, error) {
	x, errA := a.characters(longestText)
	y, errB := b.characters(longestText)
	holds, compares := compare(operator, x, y)
	if !compares {
		return a, fmt.Errorf("%s does not apply to strings", operator)
	}
	return boolean(holds), cmp.Or(errA, errB)
}

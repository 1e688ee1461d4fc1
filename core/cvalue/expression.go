package cvalue

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/scanner"

	"github.com/mpish/mpish/core/ctype"
)

// This file works out C's expressions, as far as they change nothing. As in gdb, x@n is n values from x on.

// Names is what an expression can refer to.
type Names interface {
	// Lookup finds a variable or a constant.
	Lookup(name string) (Value, error)
	// Cast returns a pointer to a named type.
	Cast(typeName string, addr int) (Value, error)
	// IsFortran reports whether expressions are of that language.
	IsFortran() bool
}

// Evaluate returns the value of an expression.
func Evaluate(expression string, names Names) (Value, error) {
	return parse(expression, names, names.IsFortran())
}

// CheckSyntax refuses text that is no expression.
func CheckSyntax(expression string) error {
	if _, err := parse(expression, nil, true); err == nil {
		return nil
	}
	_, err := parse(expression, nil, false)
	return err
}

// parser evaluates as it reads.
type parser struct {
	scanner  scanner.Scanner
	token    string
	kind     rune
	source   string
	names    Names
	skipping bool // the part that it is in does not count, so that is only read
	fortran  bool
	depth    int
	err      error // the first
}

const maxNesting = 200

// parse only reads, if there are no names.
func parse(expression string, names Names, fortran bool) (Value, error) {
	if fortran {
		expression = fromFortran(expression)
	}
	p := &parser{source: expression, names: names, skipping: names == nil, fortran: fortran}
	p.scanner.Init(strings.NewReader(expression))
	p.scanner.Mode &^= scanner.ScanComments | scanner.SkipComments
	p.scanner.Error = func(_ *scanner.Scanner, message string) { p.fail(errors.New(message)) }
	p.next()
	v := p.conditional()
	if p.kind != scanner.EOF {
		p.fail(fmt.Errorf("%q is not expected in this expression", p.token))
	}
	return v, p.err
}

func (p *parser) fail(err error) {
	p.err, p.skipping = cmp.Or(p.err, err), p.skipping || err != nil
}

// take gives 0 for a value that has failed, so that reading can go on.
func (p *parser) take(v Value, err error) Value {
	if p.skipping {
		return Integer(0)
	}
	p.fail(err)
	if err != nil {
		return Integer(0)
	}
	return v
}

var wordOperators = map[string]string{"and": "&&", "or": "||", "not": "!"}

func (p *parser) next() {
	p.kind = p.scanner.Scan()
	p.token = p.scanner.TokenText()
	if slices.Contains(strings.Fields("-> == != <= >= && || << >> ::"), p.token+string(p.scanner.Peek())) {
		p.token += string(p.scanner.Next())
	}
	if operator := wordOperators[p.token]; operator != "" {
		p.token, p.kind = operator, 0
	}
}

func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail(fmt.Errorf("%s is missing from this expression", token))
	}
}

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, "<=": 7, ">": 7, ">=": 7,
	"<<": 8, ">>": 8, "@": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11,
}

func (p *parser) conditional() Value {
	v := p.binary(1)
	if !p.accept("?") {
		return v
	}
	holds, _ := p.take(truthOf(v)).Truth()
	then := p.branch(holds)
	p.expect(":")
	otherwise := p.branch(!holds)
	if holds {
		return then
	}
	return otherwise
}

func (p *parser) branch(taken bool) Value {
	was := p.skipping
	p.skipping = was || !taken
	v := p.conditional()
	p.skipping = was || p.err != nil
	return v
}

func (p *parser) binary(least int) Value {
	left := p.unary()
	for precedence[p.token] >= least {
		operator := p.token
		p.next()
		if operator == "&&" || operator == "||" {
			left = p.logical(operator, left)
		} else {
			left = p.take(combine(operator, left, p.binary(precedence[operator]+1)))
		}
	}
	return left
}

func (p *parser) logical(operator string, left Value) Value {
	left = p.take(truthOf(left))
	holds, _ := left.Truth()
	decided, was := holds == (operator == "||"), p.skipping
	p.skipping = was || decided
	right := p.take(truthOf(p.binary(precedence[operator] + 1)))
	p.skipping = was || p.err != nil
	if decided {
		return left
	}
	return right
}

func (p *parser) unary() Value {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxNesting:
		p.fail(fmt.Errorf("limit: the expression nests deeper than the limit of %d", maxNesting))
		p.kind, p.token = scanner.EOF, ""
		return Integer(0)
	case p.accept("-"):
		return p.take(combine("-", Integer(0), p.unary()))
	case p.accept("~"):
		return p.take(combine("^", Integer(-1), p.unary()))
	case p.accept("!"):
		return p.take(combine("==", p.take(truthOf(p.unary())), Integer(0)))
	case p.accept("*"):
		return p.take(p.unary().Index(0))
	case p.accept("&"):
		return p.take(addressOf(p.unary()))
	case p.accept("sizeof"):
		return Integer(p.unary().Type.Size)
	case p.token == "(" && castPattern().MatchString(p.source[p.scanner.Offset:]):
		return p.cast()
	}
	v := p.postfix(p.primary())
	if p.fortran && p.token == "*" && p.scanner.Peek() == '*' {
		p.next()
		p.next()
		return p.take(power(v, p.unary()))
	}
	return v
}

// castPattern finds a cast to a pointer, which cannot be read as anything else.
var castPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\(\s*(?:(?:const|struct|class|union)\s+)*([A-Za-z_][\w ]*?)\s*\*\s*\)`)
})

func (p *parser) cast() Value {
	typeName := castPattern().FindStringSubmatch(p.source[p.scanner.Offset:])[1]
	for !p.accept(")") {
		p.next()
	}
	addr, err := p.unary().Int()
	if err != nil || p.skipping {
		return p.take(Value{}, err)
	}
	return p.take(p.names.Cast(typeName, addr))
}

func (p *parser) postfix(v Value) Value {
	for {
		switch {
		case p.accept("["):
			i, err := p.conditional().Int()
			p.expect("]")
			element, outside := v.Index(i)
			v = p.take(element, cmp.Or(err, outside))
		case p.fortran && p.accept("("):
			v = p.subscripts(v)
		case p.accept("."), p.accept("->"):
			name := p.name()
			if !p.fortran && p.accept("(") {
				p.expect(")")
				v = p.take(method(v, name))
			} else {
				v = p.take(v.Member(name))
			}
		case p.token == "(":
			p.fail(errors.New("an expression cannot call the program's functions"))
			return v
		default:
			return v
		}
	}
}

func (p *parser) name() string {
	name := p.token
	if p.kind != scanner.Ident {
		p.fail(errors.New("a name or a number is missing from this expression"))
		return ""
	}
	p.next()
	if p.accept("::") {
		return name + "::" + p.name()
	}
	return name
}

func (p *parser) primary() Value {
	token := p.token
	switch {
	case p.accept("("):
		defer p.expect(")")
		return p.conditional()
	case p.kind == scanner.Int:
		p.next()
		n, err := strconv.ParseUint(token, 0, 64)
		return p.take(Integer(int(n)), err)
	case p.kind == scanner.Float:
		p.next()
		x, err := strconv.ParseFloat(token, 64)
		return p.take(floating(x), err)
	case p.kind == scanner.String:
		p.next()
		text, err := strconv.Unquote(token)
		return p.take(literal(text, p.fortran), err)
	case p.kind == scanner.Char:
		p.next()
		c, _, _, err := strconv.UnquoteChar(token[1:], '\'')
		return p.take(Integer(int(c)), err)
	}
	name := p.name()
	switch {
	case p.skipping, name == "NULL", name == "nullptr", name == "false":
		return Integer(0)
	case name == "true":
		return Integer(1)
	case p.fortran && intrinsics[name] != nil && p.accept("("):
		return p.intrinsic(name)
	}
	return p.take(p.names.Lookup(name))
}

var (
	longType         = &ctype.Type{Kind: ctype.Signed, Name: "long", Size: 8}
	unsignedLongType = &ctype.Type{Kind: ctype.Unsigned, Name: "unsigned long", Size: 8}
	doubleType       = &ctype.Type{Kind: ctype.Real, Name: "double", Size: 8}
	boolType         = &ctype.Type{Kind: ctype.Bool, Name: "bool", Size: 1}
)

func word(t *ctype.Type, bits uint64, m Memory) Value {
	return Of(t, binary.LittleEndian.AppendUint64(nil, bits), m)
}

// Integer returns a constant.
func Integer(n int) Value { return word(longType, uint64(n), nil) }

// PointerTo returns a pointer with some value.
func PointerTo(t *ctype.Type, addr int, m Memory) Value {
	return word(ctype.PointerTo(t), uint64(addr), m)
}

func floating(x float64) Value { return word(doubleType, math.Float64bits(x), nil) }

func boolean(b bool) Value {
	if b {
		return word(boolType, 1, nil)
	}
	return word(boolType, 0, nil)
}

func truthOf(v Value) (Value, error) {
	holds, err := v.Truth()
	return boolean(holds), err
}

func addressOf(v Value) (Value, error) {
	if !v.Addressed {
		return v, errors.New("this value has no address")
	}
	return PointerTo(v.Type, v.Addr, v.memory), nil
}

// method gives what a container's own would.
func method(v Value, name string) (Value, error) {
	elements := v.Contents()
	switch {
	case elements.Type.Kind != ctype.Array:
	case name == "size" || name == "length":
		return Integer(elements.Type.Count), nil
	case name == "empty":
		return boolean(elements.Type.Count == 0), nil
	case name == "data":
		return PointerTo(elements.Type.Elem, elements.Addr, v.memory), nil
	}
	return v, errors.New("an expression cannot call the program's functions")
}

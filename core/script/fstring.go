package script

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"
)

// Starlark has no f-strings, so f"{x:5}" becomes ("%{:5}" % ((x),)) before it is parsed, on the same lines.

// withoutFStrings rewrites source. With an error it returns how many lines precede that.
func withoutFStrings(text string) (rewritten string, line int, err error) {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment)
		case '"', '\'':
			start := len(strings.TrimRightFunc(text[:i], isWordCharacter))
			prefix, quote := strings.ToLower(text[start:i]), quoteAt(text[i:])
			if prefix != "f" && prefix != "fr" && prefix != "rf" {
				i += stringLength(text[i:]) - 1
				continue
			}
			format, args, n, err := readFString(text[i+len(quote):], quote)
			if err != nil {
				return "", strings.Count(text[:i], "\n"), err
			}
			out.WriteString(text[copied:start] + "(" + strings.Trim(prefix, "f") + quote + format + quote + " % (" +
				args + "))")
			copied = i + len(quote) + n
			i = copied - 1
		}
	}
	return out.String() + text[copied:], 0, nil
}

func isWordCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func quoteAt(text string) string {
	if triple := strings.Repeat(text[:1], 3); strings.HasPrefix(text, triple) {
		return triple
	}
	return text[:1]
}

// stringLength is that of the literal that text starts with, or of its line if it is not closed.
func stringLength(text string) int {
	quote := quoteAt(text)
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote), text[i] == '\n' && len(quote) == 1:
			return i + len(quote)
		}
	}
	return len(text)
}

// readFString reads what follows the opening quote, and says how long that is with the closing one.
func readFString(text, quote string) (format, args string, n int, err error) {
	var out strings.Builder
	for n < len(text) && (text[n] != '\n' || len(quote) > 1) {
		switch rest := text[n:]; {
		case strings.HasPrefix(rest, quote):
			return out.String(), args, n + len(quote), nil
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			out.WriteByte(rest[0])
			n += 2
		case rest[0] == '}':
			return "", "", 0, errors.New("this f-string has a } that closes nothing; write }} for the character")
		case rest[0] == '{':
			expression, spec, length, err := readField(rest[1:])
			if err != nil {
				return "", "", 0, err
			}
			if named, echoes := strings.CutSuffix(strings.TrimRight(expression, " "), "="); echoes {
				echo := strings.NewReplacer("%", "%%", `\`, `\\`, `"`, `\"`, `'`, `\'`, "\n", " ").Replace(expression)
				out.WriteString(echo)
				expression, spec = named, cmp.Or(spec, "!r")
			}
			out.WriteString("%{" + spec + "}")
			args, n = args+"("+expression+"),", n+1+length
		case rest[0] == '%':
			out.WriteString("%%")
			n++
		case rest[0] == '\\' && len(rest) > 1 && !strings.Contains("{}%", rest[1:2]):
			out.WriteString(rest[:2])
			n += 2
		default:
			out.WriteByte(rest[0])
			n++
		}
	}
	return "", "", 0, errors.New("an f-string is not closed")
}

// readField reads what follows a {, and says how long that is with its }.
func readField(text string) (expression, spec string, n int, err error) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\'':
			i += stringLength(text[i:]) - 1
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		case depth == 0 && (c == '}' || c == ':' || c == '!' && !strings.HasPrefix(text[i:], "!=")):
			spec, _, closed := strings.Cut(text[i:], "}")
			switch {
			case !closed:
				return "", "", 0, errors.New("this f-string has a { that is not closed")
			case strings.TrimSpace(text[:i]) == "":
				return "", "", 0, errors.New("this f-string has nothing between { and }")
			case strings.Contains(spec, "{"):
				return "", "", 0, errors.New(`a format cannot have a field inside; write f"%{width}d" % x`)
			case !specPattern().MatchString(spec):
				return "", "", 0, fmt.Errorf("%s is not a format that an f-string has; they are like :>8.2f", spec)
			}
			expression, _, err = withoutFStrings(text[:i])
			return expression, spec, i + len(spec) + 1, err
		}
	}
	return "", "", 0, errors.New("this f-string has a { that is not closed; write {{ for the character")
}

var specPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:!(?P<conversion>[rs]))?(?::(?:(?P<fill>[^{"'\\])?(?P<align>[<>^]))?` +
		`(?P<flags>[-+ ]?#?0?)(?P<width>\d{0,4})(?P<grouping>[,_]?)` +
		`(?P<precision>\.\d{1,4})?(?P<verb>[bcdeEfFgGosxX%]?))?$`)
})

// formatField writes a value as Python's f-strings do.
func formatField(spec string, v Value) (text string, err error) {
	if spec == "" {
		return Text(v), nil
	}
	match := specPattern().FindStringSubmatch(spec)
	if match == nil {
		return "", fmt.Errorf("%s is not a format", spec)
	}
	part := func(name string) string { return match[specPattern().SubexpIndex(name)] }
	if part("conversion") == "r" {
		v = starlark.String(v.String())
	}
	_, isNumber := starlark.AsFloat(v)
	flags, verb, suffix := strings.Trim(part("flags"), "-"), part("verb"), ""
	if _, whole := v.(starlark.Int); verb == "" && whole {
		verb = "d"
	} else if verb == "" && isNumber && part("precision") != "" {
		verb = "g"
	}
	if x, _ := starlark.AsFloat(v); verb == "%" && isNumber {
		v, verb, suffix = starlark.Float(100*x), "f", "%"
	}
	if strings.HasSuffix(flags, "0") {
		flags += part("width")
	}
	text, err = convert(flags+part("precision"), cmp.Or(verb, "s")[0], v)
	if _, isFloat := v.(starlark.Float); isFloat && verb == "" && strings.HasPrefix(flags, "+") && text[0] != '-' {
		text = "+" + text
	}
	text = grouped(text, part("grouping")) + suffix
	width, _ := strconv.Atoi(part("width")) // none is 0
	spare, fill := max(0, width-utf8.RuneCountInString(text)), cmp.Or(part("fill"), " ")
	before := map[string]int{">": spare, "^": spare / 2}[part("align")]
	if part("align") == "" && isNumber {
		before = spare
	}
	return strings.Repeat(fill, before) + text + strings.Repeat(fill, spare-before), err
}

// grouped separates the thousands of a number.
func grouped(number, separator string) string {
	const digits = "0123456789"
	start := max(0, strings.IndexAny(number, digits))
	end := len(number) - len(strings.TrimLeft(number[start:], digits))
	for i := end - 3; i > start; i -= 3 {
		number = number[:i] + separator + number[i:]
	}
	return number
}

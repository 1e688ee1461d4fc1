package script

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

// Text writes a value as print does.
func Text(v Value) string {
	if s, ok := v.(starlark.String); ok {
		return string(s)
	}
	return v.String()
}

// maxWidth limits a field's width and precision.
const maxWidth = 10000

// percent is Python's % on a string, with the flags, widths and precisions that Starlark lacks.
func percent(format string, operand Value) (Value, error) {
	args, ok := operand.(starlark.Tuple)
	if !ok {
		args = starlark.Tuple{operand}
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(format, "%")
		out.WriteString(before)
		if !found {
			break
		}
		if spec, after, closed := strings.Cut(rest, "}"); closed && strings.HasPrefix(rest, "{") && len(args) > 0 {
			text, err := formatField(spec[1:], args[0])
			if err != nil {
				return nil, err
			}
			out.WriteString(text)
			format, args = after, args[1:]
			continue
		}
		if key, after, named := strings.Cut(rest, ")"); named && strings.HasPrefix(rest, "(") {
			dict, ok := operand.(*starlark.Dict)
			if !ok {
				return nil, errors.New("a format with names needs a dict")
			}
			v, found, _ := dict.Get(starlark.String(key[1:]))
			if !found {
				return nil, fmt.Errorf("the dict has no key %q", key[1:])
			}
			args, rest = starlark.Tuple{v}, after
		}
		verbs := strings.TrimLeft(rest, "-+ #0123456789.")
		spec := rest[:len(rest)-len(verbs)]
		verbs = strings.TrimLeft(verbs, "lh")
		if verbs == "" {
			return nil, errors.New("the format ends after a %")
		}
		format = verbs[1:]
		if verbs[0] == '%' {
			out.WriteByte('%')
			continue
		}
		if len(args) == 0 {
			return nil, errors.New("not enough arguments for the format")
		}
		text, err := convert(spec, verbs[0], args[0])
		if err != nil {
			return nil, err
		}
		out.WriteString(text)
		args = args[1:]
	}
	if _, named := operand.(*starlark.Dict); len(args) > 0 && !named {
		return nil, errors.New("too many arguments for the format")
	}
	return starlark.String(out.String()), nil
}

func convert(spec string, verb byte, v Value) (string, error) {
	for digits := range strings.SplitSeq(strings.TrimLeft(spec, "-+ #0"), ".") {
		if n, err := strconv.Atoi(digits); digits != "" && (err != nil || n > maxWidth) {
			return "", fmt.Errorf("%%%s%c is not a format, or is wider than %d", spec, verb, maxWidth)
		}
	}
	number := v
	if b, ok := v.(starlark.Bool); ok {
		number = starlark.MakeInt(boolInt(bool(b)))
	}
	switch verb {
	case 's':
		return fmt.Sprintf("%"+spec+"s", Text(v)), nil
	case 'r':
		return fmt.Sprintf("%"+spec+"s", v.String()), nil
	case 'c':
		if n, err := starlark.AsInt32(v); err == nil {
			v = starlark.String(rune(n))
		}
		return convert(spec, 's', v)
	case 'd', 'i', 'u', 'x', 'X', 'o', 'b':
		if n, err := starlark.NumberToInt(number); err == nil {
			return fmt.Sprintf("%"+spec+strings.NewReplacer("i", "d", "u", "d").Replace(string(verb)), n.BigInt()), nil
		}
	case 'e', 'E', 'f', 'F', 'g', 'G':
		if !strings.Contains(spec, ".") {
			spec += ".6"
		}
		if x, ok := starlark.AsFloat(number); ok {
			return fmt.Sprintf("%"+spec+string(verb), x), nil
		}
	default:
		return "", fmt.Errorf("%%%c is not a format", verb)
	}
	return "", fmt.Errorf("%%%c needs a number, not %s", verb, describe(v))
}

func boolInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

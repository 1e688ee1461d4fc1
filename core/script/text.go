package script

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/event"
)

// Starlark cannot be stopped while it makes a string, so this file measures one first.

// yardstick measures the text of values.
type yardstick struct {
	bytes int
	path  []Value // the lists and dicts that are open; Starlark writes one inside itself as [...]
}

// printable checks that values can be written out within the limits.
func printable(values ...Value) error {
	var y yardstick
	return y.measure(starlark.Tuple(values), 0)
}

// walkable checks that a value can be walked to its leaves, as hashing and copying do.
func walkable(v Value) error {
	if printable(v) != nil {
		return limit("a value nests deeper than the limit of %s, or has more than %s parts",
			event.Number(maxValueDepth), event.Number(maxItems))
	}
	return nil
}

func (y *yardstick) measure(v Value, depth int) error {
	const perItem = maxText / maxItems
	if depth > maxValueDepth {
		return limit("a value to be written nests deeper than the limit of %s", event.Number(maxValueDepth))
	}
	y.bytes += perItem
	if y.bytes > maxText {
		return errLongText()
	}
	var items starlark.Tuple
	switch v := v.(type) {
	case starlark.String:
		y.bytes += len(v)
	case starlark.Tuple:
		items = v
	case *starlark.List, *starlark.Dict, *starlark.Set:
		if slices.Contains(y.path, v) {
			return nil
		}
		y.path = append(y.path, v)
		defer func() { y.path = y.path[:len(y.path)-1] }()
		items = slices.Collect(starlark.Elements(v.(starlark.Iterable)))
		if dict, ok := v.(*starlark.Dict); ok {
			for _, item := range dict.Entries() {
				items = append(items, item)
			}
		}
	}
	for _, item := range items {
		if err := y.measure(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func errLongText() error {
	return limit("a string would pass the limit of %s items", event.Number(maxText))
}

// textMethods are the methods of a string whose result can be far longer than their arguments.
var textMethods = []string{"join", "replace", "format", "split", "rsplit", "splitlines"}

// Attr implements starlark.HasAttrs, for the receiver of such a method.
func (o operand) Attr(name string) (Value, error) {
	receiver, ok := o.Value.(starlark.HasAttrs)
	if !ok {
		return nil, nil
	}
	method, err := receiver.Attr(name)
	text, isText := o.Value.(starlark.String)
	if !isText || method == nil {
		return method, err
	}
	return starlark.NewBuiltin(name,
		func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
			times, each := 0, 0
			if name == "join" && len(args) == 1 {
				times, each = starlark.Len(args[0]), len(text)
			} else if name == "replace" && len(args) == 2 {
				old, _ := starlark.AsString(args[0])
				times, each = strings.Count(string(text), old), starlark.Len(args[1])
			}
			if each > 0 && times > maxText/each {
				return nil, errLongText()
			}
			size := times * each
			if strings.Contains(name, "split") {
				size = 3 * itemBytes * pieces(string(text), name, args)
			}
			if err := o.rank.Local().Budget.Afford(size); err != nil {
				return nil, err
			}
			if err := printable(args...); err != nil {
				return nil, err
			}
			return method.(starlark.Callable).CallInternal(t, args, kwargs)
		}), nil
}

// AttrNames implements starlark.HasAttrs.
func (operand) AttrNames() []string { return nil }

// pieces is at least how many strings a method that splits will make.
func pieces(text, method string, args starlark.Tuple) (n int) {
	separators := []string{"\n", " ", "\t"}
	if method == "splitlines" {
		separators = separators[:1]
	} else if len(args) > 0 && args[0] != starlark.None {
		separators = []string{Text(args[0])}
	}
	for _, separator := range separators {
		n += strings.Count(text, separator)
	}
	return n + 1
}

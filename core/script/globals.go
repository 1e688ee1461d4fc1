package script

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/errs"
)

// opaque gives a value the methods that say nothing.
type opaque struct{}

func (opaque) Freeze()              {}
func (opaque) Truth() starlark.Bool { return true }
func (opaque) Hash() (uint32, error) {
	return 0, fmt.Errorf("this value cannot be a key")
}

func (m *Machine) slot(name string) int {
	slot, ok := m.slots[name]
	if !ok {
		slot, m.slots[name] = len(m.names), len(m.names)
		m.names, m.builtins = append(m.names, name), append(m.builtins, builtin(name))
	}
	return slot
}

// globals is one rank's variables of one module.
type globals struct {
	opaque
	rank   *Rank
	values []Value // by slot
}

func (*globals) String() string { return "<globals>" }
func (*globals) Type() string   { return "globals" }

func slotNumber(key Value) int {
	i, _ := key.(starlark.Int)
	n, _ := i.Int64()
	return int(n)
}

// Get implements starlark.Mapping. A negative key is the start of a statement.
func (g *globals) Get(key Value) (Value, bool, error) {
	slot, r := slotNumber(key), g.rank
	switch {
	case slot < 0:
		statement := &r.m.statements[-1-slot]
		r.MoveTo(statement.site)
		r.Statement(statement.opens)
		return starlark.None, true, nil
	case slot < len(g.values) && g.values[slot] != nil:
		return g.values[slot], true, nil
	case r.m.builtins[slot] != nil:
		return r.m.builtins[slot], true, nil
	}
	name := r.m.names[slot]
	if own := perRank[name]; own != nil {
		g.set(slot, own(r))
		return g.values[slot], true, nil
	}
	if slices.Contains(table.Unsupported(), name) {
		return nil, false, errs.Lacks(name)
	}
	e := errs.New(0, errs.ScriptError, "%s is not defined", name)
	if near := errs.Nearest(name, slices.Concat(g.names(), r.m.kept, Names())); near != "" {
		e.Fix = "did you mean " + near + "?"
	}
	if fix := absent[name]; fix != "" {
		e.Fix = fix
	}
	return nil, false, e
}

func (g *globals) set(slot int, v Value) {
	if slot >= len(g.values) {
		size := len(g.rank.m.names)
		if slot < len(perRank) { // a Whole keeps no others here
			size = len(perRank)
		}
		g.values = slices.Concat(g.values, make([]Value, size-len(g.values)))
	}
	g.values[slot] = v
}

// SetKey implements starlark.HasSetKey. A negative key only labels the value.
func (g *globals) SetKey(key, v Value) error {
	if l := g.rank.thread.look; l != nil {
		return l.refuse("an assignment")
	}
	slot := slotNumber(key)
	label(v, g.rank.m.names[max(slot, -1-slot)])
	if slot >= 0 {
		g.set(slot, v)
	}
	return nil
}

// Binary implements the guards that the rewriter inserts.
func (g *globals) Binary(op syntax.Token, v Value, _ starlark.Side) (Value, error) {
	return g.rank.guarded(op, v)
}

func (g *globals) names() (names []string) {
	for slot, v := range g.values {
		if v != nil {
			names = append(names, g.rank.m.names[slot])
		}
	}
	return names
}

// Variable is a name and its value.
type Variable struct {
	Name  string
	Value Value
}

// Globals lists the variables that the program has set, by name.
func (r *Rank) Globals() (all []Variable) {
	for _, name := range slices.Sorted(slices.Values(r.globals.names())) {
		if perRank[name] == nil {
			all = append(all, Variable{name, r.globals.values[r.m.slots[name]]})
		}
	}
	return all
}

// load runs a module once on this rank, and returns one of its globals.
func load(r *Rank, args starlark.Tuple, _ []starlark.Tuple) (Value, error) {
	path, _ := starlark.AsString(args[0])
	name, _ := starlark.AsString(args[1])
	if r.m.ReadFile == nil {
		return nil, fmt.Errorf("load is not available here")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.here().site.File), path)
	}
	g, seen := r.modules[path]
	if seen && g == nil {
		return nil, fmt.Errorf("%s loads itself, through a cycle", path)
	}
	if !seen {
		unit, err := r.m.module(path)
		if err != nil {
			return nil, err
		}
		if r.modules == nil {
			r.modules = map[string]*globals{}
		}
		g, r.modules[path] = &globals{rank: r}, nil
		if err := r.run(unit, g, nil); err != nil {
			delete(r.modules, path)
			return nil, err
		}
		r.modules[path] = g
	}
	if !slices.Contains(g.names(), name) {
		e := errs.New(0, errs.ScriptError, "%s does not define %s", path, name)
		if near := errs.Nearest(name, g.names()); near != "" {
			e.Fix = "did you mean " + near + "?"
		}
		return nil, e
	}
	return g.values[r.m.slots[name]], nil
}

func (m *Machine) module(path string) (*Unit, error) {
	if m.modules[path] == nil {
		data, err := m.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("load: %w", err)
		}
		unit, err := m.Compile(path, 1, Decode(data), File)
		if bad, ok := err.(SourceError); ok { //nolint:errorlint // Compile returns it unwrapped
			return nil, fmt.Errorf("%s: %w", bad.Site, bad)
		}
		m.modules[path] = unit
	}
	return m.modules[path], nil
}

// Names lists all the names that a program starts with.
func Names() []string {
	names := slices.Concat(slices.Collect(maps.Keys(perRank)), slices.Collect(maps.Keys(natives())),
		starlark.Universe.Keys(), mpiNames())
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "$") })
	slices.Sort(names)
	return slices.Compact(names)
}

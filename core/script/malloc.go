package script

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// block is what malloc returns.
type block struct {
	opaque
	mem.Block
	rank  *Rank
	value Value
}

// Heap implements mpi.Pointer.
func (b *block) Heap() *mem.Block { return &b.Block }

func (b *block) String() string        { return b.Block.String() }
func (*block) Type() string            { return "block" }
func (b *block) Hash() (uint32, error) { return uint32(b.ID), nil }
func (*block) AttrNames() []string     { return []string{"value"} }

func (b *block) Attr(name string) (Value, error) {
	switch {
	case name != "value":
		return nil, nil
	case b.Freed != nil:
		return nil, b.rank.stale(&b.Block)
	}
	return b.value, nil
}

func (b *block) SetField(name string, v Value) error {
	switch {
	case name != "value":
		return starlark.NoSuchAttrError("a block has only .value")
	case b.Freed != nil:
		return b.rank.stale(&b.Block)
	}
	err := b.rank.mayStore(&b.Block)
	if err == nil {
		b.value = v
	}
	return err
}

// clone copies lists, dicts and sets, however nested, and nothing else.
func clone(v Value, seen map[Value]Value) Value {
	switch v := v.(type) {
	case starlark.Tuple:
		twin := slices.Clone(v)
		for i := range twin {
			twin[i] = clone(twin[i], seen)
		}
		return twin
	case *starlark.List:
		if seen[v] == nil {
			twin := starlark.NewList(nil)
			seen[v] = twin
			for item := range v.Elements() {
				_ = twin.Append(clone(item, seen)) // it is not frozen
			}
		}
		return seen[v]
	case *starlark.Dict:
		if seen[v] == nil {
			twin := starlark.NewDict(v.Len())
			seen[v] = twin
			for key, item := range v.Entries() {
				_ = twin.SetKey(key, clone(item, seen)) // the key has been hashed before
			}
		}
		return seen[v]
	case *starlark.Set:
		twin := starlark.NewSet(v.Len())
		for item := range v.Elements() {
			_ = twin.Insert(item) // likewise
		}
		return twin
	}
	return v
}

func malloc(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var v Value
	if err := starlark.UnpackPositionalArgs("malloc", args, kwargs, 1, &v); err != nil {
		return nil, err
	}
	if err := walkable(v); err != nil {
		return nil, err
	}
	b := &block{rank: r, value: clone(v, map[Value]Value{})}
	b.Made, b.Call, b.Contents = r.here().site, "malloc", func() string { return b.value.String() }
	r.Track(&b.Block)
	r.owns(&b.Block, b)
	return b, nil
}

func free(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var v Value
	if err := starlark.UnpackPositionalArgs("free", args, kwargs, 1, &v); err != nil || v == starlark.None {
		return starlark.None, err
	}
	b, ok := v.(*block)
	if !ok {
		return nil, fmt.Errorf("free: got %s; expected a block from malloc", describe(v))
	}
	if l := r.thread.look; l != nil {
		return nil, l.refuse("free")
	}
	r.here()
	r.Forget(&b.Block)
	return starlark.None, nil
}

func managedKeyval(r *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var kind, duplication string
	var holds Value
	if err := starlark.UnpackArgs("managed_keyval", args, kwargs, "kind", &kind, "holds", &holds, "duplication",
		&duplication); err != nil {
		return nil, err
	}
	sort, how := slices.Index([]string{"comm", "type", "win"}, kind),
		slices.Index([]string{"none", "shallow", "deep"}, duplication)
	if sort < 0 || how < 0 {
		return nil, errors.New(`managed_keyval: kind must be "comm", "type" or "win", ` +
			`and duplication "none", "shallow" or "deep"`)
	}
	m := &mpi.Manager{Duplication: mpi.Duplication(how)}
	if holds == starlark.String("object") {
		manageObjects(m)
	} else if c, err := cellOf("managed_keyval", holds); err == nil {
		r.manageCells(m, c)
	} else {
		return nil, fmt.Errorf(`%w, or "object"`, err)
	}
	at := r.here()
	r.Invoke(&mpi.Invocation{Catching: r.catching})
	k, err := r.Rank().ManagedKeyval(event.Sort(sort), m)
	if err != nil {
		return nil, err
	}
	if len(at.targets) == 1 {
		label(wrap(k), at.targets[0])
	}
	return wrap(k), nil
}

func manageObjects(m *mpi.Manager) {
	m.Load = func(stored any) any { return stored }
	m.Clone = func(stored any) any { return clone(value(stored), map[Value]Value{}) }
	m.Store = func(v any) (any, error) {
		switch v.(type) {
		case *starlark.List, *starlark.Dict:
			return v, walkable(value(v))
		}
		return nil, fmt.Errorf("got %s; expected a list or a dict", describe(value(v)))
	}
}

func (r *Rank) manageCells(m *mpi.Manager, c cell) {
	storage := func(data []byte) *Buffer {
		return &Buffer{rank: r, block: &mem.Block{Size: len(data), Data: data}, end: len(data), cell: c}
	}
	m.Size = c.size()
	m.Store = func(v any) (any, error) {
		b := storage(make([]byte, c.size()))
		return b, c.store(b, value(v))
	}
	m.Load = func(stored any) any {
		b, _ := stored.(*Buffer)
		return b.Index(0)
	}
	m.Clone = func(stored any) any {
		b, _ := stored.(*Buffer)
		return storage(slices.Clone(b.block.Data))
	}
}

// Inside implements mpi.Container.
func (b *block) Inside() (handles []mpi.Handle, blocks []mpi.Pointer) {
	const most = 1 << 10 // values that are looked at
	queue := []Value{b.value}
	for seen := 0; len(queue) > 0 && seen < most; queue, seen = queue[1:], seen+1 {
		switch v := queue[0].(type) {
		case handle:
			own, _ := v.Inside()
			handles = append(handles, own...)
		case *block:
			blocks = append(blocks, v)
		case *starlark.Dict:
			for _, item := range v.Entries() {
				queue = append(queue, item)
			}
		case *starlark.List:
			queue = slices.AppendSeq(queue, v.Elements())
		case starlark.Tuple:
			queue = append(queue, v...)
		}
	}
	return handles, blocks
}

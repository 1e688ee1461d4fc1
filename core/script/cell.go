package script

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// cell is what a buffer's elements are: a predefined type or a cstruct.
type cell interface {
	size() int
	layout() *datatype.Type
	declared() *ctype.Type
	load(at *Buffer) (Value, error)
	store(at *Buffer, v Value) error
}

func cellOf(caller string, v Value) (cell, error) {
	if s, ok := v.(*Struct); ok {
		return s, nil
	}
	t, ok := Handle(v).(*mpi.Type)
	switch {
	case !ok || !t.Ref().Live() || t.Layout().Combiner == datatype.Named && t.Layout().Size == 0:
		return nil, fmt.Errorf("%s: got %s; expected a datatype such as MPI_INT, or a cstruct", caller, describe(v))
	case t.Layout().Base == nil:
		return scalar{datatype.Byte}, nil
	}
	return scalar{t.Layout().Base}, nil
}

type scalar struct{ t *datatype.Type }

func (s scalar) size() int              { return s.t.Extent() }
func (s scalar) layout() *datatype.Type { return s.t }

func (s scalar) declared() *ctype.Type { return scalarTypes()[s.t] }

var scalarTypes = sync.OnceValue(func() map[*datatype.Type]*ctype.Type {
	all := map[*datatype.Type]*ctype.Type{}
	for _, t := range datatype.Predefined {
		all[t] = ctype.Of(t)
	}
	return all
})

func (s scalar) load(at *Buffer) (Value, error) {
	data, err := at.bytes(s.t.TrueUB, event.Load)
	if err != nil {
		return nil, err
	}
	return decode(s.t, data), nil
}

func (s scalar) store(at *Buffer, v Value) error {
	var scratch [32]byte
	if err := encode(s.t, scratch[:s.t.TrueUB], v); err != nil {
		return err
	}
	data, err := at.bytes(s.t.TrueUB, event.Store)
	copy(data, scratch[:])
	return err
}

func decode(t *datatype.Type, b []byte) Value {
	switch {
	case t.Category == datatype.Logical && t.Repr != datatype.Opaque:
		return starlark.Bool(t.Int(b) != 0)
	case t.Repr == datatype.Signed:
		return starlark.MakeInt64(t.Int(b))
	case t.Repr == datatype.Unsigned:
		return starlark.MakeUint64(uint64(t.Int(b)))
	case t.Repr == datatype.Real:
		return starlark.Float(t.Real(b[:t.Size]))
	case t.Repr == datatype.Complex:
		return starlark.Tuple{
			starlark.Float(t.Real(b[:t.Size/2])), starlark.Float(t.Real(b[t.Size/2 : t.Size])),
		}
	case t.Repr == datatype.Pair:
		value, index, offset := t.Members()
		return starlark.Tuple{decode(value, b), decode(index, b[offset:])}
	}
	return starlark.Bytes(b[:t.Size])
}

func encode(t *datatype.Type, b []byte, v Value) error {
	pair, _ := v.(starlark.Indexable)
	isPair := pair != nil && pair.Len() == 2
	switch t.Repr {
	case datatype.Signed, datatype.Unsigned:
		if n, ok := bitsOf(t, v); ok {
			t.SetInt(b, n)
			return nil
		}
	case datatype.Real:
		if x, ok := starlark.AsFloat(v); ok {
			t.SetReal(b[:t.Size], x)
			return nil
		}
	case datatype.Complex:
		if !isPair {
			pair = starlark.Tuple{v, starlark.Float(0)}
		}
		re, reOK := starlark.AsFloat(pair.Index(0))
		if im, imOK := starlark.AsFloat(pair.Index(1)); reOK && imOK {
			t.SetReal(b[:t.Size/2], re)
			t.SetReal(b[t.Size/2:t.Size], im)
			return nil
		}
	case datatype.Pair:
		if value, index, offset := t.Members(); isPair && encode(value, b, pair.Index(0)) == nil {
			return encode(index, b[offset:], pair.Index(1))
		}
	case datatype.Opaque:
		if data, ok := v.(starlark.Bytes); ok && len(data) == t.Size {
			copy(b, data)
			return nil
		}
	}
	return fmt.Errorf("%s does not fit in an element of %s", describe(v), t.Name)
}

// bitsOf returns a value as an integer type holds it, if it fits. A character's type takes either sign.
func bitsOf(t *datatype.Type, v Value) (int64, bool) {
	switch v := v.(type) {
	case starlark.Bool:
		return int64(boolInt(bool(v))), true
	case starlark.String:
		runes := []rune(string(v))
		if len(runes) == 1 && (t.Size == 1 || t.Category == datatype.Text) {
			return bitsOf(t, starlark.MakeInt(int(runes[0])))
		}
	case starlark.Int:
		spare := 64 - 8*t.Size
		if u, ok := v.Uint64(); ok && (t.Repr == datatype.Unsigned || t.Category == datatype.Text) {
			return int64(u), u <= math.MaxUint64>>spare
		}
		n, ok := v.Int64()
		return n, ok && t.Repr == datatype.Signed && n<<spare>>spare == n
	}
	return 0, false
}

// Struct is a C struct's layout.
type Struct struct {
	opaque
	name   string
	fields []structField
	whole  *datatype.Type
	inC    *ctype.Type // once a buffer has been made of it
}

type structField struct {
	name          string
	cell          cell
	offset, count int
	array         bool
}

func newStruct(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	if len(args) > 0 || len(kwargs) == 0 {
		return nil, fmt.Errorf("cstruct: name each field, as in cstruct(id=MPI_CHAR, pos=(MPI_DOUBLE, 3))")
	}
	s, end := &Struct{}, 0
	var counts, offsets []int
	var types []*datatype.Type
	for _, pair := range kwargs {
		f, of := structField{name: Text(pair[0]), count: 1}, pair[1]
		if shape, ok := of.(starlark.Tuple); ok && len(shape) == 2 {
			f.count, _ = integer(shape[1])
			of, f.array = shape[0], true
		}
		var err error
		f.cell, err = cellOf("cstruct: field "+f.name, of)
		if err != nil {
			return nil, err
		}
		if t, ok := Handle(of).(*mpi.Type); ok && t.Layout() != f.cell.layout() {
			return nil, fmt.Errorf("cstruct: field %s is a derived type; expected a predefined one, or a cstruct",
				f.name)
		}
		if f.count < 1 || f.count > (mem.MaxBlock-end)/f.cell.size() {
			return nil, fmt.Errorf("cstruct: field %s needs a length of 1 or more, and the struct at most 1 GiB",
				f.name)
		}
		align := f.cell.layout().Align
		f.offset = (end + align - 1) / align * align
		end, s.fields = f.offset+f.count*f.cell.size(), append(s.fields, f)
		counts, offsets, types = append(counts, f.count), append(offsets, f.offset), append(types, f.cell.layout())
	}
	var err error
	s.whole, err = datatype.KeepPadding.Indexed(datatype.Struct, len(types), counts, offsets, types...)
	if err == nil {
		s.whole.Fields = s.names()
	}
	return s, err
}

// Layout returns the struct as a datatype would describe it.
func (s *Struct) Layout() *datatype.Type { return s.whole }

func (s *Struct) size() int              { return s.whole.Extent() }
func (s *Struct) layout() *datatype.Type { return s.whole }

// Type implements starlark.Value.
func (*Struct) Type() string { return "cstruct" }

func (s *Struct) declared() *ctype.Type {
	if s.inC != nil {
		return s.inC
	}
	s.inC = &ctype.Type{Kind: ctype.Struct, Name: cmp.Or(s.name, "a cstruct"), Size: s.size()}
	for _, f := range s.fields {
		t := f.cell.declared()
		if f.array {
			t = ctype.ArrayOf(t, f.count)
		}
		s.inC.Fields = append(s.inC.Fields, ctype.Field{Name: f.name, Offset: f.offset, Type: t})
	}
	return s.inC
}

func cellName(c cell) string {
	if s, ok := c.(*Struct); ok {
		return s.String()
	}
	return c.layout().Name
}

func (s *Struct) String() string {
	var fields []string
	for _, f := range s.fields {
		if f.array {
			fields = append(fields, fmt.Sprintf("%s=(%s, %d)", f.name, cellName(f.cell), f.count))
		} else {
			fields = append(fields, f.name+"="+cellName(f.cell))
		}
	}
	return "cstruct(" + strings.Join(fields, ", ") + ")"
}

// constructor writes the call that makes the matching datatype.
func (s *Struct) constructor() string {
	var counts, offsets, types []string
	for _, f := range s.fields {
		name := f.cell.layout().Name
		if inner, ok := f.cell.(*Struct); ok {
			name = inner.constructor()
		}
		counts, offsets, types = append(counts, fmt.Sprint(f.count)), append(offsets, fmt.Sprint(f.offset)),
			append(types, name)
	}
	return fmt.Sprintf("MPI_Type_create_struct(%d, [%s], [%s], [%s])", len(types), strings.Join(counts, ", "),
		strings.Join(offsets, ", "), strings.Join(types, ", "))
}

func (s *Struct) names() (names []string) {
	for _, f := range s.fields {
		names = append(names, f.name)
	}
	return names
}

func (s *Struct) field(name string) (structField, error) {
	if i := slices.Index(s.names(), name); i >= 0 {
		return s.fields[i], nil
	}
	return structField{}, fmt.Errorf("the struct has no field %s, only %s", name, strings.Join(s.names(), ", "))
}

func (s *Struct) load(at *Buffer) (Value, error) { return &record{s: s, at: *at}, nil }

func (s *Struct) store(at *Buffer, v Value) error {
	into := &record{s: s, at: *at}
	switch from := v.(type) {
	case *starlark.Dict:
		for name, item := range from.Entries() {
			if err := into.SetField(Text(name), item); err != nil {
				return err
			}
		}
		return nil
	case *record:
		if from.s.String() != s.String() {
			break
		}
		source, err := from.at.bytes(s.size(), event.Load)
		if err != nil {
			return err
		}
		data, err := at.bytes(s.size(), event.Store)
		copy(data, source)
		return err
	}
	return fmt.Errorf("%s is not a value of this struct; expected a dict of its fields", describe(v))
}

// record is one struct in memory.
type record struct {
	opaque
	s  *Struct
	at Buffer
}

func (*record) Type() string { return "record" }

func (r *record) String() string {
	var fields []string
	for _, name := range r.s.names() {
		if v, err := r.Attr(name); err == nil {
			fields = append(fields, fmt.Sprintf("%q: %s", name, v))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// CompareSameType compares the fields.
func (r *record) CompareSameType(op syntax.Token, y Value, _ int) (bool, error) {
	return equality(op, r, r.String() == y.String())
}

func (r *record) member(name string) (*Buffer, structField, error) {
	f, err := r.s.field(name)
	if err != nil {
		return nil, f, err
	}
	at := r.at
	at.offset, at.cell = at.offset+f.offset, f.cell
	at.end = at.offset + f.count*f.cell.size()
	return &at, f, nil
}

// AttrNames implements starlark.HasAttrs.
func (r *record) AttrNames() []string { return r.s.names() }

// Attr implements starlark.HasAttrs.
func (r *record) Attr(name string) (Value, error) {
	at, f, err := r.member(name)
	if err != nil || f.array {
		return at, err
	}
	return f.cell.load(at)
}

// SetField implements starlark.HasSetField.
func (r *record) SetField(name string, v Value) error {
	at, f, err := r.member(name)
	if err != nil {
		return err
	}
	if !f.array {
		return f.cell.store(at, v)
	}
	if text, ok := v.(starlark.String); ok {
		v = listOf([]byte(text), func(c byte) Value { return starlark.MakeInt(int(c)) })
	}
	if values, ok := v.(starlark.Iterable); ok {
		return at.fill(values)
	}
	return fmt.Errorf("field %s is an array; expected a list, not %s", name, describe(v))
}

func sizeOf(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var v Value
	if err := starlark.UnpackPositionalArgs("sizeof", args, kwargs, 1, &v); err != nil {
		return nil, err
	}
	if b, ok := v.(*Buffer); ok {
		return starlark.MakeInt(b.end - b.offset), nil
	}
	c, err := cellOf("sizeof", v)
	if err != nil {
		return nil, err
	}
	if t, ok := Handle(v).(*mpi.Type); ok && t.Layout() != c.layout() {
		return nil, fmt.Errorf("sizeof: a derived type has a size and an extent; " +
			"ask MPI_Type_size or MPI_Type_get_extent")
	}
	return starlark.MakeInt(c.size()), nil
}

func offsetOf(_ *Rank, args starlark.Tuple, kwargs []starlark.Tuple) (Value, error) {
	var s *Struct
	var name string
	if err := starlark.UnpackPositionalArgs("offsetof", args, kwargs, 2, &s, &name); err != nil {
		return nil, err
	}
	f, err := s.field(name)
	return starlark.MakeInt(f.offset), err
}

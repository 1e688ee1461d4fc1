package replay

import (
	"encoding/binary"
	"slices"
)

// stream is a list of varints.
type stream []byte

// coder goes along a stream, and either writes it or reads it. So a format is stated once, for both.
// Without a stream it reads zeros.
type coder struct {
	recording *Recording
	stream    *stream
	writing   bool
	at        int
	last      int // address
}

func (c *coder) int(v *int) {
	switch {
	case c.stream == nil:
		*v = 0
	case !c.writing:
		n, size := binary.Varint((*c.stream)[c.at:])
		if size <= 0 {
			panic("a replay has gone past the end of its recording")
		}
		*v, c.at = int(n), c.at+size
	case !c.recording.full:
		before := len(*c.stream)
		*c.stream = binary.AppendVarint(*c.stream, int64(*v))
		c.grown(len(*c.stream) - before)
	}
}

func (c *coder) grown(by int) {
	c.recording.size += by
	if c.recording.size > maxRecording {
		c.recording.giveUp()
	}
}

func small[T ~uint8 | ~uint64](c *coder, v *T) {
	n := int(*v)
	c.int(&n)
	*v = T(n)
}

func (c *coder) bool(v *bool) {
	n := Flag(*v)
	c.int(&n)
	*v = n != 0
}

// address is shorter than int where it is near the last.
func (c *coder) address(v *int) {
	distance := *v - c.last
	c.int(&distance)
	c.last += distance
	*v = c.last
}

// bytes reads a part of the stream itself.
func (c *coder) bytes(v *[]byte) {
	n := len(*v)
	c.int(&n)
	switch {
	case c.stream == nil:
		*v = nil
	case !c.writing:
		*v, c.at = (*c.stream)[c.at:c.at+n], c.at+n
	case !c.recording.full:
		*c.stream = append(*c.stream, *v...)
		c.grown(n)
	}
}

func (c *coder) string(v *string) {
	data := []byte(*v)
	c.bytes(&data)
	*v = string(data)
}

// each codes a slice. It reads into a new one.
func each[T any](c *coder, items *[]T, code func(*T)) {
	n := len(*items)
	c.int(&n)
	if !c.writing {
		*items = slices.Grow([]T(nil), n)[:n]
	}
	for i := range *items {
		code(&(*items)[i])
	}
}

// list has values that streams refer to, each once.
type list[T comparable] struct {
	items  []T
	places map[T]int // from 1, since 0 stands for the zero value
}

func (l *list[T]) place(item T) int {
	var zero T
	if item == zero {
		return 0
	}
	if l.places == nil {
		l.places = map[T]int{}
	}
	if l.places[item] == 0 {
		l.items = append(l.items, item)
		l.places[item] = len(l.items)
	}
	return l.places[item]
}

// listed codes a value as its place in a list.
func listed[T comparable](c *coder, l *list[T], item *T) {
	var place int
	if c.writing && !c.recording.full {
		place = l.place(*item)
	}
	c.int(&place)
	switch {
	case c.writing:
	case place == 0:
		*item = *new(T)
	default:
		*item = l.items[place-1]
	}
}

package datatype

import "sort"

// A type's signature is the sequence of its basic elements, which may be too long to list.
// It is kept as a unit that the sequence repeats, and compared without being spelt out.

// unit is one basic element, or some runs of smaller units. Only a struct makes a new one.
type unit struct {
	length int
	runs   []unitRun // none for a basic element
}

// unitRun is copies of a unit, up to but not including element end.
type unitRun struct {
	unit *unit
	end  int
}

// extend appends a run of so many elements.
func (u *unit) extend(part *unit, elements int) {
	u.length += elements
	if last := len(u.runs) - 1; last >= 0 && u.runs[last].unit == part {
		u.runs[last].end = u.length
		return
	}
	u.runs = append(u.runs, unitRun{part, u.length})
}

// simplified returns the unit of u's only run, or else u.
func (u unit) simplified() *unit {
	switch len(u.runs) {
	case 0:
		return nil
	case 1:
		return u.runs[0].unit
	}
	return &u
}

// cursor is a place in the endless repetition of a unit.
type cursor struct {
	unit *unit
	at   int
}

func (c cursor) advanced(n int) cursor { return cursor{c.unit, (c.at + n) % c.unit.length} }

// descend returns the same place within its run, and how many elements of that run are left.
func (c cursor) descend() (inner cursor, left int) {
	runs := c.unit.runs
	i := sort.Search(len(runs), func(i int) bool { return runs[i].end > c.at })
	start := 0
	if i > 0 {
		start = runs[i-1].end
	}
	return cursor{unit: runs[i].unit}.advanced(c.at - start), runs[i].end - c.at
}

// comparison remembers for how many elements two places are known to agree, since units share their parts.
type comparison map[[2]cursor]int

// agreement counts the elements, up to n, before the first at which two places differ.
func (known comparison) agreement(a, b cursor, n int) int {
	if a.unit.length < b.unit.length {
		a, b = b, a
	}
	// Two periodic sequences that agree for the sum of their periods agree for ever (Fine and Wilf).
	decisive := min(n, a.unit.length+b.unit.length)
	switch {
	case a == b:
		return n
	case a.unit.runs == nil:
		return 0
	}
	pair := [2]cursor{a, b}
	for done := known[pair]; done < decisive; {
		inner, left := a.advanced(done).descend()
		stretch := min(left, decisive-done)
		same := known.agreement(inner, b.advanced(done), stretch)
		done += same
		if same < stretch {
			return done
		}
	}
	if b.unit.runs != nil {
		known[pair] = max(known[pair], decisive)
	}
	return n
}

// Mismatch returns the first basic element at which two signatures differ, as
// far as both go, or -1. MPI_PACKED matches everything (MPI 4.1, section 5.2).
func Mismatch(a *Type, acount int, b *Type, bcount int) int {
	n := min(a.Elements*acount, b.Elements*bcount)
	if n == 0 || a.unit == b.unit || a.leaf == Packed || b.leaf == Packed {
		return -1
	}
	if same := (comparison{}).agreement(cursor{unit: a.unit}, cursor{unit: b.unit}, n); same < n {
		return same
	}
	return -1
}

// prefix describes the start of the endless repetition of a type.
type prefix struct {
	bytes, elements int
	next            *Type // the basic type that follows
}

// prefix takes as many whole basic elements as fit in limit, which counts
// whatever measure returns for a type.
func (t *Type) prefix(limit int, measure func(*Type) int) prefix {
	var p prefix
	take := func(kid *Type, most int) int {
		n := min(most, limit/measure(kid))
		p.bytes += n * kid.Size
		p.elements += n * kid.Elements
		limit -= n * measure(kid)
		return n
	}
	for t.Size > 0 {
		if t.leaf != nil {
			t = t.leaf
		}
		take(t, limit)
		if t.IsBasic() {
			p.next = t
			break
		}
		b := &t.blocks
		if len(b.kids) == 1 {
			t = b.kids[0]
			continue
		}
		for i := range b.n {
			if _, length, kid := b.at(i); kid.Size > 0 && take(kid, length) < length {
				t = kid
				break
			}
		}
	}
	return p
}

func inElements(t *Type) int { return t.Elements }

// ElementsIn counts the basic elements in so many packed bytes; whole is false
// if the bytes end inside one.
func (t *Type) ElementsIn(bytes int) (n int, whole bool) {
	p := t.prefix(bytes, func(t *Type) int { return t.Size })
	return p.elements, p.bytes == bytes
}

// BytesIn returns the packed size of the first so many basic elements.
func (t *Type) BytesIn(elements int) int { return t.prefix(elements, inElements).bytes }

// ElementAt returns the type of basic element i.
func (t *Type) ElementAt(i int) *Type { return t.prefix(i, inElements).next }

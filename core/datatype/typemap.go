package datatype

// Entry is one line of a typemap, or N lines that follow each other in memory.
type Entry struct {
	Basic   *Type
	Disp, N int
	Element int // which of the count elements it belongs to
}

// Typemap lists the entries of count elements in the order that they are sent.
// It costs as much as the entries that the caller takes.
func (t *Type) Typemap(count int) func(yield func(Entry) bool) {
	return func(yield func(Entry) bool) {
		for e := range t.Stretches(count) {
			for i := range e.N {
				if !yield(Entry{e.Basic, e.Disp + i*e.Basic.Size, 1, e.Element}) {
					return
				}
			}
		}
	}
}

// Stretches is Typemap with each block of one basic type as one entry.
func (t *Type) Stretches(count int) func(yield func(Entry) bool) {
	return func(yield func(Entry) bool) {
		for e := 0; e < count && t.Size > 0; e++ {
			if !t.walk(e*t.Extent(), 1, e, yield) {
				return
			}
		}
	}
}

func (t *Type) walk(base, copies, element int, yield func(Entry) bool) bool {
	switch {
	case t.Size == 0 || copies == 0:
		return true
	case t.leaf != nil && t.Dense(copies):
		return yield(Entry{t.leaf, base + t.TrueLB, copies * t.Elements, element})
	}
	for c := range copies {
		for i := range t.blocks.n {
			if disp, length, kid := t.blocks.at(i); !kid.walk(base+c*t.Extent()+disp, length, element, yield) {
				return false
			}
		}
	}
	return true
}

// Leaf returns the type of all basic elements, or nil if they differ.
func (t *Type) Leaf() *Type { return t.leaf }

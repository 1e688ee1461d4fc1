package datatype

import "slices"

// ExternalSize is the size of one element in external32 (MPI 4.1, section 14.5.2).
func (t *Type) ExternalSize() int { return t.external }

// ToExternal converts count packed elements to external32.
func (t *Type) ToExternal(external, packed []byte, count int) {
	t.scalars(external, packed, count, func(basic *Type, ext, native []byte) {
		copy(ext, native)
		if basic.Encoding == x87 {
			binary128.Store(ext, x87.Load(native))
		}
		slices.Reverse(ext)
	})
}

// FromExternal is the reverse of ToExternal.
func (t *Type) FromExternal(packed, external []byte, count int) {
	t.scalars(external, packed, count, func(basic *Type, ext, native []byte) {
		clear(native)
		slices.Reverse(native[:copy(native, ext)])
		switch {
		case basic.Encoding == x87:
			x87.Store(native, binary128.Load(native))
		case basic.Repr == Signed && ext[0] >= 0x80:
			for i := len(ext); i < len(native); i++ {
				native[i] = 0xff
			}
		}
	})
}

// scalars pairs each number's place in the two representations.
func (t *Type) scalars(external, packed []byte, count int, convert func(basic *Type, ext, native []byte)) {
	for e := range t.Typemap(count) {
		parts := 1
		if e.Basic.Align < e.Basic.Size { // a complex number
			parts = 2
		}
		for range parts {
			ext, native := e.Basic.external/parts, e.Basic.Size/parts
			convert(e.Basic, external[:ext], packed[:native])
			external, packed = external[ext:], packed[native:]
		}
	}
}

package libmpi

import (
	"testing"
	"unsafe"
)

// FuzzDecode scribbles on a mailbox, as a program with a wild pointer might.
func FuzzDecode(f *testing.F) {
	f.Add(OpCall, 3, 1, []byte{})
	f.Add(OpCall, 3, MaxRecords+1, []byte{})
	f.Add(OpRecords, 0, 2, []byte{1, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255})
	f.Add(OpReturn, -1, -1, []byte{})
	f.Fuzz(func(t *testing.T, op, call, records int, raw []byte) {
		const functions = 10
		b := &Mailbox{Op: op, Call: call, NRecords: records}
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&b.Records)), unsafe.Sizeof(b.Records)), raw)
		m, err := b.Decode(functions)
		if err != nil {
			return
		}
		if m.Op == OpCall && (m.Call < 0 || m.Call >= functions) || m.Op >= OpDone {
			t.Errorf("accepted operation %d, call %d", m.Op, m.Call)
		}
		for _, r := range m.Records {
			if r.Addr < 0 || r.Addr+r.Size < r.Addr || r.Count < 1 || r.Count > MaxStep {
				t.Errorf("accepted %+v", r)
			}
		}
	})
}

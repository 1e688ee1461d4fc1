package native

import (
	"testing"
	"unsafe"
)

// FuzzDecode scribbles on a mailbox, as a program with a wild pointer might.
func FuzzDecode(f *testing.F) {
	f.Add(opCall, 3, 1, 1, []byte{})
	f.Add(opCall, 3, maxFrames+1, 0, []byte{})
	f.Add(opRecords, 0, 0, 2, []byte{1, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255})
	f.Add(opReturn, -1, -1, -1, []byte{})
	f.Fuzz(func(t *testing.T, op, call, frames, records int, raw []byte) {
		const functions = 10
		b := &mailbox{op: op, call: call, nframes: frames, nrecords: records}
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&b.records)), unsafe.Sizeof(b.records)), raw)
		m, err := b.decode(functions)
		if err != nil {
			return
		}
		if m.op == opCall && (m.call < 0 || m.call >= functions || len(m.frames) == 0) || m.op >= opDone {
			t.Errorf("accepted operation %d, call %d, with %d frames", m.op, m.call, len(m.frames))
		}
		for _, r := range m.records {
			if r.addr < 0 || r.addr+r.size < r.addr || r.count < 1 || r.count > maxStep {
				t.Errorf("accepted %+v", r)
			}
		}
	})
}

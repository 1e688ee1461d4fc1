package replay

import (
	"bytes"
	"errors"
	"slices"

	"github.com/mpish/mpish/core/datatype"
)

// This file keeps the values that pictures of windows and transfers show. A tape has an image of
// the start of each window. Whenever that may have changed, it records or plays the differences.

// image is a copy of some of a process's memory.
type image struct {
	addr  int
	data  []byte
	known bool
}

func (m *image) run() datatype.Run { return datatype.Run{Offset: m.addr, Length: len(m.data)} }

// patch is a change to an image.
type patch struct {
	offset int
	data   []byte
}

var errNotKept = errors.New("the recording does not have those bytes")

// Peek prefers the images also for a process that has run ahead of its rank.
func (k *track) Peek(addr int, into []byte) error {
	if k.live != nil && !k.ahead {
		return k.live.Peek(addr, into)
	}
	for _, m := range slices.Concat(k.windows, k.blocks) {
		if m.known && m.addr <= addr && addr+len(into) <= m.addr+len(m.data) {
			copy(into, m.data[addr-m.addr:])
			return nil
		}
	}
	if k.live != nil {
		return k.live.Peek(addr, into)
	}
	if s := k.frozen(); s != nil {
		return s.Peek(addr, into)
	}
	return errNotKept
}

// followBlock keeps an image of the start of an attribute's block, while that is among the newest.
func (k *track) followBlock(addr, size int) {
	const mostBlocks, mostBytes = 32, 512
	k.blocks = slices.DeleteFunc(k.blocks, func(m image) bool {
		return m.addr < addr+size && addr < m.addr+len(m.data)
	})
	fresh := image{addr: addr, data: make([]byte, min(size, mostBytes)), known: true}
	k.refresh(&fresh, 0, len(fresh.data))
	k.blocks = append(k.blocks[max(0, len(k.blocks)+1-mostBlocks):], fresh)
}

// followWindows keeps one image for each window's picture. Windows seldom change places in the list.
func (k *track) followWindows() {
	old := k.windows
	k.windows = nil
	for i, run := range k.view.Shown() {
		if i >= len(old) || old[i].run() != run {
			i = slices.IndexFunc(old, func(m image) bool { return m.run() == run })
		}
		if i >= 0 {
			k.windows = append(k.windows, old[i])
			continue
		}
		fresh := image{addr: run.Offset, data: make([]byte, run.Length), known: true}
		k.refresh(&fresh, 0, run.Length)
		k.windows = append(k.windows, fresh)
	}
}

// noteOwnStores follows what the rank's program may have stored, which in shared memory may be any rank's.
func (k *track) noteOwnStores() {
	for i := range k.blocks {
		k.refresh(&k.blocks[i], 0, len(k.blocks[i].data))
	}
	changed := []*track{k}
	if k.sharing > 0 {
		changed = k.tape.tracks
	}
	for _, other := range changed {
		for i := range other.windows {
			other.refresh(&other.windows[i], 0, len(other.windows[i].data))
		}
	}
}

func (k *track) noteWrite(runs []datatype.Run) {
	lo, hi := runs[0].Offset, runs[0].Offset
	for _, run := range runs {
		lo, hi = min(lo, run.Offset), max(hi, run.Offset+run.Length)
	}
	for i := range k.windows {
		m := &k.windows[i]
		k.refresh(m, max(0, lo-m.addr), min(len(m.data), hi-m.addr))
	}
}

// refresh brings some bytes of an image up to date. One that has once been missed stays unknown.
func (k *track) refresh(m *image, from, to int) {
	if !m.known || from >= to {
		return
	}
	t := k.tape
	var patches []patch
	if k.live != nil {
		now := t.scratch.Take(to - from)
		m.known = t.keepsValues() && k.live.Peek(m.addr+from, now) == nil
		if m.known {
			patches = differences(m.data[from:to], now)
		}
	}
	t.answers.bool(&m.known)
	each(&t.answers, &patches, func(p *patch) {
		t.answers.int(&p.offset)
		t.answers.bytes(&p.data)
		t.spend(len(p.data))
		copy(m.data[from+p.offset:], p.data)
	})
}

func differences(old, now []byte) (patches []patch) {
	const piece = 64
	if bytes.Equal(old, now) {
		return nil
	}
	for at := 0; at < len(now); at += piece {
		end := min(at+piece, len(now))
		switch last := len(patches) - 1; {
		case bytes.Equal(old[at:end], now[at:end]):
		case last >= 0 && patches[last].offset+len(patches[last].data) == at:
			patches[last].data = now[patches[last].offset:end]
		default:
			patches = append(patches, patch{at, now[at:end]})
		}
	}
	return patches
}

func (t *tape) keepsValues() bool { return t.recording.values < maxValues }

func (t *tape) spend(bytes int) {
	if t.live != nil {
		t.recording.values += bytes
	}
}

// values records or plays those of a transfer.
func (t *tape) values(values []string) []string {
	kept := values
	if !t.keepsValues() {
		kept = nil
	}
	each(&t.answers, &kept, func(v *string) {
		t.answers.string(v)
		t.spend(len(*v) + 1)
	})
	if t.live != nil {
		return values
	}
	return kept
}

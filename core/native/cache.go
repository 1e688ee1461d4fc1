package native

import "github.com/mpish/mpish/core/datatype"

// cache saves a system call for each of many small reads, as when a fence
// completes its transfers. It is emptied at every message: without one, no
// store of a program can be ordered before a later read.
type cache struct {
	lines [8]cacheLine
	used  int
}

// lineSize divides a page, so a line is mapped whole or not at all.
const lineSize = 256

type cacheLine struct {
	of   *process
	base int
	data [lineSize]byte
}

func (c *cache) empty() { c.used = 0 }

func (c *cache) filled() []cacheLine { return c.lines[:min(c.used, len(c.lines))] }

// read reports whether the run lies in one line that can be had.
func (c *cache) read(p *process, run datatype.Run, into []byte) bool {
	base := run.Offset &^ (lineSize - 1)
	if run.Offset+run.Length > base+lineSize {
		return false
	}
	for i := range c.filled() {
		if l := &c.lines[i]; l.of == p && l.base == base {
			copy(into, l.data[run.Offset-base:])
			return true
		}
	}
	l := &c.lines[c.used%len(c.lines)]
	l.of = nil
	if p.move([]datatype.Run{{Offset: base, Length: lineSize}}, l.data[:], false) != nil {
		return false
	}
	l.of, l.base, c.used = p, base, c.used+1
	copy(into, l.data[run.Offset-base:])
	return true
}

// written brings the lines up to date.
func (c *cache) written(p *process, runs []datatype.Run, data []byte) {
	if len(runs) != 1 || len(p.job.segments) > 0 { // shared memory has other addresses too
		c.empty()
	}
	for i := range c.filled() {
		l, at := &c.lines[i], runs[0].Offset
		if l.of == p && at < l.base+lineSize && l.base < at+len(data) {
			copy(l.data[max(0, at-l.base):], data[max(0, l.base-at):])
		}
	}
}

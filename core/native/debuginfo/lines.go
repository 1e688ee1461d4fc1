package debuginfo

import (
	"debug/elf"
	"iter"
	"slices"
	"sort"
)

// This file finds the addresses at which the user's own lines begin, for the debugger's traps.

// Line is the start of some of a line's code.
type Line struct {
	Addr     int
	File     string
	Line     int
	Function string // the symbol's
	First    bool   // of that, after its prologue
}

// statements lists those of a function, in its module's addresses.
func (fs *Files) statements(m *module, f *elf.Symbol) (lines []Line) {
	lo, hi := int(f.Value), int(f.Value+f.Size)
	u := m.unitAt(lo)
	if u == nil {
		return nil
	}
	first := sort.Search(len(u.rows), func(i int) bool { return u.rows[i].lo >= lo })
	for _, r := range u.rows[first:] {
		if r.lo >= hi {
			break
		}
		if r.begins && r.line > 0 && !inSystemHeader(r.position) && fs.Source(relative(r.file)) != nil {
			lines = append(lines, Line{Addr: r.lo, File: relative(r.file), Line: r.line})
		}
	}
	// The parameters are in their places by the function's second line; in a function of one line, by its second row.
	body := slices.IndexFunc(lines, func(l Line) bool { return l.Line != lines[0].Line })
	if body < 0 {
		body = min(1, max(0, len(lines)-1))
	}
	if u.isFortran() { // where a prologue goes back and forth between the first line and the last
		for i, l := range lines[:max(0, len(lines)-1)] {
			if l.Line == lines[0].Line {
				body = i + 1
			} else if l.Line != lines[len(lines)-1].Line {
				break
			}
		}
	}
	lines = lines[body:]
	sites := fs.sitesAt(m, lo)
	if u.isFortran() && f.Name == "main" && len(u.declared().inlined) == 0 {
		return nil // it is the compiler's own
	}
	for i := range lines {
		lines[i].Function, lines[i].First = sites[len(sites)-1].Func, i == 0
	}
	return lines
}

func (im *Image) linesIn(l loaded, f *elf.Symbol) []Line {
	start := int(f.Value) + l.bias
	lines, known := im.lines[start]
	if !known {
		lines = im.files.statements(l.module, f)
		for i := range lines {
			lines[i].Addr += l.bias
		}
		im.lines[start] = lines
	}
	return lines
}

// LinesAround lists those of the function that has the call which returns to pc.
func (im *Image) LinesAround(pc int) []Line {
	l := im.moduleAt(pc)
	if f := l.functions.at(pc - 1 - l.bias); f != nil {
		return im.linesIn(l, f)
	}
	return nil
}

// Functions lists the lines of each function that has a source, in the modules that call MPI or have been on a stack.
func (im *Image) Functions() iter.Seq[[]Line] {
	return func(yield func([]Line) bool) {
		if !im.surveyed {
			im.surveyed = true
			im.seeModules()
		}
		for _, l := range im.seen {
			for i := 0; l.debug != nil && i < len(l.functions); i++ {
				if lines := im.linesIn(l, &l.functions[i]); len(lines) > 0 && !yield(lines) {
					return
				}
			}
		}
	}
}

func (im *Image) seeModules() {
	calling := im.modules()
	for _, m := range im.mappings {
		if m.code && slices.Contains(calling, im.files.modules[m.path]) {
			im.moduleAt(m.lo)
		}
	}
}

// Successors lists the addresses that the instruction at one may lead to, as far as they are fixed.
func (im *Image) Successors(addr int) (next []int) {
	l := im.moduleAt(addr)
	in := l.instructionAt(addr - l.bias)
	if in.target != 0 {
		next = append(next, in.target+l.bias)
	}
	if in.effect != jumps && in.effect != ends {
		next = append(next, addr+in.length)
	}
	return next
}

package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"errors"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// unit is one compilation unit's debug information.
type unit struct {
	module        *module
	entry         *dwarf.Entry
	ranges        ranges
	rows          []row // by address
	files         []*dwarf.LineFile
	*declarations // once they have been read
}

type ranges [][2]uint64

func (rs ranges) have(pc int) bool {
	return slices.ContainsFunc(rs, func(r [2]uint64) bool { return r[0] <= uint64(pc) && uint64(pc) < r[1] })
}

// position is a place in a source file. Its line is 0 if it is unknown.
type position struct {
	file         string
	line, column int
}

// row is the code of one position.
type row struct {
	lo, hi int
	position
	begins bool // a statement
}

// unitAt returns the unit that has some code, or nil.
func (m *module) unitAt(pc int) *unit {
	for _, u := range m.units {
		if u.ranges.have(pc) {
			return u
		}
	}
	if m.debug == nil {
		return nil
	}
	entry, err := m.debug.Reader().SeekPC(uint64(pc))
	if err != nil {
		return nil
	}
	return m.addUnit(entry)
}

func (m *module) addUnit(entry *dwarf.Entry) *unit {
	u := &unit{module: m, entry: entry}
	u.ranges, _ = m.debug.Ranges(entry) // without them, it has no code
	u.readLines()
	m.units = append(m.units, u)
	return u
}

func (u *unit) readLines() {
	lines, err := u.module.debug.LineReader(u.entry)
	if err != nil || lines == nil {
		return
	}
	paths := map[*dwarf.LineFile]string{}
	var entry, next dwarf.LineEntry
	begins := false
	for ; lines.Next(&next) == nil; entry = next {
		begins = (begins || entry.IsStmt) && !entry.EndSequence
		if entry.File == nil || entry.EndSequence || entry.Address >= next.Address {
			continue
		}
		if paths[entry.File] == "" {
			paths[entry.File] = u.pathOf(entry.File)
		}
		at := position{paths[entry.File], entry.Line, entry.Column}
		u.rows = append(u.rows, row{int(entry.Address), int(next.Address), at, begins})
		begins = false
	}
	slices.SortFunc(u.rows, func(a, b row) int { return cmp.Compare(a.lo, b.lo) })
	u.files = lines.Files()
}

func (u *unit) pathOf(file *dwarf.LineFile) string {
	if dir, _ := u.entry.Val(dwarf.AttrCompDir).(string); filepath.IsAbs(dir) && !filepath.IsAbs(file.Name) {
		return filepath.Join(dir, file.Name)
	}
	return filepath.Clean(file.Name)
}

func (m *module) line(pc int) position {
	u := m.unitAt(pc)
	if u == nil {
		return position{}
	}
	i := sort.Search(len(u.rows), func(i int) bool { return u.rows[i].lo > pc })
	if i == 0 || pc >= u.rows[i-1].hi {
		return position{}
	}
	return u.rows[i-1].position
}

func inSystemHeader(at position) bool {
	return strings.HasPrefix(at.file, "/usr/include/") || strings.HasPrefix(at.file, "/usr/lib/") ||
		strings.Contains(at.file, "/include/c++/") || strings.Contains(at.file, "/sysroot/usr/include/")
}

// inlinedAround is declarations.inlinedAt, but reads them first.
func (u *unit) inlinedAround(pc int) []*inlinedCall { return u.declared().inlinedAt(pc) }

// allUnits reads the lines of them all.
func (m *module) allUnits() []*unit {
	if m.debug == nil || m.complete {
		return m.units
	}
	m.complete = true
	r := m.debug.Reader()
	for e, err := r.Next(); e != nil && err == nil; e, err = r.Next() {
		if !slices.ContainsFunc(m.units, func(u *unit) bool { return u.entry.Offset == e.Offset }) {
			m.addUnit(e)
		}
		r.SkipChildren()
	}
	return m.units
}

// addresses returns the unit's part of the table that DWARF 5 keeps addresses in.
func (u *unit) addresses() []byte {
	base, _ := u.entry.Val(dwarf.AttrAddrBase).(int64)
	table := u.module.section(".debug_addr")
	return table[min(int(base), len(table)):]
}

// entries returns a reader at the unit's own entry, in the separate file if -gsplit-dwarf has put it in one.
func (u *unit) entries() (*dwarf.Data, *dwarf.Reader) {
	if split := u.split(); split != nil {
		return split, split.Reader()
	}
	r := u.module.debug.Reader()
	r.Seek(u.entry.Offset)
	return u.module.debug, r
}

func (u *unit) split() *dwarf.Data {
	name, isSplit := u.entry.Val(dwarf.AttrDwoName).(string)
	if !isSplit {
		return nil
	}
	f, err := elf.Open(u.pathOf(&dwarf.LineFile{Name: name}))
	if err != nil {
		return nil
	}
	defer f.Close()
	part := func(name string) []byte { return section(f, ".debug_"+name+".dwo") }
	data, err := dwarf.New(part("abbrev"), nil, nil, part("info"), nil, nil, nil, part("str"))
	if err != nil {
		return nil
	}
	// A split unit does not say where its tables start, since that is just after their headers.
	const offsetsHeader, listsHeader = 8, 12
	offsets, lists := part("str_offsets"), part("rnglists")
	err = errors.Join(data.AddSection(".debug_addr", u.addresses()),
		data.AddSection(".debug_str_offsets", offsets[min(offsetsHeader, len(offsets)):]),
		data.AddSection(".debug_rnglists", lists[min(listsHeader, len(lists)):]))
	if err != nil {
		return nil
	}
	return data
}

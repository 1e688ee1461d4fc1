package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/mpish/mpish/core/event"
)

// module is an executable or a library. Its addresses are those before it is moved.
type module struct {
	path               string
	file               *elf.File // nil if it cannot be read
	lo, hi             int
	functions, objects symbols
	debug              *dwarf.Data       // nil without debug information
	units              []*unit           // that have been read
	complete           bool              // those are all
	sections           map[string][]byte // likewise
	unwinding

	fortranModules map[string]*dwarf.Entry // the units that define them, once that has been asked
	sites          map[int][]*event.Site
	loops          map[int]bool
	imports        map[int]string // the functions of other modules, by their slots in the global offset table
}

func readModule(path string) *module {
	m := &module{path: path, lo: -1, sites: map[int][]*event.Site{}, loops: map[int]bool{}}
	m.sections = map[string][]byte{}
	f, err := elf.Open(path) // it is closed when the module is collected
	if err != nil {
		return m
	}
	m.file = f
	for _, segment := range f.Progs {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		if m.lo < 0 {
			m.lo = int(segment.Vaddr - segment.Off)
		}
		m.hi = int(segment.Vaddr + segment.Memsz)
	}
	all, err := f.Symbols()
	if err != nil {
		all, _ = f.DynamicSymbols()
	}
	m.functions, m.objects = symbolsOf(all, elf.STT_FUNC), symbolsOf(all, elf.STT_OBJECT)
	if !isRuntimeLibrary(path) {
		m.debug, _ = f.DWARF() // without it, functions are named instead of lines
	}
	return m
}

// isRuntimeLibrary reports whether a file comes with a compiler. Its lines would take much memory, and help nobody.
func isRuntimeLibrary(path string) bool {
	name, _, _ := strings.Cut(filepath.Base(path), ".so")
	return slices.Contains(strings.Fields("libc libm libstdc++ libc++ libgcc_s libgomp libomp libgfortran"), name)
}

// section returns a section's bytes, or nothing.
func section(f *elf.File, name string) []byte {
	s := f.Section(name)
	if s == nil {
		return nil
	}
	data, _ := s.Data()
	return data
}

func (m *module) section(name string) []byte {
	data, known := m.sections[name]
	if !known {
		data = section(m.file, name)
		m.sections[name] = data
	}
	return data
}

// symbols are sorted by address, and at one address by size.
type symbols []elf.Symbol

func symbolsOf(all []elf.Symbol, kind elf.SymType) (list symbols) {
	for _, s := range all {
		if elf.ST_TYPE(s.Info) == kind && s.Size > 0 && s.Section != elf.SHN_UNDEF {
			list = append(list, s)
		}
	}
	slices.SortFunc(list, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Size, b.Size))
	})
	return list
}

// at returns the symbol that an address is in, or nil.
func (list symbols) at(addr int) *elf.Symbol {
	i := sort.Search(len(list), func(i int) bool { return int(list[i].Value) > addr })
	if i > 0 && addr < int(list[i-1].Value+list[i-1].Size) {
		return &list[i-1]
	}
	return nil
}

// plainName returns a symbol's name in the source, without its parameters or an optimiser's suffix.
func plainName(symbol string) string {
	name, _, _ := strings.Cut(symbol, ".")
	if _, member, inModule := strings.Cut(name, "_MOD_"); inModule {
		return member
	}
	return demangle.Filter(cmp.Or(name, symbol), demangle.NoParams)
}

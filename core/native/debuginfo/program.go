package debuginfo

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/event"
)

// This file says what a program has, so that a breakpoint or a watch that could never fire is refused.

// CallSite is a place at which the program calls a function of MPI's.
type CallSite struct {
	*event.Site
	Call string
}

// modules lists the loaded modules that call MPI.
func (im *Image) modules() (all []*module) {
	im.readMappings()
	for _, mapping := range im.mappings {
		if !mapping.code {
			continue
		}
		if m := im.load(mapping).module; len(m.importedCalls()) > 0 && !slices.Contains(all, m) {
			all = append(all, m)
		}
	}
	return all
}

// importedCalls returns the functions of MPI's that a module takes from others, by their slots.
func (m *module) importedCalls() map[int]string {
	if m.imports != nil || m.file == nil {
		return m.imports
	}
	m.imports = map[int]string{}
	symbols, _ := m.file.DynamicSymbols()
	const size = 24 // of an elf.Rela64
	for entry := range slices.Chunk(slices.Concat(section(m.file, ".rela.plt"), section(m.file, ".rela.dyn")), size) {
		n := int(elf.R_SYM64(binary.LittleEndian.Uint64(entry[8:]))) - 1
		if n < 0 || n >= len(symbols) || symbols[n].Section != elf.SHN_UNDEF {
			continue
		}
		if name := callNamed(symbols[n].Name); name != "" {
			m.imports[int(binary.LittleEndian.Uint64(entry))] = name
		}
	}
	return m.imports
}

func (fs *Files) callSites(m *module, f elf.Symbol) (sites []CallSite) {
	start, code := int(f.Value), m.code(int(f.Value), int(f.Size))
	for at := 0; at < len(code); {
		in := m.decode(code[at:], start+at)
		at += in.length
		if in.effect != calls {
			continue
		}
		if name := m.imports[cmp.Or(in.slot, m.slotOfStub(in.target))]; name != "" {
			sites = append(sites, CallSite{fs.site(m, start+at-1), name})
		}
	}
	return sites
}

// CallSites lists the program's calls of MPI that have a line.
func (im *Image) CallSites() (sites []CallSite) {
	for _, m := range im.modules() {
		if m.debug == nil {
			continue
		}
		for _, f := range m.functions {
			sites = append(sites, im.files.callSites(m, f)...)
		}
	}
	return slices.DeleteFunc(sites, func(s CallSite) bool { return s.Line == 0 })
}

// Function describes all the functions of one name.
type Function struct {
	Calls []CallSite
	// Callback says that one could be a copy or delete callback, for all that is known.
	Callback bool
}

// Function looks a function up by its name, and otherwise returns the names that there are.
func (im *Image) Function(name string) (found *Function, names []string) {
	for _, m := range im.modules() {
		for _, symbol := range m.functions {
			plain := plainName(symbol.Name)
			if plain != name && plain != strings.ToLower(name)+"_" {
				names = append(names, plain)
				continue
			}
			found = cmp.Or(found, &Function{})
			found.Calls = append(found.Calls, im.files.callSites(m, symbol)...)
			f := m.functionAt(int(symbol.Value))
			found.Callback = found.Callback || f == nil ||
				f.returns && (len(f.parameters) == 4 || len(f.parameters) == 6)
		}
	}
	return found, names
}

func (m *module) functionAt(pc int) *function {
	u := m.unitAt(pc)
	if u == nil {
		return nil
	}
	functions := u.declared().functions
	if i := slices.IndexFunc(functions, func(f function) bool { return f.ranges.have(pc) }); i >= 0 {
		return &functions[i]
	}
	return nil
}

// Parameters returns the names of the parameters of the function at an address, if they are known.
func (im *Image) Parameters(addr int) []string {
	l := im.moduleAt(addr)
	if f := l.functionAt(addr - l.bias); f != nil {
		return f.parameters
	}
	return nil
}

// Names lists the variables and members; or just those that may hold a keyval, which is a plain integer.
func (im *Image) Names(keyvals bool) (names []string) {
	var units []*unit
	for _, m := range im.modules() {
		for _, f := range m.functions {
			if u := m.unitAt(int(f.Value)); u != nil && !slices.Contains(units, u) {
				units = append(units, u)
			}
		}
	}
	for _, u := range units {
		d := u.declared()
		for _, e := range d.named {
			if !keyvals || holdsKeyval(d.typeOf(e)) {
				names = append(names, d.nameOf(e))
			}
		}
	}
	return names
}

func holdsKeyval(t *ctype.Type) bool {
	t = t.Element()
	if t.Kind == ctype.Pointer {
		t = t.Pointee().Element()
	}
	return t.Kind == ctype.Signed && t.Size == 4 && t.Handle == ""
}

// callNamed returns the call of MPI's that a symbol of C or Fortran stands for, or "".
func callNamed(symbol string) string {
	if name := strings.TrimPrefix(symbol, "P"); strings.HasPrefix(name, "MPI_") {
		return name
	}
	rest, isCall := strings.CutPrefix(strings.TrimPrefix(symbol, "p"), "mpi_")
	rest, _, _ = strings.Cut(strings.TrimRight(rest, "_"), "_f08")
	if !isCall || rest == "" {
		return ""
	}
	return "MPI_" + strings.ToUpper(rest[:1]) + rest[1:]
}

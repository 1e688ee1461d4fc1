package native

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file turns addresses into lines, functions and variables.

// symbols is what the ranks of a job share.
type symbols struct {
	modules map[string]*module
	sources map[string][]string
	sites   map[event.Site]*event.Site
}

func newSymbols() symbols {
	return symbols{map[string]*module{}, map[string][]string{}, map[event.Site]*event.Site{}}
}

// module is an executable or a library.
type module struct {
	name      string
	lo, hi    int          // its addresses, before it is moved
	functions []elf.Symbol // by address
	debug     *dwarf.Data
	variables *variables
	sites     map[int]*event.Site
}

func (s *symbols) module(path string) *module {
	if m := s.modules[path]; m != nil {
		return m
	}
	m := &module{name: filepath.Base(path), sites: map[int]*event.Site{}, lo: -1}
	s.modules[path] = m
	f, err := elf.Open(path)
	if err != nil {
		return m
	}
	defer f.Close()
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_LOAD {
			if m.hi = int(segment.Vaddr + segment.Memsz); m.lo < 0 {
				m.lo = int(segment.Vaddr - segment.Off)
			}
		}
	}
	if m.functions, err = f.Symbols(); err != nil {
		m.functions, _ = f.DynamicSymbols()
	}
	m.functions = slices.DeleteFunc(m.functions, func(s elf.Symbol) bool { return elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Size == 0 })
	slices.SortFunc(m.functions, func(a, b elf.Symbol) int { return int(a.Value) - int(b.Value) })
	m.debug, _ = f.DWARF() // without it, functions are named instead of lines
	return m
}

func (s *symbols) source(file string) []string {
	lines, known := s.sources[file]
	if !known {
		if data, err := os.ReadFile(file); err == nil {
			lines = strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n")
		}
		s.sources[file] = lines
	}
	return lines
}

func (s *symbols) site(m *module, pc int) *event.Site {
	if m.sites[pc] != nil {
		return m.sites[pc]
	}
	site := event.Site{File: m.name}
	if i, _ := slices.BinarySearchFunc(m.functions, pc+1, func(f elf.Symbol, pc int) int { return int(f.Value) - pc }); i > 0 {
		if f := m.functions[i-1]; pc < int(f.Value+f.Size) {
			site.Func = plainName(f.Name)
		}
	}
	if entry, ok := m.line(pc); ok {
		site.File, site.Line = entry.File.Name, entry.Line
		if here, err := os.Getwd(); err == nil {
			site.File = strings.TrimPrefix(filepath.Clean(site.File), here+"/")
		}
		if lines := s.source(site.File); site.Line > 0 && site.Line <= len(lines) {
			site.Source = lines[site.Line-1]
			site.Polls = strings.Contains(site.Source, "while") || strings.Contains(site.Source, "if") &&
				strings.Contains(strings.Join(lines[site.Line-1:min(site.Line+1, len(lines))], ""), "break;")
		}
	}
	if s.sites[site] == nil {
		s.sites[site] = &site
	}
	m.sites[pc] = s.sites[site]
	return m.sites[pc]
}

// plainName takes a function's own name out of a mangled one.
func plainName(symbol string) string {
	if !strings.HasPrefix(symbol, "_Z") {
		return symbol
	}
	var names []string
	length := regexp.MustCompile(`^[NLK]*(\d{1,3})`)
	for rest := symbol[2:]; len(names) == 0 || symbol[2] == 'N'; {
		m := length.FindStringSubmatch(rest)
		n := 0
		if m != nil {
			_, _ = fmt.Sscan(m[1], &n) // it is digits
		}
		if n == 0 || len(m[0])+n > len(rest) {
			break
		}
		names, rest = append(names, rest[len(m[0]):][:n]), rest[len(m[0])+n:]
	}
	if names == nil {
		return symbol
	}
	return strings.Join(names, "::")
}

func (m *module) line(pc int) (entry dwarf.LineEntry, ok bool) {
	if m.debug == nil {
		return entry, false
	}
	unit, err := m.debug.Reader().SeekPC(uint64(pc))
	if err != nil {
		return entry, false
	}
	lines, err := m.debug.LineReader(unit)
	if err != nil || lines == nil {
		return entry, false
	}
	// The table's sequences need not be in the order of their addresses.
	for next := (dwarf.LineEntry{}); lines.Next(&next) == nil; entry = next {
		if entry.File != nil && !entry.EndSequence && entry.Address <= uint64(pc) && uint64(pc) < next.Address {
			return entry, true
		}
	}
	return entry, false
}

// image is where one process has its modules.
type image struct {
	mappings []mapping
	sites    map[int]*event.Site
}

type mapping struct {
	lo, hi, start int // start is where the file's first byte is
	path          string
}

func newImage() image { return image{sites: map[int]*event.Site{}} }

func (p *process) readMappings() {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", p.pid()))
	if err != nil || len(text) == 0 {
		return // it has ended, and the last reading must do
	}
	p.mappings = nil
	starts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		var m mapping
		_, path, file := strings.Cut(strings.TrimSpace(line), " /")
		if _, err := fmt.Sscanf(line, "%x-%x", &m.lo, &m.hi); err != nil || !file {
			continue
		}
		if m.path = "/" + path; starts[m.path] == 0 {
			starts[m.path] = m.lo
		}
		m.start = starts[m.path]
		p.mappings = append(p.mappings, m)
	}
}

// moduleAt returns the module that has some code, and how far it has been moved.
func (p *process) moduleAt(pc int) (m *module, bias int) {
	within := func(m mapping) bool { return m.lo <= pc && pc < m.hi }
	if !slices.ContainsFunc(p.mappings, within) {
		p.readMappings()
	}
	i := slices.IndexFunc(p.mappings, within)
	if i < 0 {
		return p.job.symbols.module("an unknown place"), 0
	}
	m = p.job.symbols.module(p.mappings[i].path)
	return m, p.mappings[i].start - m.lo
}

// site returns the place of the call that returns to pc.
func (p *process) site(pc int) *event.Site {
	if p.sites[pc] == nil {
		m, bias := p.moduleAt(pc)
		p.sites[pc] = p.job.symbols.site(m, pc-1-bias)
	}
	return p.sites[pc]
}

// variable returns the global or the stack variable that an address is in, or nil.
func (p *process) variable(addr int) *mem.Block {
	if p.rank.Unobserved {
		return nil // its frames cannot be trusted
	}
	for i, f := range p.frames {
		if p.site(f.pc).Line == 0 || p.site(f.pc).Source == "" {
			continue
		}
		m, bias := p.moduleAt(f.pc)
		if m.variables == nil {
			m.variables = readVariables(m.debug)
		}
		if i == 0 && addr-bias >= m.lo && addr-bias < m.hi {
			return within(m.variables.globals, addr, func(*variable) int { return bias })
		}
		if b := within(m.variables.at(f.pc-1-bias), addr, func(v *variable) int { return f.fp + v.above }); b != nil {
			return b
		}
	}
	return nil
}

// Package debuginfo turns a process's addresses into lines, functions, frames and variables.
//
// Files holds what has been read of executables and libraries, once for all ranks. An Image
// is where one process has them. Each part of a file is read when it is first asked for.
package debuginfo

import (
	"bytes"
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
)

// Files is the modules and sources of one job.
type Files struct {
	modules map[string]*module
	sources map[string][]string
	sites   map[event.Site]*event.Site
}

// NewFiles returns a Files that has read nothing yet.
func NewFiles() *Files {
	return &Files{map[string]*module{}, map[string][]string{}, map[event.Site]*event.Site{}}
}

// Source returns the lines of a source file that a site names.
func (fs *Files) Source(file string) []string {
	lines, known := fs.sources[file]
	if !known {
		if data, err := os.ReadFile(file); err == nil && !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
			lines = strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n")
		}
		fs.sources[file] = lines
	}
	return lines
}

func (fs *Files) module(path string) *module {
	if fs.modules[path] == nil {
		fs.modules[path] = readModule(path)
	}
	return fs.modules[path]
}

// Intern returns the one site that is like this.
func (fs *Files) Intern(site event.Site) *event.Site {
	if fs.sites[site] == nil {
		fs.sites[site] = new(site)
	}
	return fs.sites[site]
}

// Place returns a site in a source file, without a stack.
func (fs *Files) Place(function, file string, line int) event.Site {
	site := event.Site{Func: function, File: relative(file), Line: line, Origin: event.Library}
	if lines := fs.Source(site.File); line > 0 && line <= len(lines) {
		site.Source, site.Origin = lines[line-1], event.Own
	}
	return site
}

// sitesAt returns the places of some code without their stacks: its own, then those that it has been inlined into.
func (fs *Files) sitesAt(m *module, pc int) []*event.Site {
	if m.sites[pc] != nil {
		return m.sites[pc]
	}
	u := m.unitAt(pc)
	add := func(function string, at position, main bool) {
		site := event.Site{File: filepath.Base(m.path), Func: function, Origin: event.Library}
		if at.line > 0 {
			site = fs.Place(function, at.file, at.line)
		}
		if inSystemHeader(at) {
			site.Origin = event.Library
		}
		site.Module, site.Main, site.Fortran = filepath.Base(m.path), main, u.isFortran()
		m.sites[pc] = append(m.sites[pc], fs.Intern(site))
	}
	at, function := m.line(pc), ""
	if at.line > 0 {
		for _, call := range u.inlinedAround(pc) {
			main := u.inherited(call.entry, dwarf.AttrMainSubprogram) != nil
			add(u.nameOf(call.entry), at, main)
			if main { // around it is only the compiler's own
				return m.sites[pc]
			}
			at = call.position
		}
	}
	if f := m.functions.at(pc); f != nil {
		function = plainName(f.Name)
	}
	main := function == "main" || function == fortranMain
	if u.isFortran() {
		if f := m.functionAt(pc); f != nil && f.name != "" {
			function = f.name
		}
	}
	add(function, at, main)
	return m.sites[pc]
}

// site is the innermost of those that is the user's own, or else the last.
func (fs *Files) site(m *module, pc int) *event.Site {
	sites := fs.sitesAt(m, pc)
	if i := slices.IndexFunc(sites, (*event.Site).IsOwn); i >= 0 {
		return sites[i]
	}
	return sites[len(sites)-1]
}

func relative(path string) string {
	here, _ := os.Getwd() // without it, paths stay whole
	if rest, inside := strings.CutPrefix(path, here+"/"); inside && here != "" {
		return rest
	}
	return path
}

// Process is what an Image needs of a running program.
type Process interface{ Pid() int }

// Image is where one process has its modules.
type Image struct {
	files    *Files
	process  Process
	mappings []mapping
	seen     []loaded // the modules that code has been found in
	surveyed bool     // those include all that call MPI
	sites    map[int]*event.Site
	lines    map[int][]Line // by the function's address
}

// mapping is a part of a module in memory.
type mapping struct {
	lo, hi, start int // start is where the file's first byte is
	path          string
	code          bool
}

// loaded is a module, and how far it has been moved.
type loaded struct {
	*module
	bias int
}

// NewImage returns the image of a process.
func (fs *Files) NewImage(p Process) *Image {
	return &Image{files: fs, process: p, sites: map[int]*event.Site{}, lines: map[int][]Line{}}
}

func (im *Image) readMappings() {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", im.process.Pid()))
	if err != nil || len(text) == 0 {
		return // it has ended, and the last reading must do
	}
	im.mappings = nil
	starts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		var m mapping
		var permissions string
		_, path, isFile := strings.Cut(strings.TrimSpace(line), " /")
		if !isFile {
			continue
		}
		if _, err := fmt.Sscanf(line, "%x-%x %s", &m.lo, &m.hi, &permissions); err != nil {
			continue
		}
		m.path, m.code = "/"+path, strings.Contains(permissions, "x")
		starts[m.path] = cmp.Or(starts[m.path], m.lo)
		m.start = starts[m.path]
		im.mappings = append(im.mappings, m)
	}
}

func (im *Image) load(m mapping) loaded {
	module := im.files.module(m.path)
	return loaded{module, m.start - module.lo}
}

// mappingAt returns the zero mapping for an address that is in no file.
func (im *Image) mappingAt(pc int) mapping {
	within := func(m mapping) bool { return m.lo <= pc && pc < m.hi }
	if !slices.ContainsFunc(im.mappings, within) {
		im.readMappings()
	}
	if i := slices.IndexFunc(im.mappings, within); i >= 0 {
		return im.mappings[i]
	}
	return mapping{}
}

// Path returns that of the file which has some code, without reading it.
func (im *Image) Path(pc int) string { return im.mappingAt(pc).path }

// moduleAt returns the module that has some code.
func (im *Image) moduleAt(pc int) loaded {
	for _, l := range im.seen {
		if l.lo <= pc-l.bias && pc-l.bias < l.hi {
			return l
		}
	}
	m := im.mappingAt(pc)
	if m.path == "" {
		return loaded{module: im.files.module("an unknown place")}
	}
	l := im.load(m)
	if !slices.Contains(im.seen, l) {
		im.seen = append(im.seen, l)
	}
	return l
}

// Sites returns the places of the call that returns to pc: its own, then those that it has been inlined into.
func (im *Image) Sites(pc int) []*event.Site {
	l := im.moduleAt(pc)
	return im.files.sitesAt(l.module, pc-1-l.bias)
}

// Site returns the one of those that means most to the user.
func (im *Image) Site(pc int) *event.Site {
	if im.sites[pc] == nil {
		l := im.moduleAt(pc)
		im.sites[pc] = im.files.site(l.module, pc-1-l.bias)
	}
	return im.sites[pc]
}

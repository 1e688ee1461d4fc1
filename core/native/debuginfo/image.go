// Package debuginfo turns a process's addresses into lines, functions, frames and variables.
//
// Files holds what has been read of executables and libraries, once for all ranks. An Image
// is where one process has them. Each part of a file is read when it is first asked for.
package debuginfo

import (
	"cmp"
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
		if data, err := os.ReadFile(file); err == nil {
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

func (fs *Files) site(m *module, pc int) *event.Site {
	if m.sites[pc] != nil {
		return m.sites[pc]
	}
	site := event.Site{File: filepath.Base(m.path)}
	if f := m.functions.at(pc); f != nil {
		site.Func = plainName(f.Name)
	}
	if at := m.userLine(pc); at.line > 0 {
		site.File, site.Line = relative(at.file), at.line
		if lines := fs.Source(site.File); site.Line <= len(lines) {
			site.Source = lines[site.Line-1]
		}
	}
	if fs.sites[site] == nil {
		fs.sites[site] = &site
	}
	m.sites[pc] = fs.sites[site]
	return m.sites[pc]
}

func relative(path string) string {
	here, _ := os.Getwd() // without it, paths stay whole
	if rest, inside := strings.CutPrefix(path, here+"/"); inside && here != "" {
		return rest
	}
	return path
}

// Process is what an Image needs of a running program.
type Process interface {
	Pid() int
	// Word reads eight bytes.
	Word(addr int) (value int, ok bool)
}

// Image is where one process has its modules.
type Image struct {
	files    *Files
	process  Process
	mappings []mapping
	seen     []loaded // the modules that code has been found in
	sites    map[int]*event.Site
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
	return &Image{files: fs, process: p, sites: map[int]*event.Site{}}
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

// moduleAt returns the module that has some code.
func (im *Image) moduleAt(pc int) loaded {
	within := func(m mapping) bool { return m.lo <= pc && pc < m.hi }
	if !slices.ContainsFunc(im.mappings, within) {
		im.readMappings()
	}
	i := slices.IndexFunc(im.mappings, within)
	if i < 0 {
		return loaded{module: im.files.module("an unknown place")}
	}
	l := im.load(im.mappings[i])
	if !slices.Contains(im.seen, l) {
		im.seen = append(im.seen, l)
	}
	return l
}

// Site returns the place of the call that returns to pc.
func (im *Image) Site(pc int) *event.Site {
	if im.sites[pc] == nil {
		l := im.moduleAt(pc)
		im.sites[pc] = im.files.site(l.module, pc-1-l.bias)
	}
	return im.sites[pc]
}

// Package native runs compiled programs on the runtime.
//
// Each rank is a child process, linked to libmpi. The library sends a call's number and raw arguments;
// this package reads what they point to, hands that to core/replay as a step, and writes the results
// back. Callbacks go the other way, nested to any depth. Neither side holds a rule of MPI.
//
// The folders beside it have the other jobs: abi the numbers and the header, libmpi the C library,
// fortran its bindings, compile the building of programs, and debuginfo their lines, frames and variables.
package native

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/compile"
	"github.com/mpish/mpish/core/native/debuginfo"
)

// Executable is a program whose ranks are processes.
type Executable struct {
	env, allEnv []string // added to its own ranks', and to all
	dir         string   // where it starts, or ""
	others      []part   // whose ranks come after its own
	argv        []string
	path        string
	interpreter []string // the command that argv follows, if it is a script of Python
	hasLines    bool     // so the stacks of its heap blocks are worth their time
	recording   Recording
	library     compile.Library
	files       *debuginfo.Files
}

// part is a program with so many ranks.
type part struct {
	*Executable
	ranks int
}

// Configure says where the ranks start, and gives variables to them, and to those of other programs too.
func (e *Executable) Configure(dir string, env, allEnv []string) error {
	e.dir, e.env, e.allEnv = dir, env, allEnv
	for _, setting := range slices.Concat(env, allEnv) {
		if !strings.Contains(setting, "=") {
			return fmt.Errorf("%q sets no variable; expected NAME=VALUE", setting)
		}
	}
	if dir == "" {
		return nil
	}
	if e.interpreter != nil {
		e.argv = slices.Clone(e.argv)
		e.argv[0], _ = filepath.Abs(e.argv[0]) // it has been read
	}
	_, err := os.Stat(dir + "/")
	return err
}

// Add gives the last ranks of the world to another program.
func (e *Executable) Add(other *Executable, ranks int) {
	e.others, e.allEnv = append(e.others, part{other, ranks}), append(e.allEnv, other.allEnv...)
}

// placeOf returns that of a rank's program.
func (j *job) placeOf(rank int) int {
	first := j.ranks
	for i, other := range slices.Backward(j.others) {
		first -= other.ranks
		if rank >= first {
			return i + 1
		}
	}
	return 0
}

func (j *job) programOf(rank int) *Executable {
	if place := j.placeOf(rank); place > 0 {
		return j.others[place-1].Executable
	}
	return j.Executable
}

// Find returns the executable that a file is, or compiles to, or nil if it is a
// script. It takes the start of the file, or the error of a file that is not there.
func Find(argv []string, head []byte, missing error, diagnostics io.Writer) (e *Executable, err error) {
	name := argv[0]
	e = &Executable{argv: argv, path: name, files: debuginfo.NewFiles()}
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case missing != nil:
		e.path, err = exec.LookPath(name)
		if err != nil {
			return nil, missing
		}
	case filepath.Ext(name) == ".py":
		e.interpreter = []string{cmp.Or(os.Getenv("MPISH_PYTHON"), "python3")}
		e.path, err = exec.LookPath(e.interpreter[0])
		if err != nil {
			return nil, fmt.Errorf("%s needs Python, which MPISH_PYTHON may name: %w", name, err)
		}
	case compile.IsSource(name), bytes.HasPrefix(head, []byte(elf.ELFMAG)):
	case !bytes.HasPrefix(head, []byte("#!")), bytes.Contains(firstLine, []byte("mpish")),
		filepath.Ext(name) == ".mpish":
		return nil, nil
	}
	e.library, err = compile.BuildLibrary(diagnostics)
	if err != nil {
		return nil, err
	}
	if compile.IsSource(name) {
		e.path, err = e.library.Source(name, diagnostics)
		if err != nil && slices.ContainsFunc(argv[1:], compile.IsSource) {
			err = fmt.Errorf("%w; a program of several sources is built with `mpish cc` or `mpish fc`", err)
		}
		return e, err
	}
	e.path, err = filepath.Abs(e.path)
	if err != nil {
		return nil, err
	}
	return e, e.inspect()
}

// inspect refuses a program that the loader would, for want of Open MPI's Fortran modules.
func (e *Executable) inspect() error {
	f, err := elf.Open(e.path)
	if err != nil {
		return nil // it is a wrapper
	}
	defer f.Close()
	e.hasLines = f.Section(".debug_line") != nil
	needed, _ := f.ImportedLibraries()
	if slices.ContainsFunc(needed, func(name string) bool { return slices.Contains(abi.OpenMPIFortran[1:], name) }) {
		return fmt.Errorf("%s is Fortran that was built for Open MPI, which mpish cannot run; build it with `mpish fc`",
			e.argv[0])
	}
	return nil
}

// Recording says where a run is to be recorded.
type Recording struct {
	Dir   string
	Force bool // it may replace another
	Limit int  // of each rank's bytes, on another library
}

// Record makes each run inside mpish write one.
func (e *Executable) Record(r Recording) { e.recording = r }

// Package native runs compiled programs on the runtime.
//
// Each rank is a child process, linked to libmpi. The library sends a call's number and raw arguments;
// this package reads what they point to, hands that to core/replay as a step, and writes the results
// back. Callbacks go the other way, nested to any depth. Neither side holds a rule of MPI.
//
// The folders beside it have the other jobs: abi the numbers and the header, libmpi the C library,
// compile the building of programs, and debuginfo their lines, frames and variables.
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
	"strings"

	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/compile"
	"github.com/mpish/mpish/core/native/debuginfo"
)

// Executable is a program whose ranks are processes.
type Executable struct {
	argv        []string
	path        string
	interpreter []string // the command that argv follows, if it is a script of Python
	hasLines    bool     // so the stacks of its heap blocks are worth their time
	library     compile.Library
	files       *debuginfo.Files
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
	e.library, err = compile.BuildLibrary(abi.MPICH, diagnostics)
	if err != nil {
		return nil, err
	}
	if compile.IsSource(name) {
		e.path, err = e.library.Source(name, diagnostics)
		return e, err
	}
	e.path, err = filepath.Abs(e.path)
	if err != nil {
		return nil, err
	}
	return e, e.inspect()
}

// inspect refuses a program of another ABI.
func (e *Executable) inspect() error {
	f, err := elf.Open(e.path)
	if err != nil {
		return nil // it is a wrapper
	}
	defer f.Close()
	e.hasLines = f.Section(".debug_line") != nil
	needed, _ := f.ImportedLibraries()
	ours := e.library.ABI.Soname
	for _, lib := range needed {
		if strings.HasPrefix(lib, "libmpi.so") && lib != ours {
			return fmt.Errorf("%s needs %s, and mpish has MPICH's ABI (%s); build it with `mpish cc`",
				e.argv[0], lib, ours)
		}
	}
	return nil
}

package compile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/fortran"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file builds the library, its fronts and its Fortran bindings, on first use.

// Library is a folder with libmpi, built, and its headers.
type Library struct{ Dir string }

const (
	libraryFile = "libmpish.so"
	auditFile   = "audit.so"
	hooksObject = "hooks.o"
	fortranFile = "libmpish_fortran.so.1"
)

// Path is that of the shared object.
func (l Library) Path() string { return filepath.Join(l.Dir, libraryFile) }

// Audit is the path of what makes the loader choose a front.
func (l Library) Audit() string { return filepath.Join(l.Dir, auditFile) }

// build is work in one folder, which stops at the first failure.
type build struct {
	dir         string
	diagnostics io.Writer
	err         error
}

func (b *build) write(files map[string]string) {
	for name, text := range files {
		b.err = errors.Join(b.err, os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o600))
	}
}

func (b *build) run(c compiler, args ...string) {
	if b.err == nil {
		cmd := c.command(b.dir, b.diagnostics, b.diagnostics, append([]string{"-w", "-fPIC"}, args...)...)
		cmd.Dir = b.dir
		b.err = failed(cmd.Run())
	}
}

// link makes a shared object that finds the library beside it.
func (b *build) link(c compiler, name string, args ...string) {
	b.run(c, append(args, "-shared", "-Wl,-soname,"+name, "-Wl,-rpath,$ORIGIN", "-o", name)...)
}

func inputsOf(files map[string]string, others ...string) []string {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		others = append(others, name, files[name])
	}
	return others
}

// stubFlags keep the frames that lead from a call to its caller.
var stubFlags = []string{"-std=gnu11", "-fno-strict-aliasing", "-fexceptions", "-fno-omit-frame-pointer",
	"-fno-optimize-sibling-calls"}

// BuildLibrary returns the library.
func BuildLibrary(diagnostics io.Writer) (l Library, err error) {
	if errNotLinux != nil {
		return l, errNotLinux
	}
	root, _ := os.UserCacheDir() // cached reports its error; the auditor has the path in it
	files := libmpi.Files()
	l.Dir, err = cached(inputsOf(files, runtime.GOARCH, root, abi.Identity()), auditFile,
		func(dir, product string) error {
			cc, err := findCompiler(C)
			b := build{dir, diagnostics, err}
			b.write(files)
			b.write(map[string]string{
				// GCC always links the sanitizer's runtime, and finds these empty ones first.
				"libtsan.a": "!<arch>\n", "libtsan_preinit.o": "!<arch>\n",
				// So that -lmpi is all that a build system has to know.
				"libmpi.so": fmt.Sprintf("INPUT(%s %s %s)\n", hooksObject, abi.MPICH.Soname(), libraryFile),
				"fronts.h":  libmpi.Redirections(dir), "refusals.s": libmpi.FortranRefusals(),
			})
			b.run(cc, "-O2", "-fno-plt", "-c", libmpi.Hooks, "-o", hooksObject)
			b.link(cc, libraryFile, slices.Concat(stubFlags, []string{"-O1", "-pthread", "-fno-builtin-malloc",
				"-fno-builtin-calloc", "-fno-semantic-interposition", libmpi.Main, "-Wl,--as-needed", "-ldl"})...)
			for _, a := range abi.All {
				b.write(map[string]string{"abi.h": libmpi.Constants(a), "jumps.s": libmpi.Jumps(a)})
				b.link(cc, a.Soname(), libmpi.Front, "jumps.s", libraryFile)
			}
			b.link(cc, abi.OpenMPIFortran[0], "refusals.s", libraryFile, "-Wl,--no-as-needed", abi.OpenMPI.Soname())
			b.run(cc, "-O1", "-shared", "-nostdlib", "-ffreestanding", "-fno-stack-protector", libmpi.Audit,
				"-o", product)
			return b.err
		})
	return l, err
}

// compilerFor finds a compiler, and builds what it needs beyond the library.
func (l Library) compilerFor(language Language, diagnostics io.Writer) (compiler, error) {
	fc, err := findCompiler(language)
	if err != nil || language != Fortran {
		return fc, err
	}
	files := fortran.Files()
	fc.bindings, err = cached(inputsOf(files, l.Dir, fc.identity), fortranFile, func(dir, product string) error {
		cc, err := findCompiler(C)
		b := build{dir, diagnostics, err}
		b.write(files)
		b.write(map[string]string{"libmpish_fortran.so": fmt.Sprintf("INPUT(transfers.o %s)\n", fortranFile)})
		b.run(cc, "-O1", "-fno-omit-frame-pointer", "-I", l.Dir, "-c", fortran.Transfers, "-o", "transfers.o")
		b.run(cc, slices.Concat(stubFlags, []string{"-I", l.Dir, "-c", fortran.Stubs, "-o", "stubs.o"})...)
		b.run(fc, "-ffree-line-length-none", fortran.Modules, "stubs.o", "-shared", "-Wl,-soname,"+fortranFile,
			filepath.Join(l.Dir, abi.MPICH.Soname()), l.Path(), "-Xlinker", "-rpath", "-Xlinker", l.Dir, "-o", product)
		return b.err
	})
	return fc, err
}

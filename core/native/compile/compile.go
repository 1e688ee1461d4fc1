// Package compile builds programs for mpish, and the library that they link to.
//
// A program is compiled with ThreadSanitizer's hooks for loads and stores, and linked to libmpi in
// place of the sanitizer's runtime. What has been built is kept in the user's cache folder.
package compile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/libmpi"
)

func isCxx(path string) bool {
	return slices.Contains([]string{".cc", ".cpp", ".cxx", ".C", ".c++"}, filepath.Ext(path))
}

// IsSource reports whether a file's name is that of a C or C++ source.
func IsSource(path string) bool { return filepath.Ext(path) == ".c" || isCxx(path) }

// Library is libmpi for one ABI, built, in a folder with its headers.
type Library struct {
	ABI *abi.ABI
	Dir string
}

const hooksObject = "hooks.o"

// Path is that of the shared object.
func (l Library) Path() string { return filepath.Join(l.Dir, l.ABI.Soname) }

// BuildLibrary returns the library, which it builds on first use.
func BuildLibrary(a *abi.ABI, diagnostics io.Writer) (l Library, err error) {
	if errNotLinux != nil {
		return l, errNotLinux
	}
	files := libmpi.Files(a)
	inputs := []string{runtime.GOARCH}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		inputs = append(inputs, name, files[name])
	}
	l.ABI = a
	l.Dir, err = cached(inputs, a.Soname, func(dir, product string) error {
		cc, err := findCompiler(false)
		if err != nil {
			return err
		}
		for name, text := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		// GCC always links the sanitizer's runtime, and finds these empty ones first.
		for _, name := range []string{"libtsan.a", "libtsan_preinit.o"} {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte("!<arch>\n"), 0o600))
		}
		if err != nil {
			return err
		}
		err = cc.run(dir, diagnostics, diagnostics, "-O2", "-w", "-fPIC", "-fno-plt", "-c",
			filepath.Join(dir, libmpi.Hooks), "-o", filepath.Join(dir, hooksObject))
		if err != nil {
			return err
		}
		return cc.run(dir, diagnostics, diagnostics, "-std=gnu11", "-O1", "-fno-strict-aliasing", "-w", "-shared",
			"-fPIC", "-pthread",
			"-fexceptions", "-fno-builtin-malloc", "-fno-builtin-calloc",
			"-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-Wl,-soname,"+a.Soname,
			filepath.Join(dir, libmpi.Main), "-Wl,--as-needed", "-ldl", "-o", product)
	})
	return l, err
}

// Source returns the executable that a source file compiles to.
//
// It is built again whenever preprocessing gives another text. Nothing less is sure to notice a header
// that has been replaced by an older one, or that now hides another.
func (l Library) Source(name string, diagnostics io.Writer) (string, error) {
	cc, err := findCompiler(isCxx(name))
	if err != nil {
		return "", err
	}
	file := name
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	var text, complaints bytes.Buffer
	if err := cc.run(l.Dir, &text, &complaints, l.arguments(cc, []string{"-E", file})...); err != nil {
		_, _ = diagnostics.Write(complaints.Bytes()) // the error matters more
		return "", failure(err, complaints.String(), name)
	}
	here, _ := os.Getwd()
	inputs := []string{l.Dir, cc.identity, here, name, text.String()}
	for _, variable := range []string{"LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"} {
		inputs = append(inputs, os.Getenv(variable))
	}
	dir, err := cached(inputs, "program", func(dir, product string) error {
		both := io.MultiWriter(diagnostics, &complaints)
		return cc.run(dir, both, both, l.arguments(cc, []string{file, "-pipe", "-o", product})...)
	})
	return filepath.Join(dir, "program"), failure(err, complaints.String(), name)
}

// Error is a source that does not compile, with the compiler's first complaint.
type Error struct {
	error
	File, Message string
	Line          int
}

func failure(err error, complaints, name string) error {
	if _, refused := errors.AsType[*exec.ExitError](err); !refused {
		return err
	}
	e := Error{error: explainBindings(err, name), File: name, Message: err.Error()}
	complaint := regexp.MustCompile(`(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)`)
	if m := complaint.FindStringSubmatch(complaints); m != nil {
		e.File, e.Message = m[1], m[3]
		e.Line, _ = strconv.Atoi(m[2]) // it is digits
	}
	return e
}

// CC is `mpish cc`: it runs the compiler with what mpish needs added.
func CC(args []string, cxx bool, stdin io.Reader, stdout, stderr io.Writer) error {
	l, err := BuildLibrary(abi.MPICH, stderr)
	if err != nil {
		return err
	}
	cc, err := findCompiler(cxx || slices.ContainsFunc(args, isCxx))
	if err != nil {
		return err
	}
	cmd := exec.Command(cc.path, l.arguments(cc, args)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	if err := cmd.Run(); err != nil {
		return explainBindings(fmt.Errorf("the compiler failed: %w", err), args...)
	}
	return nil
}

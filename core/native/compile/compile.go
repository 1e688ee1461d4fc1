// Package compile builds programs for mpish, and the library that they link to.
//
// A program is compiled with ThreadSanitizer's hooks for loads and stores, and linked to libmpi in
// place of the sanitizer's runtime. What has been built is kept in the user's cache folder.
package compile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Source returns the executable that a source file compiles to.
//
// It is built again whenever preprocessing gives another text. Nothing less is sure to notice a header
// that has been replaced by an older one, or that now hides another.
func (l Library) Source(name string, diagnostics io.Writer) (string, error) {
	cc, err := l.compilerFor(languageOf(name), diagnostics)
	if err != nil {
		return "", err
	}
	file := name
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	var text, complaints bytes.Buffer
	if err := l.preprocess(cc, file, &text, &complaints); err != nil {
		_, _ = diagnostics.Write(complaints.Bytes()) // the error matters more
		return "", failure(err, complaints.String(), name)
	}
	here, _ := os.Getwd()
	inputs := []string{l.Dir, cc.bindings, cc.identity, here, name, text.String()}
	for _, variable := range []string{"LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"} {
		inputs = append(inputs, os.Getenv(variable))
	}
	dir, err := cached(inputs, "program", func(dir, product string) error {
		both := io.MultiWriter(diagnostics, &complaints)
		return l.compileFile(cc, dir, file, both, both, "-pipe", "-o", product)
	})
	return filepath.Join(dir, "program"), failure(err, complaints.String(), name)
}

// preprocess writes all that the compiler would read. Fortran's INCLUDE and USE are not the preprocessor's,
// so there it is the compiler's own tree, and the source for the sake of its lines.
func (l Library) preprocess(cc compiler, file string, text, complaints io.Writer) error {
	if cc.language != Fortran {
		return cc.run(l.Dir, text, complaints, l.arguments(cc, []string{"-E", file})...)
	}
	source, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "mpish")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	_, _ = text.Write(source) // it is a buffer
	return l.compileFile(cc, scratch, file, text, complaints, "-fsyntax-only", "-fdump-fortran-original")
}

// compileFile keeps what the compiler makes on the way in dir. gfortran runs there, since it takes a module
// from its current folder before any other, and one from an earlier build must not hide the source's own.
func (l Library) compileFile(cc compiler, dir, file string, stdout, stderr io.Writer, flags ...string) error {
	if cc.language != Fortran {
		return cc.run(dir, stdout, stderr, l.arguments(cc, append([]string{file}, flags...))...)
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	if !filepath.IsAbs(file) {
		file = here + "/" + file
	}
	var complaints strings.Builder
	cmd := cc.command(dir, stdout, &complaints, l.arguments(cc, append([]string{file, "-I", here}, flags...))...)
	cmd.Dir = dir
	err = cmd.Run()
	_, _ = io.WriteString(stderr, strings.ReplaceAll(complaints.String(), here+"/", "")) // the error matters more
	return failed(err)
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
	complaint := regexp.MustCompile(
		`(?m)^(.+?):(\d+):(?:\d+:)?(?: (?:fatal )?error|(?s:\n.*?)\n(?:Fatal )?Error): (.*)`)
	if m := complaint.FindStringSubmatch(complaints); m != nil {
		e.File, e.Message = m[1], m[3]
		e.Line, _ = strconv.Atoi(m[2]) // it is digits
	}
	return e
}

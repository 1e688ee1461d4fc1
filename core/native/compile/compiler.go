package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Language is one that mpish compiles.
type Language int

// The languages.
const (
	C Language = iota
	Cxx
	Fortran
	none
)

var languages = [none]struct{ variable, compiler, endings string }{
	C:       {"MPISH_CC", "cc", ".c"},
	Cxx:     {"MPISH_CXX", "c++", ".cc .cpp .cxx .C .c++"},
	Fortran: {"MPISH_FC", "gfortran", ".f .for .f77 .f90 .f95 .f03 .f08 .F .FOR .F90 .F95 .F03 .F08"},
}

func languageOf(path string) Language {
	for language := range none {
		if slices.Contains(strings.Fields(languages[language].endings), filepath.Ext(path)) {
			return language
		}
	}
	return none
}

// IsSource reports whether a file's name is that of a source to compile.
func IsSource(path string) bool { return languageOf(path) != none }

// compiler is one of this machine's.
type compiler struct {
	language Language
	bindings string // the folder of Fortran's modules
	path     string
	identity string // changes when the compiler does
	clang    bool
}

// findCompiler does not look at CC, which may be mpish itself.
func findCompiler(language Language) (c compiler, err error) {
	variable, name := languages[language].variable, languages[language].compiler
	c.language = language
	c.path, err = exec.LookPath(cmp.Or(os.Getenv(variable), name))
	if err != nil {
		return c, fmt.Errorf("compiled programs need a compiler; install %s, or set %s: %w", name, variable, err)
	}
	if c.path, err = filepath.Abs(c.path); err != nil {
		return c, err
	}
	if err := c.identify(); err != nil || language == Fortran {
		return c, err
	}
	dir, err := cached([]string{c.identity}, "macros", func(dir, product string) error {
		return c.run(dir, io.Discard, io.Discard, "-dM", "-E", "-x", "c", os.DevNull, "-o", product)
	})
	if err != nil {
		return c, fmt.Errorf("%s: %w", c.path, err)
	}
	macros, err := os.ReadFile(filepath.Join(dir, "macros"))
	c.clang = bytes.Contains(macros, []byte("__clang__"))
	return c, err
}

func (c *compiler) identify() error {
	target, _ := filepath.EvalSymlinks(c.path) // LookPath has followed them
	info, err := os.Stat(c.path)
	if err == nil {
		c.identity = fmt.Sprint(c.path, target, info.Size(), info.ModTime().UnixNano())
	}
	return err
}

// command is the compiler for mpish's own purposes, with its temporary files in dir.
func (c compiler) command(dir string, stdout, stderr io.Writer, args ...string) *exec.Cmd {
	cmd := exec.Command(c.path, args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "TMPDIR="+dir), dieWithParent()
	return cmd
}

func (c compiler) run(dir string, stdout, stderr io.Writer, args ...string) error {
	return failed(c.command(dir, stdout, stderr, args...).Run())
}

func failed(err error) error {
	if err != nil {
		return fmt.Errorf("the compiler failed: %w", err)
	}
	return nil
}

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

	"github.com/mpish/mpish/core/native/libmpi"
)

// compiler is the C or C++ compiler of this machine.
type compiler struct {
	path     string
	identity string // changes when the compiler does
	clang    bool
}

// findCompiler does not look at CC, which may be mpish itself.
func findCompiler(cxx bool) (c compiler, err error) {
	variable, name := "MPISH_CC", "cc"
	if cxx {
		variable, name = "MPISH_CXX", "c++"
	}
	c.path, err = exec.LookPath(cmp.Or(os.Getenv(variable), name))
	if err != nil {
		return c, fmt.Errorf("compiled programs need a compiler; install one, or set %s: %w", variable, err)
	}
	target, _ := filepath.EvalSymlinks(c.path) // LookPath has followed them
	info, err := os.Stat(c.path)
	if err != nil {
		return c, err
	}
	c.identity = fmt.Sprint(c.path, target, info.Size(), info.ModTime().UnixNano())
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

// run runs the compiler for mpish's own purposes, with its temporary files in dir.
func (c compiler) run(dir string, stdout, stderr io.Writer, args ...string) error {
	cmd := exec.Command(c.path, args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "TMPDIR="+dir), dieWithParent()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the compiler failed: %w", err)
	}
	return nil
}

// arguments returns the user's, with what makes the compiler build for mpish around them.
func (l Library) arguments(c compiler, user []string) []string {
	before := []string{"-I" + l.Dir}
	after := []string{
		"-g", "-gno-split-dwarf", "-fsanitize=thread", "-U__SANITIZE_THREAD__",
		"-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
	}
	for name := range strings.FieldsSeq("malloc calloc realloc free memcpy memmove memset sprintf strcpy " +
		"strncpy strcat") {
		after = append(after, "-fno-builtin-"+name)
	}
	if c.clang {
		after = append(after, "-fno-sanitize-link-runtime", "-Qunused-arguments")
	} else {
		before = append(before, "-B"+l.Dir+"/")
		after = append(after, "-Wno-tsan", "-include", filepath.Join(l.Dir, "builtins.h"))
	}
	if links(user) {
		before = append(before, "-L"+l.Dir)
		after = append(after, "-x", "none", filepath.Join(l.Dir, hooksObject), l.Path())
		after = append(after, "-Xlinker", "-rpath", "-Xlinker", l.Dir, "-lm", "-pthread")
		after = append(after, "-Wl,--wrap="+strings.Join(libmpi.Wrapped, ",--wrap="))
	}
	return slices.Concat(before, user, after)
}

func links(args []string) bool {
	isInput := func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") }
	stopsEarly := func(arg string) bool {
		return slices.Contains([]string{"-c", "-E", "-S", "-M", "-MM", "-fsyntax-only"}, arg)
	}
	return slices.ContainsFunc(args, isInput) && !slices.ContainsFunc(args, stopsEarly)
}

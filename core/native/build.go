package native

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
)

// Executable is a program whose ranks are processes.
type Executable struct {
	name, path string
	library    string // the folder of libmpi and mpi.h
}

func isCxx(path string) bool {
	return slices.Contains([]string{".cc", ".cpp", ".cxx", ".C", ".c++"}, filepath.Ext(path))
}

func isSource(path string) bool { return filepath.Ext(path) == ".c" || isCxx(path) }

// Find returns the executable that a file is, or compiles to, or nil if it is a
// script. It takes the start of the file, or the error of a file that is not there.
func Find(name string, head []byte, missing error, diagnostics io.Writer) (e *Executable, err error) {
	e = &Executable{name: name, path: name}
	firstLine, _, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case missing != nil:
		if e.path, err = exec.LookPath(name); err != nil {
			return nil, missing
		}
	case isSource(name), bytes.HasPrefix(head, []byte(elf.ELFMAG)):
	case !bytes.HasPrefix(head, []byte("#!")) || bytes.Contains(firstLine, []byte("mpish")) || filepath.Ext(name) == ".mpish":
		return nil, nil
	}
	if e.library, err = buildLibrary(diagnostics); err != nil {
		return nil, err
	}
	if isSource(name) {
		e.path, err = e.compile(head, diagnostics)
		return e, err
	}
	if e.path, err = filepath.Abs(e.path); err != nil {
		return nil, err
	}
	if f, err := elf.Open(e.path); err == nil {
		defer f.Close()
		needed, _ := f.ImportedLibraries()
		if i := slices.IndexFunc(needed, func(lib string) bool { return strings.HasPrefix(lib, "libmpi.so") && lib != mpich.soname }); i >= 0 {
			return nil, fmt.Errorf("%s needs %s, and mpish has MPICH's ABI (%s); build it with `mpish cc`", name, needed[i], mpich.soname)
		}
	}
	return e, nil
}

// compiler is not taken from CC, which may be mpish itself.
func compiler(cxx bool) (string, error) {
	variable, name := "MPISH_CC", "cc"
	if cxx {
		variable, name = "MPISH_CXX", "c++"
	}
	path, err := exec.LookPath(cmp.Or(os.Getenv(variable), name))
	if err != nil {
		return "", fmt.Errorf("compiled programs need a compiler; install one, or set %s: %w", variable, err)
	}
	return path, nil
}

// cached returns a private folder for some inputs, and fills it through build unless fresh says that it is.
func cached(inputs []string, fresh func(dir string) bool, build func(dir string) error) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "mpish", fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(inputs, "\x00")))))
	if fresh(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	unlock, err := lockDir(dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	if fresh(dir) {
		return dir, nil
	}
	return dir, build(dir)
}

// link runs a compiler so that its product appears in dir whole or not at all.
func link(cc, dir, product string, diagnostics io.Writer, args ...string) error {
	partial := filepath.Join(dir, "partial")
	cmd := exec.Command(cc, append(args, "-pipe", "-o", partial)...)
	cmd.Stdout, cmd.Stderr, cmd.Env, cmd.SysProcAttr = diagnostics, diagnostics, append(os.Environ(), "TMPDIR="+dir), dieWithParent(false)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the compiler failed: %w", err)
	}
	return os.Rename(partial, filepath.Join(dir, product))
}

func buildLibrary(diagnostics io.Writer) (string, error) {
	if errNotLinux != nil {
		return "", errNotLinux
	}
	files := [][2]string{{"mpi.h", header()}, {"protocol.h", protocol()}, {"rank.c", rankSource + stubs()}}
	return cached([]string{files[0][1], files[1][1], files[2][1]}, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, mpich.soname))
		return err == nil
	}, func(dir string) error {
		cc, err := compiler(false)
		for _, f := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, f[0]), []byte(f[1]), 0o600))
		}
		if err != nil {
			return err
		}
		return link(cc, dir, mpich.soname, diagnostics, "-std=gnu11", "-O1", "-w", "-shared", "-fPIC", "-fno-omit-frame-pointer",
			"-fno-optimize-sibling-calls", "-pthread", "-Wl,-soname,"+mpich.soname, filepath.Join(dir, "rank.c"))
	})
}

// flags returns what makes the compiler build for mpish, before and after the user's arguments.
func flags(library string, links bool) (before, after []string) {
	// Through -Wp the sanitizer's hooks are compiled in, and its runtime is not linked.
	before = []string{"-g", "-I" + library}
	after = []string{"-Wp,-fsanitize=thread", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-fno-builtin", "-U_FORTIFY_SOURCE"}
	if links {
		after = append(after, "-x", "none", filepath.Join(library, mpich.soname), "-Xlinker", "-rpath", "-Xlinker", library, "-lm", "-pthread")
		for name := range strings.FieldsSeq("malloc calloc realloc strdup getline getdelim free memcpy memmove memset") {
			after = append(after, "-Wl,--wrap="+name)
		}
	}
	return before, after
}

// compile builds a source file, unless it and the headers that it includes are as they were.
func (e *Executable) compile(source []byte, diagnostics io.Writer) (string, error) {
	cc, err := compiler(isCxx(e.name))
	if err != nil {
		return "", err
	}
	here, _ := os.Getwd()
	dir, err := cached([]string{e.library, cc, here, e.name, string(source)}, func(dir string) bool {
		built, err := os.Stat(filepath.Join(dir, "program"))
		rule, _ := os.ReadFile(filepath.Join(dir, "headers"))
		_, headers, _ := strings.Cut(strings.NewReplacer("\\\n", "", `\ `, "\x00").Replace(string(rule)), ": ")
		return err == nil && !slices.ContainsFunc(strings.Fields(headers), func(path string) bool {
			info, err := os.Stat(strings.ReplaceAll(path, "\x00", " "))
			return err != nil || info.ModTime().After(built.ModTime())
		})
	}, func(dir string) error {
		before, after := flags(e.library, true)
		file := e.name
		if strings.HasPrefix(file, "-") {
			file = "./" + file
		}
		return link(cc, dir, "program", diagnostics, slices.Concat(before, []string{"-MMD", "-MF", filepath.Join(dir, "headers"), file}, after)...)
	})
	return filepath.Join(dir, "program"), explainBindings(err, e.name)
}

// CC is `mpish cc`: it runs the compiler with what mpish needs added.
func CC(args []string, cxx bool, stdin io.Reader, stdout, stderr io.Writer) error {
	library, err := buildLibrary(stderr)
	if err != nil {
		return err
	}
	cc, err := compiler(cxx || slices.ContainsFunc(args, isCxx))
	if err != nil {
		return err
	}
	inputs := slices.ContainsFunc(args, func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") })
	links := inputs && !slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"-c", "-E", "-S", "-M", "-MM", "-fsyntax-only"}, arg)
	})
	before, after := flags(library, links)
	cmd := exec.Command(cc, slices.Concat(before, args, after)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	if err := cmd.Run(); err != nil {
		return explainBindings(fmt.Errorf("the compiler failed: %w", err), args...)
	}
	return nil
}

// explainBindings adds advice to the failure of a source that uses the MPI:: classes.
func explainBindings(err error, files ...string) error {
	if err == nil {
		return nil
	}
	var advice []string
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return !isSource(file) }) {
		source, _ := os.ReadFile(file) // the compiler has complained if it cannot be read
		for _, m := range regexp.MustCompile(`MPI::(\w+)(?:(?:\.|::)(\w+))?`).FindAllStringSubmatch(string(source), 8) {
			if line := fmt.Sprintf("\n  for %s write %s", m[0], cName(m[1], m[2])); !slices.Contains(advice, line) {
				advice = append(advice, line)
			}
		}
	}
	if advice == nil {
		return err
	}
	return fmt.Errorf("%w; the MPI:: classes were removed in MPI 3, so use the C interface:%s", err, strings.Join(advice, ""))
}

// cName finds the C name for MPI::first or MPI::first.method.
func cName(first, method string) string {
	for _, name := range []string{method, strings.TrimPrefix(method, "Get_"), strings.TrimPrefix(method, "Create_")} {
		for _, prefix := range []string{first + "_", "Comm_", "Type_", "Win_", ""} {
			for _, c := range calls.All() {
				if method != "" && strings.EqualFold(c.Name, "MPI_"+prefix+name) {
					return c.Name
				}
			}
		}
	}
	return "MPI_" + strings.NewReplacer("Intracomm", "Comm", "Intercomm", "Comm").Replace(first)
}

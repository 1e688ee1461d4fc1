package compile

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/native/fortran"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file is `mpish cc` and its kin: the compiler, with what mpish needs added.

// searchFlags come before the user's, so that no other MPI's header is found.
func (l Library) searchFlags(c compiler) []string {
	if c.language == Fortran {
		return []string{"-I" + c.bindings}
	}
	return []string{"-I" + l.Dir}
}

// compileFlags make the compiler report loads and stores, unless it has another sanitizer.
func (l Library) compileFlags(c compiler, observed bool) []string {
	flags := []string{"-g", "-gno-split-dwarf", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"}
	if c.language == Fortran {
		// Without interfaces, one call has buffers of many types. A temporary on the heap is seen to die,
		// and one on the stack must not be taken for a variable that has the same place.
		flags = append(flags, "-fallow-argument-mismatch", "-fno-inline-arg-packing", "-fstack-reuse=none")
	}
	if !observed {
		return flags
	}
	flags = append(flags, "-fsanitize=thread")
	if c.language == Fortran {
		return flags
	}
	flags = append(flags, "-U__SANITIZE_THREAD__")
	for name := range strings.FieldsSeq("malloc calloc realloc free memcpy memmove memset sprintf strcpy " +
		"strncpy strcat") {
		flags = append(flags, "-fno-builtin-"+name)
	}
	if c.clang {
		return append(flags, "-fno-sanitize-link-runtime", "-Qunused-arguments")
	}
	return append(flags, "-Wno-tsan", "-include", filepath.Join(l.Dir, "builtins.h"))
}

func (l Library) linkFlags(c compiler) []string {
	var flags []string
	wrapped := libmpi.Wrapped
	if c.language == Fortran {
		wrapped = slices.Concat(wrapped, fortran.Wrapped())
		flags = slices.Concat([]string{"-L" + c.bindings, "-lmpish_fortran"}, runPath(c.bindings))
	}
	flags = slices.Concat(flags, []string{"-L" + l.Dir, "-lmpi", "-lm", "-pthread"}, runPath(l.Dir))
	return append(flags, "-Wl,--wrap="+strings.Join(wrapped, ",--wrap="))
}

func runPath(dir string) []string {
	if strings.Contains(dir, ",") {
		return []string{"-Xlinker", "-rpath", "-Xlinker", dir}
	}
	return []string{"-Wl,-rpath," + dir}
}

// otherSanitizer matches the flag of one that cannot be had together with the hooks.
var otherSanitizer = regexp.MustCompile(`^-fsanitize=(.*,)?(address|hwaddress|memory|leak)\b`)

// arguments returns the user's, with the flags around them.
func (l Library) arguments(c compiler, user []string) []string {
	before, after := l.searchFlags(c), l.compileFlags(c, !slices.ContainsFunc(user, otherSanitizer.MatchString))
	if !c.clang {
		before = append(before, "-B"+l.Dir+"/")
	}
	if links(user) {
		before, after = append(before, "-L"+l.Dir), append(after, l.linkFlags(c)...)
	}
	return slices.Concat(before, user, after)
}

// links reports whether some arguments make a program or a shared library.
func links(args []string) bool {
	hasInput := false
	for i, arg := range args {
		if slices.Contains([]string{"-c", "-E", "-S", "-M", "-MM", "-r", "-fsyntax-only"}, arg) {
			return false
		}
		isValue := i > 0 && slices.Contains([]string{"-x", "-o", "-I", "-include", "-isystem"}, args[i-1])
		hasInput = hasInput || !isValue && (arg == "-" || !strings.HasPrefix(arg, "-"))
	}
	return hasInput
}

// query answers an argument by which build systems ask MPICH's and Open MPI's wrappers for their flags.
func (l Library) query(c compiler, arg string, others []string) (answer []string, isQuery bool) {
	compiling := slices.Concat(l.searchFlags(c), l.compileFlags(c, true))
	switch strings.ReplaceAll(strings.TrimLeft(arg, "-"), "_", "-") {
	case "show", "showme", "link-info":
		if len(others) > 0 {
			return slices.Concat([]string{c.path}, l.arguments(c, others)), true
		}
		return slices.Concat([]string{c.path}, compiling, l.linkFlags(c)), true
	case "compile-info":
		return slices.Concat([]string{c.path}, compiling, others), true
	case "showme:compile", "show-compile-info":
		return compiling, true
	case "showme:link", "show-link-info":
		return l.linkFlags(c), true
	case "showme:incdirs":
		return []string{strings.TrimPrefix(compiling[0], "-I")}, true
	case "showme:libdirs":
		return slices.DeleteFunc([]string{c.bindings, l.Dir}, func(dir string) bool { return dir == "" }), true
	case "showme:libs":
		return []string{"mpi"}, true
	case "showme:command":
		return []string{c.path}, true
	case "showme:version":
		return []string{"mpish:", "MPI", "4.1.0"}, true
	}
	return nil, false
}

// Quote makes some words a line of the shell's.
func Quote(words ...string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Wrap runs a language's compiler.
func Wrap(language Language, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	l, err := BuildLibrary(stderr)
	if err != nil {
		return err
	}
	if language == C && slices.ContainsFunc(args, func(arg string) bool { return languageOf(arg) == Cxx }) {
		language = Cxx
	}
	cc, err := l.compilerFor(language, stderr)
	if err != nil {
		return err
	}
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			continue
		}
		if answer, isQuery := l.query(cc, arg, slices.Concat(args[:i], args[i+1:])); isQuery {
			_, err := fmt.Fprintln(stdout, Quote(answer...))
			return err
		}
	}
	if i := slices.IndexFunc(args, otherSanitizer.MatchString); i >= 0 && links(args) {
		fmt.Fprintf(stderr, "mpish: with %s, the program's own loads and stores are not checked for races\n", args[i])
	}
	cmd := exec.Command(cc.path, l.arguments(cc, args)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	return explainBindings(failed(cmd.Run()), args...)
}

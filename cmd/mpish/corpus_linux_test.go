package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mpish/mpish/internal/testenv"
)

// A program of the corpus says what is expected of it. NAME.out is what it prints, with ranks' lines in any
// order. FAULT marks the lines of which a finding must name one, with its kind if one follows. Without a mark it
// gets no error or warning. `explore` must fail NAME.explore.c.

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

func outputOf(source string) string { return strings.TrimSuffix(source, filepath.Ext(source)) + ".out" }

func ranksOf(t *testing.T, source string) string {
	return regexp.MustCompile(`ranks: (\d+)`).FindStringSubmatch(read(t, source))[1]
}

// judge runs a source, or what was built of it, and compares the outcome with what the source says.
func judge(t *testing.T, source string, run ...string) {
	t.Helper()
	text := read(t, source)
	command := []string{"run", "-n", ranksOf(t, source)}
	if strings.Contains(source, ".explore.") {
		command[0] = "explore"
	}
	r, found := reportOf(t, append(command, run...)...)
	if want, err := os.ReadFile(outputOf(source)); err == nil {
		if !slices.Equal(sortedLines(r.out), sortedLines(string(want))) {
			t.Errorf("it prints %q, want %q\n%s", r.out, want, r.err)
		}
	}
	mark := regexp.MustCompile(`(?://|#|!) FAULT(?: ([a-z-]+)$)?`)
	lines, marked, wanted := strings.Split(text, "\n"), false, ""
	for _, f := range found {
		for _, site := range f.Sites {
			if filepath.Base(site.File) != filepath.Base(source) || site.Line == 0 {
				continue
			}
			if m := mark.FindStringSubmatch(lines[site.Line-1]); m != nil && (m[1] == "" || m[1] == f.Kind) {
				marked, wanted = true, m[1]
			}
		}
	}
	switch faulty := mark.MatchString(text) || command[0] == "explore"; {
	case !faulty && (len(found) > 0 || r.status != 0), command[0] == "explore" && r.status != 1:
		t.Errorf("status %d:\n%s", r.status, r.err)
	case mark.MatchString(text) && !marked:
		t.Errorf("no finding names a marked line:\n%s", r.err)
	case wanted != "" && slices.ContainsFunc(found, func(f finding) bool { return f.Kind != wanted }):
		t.Errorf("only a finding of kind %s is due:\n%s", wanted, r.err)
	}
}

func TestPrograms(t *testing.T) {
	eachProgram(t, "testdata/programs/*.c*", func(t *testing.T, file string) { judge(t, file, file) })
}

// faults runs a test on each program that has a mistake, and on the correct twins.
func faults(t *testing.T, test func(t *testing.T, file string)) {
	eachProgram(t, "scripts/examples/*.c", test)
	eachProgram(t, "testdata/faults/*", test)
}

func TestFaultsAreFoundHoweverTheyAreCompiled(t *testing.T) {
	for _, build := range []string{
		"gcc -O0", "gcc -O2", "clang -O0", "clang -O2", "gcc -O2 -flto", "gcc -O2 -save-temps=obj",
		"gcc -O1 -gsplit-dwarf",
		"gcc -O2 -Wp,-D_FORTIFY_SOURCE=2", "clang -O2 -D_FORTIFY_SOURCE=2 -gsplit-dwarf", "clang -O2 -flto",
	} {
		words := strings.Fields(build)
		t.Run(build, func(t *testing.T) {
			cxx := strings.NewReplacer("gcc", "g++", "clang", "clang++").Replace(words[0])
			compilers := []string{"MPISH_CC=" + testenv.Program(t, words[0]), "MPISH_CXX=" + testenv.Program(t, cxx)}
			faults(t, func(t *testing.T, file string) {
				app := filepath.Join(t.TempDir(), "app")
				command := slices.Concat(compilers, []string{binary, "cc", file, "-o", app}, words[1:])
				runIn(t, "", "env", command...).want(t, 0)
				judge(t, file, app)
			})
		})
	}
}

// buildForMPICH compiles with a real MPICH's header and library.
func buildForMPICH(t *testing.T, compiler string, args ...string) string {
	t.Helper()
	prefix, app := testenv.MPICH(t), filepath.Join(t.TempDir(), "app")
	args = append(args, "-I"+prefix+"/include", "-o", app, "-L"+prefix+"/lib", "-Wl,-rpath,"+prefix+"/lib", "-lmpi")
	runIn(t, "", testenv.Program(t, compiler), args...).want(t, 0)
	return app
}

func TestBoundsInBinariesBuiltForMPICH(t *testing.T) {
	for _, build := range []string{"gcc -O0", "gcc -O2", "gcc -O2 -gsplit-dwarf", "clang -O0", "clang -O2"} {
		words := strings.Fields(build)
		t.Run(build, func(t *testing.T) {
			eachProgram(t, "testdata/faults/*_bounds.c", func(t *testing.T, file string) {
				judge(t, file, buildForMPICH(t, words[0], append([]string{"-g", file}, words[1:]...)...))
			})
		})
	}
}

func TestLinuxOnARM(t *testing.T) {
	qemu, cc := testenv.Program(t, "qemu-aarch64"), testenv.Program(t, "aarch64-linux-gnu-gcc")
	arm := filepath.Join(t.TempDir(), "mpish")
	runIn(t, "", "env", "GOARCH=arm64", "go", "build", "-o", arm, ".").want(t, 0)
	defer func(host string) { binary = host }(binary)
	binary = script(t, fmt.Sprintf(`MPISH_CC=%s exec %s %s "$@"`, cc, qemu, arm))
	// The library is for the guest, so it is preloaded there.
	guest := script(t, "lib=$LD_PRELOAD audit=$LD_AUDIT; unset LD_PRELOAD LD_AUDIT; exec "+qemu+
		` -L /usr/aarch64-linux-gnu -E LD_PRELOAD=$lib -E LD_AUDIT=$audit "$@"`)
	for _, name := range []string{
		"programs/long_double.c", "programs/wide_atomics.c", "faults/stack_bounds.c",
		"faults/global_bounds.c", "faults/short_memcpy.c", "faults/poll_once.c", "faults/load_once.c",
	} {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(name+level, func(t *testing.T) {
				source, app := filepath.Join("../../testdata", name), filepath.Join(t.TempDir(), "app")
				mpish(t, "cc", level, source, "-o", app).want(t, 0)
				judge(t, source, guest, app)
			})
		}
	}
}

// script writes an executable shell script.
func script(t *testing.T, text string) string {
	t.Helper()
	path := write(t, "script", "#!/bin/sh\n"+text+"\n")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestASearchSaysThatItLeavesPOSIXLocksAlone(t *testing.T) {
	testenv.Compiler(t)
	const file = "../../testdata/programs/read_lock_store.fixed.c"
	mpish(t, "explore", file).want(t, 0, "bounded", "fixed.c:27 may be taken by the ranks in another order")
}

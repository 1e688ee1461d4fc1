package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/internal/testenv"
)

// These tests are about what programs come with: Fortran, other ABIs, libraries and build systems.

func TestStacks(t *testing.T) {
	testenv.Program(t, "gfortran")
	eachProgram(t, "testdata/stacks/*.[cf]*", func(t *testing.T, file string) {
		if !strings.Contains(file, "petsc") && !strings.HasSuffix(file, ".out") {
			judge(t, file, file)
		}
	})
}

func TestNoVariableIsTakenForATemporary(t *testing.T) {
	testenv.Program(t, "gfortran")
	const source = "../../testdata/stacks/temporary_alive.f90"
	for _, flag := range []string{"-O2", "-fstack-arrays", "-gdwarf-2", "-fsanitize=address"} {
		dir := t.TempDir()
		mpish(t, "fc", flag, source, "-J"+dir, "-o", dir+"/app").want(t, 0)
		judge(t, source, dir+"/app")
	}
}

func TestAModuleFromAnEarlierBuildDoesNotHideTheSources(t *testing.T) {
	testenv.Program(t, "gfortran")
	const text = "module sizes\ninteger, parameter :: n = %d\nend module\nuse sizes\nprint '(i0)', n\nend\n"
	old := write(t, "old.f90", fmt.Sprintf(text, 4))
	dir := filepath.Dir(old)
	mpish(t, "fc", "-fsyntax-only", "-J"+dir, old).want(t, 0)
	if err := os.WriteFile(old, fmt.Appendf(nil, text, 8), 0o600); err != nil {
		t.Fatal(err)
	}
	mpish(t, "run", "-n", "1", old).want(t, 0, "8\n")
}

func TestAFileIsKnownThroughALink(t *testing.T) {
	source := write(t, "link.c", `#include <mpi.h>
int main(int argc, char **argv) {
    int rank;
    MPI_File fh;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_open(MPI_COMM_SELF, argv[1 + rank], MPI_MODE_WRONLY, MPI_INFO_NULL, &fh);
    MPI_File_write(fh, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_close(&fh);
    MPI_Finalize();
}`)
	file := write(t, "data", "")
	if err := os.Link(file, file+"2"); err != nil {
		t.Fatal(err)
	}
	mpish(t, "run", "-n", "2", source, file, file+"2").want(t, 1, "race")
	mpish(t, "run", "-n", "2", source, os.DevNull, os.DevNull).want(t, 0)
}

func TestADeadCopyIsNamedAsTheCompilers(t *testing.T) {
	testenv.Program(t, "gfortran")
	for _, name := range []string{"section_component", "temporary_of_caller", "temporary_persistent"} {
		mpish(t, "-n", "2", "../../testdata/stacks/"+name+".f90").want(t, 1, "the compiler's temporary")
	}
}

func TestTemporaryCountsMatterOnlyWhereTheyAreRead(t *testing.T) {
	testenv.Program(t, "gfortran")
	mpish(t, "-n", "2", "../../testdata/stacks/temporary_counts.f90").want(t, 1, "using it, on rank 0\n")
}

func TestAForgottenPartitionIsNamed(t *testing.T) {
	mpish(t, "-n", "2", write(t, "a.mpish", `begin = MPI_Precv_init if rank else MPI_Psend_init
request = begin(buffer(MPI_INT, 2), 2, 1, MPI_INT, 1 - rank, 0)
MPI_Start(request)
if rank == 0:
    MPI_Pready(0, request)
MPI_Wait(request)`)).want(t, 1, "deadlock", "to call MPI_Pready", "partition 1")
}

func TestAHangInPETScNamesTheUsersLine(t *testing.T) {
	const source = "../../testdata/stacks/petsc_hang.c"
	prefix, app := testenv.MPICH(t), filepath.Join(t.TempDir(), "app")
	mpish(t, "cc", source, "-o", app, "-I"+prefix+"/include", prefix+"/lib/libpetsc.so", "-Wl,-rpath,"+prefix+"/lib",
		"-Wl,--allow-shlib-undefined").want(t, 0)
	judge(t, source, app)
}

func TestFortranThatWasBuiltForMPICH(t *testing.T) {
	for _, name := range []string{"attributes.f90", "buf_section_temporary.fixed.f90"} {
		source := "../../testdata/stacks/" + name
		judge(t, source, buildFortranForMPICH(t, source))
	}
}

// buildFortranForMPICH uses mpif.h, since MPICH's modules are for the compiler that built them.
func buildFortranForMPICH(t *testing.T, source string) string {
	text := strings.NewReplacer("  use mpi\n  implicit none\n", "  implicit none\n  include 'mpif.h'\n",
		"  use mpi\n", "  include 'mpif.h'\n").Replace(read(t, source))
	return buildForMPICH(t, "gfortran", "-g", "-fallow-argument-mismatch", "-J"+t.TempDir(),
		write(t, filepath.Base(source), text), "-lmpifort", "-Wl,--allow-shlib-undefined")
}

func TestFortranInTheDebugger(t *testing.T) {
	testenv.Program(t, "gfortran")
	r := runIn(t, "break SPREAD\nc\nlocals\nwhere\np 1d1**2 * maxval(a) + SIZE(a) + big\nup\nlocals\n"+
		"p st%w(2) > 1 .and. k == 5\np m(3,1)\np m(2:0:-2,:)\np field(::3,2)\np name(2:4)\n"+
		"p 100 * len(name) + len_trim(name) * (name == 'hello ') + (name == 'Hello')\nc\n",
		binary, "debug", "../../testdata/debugged/grid.f90")
	r.want(t, 1, "a  {{2, 3}, {6, 7}, {10, 11}}", "b  {{1, 2, 3}, {4, 5, 6}}", `s  "hello"`, "c  twin", "#1  demo()",
		"\n1118\n", "{id = 3, area = 2.5, w = {4, 4}}", "{1, 3, 5}", ".true.",
		"index 3 is outside integer, dimension(0:2,2)", "{{3, 1}, {6, 4}}", "{5, 8}", `"ell"`, "\n1005\n",
		"MPI_REAL does not fit `field`, which is real(8), dimension(-1:2,3)", "use MPI_DOUBLE_PRECISION")
	mpish(t, "../../testdata/stacks/buf_section_temporary.f90").want(t, 1, "the compiler's temporary copy")
}

// buildFor compiles for a library that has another ABI than mpish's own.
func buildFor(t *testing.T, a *abi.ABI, args ...string) string {
	t.Helper()
	app := filepath.Join(t.TempDir(), "app")
	command := []string{testenv.Program(t, "mpicc.openmpi")}
	if a == abi.Standard {
		prefix := testenv.MPICH(t)
		header := write(t, "mpi.h", read(t, prefix+"/include/mpi_abi.h"))
		command = []string{"cc", "-I" + filepath.Dir(header), "-L" + prefix + "/lib", "-Wl,-rpath," + prefix + "/lib"}
		args = append(args, "-lmpi_abi")
	}
	runIn(t, "", command[0], slices.Concat(command[1:], args, []string{"-w", "-o", app})...).want(t, 0)
	return app
}

func TestTheOtherABIsAreThoseOfTheirHeaders(t *testing.T) {
	for _, a := range []*abi.ABI{abi.OpenMPI, abi.Standard} {
		source := "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>\n#include <dlfcn.h>\n"
		source += `#define SAME(x, y) if ((long)(x) != (long)(y)) printf("%s is %ld\n", #x, (long)(x));` + "\n"
		source += "int main(void) {\nMPI_Init(0, 0);\n"
		for name, value := range a.Values(nil) {
			if name == "MPI_KEYVAL_INVALID" { // the table has keyvals as unsigned
				value = int(int32(value))
			}
			source += fmt.Sprintf("#ifdef %s\nSAME(%[1]s, %d)\n#endif\n", name, value)
		}
		for _, s := range a.Symbols() {
			source += fmt.Sprintf("#ifdef %s\nSAME(%[1]s, dlsym(RTLD_DEFAULT, %q))\n#endif\n", s.Constant, s.Name)
		}
		source += fmt.Sprintf("SAME(sizeof(MPI_Status), %d) SAME(offsetof(MPI_Status, MPI_SOURCE), %d)\n",
			a.Status.Size, a.Status.Public)
		source += "puts(\"done\");\nreturn MPI_Finalize();\n}\n"
		app := buildFor(t, a, "-D_GNU_SOURCE", "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0", write(t, "a.c", source))
		if r := mpish(t, "-n", "1", app); r.out != "done\n" || r.status != 0 {
			t.Errorf("%s: %s%s", a.Name, r.out, r.err)
		}
	}
}

func TestProgramsOfTheOtherABIs(t *testing.T) {
	for _, a := range []*abi.ABI{abi.OpenMPI, abi.Standard} {
		t.Run(a.Name, func(t *testing.T) {
			eachProgram(t, "testdata/agreed/*.c", func(t *testing.T, file string) {
				if r := mpish(t, "-n", ranksOf(t, file), buildFor(t, a, file)); r.out != read(t, outputOf(file)) {
					t.Error(r.out, r.err)
				}
			})
			judge(t, "../../testdata/stacks/file_blocks.c", buildFor(t, a, "../../testdata/stacks/file_blocks.c"))
		})
	}
}

func TestDebiansMpi4py(t *testing.T) {
	const python, file = "/usr/bin/python3", "../../testdata/clients/mpi4py_cache.py"
	if _, err := os.Stat("/usr/lib/python3/dist-packages/mpi4py"); err != nil {
		testenv.Missing(t, "python3-mpi4py")
	}
	mpish(t, "-n", ranksOf(t, file), python, file).want(t, 0, read(t, outputOf(file)))
}

const hello = `#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int rank, size, *number, flag;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &number, &flag);
    printf("%d of %d: %d %s %s\n", rank, size, flag ? *number : 0, argc > 1 ? argv[argc - 1] : "", getenv("PMI_RANK"));
    MPI_Comm leaked;
    MPI_Comm_dup(MPI_COMM_WORLD, &leaked);
    MPI_Barrier(leaked);
    return MPI_Finalize();
}
`

func TestSeveralProgramsInOneWorld(t *testing.T) {
	testenv.Compiler(t)
	source := write(t, "hello.c", hello)
	mpish(t, "--oversubscribe", "-np", "1", source, "a", ":", "-n", "2", source, "b").
		want(t, 0, "0 of 3: 0 a 0", "1 of 3: 1 b 1", "2 of 3: 1 b 2")
	mpish(t, "-n", "1", source, ":").want(t, 2, "missing after the colon")
}

func TestTheCompilersFlags(t *testing.T) {
	testenv.Compiler(t)
	source, app := write(t, "hello.c", hello), filepath.Join(t.TempDir(), "app")
	mpish(t, "cc", "-Wall", "-Wextra", "-Wstrict-prototypes", "-Wpedantic", "-Werror", "-r", source, "-o", app+".o").
		want(t, 0)
	mpish(t, "cc", app+".o", "-o", app).want(t, 0)
	mpish(t, "-n", "2", app).want(t, 0, "1 of 2")
	mpish(t, "cc", "-fsanitize=address", "-x", "c", source, "-o", app).want(t, 0, "not checked for races")
	mpish(t, "-n", "2", app).want(t, 0, "1 of 2")
	line := strings.TrimSpace(mpish(t, "cc", "-show").out)
	compiler, flags, _ := strings.Cut(line, " ")
	runIn(t, "", "sh", "-c", fmt.Sprintln(compiler, source, "-o", app, flags)).want(t, 0)
	mpish(t, "-n", "2", app).want(t, 0, "1 of 2")
}

func TestLeakSanitizerPassesOverAPredefinedAttribute(t *testing.T) {
	testenv.Compiler(t)
	app := filepath.Join(t.TempDir(), "app")
	mpish(t, "cc", "-fsanitize=address", "-o", app, write(t, "bound.c", `#include <mpi.h>
int main(void) {
    int *bound, found;
    MPI_Init(0, 0);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    bound = 0;
    return MPI_Finalize();
}`)).want(t, 0)
	mpish(t, "-n", "1", app).want(t, 0)
}

func TestAProfilingToolInASharedLibrary(t *testing.T) {
	testenv.Compiler(t)
	tool, app := filepath.Join(t.TempDir(), "libtool.so"), filepath.Join(t.TempDir(), "app")
	mpish(t, "cc", "-shared", "-fPIC", "-o", tool, write(t, "tool.c", "#include <mpi.h>\n#include <stdio.h>\n"+
		`int MPI_Barrier(MPI_Comm comm) { puts("seen"); return PMPI_Barrier(comm); }`)).want(t, 0)
	mpish(t, "cc", write(t, "hello.c", hello), tool, "-o", app).want(t, 0)
	mpish(t, "-n", "1", app).want(t, 0, "seen")
}

func TestAProgramThatHasMPIOnlyThroughALibrary(t *testing.T) {
	testenv.Compiler(t)
	library, app := filepath.Join(t.TempDir(), "libhello.so"), filepath.Join(t.TempDir(), "app")
	mpish(t, "cc", "-shared", "-fPIC", "-Dmain=hello", "-o", library, write(t, "hello.c", hello)).want(t, 0)
	main := write(t, "main.c", "int hello(int, char **);\nint main(int n, char **v) { return hello(n, v); }\n")
	runIn(t, "", "cc", main, library, "-o", app).want(t, 0)
	runIn(t, "", "sh", "-c", fmt.Sprintf(`eval "$(%s env)" && %s`, binary, app)).want(t, 0, "0 of 1")
	runIn(t, "", "env", "LD_PRELOAD=libm.so.6", "MPISH_ALONE="+binary, app).want(t, 0, "0 of 1")
	runIn(t, "", "env", "LD_PRELOAD="+library, "MPISH_ALONE="+binary, "true").want(t, 0)
}

func TestBuildSystemsFindMpish(t *testing.T) {
	testenv.Program(t, "gfortran")
	const fortran = "program f\nuse mpi_f08\ncall MPI_Init()\ncall MPI_Finalize()\nend\n"
	for _, project := range []struct{ tool, file, text, commands string }{
		{"cmake", "CMakeLists.txt", `cmake_minimum_required(VERSION 3.18)
project(p C Fortran)
find_package(MPI REQUIRED)
add_executable(hello hello.c)
target_link_libraries(hello MPI::MPI_C)
add_executable(f f.f90)
target_link_libraries(f MPI::MPI_Fortran)
enable_testing()
add_test(NAME c COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:hello>)
add_test(NAME f COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:f>)
`, "cmake -B build && cmake --build build && ctest -V --test-dir build"},
		{"meson", "meson.build", `project('p', 'c', 'fortran')
executable('f', 'f.f90', dependencies: dependency('mpi', language: 'fortran'))
hello = executable('hello', 'hello.c', dependencies: dependency('mpi', language: 'c'))
test('c', find_program('mpiexec'), args: ['-n', '2', hello])
`, "meson setup build && ninja -C build && build/f && meson test -v -C build"},
		{"autoconf", "configure.ac", `AC_INIT([p], [1])
AC_PROG_CC([mpicc])
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([no MPI])])
AC_OUTPUT
`, "autoconf && ./configure && mpicc hello.c -o hello && mpirun -np 2 ./hello"},
	} {
		t.Run(project.tool, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, project.tool)
			dir := filepath.Dir(write(t, project.file, project.text))
			line := fmt.Sprintf(`cd %s && cp %s %s . && eval "$(%s env)" && %s`, dir, write(t, "hello.c", hello),
				write(t, "f.f90", fortran), binary, project.commands)
			runIn(t, "", "sh", "-c", line).want(t, 0, "1 of 2", "warning: leak")
		})
	}
}

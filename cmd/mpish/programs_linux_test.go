package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mpish/mpish/internal/testenv"
)

func eachProgram(t *testing.T, pattern string, test func(t *testing.T, file string)) {
	testenv.Compiler(t)
	for _, file := range glob(t, pattern) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			test(t, file)
		})
	}
}

func TestWhatTheLibrariesAgreeOn(t *testing.T) {
	eachProgram(t, "testdata/agreed/*.c", func(t *testing.T, file string) {
		if r := mpish(t, "run", file); r.out != read(t, strings.TrimSuffix(file, "c")+"out") {
			t.Error(r.out, r.err)
		}
	})
}

func TestWhereTheLibrariesDiffer(t *testing.T) {
	eachProgram(t, "testdata/differs/*.out", func(t *testing.T, file string) {
		name := strings.Split(filepath.Base(file), ".")
		if r := mpish(t, "run", "--like", name[1],
			filepath.Join(filepath.Dir(file), name[0]+".c")); r.out != read(t, file) {
			t.Error(r.out, r.err)
		}
	})
}

func TestPythonClients(t *testing.T) {
	python := filepath.Join(testenv.MPICH(t), "bin", "python")
	eachProgram(t, "testdata/clients/*.py", func(t *testing.T, file string) {
		ranks := ranksOf(t, file)
		if r := mpish(t, "run", "-n", ranks, python, file); r.status != 0 ||
			r.out != read(t, strings.TrimSuffix(file, "py")+"out") {
			t.Error(r.out, r.err)
		}
	})
}

// program writes C that runs some statements between MPI_Init and MPI_Finalize. They start on line 10.
func program(t *testing.T, name, statements string) string {
	testenv.Compiler(t)
	return write(t, name, `#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
`+statements+"\n    MPI_Finalize();\n    return 0;\n}\n")
}

func TestProgramsThatGoWrong(t *testing.T) {
	const barrier = "MPI_Barrier(MPI_COMM_WORLD);"
	const window = "int cell = 0, x = 1; MPI_Win w; MPI_Win_create(&cell, 4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &w); " +
		"MPI_Win_fence(0, w);\n"
	for _, c := range []struct{ source, want string }{
		{"if (rank == 1) *(volatile int *)8 = 1;" + barrier, "error: crash"},
		{"if (rank == 1) exit(0);" + barrier, "error: "},
		{"if (rank == 1) raise(SIGKILL);" + barrier, "error: crash"},
		{"MPI_Bcast((void *)64, 4, MPI_INT, 0, MPI_COMM_WORLD);", "p.c:10: error: "},
		{"MPI_Comm_size(MPI_COMM_WORLD, (int *)64);", "p.c:10: error: "},
		{"int x[2]; MPI_Bcast(x, 3, MPI_INT, 0, MPI_COMM_WORLD);", "p.c:10: error: buffer-overflow"},
		{
			`char port[MPI_MAX_PORT_NAME]; MPI_Open_port(MPI_INFO_NULL, port);`,
			"error: limit: MPI_Open_port: mpish does not implement this call (MPI_ERR_UNSUPPORTED_OPERATION)",
		},
		{
			window + "if (rank) MPI_Put(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, w);\nx = rank ? 0 : cell; " +
				"MPI_Win_fence(0, w); MPI_Win_free(&w);", "p.c:12",
		},
	} {
		mpish(t, "run", "-n", "2", program(t, "p.c", c.source)).want(t, 1, c.want)
	}
	mpish(t, "run", program(t, "p.c", "nonsense")).want(t, 2, "nonsense")
	mpish(t, "run", program(t, "p.cpp", "MPI::COMM_WORLD.Get_size();")).want(t, 2, "MPI_Comm_size")
	if r := mpish(t, "run", program(t, "p.c", "if (rank == 1) MPI_Abort(MPI_COMM_WORLD, 7);"+barrier)); r.status == 0 ||
		!strings.Contains(r.err, "MPI_Abort") {
		t.Error(r)
	}
}

func TestInputGoesToRankZero(t *testing.T) {
	t.Setenv("GREETING", "hello")
	file := program(t, "p.c",
		`int n = -1; scanf("%d", &n); printf("%s %s %d %d\n", getenv("GREETING"), argv[1], rank, n);`)
	runIn(t, "42\n", binary, "run", "-n", "2", file, "a b").want(t, 0, "hello a b 0 42\n", "hello a b 1 -1\n")
}

func TestCornersOfTheCInterface(t *testing.T) {
	mpish(t, "run", "--strict", "-n", "2", program(t, "p.c", `
    char name[MPI_MAX_OBJECT_NAME]; int length, unit; MPI_Aint size; int *mine, *theirs; MPI_Win w; MPI_Info info;
    MPI_Type_get_name(MPI_DATATYPE_NULL, name, &length); puts(name);
    MPI_Win_get_name(MPI_WIN_NULL, name, &length); puts(name);
    MPI_Info_create(&info); MPI_Info_set(info, "alloc_shared_noncontig", "true");
    MPI_Win_allocate_shared(rank ? 4 : 0, 4, info, MPI_COMM_WORLD, &mine, &w); MPI_Info_free(&info);
    MPI_Win_shared_query(w, MPI_PROC_NULL, &size, &unit, &theirs);
    MPI_Win_fence(0, w); if (rank) *mine = 9; MPI_Win_fence(0, w);
    if (!rank) printf("shared %d\n", *theirs);
    MPI_Win_free(&w);`)).want(t, 0, "MPI_DATATYPE_NULL", "MPI_WIN_NULL", "shared 9")
}

func TestManySmallTransfersSeeEachOther(t *testing.T) {
	mpish(t, "run", "--strict", "-n", "2", program(t, "p.c", `
    static int cells[600]; int ones[100], got[300], *shared, bad = 0; MPI_Win w[2]; MPI_Datatype gaps;
    for (int i = 0; i < 100; i++) ones[i] = 1;
    MPI_Type_vector(2, 1, 2, MPI_INT, &gaps); MPI_Type_commit(&gaps);
    MPI_Win_create(cells, sizeof cells, 4, MPI_INFO_NULL, MPI_COMM_WORLD, w);
    MPI_Win_allocate_shared(sizeof cells, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, w + 1);
    for (int k = 0; k < 2; k++) {
        MPI_Win_fence(0, w[k]);
        for (int i = 0; i < 300 && rank; i++) {
            MPI_Fetch_and_op(ones, got + i, MPI_INT, 0, i, MPI_SUM, w[k]);
            MPI_Accumulate(ones, 100, MPI_INT, 0, i + 1, 100, MPI_INT, MPI_SUM, w[k]);
            MPI_Accumulate(ones, 2, MPI_INT, 0, i + 1, 1, gaps, MPI_SUM, w[k]);
        }
        MPI_Win_fence(0, w[k]);
        for (int i = 3; i < 300 && rank; i++) bad += got[i] != (i < 100 ? i : 100) + 2;
        MPI_Win_free(w + k);
    }
    MPI_Type_free(&gaps);
    if (rank) printf("wrong: %d\n", bad);`)).want(t, 0, "wrong: 0\n")
}

func TestManyShortRunsReachAProcessWhateverItIsDoing(t *testing.T) {
	mpish(t, "run", "--strict", "-n", "2", program(t, "p.c", `
    enum { N = 30001, STRIDE = 50 }; static int cells[N * STRIDE], flat[3 * N];
    int bad = 0; MPI_Datatype gaps; MPI_Win w;
    MPI_Type_vector(N, 3, STRIDE, MPI_INT, &gaps); MPI_Type_commit(&gaps);
    MPI_Win_create(cells, sizeof cells, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &w);
    for (int computing = 0; computing < 2; computing++) {
        for (int i = 0; i < N * STRIDE; i++) cells[i] = -i;
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank) {
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w);
            MPI_Get(flat, 3 * N, MPI_INT, 0, 0, 1, gaps, w); MPI_Win_flush(0, w);
            for (int i = 0; i < 3 * N; i++) flat[i] = -flat[i];
            MPI_Put(flat, 3 * N, MPI_INT, 0, 0, 1, gaps, w);
            MPI_Win_unlock(0, w);
        } else if (computing) usleep(400000);
        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; i < N * STRIDE && !rank; i++) bad += cells[i] != (i % STRIDE < 3 ? i : -i);
    }
    MPI_Win_free(&w); MPI_Type_free(&gaps);
    if (!rank) printf("wrong: %d\n", bad);`)).want(t, 0, "wrong: 0\n")
	mpish(t, "run", "-n", "1", program(t, "p.c", `
    static const int fixed[2000] = {1}; static int flat[1000]; MPI_Datatype gaps;
    MPI_Type_vector(1000, 1, 2, MPI_INT, &gaps); MPI_Type_commit(&gaps);
    MPI_Sendrecv(flat, 1000, MPI_INT, 0, 0, (void *)fixed, 1, gaps, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);`,
	)).want(t, 1, "not mapped")
}

func TestLoopsWithAStrideRaceOnlyWhereTheyTouch(t *testing.T) {
	for _, loop := range []string{"int i = 0; i < 300; i += 3", "int i = 297; i >= 0; i -= 3",
		"int i = 141; i < 160; i += 3"} {
		for _, memory := range []string{"static int cells[300];", "int *cells = calloc(300, 4);"} {
			for disp, status := range map[string]int{"150": 1, "151": 0} {
				r := mpish(t, "run", "-n", "2", program(t, "p.c", memory+` MPI_Win w;
    MPI_Win_create(cells, 1200, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &w);
    MPI_Win_fence(0, w);
    if (rank) MPI_Put(&rank, 1, MPI_INT, 0, `+disp+`, 1, MPI_INT, w); else for (`+loop+`) cells[i] = i;
    MPI_Win_fence(0, w); MPI_Win_free(&w);`))
				if r.status != status || strings.Contains(r.err, "bytes 600-603") != (status == 1) {
					t.Errorf("%s for (%s) against cell %s: %s", memory, loop, disp, r.err)
				}
			}
		}
	}
}

func TestALoopGivesTheFindingsOfItsSingleAccesses(t *testing.T) {
	const window = "static int cells[64]; MPI_Win w; MPI_Win_create(cells, 256, 4, MPI_INFO_NULL, " +
		"MPI_COMM_WORLD, &w);\n"
	const loop = "for (int i = 0; i < 64 && !rank; i += 2) cells[i] = i;\n"
	mpish(t, "run", "-n", "2", program(t, "p.c", window+`MPI_Win_fence(0, w);
    for (int i = 0; i < 12 && rank; i += 2) MPI_Put(&rank, 1, MPI_INT, 0, i, 1, MPI_INT, w);
    if (rank) MPI_Put(&rank, 1, MPI_INT, 0, 40, 1, MPI_INT, w);
    if (!rank) usleep(100000);
    `+loop+"MPI_Win_fence(0, w); MPI_Win_free(&w);")).want(t, 1, "p.c:12: error: race", "p.c:13: error: race")
	mpish(t, "run", "--strict", "-n", "2", program(t, "p.c", window+`MPI_Win gap;
    MPI_Win_create(cells + 5, 4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &gap);
    MPI_Win_fence(0, gap);`+loop+`
    MPI_Win_fence(MPI_MODE_NOSTORE, gap); MPI_Win_free(&gap); MPI_Win_free(&w);`)).want(t, 0)
}

func TestAReductionMayUseATypeThatWasFreedMeanwhile(t *testing.T) {
	source := strings.Replace(read(t, program(t, "p.c", `int a[4] = {0}; MPI_Datatype t; MPI_Op op; MPI_Request q;
    MPI_Type_contiguous(2, MPI_INT, &t); MPI_Type_commit(&t); MPI_Op_create(measure, 1, &op);
    MPI_Iallreduce(a, a + 2, 1, t, op, MPI_COMM_WORLD, &q); MPI_Type_free(&t); MPI_Op_free(&op);
    MPI_Wait(&q, MPI_STATUS_IGNORE); printf("size %d\n", a[2]);`)),
		"int main", "void measure(void *in, void *out, int *n, MPI_Datatype *t) { MPI_Type_size(*t, out); }\nint main",
		1)
	mpish(t, "run", "--strict", write(t, "p.c", source)).want(t, 0, "size 8")
}

func TestDebuggingAProgram(t *testing.T) {
	testenv.Compiler(t)
	r := runIn(t, "break delete\ncontinue\nstep\nwhere\nranks\nstep\nback\nattrs\n", binary, "debug",
		"../../scripts/examples/attr_shallow_copy.c")
	r.want(t, 0, "breakpoint 1: MPI_Comm_free deletes key", "release()", "MPI_Comm_free(first)", "pid ",
		"second     key")
}

func TestExploringAProgram(t *testing.T) {
	mpish(t, "explore", "-n", "3", program(t, "p.c", `int x = rank;
    if (rank) MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    else { MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
           MPI_Recv(&x, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); }`,
	)).want(t, 1, "deadlock", "--schedule")
}

func TestMakeAndCMake(t *testing.T) {
	source := program(t, "app.c", `printf("rank %d\n", rank);`)
	dir := filepath.Dir(source)
	runIn(t, "", testenv.Program(t, "make"), "-C", dir, "CC="+binary+" cc", "app").want(t, 0)
	mpish(t, "run", filepath.Join(dir, "app")).want(t, 0, "rank 3")

	lists := write(t, "CMakeLists.txt",
		"cmake_minimum_required(VERSION 3.16)\nproject(app C)\nfind_package(MPI REQUIRED)\n"+
			"add_executable(app "+source+")\ntarget_link_libraries(app MPI::MPI_C)\n")
	t.Setenv("CC", binary+" cc")
	cmake, build := testenv.Program(t, "cmake"), t.TempDir()
	runIn(t, "", cmake, "-S", filepath.Dir(lists), "-B", build).want(t, 0)
	runIn(t, "", cmake, "--build", build).want(t, 0)
	mpish(t, "run", filepath.Join(build, "app")).want(t, 0, "rank 3")
}

func TestNothingOutlivesAKill(t *testing.T) {
	file, temporary := program(t, "p.c",
		`printf("%d\n", getpid()); fflush(stdout); MPI_Barrier(MPI_COMM_WORLD); for (;;) sleep(1);`), t.TempDir()
	c := exec.Command(binary, "run", "-n", "2", file)
	c.Env = append(os.Environ(), "TMPDIR="+temporary)
	out, _ := c.StdoutPipe()
	var pids [2]int
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := fmt.Fscan(out, &pids[0], &pids[1]); err != nil {
		t.Error(err)
	}
	_ = c.Process.Kill()
	_ = c.Wait()
	for _, pid := range pids {
		for end := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err != nil ||
				strings.Contains(string(stat), ") Z ") {
				break
			} else if time.Now().After(end) {
				t.Fatalf("process %d lives on", pid)
			}
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Error("left behind:", left)
	}
}

func TestExportedCBuildsTheSameTypeInMPICH(t *testing.T) {
	types := []string{
		"MPI_Type_vector(3, 2, -4, MPI_DOUBLE)",
		"MPI_Type_create_resized(MPI_Type_create_struct(2, [1, 3], [0, 8], [MPI_CHAR, " +
			"MPI_Type_dup(MPI_DOUBLE_INT)]), -8, 100)",
		"MPI_Type_create_subarray(2, [6, 8], [2, 3], [1, 4], MPI_ORDER_FORTRAN, MPI_Type_contiguous(2, MPI_SHORT))",
		"MPI_Type_create_darray(4, 1, 2, [6, 8], [MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC], " +
			"[MPI_DISTRIBUTE_DFLT_DARG, 2], [2, 2], MPI_ORDER_C, MPI_INT)",
		"MPI_Type_indexed(2, [1, 2], [5, 0], MPI_Type_create_hindexed_block(2, 1, [4, 16], " +
			"MPI_Type_create_hvector(2, 1, 32, MPI_FLOAT)))",
		"MPI_Type_create_hindexed(0, [], [], MPI_Type_create_indexed_block(1, 2, [3], MPI_INT))",
	}
	var define, export, measure, calls string
	for i, text := range types {
		define += fmt.Sprintf("t%d = %s\n", i, text)
		export += fmt.Sprintf("export c t%d\n", i)
		measure += fmt.Sprintf("print(MPI_Type_size(t%d), *MPI_Type_get_extent(t%[1]d))\n", i)
		calls += fmt.Sprintf(`t = make_t%d(); MPI_Type_size(t, &n); MPI_Type_get_extent(t, &lb, &extent);
    printf("%%d %%ld %%ld\n", n, lb, extent); MPI_Type_free(&t);`, i)
	}
	source := write(t, "types.c",
		"#include <mpi.h>\n#include <stdio.h>\n"+runIn(t, define+export, binary, "-n", "1").out+
			"int main(void) { MPI_Datatype t; int n; MPI_Aint lb, extent; "+
			"MPI_Init(0, 0);"+calls+"return MPI_Finalize(); }\n")
	app, want := buildForMPICH(t, "cc", "-Wall", "-Werror", source), runIn(t, define+measure, binary, "-n", "1").out
	runIn(t, "", app).want(t, 0, want)
	// The same binary runs on mpish, and leaks nothing.
	mpish(t, "run", "--strict", "-n", "1", app).want(t, 0, want)
}

func TestThePromptLivesOnUnderAMemoryCap(t *testing.T) {
	capped := func(input string, args ...string) result {
		return runIn(t, input, "sh", append([]string{"-c", `ulimit -v 2500000; exec "$@"`, "sh", binary}, args...)...)
	}
	for _, greedy := range []string{
		"x = []\nwhile True: x.append([0] * 1000)\n\nx = None",
		"x = [MPI_Alloc_mem(1 << 30) for i in range(100)]",
		"x = [1]\nwhile True:\n    y = x\n    x = x + y\n\nx, y = 0, 0",
		"set(range(16000000))",
		"zip(range(10000000), range(10000000))",
		"buffer(MPI_BYTE, 100000000)[:]",
		"s = 'a' * 30000000\nshow [s + str(i) for i in range(1000)]",
	} {
		capped("kept = 7\n"+greedy+"\nprint('kept', kept)\n", "-n", "1").want(t, 1, "the limit of", "kept 7")
	}
	dropped := write(t, "dropped.mpish", "a = buffer(MPI_BYTE, 1 << 26)\na = 0\nb = buffer(MPI_BYTE, 1 << 26)\n"+
		"b = 0\nprint(len(('x' * 999 + '\\n').join([''] * 20000).splitlines()))")
	capped("", "-n", "1", dropped).want(t, 0, "19999")
	capped("", "-n", "1000000").want(t, 2, "with 1,000,000 ranks")
	if r := capped("print(1)\n", "-n", "1"); r.out != "1\n" || r.err != "" {
		t.Errorf("a small session gives %+v", r)
	}
}

func TestOutputThatIsLostCostsNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	shell := func(input, command string) result { return runIn(t, input, "sh", "-c", command, "sh", binary) }
	shell("print(1)", `"$1" >/dev/full`).want(t, 1, "no space left")
	shell("for i in range(30000): print(i)\n\nsave kept.mpish", `"$1" -n 1 | head -1; cat kept.mpish`).want(t, 0,
		"range(30000)")
	shell("while True: print('x' * 999)\n", `"$1" -n 1 | head -c 3`).want(t, 0, "xxx")
	shell("MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)\ncatch(MPI_Bcast, None, 0, MPI_INT, 9)\n"+
		"while True: print(1)",
		`cat >p.mpish; "$1" --report r.json p.mpish | head -1; cat r.json`).want(t, 0, `"kind": "invalid-argument"`)
}

func TestTheClockChangesNeitherMatchesNorOutputNorEvents(t *testing.T) {
	testenv.Compiler(t)
	const file = "../../testdata/programs/any_order.c"
	outcome := func(delays ...string) string {
		run := mpish(t, append([]string{"run", file}, delays...)...)
		run.want(t, 0, "from 3")
		return run.out + runIn(t, "continue\ntimeline\n", binary, append([]string{"debug", file}, delays...)...).out
	}
	want := outcome()
	for _, delays := range []string{"0 300 150 0", "200 0 0 100"} {
		if got := outcome(strings.Fields(delays)...); got != want {
			t.Errorf("with delays of %s:\n%s\nand without:\n%s", delays, got, want)
		}
	}
}

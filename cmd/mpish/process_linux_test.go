package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mpish/mpish/internal/testenv"
)

// These tests are about a compiled program's processes: how they are built, started and ended.

func shell(t *testing.T, command string, args ...string) result {
	t.Helper()
	return runIn(t, "", "sh", append([]string{"-c", command, binary}, args...)...)
}

func TestTheCacheFollowsTheHeaders(t *testing.T) {
	testenv.Compiler(t)
	t.Chdir(t.TempDir())
	shell(t, `mkdir a b; for n in 1 2 3 4 5 6; do echo "#define N $n" >$n.h; done; touch -d 2001-01-01 ?.h
		printf '#include <stdio.h>\n#include "config.h"\nint main(void) { printf("%%d", N); }' >p.c
		mv 1.h a/config.h; mv 2.h b/config.h
		export CPATH=a; "$0" -n 1 p.c
		export CPATH=b; "$0" -n 1 p.c
		mv 3.h b/config.h; "$0" -n 1 p.c
		mv 4.h config.h; "$0" -n 1 p.c
		ln -sf 5.h config.h; "$0" -n 1 p.c
		ln -sf 6.h config.h; "$0" -n 1 p.c`).want(t, 0, "123456")
}

func TestAProgramsOwnExitStatus(t *testing.T) {
	skips := program(t, "p.c", "MPI_Finalize(); return rank == 2 ? 77 : 0;")
	if r := mpish(t, "run", skips); r != (result{status: 77}) {
		t.Error(r)
	}
	mpish(t, "explore", skips).want(t, 1, "rank 2 exits with status 77")
	mpish(t, "run", write(t, "p.c", "int main(void) { return 77; }")).want(t, 77)
	mpish(t, "run", program(t, "p.c",
		"int x[1]; MPI_Bcast(x, 2, MPI_INT, 0, MPI_COMM_SELF); MPI_Finalize(); _exit(77);")).want(t, 1)
	mpish(t, "run", program(t, "p.c", "return 77;")).want(t, 1, "error: crash", "status 77")
}

func TestACompileErrorIsInTheReport(t *testing.T) {
	for _, mistake := range []string{"nonsense;", "#include <nowhere.h>"} {
		r, found := report(t, program(t, "p.c", mistake))
		if r.status != 2 || len(found) != 1 || found[0].Sites[0].Line != 10 {
			t.Error(r, found)
		}
	}
}

func TestLostOutputOfAProgramFailsTheRun(t *testing.T) {
	shell(t, `"$0" "$1" >/dev/full`, program(t, "p.c", `puts("hello");`)).want(t, 1, "no space left")
	if r := shell(t, `"$0" "$1" | head -1`, program(t, "p.c", `for (;;) puts("y");`)); r != (result{out: "y\n"}) {
		t.Error(r)
	}
	both := program(t, "p.c", `for (int i = 0; i < 200; i++) { puts("a"); fputs("b\n", stderr); }`)
	shell(t, `"$0" -n 1 "$1" 2>&1`, both).want(t, 0, strings.Repeat("a\nb\n", 200))
}

func TestSIGTERMLosesNoFinding(t *testing.T) {
	const wrong = "b = buffer(MPI_INT, 1)\nMPI_Allreduce(b, b, 1, MPI_INT, MPI_SUM)\nprint('ready')\n"
	compiled := program(t, "p.c",
		`MPI_Allreduce(&rank, &rank, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); puts("ready"); pause();`)
	for name, args := range map[string][]string{
		"a program": {compiled}, "a script": {write(t, "p.mpish", wrong+"while True: pass")}, "a session": {},
	} {
		file := filepath.Join(t.TempDir(), "report.json")
		c := exec.Command(binary, append([]string{"--report", file}, args...)...)
		c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		in, _ := c.StdinPipe()
		out, _ := c.StdoutPipe()
		if err := c.Start(); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(in, wrong)
		if _, err := out.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		_ = syscall.Kill(-c.Process.Pid, syscall.SIGTERM) // as `timeout` does
		_ = c.Wait()
		text := read(t, file)
		if c.ProcessState.ExitCode() != 143 || !strings.Contains(text, "buffer-overlap") ||
			strings.Contains(text, "crash") {
			t.Errorf("%s: %v, with the report %s", name, c.ProcessState, text)
		}
	}
}

func TestWhatARankStartsEndsWithTheRun(t *testing.T) {
	r := mpish(t, "run", "-n", "2", program(t, "p.c", `system("sh -c 'sleep 600 & echo $!; wait' & sleep 0.2");`))
	pids := strings.Fields(r.out)
	for _, pid := range pids {
		if _, err := os.Stat("/proc/" + pid); err == nil {
			t.Errorf("process %s lives on", pid)
		}
	}
	if len(pids) != 2 {
		t.Error(r)
	}
}

func TestAWrapperMayUseOrCloseAnyDescriptor(t *testing.T) {
	app := filepath.Join(t.TempDir(), "app")
	mpish(t, "cc", "-o", app,
		program(t, "p.c", `dup2(2, 5); dup2(2, 6); MPI_Barrier(MPI_COMM_WORLD); puts("ok");`)).want(t, 0)
	wrapper := script(t, `exec 3>/dev/null 4<&- 5<&- 6<&- 7<&-; "$@"`)
	mpish(t, "run", "-n", "2", wrapper, app).want(t, 0, "ok\nok\n")
}

func TestARankCopiesForItselfWhereTheKernelRefuses(t *testing.T) {
	jail := filepath.Join(t.TempDir(), "jail")
	runIn(t, "", testenv.Program(t, "cc"), "-o", jail, "testdata/jail.c").want(t, 0)
	file := program(t, "p.c", `enum { N = 300000 }; static int cells[N], mine[N]; MPI_Win w; int bad = 0;
    for (int i = 0; i < N; i++) mine[i] = i;
    MPI_Win_create(cells, sizeof cells, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &w);
    if (rank) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w);
        MPI_Put(mine, N, MPI_INT, 0, 0, N, MPI_INT, w);
        MPI_Win_unlock(0, w);
    }
    else usleep(200000);
    MPI_Win_free(&w);
    for (int i = 0; i < N && !rank; i++) bad += cells[i] != i;
    printf("wrong: %d\n", bad);`)
	runIn(t, "", jail, binary, "run", "--strict", "-n", "2", file).want(t, 0, "wrong: 0\nwrong: 0\n")
	runIn(t, "", jail, binary, "run", program(t, "p.c", "MPI_Comm_size(MPI_COMM_WORLD, (int *)64);")).want(t, 1,
		"size points to")
}

func TestThreadsBeyondTheirLevel(t *testing.T) {
	const source = `#include <mpi.h>
#include <pthread.h>
#include <unistd.h>
static void *send(void *unused) { usleep(100000); MPI_Send(0, 0, MPI_INT, 0, 0, MPI_COMM_SELF); return 0; }
static void *meet(void *unused) { MPI_Barrier(MPI_COMM_SELF); return 0; }
int main(void) { int provided; pthread_t t; MPI_Init_thread(0, 0, %s, &provided); pthread_create(&t, 0, %s, 0);
  %s; pthread_join(t, 0); MPI_Finalize(); }`
	const receive = "MPI_Recv(0, 0, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)"
	testenv.Compiler(t)
	run := func(level, thread, main string) result {
		return mpish(t, "run", "-n", "1", write(t, "p.c", fmt.Sprintf(source, level, thread, main)))
	}
	run("MPI_THREAD_MULTIPLE", "send", receive).want(t, 1, "error: limit", "at most MPI_THREAD_SERIALIZED")
	run("MPI_THREAD_FUNNELED", "send", receive).want(t, 1, "error: invalid-argument", "asked for MPI_THREAD_FUNNELED")
	run("MPI_THREAD_FUNNELED", "meet", "").want(t, 0, "p.c:5: warning: portability", "second thread")
	if r := run("MPI_THREAD_SERIALIZED", "meet", ""); r != (result{}) {
		t.Error(r)
	}
}

func TestEachRunOfASearchGetsThePipedInput(t *testing.T) {
	file := program(t, "p.c", `int x = rank, n = 0;
    if (rank) MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    else scanf("%d", &n);
    for (int i = 0; i < 2 && !rank; i++) MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (x == n && n) abort();`)
	runIn(t, "1\n", binary, "explore", "-n", "3", file).want(t, 1, "run 2 fails")
	shell(t, `yes 3 | "$0" explore -n 3 "$1"`, file).want(t, 0, "2 runs: the search is complete")
}

func TestMistakesInALibraryAreFoldedOnlyWithTheirRepeats(t *testing.T) {
	file := write(t, "p.c", `#include <mpi.h>
static void put(int at, MPI_Win w) { static int one; MPI_Put(&one, 1, MPI_INT, 0, at, 1, MPI_INT, w); }
int main(void) { int *cells; MPI_Win w[2]; MPI_Init(0, 0);
  for (int i = 0; i < 2; i++) MPI_Win_allocate(16, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, w + i);
  for (int i = 0; i < 6; i++) { MPI_Win_fence(0, w[i % 2]); put(i / 4, w[i % 2]); MPI_Win_fence(0, w[i % 2]); }
  MPI_Win_free(w); MPI_Win_free(w + 1); MPI_Finalize(); }`)
	for program, want := range map[string]int{file: 2, buildForMPICH(t, "cc", file): 4} {
		if r, found := report(t, "-n", "2", program); len(found) != want {
			t.Errorf("want %d races:\n%s", want, r.err)
		}
	}
}

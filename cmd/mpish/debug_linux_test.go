package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpish/mpish/internal/testenv"
)

const debugged = `#include <mpi.h>
static int square(int n) { return n * n; }
static int release(MPI_Comm owner, int key, void *payload, void *state) { return MPI_SUCCESS; }
int main(void) {
    int key, cell = square(2), *base;
    MPI_Comm comm; MPI_Win win; MPI_Info info;
    MPI_Init(0, 0);
    MPI_Info_create(&info);
    MPI_Win_allocate(4, 4, info, MPI_COMM_WORLD, &base, &win);
    MPI_Win_fence(0, win);
    MPI_Get_c(&cell, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, 0);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (long i = 698; i < 703; i++) MPI_Comm_set_attr(comm, key, (void *)i);
    MPI_Comm_free(&comm); MPI_Comm_free_keyval(&key); MPI_Win_free(&win); MPI_Info_free(&info);
    MPI_Finalize();
}
`

func debugProgram(t *testing.T) func(lines string) result {
	testenv.Compiler(t)
	file := write(t, "p.c", debugged)
	return func(lines string) result {
		t.Helper()
		return runIn(t, lines, binary, "debug", "-n", "1", file)
	}
}

func TestAStopThatCouldNeverFireIsRefused(t *testing.T) {
	debug := debugProgram(t)
	for line, want := range map[string]string{
		"break 999": "no code at or after line 999", "break other.c:7": "other.c",
		"break nosuchfn":  "no function nosuchfn",
		"break MPI_Wtime": "makes no event",
		"watch nonsense":  "nonsense", "watch comm nonsense": "nonsense",
		"break delete kye":     "did you mean key",
		"break epoch nonsense": "nonsense",
	} {
		debug(line+"\nbreakpoints\n").want(t, 1, want, "no breakpoints")
	}
}

func TestAStopThatIsAcceptedFires(t *testing.T) {
	debug := debugProgram(t)
	for line, want := range map[string]string{
		"break MPI_Get": "11 |", "break 8": " 8 |", "break MPI_Info_create": " 8 |", "break p.c:14": "14 |",
		"break release": " 3 |", "break delete key": "deletes key", "break epoch win": "10 |",
		"watch comm key": "15 |",
	} {
		r := debug(line + "\ncontinue\n")
		r.want(t, 0, want)
		if strings.Contains(r.out, "finished") {
			t.Errorf("%s: %s", line, r.out)
		}
	}
}

func TestACompiledCallbacksParametersAreInScope(t *testing.T) {
	debug := debugProgram(t)
	debug("break delete if payload == 700\ncontinue\nlocals\nshow payload + 1\n").want(t, 0, "payload  700",
		"owner    comm", "701")
	debug("break delete if value == 700\ncontinue\nshow value\n").want(t, 0, "\n700\n")
}

func TestSaveInACompiledProgramsPast(t *testing.T) {
	debug, file := debugProgram(t), filepath.Join(t.TempDir(), "session")
	first := debug("break 10\nbreak 14\ncontinue\ncontinue\nrewind\nsave " + file + "\nwhere\n")
	_, where, _ := strings.Cut(first.out, "wrote "+file+"\n")
	if again := debug("source " + file + "\nwhere\n"); !strings.Contains(where, "p.c:10") ||
		!strings.HasSuffix(again.out, where) {
		t.Errorf("saved at\n%s\nand sourced to\n%s", where, again.out)
	}
}

func TestLinesTypedAheadAllRun(t *testing.T) {
	term := openTerminal(t, 80, 100, "-n", "1")
	term.enter("n = 0\r" + strings.Repeat("n += 1\r", 25) + "\x1b[Bn + 1000\r")
	term.press("", "1025")
}

func TestAWatchedWindowChangesOnlyWithItsBytes(t *testing.T) {
	r := debugProgram(t)("watch win\ncontinue\ncontinue\n")
	r.want(t, 0, "→ freed", "finished")
	if strings.Count(r.out, "watch 1,") != 1 {
		t.Error(r.out)
	}
}

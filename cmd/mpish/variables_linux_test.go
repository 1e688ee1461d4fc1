package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mpish/mpish/internal/testenv"
)

func usePython(t *testing.T) {
	t.Setenv("MPISH_PYTHON", filepath.Join(testenv.MPICH(t), "bin", "python"))
}

// eachAnswer types some lines after a common start, and looks for texts in what follows that.
func eachAnswer(t *testing.T, file, start string, answers map[string][]string) {
	t.Helper()
	file = filepath.Join("../../testdata/debugged", file)
	const mark = "the focus is on"
	for lines, texts := range answers {
		r := runIn(t, start+"\nfocus\n"+lines+"\n", binary, "debug", file)
		_, answer, _ := strings.Cut(r.out+r.err, mark)
		for _, text := range texts {
			if !strings.Contains(answer, text) {
				t.Errorf("%q gives no %q:%s", lines, text, answer)
			}
		}
	}
}

func TestValuesOfCAndCxx(t *testing.T) {
	testenv.Compiler(t)
	eachAnswer(t, "grid.cpp", "break 41\ncontinue\nclear", map[string][]string{
		"p solver":                {`{comm = solver.comm, field = {1.5, 2.5, 3.5}, name = "jacobi"}`},
		"p solver.field.size()":   {"\n3\n"},
		"p grid[1][2] * 2":        {"\n12\n"},
		"p ((Cell *)cells)[1].id": {"\n2\n"},
		"show solver.comm":        {"communicator, from MPI_Comm_dup"},
		"show grid grid=2x3":      {"ranks 0-1", "1  4  5  6"},
		"show heap count=4":       {"rank 0   7  8  9  0", "rank 1   7  8  9  1"},
		"p grid[2]":               {"index 2 is outside"},
		"p solvr":                 {"did you mean solver"},
		"locals":                  {"cells   {{id = 1, weight = 0.5}, {id = 2, weight = 0.25}}"},
	})
}

func TestStepsByLineInCxx(t *testing.T) {
	testenv.Compiler(t)
	eachAnswer(t, "grid.cpp", "break 41\ncontinue\nclear", map[string][]string{
		"next":                                {"total = 7.5", "at grid.cpp:42"},
		"step\nwhere":                         {"Solver::sum()  grid.cpp:16", "main()"},
		"step\nn":                             {"at grid.cpp:17"},
		"break 19\nc\nwatch total\nc":         {"total: 1.5 → 4"},
		"break 19\nc\nc\nrewind\np total":     {"[0-1] breakpoint 2", "\n1.5\n"},
		"step\nfinish":                        {"at grid.cpp:42"},
		"stepping calls\nnext":                {"calls MPI_Allreduce"},
		"break 19 if i == 2\nc\np sweeps":     {"\n2\n"},
		"watch sweeps\nc\nc":                  {"sweeps: 0 → 1", "sweeps: 1 → 2"},
		"step\nnext\nwatch total\nc\nc\nc\nc": {"total: 4 → 7.5", "have finished"},
		"break factorial if n == 2\nc\nup 2\np n * 100":                              {"\n400\n"},
		"break sum\nc\nnext\nnext\nnext\nback\np total + 10\ngoto end\np total + 10": {"\n10\n", "\n11.5\n"},
		"break 45\nc\nback\np rank + total":                                          {"only MPI's state is known"},
	})
}

func TestPythonInTheDebugger(t *testing.T) {
	usePython(t)
	eachAnswer(t, "cache.py", "", map[string][]string{
		"break duplicate\nc\nwhere\np value['depth'] + 70": {"copy callback of keyval key",
			"MPI_Comm_dup(comm)", "\n70\n"},
		"break 28\nc\nattrs\nshow win":                   {"{'depth': 1}  duplicate, line 7", "1.5  2.5    1    4"},
		"break 18 if value > 2\nc\nnext\nback\np result": {"\n1.5\n"},
		"break total\nc\nfinish":                         {"at cache.py:29"},
	})
}

func TestMistakesInAProgramsOwnTypesAndMemory(t *testing.T) {
	eachProgram(t, "testdata/unseen/*.c*", func(t *testing.T, file string) { judge(t, file, file) })
}

func TestMistakesInPython(t *testing.T) {
	usePython(t)
	for _, file := range glob(t, "testdata/unseen/*.py") {
		judge(t, file, file)
	}
	mpish(t, "run", "../../testdata/unseen/attr_gc_collective_del.py").want(t, 1, "the finalizer Solver.__del__()",
		"garbage collector")
}

func TestTheManualsHuntForADoubleFree(t *testing.T) {
	testenv.Compiler(t)
	t.Chdir("../..")
	const file = "scripts/examples/attr_through_wrapper.c"
	_, session, _ := strings.Cut(read(t, "docs/programs.md"), "$ mpish debug "+file+"\n")
	session, _, _ = strings.Cut(session, "```")
	typed, input := regexp.MustCompile(`(?m)^mpish> (.*\n)`), ""
	for _, m := range typed.FindAllStringSubmatch(session, -1) {
		input += m[1]
	}
	if r := runIn(t, input, binary, "debug", file); input == "" || r.out != typed.ReplaceAllString(session, "") {
		t.Error(r.out)
	}
}

func TestASessionOfFormat1StepsByCalls(t *testing.T) {
	session := write(t, "session", "# mpish session, format 1\n# ranks: 1\n:next\n:next\n")
	debugProgram(t)("source "+session+"\nnext\n").want(t, 0, "calls MPI_Win_allocate", "at p.c:11")
}

func TestSuppressionsAndSARIF(t *testing.T) {
	testenv.Compiler(t)
	const file = "../../scripts/examples/attr_through_wrapper.c"
	known := write(t, "known", "\ufeff# theirs\r\nuse-after-free : lib_*\r\n")
	r := mpish(t, "run", "--suppress", known, file)
	r.want(t, 1, "double-free", "suppressed 1 finding: 1 use-after-free")
	mpish(t, "explore", "--suppress", write(t, "all", "*:^drop$"), file).want(t, 0)
	mpish(t, "run", "--suppress", write(t, "bad", "leek:x"), file).want(t, 2, "bad:1", "leak")
	report := filepath.Join(t.TempDir(), "report.sarif")
	mpish(t, "run", "--report", report, file).want(t, 1)
	for _, want := range []string{`"version": "2.1.0"`, `"ruleId": "double-free"`, `"startLine": 35`, "lib_done"} {
		if !strings.Contains(read(t, report), want) {
			t.Errorf("the report has no %s", want)
		}
	}
}

func TestTheGraphSeesHandlesInsideACompiledProgramsAttribute(t *testing.T) {
	testenv.Program(t, "cc")
	program := write(t, "inner.c", `#include <mpi.h>
#include <stdlib.h>
struct cache { int uses; MPI_Comm inner; };
int main(void) {
    int key;
    MPI_Comm own;
    MPI_Init(0, 0);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, 0);
    struct cache *c = calloc(1, sizeof *c);
    MPI_Comm_dup(MPI_COMM_WORLD, &own);
    c->inner = own;
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, c);
    MPI_Barrier(own);
    MPI_Barrier(own);
}`)
	runIn(t, "break MPI_Barrier\ncontinue\ncontinue\nrewind\ngraph\nwhy own\n", binary, "debug", "-n", "1", program).
		want(t, 0, "attribute key ─▶ block#1", "contains ─▶ own", "block#1, which has it inside")
}

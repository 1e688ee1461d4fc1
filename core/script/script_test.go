package script

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// runScript runs source on some ranks, as `mpish run` does.
func runScript(file, source string, ranks int) []*event.Finding {
	return runAs(Whole, file, source, ranks)
}

func runAs(mode Mode, file, source string, ranks int) []*event.Finding {
	m := &Machine{Argv: []string{file}, Print: func(int, string) {}, ReadFile: os.ReadFile}
	unit, err := m.Compile(file, 1, source, mode)
	if bad, ok := errors.AsType[SourceError](err); ok {
		return []*event.Finding{bad.Finding}
	}
	w, checker := check.NewWorld(mpi.Config{Ranks: ranks, Driven: true}, func(rank *mpi.Rank) {
		if r := m.NewRank(rank.World().Thread(rank.ID())); !r.Exec(unit, nil) || !r.Finish() {
			r.Rank().World().Fail()
		}
	})
	defer w.Close()
	w.Run()
	return slices.DeleteFunc(checker.Findings, func(f *event.Finding) bool { return f.Severity == event.Note })
}

func ranksOf(source string) int {
	if m := regexp.MustCompile(`# ranks: (\d+)`).FindStringSubmatch(source); m != nil {
		n, _ := strconv.Atoi(m[1])
		return n
	}
	return 4
}

// Each file in testdata is scripts on one topic, with "---" between them. A line
// that should have a finding ends with "### kind: words of the message".
func TestScripts(t *testing.T) {
	t.Run("whole", func(t *testing.T) { testScripts(t, Whole) })
	t.Run("open", func(t *testing.T) { testScripts(t, File) })
}

func testScripts(t *testing.T, mode Mode) {
	files, _ := filepath.Glob("testdata/*.mpish")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		line := 0
		for chunk := range strings.SplitSeq(string(data), "---\n") {
			source := strings.Repeat("\n", line) + chunk
			line += strings.Count(chunk, "\n") + 1
			wanted := map[int]string{}
			for i, text := range strings.Split(source, "\n") {
				if _, want, found := strings.Cut(text, "### "); found {
					wanted[i+1] = want
				}
			}
			met := map[int]bool{}
			for _, f := range runAs(mode, file, source, ranksOf(chunk+string(data))) {
				at := 0
				if f.Site != nil {
					at = f.Site.Line
				}
				kind, words, _ := strings.Cut(wanted[at], ": ")
				if text := fmt.Sprintf("%s (%v); %s", f.Message, f.Class, f.Fix); kind == string(f.Kind) &&
					strings.Contains(text, words) {
					met[at] = true
				} else if f.Kind != errs.Leak || len(wanted) == 0 {
					t.Errorf("%s: unexpected %s: %s", f.Site, f.Kind, text)
				}
			}
			for at, want := range wanted {
				if !met[at] {
					t.Errorf("%s:%d: no finding %s", file, at, want)
				}
			}
		}
	}
}

func TestExamplesAreFaultyWhereMarkedAndTheirTwinsClean(t *testing.T) {
	files, _ := filepath.Glob("../../scripts/examples/*.mpish")
	if len(files) < 24 {
		t.Fatalf("only %d examples", len(files))
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		findings := runScript(file, string(data), ranksOf(string(data)))
		if strings.Contains(string(data), "# FAULT") != (len(findings) > 0) {
			t.Errorf("%s has %d findings", file, len(findings))
		}
		for _, f := range findings[:min(1, len(findings))] {
			if !strings.Contains(f.Site.Source, "# FAULT") {
				t.Errorf("%s: %s", f.Site, f.Message)
			}
		}
	}
}

func TestEveryExplanationIsWrongAndRightAsItSays(t *testing.T) {
	if len(check.Explanations) != 20 {
		t.Errorf("%d kinds are explained", len(check.Explanations))
	}
	for _, e := range check.Explanations {
		if wrong := runScript("wrong", e.Wrong, 2); len(wrong) == 0 || wrong[0].Kind != e.Kind {
			t.Errorf("%s: the wrong example gives %v", e.Kind, wrong)
		}
		for _, f := range runScript("right", e.Right, 2) {
			t.Errorf("%s: the right example gives %s", e.Kind, f.Message)
		}
	}
}

// row is a datatype on which MPICH, Open MPI and the standard agree.
type row struct {
	Type             string
	Size, LB, Extent int
	TrueLB           int `json:"true_lb"`
	TrueExtent       int `json:"true_extent"`
	Runs             [][2]int
}

func TestAgreedDatatypes(t *testing.T) {
	f, err := os.Open("../../testdata/datatypes.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, m := 0, &Machine{}
	check.Run(mpi.Config{Ranks: 1}, func(rank *mpi.Rank) error {
		r, lines := m.NewRank(rank.World().Thread(rank.ID())), bufio.NewScanner(f)
		for lines.Buffer(nil, 1<<20); lines.Scan(); rows++ {
			var want row
			err := json.Unmarshal(lines.Bytes(), &want)
			unit, problem := m.Compile("row", 1, "t = "+want.Type+"\nMPI_Type_commit(t)", File)
			if err != nil || problem != nil || !r.Exec(unit, nil) {
				t.Errorf("%s cannot be made", want.Type)
				continue
			}
			made, _ := Handle(r.Globals()[0].Value).(*mpi.Type)
			checkRow(t, rank, made, want)
		}
		return nil
	})
	if rows != 2215 {
		t.Errorf("%d rows", rows)
	}
}

func checkRow(t *testing.T, r *mpi.Rank, made *mpi.Type, want row) {
	size, _ := r.TypeSize(made)
	lb, extent, _ := r.TypeGetExtent(made)
	trueLB, trueExtent, _ := r.TypeGetTrueExtent(made)
	if got := [5]int{size, lb, extent, trueLB, trueExtent}; got != [5]int{want.Size, want.LB, want.Extent, want.TrueLB,
		want.TrueExtent} {
		t.Errorf("%s: got %v", want.Type, got)
		return
	}
	if extents := made.Layout().Disputed; extents != nil {
		t.Errorf("%s is said to have the extents %v", want.Type, extents)
	}
	lo, hi := 0, 0
	for _, run := range want.Runs {
		lo, hi = min(lo, run[0]), max(hi, run[0]+run[1])
	}
	memory, packed, expected := make([]byte, hi-lo), make([]byte, 2*size), []byte{}
	for i := range memory {
		memory[i] = byte(i*13 + i>>8)
	}
	for _, run := range want.Runs {
		expected = append(expected, memory[run[0]-lo:][:run[1]]...)
	}
	if _, err := r.Pack(mem.Slice(memory).Add(-lo), 2, made, mem.Slice(packed), len(packed), 0,
		r.CommWorld()); err != nil || !bytes.Equal(packed, expected) {
		t.Errorf("%s packs other bytes: %v", want.Type, err)
	}
}

const playground = `
def note(*args):
    return None
def copy(*args):
    return 1, True
MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)
b, c = buffer(MPI_INT, 64), buffer(MPI_INT, 64)
comm = MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [1], False)
inter = MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 5)
t = MPI_Type_vector(2, 1, 2, MPI_INT)
MPI_Type_commit(t)
win, dynamic = MPI_Win_create(b, 256, 4), MPI_Win_create_dynamic()
MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN)
group, info, op = MPI_Comm_group(comm), MPI_Info_create(), MPI_Op_create(note, True)
key = MPI_Comm_create_keyval(copy, note)
request, kept = MPI_Irecv(c + 60, 1, MPI_INT, MPI_ANY_SOURCE, 1), MPI_Send_init(c, 1, t, 0, 1)
status = MPI_Wait(MPI_REQUEST_NULL)
`

// plausible gives each kind of parameter values that are often right.
var plausible = map[string][]string{
	"buf": {"b", "c", "c + 8", "None", "MPI_IN_PLACE"}, "in": {"c", "b", "None", "MPI_IN_PLACE"},
	"comm": {"comm", "MPI_COMM_WORLD", "inter", "MPI_COMM_SELF"},
	"type": {"MPI_INT", "t", "MPI_DOUBLE_INT", "MPI_UB", "MPI_Type_contiguous(0, t)"}, "win": {"win", "win", "dynamic"},
	"group": {"group", "MPI_GROUP_EMPTY"},
	"info":  {"info", "None", "MPI_INFO_ENV"}, "op": {"MPI_SUM", "op", "MPI_REPLACE", "MPI_NO_OP", "MPI_MAXLOC"},
	"keyval":  {"key", "MPI_TAG_UB", "MPI_WIN_BASE"},
	"request": {"request", "kept"}, "status": {"status"}, "string": {`"external32"`, `""`},
	"errhandler": {"MPI_ERRORS_RETURN"},
	"message":    {"MPI_MESSAGE_NO_PROC"}, "copyfn": {"copy"}, "deletefn": {"note"}, "handlerfn": {"note"},
	"userfn": {"note"},
}

var (
	numbers = []string{
		"0", "1", "1", "2", "rank", "1 - rank", "-1", "-2", "-3", "7", "MPI_LOCK_SHARED", "MPI_ORDER_C",
		"MPI_DISTRIBUTE_CYCLIC", "1 << 31", "(1 << 62) - 1", "-(1 << 61)",
	}
	junk = []string{"None", "[]", `"x"`, "1.5", "t", "b", "note", "1 << 70", "[[0, 1, 1]]", "MPI_COMM_NULL"}
)

func randomCall(t *rapid.T) string {
	c := calls.All()[rapid.Uint32().Draw(t, "call")*2654435761>>8%uint32(len(calls.All()))]
	var args []string
	for _, p := range c.Params {
		pool := plausible[p.KindName]
		if pool == nil {
			pool = numbers
		}
		arg := rapid.SampledFrom(pool).Draw(t, p.Name)
		if p.Array {
			arg = "[" + arg + ", " + rapid.SampledFrom(pool).Draw(t, p.Name) + "]"
		}
		if rapid.IntRange(0, 40).Draw(t, "junk") == 33 {
			arg = rapid.SampledFrom(junk).Draw(t, p.Name)
		}
		if p.Passed() {
			args = append(args, arg)
		}
	}
	return "catch(" + c.Name + ", " + strings.Join(args, ", ") + ")"
}

// No sequence of calls may panic, or leave a rank unable to take the next statement.
func TestRandomCallsNeverBreakTheWorld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &Machine{Print: func(int, string) {}}
		lines := append([]string{playground}, rapid.SliceOfN(rapid.Custom(randomCall), 60, 60).Draw(t, "calls")...)
		done := 0
		w, _ := check.NewWorld(mpi.Config{Ranks: 2, Driven: true, Record: true}, func(rank *mpi.Rank) {
			r := m.NewRank(rank.World().Thread(rank.ID()))
			for i, line := range lines {
				unit, err := m.Compile("random", 1, line, File)
				if err != nil || !r.Exec(unit, nil) && i == 0 {
					panic(fmt.Sprint(line, err))
				}
				r.View().Unfreed()
			}
			done++
		})
		defer w.Close()
		w.Interactive = true
		for w.Run(); done < 2; w.Run() {
			if first, second := w.Thread(0).Cancel(), w.Thread(1).Cancel(); !first && !second {
				return // they wait in a call that is past taking back
			}
		}
	})
}

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// binary is mpish, built for these tests.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mpish-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "mpish.exe")
	if out, err := exec.Command("go",
		slices.Concat([]string{"build", "-o", binary}, buildFlags())...).CombinedOutput(); err != nil {
		panic(string(out))
	}
	os.Setenv("XDG_CACHE_HOME", dir)
	os.Setenv("MPISH_HISTORY", "")
	runtime.KeepAlive(main) // links all the code in, so that a change to any of it outdates cached results
	m.Run()
}

// buildFlags gives the binary the race detector if the tests have it, and coverage if GOCOVERDIR is there to take that.
func buildFlags() (flags []string) {
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	if os.Getenv("GOCOVERDIR") != "" {
		flags = append(flags, "-cover")
	}
	return flags
}

type result struct {
	out, err string
	status   int
}

func runIn(t *testing.T, input, program string, args ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var out, errors bytes.Buffer
	c := exec.CommandContext(ctx, program, args...)
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(input), &out, &errors
	if err := c.Run(); c.ProcessState == nil || ctx.Err() != nil ||
		regexp.MustCompile("goroutine |internal error|DATA RACE").Match(errors.Bytes()) {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &errors)
	}
	return result{out.String(), errors.String(), c.ProcessState.ExitCode()}
}

func mpish(t *testing.T, args ...string) result {
	t.Helper()
	return runIn(t, "", binary, args...)
}

func (r result) want(t *testing.T, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		if r.status != status || !strings.Contains(r.out+r.err, text) {
			t.Errorf("want status %d and %q, got %d:\n%s%s", status, text, r.status, r.out, r.err)
			return
		}
	}
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func glob(t *testing.T, pattern string) []string {
	files, _ := filepath.Glob("../../" + pattern)
	if len(files) == 0 {
		t.Fatal("nothing matches " + pattern)
	}
	return files
}

type finding struct {
	Kind, Severity, Message string
	Count                   int
	Sites                   []struct {
		Ranks, File, Call string
		Line              int
	}
}

// report runs a program, and returns its findings other than notes.
func report(t *testing.T, args ...string) (result, []finding) {
	t.Helper()
	return reportOf(t, append([]string{"run"}, args...)...)
}

// reportOf is report for any subcommand.
func reportOf(t *testing.T, args ...string) (result, []finding) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.json")
	r := mpish(t, slices.Insert(args, 1, "--report", file)...)
	var all struct{ Findings []finding }
	if err := json.Unmarshal([]byte(read(t, file)), &all); err != nil {
		t.Fatal(err)
	}
	return r, slices.DeleteFunc(all.Findings, func(f finding) bool { return f.Severity == "note" })
}

func TestExitStatus(t *testing.T) {
	leak := write(t, "leak.mpish", "t = MPI_Type_dup(MPI_INT)\n")
	mpish(t, "run", leak).want(t, 0, "warning: leak")
	mpish(t, "run", "--strict", leak).want(t, 1)
	mpish(t, "run", "--strict",
		write(t, "a.mpish", "m = MPI_Alloc_mem(8)\nw = MPI_Win_create(m, 8, 1)\nMPI_Free_mem(m)\n"+
			"MPI_Win_free(w)")).want(t, 1, "warning: portability")
	mpish(t, "-np", "2", write(t, "a.mpish", "print(rank, size, argv[1:])"), "-n", "x").want(t, 0, `1 2 ["-n", "x"]`)
	mpish(t, write(t, "a.mpish", "# ranks: 3\nprint(size)")).want(t, 0, "3\n3\n3\n")
	mpish(t, "run", write(t, "a.mpish", "x = (")).want(t, 2, "a.mpish:1")
	mpish(t, "run", "--timeout", "100ms", write(t, "a.mpish", "while True:\n    pass")).want(t, 1,
		"limit", "a.mpish:", "is running", "ranks 1-3  wait for a turn")
	mpish(t, "run", "nowhere.mpish").want(t, 2, "nowhere.mpish")
	mpish(t, "run", "-n", "0", leak).want(t, 2, "rank")
	mpish(t, "run", "--like", "lam", leak).want(t, 2, "mpich")
	mpish(t, "--version").want(t, 0, "mpish")
	mpish(t, "completion", "bash").want(t, 0, "complete")
	mpish(t, "run", "--timeout", "-1s", leak).want(t, 2, "--timeout")
	mpish(t, "run", "--schedule", "s1-7", leak).want(t, 2, "does not fit")
	mpish(t, "explore", "--budget", "0", leak).want(t, 2, "--budget")
	runIn(t, "while True: pass\n", binary, "--timeout", "100ms").want(t, 1, "interrupted", "stdin:1")
	runIn(t, "size\n", binary).want(t, 0, "[0-3] 4")
	runIn(t, "oops\nsize\n", binary).want(t, 1, "[0-3] 4")
	runIn(t, "@0 MPI_Recv(None, 0, MPI_INT, 1, 0)\n", binary).want(t, 1, "deadlock")
}

func TestReport(t *testing.T) {
	r, found := report(t, "../../scripts/examples/attr_shallow_copy.mpish")
	if r.out != "" || len(found) != 1 || fmt.Sprintf("%s %s %s %d", found[0].Kind, found[0].Severity,
		found[0].Sites[0].Ranks, found[0].Sites[0].Line) != "double-free error 0-1 4" {
		t.Errorf("%+v", found)
	}
}

func TestExploresScheduleRepeats(t *testing.T) {
	const file = "../../scripts/examples/wildcard.mpish"
	mpish(t, "run", file).want(t, 0)
	r := mpish(t, "explore", file)
	r.want(t, 1, "--schedule")
	token := regexp.MustCompile(`--schedule (\S+)`).FindStringSubmatch(r.err)[1]
	mpish(t, "run", "--schedule", token, file).want(t, 1, "check-failed")
	if r := runIn(t, "continue\n", binary, "debug", "--schedule", token, file); !strings.Contains(r.err,
		"check-failed") {
		t.Error(r)
	}
}

func TestExploreFindsAReadySendThatIsRightByLuck(t *testing.T) {
	const script = "# ranks: 2\nb = buffer(MPI_INT, 1)\nq = MPI_Irecv(b, 1, MPI_INT, 1 if rank == 0 else " +
		"MPI_PROC_NULL, 0)\n%s\n" +
		"if rank:\n    MPI_Rsend(b, 1, MPI_INT, 0, 0)\nMPI_Wait(q)\n"
	mpish(t, "explore", write(t, "a.mpish", fmt.Sprintf(script, "pass"))).want(t, 1, "ready send")
	mpish(t, "explore", write(t, "a.mpish", fmt.Sprintf(script, "MPI_Barrier()"))).want(t, 0, "complete")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const script = "# ranks: 2\ndef größe(t):\n    return MPI_Type_size(t)\n\nprint(\"размер\", größe(MPI_INT))\n"
	const lesson = "# Größe\n\n```mpish ranks=1\nmpish> if size:\n  ...>     print(\"размер\")\nразмер\n```\n"
	utf16 := func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
	for _, saved := range []func(string) string{
		utf16, strings.TrimSpace, strings.NewReplacer("\n", "\r\n").Replace, strings.NewReplacer("\n", "\r").Replace,
		strings.NewReplacer("     ", " \t", "    ", "\t").Replace,
		func(text string) string { return "\ufeff" + text },
	} {
		if r := mpish(t, write(t, "my script.mpish", saved(script))); r != (result{out: "размер 4\nразмер 4\n"}) {
			t.Errorf("%q gives %v", saved(script), r)
		}
		runIn(t, saved(script), binary).want(t, 0, "[0-3] размер 4")
		mpish(t, "play", "--check", write(t, "my lesson.md", saved(lesson))).want(t, 0)
		mpish(t, "play", "--check", write(t, "wrong.md", saved(strings.Replace(lesson, "size", "not size", 1)))).want(t,
			1, "- размер")
	}
	mpish(t, write(t, "cut.mpish", "print(1)\n# \x00\nprint(2)\n")).want(t, 2, "cut.mpish:2", "NUL")
}

func TestImportsPointDown(t *testing.T) {
	order := strings.Fields("cmd repl viz core/explore core/native core/record core/replay core/script " +
		"core/debug core/calls " +
		"core/check core/race core/mpi core/deadlock core/match core/rma core/attr " +
		"core/sched core/mem core/event core/cvalue core/storage core/ctype core/reduce core/datatype " +
		"core/interval core/errs")
	apart := []string{"viz", "core/race"} // from the runtime, though they are above it
	layer := func(path string) int {
		return slices.IndexFunc(order, func(name string) bool {
			return strings.HasPrefix(path+"/", "github.com/mpish/mpish/"+name+"/")
		})
	}
	list := runIn(t, "", "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../../cmd/...", "../../repl/...",
		"../../viz/...", "../../core/...")
	list.want(t, 0, "core/mpi")
	for line := range strings.Lines(list.out) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			from, to := layer(paths[0]), layer(imported)
			if from < 0 || to >= 0 && (to < from || order[to] == "core/mpi" && slices.Contains(apart, order[from])) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

func TestGrowthWorkloadsAreCorrectPrograms(t *testing.T) {
	const script = "../../scripts/bench/growth.mpish"
	list := mpish(t, script)
	list.want(t, 0, "windows items", "groups ranks")
	for line := range strings.Lines(list.out) {
		name, unit, _ := strings.Cut(strings.TrimSpace(line), " ")
		args := map[string][]string{"items": {script, name, "300"}, "ranks": {"-n", "72", script, name}}[unit]
		if r := mpish(t, args...); strings.HasPrefix(name, "unsafe") {
			r.want(t, 0, "unsafe-send", map[string]string{"unsafe_pairs": "on ranks 0,2,4,6,…,70"}[name])
		} else if r.status != 0 || r.err != "" {
			t.Errorf("%s: %s", name, r.err)
		}
	}
}

func TestASearchSaysWhichBoundItTouched(t *testing.T) {
	const script = "# ranks: 2\nq = MPI_Irecv(None, 0, MPI_INT, 1 - rank, 0)\n" +
		"MPI_Ssend(None, 0, MPI_INT, 1 - rank, 0)\n"
	r := mpish(t, "explore", write(t, "a.mpish", script+"while not MPI_Test(q)[0]: pass"))
	r.want(t, 0, "is bounded", "MPI_Test at", "a.mpish:4", "more than 3 times")
	if strings.Contains(r.err, "complete") {
		t.Error(r.err)
	}
	mpish(t, "explore", write(t, "a.mpish", script+"MPI_Test(q)\nMPI_Wait(q)")).want(t, 0, "is complete")
}

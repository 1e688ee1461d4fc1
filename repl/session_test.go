package repl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl/look"
)

// user types at a session.
type user struct {
	*Session
	t      testing.TB
	screen *Capture
}

// newUser starts a session, with a script to debug unless source is empty.
func newUser(t testing.TB, ranks int, source string) *user {
	var p *Program
	if source != "" {
		p = Script("test.mpish", source)
	}
	return newUserOf(t, ranks, p)
}

func newUserOf(t testing.TB, ranks int, p *Program) *user {
	u := &user{t: t, screen: &Capture{Columns: 100}}
	var err error
	u.Session, err = New(Options{Ranks: ranks}, p, u.screen)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(u.Close)
	return u
}

func (u *user) types(lines string) string {
	u.screen.Picture = nil
	u.Source(script.PromptFile, strings.SplitSeq(lines, "\n"))
	return u.screen.Picture.String()
}

// sees types some lines, and wants these texts in the answer; those that start with ! it does not want.
func (u *user) sees(lines string, texts ...string) {
	u.t.Helper()
	got := u.types(lines)
	for _, text := range texts {
		if want, unwanted := strings.CutPrefix(text, "!"); strings.Contains(strings.Join(strings.Fields(got), " "),
			want) == unwanted {
			u.t.Errorf("%s\ngives\n%s\nwhich is not %q", lines, got, text)
		}
	}
}

const shallowCopy = `def release(comm, keyval, value, extra_state):
    free(value)

cache = MPI_Comm_create_keyval(MPI_COMM_DUP_FN, release)
comm = MPI_Comm_dup(MPI_COMM_WORLD)
MPI_Comm_set_attr(comm, cache, malloc(1))
twin = MPI_Comm_dup(comm)
MPI_Comm_free(comm)
MPI_Comm_free(twin)
`

const ring = `mine, cells = buffer(MPI_INT, [rank + 1]), buffer(MPI_INT, 2)
win = MPI_Win_create(cells, 8, 4)
def shift(i):
    mine[0] += i
    MPI_Win_fence(0, win)
    MPI_Put(mine, 1, MPI_INT, (rank + 1) % size, i % 2, 1, MPI_INT, win)
    MPI_Win_fence(0, win)
for i in range(3):
    shift(i)
    print("round", i)
MPI_Win_free(win)
`

func TestOnePersonPlaysEveryRank(t *testing.T) {
	u := newUser(t, 4, "")
	u.sees("@0 MPI_Barrier()", "rank 0 waits in MPI_Barrier(MPI_COMM_WORLD) for ranks 1-3", "!deadlock")
	u.sees("@0 print('after')", "1 statement queued", "!after")
	u.sees("@1-3 MPI_Barrier()", "[0] after")
	u.sees("rank // 2", "[0-1] 0 [2-3] 1")
	u.sees("focus 2\nrank", "[2] 2", "![0")
	u.sees("focus all\nMPI_Recv(buffer(MPI_INT, 1), 1, MPI_INT, (rank + 1) % size, 0)", "deadlock")
	u.sees("ranks", "!deadlock", "waits in MPI_Recv")
	u.sees("cancel\nsize", "[0-3] 4")
	u.sees("@0 while not MPI_Iprobe(1, 0)[0]: pass\n@0 print('got')", "rank 0 polls", "!returns", "![0] got")
	u.sees("@1 q = MPI_Isend(None, 0, MPI_INT, 0, 0)", "[0] got")
}

func TestAMistakeLeavesTheWorldUsable(t *testing.T) {
	u := newUser(t, 2, "")
	u.types("kept = 7")
	for line, want := range map[string]string{
		"MPI_Type_vectr(1, 1, 1, MPI_INT)":                              "MPI_Type_vector",
		"MPI_Type_vector(-1, 1, 1, MPI_INT)":                            "MPI_ERR_COUNT",
		"shwo kept":                                                     "show",
		"MPI_Datatype t;":                                               "not declared",
		"MPI_Type_commit(&t)":                                           "&",
		"print(“a”)":                                                    "curly",
		"a = []\nfor i in range(2000): a = [a]\n\nstr(a)":               "limit",
		"s = 'a' * 100000\ns.replace('a', s)":                           "limit",
		"'x'.join(['y' * 100000] * 100000)":                             "limit",
		"a = [1]\na.append(a)\nprint('-'.join(['{}'.format(a), 'b']))":  "[1, [...]]-b",
		"a = [1]\nfor i in range(2000): a = [a]\n\nmalloc(a)":           "limit",
		"a = ('x' * 100000,)\nfor i in range(60): a = (a, a)\n\n{a: 1}": "limit",
		"a = 'x' * 1000\nfor i in range(60):\n    b = a\n    a = b + a": "limit",
		"a = []\nshow a.append(1)":                                      "only looks",
		"pow(10, 1 << 40)":                                              "limit",
		"@9 1":                                                          "rank",
		"buffer(MPI_INT, 1 << 40)":                                      "limit",
		"list(range(1 << 40))":                                          "limit",
		"'x' * (1 << 40)":                                               "limit",
		"def f():\n    f()\nf()":                                        "limit",
		"MPI_Type_contiguous(1 << 62, MPI_DOUBLE)":                      "error",
		"x = " + strings.Repeat("(", 20000) + "1":                       "error",
		"def c(o, k, e, v):\n" +
			"    return MPI_Type_dup(o), 1\n" + "t = MPI_Type_dup(MPI_INT)\n" +
			"MPI_Type_set_attr(t, MPI_Type_create_keyval(c, None), 1)\nMPI_Type_dup(t)": "limit",
	} {
		u.sees(line, want)
		u.sees("kept + size", "[0-1] 9")
	}
}

// brokenScreen fails in the middle of a statement.
type brokenScreen struct{ *Capture }

func (brokenScreen) Progress(text string) {
	if text != "" {
		panic("broken")
	}
}

func TestAFaultInMpishCostsOnlyTheLine(t *testing.T) {
	u := newUser(t, 2, "")
	u.Screen = brokenScreen{u.screen}
	u.types("kept = [7]\n@0 MPI_Barrier()")
	u.sees("@1 for i in range(100000): kept[0] += 1", "internal error: broken")
	u.sees("@1 MPI_Barrier()\nkept", "[0-1] [7]")
}

func TestAnEndlessLoopIsStoppedOnRanksThatHaveYetToStartIt(t *testing.T) {
	u := newUser(t, 3, "")
	u.types("kept = 7")
	u.sees("halt turn 20\nwhile True: pass\n", "interrupted", "!kept = 7")
	u.sees("kept", "[0-2] 7")
	u.sees("cancel\nkept + 1\nranks", "[0-2] 8", "ranks 0-2 are idle")
}

func TestALargeWorldIsReportedWhole(t *testing.T) {
	u := newUser(t, 9000, "")
	u.types("base, win = MPI_Win_allocate(4, 4)")
	u.sees("next MPI_Win_fence(0, win); x = 1", "[0-8999] passed fence 1")
	u.sees("continue\nfor i in range(4): MPI_Comm_rank()\n\ntimeline", "ranks 0-8999 ┈┃fence")
}

func TestEqualCallbacksAreTracedAsOne(t *testing.T) {
	u := newUser(t, 1, "")
	u.types("def again(o, k, v, e):\n    t = MPI_Type_dup(MPI_INT)\n    MPI_Type_set_attr(t, k, 1)\n" +
		"    MPI_Type_free(t)\nkey = MPI_Type_create_keyval(None, again)")
	u.sees("again(None, key, 1, None)", "× 19", "!rows more")
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	u := newUser(t, 1, "")
	u.types(`t = MPI_Type_dup(MPI_INT)` + "\n" + `MPI_Type_set_name(t, "\x1b[2J<script>&\u202e")` +
		"\nshow t\nobjects\ncheck(False, '\\x1b]0;x\\x07')")
	p := u.screen.Picture
	if text := p.String() + p.SVG() + p.HTML(); strings.ContainsAny(text, "\x1b\a\u202e") ||
		strings.Contains(p.SVG()+p.HTML(), "<script>") {
		t.Errorf("the name gets through:\n%q", p.String())
	}
	u.sees("show t", "<script>&")
}

func TestSteppingIntoCallbacks(t *testing.T) {
	u := newUser(t, 2, shallowCopy)
	u.sees("break delete cache\ncontinue", "release(comm, cache, block#1, None)")
	u.sees("step\nwhere", "#0 release() test.mpish:2 delete callback of keyval cache #1 MPI_Comm_free(comm) "+
		"test.mpish:8")
	u.sees("value.value = 5\nvalue.value", "[0-1] 5")
	u.sees("step", "is deleted from comm", "8 | MPI_Comm_free(comm)")
	u.sees("clear all\ncontinue", "double-free", "stopped by an error")
	u.sees("history value", "malloc", "test.mpish:7")
	u.sees("break 7\nrewind", "7 | twin")
	u.sees("attrs", "comm cache", "!twin")
	u.sees("x = 1", "this changes the past")
}

func TestBreakpointsAndWatches(t *testing.T) {
	for setup, want := range map[string]string{
		"break shift":                      "4 | mine[0] += i",
		"break 10 if i == 2":               "round 1",
		"@1 break MPI_P*":                  "[1] breakpoint 1: calls MPI_Put",
		"break epoch":                      "5 | MPI_Win_fence",
		"next\nnext\nwatch win[1:2]":       "watch 1",
		"next\nnext\nwatch win[4:8]":       "win has 2 × MPI_INT",
		"next\nwatch mine":                 "watch 1",
		"break MPI_Win_free\nc\nclear\nup": "have finished",
	} {
		newUser(t, 2, ring).sees(setup+"\ncontinue", want)
	}
}

func TestClimbingOnARankThatHasNoStack(t *testing.T) {
	newUser(t, 2, "").sees("def f():\n    pass\n@1 step f()\n@1 up\n@0 up", "rank 0 is not in any statement")
}

func TestFinalizeAtAStopInsideFinalize(t *testing.T) {
	u := newUser(t, 2, shallowCopy)
	u.sees("break delete\ncontinue\nbreak MPI_Finalize\n@0 MPI_Finalize()\nclear\n@0 MPI_Finalize()", "already running")
}

func TestACallThatStoppedIsNotTracedUnderTheNext(t *testing.T) {
	u := newUser(t, 2, "")
	u.types("key = MPI_Comm_create_keyval(MPI_COMM_DUP_FN, None)\nc = MPI_Comm_dup()\n" +
		"MPI_Comm_set_attr(c, key, 1)\nbreak copy")
	u.sees("d = MPI_Comm_dup(c)\nfinish\ncontinue\nclear", "!d = d")
	u.sees("MPI_Comm_free(d)", "MPI_Comm_free(d) └─ delete", "!MPI_Comm_dup")
}

func TestNamedRanksWinOverAFocusOfTheSameSize(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.mpish")
	if err := os.WriteFile(file, []byte("rank + 10\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	u := newUser(t, 2, "")
	u.sees("focus 0\n@1 source "+file, "[1] 11", "![0] 10")
	u.sees("@1 ranks", "rank 1", "!0-1")
}

func TestLookingAtAStopIsNoRace(t *testing.T) {
	u := newUser(t, 2, ring)
	u.sees("break 7\ncontinue\nlist(cells)\npending\nclear\ncontinue", "MPI_Put", "have finished", "!race")
}

func TestOutputIsNotPrintedTwice(t *testing.T) {
	u := newUser(t, 2, ring)
	u.sees("continue", "round 0", "round 2")
	u.sees("rewind\ngoto end\nrewind\ncontinue", "have finished", "!round 0")
}

func TestUndo(t *testing.T) {
	u := newUser(t, 2, "")
	u.sees("ranks\nx = 1\nundo\nranks", "are idle", "!stopped", "!the end")
	u.sees("t = MPI_Type_dup(MPI_INT)\nMPI_Type_free(t)\nundo\nt == MPI_DATATYPE_NULL", "False")
	u.sees("MPI_Finalize()\nobjects\nundo\nMPI_Type_size(t)", "[0-1] 4")
}

func TestSourceRebuildsWhatSaveWrote(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my session.mpish")
	u := newUser(t, 3, "")
	u.types(ring + "oops\n@0 MPI_Barrier()\n@0 cancel\nx = 1\nundo\nfocus 1-2\nstep shift(4)\nstep\ngoto 90\ny = rank")
	u.sees("save "+file, "wrote")
	before, _ := os.ReadFile(file)
	u.sees("z = 1\nsave "+file+"\nundo", "exists")
	if after, _ := os.ReadFile(file); string(after) != string(before) {
		t.Error("save has overwritten the file")
	}
	again := newUser(t, 0, "")
	again.types("source " + file)
	const look = "focus all\nlocals\nepochs\ntimeline"
	if got, want := again.types(look), u.types(look); got != want {
		t.Errorf("%s\ngives\n%s\nnot\n%s", before, got, want)
	}
}

func TestRestartReadsTheFileAgainAndKeepsBreakpoints(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.mpish")
	write := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("x = 1\nprint(x)\n")
	u := newUserOf(t, 1, Script(file, ""))
	u.sees("restart\nbreak 2\ncontinue\nx + 10", "11")
	write("x = (\n")
	u.sees("restart\nx + 10", "error", "11")
	write("x = 5\nprint(x)\n")
	u.sees("restart\ncontinue\nx + 10", "breakpoint 1", "15")
}

func TestCompletion(t *testing.T) {
	u := newUser(t, 1, "")
	u.types("velocity = 1")
	for line, want := range map[string]string{"t = vec": "MPI_Type_vector", "print(velo": "velocity",
		"timel": "timeline", "x = MPI_DOUBLE_I": "MPI_DOUBLE_INT"} {
		if got, _ := u.Complete(line); len(got) == 0 || got[0].Text != want {
			t.Errorf("%s completes to %v", line, got)
		}
	}
}

func TestPicturesFitTheScreen(t *testing.T) {
	u := newUser(t, 5, "")
	u.types(strings.Replace(ring, "MPI_Win_free(win)", "", 1) +
		strings.Replace(shallowCopy, "MPI_Comm_free", "str", 2) + `
huge = MPI_Type_vector(1000000, 1, 3, MPI_Type_vector(1000000, 1, 2, MPI_CHAR))
odd = MPI_Type_create_resized(MPI_Type_create_struct(3, [1, 2, 1], [-8, 0, 2], [MPI_DOUBLE, MPI_INT, MPI_CHAR]), 1, 3)
MPI_Put(mine, 1, MPI_INT, rank, 0, 1, MPI_INT, win)`)
	for _, columns := range []int{40, 80, 200} {
		for line := range strings.SplitSeq("show huge,show huge tree,show huge typemap,show odd count=3,show odd "+
			"plan,show MPI_2INT count=3 grid=2x4,compare huge odd,"+
			"show win,show cells,show comm,show cache,attrs,keyvals,objects,history comm,why twin "+
			"cache,ranks,epochs,pending,transfer,timeline,help,explain race", ",") {
			if p, err := u.picture(line, columns, false); err != nil || len(p) == 0 || len(p) > 70 ||
				p.Width() > columns {
				t.Errorf("%s, in %d columns: %v\n%s", line, columns, err, p.String())
			}
		}
	}
}

func FuzzCommands(f *testing.F) {
	for _, c := range Commands() {
		f.Add(c.Name, c.Name+" win")
	}
	f.Add("@0-1,1 break 3 if x", "continue")
	f.Add("show MPI_INT count=9 grid=3x3", "watch win[1:0]")
	f.Add("goto 7", "step shift(1)")
	f.Fuzz(func(t *testing.T, first, second string) {
		u := newUser(t, 2, ring)
		u.Sandbox = true
		u.types("next\nnext\nnext")
		if strings.Contains(first+second, "while") {
			t.Skip("an endless loop waits for Ctrl-C")
		}
		if got := u.types(first + "\n" + second); strings.Contains(got, "runtime error") ||
			strings.Contains(got, "internal error") {
			t.Error(got)
		}
		u.Quit = false
		u.sees(":help quit", "Finalizes")
	})
}

func TestRandomCommandsNeverBreakTheSession(t *testing.T) {
	words := strings.Fields("win cells comm twin cache value MPI_INT MPI_COMM_WORLD MPI_WIN_NULL None 0 1 -1 7 " +
		"99999999999999999999 end if x shift " +
		"copy delete epoch count=0 count=3 grid=0x0 grid=2x2 tree plan typemap win[0:1] cells[1] 2*MPI_INT c svg " +
		"event turn all 1-0 MPI_* ( \" rank==1 malloc(1)")
	statements := []string{
		"step", "next", "continue", "back", "MPI_Finalize()", "MPI_Barrier()", "MPI_Win_free(win)",
		"MPI_Comm_free(comm)", "oops", "win = 3", "step shift(1)",
	}
	rapid.Check(t, func(r *rapid.T) {
		u := newUser(t, rapid.IntRange(1, 3).Draw(r, "ranks"),
			rapid.SampledFrom([]string{"", ring, shallowCopy}).Draw(r, "program"))
		defer u.Close()
		u.Sandbox = true
		for range 40 {
			line := rapid.SampledFrom(statements).Draw(r, "statement")
			if rapid.IntRange(0, 2).Draw(r, "kind") > 0 {
				line = rapid.SampledFrom(commandNames()).Draw(r, "command") + " " +
					strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 3).Draw(r, "words"), " ")
			}
			if got := u.types(rapid.SampledFrom([]string{"", "", "@0 "}).Draw(r, "on") + line); strings.Contains(got,
				"runtime error") {
				r.Fatal(got)
			}
			u.Quit = false
			look.Listing(u.Query(), 0, 9, 0)
			look.TimelineAround(u.Query(), u.Debugger.Now())
		}
		u.End()
	})
}

func TestALookPutsBackWhatItsFunctionsChange(t *testing.T) {
	const state = `print(l, d, s, p.value, b)`
	for _, change := range []string{
		"l.append(3)", "l[0] = 5", "l[1] += [4]", "x = l; x += [1]", "l[0], (d['a'], x) = 7, (8, 9)", "push(7)",
		"d.clear()",
		"x = d; x |= {1: 2}", "d['b'].pop()", "s.add(2)", "p.value.append(1)", "[0 for l[0] in [9]]",
		"l.append(1); fail('stop')",
		"o = {}; o['k'] = l; o['k'] += [9]", "o = []; o.append(l); o[-1] += [9]", "catch(l.append, 7)",
		"catch(push, 7)",
		"sorted([7], key=push)", "p.value += [1]", "p.value = 3", "b[0] = 3", "b[0] += 1", "l[l[0]] += [2]",
		"getattr(l, 'append')(3)",
	} {
		u := newUser(t, 1, "")
		u.types("l, d, s, p = [1, [2]], {'b': [1], 'a': 2}, set([1]), malloc([0])\n" +
			"push, b = l.append, buffer(MPI_INT, 1)\ndef f():\n    " + change + "\n    return 0\n")
		before := u.types(state)
		if got := u.types("show f()"); strings.TrimSpace(got) != "0" && !strings.Contains(got, "stop") &&
			!strings.Contains(got, "only looks") {
			t.Errorf("%s: %s", change, got)
		}
		if after := u.types(state); after != before {
			t.Errorf("%s leaves %s", change, after)
		}
		u.types("f()")
		if u.types(state) == before {
			t.Errorf("%s changes nothing as a statement", change)
		}
	}
	u := newUser(t, 1, "")
	u.sees("def squares():\n    out = []\n    for i in range(3):\n        out.append(i * i)\n    return out\n\n"+
		"show squares()", "[0, 1, 4]")
	u.sees("def own():\n    p, b = malloc([1]), buffer(MPI_INT, 1)\n    b[0] = 2\n    p.value += list(b)\n"+
		"    return p\n\nshow own()", "[1, 2]")
}

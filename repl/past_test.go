package repl

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/internal/testenv"
)

// debugCompiled returns how to start a session on testdata/past.c.
func debugCompiled(t *testing.T) func(ranks int) *user {
	testenv.Compiler(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	p, err := Load([]string{"testdata/past.c"}, os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	return func(ranks int) *user { return newUserOf(t, ranks, p) }
}

// ofOneProcess matches what differs between two runs of a program.
var ofOneProcess = regexp.MustCompile(`pid \d+|0x[0-9a-f]+|\d{12,}`)

func (u *user) looks() (text string) {
	for line := range strings.SplitSeq("attrs,keyvals,objects,ranks,epochs,pending,transfer,timeline,findings,where,"+
		"list,show win#1,show win#2,show type#1,show comm#2,history comm#1,history win#1,why keyval#1", ",") {
		p, err := u.picture(line, 200, false)
		text += fmt.Sprintln(line, err) + p.String()
	}
	return ofOneProcess.ReplaceAllString(text, "")
}

// runUntil goes on past the errors that stop a run, up to an event.
func (u *user) runUntil(n int) {
	for d := u.Debugger; d.Now() < n; {
		before := d.Now()
		u.types(fmt.Sprintf("halt event %d\ncontinue", n))
		if d.Now() == before {
			return
		}
	}
}

func TestACompiledProgramsPastEqualsALiveRunStoppedThere(t *testing.T) {
	start := debugCompiled(t)
	var recorded []*user
	for ranks := 1; ranks <= 3; ranks++ {
		u := start(ranks)
		u.runUntil(1 << 30)
		recorded = append(recorded, u)
	}
	rapid.Check(t, func(r *rapid.T) {
		past := rapid.SampledFrom(recorded).Draw(r, "session")
		n := rapid.IntRange(1, past.Debugger.Last()-1).Draw(r, "event") // the last is the present
		past.types(fmt.Sprint("goto ", n))
		live := start(past.Debugger.Size())
		defer live.Close()
		live.runUntil(n)
		if got, want := past.looks(), live.looks(); got != want {
			same := 0
			for same < min(len(got), len(want)) && got[same] == want[same] {
				same++
			}
			from := max(0, same-200)
			r.Fatalf("at event %d the past has\n%.400s\nand a live run\n%.400s", n, got[from:], want[from:])
		}
	})
}

func TestACompiledProgramIsSteppedBothWays(t *testing.T) {
	u := debugCompiled(t)(2)
	u.sees("break MPI_Compare_and_swap\ncontinue", "race")
	u.sees("continue\ncontinue\nshow win", "breakpoint 1", "11 8")
	present := u.looks()
	u.sees("back\nback\nback", "event")
	u.sees("break copy\nrewind\nlocals\nwhere", "state", "attributes()", "main()")
	u.sees("step\nfinish\nnext", "MPI_Comm_free")
	u.sees("goto end", "breakpoint 1")
	if got := u.looks(); got != present {
		t.Errorf("the present was\n%s\nand is now\n%s", present, got)
	}
	u.sees("clear all\ncontinue", "finished")
}

package repl

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/event"
)

const locks = `cell, one, old = buffer(MPI_INT, 1), buffer(MPI_INT, [1]), buffer(MPI_INT, 1)
win = MPI_Win_create(cell, 4, 4)
for i in range(2):
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win)
    MPI_Fetch_and_op(one, old, MPI_INT, 0, 0, MPI_SUM, win)
    MPI_Win_unlock(0, win)
if rank == 0:
    order = [MPI_Recv(old, 1, MPI_INT, MPI_ANY_SOURCE, 0).source for _ in range(size - 1)]
else:
    MPI_Send(old, 1, MPI_INT, 0, 0)
MPI_Win_free(win)
`

var promptLine = regexp.MustCompile(`prompt:\d+ *`)

// state is all that can be seen of a world.
func (u *user) state() (text string) {
	for line := range strings.SplitSeq("locals,where,attrs,objects,epochs,pending,timeline,findings,show win", ",") {
		p, _ := u.picture(line, 200, false)
		text += p.String()
	}
	return promptLine.ReplaceAllString(text, "prompt")
}

// Each stop that a random walk comes to must look as it does to a session that has only gone forwards.
func TestGoingBackEqualsAFreshRunToTheSameEvent(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		source, ranks := rapid.SampledFrom([]string{shallowCopy, ring, locks}).Draw(r, "program"),
			rapid.IntRange(1, 3).Draw(r, "ranks")
		u := newUser(t, ranks, source)
		defer u.Close()
		u.types("break MPI_*_free\nbreak 5")
		seen := map[string]string{}
		for range rapid.IntRange(1, 25).Draw(r, "moves") {
			move := rapid.SampledFrom([]string{"step", "step", "next", "finish", "continue", "back", "back", "rewind",
				"goto", "@0 step", "x = rank", "undo"}).Draw(r, "move")
			if move == "goto" {
				move = fmt.Sprint("goto ", rapid.IntRange(1, u.Debugger.Last()).Draw(r, "event"))
			}
			u.types(move)
			lines := u.transcript()
			fresh := newUser(t, ranks, source)
			fresh.types(lines)
			got, want, at := u.state(), fresh.state(), fresh.Debugger.Now()
			fresh.Close()
			if got != want || at != u.Debugger.Now() && !u.Debugger.InPast() {
				r.Fatalf("after %s, at event %d:\n%s\nbut a fresh run of\n%s\nhas, at event %d:\n%s", move,
					u.Debugger.Now(), got, lines, at, want)
			}
			if before, ok := seen[lines]; ok && before != got {
				r.Fatalf("after %s, event %d has changed from\n%s\nto\n%s", move, u.Debugger.Now(), before, got)
			}
			seen[lines] = got
		}
	})
}

func TestBackUndoesAStepAndLeavesNoGoroutine(t *testing.T) {
	u := newUser(t, 3, ring)
	goroutines := runtime.NumGoroutine()
	var states []string
	for range 20 {
		states = append(states, u.state())
		u.types("step")
	}
	for i := len(states) - 1; i >= 0; i-- {
		u.types("back")
		if u.state() != states[i] {
			t.Fatalf("step %d was\n%s\nand is now\n%s", i, states[i], u.state())
		}
	}
	if now := runtime.NumGoroutine(); now > goroutines {
		t.Errorf("%d goroutines have become %d", goroutines, now)
	}
}

// far returns a session that has run for 100,000 events.
func far(b *testing.B, ranks int) *user {
	u := newUser(b, ranks, strings.NewReplacer("range(3)", "range(1 << 30)", `print("round", i)`, "pass", "+= i",
		"+= 1").Replace(ring))
	u.types("halt event 100000\ncontinue")
	return u
}

func BenchmarkDebugger(b *testing.B) {
	for _, ranks := range []int{4, 1000} {
		b.Run(fmt.Sprint("step/", ranks), func(b *testing.B) {
			for u := far(b, ranks); b.Loop(); {
				u.types("step")
			}
		})
		b.Run(fmt.Sprint("fresh/", ranks), func(b *testing.B) {
			for b.Loop() {
				u := far(b, ranks)
				u.Close()
			}
		})
		b.Run(fmt.Sprint("back/", ranks), func(b *testing.B) {
			u := far(b, ranks)
			for b.Loop() {
				u.types("step\nback")
			}
		})
	}
}

func TestAHaltAtATransferLetsNoOtherRankMove(t *testing.T) {
	u := newUser(t, 3, ring)
	u.types("break 5\nfinish\nhalt event 39\nfinish")
	if u.Debugger.Now() != 39 {
		t.Errorf("it halts at event %d", u.Debugger.Now())
	}
}

func TestNoOtherRankMovesAfterAHalt(t *testing.T) {
	const earlySend = "b = buffer(MPI_INT, 1)\nif rank == 0:\n    MPI_Send(b, 1, MPI_INT, 1, 0)\nelif rank == 1:\n" +
		"    MPI_Recv(b, 1, MPI_INT, 0, 0)\n"
	for _, source := range []string{ring, locks, shallowCopy, earlySend} {
		for n := 5; n < 150; n++ {
			u := newUser(t, 3, source)
			u.types(fmt.Sprintf("halt event %d\ncontinue", n))
			for later := n + 1; later <= u.Debugger.Now(); later++ {
				// a send delivers in its own turn
				if e := u.Debugger.Log().At(later); e.Rank != u.Debugger.Log().At(n).Rank && e.Kind != event.Received {
					t.Errorf("after event %d, rank %d goes on in %s", n, e.Rank, e.Call)
				}
			}
		}
	}
}

func TestAStatementThatChangesNothingIsNoStep(t *testing.T) {
	u := newUser(t, 2, "seen = [7]\nx = 1\nx = 2\nx = 3\n")
	u.types("next\nnext\nnext\nback")
	now, last := u.Debugger.Now(), u.Debugger.Last()
	for line, want := range map[string]string{
		"seen[0]": "[0-1] 7", "print(x + rank)": "[1] 2", "if x: show(MPI_INT)": "size 4", "sene": "did you mean seen",
		"print(MPI_Comm_size(), end='')": "[0-1] 2",
	} {
		if got := u.types(line); !strings.Contains(got, want) || u.Debugger.Now() != now || u.Debugger.Last() != last {
			t.Errorf("%s gives %q, at event %d of %d and not %d of %d", line, got, u.Debugger.Now(),
				u.Debugger.Last(), now, last)
		}
	}
	for _, line := range []string{"x = 5", "seen.append(1)", "MPI_Barrier()", "malloc(1)",
		"print('once'); seen[0] = 2"} {
		u.types("goto end")
		before := len(u.Debugger.Past())
		if got := u.types(line); len(u.Debugger.Past()) != before+1 || strings.Count(got, "once") > 1 {
			t.Errorf("%s is not one step: %q", line, got)
		}
	}
}

func TestACallbacksParametersAreInScopeAtItsStop(t *testing.T) {
	const source = `def release(owner, k, payload, state):
    pass
def copy(owner, k, state, payload):
    return payload + 1, True
payload = "a global"
key = MPI_Comm_create_keyval(copy, release, "extra")
for n in range(698, 703):
    MPI_Comm_set_attr(MPI_COMM_SELF, key, n)
twin = MPI_Comm_dup(MPI_COMM_SELF)
`
	u := newUser(t, 1, source)
	for _, step := range [][2]string{
		{"break delete if payload == 700\ncontinue", "release(MPI_COMM_SELF, key, 700"},
		{"payload, value, state", `(700, 700, "extra")`},
		{"locals", "owner"},
		{"payload = 1", "`step` into it"},
		{"clear all\nbreak copy if state == 'extra'\ncontinue\npayload", "702"},
	} {
		if got := u.types(step[0]); !strings.Contains(got, step[1]) {
			t.Errorf("%s gives %q, want %q", step[0], got, step[1])
		}
	}
}

func TestRewindStopsAtAnotherRanksOwnHit(t *testing.T) {
	u := newUser(t, 2, "for i in range(4):\n    if i == 1 and rank == 1:\n        a = i\n"+
		"    MPI_Barrier()\n    b = i\n")
	u.types("break 3\nbreak 5 if i == 2\ncontinue\ncontinue")
	u.sees("rewind", "breakpoint 1", "a = i")
	u.sees("rewind", "the beginning")
}

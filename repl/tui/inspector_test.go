package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mpish/mpish/viz"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/look"
)

const ring = `mine, cells = buffer(MPI_INT, [rank + 1]), buffer(MPI_INT, 2)
win = MPI_Win_create(cells, 8, 4)
key = MPI_Comm_create_keyval(MPI_COMM_DUP_FN, None)
MPI_Comm_set_attr(MPI_COMM_WORLD, key, malloc(1))
twin = MPI_Comm_dup(MPI_COMM_WORLD)
for i in range(ROUNDS):
    MPI_Win_fence(0, win)
    MPI_Put(mine, 1, MPI_INT, (rank + 1) % size, i % 2, 1, MPI_INT, win)
    MPI_Win_fence(0, win)
MPI_Comm_free(twin)
MPI_Win_free(win)
`

func open(t testing.TB, ranks, rounds int) *model {
	source := strings.Replace(ring, "ROUNDS", fmt.Sprint(rounds), 1)
	s, err := repl.New(repl.Options{Ranks: ranks}, repl.Script("ring.mpish", source), &repl.Capture{Columns: 80})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	m := newModel(s)
	m.width, m.height = 160, 50
	return m
}

func TestTheScreenIsWholeAfterAnyKey(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		m := open(t, rapid.IntRange(1, 3).Draw(r, "ranks"), 2)
		s := m.session
		defer s.Close()
		for range 30 {
			b := rapid.SampledFrom(bindings).Draw(r, "key")
			_ = b.work(s, s.Debugger.Focus) // many have nothing to do
			m.cursor = 0
			m.scrub(rapid.SampledFrom([]int{-1, 1}).Draw(r, "direction"))
			m.layOut()
			if lines := strings.Count(m.View().Content, "\n") + 1; lines != m.height {
				r.Fatalf("after %s, the screen has %d lines", b.key, lines)
			}
		}
	})
}

func BenchmarkScrub(b *testing.B) {
	for _, ranks := range []int{4, 1000} {
		b.Run(fmt.Sprint(ranks), func(b *testing.B) {
			m := open(b, ranks, 1<<30)
			m.session.Execute("halt event 100000")
			m.session.Execute("continue")
			for n := 0; b.Loop(); n++ {
				m.scrub(n/100%2*2 - 1)
				look.TimelineAround(m.query(200), m.at())
				inspect(m.query(120), m.at())
			}
		})
	}
}

func TestChoosingALineGoesThere(t *testing.T) {
	m := open(t, 3, 2)
	for range 5 {
		m.session.Execute("next")
	}
	m.layOut()
	click := func(which, line int) {
		m.Update(tea.MouseClickMsg{X: m.panes[which].x + 2, Y: m.panes[which].y + 1 + line, Button: tea.MouseLeft})
	}
	click(ranksPane, 0)
	click(ranksPane, 0)
	if focus := m.session.Debugger.Focus; focus.String() != "1" {
		t.Errorf("the focus is on %s", focus)
	}
	click(variablesPane, slices.IndexFunc(m.panes[variablesPane].picture,
		func(l viz.Line) bool { return l[1].Text == "twin" }))
	m.key(tea.KeyPressMsg{Code: '4', Text: "4"})
	m.layOut()
	if screen := m.View().Content; !strings.Contains(screen, "twin, pinned") || !strings.Contains(screen, "2 owners") {
		t.Errorf("the screen is\n%s", screen)
	}
}

func TestTheSourceGetsItsRoom(t *testing.T) {
	m := open(t, 2, 2)
	for _, size := range [][3]int{{80, 24, 10}, {160, 48, 11}} {
		m.width, m.height = size[0], size[1]
		m.layOut()
		if p := m.panes[sourcePane].picture; len(p) < size[2] || size[0] > wide && strings.Contains(p.String(), "…") {
			t.Errorf("at %v the source is\n%s", size, p)
		}
	}
}

package repl

import (
	"strings"
	"testing"
)

func TestEveryExampleOfHelpRuns(t *testing.T) {
	for example := range strings.SplitSeq(strings.TrimSpace(examples), "\n\n") {
		for _, ranks := range []int{2, 4} {
			screen := &Capture{Columns: PlainWidth}
			s, err := New(Options{Ranks: ranks}, nil, screen)
			if err != nil {
				t.Fatal(err)
			}
			s.Source("example", strings.SplitSeq(example, "\n"))
			if s.End() != Clean {
				t.Errorf("%s\n%s", example, screen.Picture)
				break
			}
		}
	}
}

func TestHelpIsFoundHoweverItIsAskedFor(t *testing.T) {
	for _, line := range []string{"help MPI_Send", "help(MPI_Send)", `help("MPI_Send")`, "MPI_Send?", "man MPI_Send"} {
		screen := &Capture{Columns: PlainWidth}
		s, _ := New(Options{}, nil, screen)
		if !s.Execute(line) || !strings.Contains(screen.Picture.String(), "    MPI_Send(x, 1, MPI_INT") {
			t.Errorf("%s gives\n%s", line, screen.Picture)
		}
		s.Close()
	}
}

func TestABareClearKeepsTheBreakpoints(t *testing.T) {
	s, _ := New(Options{}, nil, &Capture{Columns: PlainWidth})
	defer s.Close()
	s.Execute("break MPI_Send")
	if s.Execute("clear") || len(s.Debugger.Breakpoints()) != 1 {
		t.Error("it is accepted")
	}
	if !s.Execute("clear all") || len(s.Debugger.Breakpoints()) != 0 {
		t.Error("`clear all` leaves them")
	}
}

func TestAnElseGoesBackOneLevel(t *testing.T) {
	var r Reader
	var chunks []Chunk
	for _, typed := range []string{"def f(a):", "if a:", "return 1", "else:", "        return 2", ""} {
		offered := r.Indentation()
		chunks = r.Feed(Settle(offered+typed, offered), true)
	}
	if want := "def f(a):\n    if a:\n        return 1\n    else:\n        return 2"; chunks[0].Text != want {
		t.Error(chunks)
	}
}

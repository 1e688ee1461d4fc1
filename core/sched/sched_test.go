package sched

import (
	"fmt"
	"slices"
	"testing"
)

// rounds makes tasks that each take some turns, and the list of who has had one.
func rounds(tasks, turns int, between func(*Task)) (s *Scheduler, order *[]int) {
	order = new([]int)
	s = New(tasks, func(id int) {
		for range turns {
			*order = append(*order, id)
			between(s.Task(id))
		}
	})
	return s, order
}

func TestTurnsGoRoundInRankOrder(t *testing.T) {
	const tasks = 130 // more than a word of the ready set
	s, order := rounds(tasks, 2, (*Task).Yield)
	if outcome := s.Run(); outcome != Quiet || len(*order) != 2*tasks {
		t.Fatalf("it ends with %d after %d turns", outcome, len(*order))
	}
	for turn, id := range *order {
		if id != turn%tasks {
			t.Fatalf("turn %d goes to %d", turn, id)
		}
	}
}

func TestASleeperWaitsForWake(t *testing.T) {
	s, order := rounds(3, 2, (*Task).Sleep)
	defer s.Close()
	s.Run()
	s.Task(2).Wake()
	s.Task(1).Wake()
	s.Rewind()
	s.Run()
	if got := fmt.Sprint(*order); got != "[0 1 2 1 2]" {
		t.Error(got)
	}
}

func TestHaltsAndInterruptionsChangeNothing(t *testing.T) {
	plain, want := rounds(3, 4, (*Task).Yield)
	plain.Run()
	halting, got := rounds(3, 4, func(task *Task) {
		task.Halt()
		task.Yield()
	})
	halts := 0
	for halting.Run() == Halted {
		halts++
	}
	if !slices.Equal(*got, *want) || halts != 12 || halting.Turns != plain.Turns {
		t.Errorf("%d halts give %v in %d turns, not %v in %d", halts, *got, halting.Turns, *want, plain.Turns)
	}
	for limit := 1; limit < plain.Turns; limit++ {
		s, got := rounds(3, 4, (*Task).Yield)
		s.Limit = limit
		if s.Run() != Interrupted || s.Turns != limit {
			t.Fatalf("a limit of %d stops at %d", limit, s.Turns)
		}
		s.Limit = 0
		s.Run()
		if !slices.Equal(*got, *want) {
			t.Errorf("a limit of %d gives %v", limit, *got)
		}
	}
}

func TestCloseUnwindsTheSleepers(t *testing.T) {
	unwound := 0
	s, order := rounds(2, 2, func(task *Task) {
		defer func() { unwound++ }()
		task.Sleep()
	})
	s.Run()
	s.Close()
	if unwound != 2 || len(*order) != 2 {
		t.Errorf("%d are unwound, after the turns %v", unwound, *order)
	}
}

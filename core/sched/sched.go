// Package sched runs ranks as coroutines, one at a time, in rank order.
//
// Nothing here depends on time or on Go's scheduler, so a run is a function of
// its inputs and of its Chooser. An interruption from outside takes effect
// between two turns, and the count of turns says where, for a replay.
package sched

import (
	"iter"
	"math/bits"
	"sync/atomic"

	"github.com/mpish/mpish/core/event"
)

// Chooser settles what MPI leaves open. It is asked when no rank can move, with
// every choice that is possible then, in an order that depends only on the
// program. It returns an index, or -1 to give the run up.
type Chooser interface {
	Choose(options []event.Choice) int
	// Opens reports whether choice points of a sort are its to settle. The others go as in a plain run.
	Opens(event.ChoiceKind) bool
	// Misses is how many tests in a row it may make fail.
	Misses() int
}

// Scheduler holds the tasks of one world.
type Scheduler struct {
	// Turns counts the times that a task has given way.
	Turns int
	// Limit, if not 0, interrupts Run when Turns reaches it.
	Limit int
	// Interrupt, which any goroutine may set, does so at the next turn.
	Interrupt *atomic.Bool

	tasks   []Task
	ready   []uint64
	waiting int // how many bits are set in ready
	cursor  int
	current *Task
	halted  bool
	body    func(id int)
}

// Task is one coroutine.
type Task struct {
	s      *Scheduler
	id     int
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	done   bool
}

// New makes n tasks that will each run body.
func New(n int, body func(id int)) *Scheduler {
	s := &Scheduler{
		tasks: make([]Task, n), ready: make([]uint64, (n+63)/64), body: body, Turns: 1, Interrupt: new(atomic.Bool),
	}
	for id := range s.tasks {
		s.tasks[id] = Task{s: s, id: id}
		s.tasks[id].Wake()
	}
	return s
}

// Task returns a task by its number.
func (s *Scheduler) Task(id int) *Task { return &s.tasks[id] }

// Current returns the number of the running task, or -1.
func (s *Scheduler) Current() int {
	if s.current == nil {
		return -1
	}
	return s.current.id
}

// Rewind makes the lowest rank that can move the next to run.
func (s *Scheduler) Rewind() { s.cursor = 0 }

// Outcome says why Run returned.
type Outcome uint8

// The outcomes.
const (
	Quiet Outcome = iota // no task can move
	Halted
	Interrupted
)

// Run gives turns until no task can move.
func (s *Scheduler) Run() Outcome {
	for s.waiting > 0 {
		if s.Interrupt.Load() || s.Limit != 0 && s.Turns >= s.Limit {
			return Interrupted
		}
		t := s.next()
		if t.resume == nil {
			t.resume, t.stop = iter.Pull(t.run)
		}
		s.current, s.cursor = t, t.id+1
		t.resume()
		s.current = nil
		if s.halted {
			s.halted = false
			return Halted
		}
		s.Turns++
	}
	return Quiet
}

// Upcoming returns the number of the task that has the next turn, or -1.
func (s *Scheduler) Upcoming() int {
	if s.waiting == 0 {
		return -1
	}
	return s.firstReady()
}

func (s *Scheduler) next() *Task {
	id := s.firstReady()
	s.ready[id/64] &^= 1 << (id % 64)
	s.waiting--
	return &s.tasks[id]
}

func (s *Scheduler) firstReady() int {
	for at := s.cursor; ; at = (at/64 + 1) * 64 {
		if at >= len(s.tasks) {
			at = 0
		}
		if word := s.ready[at/64] >> (at % 64); word != 0 {
			return at + bits.TrailingZeros64(word)
		}
	}
}

// Closed is the panic that unwinds a task when its scheduler closes.
type Closed struct{}

func (t *Task) run(yield func(struct{}) bool) {
	defer func() {
		t.done = true
		if p := recover(); p != nil && p != (Closed{}) {
			panic(p)
		}
	}()
	t.yield = yield
	reserveStack(t.id)
	t.s.body(t.id)
}

// Close unwinds every task.
func (s *Scheduler) Close() {
	for i := range s.tasks {
		if t := &s.tasks[i]; t.stop != nil {
			t.stop()
		}
	}
}

// Wake lets a task have its next turn.
func (t *Task) Wake() {
	if !t.Ready() && !t.done {
		t.s.ready[t.id/64] |= 1 << (t.id % 64)
		t.s.waiting++
	}
}

// Ready reports whether the task is waiting for a turn.
func (t *Task) Ready() bool { return t.s.ready[t.id/64]&(1<<(t.id%64)) != 0 }

// Sleep gives way until Wake.
func (t *Task) Sleep() {
	if !t.yield(struct{}{}) {
		panic(Closed{})
	}
}

// Yield gives the other tasks a turn.
func (t *Task) Yield() {
	if s := t.s; s.waiting == 0 && !s.halted && (s.Limit == 0 || s.Turns+1 < s.Limit) && !s.Interrupt.Load() {
		s.Turns, s.cursor = s.Turns+1, t.id+1 // the turn would come straight back
		return
	}
	t.Wake()
	t.Sleep()
}

// AllowInterruption lets an interruption through, and otherwise goes straight on.
func (t *Task) AllowInterruption() {
	t.s.cursor = t.id
	t.Yield()
}

// Halt makes Run return. The next Run goes on as if it had not.
func (t *Task) Halt() {
	was := t.Ready()
	t.s.halted = true
	t.AllowInterruption()
	if was {
		t.Wake()
	}
}

// reserveStack grows a new stack to what a rank needs in one step, while there is nearly nothing on it to copy.
//
//go:noinline
func reserveStack(i int) byte {
	var frame [5 << 10]byte
	return frame[i%len(frame)]
}

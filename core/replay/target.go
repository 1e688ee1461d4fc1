package replay

import (
	"time"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/script"
)

// Target drives a world from a Source. It implements debug.Target.
type Target struct {
	Symbols
	expressions *script.Evaluator
	source      Source
	tape        *tape // nil if nothing is recorded or replayed
	world       *mpi.World
	ranks       []*rank
	segments    int  // so many have been shared
	served      int  // steps
	partHeap    bool // its acts have only some of the heap, so freed memory may have been given out again
}

// Live returns the target of processes that are running. For the debugger, it records them.
func Live(source Source, symbols Symbols, s debug.Setup) *Target {
	if !s.Debug {
		return newTarget(source, symbols, s.Ranks)
	}
	return newTape(newRecording(s.Ranks), source).target(symbols)
}

// Stored returns the target of a source that is itself a recording.
func Stored(source Source, symbols Symbols, ranks int, wholeHeap bool) *Target {
	t := newTarget(source, symbols, ranks)
	t.partHeap = !wholeHeap
	return t
}

// Play returns a target that repeats a recording.
func (r *Recording) Play(symbols Symbols) *Target { return newTape(r, nil).target(symbols) }

func newTarget(source Source, symbols Symbols, ranks int) *Target {
	t := &Target{Symbols: symbols, source: source}
	t.expressions = script.NewEvaluator(ranks)
	for id := range ranks {
		t.ranks = append(t.ranks, newRank(t, source.Process(id)))
	}
	return t
}

// Again implements debug.Driver.
func (t *Target) Again(debug.Setup) (debug.Target, error) {
	if t.tape.recording.full {
		return nil, errFull
	}
	return t.tape.recording.Play(t.Symbols), nil
}

// Attach implements debug.Driver.
func (t *Target) Attach(w *mpi.World) {
	t.world = w
	t.expressions.Attach(w)
	for id, r := range t.ranks {
		r.thread = w.Thread(id)
		r.thread.Overlap(true)
		r.process.Begin(r.thread)
	}
}

// Configure implements debug.Driver.
func (t *Target) Configure(cfg *mpi.Config) { cfg.Remote = remote{t} }

// Main implements debug.Driver. A rank that fails has ended the run by itself.
func (t *Target) Main(rank int) bool {
	t.ranks[rank].main()
	return true
}

// Running implements debug.Driver.
func (t *Target) Running() (stopped func()) { return func() {} }

// Interpreter implements debug.Driver.
func (t *Target) Interpreter() debug.Interpreter { return nil }

// Reruns implements debug.Driver. A compiled program may do anything, so it is never run again unasked.
func (t *Target) Reruns() bool { return false }

// Save implements debug.Driver.
func (t *Target) Save() error { return nil }

// Close implements debug.Driver.
func (t *Target) Close() {}

// ExitStatus implements debug.Driver.
func (t *Target) ExitStatus() (status, rank int) {
	for id, r := range t.ranks {
		if r.status != 0 {
			return r.status, id
		}
	}
	return 0, 0
}

// remote implements mpi.Remote.
type remote struct{ *Target }

func (t remote) Space(rank int) mem.Space { return &t.ranks[rank].space }
func (t remote) Disk(rank int) mpi.Disk   { return t.ranks[rank].process.Disk() }
func (t remote) Collides(ranks []int) int { return t.source.Collides(ranks) }

func (t remote) Await(timeout time.Duration) mpi.Awaited {
	w := t.source.Await(timeout)
	for _, death := range w.Deaths {
		t.ranks[death.Rank].ended(&death.End)
	}
	for _, rank := range w.Ready {
		t.world.Thread(rank).Wake()
	}
	switch {
	case len(w.Ready) > 0:
		return mpi.Woken
	case w.Interrupted:
		return mpi.Interrupted
	case w.Computing:
		return mpi.StillComputing
	}
	return mpi.NoneComputing
}

func (t remote) Learn(fact bool) bool {
	if t.tape != nil {
		t.tape.answers.bool(&fact)
	}
	return fact
}

func (t remote) LearnValues(values []string) []string {
	if t.tape != nil {
		return t.tape.values(values)
	}
	return values
}

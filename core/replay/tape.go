package replay

import (
	"time"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// tape is a Source that records another. Without another, it plays the recording.
type tape struct {
	recording *Recording
	live      Source
	answers   coder
	tracks    []*track
	scratch   mem.Scratch
}

func newTape(r *Recording, live Source) *tape {
	t := &tape{recording: r, live: live, answers: coder{recording: r, stream: r.answers, writing: live != nil}}
	for rank := range r.steps {
		k := &track{tape: t, rank: rank, steps: coder{recording: r, stream: &r.steps[rank], writing: live != nil}}
		if live != nil {
			k.live = live.Process(rank)
		}
		t.tracks = append(t.tracks, k)
	}
	return t
}

func (t *tape) target(symbols Symbols) *Target {
	target := newTarget(t, symbols, len(t.tracks))
	target.tape = t
	return target
}

func (t *tape) Process(rank int) Process { return t.tracks[rank] }

func (t *tape) Await(timeout time.Duration) (w Wakeup) {
	if t.live != nil {
		w = t.live.Await(timeout)
	}
	t.answers.wakeup(&w)
	return w
}

func (t *tape) Collides(ranks []int) int {
	place := 0 // from 1, so that a recording without answers has no collision
	if t.live != nil {
		place = t.live.Collides(ranks) + 1
	}
	t.answers.int(&place)
	return place - 1
}

// track is one rank of a tape.
type track struct {
	tape    *tape
	live    Process
	steps   coder
	view    mpi.View
	windows []image
	blocks  []image // of attributes, oldest first
	sharing int     // so many segments are mapped
	ahead   bool    // it has been answered, and its next step has not been taken
	rank    int
	version int // grows whenever the process may have changed
}

func (k *track) Begin(t mpi.Thread) {
	k.view = t.View()
	if k.live != nil {
		k.live.Begin(t)
	}
}

func (k *track) Next(s *Step, shapeOf func(int) Shape) {
	if k.live != nil {
		k.live.Next(s, shapeOf)
	}
	k.steps.step(s)
	if s.Kind != Computes && s.Kind != Ends {
		k.version++
		k.ahead = false
		k.noteOwnStores()
	}
}

func (k *track) Ask(q *Request) {
	k.version++
	if k.live != nil {
		k.live.Ask(q)
	}
	k.steps.request(q)
	switch q.Kind {
	case Map:
		k.sharing++
	case Unmap:
		k.sharing--
	}
}

func (k *track) Store(r *Results) {
	k.version++
	if k.live != nil {
		k.live.Store(r)
	}
	k.steps.results(r)
}

func (k *track) Return(code int) {
	k.version++
	k.ahead = true
	if k.live != nil {
		k.live.Return(code)
	}
}

func (k *track) Resume() {
	k.version++
	if k.live != nil {
		k.live.Resume()
	}
}

// Read leaves zeros in a replay. Whatever the runtime concludes from data, it does through Learn.
func (k *track) Read(runs []datatype.Run, into []byte) (err error) {
	if k.live != nil {
		err = k.live.Read(runs, into)
	} else {
		clear(into)
	}
	listed(&k.tape.answers, &k.tape.recording.errors, &err)
	return err
}

func (k *track) Write(runs []datatype.Run, from []byte) (err error) {
	k.version++
	if k.live != nil {
		err = k.live.Write(runs, from)
	}
	listed(&k.tape.answers, &k.tape.recording.errors, &err)
	k.noteWrite(runs)
	return err
}

func (k *track) Watch(lo, hi int, loads bool, delta int) {
	if k.live != nil {
		k.live.Watch(lo, hi, loads, delta)
	}
	if loads { // as when memory joins a window, or leaves it
		k.followWindows()
	}
}

func (k *track) Variable(addr int) (v Variable, found bool) {
	if k.live != nil {
		v, found = k.live.Variable(addr)
	}
	k.tape.answers.bool(&found)
	if found {
		k.tape.answers.variable(&v)
	}
	return v, found
}

func (k *track) Declared(lo, hi, pointer, first int) (d mem.Declaration) {
	if k.live != nil {
		d = k.live.Declared(lo, hi, pointer, first)
	}
	k.tape.answers.declaration(&d)
	return d
}

func (k *track) Expect(w debug.Wish) {
	if k.live != nil {
		k.live.Expect(w)
	}
}

package explore

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/reduce"
)

// program gives each rank some words, such as "send 1". Its outcome is all that the ranks saw.
type program [][]word

type word struct {
	Do   string
	Peer int
}

func (p program) run(cfg mpi.Config, search *Run) (outcome string, abandoned bool) {
	seen := make([][]int, len(p))
	cfg.Ranks, cfg.Driven = len(p), true
	w, checker := check.NewWorld(cfg, func(r *mpi.Rank) {
		_, win, err := r.WinAllocate(8, 4, nil, r.CommWorld())
		for i, word := range p[r.ID()] {
			r.World().Thread(r.ID()).MoveTo(&event.Site{Line: i})
			result, failure := word.run(r, win)
			seen[r.ID()], err = append(seen[r.ID()], result), errors.Join(err, failure)
		}
		err = errors.Join(err, win.Free(), r.Finalize())
		if err != nil {
			panic(err)
		}
	})
	if search != nil {
		search.Order = checker.Races
	}
	defer w.Close()
	w.Run()
	if slices.ContainsFunc(checker.Findings, func(f *event.Finding) bool { return f.Kind == errs.Deadlock }) {
		return "deadlock", false
	}
	return fmt.Sprint(seen), w.Abandoned()
}

func (w word) run(r *mpi.Rank, win *mpi.Win) (int, error) {
	mine, got, world := mem.Slice([]int32{int32(r.ID() + 1)}), []int32{0}, r.CommWorld()
	var err error
	switch w.Do {
	case "send":
		err = r.Send(mine, 1, mpi.Int, w.Peer, 0, world)
	case "receive":
		_, err = r.Recv(mem.Slice(got), 1, mpi.Int, w.Peer, 0, world)
	case "barrier":
		err = r.Barrier(world)
	case "bcast":
		err = r.Bcast(mine, 1, mpi.Int, w.Peer, world)
	case "locked swap":
		err = errors.Join(win.Lock(mpi.LockExclusive, w.Peer, 0),
			win.Get(mem.Slice(got), 1, mpi.Int, w.Peer, 0, 1, mpi.Int),
			win.Flush(w.Peer), win.Put(mine, 1, mpi.Int, w.Peer, 0, 1, mpi.Int), win.Unlock(w.Peer))
	case "atomic swap":
		err = errors.Join(win.Lock(mpi.LockShared, w.Peer, 0),
			win.FetchAndOp(mine, mem.Slice(got), mpi.Int, w.Peer, 1, mpi.Builtin(reduce.Replace)), win.Unlock(w.Peer))
	}
	return int(got[0]), err
}

func (p program) reduced() (outcomes map[string]bool, tries int) {
	outcomes = map[string]bool{}
	Search(func(search *Run, _ int) Verdict {
		tries++
		outcome, abandoned := p.run(mpi.Config{Chooser: search, Sinks: []func(*event.Event){search.Handle}}, search)
		if abandoned {
			return Redundant
		}
		outcomes[outcome] = true
		return Passed
	})
	return outcomes, tries
}

// odometer tries every option of every decision.
type odometer struct {
	picks, limits []int
	at            int
}

func (o *odometer) Choose(options []event.Choice) int {
	if o.at == len(o.picks) {
		o.picks, o.limits = append(o.picks, 0), append(o.limits, len(options))
	}
	o.at++
	return o.picks[o.at-1]
}

func (*odometer) Opens(event.ChoiceKind) bool { return true }
func (*odometer) Misses() int                 { return 1 }

func (p program) exhaustive() map[string]bool {
	outcomes := map[string]bool{}
	for o := (&odometer{}); ; o.at = 0 {
		outcome, _ := p.run(mpi.Config{Chooser: o}, nil)
		outcomes[outcome] = true
		n := len(o.picks)
		for n > 0 && o.picks[n-1] == o.limits[n-1]-1 {
			n--
		}
		if n == 0 {
			return outcomes
		}
		o.picks, o.limits = o.picks[:n], o.limits[:n]
		o.picks[n-1]++
	}
}

func TestReductionLosesNoOutcome(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, rank := make(program, 3), rapid.IntRange(0, 2)
		for range rapid.IntRange(2, 5).Draw(t, "steps") {
			a, b := rank.Draw(t, "a"), rank.Draw(t, "b")
			switch do := rapid.SampledFrom([]string{"wildcard", "locked swap", "wildcard", "atomic swap", "send",
				"bcast", "barrier"}).Draw(t, "do"); do {
			case "wildcard", "send":
				b = (a + 1 + b%2) % 3
				p[a], p[b] = append(p[a], word{"send", b}), append(p[b], word{
					"receive", map[string]int{"wildcard": mpi.AnySource, "send": a}[do],
				})
			case "bcast", "barrier":
				for each := range p {
					p[each] = append(p[each], word{do, a})
				}
			default:
				p[a] = append(p[a], word{do, b % 2})
			}
		}
		got, _ := p.reduced()
		want := p.exhaustive()
		if !maps.Equal(got, want) {
			t.Fatalf("%v: the search finds %v, but there are %v", p, got, want)
		}
	})
}

func TestRunsAreNoMoreThanTheOutcomes(t *testing.T) {
	senders, lockers, want := program{{}}, program{}, 1
	for k := 1; k <= 5; k++ {
		want *= k
		senders[0] = append(senders[0], word{"receive", mpi.AnySource})
		senders, lockers = append(senders, []word{{"send", 0}}), append(lockers, []word{{"locked swap", 0}})
		for name, p := range map[string]program{"senders": senders, "lockers": lockers} {
			if outcomes, tries := p.reduced(); len(outcomes) != want || tries != want {
				t.Errorf("%d %s: %d outcomes in %d runs, want %d", k, name, len(outcomes), tries, want)
			}
		}
	}
	plain := program{
		{{"send", 1}, {"bcast", 0}, {"locked swap", 0}, {"barrier", 0}},
		{{"receive", 0}, {"bcast", 0}, {"barrier", 0}, {"locked swap", 0}},
	}
	if _, tries := plain.reduced(); tries != 1 {
		t.Errorf("a program without choices took %d runs", tries)
	}
}

func TestAMatchThatNeedsBufferingIsFound(t *testing.T) {
	p := program{
		{{"send", 1}, {"send", 2}}, {{"receive", mpi.AnySource}, {"receive", mpi.AnySource}},
		{{"receive", 0}, {"send", 1}},
	}
	if outcomes, _ := p.reduced(); len(outcomes) != 2 {
		t.Errorf("got %v", outcomes)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"s1", "s1-0-2", "s1--", "s2-1", "s2.3-0-1", "s1-zzzzzzzzzzzz", " S1-A "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, token string) {
		s, err := Parse(token)
		if err != nil {
			return
		}
		if again, err := Parse(s.String()); err != nil || !reflect.DeepEqual(s, again) || !slices.IsSorted(s.Sleeps) {
			t.Fatalf("%q reads as %v, and then as %v", token, s, again)
		}
	})
}

func TestEverySubsetOfWaitsomeIsTriedOnce(t *testing.T) {
	returned := map[string]int{}
	result := Search(func(search *Run, _ int) Verdict {
		var got []int
		cfg := mpi.Config{Ranks: 4, Chooser: search, Sinks: []func(*event.Event){search.Handle}}
		w, checker := check.NewWorld(cfg, func(r *mpi.Rank) {
			if r.ID() > 0 {
				_ = r.Send(mem.Ptr{}, 0, mpi.Int, 0, 0, r.CommWorld())
				return
			}
			requests := make([]*mpi.Request, 3)
			for i := range requests {
				requests[i], _ = r.Irecv(mem.Ptr{}, 0, mpi.Int, i+1, 0, r.CommWorld())
			}
			_, got, _, _ = r.Waitsome(3, requests)
		})
		defer w.Close()
		search.Order = checker.Races
		w.Run()
		if w.Abandoned() {
			return Redundant
		}
		returned[fmt.Sprint(got)]++
		return Passed
	})
	if len(returned) != 7 || result.Runs != 7 || !result.Exhausted || result.Limits != nil {
		t.Errorf("%+v, with %v", result, returned)
	}
}

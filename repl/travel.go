package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// This file moves through time: forwards by new actions, and both ways along the journal.

// do performs a new action, at the end of the journal.
func (s *Session) do(a *action) {
	var before variables
	if a.move != none {
		before, s.frame = s.noteVariables(a.ranks), 0
	}
	a.stops, a.until, a.turns, s.halt = slices.Clone(s.breakpoints), s.halt.until, s.halt.turns, action{}
	s.journal = append(s.journal, a)
	s.run.begin(a)
	if s.Timeout > 0 {
		clock := time.AfterFunc(s.Timeout, func() { s.Interrupt.Store(true) })
		defer func() { s.failed = !clock.Stop() && a.turns > 0 || s.failed }()
	}
	s.run.drive(true)
	if s.report(a, before); a.turns > 0 && s.sourcing == 0 {
		s.Interrupt.Store(false)
	}
	s.remember()
}

// inPast reports whether the journal goes on beyond the present.
func (s *Session) inPast() bool { return s.run.done < len(s.journal) }

// fork drops the future, and returns how many typed statements were in it.
func (s *Session) fork() (statements int) {
	r := s.run
	if r.current != nil {
		r.current = r.cut()
		s.journal[r.done] = r.current
		r.end(true)
	}
	for _, a := range s.journal[r.done:] {
		if a.kind == statement || a.kind == cancel {
			statements++
		}
	}
	s.journal = s.journal[:r.done]
	return statements
}

// cut returns the action that is under way, as one that ends here.
func (r *run) cut() *action {
	a := *r.current
	if a.until, a.turns = r.position, 0; r.interrupted {
		a.until, a.turns = 0, r.Turns
	}
	return &a
}

// change performs an action that makes a different future.
func (s *Session) change(a *action) {
	if s.inPast() && a.kind != end {
		last := s.Last()
		text := fmt.Sprintf("this changes the past: what came after event %d, up to %d, is dropped", s.Now(), last)
		if n := s.fork(); n > 0 {
			text += ", with " + event.Plural(n, "statement")
		}
		s.Screen.Draw(viz.Text(viz.Warn, text).Wrap(s.Screen.Width(), 2))
	}
	s.fork()
	s.forgetOutput()
	s.do(a)
}

// forgetOutput makes all output from now on new.
func (s *Session) forgetOutput() {
	for rank := range s.printed {
		s.printed[rank] = s.run.ranks[rank].printed
	}
}

// Now is the number of the event that the session stands at.
func (s *Session) Now() int {
	switch {
	case s.past.at > 0:
		return s.past.at
	case s.run.position > 0:
		return s.run.position
	}
	return s.run.log.len
}

// Last is the number of the last event that the journal reaches.
func (s *Session) Last() int {
	if len(s.journal) == 0 {
		return 0
	}
	return max(s.run.log.len, s.journal[len(s.journal)-1].events)
}

// replay follows the journal until so many actions are over, or haltWhen holds.
func (s *Session) replay(actions int, haltWhen func(int, *event.Event) bool) {
	r := s.run
	r.haltWhen, r.position, r.interrupted, r.output.silent = haltWhen, 0, false, true
	for r.done < actions {
		if r.current == nil {
			r.begin(s.journal[r.done])
		}
		if !r.drive(false) {
			break
		}
		if r.finishLines(); r.halted {
			break
		}
	}
	r.haltWhen, r.halted, r.output.silent, s.frame = nil, false, false, 0
	r.checker.Fresh()
	s.Screen.Progress("")
}

// afresh replaces the world with one in which nothing has happened yet.
func (s *Session) afresh() error {
	fresh, err := s.newRun()
	if err == nil {
		s.run.close()
		s.run = fresh
	}
	return err
}

// travel goes to the end of so many actions, or to event n if that is not 0.
func (s *Session) travel(actions, n int) error {
	if n > 0 && s.program != nil {
		n = max(n, s.journal[0].events) // the ranks have all started
	}
	if i := slices.IndexFunc(s.journal, func(a *action) bool { return a.events == n }); n > 0 && i >= 0 {
		actions, n = i+1, 0
	}
	if n > 0 && n <= s.run.log.len || n == 0 && (actions < s.run.done || actions == s.run.done && s.run.current != nil) {
		if err := s.afresh(); err != nil {
			return err
		}
	}
	if n > 0 {
		s.replay(len(s.journal), func(at int, _ *event.Event) bool { return at >= n })
	} else {
		s.replay(actions, nil)
	}
	return nil
}

// arrive says where a journey has ended.
func (s *Session) arrive(what string) {
	last := s.Last()
	p := viz.Picture{{viz.Blue.Ofs("%sevent %d of %d", what, s.Now(), last)}}
	s.Screen.Draw(append(p.Wrap(s.Screen.Width(), 2), s.positions(true)...))
}

// first is how many actions there are at the earliest moment that a user can see.
func (s *Session) first() int {
	if s.program != nil {
		return 1
	}
	return 0
}

func moveCommand(how move) func(*Session, input) error {
	return func(s *Session, in input) error {
		r := s.run
		switch {
		case in.text != "" && how != step && how != next:
			return errors.New("this command takes no argument")
		case in.text != "":
			s.repeat = s.address(in.ranks) + ":" + moveNames[how]
			if n, err := strconv.Atoi(in.text); err == nil {
				return s.repeatedly(n, func() error { return moveCommand(how)(s, input{ranks: in.ranks}) })
			}
			return s.statement(in, how)
		case s.past.at > 0:
			return s.pastForward(how)
		case s.inPast() && s.followRecord(how, in.ranks):
			return nil
		case !s.inPast() && !r.debugging():
			if s.program != nil {
				return errors.New("the program has ended; `back` and `rewind` go into its past, and `restart` runs it again")
			}
			return errors.New("no rank is stopped; step into a statement, as in `step MPI_Comm_dup(comm)`")
		}
		s.fork()
		s.do(&action{kind: advance, move: how, ranks: in.ranks})
		return nil
	}
}

func (s *Session) repeatedly(n int, once func() error) (err error) {
	for ; n > 0 && err == nil && !s.Interrupt.Load(); n-- {
		err = once()
	}
	return err
}

var moveNames = [...]string{step: "step", next: "next", finish: "finish", proceed: "continue"}

// followRecord moves along the journal, if that holds statements which a new move would drop.
func (s *Session) followRecord(how move, ranks event.Ranks) bool {
	r := s.run
	ahead := s.journal[r.done:]
	if a := ahead[0]; r.current == nil && how != proceed && (a.kind != advance || a.move == how && slices.Equal(a.ranks, ranks)) {
		s.replay(r.done+1, nil)
		s.arrive("")
		return true
	}
	if !slices.ContainsFunc(ahead, func(a *action) bool { return a.kind == statement || a.kind == cancel }) {
		return false
	}
	goals := make([]rankRun, r.Ranks)
	for _, rank := range ranks {
		goals[rank] = rankRun{goal: how, depth: r.depth(rank)}
	}
	stops, reason := s.probes(), ""
	r.resolveWatches(stops, 0)
	s.replay(len(s.journal), func(_ int, e *event.Event) bool {
		if reason = r.hit(stops, e); e.Kind == event.Found && e.Finding.Severity == event.Error {
			reason = "an error"
		}
		return reason != "" || r.reached(&goals[e.Rank], e)
	})
	s.arrive(strings.TrimPrefix(reason+": ", ": "))
	return true
}

// probes copies the breakpoints, so that testing them leaves alone the state of those in the journal.
func (s *Session) probes() (copies []*breakpoint) {
	for _, b := range s.breakpoints {
		copies = append(copies, new(*b))
	}
	return copies
}

// lead returns the rank that going back is about, and the event that it stands at.
func (s *Session) lead(ranks event.Ranks) (rank, n int) {
	r := s.run
	if r.current != nil {
		if e := r.log.at(r.position); ranks.Has(e.Rank) {
			return e.Rank, r.position
		}
		return ranks[0], r.position
	}
	i := slices.IndexFunc(ranks, func(rank int) bool { return r.ranks[rank].reason != "" })
	if rank = ranks[max(i, 0)]; r.Rank(rank).Held() && r.ranks[rank].stop > r.began {
		return rank, r.ranks[rank].stop
	}
	return rank, r.log.len + 1
}

func (s *Session) back(in input) error {
	if n, err := strconv.Atoi(in.text); err == nil {
		return s.repeatedly(n, func() error { return s.back(input{ranks: in.ranks}) })
	}
	r := s.run
	if r.job != nil {
		return s.pastBack(false)
	}
	if r.current == nil && r.done <= s.first() {
		return errors.New("this is the beginning")
	}
	actions, n := r.done-1, 0
	if r.current != nil {
		actions = max(r.done, s.first())
	}
	if r.current != nil || s.journal[r.done-1].move == proceed { // one step, not the whole way
		rank, from := s.lead(in.ranks)
		for e := range r.log.before(from-1, r.began+1) {
			if e.Rank == rank && r.stepsAt(e.Event) {
				n = e.Number
				break
			}
		}
	}
	defer s.arrive("")
	return s.travel(actions, n)
}

func (s *Session) rewind(in input) error {
	if s.run.job != nil {
		return s.pastBack(true)
	}
	rank, from := s.lead(in.ranks)
	var own, other struct {
		n      int
		reason string
	}
	if stops := s.probes(); len(stops) > 0 {
		if err := s.afresh(); err != nil {
			return err
		}
		s.replay(len(s.journal), func(n int, e *event.Event) bool {
			if reason := s.run.hit(stops, e); reason != "" && n < from && e.Rank == rank {
				own.n, own.reason = n, reason+": "
			} else if reason != "" && n < from {
				other.n, other.reason = n, reason+": "
			}
			return n >= from
		})
	}
	if own.n == 0 && (other.n == 0 || len(in.ranks) < s.Size() || s.hitsItself(rank)) {
		own.reason = "the beginning: "
	} else if own.n == 0 {
		own = other
	}
	defer s.arrive(own.reason)
	return s.travel(s.first(), own.n)
}

// hitsItself reports whether a rank has just halted at a breakpoint, so that the others' hits are the same stop.
func (s *Session) hitsItself(rank int) bool {
	e := s.run.stopEvent(rank)
	return e != nil && slices.ContainsFunc(s.breakpoints, func(b *breakpoint) bool { return b.watch == nil && b.matches(s.run, e) })
}

func (s *Session) goTo(in input) error {
	last := s.Last()
	n, err := strconv.Atoi(strings.ReplaceAll(in.text, ",", ""))
	if in.text == "end" {
		n, err = last, nil
	}
	if err != nil || n < 1 || n > last {
		return fmt.Errorf("goto takes the number of an event, 1 to %d, or `end`; `timeline`, `history` and `findings` give them", last)
	}
	if s.run.job != nil {
		return s.pastGoto(n)
	}
	defer s.arrive("")
	if n == last {
		return s.travel(len(s.journal), 0)
	}
	return s.travel(0, n)
}

func (s *Session) undo(input) error {
	end := min(len(s.journal), s.run.done+1)
	if s.run.current == nil {
		end = s.run.done
	}
	for i, a := range slices.Backward(s.journal[:end]) {
		if a.kind != statement && a.kind != cancel {
			continue
		}
		if err := s.travel(i, 0); err != nil {
			return err
		}
		if s.run.current == nil {
			s.journal = s.journal[:i]
		}
		s.forgetOutput()
		text, _, _ := strings.Cut(s.spell(a), "\n")
		s.Screen.Draw(append(viz.Text(viz.Dim, "undone: "+text).Cut(s.Screen.Width()), s.positions(true)...))
		return nil
	}
	return errors.New("no statement has been typed; `back` undoes a step")
}

func (s *Session) cancel(in input) error {
	r := s.run
	stuck := slices.DeleteFunc(slices.Clone(in.ranks), func(rank int) bool {
		a := r.Rank(rank).Activity()
		return a == event.Idle || a == event.Finished
	})
	if len(stuck) == 0 || r.job != nil {
		return errors.New("no rank of a script is in a call that could be cancelled")
	}
	s.change(&action{kind: cancel, ranks: stuck})
	s.Screen.Draw(s.run.tagged(stuck, viz.Text(viz.Dim, "cancelled")))
	return nil
}

func (s *Session) restart(input) (err error) {
	p := s.program
	if p != nil {
		var diagnostics strings.Builder
		p, err = Load(p.Argv, &diagnostics)
		if diagnostics.Len() > 0 {
			s.Screen.Complain(viz.Text(viz.Plain, diagnostics.String()))
		}
		if err != nil {
			return err
		}
	}
	if err = s.begin(p); err == nil && p == nil {
		s.Screen.Draw(viz.Text(viz.Dim, "a new world of "+event.Plural(s.Size(), "rank")))
	}
	return err
}

package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// This file has the Look commands other than show and compare.

func (s *Session) attrs(in input) (p viz.Picture, err error) {
	ranks, of := in.ranks, map[int]operand(nil)
	if in.text != "" {
		if ranks, of, err = s.operands(ranks, in.text); err != nil {
			return nil, err
		}
	}
	groups := viz.Fold(ranks, func(rank int) ([]event.Thing, string) {
		var things []event.Thing
		if of == nil {
			things = s.run.Rank(rank).Things()
		} else {
			things = make([]event.Thing, 1)
			things[0], err = of[rank].thing(s.run.Rank(rank))
		}
		things = slices.DeleteFunc(things, func(t event.Thing) bool { return len(t.Attrs) == 0 })
		return things, viz.Attrs("", things, nil, 1<<12).String()
	})
	for i, g := range groups[:min(len(groups), viz.MaxGroups)] {
		if i > 0 {
			p.Add()
		}
		if len(g.Value) == 0 && len(groups) > 1 {
			p.Add(viz.Dim.Ofs("%s: no attributes", g.Ranks.Phrase()))
		} else {
			p.Join(viz.Attrs(g.Ranks.Phrase(), g.Value, in.touched, in.columns))
		}
	}
	return p, err
}

func perRank(draw func([]event.Thing, int) viz.Picture) func(*Session, input) (viz.Picture, error) {
	return func(s *Session, in input) (viz.Picture, error) {
		return viz.PerRank(in.ranks, func(rank int) viz.Picture { return draw(s.run.Rank(rank).Things(), in.columns) }), nil
	}
}

func (s *Session) ranks(in input) (viz.Picture, error) {
	if slices.Equal(in.ranks, s.focus) {
		in.ranks = event.AllRanks(s.Size())
	}
	return viz.Ranks(in.ranks, func(rank int) (event.Status, string) {
		extra := ""
		if n := len(s.run.ranks[rank].queue); s.run.job != nil {
			extra = fmt.Sprint("pid ", s.run.job.Pid(rank))
		} else if n > 0 {
			extra = fmt.Sprintf("(%d queued)", n)
		}
		return s.run.status(rank), extra
	}, in.columns), nil
}

func (s *Session) epochs(in input) (viz.Picture, error) {
	return viz.Epochs(in.ranks, func(rank int) []event.Epochs { return s.run.Rank(rank).Epochs() }, in.columns), nil
}

func (s *Session) pending(in input) (viz.Picture, error) {
	const most = 16
	var first []event.Pending
	total := 0
	for _, rank := range in.ranks {
		own, n := s.run.Rank(rank).Pending(most - len(first))
		first, total = append(first, own...), total+n
	}
	return viz.Pending(first, total, in.columns), nil
}

// concerns reports whether an event is part of an object's life.
func concerns(e *event.Event, o *event.Object) bool {
	if e.Kind == event.Enter || e.Kind == event.Leave || e.Kind == event.AttrCopy || e.Kind == event.AttrDelete {
		return false
	}
	same := func(other *event.Object) bool {
		return other == o || other != nil && o.ID == 0 && other.ID == 0 && other.Name == o.Name
	}
	return same(e.Object) || e.Attribute != nil && (same(e.Other) || same(e.Twin) || same(e.Block) || e.Kept && same(e.Fresh))
}

// life lists the events that concern each rank's object.
func (s *Session) life(of map[int]operand) map[int][]viz.Numbered {
	objects, lives := make([]*event.Object, s.Size()), map[int][]viz.Numbered{}
	for rank, x := range of {
		objects[rank] = x.object()
	}
	for e := range s.run.log.before(s.Now(), 1) {
		if o := objects[e.Rank]; o != nil && concerns(e.Event, o) {
			lives[e.Rank] = append(lives[e.Rank], e)
		}
	}
	for _, life := range lives {
		slices.Reverse(life)
	}
	return lives
}

func (s *Session) history(in input) (p viz.Picture, err error) {
	if in.text == "" {
		return nil, errors.New("history needs an object or a heap block")
	}
	ranks, of, err := s.operands(in.ranks, in.text)
	if err != nil {
		return nil, err
	} else if of[ranks[0]].object() == nil {
		return nil, fmt.Errorf("%s is not an MPI object or a heap block", in.text)
	}
	lives := s.life(of)
	groups := viz.Fold(ranks, func(rank int) (int, string) {
		key := fmt.Sprint(len(lives[rank]))
		for _, e := range lives[rank][max(0, len(lives[rank])-64):] {
			key += fmt.Sprint(e.Kind, e.Site, e.Attribute != nil && e.Failed)
		}
		return rank, key
	})
	for _, g := range groups[:min(len(groups), viz.MaxGroups)] {
		title := viz.Line{viz.Bold.Ofs("%s on %s", of[g.Value].object(), g.Ranks.Phrase())}
		if len(g.Ranks) > 1 {
			title = append(title, viz.Dim.Ofs("    as on rank %d", g.Value))
		}
		p.Add(title...)
		p.Join(viz.History(lives[g.Value], in.columns))
	}
	return p, nil
}

func (s *Session) why(in input) (p viz.Picture, err error) {
	args := words(in.text)
	if len(args) != 1 && len(args) != 2 {
		return nil, errors.New("write `why OBJECT`, or `why OBJECT KEYVAL`")
	}
	ranks, of, err := s.operands(in.ranks, args[0])
	if err != nil {
		return nil, err
	}
	var keys map[int]operand
	var lives map[int][]viz.Numbered
	if len(args) == 2 {
		if ranks, keys, err = s.operands(ranks, args[1]); err != nil {
			return nil, err
		}
		lives = s.life(of)
	}
	p = viz.PerRank(ranks, func(rank int) viz.Picture {
		t, problem := of[rank].thing(s.run.Rank(rank))
		switch key := keys[rank].object(); {
		case problem != nil:
			err = problem
		case keys == nil:
			return viz.Why(t, in.columns)
		case key == nil || key.Sort != event.Keyval:
			err = fmt.Errorf("%s is not a keyval", args[1])
		default:
			return viz.WhyAttr(t, of[rank].object(), key, lives[rank], in.columns)
		}
		return nil
	})
	return p, err
}

func (s *Session) transfer(in input) (viz.Picture, error) {
	r, from := s.run, s.Now()
	if in.text != "" {
		n, err := strconv.Atoi(in.text)
		if err != nil || n < r.log.oldest() || n > from {
			return nil, fmt.Errorf("transfer takes the number of an event, %d to %d, from `timeline`", r.log.oldest(), from)
		}
		if from = s.delivery(n); from == 0 {
			return nil, fmt.Errorf("event %d has moved no data yet: %s", n, viz.Sentence(r.log.at(n)))
		}
	}
	var last viz.Numbered
	var moves []event.Move
	seen := map[int]bool{}
	// One statement usually moves data on every rank, so its neighbours in the log are drawn with it.
	for e := range r.log.before(from, 1) {
		switch {
		case last.Event != nil && (last.Number-e.Number > 64*r.Ranks || len(moves) > 1<<10):
		case len(e.Moves) == 0 || !in.ranks.Has(e.Rank) && !in.ranks.Has(e.Moves[0].From.Rank) && !in.ranks.Has(e.Moves[0].To.Rank):
			continue
		case last.Event == nil || e.Site == last.Site && e.Kind == last.Kind && e.N == last.N && !seen[e.Rank]:
			if last.Event == nil {
				last = e
			}
			if seen[e.Rank], moves = true, append(moves, e.Moves...); in.text == "" || e.Kind == event.Collected {
				continue
			}
		}
		break
	}
	if last.Event == nil {
		return viz.Text(viz.Dim, "no data has moved yet; `pending` lists the transfers that will"), nil
	}
	slices.SortStableFunc(moves, func(a, b event.Move) int { return a.From.Rank*r.Ranks + a.To.Rank - b.From.Rank*r.Ranks - b.To.Rank })
	return viz.Moves(fmt.Sprintf("%s at %s", last.Call, last.Site.Brief()), moves, in.columns), nil
}

// delivery returns the event at which the data of event n arrived, or 0.
func (s *Session) delivery(n int) int {
	e, last := s.run.log.at(n), 0
	for at := n; at <= s.Now(); at++ {
		switch later := s.run.log.at(at); {
		case e.Kind == event.Collected:
			if later.Kind == e.Kind && later.N == e.N && later.Peer == e.Peer && len(later.Moves) > 0 {
				last = at
			}
		case len(later.Moves) == 0:
		case at == n, e.Kind == event.Sent && later.Kind == event.Received && later.Peer == e.Rank && later.Rank == e.Peer && later.Moves[0].Tag == e.N,
			e.Kind == event.Issued && later.Kind == event.Completed && later.Rank == e.Rank && later.Site == e.Site && later.Peer == e.Peer && later.Text == e.Text:
			return at
		}
	}
	return last
}

// timelineEvents lists what a timeline of some ranks draws, up to event n.
func (s *Session) timelineEvents(ranks event.Ranks, n int) (events []viz.Numbered) {
	ranks = ranks[:min(len(ranks), viz.MaxGroups)]
	for e := range s.run.log.before(n, n-max(1<<16, s.lookBack())) {
		if viz.OnTimeline(e.Event) && ranks.Has(e.Rank) {
			if events = append(events, e); len(events) == 64*len(ranks) {
				break
			}
		}
	}
	slices.Reverse(events)
	return events
}

func (s *Session) timeline(in input) (viz.Picture, error) {
	return viz.Timeline(s.timelineEvents(in.ranks, s.Now()), in.ranks, 0, in.columns), nil
}

func (s *Session) findings(in input) (p viz.Picture, err error) {
	for _, f := range s.run.checker.Findings {
		if s.past.at == 0 || f.Event <= s.past.at {
			p.Join(viz.Finding(f, in.columns).Wrap(in.columns, 2))
			p.Add(viz.Dim.Ofs("  `goto %d` goes there", f.Event))
		}
	}
	if len(p) == 0 {
		return viz.Text(viz.Good, "no findings"), nil
	}
	return p, nil
}

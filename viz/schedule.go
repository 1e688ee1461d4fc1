package viz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file puts events into the columns of a timeline.

// OnTimeline reports whether a timeline draws such an event.
func OnTimeline(e *event.Event) bool {
	switch e.Kind {
	case event.Opened:
		return e.Epoch != event.FenceEpoch
	case event.Found:
		return e.Finding.Severity != event.Note && e.Finding.Kind != errs.Leak
	case event.Closed, event.Fenced, event.Issued, event.Sent, event.Received, event.Collected:
		return true
	}
	return false
}

// mark is an event in its lane.
type mark struct {
	event.Numbered
	column  int
	open    bool // an epoch is open after it
	waited  bool // the rank waited from its last mark to this one
	held    int  // the column until which a send kept its rank waiting
	message int  // counts from 1, for both ends
	sent    *mark
}

func (m *mark) span() Span {
	name, peer := strings.TrimPrefix(m.Call, "MPI_"), ""
	if m.Peer >= 0 {
		peer = fmt.Sprint(m.Peer)
	}
	style, letter := Cyan, ""
	if m.message > 0 {
		style, letter = fill(m.message-1), fmt.Sprintf(" %c", 'a'+(m.message-1)%26)
	}
	switch m.Kind {
	case event.Enter:
		return Warn.Of("waits in " + name)
	case event.Fenced:
		return Blue.Of("┃fence")
	case event.Opened:
		return Blue.Of("┃" + epochWords[m.Epoch].opener + peer)
	case event.Closed:
		return Blue.Of(epochWords[m.Epoch].closer + "┃")
	case event.Issued:
		if m.Transfer.Fetches {
			return Magenta.Of(name + "←" + peer)
		}
		return Magenta.Of(name + "→" + peer)
	case event.Sent:
		return style.Of(name + "→" + peer + letter)
	case event.Received:
		return style.Of(name + "←" + peer + letter)
	case event.Found:
		return Bad.Of("✗" + string(m.Finding.Kind))
	}
	return Green.Of("◆" + name)
}

// track is one rank's marks.
type track struct {
	marks []*mark
	call  event.Numbered // the Enter of the call that it is in, if any
}

func (t *track) last() *mark {
	if len(t.marks) == 0 {
		return &mark{column: -1}
	}
	return t.marks[len(t.marks)-1]
}

type route struct{ from, to, tag int }

// schedule puts each event in the first column that is after what it waited for.
type schedule struct {
	tracks   map[int]*track
	columns  int
	met      map[event.Collective]int
	underWay map[route][]*mark
	closed   mark // the last end of an epoch
	messages int
}

func arrange(events []event.Numbered) *schedule {
	s := &schedule{tracks: map[int]*track{}, met: map[event.Collective]int{}, underWay: map[route][]*mark{}}
	s.closed.column = -1
	for _, e := range events {
		t := s.track(e.Rank)
		switch e.Kind {
		case event.Enter:
			t.call = e
		case event.Leave:
			t.call = event.Numbered{}
		default:
			s.place(t, e)
		}
	}
	return s
}

func (s *schedule) track(rank int) *track {
	if s.tracks[rank] == nil {
		s.tracks[rank] = &track{}
	}
	return s.tracks[rank]
}

func (s *schedule) place(t *track, e event.Numbered) {
	m := &mark{Numbered: e, column: t.last().column + 1, open: t.last().open, waited: t.call.Event != nil}
	switch e.Kind {
	case event.Fenced, event.Collected:
		key := e.Collective()
		if e.Kind == event.Fenced {
			m.open = e.Epoch == event.FenceEpoch
		}
		if _, ok := s.met[key]; !ok {
			s.met[key] = s.columns
		}
		m.column = max(m.column, s.met[key])
	case event.Sent:
		key := route{e.Rank, e.Peer, e.Tag}
		s.messages++
		m.message, s.underWay[key] = s.messages, append(s.underWay[key], m)
	case event.Received:
		s.join(m)
	case event.Opened, event.Found:
		m.column, m.open = max(m.column, s.closed.column+1), m.open || e.Kind == event.Opened
		m.waited = m.waited && e.Kind == event.Opened && s.closed.Number > t.call.Number
	case event.Issued:
		m.open = true
	case event.Closed:
		if e.Epoch == event.PostEpoch {
			m.column = max(m.column, s.closed.column+1)
		}
		m.open = false
		s.closed.Number, s.closed.column = e.Number, max(s.closed.column, m.column)
	}
	t.marks, s.columns = append(t.marks, m), max(s.columns, m.column+1)
}

// join finds the send of a message that has arrived.
func (s *schedule) join(m *mark) {
	key := route{m.Peer, m.Rank, m.Moves[0].Tag}
	if len(s.underWay[key]) == 0 {
		return
	}
	m.sent, s.underWay[key] = s.underWay[key][0], s.underWay[key][1:]
	m.message, m.column = m.sent.message, max(m.column, m.sent.column+1)
	if sender := s.track(m.Peer); sender.call.Event != nil && sender.call.Number < m.sent.Number &&
		sender.last() == m.sent && m.sent.Call == "MPI_Ssend" {
		m.sent.held = m.column
	}
}

// block ends the lanes of the ranks that are waiting now.
func (s *schedule) block(ranks []int, blocked func(rank int) bool) {
	end := s.columns
	for _, rank := range ranks {
		if t := s.track(rank); t.call.Event != nil && blocked(rank) {
			t.marks = append(t.marks, &mark{Numbered: t.call, column: end, waited: true, open: t.last().open})
			s.columns = end + 1
		}
	}
}

// even drops the first columns, in which some lanes only lack what was left out.
func (s *schedule) even() {
	first := 0
	for _, t := range s.tracks {
		if len(t.marks) > 0 {
			first = max(first, t.marks[0].column+1)
		}
	}
	for _, t := range s.tracks {
		t.marks = slices.DeleteFunc(t.marks, func(m *mark) bool { return m.column < min(first, s.columns/2) })
	}
}

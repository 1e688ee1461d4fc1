package viz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
)

// TimelineView says which part of a timeline to draw.
type TimelineView struct {
	Ranks  []int
	Cursor int  // an event to mark and to keep in view; 0 for the end
	Whole  bool // all columns are drawn, in bands
	// Shortened says that earlier events were left out.
	Shortened bool
	// Blocked, if set, reports whether a rank is waiting after the last event.
	Blocked func(rank int) bool
}

// Lanes is the picture of a timeline, and the event at each place of its last band.
type Lanes struct {
	Picture
	starts, events []int
}

// EventAt returns the event that is drawn so far from the left, or 0.
func (l Lanes) EventAt(x int) int {
	if after, _ := slices.BinarySearch(l.starts, x+1); after > 0 {
		return l.events[after-1]
	}
	return 0
}

// column is events that may have happened at the same time.
type column struct {
	marks  map[int]*mark // by lane
	joints map[int]string
	width  int
	last   int // the number of its last event
}

// Timeline draws events in one lane a rank. Beside those OnTimeline it takes Enter and Leave, which show waiting.
func Timeline(events []event.Numbered, v TimelineView, columns int) (l Lanes) {
	const maxBands = 12
	s := arrange(events)
	if v.Blocked != nil {
		s.block(v.Ranks, v.Blocked)
	}
	if len(v.Ranks) > MaxGroups && v.Shortened {
		s.even()
	}
	groups := foldLanes(s, v.Ranks)
	hidden := max(0, len(groups)-MaxGroups)
	groups = groups[:len(groups)-hidden]
	all, labels := columnsOfLanes(s, groups), len("… event")+1
	if !slices.ContainsFunc(all, func(c column) bool { return c.width > 0 }) {
		return Lanes{Picture: Text(Dim, "no epoch, transfer or message yet")}
	}
	for _, g := range groups {
		labels = max(labels, min(width(g.Ranks.Phrase()), 20)+2)
	}
	from, to := nearCursor(all, v.Cursor, columns-labels)
	if v.Whole {
		from, to = 0, fitting(all, 0, columns-labels)
	}
	for band := 1; ; band++ {
		l.band(all, groups, from, to, labels, v.Cursor)
		if !v.Whole || to == len(all) {
			break
		}
		if band == maxBands {
			l.Add(Dim.Ofs("… the rest starts at event %d", all[to].last))
			break
		}
		l.Add()
		from, to = to, fitting(all, to, columns-labels)
	}
	if hidden > 0 {
		l.Add(more(hidden, "lane")...)
	}
	l.Picture = append(l.Cut(columns),
		legendOf(l.Picture, s.messages > 0, len(groups)+hidden < len(v.Ranks), columns)...)
	return l
}

// foldLanes gives each of a few ranks its lane. Many share one if they do the same to the same neighbours.
func foldLanes(s *schedule, ranks []int) []Group[*track] {
	size := ranks[len(ranks)-1] + 1
	return Fold(ranks, func(rank int) (*track, string) {
		t := s.track(rank)
		if len(ranks) <= MaxGroups {
			return t, strconv.Itoa(rank)
		}
		var key []byte
		for _, m := range t.marks {
			peer := m.Peer
			if peer > 0 { // rank 0 is more often everybody's partner than a neighbour
				peer = (peer-rank+size)%size + 1
			}
			key = strconv.AppendInt(append(append(key, byte(m.Kind)), m.Call...), int64(peer), 10)
		}
		return t, string(key)
	})
}

func columnsOfLanes(s *schedule, groups []Group[*track]) []column {
	all, lanes := make([]column, s.columns), map[int]int{}
	for lane, g := range groups {
		lanes[g.Ranks[0]] = lane
	}
	for lane, g := range groups {
		for _, m := range g.Value.marks {
			c := &all[m.column]
			if c.marks == nil {
				c.marks, c.joints = map[int]*mark{}, map[int]string{}
			}
			c.marks[lane], c.last = m, max(c.last, m.Number)
			c.width = max(c.width, width(m.span().Text)+2, len(fmt.Sprint(m.Number))+2)
			if from, shown := lanes[m.Peer]; m.sent != nil && shown && m.sent.column == m.column-1 {
				c.connect(from, lane)
			}
		}
	}
	return all
}

// connect draws a message's line at the column's left edge, unless another's is in the way.
func (c *column) connect(from, to int) {
	top, bottom := min(from, to), max(from, to)
	for lane := top; lane <= bottom; lane++ {
		if c.joints[lane] != "" || from == to {
			return
		}
	}
	for lane := top; lane <= bottom; lane++ {
		c.joints[lane] = "│"
	}
	c.joints[from], c.joints[to] = "╮", "╰"
	if to < from {
		c.joints[from], c.joints[to] = "╯", "╭"
	}
}

// fitting returns the end of the columns from one on that fit some room.
func fitting(all []column, from, room int) (to int) {
	for to = from + 1; to < len(all); to++ {
		room -= all[to-1].width
		if all[to].width > room {
			break
		}
	}
	return to
}

// nearCursor returns the columns that fit some room: the last ones, or those around an event.
func nearCursor(all []column, cursor, room int) (from, to int) {
	from = len(all) - 1
	for i, c := range all {
		for _, m := range c.marks {
			if m.Number == cursor {
				from = i
			}
		}
	}
	to, room = from+1, room-all[from].width
	for grew := true; grew; {
		grew = false
		if from > 0 && all[from-1].width <= room {
			from, room, grew = from-1, room-all[from-1].width, true
		}
		if to < len(all) && all[to].width <= room {
			to, room, grew = to+1, room-all[to].width, true
		}
	}
	return from, to
}

func (l *Lanes) band(all []column, groups []Group[*track], from, to, labels, cursor int) {
	title := "event"
	if from > 0 {
		title = "… event"
	}
	head := Line{Dim.Of(title)}.Fit(labels)
	l.starts, l.events = nil, nil
	for _, c := range all[from:to] {
		if c.width > 0 {
			l.starts, l.events = append(l.starts, head.Width()), append(l.events, c.last)
			head = append(head, Line{Dim.Ofs(" %d", c.last)}.Fit(c.width)...)
		}
	}
	l.Add(head...)
	for lane, g := range groups {
		line := append(Line{Plain.Of(g.Ranks.Phrase())}.Fit(labels-1), spaces(1))
		for i := from; i < to; i++ {
			if all[i].width > 0 {
				line = append(line, cellOfLane(all[i], i, lane, g.Value, cursor)...)
			}
		}
		l.Add(line...)
	}
}

// cellOfLane draws a lane in column number i: its left edge, its mark if it has one, and what the rank does after that.
func cellOfLane(c column, i, lane int, t *track, cursor int) Line {
	// doing is what the rank does just before a column.
	doing := func(column, n int) Span {
		next, _ := slices.BinarySearchFunc(t.marks, column, func(m *mark, at int) int { return m.column - at })
		before := &mark{column: -1}
		if next > 0 {
			before = t.marks[next-1]
		}
		switch {
		case next < len(t.marks) && t.marks[next].waited && t.marks[next].column > before.column+1, before.held > i:
			return Warn.Of(strings.Repeat("░", n))
		case before.open:
			return Blue.Of(strings.Repeat("━", n))
		}
		return Dim.Of(strings.Repeat("┈", n))
	}
	l := Line{doing(i, 1)}
	if joint := c.joints[lane]; joint != "" {
		l[0] = Bold.Of(joint)
	}
	if m := c.marks[lane]; m != nil {
		l = append(l, m.span())
		if m.Number == cursor {
			l[1].Style = Changed
		}
	}
	return append(l, doing(i+1, c.width-l.Width()))
}

// legendOf explains the signs that a timeline uses.
func legendOf(p Picture, messages, folded bool, columns int) Picture {
	text := p.String()
	phrases := []Line{{Dim.Of("time →")}}
	for _, sign := range []struct {
		Span
		meaning string
	}{{Warn.Of("░"), "waits"}, {Blue.Of("━"), "in an epoch"}, {Green.Of("◆"), "collective"}, {Bad.Of("✗"), "finding"}} {
		if strings.Contains(text, sign.Text) {
			phrases = append(phrases, Line{sign.Span, Dim.Of(" " + sign.meaning)})
		}
	}
	if strings.ContainsAny(text, "→←") {
		phrases = append(phrases, Line{Dim.Of("→1 to rank 1, ←1 from it")})
	}
	if strings.Contains(text, "lock!") {
		phrases = append(phrases, Line{Dim.Of("lock!1 exclusive lock on rank 1")})
	}
	if messages {
		phrases = append(phrases, Line{Dim.Of("a message's two ends share a letter")})
	}
	if folded {
		phrases = append(phrases, Line{Dim.Of("a shared lane is that of its first rank")})
	}
	return flow(columns, phrases...)
}

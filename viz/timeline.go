package viz

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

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

// mark is an event in its lane, and whether an epoch is open after it.
type mark struct {
	Span
	n    int
	open bool
}

func markOf(e *event.Event, open bool) mark {
	name := strings.TrimPrefix(e.Call, "MPI_")
	peer := ""
	if e.Peer >= 0 {
		peer = fmt.Sprint(e.Peer)
	}
	switch e.Kind {
	case event.Fenced:
		return mark{Span: Blue.Of("┃fence"), open: e.Epoch == event.FenceEpoch}
	case event.Opened:
		return mark{Span: Blue.Of("┃" + epochWords[e.Epoch].opener + peer), open: true}
	case event.Closed:
		return mark{Span: Blue.Of(epochWords[e.Epoch].closer + "┃")}
	case event.Issued:
		arrow := "→"
		if e.Transfer.Fetches {
			arrow = "←"
		}
		return mark{Span: Magenta.Of(name + arrow + peer), open: true}
	case event.Sent:
		return mark{Span: Cyan.Of(name + "→" + peer), open: open}
	case event.Received:
		return mark{Span: Cyan.Of(name + "←" + peer), open: open}
	case event.Found:
		return mark{Span: Bad.Of("✗" + string(e.Finding.Kind)), open: open}
	}
	return mark{Span: Green.Of("◆" + name), open: open}
}

// column is events that may have happened at the same time.
type column struct {
	marks map[int]mark // by rank
	width int
	last  int // the number of its last event
}

// arrange puts each event in the first column that is after what it waited for.
func arrange(events []event.Numbered) (all []*column) {
	type collective struct {
		kind    event.Kind
		name    string
		context int
		n       int
	}
	next, open, met := map[int]int{}, map[int]bool{}, map[collective]int{}
	closed := 0
	for _, e := range events {
		at := next[e.Rank]
		switch e.Kind {
		case event.Fenced, event.Collected:
			key := collective{e.Kind, e.Object.String(), e.Context, e.Sequence}
			if _, ok := met[key]; !ok {
				met[key] = len(all)
			}
			at = max(at, met[key])
		case event.Received:
			at = max(at, next[e.Peer])
		case event.Opened, event.Found:
			at = max(at, closed)
		case event.Closed:
			if e.Epoch == event.PostEpoch {
				at = max(at, closed)
			}
			closed = max(closed, at+1)
		}
		if at == len(all) {
			all = append(all, &column{marks: map[int]mark{}})
		}
		m, c := markOf(e.Event, open[e.Rank]), all[at]
		m.n, c.last = e.Number, e.Number
		c.marks[e.Rank], c.width = m, max(c.width, width(m.Text)+2, len(fmt.Sprint(e.Number))+1)
		next[e.Rank], open[e.Rank] = at+1, m.open
	}
	return all
}

// Timeline draws events in one lane a rank: the last that fit, or those around the one numbered cursor.
func Timeline(events []event.Numbered, ranks []int, cursor, columns int) (p Picture) {
	all := arrange(events)
	if len(all) == 0 {
		return Text(Dim, "no epoch, transfer or message yet")
	}
	hidden := max(0, len(ranks)-MaxGroups)
	ranks = ranks[:len(ranks)-hidden]
	labels := len(fmt.Sprint("rank ", ranks[len(ranks)-1])) + 2
	from, to := len(all)-1, len(all)
	for i, c := range all {
		for _, m := range c.marks {
			if m.n == cursor {
				from, to = i, i+1
			}
		}
	}
	for used, grew := labels+all[from].width, true; grew; {
		grew = false
		if from > 0 && used+all[from-1].width <= columns {
			from, used, grew = from-1, used+all[from-1].width, true
		}
		if to < len(all) && used+all[to].width <= columns {
			to, used, grew = to+1, used+all[to].width, true
		}
	}
	title := "event"
	if from > 0 {
		title = "… event"
	}
	head := Line{Dim.Of(title)}.Fit(labels)
	for _, c := range all[from:to] {
		head = append(head, Line{Dim.Ofs("%d", c.last)}.Fit(c.width)...)
	}
	p.Add(head...)
	for _, rank := range ranks {
		p.Add(append(Line{Plain.Ofs("rank %d", rank)}.Fit(labels), lane(all[:to], from, rank, cursor)...)...)
	}
	if hidden > 0 {
		p.Add(more(hidden, "rank")...)
	}
	return p.Cut(columns)
}

func lane(all []*column, from, rank, cursor int) (l Line) {
	open := false
	for i, c := range all {
		m, marked := c.marks[rank]
		if marked {
			open = m.open
		}
		if marked && m.n == cursor {
			m.Style = Changed
		}
		fill := Dim.Of(strings.Repeat("┈", c.width-width(m.Text)))
		if open {
			fill = Blue.Of(strings.Repeat("━", c.width-width(m.Text)))
		}
		if i >= from {
			l = append(l, m.Span, fill)
		}
	}
	return l
}

package repl

import (
	"errors"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// A compiled program may do anything, so it is never run again unasked. Instead
// its pictures are recorded at every stop, and going back shows those.

type past struct {
	stops []snapshot
	at    int // the event that the user is looking at; 0 for the present
}

type snapshot struct {
	event    int
	halted   bool // by a breakpoint or an error
	where    viz.Picture
	pictures map[string]viz.Picture // by command line
}

const (
	maxSnapshots = 2000
	maxRecorded  = 24 // objects in one
)

// fromLog lists the Look commands that read only events, and so work at any moment.
var fromLog = []string{"history", "timeline", "transfer", "findings"}

// remember records the present stop of a compiled program.
func (s *Session) remember() {
	if s.run.job == nil {
		return
	}
	lines := []string{"attrs", "keyvals", "objects", "ranks", "epochs", "pending", "where", "list"}
	objects := s.run.Rank(s.focus[0]).Objects()
	for _, o := range objects[max(0, len(objects)-maxRecorded):] {
		lines = append(lines, "show "+o.String(), "why "+o.String(), "attrs "+o.String())
	}
	stop := snapshot{event: s.run.log.len, where: s.positions(true), pictures: map[string]viz.Picture{}}
	stop.halted = slices.ContainsFunc(s.run.ranks, func(own rankRun) bool { return own.reason != "" })
	for _, line := range lines {
		if p, err := s.Draw(line, s.Screen.Width()); err == nil {
			stop.pictures[line] = p
		}
	}
	if s.past.stops = append(s.past.stops, stop); len(s.past.stops) > maxSnapshots {
		s.past.stops = s.past.stops[1:]
	}
}

// shown returns the index of the last stop that is not after the user's moment.
func (p *past) shown() int {
	if p.at == 0 {
		return len(p.stops) - 1
	}
	i, _ := slices.BinarySearchFunc(p.stops, p.at+1, func(s snapshot, n int) int { return s.event - n })
	return max(0, i-1)
}

// recall answers a command from the record, if the user is in the past and the command reads the world.
func (p *past) recall(c *Command, in input) (viz.Picture, bool) {
	if p.at == 0 || slices.Contains(fromLog, c.Name) || c.Group != look && c.Name != "where" && c.Name != "list" {
		return nil, false
	}
	if picture, ok := p.stops[p.shown()].pictures[strings.TrimSpace(c.Name+" "+in.text)]; ok {
		return picture, true
	}
	return viz.Text(viz.Warn, "that was not recorded at this stop; `goto end` returns to the present"), true
}

func (s *Session) pastGoto(n int) error {
	if s.past.at = n; n >= s.run.log.len {
		s.past.at = 0
	}
	stop := s.past.stops[s.past.shown()]
	p := viz.Picture{{viz.Blue.Ofs("event %d of %d", n, s.run.log.len)}}
	if n != stop.event && n >= s.run.log.oldest() {
		e := s.run.log.at(n)
		p.Join(s.run.tagged(event.Ranks{e.Rank}, viz.Text(viz.Bold, viz.Sentence(e)+", at "+e.Site.Brief())))
		p.Add(viz.Dim.Ofs("the pictures are those recorded at the last stop before it, event %d", stop.event))
	} else {
		p.Join(stop.where)
	}
	s.Screen.Draw(p.Wrap(s.Screen.Width(), 2))
	return nil
}

func (s *Session) pastBack(toBreakpoint bool) error {
	for i := s.past.shown(); i >= 0; i-- {
		if stop := s.past.stops[i]; stop.event < s.Now() && (!toBreakpoint || stop.halted || i == 0) {
			return s.pastGoto(max(1, stop.event))
		}
	}
	return errors.New("this is the beginning of the record")
}

func (s *Session) pastForward(how move) error {
	for _, stop := range s.past.stops[s.past.shown():] {
		if stop.event > s.past.at && (how != proceed || stop.halted) {
			return s.pastGoto(stop.event)
		}
	}
	return s.pastGoto(s.run.log.len)
}

package tui

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// This file gives each pane its picture, and the room that the picture needs.

// The panes, in the order of Tab.
const (
	sourcePane = iota
	variablesPane
	stackPane
	ranksPane
	inspectorPane
	findingsPane
	outputPane
	timelinePane
	paneCount
)

const (
	border = 2 // lines or columns, of both sides
	// From this width on, the inspector stands beside the source.
	wide = 130
	// unbounded is a width at which nothing is cut.
	unbounded = 1 << 10
)

// query asks about the ranks in focus, for a picture of some width.
func (m *model) query(columns int) look.Query {
	q := m.session.Query()
	q.Columns = columns
	return q
}

// layOut asks the session for every pane's picture, and places the panes.
func (m *model) layOut() {
	width, height := max(m.width, 40), max(m.height-1, 12)
	for i := range m.panes {
		m.panes[i].height = 0
	}
	if m.zoomed {
		p := &m.panes[m.focus]
		p.x, p.y, p.width, p.height = 0, 0, width, height
		m.fill(m.focus)
		return
	}
	_, source := look.Listing(m.query(unbounded), 0, height, 0)
	left := max(width/3, min(widestText(source)+border+1, width-max(24, width/4)))
	side, below := []int{variablesPane, stackPane, ranksPane},
		[]int{inspectorPane, findingsPane, outputPane, timelinePane}
	if width >= wide && width-left >= 60 {
		side, below = append(side, inspectorPane), below[1:]
	}
	side, below = m.filled(side, left, width-left), m.filled(below, 0, width)
	top := max(height/2, height-m.wanted(below))
	below = m.foremost(below, height-top)
	top = max(top, height-m.wanted(below))
	m.stack(side, 0, top)
	m.stack(below, top, height-top)
	p := &m.panes[sourcePane]
	p.x, p.y, p.width, p.height = 0, 0, left, top
	m.fill(sourcePane)
	if m.panes[m.focus].height == 0 {
		m.focus = sourcePane
	}
}

// foremost leaves out the panes that matter least, until the others can be read. Tab brings them back.
func (m *model) foremost(some []int, room int) (kept []int) {
	const readable = 4 + border
	order := []int{m.focus, timelinePane, inspectorPane, findingsPane, outputPane}
	if m.spoke && m.cursor == 0 {
		order = []int{m.focus, outputPane, findingsPane, timelinePane, inspectorPane}
	}
	for _, i := range order {
		need := min(m.need(i), readable)
		if slices.Contains(some, i) && !slices.Contains(kept, i) && need <= room {
			kept, room = append(kept, i), room-need
		}
	}
	slices.Sort(kept)
	return kept
}

// widestText is the width of a listing without its bar.
func widestText(p viz.Picture) int { return viz.Text(viz.Plain, p.String()).Width() }

// filled gives some panes a width and their pictures, and returns those that have something to show.
func (m *model) filled(some []int, x, width int) []int {
	return slices.DeleteFunc(some, func(i int) bool {
		m.panes[i].x, m.panes[i].width = x, width
		m.fill(i)
		return len(m.panes[i].picture) == 0 && i >= inspectorPane
	})
}

// need is the height that a pane asks for. The output's earlier lines are only scrolled to.
func (m *model) need(which int) int {
	if which == outputPane {
		return min(len(m.output), max(len(m.screen.Picture), 6)) + border
	}
	return len(m.panes[which].picture) + border
}

func (m *model) wanted(some []int) (lines int) {
	for _, i := range some {
		lines += m.need(i)
	}
	return lines
}

// stack sets panes one above the other. Each gets a line in turn until it has all that it needs.
func (m *model) stack(some []int, y, height int) {
	some = some[:min(len(some), height/(border+1))]
	for _, i := range some {
		m.panes[i].height, height = border+1, height-border-1
	}
	for grew := true; grew; {
		grew = false
		for _, i := range some {
			if p := &m.panes[i]; height > 0 && p.height < m.need(i) {
				p.height, height, grew = p.height+1, height-1, true
			}
		}
	}
	for _, i := range some {
		p := &m.panes[i]
		if i == inspectorPane || !slices.Contains(some, inspectorPane) { // what is left over
			p.height, height = p.height+height, 0
		}
		p.y = y
		y += p.height
	}
}

// fill draws a pane's picture for its width.
func (m *model) fill(which int) {
	s, d, p := m.session, m.session.Debugger, &m.panes[which]
	q := m.query(p.width - border)
	p.picture, p.choices, p.tabs = nil, nil, nil
	switch which {
	case sourcePane:
		file, listing := look.Listing(q, 0, p.height-border, m.sourceShift)
		p.title, p.picture = filepath.Base(file), listing
	case variablesPane:
		var names []string
		names, p.picture = look.Changes(d, d.Focus[0], m.before)
		p.title = fmt.Sprint("variables, rank ", d.Focus[0])
		for _, name := range names {
			p.choose(func() { m.inspector = inspector{tab: layoutTab, pinned: name} })
		}
	case stackPane:
		p.title, p.picture = fmt.Sprint("stack, rank ", d.Focus[0]), look.Stack(q, d.Focus[0])
		for level := range p.picture {
			p.choose(func() { d.Frame, m.sourceShift = level, 0 })
		}
	case ranksPane:
		p.title = "ranks"
		for _, g := range doings(d) {
			p.picture.Add(g.Value...)
			p.choose(func() { d.SetFocus(nextFocus(d.Focus, g.Ranks)) })
		}
	case inspectorPane:
		p.title, p.picture = m.inspector.draw(q, m.at())
		p.tabs = m.inspector.tabs()
	case findingsPane:
		p.title = "findings"
		for _, f := range d.Findings() {
			p.picture.Add(viz.Headline(f)...)
			p.choices = append(p.choices, choice{work: func() error { return s.Goto(f.Event) }})
		}
	case outputPane:
		p.title, p.picture = "output", m.output
	case timelinePane:
		m.lanes = look.TimelineAround(q, m.at())
		p.title = fmt.Sprintf("timeline: event %d of %d, %s", m.at(), d.Last(), d.Focus.Phrase())
		p.picture = m.lanes.Picture
	}
}

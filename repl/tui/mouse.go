package tui

import tea "charm.land/bubbletea/v2"

func (m *model) paneAt(x, y int) (which int, found bool) {
	for i := range m.panes {
		if m.panes[i].has(x, y) {
			return i, true
		}
	}
	return 0, false
}

func (m *model) wheel(msg tea.MouseWheelMsg) {
	by := map[tea.MouseButton]int{tea.MouseWheelUp: -2, tea.MouseWheelDown: 2}[msg.Button]
	switch which, found := m.paneAt(msg.X, msg.Y); {
	case m.overlay != nil:
		m.overlay.scroll += by
	case found && which == sourcePane:
		m.sourceShift += by
	case found:
		m.panes[which].scroll += by
	}
}

// click gives a pane the focus, and chooses the line, tab or event that is there.
func (m *model) click(msg tea.MouseClickMsg) tea.Cmd {
	which, found := m.paneAt(msg.X, msg.Y)
	if !found || m.busy || m.overlay != nil || msg.Button != tea.MouseLeft {
		return nil
	}
	p := &m.panes[which]
	m.focus = which
	x, y := msg.X-p.x-1, msg.Y-p.y-1
	switch line := y + p.scroll; {
	case y < 0:
		x -= 2 // the rule before the tabs
		for i := range p.tabs {
			if x >= p.tabs[:i].Width() && x < p.tabs[:i+1].Width() {
				m.inspector.tab = tab(i)
			}
		}
	case y >= p.height-border:
	case which == timelinePane && m.lanes.EventAt(x) > 0:
		return m.do(func() error { return m.session.Goto(m.lanes.EventAt(x)) })
	case line < len(p.choices):
		p.chosen = line
		return m.take(p.choices[line])
	}
	return nil
}

func (m *model) take(c choice) tea.Cmd {
	if c.work != nil {
		return m.do(c.work)
	}
	c.view()
	return nil
}

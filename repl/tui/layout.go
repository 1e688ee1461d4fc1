package tui

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mpish/mpish/repl/look"

	tea "charm.land/bubbletea/v2"

	"github.com/mpish/mpish/viz"
)

// pane is a titled part of the screen. Its height does not count the title.
type pane struct {
	key, title          string
	x, y, width, height int
	picture             viz.Picture
}

const (
	sourceTitle   = "source"
	outputTitle   = "output"
	timelineTitle = "timeline"
	overlayKey    = "overlay"

	// From this width on, the inspector stands beside the source.
	wide = 130
)

func (m *model) pane(key string) *pane {
	for _, p := range m.panes {
		if p.key == key {
			return p
		}
	}
	return &pane{width: 80}
}

// query asks about the ranks in focus, for a picture of some width.
func (m *model) query(columns int) look.Query {
	q := m.session.Query()
	q.Columns = columns
	return q
}

// stack sets panes one above the other. Those with a height of 0 share the rest.
func (m *model) stack(x, y, width, height int, panes ...*pane) {
	sharing := 0
	for _, p := range panes {
		height -= p.height + 1
		if p.height == 0 {
			sharing++
		}
	}
	for _, p := range panes {
		if p.height == 0 {
			p.height = max(0, (height+sharing-1)/sharing)
			height, sharing = height-p.height, sharing-1
		}
		if p.title == "" {
			p.title = p.key
		}
		p.x, p.y, p.width = x, y, width
		y += p.height + 1
	}
	m.panes = append(m.panes, panes...)
}

// layOut asks the session for every pane's picture.
func (m *model) layOut() {
	d, width, height := m.session.Debugger, max(m.width, 20), max(m.height-1, 12)
	source, inspector := &pane{key: sourceTitle}, &pane{key: "inspector"}
	ranks, stack := &pane{key: "ranks"}, &pane{key: "stack"}
	output, findings := &pane{key: outputTitle, picture: m.output}, &pane{key: "findings"}
	timeline := &pane{key: timelineTitle, picture: look.TimelineAround(m.query(width), m.at())}
	timeline.height = min(len(timeline.picture), max(3, height/5+1))
	m.panes = nil
	upper := height - timeline.height - 1
	if width >= wide {
		left := width * 2 / 5
		output.height, ranks.height, stack.height, findings.height = upper/3, max(2, upper/9), max(3, upper/7),
			max(2, upper/9)
		m.stack(0, 0, left, upper, source, output)
		m.stack(left+2, 0, width-left-2, upper, ranks, stack, inspector, findings)
	} else {
		left, top := width*11/20, upper*2/5+1
		ranks.height, output.height = max(1, (top-2)*2/5), max(2, upper/6)
		m.stack(0, 0, left, top, source)
		m.stack(left+2, 0, width-left-2, top, ranks, stack)
		m.stack(0, top, width, upper-top, inspector, output)
	}
	m.stack(0, upper, width, timeline.height+1, timeline)
	source.title, source.picture = look.Listing(m.query(source.width), 0, source.height, m.scrolls[sourceTitle])
	source.title = filepath.Base(source.title)
	inspector.title, inspector.picture = inspect(m.query(inspector.width), m.at())
	ranks.picture = doings(d, ranks.width)
	lead := m.query(2 * stack.width)
	lead.Ranks = d.Focus[:1]
	stack.title, stack.picture = fmt.Sprint("stack of rank ", d.Focus[0]), drawn(look.Where(lead))
	for _, f := range d.Findings() {
		findings.picture.Add(viz.Headline(f)...)
	}
	if n := len(findings.picture); n > 0 && width < wide {
		output.title = fmt.Sprintf("output; findings: %d (F)", n)
	}
	timeline.title = fmt.Sprintf("timeline: event %d of %d, focus on %s", m.at(), d.Last(), d.Focus.Phrase())
}

// lines returns a pane with its title, each line exactly as wide as the pane.
func (m *model) lines(p *pane) viz.Picture {
	scroll := 0
	if p.key != sourceTitle {
		scroll = max(0, min(m.scrolls[p.key], len(p.picture)-p.height))
		m.scrolls[p.key] = scroll
	}
	title := viz.Line{viz.Dim.Of("─ "), viz.Bold.Of(p.title), viz.Dim.Of(" ")}
	if hidden := len(p.picture) - scroll - p.height; hidden > 0 {
		title = append(title, viz.Dim.Ofs("↓ %d more ", hidden))
	}
	out := viz.Picture{append(title, viz.Dim.Of(strings.Repeat("─", max(0, p.width-title.Width())))).Cut(p.width)}
	for i := scroll; i < scroll+p.height; i++ {
		var line viz.Line
		if i < len(p.picture) {
			line = p.picture[i]
		}
		out = append(out, line.Fit(p.width))
	}
	return out
}

func (m *model) View() tea.View {
	rows := make(viz.Picture, max(0, m.height-1))
	panes := m.panes
	if o := m.overlay; o != nil {
		o.key, o.width, o.height = overlayKey, m.width, len(rows)-1
		panes = []*pane{o}
	}
	for _, p := range panes {
		for i, line := range m.lines(p) {
			if y := p.y + i; y < len(rows) {
				rows[y] = append(rows[y].Fit(p.x), line...).Cut(m.width)
			}
		}
	}
	footer := viz.Line{viz.Dim.Of("s step  n next  f finish  c continue  b back  ←→ timeline  : command  ? help  q")}
	if progress := m.screen.progress.Load(); m.busy && progress != nil && *progress != "" {
		footer = viz.Line{viz.Warn.Of(*progress + "; Ctrl-C stops")}
	}
	if !m.input.Focused() {
		rows.Add(footer.Cut(m.width)...)
	}
	text := rows.String()
	if m.colour {
		text = rows.ANSI()
	}
	if m.input.Focused() {
		m.input.SetWidth(max(1, m.width-len(m.input.Prompt)-1))
		text += m.input.View()
	}
	v := tea.NewView(strings.TrimSuffix(text, "\n"))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

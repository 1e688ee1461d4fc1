package tui

import (
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/mpish/mpish/viz"
)

// pane is a part of the screen. Its measures count its border, and it is hidden if it has no height.
type pane struct {
	title               string
	tabs                viz.Line
	x, y, width, height int
	picture             viz.Picture
	choices             []choice // one for each line, if those can be chosen
	scroll, chosen      int
}

// choice is what choosing a line does: it changes the view, or it works on the session.
type choice struct {
	view func()
	work func() error
}

func (p *pane) choose(view func()) { p.choices = append(p.choices, choice{view: view}) }

func (p *pane) has(x, y int) bool { return x >= p.x && x < p.x+p.width && y >= p.y && y < p.y+p.height }

// move moves the chosen line if there is one, and otherwise scrolls.
func (p *pane) move(by int) {
	if len(p.choices) == 0 {
		p.scroll += by
		return
	}
	p.chosen = max(0, min(p.chosen+by, len(p.choices)-1))
	p.scroll = max(min(p.scroll, p.chosen), p.chosen-(p.height-border)+1)
}

func (m *model) render(p viz.Picture) string {
	text := p.String()
	if m.colour {
		text = p.ANSI()
	}
	return strings.TrimSuffix(text, "\n")
}

// draw returns a pane in its border.
func (m *model) draw(p *pane, focused bool) string {
	width, height := p.width-border, p.height-border
	p.scroll = max(0, min(p.scroll, len(p.picture)-height))
	visible := p.picture[p.scroll:min(len(p.picture), p.scroll+height)].Cut(width)
	if at := p.chosen - p.scroll; focused && p.chosen < len(p.choices) && at >= 0 && at < len(visible) {
		visible[at] = append(viz.Line{viz.Plain.Of("›")}, visible[at]...).Fit(width).In(viz.Bar)
	}
	content := viewport.New(viewport.WithWidth(width), viewport.WithHeight(height))
	content.SetContent(m.render(visible))

	edges, style := lipgloss.RoundedBorder(), viz.Dim
	if focused {
		edges, style = lipgloss.ThickBorder(), viz.Blue
	}
	top := viz.Line{style.Of(edges.TopLeft + edges.Top + " "), viz.Bold.Of(p.title + " ")}
	if p.tabs != nil {
		top = append(append(viz.Line{top[0]}, p.tabs...), style.Of(strings.Repeat(edges.Top, 3)), top[1])
	}
	bottom := viz.Line{style.Of(edges.BottomLeft + edges.Bottom)}
	if hidden := len(p.picture) - p.scroll - height; hidden > 0 {
		bottom = append(bottom, viz.Dim.Ofs(" ↓ %d more ", hidden))
	}
	rule := func(l viz.Line, corner string) string {
		l = l.Cut(p.width - 1)
		return m.render(viz.Picture{append(l, style.Of(strings.Repeat(edges.Top, p.width-1-l.Width())+corner))})
	}
	side := strings.Repeat("\n"+m.render(viz.Text(style, edges.Left)), height)[1:]
	return lipgloss.JoinVertical(lipgloss.Left, rule(top, edges.TopRight),
		lipgloss.JoinHorizontal(lipgloss.Top, side, content.View(), side), rule(bottom, edges.BottomRight))
}

func (m *model) View() tea.View {
	var layers []*lipgloss.Layer
	if o := m.overlay; o != nil {
		o.width, o.height = max(m.width, 40), max(m.height-1, 12)
		layers = append(layers, lipgloss.NewLayer(m.draw(o, true)))
	}
	for i := range m.panes {
		if p := &m.panes[i]; p.height > 0 && m.overlay == nil {
			layers = append(layers, lipgloss.NewLayer(m.draw(p, i == m.focus)).X(p.x).Y(p.y))
		}
	}
	v := tea.NewView(lipgloss.NewCompositor(layers...).Render() + "\n" + m.footer())
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

func (m *model) footer() string {
	if m.input.Focused() {
		m.input.SetWidth(max(1, m.width-len(m.input.Prompt)-1))
		return m.input.View()
	}
	var line viz.Line
	for _, hint := range []string{
		"s step", "n next", "c continue", "b back", "Tab pane", "+ zoom", ": command", "? help", "q quit",
	} {
		key, meaning, _ := strings.Cut(hint, " ")
		line = append(line, viz.Cyan.Of(key), viz.Dim.Of(" "+meaning+" "))
	}
	if progress := m.screen.progress.Load(); m.busy && progress != nil && *progress != "" {
		line = viz.Line{viz.Warn.Of(*progress + "; Ctrl-C stops")}
	}
	return m.render(viz.Picture{line}.Cut(m.width))
}

// Package tui is the full-screen front of a session.
package tui

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

// binding is a key that runs a command.
type binding struct{ key, command, help string }

var bindings = []binding{
	{"s", "step", "step: into functions, callbacks and transfers"},
	{"n", "next", "next statement, over calls"},
	{"f", "finish", "finish this function, callback or call"},
	{"c", "continue", "continue to a breakpoint, an error or the end"},
	{"b", "back", "back one step"},
	{"r", "rewind", "rewind to the previous breakpoint"},
	{"z", "undo", "undo the last statement"},
	{"R", "restart", "restart, with the file as it is now"},
	{"u", "up", "up the stack"},
	{"d", "down", "down the stack"},
}

var otherKeys = []binding{
	{key: "space", help: "set a breakpoint on this line"},
	{key: "← →", help: "move along the timeline; Enter goes there"},
	{key: "[ ] a", help: "focus on the previous rank, the next, or all"},
	{key: "↑ ↓", help: "scroll the source; the mouse wheel scrolls any pane"},
	{key: "i F", help: "the inspector, or the findings, on the whole screen"},
	{key: ":", help: "type a command or statement"},
	{key: "q", help: "back to the prompt"},
}

// screen keeps what a command shows.
type screen struct {
	repl.Capture
	progress atomic.Pointer[string]
}

// maxOutput is the most lines of one command's output that are sure to be kept.
const maxOutput = 10000

func (s *screen) Draw(p viz.Picture) {
	if s.Capture.Draw(p); len(s.Picture) > 2*maxOutput {
		s.Picture = append(viz.Text(viz.Dim, "… earlier lines are not kept"), s.Picture[len(s.Picture)-maxOutput:]...)
	}
}

func (s *screen) Progress(text string) { s.progress.Store(&text) }

type model struct {
	session       *repl.Session
	screen        *screen
	colour        bool
	width, height int

	panes   []*pane
	scrolls map[string]int
	output  viz.Picture
	overlay *pane // covers the others
	cursor  int   // an event on the timeline; 0 for the present
	input   textinput.Model
	reader  repl.Reader
	// While a command runs, only its goroutine may touch the session.
	busy          bool
	typed, failed bool // long output covers the screen if it was asked for, or is the first error
	queued        []tea.KeyPressMsg
}

type (
	finished struct{}
	tick     struct{}
)

// Run shows a session full screen, until the user goes back to the prompt.
func Run(s *repl.Session) error {
	m := newModel(s)
	defer func(before repl.Screen) { s.Screen = before }(s.Screen)
	s.Screen = m.screen
	_, err := tea.NewProgram(m, tea.WithoutSignalHandler()).Run()
	return err
}

func newModel(s *repl.Session) *model {
	m := &model{session: s, screen: &screen{}, colour: repl.NewConsole(os.Stdout).Colour, scrolls: map[string]int{}, input: textinput.New()}
	m.input.SetStyles(textinput.Styles{})
	return m
}

func (m *model) Init() tea.Cmd { return nil }

func later() tea.Cmd {
	return tea.Tick(200*time.Millisecond, func(time.Time) tea.Msg { return tick{} })
}

// run starts some commands.
func (m *model) run(lines ...string) tea.Cmd {
	m.busy, m.cursor, m.screen.Picture, m.screen.Columns = true, 0, nil, m.pane(outputTitle).width
	m.screen.Progress("")
	return tea.Batch(later(), func() tea.Msg {
		for _, line := range lines {
			m.session.Execute(line)
		}
		return finished{}
	})
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tick:
		if m.busy {
			cmd = later()
		}
		return m, cmd
	case finished:
		cmd = m.finish()
	case tea.MouseWheelMsg:
		m.wheel(msg)
	case tea.PasteMsg:
		m.input, cmd = m.input.Update(msg)
	case tea.KeyPressMsg:
		cmd = m.key(msg)
	default:
		return m, nil
	}
	if !m.busy {
		m.layOut()
	}
	return m, cmd
}

func (m *model) finish() (cmd tea.Cmd) {
	m.busy, m.output, m.scrolls = false, m.screen.Picture, map[string]int{}
	if m.session.FullScreen = false; m.session.Quit {
		return tea.Quit
	}
	if m.layOut(); len(m.output) > m.pane(outputTitle).height+2 && (m.typed || m.session.Failed() != m.failed && m.width < wide) {
		m.cover(outputTitle, m.output)
	}
	m.typed, m.failed = false, m.session.Failed()
	for len(m.queued) > 0 && !m.busy && cmd == nil {
		key := m.queued[0]
		m.queued = m.queued[1:]
		cmd = m.key(key)
	}
	return cmd
}

func (m *model) cover(title string, p viz.Picture) {
	m.overlay, m.scrolls[overlayKey] = &pane{title: title + " (Esc closes)", picture: p}, 0
}

func (m *model) wheel(msg tea.MouseWheelMsg) {
	by := map[tea.MouseButton]int{tea.MouseWheelUp: -2, tea.MouseWheelDown: 2}[msg.Button]
	if m.overlay != nil {
		m.scrolls[overlayKey] += by
		return
	}
	for _, p := range m.panes {
		if msg.X < p.x || msg.X > p.x+p.width || msg.Y < p.y || msg.Y > p.y+p.height {
			continue
		}
		if p.key == timelineTitle && !m.busy {
			m.scrub(by / 2)
		} else {
			m.scrolls[p.key] += by
		}
	}
}

func (m *model) at() int {
	if m.cursor == 0 {
		return m.session.Now()
	}
	return m.cursor
}

func (m *model) scrub(direction int) {
	was := m.at()
	if m.cursor = m.session.Scrub(was, direction); m.cursor == was && direction > 0 {
		m.cursor = 0
	}
}

func (m *model) key(msg tea.KeyPressMsg) tea.Cmd {
	key, s := msg.String(), m.session
	switch {
	case m.busy && key == "ctrl+c":
		s.Interrupt.Store(true)
		m.queued = nil
		return nil
	case m.busy:
		m.queued = append(m.queued, msg)
		return nil
	case m.input.Focused():
		return m.edit(msg)
	}
	if by, scrolls := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -10, "pgdown": 10}[key]; scrolls {
		m.scrolls[map[bool]string{true: overlayKey, false: sourceTitle}[m.overlay != nil]] += by
		return nil
	}
	covered := m.overlay != nil
	m.overlay = nil
	for _, b := range bindings {
		if b.key == key {
			return m.run(":" + b.command)
		}
	}
	if covered && key != ":" && key != "ctrl+c" {
		return nil
	}
	return m.otherKey(key)
}

func (m *model) otherKey(key string) tea.Cmd {
	s := m.session
	switch key {
	case "q", "ctrl+c", "ctrl+d":
		return tea.Quit
	case ":":
		m.input.Prompt = s.Prompt()
		return m.input.Focus()
	case "left", "right":
		m.scrub(map[string]int{"left": -1, "right": 1}[key])
	case "esc":
		m.cursor = 0
	case "enter":
		if m.cursor != 0 {
			return m.run(fmt.Sprint(":goto ", m.cursor))
		}
	case "space":
		return m.run(":break " + s.Here())
	case "a":
		return m.run(":focus all")
	case "[", "]":
		rank := s.Focus()[0] + map[string]int{"[": s.Size() - 1, "]": 1}[key]
		if len(s.Focus()) > 1 {
			rank = s.Focus()[0]
		}
		return m.run(fmt.Sprint(":focus ", rank%s.Size()))
	case "i":
		m.cover(s.Inspect(m.at(), m.width))
	case "F":
		m.cover("findings", m.draw("findings", m.width))
	case "?":
		var rows [][]viz.Span
		for _, b := range append(bindings, otherKeys...) {
			rows = append(rows, []viz.Span{viz.Bold.Of(" " + b.key), viz.Plain.Of(b.help)})
		}
		m.cover("keys", viz.Table(m.width, rows))
	}
	return nil
}

func (m *model) edit(msg tea.KeyPressMsg) (cmd tea.Cmd) {
	switch msg.String() {
	case "esc", "ctrl+c":
		m.reader = repl.Reader{}
		m.input.Reset()
		m.input.Blur()
	case "tab":
		line := m.input.Value()
		if suggestions, _ := m.session.Complete(line); len(suggestions) > 0 {
			m.input.SetValue(line[:strings.LastIndexAny(line, " ([,=+*@:")+1] + suggestions[0].Text)
			m.input.CursorEnd()
		}
	case "enter":
		var lines []string
		for _, c := range m.reader.Feed(m.input.Value(), true) {
			lines = append(lines, c.Text)
		}
		if m.input.Reset(); m.reader.Pending() {
			m.input.Prompt = "  ...> "
		} else {
			m.input.Blur()
		}
		if m.typed = true; len(lines) > 0 {
			return m.run(lines...)
		}
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return cmd
}

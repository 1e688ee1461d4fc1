// Package tui is the full-screen front of a session.
package tui

import (
	"os"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/textinput"

	"github.com/mpish/mpish/repl/look"

	tea "charm.land/bubbletea/v2"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

// screen keeps what a command shows.
type screen struct {
	repl.Capture
	progress atomic.Pointer[string]
}

// maxOutput is the most lines of one command's output that are sure to be kept.
const maxOutput = 10000

func (s *screen) Progress(text string) { s.progress.Store(&text) }

type model struct {
	session       *repl.Session
	screen        *screen
	colour        bool
	width, height int

	panes       [paneCount]pane
	focus       int
	zoomed      bool // the pane in focus has the whole screen
	sourceShift int  // lines from where the ranks stand
	inspector   inspector
	lanes       viz.Lanes
	before      look.Variables // as they were before the last command
	output      viz.Picture
	overlay     *pane // covers the others
	cursor      int   // an event on the timeline; 0 for the present
	input       textinput.Model
	reader      repl.Reader
	// While a command runs, only its goroutine may touch the session.
	busy          bool
	typed, failed bool // long output covers the screen if it was asked for, or is the first error
	spoke         bool // the last command was typed, failed, or made the program print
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
	m := &model{
		session: s, screen: &screen{Capture: repl.Capture{Most: maxOutput}}, colour: repl.NewConsole(os.Stdout).Colour,
		input: textinput.New(),
	}
	m.input.SetStyles(textinput.Styles{})
	return m
}

func (m *model) Init() tea.Cmd { return nil }

func later() tea.Cmd {
	return tea.Tick(200*time.Millisecond, func(time.Time) tea.Msg { return tick{} })
}

// run starts some work on the session.
func (m *model) run(work func()) tea.Cmd {
	m.busy, m.cursor, m.screen.Picture, m.screen.Columns = true, 0, nil, max(m.width, 40)-border
	m.before = look.NoteVariables(m.session.Debugger, m.session.Debugger.Focus[:1])
	m.screen.Progress("")
	return tea.Batch(later(), func() tea.Msg {
		work()
		return finished{}
	})
}

// do runs work as a line of the session's.
func (m *model) do(work func() error) tea.Cmd { return m.run(func() { m.session.Do(work) }) }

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
	case tea.MouseClickMsg:
		cmd = m.click(msg)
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
	latest := m.screen.Picture
	m.output = m.output[max(0, len(m.output)-maxOutput):]
	m.busy, m.sourceShift, m.panes[outputPane].scroll = false, 0, len(m.output)
	m.output = append(m.output, latest...)
	m.spoke = m.typed || m.session.Printed || m.session.Failed() != m.failed
	m.session.FullScreen, m.session.Printed = false, false
	if m.session.Quit {
		return tea.Quit
	}
	m.layOut()
	if len(latest) > m.panes[outputPane].height && (m.typed || m.session.Failed() != m.failed) {
		m.cover("output", latest)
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
	m.overlay = &pane{title: title + " (Esc closes)", picture: p}
}

func (m *model) at() int {
	if m.cursor == 0 {
		return m.session.Debugger.Now()
	}
	return m.cursor
}

func (m *model) scrub(direction int) {
	was := m.at()
	m.cursor = scrubbed(m.session.Debugger, was, direction)
	if m.cursor == was && direction > 0 {
		m.cursor = 0
	}
}

package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// binding is a key that works on the session.
type binding struct {
	key, help string
	work      func(s *repl.Session, focus event.Ranks) error
}

func move(how debug.Move) func(*repl.Session, event.Ranks) error {
	return func(s *repl.Session, focus event.Ranks) error { return s.Move(how, focus) }
}

var bindings = []binding{
	{"s", "step: into functions, callbacks and transfers", move(debug.Step)},
	{"n", "next statement, over calls", move(debug.Next)},
	{"f", "finish this function, callback or call", move(debug.Finish)},
	{"c", "continue to a breakpoint, an error or the end", move(debug.Continue)},
	{"b", "back one step", (*repl.Session).Back},
	{"r", "rewind to the previous breakpoint", (*repl.Session).Rewind},
	{"z", "undo the last statement", func(s *repl.Session, _ event.Ranks) error { return s.Undo() }},
	{"R", "restart, with the file as it is now", func(s *repl.Session, _ event.Ranks) error { return s.Restart() }},
	{"u", "up the stack", func(s *repl.Session, focus event.Ranks) error { return s.Climb(focus, 1) }},
	{"d", "down the stack", func(s *repl.Session, focus event.Ranks) error { return s.Climb(focus, -1) }},
	{"space", "set a breakpoint on this line", breakHere},
}

func breakHere(s *repl.Session, focus event.Ranks) error {
	lead, _ := s.Debugger.Lead(focus)
	site := s.Debugger.Site(lead)
	if site == nil || site.Line == 0 {
		return fmt.Errorf("rank %d stands on no line", lead)
	}
	return s.BreakAt(site)
}

var otherKeys = []binding{
	{key: "← →", help: "move along the timeline; Enter goes there"},
	{key: "[ ] a", help: "focus on the previous rank, the next, or all"},
	{key: "Tab", help: "the next pane; a click goes to any"},
	{key: "↑ ↓", help: "scroll the pane, or pick a variable, frame, rank or finding; Enter goes there"},
	{key: "+", help: "the pane on the whole screen, and back"},
	{key: "0-4", help: "the inspector's tabs: what changed last, layout, attributes, window, graph"},
	{key: "p", help: "pin the inspector to what it shows, and let it go"},
	{key: "i F", help: "the inspector, or the findings, on the whole screen"},
	{key: ":", help: "type a command or statement"},
	{key: "q", help: "back to the prompt"},
}

var scrollKeys = map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -10, "pgdown": 10}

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
	case scrollKeys[key] != 0 && m.overlay != nil:
		m.overlay.scroll += scrollKeys[key]
		return nil
	case scrollKeys[key] != 0 && m.focus == sourcePane:
		m.sourceShift += scrollKeys[key]
		return nil
	case scrollKeys[key] != 0:
		m.panes[m.focus].move(scrollKeys[key])
		return nil
	}
	covered := m.overlay != nil
	m.overlay = nil
	for _, b := range bindings {
		if b.key == key && (!covered || key != "space") {
			return m.do(func() error { return b.work(s, s.Debugger.Focus) })
		}
	}
	if covered && key != ":" && key != "ctrl+c" {
		return nil
	}
	return m.otherKey(key)
}

func (m *model) otherKey(key string) tea.Cmd {
	s, d := m.session, m.session.Debugger
	switch key {
	case "q", "ctrl+c", "ctrl+d":
		return tea.Quit
	case ":":
		m.input.Prompt = s.Prompt()
		return m.input.Focus()
	case "left":
		m.scrub(-1)
	case "right":
		m.scrub(1)
	case "esc":
		m.cursor, m.zoomed = 0, false
	case "enter":
		if n := m.cursor; n != 0 {
			return m.do(func() error { return s.Goto(n) })
		}
		if p := &m.panes[m.focus]; p.chosen < len(p.choices) {
			return m.take(p.choices[p.chosen])
		}
	case "a":
		d.SetFocus(event.AllRanks(d.Size()))
	case "[":
		shiftFocus(d, -1)
	case "]":
		shiftFocus(d, 1)
	default:
		m.viewKey(key)
	}
	return nil
}

// viewKey changes what the screen shows.
func (m *model) viewKey(key string) {
	q := m.query(m.width - border)
	switch key {
	case "tab":
		m.turn(1)
	case "shift+tab":
		m.turn(paneCount - 1)
	case "+":
		m.zoomed = !m.zoomed
	case "0", "1", "2", "3", "4":
		m.inspector.tab = tab(key[0] - '0')
	case "p":
		m.inspector.pin(q)
	case "i":
		m.cover(m.inspector.draw(q, m.at()))
	case "F":
		m.cover("findings", drawn(look.Findings(q)))
	case "?":
		var rows [][]viz.Span
		for _, b := range slices.Concat(bindings, otherKeys) {
			rows = append(rows, []viz.Span{viz.Bold.Of(" " + b.key), viz.Plain.Of(b.help)})
		}
		m.cover("keys", viz.Table(q.Columns, rows))
	}
}

// turn gives the focus to the next pane that shows.
func (m *model) turn(by int) {
	m.focus = (m.focus + by) % paneCount
	for !m.zoomed && m.focus >= inspectorPane && len(m.panes[m.focus].picture) == 0 {
		m.focus = (m.focus + by) % paneCount
	}
}

// nextFocus picks one of some ranks: the one after that in focus, or the first.
func nextFocus(focus, among event.Ranks) event.Ranks {
	i := 0
	if len(focus) == 1 {
		i = (slices.Index(among, focus[0]) + 1) % len(among)
	}
	return event.Ranks{among[i]}
}

// shiftFocus goes from several ranks to their first, and from one to its neighbour.
func shiftFocus(d *debug.Debugger, direction int) {
	rank := d.Focus[0]
	if len(d.Focus) == 1 {
		rank = (rank + direction + d.Size()) % d.Size()
	}
	d.SetFocus(event.Ranks{rank})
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
		chunks := m.reader.Feed(m.input.Value(), true)
		m.input.Reset()
		if m.reader.Pending() {
			m.input.Prompt = "  ...> "
		} else {
			m.input.Blur()
		}
		m.typed = true
		if len(chunks) > 0 {
			return m.run(func() {
				for _, c := range chunks {
					m.session.Execute(c.Text)
				}
			})
		}
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return cmd
}

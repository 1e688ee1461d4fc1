//go:build !js

package lesson

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl"

	terminal "github.com/mpish/mpish/repl/prompt"
	"github.com/mpish/mpish/repl/tui"
	"github.com/mpish/mpish/viz"
)

// player plays a lesson in a terminal.
type player struct {
	stage
	out   *repl.Console
	pause time.Duration // between beats, if it plays by itself
	beats []beat
	left  bool // before the end
}

// Play plays the lesson on a key press, or by itself if pause is not 0.
func (l *Lesson) Play(out *repl.Console, pause time.Duration, interrupt *atomic.Bool) error {
	p := &player{stage: stage{Lesson: l, interrupt: interrupt}, out: out, pause: pause}
	defer p.close()
	p.beats = l.beats(pause == 0)
	for at := 0; at < len(p.beats) && !interrupt.Load(); {
		if err := p.show(at, true); err != nil {
			return err
		}
		var err error
		at, err = p.wait(at + 1)
		if err != nil {
			return err
		}
	}
	if p.left || pause > 0 || interrupt.Load() {
		return nil
	}
	if err := l.markFinished(); err != nil {
		out.Draw(viz.Text(viz.Dim, "that you have finished this lesson could not be noted: "+err.Error()))
	}
	return nil
}

// show shows a beat: live, or at once as part of going back.
func (p *player) show(at int, live bool) error {
	switch b := p.beats[at]; {
	case b.task && live:
		return p.exercise(at)
	case b.task:
		for _, s := range b.steps {
			p.out.Draw(append(s.echo(), p.perform(s)...))
		}
	case b.step != nil:
		if live {
			p.typeOut(b.step)
		}
		p.out.Draw(b.step.echo())
		p.out.Draw(p.perform(b.step))
	default:
		p.out.Draw(b.render(p.out.Width()))
		if b.open != "" {
			return p.enter(b.part)
		}
	}
	return nil
}

// typeOut types a step's first line, and then takes it away for the highlighted one.
func (p *player) typeOut(s *step) {
	line := []rune(viz.Clean(s.typed[0]))
	line = line[:min(len(line), p.out.Width()/2)]
	for i, r := range line {
		fmt.Fprint(p.out.Writer, string(r))
		if i >= len(prompt) {
			time.Sleep(min(6*time.Millisecond+p.pause/100, 40*time.Millisecond))
		}
	}
	fmt.Fprint(p.out.Writer, "\r\x1b[K")
}

// replay makes the world again as it is after so many beats, and draws them to out.
func (p *player) replay(beats int, out *repl.Console) error {
	defer func(screen *repl.Console) { p.out = screen }(p.out)
	p.close()
	p.out = out
	for at := range beats {
		if err := p.show(at, false); err != nil {
			return err
		}
	}
	return nil
}

// linger gives the viewer time to read a beat.
func (p *player) linger(b beat) {
	const wordsPerPause = 15
	end := time.Now().Add(p.pause)
	if b.step == nil {
		end = end.Add(p.pause * time.Duration(len(strings.Fields(b.prose))) / wordsPerPause)
	}
	for time.Now().Before(end) && !p.interrupt.Load() {
		time.Sleep(10 * time.Millisecond)
	}
}

// wait waits for the viewer after so many beats, and returns the next to show.
func (p *player) wait(done int) (int, error) {
	if p.pause > 0 {
		p.linger(p.beats[done-1])
		return done, nil
	}
	for done < len(p.beats) {
		if b := p.beats[done-1]; b.step == nil && !b.task && (strings.TrimSpace(b.prose) == "" || b.exercise != nil) {
			break
		}
		fmt.Fprint(p.out.Writer,
			strings.TrimSuffix(p.out.Render(viz.Picture{{viz.Dim.Ofs("%d/%d  Space next  ← back  p prompt  q quit",
				done, len(p.beats))}}), "\n"))
		key := readKey()
		fmt.Fprint(p.out.Writer, "\r\x1b[K")
		switch key {
		case " ", "\r", "\n", "n", "\x1b[C", "\x1b[B", "\x1b[6~":
			return done, nil
		case "q", "\x03", "\x04", "":
			p.left = true
			return len(p.beats), nil
		case "b", "\x7f", "\x1b[D", "\x1b[A", "\x1b[5~":
			done = max(1, done-1)
			for done > 1 && p.beats[done-1].step == nil &&
				(strings.TrimSpace(p.beats[done-1].prose) == "" || p.beats[done-1].exercise != nil) {
				done--
			}
			fmt.Fprint(p.out.Writer, "\x1b[H\x1b[2J")
			if err := p.replay(done, p.out); err != nil {
				return 0, err
			}
		case "p", ":":
			p.out.Draw(viz.Text(viz.Dim, "The prompt is yours. Ctrl-D goes on with the lesson."))
			if err := p.handOver(); err != nil {
				return 0, err
			}
		}
	}
	return done, nil
}

// readKey reads one key, and leaves what follows it in the terminal.
func readKey() (key string) {
	fd := int(os.Stdin.Fd())
	if saved, err := term.MakeRaw(fd); err == nil {
		defer term.Restore(fd, saved) //nolint:errcheck // the terminal has gone, then
	}
	for b := make([]byte, 1); ; {
		if n, _ := os.Stdin.Read(b); n == 0 {
			return ""
		}
		key += string(b)
		if key[0] != 0x1b || len(key) > 2 && b[0] >= '@' || len(key) == 2 && b[0] != '[' {
			return key
		}
	}
}

// handOver lets the viewer type in the lesson's world.
func (p *player) handOver() error {
	if p.session == nil {
		if err := p.enter(&part{}); err != nil {
			return err
		}
	}
	s := p.session
	s.Screen, s.Sandbox = repl.Consoles{Console: p.out, Err: p.out}, false
	defer func() {
		s.Screen, s.Sandbox, s.Quit = &p.screen, true, false
		s.Debugger.SetFocus(event.AllRanks(s.Debugger.Size()))
	}()
	return (&terminal.Prompt{Session: s, FullScreen: tui.Run}).Run()
}

func (p *player) exercise(at int) error {
	t := &terminal.Prompt{FullScreen: tui.Run}
	a, err := p.attempt(p.beats[at].part, p.interrupt, func(s *repl.Session) {
		s.Screen, s.Sandbox, t.Session = repl.Consoles{Console: p.out, Err: p.out}, false, s
	})
	if err != nil {
		return err
	}
	defer func() { a.close() }()
	p.out.Draw(viz.Text(viz.Warn, invitation).Wrap(p.out.Width(), 0))
	t.Intercept, t.Done = a.intercept, func() bool {
		a.respond()
		return a.over()
	}
	if err := t.Run(); err != nil {
		return err
	}
	p.out.Draw(a.verdict())
	return p.show(at, false)
}

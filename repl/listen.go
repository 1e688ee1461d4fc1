//go:build !js

package repl

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/mpish/mpish/core/native"
)

const (
	unanswered = 2 * time.Second // after which another Ctrl-C ends the process
	grace      = 5 * time.Second
)

// CatchSignals starts to listen.
func CatchSignals() *Signals {
	s, signals := &Signals{}, make(chan os.Signal, 1)
	s.terminal, _ = term.GetState(int(os.Stdin.Fd())) // there may be none
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that writing to a closed pipe is only an error
	go s.listen(signals)
	return s
}

func (s *Signals) listen(signals <-chan os.Signal) {
	var first time.Time
	for received := range signals {
		if received == os.Interrupt && !s.Interrupt.Swap(true) {
			first = time.Now()
		}
		if received == os.Interrupt && time.Since(first) < unanswered {
			continue
		}
		number, _ := received.(syscall.Signal)
		s.ending.Store(int32(number))
		s.Interrupt.Store(true)
		if salvage := s.salvage.Load(); salvage != nil && received != os.Interrupt {
			timer := time.AfterFunc(grace, s.exit)
			(*salvage)()
			timer.Stop()
		}
		s.exit()
	}
}

func (s *Signals) exit() {
	native.KillAll()
	if s.terminal != nil && term.IsTerminal(int(os.Stdout.Fd())) {
		// Leave paste mode, the mouse and the other screen, and show the cursor.
		fmt.Print("\x1b[?2004l\x1b[?1002l\x1b[?1006l\x1b7\x1b[?1049l\x1b8\x1b[?25h\r\n")
		_ = term.Restore(int(os.Stdin.Fd()), s.terminal)
	}
	os.Exit(s.Status())
}

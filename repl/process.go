package repl

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"
)

// This file sets the process up for a front.

// CatchSignals returns the flag that Ctrl-C sets. On a signal that ends the
// process, or a Ctrl-C that has long gone unanswered, it first restores the terminal.
func CatchSignals() *atomic.Bool {
	const unanswered = 2 * time.Second
	interrupt, signals := new(atomic.Bool), make(chan os.Signal, 1)
	saved, _ := term.GetState(int(os.Stdin.Fd()))
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that writing to a closed pipe is only an error
	go func() {
		var first time.Time
		for s := range signals {
			if s == os.Interrupt && !interrupt.Swap(true) {
				first = time.Now()
			}
			if s == os.Interrupt && time.Since(first) < unanswered {
				continue
			}
			if saved != nil && term.IsTerminal(int(os.Stdout.Fd())) {
				// Leave paste mode, the mouse and the other screen, and show the cursor.
				fmt.Print("\x1b[?2004l\x1b[?1002l\x1b[?1006l\x1b7\x1b[?1049l\x1b8\x1b[?25h\r\n")
				_ = term.Restore(int(os.Stdin.Fd()), saved)
			}
			number, _ := s.(syscall.Signal)
			os.Exit(128 + int(number))
		}
	}()
	return interrupt
}

// TuneCollector lets the heap grow by some megabytes between collections, however
// small it is. Scripts make much short-lived garbage beside little that lives.
// A large heap is held closer instead.
func TuneCollector() {
	const headroom, large = 24 << 20, 256 << 20
	var retune func(struct{})
	retune = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		// The collector treats a heap below 4 MiB as that large.
		percent := max(100, int(100*headroom/max(live[0].Value.Uint64(), 4<<20)))
		if live[0].Value.Uint64() > large {
			percent = 30
		}
		debug.SetGCPercent(percent)
		runtime.AddCleanup(new([32]byte), retune, struct{}{})
	}
	debug.SetGCPercent(100 * headroom / (4 << 20))
	runtime.AddCleanup(new([32]byte), retune, struct{}{})
}

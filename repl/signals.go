package repl

import (
	"sync/atomic"

	"golang.org/x/term"
)

// Signals turns Ctrl-C into an interruption, and gives work a moment to be saved before a signal ends the process.
type Signals struct {
	Interrupt atomic.Bool
	ending    atomic.Int32 // the signal, once one has come
	salvage   atomic.Pointer[func()]
	terminal  *term.State
}

// BeforeExit sets what runs, for a few seconds at most, between SIGTERM or SIGHUP and the end of the process.
func (s *Signals) BeforeExit(salvage func()) { s.salvage.Store(&salvage) }

// Status returns the exit status that a signal has asked for, or 0.
func (s *Signals) Status() int {
	if s == nil || s.ending.Load() == 0 {
		return 0
	}
	return 128 + int(s.ending.Load())
}

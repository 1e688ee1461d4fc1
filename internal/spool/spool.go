// Package spool holds the output of processes until it is wanted.
package spool

import (
	"bytes"
	"sync"
)

// Limit is the most that is held. What comes after that is dropped.
const Limit = 1 << 24

// Spool is an io.Writer for any goroutine.
type Spool struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (s *Spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.data.Len() < Limit {
		s.data.Write(p)
	}
	return len(p), nil
}

// Take returns what has been written, and forgets it.
func (s *Spool) Take() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.data.Reset()
	return s.data.String()
}

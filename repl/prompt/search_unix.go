//go:build unix

package prompt

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	goprompt "github.com/c-bata/go-prompt"
)

// search is Ctrl-R. The keys come from one goroutine, and the line is edited on another.
type search struct {
	sync.Mutex
	lines   []string
	on      bool
	query   string
	skipped int // so many newer matches have been passed over
}

const ctrlR, backspace = 0x12, 0x7f

func (s *search) remember(line string) {
	s.Lock()
	defer s.Unlock()
	s.lines = append(s.lines, line)
}

func (s *search) active() bool {
	s.Lock()
	defer s.Unlock()
	return s.on
}

// filter takes the keys that belong to a search, and hands on Ctrl-R in their place. Any other ends it.
func (s *search) filter(key []byte) []byte {
	s.Lock()
	defer s.Unlock()
	switch {
	case key[0] == ctrlR && !s.on:
		s.on, s.query, s.skipped = true, "", 0
	case key[0] == ctrlR:
		s.skipped = max(0, min(s.skipped+1, len(s.matches())-1))
	case s.on && key[0] == backspace:
		_, n := utf8.DecodeLastRuneInString(s.query)
		s.query, s.skipped = s.query[:len(s.query)-n], 0
	case s.on && key[0] >= ' ':
		s.query, s.skipped = s.query+string(key), 0
	default:
		s.on = false
		return key
	}
	return []byte{ctrlR}
}

// matches lists the newest first, and each once.
func (s *search) matches() (all []string) {
	for _, line := range slices.Backward(s.lines) {
		if s.query != "" && strings.Contains(strings.ToLower(line), strings.ToLower(s.query)) &&
			!slices.Contains(all, line) {
			all = append(all, line)
		}
	}
	return all
}

// show puts the match into the line.
func (s *search) show(b *goprompt.Buffer) {
	s.Lock()
	defer s.Unlock()
	if s.query == "" {
		return
	}
	b.CursorRight(len(b.Text()))
	b.DeleteBeforeCursor(len(b.Text()))
	if all := s.matches(); s.skipped < len(all) {
		b.InsertText(all[s.skipped], false, true)
	}
}

func (s *search) prefix(usual string) string {
	s.Lock()
	defer s.Unlock()
	if s.on {
		return fmt.Sprintf("search %q> ", s.query)
	}
	return usual
}

package debug

import (
	"iter"

	"github.com/mpish/mpish/core/event"
)

// A log keeps the last MaxHistory events, in pages that never move.
const (
	MaxHistory = 1 << 20
	pageSize   = 1 << 10
)

// Log is the events of a world, numbered from 1.
type Log struct {
	pages []*[pageSize]event.Event
	len   int
}

func (l *Log) add(e *event.Event) event.Numbered {
	page := l.len / pageSize % (MaxHistory / pageSize)
	if page == len(l.pages) {
		l.pages = append(l.pages, new([pageSize]event.Event))
	}
	l.len++
	kept := l.At(l.len)
	*kept = *e
	return event.Numbered{Number: l.len, Event: kept}
}

// Len is the number of the last event.
func (l *Log) Len() int { return l.len }

// Oldest is the number of the first event that is still there.
func (l *Log) Oldest() int { return max(1, l.len-MaxHistory+1) }

// Has reports whether an event is there.
func (l *Log) Has(n int) bool { return n >= l.Oldest() && n <= l.len }

// At returns an event that is there.
func (l *Log) At(n int) *event.Event { return &l.pages[(n-1)%MaxHistory/pageSize][(n-1)%pageSize] }

// Before lists the events from number n back to number first.
func (l *Log) Before(n, first int) iter.Seq[event.Numbered] {
	return func(yield func(event.Numbered) bool) {
		for n := min(n, l.len); n >= max(first, l.Oldest()); n-- {
			if !yield(event.Numbered{Number: n, Event: l.At(n)}) {
				return
			}
		}
	}
}

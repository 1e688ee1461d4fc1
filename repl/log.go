package repl

import (
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/viz"
)

// The log keeps the last MaxHistory events, in pages that never move.
const (
	MaxHistory = 1 << 20
	pageSize   = 1 << 10
)

type log struct {
	pages []*[pageSize]event.Event
	len   int // events are numbered from 1
}

func (l *log) add(e event.Event) *event.Event {
	page := l.len / pageSize % (MaxHistory / pageSize)
	if page == len(l.pages) {
		l.pages = append(l.pages, new([pageSize]event.Event))
	}
	l.len++
	*l.at(l.len) = e
	return l.at(l.len)
}

// oldest is the number of the first event that is still there.
func (l *log) oldest() int { return max(1, l.len-MaxHistory+1) }

func (l *log) at(n int) *event.Event { return &l.pages[(n-1)%MaxHistory/pageSize][(n-1)%pageSize] }

// before lists the events from number n back to number first.
func (l *log) before(n, first int) func(yield func(viz.Numbered) bool) {
	return func(yield func(viz.Numbered) bool) {
		for n := min(n, l.len); n >= max(first, l.oldest()); n-- {
			if !yield(viz.Numbered{Number: n, Event: l.at(n)}) {
				return
			}
		}
	}
}

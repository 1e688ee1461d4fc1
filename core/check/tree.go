package check

import (
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
)

// span is bytes of an access, tagged with its rank. Its value is nil once it is superseded.
type span = interval.Span[*event.Access]

func live(a *event.Access) bool { return a != nil && !a.Gone }

// tree is a set of spans. Dead ones stay until it has doubled.
type tree struct {
	interval.Tree[*event.Access]
	swept int
}

// meeting visits the live spans that meet lo to hi, while visit returns true.
func (t *tree) meeting(lo, hi int, visit func(*span) bool) bool {
	return t.Len() == 0 || t.Overlapping(lo, hi, func(s *span) bool { return !live(s.Value) || visit(s) })
}

// sweep drops the spans that keep rejects.
func (t *tree) sweep(keep func(*event.Access) bool) {
	t.Keep(keep)
	t.swept = t.Len()
}

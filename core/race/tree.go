package race

import (
	"github.com/mpish/mpish/core/interval"
)

// span is bytes of an access, tagged with its rank. Its value is nil once it is superseded.
type span = interval.Span[*access]

func live(a *access) bool { return a != nil && !a.gone }

// tree is a set of spans. Dead ones stay until it has doubled.
type tree struct {
	interval.Tree[*access]
	swept, thinned int // its size after the last sweep, and the last thinning
	visits         int // to its spans, since the last sweep
}

// overlapping visits the live spans that meet lo to hi, while visit returns true.
func (t *tree) overlapping(lo, hi int, visit func(*span) bool) bool {
	return t.Len() == 0 || t.Overlapping(lo, hi, func(s *span) bool {
		t.visits++
		return !live(s.Value) || visit(s)
	})
}

// sweep drops the spans that keep rejects.
func (t *tree) sweep(keep func(*access) bool) {
	t.Keep(keep)
	t.swept, t.thinned, t.visits = t.Len(), min(t.thinned, t.Len()), 0
}

// worn reports whether searches have cost more than thinning would.
func (t *tree) worn() bool { return t.visits > 8*t.Len()+1024 }

// thin sweeps, and also keeps only the last to end of the spans that were pending together on the same bytes.
func (t *tree) thin(keep func(*access) bool, replaces func(a, old *access) bool) {
	var last *span
	for s := range t.All {
		switch {
		case !live(s.Value) || s.Value.done.Tick == 0:
		case last == nil || last.Key != s.Key:
			last = s
		case replaces(last.Value, s.Value):
			s.Value = nil
		case replaces(s.Value, last.Value):
			last.Value, last = nil, s
		default:
			last = s
		}
	}
	t.sweep(keep)
	t.thinned = t.Len()
}

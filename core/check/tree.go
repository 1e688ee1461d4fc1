package check

import (
	"cmp"

	"github.com/mpish/mpish/core/event"
)

// span is a node of an interval tree: a treap that knows how far each subtree reaches.
type span struct {
	lo, hi, reach int
	rank          int
	access        *event.Access // nil once it is superseded
	priority      uint32
	left, right   *span
}

func (s *span) live() bool { return s.access != nil && !s.access.Gone }

func (s *span) compare(other *span) int {
	return cmp.Or(cmp.Compare(s.lo, other.lo), cmp.Compare(s.hi, other.hi), s.rank-other.rank)
}

func (s *span) update() *span {
	s.reach = s.hi
	if s.left != nil {
		s.reach = max(s.reach, s.left.reach)
	}
	if s.right != nil {
		s.reach = max(s.reach, s.right.reach)
	}
	return s
}

func (s *span) insert(fresh *span) *span {
	switch {
	case s == nil:
		fresh.left, fresh.right = nil, nil
		return fresh.update()
	case fresh.compare(s) < 0:
		if s.left = s.left.insert(fresh); s.left.priority > s.priority {
			top := s.left
			s.left, top.right = top.right, s
			s.update()
			return top.update()
		}
	default:
		if s.right = s.right.insert(fresh); s.right.priority > s.priority {
			top := s.right
			s.right, top.left = top.left, s
			s.update()
			return top.update()
		}
	}
	return s.update()
}

// find returns a span with the same bounds and rank as key, or nil.
func (s *span) find(key *span) *span {
	for s != nil {
		switch order := key.compare(s); {
		case order == 0:
			return s
		case order < 0:
			s = s.left
		default:
			s = s.right
		}
	}
	return nil
}

// overlapping visits the live spans that meet lo to hi, while visit returns true.
func (s *span) overlapping(lo, hi int, visit func(*span) bool) bool {
	for ; s != nil && s.reach > lo; s = s.right {
		if !s.left.overlapping(lo, hi, visit) {
			return false
		}
		if s.lo >= hi {
			break
		}
		if s.hi > lo && s.live() && !visit(s) {
			return false
		}
	}
	return true
}

// tree is a set of spans. Dead ones stay until it has doubled.
type tree struct {
	root        *span
	size, swept int
}

// sweep drops the dead spans, and those that keep rejects.
func (t *tree) sweep(keep func(*event.Access) bool) {
	old := t.root
	t.root, t.size = nil, 0
	t.refill(old, keep)
	t.swept = t.size
}

func (t *tree) refill(s *span, keep func(*event.Access) bool) {
	for s != nil {
		left, right := s.left, s.right
		if t.refill(left, keep); s.live() && (keep == nil || keep(s.access)) {
			t.root, t.size = t.root.insert(s), t.size+1
		}
		s = right
	}
}

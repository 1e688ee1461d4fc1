package event

import "sync/atomic"

// Stamp is a moment on one rank. Ticks start at 1.
type Stamp struct{ Rank, Tick int }

// Clock is a vector clock: for each rank, the last tick that is known.
//
// It is a tree whose nodes never change once shared, so copying a clock is
// free, and ranks that leave a barrier all hold the same one. That keeps the
// memory for P clocks near P, not P². A join looks only at the nodes that
// bring news to both sides.
type Clock struct {
	root  *node
	level uint8
	// partial says that it knows of some moment without all that was known at that moment.
	partial bool
	own     Stamp // newer than the tree
}

const (
	fanBits = 3
	fan     = 1 << fanBits
)

var lastNode atomic.Uint64

type node struct {
	ticks [fan]int
	kids  *[fan]*node
	// A node gets its id when it is shared, and must then be copied to change.
	id uint64
	// covers is the id of a node that knows no more than this one. When a lock passes
	// along ranks that last met at a barrier, it saves each of them the same merge.
	covers uint64
	// signal is the first to have carried this node. A tree that has that moment has all that is here.
	signal Stamp
}

// At returns c with the tick of its own rank set.
func (c Clock) At(s Stamp) Clock {
	c.own = s
	return c
}

// Glimpse is At for a moment at which the rank may have known more than c.
func (c Clock) Glimpse(s Stamp) Clock {
	c.own, c.partial = s, true
	return c
}

// Own returns the stamp last given to At.
func (c *Clock) Own() Stamp { return c.own }

// Knows reports whether s happened before the moment that c describes.
func (c *Clock) Knows(s Stamp) bool {
	return s.Rank == c.own.Rank && s.Tick <= c.own.Tick || c.inTree(s)
}

// has reports whether c's tree is sure to know all that n does.
func (c *Clock) has(n *node) bool { return n.signal.Tick > 0 && !c.partial && c.inTree(n.signal) }

func (c *Clock) inTree(s Stamp) bool {
	n := c.root
	if s.Rank>>(fanBits*(c.level+1)) != 0 {
		return false
	}
	for level := c.level; n != nil && level > 0; level-- {
		n = n.kids[s.Rank>>(fanBits*level)%fan]
	}
	return n != nil && s.Tick <= n.ticks[s.Rank%fan]
}

// Signal passes all that a rank's clock knows to a point, and ticks.
func (c *Clock) Signal(point *Clock) {
	sign(c.root, c.own)
	if point.Empty() {
		*point = c.Snapshot()
	} else {
		point.Join(c)
	}
	c.own.Tick++
}

func sign(n *node, s Stamp) {
	if n == nil || n.signal.Tick > 0 {
		return
	}
	n.signal = s
	if n.kids != nil {
		for _, kid := range n.kids {
			sign(kid, s)
		}
	}
}

// Join makes c know all that other knows.
func (c *Clock) Join(other *Clock) {
	root := other.root
	for c.level < other.level || other.own.Rank>>(fanBits*(c.level+1)) != 0 {
		c.root, c.level = lift(c.root), c.level+1
	}
	for range c.level - other.level {
		root = lift(root)
	}
	seal(root)
	c.root, c.partial = c.merge(c.root, other, root), c.partial || other.partial
	if !c.Knows(other.own) && other.own.Tick > 0 {
		c.root = raise(c.root, c.level, other.own)
	}
}

// seal gives up the right to change nodes in place, before they are shared.
func seal(n *node) {
	if n == nil || n.id != 0 {
		return
	}
	n.id = lastNode.Add(1)
	if n.kids != nil {
		for _, kid := range n.kids {
			seal(kid)
		}
	}
}

// Snapshot returns a copy that later joins leave alone.
func (c *Clock) Snapshot() Clock {
	seal(c.root)
	return *c
}

func lift(n *node) *node {
	if n == nil {
		return nil
	}
	return &node{kids: &[fan]*node{n}}
}

func raise(n *node, level uint8, s Stamp) *node {
	if n == nil || n.id != 0 {
		fresh := &node{}
		if level > 0 {
			fresh.kids = new([fan]*node)
		}
		if n != nil {
			fresh.ticks, fresh.covers = n.ticks, n.covers
			if level > 0 {
				*fresh.kids = *n.kids
			}
		}
		n = fresh
	}
	if level == 0 {
		n.ticks[s.Rank%fan] = s.Tick
	} else {
		kid := &n.kids[s.Rank>>(fanBits*level)%fan]
		*kid = raise(*kid, level-1, s)
	}
	return n
}

// merge returns the maximum of a part of c and a part of other, reusing whichever nodes it can. b is sealed.
func (c *Clock) merge(a *node, other *Clock, b *node) *node {
	switch {
	case a == nil || a == b || b != nil && a.id != 0 && b.covers == a.id:
		return b
	case b == nil || a.covers == b.id || c.has(b):
		return a
	case other.has(a):
		return b
	}
	both := c.maximum(a, other, b)
	if both == a {
		a.covers = b.id
	} else if a.id != 0 {
		both.covers = a.id
	}
	return both
}

func (c *Clock) maximum(a *node, other *Clock, b *node) *node {
	if a.kids == nil {
		var ticks [fan]int
		for i := range ticks {
			ticks[i] = max(a.ticks[i], b.ticks[i])
		}
		switch ticks {
		case b.ticks:
			return b
		case a.ticks:
			return a
		}
		return &node{ticks: ticks}
	}
	var kids [fan]*node
	for i := range kids {
		kids[i] = c.merge(a.kids[i], other, b.kids[i])
	}
	switch kids {
	case *b.kids:
		return b
	case *a.kids:
		return a
	}
	return &node{kids: new(kids)}
}

// Adopt replaces what c knows of others by what other knows, which must include it.
func (c *Clock) Adopt(other *Clock) {
	if other.own.Tick > 0 {
		own := Clock{own: other.own} // into the tree, where all who adopt it share it
		other.own = Stamp{}
		other.Join(&own)
	}
	*c = other.Snapshot().At(c.own)
}

// Empty reports whether the clock knows nothing.
func (c *Clock) Empty() bool { return c.root == nil && c.own.Tick == 0 }

package mpi

import (
	"fmt"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/rma"
)

// This file says what holds what.

// Container is an attribute value that has handles or heap blocks in it.
type Container interface {
	Inside() (handles []Handle, blocks []Pointer)
}

// Links lists the holds of the rank's objects and heap blocks on each other.
func (view View) Links() []event.Link { return view.rank.links() }

type linker struct {
	links []event.Link
	seen  map[*mem.Block]bool
}

func (k *linker) object(l event.Link, to *Object) {
	if to.Predefined() {
		return
	}
	l.To, l.Gone = &to.Object, to.dead
	if to.freed != nil {
		l.Freed = to.freed.site
	}
	k.links = append(k.links, l)
}

func (k *linker) block(l event.Link, p Pointer) {
	to := p.Heap()
	l.To = &to.Object
	if to.Freed != nil {
		l.Freed, l.Gone = to.Freed.Site, true
	}
	k.links = append(k.links, l)
	if inner, ok := p.(Container); ok && !k.seen[to] && !l.Gone {
		k.seen[to] = true
		k.contents(event.Link{From: l.To, Relation: event.Contains}, inner)
	}
}

func (k *linker) contents(l event.Link, c Container) {
	handles, blocks := c.Inside()
	for _, h := range handles {
		k.object(l, h.Ref().object)
	}
	for _, b := range blocks {
		k.block(l, b)
	}
}

func (r *Rank) links() []event.Link {
	k := linker{seen: map[*mem.Block]bool{}}
	for _, o := range r.objects() {
		from := &o.Object
		for _, held := range o.holds {
			k.object(event.Link{From: from, Relation: event.MadeFrom}, held)
		}
		if o.handler != nil {
			k.object(event.Link{From: from, Relation: event.HandledBy}, &o.handler.Object)
		}
		for _, e := range o.attrs.Entries() {
			k.object(event.Link{From: from, Relation: event.KeyedBy}, &e.Key.Object)
			caches := event.Link{From: from, Relation: event.Caches, Keyval: &e.Key.Object.Object}
			if p, ok := e.Value.(Pointer); ok && p.Heap() != nil {
				k.block(caches, p)
			} else if c, ok := e.Value.(Container); ok {
				k.contents(caches, c)
			}
		}
		if q, ok := o.self.(*Request); ok && q.s.op != nil {
			for _, held := range q.s.op.holds {
				k.object(event.Link{From: from, Relation: event.Uses}, held)
			}
		}
	}
	return k.links
}

// holderOf says how a link keeps its object.
func holderOf(l event.Link) string {
	switch o := l.From; l.Relation {
	case event.HandledBy:
		return fmt.Sprintf("%s, which has it as its error handler", o)
	case event.KeyedBy:
		return fmt.Sprintf("its attribute on %s", o)
	case event.Caches:
		return fmt.Sprintf("%s, under keyval `%s`", o, l.Keyval)
	case event.Contains:
		return fmt.Sprintf("%s, which has it inside", o)
	case event.Uses:
		return fmt.Sprintf("%s, the unfinished %s at %s", o, o.Call, o.Made)
	default:
		return fmt.Sprintf("%s, which %s made from it at %s", o, o.Call, o.Made)
	}
}

// maxHolders is the most holders that are named.
const maxHolders = 12

// holders says what keeps an object or block; for nil, each of them.
func (r *Rank) holders(of *event.Object) map[*event.Object][]event.Holder {
	all := map[*event.Object][]event.Holder{}
	wanted := func(o *event.Object) bool { return (of == nil || o == of) && len(all[o]) < maxHolders }
	for _, o := range r.objects() {
		if o.handles == 1 {
			all[&o.Object] = []event.Holder{{Text: "its handle", OwnHandle: true}}
		} else if o.handles > 1 {
			all[&o.Object] = []event.Holder{{Text: event.Plural(o.handles, "handle")}}
		}
	}
	for _, l := range r.links() {
		if wanted(l.To) && (!l.Gone || l.To.Sort == event.Block) {
			all[l.To] = append(all[l.To], event.Holder{Text: holderOf(l)})
		}
	}
	for _, w := range r.windows() {
		for _, t := range w.pending.To(rma.All) {
			for _, held := range t.holds {
				if o := &held.Object; wanted(o) {
					all[o] = append(all[o], event.Holder{Text: fmt.Sprintf("the unfinished %s at %s", t.call, t.site)})
				}
			}
		}
	}
	return all
}

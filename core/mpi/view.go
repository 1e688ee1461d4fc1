package mpi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// View describes a rank as plain data, for the debugger. Nothing here changes the rank.
type View struct{ rank *Rank }

// View returns the view of a rank.
func (w *World) View(rank int) View { return View{&w.ranks[rank]} }

// Objects lists the rank's live objects, oldest first, after the predefined ones that have attributes.
func (view View) Objects() []*Object { return view.rank.objects() }

// Blocks lists the rank's live heap blocks, oldest first.
func (view View) Blocks() []*mem.Block { return view.rank.heapBlocks() }

// Own returns the object of a handle that is not nil, with this rank's attributes if it is predefined.
func (view View) Own(h Handle) *Object { return view.rank.ownObject(h) }

// Stack lists the calls in progress, outermost first.
func (view View) Stack() []event.Frame { return view.rank.stack() }

// Activity is the short form of Status.
func (view View) Activity() event.Activity { return view.rank.activity() }

// Site returns where the rank stands.
func (view View) Site() *event.Site {
	site, _ := view.rank.place()
	return site
}

// objects lists the rank's live objects, oldest first, after the predefined ones that have attributes.
func (r *Rank) objects() (all []*Object) {
	for _, c := range []*Comm{r.world, r.self} {
		if c != nil && c.s.attrs.Len() > 0 {
			all = append(all, &c.s.Object)
		}
	}
	if r.extras != nil {
		all = append(all, slices.DeleteFunc(slices.Clone(r.order),
			func(o *Object) bool { return o.attrs.Len() == 0 })...)
	}
	for o := r.first; o != nil; o = o.next {
		all = append(all, o)
	}
	return all
}

// heapBlocks lists the rank's live heap blocks, oldest first.
func (r *Rank) heapBlocks() []*mem.Block {
	if r.extras == nil {
		return nil
	}
	return slices.SortedFunc(maps.Keys(r.blocks), func(a, b *mem.Block) int { return cmp.Compare(a.ID, b.ID) })
}

// Things describes all live objects and heap blocks, without their memory or their holders.
func (view View) Things() []event.Thing { return view.rank.things(view.rank.objects(), nil) }

// Unfreed describes the objects and heap blocks that the program has yet to free, with their holders.
func (view View) Unfreed() []event.Thing {
	r := view.rank
	objects := slices.DeleteFunc(r.objects(), func(o *Object) bool {
		return o.Predefined() || o.permanent || o.freed != nil
	})
	return r.things(objects, r.holders(nil))
}

func (r *Rank) things(objects []*Object, holders map[*event.Object][]event.Holder) []event.Thing {
	things := make([]event.Thing, 0, len(objects))
	for _, o := range objects {
		things = append(things, r.describe(o, holders))
	}
	for _, b := range r.heapBlocks() {
		things = append(things, describeBlock(b, holders))
	}
	return things
}

// Describe describes the object of a handle that is not nil.
func (view View) Describe(h Handle) event.Thing {
	r := view.rank
	return r.describe(r.ownObject(h), r.holders(&r.ownObject(h).Object))
}

// ownObject returns the object of a handle that is not nil, with this rank's attributes if it is predefined.
func (r *Rank) ownObject(h Handle) *Object {
	o := h.Ref().object
	if r.extras != nil && r.shadows[o] != nil {
		return r.shadows[o]
	}
	return o
}

// BlockState says what a heap block holds.
func BlockState(b *mem.Block) string {
	switch {
	case b.Freed != nil:
		return "freed"
	case b.Contents != nil:
		return b.Contents()
	}
	return event.Plural(b.Size, "byte")
}

// DescribeBlock describes a heap block.
func (view View) DescribeBlock(b *mem.Block) event.Thing {
	return describeBlock(b, view.rank.holders(&b.Object))
}

func describeBlock(b *mem.Block, holders map[*event.Object][]event.Holder) event.Thing {
	t := event.Thing{Object: new(b.Object), Holders: holders[&b.Object], Gone: b.Freed != nil}
	if t.Gone {
		t.Freed = b.Freed.Site
	} else {
		t.Facts = [][2]string{{"holds", valueText(BlockState(b))}}
	}
	return t
}

func (r *Rank) describe(o *Object, holders map[*event.Object][]event.Holder) event.Thing {
	t := event.Thing{Object: new(o.Object), Refs: o.refs, Gone: o.dead, Holders: holders[&o.Object], Attrs: o.Attrs()}
	if o.freed != nil && !o.Predefined() {
		t.Freed = o.freed.site
	}
	fact := func(name, value string) { t.Facts = append(t.Facts, [2]string{name, value}) }
	switch h := o.self.(type) {
	case *Type:
		t.Type, t.Committed = h.s.layout, h.s.committed
		for _, part := range h.s.parts[:min(len(h.s.parts), maxShown)] {
			t.Parts = append(t.Parts, part.String())
		}
	case *Comm:
		fact("group", h.s.near().String())
		if h.s.inter() {
			fact("remote group", h.s.far().String())
		}
		if g := h.s.grid; g != nil {
			fact("grid", fmt.Sprint(g.dims, ", periodic ", g.periods))
			t.Grid = &event.Grid{Dims: g.dims, Periods: g.periods, Ranks: h.s.near().ranks}
		}
		if g := h.s.graph; g != nil {
			fact("graph", fmt.Sprint("from ", g.sources, ", to ", g.destinations))
		}
		fact("error handler", fmt.Sprint(o.effective()))
	case *File:
		t.Facts, t.Views = h.s.facts(), h.s.views()
	case *Win:
		fact("group", h.s.near().String())
		fact("size", fmt.Sprintf("%s, disp_unit %d", event.Plural(h.s.size, "byte"), h.s.unit))
		if h.s.flavor == WinFlavorDynamic {
			fact("attached", event.Plural(h.s.exposed.Len(), "region"))
		}
		fact("access epoch", h.s.epochs.String())
		fact("error handler", fmt.Sprint(o.effective()))
	case *Keyval:
		fact("for", h.s.serves.Noun()+"s")
		if h.s.value == nil {
			fact("on dup", h.s.onDup().String())
			fact("on free", h.s.onFree().String())
			fact("attributes", strconv.Itoa(o.refs-o.handles))
		}
	case *Group:
		fact("members", h.s.String())
	case *Info:
		fact("hints", h.s.hints.String())
	case *Request:
		fact("state", h.s.state())
	case *Op:
		fact("function", h.s.fn.String())
	case *Errhandler:
		fact("function", h.s.fn.String())
	}
	return t
}

func (q *request) state() string {
	switch {
	case q.op == nil:
		return "inactive"
	case q.op.cleared():
		return "ready to complete"
	}
	return "pending"
}

func (o *rankList) String() string {
	switch {
	case o.text != "":
	case slices.IsSorted(o.ranks):
		o.text = "world " + event.Ranks(o.ranks).Phrase()
	default:
		const most = 16
		first := strings.Trim(fmt.Sprint(o.ranks[:min(len(o.ranks), most)]), "[]")
		o.text = "world ranks " + strings.ReplaceAll(first, " ", ", ")
		if len(o.ranks) > most {
			o.text += " …"
		}
	}
	return o.text
}

// Refs counts the references to the object.
func (o *Object) Refs() int { return o.refs }

// Attrs describes the object's attributes, oldest first.
func (o *Object) Attrs() []event.Attr {
	attrs := make([]event.Attr, 0, o.attrs.Len())
	for _, e := range o.attrs.Entries() {
		k, detail := e.Key, attrDetail(e.Value)
		a := event.Attr{
			Keyval: new(k.Object.Object), Value: detail.Value, Block: detail.Block, OnDup: k.onDup().String(),
			OnFree: k.onFree().String(), Set: e.Set, Copied: e.Copied,
		}
		switch b := heapOf(e.Value); {
		case b != nil && b.Freed != nil:
			a.Value += " (freed)"
		case b != nil && b.Contents != nil:
			a.Value += " " + valueText(b.Contents())
		}
		if h, ok := e.Value.(*holder); ok {
			a.Storage, a.Inline = h.storage(), h.manager.inline()
		} else if k.deleteFn.Run != nil && k.copyFn.Run == nil {
			a.Releases = k.deleteFn.Name // and no copy callback counts the owners
		}
		attrs = append(attrs, a)
	}
	return attrs
}

// Status says what the rank is doing.
func (view View) Status() event.Status {
	r := view.rank
	s := r.status()
	if s.Activity == event.Blocked || s.Activity == event.Polling {
		s.Waits, s.AnyOne = sortedPeers(r.obstacle)
	}
	return s
}

// HasWindows reports whether other ranks can reach some of the rank's memory.
func (view View) HasWindows() bool { return view.rank.w.windows > 0 }

// ID is the rank's number in MPI_COMM_WORLD.
func (view View) ID() int { return view.rank.id }

// World returns the rank's MPI_COMM_WORLD.
func (view View) World() *Object { return view.Own(view.rank.CommWorld()) }

package mpi

import (
	"fmt"
	"slices"
	"strconv"
	"unique"
	"unsafe"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// The results of comparing groups and communicators.
const (
	Ident     = 0
	Congruent = 1
	Similar   = 2
	Unequal   = 3
)

// rankList is an ordered set of world ranks. It never changes, so ranks share it.
type rankList struct {
	ranks    []int
	identity bool // ranks[i] is i
	index    map[int]int
	// What one rank has found out, for the others.
	own, within listKey // its key, and that of a list of ranks that has all its members
	text        string
	ascending   []int
}

// derivation is a call that makes a group of others.
type derivation struct {
	call string
	a, b *rankList
	list listKey
}

// A world remembers derived groups until they have so many members for each of its ranks.
const maxDerived = 64

// longSearch is the size of group past which it pays to remember a result.
const longSearch = 16

// derive lets the ranks that make the same large group share it.
func (r *Rank) derive(a, b *rankList, list []int, members func() []int) *Group {
	w, key := r.w, derivation{r.top().Call, a, b, keyOf(list)}
	if known := w.derived[key]; known != nil {
		return r.newGroup(known)
	}
	made := &rankList{ranks: members()}
	if size := len(made.ranks) + len(list); size > longSearch || b != nil && len(a.ranks) > longSearch {
		w.remembered += size + longSearch
		if w.derived == nil || w.remembered > maxDerived*w.Ranks {
			w.derived, w.remembered = map[derivation]*rankList{}, 0
		}
		w.derived[key] = made
	}
	return r.newGroup(made)
}

// find returns the place of a world rank, or Undefined.
func (o *rankList) find(world int) int {
	switch {
	case len(o.ranks) == 0:
		return Undefined
	case o.identity:
		return world
	case o.index == nil:
		o.index = make(map[int]int, len(o.ranks))
		for i, id := range o.ranks {
			o.index[id] = i
		}
	}
	i, found := o.index[world]
	if !found {
		return Undefined
	}
	return i
}

func (o *rankList) sorted() []int {
	if o.ascending == nil {
		o.ascending = slices.Sorted(slices.Values(o.ranks))
	}
	return o.ascending
}

func (o *rankList) has(world int) bool { return o.find(world) != Undefined }

func (o *rankList) compare(other *rankList) int {
	switch {
	case o == other || slices.Equal(o.ranks, other.ranks):
		return Ident
	case len(o.ranks) == len(other.ranks) && len(o.where(other, false)) == 0:
		return Similar
	}
	return Unequal
}

// listKey stands for a list of numbers: two are equal exactly if their lists are.
type listKey = unique.Handle[string]

func keyOf(numbers []int) listKey {
	bytes := unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*strconv.IntSize/8)
	return unique.Make(bytes) // which keeps a copy
}

// key tells lists of ranks apart.
func (o *rankList) key() listKey {
	if o.own == (listKey{}) {
		o.own = keyOf(o.ranks)
	}
	return o.own
}

// where lists the members that are, or are not, in other.
func (o *rankList) where(other *rankList, in bool) []int {
	return slices.DeleteFunc(slices.Clone(o.ranks), func(id int) bool { return other.has(id) != in })
}

type group struct {
	Object
	session *session // that it is derived from
	*rankList
}

// GroupEmpty is MPI_GROUP_EMPTY.
var GroupEmpty = func() *Group {
	h := &Group{s: &group{rankList: &rankList{text: "no ranks"}}}
	h.ref = h.s.predefine(event.Group, "MPI_GROUP_EMPTY", h)
	return h
}()

func (r *Rank) newGroup(o *rankList) *Group {
	if len(o.ranks) == 0 {
		return &Group{r.claim(&GroupEmpty.s.Object), GroupEmpty.s}
	}
	s := &group{rankList: o}
	return &Group{r.adopt(&s.Object, event.Group, &Group{Ref{object: &s.Object, borrowed: true}, s}), s}
}

// groupOf returns a handle to a communicator's or window's group: the same one while any handle lives.
func (r *Rank) groupOf(o *rankList, cached **group) *Group {
	if s := *cached; s != nil && !s.dead {
		return &Group{r.claim(&s.Object), s}
	}
	g := r.newGroup(o)
	if !r.w.muted {
		*cached = g.s
	}
	return g
}

// GroupSize counts the members.
func (r *Rank) GroupSize(g *Group) (size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Group_size", g)
	return len(g.s.ranks), nil
}

// GroupRank returns the caller's rank in a group, or Undefined.
func (r *Rank) GroupRank(g *Group) (rank int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Group_rank", g)
	return g.s.find(r.id), nil
}

// GroupFree frees a group.
func (r *Rank) GroupFree(g *Group) (err error) {
	defer r.leave(&err)
	r.enterFree("MPI_Group_free", g)
	r.free(g)
	return nil
}

func (r *Rank) enterGroups(call string, a, b *Group) {
	r.enter(call, nil)
	r.need("group1", a)
	r.need("group2", b)
}

func inRange(class errs.Class, arg string, got, size int) {
	if got < 0 || got >= size {
		fail(errs.Invalid(class, arg, got, "0 to %d", size-1))
	}
}

// GroupTranslateRanks finds members of one group in another.
func (r *Rank) GroupTranslateRanks(from *Group, n int, ranks []int, to *Group) (places []int, err error) {
	defer r.leave(&err)
	r.enterGroups("MPI_Group_translate_ranks", from, to)
	atLeast(errs.Arg, "n", n, 0)
	long("ranks1", ranks, n)
	places = slices.Clone(ranks[:n])
	for i, rank := range places {
		if rank != ProcNull {
			inRange(errs.Rank, "a rank in ranks1", rank, len(from.s.ranks))
			places[i] = to.s.find(from.s.ranks[rank])
		}
	}
	return places, nil
}

// GroupCompare returns Ident, Similar or Unequal.
func (r *Rank) GroupCompare(a, b *Group) (result int, err error) {
	defer r.leave(&err)
	r.enterGroups("MPI_Group_compare", a, b)
	return a.s.compare(b.s.rankList), nil
}

func (r *Rank) combine(call string, a, b *Group, members func(a, b *rankList) []int) (g *Group, err error) {
	defer r.leave(&err)
	r.enterGroups(call, a, b)
	return r.derive(a.s.rankList, b.s.rankList, nil, func() []int { return members(a.s.rankList, b.s.rankList) }), nil
}

// GroupUnion has the members of a, then the other members of b.
func (r *Rank) GroupUnion(a, b *Group) (*Group, error) {
	return r.combine("MPI_Group_union", a, b, func(a, b *rankList) []int {
		return slices.Concat(a.ranks, b.where(a, false))
	})
}

// GroupIntersection has the members of a that are in b.
func (r *Rank) GroupIntersection(a, b *Group) (*Group, error) {
	return r.combine("MPI_Group_intersection", a, b, func(a, b *rankList) []int { return a.where(b, true) })
}

// GroupDifference has the members of a that are not in b.
func (r *Rank) GroupDifference(a, b *Group) (*Group, error) {
	return r.combine("MPI_Group_difference", a, b, func(a, b *rankList) []int { return a.where(b, false) })
}

// subset makes a group of the listed members, or of the others. With width 3
// the list holds triples of first, last and stride.
func (r *Rank) subset(call string, g *Group, n int, list []int, width int, include bool) (sub *Group, err error) {
	defer r.leave(&err)
	r.enter(call, g)
	arg, size := "ranges", len(g.s.ranks)
	if width == 1 {
		arg = "ranks"
	}
	inRange(errs.Arg, "n", n, size+1)
	long(arg, list, n*width)
	return r.derive(g.s.rankList, nil, list[:n*width], func() []int {
		picked := g.s.pick(arg, list[:n*width], width)
		if include {
			return picked.ranks
		}
		return g.s.where(picked, false)
	}), nil
}

func (o *rankList) pick(arg string, list []int, width int) *rankList {
	picked, seen, size := &rankList{}, map[int]bool{}, len(o.ranks)
	for item := range slices.Chunk(list, width) {
		first, last, stride := item[0], item[0], 1
		if width == 3 {
			last, stride = item[1], item[2]
		}
		if stride == 0 || first != last && last > first != (stride > 0) {
			fail(errs.Invalid(errs.Arg, "a stride in ranges", stride, "one that leads from %d to %d", first, last))
		}
		for k := range (last-first)/stride + 1 {
			rank := first + k*stride
			inRange(errs.Rank, "a rank in "+arg, rank, size)
			if seen[rank] {
				fail(errs.Invalid(errs.Rank, arg, fmt.Sprint("a list with rank ", rank, " twice"), "distinct ranks"))
			}
			seen[rank], picked.ranks = true, append(picked.ranks, o.ranks[rank])
		}
	}
	return picked
}

// GroupIncl has the listed members, in that order.
func (r *Rank) GroupIncl(g *Group, n int, ranks []int) (*Group, error) {
	return r.subset("MPI_Group_incl", g, n, ranks, 1, true)
}

// GroupExcl has all but the listed members.
func (r *Rank) GroupExcl(g *Group, n int, ranks []int) (*Group, error) {
	return r.subset("MPI_Group_excl", g, n, ranks, 1, false)
}

// GroupRangeIncl is GroupIncl with n triples of first, last and stride, one after another.
func (r *Rank) GroupRangeIncl(g *Group, n int, ranges []int) (*Group, error) {
	return r.subset("MPI_Group_range_incl", g, n, ranges, 3, true)
}

// GroupRangeExcl is GroupExcl with such triples.
func (r *Rank) GroupRangeExcl(g *Group, n int, ranges []int) (*Group, error) {
	return r.subset("MPI_Group_range_excl", g, n, ranges, 3, false)
}

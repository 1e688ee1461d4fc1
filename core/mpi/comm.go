package mpi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// What CommSplitType can split by.
const (
	CommTypeShared         = 1
	CommTypeHWGuided       = 2
	CommTypeHWUnguided     = 3
	CommTypeResourceGuided = 4
)

type communicator struct {
	Object
	member
	worldly  bool // MPI_COMM_WORLD or a duplicate, so it has the predefined attributes
	grid     *grid
	graph    *graph
	session  *session // that it is derived from
	attached *attached
	hints    hints
	groups   [2]*group
	borrowed Comm
}

func (r *Rank) predefinedComm(name string, m member) *Comm {
	s := &communicator{member: m}
	s.borrowed, s.rank = Comm{s.predefine(event.Comm, name, &s.borrowed), s}, r
	return &s.borrowed
}

// CommWorld returns MPI_COMM_WORLD.
func (r *Rank) CommWorld() *Comm {
	if r.world == nil {
		r.world = r.predefinedComm("MPI_COMM_WORLD", member{context: r.w.everyone, me: r.id})
		r.world.s.worldly = true
	}
	return r.world
}

// CommSelf returns MPI_COMM_SELF.
func (r *Rank) CommSelf() *Comm {
	if r.self == nil {
		r.self = r.predefinedComm("MPI_COMM_SELF", member{context: r.w.newContext(&rankList{ranks: []int{r.id}}, nil)})
	}
	return r.self
}

// newComm makes a communicator, with its parent's error handler. A nil member gives nil.
func (r *Rank) newComm(parent *Comm, m *member) *Comm {
	if m == nil {
		return nil
	}
	s := &communicator{member: *m, session: parent.s.session}
	s.borrowed = Comm{Ref{object: &s.Object, borrowed: true}, s}
	c := &Comm{r.adopt(&s.Object, event.Comm, &s.borrowed), s}
	r.setHandler(&s.Object, parent.s.handler)
	return c
}

// Peers counts the ranks that a communicator's collectives have array entries for. It is 0 for a bad handle.
func (c *Comm) Peers() (far, near, dims int) {
	if !c.Ref().Live() {
		return 0, 0, 0
	}
	if c.s.grid != nil {
		dims = len(c.s.grid.dims)
	}
	return len(c.s.far().ranks), len(c.s.near().ranks), dims
}

func (c *Comm) needInter(inter bool) {
	switch {
	case inter && !c.s.inter():
		fail(errs.Invalid(errs.Comm, "comm", "an intracommunicator", "an intercommunicator"))
	case !inter && c.s.inter():
		fail(errs.Invalid(errs.Comm, "comm", "an intercommunicator", "an intracommunicator"))
	}
}

// CommRank returns the caller's rank.
func (r *Rank) CommRank(c *Comm) (rank int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_rank", c)
	return c.s.me, nil
}

// CommSize counts the ranks of the local group.
func (r *Rank) CommSize(c *Comm) (size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_size", c)
	return len(c.s.near().ranks), nil
}

// CommGroup returns the local group.
func (r *Rank) CommGroup(c *Comm) (g *Group, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_group", c)
	return r.groupOf(c.s.near(), &c.s.groups[0]), nil
}

// CommCompare returns Ident, Congruent, Similar or Unequal.
func (r *Rank) CommCompare(a, b *Comm) (result int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_compare", nil)
	r.about(r.need("comm1", a))
	r.need("comm2", b)
	switch {
	case a.s == b.s:
		return Ident, nil
	case a.s.inter() != b.s.inter():
		return Unequal, nil
	}
	return max(Congruent, a.s.near().compare(b.s.near()), a.s.far().compare(b.s.far())), nil
}

// CommDup duplicates a communicator, with its topology and, through their copy callbacks, its attributes.
func (r *Rank) CommDup(c *Comm) (*Comm, error) { return r.dup("MPI_Comm_dup", c, nil) }

// CommDupWithInfo is CommDup with hints.
func (r *Rank) CommDupWithInfo(c *Comm, h *Info) (*Comm, error) {
	return r.dup("MPI_Comm_dup_with_info", c, h)
}

func (r *Rank) dup(call string, c *Comm, h *Info) (twin *Comm, err error) {
	defer r.leave(&err)
	r.enter(call, c)
	hints, p := r.optionalInfo(h), &part{}
	withdraw := r.join(&c.s.member, p)
	if p.collective.twin == nil {
		p.collective.twin = r.w.newContext(c.s.sides[0], c.s.sides[1])
	}
	var op *operation
	if r.top().form == blocking {
		r.await(p, withdraw)
	} else {
		op = r.newOperation(p, withdraw, &c.s.Object)
		r.perform(func() *operation { return op })
	}
	fresh := r.newComm(c, &member{context: p.collective.twin, half: c.s.half, me: c.s.me, unready: op != nil})
	if op != nil {
		op.finish = func() Status {
			fresh.s.unready = false
			return emptyStatus
		}
	}
	fresh.s.worldly, fresh.s.grid, fresh.s.graph, fresh.s.hints = c.s.worldly, c.s.grid, c.s.graph, hints
	fresh.s.Duplicate = true
	r.copyAttrs(&c.s.Object, fresh)
	return fresh, nil
}

// CommFree frees a communicator. It is matched as a collective, but does not block.
func (r *Rank) CommFree(c *Comm) (err error) {
	defer r.leave(&err)
	r.releaseComm("MPI_Comm_free", c)
	r.join(&c.s.member, &part{})
	r.free(c)
	return nil
}

// CommDisconnect is CommFree that waits for the other ranks.
func (r *Rank) CommDisconnect(c *Comm) (err error) {
	defer r.leave(&err)
	r.releaseComm("MPI_Comm_disconnect", c)
	r.joinCollective(&c.s.member, &part{})
	r.free(c)
	return nil
}

func (r *Rank) releaseComm(call string, c *Comm) {
	if o := r.enterFree(call, c); o.refs == 1 || !r.w.Like.LateCommDelete {
		must(r.clear(o, r.w.Like.Attrs.OnFailure))
	}
	if c.s.attached != nil {
		r.detach(c.s.attached)
	}
}

// CommSetInfo adds hints.
func (r *Rank) CommSetInfo(c *Comm, h *Info) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_set_info", c)
	hints := c.s.hints.with(r.optionalInfo(h))
	r.joinCollective(&c.s.member, &part{})
	c.s.hints = hints
	return nil
}

// CommGetInfo returns a new info object with the hints that are in force.
func (r *Rank) CommGetInfo(c *Comm) (h *Info, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_get_info", c)
	return r.newInfo(c.s.hints.inForce(commHints)), nil
}

// split meets, and returns the caller's place among the ranks of its colour, in the order of their keys.
func (r *Rank) split(in *member, p *part) *member {
	m := r.joinCollective(in, p)
	if m.members == nil {
		m.members = r.w.partition(m)
	}
	return m.members[in.slot()]
}

func (w *World) partition(m *collective) []*member {
	in, slots := m.in, event.AllRanks(len(m.parts))
	slices.SortStableFunc(slots, func(a, b int) int {
		return cmp.Or(cmp.Compare(m.parts[a].color, m.parts[b].color), cmp.Compare(m.parts[a].key, m.parts[b].key))
	})
	members := make([]*member, len(slots))
	for len(slots) > 0 {
		color := m.parts[slots[0]].color
		end := slices.IndexFunc(slots, func(slot int) bool { return m.parts[slot].color != color })
		if end < 0 {
			end = len(slots)
		}
		same := slots[:end]
		slots = slots[len(same):]
		c := w.newContext(&rankList{}, nil)
		if in.sides[1] != nil {
			c.sides[1] = &rankList{}
		}
		for _, slot := range same {
			half := 0
			if slot >= len(in.sides[0].ranks) {
				half = 1
			}
			members[slot] = &member{context: c, half: half, me: len(c.sides[half].ranks)}
			c.sides[half].ranks = append(c.sides[half].ranks, in.worldRank(slot))
		}
		if color == Undefined || len(c.sides[0].ranks) == 0 || c.sides[1] != nil && len(c.sides[1].ranks) == 0 {
			for _, slot := range same {
				members[slot] = nil
			}
		}
	}
	return members
}

// CommSplit makes one communicator for each colour.
func (r *Rank) CommSplit(c *Comm, color, key int) (sub *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_split", c)
	if color < 0 && color != Undefined {
		fail(errs.Invalid(errs.Arg, "color", color, "0 or more, or MPI_UNDEFINED"))
	}
	return r.newComm(c, r.split(&c.s.member, &part{color: color, key: key, orders: true})), nil
}

// CommSplitType splits by what ranks share. All ranks here share memory.
func (r *Rank) CommSplitType(c *Comm, splitType, key int, h *Info) (sub *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_split_type", c)
	hints := r.optionalInfo(h)
	color := Undefined
	switch splitType {
	case CommTypeShared:
		color = 0
	case CommTypeHWGuided, CommTypeResourceGuided:
		// The one node is the only resource that ranks are known to share.
		pset := slices.Index(psets, strings.ToLower(hints.get("mpi_pset_name")))
		switch {
		case hints.get("mpi_hw_resource_type") == "mpi_shared_memory":
			color = 0
		case pset >= 0 && splitType == CommTypeResourceGuided && c.s.session != nil:
			color = r.psetMembers(psets[pset]).ranks[0]
		}
	case CommTypeHWUnguided, Undefined:
	default:
		fail(errs.Invalid(errs.Arg, "split_type", splitType, "one of the MPI_COMM_TYPE_ constants, or MPI_UNDEFINED"))
	}
	if c := r.course(); c != nil && c.Color != nil {
		color = *c.Color
	}
	sub = r.newComm(c, r.split(&c.s.member, &part{color: color, key: key, orders: true}))
	if sub != nil {
		sub.s.hints = hints
	}
	return sub, nil
}

func (r *Rank) subgroup(c *Comm, g *Group) {
	r.need("group", g)
	if c.s.near().identity || g.s.rankList == c.s.near() || g.s.within == c.s.near().key() || len(g.s.ranks) == 0 {
		return
	}
	if strangers := g.s.where(c.s.near(), false); len(strangers) > 0 {
		fail(errs.Invalid(errs.Group, "group", fmt.Sprint("one with world rank ", strangers[0]),
			"only members of %s", c.s))
	}
	g.s.within = c.s.near().key()
}

// CommCreate makes a communicator of a group. All ranks of c call it.
func (r *Rank) CommCreate(c *Comm, g *Group) (sub *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_create", c)
	r.subgroup(c, g)
	p := &part{color: Undefined, key: g.s.find(r.id)}
	if p.key != Undefined {
		p.color = 0
		if !c.s.inter() {
			p.color = g.s.ranks[0]
		}
	}
	m := r.split(&c.s.member, p)
	if m != nil && m.near().key() != g.s.key() {
		fail(errs.New(errs.Group, errs.CollectiveMismatch, "the members of %s did not all pass this same group", g.s))
	}
	return r.newComm(c, m), nil
}

// subset names the ranks that meet apart from the rest of a communicator.
type subset struct {
	members listKey
	tag     int
	name    string // instead, without a parent
	leaders bool   // of MPI_Intercomm_create
}

// aside returns the caller's place in a context where only some ranks of c
// meet, once, and the way to give that context up.
func (r *Rank) aside(c *context, key subset, o *rankList) (*member, func()) {
	if c.side == nil {
		c.side = map[subset]*context{}
	}
	if old := c.side[key]; old == nil || old.closed > 0 {
		c.side[key] = r.w.newContext(o, nil)
	}
	in := c.side[key]
	return &member{context: in, me: in.sides[0].find(r.id)}, func() {
		if c.side[key] == in {
			delete(c.side, key)
		}
	}
}

// CommCreateGroup makes a communicator of a group. Only its members call it.
func (r *Rank) CommCreateGroup(c *Comm, g *Group, tag int) (sub *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_create_group", c)
	c.needInter(false)
	r.subgroup(c, g)
	inRange(errs.Tag, "tag", tag, r.w.tagBound())
	if !g.s.has(r.id) {
		return nil, nil
	}
	in, done := r.aside(c.s.context, subset{members: g.s.key(), tag: tag}, g.s.rankList)
	fresh := r.newComm(c, r.split(in, &part{}))
	done()
	if copyable(&c.s.Object) {
		habit := func(l *Library) string {
			if l.CreateGroupCopies {
				return "copies them"
			}
			return "does not copy them"
		}
		r.report(r.unportable(habit,
			"set the attributes that the new communicator needs yourself",
			"%s has attributes that a copy callback would pass on", c.s))
	}
	if r.w.Like.CreateGroupCopies {
		r.copyAttrs(&c.s.Object, fresh)
	}
	return fresh, nil
}

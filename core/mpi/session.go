package mpi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file has sessions (MPI 4.1, section 11.3).

type session struct {
	Object
	level    int
	attached attached
}

// psets has the sets of processes, in lower case.
var psets = []string{"mpi://world", "mpi://self"}

var threadLevelNames = []string{
	"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE",
}

// needsNoWorld reports whether a call is allowed outside MPI_Init and MPI_Finalize.
func (r *Rank) needsNoWorld(call string, subject Handle) bool {
	if call == "MPI_Session_create_errhandler" || subject != nil && subject.Sort() == event.Errhandler {
		return true
	}
	c, isComm := subject.(*Comm)
	return r.extras != nil && r.sessions > 0 && (!isComm || c == nil || !c.s.Predefined())
}

// handledBy gives a call's errors to a handler that is meant for the object which it makes.
func (r *Rank) handledBy(sort event.Sort, h *Errhandler) {
	if o := r.need("errhandler", h); !o.Predefined() && h.s.serves != sort {
		fail(errs.Invalid(errs.Errhandler, "errhandler", "one for a "+h.s.serves.Noun(), "one for a %s", sort.Noun()))
	}
	var null Handle = (*Session)(nil)
	if sort == event.Comm {
		null = (*Comm)(nil)
	}
	r.top().subject = &Object{Object: event.Object{Sort: sort}, handler: h.s, self: null}
}

// SessionInit starts a session.
func (r *Rank) SessionInit(h *Info, handler *Errhandler) (s *Session, err error) {
	defer r.leave(&err)
	r.push("MPI_Session_init")
	r.entered()
	r.handledBy(event.Session, handler)
	wanted := r.optionalInfo(h).get("thread_level")
	level := slices.Index(threadLevelNames, cmp.Or(wanted, threadLevelNames[ThreadSerialized]))
	if level < 0 {
		fail(errs.Invalid(errs.Arg, "thread_level", wanted, "the name of one of the MPI_THREAD_ levels"))
	}
	own := &session{level: min(level, ThreadSerialized)}
	s = &Session{r.adopt(&own.Object, event.Session, &Session{Ref{object: &own.Object, borrowed: true}, own}), own}
	r.setHandler(&own.Object, handler.s)
	r.more().sessions++
	if r.phase != active {
		r.required = max(r.required, level)
	}
	return s, nil
}

// SessionFinalize ends a session.
func (r *Rank) SessionFinalize(s *Session) (err error) {
	defer r.leave(&err)
	r.enterFree("MPI_Session_finalize", s)
	r.detach(&s.s.attached)
	r.free(s)
	r.sessions--
	return nil
}

// SessionGetInfo returns a new info object with the hints that are in force.
func (r *Rank) SessionGetInfo(s *Session) (h *Info, err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_get_info", s)
	return r.newInfo(hints{{"thread_level", threadLevelNames[s.s.level]}, {memoryKinds, "mpi,system"}}), nil
}

// SessionGetNumPsets counts the sets of processes.
func (r *Rank) SessionGetNumPsets(s *Session, h *Info) (n int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_get_num_psets", s)
	r.optionalInfo(h)
	return len(psets), nil
}

// SessionGetNthPset returns the room that a set's name takes, and as much of that as some room holds.
func (r *Rank) SessionGetNthPset(s *Session, h *Info, n, room int) (needed int, name string, err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_get_nth_pset", s)
	r.optionalInfo(h)
	inRange(errs.Arg, "n", n, len(psets))
	atLeast(errs.Arg, "pset_len", room, 0)
	name = "mpi://" + strings.ToUpper(psets[n][len("mpi://"):])
	return len(name) + 1, name[:max(0, min(len(name), room-1))], nil
}

func (r *Rank) psetMembers(name string) *rankList {
	switch slices.Index(psets, strings.ToLower(name)) {
	case 0:
		return r.w.everyone.sides[0]
	case 1:
		return &rankList{ranks: []int{r.id}}
	}
	panic(&fault{Error: errs.Invalid(errs.Arg, "pset_name", strconv.Quote(name), "mpi://WORLD or mpi://SELF")})
}

// SessionGetPsetInfo returns a new info object with a set's size.
func (r *Rank) SessionGetPsetInfo(s *Session, name string) (h *Info, err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_get_pset_info", s)
	return r.newInfo(hints{{"mpi_size", strconv.Itoa(len(r.psetMembers(name).ranks))}}), nil
}

// GroupFromSessionPset returns the group of a set.
func (r *Rank) GroupFromSessionPset(s *Session, name string) (g *Group, err error) {
	defer r.leave(&err)
	r.enter("MPI_Group_from_session_pset", s)
	g = r.newGroup(r.psetMembers(name))
	g.s.session = s.s
	return g, nil
}

// parentless makes a communicator that has none.
func (r *Rank) parentless(m *member, of *Group, h hints, handler *Errhandler) *Comm {
	c := r.newComm(&Comm{s: &communicator{Object: Object{handler: handler.s}, session: of.s.session}}, m)
	c.s.hints, c.s.worldly = h, true
	return c
}

// CommCreateFromGroup makes a communicator of a group. Only its members call it.
func (r *Rank) CommCreateFromGroup(g *Group, tag string, h *Info, handler *Errhandler) (c *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_create_from_group", g)
	r.handledBy(event.Comm, handler)
	hints := r.optionalInfo(h)
	if !g.s.has(r.id) {
		return nil, nil
	}
	in, done := r.aside(r.w.last, subset{members: g.s.key(), name: tag}, g.s.rankList)
	m := r.split(in, &part{})
	done()
	return r.parentless(m, g, hints, handler), nil
}

// IntercommCreateFromGroups joins two groups. Only the leaders need know the other.
func (r *Rank) IntercommCreateFromGroups(
	local *Group, leader int, remote *Group, remoteLeader int, tag string, h *Info, handler *Errhandler,
) (c *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Intercomm_create_from_groups", local)
	r.handledBy(event.Comm, handler)
	hints := r.optionalInfo(h)
	if !local.s.has(r.id) {
		return nil, nil
	}
	inRange(errs.Rank, "local_leader", leader, len(local.s.ranks))
	p := &part{agree: leader, about: "leaders"}
	if local.s.ranks[leader] == r.id {
		r.need("remote_group", remote)
		inRange(errs.Rank, "remote_leader", remoteLeader, len(remote.s.ranks))
		p.joint, p.color = r.joinLeader(local.s.rankList, r.w.last, remote.s.ranks[remoteLeader], subset{name: tag})
	}
	in, done := r.aside(r.w.last, subset{members: local.s.key(), name: tag, tag: 1}, local.s.rankList)
	led := r.joinCollective(in, p).parts[leader]
	done()
	return r.parentless(&member{context: led.joint, half: led.color, me: in.me}, local, hints, handler), nil
}

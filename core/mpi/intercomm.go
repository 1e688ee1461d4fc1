package mpi

import (
	"slices"

	"github.com/mpish/mpish/core/errs"
)

// CommTestInter reports whether c is an intercommunicator.
func (r *Rank) CommTestInter(c *Comm) (inter bool, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_test_inter", c)
	return c.s.inter(), nil
}

// CommRemoteSize counts the ranks of the remote group.
func (r *Rank) CommRemoteSize(c *Comm) (size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_remote_size", c)
	c.needInter(true)
	return len(c.s.far().ranks), nil
}

// CommRemoteGroup returns the remote group.
func (r *Rank) CommRemoteGroup(c *Comm) (g *Group, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_remote_group", c)
	c.needInter(true)
	return r.groupOf(c.s.far(), &c.s.groups[1]), nil
}

// IntercommCreate joins two groups, whose leaders meet through a peer communicator.
func (r *Rank) IntercommCreate(c *Comm, leader int, peer *Comm, remoteLeader, tag int) (inter *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Intercomm_create", c)
	c.needInter(false)
	inRange(errs.Rank, "local_leader", leader, c.s.size())
	p := &part{agree: leader, about: "leaders"}
	if c.s.me == leader {
		r.need("peer_comm", peer)
		inRange(errs.Rank, "remote_leader", remoteLeader, len(peer.s.far().ranks))
		inRange(errs.Tag, "tag", tag, r.w.tagBound())
		p.joint, p.color = r.joinLeader(c.s.near(), peer.s.context, peer.s.far().ranks[remoteLeader], subset{tag: tag})
	}
	led := r.joinCollective(&c.s.member, p).parts[leader]
	return r.newComm(c, &member{context: led.joint, half: led.color, me: c.s.me}), nil
}

// joinLeader returns the context that two leaders agree on, and the caller's half of it.
func (r *Rank) joinLeader(mine *rankList, peer *context, other int, key subset) (*context, int) {
	if mine.has(other) {
		fail(errs.Invalid(errs.Rank, "remote_leader", "in the local group", "a rank of another group"))
	}
	pair := &rankList{ranks: []int{min(r.id, other), max(r.id, other)}}
	key.members, key.leaders = pair.key(), true
	in, done := r.aside(peer, key, pair)
	m := r.joinCollective(in, &part{rankList: mine})
	done()
	if m.twin == nil {
		m.twin = r.w.newContext(m.parts[0].rankList, m.parts[1].rankList)
	}
	if len(m.parts[0].rankList.where(m.parts[1].rankList, true)) > 0 {
		fail(errs.Invalid(errs.Comm, "local_comm", "a group that overlaps the remote one", "disjoint groups"))
	}
	return m.twin, in.me
}

// IntercommMerge makes one group of both, with the one that is not high first.
func (r *Rank) IntercommMerge(c *Comm, high bool) (merged *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Intercomm_merge", c)
	c.needInter(true)
	key := 0
	if high {
		key = 1
	}
	m := r.joinCollective(&c.s.member, &part{key: key})
	if m.twin == nil {
		low := 0
		if m.parts[0].key > m.parts[len(m.parts)-1].key {
			low = 1
		}
		m.twin = r.w.newContext(&rankList{ranks: slices.Concat(c.s.sides[low].ranks, c.s.sides[1-low].ranks)}, nil)
	}
	return r.newComm(c, &member{context: m.twin, me: m.twin.sides[0].find(r.id)}), nil
}

// CommGetParent returns the null handle, because no rank was spawned.
func (r *Rank) CommGetParent() (parent *Comm, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_get_parent", nil)
	return nil, nil
}

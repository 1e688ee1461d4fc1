package mpi

import (
	"math"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file has the buffers of buffered sends (MPI 4.1, section 3.6): a communicator's, a session's or the rank's.

// BsendOverhead is the room that each buffered message takes beside its data.
const BsendOverhead = 96

// BufferAutomatic is MPI_BUFFER_AUTOMATIC, a buffer that always has room.
var BufferAutomatic = mem.Ptr{Addr: -2}

// attached is such a buffer. Only its room is used.
type attached struct {
	buffer      mem.Ptr
	room, inUse int
	isAttached  bool
	use         use // which keeps the program's stores out
}

func (r *Rank) bufferFor(c *communicator) *attached {
	switch {
	case c.attached != nil && c.attached.isAttached:
		return c.attached
	case c.session != nil && c.session.attached.isAttached:
		return &c.session.attached
	}
	return &r.more().attached
}

func (c *communicator) buffer() *attached {
	if c.attached == nil {
		c.attached = &attached{}
	}
	return c.attached
}

func (a *attached) reserve(size int) {
	if need := size + BsendOverhead; need > a.room-a.inUse {
		fail(errs.New(errs.Buffer, errs.BufferOverflow,
			"the message needs %d bytes of the attached buffer, which has %d free", need, a.room-a.inUse).
			WithFix("give MPI_Buffer_attach room for every message in flight, plus MPI_BSEND_OVERHEAD each"))
	}
	a.inUse += size + BsendOverhead
}

func (r *Rank) attach(a *attached, buf mem.Ptr, size int) {
	var g mem.Region
	if buf == BufferAutomatic {
		size = math.MaxInt
	} else {
		g = r.region(names{"buffer", "size", ""}, buf, size, Byte, event.Store)
	}
	if a.isAttached {
		fail(errs.Invalid(errs.Buffer, "buffer", "a second one", "the first to be detached"))
	}
	*a = attached{buffer: buf, room: size, isAttached: true}
	if g.Count > 0 {
		a.use = r.begin(&g, event.Load, false)
	}
}

// flushAttached waits until the messages that are in a buffer now have been received.
func (r *Rank) flushAttached(a *attached) {
	waiting := slices.DeleteFunc(slices.Clone(r.more().loose), func(m *message) bool { return m.room != a })
	left := func() (ranks []int, _ bool) {
		waiting = slices.DeleteFunc(waiting, func(m *message) bool { return m.received != nil || m.accounted })
		for _, m := range waiting {
			ranks = append(ranks, m.to.id)
		}
		return ranks, false
	}
	empty := &condition{waitsOn: left, detail: "to receive", holds: func() bool {
		ranks, _ := left()
		return ranks == nil
	}}
	r.perform(func() *operation { return r.newOperation(empty, func() {}, r.top().subject) })
}

func (r *Rank) detach(a *attached) (buf mem.Ptr, size int) {
	r.flushAttached(a)
	r.end(&a.use)
	buf, size, *a = a.buffer, a.room, attached{}
	if buf == BufferAutomatic {
		size = 0
	}
	return buf, size
}

// BufferAttach gives the rank's buffered sends their room.
func (r *Rank) BufferAttach(buf mem.Ptr, size int) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Buffer_attach", nil)
	r.attach(&r.more().attached, buf, size)
	return nil
}

// BufferDetach waits until those have been received, and returns the buffer.
func (r *Rank) BufferDetach() (buf mem.Ptr, size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Buffer_detach", nil)
	buf, size = r.detach(&r.more().attached)
	return buf, size, nil
}

// BufferFlush only waits.
func (r *Rank) BufferFlush() (err error) {
	defer r.leave(&err)
	r.enter("MPI_Buffer_flush", nil)
	r.flushAttached(&r.more().attached)
	return nil
}

// AttachBuffer gives a communicator's buffered sends their room.
func (r *Rank) AttachBuffer(c *Comm, buf mem.Ptr, size int) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_attach_buffer", c)
	r.attach(c.s.buffer(), buf, size)
	return nil
}

// DetachBuffer waits until those have been received, and returns the buffer.
func (r *Rank) DetachBuffer(c *Comm) (buf mem.Ptr, size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_detach_buffer", c)
	buf, size = r.detach(c.s.buffer())
	return buf, size, nil
}

// FlushBuffer only waits.
func (r *Rank) FlushBuffer(c *Comm) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Comm_flush_buffer", c)
	r.flushAttached(c.s.buffer())
	return nil
}

// SessionAttachBuffer gives a session's buffered sends their room.
func (r *Rank) SessionAttachBuffer(s *Session, buf mem.Ptr, size int) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_attach_buffer", s)
	r.attach(&s.s.attached, buf, size)
	return nil
}

// SessionDetachBuffer waits until those have been received, and returns the buffer.
func (r *Rank) SessionDetachBuffer(s *Session) (buf mem.Ptr, size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_detach_buffer", s)
	buf, size = r.detach(&s.s.attached)
	return buf, size, nil
}

// SessionFlushBuffer only waits.
func (r *Rank) SessionFlushBuffer(s *Session) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Session_flush_buffer", s)
	r.flushAttached(&s.s.attached)
	return nil
}

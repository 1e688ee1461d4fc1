package mpi

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/rma"
)

// This file is the part of a View about windows, their memory and their transfers.

// Window describes the rank's part of a window, or returns nil if that has been freed.
func (view View) Window(w *Win) *event.Memory {
	if w.s.dead || w.s.withdrawn {
		return nil
	}
	at, size := w.s.shown()
	switch declared := w.s.declared.Type; {
	case at.Block != nil && at.Block.Cell != nil:
		return view.Memory(at, size, nil)
	case declared != nil:
		return view.Memory(at, size, declared.Element().Layout())
	}
	return view.Memory(at, size, w.s.firstCell)
}

// shown returns the memory that a window's picture is of.
func (s *window) shown() (at mem.Ptr, size int) {
	if first := s.exposed.First(0, math.MaxInt); s.flavor == WinFlavorDynamic && first != nil {
		return first.Value.Ptr, first.Value.Count
	}
	return s.base, s.size
}

// Shown lists the bytes that the pictures of the rank's windows have.
func (view View) Shown() (runs []datatype.Run) {
	for _, s := range view.rank.windows() {
		at, size := s.shown()
		runs = append(runs, datatype.Run{Offset: at.Addr, Length: min(size, MaxMemory)})
	}
	return runs
}

// MaxMemory is the most of a buffer that a description holds.
const MaxMemory = 1 << 16

// Memory describes size bytes, to be read as cells of a type if one is known.
func (view View) Memory(at mem.Ptr, size int, cell *datatype.Type) *event.Memory {
	r := view.rank
	g := mem.Region{Ptr: at, Count: min(size, MaxMemory), Type: datatype.Byte, Space: r.space}
	m := &event.Memory{Size: size, Cell: cell}
	if data, err := g.Peek(0, g.Count); err == nil {
		m.Data = data
	}
	if m.Cell == nil && at.Block != nil {
		m.Cell = at.Block.Cell
	}
	mark := func(written *mem.Region) {
		for run := range written.Type.Runs(written.Count) {
			run.Offset += written.Addr - at.Addr
			if len(m.Pending) > MaxMemory {
				break
			}
			m.Pending = append(m.Pending, run)
		}
		if m.Cell == nil || m.Cell == datatype.Byte {
			m.Cell = written.Type.Base
		}
	}
	for _, w := range r.windows() {
		for _, t := range w.incoming() {
			if t.origin.Type != nil && near(&t.remote, &g) {
				mark(&t.remote)
			}
		}
		for _, t := range w.pending.To(rma.All) {
			if t.fetch != nil && !t.applied && near(&t.result, &g) {
				mark(&t.result)
			}
		}
	}
	return m
}

// incoming lists the transfers that have yet to reach this rank's part of the window.
func (s *window) incoming() (all []*transfer) {
	if s.exposure != nil {
		all = slices.Clone(s.exposure.transfers)
	}
	if s.shared.byTarget == nil {
		s.shared.byTarget = map[*window][]*transfer{}
		for _, origin := range s.shared.parts {
			for _, t := range origin.pending.To(rma.All) {
				s.shared.byTarget[t.to] = append(s.shared.byTarget[t.to], t)
			}
		}
	}
	return slices.DeleteFunc(append(all, s.shared.byTarget[s]...), func(t *transfer) bool { return t.applied })
}

// Epochs describes the rank's state on each of its windows.
func (view View) Epochs() (all []event.Epochs) {
	r := view.rank
	for _, s := range r.windows() {
		e := event.Epochs{Win: new(s.Object.Object), Access: s.epochs.String(), Exposure: "none"}
		e.Accessing, e.Exposed = s.epochs.Access != rma.None, s.epochs.Exposed || s.epochs.Fenced()
		if s.epochs.Exposed {
			e.Exposure = "post to " + s.epochs.Origins.Phrase()
		} else if s.epochs.Fenced() {
			e.Exposure = fmt.Sprint("fence ", s.epochs.Fences)
		}
		mine := &rma.Request{Target: s.me, Exclusive: true}
		var holders event.Ranks
		for _, q := range s.shared.locks.Holders(mine) {
			holders, e.Holders = append(holders, q.Origin), lockMode(q)
		}
		if len(holders) > 0 {
			e.Holders = holders.Phrase() + e.Holders
		}
		for q := range s.shared.locks.Queue(s.me) {
			if len(e.Queue) >= maxValueText {
				break
			}
			if e.Queue != "" {
				e.Queue += ", "
			}
			e.Queue += strconv.Itoa(q.Origin) + lockMode(q)
		}
		all = append(all, e)
	}
	return all
}

func lockMode(q *rma.Request) string {
	if q.Exclusive {
		return " (exclusive)"
	}
	return " (shared)"
}

// Pending describes the first so many transfers that this rank's calls will complete, and counts them all.
func (view View) Pending(limit int) (first []event.Pending, total int) {
	r := view.rank
	for _, s := range r.windows() {
		own := s.pending.To(rma.All)
		transfers := own
		if s.exposure != nil {
			transfers = slices.Concat(own, s.exposure.transfers)
		}
		for i, t := range transfers {
			if t.applied {
				continue
			}
			total++
			if len(first) >= limit {
				continue
			}
			until := s.epochs.Closer()
			switch {
			case i >= len(own), s.epochs.Access == rma.Start && t.fetch == nil:
				until = fmt.Sprint("MPI_Win_wait on rank ", t.to.rank.id)
			case s.epochs.Access >= rma.Lock:
				until += " or a flush"
			}
			lo, hi := t.remote.Span()
			first = append(first, event.Pending{
				Win: new(s.Object.Object), Call: t.call, Site: t.site, Origin: t.from.rank.id, Target: t.to.rank.id,
				Disp: t.disp, Unit: t.to.unit,
				Lo: lo - t.to.base.Addr, Hi: hi - t.to.base.Addr, Size: t.remote.Size(), Local: t.local, Until: until,
			})
		}
	}
	return first, total
}

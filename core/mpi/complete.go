package mpi

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/reduce"
	"github.com/mpish/mpish/core/rma"
)

// This file makes transfers take effect, as late as their epochs allow.

// passive is what a window's part needs to order passive-target epochs.
type passive struct {
	sharedUnlocked, exclusiveUnlocked event.Sync
	// What the atomics that wrote each small location knew, the large ones, and all.
	cells       map[int]*event.Sync
	wide, every event.Sync
}

// smallTransfer is the most bytes that count as a flag or counter.
const smallTransfer = 64

func (t *transfer) finished() bool { return t.applied && t.local && t.targetUse == 0 }

// capture takes the origin's bytes, so that the program may reuse them. If they are not seen, it has a copy already.
func (t *transfer) capture() {
	if t.origin.Type == nil || t.copied || t.applied {
		return
	}
	t.copied = true
	t.checkOrigin()
	if t.data != nil {
		t.checkUnchanged()
	} else {
		t.data = packed(&t.origin)
	}
}

// apply moves the data.
func (t *transfer) apply() error {
	w := t.from.rank.w
	if t.data != nil {
		t.capture()
	}
	t.checkOrigin()
	t.applied, t.after = true, nil
	if w.Recorded { // there are no values
		w.advance()
		return nil
	}
	if !t.atomic && t.fetch == nil {
		w.advance()
		if t.copied {
			return t.remote.Unpack(t.data)
		}
		return mem.Copy(&t.remote, &t.origin, &w.scratch)
	}
	if !t.atomic && t.remote.Size() > smallTransfer {
		w.advance()
		return mem.Copy(&t.result, &t.remote, &w.scratch)
	}
	if t.accumulatesInPieces() {
		w.advance()
		return t.accumulateInPieces(&w.scratch)
	}
	old, err := t.remote.Packed()
	if err != nil {
		return err
	}
	if t.fetch != nil {
		if err := t.result.Unpack(old); err != nil {
			return err
		}
		if t.remote.Addr != t.from.lastRead {
			t.from.lastRead = t.remote.Addr
			t.from.rank.polls = 0
		}
	}
	if t.origin.Type == nil {
		return nil
	}
	return t.combine(old)
}

func (t *transfer) accumulatesInPieces() bool {
	return t.fetch == nil && t.op != 0 && !t.copied && t.origin.Size() > mem.Piece &&
		t.origin.Type.Dense(t.origin.Count) && t.remote.Type.Dense(t.remote.Count)
}

func (t *transfer) accumulateInPieces(scratch *mem.Scratch) error {
	base, size := t.remote.Type.Base, min(t.origin.Size(), t.remote.Size())
	step := mem.Piece / base.Size * base.Size
	for done := 0; done < size; done += step {
		n := min(step, size-done)
		room, target := scratch.Take(2*n), t.remote.Part(done, n)
		if err := cmp.Or(t.origin.Part(done, n).Pack(room[:n]), target.Pack(room[n:])); err != nil {
			return err
		}
		t.op.Apply(base, room[:n], room[n:])
		if err := target.Unpack(room[n:]); err != nil {
			return err
		}
	}
	return nil
}

// combine updates the target of an atomic, which held old.
func (t *transfer) combine(old []byte) (err error) {
	if !t.copied {
		t.data, err = t.origin.Packed()
		if err != nil {
			return err
		}
	}
	fresh := slices.Clone(old[:min(len(old), len(t.data))])
	if t.op != 0 {
		t.op.Apply(t.remote.Type.Base, t.data, fresh)
	} else if expected, err := t.compare.Packed(); err != nil {
		return err
	} else if bytes.Equal(expected, old) {
		copy(fresh, t.data)
	}
	if t.from.rank.w.learn(bytes.Equal(fresh, old)) {
		return nil
	}
	t.from.rank.w.advance()
	return t.remote.Unpack(fresh)
}

// effect applies a transfer and says so. It may run on another rank's coroutine.
func (t *transfer) effect() error {
	if t.applied {
		return nil
	}
	r, err := t.from.rank, t.apply()
	if access := t.from.epochs.Access; t.atomic && (access == rma.Lock || access == rma.LockAll) {
		t.order()
	}
	if r.w.Record {
		var move event.Move
		if t.origin.Type != nil {
			move = r.w.recordMove(r.id, &t.origin, t.to.rank.id, &t.remote)
			move.To.In, move.To.Offset = &t.from.Object.Object, t.remote.Addr-t.to.base.Addr
		} else {
			move = r.w.recordMove(t.to.rank.id, &t.remote, r.id, &t.result)
			move.From.In, move.From.Offset = &t.from.Object.Object, t.remote.Addr-t.to.base.Addr
		}
		if t.op != 0 && t.op != reduce.NoOp {
			move.Op = t.op.String()
		}
		r.emit(event.Event{Kind: event.Completed, Site: t.site, Call: t.call, Object: &t.from.Object.Object,
			Peer:     t.to.rank.id,
			Transfer: t.describe(), Moves: []event.Move{move}})
	}
	return err
}

// order puts an atomic after those whose values it reads, and before those that will read its own.
func (t *transfer) order() {
	r, to := t.from.rank, t.to
	points := []*event.Sync{&to.wide}
	if t.remote.Size() <= smallTransfer {
		points = nil
		for e := range t.remote.Type.Typemap(t.remote.Count) {
			if to.cells == nil {
				to.cells = map[int]*event.Sync{}
			}
			addr := t.remote.Addr + e.Disp
			if to.cells[addr] == nil {
				to.cells[addr] = &event.Sync{}
			}
			points = append(points, to.cells[addr])
		}
	}
	if t.fetch != nil {
		r.guess()
		others := &to.every
		if t.remote.Size() <= smallTransfer {
			others = &to.wide
		}
		for _, s := range append(slices.Clip(points), others) {
			r.follow(s)
		}
	}
	if t.op != reduce.NoOp {
		t.endRemote(r)
		for _, s := range append(points, &to.every) {
			r.signal(s)
		}
	}
}

// endRemote says that the target's side is over, as far as rank by knows.
func (t *transfer) endRemote(by *Rank) {
	if t.targetUse != 0 {
		by.endUse(t.targetUse)
		t.targetUse = 0
	}
}

// hindrance returns an atomic that must take effect before t, or nil.
func (t *transfer) hindrance() *transfer {
	for len(t.after) > 0 && t.after[0].applied {
		t.after = t.after[1:]
	}
	if len(t.after) == 0 {
		return nil
	}
	return t.after[0]
}

// openChoice lets the chooser decide when an atomic takes effect, from now on.
func (t *transfer) openChoice() {
	r := t.from.rank
	c := event.Choice{Kind: event.AtomicOrder, Scope: [2]int{t.from.id, t.to.me}, Unordered: t.unordered}
	c.Lo, c.Hi = t.remote.Span()
	if t.op == reduce.NoOp || t.fetch == nil && t.op != reduce.Replace {
		c.Commutes = int(t.op)
	}
	r.announce(c)
	t.choicePoint = r.openChoice(c, onceTrue(func() bool { return t.hindrance() == nil }), func(int) {
		_ = t.effect() // its memory was checked when it was issued
		t.to.rank.task.Wake()
	})
}

// settle makes a transfer take effect now, or when the chooser says.
func (r *Rank) settle(t *transfer) {
	if k := t.choicePoint; k != nil {
		r.await(&condition{holds: func() bool { return k.over }, waitsOn: anybody.peers}, nil)
		t.choicePoint = nil
		r.observe(k)
	}
	must(t.effect())
	r.safePoint()
}

// endLocal says that the origin's buffers are free.
func (t *transfer) endLocal() {
	r := t.from.rank
	t.local = true
	r.end(&t.reading)
	if t.fetch != nil {
		r.end(&t.writing)
		r.end(&t.comparing)
	}
}

func (t *transfer) release() {
	held := t.holds
	t.holds = nil
	for _, o := range held {
		t.from.rank.release(o, nil)
	}
}

// completeLocally frees the origin's buffers. A fetch has to take effect for that.
func (s *window) completeLocally(t *transfer) {
	if t.fetch != nil && !t.local {
		s.applyInOrder(t)
		t.endRemote(s.rank)
	}
	t.capture()
	t.endLocal()
	t.release()
}

func (s *window) applyInOrder(t *transfer) {
	for todo := []*transfer{t}; len(todo) > 0; {
		if last := len(todo) - 1; todo[last].hindrance() != nil {
			todo = append(todo, todo[last].hindrance())
		} else {
			s.rank.settle(todo[last])
			todo = todo[:last]
		}
	}
}

// flushLocal completes the transfers to a target, or to rma.All, at the origin.
func (s *window) flushLocal(target int) {
	for _, t := range s.pending.Unflushed(target) {
		s.completeLocally(t)
		s.pending.Trim(t.to.me, (*transfer).finished) // so that the next need not look past it
	}
	s.pending.Trim(target, (*transfer).finished)
}

// complete finishes the transfers to a target, or to rma.All, at both ends. It runs no callback.
func (s *window) complete(target int) {
	transfers := s.pending.To(target)
	for _, t := range transfers {
		s.rank.settle(t)
	}
	for _, t := range transfers {
		t.endRemote(s.rank)
		t.endLocal()
	}
}

// retire forgets completed transfers, and lets their types go.
func (s *window) retire(target int) {
	transfers := s.pending.To(target)
	s.pending.Drop(target)
	for _, t := range transfers {
		t.release()
	}
}

func (s *window) flush(target int) {
	s.complete(target)
	s.retire(target)
}

package native

import (
	"errors"
	"sync/atomic"
	"time"
)

// A rank and the runtime take turns with a mailbox in shared memory. Whoever
// waits yields its processor a few times, and then sleeps on a socket, which the
// other rings. c/rank.c.in has the same layout.

const (
	maxArgs    = 16
	maxFrames  = 24
	maxWatched = 32
	maxRecords = 1024
	maxStep    = 1 << 24 // a record's count, and its stride either way

	ranksTurn    = 0
	runtimesTurn = 1
)

// What a rank says, and what the runtime answers.
const (
	opCall = iota + 1
	opReturn
	opRecords

	opDone
	opCopy
	opDelete
	opHandle
	opReduce
	opAlloc
	opFree
	opMap
	opUnmap
)

// What a rank has done since its last message.
const (
	recordLoad = iota
	recordStore
	recordMalloc
	recordFree
	recordRefree
	recordRecycle // the address may now be anything's
)

// record is one such thing; or count loads or stores, each stride bytes from the last.
type record struct{ kind, pc, addr, size, count, stride int }

// watch is the addresses whose stores are to be reported, and whose loads too if loads is 1.
type watch struct{ lo, hi, loads int }

type frame struct{ pc, fp int }

type mailbox struct {
	turn, rankAsleep, runtimeAsleep, spins atomic.Uint32
	parcel, _                              atomic.Uint32

	op, call int
	args     [maxArgs]int

	pid, dupFn, observed, atomics int

	nframes  int
	frames   [maxFrames]frame
	nwatched int
	watched  [maxWatched]watch
	nrecords int
	records  [maxRecords]record
}

// message is a private copy of what a rank has sent.
type message struct {
	op, call int
	args     [maxArgs]int
	frames   []frame
	records  []record // only until the next answer
}

var errGarbled = errors.New("it has overwritten its channel to mpish")

// decode checks what is in the mailbox, which the program could have scribbled on.
func (b *mailbox) decode(functions int) (message, error) {
	m := message{op: b.op, call: b.call, args: b.args}
	nframes, nrecords := b.nframes, b.nrecords
	if m.op < opCall || m.op > opRecords || m.op == opCall && (m.call < 0 || m.call >= functions || nframes < 1) ||
		nframes < 0 || nframes > maxFrames || nrecords < 0 || nrecords > maxRecords {
		return m, errGarbled
	}
	m.frames, m.records = append(m.frames, b.frames[:nframes]...), b.records[:nrecords]
	for _, r := range m.records {
		if r.kind < recordLoad || r.kind > recordRecycle || r.addr < 0 || r.size < 0 || r.addr|r.size >= 1<<57 ||
			r.count < 1 || r.count > maxStep || r.count > 1 && (r.size > maxStep || r.stride > maxStep || r.stride < -maxStep) {
			return m, errGarbled
		}
	}
	return m, nil
}

// patience is how long a rank may compute before the others take their turns.
const patience = 50 * time.Millisecond

func (p *process) hasSpoken() bool { return p.box.turn.Load() == runtimesTurn }

// receive waits for the rank's next message. It reports false if the process has ended instead.
func (p *process) receive() bool {
	for i := p.job.spins; i > 0 && !p.hasSpoken(); i-- {
		yieldProcessor()
	}
	if p.hasSpoken() {
		return true
	}
	p.box.runtimeAsleep.Store(1)
	defer p.box.runtimeAsleep.Store(0)
	for start := time.Now(); !p.hasSpoken() && !p.hasEnded(); {
		if time.Since(start) < patience && !p.hungUp {
			p.hungUp = listen([]bell{p.bell}, patience)[0]
			continue
		}
		p.job.away = append(p.job.away, p)
		p.rank.Sleep()
		p.job.away = without(p.job.away, p)
	}
	return p.hasSpoken()
}

// answer hands the mailbox back.
func (p *process) answer(op int, args ...int) {
	p.publishWatches()
	p.box.op = op
	copy(p.box.args[:], args)
	if p.box.turn.Store(ranksTurn); p.box.rankAsleep.Load() != 0 {
		p.bell.ring()
	}
}

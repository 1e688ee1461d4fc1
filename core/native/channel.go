package native

import (
	"time"

	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// patience is how long a rank may compute before the others take their turns.
const patience = 50 * time.Millisecond

func (p *process) hasSpoken() bool { return p.box.Turn.Load() == libmpi.RuntimesTurn }

// receive waits for the rank's next message or its end. It reports false if it is time for the others' turns instead.
func (p *process) receive() bool {
	if !p.away {
		p.spin()
		if p.hasSpoken() {
			return true
		}
		p.box.RuntimeAsleep.Store(1)
		p.since = time.Now()
	}
	for !p.hasSpoken() && !p.hasEnded() {
		if time.Since(p.since) >= patience || p.hungUp || p.box.Blocked.Load() != 0 {
			p.away = true
			return false
		}
		p.hungUp = listen([]bell{p.bell}, patience)[0]
	}
	p.away = false
	p.box.RuntimeAsleep.Store(0)
	return true
}

func (p *process) spin() {
	j := p.job
	if j.calm > 0 {
		j.calm--
		return
	}
	for i := j.spins; i > 0 && !p.hasSpoken() && p.box.Blocked.Load() == 0 && j.calm == 0; i-- {
		before := time.Now()
		yieldProcessor()
		if time.Since(before) > libmpi.LongYield {
			j.calm = libmpi.CalmTurns
		}
	}
}

// answer hands the mailbox back.
func (p *process) answer(op int, args ...int) {
	if p.job.debugging {
		p.arm()
	}
	p.lastOp, p.traps.at = 0, 0
	p.publishWatches()
	rank := p.thread.Rank()
	initialized, _ := rank.Initialized()
	finalized, _ := rank.Finalized()
	p.box.State = libmpi.State{
		Initialized: replay.Flag(initialized), Finalized: replay.Flag(finalized), Provided: p.thread.ThreadLevel(),
		Rank: rank.ID(), Size: len(p.job.processes),
	}
	p.box.Op = op
	copy(p.box.Args[:], args)
	p.box.Turn.Store(libmpi.RanksTurn)
	p.rouse()
}

func (p *process) rouse() {
	if p.box.RankAsleep.Load() != 0 {
		p.bell.ring()
	}
}

package native

import (
	"time"

	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// moment is the longest that one wait for a process lasts, before anything else is looked at.
const moment = 50 * time.Millisecond

func (p *process) hasSpoken() bool { return p.box.Turn.Load() == libmpi.RuntimesTurn }

// receive waits for the rank's next message or its end. It reports false if it is time for the others' turns instead.
func (p *process) receive() bool {
	if p.away {
		p.away = !p.hasSpoken() && !p.hasEnded()
	} else if !p.spin() {
		p.box.RuntimeAsleep.Store(1)
		p.away = !p.awaitMessage()
	}
	if p.away {
		p.flush()
		return false
	}
	if p.box.RuntimeAsleep.Load() != 0 {
		p.box.RuntimeAsleep.Store(0)
	}
	return true
}

func (p *process) awaitMessage() bool {
	w := vigil{process: p, since: time.Now()}
	for nap := time.Millisecond; !p.hasSpoken() && !p.hasEnded(); nap = min(2*nap, moment) {
		if w.isOver() {
			return false
		}
		if p.hungUp { // it is on its way out, or has closed its descriptors
			select {
			case <-p.ended:
			case <-time.After(nap):
			}
		} else {
			p.hungUp = listen([]bell{p.bell}, p.job.ordered.ready(), nap)[0]
		}
		p.job.ordered.passOn(p.rank())
	}
	return true
}

// spin waits for a short while without sleeping, and reports whether the process has spoken.
func (p *process) spin() bool {
	j := p.job
	if j.calm > 0 {
		j.calm--
		return p.hasSpoken()
	}
	for i := j.spins; i > 0 && !p.hasSpoken() && p.box.Blocked.Load() == 0 && j.calm == 0; i-- {
		before := time.Now()
		yieldProcessor()
		if time.Since(before) > libmpi.LongYield {
			j.calm = libmpi.CalmTurns
		}
	}
	return p.hasSpoken()
}

// answer hands the mailbox back.
func (p *process) answer(op int, args ...int) {
	if p.job.debugging {
		p.arm()
	}
	p.lastOp, p.traps.at = 0, 0
	p.publishWatches()
	p.publishWrites()
	rank := p.thread.Rank()
	initialized, _ := rank.Initialized()
	finalized, _ := rank.Finalized()
	state := libmpi.State{
		Initialized: replay.Flag(initialized), Finalized: replay.Flag(finalized),
		Provided: p.numbering.ThreadLevel(p.thread.ThreadLevel()), Rank: rank.ID(), Size: len(p.job.processes),
	}
	if state != p.state {
		p.state, p.box.State = state, state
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

package native

import (
	"slices"
	"time"

	"github.com/mpish/mpish/core/native/libmpi"
)

// patience is how long a rank may compute before the others take their turns.
const patience = 50 * time.Millisecond

func (p *process) hasSpoken() bool { return p.box.Turn.Load() == libmpi.RuntimesTurn }

// receive waits for the rank's next message. It reports false if the process has ended instead.
func (p *process) receive() bool {
	p.spin()
	if p.hasSpoken() {
		return true
	}
	p.box.RuntimeAsleep.Store(1)
	defer p.box.RuntimeAsleep.Store(0)
	for start := time.Now(); !p.hasSpoken() && !p.hasEnded(); {
		if time.Since(start) < patience && !p.hungUp && p.box.Blocked.Load() == 0 {
			p.hungUp = listen([]bell{p.bell}, patience)[0]
			continue
		}
		p.job.away = append(p.job.away, p)
		p.rank.Sleep()
		p.job.away = slices.DeleteFunc(p.job.away, func(other *process) bool { return other == p })
	}
	return p.hasSpoken()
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
	p.publishWatches()
	initialized, _ := p.rank.Initialized()
	finalized, _ := p.rank.Finalized()
	p.box.State = libmpi.State{
		Initialized: flag(initialized), Finalized: flag(finalized), Provided: p.rank.ThreadLevel(),
		Rank: p.rank.ID(), Size: len(p.job.processes),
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

// flag is a boolean in C.
func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

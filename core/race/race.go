// Package race finds the accesses to memory that nothing in MPI orders, from events alone.
//
// order.go keeps a vector clock for each rank, from the Signal and Await events. memory.go keeps the
// accesses that something may still race with, and access.go compares each new one with those.
// clash.go makes the finding, and poll.go tells a loop that waits for a flag from a mistake.
package race

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// Findings takes what a Detector finds.
type Findings interface {
	// Add reports a finding, and returns the one that it is folded into.
	Add(*event.Finding) *event.Finding
	// Repeat counts one of those again. It returns false if it would rather have the whole finding.
	Repeat(*event.Finding) bool
	// Retract takes back so many times that one has happened.
	Retract(f *event.Finding, times int)
}

// Detector reads the events of one world.
type Detector struct {
	// The program has atomics of its own, which may order its loads and stores in shared memory.
	selfSynchronised bool

	findings Findings
	syncs    int // of memory
	ranks    []rankState
	uses     []*access // that have begun and not ended, by event.Event.Use
	accesses slab[access]
	starts   slab[event.Clock]
	segments map[int]*memory
	used     []*memory                   // the segments accessed since all ranks last met
	raced    map[racePair]*event.Finding // so that a repeat costs only a count
}

// NewDetector returns one for so many ranks.
func NewDetector(ranks int, findings Findings) *Detector {
	d := &Detector{
		findings: findings, ranks: make([]rankState, ranks),
		segments: map[int]*memory{}, raced: map[racePair]*event.Finding{},
	}
	for id := range d.ranks {
		d.ranks[id].clock = event.Clock{}.At(event.Stamp{Rank: id, Tick: 1})
	}
	return d
}

// Handle takes the next event.
func (d *Detector) Handle(e *event.Event) {
	switch e.Kind {
	case event.Signal:
		d.interruptWaits(e.Rank)
		d.signal(e.Rank, e.Sync)
	case event.Await:
		if e.Together > 0 {
			d.endWaits(e.Rank)
		}
		d.await(e.Rank, e.Sync, e.Together > 0, e.Together == len(d.ranks))
	case event.Began:
		a := d.accesses.next()
		a.Access = *e.Access
		d.begin(a, e.Use)
	case event.Ended:
		d.end(e.Rank, e.Use)
	case event.Touched:
		if e.Access.Type.IsBasic() && e.Access.Mask == nil {
			d.touch(&access{Access: *e.Access})
		} else {
			d.loop(&access{Access: *e.Access})
		}
	case event.Exposed, event.Withdrawn:
		d.expose(e.Access, e.Kind == event.Exposed)
	case event.Synced:
		d.synced(e.Rank)
	case event.OwnAtomics:
		d.selfSynchronised = true
	case event.Finalized:
		d.endWaits(e.Rank)
	}
}

func (d *Detector) expose(a *event.Access, exposed bool) {
	m := d.memory(a.Memory)
	m.expose(a, exposed)
	if segment := a.Memory < 0; segment && m.windows.Len() == 0 {
		delete(d.segments, a.Memory)
		d.used = slices.DeleteFunc(d.used, func(other *memory) bool { return other == m })
	}
}

package replay

import (
	"slices"

	"github.com/mpish/mpish/core/debug"
)

// This file keeps frozen copies of the processes at the debugger's recent stops, for the variables of the past.

// The limits of those. docs/limits.md lists them too.
const (
	maxStops  = 32  // of each rank
	maxCopies = 256 // of all ranks
)

// stop is a rank as it was while its track had a version.
type stop struct {
	version int
	Snapshot
	drop func()
}

// Remember implements debug.Stacks.
func (t *Target) Remember() {
	if t.tape == nil {
		return
	}
	for _, k := range t.tape.tracks {
		if k.live != nil && k.frozen() == nil && !t.tape.recording.full {
			k.remember(min(maxStops, maxCopies/len(t.ranks)))
		}
	}
}

func (k *track) remember(most int) {
	if most == 0 {
		return
	}
	snapshot, drop := k.Freeze()
	if snapshot == nil {
		return
	}
	stops := &k.tape.recording.stops[k.rank]
	if len(*stops) == most {
		(*stops)[0].drop()
		*stops = slices.Delete(*stops, 0, 1)
	}
	*stops = append(*stops, stop{k.version, snapshot, drop})
}

// frozen returns the copy of the process as it is now, or nil.
func (k *track) frozen() Snapshot {
	for _, s := range k.tape.recording.stops[k.rank] {
		if s.version == k.version {
			return s.Snapshot
		}
	}
	return nil
}

func (k *track) Freeze() (_ Snapshot, drop func()) { return k.live.Freeze() }

func (k *track) Now() (Snapshot, error) {
	if k.live != nil {
		return k.live.Now()
	}
	if s := k.frozen(); s != nil {
		return s, nil
	}
	return nil, debug.ErrForgotten
}

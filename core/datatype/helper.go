package datatype

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// This file shares a long copy with a second core, which also brings a second
// cache. The caller takes pieces from the front and the helper from the back,
// so each keeps to its own bytes, and a helper that comes late only takes fewer.

const (
	// patience is how long one side spins for the other: waking a thread takes longer than most copies.
	patience = 50 * time.Microsecond
	// The helper rests when it has cost more than it saved, as it does when
	// copies are rare or no core is free; each time in a row for twice as long.
	maxRest = 50 * time.Millisecond
)

type job struct {
	do      func(piece int)
	pieces  int
	claimed atomic.Int64
	helping sync.Mutex
}

var helper struct {
	offer          atomic.Pointer[job]
	awake, resting atomic.Bool
	rest           time.Duration
}

func (j *job) claim() bool { return j.claimed.Add(1) <= int64(j.pieces) }

// share does every piece once, and returns when all are done.
func share(pieces int, do func(piece int)) {
	j := &job{do: do, pieces: pieces}
	if helper.offer.Store(j); !helper.awake.Load() && runtime.GOMAXPROCS(0) > 1 && !helper.awake.Swap(true) {
		go help()
	}
	for piece := 0; j.claim(); piece++ {
		do(piece)
	}
	if !helper.offer.CompareAndSwap(j, nil) && !soon(j.helping.TryLock) {
		j.helping.Lock()
	}
}

func help() {
	var worked time.Duration
	for soon(func() bool { return helper.offer.Load() != nil }) {
		if j := helper.offer.Swap(nil); j != nil && j.helping.TryLock() {
			start := time.Now()
			for piece := j.pieces - 1; j.claim(); piece-- {
				j.do(piece)
			}
			j.helping.Unlock()
			worked += time.Since(start)
		}
	}
	if worked > 4*patience {
		helper.rest = 0
	} else {
		helper.rest = min(2*helper.rest+4*patience, maxRest)
		helper.resting.Store(true)
		time.Sleep(helper.rest)
		helper.resting.Store(false)
	}
	helper.awake.Store(false)
}

// soon reports whether something comes true before patience runs out.
func soon(holds func() bool) bool {
	for start := time.Now(); !holds(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}

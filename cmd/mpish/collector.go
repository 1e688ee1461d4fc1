package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector lets the heap grow by some megabytes between collections, however
// small it is. Scripts make much short-lived garbage beside little that lives.
// A large heap is held closer instead.
func tuneCollector() {
	const headroom, large = 24 << 20, 256 << 20
	var retune func(struct{})
	retune = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		// The collector treats a heap below 4 MiB as that large.
		percent := max(100, int(100*headroom/max(live[0].Value.Uint64(), 4<<20)))
		if live[0].Value.Uint64() > large {
			percent = 30
		}
		debug.SetGCPercent(percent)
		runtime.AddCleanup(new([32]byte), retune, struct{}{})
	}
	debug.SetGCPercent(100 * headroom / (4 << 20))
	runtime.AddCleanup(new([32]byte), retune, struct{}{})
}

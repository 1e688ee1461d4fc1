package script

import (
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// This file keeps scripts within their memory. Starlark cannot refuse an
// allocation, so a timer looks at the heap and cancels the interpreters.

const (
	baseHeap    = 2 << 30
	heapPerRank = 32 << 10
	smallHeap   = 32 << 20 // any process has room for this
	heapPeriod  = 10 * time.Millisecond
	heapReason  = "heap limit"
)

// capacity is the most live memory that this process is sure to have room for.
// Garbage needs as much again, and the gaps between growing lists need addresses.
var capacity = sync.OnceValue(func() uint64 {
	most := freeAddresses() / 4
	for _, provider := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if n, err := provider(); err == nil {
			most = min(most, n/2)
		}
	}
	return most
})

// heap is the watch on a machine's memory.
type heap struct {
	allowance uint64

	mu        sync.Mutex
	threads   []*thread
	watchers  int
	timer     *time.Timer
	cancelled bool
}

func (h *heap) heapLimit() uint64 { return min(max(h.allowance, baseHeap), capacity()) }

func (h *heap) heapError() error {
	return limit("the program's memory passes the limit of %d MiB", h.heapLimit()>>20)
}

func overHeap(err error) bool { return strings.HasSuffix(err.Error(), "cancelled: "+heapReason) }

// fits reports whether there is room for so many more bytes.
func (h *heap) fits(more int) bool {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	enough := func() bool {
		metrics.Read(samples)
		need := samples[0].Value.Uint64() + samples[1].Value.Uint64() + uint64(more)
		return need <= smallHeap || need <= h.heapLimit()
	}
	if enough() {
		return true
	}
	runtime.GC()
	return enough()
}

// enrol puts a rank's thread under the watch.
func (h *heap) enrol(t *thread) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.allowance == 0 {
		h.allowance = baseHeap + uint64(t.rank.World().Ranks)*heapPerRank
	}
	h.threads = append(h.threads, t)
}

// dismiss takes back the last enrol.
func (h *heap) dismiss() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.threads = h.threads[:len(h.threads)-1]
}

// WatchHeap stops whichever rank is running when memory passes the limit, until the function that it returns is called.
func (h *heap) WatchHeap() (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watchers++; h.timer == nil {
		h.timer = time.AfterFunc(heapPeriod, h.inspect)
	} else if h.watchers == 1 {
		h.timer.Reset(heapPeriod)
	}
	return func() {
		h.mu.Lock()
		if h.watchers--; h.watchers == 0 {
			h.timer.Stop()
			defer h.pardon()
		}
		h.mu.Unlock()
	}
}

// inspect cancels every thread if memory is short, because it cannot tell which is running.
func (h *heap) inspect() {
	h.mu.Lock() // so that no more ranks start meanwhile
	defer h.mu.Unlock()
	if h.watchers == 0 {
		return
	}
	if !h.cancelled && !h.fits(0) {
		h.cancelled = true
		for _, t := range h.threads {
			t.Cancel(heapReason)
		}
	}
	h.timer.Reset(heapPeriod)
}

// pardon lets the other threads go on, once one has taken the blame.
func (h *heap) pardon() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := 0; h.cancelled && i < len(h.threads); i++ {
		if t := h.threads[i]; t.rank.stopped == nil {
			t.Uncancel()
		}
	}
	h.cancelled = false
}

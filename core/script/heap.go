package script

import (
	"strings"
	"sync"
	"time"

	"github.com/mpish/mpish/core/mem"
)

// This file keeps scripts within their memory. Starlark cannot refuse an
// allocation, so a timer looks at the heap and cancels the interpreters.

const (
	heapPeriod = 10 * time.Millisecond
	heapReason = "heap limit"
)

// heap is the watch on a machine's memory.
type heap struct {
	mu        sync.Mutex
	budget    mem.Budget
	threads   []*thread
	watchers  int
	timer     *time.Timer
	cancelled bool
}

func overHeap(err error) bool { return strings.HasSuffix(err.Error(), "cancelled: "+heapReason) }

// enrol puts a rank's thread under the watch.
func (h *heap) enrol(t *thread) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.budget, h.threads = t.rank.Local().Budget, append(h.threads, t)
	if h.cancelled {
		t.Cancel(heapReason)
	}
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
	h.watchers++
	if h.timer == nil {
		h.timer = time.AfterFunc(heapPeriod, h.inspect)
	} else if h.watchers == 1 {
		h.timer.Reset(heapPeriod)
	}
	return func() {
		h.mu.Lock()
		h.watchers--
		if h.watchers == 0 {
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
	if !h.cancelled && h.budget.Exceeded() {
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

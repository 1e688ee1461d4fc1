package repl

import (
	"io"
	"os"
	"slices"
	"sync"
)

// repeater gives each run of a search the same standard input. It reads only a little
// ahead of the runs, since the input may be endless, or may never come.
type repeater struct {
	from  *os.File
	start int64         // where a file was at first; negative for a pipe or a terminal
	pipe  *os.File      // that the current run reads
	over  chan struct{} // closed when that run has ended

	mu      sync.Mutex
	chunks  [][]byte
	ended   bool
	reading chan struct{} // closed when the read that is under way returns
}

func newRepeater(from *os.File) *repeater {
	r := &repeater{from: from, start: -1}
	if info, err := from.Stat(); err == nil && info.Mode().IsRegular() {
		r.start, _ = from.Seek(0, io.SeekCurrent) // a regular file can
	}
	return r
}

// open returns the input from its start, for one run.
func (r *repeater) open() (*os.File, error) {
	if r.start >= 0 {
		_, err := r.from.Seek(r.start, io.SeekStart)
		return r.from, err
	}
	in, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	over := make(chan struct{})
	r.pipe, r.over = in, over
	go func() {
		defer feed.Close()
		for i := 0; ; i++ {
			chunk := r.chunk(i, over)
			if _, err := feed.Write(chunk); err != nil || chunk == nil {
				return
			}
		}
	}()
	return in, nil
}

// endRun stops feeding the run, if that has opened the input.
func (r *repeater) endRun() {
	if r.pipe != nil {
		close(r.over)
		_ = r.pipe.Close()
		r.pipe = nil
	}
}

// chunk waits for a part of the input. It returns nil at the end of that, or of the run.
func (r *repeater) chunk(i int, over <-chan struct{}) []byte {
	for {
		chunk, arrival := r.lookUp(i)
		if arrival == nil {
			return chunk
		}
		select {
		case <-arrival:
		case <-over:
			return nil
		}
	}
}

func (r *repeater) lookUp(i int) (chunk []byte, arrival <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case i < len(r.chunks):
		return r.chunks[i], nil
	case r.ended:
		return nil, nil
	case r.reading == nil:
		r.reading = make(chan struct{})
		go r.read()
	}
	return nil, r.reading
}

func (r *repeater) read() {
	chunk := make([]byte, 1<<15)
	n, err := r.from.Read(chunk)
	r.mu.Lock()
	defer r.mu.Unlock()
	if n > 0 {
		r.chunks = append(r.chunks, slices.Clone(chunk[:n]))
	}
	close(r.reading)
	r.reading, r.ended = nil, err != nil
}

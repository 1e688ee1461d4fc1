package storage

import (
	"iter"
	"slices"

	"github.com/mpish/mpish/core/datatype"
)

// This file moves runs that are close together by one access to their whole span.

const (
	widestGap   = 1 << 12
	longestSpan = 1 << 18
)

// batch is runs in ascending order, and their span.
type batch struct {
	runs   []datatype.Run
	lo, hi int
	size   int // of the runs together
}

func batches(runs iter.Seq[datatype.Run]) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		var b batch
		for run := range runs {
			end := run.Offset + run.Length
			if len(b.runs) > 0 && (run.Offset < b.hi || run.Offset > b.hi+widestGap || end > b.lo+longestSpan) {
				if !yield(b) {
					return
				}
				b.runs = b.runs[:0]
			}
			if len(b.runs) == 0 {
				b.lo, b.size = run.Offset, 0
			}
			b.runs, b.hi, b.size = append(b.runs, run), end, b.size+run.Length
		}
		if len(b.runs) > 0 {
			yield(b)
		}
	}
}

// ReadRuns fills into from some runs. It reads less only at the end of the file.
func ReadRuns(f File, into []byte, runs iter.Seq[datatype.Run]) (moved int, err error) {
	var span []byte
	for b := range batches(runs) {
		var n int
		if len(b.runs) == 1 {
			n, err = f.ReadAt(into[moved:][:b.hi-b.lo], b.lo)
			moved += n
		} else {
			span = append(span[:0], make([]byte, b.hi-b.lo)...)
			n, err = f.ReadAt(span, b.lo)
			for _, run := range b.runs {
				moved += copy(into[moved:][:run.Length], span[min(run.Offset-b.lo, n):n])
			}
		}
		if err != nil || n < b.hi-b.lo {
			break
		}
	}
	return moved, err
}

// writeEach spreads data over some runs, one at a time.
func writeEach(data []byte, runs iter.Seq[datatype.Run], write func(from []byte, offset int) error) error {
	for run := range runs {
		if err := write(data[:run.Length], run.Offset); err != nil {
			return err
		}
		data = data[run.Length:]
	}
	return nil
}

// Write never touches the bytes between the runs, which another process may be writing.
func (f realFile) Write(data []byte, runs iter.Seq[datatype.Run]) error {
	const fewestMapped = 16
	for b := range batches(runs) {
		if len(b.runs) < fewestMapped || !f.writeMapped(data, b) {
			if err := writeEach(data, slices.Values(b.runs), f.writeAt); err != nil {
				return err
			}
		}
		data = data[b.size:]
	}
	return nil
}

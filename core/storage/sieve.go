package storage

import (
	"iter"

	"github.com/mpish/mpish/core/datatype"
)

// This file moves runs that are close together by one access to their whole span, as ROMIO's data sieving does.

const (
	widestGap   = 1 << 12
	longestSpan = 1 << 18
)

// batch is runs in ascending order, and their span.
type batch struct {
	runs   []datatype.Run
	lo, hi int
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
				b.lo = run.Offset
			}
			b.runs, b.hi = append(b.runs, run), end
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

// WriteRuns spreads data over some runs, and keeps what is between them.
func WriteRuns(f File, data []byte, runs iter.Seq[datatype.Run]) error {
	var span []byte
	for b := range batches(runs) {
		sieved := len(b.runs) > 1
		if sieved {
			span = append(span[:0], make([]byte, b.hi-b.lo)...)
			_, unreadable := f.ReadAt(span, b.lo)
			sieved = unreadable == nil
		}
		for _, run := range b.runs {
			if sieved {
				copy(span[run.Offset-b.lo:], data[:run.Length])
			} else if err := f.WriteAt(data[:run.Length], run.Offset); err != nil {
				return err
			}
			data = data[run.Length:]
		}
		if !sieved {
			continue
		}
		if err := f.WriteAt(span, b.lo); err != nil {
			return err
		}
	}
	return nil
}

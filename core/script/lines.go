package script

import (
	"bufio"
	"strings"
	"time"
)

// lineWriter passes on whole lines, so that ranks do not write into each other's.
type lineWriter struct {
	*bufio.Writer
	eager   bool
	partial map[int]string
	flushed time.Time
}

func (w *lineWriter) print(rank int, text string) {
	text = w.partial[rank] + text
	end := strings.LastIndexByte(text, '\n') + 1
	if len(text) > w.Size() {
		end = len(text)
	}
	delete(w.partial, rank)
	if end < len(text) {
		w.partial[rank] = text[end:]
	}
	_, _ = w.WriteString(text[:end]) // the writer below keeps its error
	if w.eager || time.Since(w.flushed) > 50*time.Millisecond {
		_, w.flushed = w.Flush(), time.Now()
	}
}

func (w *lineWriter) finish(ranks int) {
	for rank := 0; len(w.partial) > 0 && rank < ranks; rank++ {
		_, _ = w.WriteString(w.partial[rank])
	}
	_ = w.Flush()
}

package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"
	"slices"
)

// writer makes one rank's file.
type writer struct {
	Header
	file    *os.File
	out     *bufio.Writer
	length  int
	sum     uint32
	last    [][]int // by slot
	scratch []byte
}

func newWriter(path string, rank, size int) (*writer, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	w := &writer{file: f, out: bufio.NewWriter(f), length: HeaderSize, last: make([][]int, FirstSlot)}
	w.Header = Header{Version: Version, Rank: int32(rank), Size: int32(size), Commit: commit(HeaderSize, 0)}
	copy(w.Magic[:], Magic)
	_, err = w.out.Write(w.bytes())
	return w, err
}

func (w *writer) put(record []byte) {
	_, _ = w.out.Write(record) // close reports its error
	w.length, w.sum, w.scratch = w.length+len(record), sum(w.sum, record), record
}

func (w *writer) head(slot, form int) []byte {
	return binary.AppendUvarint(w.scratch[:0], uint64(slot<<FormBits|form))
}

func (w *writer) text(sort int, text []byte) {
	w.put(append(binary.AppendUvarint(w.head(sort, Text), uint64(len(text))), text...))
}

// define returns a new slot.
func (w *writer) define(name string) int {
	w.text(Definition, []byte(name))
	w.last = append(w.last, nil, nil)
	return len(w.last) - 2
}

func (w *writer) words(slot int, words ...int) {
	last := w.last[slot]
	switch {
	case slices.Equal(last, words):
		w.put(w.head(slot, Same))
	case len(last) == len(words):
		record, at := w.head(slot, Changed), -1
		for i, word := range words {
			if word != last[i] {
				record, at = binary.AppendVarint(binary.AppendUvarint(record, uint64(i-at)), int64(word-last[i])), i
			}
		}
		w.put(append(record, 0))
	default:
		record := binary.AppendUvarint(w.head(slot, Whole), uint64(len(words)))
		for _, word := range words {
			record = binary.AppendVarint(record, int64(word))
		}
		w.put(record)
	}
	w.last[slot] = append(last[:0], words...)
}

func (w *writer) close() error {
	flushed := w.out.Flush()
	w.Commit = commit(w.length, w.sum)
	_, err := w.file.WriteAt(w.bytes(), 0)
	return errors.Join(flushed, err, w.file.Close())
}

package record

import (
	"encoding/binary"
	"io"
	"slices"
	"sync/atomic"
)

// scanner reads the records of one file. It keeps that open only for a moment, since there may be thousands.
// It panics with an error, which the decoder catches.
type scanner struct {
	file   *file
	buffer []byte
	unread []byte
	offset int     // of what is not yet in the buffer
	last   [][]int // by slot
	done   *atomic.Int64
}

// record has words or a text, which are good until the next is read.
type record struct {
	slot   int // or the sort of text
	isText bool
	words  []int
	text   []byte
}

func newScanner(f *file, room int, done *atomic.Int64) *scanner {
	room = min(room, f.length())
	return &scanner{file: f, buffer: make([]byte, room), offset: HeaderSize, last: make([][]int, FirstSlot), done: done}
}

func (s *scanner) left() int { return len(s.unread) + s.file.length() - s.offset }

// fill makes so many bytes ready, or as many as there are.
func (s *scanner) fill(want int) {
	if len(s.unread) >= want || s.offset == s.file.length() {
		return
	}
	if want > len(s.buffer) {
		s.buffer = make([]byte, want)
	}
	kept := copy(s.buffer, s.unread)
	n := min(len(s.buffer)-kept, s.file.length()-s.offset)
	f, err := s.file.open()
	if err != nil {
		panic(unreadable{err})
	}
	defer f.Close()
	at, _ := f.(io.ReaderAt) // as OpenFS asks
	if _, err := at.ReadAt(s.buffer[kept:kept+n], int64(s.offset)); err != nil {
		panic(unreadable{err})
	}
	s.unread, s.offset = s.buffer[:kept+n], s.offset+n
	s.done.Add(int64(n))
}

// unreadable is the panic of a reader.
type unreadable struct{ error }

func damaged(what string) { panic(unreadable{damage(what)}) }

func (s *scanner) number() uint64 {
	if len(s.unread) > 0 && s.unread[0] < 0x80 {
		n := s.unread[0]
		s.unread = s.unread[1:]
		return uint64(n)
	}
	s.fill(binary.MaxVarintLen64)
	n, size := binary.Uvarint(s.unread)
	if size <= 0 {
		damaged("a record is cut off")
	}
	s.unread = s.unread[size:]
	return n
}

func (s *scanner) signed() int {
	n := s.number()
	return int(n>>1) ^ -int(n&1)
}

// count reads how many items follow, each of which has a byte at least.
func (s *scanner) count() int {
	n := s.number()
	if n > uint64(s.left()) {
		damaged("a record is longer than its file")
	}
	return int(n)
}

func (s *scanner) next() (r record) {
	head := s.number()
	form := head & (1<<FormBits - 1)
	r.slot = int(head >> FormBits)
	if form == Text {
		n := s.count()
		s.fill(n)
		r.isText, r.text, s.unread = true, s.unread[:n], s.unread[n:]
		if r.slot == Definition {
			s.last = append(s.last, nil, nil)
		}
		return r
	}
	if r.slot >= len(s.last) {
		damaged("a call is not defined")
	}
	r.words = s.last[r.slot]
	switch form {
	case Whole:
		n := s.count()
		r.words = slices.Grow(r.words[:0], n)[:n]
		for i := range r.words {
			r.words[i] = s.signed()
		}
		s.last[r.slot] = r.words
	case Changed:
		at := -1
		for gap := s.number(); gap != 0; gap = s.number() {
			if gap >= uint64(len(r.words)-at) {
				damaged("a change is outside its record")
			}
			at += int(gap)
			r.words[at] += s.signed()
		}
	}
	return r
}

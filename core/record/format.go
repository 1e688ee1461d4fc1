// Package record is the files of a recording, and the driver that replays them.
//
// A recording is a folder with a file for each rank; docs/recording.md has the format. The recorder in
// core/native writes those on a real MPI, and a Tap does inside mpish. Reading goes in layers: a
// scanner gives records, a decoder makes a tree of each call with its callbacks, and a player turns
// the trees into the steps that core/replay follows.
package record

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The marks of a rank's file.
const (
	Magic   = "mpish recording\n"
	Version = 1
	Suffix  = ".rank"
)

// Header is the start of a rank's file.
type Header struct {
	Magic      [len(Magic)]byte
	Version    uint32
	Rank, Size int32 // the size is 0 until MPI has started
	Flags      uint32
	Commit     uint64 // the file's length, and below that SumBits of the checksum of its records
	Stop       uint32
	End, Code  uint32
	_          [12]byte
}

// HeaderSize is that of a Header.
const HeaderSize = 64

// The checksum multiplies by SumFactor and adds, for each byte.
const (
	SumBits   = 24
	SumFactor = 0x1000193
)

// The flags.
const (
	HasFates  = 1 << iota // some request has a wildcard, or is cancelled
	WholeHeap             // every block that MPI is given is among the acts
)

// Why a recording stops before its program does.
const (
	AtLimit = iota + 1
	NoSpace
	Concurrent
)

// How a process has ended, if that is known.
const (
	Exited = iota + 1
	Signalled
)

// The forms of a record, which are the low bits of its first number.
const (
	Same    = iota // words, as the slot's last
	Changed        // but for some
	Whole
	Text
	FormBits = 2
)

// The sorts of text.
const (
	Constants = iota
	Definition
	Annotation
)

// The slots that every file has. Each definition adds two: a call's beginning, and its end.
const (
	CallbackBegins = iota
	CallbackEnds
	Abandoned
	Act
	FirstSlot
)

// The marks in a definition, after the call's name.
const FortranMark = " fortran"

// The values of a function among the arguments, other than its address.
const (
	NoFunction = iota
	DupFunction
)

// The names among the constants that are no constants of MPI's.
const (
	RequestSize = "request_size"
	LibraryName = "library_" // and the flag of --like
)

func (h *Header) length() int { return int(h.Commit >> SumBits) }

func sum(so uint32, data []byte) uint32 {
	for _, b := range data {
		so = so*SumFactor + uint32(b)
	}
	return so
}

func commit(length int, sum uint32) uint64 {
	return uint64(length)<<SumBits | uint64(sum)&(1<<SumBits-1)
}

var errForeign = errors.New("it is no part of a recording")

func parseHeader(data []byte) (h Header, err error) {
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || string(h.Magic[:]) != Magic {
		return h, errForeign
	}
	if h.Version != Version {
		return h, fmt.Errorf("it has format %d, and this mpish reads format %d", h.Version, Version)
	}
	if h.Rank < 0 || h.Size < 0 || h.Size > 0 && h.Rank >= h.Size || h.length() < HeaderSize {
		return h, damage("its header makes no sense")
	}
	return h, nil
}

func (h *Header) bytes() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, h) // it has a fixed size
	return data
}

// damage is the error of a file that no recorder has written.
type damage string

func (d damage) Error() string { return "it is damaged: " + string(d) }

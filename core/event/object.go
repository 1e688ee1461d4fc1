package event

import (
	"path/filepath"
	"strconv"
)

// This file has what events are about: places and objects.

// Site is a place in the user's program. Drivers make one for each place, so
// sites compare as pointers.
type Site struct {
	File   string
	Line   int // 0 if only Func and a library are known
	Func   string
	Source string // the text of the line
}

func (s *Site) String() string {
	switch {
	case s == nil:
		return "the end of the program"
	case s.Line == 0 && s.Func != "":
		return s.Func + " in " + s.File
	case s.Line == 0:
		return s.File
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}

// Brief is String without the file's folder.
func (s *Site) Brief() string {
	if s == nil {
		return s.String()
	}
	short := *s
	short.File = filepath.Base(s.File)
	return short.String()
}

// Sort is a sort of object.
type Sort uint8

// The sorts of object.
const (
	Comm Sort = iota
	Type
	Win
	Keyval
	Group
	Op
	Info
	Errhandler
	Request
	Message
	Block  // of the heap
	Buffer // any other memory
	Sorts
)

var sortNames = [Sorts][2]string{
	{"comm", "communicator"}, {"type", "datatype"}, {"win", "window"}, {"keyval", "keyval"}, {"group", "group"},
	{"op", "operation"}, {"info", "info object"}, {"errhandler", "error handler"}, {"request", "request"},
	{"message", "message"}, {"block", "block"}, {"buffer", "buffer"},
}

func (s Sort) String() string { return sortNames[s][0] }

// Noun is the sort's name in a sentence.
func (s Sort) Noun() string { return sortNames[s][1] }

// Object identifies one rank's object or block.
type Object struct {
	Sort  Sort
	ID    int    // counts a rank's objects of this sort from 1; 0 if predefined
	Name  string // its MPI name
	Label string // the first variable that held it
	Call  string // the call that made it
	Made  *Site

	Duplicate bool // it was made by a dup, which copies attributes
	FromMPI   bool // it is a block from MPI_Alloc_mem
}

func (o *Object) String() string {
	switch {
	case o == nil:
		return ""
	case o.Name != "":
		return o.Name
	case o.Label != "":
		return o.Label
	case o.Sort == Buffer && o.ID == 0:
		return "an unnamed buffer"
	}
	return o.Sort.String() + "#" + strconv.Itoa(o.ID)
}

package event

import (
	"strconv"
)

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
	File
	Session
	Block  // of the heap
	Buffer // any other memory
	Sorts
)

var sortNames = [Sorts][2]string{
	{"comm", "communicator"}, {"type", "datatype"}, {"win", "window"}, {"keyval", "keyval"}, {"group", "group"},
	{"op", "operation"}, {"info", "info object"}, {"errhandler", "error handler"}, {"request", "request"},
	{"message", "message"}, {"file", "file"}, {"session", "session"},
	{"block", "block"}, {"buffer", "buffer"},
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

// Temporary is the label of memory that a Fortran compiler keeps for one statement.
const Temporary = "the compiler's temporary"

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

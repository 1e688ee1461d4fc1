package event

import "github.com/mpish/mpish/core/datatype"

// The types of this file describe a world at one moment, for drawing.

// Thing describes a live object or block.
type Thing struct {
	*Object
	Freed   *Site // where its handle was freed, if it was
	Gone    bool  // its last reference has gone too
	Refs    int
	Holders []string
	Facts   [][2]string // whatever else its sort has to show
	Attrs   []Attr

	Type      *datatype.Type
	Parts     []string // the labels of the types that it was made from
	Committed bool
}

// Attr describes an attribute.
type Attr struct {
	Keyval        *Object
	Value         string
	Block         *Object // the heap block that it points to
	OnDup, OnFree string
	Releases      string // the user's delete callback, if there is one
	Storage       string // of a managed value
	Set           *Site
	Copied        bool
}

// Memory is the start of a buffer or window.
type Memory struct {
	Size    int
	Cell    *datatype.Type // how to read it
	Data    []byte
	Pending []datatype.Run // bytes that unfinished transfers will write
}

// Epochs describes one rank's view of a window.
type Epochs struct {
	Win              *Object
	Access, Exposure string
	Holders, Queue   string
}

// Pending describes an unfinished transfer.
type Pending struct {
	Win            *Object
	Call           string
	Site           *Site
	Origin, Target int
	Disp, Unit     int
	Lo, Hi         int  // bytes of the target's window
	Size           int  // of the data
	Local          bool // complete at the origin
	Until          string
}

// Activity is what a rank is doing.
type Activity uint8

// The activities.
const (
	Running Activity = iota
	Idle             // at the prompt, with nothing to do
	Stopped          // by the debugger
	Blocked
	Polling
	Finished
	Failed
)

// Status describes a rank.
type Status struct {
	Activity Activity
	Site     *Site
	Stack    []Frame
	Waits    Ranks // whom it waits for
	AnyOne   bool  // one of them would do
	Detail   string
}

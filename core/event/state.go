package event

import (
	"strings"

	"github.com/mpish/mpish/core/datatype"
)

// The types of this file describe a world at one moment, for drawing.

// Thing describes a live object or block.
type Thing struct {
	*Object
	Freed   *Site // where its handle was freed, if it was
	Gone    bool  // its last reference has gone too
	Refs    int
	Holders []Holder
	Facts   [][2]string // whatever else its sort has to show
	Attrs   []Attr

	Type      *datatype.Type
	Parts     []string // the labels of the types that it was made from
	Committed bool

	Views *Figure // of a file, on all its ranks
	Grid  *Grid   // of a Cartesian communicator
}

// Grid is a Cartesian topology.
type Grid struct {
	Dims    []int
	Periods []int // 1 where it wraps around
	Ranks   []int // in the world, in row-major order
}

// Relation is how one object holds another.
type Relation uint8

// The relations.
const (
	MadeFrom  Relation = iota
	HandledBy          // its error handler
	KeyedBy            // the keyval of one of its attributes
	Caches             // the value of one of its attributes
	Contains           // a handle or a pointer inside a heap block
	Uses               // for an operation that has not finished
)

// Link is one object's hold on another.
type Link struct {
	From, To *Object
	Relation Relation
	Keyval   *Object // under which it Caches
	Freed    *Site   // where To was freed, if it was
	Gone     bool    // and nothing has kept it alive
}

// Holder is something that keeps an object alive.
type Holder struct {
	Text      string
	OwnHandle bool // it is the one handle of the object
}

// Attr describes an attribute.
type Attr struct {
	Keyval        *Object
	Value         string
	Block         *Object // the heap block that it points to
	OnDup, OnFree string
	Releases      string // the user's delete callback, if there is one
	Storage       string // of a managed value
	Inline        bool   // which then has none of its own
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

// CellType returns the type that the memory is best read as.
func (m *Memory) CellType() *datatype.Type {
	if m.Cell == nil || m.Cell.Extent() <= 0 || m.Cell.Extent() > m.Size && m.Size > 0 {
		return datatype.Byte
	}
	return m.Cell
}

// Values writes the first so many cells, as far as their bytes are known.
func (m *Memory) Values(most int) (values []string) {
	const maxMembers = 8
	cell := m.CellType()
	step := cell.Extent()
	for i := 0; i < most && (i+1)*step <= len(m.Data); i++ {
		var members []string
		for e := range cell.Typemap(1) {
			if len(members) == maxMembers {
				members = append(members, "…")
				break
			}
			member := e.Basic.Format(m.Data[i*step+e.Disp:])
			if name := cell.FieldAt(e.Disp); name != "" {
				member = name + "=" + member
			}
			members = append(members, member)
		}
		text := strings.Join(members, " ")
		if len(members) > 1 {
			text = "{" + text + "}"
		}
		values = append(values, text)
	}
	return values
}

// Epochs describes one rank's view of a window.
type Epochs struct {
	Win                *Object
	Access, Exposure   string
	Accessing, Exposed bool // whether each is open
	Holders, Queue     string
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

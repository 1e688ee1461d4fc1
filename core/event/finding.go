package event

import (
	"slices"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is a mistake, with all that is needed to explain it.
type Finding struct {
	Kind       errs.Kind
	Severity   Severity
	Class      errs.Class
	Message    string
	Mention            // where it came to light
	Stack      []Frame // the calls and callbacks around that, outermost first
	Related    []Mention
	Subject    *Object // the window, communicator or buffer that it is about
	Bytes      [2]int  // and of a race, where in that
	Figure     *Figure
	Fix        string
	Count      int
	Fatal      bool // the call does not return
	Suppressed bool
	Event      int // its number in a recorded session
}

// BlameTemporary explains a finding by the end of the statement that a Temporary was made for.
func (f *Finding) BlameTemporary(statement Mention) {
	statement.Role, statement.Text = "released", "when the statement ends"
	f.Related = []Mention{statement}
	f.Fix = "pass a contiguous variable, and no expression; " +
		"a section needs a datatype for its parts, or mpi_f08 and assumed-shape dummies all the way"
}

// Clone returns a copy whose ranks and mentions may be changed.
func (f *Finding) Clone() *Finding {
	clone := *f
	clone.Ranks, clone.Related = slices.Clone(f.Ranks), slices.Clone(f.Related)
	for i := range clone.Related {
		clone.Related[i].Ranks = slices.Clone(f.Related[i].Ranks)
	}
	return &clone
}

// Topic tells different mistakes at one place apart, as when a helper is called on two windows.
type Topic struct {
	made  Place
	id    int
	bytes [2]int
}

// TopicOf is strict about a place without a line, which stands for all the callers of a library's function.
func TopicOf(site *Site, subject *Object, bytes [2]int) (t Topic) {
	inLibrary := site != nil && site.Line == 0
	if inLibrary {
		t.bytes = bytes
	}
	if subject != nil && (inLibrary || subject.Sort == Win) {
		t.made, t.id = subject.Made.Place(), subject.ID
	}
	return t
}

// Mention is a site that has a part in a finding.
type Mention struct {
	Role  string
	Ranks Ranks
	Site  *Site
	Call  string
	Text  string
}

// Frame is an MPI call in progress, and the callback that it is running.
type Frame struct {
	Call     string
	Site     *Site
	Object   *Object
	Role     string // of the callback: "copy callback", "error handler"; empty if none runs
	Callback string
	Keyval   *Object
}

// Invocation writes the call with its object: MPI_Comm_free(twin).
func (f *Frame) Invocation() string {
	if f.Object == nil {
		return f.Call
	}
	return f.Call + "(" + f.Object.String() + ")"
}

// Figure is the data behind a finding's picture.
type Figure struct {
	Signatures bool // compare the layers' signatures, instead of laying out their bytes
	Layers     []Layer
	Declared   *ctype.Mismatch // or lay the one layer under the type of its buffer
	Size       int             // of the buffer or window, if that matters
}

// Layer is one operand of a Figure.
type Layer struct {
	Label         string
	Type          *datatype.Type
	Count, Offset int
}

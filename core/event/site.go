package event

import (
	"cmp"
	"iter"
	"path/filepath"
	"strconv"
)

// Site is a place in a program. Drivers make one for each place and stack, so sites compare as pointers.
//
// The site of an event is the innermost frame of the user's own code, if there is one.
type Site struct {
	File   string
	Line   int // 0 if only Func and a library are known
	Func   string
	Source string // the text of the line
	Module string // the executable or library

	Caller *Site
	Inner  *Site // the innermost frame of its stack, unless that is this one
	Origin Origin
	// Callback says that it is the MPI call at Caller that has run this function.
	Callback bool
	Main     bool // it is in the main program
	Fortran  bool
	Test     string // that a test runner is in
}

// Origin says whose code a frame is.
type Origin uint8

// The origins.
const (
	Own       Origin = iota
	Library          // or a system header
	Finalizer        // the user's own, run when an object dies
	Collector        // of garbage
)

// IsOwn reports whether the site is in the user's own code.
func (s *Site) IsOwn() bool {
	return s != nil && s.Line > 0 && (s.Origin == Own || s.Origin == Finalizer)
}

// IsThroughLibrary reports whether a library has made the call of its own accord, and not as a binding of MPI.
func (s *Site) IsThroughLibrary() bool {
	return s != nil && s.Inner != nil && !s.Inner.IsOwn()
}

// Place is a site without its stack.
type Place struct {
	File, Func, Source string
	Line               int
}

// Place returns that of a site, which may be nil.
func (s *Site) Place() Place {
	if s == nil {
		return Place{}
	}
	return Place{s.File, s.Func, s.Source, s.Line}
}

// Stack lists the frames of a site, which may be nil, innermost first.
func (s *Site) Stack() iter.Seq[*Site] {
	return func(yield func(*Site) bool) {
		if s == nil {
			return
		}
		frame := cmp.Or(s.Inner, s)
		for frame != nil && yield(frame) {
			frame = frame.Caller
		}
	}
}

// IsSameCall reports whether two sites may be in one call of a function.
func (s *Site) IsSameCall(other *Site) bool { return s.Func == other.Func && s.Caller == other.Caller }

// IsWithin reports whether some frame of the site's stack is on a statement's line.
func (s *Site) IsWithin(statement *Site) bool {
	for frame := range s.Stack() {
		if frame.Line == statement.Line && frame.File == statement.File {
			return true
		}
	}
	return false
}

// MayBeInside is false if the site's stack shows that it is not in the MPI call at another, or in its callback.
func (s *Site) MayBeInside(call *Site) bool {
	if s == nil || s.Module == "" || s == call {
		return true
	}
	for frame := range s.Stack() {
		if frame.Callback {
			return frame.Caller == cmp.Or(call.Inner, call)
		}
	}
	return false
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

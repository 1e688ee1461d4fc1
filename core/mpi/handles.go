package mpi

import (
	"unsafe"

	"github.com/mpish/mpish/core/event"
)

// The handle types. Each starts with its Ref, so a nil handle converts to a nil Ref.

// Comm is a handle to a communicator.
type Comm struct {
	ref Ref
	s   *communicator
}

// Ref implements Handle.
func (h *Comm) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Comm) Sort() event.Sort { return event.Comm }

// Type is a handle to a datatype.
type Type struct {
	ref Ref
	s   *datatypeState
}

// Ref implements Handle.
func (h *Type) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Type) Sort() event.Sort { return event.Type }

// Win is a handle to a window. Its methods are the one-sided calls.
type Win struct {
	ref Ref
	s   *window
}

// Ref implements Handle.
func (h *Win) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Win) Sort() event.Sort { return event.Win }

// Keyval is a handle to a keyval.
type Keyval struct {
	ref Ref
	s   *keyval
}

// Ref implements Handle.
func (h *Keyval) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Keyval) Sort() event.Sort { return event.Keyval }

// Group is a handle to a group.
type Group struct {
	ref Ref
	s   *group
}

// Ref implements Handle.
func (h *Group) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Group) Sort() event.Sort { return event.Group }

// Op is a handle to a reduction operation.
type Op struct {
	ref Ref
	s   *operator
}

// Ref implements Handle.
func (h *Op) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Op) Sort() event.Sort { return event.Op }

// Info is a handle to an info object.
type Info struct {
	ref Ref
	s   *info
}

// Ref implements Handle.
func (h *Info) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Info) Sort() event.Sort { return event.Info }

// Errhandler is a handle to an error handler.
type Errhandler struct {
	ref Ref
	s   *errhandler
}

// Ref implements Handle.
func (h *Errhandler) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Errhandler) Sort() event.Sort { return event.Errhandler }

// Request is a handle to a request.
type Request struct {
	ref Ref
	s   *request
}

// Ref implements Handle.
func (h *Request) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Request) Sort() event.Sort { return event.Request }

// Message is a handle to a message that a matching probe has claimed.
type Message struct {
	ref Ref
	s   *matched
}

// Ref implements Handle.
func (h *Message) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Message) Sort() event.Sort { return event.Message }

// File is a handle to an open file.
type File struct {
	ref Ref
	s   *file
}

// Ref implements Handle.
func (h *File) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*File) Sort() event.Sort { return event.File }

// Session is a handle to a session.
type Session struct {
	ref Ref
	s   *session
}

// Ref implements Handle.
func (h *Session) Ref() *Ref { return (*Ref)(unsafe.Pointer(h)) }

// Sort implements Handle.
func (*Session) Sort() event.Sort { return event.Session }

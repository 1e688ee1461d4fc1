package mpi

import (
	"cmp"
	"errors"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// HandlerFn is a user's error handler.
type HandlerFn struct {
	Routine
	Run func(object Handle, code int) error
}

type errhandler struct {
	Object
	serves event.Sort
	fn     HandlerFn
}

func predefinedHandler(name string) *Errhandler {
	h := &Errhandler{s: &errhandler{}}
	h.ref = h.s.predefine(event.Errhandler, name, h)
	return h
}

// predefine makes o one of MPI's constants.
func (o *Object) predefine(sort event.Sort, name string, self Handle) Ref {
	o.Sort, o.Name, o.self = sort, name, self
	return Ref{object: o, borrowed: true}
}

// The predefined error handlers.
var (
	ErrorsAreFatal = predefinedHandler("MPI_ERRORS_ARE_FATAL")
	ErrorsAbort    = predefinedHandler("MPI_ERRORS_ABORT")
	ErrorsReturn   = predefinedHandler("MPI_ERRORS_RETURN")
)

// effective returns the object's handler.
func (o *Object) effective() *errhandler {
	if o.Sort == event.File {
		return cmp.Or(o.handler, ErrorsReturn.s)
	}
	return cmp.Or(o.handler, ErrorsAreFatal.s)
}

func (o *Object) fatal() bool { return o.effective().Predefined() && o.effective() != ErrorsReturn.s }

// HasErrhandler reports whether objects of a sort do.
func HasErrhandler(sort event.Sort) bool {
	return sort == event.Comm || sort == event.Win || sort == event.File || sort == event.Session
}

// enterHandled begins a call about an object's error handler. MPI_FILE_NULL has the one that new files get.
func (r *Rank) enterHandled(what string, object Handle) *Object {
	call := "MPI_" + prefixes[object.Sort()] + what
	if object.Sort() == event.File && object.Ref() == nil {
		r.enter(call, nil)
		r.top().subject = r.nullFile()
	} else {
		r.enter(call, object)
	}
	return r.top().subject
}

// handlerFor returns the object whose handler deals with an error about subject.
func (r *Rank) handlerFor(subject *Object) *Object {
	switch {
	case subject != nil && HasErrhandler(subject.Sort):
		return subject
	case r.self != nil && r.self.s.handler != nil:
		return &r.self.s.Object
	}
	return &r.CommWorld().s.Object
}

func (r *Rank) runHandler(o *Object, code int) error {
	fn := o.effective().fn
	if fn.Run == nil {
		return nil
	}
	defer r.endCallback(r.beginCallback("error handler", fn.Routine, nil))
	if e, ok := errors.AsType[*errs.Error](fn.Run(o.self, code)); ok && e.Fatal {
		return e
	}
	return nil
}

func (r *Rank) setHandler(o *Object, h *errhandler) {
	if h != nil {
		r.retain(&h.Object, &o.Object)
	}
	if o.handler != nil {
		r.release(&o.handler.Object, &o.Object)
	}
	o.handler = h
}

// CreateErrhandler makes an error handler for one sort of object.
func (r *Rank) CreateErrhandler(serves event.Sort, fn HandlerFn) (h *Errhandler, err error) {
	defer r.leave(&err)
	r.enter("MPI_"+prefixes[serves]+"_create_errhandler", nil)
	if fn.Run == nil {
		fail(errs.Invalid(errs.Arg, "errhandler_fn", "NULL", "a function"))
	}
	s := &errhandler{serves: serves, fn: fn}
	return &Errhandler{r.adopt(&s.Object, event.Errhandler,
		&Errhandler{Ref{object: &s.Object, borrowed: true}, s}), s}, nil
}

// SetErrhandler gives a communicator, window, file or session its error handler.
func (r *Rank) SetErrhandler(object Handle, h *Errhandler) (err error) {
	defer r.leave(&err)
	r.enterHandled("_set_errhandler", object)
	if o := r.need("errhandler", h); !o.Predefined() && h.s.serves != object.Sort() {
		fail(errs.Invalid(errs.Errhandler, "errhandler", "one for a "+h.s.serves.Noun(), "one for a %s",
			object.Sort().Noun()))
	}
	r.setHandler(r.top().subject, h.s)
	return nil
}

// GetErrhandler returns a new handle to the error handler of a communicator, window, file or session.
func (r *Rank) GetErrhandler(object Handle) (h *Errhandler, err error) {
	defer r.leave(&err)
	r.enterHandled("_get_errhandler", object)
	s := r.top().subject.effective()
	return &Errhandler{r.claim(&s.Object), s}, nil
}

// CallErrhandler runs the error handler of a communicator, window, file or session.
func (r *Rank) CallErrhandler(object Handle, code int) (err error) {
	defer r.leave(&err)
	r.enterHandled("_call_errhandler", object)
	o := r.top().subject
	if o.fatal() {
		fail(errs.New(errs.Class(code), errs.Crash, "the program raised an error, and the handler of %s is fatal", o))
	}
	must(r.runHandler(o, code))
	return nil
}

// ErrhandlerFree frees a handle. The handler lives on in the objects that have it.
func (r *Rank) ErrhandlerFree(h *Errhandler) (err error) {
	defer r.leave(&err)
	r.enterFree("MPI_Errhandler_free", h)
	r.free(h)
	return nil
}

// userCode is an error class or code that the program added.
type userCode struct {
	class   int
	text    string
	removed bool
}

// MaxErrorString is the size of C's buffer for an error's text.
const MaxErrorString = 512

func (r *Rank) lastUsedCode() int { return int(errs.LastCode) + len(r.more().codes) }

// code looks an error code up.
func (r *Rank) code(arg string, code int) *userCode {
	if known, ok := errs.Classes[errs.Class(code)]; ok {
		return &userCode{class: code, text: known.Name + ": " + known.Text}
	}
	if code <= int(errs.LastCode) || code > int(errs.LastCode)+len(r.more().codes) ||
		r.codes[code-int(errs.LastCode)-1].removed {
		fail(errs.Invalid(errs.Arg, arg, code, "an error code"))
	}
	return &r.codes[code-int(errs.LastCode)-1]
}

// ErrorClass returns the class of an error code.
func (r *Rank) ErrorClass(code int) (class int, err error) {
	defer r.leave(&err)
	r.push("MPI_Error_class")
	return r.code("errorcode", code).class, nil
}

// ErrorString returns the text of an error code.
func (r *Rank) ErrorString(code int) (text string, err error) {
	defer r.leave(&err)
	r.push("MPI_Error_string")
	return r.code("errorcode", code).text, nil
}

// AddErrorClass makes a new error class.
func (r *Rank) AddErrorClass() (class int, err error) {
	defer r.leave(&err)
	r.push("MPI_Add_error_class")
	class = r.lastUsedCode() + 1
	r.codes = append(r.codes, userCode{class: class})
	return class, nil
}

// AddErrorCode makes a new error code in a class.
func (r *Rank) AddErrorCode(class int) (code int, err error) {
	defer r.leave(&err)
	r.push("MPI_Add_error_code")
	class, code = r.code("errorclass", class).class, r.lastUsedCode()+1
	r.codes = append(r.codes, userCode{class: class})
	return code, nil
}

// AddErrorString gives its text to a class or code that the program added.
func (r *Rank) AddErrorString(code int, text string) (err error) {
	defer r.leave(&err)
	r.push("MPI_Add_error_string")
	if code <= int(errs.LastCode) {
		fail(errs.Invalid(errs.Arg, "errorcode", code, "one that the program added"))
	}
	r.code("errorcode", code).text = text[:min(len(text), MaxErrorString-1)]
	return nil
}

// removable returns a class or code that the program has added.
func (r *Rank) removable(call, arg string, code int) *userCode {
	r.push(call)
	if code <= int(errs.LastCode) {
		fail(errs.Invalid(errs.Arg, arg, code, "one that the program added"))
	}
	return r.code(arg, code)
}

// RemoveErrorString takes the text of a class or code away.
func (r *Rank) RemoveErrorString(code int) (err error) {
	defer r.leave(&err)
	r.removable("MPI_Remove_error_string", "errorcode", code).text = ""
	return nil
}

// RemoveErrorCode removes a code that has no text.
func (r *Rank) RemoveErrorCode(code int) error {
	return r.removeError("MPI_Remove_error_code", "errorcode", code)
}

// RemoveErrorClass removes a class that has neither a text nor codes.
func (r *Rank) RemoveErrorClass(class int) error {
	return r.removeError("MPI_Remove_error_class", "errorclass", class)
}

func (r *Rank) removeError(call, arg string, code int) (err error) {
	defer r.leave(&err)
	own := r.removable(call, arg, code)
	inUse := own.text != ""
	for i := range r.codes {
		inUse = inUse || &r.codes[i] != own && r.codes[i].class == code && !r.codes[i].removed
	}
	if inUse || (own.class == code) != (arg == "errorclass") {
		fail(errs.Invalid(errs.Arg, arg, code, "an %s whose text and codes have been removed", arg))
	}
	own.removed = true
	for len(r.codes) > 0 && r.codes[len(r.codes)-1].removed {
		r.codes = r.codes[:len(r.codes)-1]
	}
	return nil
}

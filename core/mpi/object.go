package mpi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/attr"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/mem"
)

// Handle is a handle of any sort.
type Handle interface {
	// Ref is nil for a nil handle.
	Ref() *Ref
	Sort() event.Sort
}

// Ref is one handle's claim on an object. Several handles can share an object,
// and each is freed by itself.
type Ref struct {
	object   *Object
	freed    *ending
	borrowed bool // given to a callback: good for as long as the object lives
}

// ending is the call that freed a handle.
type ending struct {
	site    *event.Site
	call    string
	subject *event.Object
}

func (e *ending) mention(r *Rank) event.Mention {
	m := event.Mention{
		Role: "freed", Site: e.site, Call: e.call, Text: (&event.Frame{Call: e.call, Object: e.subject}).Invocation(),
	}
	if r != nil {
		m.Ranks = event.Ranks{r.id}
	}
	return m
}

// Live reports whether the handle may be used; if not, it equals the null handle.
func (h *Ref) Live() bool { return h != nil && h.freed == nil && !h.object.dead }

// Object returns what the handle refers or referred to.
func (h *Ref) Object() *Object { return h.object }

// Object is what all of a rank's objects have in common.
type Object struct {
	event.Object
	rank    *Rank // nil if all ranks share it
	self    Handle
	refs    int
	holds   []*Object // those that it keeps alive
	attrs   attr.Table[*keyval]
	handler *errhandler
	freed   *ending // when its last handle was
	handles int
	fortran int

	dead, clearing bool
	nickname       bool // its label is only that
	permanent      bool // the program does not free it
	prev, next     *Object
}

// Borrow returns a handle that is good for as long as the object lives.
func (o *Object) Borrow() Handle { return o.self }

// Predefined reports whether the object is one of MPI's constants.
func (o *Object) Predefined() bool { return o.ID == 0 }

// Clearing reports whether the object's delete callbacks are running.
func (o *Object) Clearing() bool { return o.clearing }

// registry is a rank's live objects, oldest first.
type registry struct {
	first, last *Object
	serial      [event.Sorts]int32
	alive       int
}

// MaxObjects limits the objects that one rank has alive.
const MaxObjects = 1 << 22

// adopt gives a new object its identity, and returns the claim of its first handle.
func (r *Rank) adopt(o *Object, sort event.Sort, self Handle) Ref {
	if r.alive >= MaxObjects {
		must(errs.New(errs.Other, errs.Limit, "a rank has more live objects than the limit of %s",
			event.Number(MaxObjects)))
	}
	r.identify(&o.Object, sort)
	o.rank, o.self, o.refs, o.handles = r, self, 1, 1
	if r.w.muted {
		return Ref{object: o}
	}
	o.prev = r.last
	if r.last != nil {
		r.last.next = o
	} else {
		r.first = o
	}
	r.last = o
	r.alive++
	if r.w.Record {
		r.emit(event.Event{Kind: event.Created, Object: &o.Object})
	}
	return Ref{object: o}
}

func (r *Rank) identify(o *event.Object, sort event.Sort) {
	r.serial[sort] = max(r.serial[sort]+1, 1)
	o.Sort, o.ID = sort, int(r.serial[sort])
	o.Made, o.Call = r.place()
}

// claim returns the claim of one more handle.
func (r *Rank) claim(o *Object) Ref {
	if !o.Predefined() && !r.w.muted {
		o.handles, o.freed = o.handles+1, nil
		r.retain(o, nil)
	}
	return Ref{object: o}
}

// hold makes one object keep another alive.
func (r *Rank) hold(holder, o *Object) {
	if !o.Predefined() && !r.w.muted {
		holder.holds = append(holder.holds, o)
		r.retain(o, &holder.Object)
	}
}

func (r *Rank) retain(o *Object, by *event.Object) {
	if o.Predefined() {
		return
	}
	o.refs++
	if r.w.Record {
		r.emit(event.Event{Kind: event.Retained, Object: &o.Object, Other: by, Refs: o.refs})
	}
}

// release drops a reference. The last one takes the attributes with it.
func (r *Rank) release(o *Object, by *event.Object) {
	if o.Predefined() {
		return
	}
	if o.refs == 1 && o.attrs.Len() > 0 {
		if err := r.clear(o, attr.Continue); err != nil && r.top().late == nil {
			r.top().late = asFault(err)
		}
	}
	o.refs--
	if r.w.Record {
		kind := event.Released
		if o.refs <= 0 {
			kind = event.Destroyed
		}
		r.emit(event.Event{Kind: kind, Object: &o.Object, Other: by, Refs: o.refs})
	}
	if o.refs > 0 {
		return
	}
	if o.prev != nil {
		o.prev.next = o.next
	} else {
		r.first = o.next
	}
	if o.next != nil {
		o.next.prev = o.prev
	} else {
		r.last = o.prev
	}
	o.dead, o.prev, o.next = true, nil, nil
	r.alive--
	if o.fortran != 0 {
		r.fortran[o.Sort][o.fortran-1], r.taken[o.Sort] = nil, min(r.taken[o.Sort], o.fortran-1)
	}
	if o.Sort == event.Type {
		r.safePoint()
	}
	for _, held := range o.holds {
		r.release(held, &o.Object)
	}
	o.holds = nil
	if o.handler != nil {
		r.release(&o.handler.Object, &o.Object)
	}
}

func (r *Rank) clear(o *Object, onFailure attr.Failure) error {
	defer func(was bool) { o.clearing = was }(o.clearing)
	o.clearing = true
	return o.attrs.Clear(owner{o}, onFailure)
}

// subjectNames and handleClasses give each sort its usual argument name and its error class.
var (
	subjectNames = [event.Sorts]string{
		"comm", "datatype", "win", "keyval", "group", "op", "info", "errhandler", "request", "message",
		"file", "session",
	}
	handleClasses = [event.Sorts]errs.Class{
		errs.Comm, errs.Type, errs.Win, errs.Keyval, errs.Group, errs.Op, errs.Info, errs.Errhandler, errs.Request,
		errs.Request, errs.File, errs.Session,
	}
)

// NullName returns the name of a sort's null handle.
func NullName(sort event.Sort) string {
	if sort == event.Keyval {
		return "MPI_KEYVAL_INVALID"
	}
	return "MPI_" + strings.ToUpper(subjectNames[sort]) + "_NULL"
}

// NotHandle is the error for an argument that is not a handle of its sort.
func NotHandle(sort event.Sort, arg, got string) *errs.Error {
	noun := sort.Noun()
	article := "a"
	if strings.ContainsAny(noun[:1], "aeio") {
		article = "an"
	}
	return errs.Invalid(handleClasses[sort], arg, got, "%s %s", article, noun)
}

// need checks a handle, and returns its object as this rank has it.
func (r *Rank) need(arg string, h Handle) *Object {
	ref := h.Ref()
	if ref == nil {
		fail(NotHandle(h.Sort(), arg, NullName(h.Sort())))
	}
	if !ref.Live() {
		ref.stale(errs.UseAfterFree, "%s is %s, which has been freed", arg)
	}
	if o := ref.object; o.rank != r && o.rank != nil {
		fail(NotHandle(h.Sort(), arg, fmt.Sprintf("a handle of rank %d", o.rank.id)))
	}
	return ref.object
}

func (h *Ref) stale(kind errs.Kind, format, arg string) {
	o := h.object
	e := errs.New(handleClasses[o.Sort], kind, format, arg, o)
	e.Arg = arg
	related := []event.Mention{o.birth()}
	if freed := cmp.Or(h.freed, o.freed); freed != nil {
		related = append(related, freed.mention(o.rank))
	}
	fail(e.WithFix("free an object once, after its last use; a copy of a handle is not a new object"), related...)
}

func (o *Object) birth() event.Mention {
	return event.Mention{Role: "created", Site: o.Made, Call: o.Call, Text: o.Call}
}

// enterFree begins a call that frees a handle.
func (r *Rank) enterFree(call string, h Handle) *Object {
	arg := subjectNames[h.Sort()]
	if ref := h.Ref(); ref != nil && (!ref.Live() || ref.object.clearing && !ref.object.Predefined()) {
		r.enter(call, nil)
		ref.stale(errs.DoubleFree, "%s is %s, which is freed a second time", arg)
	}
	r.enter(call, h)
	o := r.top().subject
	if o.permanent || o.Predefined() && o.Sort != event.Errhandler && o.Sort != event.Group {
		fail(errs.Invalid(handleClasses[o.Sort], arg, o.String(),
			"one that the program made: predefined objects cannot be freed"))
	}
	if o.handles == 0 && !o.Predefined() {
		h.Ref().stale(errs.DoubleFree, "%s is %s, which is freed a second time", arg)
	}
	return o
}

// free ends a handle.
func (r *Rank) free(h Handle) {
	ref := h.Ref()
	o := ref.object
	if o.Predefined() && ref.borrowed {
		return // one of the constants themselves
	}
	here := &ending{r.top().Site, r.top().Call, r.top().Object}
	if !ref.borrowed {
		ref.freed = here
	}
	if o.Predefined() {
		return
	}
	o.handles--
	if o.handles == 0 {
		o.freed = here
	}
	if r.w.Record {
		r.emit(event.Event{Kind: event.Freed, Object: &o.Object})
	}
	r.release(o, nil)
}

// Name gives an object the label of a variable, unless it has one.
func Name(h Handle, label string) {
	if ref := h.Ref(); ref != nil && (ref.object.Label == "" || ref.object.nickname) &&
		!ref.object.Predefined() {
		ref.object.Label, ref.object.nickname = label, false
	}
}

// Nickname is Name for a function's own variable. The next Name replaces it.
func Nickname(h Handle, label string) {
	if ref := h.Ref(); ref != nil && ref.object.Label == "" && !ref.object.Predefined() {
		ref.object.Label, ref.object.nickname = label, true
	}
}

// ToFortran returns an object's Fortran index, which it is given when first asked.
func (r *Rank) ToFortran(h Handle) (index int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_c2f", nil)
	if h.Ref() == nil {
		return 0, nil
	}
	o := r.own(r.need(subjectNames[h.Sort()], h))
	if table := &r.more().fortran[o.Sort]; o.fortran == 0 {
		i := r.taken[o.Sort]
		for i < len(*table) && (*table)[i] != nil {
			i++
		}
		if i == len(*table) {
			*table = append(*table, nil)
		}
		(*table)[i], o.fortran, r.taken[o.Sort] = h, i+1, i+1
	}
	return o.fortran, nil
}

// FromFortran is the reverse of ToFortran. An unknown index gives nil.
func (r *Rank) FromFortran(sort event.Sort, index int) (h Handle, err error) {
	defer r.leave(&err)
	r.enter("MPI_Type_f2c", nil)
	if table := r.more().fortran[sort]; index > 0 && index <= len(table) {
		h = table[index-1]
	}
	return h, nil
}

// extras is what most ranks never need.
type extras struct {
	shadows      map[*Object]*Object
	order        []*Object // of the shadows, as they were made
	fortran      [event.Sorts][]Handle
	taken        [event.Sorts]int   // none of so many indices is free
	blocks       map[*mem.Block]int // live heap blocks, each with its serial number
	loose        []*message         // sent, and nobody is waiting for them
	codes        []userCode
	datareps     []string // that the program has registered
	cut          *cut
	lastMiss     miss
	attached     attached
	sessions     int              // that are open
	tools        int              // initialisations of the tool interface
	fileDefaults *Object          // that has the error handler of MPI_FILE_NULL
	kinds        map[[3]int]*Type // Fortran's parameterised types
	required     int              // the thread level
	inquiry      inquiry
	freedReceive *freedReceive
	packed       interval.Tree[*packing] // what its packed buffers hold
}

func (r *Rank) more() *extras {
	if r.extras == nil {
		r.extras = &extras{shadows: map[*Object]*Object{}, blocks: map[*mem.Block]int{}}
	}
	return r.extras
}

// own returns the place for this rank's name and attributes on an object that all ranks share.
func (r *Rank) own(o *Object) *Object {
	if o.rank != nil {
		return o
	}
	x := r.more()
	if x.shadows[o] == nil {
		x.shadows[o] = &Object{Object: o.Object, rank: r, self: o.self}
		x.order = append(x.order, x.shadows[o])
	}
	return x.shadows[o]
}

// MaxObjectName is the size of C's buffer for a name.
const MaxObjectName = 128

// SetName names a communicator, datatype or window.
func (r *Rank) SetName(h Handle, name string) (err error) {
	defer r.leave(&err)
	r.enter("MPI_"+prefixes[h.Sort()]+"_set_name", h)
	o := r.own(r.top().subject)
	if o.Label == "" && o.Predefined() {
		o.Label = o.Name
	}
	o.Name = strings.TrimRight(name[:min(len(name), MaxObjectName-1)], " ")
	return nil
}

// GetName returns the name that SetName gave.
func (r *Rank) GetName(h Handle) (name string, err error) {
	defer r.leave(&err)
	call := "MPI_" + prefixes[h.Sort()] + "_get_name"
	if h.Ref() == nil {
		r.enter(call, nil)
		return NullName(h.Sort()), nil // since MPI 4.1
	}
	r.enter(call, h)
	return r.own(r.top().subject).Name, nil
}

var prefixes = [event.Sorts]string{
	event.Comm: "Comm", event.Type: "Type", event.Win: "Win", event.File: "File", event.Session: "Session",
}

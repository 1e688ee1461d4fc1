package mpi

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// Routine names a user's function, for findings and pictures.
type Routine struct {
	// OfBinding says that it is a language binding's own, which the user can do nothing about.
	OfBinding bool
	Name      string
	Site      *event.Site
	// Parameters, if set, returns the names that the function gives them.
	Parameters func() []string
}

func (f Routine) String() string {
	if f.Site == nil || f.Site.Line == 0 {
		return f.Name
	}
	return fmt.Sprintf("%s, line %d", f.Name, f.Site.Line)
}

// CopyFn is a copy callback. The zero value copies nothing. To fail, Run returns an errs.Class.
type CopyFn struct {
	Routine
	Run    func(old Handle, key *Keyval, extra, value any) (fresh any, keep bool, err error)
	shares bool
}

// DupFn is the copy callback that gives the duplicate the same value.
var DupFn = CopyFn{shares: true}

// DeleteFn is a delete callback. The zero value does nothing.
type DeleteFn struct {
	Routine
	Run func(object Handle, key *Keyval, value, extra any) error
}

// Pointer is an attribute value that may point to a heap block.
type Pointer interface{ Heap() *mem.Block }

// Address is an attribute value of a compiled program.
type Address interface{ Address() int }

func heapOf(value any) *mem.Block {
	if p, ok := value.(Pointer); ok {
		return p.Heap()
	}
	return nil
}

// onDup names what copies the keyval's attributes.
func (k *keyval) onDup() Routine {
	switch name := "MPI_" + [...]string{"COMM", "TYPE", "WIN"}[k.serves]; {
	case k.copyFn.shares:
		return Routine{Name: name + "_DUP_FN"}
	case k.copyFn.Run == nil:
		return Routine{Name: name + "_NULL_COPY_FN"}
	}
	return k.copyFn.Routine
}

func (k *keyval) onFree() Routine {
	if k.deleteFn.Run == nil {
		return Routine{Name: "nothing"}
	}
	return k.deleteFn.Routine
}

// beginCallback returns where the rank was, for endCallback.
func (r *Rank) beginCallback(role string, fn Routine, e *entry) *event.Site {
	f := r.top()
	f.Role, f.Callback, f.entry = role, fn.Name, e
	if e != nil {
		f.Keyval = &e.Key.Object.Object
	}
	return r.site
}

func (r *Rank) endCallback(before *event.Site) {
	f := r.top()
	f.Role, f.Callback, f.Keyval, f.entry = "", "", nil, nil
	r.site = before
}

// callbackError turns what a callback returned into the error of the call that ran it.
func callbackError(err error, role string, fn Routine, k *keyval) error {
	if e, ok := errors.AsType[*errs.Error](err); ok && e.Fatal {
		return e
	}
	class, ok := errors.AsType[errs.Class](err)
	if !ok {
		class = errs.Other
	}
	return errs.New(class, errs.CallbackFailed, "%s callback `%s` of keyval `%s` returned %v", role, fn.Name, k, err).
		WithFix("return MPI_SUCCESS from the callback, or handle the error where " + fn.Name + " is run")
}

// owner runs the callbacks of one object's attributes.
type owner struct{ o *Object }

// Arrange implements attr.Owner. Only MPI_Finalize promises an order.
func (w owner) Arrange(entries []*entry, copying bool) []*entry {
	if f := w.o.rank.frames; len(f) > 0 && f[len(f)-1].course != nil {
		return f[len(f)-1].course.arrange(entries, copying)
	}
	if r := w.o.rank; r.w.Chooser != nil && (r.self == nil || w.o != &r.self.s.Object || copying) {
		return r.arrange(entries, copying)
	}
	return entries
}

// Copy implements attr.Owner.
func (w owner) Copy(e, fresh *entry) (keep bool, err error) {
	r, k, value := w.o.rank, e.Key, e.Value
	fresh.Set = r.top().Site
	before := r.beginCallback("copy callback", k.copyFn.Routine, e)
	r.top().owner, r.top().copying = w.o, true
	var detail *event.Attribute
	if r.w.Record {
		detail = k.callbackDetail(k.onDup(), value)
		detail.User, detail.Twin = k.copyFn.Run != nil, &r.top().twin.Object
		r.emitAttr(event.AttrCopy, w.o, k, detail, false)
	}
	fresh.Value, keep = value, k.copyFn.shares
	if k.copyFn.Run != nil {
		key, _ := k.self.(*Keyval)
		fresh.Value, keep, err = k.copyFn.Run(w.o.self, key, k.extra, value)
		if err != nil {
			keep, err = false, callbackError(err, "copy", k.copyFn.Routine, k)
		}
	}
	r.site = before
	block := heapOf(value)
	shared := keep && (k.copyFn.shares || block != nil && block == heapOf(fresh.Value))
	if shared && k.manager == nil {
		text := fmt.Sprintf("%s: %s copied the pointer, not the block", r.top().Call, k.onDup().Name)
		if block == nil {
			text = fmt.Sprintf("%s: %s gave the duplicate the same value", r.top().Call, k.onDup())
		}
		e.Shared = &event.Mention{Role: "shared", Site: fresh.Set, Call: r.top().Call, Text: text}
		fresh.Shared = e.Shared
		block.Tell(mem.Shared, *e.Shared)
	}
	if detail != nil {
		result, after := attrDetail(fresh.Value), *detail
		after.Result, after.Fresh, after.Shared, after.Kept = result.Value, result.Block, shared, keep
		r.emitAttr(event.AttrCopied, w.o, k, &after, err != nil)
	}
	r.endCallback(before)
	return keep, err
}

// Delete implements attr.Owner.
func (w owner) Delete(e *entry) (err error) {
	r, k := w.o.rank, e.Key
	before := r.beginCallback("delete callback", k.deleteFn.Routine, e)
	r.top().owner, r.top().copying = w.o, false
	k.Attach(1) // the callback may free the keyval, and delete this attribute
	var detail *event.Attribute
	if r.w.Record {
		detail = k.callbackDetail(k.onFree(), e.Value)
		detail.User = k.deleteFn.Run != nil
		r.emitAttr(event.AttrDelete, w.o, k, detail, false)
	}
	if k.deleteFn.Run != nil {
		key, _ := k.self.(*Keyval)
		err = k.deleteFn.Run(w.o.self, key, e.Value, k.extra)
		if err != nil {
			err = callbackError(err, "delete", k.deleteFn.Routine, k)
		}
	}
	r.site = before
	if detail != nil {
		r.emitAttr(event.AttrGone, w.o, k, detail, err != nil)
	}
	k.Attach(-1)
	r.endCallback(before)
	return err
}

// maxValueText is the most of a value that events and pictures keep.
const maxValueText = 200

func valueText(value any) string {
	text := fmt.Sprint(value)
	if len(text) > maxValueText && utf8.RuneCountInString(text) > maxValueText {
		return fmt.Sprintf("%.*s…", maxValueText, text)
	}
	return text
}

func attrDetail(value any) *event.Attribute {
	if b := heapOf(value); b != nil {
		return &event.Attribute{Value: b.String(), Block: &b.Object}
	}
	return &event.Attribute{Value: valueText(value)}
}

func (k *keyval) callbackDetail(fn Routine, value any) *event.Attribute {
	detail := attrDetail(value)
	detail.Callback, detail.Extra = fn.Name, valueText(k.extra)
	if fn.Site != nil {
		detail.Line = fn.Site.Line
	}
	return detail
}

func (r *Rank) emitAttr(kind event.Kind, o *Object, k *keyval, detail *event.Attribute, failed bool) {
	r.emit(event.Event{Kind: kind, Object: &o.Object, Other: &k.Object.Object, Attribute: detail, Failed: failed})
	r.safePoint()
}

// Argument is what a copy or delete callback is given.
type Argument struct {
	Name, OwnName string // in the standard, and in the callback if that is known
	Value         any    // a Handle, or what the program has stored
}

// CallbackArguments lists the arguments of the innermost copy or delete callback, from its first event to its last.
func (view View) CallbackArguments() []Argument {
	r := view.rank
	for _, f := range slices.Backward(r.frames) {
		if f.entry == nil {
			continue
		}
		k, value := f.entry.Key, f.entry.Value
		if h, managed := value.(*holder); managed {
			value = h.read()
		}
		routine := k.deleteFn.Routine
		args := []Argument{
			{Name: subjectNames[f.owner.Sort], Value: f.owner.self}, {Name: "keyval", Value: k.self},
			{Name: "value", Value: value}, {Name: "extra_state", Value: k.extra},
		}
		if f.copying {
			routine = k.copyFn.Routine
			args[2], args[3] = args[3], args[2]
		}
		if routine.Parameters != nil {
			names := routine.Parameters()
			for i := range min(len(names), len(args)) {
				args[i].OwnName = names[i]
			}
		}
		return args
	}
	return nil
}

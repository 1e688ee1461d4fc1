package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/attr"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

type keyval struct {
	Object
	serves   event.Sort
	copyFn   CopyFn
	deleteFn DeleteFn
	extra    any
	manager  *Manager
	// value gives a predefined attribute.
	value func(r *Rank, o Handle) any
}

type entry = attr.Entry[*keyval]

// Serial implements attr.Key.
func (k *keyval) Serial() int { return k.ID }

// Attach implements attr.Key. A freed keyval lives until its last attribute has gone.
func (k *keyval) Attach(delta int) {
	if k.refs+delta > 0 {
		k.refs += delta
	} else {
		k.rank.release(&k.Object, nil)
	}
}

// PredefinedKeyvals lists MPI_TAG_UB and its kin.
var PredefinedKeyvals []*Keyval

func predefinedKeyval(name string, serves event.Sort, value func(*Rank, Handle) any) *Keyval {
	h := &Keyval{s: &keyval{serves: serves, value: value}}
	h.ref = h.s.predefine(event.Keyval, name, h)
	PredefinedKeyvals = append(PredefinedKeyvals, h)
	return h
}

func constant(name string, v int) *Keyval {
	return predefinedKeyval(name, event.Comm, func(*Rank, Handle) any { return v })
}

func ofWindow(name string, value func(*window) any) *Keyval {
	return predefinedKeyval(name, event.Win, func(_ *Rank, h Handle) any {
		w, _ := h.(*Win)
		return value(w.s)
	})
}

// MaxTag is the value of MPI_TAG_UB.
const MaxTag = 1<<28 - 1

// The predefined keyvals. Their values are of type int, but for WinBase, a mem.Ptr.
var (
	TagUB         = constant("MPI_TAG_UB", MaxTag)
	Host          = constant("MPI_HOST", ProcNull)
	IO            = constant("MPI_IO", AnySource)
	WtimeIsGlobal = constant("MPI_WTIME_IS_GLOBAL", 1)
	Appnum        = predefinedKeyval("MPI_APPNUM", event.Comm, func(r *Rank, _ Handle) any { return r.program() })
	UniverseSize  = predefinedKeyval("MPI_UNIVERSE_SIZE", event.Comm, func(r *Rank, _ Handle) any { return r.w.Ranks })
	LastUsedCode  = predefinedKeyval("MPI_LASTUSEDCODE", event.Comm,
		func(r *Rank, _ Handle) any { return r.lastUsedCode() })

	WinBase         = ofWindow("MPI_WIN_BASE", func(w *window) any { return w.base })
	WinSize         = ofWindow("MPI_WIN_SIZE", func(w *window) any { return w.size })
	WinDispUnit     = ofWindow("MPI_WIN_DISP_UNIT", func(w *window) any { return w.unit })
	WinCreateFlavor = ofWindow("MPI_WIN_CREATE_FLAVOR", func(w *window) any { return w.flavor })
	WinModel        = ofWindow("MPI_WIN_MODEL", func(*window) any { return WinUnified })
)

// CreateKeyval makes a keyval for communicators, datatypes or windows.
func (r *Rank) CreateKeyval(serves event.Sort, copyFn CopyFn, deleteFn DeleteFn, extra any) (k *Keyval, err error) {
	defer r.leave(&err)
	r.enter("MPI_"+prefixes[serves]+"_create_keyval", nil)
	s := &keyval{serves: serves, copyFn: copyFn, deleteFn: deleteFn, extra: extra}
	return &Keyval{r.adopt(&s.Object, event.Keyval, &Keyval{Ref{object: &s.Object, borrowed: true}, s}), s}, nil
}

// FreeKeyval frees a keyval. Attributes that use it keep it and its callbacks alive.
func (r *Rank) FreeKeyval(serves event.Sort, k *Keyval) (err error) {
	defer r.leave(&err)
	call := "MPI_" + prefixes[serves] + "_free_keyval"
	if k != nil && k.s.freed != nil && !k.s.dead {
		r.enter(call, nil)
		f := r.newFinding(errs.DoubleFree, "%s: keyval `%s` is freed a second time", r.top().Call, k.s)
		f.Related = append(f.Related, k.s.birth(), k.s.freed.mention(r))
		f.Fix = "free it once: its attributes keep it alive for as long as they need it"
		r.report(f)
		return nil
	}
	r.enterFree(call, k)
	r.needKeyval(serves, k, true)
	r.free(k)
	return nil
}

func (r *Rank) needKeyval(serves event.Sort, k *Keyval, changing bool) *keyval {
	arg := serves.String() + "_keyval"
	r.need(arg, k)
	if k.s.serves != serves {
		e := errs.Invalid(errs.Keyval, arg, fmt.Sprintf("`%s`, a keyval for %ss", k.s, k.s.serves.Noun()),
			"one for %ss", serves.Noun())
		var related []event.Mention
		if !k.s.Predefined() {
			related = append(related, k.s.birth())
		}
		fail(e.WithFix("make it with MPI_"+prefixes[serves]+"_create_keyval"), related...)
	}
	if changing && k.s.Predefined() {
		fail(errs.Invalid(errs.Keyval, arg, k.s.Name, "one that the program made: predefined attributes are read-only"))
	}
	return k.s
}

// attrCalls holds the names of the three calls on each sort, so that no call builds one.
var attrCalls = [...][3]string{
	event.Comm: {"MPI_Comm_set_attr", "MPI_Comm_get_attr", "MPI_Comm_delete_attr"},
	event.Type: {"MPI_Type_set_attr", "MPI_Type_get_attr", "MPI_Type_delete_attr"},
	event.Win:  {"MPI_Win_set_attr", "MPI_Win_get_attr", "MPI_Win_delete_attr"},
}

// SetAttr stores a value on a communicator, datatype or window, after deleting the old one.
func (r *Rank) SetAttr(object Handle, key *Keyval, value any) (err error) {
	defer r.leave(&err)
	r.enter(attrCalls[object.Sort()][0], object)
	o, k := r.own(r.top().subject), r.needKeyval(object.Sort(), key, true)
	if k.manager != nil {
		value = k.manager.hold(value)
	}
	must(o.attrs.Set(owner{o}, r.w.Like.Attrs, entry{Key: k, Value: value, Set: r.top().Site}))
	if b := heapOf(value); b != nil {
		b.Tell(mem.Set, event.Mention{
			Role: "set", Site: r.top().Site, Text: fmt.Sprintf("on %s, under keyval `%s`", o, k),
		})
	}
	if r.w.Record {
		r.emitAttr(event.AttrSet, o, k, attrDetail(value), false)
	}
	return nil
}

// GetAttr returns a stored value, and whether there is one.
func (r *Rank) GetAttr(object Handle, key *Keyval) (value any, found bool, err error) {
	defer r.leave(&err)
	r.enter(attrCalls[object.Sort()][1], object)
	o, k := r.own(r.top().subject), r.needKeyval(object.Sort(), key, false)
	if r.flagMatters() && r.inquiry.key != k {
		r.inquiry = inquiry{}
	}
	if k.value != nil {
		if c, ok := object.(*Comm); ok && !r.hasPredefined(c.s, k) {
			return nil, false, nil
		}
		return k.value(r, object), true, nil
	}
	e := o.attrs.Get(k)
	if e == nil {
		return nil, false, nil
	}
	if h, ok := e.Value.(*holder); ok {
		return h.read(), true, nil
	}
	return e.Value, true, nil
}

// inquiry is a rank's last question about a predefined attribute of communicators.
type inquiry struct {
	key     *keyval
	warning *event.Finding
}

// hasPredefined reports whether a communicator has a predefined attribute. Asking one that need
// not have it gets a warning, until the program shows that it can do without.
func (r *Rank) hasPredefined(c *communicator, k *keyval) bool {
	x := r.more()
	if c.worldly {
		if x.inquiry.key == k {
			r.flagHeeded() // it falls back on MPI_COMM_WORLD
		}
		return true
	}
	habit := func(l *Library) string {
		if l.TagUBEverywhere {
			return "has it"
		}
		return "does not have it"
	}
	f := r.unportable(habit,
		"ask MPI_COMM_WORLD", "%s is promised only on MPI_COMM_WORLD, not on %s", k, c)
	if !r.w.muted {
		x.inquiry = inquiry{k, f}
	}
	r.report(f)
	return r.w.Like.TagUBEverywhere
}

// flagMatters reports whether the rank's last attribute query has a warning that FlagHeeded would take back.
func (r *Rank) flagMatters() bool { return r.extras != nil && r.inquiry.warning != nil }

// flagHeeded says that the program has looked at the flag of that query.
func (r *Rank) flagHeeded() {
	if r.flagMatters() && !r.w.muted {
		r.w.Retract(r.inquiry.warning)
		r.inquiry = inquiry{}
	}
}

// DeleteAttr removes a value, through its delete callback.
func (r *Rank) DeleteAttr(object Handle, key *Keyval) (err error) {
	defer r.leave(&err)
	r.enter(attrCalls[object.Sort()][2], object)
	o, k := r.own(r.top().subject), r.needKeyval(object.Sort(), key, true)
	if e := o.attrs.Get(k); e != nil {
		must(o.attrs.Delete(owner{o}, e))
		return nil
	}
	r.report(r.unportable(func(l *Library) string { return "returns " + l.DeleteUnset.Error() },
		"ask with "+attrCalls[o.Sort][1]+" first", "keyval `%s` is deleted from %s, where it is not set", k, o))
	if class := r.w.Like.DeleteUnset; class != errs.Success {
		fail(errs.New(class, errs.InvalidArgument, "keyval `%s` is not set on %s", k, o))
	}
	return nil
}

// copyAttrs gives a new duplicate its attributes. If a callback fails, the duplicate goes.
func (r *Rank) copyAttrs(from *Object, twin Handle) {
	o := twin.Ref().object
	if from.attrs.Len() == 0 {
		return
	}
	r.top().twin = o
	if err := from.attrs.CopyTo(owner{from}, &o.attrs, owner{o}, r.w.Like.Attrs); err != nil {
		r.free(twin)
		must(err)
	}
}

// copyable reports whether a dup might copy any attribute of o.
func copyable(o *Object) bool {
	return slices.ContainsFunc(o.attrs.Entries(), func(e *entry) bool {
		return e.Key.copyFn.Run != nil || e.Key.copyFn.shares
	})
}

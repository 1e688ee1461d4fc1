package replay

import (
	"fmt"
	"strconv"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// pointer is an attribute's value.
type pointer struct {
	addr    int
	block   *mem.Block // if it points to the heap
	owner   *rank      // of that
	text    string     // if there is a better one than the address
	integer bool       // it is Fortran's, and no address
}

// Heap implements mpi.Pointer.
func (v pointer) Heap() *mem.Block { return v.block }

// Address implements mpi.Address.
func (v pointer) Address() int { return v.addr }

func (v pointer) String() string {
	switch {
	case v.text != "":
		return v.text
	case v.integer:
		return strconv.Itoa(v.addr)
	case v.addr == 0:
		return "NULL"
	}
	return fmt.Sprintf("%#x", uint(v.addr))
}

// attribute makes a value. A heap block that becomes one is followed from then on.
func (r *rank) attribute(addr int, text string) pointer {
	if text != "" {
		return pointer{addr: addr, text: text}
	}
	switch b := r.space.Find(addr); {
	case b == nil || b.Base != addr:
		return pointer{addr: addr}
	case b.Sort != event.Block:
		return pointer{addr: addr, text: variableText(b)}
	default:
		if b.ID == 0 && b.Freed == nil {
			b.Label = ""
			r.thread.Track(b)
			r.showContents(b, nil)
		}
		return pointer{addr: addr, block: b, owner: r}
	}
}

func variableText(b *mem.Block) string {
	if b.Label == "" {
		return ""
	}
	return "&" + b.Label
}

func address(v any) int {
	p, _ := v.(pointer)
	return p.addr
}

func (f *Routine) described() mpi.Routine {
	if f.Site.Func == "" {
		return mpi.Routine{Name: "a function in " + f.Site.File, OfBinding: f.OfBinding}
	}
	return mpi.Routine{
		Name: f.Site.Func, Site: f.Site, OfBinding: f.OfBinding, Parameters: func() []string { return f.Parameters },
	}
}

// callBack runs a callback that returns a code.
func (r *rank) callBack(kind RequestKind, f *Routine, args []int, handles ...mpi.Handle) (Outcome, error) {
	outcome, err := r.ask(Request{Kind: kind, Routine: f.Addr, Args: args}, handles...)
	if code := int(int32(outcome.Result)); err == nil && code != 0 {
		return outcome, errs.Class(r.numbering.families[errorClasses].inward(code))
	}
	return outcome, err
}

func (in *invocation) CopyFn(i int) mpi.CopyFn {
	r, f := in.rank, in.Args[i].Routine
	switch {
	case f == nil:
		return mpi.CopyFn{}
	case f.Duplicates:
		return mpi.DupFn
	}
	run := func(old mpi.Handle, key *mpi.Keyval, extra, value any) (fresh any, keep bool, err error) {
		original, _ := value.(pointer)
		args := []int{address(extra), original.addr, Flag(original.integer)}
		outcome, err := r.callBack(CopyAttribute, f, args, old, key)
		if err != nil || !outcome.Keep {
			return pointer{}, false, err
		}
		if outcome.Integer {
			return pointer{addr: outcome.Value, integer: true}, true, nil
		}
		copied := r.attribute(outcome.Value, outcome.Text)
		if copied.block != nil && copied.block.Contents == nil {
			r.showContents(copied.block, original.block)
		}
		return copied, true, nil
	}
	return mpi.CopyFn{Routine: f.described(), Run: run}
}

func (in *invocation) DeleteFn(i int) mpi.DeleteFn {
	r, f := in.rank, in.Args[i].Routine
	if f == nil {
		return mpi.DeleteFn{}
	}
	return mpi.DeleteFn{Routine: f.described(), Run: func(object mpi.Handle, key *mpi.Keyval, value, extra any) error {
		old, _ := value.(pointer)
		_, err := r.callBack(DeleteAttribute, f, []int{old.addr, address(extra), Flag(old.integer)}, object, key)
		return err
	}}
}

func (in *invocation) HandlerFn(i int) mpi.HandlerFn {
	r, f := in.rank, in.Args[i].Routine
	if f == nil {
		return mpi.HandlerFn{}
	}
	return mpi.HandlerFn{Routine: f.described(), Run: func(object mpi.Handle, code int) error {
		if object.Ref() != nil {
			defer r.handles.lend(object)()
		}
		code = r.numbering.families[errorClasses].outward(code)
		_, err := r.ask(Request{Kind: HandleError, Routine: f.Addr, Args: []int{code}}, object)
		return err
	}}
}

func (in *invocation) UserFn(i int) mpi.UserFn {
	r, f := in.rank, in.Args[i].Routine
	if f == nil {
		return mpi.UserFn{}
	}
	return mpi.UserFn{Routine: f.described(), Run: func(in, inout mem.Ptr, count int, t *mpi.Type) error {
		defer r.handles.lend(t)()
		_, err := r.ask(Request{Kind: Reduce, Routine: f.Addr, Args: []int{count, in.Addr, inout.Addr}}, t)
		return err
	}}
}

func (in *invocation) RequestFn(i int) mpi.RequestFn {
	r, f := in.rank, in.Args[i].Routine
	if f == nil {
		return mpi.RequestFn{}
	}
	kind := QueryRequest + RequestKind(i) // they come in this order
	run := func(request mpi.Handle, extra any, status *mpi.Status, complete bool) error {
		if kind != QueryRequest {
			_, err := r.callBack(kind, f, []int{address(extra), Flag(complete)}, request)
			return err
		}
		args := appendStatus([]int{address(extra)}, *status)
		r.numbering.convertStatuses(args[1:], (*translation).outward)
		outcome, err := r.callBack(kind, f, args, request)
		if len(outcome.Status) == StatusFields {
			r.numbering.convertStatuses(outcome.Status, (*translation).inward)
			*status = statusOf(outcome.Status)
		}
		return err
	}
	return mpi.RequestFn{Routine: f.described(), Run: run}
}

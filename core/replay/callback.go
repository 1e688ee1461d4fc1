package replay

import (
	"fmt"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// pointer is an attribute's value in C.
type pointer struct {
	addr  int
	block *mem.Block // if it points to the heap
	text  string     // if there is a better one than the address
}

// Heap implements mpi.Pointer.
func (v pointer) Heap() *mem.Block { return v.block }

// Address implements mpi.Address.
func (v pointer) Address() int { return v.addr }

func (v pointer) String() string {
	switch {
	case v.text != "":
		return v.text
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
		return pointer{addr: addr, block: b}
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
func (r *rank) callBack(kind RequestKind, f *Routine, object mpi.Handle, key *mpi.Keyval, a, b any) (Outcome, error) {
	outcome, err := r.ask(Request{Kind: kind, Routine: f.Addr, Args: []int{address(a), address(b)}}, object, key)
	if err == nil && int32(outcome.Result) != 0 {
		return outcome, errs.Class(int32(outcome.Result))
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
		outcome, err := r.callBack(CopyAttribute, f, old, key, extra, value)
		if err != nil || !outcome.Keep {
			return pointer{}, false, err
		}
		copied := r.attribute(outcome.Value, outcome.Text)
		if original, _ := value.(pointer); copied.block != nil && copied.block.Contents == nil {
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
		_, err := r.callBack(DeleteAttribute, f, object, key, value, extra)
		return err
	}}
}

func (in *invocation) HandlerFn(i int) mpi.HandlerFn {
	r, f := in.rank, in.Args[i].Routine
	if f == nil {
		return mpi.HandlerFn{}
	}
	return mpi.HandlerFn{Routine: f.described(), Run: func(object mpi.Handle, code int) error {
		defer r.handles.lend(object)()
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

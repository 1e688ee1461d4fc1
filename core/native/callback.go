package native

import (
	"fmt"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/libmpi"
)

// pointer is an attribute's value in C.
type pointer struct {
	addr  int
	block *mem.Block // if it points to the heap
	name  string     // of the variable that it points to
}

// Heap implements mpi.Pointer.
func (v pointer) Heap() *mem.Block { return v.block }

// Address implements mpi.Address.
func (v pointer) Address() int { return v.addr }

func (v pointer) String() string {
	switch {
	case v.name != "":
		return "&" + v.name
	case v.addr == 0:
		return "NULL"
	}
	return fmt.Sprintf("%#x", uint(v.addr))
}

// attribute makes a value. A heap block that becomes one is followed from then on.
func (p *process) attribute(addr int) pointer {
	switch b := p.Find(addr); {
	case b == nil || b.Base != addr:
		return pointer{addr: addr}
	case b.Sort != event.Block:
		return pointer{addr: addr, name: b.Label}
	default:
		if b.ID == 0 && b.Freed == nil {
			b.Label = ""
			p.rank.Track(b)
		}
		return pointer{addr: addr, block: b}
	}
}

func address(v any) int {
	p, _ := v.(pointer)
	return p.addr
}

func (p *process) routine(fn int) mpi.Routine {
	site := p.Site(fn + 1)
	if site.Func == "" {
		return mpi.Routine{Name: "a function in " + site.File}
	}
	return mpi.Routine{Name: site.Func, Site: site, Parameters: func() []string { return p.Parameters(fn) }}
}

func (p *process) own(h mpi.Handle) int { return int(p.number(h, h.Sort())) }

// code turns what a callback returned into its error.
func code(result int, err error) error {
	if err == nil && int32(result) != 0 {
		return errs.Class(int32(result))
	}
	return err
}

func (a *arguments) CopyFn(i int) mpi.CopyFn {
	p, fn := a.p, a.raw[i]
	switch fn {
	case 0:
		return mpi.CopyFn{}
	case p.box.DupFn:
		return mpi.DupFn
	}
	return mpi.CopyFn{Routine: p.routine(fn), Run: func(old mpi.Handle, key *mpi.Keyval, extra, value any) (any, bool, error) {
		results, err := p.ask(libmpi.OpCopy, fn, p.own(old), p.own(key), address(extra), address(value))
		if err = code(results[0], err); err != nil || int32(results[2]) == 0 {
			return pointer{}, false, err
		}
		return p.attribute(results[1]), true, nil
	}}
}

func (a *arguments) DeleteFn(i int) mpi.DeleteFn {
	p, fn := a.p, a.raw[i]
	if fn == 0 {
		return mpi.DeleteFn{}
	}
	return mpi.DeleteFn{Routine: p.routine(fn), Run: func(object mpi.Handle, key *mpi.Keyval, value, extra any) error {
		results, err := p.ask(libmpi.OpDelete, fn, p.own(object), p.own(key), address(value), address(extra))
		return code(results[0], err)
	}}
}

func (a *arguments) HandlerFn(i int) mpi.HandlerFn {
	p, fn := a.p, a.raw[i]
	if fn == 0 {
		return mpi.HandlerFn{}
	}
	return mpi.HandlerFn{Routine: p.routine(fn), Run: func(object mpi.Handle, code int) error {
		defer p.handles.lend(object)()
		_, err := p.ask(libmpi.OpHandle, fn, p.own(object), code)
		return err
	}}
}

func (a *arguments) UserFn(i int) mpi.UserFn {
	p, fn := a.p, a.raw[i]
	if fn == 0 {
		return mpi.UserFn{}
	}
	return mpi.UserFn{Routine: p.routine(fn), Run: func(in, inout mem.Ptr, count int, t *mpi.Type) error {
		defer p.handles.lend(t)()
		_, err := p.ask(libmpi.OpReduce, fn, p.own(t), count, in.Addr, inout.Addr)
		return err
	}}
}

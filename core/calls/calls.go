// Package calls connects the table of calls to the runtime, and lists MPI's constants.
//
// A binding implements Args for its language. It then makes any call by name,
// and knows nothing else about it.
package calls

import (
	"math"
	"sync"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

//go:generate go run ./gen

// Args is the arguments and results of one call, by their places in C. A method
// that cannot convert its argument panics with a BadArgument.
type Args interface {
	Int(i int) int
	IntList(i int) []int
	Bool(i int) bool
	String(i int) string
	Buffer(i int) mem.Ptr
	Value(i int) any
	Status(i int) mpi.Status
	// Handle returns nil for the null handle.
	Handle(i int) mpi.Handle
	HandleList(i int) []mpi.Handle
	CopyFn(i int) mpi.CopyFn
	DeleteFn(i int) mpi.DeleteFn
	HandlerFn(i int) mpi.HandlerFn
	UserFn(i int) mpi.UserFn
	RequestFn(i int) mpi.RequestFn
	// Weights returns nil for MPI_UNWEIGHTED.
	Weights(i int) []int

	SetInt(i, v int)
	SetIntList(i int, v []int)
	SetBool(i int, v bool)
	SetFloat(i int, v float64)
	SetString(i int, v string)
	SetBuffer(i int, v mem.Ptr)
	SetValue(i int, v any)
	SetStatus(i int, v mpi.Status)
	SetStatusList(i int, v []mpi.Status)
	SetHandle(i int, v mpi.Handle)
	SetHandleList(i int, v []mpi.Handle)
}

// BadArgument is the panic of an Args that cannot convert an argument.
type BadArgument struct{ *errs.Error }

// Call is a row of the table that can be run.
type Call struct {
	*table.Call
	run             func(*mpi.Rank, Args) error
	plain, catching mpi.Invocation
}

// All returns every call, in the order of the table.
var All = sync.OnceValue(func() []*Call {
	all := make([]*Call, len(table.Calls()))
	for i, c := range table.Calls() {
		all[i] = &Call{Call: c, run: dispatch(c.Runs)}
		all[i].plain = mpi.Invocation{Name: c.Name, Large: c.LargeCount}
		all[i].catching = mpi.Invocation{Name: c.Name, Large: c.LargeCount, Catching: true}
	}
	return all
})

// Find returns a call by its name, or nil.
func Find(name string) *Call { return byName()[name] }

var byName = sync.OnceValue(func() map[string]*Call {
	all := map[string]*Call{}
	for _, c := range All() {
		all[c.Name] = c
	}
	return all
})

// Invocation says how the call is made. With catching, the program looks at its return code.
func (c *Call) Invocation(catching bool) *mpi.Invocation {
	if catching {
		return &c.catching
	}
	return &c.plain
}

// Run makes the call on a thread.
func (c *Call) Run(t mpi.Thread, a Args, catching bool) (err error) {
	how := c.Invocation(catching)
	defer func() {
		switch p := recover().(type) {
		case nil:
		case BadArgument:
			err = t.Reject(how, c.Subject(a), p.Error)
		default:
			panic(p)
		}
	}()
	t.Invoke(how)
	err = c.run(t.Rank(), a)
	t.Invoke(nil) // a call that cannot fail has not taken it
	return err
}

// Subject returns the communicator or window whose error handler a bad argument goes to.
func (c *Call) Subject(a Args) (h mpi.Handle) {
	defer func() { _ = recover() }() // it may be the bad argument itself
	for i, p := range c.Params {
		if p.Passed() && p.IsHandle && mpi.HasErrhandler(p.Sort) {
			return a.Handle(i)
		}
	}
	return nil
}

// Narrow returns what a result becomes in its C type: MPI_UNDEFINED, if it does not fit.
func Narrow(p *table.Param, v int) int {
	if p.CType == "int" && (v > math.MaxInt32 || v < math.MinInt32) {
		return mpi.Undefined
	}
	return v
}

func handle[H mpi.Handle](a Args, i int) H {
	h, _ := a.Handle(i).(H)
	return h
}

func handles[H mpi.Handle](a Args, i int) []H {
	given := a.HandleList(i)
	typed := make([]H, len(given))
	for j, h := range given {
		typed[j], _ = h.(H)
	}
	return typed
}

func setHandle(a Args, i int, h mpi.Handle) {
	if h != nil && h.Ref() == nil {
		h = nil
	}
	a.SetHandle(i, h)
}

func setHandles[H mpi.Handle](a Args, i int, typed []H) {
	all := make([]mpi.Handle, len(typed))
	for j, h := range typed {
		all[j] = h
	}
	a.SetHandleList(i, all)
}

// window returns the receiver of a one-sided call, which fails on the rank if it is the null handle.
func window(r *mpi.Rank, a Args, i int) *mpi.Win {
	return r.World().Thread(r.ID()).OrNull(handle[*mpi.Win](a, i))
}

package replay

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// MaxArray limits the entries of an array argument. A longer one is not read, and is Unreadable.
const MaxArray = 1 << 28

// invocation is a call in progress. It implements calls.Args.
type invocation struct {
	*Call
	rank      *rank
	results   Results
	given     []given // the handles that the call may free
	made      []made
	zero      uint32 // by place, the integers that were 0 when they were passed or returned
	abandoned bool   // by a longjmp, so its OUT arguments may be gone
}

type given struct {
	Slot
	number int
	handle mpi.Handle
}

func (in *invocation) run() error {
	thread := in.rank.thread
	if in.Call.Call == nil {
		return thread.Reject(&mpi.Invocation{Name: in.Lacking, Catching: true}, nil, errs.Lacks("this call"))
	}
	if in.OffMainThread && !in.Anytime {
		thread.CalledOffMainThread(in.Name)
	}
	if in.rank.numbering.foreign {
		in.translateArguments()
	}
	for i := range in.Params {
		p := &in.Params[i]
		written := p.Direction == table.Out || p.Direction == table.InOut
		if written && !p.Array && in.Args[i].Word == 0 && p.KindName != "string" && !in.ignoresStatus(i) {
			null := errs.Invalid(errs.Arg, p.Name, "NULL", "the address of a variable")
			return thread.Reject(in.Invocation(true), in.Subject(in), null)
		}
	}
	if in.Fortran && in.Collective && in.Base != nil && !in.Persistent {
		thread.Lend(in.temporaryLists())
	}
	err := in.Run(thread, in, true)
	if in.abandoned {
		return err
	}
	failure := in.storeResults(err == nil)
	if failure != nil && err == nil && !in.rank.over {
		return thread.Reject(in.Invocation(true), nil, failure)
	}
	return err
}

// temporaryLists returns the starts of those arrays of a collective that the compiler has made.
func (in *invocation) temporaryLists() *mpi.Lists {
	lists, space := &mpi.Lists{}, &in.rank.space
	side := &lists.Send
	for i := range in.Params {
		if in.Params[i].Name == "recvbuf" {
			side = &lists.Recv
		}
		if !in.Params[i].Array || len(in.Args[i].List) == 0 {
			continue
		}
		if b := space.Find(in.Args[i].Word); b != nil && b.Label == event.Temporary {
			start := mem.Ptr{Addr: in.Args[i].Word, Block: b}
			*side = append(*side, mem.Region{Ptr: start, Count: 1, Type: datatype.Byte, Space: space})
		}
	}
	return lists
}

func refuse(e *errs.Error) { panic(calls.BadArgument{Error: e}) }

func (in *invocation) wild(i int) *errs.Error {
	return errs.New(errs.Arg, errs.Crash, "%s points to memory that is not this rank's", in.Params[i].Name)
}

// need returns what an argument points to.
func (in *invocation) need(i int) []int {
	if in.Args[i].Unreadable {
		refuse(in.wild(i))
	}
	return in.Args[i].List
}

func (in *invocation) noteZero(i int, zero bool) {
	in.zero &^= 1 << i
	if zero {
		in.zero |= 1 << i
	}
}

func (in *invocation) Int(i int) int {
	if in.Params[i].Direction != table.InOut {
		return in.Args[i].Word
	}
	v := in.need(i)[0]
	in.noteZero(i, v == 0)
	return v
}

// IntList gives nothing for an array that is not there, since the call may be one that ignores it.
func (in *invocation) IntList(i int) []int {
	if in.Args[i].Unreadable {
		refuse(errs.New(errs.Count, errs.Limit, "%s passes the limit of %s entries", in.Params[i].Name,
			event.Number(MaxArray)))
	}
	return slices.Clone(in.Args[i].List)
}

func (in *invocation) Bool(i int) bool { return in.Int(i) != 0 }

func (in *invocation) Buffer(i int) mem.Ptr {
	v := &in.Args[i]
	if v.List == nil {
		return mem.Ptr{Addr: v.Word}
	}
	if in.Params[i].Name == "base" { // of a window (MPI 4.1, section 12.2.1)
		refuse(errs.Invalid(errs.Arg, "base", "an array section with gaps", "a contiguous array"))
	}
	return in.rank.space.section(v.Word, v.List)
}

func (in *invocation) Weights(i int) []int {
	if in.Args[i].Word == in.rank.numbering.Value("MPI_UNWEIGHTED") {
		return nil
	}
	return append([]int{}, in.IntList(i)...)
}

func (in *invocation) Value(i int) any {
	if in.Params[i].Name == "extra_state" {
		return pointer{addr: in.Args[i].Word, text: in.Args[i].Text, integer: in.Fortran}
	}
	if in.Fortran {
		return pointer{addr: in.Args[i].Word, integer: true}
	}
	return in.rank.attribute(in.Args[i].Word, in.Args[i].Text)
}

func (in *invocation) String(i int) string {
	if in.Args[i].Unreadable {
		refuse(errs.Invalid(errs.Arg, in.Params[i].Name, fmt.Sprintf("%#x", in.Args[i].Word), "a string"))
	}
	return in.Args[i].Text
}

func (in *invocation) Status(i int) mpi.Status { return statusOf(in.need(i)) }

func statusOf(fields []int) mpi.Status {
	return mpi.Status{
		Bytes: fields[StatusBytes], Cancelled: fields[StatusCancelled] != 0,
		Source: fields[StatusSource], Tag: fields[StatusTag], Error: errs.Class(fields[StatusError]),
	}
}

func (in *invocation) Handle(i int) mpi.Handle { return in.handle(Slot{i, 0}, in.Int(i)) }

func (in *invocation) HandleList(i int) []mpi.Handle {
	numbers := in.IntList(i)
	handles := make([]mpi.Handle, len(numbers))
	for j, n := range numbers {
		handles[j] = in.handle(Slot{i, j}, n)
	}
	return handles
}

func (in *invocation) handle(at Slot, number int) mpi.Handle {
	p := &in.Params[at.Param]
	h, known := in.rank.handles.find(number, p.Sort)
	switch {
	case !known && !in.mayIgnore(p) && in.Course != nil && in.Course.Succeeded:
		refuse(errs.New(errs.Other, errs.Limit, "%s has been made in a way that the recording does not have", p.Name))
	case !known && !in.mayIgnore(p):
		refuse(mpi.NotHandle(p.Sort, p.Name, fmt.Sprintf("%#x", number)))
	case p.Direction != table.InOut || h == nil:
	case h.Ref().Live():
		in.given = append(in.given, given{at, number, h})
	case p.Sort == event.Request && !in.Frees:
		refuse(errs.New(errs.Request, errs.UseAfterFree,
			"%s is a copy of a request that has already completed", p.Name))
	}
	return h
}

// mayIgnore reports whether the call ignores a handle on some ranks, where it may then hold anything.
func (in *invocation) mayIgnore(p *table.Param) bool {
	return p.Name == "peer_comm" || p.Sort == event.Type && (in.Collective || p.Name == "origin_datatype")
}

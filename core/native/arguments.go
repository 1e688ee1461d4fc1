package native

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
)

var little = binary.LittleEndian

// arguments implements calls.Args for one call from C.
type arguments struct {
	p         *process
	call      *calls.Call
	raw       [libmpi.MaxArgs]int
	stack     debuginfo.Stack
	result    int
	given     []given                // the handles that the call may free
	outs      [libmpi.MaxArgs][]byte // what is to be stored through each argument
	zero      [libmpi.MaxArgs]bool   // the integers that were 0 when they were passed or returned
	abandoned bool                   // by an exception or a longjmp, so its OUT arguments may be gone
}

type given struct {
	addr   int
	number uint32
	h      mpi.Handle
}

const (
	statusIgnore = 1
	statusSize   = 20
	maxArray     = 1 << 28
)

func (a *arguments) run() error {
	r := a.p.rank
	for i := range a.call.Params {
		p := &a.call.Params[i]
		written := p.Direction == table.Out || p.Direction == table.InOut
		if written && !p.Array && a.raw[i] == 0 && p.KindName != "string" {
			return r.Reject(a.call.Name, a.call.Subject(a), errs.Invalid(errs.Arg, p.Name, "NULL", "the address of a variable"))
		}
	}
	err := a.call.Run(r, a)
	if a.abandoned {
		return err
	}
	failure := a.storeResults(err == nil)
	if failure != nil && err == nil && !a.p.hasEnded() {
		return r.Reject(a.call.Name, nil, failure)
	}
	return err
}

func wild(name string) *errs.Error {
	return errs.New(errs.Arg, errs.Crash, "%s points to memory that is not this rank's", name)
}

func (a *arguments) param(i int) *table.Param { return &a.call.Params[i] }

// load returns nil if the memory is not there.
func (a *arguments) load(addr, size int) []byte {
	data := make([]byte, size)
	if a.p.Read([]datatype.Run{{Offset: addr, Length: size}}, data) != nil {
		return nil
	}
	return data
}

func (a *arguments) need(i, size int) []byte {
	data := a.load(a.raw[i], size)
	if a.p.hasEnded() {
		panic(calls.BadArgument{Error: errOver})
	}
	if data == nil {
		panic(calls.BadArgument{Error: wild(a.param(i).Name)})
	}
	return data
}

func (a *arguments) store(addr int, data []byte) bool {
	return a.p.Write([]datatype.Run{{Offset: addr, Length: len(data)}}, data) == nil
}

// width is the size of an integer or a handle.
func width(p *table.Param) int {
	if p.CType == "int" || p.IsHandle {
		return 4
	}
	return 8
}

func decode(data []byte, width int) int {
	if width == 4 {
		return int(int32(little.Uint32(data)))
	}
	return int(little.Uint64(data))
}

func (a *arguments) Int(i int) int {
	switch p := a.param(i); {
	case p.Direction == table.InOut:
		v := decode(a.need(i, width(p)), width(p))
		a.zero[i] = v == 0
		return v
	case width(p) == 4:
		return int(int32(a.raw[i]))
	}
	return a.raw[i]
}

func (a *arguments) index(name string) int {
	return slices.IndexFunc(a.call.Params, func(p table.Param) bool { return p.Name == name })
}

func (a *arguments) length(p *table.Param) int {
	if i := a.index(p.Length); i >= 0 && p.Length != "root" && !a.param(i).Array {
		return max(0, a.Int(i))
	}
	comm, _ := a.Handle(a.index("comm")).(*mpi.Comm)
	far, near, dims := comm.Peers()
	switch p.Length {
	case "local":
		return near
	case "dims":
		return dims
	case "neighbours":
		return 2 * dims
	}
	return far
}

// IntList gives nothing for an array that is not there, since the call may be one that ignores it.
func (a *arguments) IntList(i int) []int {
	p := a.param(i)
	n := a.length(p)
	if n > maxArray {
		panic(calls.BadArgument{Error: errs.New(errs.Count, errs.Limit, "%s passes the limit of %s entries", p.Name, event.Number(maxArray))})
	}
	if p.KindName == "range" {
		n *= 3
	}
	data := a.load(a.raw[i], n*width(p))
	list := make([]int, len(data)/width(p))
	for j := range list {
		list[j] = decode(data[j*width(p):], width(p))
	}
	return list
}

func (a *arguments) Bool(i int) bool      { return a.Int(i) != 0 }
func (a *arguments) Buffer(i int) mem.Ptr { return mem.Ptr{Addr: a.raw[i]} }

func (a *arguments) Value(i int) any {
	if a.param(i).Name == "extra_state" {
		return pointer{addr: a.raw[i]}
	}
	return a.p.attribute(a.raw[i])
}

func (a *arguments) String(i int) string {
	const chunk, longest = 256, 4096 // a chunk never crosses a page
	var text []byte
	for addr := a.raw[i]; len(text) < longest; addr = a.raw[i] + len(text) {
		data := a.load(addr, chunk-addr&(chunk-1))
		if data == nil {
			panic(calls.BadArgument{Error: errs.Invalid(errs.Arg, a.param(i).Name, fmt.Sprintf("%#x", a.raw[i]), "a string")})
		}
		before, _, ended := bytes.Cut(data, []byte{0})
		if text = append(text, before...); ended {
			break
		}
	}
	return string(text)
}

func (a *arguments) Status(i int) mpi.Status {
	data := a.need(i, statusSize)
	hi := int(little.Uint32(data[4:]))
	return mpi.Status{
		Bytes: hi>>1<<32 | int(little.Uint32(data)), Cancelled: hi&1 != 0,
		Source: decode(data[8:], 4), Tag: decode(data[12:], 4), Error: errs.Class(decode(data[16:], 4)),
	}
}

func (a *arguments) toHandle(i int, n uint32, addr int) mpi.Handle {
	p := a.param(i)
	h, known := a.p.handle(n, p.Sort)
	// These calls ignore some handles on some ranks, which may then hold anything.
	ignorable := p.Name == "peer_comm" || p.Sort == event.Type && (a.call.Chapter == "Collectives" || p.Name == "origin_datatype")
	if !known && !ignorable {
		panic(calls.BadArgument{Error: mpi.NotHandle(p.Sort, p.Name, fmt.Sprintf("%#x", n))})
	}
	if p.Direction == table.InOut && h != nil && h.Ref().Live() {
		a.given = append(a.given, given{addr, n, h})
	} else if p.Direction == table.InOut && h != nil && p.Sort == event.Request && !a.call.Frees {
		panic(calls.BadArgument{Error: errs.New(errs.Request, errs.UseAfterFree, "%s is a copy of a request that has already completed", p.Name)})
	}
	return h
}

func (a *arguments) Handle(i int) mpi.Handle { return a.toHandle(i, uint32(a.Int(i)), a.raw[i]) }

func (a *arguments) HandleList(i int) []mpi.Handle {
	numbers := a.IntList(i)
	handles := make([]mpi.Handle, len(numbers))
	for j, n := range numbers {
		handles[j] = a.toHandle(i, uint32(n), a.raw[i]+4*j)
	}
	return handles
}

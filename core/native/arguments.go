package native

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

var little = binary.LittleEndian

// arguments implements calls.Args for one call from C.
type arguments struct {
	p      *process
	call   *calls.Call
	raw    [maxArgs]int
	result int
	given  []given // the handles that the call may free
	wild   string  // an OUT argument that could not be written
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
		if (p.Direction == table.Out || p.Direction == table.InOut) && !p.Array && a.raw[i] == 0 && p.KindName != "string" {
			return r.Reject(a.call.Name, nil, errs.Invalid(errs.Arg, p.Name, "NULL", "the address of a variable"))
		}
	}
	err := a.call.Run(r, a)
	frees := err == nil && strings.Contains(a.call.Name, "_free")
	for _, g := range a.given {
		if frees || !g.h.Ref().Live() {
			a.store("the handle", g.addr, little.AppendUint32(nil, mpich.null[g.h.Sort()]))
			a.p.handles.retire(g.number)
		}
	}
	if a.wild != "" && err == nil {
		return r.Reject(a.call.Name, nil, wild(a.wild))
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
	if data == nil {
		panic(calls.BadArgument{Error: wild(a.param(i).Name)})
	}
	return data
}

func (a *arguments) store(name string, addr int, data []byte) {
	if a.p.Write([]datatype.Run{{Offset: addr, Length: len(data)}}, data) != nil {
		a.wild = name
	}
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
		return decode(a.need(i, width(p)), width(p))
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
	return map[string]int{"peers": far, "root": far, "local": near, "dims": dims, "neighbours": 2 * dims}[p.Length]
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
	} else if p.Direction == table.InOut && h != nil && p.Sort == event.Request && !strings.Contains(a.call.Name, "_free") {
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

func (a *arguments) SetIntList(i int, list []int) {
	p := a.param(i)
	data := make([]byte, 0, 8*len(list))
	for _, v := range list {
		data = little.AppendUint64(data, uint64(v))[:len(data)+width(p)]
	}
	a.store(p.Name, a.raw[i], data)
}

func (a *arguments) SetInt(i, v int) {
	if a.param(i).Direction == table.Result {
		a.result = v
	} else {
		a.SetIntList(i, []int{calls.Narrow(a.param(i), v)})
	}
}

func (a *arguments) SetFloat(_ int, v float64)  { a.result = int(math.Float64bits(v)) }
func (a *arguments) SetBuffer(i int, v mem.Ptr) { a.SetIntList(i, []int{v.Addr}) }

func (a *arguments) SetBool(i int, v bool) {
	a.SetIntList(i, []int{map[bool]int{true: 1}[v]})
}

func (a *arguments) SetString(i int, v string) {
	if v == "" && a.param(i).Name == "value" && a.raw[i] == 0 {
		return // only its length was asked for
	}
	if a.store(a.param(i).Name, a.raw[i], append([]byte(v), 0)); a.index("resultlen") >= 0 {
		a.store("resultlen", a.raw[i+1], little.AppendUint32(nil, uint32(len(v))))
	}
}

// SetValue gives C a pointer: to the number, for a predefined attribute that is one.
func (a *arguments) SetValue(i int, v any) {
	switch v := v.(type) {
	case pointer:
		a.SetIntList(i, []int{v.addr})
	case mem.Ptr:
		a.SetBuffer(i, v)
	case int:
		if a.p.numbers[v] == 0 {
			if b, err := a.p.obtain(opAlloc, 8, 0); err == nil {
				a.store("the attribute", b.Base, little.AppendUint64(nil, uint64(v)))
				a.p.numbers[v] = b.Base
			}
		}
		a.SetIntList(i, []int{a.p.numbers[v]})
	}
}

func encodeStatus(data []byte, s mpi.Status) []byte {
	for _, field := range []int{s.Bytes, s.Bytes>>32<<1 | map[bool]int{true: 1}[s.Cancelled], s.Source, s.Tag, int(s.Error)} {
		data = little.AppendUint32(data, uint32(field))
	}
	return data
}

// SetStatus leaves MPI_ERROR alone, as a call with one status must.
func (a *arguments) SetStatus(i int, s mpi.Status) {
	data := encodeStatus(nil, s)
	if !a.param(i).Passed() {
		data = data[:statusSize-4] // a call with one status leaves its MPI_ERROR alone
	}
	if a.raw[i] != statusIgnore {
		a.store("status", a.raw[i], data)
	}
}

func (a *arguments) SetStatusList(i int, list []mpi.Status) {
	var data []byte
	for _, s := range list {
		data = encodeStatus(data, s)
	}
	if a.raw[i] != statusIgnore {
		a.store("array_of_statuses", a.raw[i], data)
	}
}

func (a *arguments) SetHandle(i int, h mpi.Handle) {
	if a.SetHandleList(i, []mpi.Handle{h}); h == nil {
		return
	}
	if variable := a.p.variable(a.raw[i]); variable != nil && variable.Size == 4 {
		mpi.Name(h, variable.Label)
	} else if _, args, _ := strings.Cut(a.p.site(a.p.frames[0].pc).Source, a.call.Name+"("); strings.Count(args, "&") == 1 && i == len(a.call.Params)-1 {
		_, last, _ := strings.Cut(args, "&")
		// A field or an element has no name in DWARF, but the source has one.
		mpi.Name(h, strings.TrimSpace(last[:strings.IndexAny(last+")", "),")]))
	}
}

func (a *arguments) SetHandleList(i int, handles []mpi.Handle) {
	list := make([]int, len(handles))
	for j, h := range handles {
		list[j] = int(a.p.number(h, a.param(i).Sort))
	}
	a.SetIntList(i, list)
}

package native

import (
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file writes a call's OUT arguments.

// storeResults fails if an argument cannot be written.
func (a *arguments) storeResults(succeeded bool) (failure *errs.Error) {
	for i := range a.call.Params {
		p := &a.call.Params[i]
		leftAlone := slices.ContainsFunc(p.If, func(name string) bool { return a.zero[a.index(name)] })
		if len(a.outs[i]) > 0 && !leftAlone && !a.store(a.raw[i], a.outs[i]) {
			failure = a.unwritable(i)
		}
	}
	for _, g := range a.given {
		if succeeded && a.call.Frees || !g.h.Ref().Live() {
			if !a.store(g.addr, little.AppendUint32(nil, a.p.abi().Null[g.h.Sort()])) {
				failure = wild("the handle")
			}
			a.p.handles.retire(g.number)
		}
	}
	return failure
}

func (a *arguments) unwritable(i int) *errs.Error {
	if a.raw[i] == 0 {
		return errs.Invalid(errs.Arg, a.param(i).Name, "NULL", "the address of an array")
	}
	return wild(a.param(i).Name)
}

func (a *arguments) SetIntList(i int, list []int) {
	data := make([]byte, 0, 8*len(list))
	for _, v := range list {
		data = little.AppendUint64(data, uint64(v))[:len(data)+width(a.param(i))]
	}
	a.outs[i] = data
}

func (a *arguments) SetInt(i, v int) {
	if a.param(i).Direction == table.Result {
		a.result = v
	} else {
		a.SetIntList(i, []int{calls.Narrow(a.param(i), v)})
	}
}

func (a *arguments) SetFloat(int, float64) {} // the library reads its own clock

func (a *arguments) SetBuffer(i int, v mem.Ptr) { a.SetIntList(i, []int{v.Addr}) }

func (a *arguments) SetBool(i int, v bool) {
	a.zero[i] = !v
	a.SetIntList(i, []int{flag(v)})
	if a.p.rank.FlagMatters() && a.index("attribute_val") >= 0 {
		a.p.watchFlag(libmpi.Watch{Lo: a.raw[i], Hi: a.raw[i] + 4, Loads: 1})
	}
}

func (a *arguments) SetString(i int, v string) {
	a.outs[i] = append([]byte(v), 0)
	if length := a.index("resultlen"); length >= 0 {
		a.outs[length] = little.AppendUint32(nil, uint32(len(v)))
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
			b, err := a.p.obtain(libmpi.OpAlloc, 8, 0)
			if err == nil && a.store(b.Base, little.AppendUint64(nil, uint64(v))) {
				a.p.numbers[v] = b.Base
			}
		}
		a.SetIntList(i, []int{a.p.numbers[v]})
	}
}

func encodeStatus(data []byte, s mpi.Status) []byte {
	for _, field := range []int{s.Bytes, s.Bytes>>32<<1 | flag(s.Cancelled), s.Source, s.Tag, int(s.Error)} {
		data = little.AppendUint32(data, uint32(field))
	}
	return data
}

// SetStatus leaves MPI_ERROR alone, as a call with one status must (MPI 4.1, section 3.2.5).
func (a *arguments) SetStatus(i int, s mpi.Status) {
	if a.raw[i] == statusIgnore {
		return
	}
	a.outs[i] = encodeStatus(nil, s)
	if !a.param(i).Passed() && !s.Inactive {
		a.outs[i] = a.outs[i][:statusSize-4]
	}
}

func (a *arguments) SetStatusList(i int, list []mpi.Status) {
	for j := 0; j < len(list) && a.raw[i] != statusIgnore; j++ {
		a.outs[i] = encodeStatus(a.outs[i], list[j])
	}
}

func (a *arguments) SetHandle(i int, h mpi.Handle) {
	a.SetHandleList(i, []mpi.Handle{h})
	if h != nil && !a.abandoned {
		mpi.Name(h, a.nameOf(i))
	}
}

// nameOf returns what the program calls the place that an argument points to, or "".
func (a *arguments) nameOf(i int) string {
	site := a.p.Site(a.stack.Caller.PC)
	if site.Line == 0 {
		return ""
	}
	if variable := a.p.variable(a.raw[i]); variable != nil && variable.Size == 4 {
		return variable.Label
	}
	// A field or an element has no name in DWARF, but the source has one.
	_, args, _ := strings.Cut(site.Source, a.call.Name+"(")
	if strings.Count(args, "&") != 1 || i != len(a.call.Params)-1 {
		return ""
	}
	_, last, _ := strings.Cut(args, "&")
	return strings.TrimSpace(last[:strings.IndexAny(last+")", "),")])
}

func (a *arguments) SetHandleList(i int, handles []mpi.Handle) {
	list := make([]int, len(handles))
	for j, h := range handles {
		list[j] = int(a.p.number(h, a.param(i).Sort))
	}
	a.SetIntList(i, list)
}

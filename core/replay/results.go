package replay

import (
	"encoding/binary"
	"slices"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// This file gathers a call's OUT arguments, and hands them to the process.

// made is a handle among the results.
type made struct {
	Slot
	handle mpi.Handle
}

// storeResults fails if an argument cannot be written.
func (in *invocation) storeResults(succeeded bool) *errs.Error {
	results, handles := &in.results, &in.rank.handles
	results.Values = slices.DeleteFunc(results.Values, func(v Result) bool { return in.leftAlone(v.Param) })
	for _, g := range in.given {
		if succeeded && in.Frees || !g.handle.Ref().Live() {
			results.Nulled = append(results.Nulled, g.Slot)
			handles.retire(g.number)
		}
	}
	if in.rank.numbering.foreign {
		in.translateResults()
	}
	in.rank.process.Store(results)
	for _, m := range in.made {
		if i := slices.IndexFunc(results.Values, func(v Result) bool { return v.Param == m.Param }); i >= 0 {
			handles.bind(results.Values[i].List[m.Index], m.handle)
			mpi.Name(m.handle, results.Values[i].Text)
		}
	}
	switch i := results.Unwritten - 1; {
	case i < 0:
		return nil
	case results.TooSmall:
		e := errs.New(errs.Arg, errs.BufferOverflow, "%s is too small for what the call writes", in.Params[i].Name)
		if in.Fortran && in.Params[i].KindName == "status" {
			return e.WithFix("declare each status with MPI_STATUS_SIZE integers")
		}
		return e
	case in.Args[i].Word == 0:
		return errs.Invalid(errs.Arg, in.Params[i].Name, "NULL", "the address of an array")
	default:
		return in.wild(i)
	}
}

// leftAlone reports whether the standard keeps an OUT argument as it is, as when another is 0.
func (in *invocation) leftAlone(i int) bool {
	if in.Params[i].KindName == "weight" {
		return in.Args[i].Word == in.rank.numbering.Value("MPI_UNWEIGHTED")
	}
	return slices.ContainsFunc(in.Params[i].If, func(name string) bool { return in.zero&(1<<in.Place(name)) != 0 })
}

func (in *invocation) SetIntList(i int, list []int) {
	if len(list) > 0 {
		in.results.Values = append(in.results.Values, Result{i, Value{List: list}})
	}
}

func (in *invocation) SetInt(i, v int) {
	if in.Params[i].Direction == table.Result {
		in.results.Code = v
		return
	}
	in.SetIntList(i, []int{calls.Narrow(&in.Params[i], v)})
}

func (in *invocation) SetFloat(int, float64) {} // a process reads its own clock

func (in *invocation) SetBuffer(i int, v mem.Ptr) { in.SetIntList(i, []int{v.Addr}) }

func (in *invocation) SetBool(i int, v bool) {
	in.noteZero(i, !v)
	in.SetIntList(i, []int{Flag(v)})
	if in.Course != nil && in.Course.Succeeded {
		in.rank.thread.FlagHeeded() // for all that is known
	}
	if in.rank.thread.FlagMatters() && in.Place("attribute_val") >= 0 {
		in.rank.watchFlag(in.Args[i].Word)
	}
}

// Flag is a boolean in C.
func Flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (in *invocation) SetString(i int, v string) {
	// An info key's limit leaves out the final 0 in some libraries, so a key that fits is not cut.
	if room := in.rank.numbering.Value(stringLimits[in.Params[i].Name]); room > 0 && len(v) >= room {
		v = v[:room-1+Flag(in.Params[i].Name == "key")]
	}
	in.results.Values = append(in.results.Values, Result{i, Value{Text: v}})
	if length := in.Place("resultlen"); length >= 0 {
		in.SetIntList(length, []int{len(v)})
	}
}

// SetValue gives Fortran an integer or an address, and C an address or a pointer to the integer
// (MPI 4.1, section 19.3.7). Predefined attributes count as integers, but for a window's base.
func (in *invocation) SetValue(i int, v any) {
	var value pointer
	switch v := v.(type) {
	case pointer:
		value = v
	case mem.Ptr:
		value.addr = v.Addr
	case int:
		constants := &in.rank.numbering.families[familyByKeyval[in.Handle(1)]]
		value = pointer{addr: constants.outward(v), integer: true}
	default:
		return
	}
	if value.integer && !in.Fortran {
		value.addr = in.rank.addressOf(value.addr)
	}
	in.SetIntList(i, []int{value.addr})
}

// addressOf returns where the process has an integer, or 0 if it cannot have one.
func (r *rank) addressOf(v int) int {
	if r.integers[v] != 0 {
		return r.integers[v]
	}
	data := binary.LittleEndian.AppendUint64(nil, uint64(v))
	b, err := r.space.obtain(len(data), Request{Kind: Allocate, Args: []int{len(data), 0}})
	if err != nil || r.space.Write([]datatype.Run{{Offset: b.Base, Length: len(data)}}, data) != nil {
		return 0
	}
	r.integers[v] = b.Base
	return b.Base
}

func appendStatus(fields []int, s mpi.Status) []int {
	return append(fields, s.Bytes, Flag(s.Cancelled), s.Source, s.Tag, int(s.Error))
}

func (in *invocation) ignoresStatus(i int) bool {
	return in.Params[i].KindName == "status" && in.Args[i].Word == in.rank.numbering.noStatus
}

func (in *invocation) keepIgnored(statuses ...mpi.Status) {
	if !in.Statuses {
		return
	}
	for _, s := range statuses {
		in.results.Ignored = appendStatus(in.results.Ignored, s)
	}
}

// SetStatus leaves MPI_ERROR alone, as a call with one status must (MPI 4.1, section 3.2.5).
func (in *invocation) SetStatus(i int, s mpi.Status) {
	if in.ignoresStatus(i) {
		in.keepIgnored(s)
		return
	}
	fields := appendStatus(nil, s)
	if !in.Params[i].Passed() && !s.Inactive {
		fields = fields[:StatusError]
	}
	in.SetIntList(i, fields)
}

func (in *invocation) SetStatusList(i int, list []mpi.Status) {
	if in.ignoresStatus(i) {
		in.keepIgnored(list...)
		return
	}
	var fields []int
	for _, s := range list {
		fields = appendStatus(fields, s)
	}
	in.SetIntList(i, fields)
}

func (in *invocation) SetHandle(i int, h mpi.Handle) { in.SetHandleList(i, []mpi.Handle{h}) }

func (in *invocation) SetHandleList(i int, handles []mpi.Handle) {
	numbers := make([]int, len(handles))
	for j, h := range handles {
		if h == nil {
			numbers[j] = in.rank.numbering.null[in.Params[i].Sort]
			continue
		}
		numbers[j] = in.rank.handles.propose(h)
		in.made = append(in.made, made{Slot{i, j}, h})
	}
	in.SetIntList(i, numbers)
}

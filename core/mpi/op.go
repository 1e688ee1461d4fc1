package mpi

import (
	"errors"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/reduce"
)

// UserFn is a user's reduction. It sets inout[i] = in[i] op inout[i].
type UserFn struct {
	Routine
	Run func(in, inout mem.Ptr, count int, t *Type) error
}

type operator struct {
	Object
	code    reduce.Op // 0 for a user's
	fn      UserFn
	commute bool
}

// PredefinedOps lists the predefined operations, in the order of reduce.Op.
var PredefinedOps = func() (ops []*Op) {
	for code := reduce.Max; code <= reduce.NoOp; code++ {
		h := &Op{s: &operator{code: code, commute: code < reduce.Replace}}
		h.ref = h.s.predefine(event.Op, code.String(), h)
		ops = append(ops, h)
	}
	return ops
}()

// Builtin returns the handle of a predefined operation.
func Builtin(code reduce.Op) *Op { return PredefinedOps[code-1] }

// OpCreate makes a reduction from a function.
func (r *Rank) OpCreate(fn UserFn, commute bool) (h *Op, err error) {
	defer r.leave(&err)
	r.enter("MPI_Op_create", nil)
	if fn.Run == nil {
		fail(errs.Invalid(errs.Arg, "user_fn", "NULL", "a function"))
	}
	h = &Op{s: &operator{fn: fn, commute: commute}}
	h.ref = r.adopt(&h.s.Object, event.Op, h)
	return h, nil
}

// OpFree frees a user's reduction.
func (r *Rank) OpFree(h *Op) (err error) {
	defer r.leave(&err)
	r.enterFree("MPI_Op_free", h)
	r.free(h)
	return nil
}

// OpCommutative reports whether an operation commutes.
func (r *Rank) OpCommutative(h *Op) (commute bool, err error) {
	defer r.leave(&err)
	r.enter("MPI_Op_commutative", h)
	return h.s.commute, nil
}

// needOp checks that an operation is defined on a type, in a reduction or in RMA.
func (r *Rank) needOp(h *Op, t *Type, rma bool) {
	r.need("op", h)
	code, l := h.s.code, t.s.layout
	switch {
	case rma && code == 0:
		fail(errs.Invalid(errs.Op, "op", "a user's operation", "a predefined one"))
	case !rma && code >= reduce.Replace:
		fail(errs.Invalid(errs.Op, "op", code.String(), "a reduction: this one is only for one-sided calls"))
	case code == 0 || l.Size == 0:
		return
	case l.Base == nil:
		fail(errs.Invalid(errs.Type, "the datatype", t.s.String()+", which mixes types",
			"one built from a single predefined type"))
	}
	named := l
	for named.Combiner == datatype.Dup {
		named = named.Parts[0]
	}
	if !rma && named != l.Base {
		e := errs.Invalid(errs.Op, "datatype", t.s.String()+", a derived type", "a predefined type for %s", code)
		fail(e.WithFix("reduce its basic elements, or make an operation with MPI_Op_create"))
	}
	if domain, words := code.Domain(); code < reduce.Replace && l.Base.Category&domain == 0 &&
		!r.tolerates(code, l.Base) {
		fail(errs.Invalid(errs.Op, "the datatype", l.Base.Name, "%s for %s", words, code))
	}
}

// tolerates lets through, with a warning, what the standard forbids and a library computes.
func (r *Rank) tolerates(code reduce.Op, base *datatype.Type) bool {
	if !code.Tolerates(base) {
		return false
	}
	f := r.newFinding(errs.Portability, "%s: MPI does not define %s on %s", r.top().Call, code, base.Name)
	f.Fix = "use a C integer type of the same size"
	if base.Category == datatype.Text {
		f.Message += ", which is for text"
		f.Fix = "use MPI_SIGNED_CHAR or MPI_UNSIGNED_CHAR"
	}
	r.report(f)
	return true
}

// apply sets inout = in op inout, on count packed elements.
func (r *Rank) apply(op *operator, t *Type, count int, in, inout []byte) {
	l := t.s.layout
	if r.w.Recorded {
		return
	}
	if op.code != 0 || len(in) == 0 {
		op.code.Apply(l.Base, in, inout)
		return
	}
	// A user's function takes its operands as the type lays them out, in the rank's own memory.
	lo, hi := l.Span(count)
	lo, hi = min(lo, 0), max(hi, l.UB+(count-1)*l.Extent())
	var operands [2]mem.Region
	for i, packed := range [][]byte{in, inout} {
		b, err := r.space.Alloc(hi-lo, 0)
		must(err)
		defer r.space.Free(b)
		b.Cell, b.Label = l.Base, []string{"invec", "inoutvec"}[i]
		operands[i] = mem.Region{Ptr: mem.Ptr{Addr: b.Base - lo, Block: b}, Count: count, Type: l, Space: r.space}
		must(operands[i].Unpack(packed))
	}
	r.runUserFn(op.fn, operands[0].Ptr, operands[1].Ptr, count, t)
	must(operands[1].Pack(inout))
}

func (r *Rank) runUserFn(fn UserFn, in, inout mem.Ptr, count int, t *Type) {
	before := r.beginCallback("reduction", fn.Routine, nil)
	err := fn.Run(in, inout, count, &t.s.borrowed)
	r.endCallback(before)
	if err == nil {
		return
	}
	if e, ok := errors.AsType[*errs.Error](err); ok && e.Fatal {
		fail(e)
	}
	fail(errs.New(errs.Other, errs.CallbackFailed, "reduction `%s` failed: %v", fn.Name, err))
}

// ReduceLocal sets inout = in op inout.
func (r *Rank) ReduceLocal(in, inout mem.Ptr, count int, t *Type, op *Op) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Reduce_local", nil)
	r.need("datatype", t)
	a := r.region(names{"inbuf", "count", "datatype"}, in, count, t, event.Load)
	b := r.region(names{"inoutbuf", "count", "datatype"}, inout, count, t, event.Store)
	r.needOp(op, t, false)
	if in == inout && a.Size() > 0 {
		e := errs.New(errs.Buffer, errs.BufferOverlap, "inbuf and inoutbuf are the same buffer")
		fail(e.WithFix("copy the operand first; this call does not take MPI_IN_PLACE"))
	}
	reading := r.begin(&a, event.Load, false)
	r.touchAtOnce(&b, event.Store)
	r.end(&reading)
	x, y := packed(&a), packed(&b)
	r.apply(op.s, t, count, x, y)
	must(b.Unpack(y))
	return nil
}

func packed(g *mem.Region) []byte {
	data, err := g.Packed()
	must(err)
	return data
}

package mpi

import (
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

var (
	packNames   = [2]names{{"inbuf", "incount", "datatype"}, {"outbuf", "outsize", ""}}
	unpackNames = [2]names{{"outbuf", "outcount", "datatype"}, {"inbuf", "insize", ""}}
)

// packSides checks the two sides of a pack or unpack, in which one element takes
// up each bytes, and returns them.
func (r *Rank) packSides(pack bool, buf mem.Ptr, count int, t *Type, each func(*datatype.Type) int,
	packed mem.Ptr, size, position int) (data, bytes mem.Region) {
	n, reads, writes := &unpackNames, event.Store, event.Load
	if pack {
		n, reads, writes = &packNames, event.Load, event.Store
	}
	data = r.region(n[0], buf, count, t, reads)
	atLeast(errs.Count, n[1].count, size, 0)
	atLeast(errs.Arg, "position", position, 0)
	need := count * each(data.Type)
	if need > size-position {
		fail(errs.New(errs.Truncate, errs.BufferOverflow, "%s from position %d do not fit in %s, which is %d",
			event.Plural(need, "byte"), position, n[1].count, size).
			WithFix("MPI_Pack_size says how much room the data needs"))
	}
	if packed.Addr != 0 {
		packed = packed.Add(position)
	}
	bytes = r.region(n[1], packed, need, Byte, writes)
	r.touchAtOnce(&data, reads)
	r.touchAtOnce(&bytes, writes)
	return data, bytes
}

func nativeSize(l *datatype.Type) int { return l.Size }

// Pack appends data to a buffer at position, and returns the next position.
func (r *Rank) Pack(in mem.Ptr, count int, t *Type, out mem.Ptr, size, position int, comm *Comm) (next int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Pack", comm)
	data, bytes := r.packSides(true, in, count, t, nativeSize, out, size, position)
	must(mem.Copy(&bytes, &data, &r.w.scratch))
	r.notePacked(&bytes, &data, r.top().Site)
	return position + bytes.Count, nil
}

// Unpack is the reverse of Pack.
func (r *Rank) Unpack(
	in mem.Ptr, size, position int, out mem.Ptr, count int, t *Type, comm *Comm,
) (next int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Unpack", comm)
	data, bytes := r.packSides(false, out, count, t, nativeSize, in, size, position)
	r.checkUnpacked(&bytes, &data)
	must(mem.Copy(&data, &bytes, &r.w.scratch))
	return position + bytes.Count, nil
}

func (r *Rank) sized(count int, t *Type) *datatype.Type {
	atLeast(errs.Count, "incount", count, 0)
	r.need("datatype", t)
	if !t.s.layout.Fits(count) {
		fail(errs.Invalid(errs.ValueTooLarge, "incount", count, "a total below 2^62 bytes"))
	}
	return t.s.layout
}

// PackSize returns the room that Pack needs.
func (r *Rank) PackSize(count int, t *Type, comm *Comm) (size int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Pack_size", comm)
	return count * r.sized(count, t).Size, nil
}

func (r *Rank) enterExternal(call, datarep string) {
	r.enter(call, nil)
	if datarep != "external32" {
		fail(errs.Invalid(errs.Arg, "datarep", `"`+datarep+`"`, `"external32"`))
	}
}

// PackExternal is Pack into the portable representation, "external32".
func (r *Rank) PackExternal(
	datarep string, in mem.Ptr, count int, t *Type, out mem.Ptr, size, position int,
) (next int, err error) {
	defer r.leave(&err)
	r.enterExternal("MPI_Pack_external", datarep)
	data, bytes := r.packSides(true, in, count, t, (*datatype.Type).ExternalSize, out, size, position)
	native, err := data.Packed()
	must(err)
	external := make([]byte, bytes.Count)
	data.Type.ToExternal(external, native, count)
	must(bytes.Unpack(external))
	return position + bytes.Count, nil
}

// UnpackExternal is the reverse of PackExternal.
func (r *Rank) UnpackExternal(
	datarep string, in mem.Ptr, size, position int, out mem.Ptr, count int, t *Type,
) (next int, err error) {
	defer r.leave(&err)
	r.enterExternal("MPI_Unpack_external", datarep)
	data, bytes := r.packSides(false, out, count, t, (*datatype.Type).ExternalSize, in, size, position)
	external, err := bytes.Packed()
	must(err)
	native := make([]byte, data.Size())
	data.Type.FromExternal(native, external, count)
	must(data.Unpack(native))
	return position + bytes.Count, nil
}

// PackExternalSize returns the room that PackExternal needs.
func (r *Rank) PackExternalSize(datarep string, count int, t *Type) (size int, err error) {
	defer r.leave(&err)
	r.enterExternal("MPI_Pack_external_size", datarep)
	return count * r.sized(count, t).ExternalSize(), nil
}

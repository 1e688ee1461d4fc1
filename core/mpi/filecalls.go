package mpi

import (
	"github.com/mpish/mpish/core/mem"
)

// This file has the calls that read and write. Each only says where its data go.

// FileRead reads at the rank's own pointer.
func (r *Rank) FileRead(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{from: ownPointer}
	return r.accessFile("MPI_File_read", fh, how, single(buf, count, t))
}

// FileReadAt reads at an offset in the view.
func (r *Rank) FileReadAt(fh *File, offset int, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{from: explicit, offset: offset}
	return r.accessFile("MPI_File_read_at", fh, how, single(buf, count, t))
}

// FileReadAll is FileRead on all ranks together.
func (r *Rank) FileReadAll(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{from: ownPointer, collective: true}
	return r.accessFile("MPI_File_read_all", fh, how, single(buf, count, t))
}

// FileReadAllBegin begins that.
func (r *Rank) FileReadAllBegin(fh *File, buf mem.Ptr, count int, t *Type) error {
	how := fileAccess{from: ownPointer, collective: true}
	return r.beginSplit("MPI_File_read_all_begin", fh, how, single(buf, count, t))
}

// FileReadAtAll is FileReadAt on all ranks together.
func (r *Rank) FileReadAtAll(fh *File, offset int, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{from: explicit, offset: offset, collective: true}
	return r.accessFile("MPI_File_read_at_all", fh, how, single(buf, count, t))
}

// FileReadAtAllBegin begins that.
func (r *Rank) FileReadAtAllBegin(fh *File, offset int, buf mem.Ptr, count int, t *Type) error {
	how := fileAccess{from: explicit, offset: offset, collective: true}
	return r.beginSplit("MPI_File_read_at_all_begin", fh, how, single(buf, count, t))
}

// FileReadShared reads at the shared pointer.
func (r *Rank) FileReadShared(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{from: sharedPointer}
	return r.accessFile("MPI_File_read_shared", fh, how, single(buf, count, t))
}

// FileReadOrdered reads at the shared pointer, in rank order.
func (r *Rank) FileReadOrdered(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{from: inOrder, collective: true}
	return r.accessFile("MPI_File_read_ordered", fh, how, single(buf, count, t))
}

// FileReadOrderedBegin begins that.
func (r *Rank) FileReadOrderedBegin(fh *File, buf mem.Ptr, count int, t *Type) error {
	how := fileAccess{from: inOrder, collective: true}
	return r.beginSplit("MPI_File_read_ordered_begin", fh, how, single(buf, count, t))
}

// FileWrite writes at the rank's own pointer.
func (r *Rank) FileWrite(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{writes: true, from: ownPointer}
	return r.accessFile("MPI_File_write", fh, how, single(buf, count, t))
}

// FileWriteAt writes at an offset in the view.
func (r *Rank) FileWriteAt(fh *File, offset int, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{writes: true, from: explicit, offset: offset}
	return r.accessFile("MPI_File_write_at", fh, how, single(buf, count, t))
}

// FileWriteAll is FileWrite on all ranks together.
func (r *Rank) FileWriteAll(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{writes: true, from: ownPointer, collective: true}
	return r.accessFile("MPI_File_write_all", fh, how, single(buf, count, t))
}

// FileWriteAllBegin begins that.
func (r *Rank) FileWriteAllBegin(fh *File, buf mem.Ptr, count int, t *Type) error {
	how := fileAccess{writes: true, from: ownPointer, collective: true}
	return r.beginSplit("MPI_File_write_all_begin", fh, how, single(buf, count, t))
}

// FileWriteAtAll is FileWriteAt on all ranks together.
func (r *Rank) FileWriteAtAll(fh *File, offset int, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{writes: true, from: explicit, offset: offset, collective: true}
	return r.accessFile("MPI_File_write_at_all", fh, how, single(buf, count, t))
}

// FileWriteAtAllBegin begins that.
func (r *Rank) FileWriteAtAllBegin(fh *File, offset int, buf mem.Ptr, count int, t *Type) error {
	how := fileAccess{writes: true, from: explicit, offset: offset, collective: true}
	return r.beginSplit("MPI_File_write_at_all_begin", fh, how, single(buf, count, t))
}

// FileWriteShared writes at the shared pointer.
func (r *Rank) FileWriteShared(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{writes: true, from: sharedPointer}
	return r.accessFile("MPI_File_write_shared", fh, how, single(buf, count, t))
}

// FileWriteOrdered writes at the shared pointer, in rank order.
func (r *Rank) FileWriteOrdered(fh *File, buf mem.Ptr, count int, t *Type) (Status, error) {
	how := fileAccess{writes: true, from: inOrder, collective: true}
	return r.accessFile("MPI_File_write_ordered", fh, how, single(buf, count, t))
}

// FileWriteOrderedBegin begins that.
func (r *Rank) FileWriteOrderedBegin(fh *File, buf mem.Ptr, count int, t *Type) error {
	how := fileAccess{writes: true, from: inOrder, collective: true}
	return r.beginSplit("MPI_File_write_ordered_begin", fh, how, single(buf, count, t))
}

package mpi

import (
	"errors"
	"io/fs"
	"math/bits"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/storage"
)

// This file opens, closes and describes files (MPI 4.1, chapter 14).
// fileaccess.go moves their data, and fileorder.go finds accesses that conflict.

// The bits of an access mode, and the constants of seeks and views.
const (
	ModeCreate = 1 << iota
	ModeRdonly
	ModeWronly
	ModeRdwr
	ModeDeleteOnClose
	ModeUniqueOpen
	ModeExcl
	ModeAppend
	ModeSequential

	SeekSet             = 600
	SeekCur             = 602
	SeekEnd             = 604
	DisplacementCurrent = -54278278
)

// Disk has the files that ranks can open.
type Disk = storage.Disk

// sharedFile is what the ranks of one MPI_File_open have in common.
type sharedFile struct {
	storage.File
	name     string
	mode     int
	failure  error // to open it
	identity storage.Identity
	parts    []*file
	pointer  int // in etypes
	current  int // the byte that this was at, when the last view was set
	atomic   bool
	// unplaced is set when a pointer has been put at the end, which a recording does not know.
	unplaced bool
	*history
}

// file is one rank's.
type file struct {
	Object
	member
	shared          *sharedFile
	view            *storage.View
	etype, filetype *datatypeState
	datarep         string
	pointer         int // in etypes
	hints           hints
	group           *group
	split           *splitCollective
	pending         int // accesses
	viewsSet        int
	epoch           *fileEpoch
}

// nullFile has the error handler of calls that have no file.
func (r *Rank) nullFile() *Object {
	if r.more().fileDefaults == nil {
		r.fileDefaults = &Object{Object: event.Object{Sort: event.File, Name: "MPI_FILE_NULL"}, self: (*File)(nil)}
	}
	return r.fileDefaults
}

func (r *Rank) disk() Disk {
	if r.w.Remote != nil {
		return r.w.Remote.Disk(r.id)
	}
	if r.w.disk == nil {
		r.w.disk = &storage.Memory{}
	}
	return r.w.disk
}

// onDisk fails a call for what the file system has said.
func onDisk(name string, err error) {
	if err == nil {
		return
	}
	class := errs.IO
	switch {
	case errors.Is(err, fs.ErrNotExist):
		class = errs.NoSuchFile
	case errors.Is(err, fs.ErrExist):
		class = errs.FileExists
	case errors.Is(err, fs.ErrPermission):
		class = errs.Access
	case errors.Is(err, syscall.ENOSPC):
		class = errs.NoSpace
	case errors.Is(err, syscall.EROFS):
		class = errs.ReadOnly
	case errors.Is(err, syscall.EISDIR), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		class = errs.BadFile
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	panic(&fault{Error: errs.New(class, errs.InvalidArgument, "%q: %v", name, err), outside: true})
}

// enterFile begins a call on a file.
func (r *Rank) enterFile(call string, h *File) *file {
	r.push(call)
	r.top().subject = r.nullFile()
	r.about(r.need("fh", h))
	r.entered()
	return h.s
}

// once is a collective on a file, in which the first rank to leave does something for all.
func (r *Rank) once(f *file, p *part, do func() error) {
	m := r.joinCollective(&f.member, p)
	if m.results == nil {
		m.results = &results{failure: do()}
	}
	onDisk(f.shared.name, m.failure)
}

func openFlags(mode int) int {
	access := mode & (ModeRdonly | ModeWronly | ModeRdwr)
	switch {
	case bits.OnesCount(uint(access)) != 1 || mode >= 2*ModeSequential || mode < 0:
		fail(errs.Invalid(errs.Amode, "amode", mode, "one with just one of MPI_MODE_RDONLY, _WRONLY and _RDWR"))
	case access == ModeRdonly && mode&(ModeCreate|ModeExcl) != 0:
		fail(errs.Invalid(errs.Amode, "amode", mode, "no MPI_MODE_CREATE or MPI_MODE_EXCL with MPI_MODE_RDONLY"))
	case access == ModeRdwr && mode&ModeSequential != 0:
		fail(errs.Invalid(errs.Amode, "amode", mode, "no MPI_MODE_SEQUENTIAL with MPI_MODE_RDWR"))
	}
	flags := os.O_RDWR
	switch access {
	case ModeRdonly:
		flags = os.O_RDONLY
	case ModeWronly:
		flags = os.O_WRONLY
	}
	if mode&ModeCreate != 0 {
		flags |= os.O_CREATE
	}
	if mode&ModeCreate != 0 && mode&ModeExcl != 0 {
		flags |= os.O_EXCL
	}
	return flags
}

// plainName takes away the prefix by which ROMIO is told of a file system.
func plainName(name string) string {
	if system, rest, found := strings.Cut(name, ":"); found &&
		slices.Contains([]string{"ufs", "nfs", "lustre", "gpfs"}, system) {
		return rest
	}
	return name
}

// FileOpen opens a file, on all ranks of a communicator together.
func (r *Rank) FileOpen(c *Comm, name string, mode int, h *Info) (fh *File, err error) {
	defer r.leave(&err)
	r.enter("MPI_File_open", c)
	r.top().subject = r.nullFile()
	c.needInter(false)
	flags := openFlags(mode)
	f := &file{hints: r.optionalInfo(h), etype: Byte.s, filetype: Byte.s, datarep: "native", epoch: &fileEpoch{}}
	// Ranks may reach one file through different folders.
	own := &part{agree: mode, about: "modes", text: path.Base(plainName(name)), file: f, orders: true}
	m := r.joinCollective(&c.s.member, own)
	if m.twin == nil {
		m.twin = r.w.newContext(c.s.near(), nil)
		r.openShared(plainName(name), mode, flags, m.parts, c.s.near().ranks)
	}
	onDisk(name, f.shared.failure)
	f.member, f.pointer = member{context: m.twin, me: c.s.me}, f.shared.pointer
	fh = &File{r.adopt(&f.Object, event.File, &File{Ref{object: &f.Object, borrowed: true}, f}), f}
	r.setHandler(&f.Object, r.nullFile().handler)
	r.seeWrites(f)
	return fh, nil
}

func (r *Rank) openShared(name string, mode, flags int, parts []*part, ranks []int) {
	s := &sharedFile{name: name, mode: mode}
	whole, _ := storage.NewView(0, datatype.Byte, datatype.Byte, false, true) // bytes always fit
	for _, p := range parts {
		p.file.shared, p.file.view, s.parts = s, whole, append(s.parts, p.file)
	}
	s.File, s.failure = r.disk().Open(name, flags)
	if s.failure != nil {
		return
	}
	r.w.joinHistory(s, ranks)
	if mode&ModeAppend != 0 {
		s.pointer, s.failure = s.Size()
	}
}

// needQuiet refuses a call while the rank has accesses under way.
func (f *file) needQuiet() {
	if f.pending > 0 {
		fail(errs.New(errs.IO, errs.InvalidArgument, "%s still has %s under way", f,
			event.Plural(f.pending, "operation")).
			WithFix("complete its nonblocking and split accesses first"))
	}
}

// FileClose closes a file, on all its ranks together.
func (r *Rank) FileClose(fh *File) (err error) {
	defer r.leave(&err)
	if fh == nil {
		r.enterFile("MPI_File_close", fh)
	}
	r.enterFree("MPI_File_close", fh)
	f, s := fh.s, fh.s.shared
	f.needQuiet()
	r.publishWrites(f)
	r.once(f, &part{orders: true}, func() error {
		r.w.leaveHistory(s, f.near().ranks)
		if s.mode&ModeDeleteOnClose != 0 {
			_ = r.disk().Remove(s.name) // another group may have had it open too
		}
		return s.Close()
	})
	r.free(fh)
	return nil
}

// FileDelete deletes a file.
func (r *Rank) FileDelete(name string, h *Info) (err error) {
	defer r.leave(&err)
	r.enter("MPI_File_delete", nil)
	r.top().subject = r.nullFile()
	r.optionalInfo(h)
	onDisk(name, r.disk().Remove(plainName(name)))
	return nil
}

// allow refuses what the access mode forbids.
func (f *file) allow(writes, seeks bool) {
	switch mode := f.shared.mode; {
	case writes && mode&ModeRdonly != 0:
		fail(errs.New(errs.ReadOnly, errs.InvalidArgument, "%s is open with MPI_MODE_RDONLY", f).
			WithFix("open it with MPI_MODE_RDWR"), f.birth())
	case seeks && mode&ModeSequential != 0:
		fail(errs.New(errs.Unsupported, errs.InvalidArgument, "%s is open with MPI_MODE_SEQUENTIAL", f).
			WithFix("use only its shared pointer"), f.birth())
	}
}

func (r *Rank) resize(call string, fh *File, size int, mayShrink bool) (err error) {
	defer r.leave(&err)
	f := r.enterFile(call, fh)
	atLeast(errs.Arg, "size", size, 0)
	f.allow(true, true)
	r.once(f, &part{agree: size, about: "sizes", orders: true}, func() error {
		if old, err := f.shared.Size(); err != nil || old >= size && !mayShrink {
			return err
		}
		return f.shared.Truncate(size)
	})
	return nil
}

// FileSetSize cuts or extends a file.
func (r *Rank) FileSetSize(fh *File, size int) error {
	return r.resize("MPI_File_set_size", fh, size, true)
}

// FilePreallocate extends a file.
func (r *Rank) FilePreallocate(fh *File, size int) error {
	return r.resize("MPI_File_preallocate", fh, size, false)
}

func (f *file) size() int {
	size, err := f.shared.Size()
	onDisk(f.shared.name, err)
	return size
}

// FileGetSize returns a file's size in bytes.
func (r *Rank) FileGetSize(fh *File) (size int, err error) {
	defer r.leave(&err)
	return r.enterFile("MPI_File_get_size", fh).size(), nil
}

// FileGetGroup returns the group that opened a file.
func (r *Rank) FileGetGroup(fh *File) (g *Group, err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_get_group", fh)
	return r.groupOf(f.near(), &f.group), nil
}

// FileGetAmode returns a file's access mode.
func (r *Rank) FileGetAmode(fh *File) (mode int, err error) {
	defer r.leave(&err)
	return r.enterFile("MPI_File_get_amode", fh).shared.mode, nil
}

// fileHints are the reserved ones that change nothing here, with their defaults (MPI 4.1, section 14.2.8).
var fileHints = hints{
	{"access_style", "random"}, {"collective_buffering", "false"}, {"cb_buffer_size", "16777216"}, {"cb_nodes", "1"},
	{memoryKinds, "mpi,system"},
}

// FileSetInfo adds hints.
func (r *Rank) FileSetInfo(fh *File, h *Info) (err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_set_info", fh)
	f.hints = f.hints.with(r.optionalInfo(h))
	r.joinCollective(&f.member, &part{})
	return nil
}

// FileGetInfo returns a new info object with the hints that are in force.
func (r *Rank) FileGetInfo(fh *File) (h *Info, err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_get_info", fh)
	return r.newInfo(f.hints.inForce(fileHints).with(hints{{"filename", f.shared.name}})), nil
}

// FileSetAtomicity says whether accesses are atomic, so that they may conflict.
func (r *Rank) FileSetAtomicity(fh *File, atomic bool) (err error) {
	defer r.leave(&err)
	f, p := r.enterFile("MPI_File_set_atomicity", fh), &part{about: "flags", orders: true}
	if atomic {
		p.agree = 1
	}
	r.once(f, p, func() error {
		f.shared.atomic = atomic
		return nil
	})
	return nil
}

// FileGetAtomicity reports whether they are.
func (r *Rank) FileGetAtomicity(fh *File) (atomic bool, err error) {
	defer r.leave(&err)
	return r.enterFile("MPI_File_get_atomicity", fh).shared.atomic, nil
}

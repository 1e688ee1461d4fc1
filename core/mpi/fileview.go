package mpi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/storage"
)

// This file has a file's views and pointers.

// FileSetView says which bytes the rank sees, and puts the pointers at their start.
func (r *Rank) FileSetView(fh *File, disp int, etype, filetype *Type, datarep string, h *Info) (err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_set_view", fh)
	f.needQuiet()
	hints, sequential := r.optionalInfo(h), f.shared.mode&ModeSequential != 0
	switch {
	case slices.Contains(r.more().datareps, datarep):
		must(errs.Lacks("a data representation of the program's own"))
	case !isBuiltinDatarep(datarep):
		fail(errs.Invalid(errs.UnsupportedDatarep, "datarep", strconv.Quote(datarep), "native, internal or external32"))
	case sequential != (disp == DisplacementCurrent):
		fail(errs.Invalid(errs.Arg, "disp", disp, "MPI_DISPLACEMENT_CURRENT just if the file is sequential"))
	case !sequential:
		atLeast(errs.Arg, "disp", disp, 0)
	}
	view, err := storage.NewView(disp, r.layout(names{datatype: "etype"}, 1, etype),
		r.layout(names{datatype: "filetype"}, 1, filetype), strings.EqualFold(datarep, "external32"),
		f.shared.mode&ModeRdonly == 0)
	if err != nil {
		refusal := asFault(err)
		refusal.related = []event.Mention{filetype.s.birth()}
		refusal.figure = &event.Figure{
			Layers: []event.Layer{{Label: filetype.s.String(), Type: filetype.s.layout, Count: 1}},
		}
		panic(refusal)
	}
	if hole := view.OddHole(etype.s.layout); hole > 0 {
		found := r.newFinding(errs.Portability, "MPI_File_set_view: the filetype has a hole of %s, "+
			"which is no multiple of the etype's %d", event.Plural(hole, "byte"), view.Unit)
		found.Fix = "take MPI_BYTE as the etype"
		r.report(found)
	}
	r.once(f, &part{agree: view.Unit, about: "etypes", text: strings.ToLower(datarep), orders: true}, func() error {
		f.shared.current, f.shared.pointer = f.view.Offset(f.shared.pointer*f.view.Unit), 0
		return nil
	})
	if sequential {
		view.Disp = f.shared.current
	}
	old := f.holds
	f.holds = nil
	r.hold(&f.Object, &etype.s.Object)
	r.hold(&f.Object, &filetype.s.Object)
	f.view, f.etype, f.filetype, f.datarep = view, etype.s, filetype.s, datarep
	f.pointer, f.hints, f.viewsSet = 0, f.hints.with(hints), f.viewsSet+1
	for _, o := range old {
		r.release(o, &f.Object.Object)
	}
	return nil
}

// FileGetView returns the view. The derived types in it are new handles.
func (r *Rank) FileGetView(fh *File) (disp int, etype, filetype *Type, datarep string, err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_get_view", fh)
	return f.view.Disp, r.handleTo(f.etype), r.handleTo(f.filetype), f.datarep, nil
}

// FileGetTypeExtent returns a type's extent in the file's representation.
func (r *Rank) FileGetTypeExtent(fh *File, t *Type) (extent int, err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_get_type_extent", fh)
	r.need("datatype", t)
	return f.view.ExtentOf(t.s.layout), nil
}

// maxOffset keeps the arithmetic on offsets within 63 bits.
const maxOffset = 1 << 50

// sought returns where a seek from some pointer ends.
func (f *file) sought(pointer, offset, whence int, recorded bool) int {
	f.allow(false, true)
	switch whence {
	case SeekSet:
	case SeekCur:
		offset += pointer
	case SeekEnd:
		f.shared.unplaced = f.shared.unplaced || recorded
		unit := max(1, f.view.Unit)
		offset += (f.view.Position(f.size()) + unit - 1) / unit
	default:
		fail(errs.Invalid(errs.Arg, "whence", whence, "MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END"))
	}
	if f.shared.unplaced {
		offset = max(offset, 0)
	}
	inRange(errs.Arg, "the new position", offset, maxOffset)
	return offset
}

// FileSeek moves the rank's own pointer.
func (r *Rank) FileSeek(fh *File, offset, whence int) (err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_seek", fh)
	f.pointer = f.sought(f.pointer, offset, whence, r.w.Recorded)
	return nil
}

// FileSeekShared moves the shared pointer, on all ranks together.
func (r *Rank) FileSeekShared(fh *File, offset, whence int) (err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_seek_shared", fh)
	r.once(f, &part{list: keyOf([]int{offset, whence}), about: "positions", orders: true}, func() error {
		f.shared.pointer = f.sought(f.shared.pointer, offset, whence, r.w.Recorded)
		return nil
	})
	return nil
}

// FileGetPosition returns the rank's own pointer.
func (r *Rank) FileGetPosition(fh *File) (offset int, err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_get_position", fh)
	f.allow(false, true)
	return f.pointer, nil
}

// FileGetPositionShared returns the shared pointer.
func (r *Rank) FileGetPositionShared(fh *File) (offset int, err error) {
	defer r.leave(&err)
	return r.enterFile("MPI_File_get_position_shared", fh).shared.pointer, nil
}

// FileGetByteOffset returns the byte of the file that an offset in the view stands for.
func (r *Rank) FileGetByteOffset(fh *File, offset int) (disp int, err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_get_byte_offset", fh)
	inRange(errs.Arg, "offset", offset, maxOffset)
	return f.view.Offset(offset * f.view.Unit), nil
}

func (f *file) facts() [][2]string {
	var mode []string
	for bit, name := range strings.Fields("CREATE RDONLY WRONLY RDWR DELETE_ON_CLOSE UNIQUE_OPEN EXCL " +
		"APPEND SEQUENTIAL") {
		if f.shared.mode&(1<<bit) != 0 {
			mode = append(mode, name)
		}
	}
	if f.shared.atomic {
		mode = append(mode, "atomic")
	}
	return [][2]string{
		{"file", strconv.Quote(f.shared.name)}, {"group", f.near().String()}, {"mode", strings.Join(mode, ", ")},
		{"view", fmt.Sprintf("etype %s, filetype %s, %s", f.etype, f.filetype, f.datarep)},
		{"pointers", fmt.Sprintf("its own at %d, and the shared one at %d", f.pointer, f.shared.pointer)},
	}
}

// views draws the first ranks' over two of the longest filetype, or is nil while they see all bytes.
func (f *file) views() *event.Figure {
	const mostRanks = 16
	parts, end := f.shared.parts[:min(len(f.shared.parts), mostRanks)], 0
	for _, p := range parts {
		if l := p.filetype.layout; l.Size < l.Extent() || p.view.Disp > 0 {
			end = max(end, p.view.Disp+2*l.Extent())
		}
	}
	if end == 0 {
		return nil
	}
	figure := &event.Figure{}
	for i, p := range parts {
		l := p.filetype.layout
		figure.Layers = append(figure.Layers, event.Layer{
			Label: fmt.Sprint("rank ", f.worldRank(i)), Type: l, Offset: p.view.Disp,
			Count: max(1, (end-p.view.Disp)/max(1, l.Extent())),
		})
	}
	return figure
}

func isBuiltinDatarep(name string) bool {
	return slices.Contains([]string{"native", "internal", "external32"}, strings.ToLower(name))
}

// RegisterDatarep takes the name of a data representation. No view can use it, so its functions never run.
func (r *Rank) RegisterDatarep(name string) (err error) {
	defer r.leave(&err)
	r.enter("MPI_Register_datarep", nil)
	r.top().subject = r.nullFile()
	if isBuiltinDatarep(name) || slices.Contains(r.more().datareps, name) {
		fail(errs.Invalid(errs.DupDatarep, "datarep", strconv.Quote(name), "a name that is not taken"))
	}
	r.datareps = append(r.datareps, name)
	return nil
}

func (f *file) hasViewOf(other *file) bool {
	a, b := f.filetype.layout, other.filetype.layout
	return f.view.Offset(0) == other.view.Offset(0) && (a.Dense(2) && b.Dense(2) || a.Size == b.Size && a.UB == b.UB)
}

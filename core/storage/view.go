package storage

import (
	"iter"
	"sort"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
)

// View is the bytes of a file that a rank sees: its filetype's, repeated from Disp on (MPI 4.1, section 14.3).
// A position counts those bytes.
type View struct {
	Disp     int
	External bool // the representation is external32
	Unit     int  // the bytes of an etype

	runs         []datatype.Run // of one filetype
	before       []int          // the bytes before each
	size, extent int
}

// maxRuns limits those of one filetype.
const maxRuns = 1 << 24

// SizeOf returns the bytes that a type's data take in the file.
func (v *View) SizeOf(t *datatype.Type) int {
	if v.External {
		return t.ExternalSize()
	}
	return t.Size
}

// scaled returns a distance as it is in the file. Only those that were counted in elements change.
func (v *View) scaled(t *datatype.Type, distance int) int {
	if !v.External || t.Addressed || t.Base == nil || t.Base.Extent() == 0 {
		return distance
	}
	return distance/t.Base.Extent()*t.Base.ExternalSize() + distance%t.Base.Extent()
}

// ExtentOf returns a type's extent in the file.
func (v *View) ExtentOf(t *datatype.Type) int { return v.scaled(t, t.Extent()) }

func (v *View) runsOf(t *datatype.Type) iter.Seq[datatype.Run] {
	if !v.External {
		return t.Runs(1)
	}
	return func(yield func(datatype.Run) bool) {
		for e := range t.Typemap(1) {
			if !yield(datatype.Run{Offset: v.scaled(t, e.Disp), Length: e.Basic.ExternalSize()}) {
				return
			}
		}
	}
}

func refuse(fix, format string, facts ...any) error {
	return errs.New(errs.Type, errs.InvalidArgument, format, facts...).WithFix(fix)
}

// NewView refuses a filetype that runs backwards or is not made of etypes, and for writing one that overlaps itself.
func NewView(disp int, etype, filetype *datatype.Type, external, writable bool) (*View, error) {
	v := &View{Disp: disp, External: external}
	v.Unit, v.size, v.extent = v.SizeOf(etype), v.SizeOf(filetype), v.ExtentOf(filetype)
	const ofEtypes = "build the filetype from the etype"
	switch {
	case v.Unit == 0 && v.size > 0, v.Unit > 0 && v.size%v.Unit != 0:
		return nil, refuse(ofEtypes, "the filetype has %d bytes, which is no multiple of the etype's %d",
			v.size, v.Unit)
	case v.size > 0 && etype.Base != datatype.Byte && filetype.Base != datatype.Byte &&
		datatype.Mismatch(filetype, 1, etype, v.size/v.Unit) >= 0:
		return nil, refuse(ofEtypes, "the filetype has other elements than the etype")
	}
	last, total := datatype.Run{}, 0
	for run := range v.runsOf(filetype) {
		switch {
		case run.Offset < last.Offset:
			return nil, refuse("sort the displacements, and put the order in the memory's datatype",
				"the filetype runs backwards, from byte %d to byte %d", last.Offset, run.Offset)
		case writable && run.Offset < last.Offset+last.Length:
			return nil, refuse("open the file with MPI_MODE_RDONLY, or name each byte once",
				"the filetype has byte %d twice, and the file is open for writing", run.Offset)
		case len(v.runs) == maxRuns:
			return nil, errs.New(errs.Type, errs.Limit, "the filetype passes the limit of 2^24 runs of bytes")
		}
		v.runs, v.before = append(v.runs, run), append(v.before, total)
		last, total = run, total+run.Length
	}
	return v, nil
}

// IsEmpty reports whether the rank sees no bytes.
func (v *View) IsEmpty() bool { return v.size == 0 }

// Retraces reports whether an access passes from one filetype into the next, and that starts too early:
// before the last run, or for writing before its end.
func (v *View) Retraces(position, n int, writes bool) bool {
	if n == 0 || v.size == 0 || position/v.size == (position+n-1)/v.size {
		return false
	}
	next, last := v.extent+v.runs[0].Offset, v.runs[len(v.runs)-1]
	return next < last.Offset || writes && next < last.Offset+last.Length
}

// OddHole returns the size of a hole that is no multiple of the etype's, or 0. It does not judge an etype with holes.
func (v *View) OddHole(etype *datatype.Type) int {
	if !etype.Dense(2) {
		return 0
	}
	for i, run := range v.runs {
		next := v.extent + v.runs[0].Offset
		if i+1 < len(v.runs) {
			next = v.runs[i+1].Offset
		}
		if hole := next - run.Offset - run.Length; hole > 0 && hole%v.Unit != 0 {
			return hole
		}
	}
	return 0
}

// Offset returns the byte of the file at a position.
func (v *View) Offset(position int) int {
	for run := range v.Runs(position, 1) {
		return run.Offset
	}
	return v.Disp
}

// Position counts the bytes of the view that are before some byte of the file.
func (v *View) Position(offset int) int {
	if v.size == 0 {
		return 0
	}
	return sort.Search(offset*max(1, v.size/max(1, v.extent))+1, func(position int) bool {
		return v.Offset(position) >= offset
	})
}

// Runs lists where so many bytes from a position on are in the file.
func (v *View) Runs(position, n int) iter.Seq[datatype.Run] {
	return func(yield func(datatype.Run) bool) {
		if v.size == 0 || n == 0 {
			return
		}
		if len(v.runs) == 1 && v.size == v.extent {
			yield(datatype.Run{Offset: v.Disp + v.runs[0].Offset + position, Length: n})
			return
		}
		start := v.Disp + position/v.size*v.extent
		i := sort.SearchInts(v.before, position%v.size+1) - 1
		for skip := position%v.size - v.before[i]; n > 0; skip = 0 {
			run := datatype.Run{Offset: start + v.runs[i].Offset + skip, Length: min(n, v.runs[i].Length-skip)}
			if !yield(run) {
				return
			}
			n, i = n-run.Length, (i+1)%len(v.runs)
			if i == 0 {
				start += v.extent
			}
		}
	}
}

package native

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/fortran"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file reads what a call's arguments point to.

var little = binary.LittleEndian

// frame is a call in progress.
type frame struct {
	*calls.Call
	*position
	python      *pythonStack
	raw         [libmpi.MaxArgs]int
	stack       debuginfo.Stack
	whole       bool // the library has numbered its stack
	fortran     bool
	plainValues bool               // its keyval is one of mpi4py's whose values are numbers, and no objects
	asked       replay.RequestKind // last
	callback    int                // the address of the last that it has run
}

// width is the size of an integer or a handle in the innermost call.
func (p *process) width(param *table.Param) int {
	f := p.innermost()
	switch {
	case param.CType == "int" || param.CType == "int *", f.fortran && fortran.IsDefaultInteger(f.Call.Call, param):
		return 4
	case param.IsHandle && !p.abi.Pointers && param.Sort != event.File:
		return 4
	}
	return 8
}

// narrow keeps the bytes of a word that a parameter has.
func (p *process) narrow(param *table.Param, word int) int {
	switch {
	case p.width(param) == 8:
		return word
	case param.IsHandle:
		return int(uint32(word))
	}
	return int(int32(word))
}

// readArguments appends them to args. Arrays come last, since their lengths depend on the others.
func (p *process) readArguments(f *frame, args []replay.Value, shapeOf func(int) replay.Shape) []replay.Value {
	for i := range f.Params {
		args = append(args, p.argument(&f.Params[i], f.raw[i]))
	}
	for i := range f.Params {
		if param := &f.Params[i]; param.Array && param.Passed() {
			n := length(f.Call, param, args, shapeOf)
			args[i].Unreadable = n > replay.MaxArray
			if !args[i].Unreadable && (param.KindName != "weight" || f.raw[i] != p.numbering.Value("MPI_UNWEIGHTED")) {
				args[i].List = p.integers(param, f.raw[i], n)
			}
		}
	}
	return args
}

func (p *process) argument(param *table.Param, word int) replay.Value {
	v := replay.Value{Word: word}
	switch {
	case param.Array || !param.Passed():
	case param.KindName == "string":
		v.Text, v.Unreadable = p.text(word)
	case param.KindName == "status":
		v.List = p.decodeStatus(p.load(word, p.abi.Status.Size))
		v.Unreadable = v.List == nil
	case param.Direction == table.InOut:
		v.List = p.integers(param, word, 1)
		v.Unreadable = v.List == nil
	case param.IsFunction:
		v.Routine = p.routine(word)
	case param.Go == "mem.Ptr" && word>>62 == 1 && p.innermost().fortran:
		v = p.section(word &^ libmpi.IsSection)
	default:
		v.Word = p.narrow(param, word)
	}
	return v
}

// length counts the integers of an array.
func length(c *calls.Call, p *table.Param, args []replay.Value, shapeOf func(int) replay.Shape) int {
	if i := c.Place(p.Length); i >= 0 && p.Length != "root" && !c.Params[i].Array {
		if p.KindName == "range" {
			return 3 * max(0, args[i].Word)
		}
		return max(0, args[i].Word)
	}
	if how, name, found := strings.Cut(p.Length, ":"); found {
		n := 0
		for _, each := range args[c.Place(name)].List {
			n = n*replay.Flag(how == "sum") + each
		}
		return max(0, n)
	}
	shape := shapeOf(args[c.Place("comm")].Word)
	switch p.Length {
	case "local":
		return shape.Local
	case "dims":
		return shape.Dims
	case "sources":
		return shape.Sources
	case "destinations":
		return shape.Destinations
	}
	return shape.Peers
}

// load returns nil if the memory is not there.
func (p *process) load(addr, size int) []byte {
	data := make([]byte, size)
	if p.Read([]datatype.Run{{Offset: addr, Length: size}}, data) != nil {
		return nil
	}
	return data
}

func (p *process) integers(param *table.Param, addr, n int) (list []int) {
	size := p.width(param)
	for data := range slices.Chunk(p.load(addr, n*size), size) {
		var word [8]byte
		copy(word[:], data)
		list = append(list, p.narrow(param, int(little.Uint64(word[:]))))
	}
	return list
}

func (p *process) text(addr int) (_ string, unreadable bool) {
	const chunk, longest = 256, 4096 // a chunk never crosses a page
	var text []byte
	for ended := false; !ended && len(text) < longest; {
		at := addr + len(text)
		data := p.load(at, chunk-at&(chunk-1))
		if data == nil {
			return "", true
		}
		data, _, ended = bytes.Cut(data, []byte{0})
		text = append(text, data...)
	}
	return string(text), false
}

// section reads what the Fortran stubs say of one: its first element's address, its rank, and then its layout.
func (p *process) section(addr int) (v replay.Value) {
	const mostDimensions = 15
	words := &table.Param{Kind: table.Kinds["aint"]}
	if head := p.integers(words, addr, 2); head != nil {
		v.Word, v.List = head[0], p.integers(words, addr+16, 1+2*max(0, min(head[1], mostDimensions)))
	}
	return v
}

func (p *process) routine(callback int) *replay.Routine {
	if f, known := p.routines[callback]; known || callback == 0 {
		return f
	}
	addr := callback & (1<<libmpi.StyleShift - 1)
	if callback>>libmpi.StyleShift == libmpi.StyleClosure {
		addr = int(little.Uint64(append(p.load(addr, 8), make([]byte, 8)...)))
	}
	f := &replay.Routine{Addr: callback, Site: p.Site(addr + 1), OfBinding: p.inBinding(addr)}
	if p.job.debugging {
		f.Parameters = p.Parameters(addr)
	}
	p.routines[callback] = f
	return f
}

package native

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file reads what a call's arguments point to.

var little = binary.LittleEndian

// frame is a call in progress.
type frame struct {
	*calls.Call
	*position
	python   *pythonStack
	raw      [libmpi.MaxArgs]int
	stack    debuginfo.Stack
	whole    bool // the library has numbered its stack
	callback int  // the address of the last that it has run
}

// statusSize is that of MPI_Status: two words for the count and the cancelled bit, then its public fields.
const statusSize = 20

// width is the size of an integer or a handle.
func width(p *table.Param) int {
	if p.CType == "int" || p.CType == "int *" || p.IsHandle {
		return 4
	}
	return 8
}

// narrow keeps the bytes of a word that a parameter has.
func narrow(p *table.Param, word int) int {
	switch {
	case p.IsHandle:
		return int(uint32(word))
	case p.CType == "int":
		return int(int32(word))
	}
	return word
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
			if !args[i].Unreadable {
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
		v.List = p.status(word)
		v.Unreadable = v.List == nil
	case param.Direction == table.InOut:
		v.List = p.integers(param, word, 1)
		v.Unreadable = v.List == nil
	case param.IsFunction:
		v.Routine = p.routine(word)
	default:
		v.Word = narrow(param, word)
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
	shape := shapeOf(args[c.Place("comm")].Word)
	switch p.Length {
	case "local":
		return shape.Local
	case "dims":
		return shape.Dims
	case "neighbours":
		return 2 * shape.Dims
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
	size := width(param)
	for data := range slices.Chunk(p.load(addr, n*size), size) {
		var word [8]byte
		copy(word[:], data)
		list = append(list, narrow(param, int(little.Uint64(word[:]))))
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

func (p *process) status(addr int) []int {
	data := p.load(addr, statusSize)
	if data == nil {
		return nil
	}
	field := func(i int) int { return int(int32(little.Uint32(data[4*i:]))) }
	low, high := int(uint32(field(0))), int(uint32(field(1)))
	return []int{high>>1<<32 | low, high & 1, field(2), field(3), field(4)}
}

func (p *process) routine(addr int) *replay.Routine {
	if addr == 0 || p.routines[addr] != nil {
		return p.routines[addr]
	}
	f := &replay.Routine{Addr: addr, Duplicates: addr == p.box.DupFn, OfBinding: p.inBinding(addr)}
	if !f.Duplicates {
		f.Site = p.Site(addr + 1)
	}
	if !f.Duplicates && p.job.debugging {
		f.Parameters = p.Parameters(addr)
	}
	p.routines[addr] = f
	return f
}

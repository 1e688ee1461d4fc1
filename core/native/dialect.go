package native

import (
	"slices"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file has what depends on the ABI of a process.

// learnABI reads which front the process has loaded, and where that has its symbols.
func (p *process) learnABI() error {
	if p.box.ABI < 0 || p.box.ABI >= len(abi.All) {
		return libmpi.ErrGarbled
	}
	p.abi = abi.All[p.box.ABI]
	var addresses []int
	if size := len(p.abi.Symbols()) * libmpi.SymbolSize; size > 0 {
		for entry := range slices.Chunk(p.load(p.box.Symbols, size), libmpi.SymbolSize) {
			addresses = append(addresses, int(little.Uint64(entry)))
		}
	}
	values := p.abi.Values(addresses)
	p.numbering = replay.NewNumbering(values)
	for name, duplicates := range calls.Callbacks {
		p.routines[values[name]] = nil
		if duplicates && values[name] != 0 {
			p.routines[values[name]] = &replay.Routine{Addr: values[name], Duplicates: true}
		}
	}
	return nil
}

func (p *process) decodeStatus(data []byte) []int {
	if data == nil {
		return nil
	}
	own := int(little.Uint64(data[p.abi.Status.Own:]))
	fields := []int{own>>33<<32 | int(uint32(own)), own >> 32 & 1}
	for field := range slices.Chunk(data[p.abi.Status.Public:][:12], 4) {
		fields = append(fields, int(int32(little.Uint32(field))))
	}
	return fields
}

// encodeStatuses leaves 0 for an error that is not among the fields.
func (p *process) encodeStatuses(fields []int) (all []byte) {
	layout := p.abi.Status
	for s := range slices.Chunk(fields, replay.StatusFields) {
		all = append(all, make([]byte, layout.Size)...)
		data, bytes := all[len(all)-layout.Size:], s[replay.StatusBytes]
		little.PutUint64(data[layout.Own:], uint64(bytes>>32<<33|s[replay.StatusCancelled]<<32|int(uint32(bytes))))
		for i, field := range s[replay.StatusSource:] {
			little.PutUint32(data[layout.Public+4*i:], uint32(field))
		}
	}
	return all
}

// storeStatuses leaves that alone.
func (p *process) storeStatuses(addr int, fields []int) bool {
	data := p.encodeStatuses(fields)
	if len(fields) >= replay.StatusFields {
		return p.store(addr, data)
	}
	from := p.abi.Status.Public + 8
	return p.store(addr, data[:from]) && (from+4 == len(data) || p.store(addr+from+4, data[from+4:]))
}

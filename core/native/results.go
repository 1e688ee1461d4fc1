package native

import (
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/replay"
)

// This file writes a call's OUT arguments.

// Store implements replay.Process.
func (p *process) Store(r *replay.Results) {
	f := p.innermost()
	for i := range r.Values {
		v := &r.Values[i]
		param := &f.Params[v.Param]
		if !p.store(f.raw[v.Param], encode(param, &v.Value)) {
			r.Unwritten = v.Param + 1
		}
		if param.IsHandle && !param.Array && v.List[0] != p.job.library.ABI.Null[param.Sort] {
			v.Text = p.nameOf(f, v.Param)
		}
	}
	for _, slot := range r.Nulled {
		param := &f.Params[slot.Param]
		null := &replay.Value{List: []int{p.job.library.ABI.Null[param.Sort]}}
		if !p.store(f.raw[slot.Param]+slot.Index*width(param), encode(param, null)) {
			r.Unwritten = slot.Param + 1
		}
	}
}

// store counts a process that has ended as written to, since its end is the finding.
func (p *process) store(addr int, data []byte) bool {
	return p.Write([]datatype.Run{{Offset: addr, Length: len(data)}}, data) == nil || p.hasEnded()
}

func encode(p *table.Param, v *replay.Value) (data []byte) {
	switch p.KindName {
	case "string":
		return append([]byte(v.Text), 0)
	case "status":
		for s := range slices.Chunk(v.List, replay.StatusFields) {
			data = little.AppendUint32(data, uint32(s[replay.StatusBytes]))
			data = little.AppendUint32(data, uint32(s[replay.StatusBytes]>>32<<1|s[replay.StatusCancelled]))
			for _, field := range s[replay.StatusSource:] {
				data = little.AppendUint32(data, uint32(field))
			}
		}
		return data
	}
	for _, n := range v.List {
		data = little.AppendUint64(data, uint64(n))[:len(data)+width(p)]
	}
	return data
}

// nameOf returns what the program calls the place that an argument points to, or "".
func (p *process) nameOf(f *frame, i int) string {
	if f.fromPython {
		return p.pythonTarget(f)
	}
	site := p.Site(f.stack.Start.PC)
	if site.Line == 0 {
		return ""
	}
	if v, found := p.Variable(f.raw[i]); found && v.Size == width(&f.Params[i]) {
		return v.Name
	}
	// A field or an element has no name in DWARF, but the source has one. It is only a label.
	_, args, _ := strings.Cut(site.Source, f.Name+"(")
	if strings.Count(args, "&") != 1 || i != len(f.Params)-1 {
		return ""
	}
	_, last, _ := strings.Cut(args, "&")
	return strings.TrimSpace(last[:strings.IndexAny(last+")", "),")])
}

package native

import (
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
		if (f.fortran || param.Array) && p.overflows(f.raw[v.Param], param, &v.Value) {
			r.Unwritten, r.TooSmall = v.Param+1, true
		} else if !p.storeValue(f.raw[v.Param], param, &v.Value) {
			r.Unwritten = v.Param + 1
		}
		if param.KindName == "keyval" {
			p.plainKeyvals[v.List[0]] = f.plainValues
		}
		if param.IsHandle && !param.Array && v.List[0] != p.numbering.Null(param.Sort) {
			v.Text = p.nameOf(f, v.Param)
		}
	}
	for _, slot := range r.Nulled {
		param := &f.Params[slot.Param]
		null := &replay.Value{List: []int{p.numbering.Null(param.Sort)}}
		if !p.storeValue(f.raw[slot.Param]+slot.Index*p.width(param), param, null) {
			r.Unwritten = slot.Param + 1
		}
	}
}

// overflows reports whether a result would go past the end of its variable.
func (p *process) overflows(addr int, param *table.Param, v *replay.Value) bool {
	size := len(v.List) * p.width(param)
	if param.KindName == "status" {
		size = (len(v.List) + 1) / replay.StatusFields * p.abi.Status.Size
	}
	if size <= 4 || !p.HasDebugInformation() {
		return false
	}
	in, found := p.Variable(addr)
	return found && addr+size > in.Base+in.Size
}

// store counts a process that has ended as written to, since its end is the finding.
func (p *process) store(addr int, data []byte) bool {
	return p.Write([]datatype.Run{{Offset: addr, Length: len(data)}}, data) == nil || p.hasEnded()
}

func (p *process) storeValue(addr int, param *table.Param, v *replay.Value) bool {
	switch param.KindName {
	case "string":
		return p.store(addr, append([]byte(v.Text), 0))
	case "status":
		return p.storeStatuses(addr, v.List)
	}
	var data []byte
	for _, n := range v.List {
		data = little.AppendUint64(data, uint64(n))[:len(data)+p.width(param)]
	}
	return p.store(addr, data)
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
	if v, found := p.Variable(f.raw[i]); found && v.Base == f.raw[i] && (v.Size == p.width(&f.Params[i]) ||
		v.Type != nil && v.Type.Handle != "") {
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

package record

import (
	"encoding/json"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/replay"
)

// This file has the annotations: what is known of a call from its program's debug information.
// Sites and types are numbered from 1 as a file introduces them, and refer only to earlier ones.

type note struct {
	Slot      int                 `json:"slot"`
	Sites     []siteNote          `json:"sites,omitempty"`
	Types     []typeNote          `json:"types,omitempty"`
	Site      int                 `json:"site,omitempty"`
	Names     map[int]string      `json:"names,omitempty"`
	Routines  map[int]routineNote `json:"routines,omitempty"`
	Variables []variableNote      `json:"variables,omitempty"`
}

type siteNote struct {
	File     string       `json:"file,omitempty"`
	Line     int          `json:"line,omitempty"`
	Func     string       `json:"function,omitempty"`
	Source   string       `json:"source,omitempty"`
	Module   string       `json:"module,omitempty"`
	Test     string       `json:"test,omitempty"`
	Caller   int          `json:"caller,omitempty"`
	Inner    int          `json:"inner,omitempty"`
	Origin   event.Origin `json:"origin,omitempty"`
	Callback bool         `json:"callback,omitempty"`
	Main     bool         `json:"main,omitempty"`
	Fortran  bool         `json:"fortran,omitempty"`
}

type typeNote struct {
	Kind     ctype.Kind  `json:"kind"`
	Name     string      `json:"name"`
	Size     int         `json:"size"`
	Elem     int         `json:"element,omitempty"`
	Count    int         `json:"count,omitempty"`
	Fields   []fieldNote `json:"fields,omitempty"`
	Unsigned bool        `json:"unsigned,omitempty"`
	Fortran  bool        `json:"fortran,omitempty"`
}

type fieldNote struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Type   int    `json:"type"`
	Bits   int    `json:"bits,omitempty"`
}

type routineNote struct {
	Site      int  `json:"site"`
	OfBinding bool `json:"binding,omitempty"`
}

type variableNote struct {
	Name  string `json:"name"`
	Base  int    `json:"base"`
	Size  int    `json:"size"`
	Type  int    `json:"type,omitempty"`
	Frame int    `json:"frame,omitempty"`
}

// Facts is what an annotation says of a slot. The maps go by the places of parameters.
type Facts struct {
	Site      *event.Site
	Names     map[int]string
	Routines  map[int]*replay.Routine
	Variables []replay.Variable
}

// Annotator writes the annotations of one file.
type Annotator struct {
	sites map[*event.Site]int
	types map[*ctype.Type]int
	note
}

// Annotation returns the text of one.
func (a *Annotator) Annotation(slot int, f Facts) []byte {
	if a.sites == nil {
		a.sites, a.types = map[*event.Site]int{}, map[*ctype.Type]int{}
	}
	a.note = note{Slot: slot, Names: f.Names, Routines: map[int]routineNote{}}
	a.Site = a.site(f.Site)
	for i, r := range f.Routines {
		a.Routines[i] = routineNote{a.site(r.Site), r.OfBinding}
	}
	for _, v := range f.Variables {
		described := variableNote{v.Name, v.Base, v.Size, a.typ(v.Type), a.site(v.Frame)}
		a.Variables = append(a.Variables, described)
	}
	text, _ := json.Marshal(a.note) // it is plain data
	return text
}

func (a *Annotator) site(s *event.Site) int {
	if s == nil || a.sites[s] != 0 {
		return a.sites[s]
	}
	described := siteNote{
		s.File, s.Line, s.Func, s.Source, s.Module, s.Test, a.site(s.Caller), a.site(s.Inner), s.Origin,
		s.Callback, s.Main, s.Fortran,
	}
	a.Sites, a.sites[s] = append(a.Sites, described), len(a.sites)+1
	return a.sites[s]
}

func (a *Annotator) typ(t *ctype.Type) int {
	if t == nil || a.types[t] != 0 {
		return a.types[t]
	}
	described := typeNote{t.Kind, t.Name, t.Size, a.typ(t.Elem), t.Count, nil, t.Unsigned, t.Fortran}
	if t.Kind == ctype.Pointer && t.Pointee().Kind < ctype.Pointer { // anything else might lead back here
		described.Elem = a.typ(t.Pointee())
	}
	for _, f := range t.Fields {
		described.Fields = append(described.Fields, fieldNote{f.Name, f.Offset, a.typ(f.Type), f.Bits})
	}
	a.Types, a.types[t] = append(a.Types, described), len(a.types)+1
	return a.types[t]
}

// introduced is the sites and types of a file that is being read.
type introduced struct {
	sites []*event.Site
	types []*ctype.Type
}

func numbered[T any](list []*T, n int) *T {
	if n < 0 || n > len(list) {
		damaged("an annotation refers to nothing")
	}
	if n == 0 {
		return nil
	}
	return list[n-1]
}

type replayRoutine struct {
	site      *event.Site
	ofBinding bool
}

// maxVariables is the most that a slot keeps.
const maxVariables = 64

func (d *decoder) annotate(text []byte) {
	var n note
	if json.Unmarshal(text, &n) != nil {
		damaged("an annotation cannot be read")
	}
	for _, s := range n.Sites {
		d.sites = append(d.sites, d.folder.intern(event.Site{
			File: s.File, Line: max(0, s.Line), Func: s.Func, Source: s.Source, Module: s.Module, Test: s.Test,
			Caller: numbered(d.sites, s.Caller), Inner: numbered(d.sites, s.Inner),
			Origin: min(s.Origin, event.Collector), Callback: s.Callback, Main: s.Main, Fortran: s.Fortran,
		}))
	}
	for _, t := range n.Types {
		d.types = append(d.types, d.typeOf(t))
	}
	s := d.slotAt(n.Slot)
	if n.Site != 0 {
		s.Site = numbered(d.sites, n.Site)
	}
	if n.Names != nil {
		s.Names = n.Names
	}
	for i, r := range n.Routines {
		if s.Routines == nil {
			s.Routines = map[int]*replay.Routine{}
		}
		s.Routines[i] = d.folder.routine(replayRoutine{numbered(d.sites, r.Site), r.OfBinding})
	}
	for _, v := range n.Variables {
		s.Variables = append(s.Variables[max(0, len(s.Variables)+1-maxVariables):], replay.Variable{
			Name: v.Name, Base: v.Base, Size: v.Size, Type: numbered(d.types, v.Type),
			Frame: numbered(d.sites, v.Frame),
		})
	}
}

func (d *decoder) typeOf(n typeNote) *ctype.Type {
	const largest = 1 << 47
	t := &ctype.Type{Kind: n.Kind, Name: n.Name, Size: n.Size, Count: n.Count, Unsigned: n.Unsigned, Fortran: n.Fortran}
	inner := numbered(d.types, n.Elem)
	if n.Size < 0 || n.Size > largest || n.Count < 0 || n.Kind > ctype.Union || n.Kind == ctype.Array && inner == nil {
		damaged("a type makes no sense")
	}
	for _, f := range n.Fields {
		of := numbered(d.types, f.Type)
		if of == nil || f.Offset < 0 || f.Offset > largest {
			damaged("a member makes no sense")
		}
		t.Fields = append(t.Fields, ctype.Field{Name: f.Name, Offset: f.Offset, Type: of, Bits: f.Bits})
	}
	switch {
	case n.Kind == ctype.Array:
		t.Elem = inner
	case n.Size == 0:
		t.Kind = ctype.Opaque
	case n.Kind == ctype.Pointer && inner == nil:
		t.Pointee = func() *ctype.Type { return ctype.Void }
	case n.Kind == ctype.Pointer:
		t.Pointee = func() *ctype.Type { return inner }
	}
	return t
}

func (f *Folder) intern(site event.Site) *event.Site {
	if f.sites[site] == nil {
		f.sites[site] = new(site)
	}
	return f.sites[site]
}

func (f *Folder) unknownSite() *event.Site {
	return f.intern(event.Site{File: "an unknown place", Origin: event.Library})
}

func (f *Folder) routine(r replayRoutine) *replay.Routine {
	if r.site == nil {
		r.site = f.unknownSite()
	}
	if f.routines[r] == nil {
		f.routines[r] = &replay.Routine{Site: r.site, OfBinding: r.ofBinding}
	}
	return f.routines[r]
}

package mpi

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file holds a datatype against the type that the program has declared for its buffer.

// fitting is a question for ctype.Fit.
type fitting struct {
	declared     *ctype.Type
	layout       *datatype.Type
	start, count int
}

// maxFittings is the most answers that a world keeps.
const maxFittings = 1 << 12

func (w *World) fit(q fitting) *ctype.Mismatch {
	if q == w.lastFitting {
		return nil
	}
	m, known := w.fittings[q]
	if !known {
		if w.fittings == nil || len(w.fittings) == maxFittings {
			w.fittings = map[fitting]*ctype.Mismatch{}
		}
		m = ctype.Fit(q.declared, q.start, q.layout, q.count)
		w.fittings[q] = m
	}
	if m == nil {
		w.lastFitting = q
	}
	return m
}

// plainlyFits saves most calls the search for a declaration.
func plainlyFits(g *mem.Region, b *mem.Block) bool {
	base := g.Type.Base
	aligned := func() bool { return !g.Type.Addressed && (g.Addr-b.Base)%base.Extent() == 0 }
	return base == datatype.Byte || b != nil && base != nil && base == b.Cell && aligned()
}

// checkBuffer checks a region of the rank's own memory.
func (r *Rank) checkBuffer(arg string, g *mem.Region, t *Type) {
	if g.Block == nil || plainlyFits(g, g.Block) {
		return
	}
	lo, _ := g.Span()
	r.checkDeclared(arg, r.space.Declared(g.Block, g.Addr, lo), g, t)
}

func (r *Rank) checkDeclared(arg string, d mem.Declaration, g *mem.Region, t *Type) {
	if d.Type == nil || d.Type.Element().Size == 0 {
		return
	}
	size, start := d.Type.Element().Size, g.Addr-d.Start
	if g.Type.TrueLB >= 0 && start > 0 {
		start %= size // so that all elements of an array ask the same question
	}
	m := r.w.fit(fitting{d.Type, g.Type, start, g.Count})
	if m == nil {
		return
	}
	name := "`" + d.Name + "`"
	if d.Name == "" {
		name = arg
	}
	f := r.newFinding(errs.TypeMismatch, "%s: %s does not fit %s, which is %s", r.top().Call, t.s, name, d.Type.Name)
	if m.SignOnly {
		f.Kind = errs.Portability
		f.Message = fmt.Sprintf("%s: %s differs in sign from %s, which is %s", r.top().Call, t.s, name, d.Type.Name)
	}
	if !t.s.Predefined() {
		f.Related = append(f.Related, t.s.birth())
	}
	f.Figure = &event.Figure{Declared: m, Layers: []event.Layer{layer(t.s.String(), g)}}
	f.Fix = mendType(m, t)
	r.report(f)
}

// mendType says what would make a datatype fit.
func mendType(m *ctype.Mismatch, t *Type) string {
	extent := t.s.layout.Extent()
	switch {
	case m.On != nil && m.On.Kind == ctype.Pointer:
		return "these are pointers; send what each points to, or keep the data in one array"
	case m.Basic.Size == 1 && t.s.layout.Base != nil:
		return "to send memory as raw bytes, use MPI_BYTE"
	case m.Element > 0 && extent%m.Declared.Size != 0 && !t.s.Predefined():
		return fmt.Sprintf("the extent of %s is %d, and the size of %s is %d: use MPI_Type_create_resized",
			t.s, extent, m.Declared.Name, m.Declared.Size)
	case m.Declared.Kind == ctype.Struct && t.s.Predefined() && m.Disp+m.Start > 0:
		return "describe the struct with MPI_Type_create_struct, or send it as MPI_BYTE"
	case m.On == nil || m.Inside || m.On.Predefined() == nil:
		return "take each displacement from offsetof or MPI_Get_address"
	case m.Member != "":
		return fmt.Sprintf("member %s needs %s", strings.TrimPrefix(m.Member, "."), m.On.Predefined().Name)
	}
	return "use " + m.On.Predefined().Name
}

// findDeclared looks for the type of a window's memory. A program has often no pointer to that before its first epoch.
func (s *window) findDeclared() {
	const tries = 3
	if s.declared.Type != nil || s.declaredTries == tries || s.size == 0 || s.base.Block == nil {
		return
	}
	s.declaredTries++
	s.declared = s.rank.space.Declared(s.base.Block, s.base.Addr, s.base.Addr)
}

// declaredAt returns the declaration that a transfer to some address is held to.
func (s *window) declaredAt(addr int) mem.Declaration {
	if s.declared.Doubtful && addr != s.base.Addr {
		return mem.Declaration{}
	}
	return s.declared
}

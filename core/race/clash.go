package race

import (
	"fmt"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file makes findings of accesses that nothing orders.

// clash is two such accesses, in the order in which they came, and the first bytes that they share.
type clash struct {
	old, a *access
	lo, hi int
}

// what names an access in a sentence.
func what(a *access) string {
	switch {
	case a.Call == "" && a.Mode == event.Load:
		return "a load"
	case a.Call == "":
		return "a store"
	case a.RMA && !a.Remote && a.Mode == event.Load:
		return "the origin buffer of " + a.Call
	case a.RMA && !a.Remote:
		return "the result buffer of " + a.Call
	}
	return a.Call
}

func mention(a *access) event.Mention {
	m := event.Mention{Role: "writes", Ranks: event.Ranks{a.Rank}, Site: a.Site, Call: a.Call, Text: what(a)}
	if a.Reads() {
		m.Role = "reads"
	}
	if a.Mode == event.Atomic && a.Op != 0 && a.Type.Base != nil {
		m.Text += fmt.Sprintf(" with %s on %s", a.Op, a.Type.Base.Name)
	}
	return m
}

// racePair is what the repeats of a clash share.
type racePair struct {
	oldSite, site     *event.Site
	oldRank, rank     int
	oldRemote, remote bool
	polled, unsynced  bool
	event.Topic
}

func (d *Detector) conflict(x clash) {
	x.old.clashed, x.a.clashed = true, true
	if d.selfSynchronised && x.old.Call == "" && x.a.Call == "" {
		return
	}
	if w := d.waitIn(x); w != nil {
		d.conflictWith(w, x)
		return
	}
	load, _ := x.plainLoad()
	d.report(x, load != nil && looped(load))
}

// roles returns the access that a finding leads with, the other one, and the one whose window or buffer it names.
func (x clash) roles() (first, second, named *access) {
	first, second = x.a, x.old
	if x.a.Call == "" && x.old.Call != "" || x.a.Frees {
		first, second = x.old, x.a // the call is what the reader looks for
	}
	if !first.Remote && second.Remote || first.In == nil || x.lo < first.Base && second.In != nil {
		return first, second, second
	}
	return first, second, first
}

// report reports a clash as a race, or as polling. It returns the finding that it is folded into.
func (d *Detector) report(x clash, polled bool) *event.Finding {
	old, a := x.old, x.a
	if polled {
		d.seen(a, old)
	}
	first, _, named := x.roles()
	bytes := [2]int{x.lo - named.Base, x.hi - named.Base}
	pair := racePair{
		old.Site, a.Site, old.Rank, a.Rank, old.Remote, a.Remote, polled, false,
		event.TopicOf(first.Site, named.In, bytes),
	}
	if f := d.raced[pair]; f != nil && d.findings.Repeat(f) {
		return f
	}
	f := d.findings.Add(x.finding(polled))
	if len(d.raced) < maxPairs {
		d.raced[pair] = f
	}
	return f
}

// maxPairs bounds the memory that a run with endless different races takes.
const maxPairs = 1 << 20

func (x clash) finding(polled bool) *event.Finding {
	old, a := x.old, x.a
	first, second, named := x.roles()
	where := event.Bytes(x.lo-named.Base, x.hi-named.Base)
	if named.In != nil {
		where += " of " + named.In.String()
	}
	if a.Memory >= 0 {
		where += fmt.Sprint(" on rank ", a.Memory)
	}
	f := &event.Finding{
		Kind: errs.Race, Mention: mention(first), Related: []event.Mention{mention(second), mention(first)},
		Message: fmt.Sprintf("%s and %s both touch %s, and nothing orders them", what(first), what(second), where),
		Subject: named.In, Bytes: [2]int{x.lo - named.Base, x.hi - named.Base}, Figure: &event.Figure{},
	}
	for _, each := range []*access{first, second} {
		f.Figure.Layers = append(f.Figure.Layers, event.Layer{
			Label: fmt.Sprintf("rank %d %s", each.Rank, mention(each).Role),
			Type:  each.Type, Count: each.Count, Offset: each.Addr - named.Base,
		})
	}
	switch {
	case a.Frees && a.Rank == old.Rank && !old.Remote:
		f.Kind, f.Figure = errs.UseAfterFree, nil
		f.Message = fmt.Sprintf("%s is released while %s is using it", named.In, old.Call)
		f.Related = []event.Mention{{Role: "released", Site: a.Site, Call: a.Call, Text: "by " + a.Call}}
		f.Fix = "keep the memory until the operation has completed"
		if isTemporary(named.In, old.Site, a.Site) {
			blameTemporary(f, old, a.Site)
		}
	case x.touchesTemporary(named.In):
		f.Kind, f.Figure = errs.UseAfterFree, nil
		blameTemporary(f, old, a.Site)
	case polled:
		_, write := x.plainLoad()
		f.Kind, f.Figure = errs.Portability, nil
		f.Message = fmt.Sprintf("%s is polled with plain loads while %s updates it; "+
			"only the unified memory model lets that work", where, what(write))
		f.Fix = "poll with MPI_Fetch_and_op and MPI_NO_OP, and update with MPI_Accumulate"
	case !a.RMA && !old.RMA && a.Rank == old.Rank:
		f.Kind = errs.BufferOverlap
		f.Message = fmt.Sprintf("%s touches %s while %s is using it", what(a), where, what(old))
		f.Mention, f.Related = mention(a), []event.Mention{mention(old), mention(a)}
		f.Fix = "wait for the first operation before reusing its buffer; " +
			"within one call, use separate buffers or MPI_IN_PLACE"
	case a.Mode == event.Atomic && old.Mode == event.Atomic:
		f.Fix = "accumulates are atomic together only with the same operation, " +
			"on the same elements of the same predefined type"
	case a.Rank == old.Rank:
		f.Fix = "complete the transfer first, with a fence, flush, unlock or wait"
	default:
		f.Fix = "separate them by a fence, by an unlock or flush and then a barrier or message, or by exclusive locks"
	}
	return f
}

// touchesTemporary reports whether a Fortran compiler is copying its temporary back, or making the next.
func (x clash) touchesTemporary(block *event.Object) bool {
	given, touched := x.old, x.a
	if given.Call == "" || given.Remote || touched.Call != "" || touched.Rank != given.Rank {
		return false
	}
	if touched.Site == nil || !touched.Site.Fortran {
		return false
	}
	if block == nil { // so it is on the stack of optimised code
		return touched.Site.Place() == given.Site.Place()
	}
	return block.Label == event.Temporary && given.Site.IsWithin(touched.Site)
}

func blameTemporary(f *event.Finding, given *access, statement *event.Site) {
	f.Message = fmt.Sprintf("%s is given the compiler's temporary copy of its argument, "+
		"which is released while the operation is using it", given.Call)
	f.BlameTemporary(event.Mention{Site: statement})
}

// isTemporary reports whether one statement of Fortran has made a block, and has passed it to MPI or released it.
func isTemporary(block *event.Object, given, released *event.Site) bool {
	if block == nil || released == nil || !released.Fortran {
		return false
	}
	made := block.Made.Place()
	return block.Label == event.Temporary || made == released.Place() || made == given.Place()
}

package mpi

import (
	"bytes"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// This file finds stores to a pending buffer by their effect, for code whose stores cannot be seen.

// maxSample is the most bytes of a buffer that are compared.
const maxSample = 4096

// sample is the start of a buffer, as it was when an operation began.
type sample struct {
	region mem.Region
	data   []byte
}

func (r *Rank) takeSample(u *use) {
	if r.w.Remote == nil || r.w.Recorded || r.w.Order == nil || u.number == 0 || u.region.Type.Size > maxSample {
		return
	}
	s := &sample{region: *u.region}
	s.region.Count = min(s.region.Count, maxSample/s.region.Type.Size)
	if data, err := s.region.Packed(); err == nil {
		s.data, u.sample = data, s
	}
}

// checkSample reports a change that nothing else has, before MPI writes to the buffer or gives it back.
func (r *Rank) checkSample(u *use, call string, site *event.Site) {
	s := u.sample
	u.sample = nil
	if s == nil || u.number == 0 || r.w.Order.Clashed(u.number) {
		return
	}
	now, err := s.region.Packed()
	if !r.w.learn(err == nil && !bytes.Equal(now, s.data)) {
		return
	}
	f := r.newFinding(errs.BufferOverlap, "the buffer of %s has changed while the operation was pending", call)
	f.Related = append(f.Related, r.here("noticed"))
	f.Site, f.Call, f.Stack, f.Fix = site, call, nil, "leave the buffer alone until the operation has completed"
	r.w.Report(f)
}

// checkUnchanged compares all of an origin buffer with the copy that was taken when its transfer was issued.
func (t *transfer) checkUnchanged() {
	if now, err := t.origin.Packed(); t.from.rank.w.learn(err == nil && !bytes.Equal(now, t.data)) {
		t.reportChanged()
		t.data = now
	}
}

// checkOrigin looks for a change in the ways that need no copy.
func (t *transfer) checkOrigin() {
	r, before := t.from.rank, t.digest
	r.checkSample(&t.reading, t.call, t.site)
	t.digest = nil
	if before != nil && r.w.learn(*before != t.origin.Digest(&r.w.scratch)) {
		t.reportChanged()
	}
}

func (t *transfer) reportChanged() {
	r := t.from.rank
	f := r.newFinding(errs.Race, "the origin buffer of %s changed while the transfer was pending", t.call)
	f.Related = append(f.Related, r.here("completed"))
	f.Site, f.Call = t.site, t.call
	f.Fix = "leave the buffer alone until a fence, flush or unlock has completed the transfer"
	r.w.Report(f)
}

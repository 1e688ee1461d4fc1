package mpi

import (
	"github.com/mpish/mpish/core/errs"
)

// Status describes a finished receive.
type Status struct {
	Source, Tag int
	Error       errs.Class
	Bytes       int
	Cancelled   bool
	// Inactive marks the empty status of a null or inactive request, which alone sets Error in a call with one status.
	Inactive bool
}

var (
	emptyStatus    = Status{Source: AnySource, Tag: AnyTag}
	inactiveStatus = Status{Source: AnySource, Tag: AnyTag, Inactive: true}
	nullStatus     = Status{Source: ProcNull, Tag: AnyTag}
)

// GetCount returns how many whole elements of a type arrived, or Undefined.
func (r *Rank) GetCount(s Status, t *Type) (int, error) {
	l, err := r.measure("MPI_Get_count", t)
	switch {
	case s.Bytes == 0:
		return 0, err
	case l.Size == 0 || s.Bytes%l.Size != 0:
		return Undefined, err
	}
	return s.Bytes / l.Size, err
}

// GetElements returns how many basic elements arrived, or Undefined.
func (r *Rank) GetElements(s Status, t *Type) (int, error) {
	l, err := r.measure("MPI_Get_elements", t)
	n, whole := l.ElementsIn(s.Bytes)
	if !whole {
		return Undefined, err
	}
	return n, err
}

// StatusSetElements returns s as if so many basic elements had arrived.
func (r *Rank) StatusSetElements(s Status, t *Type, count int) (changed Status, err error) {
	defer r.leave(&err)
	r.enter("MPI_Status_set_elements", t)
	atLeast(errs.Count, "count", count, 0)
	s.Bytes = t.s.layout.BytesIn(count)
	return s, nil
}

// StatusSetCancelled returns s with its flag changed.
func (r *Rank) StatusSetCancelled(s Status, flag bool) (Status, error) {
	s.Cancelled = flag
	return s, nil
}

// TestCancelled reports whether the operation was cancelled.
func (r *Rank) TestCancelled(s Status) (bool, error) { return s.Cancelled, nil }

// StatusGetSource returns s.Source.
func (r *Rank) StatusGetSource(s Status) (int, error) { return s.Source, nil }

// StatusGetTag returns s.Tag.
func (r *Rank) StatusGetTag(s Status) (int, error) { return s.Tag, nil }

// StatusGetError returns s.Error.
func (r *Rank) StatusGetError(s Status) (int, error) { return int(s.Error), nil }

// StatusSetSource returns s with its source changed.
func (r *Rank) StatusSetSource(s Status, source int) (Status, error) {
	s.Source = source
	return s, nil
}

// StatusSetTag returns s with its tag changed.
func (r *Rank) StatusSetTag(s Status, tag int) (Status, error) {
	s.Tag = tag
	return s, nil
}

// StatusSetError returns s with its error changed.
func (r *Rank) StatusSetError(s Status, code int) (Status, error) {
	s.Error = errs.Class(code)
	return s, nil
}

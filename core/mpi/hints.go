package mpi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/errs"
)

// This file has the hints that mpish acts on.

// hints are keys and values, in the order in which the keys were first set.
type hints [][2]string

func (h hints) find(key string) int {
	return slices.IndexFunc(h, func(pair [2]string) bool { return pair[0] == key })
}

func (h hints) says(key string) bool { return h.get(key) == "true" }

// with returns a copy of h that has the other hints too.
func (h hints) with(other hints) hints {
	h = slices.Clone(h)
	for _, pair := range other {
		if i := h.find(pair[0]); i >= 0 {
			h[i] = pair
		} else {
			h = append(h, pair)
		}
	}
	return h
}

func (h hints) String() string {
	var pairs []string
	for _, pair := range h {
		pairs = append(pairs, pair[0]+"="+pair[1])
	}
	return strings.Join(pairs, " ")
}

const (
	noAnyTag           = "mpi_assert_no_any_tag"
	noAnySource        = "mpi_assert_no_any_source"
	exactLength        = "mpi_assert_exact_length"
	allowOvertaking    = "mpi_assert_allow_overtaking"
	noLocks            = "no_locks"
	accumulateOrdering = "accumulate_ordering"
	accumulateOps      = "accumulate_ops"
	sameSize           = "same_size"
	sameDispUnit       = "same_disp_unit"
	noncontiguous      = "alloc_shared_noncontig"
	minimumAlignment   = "mpi_minimum_memory_alignment"
	memoryKinds        = "mpi_memory_alloc_kinds"
)

// The hints of communicators and windows, with their defaults (MPI 4.1, sections 7.4.4 and 12.2.1).
var (
	commHints = hints{
		{noAnyTag, "false"}, {noAnySource, "false"}, {exactLength, "false"}, {allowOvertaking, "false"},
		{"mpi_assert_strict_persistent_collective_ordering", "false"}, {memoryKinds, "mpi,system"},
	}
	windowHints = hints{
		{noLocks, "false"}, {accumulateOrdering, "rar,raw,war,waw"}, {accumulateOps, "same_op_no_op"},
		{sameSize, "false"}, {sameDispUnit, "false"}, {noncontiguous, "false"}, {memoryKinds, "mpi,system"},
	}
)

// get returns a key's value, or "".
func (h hints) get(key string) string {
	if i := h.find(key); i >= 0 {
		return strings.TrimSpace(h[i][1])
	}
	return ""
}

// inForce returns some defaults with the values that h gives them. Other keys, and
// values that mean nothing, are ignored.
func (h hints) inForce(defaults hints) hints {
	all := slices.Clone(defaults)
	for i, pair := range all {
		value := h.get(pair[0])
		boolean := value == "true" || value == "false"
		if value != "" && pair[0] != memoryKinds && (boolean || pair[1] != "false") {
			all[i][1] = value
		}
	}
	return all
}

// maxAlignment is the largest that a hint can ask for.
const maxAlignment = 1 << 30

// alignment returns the power of two that memory is to be aligned to, or 0.
func (h hints) alignment() int {
	n, err := strconv.Atoi(h.get(minimumAlignment))
	if err != nil || n <= 0 || n > maxAlignment || n&(n-1) != 0 {
		return 0
	}
	return n
}

// falseHint reports a hint that the program has broken. Libraries mostly take no notice, so the run goes on.
func (r *Rank) falseHint(kind errs.Kind, o *Object, hint, why string) {
	f := r.newFinding(kind, "%s: %s has the hint %s, but %s", r.top().Call, o, hint, why)
	f.Fix = "drop the hint"
	r.report(f)
}

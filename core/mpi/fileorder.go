package mpi

import (
	"iter"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
)

// This file finds accesses to a file that conflict (MPI 4.1, section 14.6.1). Outside atomic mode, a rank may use
// what another has written only after that one has synced, something has ordered the two, and it has synced itself.

// history is the accesses through one MPI_File_open that a later one may conflict with.
type history struct {
	accesses interval.Tree[*recorded]
	synced   []*fileEpoch // that some rank has yet to see
}

// fileEpoch is one rank's accesses between two of its syncs.
type fileEpoch struct {
	end  event.Sync
	seen map[int]bool // by the ranks that have synced after its end
}

type recorded struct {
	event.Mention
	rank   *Rank
	writes bool
	over   bool
	end    event.Sync
	epoch  *fileEpoch
}

// Past these, a history starts again, and the rest of an access goes unchecked.
const (
	maxHistory    = 1 << 16
	maxAccessRuns = 1 << 12
)

// beginAccess checks and records one. It returns nil if that is not needed.
func (r *Rank) beginAccess(f *file, writes bool, runs iter.Seq[datatype.Run]) *recorded {
	h := &f.shared.history
	if f.shared.atomic || f.shared.unplaced || f.shared.mode&ModeRdonly != 0 {
		return nil
	}
	if h.accesses.Len() > maxHistory {
		h.accesses = interval.Tree[*recorded]{}
	}
	a := &recorded{Mention: r.here("reads"), rank: r, writes: writes, epoch: f.epoch}
	tag := 2 * r.id
	a.Text = a.Call
	if writes {
		a.Role, tag = "writes", tag+1
	}
	n, reported := 0, false
	for run := range runs {
		lo, hi := run.Offset, run.Offset+run.Length
		var covered []interval.Key
		h.accesses.Overlapping(lo, hi, func(s *interval.Span[*recorded]) bool {
			reported = reported || r.conflictsInFile(f, s.Value, a, event.Bytes(max(lo, s.Lo), min(hi, s.Hi)))
			if lo <= s.Lo && s.Hi <= hi && s.Value.over && (writes || s.Value.rank == r && !s.Value.writes) {
				covered = append(covered, s.Key)
			}
			return true
		})
		for _, key := range covered {
			h.accesses.Delete(key)
		}
		h.accesses.Insert(interval.Key{Lo: lo, Hi: hi, Tag: tag}, a)
		n++
		if n == maxAccessRuns {
			break
		}
	}
	return a
}

func (r *Rank) endAccess(f *file, a *recorded) {
	if a != nil {
		a.over, a.epoch = true, f.epoch
		r.signal(&a.end)
	}
}

// conflictsInFile reports two accesses to some bytes, if they do.
func (r *Rank) conflictsInFile(f *file, old, a *recorded, bytes string) bool {
	if old == a || !old.writes && !a.writes || old.rank == r && old.over {
		return false
	}
	var found *event.Finding
	fix := "put MPI_File_sync, MPI_Barrier and MPI_File_sync between them, or use MPI_File_set_atomicity"
	if old.rank == r {
		fix = "complete the first access before the second"
	}
	switch {
	case !old.over || !r.after(&old.end):
		found = r.newFinding(errs.Race, "%s and %s both touch %s of %s, and nothing orders them", a.Call,
			old.Call, bytes, f)
	case old.writes && !old.epoch.seen[r.id]:
		risk := "may not see"
		if a.writes {
			risk = "may be overwritten by"
		}
		found = r.newFinding(errs.Portability,
			"%s %s another rank's write to %s of %s: they are ordered, but not by sync, barrier and sync",
			a.Call, risk, bytes, f)
		if old.Site.IsThroughLibrary() && a.Site.IsThroughLibrary() {
			found.Severity = event.Note // HDF5 and its kin count on POSIX, and their users cannot change that
		}
	default:
		return false
	}
	found.Related, found.Subject = append(found.Related, old.Mention), &f.Object.Object
	found.Fix = fix
	r.report(found)
	return true
}

// FileSync publishes the rank's writes, and lets it see those that were published before. It orders no ranks.
func (r *Rank) FileSync(fh *File) (err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_sync", fh)
	f.needQuiet()
	h := &f.shared.history
	for _, e := range h.synced {
		if r.after(&e.end) {
			e.seen[r.id] = true
		}
	}
	f.epoch.seen = map[int]bool{r.id: true}
	r.signal(&f.epoch.end)
	h.synced = slices.DeleteFunc(append(h.synced, f.epoch), func(e *fileEpoch) bool {
		return len(e.seen) == f.context.size()
	})
	f.epoch = &fileEpoch{}
	r.joinCollective(&f.member, &part{})
	return nil
}

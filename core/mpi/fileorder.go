package mpi

import (
	"iter"
	"path"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
)

// This file finds accesses to a file that conflict (MPI 4.1, section 14.6.1). Outside atomic mode, a rank may use
// what another has written only after that one has synced, something has ordered the two, and it has synced itself.

// history is the accesses to a file that a later one may conflict with. It lasts while some rank has the file open.
type history struct {
	accesses interval.Tree[*recorded]
	synced   []*fileEpoch // that some rank has yet to see
	handles  map[int]int  // how many each rank has
	written  bool         // it has been opened for that
}

// fileEpoch is one rank's accesses between two of its syncs.
type fileEpoch struct {
	end       event.Sync
	seen      map[int]bool // by the ranks that have synced after its end
	seenByAll bool
	used      bool
}

type recorded struct {
	event.Mention
	rank    *Rank
	writes  bool
	over    bool
	end     event.Sync
	epoch   *fileEpoch
	opening *sharedFile
}

// Past these, a history starts again, the rest of an access goes unchecked, and old epochs count as seen.
const (
	maxHistory    = 1 << 16
	maxAccessRuns = 1 << 12
	maxEpochs     = 1 << 6 // for each rank
)

// beginAccess checks and records one. It returns nil if that is not needed.
func (r *Rank) beginAccess(f *file, writes bool, runs iter.Seq[datatype.Run]) *recorded {
	h := f.shared.history
	if f.shared.atomic || f.shared.unplaced || !h.written {
		return nil
	}
	if h.accesses.Len() > maxHistory {
		h.accesses = interval.Tree[*recorded]{}
	}
	a := &recorded{Mention: r.here("reads"), rank: r, writes: writes, epoch: f.epoch, opening: f.shared}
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
		a.over, a.epoch, f.epoch.used = true, f.epoch, true
		r.signal(&a.end)
	}
}

// conflictsInFile reports two accesses to some bytes, if they do.
func (r *Rank) conflictsInFile(f *file, old, a *recorded, bytes string) bool {
	if old == a || !old.writes && !a.writes || old.rank == r && old.over {
		return false
	}
	var found *event.Finding
	fix := "put MPI_File_sync, MPI_Barrier and MPI_File_sync between them"
	switch {
	case old.rank == r:
		fix = "complete the first access before the second"
	case old.opening == f.shared:
		fix += ", or use MPI_File_set_atomicity"
	}
	switch {
	case !old.over || !r.after(&old.end):
		found = r.newFinding(errs.Race, "%s and %s both touch %s of %s, and nothing orders them", a.Call,
			old.Call, bytes, f)
	case old.writes && !old.epoch.seenByAll && !old.epoch.seen[r.id]:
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
	r.seeWrites(f)
	r.publishWrites(f)
	r.joinCollective(&f.member, &part{})
	return nil
}

// seeWrites is the half of a sync that opening a file has too.
func (r *Rank) seeWrites(f *file) {
	h := f.shared.history
	for i, e := range h.synced {
		if !e.seen[r.id] && r.after(&e.end) {
			e.seen[r.id] = true
		}
		e.seenByAll = i < len(h.synced)-maxEpochs*len(h.handles) || h.allHave(e.seen)
	}
	h.synced = slices.DeleteFunc(h.synced, func(e *fileEpoch) bool { return e.seenByAll })
}

func (h *history) allHave(seen map[int]bool) bool {
	if len(seen) < len(h.handles) {
		return false
	}
	for rank := range h.handles {
		if !seen[rank] {
			return false
		}
	}
	return true
}

// publishWrites is the half that closing it has.
func (r *Rank) publishWrites(f *file) {
	if h := f.shared.history; f.epoch.used {
		f.epoch.seen = map[int]bool{r.id: true}
		r.signal(&f.epoch.end)
		h.synced, f.epoch = append(h.synced, f.epoch), &fileEpoch{}
	}
}

// joinHistory gives a file that has just been opened the history of any other opening that is still there.
func (w *World) joinHistory(s *sharedFile, ranks []int) {
	name := path.Base(s.name)
	i := slices.IndexFunc(w.opened[name], func(other *sharedFile) bool { return w.learn(s.Is(other.File)) })
	s.history = &history{handles: map[int]int{}}
	if i >= 0 {
		s.history = w.opened[name][i].history
	}
	s.written = s.written || s.mode&ModeRdonly == 0
	for _, rank := range ranks {
		s.handles[rank]++
	}
	if w.opened == nil {
		w.opened = map[string][]*sharedFile{}
	}
	w.opened[name] = append(w.opened[name], s)
}

func (w *World) leaveHistory(s *sharedFile, ranks []int) {
	for _, rank := range ranks {
		s.handles[rank]--
		if s.handles[rank] == 0 {
			delete(s.handles, rank)
		}
	}
	name := path.Base(s.name)
	w.opened[name] = without(w.opened[name], s)
	if len(w.opened[name]) == 0 {
		delete(w.opened, name)
	}
}

package mpi

import (
	"cmp"
	"iter"
	"slices"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/interval"
	"github.com/mpish/mpish/core/storage"
)

// This file finds accesses to a file that conflict (MPI 4.1, section 14.6.1). Outside atomic mode, a rank may use
// what another has written only after that one has synced, something has ordered the two, and it has synced itself.

// history is the accesses to a file that a later one may conflict with. It lasts while some rank has the file open.
type history struct {
	pieces   interval.Tree[piece]
	accesses int          // that those are of, at most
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

// piece is some of the bytes of an access.
type piece struct {
	*recorded
	storage.Stripe
}

// Past the first two a history starts again, and past the third old epochs count as seen.
const (
	maxAccesses = 1 << 16
	maxPieces   = 1 << 20
	maxEpochs   = 1 << 6 // for each rank
)

// beginAccess checks and records one. It returns nil if that is not needed.
func (r *Rank) beginAccess(f *file, writes bool, runs iter.Seq[datatype.Run]) *recorded {
	h := f.shared.history
	if f.shared.atomic || f.shared.unplaced || !h.written {
		return nil
	}
	h.accesses++
	if pieces := h.pieces.Len(); min(h.accesses, pieces) > maxAccesses || pieces == maxPieces {
		defer h.restart()
	}
	a := &recorded{Mention: r.here("reads"), rank: r, writes: writes, epoch: f.epoch, opening: f.shared}
	tag := 2 * r.id
	a.Text = a.Call
	if writes {
		a.Role, tag = "writes", tag+1
	}
	reported := false
	for stripe := range storage.Stripes(runs) {
		var covered []interval.Key
		h.pieces.Overlapping(stripe.Offset, stripe.End(), func(s *interval.Span[piece]) bool {
			old := s.Value
			if !reported && mayConflict(old.recorded, a) {
				if shared, meets := stripe.Meets(old.Stripe); meets {
					reported = r.conflictsInFile(f, old.recorded, a, shared)
				}
			}
			if old.over && (writes || old.rank == r && !old.writes) && stripe.Covers(old.Stripe) {
				covered = append(covered, s.Key)
			}
			return true
		})
		for _, key := range covered {
			h.pieces.Delete(key)
		}
		if h.pieces.Len() < maxPieces {
			h.pieces.Insert(interval.Key{Lo: stripe.Offset, Hi: stripe.End(), Tag: tag}, piece{a, stripe})
		}
	}
	return a
}

func (h *history) restart() { h.pieces, h.accesses = interval.Tree[piece]{}, 0 }

func (r *Rank) endAccess(f *file, a *recorded) {
	if a != nil {
		a.over, a.epoch, f.epoch.used = true, f.epoch, true
		r.signal(&a.end)
	}
}

func mayConflict(old, a *recorded) bool {
	return old != a && (old.writes || a.writes) && (old.rank != a.rank || !old.over)
}

// conflictsInFile reports two accesses that share some bytes, unless syncs have separated them.
func (r *Rank) conflictsInFile(f *file, old, a *recorded, shared datatype.Run) bool {
	var found *event.Finding
	bytes := func() string { return event.Bytes(shared.Offset, shared.Offset+shared.Length) }
	switch {
	case !old.over || !r.after(&old.end):
		found = r.newFinding(errs.Race, "%s and %s both touch %s of %s, and nothing orders them", a.Call,
			old.Call, bytes(), f)
	case old.writes && !old.epoch.seenByAll && !old.epoch.seen[r.id]:
		risk := "may not see"
		if a.writes {
			risk = "may be overwritten by"
		}
		found = r.newFinding(errs.Portability,
			"%s %s another rank's write to %s of %s: they are ordered, but not by sync, barrier and sync",
			a.Call, risk, bytes(), f)
		if old.Site.IsThroughLibrary() && a.Site.IsThroughLibrary() {
			found.Severity = event.Note // HDF5 and its kin count on POSIX, and their users cannot change that
		}
	default:
		return false
	}
	found.Related, found.Subject = append(found.Related, old.Mention), &f.Object.Object
	found.Fix = mendConflict(old, a)
	r.report(found)
	return true
}

func mendConflict(old, a *recorded) string {
	const syncs = "put MPI_File_sync, MPI_Barrier and MPI_File_sync between them"
	switch {
	case old.rank == a.rank:
		return "complete the first access before the second"
	case (old.opening.mode|a.opening.mode)&ModeRdonly != 0:
		return "open it for reading only after the writer's MPI_File_sync or MPI_File_close, and a barrier"
	case old.writes && a.writes:
		return "give each rank its own offsets or view, or use the shared pointer; to overwrite, " + syncs
	case old.opening == a.opening:
		return syncs + ", or use MPI_File_set_atomicity"
	}
	return syncs
}

// FileSync publishes the rank's writes, and lets it see those that were published before. It orders no ranks.
func (r *Rank) FileSync(fh *File) (err error) {
	defer r.leave(&err)
	f := r.enterFile("MPI_File_sync", fh)
	f.needQuiet()
	if f.shared.mode&ModeRdonly != 0 {
		found := r.newFinding(errs.Portability,
			"MPI_File_sync: %s is open with MPI_MODE_RDONLY, for which MPICH and Open MPI return an error", f)
		found.Fix = "to see later writes, close it and open it again"
		r.report(found)
	}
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
	s.identity = s.Identity()
	s.history = cmp.Or(w.opened[s.identity], &history{handles: map[int]int{}})
	s.written = s.written || s.mode&ModeRdonly == 0 && !s.identity.Special
	for _, rank := range ranks {
		s.handles[rank]++
	}
	w.files++
	if w.opened == nil {
		w.opened = map[storage.Identity]*history{}
	}
	if s.identity != (storage.Identity{}) {
		w.opened[s.identity] = s.history
	}
}

func (w *World) leaveHistory(s *sharedFile, ranks []int) {
	for _, rank := range ranks {
		s.handles[rank]--
		if s.handles[rank] == 0 {
			delete(s.handles, rank)
		}
	}
	w.files--
	if len(s.handles) == 0 {
		delete(w.opened, s.identity)
	}
}

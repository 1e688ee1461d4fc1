package race

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file finds stores to a shared window that MPI orders before another rank's access, but
// that nothing has made visible to it (MPI 4.1, section 12.7.1, example 12.23).

// unsynced is a store since its rank's last synchronisation of memory.
type unsynced struct {
	*access
	syncs int // how many there had been, on all ranks
}

// maxUnsynced is how many stores to a segment are kept.
const maxUnsynced = 64

func (d *Detector) synced(rank int) {
	d.syncs++
	d.ranks[rank].synced = d.syncs
}

func (d *Detector) checkVisible(m *memory, a *access) {
	if a.Memory >= 0 || a.Call != "" || d.selfSynchronised {
		return
	}
	m.unsynced = slices.DeleteFunc(m.unsynced, func(u unsynced) bool { return d.ranks[u.Rank].synced > u.syncs })
	for _, u := range m.unsynced {
		unseen := u.Rank != a.Rank && d.ranks[a.Rank].synced <= u.syncs
		if unseen && surelyMeet(u.access, a) && d.Knows(a.Rank, u.done) {
			d.reportUnsynced(u.access, a)
			break
		}
	}
	if a.Mode != event.Store || !a.Type.Dense(a.Count) { // a mask's type is dense
		return
	}
	if len(m.unsynced) == maxUnsynced {
		m.unsynced = slices.Delete(m.unsynced, 0, 1)
	}
	store := *a
	store.done = d.Now(a.Rank)
	m.unsynced = append(m.unsynced, unsynced{&store, d.syncs})
}

func surelyMeet(store, a *access) bool {
	lo, hi := bounds(a)
	from, to := bounds(store)
	switch {
	case to <= lo || hi <= from:
		return false
	case store.Mask != nil:
		return a.meetsMask(store)
	case a.Mask != nil:
		return store.meetsMask(a)
	}
	return a.dense()
}

func (d *Detector) reportUnsynced(store, a *access) {
	pair := racePair{oldSite: store.Site, site: a.Site, oldRank: store.Rank, rank: a.Rank, unsynced: true}
	if f := d.raced[pair]; f != nil && d.findings.Repeat(f) {
		return
	}
	d.raced[pair] = d.findings.Add(&event.Finding{
		Kind: errs.Portability, Mention: mention(a), Related: []event.Mention{mention(store)}, Subject: a.In,
		Message: fmt.Sprintf("%s may not see another rank's store to shared memory: "+
			"a barrier or message orders them, but no MPI_Win_sync, fence or lock", what(a)),
		Fix: "inside MPI_Win_lock_all, call MPI_Win_sync before and after the barrier; or use MPI_Win_fence",
	})
}

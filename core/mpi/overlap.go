package mpi

// This file lets ranks in other processes compute at the same time, while their calls keep one order.
//
// Such a rank gives way after each call and not inside it, so that its process is already
// running. When its turn comes again, the driver waits for its next call, however long that takes.

// overlap is a thread's part in that.
type overlap struct {
	overlaps  bool
	waited    bool // in its last call
	quick     int  // calls in a row that did not wait
	computing bool
}

// maxQuick keeps a rank that never waits from shutting out the others.
const maxQuick = 64

// Overlap says whether the rank computes beside the others. If not, it gives way inside its calls.
func (t Thread) Overlap(on bool) { t.rank.overlaps = on }

// runsAhead is false while a debugger may show shared memory, where an early store could be seen.
func (r *Rank) runsAhead() bool { return r.overlaps && (!r.w.Record || r.w.sharedWindows == 0) }

// Compute comes after each call has returned to its process.
//
// A program mostly computes after a call that waits, and makes the others in quick succession. So after
// one that waited, the rank's turn comes only when no other has such quick calls left to make.
func (t Thread) Compute() {
	r := t.rank
	if !r.runsAhead() {
		return
	}
	r.quick++
	if r.w.Recorded && r.w.windows == 0 { // nothing computes, and nothing depends on the order of turns
		if r.quick%maxQuick == 0 {
			r.giveWay()
		}
		return
	}
	if !r.waited && r.quick < maxQuick {
		r.giveWay()
		return
	}
	r.waited, r.quick, r.computing = false, 0, true
	r.w.computing = append(r.w.computing, r)
	r.haltIfWanted()
	for r.computing {
		r.sleep()
	}
}

// wakeComputing gives those ranks their turns, in rank order, and reports whether there are any.
func (w *World) wakeComputing() bool {
	if len(w.computing) == 0 {
		return false
	}
	for _, r := range w.computing {
		r.computing = false
		r.task.Wake()
	}
	w.computing = w.computing[:0]
	w.Rewind()
	return true
}

package replay

import (
	"errors"
	"slices"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
)

// This file gives the debugger a rank's stack.

// Frames implements debug.Stacks. Each call in progress stands between its callback and its caller.
func (t *Target) Frames(rank int) (frames []debug.Frame) {
	view := t.world.View(rank)
	if view.Activity() == event.Finished {
		return nil
	}
	site, inProgress := t.ranks[rank].thread.Site(), view.Stack()
	for i := range slices.Backward(inProgress) {
		call := &inProgress[i]
		if site != call.Site {
			frames = appendFunctions(frames, site)
		}
		frames, site = append(frames, debug.Frame{Site: call.Site, Call: call}), call.Site
	}
	return appendFunctions(frames, site)
}

// appendFunctions goes out as far as a callback.
func appendFunctions(frames []debug.Frame, site *event.Site) []debug.Frame {
	for f := range site.Stack() {
		frames = append(frames, debug.Frame{Function: f.Func, Site: f})
		if f.Callback {
			break
		}
	}
	return frames
}

// Depth implements debug.Stacks. A function counts twice, so that a call lies between its line and any callee's.
func (t *Target) Depth(rank int) int {
	thread := t.ranks[rank].thread
	depth := thread.Nesting()
	for f := range thread.Site().Stack() {
		if f.IsOwn() {
			depth += FunctionDepth
		}
	}
	return depth
}

// FunctionDepth is what each of the user's functions adds to a depth.
const FunctionDepth = 2

// Expect implements debug.Stacks.
func (t *Target) Expect(rank int, w debug.Wish) {
	t.ranks[rank].thread.Overlap(!w.InTurn)
	t.ranks[rank].process.Expect(w)
}

var errNoFrame = errors.New("the rank is in no function whose variables are known; those need -g")

// functionAt returns the place among some frames of the function whose variables a level
// shows. From an MPI call, that is the nearest of the user's own.
func functionAt(frames []debug.Frame, level int) int {
	if level < len(frames) && level > 0 && frames[level].Call == nil {
		return level
	}
	for i := min(level, len(frames)); i < len(frames); i++ {
		if frames[i].Call == nil && frames[i].Site.IsOwn() {
			return i
		}
	}
	return -1
}

// scopeAt opens the function at a place among a rank's frames.
func (r *rank) scopeAt(frames []debug.Frame, at int) (*scope, error) {
	if at < 0 || frames[at].Site.Line == 0 {
		return nil, errNoFrame
	}
	snapshot, err := r.process.Now()
	if err != nil {
		return nil, err
	}
	function, skip := frames[at].Site, 0
	for _, f := range frames[:at] {
		if f.Call == nil && SameFunction(f.Site, function) {
			skip++
		}
	}
	found, err := snapshot.Scope(function, skip, &r.space)
	return &scope{Scope: found, rank: r, function: function}, err
}

// SameFunction reports whether two sites are in one function.
func SameFunction(a, b *event.Site) bool {
	return a.Func == b.Func && a.Module == b.Module && (a.Module != "" || a.File == b.File)
}

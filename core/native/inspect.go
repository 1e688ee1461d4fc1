package native

import (
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/debuginfo"
)

// This file answers the debugger.

// Pid returns a rank's process id.
func (j *Job) Pid(rank int) int { return j.processes[rank].Pid() }

// Source returns the lines of a source file that a site names.
func (j *Job) Source(file string) []string { return j.files.Source(file) }

// Image returns what a rank has loaded.
func (j *Job) Image(rank int) *debuginfo.Image { return j.processes[rank].Image }

// Frame is one level of a rank's stack: a function, or an MPI call.
type Frame struct {
	Function string
	Site     *event.Site
	Call     *event.Frame
}

// Frames returns a rank's stack, innermost first. Beyond the callers of MPI it has the functions with a source.
func (j *Job) Frames(rank int) (frames []Frame) {
	p := j.processes[rank]
	if p.rank == nil {
		return nil
	}
	stack := p.rank.Stack()
	for i := range slices.Backward(stack) {
		site := stack[i].Site
		frames = append(frames, Frame{Site: site, Call: &stack[i]}, Frame{Function: site.Func, Site: site})
	}
	if len(stack) == 0 || len(p.calls) == 0 {
		return frames
	}
	outermost := &p.calls[0].stack
	for f := range p.Frames(outermost) {
		if site := p.Site(f.PC); f.Registers != outermost.Caller && site.Source != "" {
			frames = append(frames, Frame{Function: site.Func, Site: site})
		}
	}
	return frames
}

// Depth counts a rank's calls and callbacks, for stepping over and out.
func (j *Job) Depth(rank int) int {
	if r := j.processes[rank].rank; r != nil {
		return r.Nesting()
	}
	return 0
}

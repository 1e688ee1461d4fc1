package native

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// process is one rank.
type process struct {
	job     *Job
	rank    *mpi.Rank
	cmd     *exec.Cmd
	box     *mailbox
	bell    bell
	ended   chan struct{}
	hungUp  bool
	mourned bool
	absent  bool // it did not take the last parcel

	frames  []frame // of the call in progress
	handles handleTable
	numbers map[int]int // where the values of predefined attributes are
	memory
	image
}

func newProcess(j *Job, box *mailbox, b bell) *process {
	return &process{job: j, box: box, bell: b, ended: make(chan struct{}), numbers: map[int]int{}, memory: newMemory(), image: newImage()}
}

// pid is that of the process that makes the calls, which a wrapper may have started.
func (p *process) pid() int {
	if p.confirmed != 0 {
		return p.confirmed
	}
	return p.cmd.Process.Pid
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// errOver ends all the calls of a rank whose process will not go on.
var errOver = &errs.Error{Class: errs.Other, Text: "the process has ended", Fatal: true}

// Serve is the main function of a world's ranks.
func (j *Job) Serve(r *mpi.Rank) {
	p := j.processes[r.ID()]
	p.rank = r
	if _, err := p.serve(); err == nil {
		_ = p.garbled() // it returned from a callback that was not asked for
	}
}

// serve makes the process's calls until it returns from what it was asked to do.
func (p *process) serve() (results [3]int, err error) {
	functions := len(calls.All()) + len(Unsupported())
	for {
		if !p.receive() {
			p.mourn()
			return results, errOver
		}
		p.job.cache.used, p.absent = 0, false
		m, err := p.box.decode(functions)
		if err != nil {
			return results, p.garbled()
		}
		if p.confirmed == 0 {
			p.confirmed, p.rank.Unobserved = p.box.pid, p.box.observed == 0
		}
		if p.box.atomics != 0 {
			p.job.OnAtomics()
		}
		p.replay(m.records)
		switch m.op {
		case opReturn:
			return [3]int(m.args[:]), nil
		case opRecords:
			p.answer(opDone)
		case opCall:
			result, err := p.call(&m)
			if err != nil {
				p.mourned = true
				p.rank.World().Fail()
				return results, err
			}
			p.answer(opDone, result)
		}
		if p.job.served++; p.job.served%256 == 0 {
			p.job.await(0)
			p.rank.Breathe()
		}
	}
}

// ask has the process do something, and serves the calls that it makes meanwhile.
func (p *process) ask(op int, args ...int) ([3]int, error) {
	if p.mourned {
		return [3]int{}, errOver
	}
	frames, site := p.frames, p.rank.Site
	p.answer(op, args...)
	results, err := p.serve()
	p.frames, p.rank.Site = frames, site
	return results, err
}

// call makes one call. Its error is one that the program does not get back.
func (p *process) call(m *message) (result int, err error) {
	r := p.rank
	p.frames, r.Site, r.Catching = m.frames, p.site(m.frames[0].pc), true
	if all := calls.All(); m.call < len(all) {
		a := &arguments{p: p, call: all[m.call], raw: m.args}
		err = a.run()
		result = a.result
	} else {
		cause := errs.New(errs.Unsupported, errs.InvalidArgument, "mpish does not implement this call")
		err = r.Reject(Unsupported()[m.call-len(all)], nil, cause.WithFix("docs/programs.md lists what is left out"))
	}
	if e, ok := errors.AsType[*errs.Error](err); ok && !e.Fatal {
		return int(e.Class), nil
	}
	return result, err
}

func (p *process) garbled() error {
	p.mourned = true
	p.rank.World().Report(p.rank.Finding(errs.Crash, "%v", errGarbled))
	p.rank.World().Fail()
	return errOver
}

// mourn reports a process that has ended in any way but the right one.
func (p *process) mourn() {
	r, state := p.rank, p.cmd.ProcessState
	w := r.World()
	started, _ := r.Initialized()
	finished, _ := r.Finalized()
	if p.mourned || w.Config.Interrupt != nil && w.Config.Interrupt.Load() {
		return
	}
	p.mourned = true
	var f *event.Finding
	switch {
	case !state.Exited():
		f = r.Finding(errs.Crash, "the process was killed (%s)", strings.TrimPrefix(state.String(), "signal: "))
		for _, at := range p.box.frames[:max(0, min(p.box.nframes, maxFrames))] {
			if site := p.site(at.pc); site.Line > 0 && site.Source != "" {
				f.Site = site
				break
			}
		}
	case state.ExitCode() != 0:
		f = r.Finding(errs.Crash, "the process exited with status %d; this was its last MPI call", state.ExitCode())
	case started && !finished:
		f = r.Finding(errs.OutsideInit, "the process exited without MPI_Finalize; this was its last MPI call")
	default:
		return
	}
	if f.Site == nil {
		f.Message, _, _ = strings.Cut(f.Message, ";")
	}
	if w.Report(f); !finished {
		w.Fail()
	}
}

// Frame is one level of a rank's stack: a function, or an MPI call.
type Frame struct {
	Function string
	Site     *event.Site
	Call     *event.Frame
}

// Frames returns a rank's stack, innermost first.
func (j *Job) Frames(rank int) (frames []Frame) {
	p := j.processes[rank]
	if p.rank == nil || p.rank.Nesting() == 0 {
		return nil
	}
	stack := p.rank.Stack()
	for i := range slices.Backward(stack) {
		frames = append(frames, Frame{Site: stack[i].Site, Call: &stack[i]}, Frame{Function: stack[i].Site.Func, Site: stack[i].Site})
	}
	outermost := slices.IndexFunc(p.frames, func(f frame) bool { return p.site(f.pc) == stack[0].Site })
	for _, f := range p.frames[outermost+1:] {
		if site := p.site(f.pc); site.Source != "" && outermost >= 0 {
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

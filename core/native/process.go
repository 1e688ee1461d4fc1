package native

import (
	"cmp"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
)

// process is one rank.
type process struct {
	job       *Job
	rank      *mpi.Rank
	cmd       *exec.Cmd
	box       *libmpi.Mailbox
	bell      bell
	ended     chan struct{}
	status    int // that it exited with
	hungUp    bool
	over      bool // it will be served no more, and why has been reported
	absent    bool // it did not take the last parcel
	confirmed int  // the pid that the library reported

	calls   []*arguments // in progress, outermost first
	handles handleTable
	numbers map[int]int  // where the values of predefined attributes are
	flag    libmpi.Watch // an attribute's flag, while it matters whether the program looks at it
	memory
	*debuginfo.Image
}

func newProcess(j *Job, cmd *exec.Cmd, box *libmpi.Mailbox, b bell) *process {
	p := &process{job: j, cmd: cmd, box: box, bell: b, ended: make(chan struct{}), numbers: map[int]int{}}
	p.memory, p.Image = newMemory(), j.files.NewImage(p)
	return p
}

// Pid is that of the process that makes the calls, which a wrapper may have started.
func (p *process) Pid() int { return cmp.Or(p.confirmed, p.cmd.Process.Pid) }

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) hasThreads() bool {
	ours := flag(p.box.Copier.Load() == libmpi.CopierRunning)
	return countThreads(p.Pid()) > 1+ours
}

func (p *process) interrupted() bool { return p.rank.World().Scheduler.Interrupt.Load() }

// errOver ends all the calls of a rank whose process will not go on.
var errOver = &errs.Error{Class: errs.Other, Text: "the process has ended", Fatal: true}

// Serve is the main function of a world's ranks.
func (j *Job) Serve(r *mpi.Rank) {
	p := j.processes[r.ID()]
	p.rank = r
	version, _ := r.GetLibraryVersion()
	copy(p.box.LibraryVersion[:libmpi.MaxVersion-1], version)
	if _, err := p.serve(); !errors.Is(err, errOver) && !p.over {
		_ = p.garbled() // it returned from a callback that was not asked for
	}
}

// serve makes the process's calls until it returns from what it was asked to do.
func (p *process) serve() (results [3]int, err error) {
	functions := len(calls.All()) + len(abi.Unsupported())
	for {
		if !p.receive() {
			p.reportEnd()
			for !p.over {
				p.rank.Sleep() // it was interrupted, and stays where it was
			}
			return results, errOver
		}
		p.job.cache.used, p.absent = 0, false
		m, err := p.box.Decode(functions)
		if err != nil {
			return results, p.garbled()
		}
		if p.confirmed == 0 {
			p.confirmed, p.rank.Unobserved = p.box.Pid, p.box.Observed == 0
		}
		if p.box.Atomics != 0 {
			p.job.OnAtomics()
		}
		p.replay(m.Records)
		switch m.Op {
		case libmpi.OpReturn:
			return [3]int(m.Args[:]), nil
		case libmpi.OpUnwind:
			return results, p.unwound()
		case libmpi.OpRecords:
			p.answer(libmpi.OpDone)
		case libmpi.OpCall:
			result, err := p.call(&m)
			if err != nil {
				p.over = true
				p.rank.World().Fail()
				return results, err
			}
			p.answer(libmpi.OpDone, result)
		}
		p.job.served++
		if p.job.served%256 == 0 {
			p.job.await(0)
			p.rank.Breathe()
		}
	}
}

// unwound is the error of a callback that an exception or a longjmp has left, with the call that ran it.
func (p *process) unwound() error {
	if len(p.calls) == 0 {
		return p.garbled()
	}
	p.innermost().abandoned = true
	return errs.Other
}

func (p *process) innermost() *arguments { return p.calls[len(p.calls)-1] }

// ask has the process do something, and serves the calls that it makes meanwhile.
func (p *process) ask(op int, args ...int) ([3]int, error) {
	if p.over {
		return [3]int{}, errOver
	}
	site := p.rank.Site
	p.answer(op, args...)
	results, err := p.serve()
	p.rank.Site = site
	return results, err
}

// call makes one call. Its error is one that the program does not get back.
func (p *process) call(m *libmpi.Message) (result int, err error) {
	r := p.rank
	a := &arguments{p: p, raw: m.Args, stack: debuginfo.Stack{Caller: m.Caller, Top: m.StackTop}}
	r.Site, r.Catching = p.Site(m.Caller.PC), true
	p.watchFlag(libmpi.Watch{})
	p.calls = append(p.calls, a)
	if all := calls.All(); m.Call < len(all) {
		a.call = all[m.Call]
		if m.OffMainThread && !a.call.Anytime {
			r.CalledOffMainThread(a.call.Name)
		}
		err = a.run()
	} else {
		err = r.Reject(abi.Unsupported()[m.Call-len(all)], nil, errs.Lacks("this call"))
	}
	p.calls = p.calls[:len(p.calls)-1]
	if e, ok := errors.AsType[*errs.Error](err); ok && !e.Fatal {
		return int(e.Class), nil
	}
	return a.result, err
}

func (p *process) garbled() error {
	p.over = true
	p.rank.World().Report(p.rank.Finding(errs.Crash, "%v", libmpi.ErrGarbled))
	p.rank.World().Fail()
	return errOver
}

// reportEnd reports a process that has ended in any way but the right one, unless an interruption has ended it.
func (p *process) reportEnd() {
	r, state := p.rank, p.cmd.ProcessState
	if p.over || endedByOthers(state) && p.awaitInterruption() {
		return
	}
	p.over = true
	started, _ := r.Initialized()
	finished, _ := r.Finalized()
	var f *event.Finding
	switch {
	case !state.Exited():
		f = r.Finding(errs.Crash, "the process was killed (%s)", strings.TrimPrefix(state.String(), "signal: "))
		f.Site = cmp.Or(p.crashSite(), f.Site)
	case !started || finished:
		p.status = state.ExitCode()
		return
	case state.ExitCode() != 0:
		f = r.Finding(errs.Crash, "the process exited with status %d, without MPI_Finalize; this was its last MPI call",
			state.ExitCode())
	default:
		f = r.Finding(errs.OutsideInit, "the process exited without MPI_Finalize; this was its last MPI call")
	}
	r.World().Report(f)
	if !finished {
		r.World().Fail()
	}
}

// awaitInterruption reports whether the signal that killed the process has reached mpish too.
func (p *process) awaitInterruption() bool {
	for end := time.Now().Add(patience); !p.interrupted() && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
	return p.interrupted()
}

func (p *process) crashSite() *event.Site {
	for _, pc := range p.box.Crash[:max(0, min(p.box.NCrash, libmpi.MaxFrames))] {
		if site := p.Site(pc); site.Source != "" {
			return site
		}
	}
	return nil
}

package native

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
	"github.com/mpish/mpish/core/storage"
)

// process is one rank. It implements replay.Process.
type process struct {
	*debuginfo.Image
	job       *job
	program   *Executable
	abi       *abi.ABI // once it has spoken
	numbering *replay.Numbering
	thread    mpi.Thread
	cmd       *exec.Cmd
	confirmed int // the pid that the library reported
	ended     chan struct{}
	told      bool // of its end

	box        *libmpi.Mailbox
	bell       bell
	hungUp     bool
	away       bool               // it computes while the others take their turns
	passedOver map[*position]bool // the calls after which it has once seemed to wait
	state      libmpi.State       // that it has been told
	copies
	absent bool // it did not take the last parcel

	lastOp   int // of the message that it waits for an answer to, or 0
	stackTop int
	stacks
	pythonStacks map[int]*pythonStack
	python       *pythonStack                 // the last that it has told of; nil if it is not Python
	inquire      func(question string) string // asks Python, if the process is on another library
	traps        traps

	frames       []frame // outermost first
	routines     map[int]*replay.Routine
	plainKeyvals map[int]bool
	variables    map[variableKey]replay.Variable
	watches      watches
}

func newProcess(j *job, cmd *exec.Cmd, box *libmpi.Mailbox, b bell) *process {
	p := &process{
		job: j, program: j.programOf(len(j.processes)), cmd: cmd, box: box, bell: b, ended: make(chan struct{}),
	}
	p.plainKeyvals = map[int]bool{}
	p.routines = map[int]*replay.Routine{}
	p.stacks, p.pythonStacks = newStacks(), map[int]*pythonStack{}
	p.passedOver, p.variables = map[*position]bool{}, map[variableKey]replay.Variable{}
	p.Image = j.files.NewImage(p)
	return p
}

func (p *process) Begin(t mpi.Thread) {
	p.thread = t
	version, _ := t.Rank().GetLibraryVersion()
	copy(p.box.LibraryVersion[:libmpi.MaxVersion-1], version)
}

func (p *process) Disk() storage.Disk { return storage.Folder(fmt.Sprintf("/proc/%d/cwd", p.Pid())) }

func (p *process) rank() int { return p.thread.Rank().ID() }

func (p *process) interrupted() bool { return p.thread.Rank().World().Scheduler.Interrupt.Load() }

// end says how the process has ended. It returns nil if an interruption has ended it, which is no finding.
func (p *process) end() *replay.End {
	state := p.cmd.ProcessState
	switch {
	case endedByOthers(state) && p.awaitInterruption():
		return nil
	case state.Exited():
		return &replay.End{Status: state.ExitCode()}
	}
	return &replay.End{Signal: strings.TrimPrefix(state.String(), "signal: "), Site: p.crashSite()}
}

// Pid is that of the process that makes the calls, which a wrapper may have started.
func (p *process) Pid() int {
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

func (p *process) hasThreads() bool {
	ours := replay.Flag(p.box.Copier.Load() == libmpi.CopierRunning)
	return countThreads(p.Pid()) > 1+ours
}

// awaitInterruption reports whether the signal that killed the process has reached mpish too.
func (p *process) awaitInterruption() bool {
	for end := time.Now().Add(moment); !p.interrupted() && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
	return p.interrupted()
}

func (p *process) crashSite() *event.Site {
	all := p.wholeStack(p.box.Crash[:max(0, min(p.box.NCrash, libmpi.MaxFrames))])
	if !slices.ContainsFunc(all, activation.IsOwn) {
		return nil
	}
	return p.lead(all[replay.Flag(!all[0].IsOwn()):]) // without the signal's own frame
}

// Package native runs compiled programs on the runtime.
//
// Each rank is a child process, linked to a small C library with MPICH's ABI.
// The library sends a call's number and raw arguments; this package reads what
// they point to, makes the call through core/calls, and writes the results back.
// Callbacks go the other way, nested to any depth. Neither side holds a rule of MPI.
package native

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// MaxRanks limits the processes of one job.
const MaxRanks = 512

// Streams are the ranks' standard streams.
type Streams struct {
	In       *os.File // of rank 0
	Out, Err io.Writer
	// PerRank, if set, takes each rank's output instead, and keeps Ctrl-C from the ranks.
	PerRank func(rank int) io.Writer
}

// Job is the processes of one run.
type Job struct {
	// OnAtomics is called if the program uses atomics of its own on window memory.
	OnAtomics func()

	processes []*process
	away      []*process // computing for long
	shared    *os.File
	size      int    // of that
	boxes     []byte // the parcel, and then the mailboxes
	parcel    *parcel
	cache     cache
	spins     int
	served    int
	symbols   symbols
	pipes     []*pipe
	closing   sync.Once
}

func roundUp(size int) int { return (size/os.Getpagesize() + 1) * os.Getpagesize() }

// Launch starts the processes, and fills in the parts of a world's configuration that are about them.
func (e *Executable) Launch(args []string, cfg *mpi.Config, streams Streams) (j *Job, err error) {
	if cfg.Ranks > MaxRanks {
		return nil, fmt.Errorf("limit: %d ranks pass the limit of %d for a compiled program", cfg.Ranks, MaxRanks)
	}
	first, boxSize := roundUp(int(unsafe.Sizeof(parcel{}))), roundUp(int(unsafe.Sizeof(mailbox{})))
	j = &Job{size: first + cfg.Ranks*boxSize, symbols: newSymbols()}
	if cfg.Ranks <= 2*runtime.NumCPU() {
		j.spins = 200
	}
	if j.shared, err = sharedFile(); err == nil {
		err = j.shared.Truncate(int64(j.size))
	}
	if err == nil {
		j.boxes, err = mapShared(j.shared, 0, j.size)
	}
	for rank := 0; rank < cfg.Ranks && err == nil; rank++ {
		err = j.start(e, args, rank, first+rank*boxSize, streams)
	}
	if err != nil {
		j.Close()
		return nil, fmt.Errorf("cannot start %s: %w", e.name, err)
	}
	j.parcel = (*parcel)(unsafe.Pointer(&j.boxes[0]))
	started := time.Now()
	cfg.ExplicitInit, cfg.Outside = true, j.await
	cfg.Space = func(rank int) mem.Space { return j.processes[rank] }
	cfg.Clock = func() float64 { return time.Since(started).Seconds() }
	return j, nil
}

func prepend(variable, value string) string {
	return variable + "=" + strings.TrimSuffix(value+":"+os.Getenv(variable), ":")
}

func (j *Job) start(e *Executable, args []string, rank, offset int, streams Streams) error {
	ours, theirs, err := newBell()
	if err != nil {
		return err
	}
	defer theirs.Close()
	p := newProcess(j, (*mailbox)(unsafe.Pointer(&j.boxes[offset])), ours)
	p.box.spins.Store(uint32(j.spins))
	// A program's own RPATH beats the library path, but not a preload.
	preload := filepath.Join(e.library, mpich.soname)
	if strings.ContainsAny(preload, " :") {
		preload = "/proc/" + fmt.Sprint(os.Getpid()) + "/fd/" + fmt.Sprint(j.keepOpen(preload))
	}
	p.cmd = &exec.Cmd{
		Path: e.path, Args: append([]string{e.name}, args...), Stdout: streams.Out, Stderr: streams.Err,
		ExtraFiles: []*os.File{theirs, j.shared}, SysProcAttr: dieWithParent(streams.PerRank != nil), WaitDelay: time.Second,
		Env: append(os.Environ(), fmt.Sprint("MPISH_CHANNEL=3,4,", offset), fmt.Sprint("PMI_RANK=", rank), prepend("LD_PRELOAD", preload)),
	}
	if rank == 0 && streams.In != nil {
		p.cmd.Stdin = streams.In
	}
	if streams.PerRank != nil {
		out, err := j.newPipe(streams.PerRank(rank))
		if err != nil {
			return err
		}
		defer out.Close()
		p.cmd.Stdout, p.cmd.Stderr = out, out
	}
	if err := p.cmd.Start(); err != nil {
		ours.close()
		return err
	}
	j.processes = append(j.processes, p)
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		close(p.ended)
	}()
	return nil
}

// keepOpen opens a file for as long as the job lasts, and returns its descriptor.
func (j *Job) keepOpen(path string) uintptr {
	f, _ := os.Open(path) // if not, the ranks will say that they cannot load it
	j.pipes = append(j.pipes, &pipe{from: f})
	return f.Fd()
}

// pipe carries a rank's output to a writer, and can say when all has arrived.
type pipe struct {
	from *os.File
	to   io.Writer
	busy sync.Mutex
}

func (j *Job) newPipe(to io.Writer) (*os.File, error) {
	from, end, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{from: from, to: to}
	j.pipes = append(j.pipes, p)
	go func() {
		// The pipe is emptied under the lock, and only waited for outside it.
		conn, _ := from.SyscallConn()
		for ended := false; !ended; time.Sleep(5 * time.Millisecond) {
			ended = conn.Control(func(uintptr) {}) != nil
			p.drain()
		}
	}()
	return end, nil
}

func (p *pipe) drain() {
	p.busy.Lock()
	defer p.busy.Unlock()
	if p.to != nil {
		_, _ = io.CopyN(p.to, p.from, int64(unread(p.from))) // the writer is in memory
	}
}

// Drain passes on all that the ranks have written so far.
func (j *Job) Drain() {
	for _, p := range j.pipes {
		p.drain()
	}
}

// Pid returns a rank's process id.
func (j *Job) Pid(rank int) int { return j.processes[rank].pid() }

// Source returns the lines of a source file that a site names.
func (j *Job) Source(file string) []string { return j.symbols.source(file) }

// await implements mpi.Config.Outside.
func (j *Job) await(timeout time.Duration) (woke, waiting bool) {
	for deadline := time.Now().Add(timeout); ; {
		for _, p := range j.processes {
			if p.rank != nil && !p.mourned && p.hasEnded() && !slices.Contains(j.away, p) {
				p.mourn() // it died inside a call
			}
		}
		var bells []bell
		var listeners []*process
		for _, p := range j.away {
			if (p.hasSpoken() || p.hasEnded()) && !p.rank.Held() {
				woke = true
				p.rank.Wake()
			} else if !p.rank.Held() {
				if waiting = true; !p.hungUp {
					bells, listeners = append(bells, p.bell), append(listeners, p)
				}
			}
		}
		if woke || !waiting || !time.Now().Before(deadline) {
			return woke, waiting
		}
		if len(bells) == 0 {
			select {
			case <-j.away[0].ended:
			case <-time.After(time.Millisecond):
			}
			continue
		}
		for i, closed := range listen(bells, min(timeout, 5*time.Millisecond)) {
			listeners[i].hungUp = closed
		}
	}
}

func without(list []*process, p *process) []*process {
	return slices.DeleteFunc(list, func(other *process) bool { return other == p })
}

// Close ends the processes. Those that are waiting for an answer get a moment to flush their output.
func (j *Job) Close() {
	j.closing.Do(func() {
		for _, p := range j.processes {
			if p.bell.close(); !p.hasSpoken() {
				_ = p.cmd.Process.Kill() // it may have ended
			}
		}
		grace := time.Now().Add(200 * time.Millisecond)
		for _, p := range j.processes {
			select {
			case <-p.ended:
			case <-time.After(time.Until(grace)):
				_ = p.cmd.Process.Kill()
				<-p.ended
			}
		}
		for _, p := range j.pipes {
			_ = p.from.Close()
		}
		if j.boxes != nil {
			discard(j.boxes)
		}
		_ = j.shared.Close()
	})
}

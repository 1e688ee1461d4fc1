package native

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/libmpi"
)

// MaxRanks limits the processes of one job.
const MaxRanks = 512

// Job is the processes of one run.
type Job struct {
	// OnAtomics is called if the program uses atomics of its own on window memory.
	OnAtomics func()

	*Executable
	processes   []*process
	away        []*process // computing for long
	door        *door
	shared      *os.File
	size        int    // of that
	boxes       []byte // the parcel, and then the mailboxes
	parcel      *libmpi.Parcel
	lockedOut   bool // the kernel refuses to reach into the processes
	cache       cache
	spins, calm int
	served      int
	preload     *os.File // the library, if its path cannot be listed in LD_PRELOAD
	output
	closing sync.Once
}

func roundUp(size int) int { return (size/os.Getpagesize() + 1) * os.Getpagesize() }

// Launch starts the processes, and fills in the parts of a world's configuration that are about them.
func (e *Executable) Launch(args []string, cfg *mpi.Config, streams Streams) (*Job, error) {
	if cfg.Ranks > MaxRanks {
		return nil, fmt.Errorf("limit: %d ranks pass the limit of %d for a compiled program", cfg.Ranks, MaxRanks)
	}
	j := &Job{Executable: e}
	if cfg.Ranks <= 2*runtime.NumCPU() {
		j.spins = 200
	}
	if err := j.launch(args, cfg.Ranks, streams); err != nil {
		j.Close()
		return nil, fmt.Errorf("cannot start %s: %w", e.name, err)
	}
	cfg.ExplicitInit, cfg.Outside, cfg.Collides = true, j.await, j.collides
	cfg.Space = func(rank int) mem.Space { return j.processes[rank] }
	return j, nil
}

func (j *Job) launch(args []string, ranks int, streams Streams) (err error) {
	first, boxSize := roundUp(int(unsafe.Sizeof(libmpi.Parcel{}))), roundUp(int(unsafe.Sizeof(libmpi.Mailbox{})))
	j.size = first + ranks*boxSize
	if j.shared, err = sharedFile(); err != nil {
		return err
	}
	if err := j.shared.Truncate(int64(j.size)); err != nil {
		return err
	}
	if j.boxes, err = mapShared(j.shared, 0, j.size); err != nil {
		return err
	}
	j.parcel = (*libmpi.Parcel)(unsafe.Pointer(&j.boxes[0]))
	if j.door, err = openDoor(ranks, j.shared); err != nil {
		return err
	}
	preload, err := j.preloadPath()
	if err != nil {
		return err
	}
	defer j.closeEnds()
	environment, epoch := append(os.Environ(), prepend("LD_PRELOAD", preload)), monotonicTime()
	for rank := range ranks {
		offset := first + rank*boxSize
		cmd := &exec.Cmd{Path: j.path, Args: append([]string{j.name}, args...)}
		cmd.SysProcAttr = dieWithParent(streams.PerRank != nil)
		cmd.Env = append(slices.Clip(environment), fmt.Sprint("PMI_RANK=", rank),
			fmt.Sprintf("MPISH_CHANNEL=%s %d %d %d", j.door.name, rank, offset, epoch))
		if err := j.connect(cmd, rank, streams); err != nil {
			return err
		}
		if err := j.start(cmd, rank, (*libmpi.Mailbox)(unsafe.Pointer(&j.boxes[offset]))); err != nil {
			return err
		}
	}
	return nil
}

// preloadPath returns the library's path for LD_PRELOAD, which beats a program's own RPATH.
func (j *Job) preloadPath() (path string, err error) {
	if !strings.ContainsAny(j.library.Path(), " :") {
		return j.library.Path(), nil
	}
	j.preload, err = os.Open(j.library.Path())
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), j.preload.Fd()), err
}

func prepend(variable, value string) string {
	return variable + "=" + strings.TrimSuffix(value+":"+os.Getenv(variable), ":")
}

func (j *Job) start(cmd *exec.Cmd, rank int, box *libmpi.Mailbox) error {
	ours, theirs, err := newBell()
	if err != nil {
		return err
	}
	j.door.hold(rank, theirs)
	box.Spins.Store(uint32(j.spins))
	if err := children.start(cmd); err != nil {
		ours.close()
		return err
	}
	p := newProcess(j, cmd, box, ours)
	j.processes = append(j.processes, p)
	go func() {
		children.wait(cmd)
		close(p.ended)
		j.door.drop(rank)
	}()
	return nil
}

// await implements mpi.Config.Outside.
func (j *Job) await(timeout time.Duration) (woke, waiting bool) {
	for deadline := time.Now().Add(timeout); ; {
		for _, p := range j.processes {
			if p.rank != nil && !p.over && p.hasEnded() && !slices.Contains(j.away, p) {
				p.reportEnd() // it died inside a call
			}
		}
		var bells []bell
		var listeners []*process
		for _, p := range j.away {
			switch {
			case p.rank.Held():
			case p.hasSpoken() || p.hasEnded():
				woke = true
				p.rank.Wake()
			case p.hungUp:
				waiting = true
			default:
				waiting = true
				bells, listeners = append(bells, p.bell), append(listeners, p)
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

// collides implements mpi.Config.Collides. A thread may still be on its way to its call, so it gets a moment.
func (j *Job) collides(ranks []int) int {
	const moment = time.Second
	threaded := slices.DeleteFunc(slices.Clone(ranks), func(rank int) bool { return !j.processes[rank].hasThreads() })
	for end := time.Now().Add(moment); len(threaded) > 0 && time.Now().Before(end); time.Sleep(time.Millisecond) {
		for _, rank := range threaded {
			if j.processes[rank].box.Callers.Load() > 0 {
				return rank
			}
		}
	}
	return -1
}

// Status returns the exit status of the first rank that has ended with one other than 0, and that rank.
func (j *Job) Status() (status, rank int) {
	for rank, p := range j.processes {
		if p.status != 0 {
			return p.status, rank
		}
	}
	return 0, 0
}

// Close ends the processes, and all that they have started. Those that wait for an answer may flush their output.
func (j *Job) Close() {
	j.closing.Do(func() {
		for _, p := range j.processes {
			p.bell.close()
			if !p.hasSpoken() {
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
		children.killOrphans()
		j.output.close()
		if j.door != nil {
			j.door.close()
		}
		if j.boxes != nil {
			discard(j.boxes)
		}
		_ = errors.Join(j.shared.Close(), j.preload.Close()) // either may never have been opened
	})
}

package native

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/record"
	"github.com/mpish/mpish/core/replay"
)

// MaxRanks limits the processes of one job.
const MaxRanks = 512

// job is the processes of one run. It implements replay.Source.
type job struct {
	*Executable
	debugging   bool
	processes   []*process
	door        *door
	shared      *os.File
	size        int    // of that
	boxes       []byte // the parcel, and then the mailboxes
	parcel      *libmpi.Parcel
	segments    map[int]*segment
	lockedOut   bool // the kernel refuses to reach into the processes
	cache       cache
	spins, calm int
	listed      []*os.File // the libraries whose paths cannot be put in a list
	ranks       int
	output
	closing sync.Once
}

func roundUp(size int) int { return (size/os.Getpagesize() + 1) * os.Getpagesize() }

// Start implements debug.Program.
func (e *Executable) Start(s debug.Setup) (debug.Target, error) {
	if s.Ranks > MaxRanks {
		return nil, fmt.Errorf("limit: %d ranks pass the limit of %d for a compiled program", s.Ranks, MaxRanks)
	}
	j := &job{Executable: e, debugging: s.Debug, ranks: s.Ranks, segments: map[int]*segment{}}
	if s.Ranks <= 2*runtime.NumCPU() {
		j.spins = 200
	}
	if err := j.launch(s); err != nil {
		j.Close()
		return nil, fmt.Errorf("cannot start %s: %w", e.argv[0], err)
	}
	if e.recording.Dir == "" {
		return target{replay.Live(j, symbols{j}, s), j, nil}, nil
	}
	tap, err := record.NewTap(j, s.Ranks, e.recording.Dir, e.recording.Force)
	if err != nil {
		j.Close()
		return nil, err
	}
	return target{replay.Live(tap, symbols{j}, s), j, tap}, nil
}

// target adds what only running processes need.
type target struct {
	*replay.Target
	job *job
	tap *record.Tap // or nil
}

func (t target) Close() { t.job.Close() }

// Save completes the recording, if there is one.
func (t target) Save() error {
	if t.tap == nil {
		return nil
	}
	return t.tap.Close()
}

func (t target) Running() (stopped func()) {
	t.job.cache.empty() // the user may have changed memory with gdb
	return func() {
		for _, p := range t.job.processes {
			p.flush()
		}
		t.job.passOn()
	}
}

func (j *job) Process(rank int) replay.Process { return j.processes[rank] }

func (j *job) launch(s debug.Setup) (err error) {
	ranks := s.Ranks
	first, boxSize := roundUp(int(unsafe.Sizeof(libmpi.Parcel{}))), roundUp(int(unsafe.Sizeof(libmpi.Mailbox{})))
	j.size = first + ranks*boxSize
	j.shared, err = sharedFile()
	if err != nil {
		return err
	}
	if err := j.shared.Truncate(int64(j.size)); err != nil {
		return err
	}
	j.boxes, err = mapShared(j.shared, 0, j.size)
	if err != nil {
		return err
	}
	j.parcel = (*libmpi.Parcel)(unsafe.Pointer(&j.boxes[0]))
	j.door, err = openDoor(ranks, j.shared)
	if err != nil {
		return err
	}
	library, libraryErr := j.listable(j.library.Path())
	audit, err := j.listable(j.library.Audit())
	if err := errors.Join(libraryErr, err); err != nil {
		return err
	}
	defer j.closeEnds()
	epoch := monotonicTime()
	for rank := range ranks {
		offset, program := first+rank*boxSize, j.programOf(rank)
		cmd := &exec.Cmd{Path: program.path, Args: slices.Concat(program.interpreter, program.argv), Dir: program.dir}
		cmd.SysProcAttr = dieWithParent(s.Debug)
		channel := fmt.Sprintf("MPISH_CHANNEL=%s %d %d %d %d", j.door.name, rank, offset, epoch,
			replay.Flag(program.hasLines))
		cmd.Env = slices.Concat(os.Environ(), j.allEnv, program.env, rankVariables(rank, ranks))
		cmd.Env = append(withLoader(cmd.Env, library, audit), channel)
		if err := j.connect(cmd, rank, s); err != nil {
			return err
		}
		if err := j.start(cmd, rank, (*libmpi.Mailbox)(unsafe.Pointer(&j.boxes[offset]))); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) start(cmd *exec.Cmd, rank int, box *libmpi.Mailbox) error {
	ours, theirs, err := newBell()
	if err != nil {
		return err
	}
	j.door.hold(rank, theirs)
	box.Spins.Store(uint32(j.spins))
	box.Debugging = replay.Flag(j.debugging)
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

// Close ends the processes, and all that they have started. Those that wait for an answer may flush their output.
func (j *job) Close() {
	j.closing.Do(func() {
		for _, p := range j.processes {
			p.bell.close()
			_ = p.traps.memory.Close() // it may never have been opened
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
		j.closePipes()
		if j.door != nil {
			j.door.close()
		}
		if j.boxes != nil {
			discard(j.boxes)
		}
		for _, f := range append(j.listed, j.shared) {
			_ = f.Close() // it may never have been opened
		}
	})
}

package native

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// family is the ranks of all jobs. This process adopts what they leave behind, so that nothing outlives it.
type family struct {
	mu    sync.Mutex
	ranks map[int]bool // by process id
}

var children family

func (f *family) start(cmd *exec.Cmd) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ranks == nil {
		f.ranks = map[int]bool{}
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // if that is refused, orphans go to init
	}
	err := cmd.Start()
	if err == nil {
		f.ranks[cmd.Process.Pid] = true
	}
	return err
}

func (f *family) wait(cmd *exec.Cmd) {
	_ = cmd.Wait() // ProcessState has the outcome
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.ranks, cmd.Process.Pid)
}

// kill ends a process that a rank has made for mpish.
func (f *family) kill(pid int) {
	if unix.Kill(pid, unix.SIGKILL) == nil {
		_, _ = unix.Wait4(pid, nil, 0, nil) // under a wrapper, it is the wrapper's child
	}
}

func interrupt(pid int) { _ = unix.Kill(pid, unix.SIGINT) }

// killOrphans kills the adopted children, and then theirs.
func (f *family) killOrphans() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for more := f.ranks != nil; more; {
		more = false
		for _, pid := range ownChildren() {
			if !f.ranks[pid] && isOfARank(pid) && unix.Kill(pid, unix.SIGKILL) == nil {
				_, _ = unix.Wait4(pid, nil, 0, nil)
				more = true
			}
		}
	}
}

// isOfARank tells an orphan from a child that this process had before it became mpish, such as a shell's `>(tee log)`.
func isOfARank(pid int) bool { return !slices.Contains(inherited, pid) }

var inherited = ownChildren()

func ownChildren() (pids []int) {
	if unix.Waitid(unix.P_ALL, 0, nil, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) != nil {
		return nil // there are none
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && statField(pid, statParent) == os.Getpid() {
			pids = append(pids, pid)
		}
	}
	return pids
}

// The fields of /proc/PID/stat, counted from the one after the name.
const (
	statParent  = 1
	statFaults  = 7
	statUser    = 11
	statSystem  = 12
	statThreads = 17
)

// statField returns 0 if the process has gone.
func statField(pid, field int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if field >= len(fields) {
		return 0
	}
	n, _ := strconv.Atoi(string(fields[field]))
	return n
}

func countThreads(pid int) int { return statField(pid, statThreads) }

// KillAll ends the ranks of all jobs and what they have started, for a process that is about to exit.
func KillAll() {
	children.mu.Lock()
	clear(children.ranks)
	children.mu.Unlock()
	children.killOrphans()
}

func usageOf(pid int) usage {
	return usage{user: statField(pid, statUser), system: statField(pid, statSystem), faults: statField(pid, statFaults)}
}

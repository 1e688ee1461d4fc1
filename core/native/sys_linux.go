package native

import (
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/mem"
)

func dieWithParent(ownGroup bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: ownGroup}
}

// sharedFile makes a file that has no name, so only those who inherit it can reach it.
func sharedFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("mpish", unix.MFD_CLOEXEC)
	return os.NewFile(uintptr(fd), "mpish"), err
}

func mapShared(f *os.File, offset, size int) ([]byte, error) {
	return unix.Mmap(int(f.Fd()), int64(offset), size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

// discard unmaps shared memory, and gives it back to the system.
func discard(data []byte) {
	_ = unix.Madvise(data, unix.MADV_REMOVE) // closing the file would, later
	_ = unix.Munmap(data)
}

// bell is one end of a socket pair, by which two processes wake each other and notice each other's end.
type bell int

func newBell() (ours bell, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return bell(fds[0]), os.NewFile(uintptr(fds[1]), "bell"), err
}

// a dead peer is noticed by listen
func (b bell) ring() { _ = unix.Send(int(b), []byte{0}, unix.MSG_NOSIGNAL|unix.MSG_DONTWAIT) }

func (b bell) close() { _ = unix.Close(int(b)) }

// listen waits until one of the bells rings or closes, or another descriptor can be read unless that is -1.
func listen(bells []bell, other int, timeout time.Duration) (closed []bool) {
	fds := make([]unix.PollFd, len(bells)+1)
	fds[len(bells)] = unix.PollFd{Fd: int32(other), Events: unix.POLLIN}
	for i, b := range bells {
		fds[i] = unix.PollFd{Fd: int32(b), Events: unix.POLLIN}
	}
	_, _ = unix.Poll(fds, int(timeout.Milliseconds())) // interrupted is the same as timed out
	closed = make([]bool, len(bells))
	for i, fd := range fds[:len(bells)] {
		if fd.Revents != 0 {
			var rings [64]byte
			n, err := unix.Read(int(fd.Fd), rings[:])
			closed[i] = n == 0 || err != nil && !errors.Is(err, unix.EINTR)
		}
	}
	return closed
}

func yieldProcessor() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// The operations of futex(2).
const (
	futexWait = 0
	futexWake = 1
)

func wake(word *atomic.Uint32) {
	_, _, _ = unix.Syscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, 1)
}

// sleepWhile waits for a wake, but not for long, if a word still has a value.
func sleepWhile(word *atomic.Uint32, value uint32) {
	timeout := unix.NsecToTimespec(int64(5 * time.Millisecond))
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(value),
		uintptr(unsafe.Pointer(&timeout)), 0, 0)
}

// monotonicTime reads the clock of MPI_Wtime, in nanoseconds.
func monotonicTime() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // Linux always has it
	return now.Nano()
}

// endedByOthers reports whether a process was killed by a signal that a terminal or a timeout sends to all.
func endedByOthers(state *os.ProcessState) bool {
	status, _ := state.Sys().(syscall.WaitStatus)
	return slices.Contains([]syscall.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP}, status.Signal())
}

// copyRemote reads or writes runs of another process's memory.
func copyRemote(pid int, runs []datatype.Run, data []byte, write bool) error {
	remote := make([]unix.RemoteIovec, 0, len(runs))
	for _, run := range runs {
		remote = append(remote, unix.RemoteIovec{Base: uintptr(run.Offset), Len: run.Length})
	}
	move := unix.ProcessVMReadv
	if write {
		move = unix.ProcessVMWritev
	}
	for len(data) > 0 { // one system call moves at most 2 GiB, and 1,024 runs
		local := unix.Iovec{Base: &data[0]}
		local.SetLen(len(data))
		n, err := move(pid, []unix.Iovec{local}, remote[:min(len(remote), 1024)], 0)
		switch {
		case errors.Is(err, unix.EFAULT) || err == nil && n == 0:
			return mem.ErrFault
		case errors.Is(err, unix.EPERM) || errors.Is(err, unix.EACCES) || errors.Is(err, unix.ENOSYS):
			return errLockedOut
		case errors.Is(err, unix.ESRCH):
			return errGone
		case err != nil:
			return err
		}
		for data = data[n:]; len(remote) > 0 && n >= remote[0].Len; remote = remote[1:] {
			n -= remote[0].Len
		}
		if n > 0 {
			remote[0] = unix.RemoteIovec{Base: remote[0].Base + uintptr(n), Len: remote[0].Len - n}
		}
	}
	return nil
}

// unread counts the bytes that are waiting in a pipe.
func unread(f *os.File) (n int) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { n, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return n
}

// awaitInput waits until a pipe has bytes. It reports false if no more will come.
func awaitInput(f *os.File) (some bool) {
	conn, err := f.SyscallConn()
	if err != nil {
		return false
	}
	_ = conn.Read(func(fd uintptr) bool {
		fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		for {
			if _, err := unix.Poll(fds, 0); !errors.Is(err, unix.EINTR) {
				break
			}
		}
		some = fds[0].Revents&unix.POLLIN != 0
		return fds[0].Revents != 0
	})
	return some
}

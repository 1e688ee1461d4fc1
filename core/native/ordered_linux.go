package native

import (
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// orderedOutput passes on what each rank prints in that rank's turn, so that the order does not depend on the clock.
// A nil one does nothing.
type orderedOutput struct {
	to     io.Writer
	poller int
	pipes  []int // by rank
	events [MaxRanks]unix.EpollEvent
	held   [][]byte // likewise
}

// maxHeld is the most that waits for a rank's turn. Past it, the rank may be printing without end.
const maxHeld = 1 << 20

func newOrderedOutput(to io.Writer) (*orderedOutput, error) {
	poller, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &orderedOutput{to: to, poller: poller}, nil
}

// add returns the end of the next rank's pipe.
func (o *orderedOutput) add() (*os.File, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, err
	}
	readable := &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(len(o.pipes))}
	o.pipes, o.held = append(o.pipes, ends[0]), append(o.held, nil)
	return os.NewFile(uintptr(ends[1]), "output"), unix.EpollCtl(o.poller, unix.EPOLL_CTL_ADD, ends[0], readable)
}

// ready returns a descriptor that can be read when any rank has printed.
func (o *orderedOutput) ready() int {
	if o == nil {
		return -1
	}
	return o.poller
}

// collect reads the pipes that have anything. It comes with every call, so it bypasses Go's scheduler.
func (o *orderedOutput) collect() {
	n, _, failure := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(o.poller), uintptr(unsafe.Pointer(&o.events)),
		uintptr(len(o.pipes)), 0, 0, 0)
	if failure != 0 {
		return
	}
	for _, e := range o.events[:n] {
		o.read(int(e.Fd))
	}
}

func (o *orderedOutput) read(rank int) {
	size, _ := unix.IoctlGetInt(o.pipes[rank], unix.TIOCINQ)
	if size == 0 { // it has been closed
		_ = unix.EpollCtl(o.poller, unix.EPOLL_CTL_DEL, o.pipes[rank], nil)
		return
	}
	data := make([]byte, size)
	n, _ := unix.Read(o.pipes[rank], data)
	o.held[rank] = append(o.held[rank], data[:max(0, n)]...)
	if len(o.held[rank]) > maxHeld {
		o.write(rank)
	}
}

func (o *orderedOutput) write(rank int) {
	if len(o.held[rank]) > 0 {
		_, _ = o.to.Write(o.held[rank]) // a writer that can fail keeps its own error
		o.held[rank] = nil
	}
}

func (o *orderedOutput) passOn(rank int) {
	if o != nil {
		o.collect()
		o.write(rank)
	}
}

func (o *orderedOutput) passOnAll() {
	if o == nil || len(o.pipes) == 0 {
		return
	}
	o.collect()
	for rank := range o.pipes {
		o.write(rank)
	}
}

func (o *orderedOutput) close() {
	if o == nil {
		return
	}
	o.passOnAll()
	for _, fd := range append(o.pipes, o.poller) {
		_ = unix.Close(fd)
	}
}

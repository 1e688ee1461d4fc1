package native

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// door hands each rank its descriptors, once, through a socket in the abstract namespace. c/connect.c knocks.
type door struct {
	name     string
	listener int
	shared   *os.File
	closed   chan struct{}
	mu       sync.Mutex
	bells    []*os.File // the ranks' ends, until they are fetched
}

func openDoor(ranks int, shared *os.File) (*door, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	d := &door{name: "mpish-" + rand.Text(), listener: fd, shared: shared}
	d.closed, d.bells = make(chan struct{}), make([]*os.File, ranks)
	if err := errors.Join(unix.Bind(fd, &unix.SockaddrUnix{Name: "@" + d.name}),
		unix.Listen(fd, MaxRanks)); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	go d.admit()
	return d, nil
}

// admit blocks a thread, since Go's poller can take milliseconds to notice a visitor.
func (d *door) admit() {
	defer close(d.closed)
	for {
		fd, _, err := unix.Accept4(d.listener, unix.SOCK_CLOEXEC)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return
		}
		d.serve(fd)
	}
}

func (d *door) serve(fd int) {
	visitor := os.NewFile(uintptr(fd), "rank")
	defer visitor.Close()
	// Any user can reach the socket, but only our own is served.
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || int(peer.Uid) != os.Geteuid() {
		return
	}
	var rank uint32
	if binary.Read(visitor, little, &rank) != nil || int(rank) >= len(d.bells) {
		return
	}
	if bell := d.take(int(rank)); bell != nil {
		rights := unix.UnixRights(int(bell.Fd()), int(d.shared.Fd()))
		_ = unix.Sendmsg(fd, []byte{0}, rights, nil, unix.MSG_NOSIGNAL) // the rank says if it gets nothing
		_ = bell.Close()
	}
}

func (d *door) hold(rank int, bell *os.File) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.bells[rank] = bell
}

func (d *door) take(rank int) (bell *os.File) {
	d.mu.Lock()
	defer d.mu.Unlock()
	bell, d.bells[rank] = d.bells[rank], nil
	return bell
}

// drop hangs up for a rank that has ended without coming.
func (d *door) drop(rank int) { _ = d.take(rank).Close() }

func (d *door) close() {
	_ = unix.Shutdown(d.listener, unix.SHUT_RDWR)
	<-d.closed
	_ = unix.Close(d.listener)
	for rank := range d.bells {
		d.drop(rank)
	}
}

//go:build !linux

package native

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mpish/mpish/core/datatype"
)

// No library can be built here, so nothing in this file is called but KillAll.

// KillAll has nothing to end.
func KillAll() {}

type (
	bell   int
	door   struct{ name string }
	family struct{}
)

var children family

func dieWithParent(bool) *syscall.SysProcAttr            { return nil }
func sharedFile() (*os.File, error)                      { return nil, errors.ErrUnsupported }
func mapShared(*os.File, int, int) ([]byte, error)       { return nil, errors.ErrUnsupported }
func discard([]byte)                                     {}
func newBell() (bell, *os.File, error)                   { return 0, nil, errors.ErrUnsupported }
func (bell) ring()                                       {}
func (bell) close()                                      {}
func listen([]bell, int, time.Duration) []bool           { return nil }
func yieldProcessor()                                    {}
func wake(*atomic.Uint32)                                {}
func sleepWhile(*atomic.Uint32, uint32)                  {}
func monotonicTime() int64                               { return 0 }
func endedByOthers(*os.ProcessState) bool                { return false }
func copyRemote(int, []datatype.Run, []byte, bool) error { return errors.ErrUnsupported }
func unread(*os.File) int                                { return 0 }
func awaitInput(*os.File) bool                           { return false }
func countThreads(int) int                               { return 0 }
func openDoor(int, *os.File) (*door, error)              { return nil, errors.ErrUnsupported }
func (*door) hold(int, *os.File)                         {}
func (*door) drop(int)                                   {}
func (*door) close()                                     {}
func (family) start(*exec.Cmd) error                     { return errors.ErrUnsupported }
func (family) wait(*exec.Cmd)                            {}
func (family) killOrphans()                              {}

func (family) kill(int) {}
func interrupt(int)     {}

func usageOf(int) usage { return usage{} }

type orderedOutput struct{}

func newOrderedOutput(io.Writer) (*orderedOutput, error) { return nil, errors.ErrUnsupported }
func (*orderedOutput) add() (*os.File, error)            { return nil, errors.ErrUnsupported }
func (*orderedOutput) ready() int                        { return -1 }
func (*orderedOutput) passOn(int)                        {}
func (*orderedOutput) passOnAll()                        {}
func (*orderedOutput) close()                            {}

// Run is `mpish record`.
func (Recording) Run([]string) (int, error) { return 0, errors.New("recording needs Linux") }

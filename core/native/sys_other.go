//go:build !linux

package native

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/mpish/mpish/core/datatype"
)

// Nothing gets past errNotLinux, so the rest of this file is never called.
var errNotLinux = errors.New("compiled programs need Linux; on this system mpish runs scripts")

type bell int

func lockDir(string) (func(), error)                     { return nil, errNotLinux }
func dieWithParent(bool) *syscall.SysProcAttr            { return nil }
func sharedFile() (*os.File, error)                      { return nil, errNotLinux }
func mapShared(*os.File, int, int) ([]byte, error)       { return nil, errNotLinux }
func discard([]byte)                                     {}
func newBell() (bell, *os.File, error)                   { return 0, nil, errNotLinux }
func (bell) ring()                                       {}
func (bell) close()                                      {}
func listen([]bell, time.Duration) []bool                { return nil }
func yieldProcessor()                                    {}
func copyRemote(int, []datatype.Run, []byte, bool) error { return errNotLinux }
func unread(*os.File) int                                { return 0 }

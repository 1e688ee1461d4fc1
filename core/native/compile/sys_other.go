//go:build !linux

package compile

import (
	"errors"
	"syscall"
)

// Nothing gets past errNotLinux, so the rest of this file is never called.
var errNotLinux = errors.New("compiled programs need Linux; on this system mpish runs scripts")

func lockDir(string) (func(), error)      { return nil, errNotLinux }
func dieWithParent() *syscall.SysProcAttr { return nil }

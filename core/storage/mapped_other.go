//go:build !linux

package storage

// writeMapped has no use where no compiled program runs.
func (f realFile) writeMapped([]byte, batch) bool { return false }

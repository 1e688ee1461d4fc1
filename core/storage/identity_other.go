//go:build !linux

package storage

// Identity has no use where no compiled program runs.
func (f realFile) Identity() Identity { return Identity{} }

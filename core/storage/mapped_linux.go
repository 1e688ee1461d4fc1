package storage

import (
	"os"
	"runtime/debug"
	"syscall"
)

// writeMapped stores a batch through a mapping of its span, and reports whether that has worked.
// If not, as on a full disk, plain writes will name the cause.
func (f realFile) writeMapped(data []byte, b batch) (done bool) {
	if f.writeAt(data[b.size-1:b.size], b.hi-1) != nil { // so that the file is long enough
		return false
	}
	start := b.lo - b.lo%os.Getpagesize()
	span, err := syscall.Mmap(int(f.Fd()), int64(start), b.hi-start, syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return false
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		done = recover() == nil
		_ = syscall.Munmap(span) // it is mapped
	}()
	for _, run := range b.runs {
		data = data[copy(span[run.Offset-start:], data[:run.Length]):]
	}
	return true
}

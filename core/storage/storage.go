// Package storage is the files behind MPI-IO, and the views through which ranks see them.
package storage

import (
	"io/fs"
	"iter"
	"os"
	"syscall"

	"github.com/mpish/mpish/core/datatype"
)

// Disk has files by name. Its errors are those of package os.
type Disk interface {
	// Open takes the flags of os.OpenFile.
	Open(name string, flags int) (File, error)
	Remove(name string) error
}

// File is one that is open.
type File interface {
	// ReadAt reads less only at the end of the file.
	ReadAt(into []byte, offset int) (n int, err error)
	// Write spreads data over some runs.
	Write(data []byte, runs iter.Seq[datatype.Run]) error
	Size() (int, error)
	Truncate(size int) error
	Identity() Identity
	Close() error
}

// Identity tells the files that are open apart, whatever their names. It is zero if that cannot be done.
type Identity struct {
	Device, Inode int
	Special       bool // as /dev/null is, so its offsets hold no data
}

// MaxMemory is the most bytes that the files of a Memory have together.
const MaxMemory = 1 << 28

// Memory is a Disk that lives in this process, and starts empty.
type Memory struct {
	files map[string]*memoryFile
	used  int
	made  int
}

type memoryFile struct {
	disk  *Memory
	data  []byte
	inode int
}

// Open implements Disk.
func (m *Memory) Open(name string, flags int) (File, error) {
	switch f := m.files[name]; {
	case f != nil && flags&os.O_EXCL != 0:
		return nil, fs.ErrExist
	case f != nil:
		return f, nil
	case flags&os.O_CREATE == 0:
		return nil, fs.ErrNotExist
	}
	if m.files == nil {
		m.files = map[string]*memoryFile{}
	}
	m.made++
	m.files[name] = &memoryFile{disk: m, inode: m.made}
	return m.files[name], nil
}

// Remove implements Disk.
func (m *Memory) Remove(name string) error {
	f := m.files[name]
	if f == nil {
		return fs.ErrNotExist
	}
	delete(m.files, name)
	m.used -= len(f.data)
	return nil
}

func (f *memoryFile) Size() (int, error) { return len(f.data), nil }
func (f *memoryFile) Identity() Identity { return Identity{Inode: f.inode} }
func (f *memoryFile) Close() error       { return nil }

func (f *memoryFile) ReadAt(into []byte, offset int) (int, error) {
	return copy(into, f.data[min(offset, len(f.data)):]), nil
}

func (f *memoryFile) Write(data []byte, runs iter.Seq[datatype.Run]) error {
	return writeEach(data, runs, f.writeAt)
}

func (f *memoryFile) writeAt(from []byte, offset int) error {
	if err := f.Truncate(max(len(f.data), offset+len(from))); err != nil {
		return err
	}
	copy(f.data[offset:], from)
	return nil
}

func (f *memoryFile) Truncate(size int) error {
	more := size - len(f.data)
	if more > MaxMemory-f.disk.used {
		return syscall.ENOSPC
	}
	f.disk.used += more
	f.data = append(f.data[:min(size, len(f.data))], make([]byte, max(0, more))...)
	return nil
}

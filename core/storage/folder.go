package storage

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Folder is the real Disk. Names that are not absolute start from this path.
type Folder string

type realFile struct{ *os.File }

func (f Folder) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return string(f) + "/" + name // not cleaned, since the folder may be a link
}

// Open implements Disk.
func (f Folder) Open(name string, flags int) (File, error) {
	if flags&os.O_WRONLY != 0 { // a mapping needs both
		if file, err := f.Open(name, flags&^os.O_WRONLY|os.O_RDWR); err == nil {
			return file, nil
		}
	}
	file, err := os.OpenFile(f.pathOf(name), flags, 0o666)
	return realFile{file}, err
}

// Remove implements Disk.
func (f Folder) Remove(name string) error { return os.Remove(f.pathOf(name)) }

func (f realFile) ReadAt(into []byte, offset int) (int, error) {
	n, err := f.File.ReadAt(into, int64(offset))
	if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}

func (f realFile) writeAt(from []byte, offset int) error {
	_, err := f.WriteAt(from, int64(offset))
	return err
}

func (f realFile) Size() (int, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return int(info.Size()), nil
}

func (f realFile) Truncate(size int) error { return f.File.Truncate(int64(size)) }

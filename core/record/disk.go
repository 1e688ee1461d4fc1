package record

import (
	"io/fs"
	"iter"
	"syscall"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/storage"
)

// disk has files with no contents. It fails as the running call has.
type disk struct{ *player }

var diskErrors = map[string]error{
	"MPI_ERR_NO_SUCH_FILE": fs.ErrNotExist, "MPI_ERR_FILE_EXISTS": fs.ErrExist, "MPI_ERR_ACCESS": fs.ErrPermission,
	"MPI_ERR_NO_SPACE": syscall.ENOSPC, "MPI_ERR_READ_ONLY": syscall.EROFS, "MPI_ERR_BAD_FILE": syscall.ENOTDIR,
}

func (d disk) failure() error {
	class := d.calls[d.depth-1].class
	if class == 0 {
		return nil
	}
	for name, err := range diskErrors {
		if d.Value(name) == class {
			return err
		}
	}
	return syscall.EIO
}

func (d disk) Open(string, int) (storage.File, error) { return &blankFile{}, d.failure() }
func (d disk) Remove(string) error                    { return d.failure() }

// blankFile is as long as it has been written. What was there before is unknown, so any read succeeds.
type blankFile struct{ size int }

func (f *blankFile) ReadAt(into []byte, _ int) (int, error) { return len(into), nil }
func (f *blankFile) Identity() storage.Identity             { return storage.Identity{} }
func (f *blankFile) Size() (int, error)                     { return f.size, nil }
func (f *blankFile) Close() error                           { return nil }

func (f *blankFile) Write(_ []byte, runs iter.Seq[datatype.Run]) error {
	for run := range runs {
		f.size = max(f.size, run.Offset+run.Length)
	}
	return nil
}

func (f *blankFile) Truncate(size int) error {
	f.size = size
	return nil
}

package replay

import (
	"iter"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/storage"
)

// This file records what the file system has answered, so that a replay never touches it.

// tapedDisk is a Disk on a tape. In a replay it has no live one, nor have its files.
type tapedDisk struct {
	tape *tape
	live storage.Disk
}

type tapedFile struct {
	tape *tape
	live storage.File
}

func (k *track) Disk() storage.Disk {
	if k.live == nil {
		return tapedDisk{tape: k.tape}
	}
	return tapedDisk{k.tape, k.live.Disk()}
}

// attempt does something if the run is live, and returns the error that it has or had.
func (t *tape) attempt(do func() error) (err error) {
	if t.live != nil {
		err = do()
	}
	listed(&t.answers, &t.recording.errors, &err)
	return err
}

func (d tapedDisk) Open(name string, flags int) (storage.File, error) {
	f := &tapedFile{tape: d.tape}
	return f, d.tape.attempt(func() (err error) {
		f.live, err = d.live.Open(name, flags)
		return err
	})
}

func (d tapedDisk) Remove(name string) error {
	return d.tape.attempt(func() error { return d.live.Remove(name) })
}

func (f *tapedFile) ReadAt(into []byte, offset int) (n int, err error) {
	err = f.tape.attempt(func() (err error) {
		n, err = f.live.ReadAt(into, offset)
		return err
	})
	f.tape.answers.int(&n)
	return n, err
}

func (f *tapedFile) Size() (size int, err error) {
	err = f.tape.attempt(func() (err error) {
		size, err = f.live.Size()
		return err
	})
	f.tape.answers.int(&size)
	return size, err
}

func (f *tapedFile) Write(data []byte, runs iter.Seq[datatype.Run]) error {
	return f.tape.attempt(func() error { return f.live.Write(data, runs) })
}

func (f *tapedFile) Truncate(size int) error {
	return f.tape.attempt(func() error { return f.live.Truncate(size) })
}

func (f *tapedFile) Close() error { return f.tape.attempt(func() error { return f.live.Close() }) }

func (f *tapedFile) Identity() (id storage.Identity) {
	if f.tape.live != nil {
		id = f.live.Identity()
	}
	f.tape.answers.int(&id.Device)
	f.tape.answers.int(&id.Inode)
	f.tape.answers.bool(&id.Special)
	return id
}

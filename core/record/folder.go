package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/replay"
)

// This file finds a recording's files, and checks that they are whole.

// Folder is a recording. It implements debug.Program.
type Folder struct {
	path  string
	files []file // by rank
	total int    // bytes
	done  atomic.Int64

	// What ranks have in common is kept once.
	dialects map[string]*dialect
	sites    map[event.Site]*event.Site
	routines map[replayRoutine]*replay.Routine
	sources  map[string][]string
}

type file struct {
	Header
	folder fs.FS
	path   string
}

func (f *file) open() (fs.File, error) { return f.folder.Open(filepath.Base(f.path)) }

// FileName is that of a rank's file.
func FileName(rank int) string { return strconv.Itoa(rank) + Suffix }

// Open returns the recording in a folder.
func Open(path string) (*Folder, error) { return OpenFS(path, os.DirFS(path)) }

// OpenFS is Open for any file system whose files can be read at an offset. Path is for messages.
func OpenFS(path string, folder fs.FS) (*Folder, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var all []file
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), Suffix) || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		f, err := openFile(folder, filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		all = append(all, f)
	}
	f := &Folder{
		path: path, dialects: map[string]*dialect{}, sites: map[event.Site]*event.Site{},
		routines: map[replayRoutine]*replay.Routine{}, sources: map[string][]string{},
	}
	if err := f.arrange(all); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func openFile(folder fs.FS, path string) (f file, err error) {
	f.folder, f.path = folder, path
	if info, err := fs.Stat(folder, filepath.Base(path)); err != nil || !info.Mode().IsRegular() {
		return f, cmp.Or(err, errForeign)
	}
	in, err := f.open()
	if err != nil {
		return f, err
	}
	defer in.Close()
	head := make([]byte, HeaderSize)
	n, _ := io.ReadFull(in, head) // what is too short has no header
	f.Header, err = parseHeader(head[:n])
	if err != nil {
		return f, err
	}
	var check checksum
	copied, err := io.CopyN(&check, in, int64(f.length()-HeaderSize))
	switch {
	case errors.Is(err, io.EOF):
		return f, fmt.Errorf("it is cut off after %d of its %d bytes", HeaderSize+copied, f.length())
	case err == nil && commit(f.length(), uint32(check)) != f.Commit:
		return f, damage("its checksum is wrong")
	}
	return f, err
}

type checksum uint32

func (c *checksum) Write(data []byte) (int, error) {
	*c = checksum(sum(uint32(*c), data))
	return len(data), nil
}

// arrange gives each rank its file. One in which MPI has not started counts only for want of another.
func (f *Folder) arrange(all []file) error {
	size, most := 0, 0
	for _, each := range all {
		if each.Size > 0 && size > 0 && int(each.Size) != size {
			return fmt.Errorf("it has files of two runs, with %d and %d ranks", size, each.Size)
		}
		size, most = max(size, int(each.Size)), max(most, int(each.Rank)+1)
	}
	size = cmp.Or(size, most)
	switch {
	case size == 0:
		return errors.New("it is a folder, and has no recording")
	case size > mpi.MaxRanks:
		return fmt.Errorf("limit: its ranks pass the limit of %s", event.Number(mpi.MaxRanks))
	}
	f.files = make([]file, size)
	for _, each := range all {
		switch {
		case int(each.Rank) >= size:
		case each.Size > 0 && f.files[each.Rank].Size > 0:
			return fmt.Errorf("%s and %s are both rank %d", f.files[each.Rank].path, each.path, each.Rank)
		case f.files[each.Rank].Size == 0:
			f.files[each.Rank] = each
		}
	}
	var missing event.Ranks
	for rank, each := range f.files {
		f.total += each.length()
		if each.path == "" {
			missing = append(missing, rank)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("it has no file for %s; copy the folders of all hosts together", missing.Phrase())
	}
	return nil
}

// Ranks counts them.
func (f *Folder) Ranks() int { return len(f.files) }

// Progress returns how much of the recording has been replayed, from 0 to 1. Any goroutine may ask.
func (f *Folder) Progress() float64 { return min(1, float64(f.done.Load())/float64(f.total)) }

// Caveat says what cannot be checked.
func (f *Folder) Caveat() string {
	if f.files[0].Flags&WholeHeap != 0 {
		return "this is a recording: it has no values, and no order of locks and atomics"
	}
	return "this is a recording: it has no values, and the checks of loads and stores did not run"
}

// Clear makes a folder ready for a rank's file. Unless forced, it refuses one that has that file.
func Clear(dir string, rank int, force bool) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, FileName(rank))
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	if !force {
		return fmt.Errorf("%s has a recording already; --force replaces it", dir)
	}
	return os.Remove(path)
}

// RemoveFrom removes the files of the ranks from some on, which an earlier and larger run has left.
func RemoveFrom(dir string, first int) {
	for rank := first; os.Remove(filepath.Join(dir, FileName(rank))) == nil; {
		rank++
	}
}

// Finish notes in a rank's file how its process has ended, gives up its unused room, and returns its header.
func Finish(path string, end, code int) (Header, error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return Header{}, err
	}
	defer f.Close()
	head := make([]byte, HeaderSize)
	n, _ := f.Read(head) // what is too short has no header
	h, err := parseHeader(head[:n])
	if err != nil {
		return h, err
	}
	h.End, h.Code = uint32(end), uint32(code)
	_, err = f.WriteAt(h.bytes(), 0)
	return h, errors.Join(err, f.Truncate(int64(h.length())))
}

package repl

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/mpish/mpish/viz"
)

// Console is a place to draw pictures.
type Console struct {
	Writer   io.Writer
	Terminal bool
	Colour   bool
	// Lost is why a picture was lost. Work goes on, since it may yet be saved, until GiveUp is set after many.
	Lost   error
	GiveUp *atomic.Bool

	unwritten int
	file      *os.File
	busy      time.Time // since when work has gone on
	reported  time.Time // and when that was last said
}

// PlainWidth is the width of pictures that do not go to a terminal.
const PlainWidth = 80

// NewConsole draws to a file, in colour if that is a terminal and the user has not asked for none.
func NewConsole(f *os.File) *Console {
	terminal := term.IsTerminal(int(f.Fd()))
	return &Console{
		Writer: f, file: f, Terminal: terminal, Colour: terminal && os.Getenv("NO_COLOR") == "" &&
			os.Getenv("TERM") != "dumb",
	}
}

func (c *Console) sameFile(other *Console) bool {
	mine, _ := c.file.Stat() // without a file, it is the same as none
	theirs, _ := other.file.Stat()
	return os.SameFile(mine, theirs)
}

// Width returns the columns that pictures may use.
func (c *Console) Width() int {
	if c.Terminal {
		if columns, _, err := term.GetSize(int(c.file.Fd())); err == nil && columns > 0 {
			return max(columns, 20)
		}
	}
	return PlainWidth
}

// Render returns a picture as this console shows it.
func (c *Console) Render(p viz.Picture) string {
	if c.Colour {
		return p.ANSI()
	}
	return p.String()
}

// Draw shows a picture. On a terminal, lines that are too long break at a space.
func (c *Console) Draw(p viz.Picture) {
	c.Progress("")
	if c.Terminal {
		p = p.Wrap(c.Width(), 2)
	}
	text := c.Render(p)
	if _, err := io.WriteString(c.Writer, text); err != nil {
		const perWrite, most = 1 << 10, 1 << 24
		c.Lost, c.unwritten = err, c.unwritten+perWrite+len(text)
		if c.unwritten > most && c.GiveUp != nil {
			c.GiveUp.Store(true)
		}
	}
}

// Progress keeps a line on a terminal up to date, once work has gone on for a moment. "" removes it.
func (c *Console) Progress(text string) {
	const patience, interval = 400 * time.Millisecond, 100 * time.Millisecond
	switch {
	case !c.Terminal:
	case text == "":
		if !c.reported.IsZero() {
			_, _ = io.WriteString(c.Writer, "\r\x1b[K")
		}
		c.busy, c.reported = time.Time{}, time.Time{}
	case c.busy.IsZero():
		c.busy = time.Now()
	case time.Since(c.busy) > patience && time.Since(c.reported) > interval:
		c.reported = time.Now()
		_, _ = io.WriteString(c.Writer, "\r\x1b[K"+text+"; Ctrl-C stops")
	}
}

// WriteFile replaces a file's contents all at once, so that a full disk loses nothing.
func WriteFile(path string, data []byte) (err error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, mode)
	} else if err == nil {
		mode = info.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".mpish-*")
	if err == nil {
		_, err = f.Write(data)
		err = errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
		if err == nil {
			err = os.Rename(f.Name(), path)
		}
		_ = os.Remove(f.Name()) // it is gone unless something failed
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write", Path: path, Err: cause.Err}
	}
	return err
}

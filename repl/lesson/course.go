package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/scripts"
)

// This file finds lessons, and remembers which have been finished.

// forBeginners come first in the course. The others follow by their numbers.
var forBeginners = []string{"messages", "deadlock", "nonblocking", "collectives", "halo"}

// Builtin lists the course, in the order to take it. A lesson's name is its file's, without the number.
func Builtin() (all []*Lesson, err error) {
	folder, _ := fs.Sub(scripts.Lessons, "lessons") // the name is valid, and so is the pattern
	files, _ := fs.Glob(folder, "*.md")
	for _, file := range files {
		data, _ := fs.ReadFile(folder, file)
		number, name, _ := strings.Cut(strings.TrimSuffix(path.Base(file), ".md"), "-")
		l, err := Parse(name, script.Decode(data))
		if err != nil {
			return nil, err
		}
		l.Number, _ = strconv.Atoi(number)
		l.Files, all = folder, append(all, l)
	}
	place := func(l *Lesson) int {
		return cmp.Or(slices.Index(forBeginners, l.Name)+1, len(forBeginners)+l.Number)
	}
	slices.SortFunc(all, func(a, b *Lesson) int { return place(a) - place(b) })
	return all, nil
}

// Read reads a lesson's file.
func Read(file string) (*Lesson, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	l, err := Parse(file, script.Decode(data))
	if err != nil {
		return nil, err
	}
	l.dir = filepath.Dir(file)
	root, err := os.OpenRoot(l.dir) // so that a page takes in nothing from outside it
	if err != nil {
		return nil, err
	}
	l.Files = root.FS()
	return l, nil
}

// Open finds a lesson: a file, or a built-in one by its name or number.
func Open(name string) (*Lesson, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return Read(name)
	}
	all, err := Builtin()
	var names []string
	for _, l := range all {
		if l.Name == name || strings.TrimLeft(name, "0") == strconv.Itoa(l.Number) {
			return l, nil
		}
		names = append(names, l.Name)
	}
	if near := errs.Nearest(name, names); near != "" {
		return nil, fmt.Errorf("there is no file or lesson %s; did you mean %s?", name, near)
	}
	return nil, errors.Join(err, fmt.Errorf("there is no file or lesson %s; `mpish play` lists the lessons", name))
}

// progressFile has the names of finished lessons, one to a line.
func progressFile() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "mpish", "finished"), err
}

// Finished lists the built-in lessons that this user has played to their end.
func Finished() []string {
	file, _ := progressFile()
	data, _ := os.ReadFile(file) // there is none at first
	return strings.Fields(script.Decode(data))
}

func (l *Lesson) markFinished() error {
	if l.Number == 0 || slices.Contains(Finished(), l.Name) {
		return nil
	}
	file, err := progressFile()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return err
	}
	return repl.WriteFile(file, []byte(strings.Join(append(Finished(), l.Name), "\n")+"\n"))
}

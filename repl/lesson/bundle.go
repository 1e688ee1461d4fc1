package lesson

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// Bundle is a lesson with the files that it needs, to travel as JSON.
type Bundle struct {
	Name  string            `json:"name"`
	Title string            `json:"title"`
	Text  string            `json:"text"`
	Files map[string][]byte `json:"files"`
}

// bundledName gives a program a place among the lesson's files, even if its path leads out of their folder.
func bundledName(program string) string {
	return strings.ReplaceAll(path.Clean(filepath.ToSlash(program)), "../", "up/")
}

// Bundle gathers the lesson's programs and images.
func (l *Lesson) Bundle() (Bundle, error) {
	b := Bundle{strings.TrimSuffix(filepath.Base(l.Name), ".md"), l.Title, l.String(), map[string][]byte{}}
	for _, p := range l.parts {
		document, _ := p.parse()
		for _, image := range imagesIn(document) {
			name, _ := imageFile(image)
			if data, err := fs.ReadFile(l.Files, name); err == nil { // the page says so of one that is missing
				b.Files[name] = data
			}
		}
		if p.world == nil || p.world.program == "" {
			continue
		}
		folder, name := l.locate(p.world.program)
		err := fs.WalkDir(folder, name, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				b.Files[bundledName(p.world.program)+strings.TrimPrefix(file, name)], err = fs.ReadFile(folder, file)
			}
			return err
		})
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

// Open returns the lesson.
func (b Bundle) Open() (*Lesson, error) {
	l, err := Parse(b.Name, b.Text)
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for name, data := range b.Files {
		files[name] = &fstest.MapFile{Data: data}
	}
	l.Files = files
	return l, nil
}

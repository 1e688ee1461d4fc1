//go:build !js

package web

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/lesson"
	"github.com/mpish/mpish/viz"
)

//go:embed site
var pages embed.FS

// The files of the WebAssembly part.
const engineFile, glueFile, courseFile = "mpish.wasm.gz", "wasm_exec.js", "course.json"

// WriteSite puts a site with some lessons into a folder that is new, empty, or has a site already.
func WriteSite(dir string, lessons []*lesson.Lesson) error {
	present, _ := os.ReadDir(dir) // there may be no such folder yet
	if _, err := os.Stat(filepath.Join(dir, engineFile)); err != nil && len(present) > 0 {
		return fmt.Errorf("%s has other files than a site's; name a new folder", dir)
	}
	course, err := courseOf(lessons)
	if err != nil {
		return err
	}
	files, err := engine()
	if err != nil {
		return err
	}
	files[courseFile], files["pictures.css"] = course, []byte(viz.CSS())
	own, _ := fs.ReadDir(pages, "site") // it is embedded
	for _, entry := range own {
		files[entry.Name()], _ = pages.ReadFile("site/" + entry.Name())
	}
	err = os.MkdirAll(dir, 0o755)
	for name, data := range files {
		err = errors.Join(err, repl.WriteFile(filepath.Join(dir, name), data))
	}
	return err
}

func courseOf(lessons []*lesson.Lesson) ([]byte, error) {
	var course []lesson.Bundle
	named := map[string]bool{}
	for _, l := range lessons {
		b, err := l.Bundle()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.Name, err)
		}
		if named[b.Name] {
			return nil, fmt.Errorf("two lessons are named %s; rename one", b.Name)
		}
		course, named[b.Name] = append(course, b), true
	}
	return json.Marshal(course)
}

// engine takes the WebAssembly part from the site that a release has beside its binary, or else builds it.
func engine() (map[string][]byte, error) {
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self)
	released := filepath.Join(filepath.Dir(self), "site")
	code, err := os.ReadFile(filepath.Join(released, engineFile))
	if err != nil {
		return buildEngine()
	}
	glue, err := os.ReadFile(filepath.Join(released, glueFile))
	return map[string][]byte{engineFile: code, glueFile: glue}, err
}

func buildEngine() (map[string][]byte, error) {
	scratch, err := os.MkdirTemp("", "mpish-site")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, "mpish.wasm")
	// Without inlining, the download is a seventh smaller.
	build := exec.Command("go", "build", "-trimpath", "-gcflags=all=-l", "-ldflags=-s -w", "-o", built,
		"github.com/mpish/mpish/cmd/mpish-web")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if said, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("a site needs mpish's WebAssembly part. "+
			"A release has it in the folder `site` beside its "+
			"binary. Otherwise run this command in a checkout of mpish, where Go builds it; here that gave %w: %s",
			err, bytes.TrimSpace(said))
	}
	root, rootErr := exec.Command("go", "env", "GOROOT").Output()
	glue, glueErr := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", glueFile))
	code, codeErr := os.ReadFile(built)
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, _ = packer.Write(code)                                       // to memory
	err = errors.Join(rootErr, glueErr, codeErr, packer.Close())
	return map[string][]byte{engineFile: packed.Bytes(), glueFile: glue}, err
}

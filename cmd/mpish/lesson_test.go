package main

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mpish/mpish/internal/testenv"
)

func TestLessonsAndTheManualAreWhatHappens(t *testing.T) {
	files := slices.Concat(glob(t, "scripts/lessons/*.md"), glob(t, "docs/*.md"), glob(t, "README.md"))
	files = slices.DeleteFunc(files, func(file string) bool { return !strings.Contains(read(t, file), "\n```mpish") })
	mpish(t, append([]string{"play", "--check"}, files...)...).want(t, 0)
}

func TestUpdateRewritesOnlyTheOutput(t *testing.T) {
	const lesson = "# T\n\n```python\nmpish> no\n```\n\n```mpish ranks=2\nmpish> size\n@\n```\n\nThe end.\n"
	file := write(t, "l.md", lesson)
	mpish(t, "play", "--check", file).want(t, 1, "- @", "+ [0-1] 2")
	mpish(t, "play", "--update", file).want(t, 0)
	if got := read(t, file); got != strings.Replace(lesson, "@", "[0-1] 2", 1) {
		t.Error(got)
	}
	mpish(t, "play", file).want(t, 0, "[0-1] 2", "The end.")
}

func TestALessonWritesNoFileAndStartsNoProgram(t *testing.T) {
	target := filepath.Join(t.TempDir(), "out")
	mpish(t, "play", write(t, "l.md",
		"```mpish\nmpish> save "+target+"\nmpish> export svg "+target+" ranks\n```\n")).want(t, 0, "may not use files")
	if _, err := os.Stat(target); err == nil {
		t.Error("the lesson wrote a file")
	}
	lesson := write(t, "l.md", "```mpish debug=p.c\nmpish> continue\n```\n")
	if err := os.WriteFile(filepath.Join(filepath.Dir(lesson), "p.c"), []byte("int main() { return 0; }"),
		0o644); err != nil {
		t.Fatal(err)
	}
	mpish(t, "play", lesson).want(t, 2, "p.c")
}

const hostile = "t = MPI_Type_vector(2, 1, 2, MPI_INT)\nMPI_Type_set_name(t, '</pre><img src=x id=got>&')\n"

func TestAFigureKeepsNamesAsText(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a figure.svg")
	runIn(t, hostile+`export svg "`+file+`" show t`, binary).want(t, 0)
	text := ""
	for d := xml.NewDecoder(strings.NewReader(read(t, file))); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
	if !strings.Contains(text, "</pre><img src=x id=got>&") {
		t.Error(text)
	}
}

func TestThePageStepsInABrowser(t *testing.T) {
	browser, page := testenv.Program(t, "chromium"), filepath.Join(t.TempDir(), "page.html")
	typed := "mpish> " + strings.ReplaceAll(hostile, "\n", "\nmpish> ") + "show t\n"
	mpish(t, "play", "--html", page,
		write(t, "l.md", "# <b id=got>\n\nText <i id=got>.\n\n```mpish\n"+typed+"```\n")).want(t, 0)
	const driver = `<script>
document.title = ["Home", " ", "ArrowRight", "ArrowLeft", "End"].map(key => {
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  return [...document.querySelectorAll("section")].filter(s => s.offsetHeight).length;
}) + " " + document.getElementById("got") + " " + document.body.innerText.includes("<img src=x id=got>& = vector");
</script>`
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	runIn(t, "", browser, append(args, "--dump-dom",
		"file://"+write(t, "driven.html", read(t, page)+driver))...).want(t, 0, "<title>1,2,3,2,4 null true</title>")
}

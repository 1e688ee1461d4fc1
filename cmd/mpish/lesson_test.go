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

func TestEveryBuiltInExerciseListsOtherAnswers(t *testing.T) {
	for _, file := range glob(t, "scripts/lessons/*.md") {
		if text := read(t, file); !strings.Contains(text, "<!-- right:") || !strings.Contains(text, "<!-- wrong:") {
			t.Error(file)
		}
	}
}

func TestAnExercisesOtherAnswersAreTried(t *testing.T) {
	exercise := func(comments string) string {
		return write(t, "l.md", "<!-- same: x -->\n"+comments+"\n```mpish exercise\nmpish> x = 2\n```\n")
	}
	mpish(t, "play", "--check", exercise("<!-- right: x = 1 + 1 --><!-- wrong: x = 3 -->")).want(t, 0)
	mpish(t, "play", "--check", exercise("<!-- right: x = 3 -->")).want(t, 1, "listed as right", "another value")
	mpish(t, "play", "--check", exercise("<!-- wrong: x = 2 -->")).want(t, 1, "listed as wrong")
	mpish(t, "play", "--check", exercise("<!-- right: MPI_Barrier(None)\nx = 2 -->")).want(t, 1, "not right")
}

func TestUpdateReportsTheFirstError(t *testing.T) {
	mpish(t, "play", "--update", write(t, "l.md", "```mpish\nmpish> a = bufer(MPI_INT, 1)\n```\n"+
		"<!-- check: a[0] == 1 -->\n```mpish exercise\nmpish> a[0] = 1\n```\n")).want(t, 1, "l.md:2:", "bufer")
}

func TestMarkdownSurvives(t *testing.T) {
	file := write(t, "l.md",
		"| Call | Use |\n| --- | --- |\n| `a` | b |\n\n![secret](../x.png)\n\n```c\nint  x;\n```\n")
	mpish(t, "play", file).want(t, 0, "Call  Use\n─────────\na     b", "[image: secret", "    int  x;")
	mpish(t, "play", "--html", file, file).want(t, 2, "replaces only")
	page := filepath.Join(t.TempDir(), "page.html")
	mpish(t, "play", "--html", page, file).want(t, 0, "x.png is no image")
	if text := read(t, page); !strings.Contains(text, "<td>b</td>") || !strings.Contains(text, "is no image in the") {
		t.Error(text)
	}
}

func TestHomeworkIsRunAtEachSizeAndCompared(t *testing.T) {
	program := write(t, "p.mpish",
		"print('rank', rank)\nif size == 4:\n    MPI_Recv(buffer(MPI_INT, 1), 1, MPI_INT, 0, 0)\n")
	mpish(t, "run", "-n", "1,2", program).want(t, 0, "1 rank   ✓", "2 ranks  ✓")
	mpish(t, "run", "-n", "4,2", program).want(t, 1, "4 ranks  ✗ deadlock", "2 ranks  ✓")
	expected := write(t, "2.txt", "\ufeffrank 1 \r\nrank 0\r\n\r\n")
	mpish(t, "run", "-n", "2", "--expect", strings.Replace(expected, "2.txt", "{n}.txt", 1), program).want(t, 0)
	mpish(t, "run", "-n", "1,3", "--expect", expected, program).want(t, 1, "missing:    rank 1", "unexpected: rank 2")
	mpish(t, "debug", "-n", "1,2", program).want(t, 2, "several sizes")
}

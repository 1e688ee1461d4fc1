package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const ownLesson = "# Mine <b id=got>\n\n![a dot](dot.svg)\n\n| A | B |\n| --- | --- |\n| one | two |\n"

func TestTheSiteInABrowser(t *testing.T) {
	b, site, own := openBrowser(t), t.TempDir(), write(t, "mine.md", ownLesson)
	const dot = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`
	if err := os.WriteFile(filepath.Join(filepath.Dir(own), "dot.svg"), []byte(dot), 0o644); err != nil {
		t.Fatal(err)
	}
	mpish(t, "play", "--site", site, "extent", "hunt", own).want(t, 0)
	if size := len(read(t, filepath.Join(site, "mpish.wasm.gz"))); size > 4_900_000 {
		t.Errorf("the download has %d bytes", size)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer server.Close()
	start := time.Now()
	b.visit(server.URL)
	b.write("")
	t.Log("the first prompt came after", time.Since(start))

	usePrompt(b)
	b.visit(server.URL + "/#editor")
	stepScript(b)
	b.visit(server.URL + "/#lesson=extent")
	solveExercise(b)

	b.visit(server.URL + "/#lesson=hunt")
	b.sees("transcript", "Hunting a bug")
	b.click("#next")
	b.click("#next")
	b.sees("transcript", "plan.c:5: error: double-free")

	b.visit(server.URL + "/#lesson=mine")
	b.sees("transcript", "one\ttwo")
	b.sees("course", "Mine <b id=got> ✓")
	if got := b.eval(`[document.images[0].naturalWidth, document.getElementById("got")]`); got != "7," {
		t.Errorf("the image's width and the lesson's own markup are %s", got)
	}

	b.visit(server.URL + "/#script=print(6*7)")
	b.sees("transcript", "came with the link")
	if strings.Contains(b.eval(`document.body.innerText`), "42") {
		t.Error("a link's script has run unasked")
	}
	b.click("#run")
	b.sees("transcript", "[0-3] 42")
}

func usePrompt(b *browser) {
	b.write("t = MPI_Type_vect")
	b.sees("offers", "MPI_Type_vector")
	b.press("Tab")
	b.enter(`(2, 1, 2, MPI_INT); MPI_Type_set_name(t, "<img id=got>")`)
	b.enter("show t")
	b.sees("transcript", "<img id=got> = vector(count=2")
	b.enter("while True: pass")
	b.press("Escape")
	b.sees("transcript", "Stopped.")
	b.enter("MPI_Type_size(t) * 1000")
	b.sees("transcript", "[0-3] 8000")
	b.photograph("prompt", 1200, "light")
	b.reload()
	b.sees("transcript", "[0-3] 8000")
	b.write("")
	b.press("ArrowUp")
	if got := b.eval(`document.getElementById("line").value`); got != "MPI_Type_size(t) * 1000" {
		b.t.Errorf("the history gives %q", got)
	}
	b.eval(`document.getElementById("line").value = ""`)
}

func stepScript(b *browser) {
	b.sees("editor", "Debug")
	b.click("#debug")
	b.sees("listing", "▶    2 | def copy")
	b.enter("break copy")
	b.click("[data-type=continue]")
	b.click("[data-type=step]")
	b.sees("listing", "▶    3 |     return value + 1")
	b.photograph("script", 1200, "dark")
	b.enter("clear all")
	b.enter("goto 5")
	b.sees("transcript", "event 5 of")
	b.click("[data-type=back]")
	b.sees("listing", "▶    2 | def copy")
}

func solveExercise(b *browser) {
	b.sees("transcript", "Size, extent")
	for range 8 {
		b.click("#next")
	}
	b.sees("transcript", "Your turn")
	b.enter("spaced = MPI_Type_create_resized(evens, 0, 6)")
	b.sees("transcript", "`spaced` has an extent of 6, not 24")
	b.click("[data-type=hint]")
	b.sees("transcript", "Hint 1 of 2")
	b.photograph("exercise", 768, "light")
	b.enter("spaced = MPI_Type_create_resized(evens, 0, 24)")
	b.sees("transcript", "That is right")
	b.reload()
	b.sees("transcript", "That is right")
	b.click("#next")
	b.click("#next")
	b.sees("course", "true extent ✓")
}

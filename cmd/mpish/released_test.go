package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// testdata/released holds what commit 9fac177 stored, and what it printed on reading that. None of it is ever updated.
const released = "../../testdata/released"

func TestReleasedTokensNameTheSameRuns(t *testing.T) {
	t.Chdir(released)
	for line := range strings.Lines(read(t, "tokens.txt")) {
		token, printed, _ := strings.Cut(line, " ")
		r := mpish(t, "run", "--schedule", token, "choices.mpish")
		if r.status != 0 || r.out != strings.ReplaceAll(printed, "|", "\n") {
			t.Errorf("%s gives %+v, want %s", token, r, printed)
		}
	}
}

func TestReleasedSessionsReachTheSameMoment(t *testing.T) {
	t.Chdir(released)
	r := runIn(t, "source debugged.session\nwhere\nattrs\ntimeline\nhistory comm\nshow extra\n", binary, "debug",
		"debugged.mpish")
	if r.out != read(t, "debugged.out") {
		t.Error(r.out, r.err)
	}
	r = runIn(t, "source prompt.session\nshow n\nshow b\nhistory t\ntimeline\n", binary)
	if r.out != read(t, "prompt.out") {
		t.Error(r.out, r.err)
	}
}

func TestAReleasedLessonPlays(t *testing.T) {
	mpish(t, "play", "--check", filepath.Join(released, "lesson.md")).want(t, 0)
}

func TestAReportKeepsItsReleasedForm(t *testing.T) {
	file := filepath.Join(t.TempDir(), "report.json")
	t.Chdir(released)
	mpish(t, "run", "--report", file, "reported.mpish").want(t, 1)
	added := regexp.MustCompile(`,\s*"stack": \[[^]]*\]`)
	if got := added.ReplaceAllString(read(t, file), ""); got != read(t, "reported.json") {
		t.Error(got)
	}
}

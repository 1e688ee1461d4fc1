package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

const stored = "../../testdata/released/"

func findingsOf(t testing.TB, dir string) ([]*event.Finding, error) {
	folder, err := Open(dir)
	if err != nil {
		return nil, err
	}
	target, err := folder.Start(debug.Setup{Ranks: folder.Ranks()})
	if err != nil {
		t.Fatal(err)
	}
	w := debug.NewWorld(mpi.Config{Ranks: folder.Ranks()}, target)
	defer w.Close()
	w.Run()
	return w.Checker.Findings, nil
}

func TestRecordingsOfFormat1(t *testing.T) {
	for name, want := range map[string]event.Finding{
		"hang.rec":      {Kind: errs.Deadlock, Mention: event.Mention{Site: &event.Site{Line: 20}}},
		"callbacks.rec": {Kind: errs.DoubleFree, Mention: event.Mention{Site: &event.Site{Line: 12}}},
	} {
		found, err := findingsOf(t, stored+name)
		if err != nil || len(found) == 0 || found[0].Kind != want.Kind || found[0].Site.Line != want.Site.Line {
			t.Errorf("%s has %v, and %v", name, found, err)
		}
	}
}

func rankFile(t testing.TB, name string, rank int) []byte {
	data, err := os.ReadFile(filepath.Join(stored, name, FileName(rank)))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func folderOf(t testing.TB, files ...[]byte) string {
	dir := t.TempDir()
	for rank, data := range files {
		if err := os.WriteFile(filepath.Join(dir, FileName(rank)), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWhatIsNoWholeRecordingIsRefused(t *testing.T) {
	first, second := rankFile(t, "hang.rec", 0), rankFile(t, "hang.rec", 1)
	changed := func(at int) []byte { return slices.Concat(first[:at], []byte{first[at] + 1}, first[at+1:]) }
	for want, files := range map[string][][]byte{
		"has no recording": nil, "no file for rank 1": {first}, "both rank 0": {first, first},
		"cut off after 500": {first[:500], second}, "checksum": {changed(500), second},
		"has format 2": {changed(len(Magic)), second}, "no part of a recording": {[]byte("#!/bin/sh")},
		"two runs": {changed(24), second},
	} {
		if _, err := Open(folderOf(t, files...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// FuzzRecords gives its records the right checksum, so that they are replayed.
func FuzzRecords(f *testing.F) {
	for _, name := range []string{"hang.rec", "callbacks.rec"} {
		data := rankFile(f, name, 0)
		h, _ := parseHeader(data)
		records := data[HeaderSize:h.length()]
		f.Add(records)
		for at := 0; at < len(records); at += len(records)/300 + 1 {
			f.Add(slices.Concat(records[:at], []byte{records[at] ^ 1<<(at%8)}, records[at+1:]))
		}
	}
	f.Fuzz(func(t *testing.T, records []byte) {
		h := Header{Version: Version, Size: 2, Commit: commit(HeaderSize+len(records), sum(0, records))}
		copy(h.Magic[:], Magic)
		first := append(h.bytes(), records...)
		h.Rank = 1
		if _, err := findingsOf(t, folderOf(t, first, append(h.bytes(), records...))); err != nil {
			t.Error(err)
		}
	})
}

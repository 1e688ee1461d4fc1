package storage

import (
	"bytes"
	"os"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/datatype"
)

func TestSievingEqualsAnAccessForEachRun(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		var runs []datatype.Run
		var data []byte
		end, sizes := 0, rapid.SampledFrom([]int{1, 7, 300, 5000, 100_000}[:rapid.IntRange(2, 5).Draw(t, "sizes")])
		for i := range rapid.IntRange(1, 60).Draw(t, "runs") {
			run := datatype.Run{Offset: end + sizes.Draw(t, "gap") - 1, Length: sizes.Draw(t, "length")}
			runs, end = append(runs, run), run.Offset+run.Length
			data = append(data, bytes.Repeat([]byte{byte(i + 1)}, run.Length)...)
		}
		old := bytes.Repeat([]byte{0xff}, rapid.IntRange(0, end+9).Draw(t, "old size"))
		want, readable := slices.Concat(old, make([]byte, max(0, end-len(old)))), 0
		for i, run := range runs {
			copy(want[run.Offset:], bytes.Repeat([]byte{byte(i + 1)}, run.Length))
			readable += min(run.Length, max(0, len(old)-run.Offset))
		}
		if err := os.WriteFile(dir+"/f", old, 0o600); err != nil {
			t.Fatal(err)
		}
		f, _ := Folder(dir).Open("f", os.O_RDWR)
		defer f.Close()
		back := make([]byte, len(data))
		if n, err := ReadRuns(f, back, slices.Values(runs)); n != readable || err != nil {
			t.Fatalf("%d bytes are read, want %d (%v)", n, readable, err)
		}
		err := f.Write(data, slices.Values(runs))
		if got, _ := os.ReadFile(dir + "/f"); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("the file is not as it should be (%v)", err)
		}
		if _, err := ReadRuns(f, back, slices.Values(runs)); err != nil || !bytes.Equal(back, data) {
			t.Fatalf("other data come back (%v)", err)
		}
	})
}

func TestWritersOfAlternateBytesLoseNothing(t *testing.T) {
	const n = 1 << 20
	dir := t.TempDir()
	var writers sync.WaitGroup
	for turn := range 2 {
		writers.Go(func() {
			f, _ := Folder(dir).Open("f", os.O_WRONLY|os.O_CREATE)
			defer f.Close()
			pair, _ := datatype.Standard.Resized(datatype.Byte, 0, 2)
			view, _ := NewView(turn, datatype.Byte, pair, false, true)
			if err := f.Write(bytes.Repeat([]byte{byte(turn + 1)}, n), view.Runs(0, n)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got, _ := os.ReadFile(dir + "/f"); !bytes.Equal(got, bytes.Repeat([]byte{1, 2}, n)) {
		t.Error("some bytes are lost")
	}
}

package replay

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// The handles of a library that uses pointers, which are neither mpish's nor the same on all ranks.
const (
	world   = 0x7f00_0000_1000
	integer = 0x7f00_0000_2000
	heap    = 0x5500_0000_0000
)

// foreignRank writes what one rank would have recorded on such a library.
type foreignRank struct {
	coder
	line int
}

func (f *foreignRank) begin(name string, args ...Value) {
	f.line++
	site := &event.Site{File: "app.c", Line: f.line}
	f.step(&Step{Unobserved: true, Call: Call{Call: calls.Find(name), Site: site, Args: args}})
}

func (f *foreignRank) whole(name string, results []Result, args ...Value) {
	f.begin(name, args...)
	f.results(&Results{Values: results})
}

func word(n int) Value { return Value{Word: n} }

func gives(param, n int) []Result { return []Result{{param, Value{List: []int{n}}}} }

func (f *foreignRank) run(rank int) {
	comm, key, variable := heap+rank<<20, 77+rank, word(heap-8)
	release := &Routine{Addr: 0x401000, Site: &event.Site{File: "app.c", Line: 90, Func: "release"}}
	f.whole("MPI_Init", nil, word(0), word(0))
	f.whole("MPI_Comm_dup", gives(1, comm), word(world), variable)
	f.whole("MPI_Comm_create_keyval", gives(2, key), word(0), Value{Routine: release}, variable, word(0))
	f.whole("MPI_Comm_set_attr", nil, word(comm), word(key), word(5))
	f.whole("MPI_Bcast", nil, variable, word(1), word(integer), word(0), word(comm))
	f.begin("MPI_Comm_free", Value{Word: variable.Word, List: []int{comm}})
	f.request(&Request{Kind: DeleteAttribute, Routine: release.Addr, Handles: []int{comm, key}, Args: []int{5, 0}})
	f.whole("MPI_Comm_size", gives(1, 2), word(comm), variable)
	f.step(&Step{Kind: Answers})
	f.results(&Results{Nulled: []Slot{{0, 0}}})
	f.whole("MPI_Finalize", nil)
	f.step(&Step{Kind: Ends, End: End{Status: 3}})
}

func TestARecordingWithOtherHandlesAndNoContents(t *testing.T) {
	numbering := NewNumbering(map[string]int{"MPI_COMM_WORLD": world, "MPI_INT": integer, "MPI_STATUS_IGNORE": 1})
	r := newRecording(2)
	r.answers = nil
	for rank := range r.steps {
		f := foreignRank{coder: coder{recording: r, stream: &r.steps[rank], writing: true}}
		f.step(&Step{Kind: Reports, Numbering: numbering})
		f.run(rank)
	}
	var nested []string
	sink := func(e *event.Event) {
		if e.Kind == event.Enter && e.Depth == 2 {
			nested = append(nested, fmt.Sprint(e.Call, " of ", e.Object))
		}
	}
	w := debug.NewWorld(mpi.Config{Ranks: 2, Record: true, Sinks: []func(*event.Event){sink}}, r.Play(nil))
	defer w.Close()
	w.Run()
	if want := "[MPI_Comm_size of comm#1 MPI_Comm_size of comm#1]"; fmt.Sprint(nested) != want {
		t.Errorf("the callbacks make %v", nested)
	}
	for _, f := range w.Checker.Findings {
		if f.Kind != "leak" || f.Site.Line != 3 {
			t.Errorf("%s: %s", f.Site, f.Message)
		}
	}
	if status, _ := w.Target.ExitStatus(); status != 3 || len(w.Checker.Findings) == 0 {
		t.Errorf("it ends with status %d, and %d findings", status, len(w.Checker.Findings))
	}
}

func TestStepsAreReadAsTheyWereWritten(t *testing.T) {
	site := &event.Site{File: "app.c", Line: 1}
	acts := []Act{
		{Kind: Reload, Site: site, Addr: heap, Size: 8, Count: 3, Stride: -8, Before: 1 << 63, Value: 1, Looped: true},
		{Kind: Recycle, Addr: 16},
	}
	args := []Value{{Word: -1, List: []int{1, -2}}, {Text: "é", Unreadable: true}, {Routine: &Routine{Addr: 1}}}
	r := newRecording(1)
	writer, reader := coder{recording: r, stream: r.answers, writing: true}, coder{recording: r, stream: r.answers}
	for _, want := range []Step{
		{
			Acts: acts, Atomics: true, Call: Call{
				Call: calls.All()[0], Site: site, Args: args,
			},
		},
		{Call: Call{Lacking: "MPI_Comm_spawn", OffMainThread: true}},
		{Kind: Answers, Unobserved: true, Outcome: Outcome{1, heap, true, "[1]", true, []int{4, 0, 1, 2, 0}}},
		{Kind: Passes, Line: Line{site, true}},
		{Kind: Ends, End: End{1, "killed", site, "garbled", false}},
	} {
		var got Step
		writer.step(&want)
		reader.step(&got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%+v is read as %+v", want, got)
		}
	}
}

func TestPastItsLimitARecordingIsGivenUp(t *testing.T) {
	r := newRecording(1)
	r.size = maxRecording
	writer := coder{recording: r, stream: &r.steps[0], writing: true}
	writer.step(&Step{Kind: Reports})
	if _, err := r.Play(nil).Again(debug.Setup{}); err == nil || r.steps[0] != nil {
		t.Errorf("it keeps %d bytes, and going back gives %v", len(r.steps[0]), err)
	}
}

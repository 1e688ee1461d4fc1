package record

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/replay"
)

// Tap is a source that writes what another's processes do to a folder.
type Tap struct {
	replay.Source
	ranks []*tapped
}

// NewTap replaces a recording only if it is forced.
func NewTap(source replay.Source, ranks int, dir string, force bool) (*Tap, error) {
	t := &Tap{Source: source}
	for rank := range ranks {
		if err := Clear(dir, rank, force); err != nil {
			return nil, err
		}
	}
	RemoveFrom(dir, ranks)
	for rank := range ranks {
		w, err := newWriter(filepath.Join(dir, FileName(rank)), rank, ranks)
		if err != nil {
			return nil, errors.Join(err, t.Close())
		}
		w.Flags = HasFates | WholeHeap
		t.ranks = append(t.ranks, &tapped{Process: source.Process(rank), w: w, slots: map[slotKey]*tappedSlot{}})
	}
	return t, nil
}

// Process implements replay.Source.
func (t *Tap) Process(rank int) replay.Process { return t.ranks[rank] }

// Close completes the files.
func (t *Tap) Close() (err error) {
	for _, r := range t.ranks {
		err = errors.Join(err, r.w.close())
	}
	t.ranks = nil
	return err
}

type tapped struct {
	replay.Process
	Annotator
	w     *writer
	like  string
	slots map[slotKey]*tappedSlot
	calls []tappedCall
	asked []replay.RequestKind
}

type slotKey struct {
	name string
	site *event.Site
}

type tappedSlot struct {
	number    int
	named     bool
	variables map[int]bool // by their addresses
}

type tappedCall struct {
	*tappedSlot
	call    replay.Call
	results [][]int
}

func (t *tapped) Begin(thread mpi.Thread) {
	t.like = thread.Rank().World().Like.Flag
	t.Process.Begin(thread)
}

func (t *tapped) slot(name string, site *event.Site) *tappedSlot {
	key := slotKey{name, site}
	if t.slots[key] == nil {
		t.slots[key] = &tappedSlot{number: t.w.define(name), variables: map[int]bool{}}
		t.annotate(t.slots[key], Facts{Site: site})
	}
	return t.slots[key]
}

func (t *tapped) annotate(s *tappedSlot, f Facts) { t.w.text(Annotation, t.Annotation(s.number, f)) }

func (t *tapped) Next(s *replay.Step, shapeOf func(int) replay.Shape) {
	t.Process.Next(s, shapeOf)
	if s.Numbering != nil {
		text := fmt.Appendf(nil, "%s%s=1", LibraryName, t.like)
		values := s.Numbering.Values()
		for _, name := range slices.Sorted(maps.Keys(values)) {
			text = fmt.Appendf(text, " %s=%d", name, values[name])
		}
		t.w.text(Constants, text)
	}
	for i := range s.Acts {
		t.act(&s.Acts[i])
	}
	switch s.Kind {
	case replay.Calls:
		t.begin(&s.Call)
	case replay.Answers, replay.Throws, replay.Jumps:
		t.answered(s)
	case replay.Ends:
		t.ended(&s.End)
	}
}

func (t *tapped) act(a *replay.Act) {
	words := []int{
		int(a.Kind), t.slot("", a.Site).number, a.Addr, a.Size, a.Count, a.Stride, int(a.Before), int(a.Value),
		replay.Flag(a.Looped),
	}
	for _, word := range a.Mask {
		words = append(words, int(word))
	}
	t.w.words(Act, words...)
}

func (t *tapped) ended(e *replay.End) {
	if e.Signal == "" && e.Fault == "" {
		t.w.End, t.w.Code = Exited, uint32(e.Status)
	}
	for signal, name := range signalNames {
		if strings.HasPrefix(e.Signal, name) {
			t.w.End, t.w.Code = Signalled, uint32(signal)
		}
	}
}

func (t *tapped) begin(c *replay.Call) {
	name := c.Lacking
	if c.Call != nil {
		name = c.Name
	}
	if c.Fortran {
		name += FortranMark
	}
	c.Statuses = true
	s := t.slot(name, c.Site)
	var words []int
	for i, v := range c.Args {
		switch p := &c.Params[i]; {
		case p.IsFunction && v.Routine == nil:
			v.Word = NoFunction
		case p.IsFunction && v.Routine.Duplicates:
			v.Word = DupFunction
		case p.IsFunction:
			t.annotate(s, Facts{Routines: map[int]*replay.Routine{i: v.Routine}})
		case p.KindName == "string":
			for _, b := range []byte(v.Text) {
				v.List = append(v.List, int(b))
			}
		}
		words = append(append(words, v.Word, len(v.List)-replay.Flag(v.Unreadable)), v.List...)
	}
	t.w.words(s.number, words...)
	t.calls = append(t.calls, tappedCall{s, *c, make([][]int, len(c.Args))})
}

func (t *tapped) Ask(q *replay.Request) {
	t.Process.Ask(q)
	t.asked = append(t.asked, q.Kind)
	if q.Kind < replay.Allocate {
		handles := append(slices.Clone(q.Handles), 0, 0)
		t.w.words(CallbackBegins, int(q.Kind), handles[0], handles[1])
	}
}

func (t *tapped) answered(s *replay.Step) {
	if len(t.asked) == 0 {
		return
	}
	kind := t.asked[len(t.asked)-1]
	t.asked = t.asked[:len(t.asked)-1]
	switch o := s.Outcome; {
	case kind >= replay.Allocate:
	case s.Kind == replay.Answers:
		t.w.words(CallbackEnds, o.Result, o.Value, replay.Flag(o.Keep), replay.Flag(o.Integer))
	default:
		t.w.words(Abandoned)
	}
}

func (t *tapped) Store(r *replay.Results) {
	t.Process.Store(r)
	c := &t.calls[len(t.calls)-1]
	places, names := rolesOf(c.call.Call), map[int]string{}
	statuses := r.Ignored
	for _, v := range r.Values {
		switch p := &c.call.Params[v.Param]; {
		case v.Param == places.statuses:
			statuses = v.List
		case p.IsHandle && v.Text != "":
			names[v.Param] = v.Text
			fallthrough
		case p.IsHandle, v.Param == places.flag, v.Param == places.picks, v.Param == places.memory:
			c.results[v.Param] = slices.Clone(v.List)
		}
	}
	for s := range slices.Chunk(statuses, replay.StatusFields) {
		c.results[places.statuses] = append(c.results[places.statuses], s[replay.StatusSource],
			s[replay.StatusCancelled])
	}
	for _, slot := range r.Nulled {
		c.results[slot.Param] = append(c.results[slot.Param], slot.Index)
	}
	if len(names) > 0 && !c.named {
		c.named = true
		t.annotate(c.tappedSlot, Facts{Names: names})
	}
}

func (t *tapped) Return(code int) {
	t.Process.Return(code)
	c := t.calls[len(t.calls)-1]
	t.calls = t.calls[:len(t.calls)-1]
	words := []int{code}
	for _, items := range c.results {
		words = append(append(words, len(items)), items...)
	}
	t.w.words(c.number+1, words...)
}

func (t *tapped) Variable(addr int) (replay.Variable, bool) {
	v, found := t.Process.Variable(addr)
	if !found || len(t.calls) == 0 {
		return v, found
	}
	if c := t.calls[len(t.calls)-1]; !c.variables[v.Base] && len(c.variables) < maxVariables {
		c.variables[v.Base] = true
		t.annotate(c.tappedSlot, Facts{Variables: []replay.Variable{v}})
	}
	return v, found
}

package replay

import (
	"errors"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
)

// The limits of a recording, in bytes. docs/limits.md lists them too.
const (
	maxRecording = 1 << 29 // past it, the recording is given up
	maxValues    = 1 << 28 // of that; past it, pictures of the past have no values
)

var errFull = errors.New("limit: the run has passed the limit of 512 MiB for its recording, so there is no going back")

// Recording is a run as plain data.
//
// Each rank has its steps, with the requests and results between them. That is all that
// a program can know of itself, and enough to make its calls again.
//
// A run inside mpish also has answers: whatever else the runtime learnt, in the order in which it
// asked. They make a replay the same event for event, and have the values for pictures.
type Recording struct {
	steps   []stream // by rank
	answers *stream  // nil if there are none
	values  int      // so many bytes of those
	size    int
	full    bool
	stops   [][]stop // by rank, oldest first

	// Streams refer to these by their places.
	calls      list[*calls.Call]
	sites      list[*event.Site]
	routines   list[*Routine]
	types      list[*ctype.Type]
	texts      list[string]
	errors     list[error]
	numberings list[*Numbering]
}

func newRecording(ranks int) *Recording {
	return &Recording{
		steps: make([]stream, ranks), answers: &stream{}, stops: make([][]stop, ranks),
	}
}

// giveUp lets go of a recording that has passed its limit.
func (r *Recording) giveUp() {
	r.full = true
	clear(r.steps)
	*r.answers = nil
}

// The methods below are the format. Each writes its argument or reads into it, as its coder does.

func (c *coder) step(s *Step) {
	small(c, &s.Kind)
	c.bool(&s.Unobserved)
	c.bool(&s.Atomics)
	listed(c, &c.recording.numberings, &s.Numbering)
	each(c, &s.Acts, c.act)
	switch s.Kind {
	case Calls:
		c.call(&s.Call)
	case Answers:
		c.int(&s.Outcome.Result)
		c.int(&s.Outcome.Value)
		c.bool(&s.Outcome.Keep)
		c.bool(&s.Outcome.Integer)
		each(c, &s.Outcome.Status, c.int)
		listed(c, &c.recording.texts, &s.Outcome.Text)
	case Passes:
		listed(c, &c.recording.sites, &s.Line.Site)
		c.bool(&s.Line.First)
	case Ends:
		c.end(&s.End)
	}
}

func (c *coder) act(a *Act) {
	small(c, &a.Kind)
	listed(c, &c.recording.sites, &a.Site)
	c.address(&a.Addr)
	c.int(&a.Size)
	c.int(&a.Count)
	c.int(&a.Stride)
	small(c, &a.Before)
	small(c, &a.Value)
	c.bool(&a.Looped)
	each(c, &a.Mask, func(word *uint64) { small(c, word) })
}

func (c *coder) call(call *Call) {
	listed(c, &c.recording.calls, &call.Call)
	listed(c, &c.recording.texts, &call.Lacking)
	listed(c, &c.recording.sites, &call.Site)
	c.bool(&call.OffMainThread)
	c.bool(&call.Fortran)
	each(c, &call.Args, c.value)
}

func (c *coder) value(v *Value) {
	c.int(&v.Word)
	each(c, &v.List, c.int)
	listed(c, &c.recording.texts, &v.Text)
	listed(c, &c.recording.routines, &v.Routine)
	c.bool(&v.Unreadable)
}

func (c *coder) end(e *End) {
	c.int(&e.Status)
	c.string(&e.Signal)
	listed(c, &c.recording.sites, &e.Site)
	c.string(&e.Fault)
}

func (c *coder) request(q *Request) {
	small(c, &q.Kind)
	c.int(&q.Routine)
	each(c, &q.Handles, c.int)
	each(c, &q.Args, c.int)
}

func (c *coder) results(r *Results) {
	c.int(&r.Code)
	each(c, &r.Values, func(v *Result) {
		c.int(&v.Param)
		c.value(&v.Value)
	})
	each(c, &r.Nulled, func(s *Slot) {
		c.int(&s.Param)
		c.int(&s.Index)
	})
	c.int(&r.Unwritten)
	c.bool(&r.TooSmall)
}

func (c *coder) wakeup(w *Wakeup) {
	each(c, &w.Ready, c.int)
	each(c, &w.Deaths, func(d *Death) {
		c.int(&d.Rank)
		c.end(&d.End)
	})
	c.bool(&w.Computing)
	c.bool(&w.Interrupted)
}

func (c *coder) variable(v *Variable) {
	listed(c, &c.recording.texts, &v.Name)
	c.address(&v.Base)
	c.int(&v.Size)
	listed(c, &c.recording.types, &v.Type)
	listed(c, &c.recording.sites, &v.Frame)
}

func (c *coder) declaration(d *mem.Declaration) {
	listed(c, &c.recording.types, &d.Type)
	c.address(&d.Start)
	listed(c, &c.recording.texts, &d.Name)
	c.bool(&d.Doubtful)
	c.bool(&d.Retyped)
}

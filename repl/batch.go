package repl

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native"
	"github.com/mpish/mpish/core/native/compile"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// The exit statuses.
const (
	Clean       = 0
	Failure     = 1
	CannotStart = 2
)

// Batch runs a program to its end, for `run` and `explore`.
type Batch struct {
	Options
	Program  *Program
	Out, Err *Console
	Stdin    *os.File
	expired  atomic.Bool
	stdout   watchedWriter
}

// once runs the program, with its output going to out.
func (b *Batch) once(search *explore.Run, streams native.Streams) (w *world, findings []*event.Finding, err error) {
	w = &world{}
	var unit *script.Unit
	var lines *lineWriter
	if b.Program.executable == nil {
		lines = &lineWriter{Writer: bufio.NewWriterSize(streams.Out, 1<<16), eager: b.Out.Terminal, partial: map[int]string{}}
		w.machine = &script.Machine{Argv: b.Program.Argv, ReadFile: readSource, Print: lines.print}
		w.machine.Show = func(r *script.Rank, values []script.Value, options map[string]string) (string, error) {
			p, err := showValues(r, values, options, b.Out.Width())
			return b.Out.Render(p), err
		}
		if unit, err = w.machine.Compile(b.Program.Argv[0], 1, b.Program.source, script.Whole); err != nil {
			return nil, nil, err
		}
	}
	err = w.start(&b.Options, b.Program, mpi.Config{}, search, streams, func(r *script.Rank) {
		if !r.Exec(unit, nil) || !r.Finish() {
			w.Fail()
		}
	})
	if err != nil {
		return nil, nil, err
	}
	interrupted, _ := w.run()
	if lines != nil {
		lines.finish(w.Ranks)
	}
	if (interrupted || b.Interrupt.Load() && !w.finished()) && b.stdout.failure() == nil {
		w.Report(b.interruption(w))
	}
	return w, w.checker.Findings, nil
}

// interruption says where each rank was when time ran out, or at Ctrl-C.
func (b *Batch) interruption(w *world) *event.Finding {
	f := &event.Finding{Kind: errs.Limit, Message: "interrupted", Mention: event.Mention{Ranks: event.AllRanks(w.Ranks)}}
	if b.expired.Load() {
		f.Message = fmt.Sprintf("the run passes its timeout of %s", b.Timeout)
	} else if b.Signals.Status() != 0 {
		f.Message = "the run is ended by a signal"
	}
	groups := viz.Fold(f.Ranks, func(rank int) (event.Status, string) {
		s := w.status(rank)
		return s, fmt.Sprint(s.Site, viz.Doing(nil, s))
	})
	for _, g := range groups[:min(len(groups), viz.MaxGroups)] {
		doing := strings.Replace(viz.Doing(g.Ranks, g.Value).Text, "stopped", "running", 1)
		f.Related = append(f.Related, event.Mention{Role: g.Ranks.Phrase(), Site: g.Value.Site, Text: doing})
	}
	return f
}

func (w *world) finished() bool {
	for rank := range w.Ranks {
		if w.Rank(rank).Activity() != event.Finished {
			return false
		}
	}
	return true
}

// status is Rank.Status, cut short in a large world, where the ranks waited for would be many for each.
func (w *world) status(rank int) event.Status {
	s := w.Rank(rank).Status()
	if len(s.Waits) > 64 && w.Ranks > 1024 {
		s.Waits, s.Detail = nil, ""
	}
	return s
}

// lineWriter passes on whole lines, so that ranks do not write into each other's.
type lineWriter struct {
	*bufio.Writer
	eager   bool
	partial map[int]string
	flushed time.Time
}

func (w *lineWriter) print(rank int, text string) {
	text = w.partial[rank] + text
	end := strings.LastIndexByte(text, '\n') + 1
	if len(text) > w.Size() {
		end = len(text)
	}
	if delete(w.partial, rank); end < len(text) {
		w.partial[rank] = text[end:]
	}
	_, _ = w.WriteString(text[:end]) // the writer below keeps its error
	if w.eager || time.Since(w.flushed) > 50*time.Millisecond {
		_, w.flushed = w.Flush(), time.Now()
	}
}

func (w *lineWriter) finish(ranks int) {
	for rank := 0; len(w.partial) > 0 && rank < ranks; rank++ {
		_, _ = w.WriteString(w.partial[rank])
	}
	_ = w.Flush()
}

// watchedWriter stops the run when its output is lost.
type watchedWriter struct {
	to        io.Writer
	interrupt *atomic.Bool
	lost      atomic.Pointer[error]
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if err != nil {
		w.lost.Store(&err)
		w.interrupt.Store(true)
	}
	return n, err
}

func (w *watchedWriter) failure() error {
	if err := w.lost.Load(); err != nil {
		return *err
	}
	return nil
}

// streams passes the program's output through mpish, which would not otherwise know that it is lost.
// A terminal is left to the program.
func (b *Batch) streams() native.Streams {
	b.stdout.to, b.stdout.interrupt = b.Out.Writer, b.Interrupt
	streams := native.Streams{In: b.Stdin, Out: &b.stdout, Err: b.Err.Writer}
	if b.Out.Terminal && b.Program.executable != nil {
		streams.Out = b.Out.Writer
	} else if b.Out.sameFile(b.Err) {
		streams.Err = streams.Out // so that the two stay in order
	}
	return streams
}

func (b *Batch) startClock() (stop func() bool) {
	if b.Interrupt == nil {
		b.Interrupt = new(atomic.Bool)
	}
	if b.Timeout <= 0 {
		return func() bool { return false }
	}
	return time.AfterFunc(b.Timeout, func() {
		b.expired.Store(true)
		b.Interrupt.Store(true)
	}).Stop
}

// Run is `mpish run`. It returns the exit status.
func (b *Batch) Run() int {
	defer b.startClock()()
	w, findings, err := b.once(nil, b.streams())
	if w != nil && w.job != nil {
		w.job.Close()
	}
	b.Out.Lost = b.stdout.failure()
	if err != nil {
		return b.Refuse(b.Err, err)
	}
	run, scheduled := w.Chooser.(*explore.Run)
	if w.Abandoned() || scheduled && !run.Followed() && !check.Fails(findings, false) {
		return b.Refuse(b.Err, errors.New("the schedule does not fit this program; run `mpish explore` again"))
	}
	for _, f := range findings {
		b.Err.Draw(viz.Finding(f, b.Err.Width()))
	}
	return cmp.Or(b.conclude(b.Err.Draw, findings, false), w.exitStatus())
}

// Refuse reports why a program could not run, also in the report, and returns the exit status.
func (o *Options) Refuse(c *Console, err error) int {
	f := &event.Finding{Kind: errs.ScriptError, Severity: event.Error, Message: err.Error(), Count: 1}
	if bad, ok := errors.AsType[compile.Error](err); ok {
		f.Message, f.Site = bad.Message, &event.Site{File: bad.File, Line: bad.Line}
	}
	if bad, ok := errors.AsType[script.SourceError](err); ok {
		f = bad.Finding
		c.Draw(viz.Finding(f, c.Width()))
	} else {
		c.Draw(viz.Text(viz.Bad, "mpish: "+err.Error()))
	}
	o.conclude(c.Draw, []*event.Finding{f}, true)
	return CannotStart
}

// conclude writes the report, if one is wanted, and returns the exit status.
func (o *Options) conclude(complain func(viz.Picture), findings []*event.Finding, failed bool) int {
	if o.Report != "" {
		var report bytes.Buffer
		_ = check.WriteReport(&report, findings) // to memory
		if err := WriteFile(o.Report, report.Bytes()); err != nil {
			complain(viz.Text(viz.Bad, "mpish: --report: "+err.Error()))
			return CannotStart
		}
	}
	if failed || check.Fails(findings, o.Strict) {
		return Failure
	}
	return Clean
}

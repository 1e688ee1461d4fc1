package repl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/compile"
	"github.com/mpish/mpish/core/sched"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl/look"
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
	Program    *Program
	Out, Err   *Console
	Stdin      *os.File
	input      func() (*os.File, error) // in place of that
	firstError *event.Finding
	expired    atomic.Bool
	stdout     watchedWriter
}

// once runs the program, with the streams of s. A search, if there is one, makes its choices.
func (b *Batch) once(search *explore.Run, s debug.Setup) (*debug.World, error) {
	s.Ranks, s.Show = b.size(b.Program), b.show
	target, err := b.Program.driver.Start(s)
	if err != nil {
		return nil, err
	}
	cfg := mpi.Config{Ranks: s.Ranks, Like: b.Like, Interrupt: b.Interrupt}
	if search != nil {
		cfg.Chooser, cfg.Sinks = search, append(cfg.Sinks, search.Handle)
	} else if b.Schedule != nil {
		cfg.Chooser = explore.NewRun(*b.Schedule)
	}
	w := debug.NewWorld(cfg, target)
	w.Checker.Suppressions = b.Suppress
	if search != nil {
		search.Order = w.Checker.Races
	}
	defer b.showProgress()()
	interrupted := w.Run() == sched.Interrupted || b.Interrupt.Load() && !w.Finished()
	if interrupted && b.stdout.failure() == nil {
		w.Report(b.interruption(w))
	}
	return w, nil
}

// showProgress keeps a line up to date while a recording is checked.
func (b *Batch) showProgress() (stop func()) {
	if b.Program.recording == nil {
		return func() {}
	}
	done, ticks := make(chan struct{}), time.NewTicker(100*time.Millisecond)
	go func() {
		for {
			select {
			case <-ticks.C:
				b.Err.Progress(fmt.Sprintf("checking: %.0f%%", 100*b.Program.recording.Progress()))
			case done <- struct{}{}:
				return
			}
		}
	}()
	return func() {
		ticks.Stop()
		<-done
	}
}

func (b *Batch) show(rank mpi.View, values []debug.Value, options map[string]string) (string, error) {
	p, err := look.Values(rank, values, options, b.Out.Width())
	return b.Out.Render(p), err
}

// interruption says where each rank was when time ran out, or at Ctrl-C.
func (b *Batch) interruption(w *debug.World) *event.Finding {
	f := &event.Finding{
		Kind: errs.Limit, Message: "interrupted", Mention: event.Mention{Ranks: event.AllRanks(w.Ranks)},
	}
	if b.expired.Load() {
		f.Message = fmt.Sprintf("the run passes its timeout of %s", b.Timeout)
	} else if b.Signals.Status() != 0 {
		f.Message = "the run is ended by a signal"
	}
	// Processes compute at the same time, but of a script's ranks only one has run on.
	running := w.Upcoming()
	queues := func(rank int) bool {
		return w.Remote == nil && rank != running && w.View(rank).Activity() == event.Running
	}
	groups := viz.Fold(f.Ranks, func(rank int) (event.Status, string) {
		s := w.Status(rank)
		return s, fmt.Sprint(s.Site, viz.Doing(nil, s), queues(rank))
	})
	for _, g := range groups[:min(len(groups), viz.MaxGroups)] {
		doing := strings.Replace(viz.Doing(g.Ranks, g.Value).Text, "stopped", "running", 1)
		if queues(g.Ranks[0]) {
			doing = g.Ranks.Verb("waits", "wait") + " for a turn" + viz.Within(g.Value)
		}
		f.Related = append(f.Related, event.Mention{Role: g.Ranks.Phrase(), Site: g.Value.Site, Text: doing})
	}
	return f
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
func (b *Batch) streams() debug.Setup {
	b.stdout.to, b.stdout.interrupt = b.Out.Writer, b.Interrupt
	streams := debug.Setup{Out: &b.stdout, Err: b.Err.Writer, In: b.input}
	if b.Stdin != nil {
		streams.In = func() (*os.File, error) { return b.Stdin, nil }
	}
	if b.Out.Terminal {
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
	w, err := b.once(nil, b.streams())
	if err != nil {
		return b.Refuse(b.Err, err)
	}
	w.Target.Close() // but not the world: unwinding its ranks would only take time
	b.Out.Lost = b.stdout.failure()
	unsaved := w.Target.Save()
	findings := w.Checker.Findings
	run, scheduled := w.Chooser.(*explore.Run)
	if w.Abandoned() || scheduled && !run.Followed() && !check.Fails(findings, false) {
		return b.Refuse(b.Err, errors.New("the schedule does not fit this program; run `mpish explore` again"))
	}
	for _, f := range findings {
		b.Err.Draw(viz.Finding(f, b.Err.Width()))
		if f.Severity == event.Error && b.firstError == nil {
			b.firstError = f
		}
	}
	b.Err.Draw(viz.Suppressed(w.Checker.Suppressed))
	if caveat := b.Program.Caveat(); caveat != "" {
		b.Err.Draw(viz.Text(viz.Dim, caveat))
	}
	status, _ := w.Target.ExitStatus()
	if unsaved != nil {
		b.Err.Draw(viz.Text(viz.Bad, "mpish: --record: "+unsaved.Error()))
		status = CannotStart
	}
	return cmp.Or(b.conclude(b.Err.Draw, findings, false), status)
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
		write := check.WriteReport
		if strings.EqualFold(filepath.Ext(o.Report), ".sarif") {
			write = check.WriteSARIF
		}
		_ = write(&report, findings) // to memory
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

package repl

import (
	"bufio"
	"bytes"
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
		lines.broken = func() { b.Interrupt.Store(true) }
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
		if err := lines.finish(w.Ranks); err != nil {
			b.Out.Lost = err
		}
	}
	if interrupted && b.Out.Lost == nil {
		w.Report(b.interruption(w))
	}
	return w, w.checker.Findings, nil
}

// interruption says where each rank was when time ran out, or at Ctrl-C.
func (b *Batch) interruption(w *world) *event.Finding {
	f := &event.Finding{Kind: errs.Limit, Message: "interrupted", Mention: event.Mention{Ranks: event.AllRanks(w.Ranks)}}
	if b.expired.Load() {
		f.Message = fmt.Sprintf("the run passes its timeout of %s", b.Timeout)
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
	broken  func()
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
	_, err := w.WriteString(text[:end])
	if w.eager || time.Since(w.flushed) > 50*time.Millisecond {
		err, w.flushed = w.Flush(), time.Now()
	}
	if err != nil {
		w.broken()
	}
}

func (w *lineWriter) finish(ranks int) error {
	for rank := 0; len(w.partial) > 0 && rank < ranks; rank++ {
		_, _ = w.WriteString(w.partial[rank]) // Flush returns the error
	}
	return w.Flush()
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
	w, findings, err := b.once(nil, native.Streams{In: b.Stdin, Out: b.Out.Writer, Err: b.Err.Writer})
	if w != nil && w.job != nil {
		w.job.Close()
	}
	if err != nil {
		return b.Refuse(b.Err, err)
	}
	if run, scheduled := w.Chooser.(*explore.Run); w.Abandoned() || scheduled && !run.Followed() && !check.Fails(findings, false) {
		return b.Refuse(b.Err, errors.New("the schedule does not fit this program; run `mpish explore` again"))
	}
	for _, f := range findings {
		b.Err.Draw(viz.Finding(f, b.Err.Width()))
	}
	return b.conclude(b.Err.Draw, findings, false)
}

// Refuse reports why a program could not run, and returns the exit status.
func (o *Options) Refuse(c *Console, err error) int {
	if bad, ok := errors.AsType[script.SourceError](err); ok {
		c.Draw(viz.Finding(bad.Finding, c.Width()))
		o.conclude(c.Draw, []*event.Finding{bad.Finding}, true)
		return CannotStart
	}
	c.Draw(viz.Text(viz.Bad, "mpish: "+err.Error()))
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

// DefaultBudget is the most runs of a search, unless a flag says otherwise.
const DefaultBudget = 10000

// Explore is `mpish explore`. It returns the exit status.
func (b *Batch) Explore(budget int) int {
	if budget < 1 {
		return b.Refuse(b.Err, fmt.Errorf("--budget is %d; expected 1 or more", budget))
	}
	defer b.startClock()()
	var (
		failure  error
		output   lockedBuffer
		findings []*event.Finding // of the failing run, or the warnings of all
		seen     = map[string]bool{}
		tries    int
	)
	result := explore.Search(func(search *explore.Run, runs int) explore.Verdict {
		if tries++; runs >= budget || tries > 4*budget {
			return explore.Stopped
		}
		b.Err.Progress("explored " + event.Plural(runs, "run"))
		output.take()
		w, found, err := b.once(search, native.Streams{In: b.input(), Out: &output, Err: &output})
		if w != nil {
			w.close()
		}
		switch {
		case err != nil || b.Interrupt.Load():
			failure = err
			return explore.Stopped
		case check.Fails(found, b.Strict):
			findings = found
			return explore.Failed
		case w.Abandoned():
			return explore.Redundant
		}
		for _, f := range found {
			if key := fmt.Sprint(f.Kind, f.Site); !seen[key] {
				seen[key], findings = true, append(findings, f)
			}
		}
		return explore.Passed
	})
	if b.Err.Progress(""); failure != nil {
		return b.Refuse(b.Err, failure)
	}
	if result.Failing != nil {
		_, _ = io.WriteString(b.Out.Writer, output.take()) // the verdict below matters more
	}
	for _, f := range findings {
		b.Err.Draw(viz.Finding(f, b.Err.Width()))
	}
	b.Err.Draw(b.verdict(result, budget))
	return b.conclude(b.Err.Draw, findings, false)
}

// input returns standard input for one more run: the file from its start, or none.
func (b *Batch) input() *os.File {
	if b.Stdin == nil {
		return nil
	}
	if _, err := b.Stdin.Seek(0, io.SeekStart); err != nil {
		return nil
	}
	return b.Stdin
}

func (b *Batch) verdict(r explore.Result, budget int) (p viz.Picture) {
	runs := event.Plural(r.Runs, "run")
	switch {
	case r.Complete:
		p.Add(viz.Good.Ofs("explored %s: the search is complete, and none failed", runs))
	case r.Failing == nil && b.Interrupt.Load():
		p.Add(viz.Warn.Ofs("explored %s, and none failed; the search was stopped and is incomplete", runs))
	case r.Failing == nil:
		p.Add(viz.Warn.Ofs("explored %s, and none failed; the search is incomplete: it has spent its budget of %s (--budget)%s",
			runs, event.Number(budget), map[bool]string{true: ", mostly on runs that repeated others"}[r.Runs < budget]))
	default:
		p.Add(viz.Bad.Ofs("run %s fails", event.Number(r.Runs)))
		departures := r.Failing.Departures()
		for _, c := range departures[:min(len(departures), viz.MaxGroups)] {
			p.Add(viz.Plain.Ofs("  when %s", &c))
		}
		if len(departures) == 0 {
			p.Add(viz.Plain.Of("  with the first of each choice; unlike in `run`, a test or probe may then fail though it need not"))
		}
		flags := fmt.Sprint("--schedule ", r.Schedule)
		if b.Ranks > 0 {
			flags += fmt.Sprint(" -n ", b.Ranks)
		}
		if b.Like != nil && b.Like.Flag != "" {
			flags += " --like " + b.Like.Flag
		}
		p.Add(viz.Plain.Of("repeat it: "), viz.Bold.Ofs("mpish run %s %s", flags, strings.Join(b.Program.Argv, " ")))
	}
	return p
}

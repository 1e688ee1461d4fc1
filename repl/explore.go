package repl

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/internal/spool"
	"github.com/mpish/mpish/viz"
)

// DefaultBudget is the most runs of a search, unless a flag says otherwise.
const DefaultBudget = 10000

// exploration is what `mpish explore` keeps from run to run.
type exploration struct {
	*Batch
	budget, tries int
	input         *repeater
	output        spool.Spool
	failure       error
	findings      []*event.Finding // of the failing run, or the warnings of all
	suppressed    []*event.Finding // in the run that had the most
	status, rank  int              // that a process of the failing run exited with
}

// Explore is `mpish explore`. It returns the exit status.
func (b *Batch) Explore(budget int) int {
	if budget < 1 {
		return b.Refuse(b.Err, fmt.Errorf("--budget is %d; expected 1 or more", budget))
	}
	defer b.startClock()()
	x := &exploration{Batch: b, budget: budget}
	if b.Stdin != nil {
		x.input = newRepeater(b.Stdin)
	}
	result := explore.Search(x.run)
	b.Err.Progress("")
	if x.failure != nil {
		return b.Refuse(b.Err, x.failure)
	}
	if result.Failing != nil {
		_, b.Out.Lost = io.WriteString(b.Out.Writer, x.output.Take())
	}
	for _, f := range x.findings {
		b.Err.Draw(viz.Finding(f, b.Err.Width()))
	}
	b.Err.Draw(viz.Suppressed(x.suppressed))
	b.Err.Draw(x.verdict(result))
	return b.conclude(b.Err.Draw, x.findings, result.Failing != nil)
}

func (x *exploration) run(search *explore.Run, runs int) explore.Verdict {
	x.tries++
	if runs >= x.budget || x.tries > 4*x.budget {
		return explore.Stopped
	}
	x.Err.Progress("explored " + event.Plural(runs, "run"))
	x.output.Take()
	streams := debug.Setup{Out: &x.output, Err: &x.output}
	if x.input != nil {
		streams.In = x.input.open
		defer x.input.endRun()
	}
	w, err := x.once(search, streams)
	if err != nil {
		x.failure = err
		return explore.Stopped
	}
	w.Close()
	found := w.Checker.Findings
	if len(w.Checker.Suppressed) > len(x.suppressed) {
		x.suppressed = w.Checker.Suppressed
	}
	x.status, x.rank = w.Target.ExitStatus()
	switch {
	case x.Interrupt.Load():
		x.findings = append(x.findings, slices.DeleteFunc(found, func(f *event.Finding) bool {
			return f.Kind == errs.Limit || x.knows(f)
		})...)
		return explore.Stopped
	case check.Fails(found, x.Strict) || x.status != 0:
		x.findings = found
		return explore.Failed
	case w.Abandoned():
		return explore.Redundant
	}
	x.findings = append(x.findings, slices.DeleteFunc(found, x.knows)...)
	return explore.Passed
}

// knows reports whether an earlier run had such a finding.
func (x *exploration) knows(f *event.Finding) bool {
	return slices.ContainsFunc(x.findings, func(old *event.Finding) bool {
		return old.Kind == f.Kind && old.Site.String() == f.Site.String()
	})
}

func (x *exploration) verdict(r explore.Result) (p viz.Picture) {
	runs := event.Plural(r.Runs, "run")
	switch {
	case r.Failing != nil:
		return x.failed(r)
	case r.Exhausted && len(r.Limits) == 0:
		p.Add(viz.Good.Ofs("explored %s: the search is complete, and none failed", runs))
	case r.Exhausted:
		p.Add(viz.Warn.Ofs("explored %s, and none failed; the search is bounded, and MPI allows more:", runs))
		for _, l := range r.Limits[:min(len(r.Limits), viz.MaxGroups)] {
			p.Add(viz.Plain.Ofs("  %s at %s %s", l.Call, l.Site, untried(l.Bound, r.Schedule.Misses)))
		}
	case x.Interrupt.Load():
		p.Add(viz.Warn.Ofs("explored %s, and none failed; the search was stopped and is incomplete", runs))
	default:
		text := fmt.Sprintf("explored %s, and none failed; the search is incomplete: "+
			"it has spent its budget of %s (--budget)",
			runs, event.Number(x.budget))
		if r.Runs < x.budget {
			text += ", mostly on runs that repeated others"
		}
		p.Add(viz.Warn.Of(text))
	}
	return p
}

func untried(b event.Bound, misses int) string {
	switch b {
	case event.Misses:
		return fmt.Sprintf("may find nothing more than %s in a row", event.Plural(misses, "time"))
	case event.LateCancel:
		return "may be in time for an operation that was already matched"
	case event.OwnLocks:
		return "may be taken by the ranks in another order"
	default:
		return "may take messages out of order, as the hint mpi_assert_allow_overtaking allows"
	}
}

func (x *exploration) failed(r explore.Result) (p viz.Picture) {
	headline := fmt.Sprintf("run %s fails", event.Number(r.Runs))
	if x.status != 0 {
		headline += fmt.Sprintf(": rank %d exits with status %d", x.rank, x.status)
	}
	p.Add(viz.Bad.Of(headline))
	departures := r.Failing.Departures()
	for _, c := range departures[:min(len(departures), viz.MaxGroups)] {
		p.Add(viz.Plain.Ofs("  when %s", &c))
	}
	if len(departures) == 0 {
		p.Add(viz.Plain.Of("  with the first of each choice; unlike in `run`, a test or probe may then fail " +
			"though it need not"))
	}
	flags := fmt.Sprint("--schedule ", r.Schedule)
	if x.Ranks > 0 {
		flags += fmt.Sprint(" -n ", x.Ranks)
	}
	if x.Like != nil && x.Like.Flag != "" {
		flags += " --like " + x.Like.Flag
	}
	p.Add(viz.Plain.Of("repeat it: "), viz.Bold.Ofs("mpish run %s %s", flags, strings.Join(x.Program.Argv, " ")))
	return p
}

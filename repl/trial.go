package repl

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// At a stop, most statements only look: `seen[0]`, `print(x)`. Those are run as
// commands are, so that they are no step to go back over and drop no future.

// trial is the output of a statement that may yet turn out to change something.
type trial struct {
	items   []item
	partial string
}

func (t *trial) print(rank int, text string) {
	text, t.partial = t.partial+text, ""
	for line := range strings.Lines(text) {
		if !strings.HasSuffix(line, "\n") {
			t.partial = line
			return
		}
		t.items = append(t.items, item{rank, func(int) viz.Picture { return viz.Text(viz.Plain, line) }})
	}
}

// onlyLooks runs a statement if it changes nothing on any of its ranks, and reports whether that was so.
func (s *Session) onlyLooks(a *action) (looked bool, failure error) {
	r := s.run
	unit, err := r.machine.Compile(a.file, a.line, a.text, script.Trial)
	if err != nil {
		return false, nil
	}
	r.trial = &trial{}
	defer func() { r.trial = nil }()
	for _, rank := range a.ranks {
		changes, err := r.script(rank).Try(unit, r.scope(rank, a.frame))
		if changes {
			return false, nil
		}
		if r.trial.partial != "" {
			r.trial.print(rank, "\n")
		}
		if err != nil && failure == nil {
			failure = fmt.Errorf("%w, on rank %d", err, rank)
		}
	}
	r.output.items = append(r.output.items, r.trial.items...)
	r.flush()
	return true, failure
}

// Package check finds the mistakes that no single call can see, races and
// leaks, from a world's events. It also gathers all findings and folds repeats.
package check

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// Checker reads the events of one world.
type Checker struct {
	Findings []*event.Finding
	// SelfSynchronised says that the program has atomics of its own, which may
	// order its loads and stores in shared memory.
	SelfSynchronised bool

	world    *mpi.World
	ranks    []rankState
	segments map[int]*memory
	used     []*memory // the segments accessed since all ranks last met
	folded   map[foldKey]*event.Finding
	fresh    []*event.Finding
	isFresh  map[*event.Finding]bool
	latest   *event.Finding
	raced    map[racePair]*event.Finding // so that a repeat costs only a count
}

// NewWorld makes a world with a checker as its first sink.
func NewWorld(cfg mpi.Config, main func(*mpi.Rank)) (*mpi.World, *Checker) {
	c := &Checker{
		ranks: make([]rankState, cfg.Ranks), segments: map[int]*memory{},
		folded: map[foldKey]*event.Finding{}, isFresh: map[*event.Finding]bool{}, raced: map[racePair]*event.Finding{},
	}
	for id := range c.ranks {
		c.ranks[id].clock = event.Clock{}.At(event.Stamp{Rank: id, Tick: 1})
	}
	cfg.Sinks = append([]func(*event.Event){c.handle}, cfg.Sinks...)
	c.world = mpi.NewWorld(cfg, main)
	c.world.Knows = c.Knows
	return c.world, c
}

// Run runs a Go program on every rank, finalizes MPI for it, and returns the findings.
func Run(cfg mpi.Config, main func(*mpi.Rank) error) []*event.Finding {
	w, c := NewWorld(cfg, func(r *mpi.Rank) {
		err := main(r)
		if done, _ := r.Finalized(); err == nil && !done {
			err = r.Finalize()
		}
		if err == nil {
			return
		}
		if e, ok := errors.AsType[*errs.Error](err); !ok || !e.Fatal {
			r.Report(r.Finding(errs.CheckFailed, "%v", err))
		}
		r.World().Fail()
	})
	defer w.Close()
	w.Run()
	return c.Findings
}

func (c *Checker) handle(e *event.Event) {
	switch e.Kind {
	case event.Signal:
		c.signal(e.Rank, e.Sync)
	case event.Await:
		c.await(e.Rank, e.Sync, e.N > 0, e.N == len(c.ranks))
	case event.Began:
		c.begin(e.Access)
	case event.Ended:
		c.end(e.Rank, e.Access)
	case event.Touched:
		if e.Access.Type.IsBasic() {
			c.touch(e.Access)
		} else {
			c.loop(e.Access)
		}
	case event.Exposed, event.Withdrawn:
		m := c.memory(e.Access.Memory)
		if m.expose(e.Access, e.Kind == event.Exposed); m.windows.Len() == 0 && e.Access.Memory < 0 {
			delete(c.segments, e.Access.Memory)
			c.used = slices.DeleteFunc(c.used, func(other *memory) bool { return other == m })
		}
	case event.Found:
		c.add(e.Finding)
	case event.Finalized:
		c.leaks(c.world.Rank(e.Rank))
	}
}

// foldKey is what two findings share if they are the same mistake.
type foldKey struct {
	kind          errs.Kind
	severity      event.Severity
	site, related *event.Site
	message       string // without its numbers
}

func (c *Checker) add(f *event.Finding) {
	key := foldKey{kind: f.Kind, severity: f.Severity, site: f.Site}
	key.message = strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, f.Message)
	if len(f.Related) > 0 {
		key.related = f.Related[0].Site
	}
	first := c.folded[key]
	if first == nil {
		first, c.folded[key], c.Findings = f, f, append(c.Findings, f)
	} else {
		merge(&first.Mention, &f.Mention)
		for i := range min(len(first.Related), len(f.Related)) {
			if first.Related[i].Site == f.Related[i].Site && first.Related[i].Text == f.Related[i].Text {
				merge(&first.Related[i], &f.Related[i])
			}
		}
	}
	c.again(first)
}

func (c *Checker) again(f *event.Finding) {
	if f.Count, c.latest = f.Count+1, f; !c.isFresh[f] {
		c.fresh, c.isFresh[f] = append(c.fresh, f), true
	}
}

func merge(into, from *event.Mention) {
	for _, rank := range from.Ranks {
		into.Ranks = into.Ranks.With(rank)
	}
}

// Fresh returns the findings that are new, or have happened again, since it was last called.
func (c *Checker) Fresh() []*event.Finding {
	fresh := c.fresh
	c.fresh = nil
	clear(c.isFresh)
	return fresh
}

// Fails reports whether findings fail a run. With strict, warnings do too.
func Fails(findings []*event.Finding, strict bool) bool {
	return slices.ContainsFunc(findings, func(f *event.Finding) bool {
		return f.Severity == event.Error || strict && f.Severity == event.Warning
	})
}

// WriteReport writes findings as JSON.
func WriteReport(w io.Writer, findings []*event.Finding) error {
	type site struct {
		Ranks string `json:"ranks"`
		File  string `json:"file"`
		Line  int    `json:"line"`
		Call  string `json:"call"`
	}
	type entry struct {
		Kind     errs.Kind      `json:"kind"`
		Severity event.Severity `json:"severity"`
		Message  string         `json:"message"`
		Count    int            `json:"count"`
		Sites    []site         `json:"sites"`
	}
	entries := []entry{}
	for _, f := range findings {
		e := entry{f.Kind, f.Severity, f.Message, f.Count, []site{}}
		mentions := append([]event.Mention{f.Mention}, f.Related...)
		for _, frame := range slices.Backward(f.Stack) {
			if frame.Role != "" {
				mentions = append(mentions, event.Mention{Site: frame.Site, Call: frame.Call})
			}
		}
		for _, m := range mentions {
			if len(m.Ranks) == 0 {
				m.Ranks = f.Ranks
			}
			if m.Site == nil {
				continue
			}
			if s := (site{m.Ranks.String(), m.Site.File, m.Site.Line, m.Call}); !slices.Contains(e.Sites, s) {
				e.Sites = append(e.Sites, s)
			}
		}
		entries = append(entries, e)
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(map[string][]entry{"findings": entries})
}

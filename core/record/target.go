package record

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/replay"
)

// This file shows a recording to the debugger.

// run is one replay. It implements replay.Source.
type run struct {
	players  []*player
	invented int // addresses
}

func (r *run) Process(rank int) replay.Process   { return r.players[rank] }
func (r *run) Await(time.Duration) replay.Wakeup { return replay.Wakeup{} }
func (r *run) Collides([]int) int                { return -1 }

type target struct {
	*replay.Target
	folder *Folder
}

// Start implements debug.Program.
func (f *Folder) Start(s debug.Setup) (debug.Target, error) {
	if s.Ranks != len(f.files) {
		return nil, fmt.Errorf("%s is a recording of %s", f.path, event.Plural(len(f.files), "rank"))
	}
	f.done.Store(0)
	r := &run{}
	for rank := range f.files {
		r.players = append(r.players, &player{decoder: f.newDecoder(rank, &f.done), run: r, rank: rank})
	}
	places := &places{Folder: f, known: map[int][]*slot{}}
	return target{replay.Stored(r, places, s.Ranks, f.files[0].Flags&WholeHeap != 0), f}, nil
}

func (t target) Again(s debug.Setup) (debug.Target, error) { return t.folder.Start(s) }
func (t target) Reruns() bool                              { return true }

func (t target) Configure(cfg *mpi.Config) {
	t.Target.Configure(cfg)
	first := t.folder.newDecoder(0, new(atomic.Int64))
	first.tree() // the constants come before it
	cfg.Recorded, cfg.Like = true, first.like
}

// places implements replay.Symbols. A recording can stop where it has a call or a callback.
type places struct {
	*Folder
	known map[int][]*slot // by rank
}

func (p *places) File() string               { return p.path }
func (p *places) EveryLine() bool            { return false }
func (p *places) StopsAt(c *calls.Call) bool { return c != nil && !c.Silent && !c.ScriptOnly }
func (p *places) Note(int) string            { return "" }
func (p *places) Program(int) int            { return 0 }

// Source has the lines that were recorded. The rest come from a file of this machine's, if that has those too.
func (p *places) Source(file string) []string {
	const longest = 1 << 22
	if p.sources[file] == nil {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() < longest {
			text, _ := os.ReadFile(file) // then it has no lines
			p.sources[file] = strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n")
		}
	}
	var recorded []string
	here, same := p.sources[file], true
	for site := range p.sites {
		if site.File != file || site.Line == 0 || site.Line > longest || site.Source == "" {
			continue
		}
		recorded = append(recorded, make([]string, max(0, site.Line-len(recorded)))...)
		recorded[site.Line-1] = site.Source
		same = same && site.Line <= len(here) && here[site.Line-1] == site.Source
	}
	if same && recorded != nil {
		return here
	}
	return recorded
}

// slots lists those of some ranks, among them one that the user is about.
func (p *places) slots(rank int) (all []*slot) {
	for _, each := range slices.Compact([]int{rank, min(1, len(p.files)-1), len(p.files) - 1}) {
		if p.known[each] == nil {
			d := p.newDecoder(each, new(atomic.Int64))
			for d.tree() != nil {
				continue
			}
			p.known[each] = d.slots
		}
		all = append(all, p.known[each]...)
	}
	return all
}

// callsWhere returns the place of the calls whose stacks have some frame, and one such frame if there is any.
func (p *places) callsWhere(rank int, wanted func(*event.Site) bool) (at debug.Place, example *event.Site) {
	find := func(site *event.Site) *event.Site {
		for frame := range site.Stack() {
			if wanted(frame) {
				return frame
			}
			if frame.Callback {
				break
			}
		}
		return nil
	}
	at.Calls = func(e *event.Event) bool { return e.BeginsCall() && find(e.Site) != nil }
	at.Matches = at.Calls
	for _, s := range p.slots(rank) {
		if frame := find(s.Site); frame != nil && s.call != nil {
			return at, frame
		}
	}
	return at, nil
}

func (p *places) Line(rank int, file string, line int) (debug.Place, error) {
	at, example := p.callsWhere(rank, func(site *event.Site) bool {
		return site.Line == line && (file == "" && site.IsOwn() || debug.InFile(site, file))
	})
	if example == nil {
		return at, fmt.Errorf("the recording has no call at line %d, and can stop only at calls and callbacks", line)
	}
	at.Label, at.File, at.Line = example.String(), example.File, line
	return at, nil
}

func (p *places) Function(rank int, name string) (debug.Place, error) {
	var names []string
	at, example := p.callsWhere(rank, func(site *event.Site) bool { return debug.NamesFunction(name, site.Func) })
	for _, s := range p.slots(rank) {
		names = append(names, s.Site.Func)
		for _, r := range s.Routines {
			if r.Site.Func == name {
				example = r.Site
				at.Calls = func(e *event.Event) bool {
					return (e.Kind == event.AttrCopy || e.Kind == event.AttrDelete) && e.Callback == name
				}
			}
		}
	}
	at.Label, at.Matches = "function "+name, at.Calls
	if example == nil {
		return at, errs.NoSuch("function", name, names)
	}
	return at, nil
}

func (p *places) MayName(rank int, name string, _ bool) (may bool, others []string) {
	for _, s := range p.slots(rank) {
		for _, known := range s.Names {
			others = append(others, known)
		}
	}
	return slices.Contains(others, name), others
}

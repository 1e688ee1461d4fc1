package repl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native"
	"github.com/mpish/mpish/core/sched"
	"github.com/mpish/mpish/core/script"
)

// DefaultRanks is the size of a world unless something says otherwise.
const DefaultRanks = 4

// Options are the command line's flags.
type Options struct {
	Ranks    int // 0 for the file's, or the default
	Like     *mpi.Library
	Schedule *explore.Schedule // nil for the usual one
	Report   string
	Strict   bool
	Timeout  time.Duration
	// Interrupt is set by Ctrl-C.
	Interrupt *atomic.Bool
	Signals   *Signals // nil unless they are caught
}

// Program is a file to run, with its arguments.
type Program struct {
	Argv       []string
	source     string
	executable *native.Executable // nil for a script
	ranks      int                // from its comment
}

// readSource reads a text file, as far as is needed to know that it is too long.
func readSource(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, 2*script.MaxSource+4))
}

// rankComment finds a "ranks: N" comment among the first lines.
func rankComment(text string) (int, error) {
	const firstLines = 20
	head := bytes.SplitN([]byte(text[:min(len(text), 1<<14)]), []byte("\n"), firstLines+1)
	pattern := regexp.MustCompile(`(?i)^\s*(?:#|//|/?\*)+\s*ranks\s*:\s*(-?\d+)`)
	for _, line := range head[:min(len(head), firstLines)] {
		if m := pattern.FindSubmatch(line); m != nil {
			n, _ := strconv.Atoi(string(m[1])) // out of range gives a number that is refused too
			return n, CheckRanks(n)
		}
	}
	return 0, nil
}

// CheckRanks refuses a world that cannot be made.
func CheckRanks(n int) error {
	if n < 1 {
		return fmt.Errorf("the number of ranks is %d; expected 1 or more", n)
	} else if n > mpi.MaxRanks {
		return fmt.Errorf("limit: %s ranks pass the limit of %s", event.Number(n), event.Number(mpi.MaxRanks))
	} else if err := (mem.Budget{Ranks: n}).Afford(n * rankBytes); err != nil {
		return fmt.Errorf("limit: with %s ranks, %w", event.Number(n), err)
	}
	return nil
}

// Load reads a script, or builds or finds an executable. A compiler's messages go to diagnostics.
func Load(argv []string, diagnostics io.Writer) (*Program, error) {
	p := &Program{Argv: argv}
	data, err := readSource(argv[0])
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if p.executable, err = native.Find(argv[0], data, err, diagnostics); err != nil {
		return nil, err
	}
	p.source = script.Decode(data)
	if p.ranks, err = rankComment(p.source); err != nil {
		return nil, fmt.Errorf("%s: %w", argv[0], err)
	}
	return p, nil
}

// Script makes a program of a script's text.
func Script(name, source string) *Program {
	ranks, err := rankComment(source)
	if err != nil {
		ranks = 0
	}
	return &Program{Argv: []string{name}, source: source, ranks: ranks}
}

func (o *Options) size(p *Program) int {
	switch {
	case o.Ranks > 0:
		return o.Ranks
	case p != nil && p.ranks > 0:
		return p.ranks
	}
	return DefaultRanks
}

// rankBytes is the least memory that a rank takes.
const rankBytes = 11 << 10

// world is a world with its checker and the driver of its ranks.
type world struct {
	*mpi.World
	checker *check.Checker
	machine *script.Machine
	scripts []*script.Rank
	job     *native.Job // instead of those
}

// start makes a world. For a script, each rank runs main; an executable is launched with streams.
func (w *world) start(o *Options, p *Program, cfg mpi.Config, search *explore.Run, streams native.Streams, main func(*script.Rank)) error {
	cfg.Ranks, cfg.Like, cfg.Interrupt, cfg.Driven = o.size(p), o.Like, o.Interrupt, true
	if search == nil && o.Schedule != nil {
		cfg.Chooser = explore.NewRun(*o.Schedule)
	} else if search != nil {
		cfg.Chooser, cfg.Sinks = search, append(cfg.Sinks, search.Handle)
	}
	body := func(r *mpi.Rank) { main(w.script(r.ID())) }
	if p != nil && p.executable != nil {
		var err error
		if w.job, err = p.executable.Launch(p.Argv[1:], &cfg, streams); err != nil {
			return err
		}
		body = w.job.Serve
		w.job.OnAtomics = func() { w.checker.SelfSynchronised = true }
	}
	w.scripts = make([]*script.Rank, cfg.Ranks)
	if w.World, w.checker = check.NewWorld(cfg, body); search != nil {
		search.Checker = w.checker
	}
	return nil
}

func (w *world) script(rank int) *script.Rank {
	if w.scripts[rank] == nil {
		w.scripts[rank] = w.machine.NewRank(w.Rank(rank))
	}
	return w.scripts[rank]
}

// run is World.Run under the limit on memory.
func (w *world) run() (interrupted, halted bool) {
	if w.job == nil {
		defer w.machine.WatchHeap()()
	}
	outcome := w.Run()
	return outcome == sched.Interrupted, outcome == sched.Halted
}

// exitStatus is the program's own.
func (w *world) exitStatus() (status int) {
	if w.job != nil {
		status, _ = w.job.Status()
	}
	return status
}

// close unwinds the ranks and ends their processes.
func (w *world) close() {
	if w.Close(); w.job != nil {
		w.job.Close()
	}
}

package repl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/explore"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native"
	"github.com/mpish/mpish/core/record"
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
	Suppress check.Suppressions
	Timeout  time.Duration
	// Interrupt is set by Ctrl-C.
	Interrupt *atomic.Bool
	Signals   *Signals // nil unless they are caught
}

// Program is a file to run, with its arguments.
type Program struct {
	Argv   []string
	driver debug.Program
	ranks  int // from its comment
	// Rest is what came after a colon in a compiled program's arguments, or nil.
	Rest       []string
	executable *native.Executable
	recording  *record.Folder
	added      int // the ranks of further programs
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
	pattern := regexp.MustCompile(`(?i)^\s*(?:#|!|//|/?\*|^c\s)+\s*ranks\s*:\s*(-?\d+)`)
	for _, line := range head[:min(len(head), firstLines)] {
		if m := pattern.FindSubmatch(line); m != nil {
			n, _ := strconv.Atoi(string(m[1])) // out of range gives a number that is refused too
			return n, CheckRanks(n)
		}
	}
	return 0, nil
}

// rankBytes is the least memory that a rank takes.
const rankBytes = 11 << 10

// CheckRanks refuses a world that cannot be made.
func CheckRanks(n int) error {
	switch {
	case n < 1:
		return fmt.Errorf("the number of ranks is %d; expected 1 or more", n)
	case n > mpi.MaxRanks:
		return fmt.Errorf("limit: %s ranks pass the limit of %s", event.Number(n), event.Number(mpi.MaxRanks))
	}
	if err := (mem.Budget{Ranks: n}).Afford(n * rankBytes); err != nil {
		return fmt.Errorf("limit: with %s ranks, %w", event.Number(n), err)
	}
	return nil
}

// Part is one of the programs in a world, as the command line gives it.
type Part struct {
	Argv        []string
	Ranks       int
	Env, AllEnv []string
	Dir         string
	Recording   native.Recording
}

// Load reads a script, or builds or finds an executable. A compiler's messages go to diagnostics.
func Load(argv []string, diagnostics io.Writer) (*Program, error) {
	return LoadPart(Part{Argv: argv}, diagnostics)
}

// LoadPart is Load with mpiexec's flags. This is the one place that chooses a driver.
func LoadPart(part Part, diagnostics io.Writer) (*Program, error) {
	argv := part.Argv
	if info, err := os.Stat(argv[0]); err == nil && info.IsDir() {
		return loadRecording(part)
	}
	data, err := readSource(argv[0])
	if bytes.HasPrefix(data, []byte(record.Magic)) {
		return nil, fmt.Errorf("%s is one rank of a recording; give its folder", argv[0])
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	source := script.Decode(data)
	p := newScript(argv, source)
	if colon := slices.Index(argv, ":"); colon > 0 {
		argv, p.Rest = argv[:colon], argv[colon+1:]
	}
	p.executable, err = native.Find(argv, data, err, diagnostics)
	switch {
	case err != nil:
		return nil, err
	case p.executable != nil:
		p.executable.Record(part.Recording)
		p.driver, err = p.executable, p.executable.Configure(part.Dir, part.Env, part.AllEnv)
	case part.Recording.Dir != "":
		err = errors.New("--record is for compiled programs; a script is its own recording")
	case part.Dir != "" || len(part.Env)+len(part.AllEnv) > 0:
		err = errors.New("a script has no environment and no folder")
	default:
		p.Rest = nil // its arguments are its own
	}
	if err == nil {
		p.ranks, err = rankComment(source)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argv[0], err)
	}
	return p, nil
}

func loadRecording(part Part) (*Program, error) {
	if len(part.Argv) > 1 || part.Dir != "" || len(part.Env)+len(part.AllEnv) > 0 || part.Recording.Dir != "" {
		return nil, fmt.Errorf("%s is a recording, which takes no arguments, environment or --record", part.Argv[0])
	}
	return Recording(part.Argv[0], os.DirFS(part.Argv[0]))
}

// Recording makes a program of a recording's files.
func Recording(name string, files fs.FS) (*Program, error) {
	folder, err := record.OpenFS(name, files)
	if err != nil {
		return nil, err
	}
	return &Program{Argv: []string{name}, driver: folder, ranks: folder.Ranks(), recording: folder}, nil
}

// Caveat says what cannot be known of the program, or is "".
func (p *Program) Caveat() string {
	if p == nil || p.recording == nil {
		return ""
	}
	return p.recording.Caveat()
}

// CheckOptions refuses those that would mean nothing.
func (p *Program) CheckOptions(o *Options, explores bool) error {
	if p.recording != nil && (explores || o.Schedule != nil || o.Like != nil && o.Like != mpi.Libraries[0]) {
		return fmt.Errorf("%s is a recording, whose choices have been made", p.Argv[0])
	}
	return nil
}

// Add gives another program the last ranks of the world, and returns its Rest.
func (p *Program) Add(part Part, diagnostics io.Writer) (rest []string, err error) {
	other, err := LoadPart(part, diagnostics)
	if err != nil {
		return nil, err
	}
	if other.executable == nil {
		return nil, fmt.Errorf("%s is a script, which cannot share a world with compiled programs", part.Argv[0])
	}
	ranks := cmp.Or(part.Ranks, 1)
	p.executable.Add(other.executable, ranks)
	p.ranks, p.added = 1, p.added+ranks
	return other.Rest, nil
}

// Script makes a program of a script's text.
func Script(name, source string) *Program {
	p := newScript([]string{name}, source)
	if ranks, err := rankComment(source); err == nil {
		p.ranks = ranks
	}
	return p
}

func newScript(argv []string, source string) *Program {
	return &Program{Argv: argv, driver: &script.Program{Argv: argv, Source: source, ReadFile: readSource}}
}

// promptOnly is the program of ranks that run only what is typed.
func promptOnly() *Program { return newScript(nil, "") }

func (o *Options) size(p *Program) int { return cmp.Or(o.Ranks, p.ranks, DefaultRanks) + p.added }

// ReadSuppressions reads the file of --suppress.
func ReadSuppressions(path string) (check.Suppressions, error) {
	data, err := readSource(path)
	if err != nil {
		return nil, fmt.Errorf("--suppress: %w", err)
	}
	return check.ParseSuppressions(path, script.Decode(data))
}

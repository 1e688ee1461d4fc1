package mpi

import (
	"sync/atomic"
	"time"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/sched"
	"github.com/mpish/mpish/core/storage"
)

// MaxRanks limits the size of a world.
const MaxRanks = 1 << 20

// Config describes a world. Only Ranks is required.
type Config struct {
	Ranks   int
	Like    *Library      // nil for mpish's own choices
	Chooser sched.Chooser // nil to settle each choice as soon as it arises
	// Sinks get every event. They must copy one to keep it.
	Sinks []func(*event.Event)
	// Record emits the events that only histories and the debugger need.
	Record bool
	// Interrupt stops Run, from any goroutine.
	Interrupt *atomic.Bool
	// Order, if set, lets the rules that depend on what MPI guarantees to have happened be checked.
	Order Order

	// Driven says that a driver gives each Thread its site, and says which calls' errors are looked at.
	Driven bool
	// Remote is nil unless the ranks' programs run outside this process. They must then call MPI_Init.
	Remote Remote
	// Recorded says that they ran earlier, on any library. Each call has a Course, and memory has no contents.
	Recorded bool
}

// Order is the happens-before order, as something has worked it out from the events.
type Order interface {
	// Follows reports whether MPI guarantees that the one signal of s is before what a rank does next.
	Follows(rank int, s *event.Sync) bool
	// Clashed reports whether something has been seen to touch the memory of a use, by its number.
	Clashed(use int) bool
}

// Remote is all that a world learns of programs outside it, other than their calls. A replay gives the same answers.
type Remote interface {
	Space(rank int) mem.Space
	// Await gives the ranks that are computing some time, and wakes those that are ready.
	Await(timeout time.Duration) Awaited
	// Collides returns one of some blocked ranks on which another thread is trying to make a call, or -1.
	Collides(ranks []int) int
	// Disk has the files that a rank can open.
	Disk(rank int) Disk
	// Program is the place of a rank's program, among several in one world.
	Program(rank int) int
	// Learn passes on something that depends on the ranks' data, which a replay does not have.
	Learn(fact bool) bool
	// LearnValues does the same for the values that a picture of a transfer shows.
	LearnValues(values []string) []string
}

// Awaited is how Remote.Await has ended.
type Awaited uint8

// The ends of Await.
const (
	NoneComputing Awaited = iota
	Woken
	StillComputing
	Interrupted // while some rank was still computing
)

func (w *World) learn(fact bool) bool {
	if w.Remote == nil {
		return fact
	}
	return w.Remote.Learn(fact)
}

// World is all the ranks of one run.
type World struct {
	Config
	*sched.Scheduler
	// Interactive says that more statements may come, so that polling ranks
	// are left to wait and a failure ends only the statement.
	Interactive bool
	// Ending says that the input is over, so a rank that still polls will do so for ever.
	Ending bool
	// HaltWanted makes Run return at the running rank's next safe point.
	HaltWanted bool

	ranks         []Rank
	everyone      *context
	last          *context // where MPI_Finalize meets
	contexts      int
	segments      int
	windows       int // so many ranks' windows exist
	sharedWindows int // among those
	scratch       mem.Scratch
	calls         int   // the virtual clock, in microseconds
	progress      int   // counts effects that a polling rank might be waiting for
	newlyBlocked  []int // the first to block since a send was buffered
	pollers       []*Rank
	computing     []*Rank
	opened        map[storage.Identity]*history
	files         int  // that are open
	disk          Disk // of ranks in this process
	choicePoints  []*choicePoint
	layouts       map[*event.Site]*datatype.Type // the last that each place made
	loops         map[[3]int]*datatype.Type      // of TouchEach
	fittings      map[fitting]*ctype.Mismatch
	lastFitting   fitting // that had no mismatch
	derived       map[derivation]*rankList
	remembered    int // members of those
	orders        map[string]*callbackOrder
	ownLocks      map[lockAddress]*ownLock
	late          []*Rank // in awaitOthers
	guessed       bool
	meetings      int
	failed        bool
	muted         bool
	emitting      []*event.Event
	depth         int
	brief         event.Event
	briefAccess   event.Access
	uses          int // the highest number of one
	spareUses     []int
	patience      int  // how often pollers have been woken in vain
	refused       bool // the chooser took none of the last options
}

// NewWorld makes a world in which each rank will run main.
func NewWorld(cfg Config, main func(*Rank)) *World {
	if cfg.Like == nil {
		cfg.Like = Libraries[0]
	}
	w := &World{Config: cfg, ranks: make([]Rank, cfg.Ranks), layouts: map[*event.Site]*datatype.Type{}}
	w.Scheduler = sched.New(cfg.Ranks, func(id int) {
		r := &w.ranks[id]
		r.staySuspended()
		main(r)
		r.exited = true
		r.endProgram()
	})
	if cfg.Interrupt != nil {
		w.Scheduler.Interrupt = cfg.Interrupt
	}
	all := &rankList{ranks: event.AllRanks(cfg.Ranks), identity: true}
	w.everyone, w.last = w.newContext(all, nil), w.newContext(all, nil)
	for id := range w.ranks {
		r := &w.ranks[id]
		r.w, r.id, r.task = w, id, w.Task(id)
		if cfg.Driven { // a Go program's heap is its own business
			r.local.Budget.Ranks = cfg.Ranks
		}
		r.space = &r.local
		if cfg.Remote != nil {
			r.space = cfg.Remote.Space(id)
		}
	}
	return w
}

// Rank returns a rank by its number in MPI_COMM_WORLD.
func (w *World) Rank(id int) *Rank { return &w.ranks[id] }

// Muted reports whether it is the debugger that is at work, in Thread.Untraced.
func (w *World) Muted() bool { return w.muted }

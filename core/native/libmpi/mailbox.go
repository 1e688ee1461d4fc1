package libmpi

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/replay"
)

// A rank and the runtime take turns with a mailbox in shared memory. Whoever waits yields its
// processor a few times, and then sleeps on a socket, which the other rings. c/rank.h has the same layout.

// The sizes of a mailbox's parts.
const (
	MaxArgs      = 16
	MaxFrames    = 24
	MaxWatched   = 32
	MaxRecords   = 1024
	MaxVersion   = 128
	MaxText      = 1 << 16
	MaxRegisters = 32
	MaxSuspects  = 4
	MaxCopies    = 8
	MaxWrites    = 64
	CopiedBytes  = 4096
	MaxStep      = 1 << 24 // a record's count, and its stride either way
)

// Where other threads keep the cores busy, a yield costs their time slice. After one
// that takes so many nanoseconds, a side goes straight to sleep for so many turns.
const (
	LongYield = 1_000_000
	CalmTurns = 128
)

// Whose turn it is.
const (
	RanksTurn = iota
	RuntimesTurn
)

// What a rank says, and what the runtime answers.
const (
	OpCall = iota + 1
	OpReturn
	OpRecords
	OpThrow // an exception is leaving the innermost callback
	OpJump  // that has been left some time ago, as by a longjmp
	OpLine  // it has come to a line that the debugger wants to hear of

	OpDone
	OpCopy
	OpDelete
	OpHandle
	OpReduce
	OpQuery // these three are for a generalized request
	OpRelease
	OpCancel
	OpAlloc
	OpFree
	OpMap
	OpUnmap
	OpPython // a question, after which it waits for its answer again
	OpFreeze // likewise
)

// The marks on a call and its arguments.
const (
	InFortran = 1 << 16 // on its number
	IsSection = 1 << 62 // on a buffer, which is then the address of its description

	// A callback's style is in the top byte of its address.
	StyleShift      = 56
	StyleFortran    = 1
	StyleFortranInt = 2 // its attributes are default integers
	StyleClosure    = 3 // the address is of a function's address and its state

	StatusWords = 4 // the last arguments of a query callback hold a status
)

// RecordFrame is the kind of a record that is no act, but the next frame of a stack with a new number.
const RecordFrame = int(replay.ActKinds)

// Record is a replay.Act that a rank has done since its last message.
type Record struct {
	Kind, PC, Stack, Addr, Size, Count, Stride int
	Before, Value                              uint64
}

// Watch is the addresses whose stores are to be reported, and whose loads too if Loads is 1.
type Watch struct{ Lo, Hi, Loads int }

// Suspect is a load that a rank has repeated since its last message, and may be spinning on.
type Suspect struct{ PC, Reloads int }

// Caller is the least that it takes to find a function's frame, and its callers'.
type Caller struct{ PC, SP, FP int }

// Registers are by their numbers in DWARF. Known has a bit for each that has its value.
type Registers struct {
	PC, Known int
	Values    [MaxRegisters]int
}

// State is what the library answers some calls from. Its flags are 0 or 1.
type State struct{ Initialized, Finalized, Provided, Rank, Size int }

// Mailbox is one rank's.
type Mailbox struct {
	Turn, RankAsleep, RuntimeAsleep, Spins atomic.Uint32
	Parcel, Copier                         atomic.Uint32 // their states
	Blocked                                atomic.Uint32 // it waits for a POSIX lock
	Callers                                atomic.Uint32 // so many threads wait for another's call to end

	// What nearly every message has is close together, since each line of the cache goes from core to core.
	Op, Call, NRecords                           int
	NWrites                                      atomic.Int64
	Args                                         [MaxArgs]int
	Caller                                       Caller
	Stack, StackTop, OffMainThread, Alone, NText int
	NCopies                                      int
	Copies                                       [MaxCopies]datatype.Run
	Copied                                       [CopiedBytes]byte
	Writes                                       [MaxWrites]datatype.Run
	Written                                      [CopiedBytes]byte
	Registers                                    Registers // inside the library, or at a trap
	Suspects                                     [MaxSuspects]Suspect

	Pid, ABI, Symbols            int // its place in abi.All, and the address of its table
	Observed, Atomics, Debugging int
	Frozen                       int // the id of the last copy

	State          State
	LibraryVersion [MaxVersion]byte
	NCrash         int
	Crash          [MaxFrames]int // the return addresses at a fatal signal
	NWatched       int
	Watched        [MaxWatched]Watch
	Records        [MaxRecords]Record
	Text           [MaxText]byte // for and from python.py
}

// Message is a private copy of what a rank has sent.
type Message struct {
	Op, Call        int
	Args            [MaxArgs]int
	Caller          Caller
	Stack, StackTop int
	OffMainThread   bool
	Fortran         bool
	Records         []Record
}

// ErrGarbled is a mailbox that the program has scribbled on.
var ErrGarbled = errors.New("it has overwritten its channel to mpish")

// Decode copies and checks what is in the mailbox, given how many functions there are.
func (b *Mailbox) Decode(functions int) (Message, error) {
	m := Message{
		Op: b.Op, Call: b.Call &^ InFortran, Args: b.Args, Caller: b.Caller, Stack: b.Stack, StackTop: b.StackTop,
	}
	m.OffMainThread, m.Fortran = b.OffMainThread != 0, b.Call&InFortran != 0
	n := b.NRecords
	unknownCall := m.Op == OpCall && (m.Call < 0 || m.Call >= functions)
	if m.Op < OpCall || m.Op >= OpDone || unknownCall || n < 0 || n > MaxRecords {
		return m, ErrGarbled
	}
	m.Records = slices.Clone(b.Records[:n])
	if slices.ContainsFunc(m.Records, Record.garbled) {
		return m, ErrGarbled
	}
	return m, nil
}

// CopiedRuns lists the memory that has come with a call.
func (b *Mailbox) CopiedRuns() []datatype.Run { return b.Copies[:max(0, min(b.NCopies, MaxCopies))] }

// CopyOf returns some of that, or nil.
func (b *Mailbox) CopyOf(wanted datatype.Run) []byte {
	at := 0
	for _, run := range b.CopiedRuns() {
		from := wanted.Offset - run.Offset
		if from >= 0 && from <= run.Length-wanted.Length && at >= 0 && at+from+wanted.Length <= CopiedBytes {
			return b.Copied[at+from:][:wanted.Length]
		}
		at += run.Length
	}
	return nil
}

// ReadText copies the text.
func (b *Mailbox) ReadText() string { return string(b.Text[:max(0, min(b.NText, MaxText))]) }

// WriteText cuts a text that is too long.
func (b *Mailbox) WriteText(text string) { b.NText = copy(b.Text[:MaxText-1], text) }

func (r Record) garbled() bool {
	const addresses = 1 << 57
	switch {
	case r.Kind < 0 || r.Kind > RecordFrame, r.Addr < 0 || r.Size < 0 || r.Addr|r.Size >= addresses:
		return true
	case r.Count == 1:
		return false
	}
	return r.Count < 1 || r.Count > MaxStep || r.Size > MaxStep || r.Stride > MaxStep || r.Stride < -MaxStep
}

// ParcelBytes is the most data in a parcel.
const ParcelBytes = 1 << 18

// Parcel is runs that a rank is to move itself, and their bytes. A job has one, at the start of its shared file.
type Parcel struct {
	Write, NRuns int
	Runs         [mem.MaxRuns]datatype.Run
	Data         [ParcelBytes]byte
}

// The states of the parcel, in a rank's mailbox.
const (
	ParcelNone    = iota
	ParcelOffered // to the thread that waits in a call
	ParcelTaken
	ParcelOrdered // from the copier
	ParcelMoved
)

// The states of the copier, a thread that a rank starts if the kernel keeps the runtime out of its memory.
const (
	CopierWanted = iota + 1
	CopierRunning
	CopierFailed
)

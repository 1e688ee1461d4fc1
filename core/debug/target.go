package debug

import (
	"errors"
	"io"
	"os"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
)

// This file is all that a driver must provide.

// Program is something that the ranks of a world can run.
type Program interface {
	Start(Setup) (Target, error)
}

// Setup is what a program is started with.
type Setup struct {
	Ranks int
	// Debug says that the world will be stopped, looked at and gone back in.
	Debug bool
	// Print takes the ranks' output under Debug. Otherwise that goes to Out and Err.
	Print    func(rank int, text string)
	Out, Err io.Writer
	// In, if set, opens rank 0's standard input.
	In func() (*os.File, error)
	// Show draws values for a program that asks for that, and returns what it is to print.
	Show func(rank mpi.View, values []Value, options map[string]string) (string, error)
}

// Target is one run of a program.
type Target interface {
	Driver
	Stacks
	Places
}

// Driver moves a program's ranks.
type Driver interface {
	// Configure says where and when the program runs.
	Configure(*mpi.Config)
	// Attach comes before any rank moves.
	Attach(*mpi.World)
	// Main runs the program on a rank's own coroutine, and reports whether it has come to its end.
	Main(rank int) bool
	// Running brackets each stretch of time in which ranks move.
	Running() (stopped func())
	// Interpreter is nil unless the ranks take statements that are no part of the program.
	Interpreter() Interpreter
	// Again returns the same run at its start.
	Again(Setup) (Target, error)
	// Reruns reports whether Again runs the program anew. If not, it can only repeat what has happened.
	Reruns() bool
	// ExitStatus returns the first that is not 0, and its rank.
	ExitStatus() (status, rank int)
	// Save completes whatever the run has been writing.
	Save() error
	Close()
}

// Interpreter runs typed statements.
type Interpreter interface {
	Compile(file string, line int, text string) (Statement, error)
	// Finish finalizes MPI on a rank, unless that has been done, and reports whether it went well.
	Finish(rank int) bool
	// Abandon makes a stopped rank give up its statement when it next runs.
	Abandon(rank int)
}

// Statement is typed source that has been compiled.
type Statement interface {
	Site() *event.Site
	// Run runs it on a rank that is in no other, and reports whether it went well.
	Run(rank int) bool
	// In returns the function that runs it in a frame of a stopped rank.
	In(rank, level int) func()
	// Try runs it there without a trace, but for its output. If it would
	// change anything, then its output and its error mean nothing.
	Try(rank, level int) (changes bool, err error)
}

// Stacks answers for a stopped rank. A level counts frames from the innermost.
type Stacks interface {
	Frames(rank int) []Frame
	// Depth grows with each call and shrinks with each return, for stepping over and out.
	Depth(rank int) int
	// Locals lists a frame's own variables.
	Locals(rank, level int) ([]Variable, error)
	// Visible lists all that an expression in a frame can name.
	Visible(rank, level int) []Variable
	// CheckSyntax refuses text that is no expression.
	CheckSyntax(expression string) error
	// Evaluate leaves no trace in the world.
	Evaluate(rank, level int, expression string) (Value, error)
	// Expect says which lines a rank is to make events for, if that costs it time.
	Expect(rank int, w Wish)
	// Remember is called at each stop, whose variables the user may come back to.
	Remember()
	// Note is what else there is to say of a rank, such as its process id.
	Note(rank int) string
}

// Wish is the lines at which a rank may have to stop.
type Wish struct {
	Depth int // all that are no deeper
	Traps []Trap
	// InTurn keeps it from computing while the other ranks make their calls.
	InTurn bool
}

// Trap is a line, or the first line of a function.
type Trap struct {
	File     string
	Line     int
	Function string
}

// ErrForgotten is the error for a variable in the past of a program that cannot run again.
var ErrForgotten = errors.New("only MPI's state is known here; variables are kept for the most recent stops")

// NoScope is Evaluate's error where a target knows no variable at all.
type NoScope struct{ Cause error }

func (e NoScope) Error() string { return e.Cause.Error() }

// Unwrap returns the cause.
func (e NoScope) Unwrap() error { return e.Cause }

// Places says where a program can stop. A place that comes with an error would never be reached.
type Places interface {
	// File names the program, or is "" if there are only typed statements.
	File() string
	Source(file string) []string
	// EveryLine reports whether each statement makes an event. If not, only those that are expected do.
	EveryLine() bool
	// StopsAt reports whether a call makes an event.
	StopsAt(*calls.Call) bool
	// Line takes "" for the program's own file.
	Line(rank int, file string, line int) (Place, error)
	Function(rank int, name string) (Place, error)
	// MayName reports whether the program may yet give a name to a keyval, or to anything
	// else. If not, it may list the names that there are.
	MayName(rank int, name string, keyval bool) (may bool, others []string)
}

// Frame is one level of a rank's stack: a function, or an MPI call.
type Frame struct {
	Function string // "" at the top level of a file
	Site     *event.Site
	Call     *event.Frame
}

// Variable is a name and its value.
type Variable struct {
	Name string
	Value
}

// Value is a program's value, as far as it means something in any language.
type Value struct {
	Type     string        // in the language's words
	Text     func() string // as the language writes it
	Truth    bool
	Function bool

	// At most what applies is set of these.
	Handle mpi.Handle
	Block  *mem.Block           // of the heap, that it points to
	Layout *datatype.Type       // of a type of the language
	Memory func() *event.Memory // of a buffer
	Label  string               // of that
	// Cells reads so many values where a pointer points.
	Cells func(n int) *event.Memory
	// Null says that it is a null handle, whose variable may have had an object.
	Null bool
	// Follow, if set, gives the same expression's text later. That is "" once it cannot be had.
	Follow func() string
}

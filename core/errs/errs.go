// Package errs holds MPI's error classes and the kinds of finding.
//
// A class is what a program sees as a return code. A kind is what mpish calls
// the mistake behind it; several kinds have no class, because a real library
// passes over them.
package errs

import "fmt"

// Class is an MPI error class. It is an error itself, so that a callback can
// return one and errors.Is can test for one.
type Class int

// The error classes of MPI 4.1, section 9.4.
const (
	Success Class = iota
	Buffer
	Count
	Type
	Tag
	Comm
	Rank
	Root
	Group
	Op
	Topology
	Dims
	Arg
	Unknown
	Truncate
	Other
	Intern
	InStatus
	Pending
	Request
	Access             Class = 20
	Amode              Class = 21
	BadFile            Class = 22
	FileExists         Class = 25
	File               Class = 27
	Info               Class = 28
	InfoKey            Class = 29
	InfoValue          Class = 30
	InfoNoKey          Class = 31
	IO                 Class = 32
	NoMem              Class = 34
	NotSame            Class = 35
	NoSpace            Class = 36
	NoSuchFile         Class = 37
	ReadOnly           Class = 40
	DupDatarep         Class = 24
	UnsupportedDatarep Class = 43
	Unsupported        Class = 44
	Win                Class = 45
	Base               Class = 46
	LockType           Class = 47
	Keyval             Class = 48
	RMAConflict        Class = 49
	RMASync            Class = 50
	Size               Class = 51
	Disp               Class = 52
	Assert             Class = 53
	RMARange           Class = 55
	RMAAttach          Class = 56
	RMAFlavor          Class = 58
	ToolNotInitialized Class = 60
	ToolIndex          Class = 62
	ToolHandle         Class = 64
	ToolSession        Class = 67
	ToolName           Class = 73
	Session            Class = 75
	ValueTooLarge      Class = 77
	Errhandler         Class = 80
	LastCode           Class = 0x3fffffff
)

// Classes gives each predefined class its C name and its meaning.
var Classes = map[Class]struct{ Name, Text string }{
	Success:            {"MPI_SUCCESS", "no error"},
	Buffer:             {"MPI_ERR_BUFFER", "invalid buffer pointer"},
	Count:              {"MPI_ERR_COUNT", "invalid count"},
	Type:               {"MPI_ERR_TYPE", "invalid datatype"},
	Tag:                {"MPI_ERR_TAG", "invalid tag"},
	Comm:               {"MPI_ERR_COMM", "invalid communicator"},
	Rank:               {"MPI_ERR_RANK", "invalid rank"},
	Root:               {"MPI_ERR_ROOT", "invalid root"},
	Group:              {"MPI_ERR_GROUP", "invalid group"},
	Op:                 {"MPI_ERR_OP", "invalid operation"},
	Topology:           {"MPI_ERR_TOPOLOGY", "invalid topology"},
	Dims:               {"MPI_ERR_DIMS", "invalid dimensions"},
	Arg:                {"MPI_ERR_ARG", "invalid argument"},
	Unknown:            {"MPI_ERR_UNKNOWN", "unknown error"},
	Truncate:           {"MPI_ERR_TRUNCATE", "message truncated"},
	Other:              {"MPI_ERR_OTHER", "other error"},
	Intern:             {"MPI_ERR_INTERN", "internal error"},
	InStatus:           {"MPI_ERR_IN_STATUS", "the error is in a status"},
	Pending:            {"MPI_ERR_PENDING", "request still pending"},
	Request:            {"MPI_ERR_REQUEST", "invalid request"},
	Access:             {"MPI_ERR_ACCESS", "permission denied"},
	Amode:              {"MPI_ERR_AMODE", "invalid access mode"},
	BadFile:            {"MPI_ERR_BAD_FILE", "invalid file name"},
	23:                 {"MPI_ERR_CONVERSION", "data conversion failed"},
	DupDatarep:         {"MPI_ERR_DUP_DATAREP", "data representation already defined"},
	FileExists:         {"MPI_ERR_FILE_EXISTS", "file exists"},
	26:                 {"MPI_ERR_FILE_IN_USE", "file in use"},
	File:               {"MPI_ERR_FILE", "invalid file handle"},
	Info:               {"MPI_ERR_INFO", "invalid info object"},
	InfoKey:            {"MPI_ERR_INFO_KEY", "invalid info key"},
	InfoValue:          {"MPI_ERR_INFO_VALUE", "invalid info value"},
	InfoNoKey:          {"MPI_ERR_INFO_NOKEY", "no such info key"},
	IO:                 {"MPI_ERR_IO", "input or output failed"},
	33:                 {"MPI_ERR_NAME", "invalid service name"},
	NoMem:              {"MPI_ERR_NO_MEM", "out of memory"},
	NotSame:            {"MPI_ERR_NOT_SAME", "ranks gave different arguments"},
	NoSpace:            {"MPI_ERR_NO_SPACE", "out of space"},
	NoSuchFile:         {"MPI_ERR_NO_SUCH_FILE", "no such file"},
	38:                 {"MPI_ERR_PORT", "invalid port name"},
	39:                 {"MPI_ERR_QUOTA", "quota exceeded"},
	ReadOnly:           {"MPI_ERR_READ_ONLY", "read-only file"},
	41:                 {"MPI_ERR_SERVICE", "service not published"},
	42:                 {"MPI_ERR_SPAWN", "spawning failed"},
	UnsupportedDatarep: {"MPI_ERR_UNSUPPORTED_DATAREP", "unsupported data representation"},
	Unsupported:        {"MPI_ERR_UNSUPPORTED_OPERATION", "unsupported operation"},
	Win:                {"MPI_ERR_WIN", "invalid window"},
	Base:               {"MPI_ERR_BASE", "invalid base address"},
	LockType:           {"MPI_ERR_LOCKTYPE", "invalid lock type"},
	Keyval:             {"MPI_ERR_KEYVAL", "invalid keyval"},
	RMAConflict:        {"MPI_ERR_RMA_CONFLICT", "conflicting accesses to a window"},
	RMASync:            {"MPI_ERR_RMA_SYNC", "wrong synchronisation of RMA calls"},
	Size:               {"MPI_ERR_SIZE", "invalid size"},
	Disp:               {"MPI_ERR_DISP", "invalid displacement"},
	Assert:             {"MPI_ERR_ASSERT", "invalid assertion"},
	RMARange:           {"MPI_ERR_RMA_RANGE", "target memory is outside the window"},
	RMAAttach:          {"MPI_ERR_RMA_ATTACH", "memory cannot be attached"},
	57:                 {"MPI_ERR_RMA_SHARED", "memory cannot be shared"},
	RMAFlavor:          {"MPI_ERR_RMA_FLAVOR", "wrong flavour of window"},
	59:                 {"MPI_T_ERR_MEMORY", "out of memory"},
	ToolNotInitialized: {"MPI_T_ERR_NOT_INITIALIZED", "the tool interface is not initialized"},
	61:                 {"MPI_T_ERR_CANNOT_INIT", "the tool interface cannot be initialized"},
	ToolIndex:          {"MPI_T_ERR_INVALID_INDEX", "invalid index"},
	63:                 {"MPI_T_ERR_INVALID_ITEM", "invalid item"},
	ToolHandle:         {"MPI_T_ERR_INVALID_HANDLE", "invalid handle"},
	65:                 {"MPI_T_ERR_OUT_OF_HANDLES", "no more handles"},
	66:                 {"MPI_T_ERR_OUT_OF_SESSIONS", "no more sessions"},
	ToolSession:        {"MPI_T_ERR_INVALID_SESSION", "invalid session"},
	68:                 {"MPI_T_ERR_CVAR_SET_NOT_NOW", "the variable cannot be set now"},
	69:                 {"MPI_T_ERR_CVAR_SET_NEVER", "the variable can never be set"},
	70:                 {"MPI_T_ERR_PVAR_NO_STARTSTOP", "the variable cannot be started or stopped"},
	71:                 {"MPI_T_ERR_PVAR_NO_WRITE", "the variable cannot be written"},
	72:                 {"MPI_T_ERR_PVAR_NO_ATOMIC", "the variable cannot be read and reset at once"},
	ToolName:           {"MPI_T_ERR_INVALID_NAME", "invalid name"},
	74:                 {"MPI_T_ERR_INVALID", "invalid use of the tool interface"},
	Session:            {"MPI_ERR_SESSION", "invalid session"},
	76:                 {"MPI_ERR_PROC_ABORTED", "a peer has aborted"},
	ValueTooLarge:      {"MPI_ERR_VALUE_TOO_LARGE", "value too large to store"},
	78:                 {"MPI_T_ERR_NOT_SUPPORTED", "not supported by the tool interface"},
	79:                 {"MPI_T_ERR_NOT_ACCESSIBLE", "the variable is not accessible"},
	Errhandler:         {"MPI_ERR_ERRHANDLER", "invalid error handler"},
	81:                 {"MPI_ERR_ABI", "invalid use of the ABI"},
	LastCode:           {"MPI_ERR_LASTCODE", "last predefined error code"},
}

func (c Class) Error() string {
	if known, ok := Classes[c]; ok {
		return known.Name
	}
	return fmt.Sprintf("error code %d", int(c))
}

// Kind names a sort of mistake.
type Kind string

// The kinds of finding. The last three are warnings.
const (
	InvalidArgument    Kind = "invalid-argument"
	UseAfterFree       Kind = "use-after-free"
	DoubleFree         Kind = "double-free"
	TypeMismatch       Kind = "type-mismatch"
	BufferOverflow     Kind = "buffer-overflow"
	BufferOverlap      Kind = "buffer-overlap"
	Epoch              Kind = "epoch"
	WindowRange        Kind = "window-range"
	Race               Kind = "race"
	Deadlock           Kind = "deadlock"
	CollectiveMismatch Kind = "collective-mismatch"
	CallbackFailed     Kind = "callback-failed"
	OutsideInit        Kind = "outside-init"
	CheckFailed        Kind = "check-failed"
	ScriptError        Kind = "script-error"
	Crash              Kind = "crash"
	Limit              Kind = "limit"
	Leak               Kind = "leak"
	UnsafeSend         Kind = "unsafe-send"
	Portability        Kind = "portability"
)

// Warns reports whether a finding of this kind leaves the exit status alone.
func (k Kind) Warns() bool { return k == Leak || k == UnsafeSend || k == Portability }

// Error is a failed MPI call.
type Error struct {
	Class Class
	Kind  Kind
	Arg   string // the offending argument, by its name in the standard
	Text  string
	Fix   string
	// Fatal is set once the error has been reported and no error handler
	// returned. The caller is to end the program, or the statement.
	Fatal bool
}

func (e *Error) Error() string { return e.Text }

// Unwrap returns the class.
func (e *Error) Unwrap() error { return e.Class }

// WithFix adds advice.
func (e *Error) WithFix(fix string) *Error {
	e.Fix = fix
	return e
}

// New makes an error of any kind.
func New(class Class, kind Kind, format string, facts ...any) *Error {
	return &Error{Class: class, Kind: kind, Text: fmt.Sprintf(format, facts...)}
}

// Invalid says that an argument has the wrong value, and what was expected.
func Invalid[T int | string](class Class, arg string, got T, want string, facts ...any) *Error {
	e := New(class, InvalidArgument, "%s is %v; expected %s", arg, got, fmt.Sprintf(want, facts...))
	e.Arg = arg
	return e
}

// Lacks says that a program asks for something of MPI's that mpish does not have.
func Lacks(what string) *Error {
	return New(Unsupported, Limit, "mpish does not implement %s", what).
		WithFix("docs/programs.md lists what is left out")
}

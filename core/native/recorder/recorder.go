// Package recorder is the C library that records a program on a real MPI, through the profiling interface.
//
// It is built against that MPI's own header, and has a wrapper for each call that the header declares. A
// wrapper has both of the call's names, since Fortran's bindings go straight to PMPI_. It hands its arguments,
// with the call's row of the table, to one function. That holds no rule of MPI, and writes core/record's format.
package recorder

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/native/abi"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/record"
	"github.com/mpish/mpish/core/replay"
)

//go:embed c
var parts embed.FS

// The files to compile.
const (
	Main     = "recorder.c"
	Wrappers = "wrappers.c"
)

// order is that in which Main includes the parts.
const order = "recorder.h stacks.c python.c file.c handles.c notes.c heap.c callbacks.c arguments.c intercept.c"

// What the library and `mpish record` talk about.
const (
	TopicCall = iota
	TopicFile
	TopicPython
)

// MaxArgs is the most words that a wrapper passes on.
const MaxArgs = 14

// Question is the start of what the library sends. Then come its frames, and texts.
type Question struct {
	Topic, Pid, Slot, Outer, Fortran int64
	PC, SP, FP, Top                  int64
	Args                             [MaxArgs]int64
	Frames                           int64
}

// Files returns the sources, given what the preprocessor makes of an mpi.h, with its macros.
// Without that, they have all calls.
func Files(header string) map[string]string {
	names := map[string]bool{}
	for _, name := range regexp.MustCompile(`\bP?MPIX?_\w+`).FindAllString(header, -1) {
		names[name] = true
	}
	has := func(name string) bool { return header == "" || names[name] }
	files := map[string]string{"numbers.h": numbers(), "constants.h": constants(has), Wrappers: wrappers(has)}
	for _, name := range []string{"stacks.c", "python.c", "python.h"} {
		files[name] = libmpi.Part(name)
	}
	entries, _ := parts.ReadDir("c") // they are embedded
	for _, entry := range entries {
		text, _ := parts.ReadFile("c/" + entry.Name())
		files[entry.Name()] = string(text)
	}
	for name := range strings.FieldsSeq(order) {
		files[Main] += fmt.Sprintf("#include %q\n", name)
	}
	return files
}

func numbers() string {
	var b strings.Builder
	all := map[string]int{
		"MAX_ARGS": MaxArgs, "MAX_PARAMETERS": MaxArgs, "MAX_TEXT": libmpi.MaxText, "MAX_DEPTH": 2 * mpi.MaxNesting,
		"TOPIC_CALL": TopicCall, "TOPIC_FILE": TopicFile, "STATUS_FIELDS": replay.StatusFields,
		"VERSION": record.Version, "HEADER_SIZE": record.HeaderSize, "SUM_BITS": record.SumBits,
		"SUM_FACTOR": record.SumFactor, "HAS_FATES": record.HasFates, "STOP_AT_LIMIT": record.AtLimit,
		"STOP_NO_SPACE": record.NoSpace, "STOP_CONCURRENT": record.Concurrent, "FORM_SAME": record.Same,
		"FORM_CHANGED": record.Changed, "FORM_WHOLE": record.Whole, "FORM_TEXT": record.Text,
		"FORM_BITS": record.FormBits, "TEXT_CONSTANTS": record.Constants, "TEXT_DEFINITION": record.Definition,
		"TEXT_ANNOTATION": record.Annotation, "SLOT_CALLBACK_BEGINS": record.CallbackBegins,
		"SLOT_CALLBACK_ENDS": record.CallbackEnds, "SLOT_ABANDONED": record.Abandoned, "SLOT_ACT": record.Act,
		"FIRST_SLOT": record.FirstSlot, "NO_FUNCTION": record.NoFunction, "DUP_FUNCTION": record.DupFunction,
		"ACT_MALLOC": int(replay.Malloc), "ACT_FREE": int(replay.FreeBlock), "ACT_FREE_AGAIN": int(replay.FreeAgain),
		"ACT_RECYCLE": int(replay.Recycle), "REQUEST_COPY": int(replay.CopyAttribute),
		"REQUEST_DELETE": int(replay.DeleteAttribute), "REQUEST_HANDLE": int(replay.HandleError),
		"REQUEST_QUERY": int(replay.QueryRequest), "REQUEST_FREE": int(replay.FreeRequest),
		"REQUEST_CANCEL": int(replay.CancelRequest),
	}
	for name, k := range table.Kinds {
		if k.IsHandle {
			all["SORT_"+strings.ToUpper(name)] = int(k.Sort)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(&b, "#define %s %d\n", name, all[name])
	}
	for _, pair := range [][2]string{
		{"MAGIC", record.Magic}, {"SUFFIX", record.Suffix}, {"FORTRAN_MARK", record.FortranMark},
		{"REQUEST_SIZE", record.RequestSize}, {"LIBRARY_NAME", record.LibraryName},
	} {
		fmt.Fprintf(&b, "#define %s %q\n", pair[0], pair[1])
	}
	return b.String()
}

func constants(has func(string) bool) string {
	var b strings.Builder
	addresses := []string{"MPI_IN_PLACE", "MPI_BUFFER_AUTOMATIC", "MPI_STATUS_IGNORE"}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(calls.Numbers())), addresses) {
		// A combiner is only ever a result, and Open MPI defines those that MPI has removed as complaints.
		if has(name) && !strings.HasPrefix(name, "MPI_COMBINER_") {
			fmt.Fprintf(&b, "CONSTANT(%s)\n", name)
		}
	}
	for _, h := range abi.Handles() {
		switch line := fmt.Sprintf("PREDEFINED(%s, %d)\n", h.Name, h.Sort); {
		case !has(h.Name):
		case h.Name == "MPI_LB" || h.Name == "MPI_UB":
			b.WriteString("#ifndef OPEN_MPI\n" + line + "#endif\n")
		default:
			b.WriteString(line)
		}
	}
	return b.String()
}

// isRecorded is false for a call that changes nothing in the replay, and whose answer is the library's own.
func isRecorded(c *table.Call) bool {
	for start := range strings.FieldsSeq("Info_get Error_ Add_error Remove_error Session_get_n Query_thread") {
		if strings.HasPrefix(c.Name, "MPI_"+start) {
			return false
		}
	}
	return !c.ScriptOnly && !c.Silent && c.Chapter != "Tools"
}

// bypassesC reports whether Fortran's bindings make a call in a way of their own.
func bypassesC(c *table.Call) bool {
	return !c.LargeCount && (c.Method == "SetAttr" || len(c.Params) > 0 && c.Params[0].IsFunction)
}

func wrappers(has func(string) bool) string {
	var b strings.Builder
	b.WriteString("#include \"numbers.h\"\n#include \"calls.h\"\n")
	for _, c := range table.Calls() {
		if !isRecorded(c) || !has("P"+c.Name) {
			continue
		}
		b.WriteString(wrapper(c.Name, "P"+c.Name, len(c.Params), row(c, false)))
		fmt.Fprintf(&b, "__typeof(%s) P%[1]s __attribute__((alias(%[1]q)));\n", c.Name)
		for _, ending := range []string{"_", "_f08_"} {
			if name := strings.ToLower(c.Name) + ending; bypassesC(c) {
				b.WriteString(wrapper(name, name, len(c.Params)+1, row(c, true)))
			}
		}
	}
	for _, name := range table.Unsupported() {
		if has("P" + name) {
			const most = 9 // of those that make a communicator, or might matter
			lacking := fmt.Sprintf(".name = %q, .comm = -1, .root = -1, .source = -1, .flag = -1", name)
			b.WriteString(wrapper(name, "P"+name, most, lacking))
		}
	}
	return b.String()
}

func wrapper(name, real string, count int, row string) string {
	names, parameters := make([]string, count), "void"
	for i := range names {
		names[i] = fmt.Sprint("a", i)
	}
	if count > 0 {
		parameters = "word " + strings.Join(names, ", word ")
	}
	return fmt.Sprintf("word %s(%s) { static struct call c = {.symbol = %q, %s};\n"+
		"  return intercept(&c, (word[MAX_ARGS]){%s}, CALLERS_REGISTERS); }\n",
		name, parameters, real, row, strings.Join(append(names, "0"), ", "))
}

var habits = map[string]string{
	"Init": "STARTS_MPI", "InitThread": "STARTS_MPI", "SessionInit": "STARTS_MPI", "Abort": "ABORTS",
	"CommSplitType": "SPLITS", "CancelRequest": "CANCELS", "GrequestStart": "GENERALIZES",
}

// row describes a call as c/calls.h has it.
func row(c *table.Call, fortran bool) string {
	habit, source := cmp.Or(habits[c.Method], "PLAIN"), c.Place("source")
	if c.Place("reorder") >= 0 {
		habit = "REORDERS"
	}
	flag := max(c.Place("flag"), c.Place("outcount"))
	if flag >= 0 && c.Params[flag].Passed() {
		flag = -1
	}
	var parameters []string
	harmless := c.Pure
	for i := range c.Params {
		parameters = append(parameters, parameter(c, &c.Params[i], fortran))
		harmless = harmless && (!c.Params[i].IsHandle || c.Params[i].Passed())
	}
	return fmt.Sprintf(".name = %q, .habit = %s, .fortran = %d, .harmless = %d, .count = %d, .comm = %d, .root = %d, "+
		".source = %d, .flag = %d, .parameters = {%s}", c.Name, habit, replay.Flag(fortran), replay.Flag(harmless),
		len(c.Params), c.Place("comm"), c.Place("root"), source, flag, strings.Join(append(parameters, "{0}"), ", "))
}

var (
	kinds = map[string]string{
		"weight": "WEIGHT", "in": "BUFFER", "buf": "BUFFER", "string": "TEXT", "status": "STATUS", "value": "VALUE",
		"copyfn": "COPY_FN", "deletefn": "DELETE_FN", "handlerfn": "HANDLER_FN", "filefn": "HANDLER_FN",
	}
	lengths = map[string]string{
		"peers": "PEERS", "root": "ROOTS_PEERS", "local": "LOCAL", "dims": "DIMS", "sources": "SOURCES",
		"destinations": "DESTINATIONS",
	}
	served = map[string]event.Sort{"event.Comm": event.Comm, "event.Type": event.Type, "event.Win": event.Win}
)

func kindOf(p *table.Param) string {
	switch {
	case p.Direction == table.COnly:
		return "ADDRESS"
	case p.Name == "extra_state":
		return "EXTRA"
	case p.IsHandle:
		return "HANDLE"
	case p.IsFunction:
		return cmp.Or(kinds[p.KindName], "OTHER_FN")
	}
	return cmp.Or(kinds[p.KindName], "NUMBER")
}

// wayOf leaves out the results that a replay does not need. Some of those are the program's data.
func wayOf(c *table.Call, p *table.Param) string {
	completes := slices.ContainsFunc(c.Params, func(p table.Param) bool {
		return p.KindName == "request" && p.Passed()
	})
	switch {
	case p.Direction == table.In:
		return "IN"
	case p.Direction == table.InOut:
		return "INOUT"
	case p.IsHandle, p.KindName == "buf", p.Name == "flag",
		completes, p.KindName == "status" && c.Place("source") >= 0:
		return "OUT"
	}
	return "UNSEEN"
}

func lengthOf(c *table.Call, p *table.Param) (length string, of int) {
	how, name, derived := strings.Cut(p.Length, ":")
	switch i := c.Place(p.Length); {
	case !p.Array:
		return "ONE", 0
	case p.Length == "" && p.IsHandle:
		return "CONTENTS", 0
	case p.Length == "" && c.Place("outcount") >= 0:
		return "COMPLETED", 0
	case p.Length == "":
		return "BY_PARAMETER", 0
	case derived:
		return strings.ToUpper(how), c.Place(name)
	case p.KindName == "range":
		return "TRIPLES", i
	case i >= 0 && p.Length != "root" && !c.Params[i].Array:
		return "BY_PARAMETER", i
	}
	return lengths[p.Length], 0
}

func parameter(c *table.Call, p *table.Param, fortran bool) string {
	length, of := lengthOf(c, p)
	size, sort := 8, p.Sort
	if p.CType == "int" || fortran && c.Older {
		size = 4
	}
	if p.IsFunction {
		sort = served[c.Fixed]
	}
	ofSender := p.Length == "peers" && strings.HasPrefix(p.Name, "s")
	return fmt.Sprintf("{%s, %s, %s, %d, %d, %d, %d}", kindOf(p), wayOf(c, p), length, of, size, sort,
		replay.Flag(ofSender))
}

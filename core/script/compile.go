package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// Unit is compiled source: a file, or what was typed at once.
type Unit struct {
	Start *event.Site
	main  Value // a function of a rank's globals and its scope
}

// Mode says how source is compiled.
type Mode uint8

// The modes. Those from Typed on see the variables of a stopped frame.
const (
	File       Mode = iota
	Whole           // a File that is all that its ranks will run, so that it can keep their globals to itself
	Typed           // a lone expression prints its value
	Trial           // the same, for Try
	Expression      // for Eval
)

// Decode turns a file's bytes into text, whichever way an editor saved them.
func Decode(data []byte) string {
	// bad bytes are replaced, not errors
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

// SourceError is source that cannot be compiled.
type SourceError struct {
	*event.Finding
	// Foreign says that it has been recognised as another language.
	Foreign bool
}

func (e SourceError) Error() string {
	if e.Fix != "" {
		return e.Message + "; " + e.Fix
	}
	return e.Message
}

var dialect = &syntax.FileOptions{
	Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true, LoadBindsGlobally: true,
}

// Compile compiles text that starts at a line of a file. Its error is a SourceError.
func (m *Machine) Compile(file string, line int, text string, mode Mode) (*Unit, error) {
	m.init()
	if len(text) > MaxSource {
		return nil, m.sourceError(file, 0, errs.Limit, "the source passes the limit of 4 MiB", "")
	}
	if mode == Expression {
		file = "" // it is no part of the program
	}
	m.remember(file, line, text)
	if before, _, found := strings.Cut(text, "\x00"); found { // Starlark would take it for the end
		return nil, m.sourceError(file, line+strings.Count(before, "\n"), errs.ScriptError, "this line has a NUL byte",
			"remove it; if the file is UTF-16, save it as UTF-8 or with a byte-order mark")
	}
	text, at, err := withoutFStrings(text)
	if err != nil {
		return nil, m.sourceError(file, line+at, errs.ScriptError, err.Error(), "")
	}
	f, err := dialect.Parse(file, syntax.FilePortion{Content: []byte(text), FirstLine: int32(line), FirstCol: 1}, 0)
	if err == nil {
		if at, deep := tooDeep(f); deep {
			return nil, m.sourceError(file, at, errs.Limit,
				fmt.Sprintf("an expression nests deeper than the limit of %d", maxSyntaxDepth), "")
		}
		// The first resolution only tells locals from globals.
		always := func(string) bool { return true }
		err = resolve.File(f, always, always)
	}
	if err != nil {
		return nil, m.syntaxError(file, line, err)
	}
	w := rewriter{m: m, file: file, mode: mode, assigned: map[string]bool{}, kept: map[string]bool{}}
	module, _ := f.Module.(*resolve.Module)
	for _, b := range module.Globals {
		w.assigned[b.First.Name] = true
		if mode == Whole {
			m.kept = append(m.kept, b.First.Name)
		}
	}
	f.Stmts, err = w.top(f.Stmts, syntax.MakePosition(&f.Path, int32(line), 1))
	if err != nil {
		return nil, m.sourceError(file, line, errs.ScriptError, err.Error(), "")
	}
	program, err := starlark.FileProgram(f, func(string) bool { return false })
	if err != nil {
		return nil, m.syntaxError(file, line, err)
	}
	defined, _ := program.Init(&starlark.Thread{}, nil) // that is one def, which cannot fail
	return &Unit{m.site(file, line), defined[topLevel]}, nil
}

func (m *Machine) init() {
	if m.slots == nil {
		m.slots, m.sources, m.modules = map[string]int{}, map[string][]string{}, map[string]*Unit{}
		m.sites, m.places, m.marks = map[siteKey]*event.Site{}, map[syntax.Position]*place{}, map[markKey]mark{}
		for _, name := range slices.Sorted(maps.Keys(perRank)) {
			m.slot(name)
		}
	}
}

func (m *Machine) remember(file string, line int, text string) {
	lines := m.sources[file]
	for i, source := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		for len(lines) < line+i {
			lines = append(lines, "")
		}
		if lines[line+i-1] != source {
			delete(m.sites, siteKey{file, line + i})
		}
		lines[line+i-1] = source
	}
	m.sources[file] = lines
}

// Source returns the lines of a file that has been compiled.
func (m *Machine) Source(file string) []string { return m.sources[file] }

// statementMark is where a statement starts.
type statementMark struct {
	site  *event.Site
	opens string // the function whose first statement it is, or ""
}

func (m *Machine) syntaxError(file string, line int, err error) error {
	message, first := err.Error(), line
	if e, ok := errors.AsType[syntax.Error](err); ok {
		line, message = int(e.Pos.Line), e.Msg
	} else if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		line, message = int(list[0].Pos.Line), list[0].Msg
	}
	lines := m.sources[file]
	line = max(1, min(line, len(lines)))
	for _, suspect := range []int{line, line - 1} { // the parser may notice only at the start of the next line
		if suspect >= first && (suspect == line || strings.Contains(message, "got newline")) {
			if problem, fix := foreign(lines[suspect-1]); problem != "" {
				return SourceError{m.sourceError(file, suspect, errs.ScriptError, problem, fix).Finding, true}
			}
		}
	}
	problem, fix := plainly(message)
	return m.sourceError(file, line, errs.ScriptError, problem, fix)
}

func (m *Machine) sourceError(file string, line int, kind errs.Kind, message, fix string) SourceError {
	return SourceError{Finding: &event.Finding{
		Kind: kind, Severity: event.Error, Message: message, Fix: fix, Count: 1,
		Mention: event.Mention{Site: m.site(file, line)},
	}}
}

func tooDeep(f *syntax.File) (line int, deep bool) {
	depth := 0
	syntax.Walk(f, func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		if stmt, ok := n.(syntax.Stmt); ok && depth == 1 && !deep {
			line = int(syntax.Start(stmt).Line)
		}
		deep = deep || depth >= maxSyntaxDepth
		if !deep {
			depth++
		}
		return !deep
	})
	return line, deep
}

type siteKey struct {
	file string
	line int
}

func (m *Machine) site(file string, line int) *event.Site {
	key := siteKey{file, line}
	if m.sites[key] == nil {
		s := &event.Site{File: file, Line: line}
		if lines := m.sources[file]; line > 0 && line <= len(lines) {
			s.Source = lines[line-1]
		}
		m.sites[key] = s
	}
	return m.sites[key]
}

// mark is what the source says about a call or an index.
type mark struct {
	targets []string // the variables that its results are assigned to
	local   bool     // those are a function's own
	polls   bool     // it is in the condition that a loop ends on
}

type markKey struct {
	file      string
	line, col int32
}

// place is a position at which the program has been.
type place struct {
	pos  syntax.Position
	site *event.Site
	mark
}

func (m *Machine) place(pos syntax.Position) *place {
	recent := &m.recent[uint(pos.Line+pos.Col)%uint(len(m.recent))]
	if *recent != nil && (*recent).pos == pos {
		return *recent
	}
	*recent = m.places[pos]
	if *recent == nil {
		mark := m.marks[markKey{pos.Filename(), pos.Line, pos.Col}]
		*recent = &place{pos, m.site(pos.Filename(), int(pos.Line)), mark}
		m.places[pos] = *recent
	}
	return *recent
}

package native

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/debuginfo"
	"github.com/mpish/mpish/core/native/libmpi"
	"github.com/mpish/mpish/core/replay"
)

// This file talks to libmpi/c/python.py, which runs inside a rank that is Python.

const fieldMark, recordMark = "\x1f", "\x1e"

// pythonRecord is one of an answer. A field that it lacks is empty.
type pythonRecord []string

func (r pythonRecord) text(i int) string {
	if i < len(r) {
		return r[i]
	}
	return ""
}

func (r pythonRecord) number(i int) int {
	n, _ := strconv.Atoi(r.text(i))
	return n
}

func parseRecords(text string) (all []pythonRecord, err error) {
	if text == "" {
		return nil, nil
	}
	for line := range strings.SplitSeq(text, recordMark) {
		all = append(all, strings.Split(line, fieldMark))
	}
	if all[0][0] == "!" {
		return nil, errors.New(all[0].text(1))
	}
	return all, nil
}

var errPythonBusy = errors.New("the interpreter is in the middle of freeing memory, and cannot be asked")

func (p *process) askPython(question ...string) ([]pythonRecord, error) {
	if p.inquire != nil {
		return parseRecords(p.inquire(strings.Join(question, fieldMark)))
	}
	if p.lastOp == libmpi.OpRecords {
		return nil, errPythonBusy
	}
	p.box.WriteText(strings.Join(question, fieldMark))
	if err := p.query(libmpi.OpPython); err != nil {
		return nil, err
	}
	return parseRecords(p.box.ReadText())
}

// askFor returns the one record of an answer, or none if there is no answer.
func (p *process) askFor(question ...string) pythonRecord {
	if answer, _ := p.askPython(question...); len(answer) > 0 {
		return answer[0]
	}
	return nil
}

// pythonStack is the frames of one thread, innermost first.
type pythonStack struct {
	number int
	test   string
	frames []*event.Site
	target *string // what its line assigns to, once that has been asked
}

var noPython = &pythonStack{}

var pythonOrigins = map[string]event.Origin{
	"own": event.Own, "library": event.Library, "finalizer": event.Finalizer, "collector": event.Collector,
}

// readPythonStack returns the one that has come with a message.
func (p *process) readPythonStack() *pythonStack {
	if p.box.NText == 0 {
		return noPython
	}
	text := p.box.ReadText()
	if number, err := strconv.Atoi(text); err == nil && p.pythonStacks[number] != nil {
		p.python = p.pythonStacks[number]
		return p.python
	}
	answer, _ := parseRecords(text)
	return p.pythonStackOf(answer)
}

func (p *process) pythonStackOf(answer []pythonRecord) *pythonStack {
	if len(answer) == 0 {
		return noPython
	}
	number := answer[0].number(0)
	if p.pythonStacks[number] == nil {
		s := &pythonStack{number: number, test: answer[0].text(1)}
		for _, r := range answer[1:] {
			site := p.job.files.Place(r.text(1), r.text(2), r.number(3))
			site.Origin = pythonOrigins[r.text(0)]
			s.frames = append(s.frames, p.job.files.Intern(site))
		}
		p.pythonStacks[number] = s
	}
	p.python = p.pythonStacks[number]
	return p.python
}

// pythonTarget names the variable that the line of the current call assigns to, or is "".
func (p *process) pythonTarget(f *frame) string {
	if f.python.target == nil {
		f.python.target = new(p.askFor("target").text(0))
	}
	return *f.python.target
}

// describePython gives a call's attribute values and callbacks as Python has them.
func (p *process) describePython(f *frame, args []replay.Value) {
	for i := range f.Params {
		switch param := &f.Params[i]; {
		case param.Name == "attribute_val" && param.Direction == table.In && !p.plainKeyvals[args[1].Word]:
			args[i].Text = p.attributeText(args[i].Word)
		case param.Name == "extra_state" && args[i].Word != 0:
			args[i].Text = "…" // it is mpi4py's own
			f.plainValues = p.askFor("plain", strconv.Itoa(args[i].Word)).text(0) == "True"
		case param.IsFunction && args[i].Routine != nil && f.Place("extra_state") >= 0:
			args[i].Routine = p.pythonCallback(args[i].Routine, param, args[f.Place("extra_state")].Word)
		}
	}
}

// attributeText is "" for a value that is not an object.
func (p *process) attributeText(addr int) string {
	return p.askFor("attribute", strconv.Itoa(addr)).text(0)
}

// pythonCallback describes the function that one of mpi4py's own will run.
func (p *process) pythonCallback(own *replay.Routine, param *table.Param, state int) *replay.Routine {
	which := "delete_fn"
	if strings.Contains(param.Name, "copy") {
		which = "copy_fn"
	}
	r := p.askFor("callback", strconv.Itoa(state), which)
	if r == nil || own.Duplicates {
		return own
	}
	site := p.job.files.Place(r.text(0), r.text(1), r.number(2))
	return &replay.Routine{Addr: own.Addr, Site: p.job.files.Intern(site)}
}

// level returns the place of a function among a stack's frames, as python.py counts them, or -1.
func (s *pythonStack) level(function *event.Site, skip int) int {
	level := 0
	for _, f := range s.frames {
		if replay.SameFunction(f, function) {
			if skip == 0 {
				return level
			}
			skip--
		}
		level += replay.Flag(f.Origin != event.Collector)
	}
	return -1
}

// tracePython tells Python which lines to report.
func (p *process) tracePython(w debug.Wish) {
	outermost, depth := 0, 0
	for _, f := range slices.Backward(p.python.frames) {
		depth += replay.FunctionDepth * replay.Flag(f.IsOwn())
		if depth > w.Depth {
			break
		}
		outermost += replay.Flag(f.Origin != event.Collector)
	}
	var lines, functions []string
	for _, trap := range w.Traps {
		lines = append(lines, filepath.Base(trap.File)+":"+strconv.Itoa(trap.Line))
		functions = append(functions, trap.Function)
	}
	p.askFor("trace", strconv.Itoa(replay.Flag(w.Depth == math.MaxInt)), strconv.Itoa(outermost),
		strings.Join(lines, "\n"), strings.Join(functions, "\n"))
}

// pythonLines lists those of a file that have code.
func (p *process) pythonLines(file string) (lines []debuginfo.Line) {
	answer, _ := p.askPython("code_lines", file)
	for _, r := range answer {
		lines = append(lines, debuginfo.Line{File: file, Line: r.number(0), Function: r.text(1)})
	}
	return lines
}

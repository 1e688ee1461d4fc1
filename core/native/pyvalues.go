package native

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/ctype"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/replay"
)

// This file has the variables of a rank that is Python.

// bufferTypes has the datatypes of the buffer protocol's formats.
var bufferTypes = map[string]string{
	"b": "MPI_SIGNED_CHAR", "B": "MPI_UNSIGNED_CHAR", "h": "MPI_SHORT", "H": "MPI_UNSIGNED_SHORT", "i": "MPI_INT",
	"I": "MPI_UNSIGNED", "l": "MPI_LONG", "L": "MPI_UNSIGNED_LONG", "q": "MPI_LONG_LONG", "Q": "MPI_UNSIGNED_LONG_LONG",
	"f": "MPI_FLOAT", "d": "MPI_DOUBLE", "?": "MPI_C_BOOL", "Zf": "MPI_C_FLOAT_COMPLEX", "Zd": "MPI_C_DOUBLE_COMPLEX",
}

func bufferCell(format string) *datatype.Type {
	if t := mpi.Named(bufferTypes[strings.TrimLeft(format, "@=<")]); t != nil {
		return t.Layout()
	}
	return nil
}

// windowBuffer returns the variable that the current call makes a window of, if just one type is given for that.
func (p *process) windowBuffer(addr int) (v replay.Variable, found bool) {
	if len(p.frames) == 0 || !p.waits() {
		return v, false
	}
	f := p.innermost()
	if f.Call == nil || !f.fromPython || f.Place("base") < 0 || f.Place("disp_unit") < 0 {
		return v, false
	}
	answer, _ := p.askPython("buffers_at", strconv.Itoa(addr))
	for _, r := range answer {
		cell := bufferCell(r.text(3))
		if cell == nil || r.text(3) != answer[0].text(3) || r.number(2) != f.raw[f.Place("size")] {
			return v, false
		}
		v = replay.Variable{Name: r.text(0), Base: addr, Size: r.number(2)}
		v.Type = ctype.ArrayOf(ctype.Of(cell), v.Size/cell.Size)
	}
	return v, len(answer) > 0
}

func pythonValue(r pythonRecord) replay.PythonValue {
	return replay.PythonValue{
		Name: r.text(0), Type: r.text(1), Text: r.text(2), Truth: r.number(3) != 0,
		IsHandle: r.text(4) != "" && r.text(4) != "int", Handle: r.number(5),
		Addr: r.number(6), Size: r.number(7), Cell: bufferCell(r.text(8)),
	}
}

// pythonScope is a frame of a process that waits. It implements replay.PythonScope.
type pythonScope struct {
	process *process
	level   int
}

func (s pythonScope) Locals() (all []replay.PythonValue, err error) {
	answer, err := s.process.askPython("variables", strconv.Itoa(s.level))
	for _, r := range answer {
		all = append(all, pythonValue(r))
	}
	return all, err
}

func (s pythonScope) Evaluate(expression string) (replay.PythonValue, error) {
	answer, err := s.process.askPython("evaluate", strconv.Itoa(s.level), expression)
	if err != nil || len(answer) == 0 {
		return replay.PythonValue{}, cmp.Or(err, errPythonBusy)
	}
	return pythonValue(answer[0]), nil
}

// pastScope is the variables that a frame had. It implements replay.PythonScope.
type pastScope []replay.PythonValue

func (s pastScope) Locals() ([]replay.PythonValue, error) { return s, nil }

func (s pastScope) Evaluate(expression string) (replay.PythonValue, error) {
	if i := slices.IndexFunc(s, func(v replay.PythonValue) bool { return v.Name == expression }); i >= 0 {
		return s[i], nil
	}
	return replay.PythonValue{}, pastError{}
}

// pastError is debug.ErrForgotten, in other words.
type pastError struct{}

func (pastError) Error() string {
	return "in the past, Python has only the variables that `locals` lists"
}
func (pastError) Unwrap() error { return debug.ErrForgotten }

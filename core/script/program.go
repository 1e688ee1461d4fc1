package script

import (
	"bufio"
	"os"

	"github.com/mpish/mpish/core/debug"
)

// Program is a script. Without a file, its ranks only run what is typed.
type Program struct {
	Argv     []string
	Source   string
	ReadFile func(path string) ([]byte, error) // for load
}

// PromptFile is the file name of what is typed.
const PromptFile = "prompt"

// Start implements debug.Program.
func (p *Program) Start(s debug.Setup) (debug.Target, error) {
	return p.start(s, map[string][]byte{})
}

// start takes the modules that earlier runs have read, so that a replay sees the same.
func (p *Program) start(s debug.Setup, modules map[string][]byte) (debug.Target, error) {
	t := &target{program: p, modules: modules, Evaluator: NewEvaluator(s.Ranks)}
	m := t.machine
	m.Debug, m.Print, m.ReadFile = s.Debug, s.Print, t.readOnce
	m.Show = func(r *Rank, values []Value, options map[string]string) (string, error) {
		described := make([]debug.Value, len(values))
		for i, v := range values {
			described[i] = r.debugValue(v)
		}
		return s.Show(r.View(), described, options)
	}
	mode := File
	if !s.Debug {
		_, terminal := s.Out.(*os.File) // any other file is written to through a wrapper
		t.lines = &lineWriter{Writer: bufio.NewWriterSize(s.Out, 1<<16), eager: terminal, partial: map[int]string{}}
		m.Print, mode = t.lines.print, Whole
	}
	if len(p.Argv) == 0 {
		m.Argv = []string{PromptFile}
		return t, nil
	}
	m.Argv = p.Argv
	unit, err := m.Compile(p.Argv[0], 1, p.Source, mode)
	if err != nil {
		return nil, err
	}
	t.unit = unit
	return t, nil
}

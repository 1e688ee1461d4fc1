package repl

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// Usage is the command with its arguments.
func (c *Command) Usage() string { return strings.TrimSpace(c.Name + " " + c.Args) }

func help(q look.Query) (p viz.Picture, err error) {
	topic := strings.Join(q.Args, " ")
	if topic == "" {
		return overview(q.Columns), nil
	}
	if c, _ := findCommand(topic); c != nil {
		p = append(viz.Text(viz.Bold, c.Usage()), viz.Text(viz.Plain, "  "+c.Help)...)
		if len(c.Short) > 0 {
			p.Add(viz.Dim.Of("  also: " + strings.Join(c.Short, ", ")))
		}
		return p.Wrap(q.Columns, 2), nil
	}
	name := strings.TrimSuffix(topic, "()")
	if c := calls.Find(name); c != nil {
		p = viz.Picture{{viz.Bold.Of(c.Signature())}, {viz.Plain.Of("  " + c.Help)}}
		if c.Base != nil {
			p.Add(viz.Plain.Of("  " + c.Base.Name + ": " + c.Base.Help))
		}
		p.Add(viz.Dim.Of("  in C: " + c.Prototype(c.Name)))
		if lines := exampleOf(c.Runs); lines != nil {
			p.Add()
			p.Add(viz.Dim.Of("  An example, for two ranks or more:"))
			for _, line := range lines {
				p.Add(viz.Highlight(viz.Line{viz.Plain.Of("    " + line)})...)
			}
		}
		return p.Wrap(q.Columns, 4), nil
	}
	if text := describeName(name); text != "" {
		return append(viz.Text(viz.Bold, name),
			viz.Text(viz.Plain, "  "+strings.Replace(text, ": ", "\n  ", 1))...).Wrap(q.Columns, 2), nil
	}
	if p, err := explain(q); err == nil {
		return p, nil
	}
	var rows [][]viz.Span
	for _, c := range calls.All() {
		word := strings.ToLower(strings.Trim(name, "*"))
		if c.Runs == c.Name && (strings.Contains(strings.ToLower(c.Name+" "+c.Chapter), word) || word == "calls") {
			rows = append(rows, []viz.Span{viz.Blue.Of(c.Name), viz.Plain.Of(c.Help)})
		}
	}
	if len(rows) == 0 {
		return nil, errs.NoSuch("help for", name, slices.Concat(commandNames(), script.Names()))
	}
	return viz.Table(q.Columns, rows), nil
}

func overview(columns int) (p viz.Picture) {
	p = viz.Text(viz.Plain,
		"Type Starlark (Python's syntax). An MPI call has C's name and arguments, and returns its OUT arguments. "+
			"A line runs on every rank, or on those that it names: @0 print(rank).").Wrap(columns, 0)
	p.Add()
	var rows [][]viz.Span
	for _, group := range []string{looking, moving, stopping, working} {
		var names []string
		for _, c := range Commands() {
			if c.Group == group {
				names = append(names, c.Name)
			}
		}
		rows = append(rows, []viz.Span{viz.Bold.Of(group), viz.Plain.Of(strings.Join(names, " "))})
	}
	var names []string
	for _, b := range script.Builtins() {
		names = append(names, identifier(b.Signature))
	}
	rows = append(rows, []viz.Span{viz.Bold.Of("Script"), viz.Plain.Of("rank size argv " + strings.Join(names, " "))})
	p.Join(viz.Table(columns, rows))
	p.Add()
	return append(p, viz.Text(viz.Dim, "`help NAME` describes one of these or an MPI call; "+
		"`help win` lists the calls with that word.").Wrap(columns, 0)...)
}

// describeName says in a line what a name that is not a call stands for, or returns "".
func describeName(name string) string {
	for _, b := range script.Builtins() {
		if identifier(b.Signature) == name {
			return b.Signature + ": " + b.Help
		}
	}
	if n, ok := calls.Numbers()[name]; ok {
		return fmt.Sprint("a constant, ", n)
	}
	switch h := calls.Handles()[name].(type) {
	case *mpi.Type:
		return fmt.Sprintf("a datatype of %d bytes", h.Layout().Size)
	case mpi.Handle:
		return "a predefined " + h.Sort().Noun()
	}
	if copies, ok := calls.Callbacks[name]; ok {
		if copies {
			return "a copy callback that gives the duplicate the same value"
		}
		return "a callback that does nothing"
	}
	return map[string]string{
		"rank": "this rank's number", "size": "the number of ranks", "argv": "the file's name and arguments",
		"MPI_COMM_WORLD": "the communicator of all ranks", "MPI_COMM_SELF": "the communicator of this rank alone",
	}[name]
}

func explain(q look.Query) (p viz.Picture, err error) {
	topic := strings.Join(q.Args, " ")
	var kinds []string
	for _, e := range check.Explanations {
		kinds = append(kinds, string(e.Kind))
		if string(e.Kind) != topic {
			continue
		}
		p = viz.Text(viz.Bold, topic)
		p.Join(viz.Text(viz.Plain, e.Rule).Wrap(q.Columns-2, 0).Indent(2))
		p.Add()
		// The two examples are shown as one, with the lines that differ marked.
		wrong, right := strings.Split(e.Wrong, "\n"), strings.Split(e.Right, "\n")
		for len(wrong)+len(right) > 0 {
			switch {
			case len(wrong) > 0 && len(right) > 0 && wrong[0] == right[0]:
				p.Add(viz.Highlight(viz.Line{viz.Dim.Of("          "), viz.Plain.Of(wrong[0])})...)
				wrong, right = wrong[1:], right[1:]
			case len(wrong) > 0 && (len(right) == 0 || len(wrong) >= len(right)):
				p.Add(viz.Bad.Of("  ✗ wrong "), viz.Plain.Of(wrong[0]))
				wrong = wrong[1:]
			default:
				p.Add(viz.Good.Of("  ✓ right "), viz.Plain.Of(right[0]))
				right = right[1:]
			}
		}
		return p.Wrap(q.Columns, 14), nil
	}
	if near := errs.Nearest(topic, kinds); near != "" {
		return nil, errs.NoSuch("kind of finding", topic, kinds)
	}
	return nil, fmt.Errorf("explain takes one of: %s", strings.Join(kinds, ", "))
}

// examples has short scripts, with an empty line between them.
//
//go:embed examples.mpish
var examples string

// exampleOf returns the lines of the shortest example that makes a call, or nil.
func exampleOf(call string) (best []string) {
	for example := range strings.SplitSeq(strings.TrimSpace(examples), "\n\n") {
		lines := strings.Split(example, "\n")
		if strings.Contains(example, call+"(") && (best == nil || len(lines) < len(best)) {
			best = lines
		}
	}
	return best
}

package repl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// Usage is the command with its arguments.
func (c *Command) Usage() string { return strings.TrimSpace(c.Name + " " + c.Args) }

func (s *Session) help(in input) (p viz.Picture, err error) {
	if in.text == "" {
		return overview(in.columns), nil
	}
	if c, _ := findCommand(in.text); c != nil {
		p = append(viz.Text(viz.Bold, c.Usage()), viz.Text(viz.Plain, "  "+c.Help)...)
		if len(c.Short) > 0 {
			p.Add(viz.Dim.Of("  also: " + strings.Join(c.Short, ", ")))
		}
		return p.Wrap(in.columns, 2), nil
	}
	name := strings.TrimSuffix(in.text, "()")
	if c := calls.Find(name); c != nil {
		p = viz.Picture{{viz.Bold.Of(c.Signature())}, {viz.Plain.Of("  " + c.Help)}}
		if c.Base != nil {
			p.Add(viz.Plain.Of("  " + c.Base.Name + ": " + c.Base.Help))
		}
		p.Add(viz.Dim.Of("  in C: " + c.Prototype(c.Name)))
		return p.Wrap(in.columns, 4), nil
	}
	if text := describeName(name); text != "" {
		return append(viz.Text(viz.Bold, name), viz.Text(viz.Plain, "  "+strings.Replace(text, ": ", "\n  ", 1))...).Wrap(in.columns, 2), nil
	}
	if p, err := s.explain(in); err == nil {
		return p, nil
	}
	var rows [][]viz.Span
	for _, c := range calls.All() {
		topic := strings.ToLower(strings.Trim(name, "*"))
		if c.Runs == c.Name && (strings.Contains(strings.ToLower(c.Name+" "+c.Chapter), topic) || topic == "calls") {
			rows = append(rows, []viz.Span{viz.Blue.Of(c.Name), viz.Plain.Of(c.Help)})
		}
	}
	if len(rows) == 0 {
		return nil, unknown("help for", name, slices.Concat(commandNames(), script.Names()))
	}
	return viz.Table(in.columns, rows), nil
}

func overview(columns int) (p viz.Picture) {
	p = viz.Text(viz.Plain, "Type Starlark (Python's syntax). An MPI call has C's name and arguments, and returns its OUT arguments. "+
		"A line runs on every rank, or on those that it names: @0 print(rank).").Wrap(columns, 0)
	p.Add()
	var rows [][]viz.Span
	for _, group := range []string{look, motion, stop, work} {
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
	return append(p, viz.Text(viz.Dim, "`help NAME` describes one of these or an MPI call; `help win` lists the calls with that word.").Wrap(columns, 0)...)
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
		return map[bool]string{true: "a copy callback that gives the duplicate the same value", false: "a callback that does nothing"}[copies]
	}
	return map[string]string{
		"rank": "this rank's number", "size": "the number of ranks", "argv": "the file's name and arguments",
		"MPI_COMM_WORLD": "the communicator of all ranks", "MPI_COMM_SELF": "the communicator of this rank alone",
	}[name]
}

func (s *Session) explain(in input) (p viz.Picture, err error) {
	var kinds []string
	for _, e := range check.Explanations {
		if kinds = append(kinds, string(e.Kind)); string(e.Kind) != in.text {
			continue
		}
		p = viz.Text(viz.Bold, in.text)
		p.Join(viz.Text(viz.Plain, e.Rule).Wrap(in.columns-2, 0).Indent(2))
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
		return p.Wrap(in.columns, 14), nil
	}
	if near := script.Nearest(in.text, kinds); near != "" {
		return nil, unknown("kind of finding", in.text, kinds)
	}
	return nil, fmt.Errorf("explain takes one of: %s", strings.Join(kinds, ", "))
}

// Suggestion is a way to finish the word that is being typed.
type Suggestion struct{ Text, Description string }

// Complete suggests names for the word at the end of a line. Inside a call with no word begun, it gives the call's signature as a hint.
func (s *Session) Complete(line string) (suggestions []Suggestion, hint string) {
	word := line[strings.LastIndexFunc(line, func(r rune) bool { return identifier(string(r)) == "" })+1:]
	head := strings.TrimSpace(line[:len(line)-len(word)])
	var all []Suggestion
	if head == "explain" {
		for _, e := range check.Explanations {
			all = append(all, Suggestion{string(e.Kind), e.Rule})
		}
	} else {
		all = s.vocabulary(head == "" || head == ":" || head == "help" || head[0] == '@' && !strings.Contains(head, " "), firstWord(head) == "show")
	}
	var l lexer
	if l.scan(line+`"""`, nil); word == "" || word[0] <= '9' || strings.HasSuffix(head, ".") || l.quote != `"""` || strings.Count(line, `"`)%2 == 1 {
		return nil, signatureAt(line)
	}
	lower := strings.ToLower(word)
	score := func(name string) int {
		switch folded := strings.ToLower(name); {
		case strings.HasPrefix(name, word):
			return 0
		case strings.HasPrefix(folded, lower), strings.HasPrefix(folded, "mpi_"+lower):
			return 1
		case strings.Contains(folded, "_"+lower):
			return 2
		case len(word) > 2 && strings.Contains(folded, lower):
			return 3
		}
		return -1
	}
	all = slices.DeleteFunc(all, func(c Suggestion) bool {
		return score(c.Text) < 0 || strings.HasSuffix(c.Text, "_c") && !strings.HasSuffix(word, "_c") && !strings.HasSuffix(word, "_")
	})
	slices.SortStableFunc(all, func(a, b Suggestion) int {
		if a.Text == word || b.Text == word {
			return len(a.Text) - len(b.Text)
		}
		return score(a.Text) - score(b.Text)
	})
	return all, signatureAt(line)
}

// vocabulary lists what can be typed: the user's variables, perhaps commands, then calls and the other names.
func (s *Session) vocabulary(commands, showOptions bool) (all []Suggestion) {
	rank := s.focus[0]
	for _, v := range s.visible(rank) {
		all = append(all, Suggestion{v.Name, v.Value.Type()})
	}
	for _, c := range Commands() {
		if commands {
			all = append(all, Suggestion{c.Name, strings.TrimSpace(c.Args + "  " + c.Help)})
		}
	}
	for _, option := range []string{"count=", "grid=", "tree", "typemap", "plan"} {
		if showOptions {
			all = append(all, Suggestion{option, "an option of show"})
		}
	}
	for _, c := range calls.All() {
		all = append(all, Suggestion{c.Name, strings.TrimPrefix(c.Signature(), c.Name)})
	}
	for _, name := range script.Names() {
		if !slices.ContainsFunc(all, func(c Suggestion) bool { return c.Text == name }) {
			all = append(all, Suggestion{name, describeName(name)})
		}
	}
	return all
}

// signatureAt returns the signature of the innermost call that a line leaves open, or "".
func signatureAt(line string) string {
	for i, depth := len(line)-1, 0; i >= 0; i-- {
		if line[i] == ')' {
			depth++
		}
		if line[i] != '(' {
			continue
		}
		if depth--; depth >= 0 {
			continue
		}
		name := line[strings.LastIndexFunc(line[:i], func(r rune) bool { return identifier(string(r)) == "" })+1 : i]
		if c := calls.Find(name); c != nil {
			return c.Signature()
		}
		if signature, _, found := strings.Cut(describeName(name), "): "); found {
			return signature + ")"
		}
		depth = 0
	}
	return ""
}

package repl

import (
	"slices"
	"strings"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/script"
)

// Suggestion is a way to finish the word that is being typed.
type Suggestion struct{ Text, Description string }

// Complete suggests names for the word at the end of a line. Inside a call with no
// word begun, it gives the call's signature as a hint.
func (s *Session) Complete(line string) (suggestions []Suggestion, hint string) {
	word := line[strings.LastIndexFunc(line, func(r rune) bool { return identifier(string(r)) == "" })+1:]
	head := strings.TrimSpace(line[:len(line)-len(word)])
	var all []Suggestion
	if head == "explain" {
		for _, e := range check.Explanations {
			all = append(all, Suggestion{string(e.Kind), e.Rule})
		}
	} else {
		all = s.vocabulary(head == "" || head == ":" || head == "help" ||
			head[0] == '@' && !strings.Contains(head, " "), firstWord(head) == "show")
	}
	var l lexer
	l.scan(line+`"""`, nil)
	if word == "" || word[0] <= '9' || strings.HasSuffix(head, ".") || l.quote != `"""` ||
		strings.Count(line, `"`)%2 == 1 {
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
		return score(c.Text) < 0 ||
			strings.HasSuffix(c.Text, "_c") && !strings.HasSuffix(word, "_c") && !strings.HasSuffix(word, "_")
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
	for _, v := range s.Debugger.Visible(s.Debugger.Focus[0]) {
		all = append(all, Suggestion{v.Name, v.Type})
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
		depth--
		if depth >= 0 {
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

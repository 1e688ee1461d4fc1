package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// Suppressions are findings that the user knows of, and does not want to hear about.
type Suppressions []suppression

type suppression struct {
	kind    errs.Kind // or "*"
	pattern *regexp.Regexp
}

// ParseSuppressions reads lines of KIND:PATTERN. A pattern matches any part of a name, unless ^ or $ anchors it.
func ParseSuppressions(file, text string) (all Suppressions, err error) {
	kinds := []string{"*"}
	for _, e := range Explanations {
		kinds = append(kinds, string(e.Kind))
	}
	for n, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		kind, pattern, _ := strings.Cut(line, ":")
		kind, pattern = strings.TrimSpace(kind), strings.TrimSpace(pattern)
		if pattern == "" {
			return nil, fmt.Errorf("%s:%d: expected KIND:PATTERN, as in leak:libpetsc", file, n+1)
		}
		if !slices.Contains(kinds, kind) {
			return nil, fmt.Errorf("%s:%d: %w", file, n+1, errs.NoSuch("kind of finding", kind, kinds))
		}
		all = append(all, suppression{errs.Kind(kind), compilePattern(pattern)})
	}
	return all, nil
}

func compilePattern(pattern string) *regexp.Regexp {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	if rest, anchored := strings.CutPrefix(expression, `\^`); anchored {
		expression = "^" + rest
	}
	if rest, anchored := strings.CutSuffix(expression, `\$`); anchored {
		expression = rest + "$"
	}
	return regexp.MustCompile(expression)
}

// Match reports whether a finding is suppressed. One that ends the run never is, since the rest goes unchecked.
func (all Suppressions) Match(f *event.Finding) bool {
	ending := []errs.Kind{errs.Deadlock, errs.Crash, errs.Limit, errs.ScriptError, errs.CheckFailed}
	if len(all) == 0 || f.Fatal || slices.Contains(ending, f.Kind) {
		return false
	}
	for _, m := range mentions(f) {
		for frame := range m.Site.Stack() {
			if slices.ContainsFunc(all, func(s suppression) bool { return s.matches(f.Kind, frame) }) {
				return true
			}
		}
	}
	return false
}

func (s suppression) matches(kind errs.Kind, frame *event.Site) bool {
	names := []string{frame.Func, frame.File, frame.Module}
	return (s.kind == "*" || s.kind == kind) && slices.ContainsFunc(names, s.pattern.MatchString)
}

package check

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// mentions lists the sites of a finding: its own, those that it relates to, and the calls that ran its callbacks.
func mentions(f *event.Finding) (all []event.Mention) {
	candidates := append([]event.Mention{f.Mention}, f.Related...)
	for _, frame := range slices.Backward(f.Stack) {
		if frame.Role != "" {
			candidates = append(candidates, event.Mention{Role: "run by", Site: frame.Site, Call: frame.Call})
		}
	}
	for _, m := range candidates {
		if len(m.Ranks) == 0 {
			m.Ranks = f.Ranks
		}
		same := func(old event.Mention) bool {
			return old.Site == m.Site && old.Call == m.Call && slices.Equal(old.Ranks, m.Ranks)
		}
		if m.Site != nil && !slices.ContainsFunc(all, same) {
			all = append(all, m)
		}
	}
	return all
}

// WriteReport writes findings as JSON.
func WriteReport(w io.Writer, findings []*event.Finding) error {
	type frame struct {
		Function string `json:"function"`
		File     string `json:"file"`
		Line     int    `json:"line"`
	}
	type site struct {
		Ranks string  `json:"ranks"`
		File  string  `json:"file"`
		Line  int     `json:"line"`
		Call  string  `json:"call"`
		Stack []frame `json:"stack"`
	}
	type entry struct {
		Kind     errs.Kind      `json:"kind"`
		Severity event.Severity `json:"severity"`
		Message  string         `json:"message"`
		Count    int            `json:"count"`
		Sites    []site         `json:"sites"`
	}
	entries := []entry{}
	for _, f := range findings {
		e := entry{f.Kind, f.Severity, f.Message, f.Count, []site{}}
		for _, m := range mentions(f) {
			s := site{Ranks: m.Ranks.String(), File: m.Site.File, Line: m.Site.Line, Call: m.Call}
			for at := range m.Site.Stack() {
				s.Stack = append(s.Stack, frame{at.Func, at.File, at.Line})
			}
			e.Sites = append(e.Sites, s)
		}
		entries = append(entries, e)
	}
	return writeJSON(w, map[string][]entry{"findings": entries})
}

func writeJSON[T any](w io.Writer, report T) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(report)
}

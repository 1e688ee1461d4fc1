package check

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// WriteReport writes findings as JSON.
func WriteReport(w io.Writer, findings []*event.Finding) error {
	type site struct {
		Ranks string `json:"ranks"`
		File  string `json:"file"`
		Line  int    `json:"line"`
		Call  string `json:"call"`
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
		mentions := append([]event.Mention{f.Mention}, f.Related...)
		for _, frame := range slices.Backward(f.Stack) {
			if frame.Role != "" {
				mentions = append(mentions, event.Mention{Site: frame.Site, Call: frame.Call})
			}
		}
		for _, m := range mentions {
			if len(m.Ranks) == 0 {
				m.Ranks = f.Ranks
			}
			if m.Site == nil {
				continue
			}
			if s := (site{m.Ranks.String(), m.Site.File, m.Site.Line, m.Call}); !slices.Contains(e.Sites, s) {
				e.Sites = append(e.Sites, s)
			}
		}
		entries = append(entries, e)
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(map[string][]entry{"findings": entries})
}

package check

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
)

// This file writes findings as SARIF 2.1.0. Its types are the parts of that format which they need.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"fullDescription"`
}

type sarifResult struct {
	Rule      string          `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Count     int             `json:"occurrenceCount,omitempty"`
	Locations []sarifLocation `json:"locations,omitempty"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
	Stacks    []sarifStack    `json:"stacks,omitempty"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line int `json:"startLine"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifStack struct {
	Frames []sarifFrame `json:"frames"`
}

type sarifFrame struct {
	Location sarifLocation `json:"location"`
	Module   string        `json:"module,omitempty"`
}

// WriteSARIF writes findings for code scanning services and editors.
func WriteSARIF(w io.Writer, findings []*event.Finding) error {
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "mpish"
	for _, e := range Explanations {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{string(e.Kind), sarifText{e.Rule}})
	}
	for _, f := range findings {
		run.Results = append(run.Results, resultOf(f))
	}
	return writeJSON(w, sarifLog{schema, "2.1.0", []sarifRun{run}})
}

func resultOf(f *event.Finding) sarifResult {
	r := sarifResult{Rule: string(f.Kind), Level: string(f.Severity), Message: sarifText{f.Message}, Count: f.Count}
	if len(f.Ranks) > 0 {
		r.Message.Text += ", on " + f.Ranks.Phrase()
	}
	if f.Fix != "" {
		r.Message.Text += ". Fix: " + f.Fix
	}
	var stacked []*event.Site
	for i, m := range mentions(f) {
		if i == 0 {
			r.Locations = append(r.Locations, locationOf(m.Site, ""))
		} else {
			related := locationOf(m.Site, strings.TrimSpace(m.Role+" "+m.Text))
			related.ID = i
			r.Related = append(r.Related, related)
		}
		if !slices.Contains(stacked, m.Site) { // the format wants each only once
			stacked, r.Stacks = append(stacked, m.Site), append(r.Stacks, stackOf(m.Site))
		}
	}
	return r
}

func stackOf(site *event.Site) (s sarifStack) {
	for frame := range site.Stack() {
		s.Frames = append(s.Frames, sarifFrame{locationOf(frame, frame.Func), frame.Module})
	}
	return s
}

func locationOf(site *event.Site, text string) (l sarifLocation) {
	uri := url.URL{Path: filepath.ToSlash(site.File)}
	if filepath.IsAbs(site.File) {
		uri.Scheme = "file"
	}
	l.Physical.Artifact.URI, l.Physical.Region.Line, l.Message.Text = uri.String(), site.Line, text
	return l
}

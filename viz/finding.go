package viz

import (
	"slices"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

var severityStyles = map[event.Severity]Style{event.Error: Bad, event.Warning: Warn, event.Note: Blue}

// Headline is a finding's first line, in the form that editors understand. It is never wrapped.
func Headline(f *event.Finding) Line {
	l := Line{severityStyles[f.Severity].Ofs("%s: %s: ", f.Severity, f.Kind), Plain.Of(f.Message)}
	if f.Site != nil {
		l = append(Line{Bold.Ofs("%s: ", f.Site)}, l...)
	}
	if f.Class != errs.Success && f.Class != errs.Other && !strings.Contains(f.Message, f.Class.Error()) {
		l = append(l, Plain.Ofs(" (%v)", f.Class))
	}
	if len(f.Ranks) > 0 {
		l = append(l, Plain.Of(", on "+f.Ranks.Phrase()))
	}
	if f.Count > max(1, len(f.Ranks)) {
		l = append(l, Dim.Ofs(", %s times", number(f.Count)))
	}
	return l
}

// SourceLine draws a line of a program.
func SourceLine(n int, text string, style Style) Line {
	return Line{Dim.Ofs("%5d | ", n), style.Of(text)}
}

// maxCallbacks is the most levels of callback that a finding lists.
const maxCallbacks = 4

// Finding draws a finding.
func Finding(f *event.Finding, columns int) Picture {
	p := Picture{Headline(f)}
	if f.Site != nil && f.Site.Source != "" {
		p.Add(SourceLine(f.Site.Line, f.Site.Source, Plain).Cut(columns)...)
	}
	if text := stackText(f.Site); text != "" {
		p.Join(Line{Plain.Of("  " + text)}.Wrap(columns, 4))
	}
	if f.Site != nil && f.Site.Test != "" {
		p.Join(Line{Plain.Of("  in the test " + f.Site.Test)}.Wrap(columns, 4))
	}
	shown := 0
	for _, frame := range slices.Backward(f.Stack) {
		if frame.Role == "" {
			continue
		}
		shown++
		if shown > maxCallbacks {
			p.Add(Dim.Ofs("  … %s in all", event.Plural(len(f.Stack), "nested call")))
			break
		}
		of := ""
		if frame.Keyval != nil {
			of = " of keyval `" + frame.Keyval.String() + "`"
		}
		p.Join(Line{Plain.Ofs("  in %s `%s`%s, run by %s at %s", frame.Role, frame.Callback, of, frame.Invocation(),
			nearby(frame.Site, f.Site)+callersText(frame.Site))}.Wrap(columns, 4))
	}
	var rows [][]Span
	for _, m := range f.Related {
		row := []Span{Dim.Of("  " + m.Role)}
		if len(m.Ranks) > 0 && (m.Ranks.String() != f.Ranks.String() || f.Kind == errs.Deadlock ||
			f.Kind == errs.Race) {
			row[0].Text = "  " + m.Ranks.Phrase() + " " + m.Ranks.Verb(m.Role, strings.TrimSuffix(m.Role, "s"))
		}
		if m.Site != nil {
			row = append(row, Cyan.Of(nearby(m.Site, f.Site)))
		}
		text := m.Text
		if m.Site != f.Site {
			text = strings.TrimPrefix(strings.TrimSpace(text)+callersText(m.Site), ", ")
		}
		rows = append(rows, append(row, Plain.Of(text)))
	}
	p.Join(Table(columns, rows))
	if f.Figure != nil {
		p.Join(figure(f.Figure, columns))
	}
	if f.Fix != "" {
		p.Join(Line{Good.Of("  fix: "), Plain.Of(f.Fix)}.Wrap(columns, 7))
	}
	return p
}

func figure(f *event.Figure, columns int) Picture {
	l := f.Layers[0]
	switch {
	case f.Declared != nil:
		return declared(f.Declared, l, columns)
	case f.Signatures:
		return signatures(l, f.Layers[1], columns)
	case len(f.Layers) == 1 && l.Count > 1 && !l.Type.Dense(l.Count):
		return elements(l.Type, l.Count, l.Offset, f.Size, columns)
	}
	return lanes(f.Layers, f.Size, columns)
}

// nearby writes a site without its folder, if the finding has already named that file.
func nearby(site, named *event.Site) string {
	if site != nil && named != nil && site.File == named.File && site.Line > 0 {
		return site.Brief()
	}
	return site.String()
}

package look

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// This file has the pictures of stacks and source.

// Where draws each rank's stack.
func Where(q Query) (viz.Picture, error) {
	return viz.PerRank(q.Ranks, func(rank int) viz.Picture {
		frames := q.Debugger.Frames(rank)
		if len(frames) == 0 {
			return viz.Text(viz.Dim, "not in any statement")
		}
		return viz.Table(q.Columns, stackRows(frames, min(q.Debugger.Frame, len(frames)-1)))
	}), nil
}

// Stack lists a rank's frames, one to a line.
func Stack(q Query, rank int) (p viz.Picture) {
	for level, f := range q.Debugger.Frames(rank) {
		mark := "  "
		if level == q.Debugger.Frame {
			mark = "▶ "
		}
		p.Add(viz.Dim.Of(mark), frameName(f), viz.Dim.Of("  "+frameSite(f)))
	}
	return p
}

func stackRows(frames []debug.Frame, selected int) (rows [][]viz.Span) {
	const most = 24
	for level, f := range frames {
		if level >= most && level < len(frames)-1 {
			if level == most {
				rows = append(rows, []viz.Span{viz.Dim.Ofs("  … %s", event.Plural(len(frames)-most-1, "frame"))})
			}
			continue
		}
		if f.Call != nil && f.Call.Role != "" {
			role := f.Call.Role
			if f.Call.Keyval != nil {
				role += " of keyval " + f.Call.Keyval.String()
			}
			rows = append(rows, []viz.Span{viz.Plain.Of(""), viz.Magenta.Of(role)})
		}
		mark := " "
		if level == selected {
			mark = "▶"
		}
		rows = append(rows, []viz.Span{viz.Dim.Ofs("%s #%d", mark, level), frameName(f), viz.Dim.Of(frameSite(f))})
	}
	return rows
}

func frameSite(f debug.Frame) string {
	if f.Call == nil && f.Site != nil && f.Site.Line == 0 {
		return f.Site.File
	}
	return f.Site.Brief()
}

func frameName(f debug.Frame) viz.Span {
	switch {
	case f.Call != nil:
		return viz.Blue.Of(f.Call.Invocation())
	case f.Site != nil && f.Site.Origin == event.Collector:
		return viz.Warn.Of("the garbage collector")
	case f.Site != nil && f.Site.Origin == event.Library:
		return viz.Dim.Of(cmp.Or(f.Function, "?") + "()")
	case f.Function == "":
		return viz.Plain.Of("top level")
	}
	return viz.Plain.Of(f.Function + "()")
}

// Locals lists the selected frame's variables.
func Locals(q Query) (viz.Picture, error) {
	known := func(rank int) bool {
		_, err := q.Debugger.Locals(rank)
		return err == nil
	}
	if !slices.ContainsFunc(q.Ranks, known) {
		_, err := q.Debugger.Locals(q.Ranks[0])
		return nil, err
	}
	return viz.PerRank(q.Ranks, func(rank int) viz.Picture {
		variables, err := q.Debugger.Locals(rank)
		if err != nil {
			return viz.Text(viz.Dim, err.Error()).Wrap(q.Columns, 2)
		}
		var rows [][]viz.Span
		for _, v := range variables {
			value := viz.Line{viz.Plain.Of(spell(v))}.Cut(2 * q.Columns)
			rows = append(rows, []viz.Span{viz.Cyan.Of(v.Name), value[0]})
		}
		if len(rows) == 0 {
			return viz.Text(viz.Dim, "no variables")
		}
		return viz.Table(q.Columns, rows)
	}), nil
}

// Changes lists a rank's variables, one to a line, with those marked that differ from before.
func Changes(d *debug.Debugger, rank int, before Variables) (names []string, p viz.Picture) {
	variables, err := d.Locals(rank)
	if err != nil {
		return nil, viz.Text(viz.Dim, err.Error())
	}
	for _, v := range variables {
		mark, value := viz.Plain.Of(" "), viz.Plain.Of(spell(v))
		if before[rank] != nil && d.Frame == 0 && before[rank][v.Name] != v.Text() {
			mark, value.Style = viz.Warn.Of("•"), viz.Warn
		}
		names = append(names, v.Name)
		p.Add(mark, viz.Cyan.Of(v.Name), viz.Dim.Of(" = "), value)
	}
	return names, p
}

// spell returns a variable's value, or its sort if it is an object that is named after the variable.
func spell(v debug.Variable) string {
	text := v.Text()
	if v.Handle != nil && text == v.Name {
		return "a " + v.Handle.Sort().Noun()
	}
	return text
}

// List draws the source around a line, or around the ranks.
func List(q Query) (viz.Picture, error) {
	const height = 11
	centre, err := strconv.Atoi(cmp.Or(q.text(), "0"))
	if err != nil {
		return nil, errors.New("list takes a line number")
	}
	file, p := Listing(q, centre, height, 0)
	switch {
	case len(p) > 0:
		return p, nil
	case file == script.PromptFile:
		return nil, errors.New("no statement has been typed yet")
	}
	return nil, fmt.Errorf("there is no source for %s", file)
}

// Listing draws so many lines around one, or for 0 around the ranks, moved by scroll. It marks each rank's position.
func Listing(q Query, centre, height, scroll int) (file string, p viz.Picture) {
	const widestMargin, widestBar = 12, 200
	d := q.Debugger
	file = cmp.Or(d.File(), script.PromptFile)
	lead, _ := d.Lead(q.Ranks)
	if at := d.Site(lead); at != nil && at.Line > 0 {
		file, centre = at.File, cmp.Or(centre, at.Line)
	}
	lines := d.Source(file)
	centre = cmp.Or(centre, len(lines))
	at, margin := map[int]event.Ranks{}, 1
	for rank := range d.Size() {
		if site := d.Site(rank); site != nil && site.File == file {
			at[site.Line] = append(at[site.Line], rank)
		}
	}
	for _, ranks := range at {
		margin = min(widestMargin, max(margin, len(ranks.Brief())+1))
	}
	first := max(1, min(centre-height/2+scroll, len(lines)-height+1))
	for n := first; n < first+height && n <= len(lines); n++ {
		mark, style := viz.Plain.Of(""), viz.Plain
		onLine := func(b *debug.Breakpoint) bool { return b.File == file && b.Line == n }
		if here := at[n]; here != nil {
			mark, style = viz.Good.Of(here.Brief()+"▶"), viz.Bold
		} else if slices.ContainsFunc(d.Breakpoints(), onLine) {
			mark = viz.Bad.Of("●")
		}
		source := viz.HighlightAs(file, viz.SourceLine(n, lines[n-1], style))
		line := append(viz.Line{mark}.Fit(margin), source...).Cut(q.Columns)
		if at[n].Has(lead) {
			line = line.Fit(max(line.Width(), min(q.Columns, widestBar))).In(viz.Bar)
		}
		p.Add(line...)
	}
	return file, p
}

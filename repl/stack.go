package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// This file has the commands about stacks and source.

func (s *Session) where(in input) (viz.Picture, error) {
	const most = 24
	return viz.PerRank(in.ranks, func(rank int) viz.Picture {
		frames := s.run.frames(rank)
		if len(frames) == 0 {
			return viz.Text(viz.Dim, "not in any statement")
		}
		var rows [][]viz.Span
		for level, f := range frames {
			if level >= most && level < len(frames)-1 {
				if level == most {
					rows = append(rows, []viz.Span{viz.Dim.Ofs("  … %s", event.Plural(len(frames)-most-1, "frame"))})
				}
				continue
			}
			what := viz.Plain.Of(strings.Replace(f.Function+"()", "<toplevel>()", "top level", 1))
			if f.Call != nil {
				if what = viz.Blue.Of(f.Call.Invocation()); f.Call.Role != "" {
					role := f.Call.Role + strings.TrimSuffix(" of keyval "+f.Call.Keyval.String(), " of keyval ")
					rows = append(rows, []viz.Span{viz.Plain.Of(""), viz.Magenta.Of(role)})
				}
			}
			mark := map[bool]string{true: "▶", false: " "}[level == min(s.frame, len(frames)-1)]
			rows = append(rows, []viz.Span{viz.Dim.Ofs("%s #%d", mark, level), what, viz.Dim.Of(f.Site.Brief())})
		}
		return viz.Table(in.columns, rows)
	}), nil
}

func climb(direction int) func(*Session, input) error {
	return func(s *Session, in input) error {
		n, err := strconv.Atoi(in.text)
		if in.text == "" {
			n = 1
		} else if err != nil || n < 0 {
			return errors.New("up and down take a number of frames")
		}
		frames := s.run.frames(in.ranks[0])
		if len(frames) == 0 {
			return fmt.Errorf("rank %d is not in any statement", in.ranks[0])
		}
		level := max(0, min(s.frame+direction*n, len(frames)-1))
		if level == s.frame {
			return errors.New(map[int]string{1: "this is the outermost frame", -1: "this is the innermost frame"}[direction])
		}
		s.frame = level
		p, _ := s.where(in)
		if site := frames[level].Site; site != nil && site.Source != "" {
			p.Add(viz.SourceLine(site.Line, site.Source, viz.Plain).Cut(in.columns)...)
		}
		s.Screen.Draw(p)
		return nil
	}
}

func (s *Session) locals(in input) (viz.Picture, error) {
	if s.run.job != nil && s.run.scope(in.ranks[0], s.frame).Arguments() == nil {
		return nil, errors.New("a compiled program's variables are gdb's business; `ranks` gives process ids")
	}
	return viz.PerRank(in.ranks, func(rank int) viz.Picture {
		own, frame := s.run.script(rank), s.run.scope(rank, s.frame)
		variables := frame.Locals()
		if frame == nil || frame.Function == "<toplevel>" {
			variables = slices.DeleteFunc(own.Globals(), func(v script.Variable) bool { return script.IsFunction(v.Value) })
		}
		if arguments := frame.Arguments(); arguments != nil {
			variables = arguments
		}
		var rows [][]viz.Span
		for _, v := range variables {
			value := viz.Line{viz.Plain.Of(spellValue(v, own.Render(v.Value)))}.Cut(2 * in.columns)
			rows = append(rows, []viz.Span{viz.Cyan.Of(v.Name), value[0]})
		}
		if len(rows) == 0 {
			return viz.Text(viz.Dim, "no variables")
		}
		return viz.Table(in.columns, rows)
	}), nil
}

// spellValue returns a variable's rendered value, or its sort if it is an object that is named after the variable.
func spellValue(v script.Variable, rendered string) string {
	if h := script.Handle(v.Value); h != nil && rendered == v.Name {
		return "a " + h.Sort().Noun()
	}
	return rendered
}

// site returns where a rank stands, in the selected frame.
func (s *Session) site(rank int) *event.Site {
	if a := s.run.Rank(rank).Activity(); a == event.Idle || a == event.Finished {
		return nil
	}
	if frames := s.run.frames(rank); s.frame > 0 && len(frames) > 0 {
		return frames[min(s.frame, len(frames)-1)].Site
	}
	return s.run.Rank(rank).Here("").Site
}

// Listing draws so many lines of source around the ranks in focus, moved by scroll, with each rank's position.
func (s *Session) Listing(height, scroll, columns int) (file string, p viz.Picture) {
	return s.listing(s.focus, 0, height, scroll, columns)
}

func (s *Session) listing(ranks event.Ranks, centre, height, scroll, columns int) (file string, p viz.Picture) {
	if file = promptFile; s.program != nil {
		file = s.program.Argv[0]
	}
	lead, _ := s.lead(ranks)
	if at := s.site(lead); at != nil && at.Line > 0 {
		if file = at.File; centre == 0 {
			centre = at.Line
		}
	}
	lines := s.run.machine.Source(file)
	if s.run.job != nil {
		lines = s.run.job.Source(file)
	} else if centre == 0 {
		centre = len(lines)
	}
	at, margin := map[int]event.Ranks{}, 1
	for rank := range s.Size() {
		if site := s.site(rank); site != nil && site.File == file {
			at[site.Line] = append(at[site.Line], rank)
		}
	}
	for _, ranks := range at {
		margin = min(12, max(margin, len(ranks.Brief())+1))
	}
	first := max(1, min(centre-height/2+scroll, len(lines)-height+1))
	for n := first; n < first+height && n <= len(lines); n++ {
		mark, style := viz.Plain.Of(""), viz.Plain
		if slices.ContainsFunc(s.breakpoints, func(b *breakpoint) bool { return b.label == fmt.Sprint(file, ":", n) }) {
			mark = viz.Bad.Of("●")
		}
		if here := at[n]; here != nil {
			mark, style = viz.Good.Of(here.Brief()+"▶"), viz.Bold
		}
		p.Add(append(viz.Line{mark}.Fit(margin), viz.Highlight(viz.SourceLine(n, lines[n-1], style))...).Cut(columns)...)
	}
	return file, p
}

func (s *Session) list(in input) (viz.Picture, error) {
	centre, err := strconv.Atoi(in.text)
	if err != nil && in.text != "" {
		return nil, errors.New("list takes a line number")
	}
	file, p := s.listing(in.ranks, centre, 11, 0, in.columns)
	if len(p) == 0 && file == promptFile {
		return nil, errors.New("no statement has been typed yet")
	} else if len(p) == 0 {
		return nil, fmt.Errorf("there is no source for %s", file)
	}
	return p, nil
}

package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

// This file draws several layouts over one line of bytes.

// maxLanes is the most elements that are drawn one above the other.
const maxLanes = 6

// elements draws where each of count elements lies, in memory of some size if that is not 0.
func elements(t *datatype.Type, count, offset, size, columns int) Picture {
	var layers []event.Layer
	for i := range min(count, maxLanes) {
		if i == maxLanes-1 {
			i = count - 1
		}
		layers = append(layers, event.Layer{Label: "#" + number(i), Type: t, Count: 1, Offset: offset + i*t.Extent()})
	}
	return lanes(layers, size, columns)
}

// maxLaneRuns is the most runs of one layer that are looked at; beyond, it is drawn as solid.
const maxLaneRuns = 1 << 12

// lanes draws layers over one line of bytes. It marks what two of them share, and what lies outside size.
func lanes(layers []event.Layer, size, columns int) (p Picture) {
	lo, hi, labels := 0, size, 0
	runs := make([][]datatype.Run, len(layers))
	for i, l := range layers {
		from, to := l.Type.Span(l.Count)
		if i == 0 && size == 0 && (l.Offset+from > 256 || l.Offset+from < -256) {
			lo, hi = l.Offset+from, l.Offset+to
		}
		lo, hi, labels = min(lo, l.Offset+from), max(hi, l.Offset+to), max(labels, width(Clean(l.Label)))
		for run := range l.Type.Runs(l.Count) {
			runs[i] = append(runs[i], datatype.Run{Offset: l.Offset + run.Offset, Length: run.Length})
			if len(runs[i]) > maxLaneRuns {
				runs[i] = []datatype.Run{{Offset: l.Offset + from, Length: to - from}}
				break
			}
		}
	}
	labels = min(labels, 20)
	room, step := max(8, columns-labels-4-len(fmt.Sprint(hi))), 1
	for (hi-lo)/step >= room {
		step *= 2
	}
	cells := (hi - lo + step - 1) / step
	shared := sharedCells(runs, lo, step)
	ruler := ""
	for c := 0; c <= cells; c += 8 {
		if text := fmt.Sprint(lo + c*step); len(ruler) <= c {
			ruler += strings.Repeat(" ", c-len(ruler)) + text + " "
		}
	}
	p.Add(spaces(labels+4), Dim.Of(ruler))
	legend := ""
	for i, l := range layers {
		line := append(append(Line{spaces(2)}, Line{Plain.Of(l.Label)}.Fit(labels)...), spaces(2))
		row := slices.Repeat(Line{Dim.Of("·")}, cells)
		for _, run := range runs[i] {
			for c := (run.Offset - lo) / step; c <= (run.Offset+run.Length-1-lo)/step; c++ {
				switch at := lo + c*step; {
				case size > 0 && (at >= size || at < 0 || at+step > size && run.Offset+run.Length > size):
					row[c], legend = Bad.Of("✗"), fmt.Sprintf("✗ outside the %s", event.Plural(size, "byte"))
				case shared[c]:
					row[c], legend = Bad.Of("✗"), "✗ shared bytes"
				default:
					row[c] = hue(i).Of("█")
				}
			}
		}
		p.Add(append(line, row...)...)
	}
	if step > 1 {
		legend = strings.TrimSuffix(fmt.Sprintf("each █ or · is %s bytes; %s", number(step), legend), "; ")
	}
	if legend != "" {
		p.Add(spaces(labels+4), Dim.Of(legend))
	}
	return p.Cut(columns)
}

// sharedCells finds the columns in which two runs have a byte in common.
func sharedCells(layers [][]datatype.Run, lo, step int) map[int]bool {
	all := slices.Concat(layers...)
	slices.SortFunc(all, func(a, b datatype.Run) int { return cmp.Compare(a.Offset, b.Offset) })
	shared, reach := map[int]bool{}, lo
	for _, run := range all {
		if end := min(reach, run.Offset+run.Length); run.Offset < end {
			for c := (run.Offset - lo) / step; c <= (end-1-lo)/step; c++ {
				shared[c] = true
			}
		}
		reach = max(reach, run.Offset+run.Length)
	}
	return shared
}

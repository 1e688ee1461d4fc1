package viz

import "strings"

// This file sets cells and pictures next to each other.

// Table lines cells up in columns. The widest give way until it fits. A row
// with fewer cells than the others lets its last one run on.
func Table(columns int, rows [][]Span) (p Picture) {
	const gap = 2
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
	}
	for _, row := range rows {
		for i, cell := range row {
			if i < len(row)-1 || len(row) == len(widths) {
				widths[i] = max(widths[i], width(cell.Text))
			}
		}
	}
	for {
		total, widest := -gap, 0
		for i, w := range widths {
			total += w + gap
			if w >= widths[widest] {
				widest = i
			}
		}
		if total <= columns || widths[widest] <= 4 {
			break
		}
		widths[widest] -= min(total-columns, max(1, widths[widest]/8))
	}
	for _, row := range rows {
		var l Line
		for i, cell := range row {
			if i == len(row)-1 {
				p.Join(append(l, cell).Wrap(columns, l.Width()))
			} else {
				l = append(append(l, Line{cell}.Fit(widths[i])...), spaces(gap))
			}
		}
	}
	return p
}

func header(titles ...string) (row []Span) {
	for _, title := range titles {
		row = append(row, Dim.Of(title))
	}
	return row
}

func centre(text string, columns int) string {
	spare := max(0, columns-width(text))
	return strings.Repeat(" ", spare/2) + text + strings.Repeat(" ", spare-spare/2)
}

func right(text string, columns int) string { return spaces(columns-width(text)).Text + text }

// beside sets pictures next to each other, in as many rows as they need.
func beside(columns int, pictures []Picture) (p Picture) {
	const gap = 4
	for top, used := 0, 0; len(pictures) > 0; pictures = pictures[1:] {
		next := pictures[0]
		if used > 0 && used+next.Width() > columns {
			p.Add()
			top, used = len(p), 0
		}
		for i, l := range next {
			if top+i == len(p) {
				p.Add()
			}
			p[top+i] = append(p[top+i].Fit(used), l...)
		}
		used += next.Width() + gap
	}
	return p
}

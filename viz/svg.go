package viz

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

// The measures of a figure.
const glyphWidth, glyphHeight, figureMargin = 9.0, 20.0, 16.0

// strokes has the arms of the box-drawing characters. In a figure they are lines, which join in any font.
var strokes = map[rune][]string{
	'─': {west, east}, '━': {west, east}, '│': {north, south}, '┃': {north, south},
	'┌': {south, east}, '┐': {south, west}, '└': {north, east}, '┘': {north, west},
	'╭': {south, east}, '╮': {south, west}, '╰': {north, east}, '╯': {north, west},
	'┬': {south, west, east}, '┴': {north, west, east}, '├': {north, south, east}, '┤': {north, south, west},
	'┼': {north, south, west, east},
}

const north, south, west, east = "v-10", "v10", "h-4.5", "h4.5"

// shades has the opacity of the characters that are blocks.
var shades = map[rune]float64{'█': 1, '░': 0.25}

// SVG returns the picture as a figure.
func (p Picture) SVG() string {
	w, h := float64(p.Width())*glyphWidth+2*figureMargin, float64(len(p))*glyphHeight+2*figureMargin
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" `+
		`font-family="ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="15">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="#fff"/>`+"\n", w, h)
	for row, l := range p {
		x, y := figureMargin, figureMargin+float64(row)*glyphHeight
		for _, s := range l.trimmed() {
			if s.Style.filled() {
				b.WriteString(rectangle(x, y, width(s.Text), backgrounds[s.Style].rgb, 1))
			}
			for text := s.Text; text != ""; {
				run := firstRun(text)
				b.WriteString(shapeOf(Span{s.Style, run}, x, y))
				text, x = text[len(run):], x+float64(width(run))*glyphWidth
			}
		}
	}
	return b.String() + "</svg>\n"
}

func isShape(r rune) bool { return strokes[r] != nil || shades[r] > 0 }

// firstRun returns as much of text as is one element: words, spaces, or one shape repeated.
func firstRun(text string) string {
	first := []rune(text)[0]
	if isShape(first) || first == ' ' {
		return text[:len(text)-len(strings.TrimLeft(text, string(first)))]
	}
	words, _, _ := strings.Cut(text, "  ")
	if end := strings.IndexFunc(words, isShape); end >= 0 {
		words = words[:end]
	}
	return strings.TrimRight(words, " ")
}

func rectangle(x, y float64, columns int, colour string, opacity float64) string {
	return fmt.Sprintf(`<rect x="%g" y="%g" width="%g" height="%g" rx="2" fill="%s" opacity="%g"/>`+"\n",
		x, y+0.5, float64(columns)*glyphWidth, glyphHeight-1, colour, opacity)
}

// shapeOf draws a run whose first cell has its corner at x and y.
func shapeOf(s Span, x, y float64) string {
	first, colour, columns := []rune(s.Text)[0], cmp.Or(colours[s.Style], ink), width(s.Text)
	switch {
	case first == ' ':
		return ""
	case shades[first] > 0:
		return rectangle(x, y, columns, colour, shades[first])
	case strokes[first] != nil:
		path, thickness := "", 1
		for i := range columns {
			for _, arm := range strokes[first] {
				path += fmt.Sprintf("M%g %g%s", x+(float64(i)+0.5)*glyphWidth, y+glyphHeight/2, arm)
			}
		}
		if first == '━' || first == '┃' {
			thickness = 3
		}
		return fmt.Sprintf(`<path d="%s" stroke="%s" stroke-width="%d" fill="none"/>`+"\n", path, colour, thickness)
	}
	weight := ""
	if s.Style.heavy() {
		weight = ` font-weight="bold"`
	}
	return fmt.Sprintf(`<text x="%g" y="%g" fill="%s" textLength="%g"%s>%s</text>`+"\n",
		x, y+glyphHeight*3/4, colour, float64(columns)*glyphWidth, weight, html.EscapeString(s.Text))
}

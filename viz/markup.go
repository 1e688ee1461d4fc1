package viz

import (
	"fmt"
	"html"
	"strings"
)

// colours suit a white slide.
var colours = [styleCount]string{
	Plain: "#1f2328", Bold: "#1f2328", Dim: "#6e7781", Good: "#1a7f37", Warn: "#9a6700", Bad: "#cf222e",
	Changed: "#bc4c00",
	Blue:    "#0969da", Cyan: "#0b7285", Magenta: "#8250df", Green: "#1a7f37",
}

func (s Style) heavy() bool { return s == Bold || s == Warn || s == Bad || s == Changed }

// HTML returns the picture as the contents of a pre element. Its classes are those of CSS.
func (p Picture) HTML() string {
	return p.render(func(s Span) string {
		if s.Style == Plain {
			return html.EscapeString(s.Text)
		}
		return fmt.Sprintf(`<span class="s%d">%s</span>`, s.Style, html.EscapeString(s.Text))
	})
}

// CSS returns the rules for HTML.
func CSS() (rules string) {
	for s := Bold; s < styleCount; s++ {
		weight := 400
		if s.heavy() {
			weight = 700
		}
		rules += fmt.Sprintf(".s%d{color:%s;font-weight:%d}", s, colours[s], weight)
	}
	return rules
}

// strokes says which of up, down, left and right a box-drawing character reaches.
// In a figure they are drawn as lines, which join in any font.
var strokes = map[rune]string{
	'─': "lr", '│': "ud", '┌': "dr", '┐': "dl", '└': "ur", '┘': "ul", '┬': "dlr", '┴': "ulr", '├': "udr", '┤': "udl",
	'┼': "udlr",
	'━': "lrH", '┃': "udH",
}

// SVG returns the picture as a figure.
func (p Picture) SVG() string {
	const cellW, cellH, margin = 9.0, 20.0, 16.0
	w, h := float64(p.Width())*cellW+2*margin, float64(len(p))*cellH+2*margin
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" `+
		`font-family="ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="15">`+"\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="#fff"/>`+"\n", w, h)
	for row, l := range p {
		column, y := 0, margin+(float64(row)+0.5)*cellH
		for _, s := range l.trimmed() {
			var word, path string
			start, stroke := column, 1.0
			flush := func() {
				if text := strings.TrimRight(word, " "); text != "" {
					const element = `<text x="%g" y="%g" fill="%s" textLength="%g" xml:space="preserve"%s>%s</text>`
					fmt.Fprintf(&b, element+"\n", margin+float64(start)*cellW, y+5,
						colours[s.Style], float64(width(text))*cellW, svgWeight(s.Style), html.EscapeString(text))
				}
				if path != "" {
					fmt.Fprintf(&b, `<path d="%s" stroke="%s" stroke-width="%g" fill="none"/>`+"\n", path,
						colours[s.Style], stroke)
				}
				word, path, stroke = "", "", 1
			}
			for _, r := range s.Text {
				x := margin + (float64(column)+0.5)*cellW
				arms, drawn := strokes[r]
				if drawn && word != "" || !drawn && path != "" || r == ' ' && strings.HasSuffix(word, " ") {
					flush()
				}
				for _, arm := range arms {
					if arm == 'H' {
						stroke = 3
					} else {
						path += fmt.Sprintf("M%g %g%s", x, y,
							map[rune]string{'u': "v-10", 'd': "v10", 'l': "h-4.5", 'r': "h4.5"}[arm])
					}
				}
				if !drawn && (word != "" || r != ' ') {
					if word == "" {
						start = column
					}
					word += string(r)
				}
				column += width(string(r))
			}
			flush()
		}
	}
	return b.String() + "</svg>\n"
}

func svgWeight(s Style) string {
	if s.heavy() {
		return ` font-weight="bold"`
	}
	return ""
}

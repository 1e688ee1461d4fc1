package viz

import (
	"fmt"
	"html"
)

// colours suit a white slide, and darkColours a dark page.
var (
	colours = [styleCount]string{
		Dim: "#6e7781", Good: "#1a7f37", Warn: "#9a6700", Bad: "#cf222e", Changed: "#bc4c00",
		Blue: "#0969da", Cyan: "#0b7285", Magenta: "#8250df", Green: "#1a7f37",
	}
	darkColours = [styleCount]string{
		Dim: "#9198a1", Good: "#56d364", Warn: "#e3b341", Bad: "#ff7b72", Changed: "#ffa657",
		Blue: "#79c0ff", Cyan: "#56d4dd", Magenta: "#d2a8ff", Green: "#56d364",
	}
)

const ink = "#1f2328"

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

// CSS returns the rules for HTML, on a light page and on a dark one.
func CSS() string {
	var light, dark string
	for s := Bold; s < styleCount; s++ {
		if s.filled() {
			light += fmt.Sprintf(".s%d{color:%s;background:%s}", s, ink, backgrounds[s].rgb)
		} else if colours[s] != "" {
			light += fmt.Sprintf(".s%d{color:%s}", s, colours[s])
			dark += fmt.Sprintf(".s%d{color:%s}", s, darkColours[s])
		}
		if s.heavy() {
			light += fmt.Sprintf(".s%d{font-weight:700}", s)
		}
	}
	return light + "@media (prefers-color-scheme:dark){" + dark + "}"
}

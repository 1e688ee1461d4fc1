package lesson

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
	"sync/atomic"

	"github.com/yuin/goldmark"

	"github.com/mpish/mpish/viz"
)

//go:embed page.html
var page string

// HTML runs the lesson, and returns one page that steps through it and needs nothing else.
func (l *Lesson) HTML(interrupt *atomic.Bool) (string, error) {
	var body strings.Builder
	err := l.each(interrupt, func(p *part) {
		if strings.TrimSpace(p.prose) == "" {
			return
		}
		body.WriteString("<section>")
		_ = goldmark.Convert([]byte(p.prose), &body) // it writes to memory, and leaves raw HTML out
		if p.hint != "" {
			fmt.Fprintf(&body, "<details><summary>Hint</summary>%s</details>", html.EscapeString(p.hint))
		}
		body.WriteString("</section>\n")
	}, func(_ *part, s *step, p viz.Picture) {
		fmt.Fprintf(&body, "<section><pre class=\"typed\">%s</pre>", s.echo().HTML())
		if len(p) > 0 {
			fmt.Fprintf(&body, "<pre>%s</pre>", p.HTML())
		}
		body.WriteString("</section>\n")
	})
	return strings.NewReplacer("@TITLE@", html.EscapeString(l.Title), "@CSS@", viz.CSS(), "@BODY@",
		body.String()).Replace(page), err
}

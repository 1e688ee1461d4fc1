package lesson

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"mime"
	"net/url"
	"path"
	"strings"
	"sync/atomic"

	"github.com/yuin/goldmark/ast"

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
		body.WriteString("<section>" + l.proseHTML(p))
		if p.exercise != nil {
			for i, hint := range p.exercise.hints {
				fmt.Fprintf(&body, "<details><summary>Hint %d</summary>%s</details>", i+1, html.EscapeString(hint))
			}
		}
		body.WriteString("</section>\n")
	}, func(_ *part, s *step, p viz.Picture) {
		body.WriteString("<section>" + s.html(p) + "</section>\n")
	})
	return strings.NewReplacer("@TITLE@", html.EscapeString(l.Title), "@CSS@", viz.CSS(), "@BODY@",
		body.String()).Replace(page), err
}

func preformatted(class string, p viz.Picture) string {
	if len(p) == 0 {
		return ""
	}
	return `<pre class="` + class + `">` + p.HTML() + "</pre>"
}

func (s *step) html(output viz.Picture) string {
	return preformatted("typed", s.echo()) + preformatted("", output)
}

// proseHTML leaves raw HTML out, and takes images in.
func (l *Lesson) proseHTML(p *part) string {
	document, source := p.parse()
	for _, image := range imagesIn(document) {
		tag := ast.NewString([]byte(l.imageTag(image, source)))
		tag.SetCode(true) // which is written as it is
		image.Parent().ReplaceChild(image.Parent(), image, tag)
	}
	var out strings.Builder
	_ = markdown().Renderer().Render(&out, source, document) // to memory
	return out.String()
}

func imagesIn(document ast.Node) (images []*ast.Image) {
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if image, ok := n.(*ast.Image); ok && entering {
			images = append(images, image)
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return images
}

// imageFile returns the name of an image in the lesson's folder, and its media type. Both are "" for any other.
func imageFile(image *ast.Image) (name, kind string) {
	address, err := url.Parse(string(image.Destination))
	if err != nil || address.Scheme != "" || address.Host != "" {
		return "", ""
	}
	name, kind = path.Clean(address.Path), mime.TypeByExtension(path.Ext(address.Path))
	if !strings.HasPrefix(kind, "image/") {
		return "", ""
	}
	return name, kind
}

func (l *Lesson) imageTag(image *ast.Image, source []byte) string {
	alt := html.EscapeString(strings.TrimSpace(viz.Picture{inlines(image, source, viz.Plain)}.String()))
	name, kind := imageFile(image)
	data, err := fs.ReadFile(l.Files, name)
	if err != nil {
		return fmt.Sprintf("<em>[%s: %s is no image in the lesson's folder]</em>", alt,
			html.EscapeString(string(image.Destination)))
	}
	return fmt.Sprintf(`<img alt="%s" src="data:%s;base64,%s">`, alt, kind, base64.StdEncoding.EncodeToString(data))
}

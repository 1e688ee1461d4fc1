package lesson

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/mpish/mpish/viz"
)

// render draws a part's Markdown for a terminal, with an empty line around it.
func (p *part) render(columns int) viz.Picture {
	source := []byte(p.prose)
	picture := blocks(goldmark.DefaultParser().Parse(text.NewReader(source)), source, min(columns, 80))
	if len(picture) == 0 {
		return nil
	}
	return append(append(viz.Picture{nil}, picture...), nil)
}

func blocks(parent ast.Node, source []byte, columns int) (p viz.Picture) {
	columns = max(columns, 10)
	number := 0
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		var own viz.Picture
		switch n := n.(type) {
		case *ast.Heading:
			own = inlines(n, source, viz.Bold).Wrap(columns, 0)
			rule := "─"
			if n.Level == 1 {
				rule = "━"
			}
			own.Add(viz.Blue.Of(strings.Repeat(rule, own.Width())))
		case *ast.Paragraph, *ast.TextBlock:
			if raw := string(n.Lines().Value(source)); strings.HasPrefix(raw, "|") { // a table reads well as it is
				own = viz.Text(viz.Plain, raw)
			} else {
				own = inlines(n, source, viz.Plain).Wrap(columns, 0)
			}
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			own = viz.Text(viz.Cyan, string(n.Lines().Value(source))).Indent(4)
		case *ast.Blockquote:
			for _, line := range blocks(n, source, columns-2) {
				own.Add(append(viz.Line{viz.Warn.Of("┃ ")}, line...)...)
			}
		case *ast.List:
			own = blocks(n, source, columns)
		case *ast.ListItem:
			bullet := "• "
			if list, ok := parent.(*ast.List); ok && list.IsOrdered() {
				bullet = fmt.Sprintf("%d. ", list.Start+number)
			}
			own, number = blocks(n, source, columns-4).Prefix(viz.Blue.Of(" "+bullet)), number+1
		case *ast.ThematicBreak:
			own = viz.Text(viz.Dim, strings.Repeat("─", columns))
		}
		if len(p) > 0 && len(own) > 0 && number == 0 {
			p.Add()
		}
		p.Join(own)
	}
	return p
}

func inlines(parent ast.Node, source []byte, style viz.Style) (line viz.Line) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			words := n.Value(source)
			if !n.IsRaw() {
				words = util.ResolveEntityNames(util.UnescapePunctuations(words))
			}
			line = append(line, style.Of(strings.ReplaceAll(string(words), "\n", " ")))
			if n.SoftLineBreak() || n.HardLineBreak() {
				line = append(line, style.Of(" "))
			}
		case *ast.CodeSpan:
			line = append(line, inlines(n, source, viz.Cyan)...)
		case *ast.Emphasis:
			line = append(line, inlines(n, source, viz.Bold)...)
		case *ast.AutoLink:
			line = append(line, viz.Blue.Of(string(n.URL(source))))
		default:
			line = append(line, inlines(n, source, style)...)
		}
	}
	return line
}

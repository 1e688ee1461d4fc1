package lesson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/mpish/mpish/viz"
)

func markdown() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.NewTable(
		extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))
}

func (p *part) parse() (document ast.Node, source []byte) {
	source = []byte(p.prose)
	return markdown().Parser().Parse(text.NewReader(source)), source
}

// render draws a part's Markdown for a terminal, with an empty line around it.
func (p *part) render(columns int) viz.Picture {
	document, source := p.parse()
	picture := blocks(document, source, min(columns, 80))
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
			own = inlines(n, source, viz.Plain).Wrap(columns, 0)
		case *extended.Table:
			own = table(n, source, columns)
		case *ast.CodeBlock:
			own = viz.Text(viz.Cyan, string(n.Lines().Value(source))).Indent(4)
		case *ast.FencedCodeBlock:
			for _, line := range viz.Text(viz.Plain, string(n.Lines().Value(source))).Indent(4) {
				own.Add(viz.HighlightAs("."+string(n.Language(source)), line)...)
			}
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

// table wraps cells that do not fit, so that nothing is cut.
func table(t *extended.Table, source []byte, columns int) (p viz.Picture) {
	const gap, narrowest = 2, 6
	var rows [][]viz.Line
	widths := make([]int, len(t.Alignments))
	for row := t.FirstChild(); row != nil; row = row.NextSibling() {
		style := viz.Plain
		if len(rows) == 0 {
			style = viz.Bold
		}
		var cells []viz.Line
		for cell := row.FirstChild(); cell != nil && len(cells) < len(widths); cell = cell.NextSibling() {
			line := inlines(cell, source, style)
			widths[len(cells)], cells = max(widths[len(cells)], min(line.Width(), columns)), append(cells, line)
		}
		rows = append(rows, cells)
	}
	total := -gap
	for _, w := range widths {
		total += w + gap
	}
	for ; total > columns && slices.Max(widths) > narrowest; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for i, cells := range rows {
		top, left := len(p), 0
		for c, cell := range cells {
			for k, line := range cell.Wrap(widths[c], 0) {
				if top+k == len(p) {
					p.Add()
				}
				p[top+k] = append(p[top+k].Fit(max(left, p[top+k].Width())), line...)
			}
			left += widths[c] + gap
		}
		if i == 0 {
			p.Add(viz.Dim.Of(strings.Repeat("─", total)))
		}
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
		case *ast.Image:
			line = append(append(line, viz.Dim.Of("[image: ")), inlines(n, source, style)...)
			line = append(line, viz.Dim.Ofs(", in %s]", n.Destination))
		case *ast.AutoLink:
			line = append(line, viz.Blue.Of(string(n.URL(source))))
		default:
			line = append(line, inlines(n, source, style)...)
		}
	}
	return line
}

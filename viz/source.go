package viz

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// language is what highlighting knows of one.
type language struct {
	comments []string // what starts one
	keywords []string
	anyCase  bool
}

var (
	python = language{comments: []string{"#"}, keywords: strings.Fields(
		"def return if elif else for while in not and or lambda break continue pass import from as class with try " +
			"except finally raise del is global assert yield")}
	cFamily = language{comments: []string{"//", "/*"}, keywords: strings.Fields(
		"if else for while do switch case default break continue return goto sizeof static const struct typedef enum " +
			"union extern void char short int long float double unsigned bool auto class public private template " +
			"typename namespace using new delete try catch throw virtual include define")}
	fortran = language{comments: []string{"!"}, anyCase: true, keywords: strings.Fields(
		"program module subroutine function end contains use implicit none call if then else do while select case " +
			"integer real double precision logical character complex type parameter allocatable intent allocate " +
			"deallocate print write return include")}
)

// Highlight colours the last span of a line as a script.
func Highlight(l Line) Line { return python.highlight(l) }

// HighlightAs colours the last span of a line in the language of a file.
func HighlightAs(file string, l Line) Line {
	switch ending := strings.ToLower(path.Ext(file)); {
	case strings.HasPrefix(ending, ".f"):
		return fortran.highlight(l)
	case strings.HasPrefix(ending, ".c"), strings.HasPrefix(ending, ".h"):
		return cFamily.highlight(l)
	}
	return Highlight(l)
}

func (g language) highlight(l Line) Line {
	last := l[len(l)-1]
	out := slices.Clone(l[:len(l)-1])
	for text := last.Text; text != ""; {
		n, style := g.token(text)
		if style == Plain {
			style = last.Style
		}
		out, text = append(out, Span{style, text[:n]}), text[n:]
	}
	return out
}

// token returns the length and the style of what text starts with.
func (g language) token(text string) (n int, style Style) {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	n = len(text) - len(strings.TrimLeftFunc(text, inWord))
	word := text[:n]
	if g.anyCase {
		word = strings.ToLower(word)
	}
	switch {
	case slices.ContainsFunc(g.comments, func(start string) bool { return strings.HasPrefix(text, start) }):
		if inside, _, closed := strings.Cut(text, "*/"); closed && strings.HasPrefix(text, "/*") {
			return len(inside) + 2, Dim
		}
		return len(text), Dim
	case text[0] == '"' || text[0] == '\'':
		inside, _, _ := strings.Cut(text[1:], text[:1])
		return min(len(text), len(inside)+2), Green
	case n == 0:
		_, n = utf8.DecodeRuneInString(text)
	case strings.HasPrefix(word, "MPI_") && word == strings.ToUpper(word):
		return n, Cyan // a constant
	case strings.HasPrefix(strings.ToUpper(word), "MPI_"):
		return n, Blue
	case slices.Contains(g.keywords, word):
		return n, Magenta
	}
	return n, Plain
}

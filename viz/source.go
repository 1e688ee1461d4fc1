package viz

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var keywords = []string{
	"def", "return", "if", "elif", "else", "for", "while", "in", "not", "and", "or", "lambda", "break", "continue",
	"pass", "static",
}

// Highlight colours the last span of a line as a script or as C.
func Highlight(l Line) Line {
	last := l[len(l)-1]
	out := slices.Clone(l[:len(l)-1])
	for text := last.Text; text != ""; {
		inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
		n, style := len(text)-len(strings.TrimLeftFunc(text, inWord)), last.Style
		switch word := text[:n]; {
		case text[0] == '#' || strings.HasPrefix(text, "// ") && strings.TrimSpace(last.Text) == text:
			n, style = len(text), Dim
		case text[0] == '"' || text[0] == '\'':
			inside, _, _ := strings.Cut(text[1:], text[:1])
			n, style = min(len(text), len(inside)+2), Green
		case n == 0:
			_, n = utf8.DecodeRuneInString(text)
		case strings.HasPrefix(word, "MPI_"):
			style = Blue
			if word == strings.ToUpper(word) {
				style = Cyan // a constant
			}
		case slices.Contains(keywords, word):
			style = Magenta
		}
		out, text = append(out, Span{style, text[:n]}), text[n:]
	}
	return out
}

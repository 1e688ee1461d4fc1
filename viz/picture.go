// Package viz draws. Values go in and a Picture comes out; nothing here does
// I/O or sees a running world.
//
// A Picture is lines of styled text. It becomes terminal output, plain text,
// SVG or HTML only at the end, and each of those escapes what it must, so no
// name or value that a user chose can turn into markup or a control sequence.
// Colour only repeats what the characters already say.
package viz

import (
	"fmt"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Style is the part that some text plays.
type Style uint8

// The styles. Blue to Green tell words apart. Those from Bar on have a background, and the last
// of them tell cells apart.
const (
	Plain Style = iota
	Bold
	Dim
	Good
	Warn
	Bad
	Changed
	Blue
	Cyan
	Magenta
	Green
	Bar // under the current line, or a chosen one
	padding
	clash
	firstFill
	styleCount = firstFill + 8
)

// backgrounds are pale and bear dark text, so they suit any terminal. Each is one of its 256 colours too.
var backgrounds = [styleCount]struct{ index, rgb string }{
	Bar: {"230", "#ffffd7"}, padding: {"250", "#bcbcbc"}, clash: {"203", "#ff5f5f"},
	firstFill: {"153", "#afd7ff"}, {"223", "#ffd7af"}, {"157", "#afffaf"}, {"183", "#d7afff"},
	{"229", "#ffffaf"}, {"116", "#87d7d7"}, {"218", "#ffafd7"}, {"186", "#d7d787"},
}

func (s Style) filled() bool { return s >= Bar }

// fill is the style of the cells of a rank, a type or an element.
func fill(i int) Style { return firstFill + Style(i%int(styleCount-firstFill)) }

// Text is in the terminal's own sixteen colours, so it suits the background.
var terminalStyles = [styleCount]lipgloss.Style{
	Bold:    lipgloss.NewStyle().Bold(true),
	Dim:     lipgloss.NewStyle().Faint(true),
	Good:    lipgloss.NewStyle().Foreground(lipgloss.Green),
	Warn:    lipgloss.NewStyle().Foreground(lipgloss.Yellow).Bold(true),
	Bad:     lipgloss.NewStyle().Foreground(lipgloss.Red).Bold(true),
	Changed: lipgloss.NewStyle().Reverse(true),
	Blue:    lipgloss.NewStyle().Foreground(lipgloss.BrightBlue),
	Cyan:    lipgloss.NewStyle().Foreground(lipgloss.Cyan),
	Magenta: lipgloss.NewStyle().Foreground(lipgloss.Magenta),
	Green:   lipgloss.NewStyle().Foreground(lipgloss.Green),
}

func hue(i int) Style { return Blue + Style(i%int(Bar-Blue)) }

// Span is text in one style.
type Span struct {
	Style Style
	Text  string
}

// Line is a line of a picture.
type Line []Span

// Picture is what viz draws.
type Picture []Line

// Of makes a span, with any control characters made visible.
func (s Style) Of(text string) Span { return Span{s, Clean(text)} }

// Ofs is Of with formatting.
func (s Style) Ofs(format string, facts ...any) Span { return s.Of(fmt.Sprintf(format, facts...)) }

// Clean replaces control characters by escapes, and tabs by spaces.
func Clean(text string) string {
	harmful := func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r >= 0xfffd && r <= 0xffff
	}
	if !strings.ContainsFunc(text, harmful) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case harmful(r) && r != unicode.ReplacementChar:
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Text makes a picture of some lines of text.
func Text(style Style, text string) (p Picture) {
	for line := range strings.Lines(text) {
		p.Add(style.Of(strings.TrimSuffix(line, "\n")))
	}
	return p
}

// Add appends a line.
func (p *Picture) Add(spans ...Span) { *p = append(*p, spans) }

// Join appends another picture.
func (p *Picture) Join(other Picture) { *p = append(*p, other...) }

func width(text string) int { return ansi.StringWidth(text) }

// In returns the line with all of it in one style.
func (l Line) In(style Style) Line {
	out := make(Line, len(l))
	for i, s := range l {
		out[i] = Span{style, s.Text}
	}
	return out
}

func spaces(n int) Span { return Span{Text: strings.Repeat(" ", max(0, n))} }

// Width counts a line's columns.
func (l Line) Width() (n int) {
	for _, s := range l {
		n += width(s.Text)
	}
	return n
}

// Width counts the columns of the widest line.
func (p Picture) Width() (n int) {
	for _, l := range p {
		n = max(n, l.trimmed().Width())
	}
	return n
}

// Cut shortens a line to a width, with an ellipsis.
func (l Line) Cut(columns int) Line {
	if l.Width() <= columns {
		return l
	}
	var cut Line
	for _, s := range l {
		if w := width(s.Text); w >= columns {
			return append(cut, Span{s.Style, ansi.Truncate(s.Text+" ", columns, "…")})
		}
		cut, columns = append(cut, s), columns-width(s.Text)
	}
	return cut
}

// Fit makes a line exactly so wide.
func (l Line) Fit(columns int) Line {
	l = l.Cut(columns)
	return append(l[:len(l):len(l)], spaces(columns-l.Width()))
}

// Wrap breaks a line at spaces, and indents the later parts.
func (l Line) Wrap(columns, indent int) Picture {
	if l.Width() <= columns {
		return Picture{l}
	}
	indent = min(indent, columns*2/3)
	p, used := Picture{nil}, 0
	for _, s := range l {
		for word := range strings.SplitAfterSeq(s.Text, " ") {
			for word != "" {
				if w := width(strings.TrimRight(word, " ")); used+w > columns && used > indent {
					p, used = append(p, Line{spaces(indent)}), indent
				}
				part := word
				if width(strings.TrimRight(word, " ")) > columns-used {
					part = ansi.Truncate(word, max(2, columns-used), "")
				}
				p[len(p)-1] = append(p[len(p)-1], Span{s.Style, part})
				word, used = word[len(part):], used+width(part)
			}
		}
	}
	return p
}

// Wrap wraps every line.
func (p Picture) Wrap(columns, indent int) (wrapped Picture) {
	for _, l := range p {
		wrapped.Join(l.Wrap(columns, indent))
	}
	return wrapped
}

// Cut cuts every line.
func (p Picture) Cut(columns int) Picture {
	cut := make(Picture, len(p))
	for i, l := range p {
		cut[i] = l.Cut(columns)
	}
	return cut
}

// Prefix puts a span before the first line, and as much space before the others.
func (p Picture) Prefix(s Span) Picture {
	out := make(Picture, len(p))
	for i, l := range p {
		out[i] = append(Line{s}, l...)
		if i == 0 {
			s = spaces(width(s.Text))
		}
	}
	return out
}

// Indent moves a picture to the right.
func (p Picture) Indent(n int) Picture { return p.Prefix(spaces(n)) }

// trimmed returns the line without spaces at its end, and with neighbours of one style as one.
func (l Line) trimmed() (out Line) {
	for _, s := range l {
		if n := len(out) - 1; n >= 0 && out[n].Style == s.Style {
			out[n].Text += s.Text
		} else if s.Text != "" {
			out = append(out, s)
		}
	}
	for n := len(out) - 1; n >= 0 && out[n].Style != Changed && !out[n].Style.filled(); n-- {
		out[n].Text = strings.TrimRight(out[n].Text, " ")
		if out[n].Text != "" {
			break
		}
		out = out[:n]
	}
	return out
}

func (p Picture) render(span func(Span) string) string {
	var b strings.Builder
	for _, l := range p {
		for _, s := range l.trimmed() {
			b.WriteString(span(s))
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// String returns the picture without colour.
func (p Picture) String() string {
	var b strings.Builder
	for _, l := range p {
		var line string
		for _, s := range l {
			line += s.Text
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return b.String()
}

// ANSI returns the picture for a terminal that has colour.
func (p Picture) ANSI() string {
	return p.render(func(s Span) string {
		if s.Style == Plain {
			return s.Text
		}
		if s.Style.filled() {
			return "\x1b[38;5;16;48;5;" + backgrounds[s.Style].index + "m" + s.Text + ansi.ResetStyle
		}
		return terminalStyles[s.Style].Render(s.Text)
	})
}

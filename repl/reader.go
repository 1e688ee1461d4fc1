package repl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
)

// Chunk is one whole statement, block or command, and the line that it starts on.
type Chunk struct {
	Text string
	Line int
}

// Reader gathers lines into chunks.
type Reader struct {
	lines  []string
	size   int
	read   int // so many lines in all
	block  bool
	margin string // the indentation of the chunk's first line, which the others lose too
	lexer
}

// lexer follows brackets and quotes.
type lexer struct {
	depth int
	quote string
	last  byte // the last character that is neither space nor comment
}

// scan takes one line, and calls outside with the place of each space that is in no bracket or string.
func (l *lexer) scan(line string, outside func(int)) {
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case l.quote != "" && c == '\\':
			i++
		case l.quote != "" && strings.HasPrefix(line[i:], l.quote):
			i, l.quote = i+len(l.quote)-1, ""
		case l.quote != "":
		case c == '#' && (outside == nil || i == 0 || line[i-1] == ' '):
			return
		case c == '"' || c == '\'':
			l.quote = line[i : i+1]
			if strings.HasPrefix(line[i:], strings.Repeat(l.quote, 3)) {
				i, l.quote = i+2, line[i:i+3]
			}
		case c == '(' || c == '[' || c == '{':
			l.depth++
		case c == ')' || c == ']' || c == '}':
			l.depth = max(0, l.depth-1)
		case c == ' ' || c == '\t':
			if l.depth == 0 && outside != nil {
				outside(i)
			}
			continue
		}
		l.last = c
	}
	if len(l.quote) == 1 {
		l.quote, l.depth = "", 0 // the parser will say that it is not closed
	}
}

func (l *lexer) open() bool { return l.depth > 0 || l.quote != "" || l.last == '\\' }

// words splits a command's arguments at the spaces that are outside brackets and strings.
func words(text string) (all []string) {
	var l lexer
	start := 0
	l.scan(text+" ", func(i int) {
		if i > start {
			all = append(all, text[start:i])
		}
		start = i + 1
	})
	if rest := strings.TrimSpace(text[min(start, len(text)):]); rest != "" && rest[0] != '#' {
		all = append(all, rest)
	}
	return all
}

func firstWord(line string) string {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "@") {
		_, line, _ = strings.Cut(line, " ")
	}
	return identifier(strings.TrimSpace(line))
}

func identifier(text string) string {
	return text[:strings.IndexFunc(text+" ", func(r rune) bool {
		return r != '_' && r < 0x80 && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})]
}

// Pending reports whether a chunk has been begun.
func (r *Reader) Pending() bool { return len(r.lines) > 0 }

// Feed takes a line, and returns the chunks that it completes. A block ends at
// the next unindented line; if the line was typed, also at an empty one.
func (r *Reader) Feed(line string, typed bool) (chunks []Chunk) {
	blank := strings.TrimSpace(line) == ""
	if r.block && !r.open() {
		own := strings.TrimPrefix(line, r.margin)
		inside := blank || own[0] == ' ' || own[0] == '\t' || own[0] == '#' || identifier(own) == "else" ||
			identifier(own) == "elif"
		if !inside || blank && typed {
			chunks = r.Flush()
		}
	}
	r.read++
	if !r.Pending() {
		if blank {
			return chunks
		}
		r.margin = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		// In text that is not typed, an else may follow a one-line if.
		r.block = !typed && firstWord(line) == "if"
	}
	if r.quote == "" {
		line = strings.TrimPrefix(line, r.margin)
	}
	r.size += len(line) + 1
	if r.size <= script.MaxSource+len(line)+1 {
		r.lines = append(r.lines, line)
	}
	r.scan(line, nil)
	if r.last == '{' && r.depth == 1 && opensBlockOfC(line) {
		return append(chunks, r.Flush()...) // the advice should not wait for the closing brace
	}
	if r.last == ':' && !r.open() &&
		slices.Contains([]string{"def", "if", "for", "while", "try", "class", "with"}, firstWord(r.lines[0])) {
		r.block = true
	}
	if !r.block && !r.open() {
		chunks = append(chunks, r.Flush()...)
	}
	return chunks
}

func opensBlockOfC(line string) bool {
	head := strings.TrimRight(line, "{ \t")
	return slices.Contains([]string{"if", "for", "while", "else"}, firstWord(line)) &&
		(strings.HasSuffix(head, ")") || strings.HasSuffix(head, "else"))
}

// Indentation is what the next line of a block should start with.
func (r *Reader) Indentation() string {
	if !r.block || r.open() {
		return ""
	}
	line := r.lines[len(r.lines)-1]
	n := len(line) - len(strings.TrimLeft(line, " "))
	if r.last == ':' {
		n += 4
	}
	return r.margin + strings.Repeat(" ", n)
}

// Settle corrects a line that was begun with some indentation: spaces that were typed on top replace it,
// and an else goes back to its if.
func Settle(line, offered string) string {
	rest, kept := strings.CutPrefix(line, offered)
	switch word := identifier(rest); {
	case !kept || offered == "": // the user has moved it
	case strings.HasPrefix(rest, " "):
		return rest
	case word == "else" || word == "elif":
		return strings.TrimPrefix(line, "    ")
	}
	return line
}

// Flush returns the chunk that has been begun, if any.
func (r *Reader) Flush() []Chunk {
	if !r.Pending() {
		return nil
	}
	c := Chunk{strings.TrimRight(strings.Join(r.lines, "\n"), " \t\n"), r.read - len(r.lines) + 1}
	*r = Reader{read: r.read}
	return []Chunk{c}
}

// parseRanks reads "all" or a list such as 1-3,7.
func parseRanks(spec string, size int) (ranks event.Ranks, err error) {
	if spec == "all" || spec == "*" {
		return event.AllRanks(size), nil
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(spec, " ", ""), ",") {
		from, to, ranged := strings.Cut(part, "-")
		if !ranged {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		switch {
		case firstErr != nil || lastErr != nil || last < first:
			return nil, fmt.Errorf("%q is not a list of ranks; write 0, 1-3, 0,2 or all", spec)
		case last >= size:
			return nil, fmt.Errorf("there is no rank %d; this world has %s", last, event.AllRanks(size).Phrase())
		}
		for rank := first; rank <= last; rank++ {
			ranks = ranks.With(rank)
		}
	}
	return ranks, nil
}

//go:build unix

package prompt

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/mpish/mpish/repl"

	goprompt "github.com/c-bata/go-prompt"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/mpish/mpish/viz"
)

// keys is go-prompt's input. go-prompt takes each Read for one key, and reads
// ahead of itself; so this hands over one key or one run of text at a time, and
// nothing beyond a key that may end the line. The rest stays in the terminal,
// for the next line or the full-screen view.
type keys struct {
	// While a line is edited, go-prompt reads on a goroutine of its own.
	sync.Mutex
	saved   *term.State
	columns int
	ahead   []byte
	pasting bool
	afterCR bool
	hungUp  bool
	last    arrival
	held    atomic.Bool
	resized atomic.Bool
	search  search
	blank   atomic.Bool // nothing but spaces is before the cursor
}

const (
	pasteOn, pasteOff     = "\x1b[?2004h", "\x1b[?2004l"
	pasteStart, pasteStop = "\x1b[200~", "\x1b[201~"
	ctrlC, ctrlD, escape  = 3, 4, 0x1b
	// leave is a key that does nothing but reach the exit checker.
	leave = "\x1b[24~"
)

var errNoKey = errors.New("no key yet")

func (p *Prompt) editor() func() (string, arrival) {
	tty, err := os.Open("/dev/tty") // go-prompt panics without it
	if err != nil || os.Getenv("TERM") == "dumb" {
		return p.plain()
	}
	_ = tty.Close()
	k := &keys{}
	k.search.lines = history()
	complete := func(d goprompt.Document) []goprompt.Suggest {
		k.blank.Store(strings.TrimSpace(d.TextBeforeCursor()) == "")
		k.Lock()
		pasting := k.pasting
		k.Unlock()
		if pasting || k.search.active() {
			return nil
		}
		return p.complete(d)
	}
	leaving := func(string, bool) bool {
		k.Lock()
		defer k.Unlock()
		return k.resized.Load() || k.last == cancelled || k.hungUp
	}
	// Ctrl-D reaches its binding only if it has not ended the input.
	goOn := goprompt.KeyBind{Key: goprompt.ControlD, Fn: func(*goprompt.Buffer) { k.held.Store(false) }}
	options := append(p.options(), goprompt.OptionParser(k),
		goprompt.OptionSetExitCheckerOnInput(leaving), goprompt.OptionHistory(slices.Clone(k.search.lines)),
		goprompt.OptionAddKeyBind(goOn, goprompt.KeyBind{Key: goprompt.ControlR, Fn: k.search.show},
			goprompt.KeyBind{Key: goprompt.Backspace, Fn: dedent}),
		goprompt.OptionLivePrefix(func() (string, bool) { return k.search.prefix(p.prefix()), true }))
	editor := goprompt.New(func(string) {}, complete, options...)
	return func() (string, arrival) {
		if line, whole := k.pastedLine(); whole {
			p.echo(line)
			return line, pasted
		}
		k.blank.Store(true)
		offered := ""
		if len(k.ahead) == 0 && !k.more(0) { // what is already typed has its own indentation
			offered = p.reader.Indentation()
			k.ahead = []byte(offered)
		}
		for {
			line := editor.Input()
			if k.last == cancelled {
				fmt.Print("\x1b[A")
			}
			if !k.resized.Swap(false) {
				return p.accept(k, line, offered), k.last
			}
			fmt.Print("\x1b[A\r\x1b[J") // and draw it again, at the new width
		}
	}
}

// accept settles the indentation of a line that has been edited, and draws it again in colour.
func (p *Prompt) accept(k *keys, line, offered string) string {
	if k.last != typed && k.last != pasted {
		return line
	}
	oneRow := viz.Line{viz.Plain.Of(p.prefix() + line)}.Width() < k.columns
	line = repl.Settle(line, offered)
	k.search.remember(line)
	if oneRow && repl.NewConsole(os.Stdout).Colour {
		fmt.Print("\x1b[A\r\x1b[K")
		p.echo(line)
	}
	return line
}

func (p *Prompt) echo(line string) {
	repl.NewConsole(os.Stdout).Draw(viz.Picture{viz.Highlight(viz.Line{viz.Blue.Of(p.prefix()), viz.Plain.Of(line)})})
}

// dedent lets Backspace take a whole level of indentation.
func dedent(b *goprompt.Buffer) {
	if before := b.Document().TextBeforeCursor(); strings.TrimSpace(before) == "" {
		b.DeleteBeforeCursor(len(before) % 4)
	}
}

// Setup implements go-prompt's ConsoleParser.
func (k *keys) Setup() (err error) {
	k.last = typed
	k.held.Store(false)
	k.saved, err = term.MakeRaw(0)
	if err != nil {
		return nil // the terminal has gone, which Read will find
	}
	// go-prompt expects a newline to return the carriage too.
	if state, err := unix.IoctlGetTermios(0, getTermios); err == nil {
		state.Oflag |= unix.OPOST | unix.ONLCR
		_ = unix.IoctlSetTermios(0, setTermios, state)
	}
	fmt.Print(pasteOn)
	return nil
}

// TearDown implements go-prompt's ConsoleParser.
func (k *keys) TearDown() error {
	fmt.Print(pasteOff)
	if k.saved != nil {
		_ = term.Restore(0, k.saved)
	}
	return nil
}

func columns() int {
	n, _, err := term.GetSize(0)
	if err != nil || n == 0 {
		return 80
	}
	return max(n, 10)
}

// GetWinSize implements go-prompt's ConsoleParser, which refuses a short window.
func (k *keys) GetWinSize() *goprompt.WinSize {
	k.Lock()
	defer k.Unlock()
	k.columns = columns()
	return &goprompt.WinSize{Row: 1 << 15, Col: uint16(k.columns)}
}

// more reads one more byte, if one comes within so many milliseconds.
func (k *keys) more(wait int) bool {
	if n, _ := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, wait); n <= 0 {
		return false
	}
	var b [1]byte
	n, err := unix.Read(0, b[:])
	if n == 1 {
		k.ahead = append(k.ahead, b[0])
	}
	k.hungUp = n <= 0 && !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN)
	return n == 1
}

func (k *keys) take(n int) []byte {
	key := bytes.Clone(k.ahead[:n])
	k.ahead = k.ahead[n:]
	return key
}

// readPaste takes in a whole paste, while the terminal is still raw.
func (k *keys) readPaste() {
	for !bytes.HasSuffix(k.ahead, []byte(pasteStop)) {
		if !k.more(1000) {
			break
		}
	}
	text := strings.NewReplacer(pasteStop, "", "\r\n", "\r", "\n", "\r", "\t", "    ").Replace(string(k.ahead))
	k.ahead = []byte(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\r' {
			return -1
		}
		return r
	}, text))
	k.pasting = len(k.ahead) > 0
}

// pastedLine returns the next whole line of a paste, which needs no editing.
func (k *keys) pastedLine() (string, bool) {
	end := bytes.IndexByte(k.ahead, '\r')
	if !k.pasting || end < 0 {
		return "", false
	}
	line := string(k.take(end + 1)[:end])
	k.pasting = len(k.ahead) > 0
	return line, true
}

// Read implements go-prompt's ConsoleParser.
func (k *keys) Read() ([]byte, error) {
	k.Lock()
	defer k.Unlock()
	key, err := k.next()
	if err != nil {
		return nil, err
	}
	return k.search.filter(key), nil
}

func (k *keys) next() ([]byte, error) {
	switch {
	case k.held.Load():
		return nil, errNoKey
	case k.hungUp:
		k.last = ended
		k.held.Store(true)
		return []byte(leave), nil
	case columns() != k.columns:
		k.resized.Store(true)
		k.held.Store(true)
		return []byte(leave), nil
	case len(k.ahead) == 0 && !k.more(10):
		return nil, errNoKey
	}
	wasCR, pasting := k.afterCR, k.pasting
	k.afterCR = k.ahead[0] == '\r'
	defer func() { k.pasting = k.pasting && len(k.ahead) > 0 }()
	switch c := k.ahead[0]; {
	case c == '\n' && wasCR:
		k.take(1)
		return nil, errNoKey
	case c == '\r' || c == '\n':
		k.last = typed
		if pasting {
			k.last = pasted
		}
	case c == ctrlC:
		k.last = cancelled
	case c == ctrlD:
		k.last = ended
	case c == '\t' && k.blank.Load():
		k.take(1)
		return []byte("    "), nil
	case c == escape:
		return k.sequence()
	case c < ' ' || c == 0x7f:
		return k.take(1), nil
	default:
		return k.text(), nil
	}
	k.held.Store(true)
	return k.take(1), nil
}

// text takes a run of printable characters.
func (k *keys) text() []byte {
	n := 0
	for (n < len(k.ahead) || k.more(0) || !utf8.Valid(k.ahead) && k.more(20)) && k.ahead[n] >= ' ' &&
		k.ahead[n] != 0x7f {
		n++
	}
	if len(bytes.TrimSpace(k.ahead[:n])) > 0 {
		k.blank.Store(false)
	}
	return k.take(n)
}

// sequence takes an escape sequence, and drops one that go-prompt would insert as text.
func (k *keys) sequence() ([]byte, error) {
	n := 1
	for n < len(k.ahead) || k.more(25) {
		c := k.ahead[n]
		n++
		if n == 2 && c != '[' && c != 'O' || n > 2 && c >= '@' {
			break
		}
	}
	key := k.take(n)
	if string(key) == pasteStart {
		k.readPaste()
	}
	if n == 3 && key[1] == 'O' && key[2] <= 'H' {
		key[1] = '[' // the arrows of the keypad mode
	}
	if goprompt.GetKey(key) == goprompt.NotDefined {
		return nil, errNoKey
	}
	return key, nil
}

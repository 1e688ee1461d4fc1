package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// terminal is mpish in a pty, behind an emulator.
type terminal struct {
	t           *testing.T
	command     *exec.Cmd
	master, tty *os.File
	before      unix.Termios
	mu          sync.Mutex
	screen      *vt.Emulator
}

func openTerminal(t *testing.T, columns, rows int, args ...string) *terminal {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{
		t: t, command: exec.Command(binary, args...), master: master, tty: tty, screen: vt.NewEmulator(columns, rows),
	}
	term.resize(columns, rows)
	term.before = term.modes()
	c := term.command
	c.Stdin, c.Stdout, c.Stderr, c.Env = tty, tty, tty, append(os.Environ(), "TERM=xterm-256color")
	c.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(term, master) }()
	go func() { _, _ = io.Copy(master, term.screen) }() // its answers to queries
	t.Cleanup(func() {
		_ = c.Process.Kill()
		tty.Close()
		master.Close()
	})
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.Write(p)
}

func (term *terminal) modes() unix.Termios {
	modes, err := unix.IoctlGetTermios(int(term.master.Fd()), unix.TCGETS)
	if err != nil {
		term.t.Fatal(err)
	}
	return *modes
}

func (term *terminal) resize(columns, rows int) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.screen.Resize(columns, rows)
	if err := pty.Setsize(term.master, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) until(what string, holds func(screen string) bool) {
	term.t.Helper()
	for end := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		term.mu.Lock()
		screen := term.screen.String()
		ok := holds(screen)
		term.mu.Unlock()
		if ok {
			return
		} else if time.Now().After(end) {
			term.t.Fatalf("waiting for %s:\n%s", what, screen)
		}
	}
}

// press sends keys, and waits until the screen has these texts.
func (term *terminal) press(keys string, texts ...string) {
	term.t.Helper()
	_, _ = term.master.WriteString(keys)
	for _, text := range texts {
		term.until(text, func(screen string) bool { return strings.Contains(screen, text) })
	}
}

// enter waits for the line editor, and then presses keys.
func (term *terminal) enter(keys string, texts ...string) {
	term.t.Helper()
	term.until("the prompt", func(screen string) bool {
		return term.modes().Lflag&unix.ICANON == 0 && strings.HasSuffix(strings.TrimSpace(screen), ">")
	})
	term.press(keys, texts...)
}

func (term *terminal) wantRestored() {
	term.t.Helper()
	if err := term.command.Wait(); err != nil {
		term.t.Error(err)
	}
	term.until("the normal screen", func(string) bool { return !term.screen.IsAltScreen() })
	if after := term.modes(); after != term.before {
		term.t.Errorf("the terminal was %+v, and is %+v", term.before, after)
	}
}

func TestASessionAtThePrompt(t *testing.T) {
	t.Setenv("MPISH_HISTORY", filepath.Join(t.TempDir(), "history"))
	term := openTerminal(t, 80, 60)
	term.enter("def copy(comm, keyval, extra, value):\r", "  ...>")
	term.enter("    return value + 1, True\r", "True\n  ...>")
	term.enter("\r", "...>\nmpish>")
	term.enter("\x1b[200~key = MPI_Comm_create_keyval(copy, None)\nfor c in [MPI_COMM_SELF]:\n"+
		"\tMPI_Comm_set_attr(c, key, 41)\nprint('pas' + 'ted')\n\x1b[201~", "[0-3] pasted")
	term.enter("twin = MPI_Comm_dup(c)\r", "41 → 42")
	term.enter("@0 MPI_Barrier()\r", "rank 0 waits in MPI_Barrier")
	term.enter("@1 while True: print('spin' + 'ning') if twin else 0; twin = 0\r\r", "spinning")
	term.press("\x03", "interrupted")
	term.enter("cancel\r", "cancelled")
	term.enter("abandoned", "abandoned")
	term.press("\x03", "abandoned\nmpish>")
	term.enter("t = vec", "(count, blocklength, stride, oldtype)")
	term.press("\t", "t = MPI_Type_vector")
	term.press("(1, 1, 1, MPI_INT); print(1000 + size)\r", "[0-3] 1004")
	term.enter("\x04")
	term.wantRestored()

	term = openTerminal(t, 200, 20)
	term.enter("\x1b[A", "mpish> t = MPI_Type_vector(1, 1, 1, MPI_INT)")
	term.press("\r", "1004")
	term.enter("quit\r")
	term.wantRestored()
}

func TestTheFullScreenView(t *testing.T) {
	for _, size := range [][4]int{{80, 24, 200, 50}, {200, 50, 80, 24}} {
		term := openTerminal(t, size[0], size[1], "debug", "--tui",
			"../../scripts/examples/rma_missing_fence.fixed.mpish")
		term.press("", "0-1▶    3 |", "─ ranks", "─ stack", "─ variables", "─ timeline")
		term.press("nnnn", "0-1▶    7 |", "Put→1", "window win")
		term.resize(size[2], size[3])
		term.until("the new size", func(screen string) bool {
			rows := strings.Split(screen, "\n")
			return len([]rune(rows[0])) == size[2] && strings.Contains(rows[size[3]-1], "? help")
		})
		term.press("b", "0-1▶    6 |")
		term.press("\x1b[D", "Enter goes there")
		term.press("?", "rewind to the previous breakpoint")
		term.press(":", "mpish>")
		term.press("x = 6000 + size; print(x)\r", "6002")
		term.press("q")
		term.until("the normal screen", func(string) bool { return !term.screen.IsAltScreen() })
		term.enter("x + 1\r", "[0-1] 6003")
		term.enter("tui\r", "? help")
		term.press("c", "have finished")
		term.press("q")
		term.enter("\x04")
		term.wantRestored()
	}
}

func TestPlayingALesson(t *testing.T) {
	lesson := write(t, "l.md", "# T\n\n```mpish ranks=1\nmpish> x = 100\nmpish> x + 1\n101\n```\n\nMake y.\n\n"+
		"<!-- check: y == 2 -->\n<!-- hint: It is two. -->\n"+
		"```mpish exercise\nmpish> y = 2\n```\n\nThe end.\n")
	term := openTerminal(t, 80, 40, "play", lesson)
	term.press("", "1/")
	term.press(" ", "x = 100", "2/")
	term.press(" ", "101", "3/")
	term.press("\x1b[D", "2/")
	term.until("the step to be undone", func(screen string) bool { return !strings.Contains(screen, "101") })
	term.press("p", "The prompt is yours")
	term.enter("x * 7\r", "700")
	term.enter("\x04", "2/")
	term.press(" ", "101", "3/")
	term.press(" ", "Your turn")
	term.enter("hint\r", "It is two.")
	term.enter("y = 1 + 1\r", "That is right", "5/")
	term.press(" ", "The end.")
	term.wantRestored()
}

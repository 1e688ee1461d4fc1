package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mpish/mpish/internal/testenv"
)

// browser drives one page of a headless Chromium, through its debugging pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
}

// reply has the fields of all the replies that are read.
type reply struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
}

func openBrowser(t *testing.T) *browser {
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	chromium := exec.Command(testenv.Program(t, "chromium"), args...)
	in, commands, _ := os.Pipe()
	replies, out, _ := os.Pipe()
	chromium.ExtraFiles = []*os.File{in, out}
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = in.Close(), out.Close()
	t.Cleanup(func() {
		_ = commands.Close() // which ends it
		_ = chromium.Wait()
	})
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	page := b.call("Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = b.call("Target.attachToTarget", `{"flatten": true, "targetId": "`+page+`"}`).SessionID
	return b
}

func (b *browser) call(method, params string) reply {
	b.t.Helper()
	b.sent++
	request, _ := json.Marshal(struct {
		ID      int             `json:"id"`
		Method  string          `json:"method"`
		Params  json.RawMessage `json:"params"`
		Session string          `json:"sessionId,omitempty"`
	}{b.sent, method, json.RawMessage(params), b.session})
	_, _ = b.commands.Write(append(request, 0)) // a failure shows in the reading
	for {
		message, err := b.replies.ReadBytes(0)
		if err != nil {
			b.t.Fatal(method, err)
		}
		var answer struct {
			ID     int
			Result reply
		}
		if json.Unmarshal(message[:len(message)-1], &answer) == nil && answer.ID == b.sent {
			return answer.Result
		}
	}
}

func (b *browser) eval(expression string) (text string) {
	params := `{"expression": ` + strconv.Quote("String("+expression+")") + `}`
	_ = json.Unmarshal(b.call("Runtime.evaluate", params).Result.Value, &text) // an exception gives no text
	return text
}

// sees waits until an element's text has something in it.
func (b *browser) sees(id, want string) {
	b.t.Helper()
	var got string
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		got = b.eval(`document.getElementById("` + id + `").innerText`)
		if strings.Contains(got, want) {
			return
		}
	}
	b.t.Fatalf("#%s lacks %q:\n%s", id, want, got)
}

func (b *browser) visit(address string) {
	b.call("Page.navigate", `{"url": `+strconv.Quote(address)+`}`)
}

func (b *browser) reload() {
	b.eval(`document.body.replaceChildren()`) // so that nothing old is seen
	b.call("Page.reload", `{}`)
}

func (b *browser) click(selector string) {
	b.eval(`document.querySelector("` + selector + `").click()`)
}

func (b *browser) press(key string) {
	b.call("Input.dispatchKeyEvent", `{"type": "keyDown", "key": "`+key+`"}`)
}

func (b *browser) write(text string) {
	for b.eval(`document.getElementById("line").disabled`) != "false" {
		time.Sleep(20 * time.Millisecond)
	}
	b.eval(`document.getElementById("line").focus()`)
	b.call("Input.insertText", `{"text": `+strconv.Quote(text)+`}`)
}

func (b *browser) enter(line string) {
	b.write(line)
	b.press("Enter")
}

// photograph saves a screenshot, if MPISH_TEST_SCREENSHOTS names a folder.
func (b *browser) photograph(name string, width int, scheme string) {
	if dir := os.Getenv("MPISH_TEST_SCREENSHOTS"); dir != "" {
		b.call("Emulation.setDeviceMetricsOverride",
			`{"width": `+strconv.Itoa(width)+`, "height": 800, "deviceScaleFactor": 1, "mobile": false}`)
		b.call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": "`+scheme+`"}]}`)
		_ = os.WriteFile(dir+"/"+name+".png", b.call("Page.captureScreenshot", `{}`).Data, 0o644)
	}
}

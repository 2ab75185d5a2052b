package view_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/playout/playout/internal/testkit/testenv"
)

type params = map[string]any

// A browser is a tab of Chromium, driven through its DevTools protocol on a pipe so that input is the real thing.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	id       int
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	if runtime.GOOS == "windows" {
		testenv.Missing(t, "a system that passes pipes to a child")
	}
	cmd := exec.Command(testenv.Program(t, "chromium"), "--headless", "--disable-gpu", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--window-size=900,900", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 { // Chromium has no sandbox for root
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	in, commands, inErr := os.Pipe()
	replies, out, outErr := os.Pipe()
	cmd.ExtraFiles = []*os.File{in, out}
	if err := cmd.Start(); err != nil || inErr != nil || outErr != nil {
		t.Fatal(err, inErr, outErr)
	}
	_, _ = in.Close(), out.Close()
	t.Cleanup(func() {
		_ = commands.Close() // which ends it
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		_, _ = cmd.Wait(), replies.Close()
	})
	_ = replies.SetReadDeadline(time.Now().Add(5 * time.Minute))
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", params{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true})["sessionId"].(string)
	b.call("Runtime.enable", params{})
	b.call("Page.enable", params{})
	return b
}

type message struct {
	ID            int
	Method        string
	Result, Error params
}

// await reads messages until one is wanted. A script's error fails the test.
func (b *browser) await(wanted func(message) bool) params {
	b.t.Helper()
	for {
		var m message
		text, err := b.replies.ReadBytes(0)
		if err != nil || json.Unmarshal(text[:len(text)-1], &m) != nil || m.Error != nil ||
			m.Method == "Runtime.exceptionThrown" || m.Result["exceptionDetails"] != nil {
			b.t.Fatalf("chromium: %v %s", err, text)
		}
		if wanted(m) {
			return m.Result
		}
	}
}

func (b *browser) send(method string, arguments params) {
	b.t.Helper()
	b.id++
	command := params{"id": b.id, "method": method, "params": arguments}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, _ := json.Marshal(command)
	if _, err := b.commands.Write(append(text, 0)); err != nil {
		b.t.Fatal(err)
	}
}

func (b *browser) call(method string, arguments params) params {
	b.t.Helper()
	b.send(method, arguments)
	return b.await(func(m message) bool { return m.ID == b.id })
}

func (b *browser) open(file string) {
	b.t.Helper()
	b.send("Page.navigate", params{"url": "file://" + filepath.ToSlash(file)})
	for b.await(func(m message) bool { return m.ID == b.id }); b.eval(`location.protocol + document.readyState`) != "file:complete"; {
		time.Sleep(20 * time.Millisecond)
	}
}

func (b *browser) eval(expression string) any {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true})["result"].(params)["value"]
}

// drag presses the mouse at the first of some points and lets go at the last.
func (b *browser) drag(points ...params) {
	b.t.Helper()
	mouse := func(kind string, p params) {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": p["x"], "y": p["y"], "button": "left", "clickCount": 1})
	}
	mouse("mousePressed", points[0])
	for _, p := range points[1:] {
		mouse("mouseMoved", p)
	}
	mouse("mouseReleased", points[len(points)-1])
}

// swipe is drag with a finger.
func (b *browser) swipe(points ...params) {
	b.t.Helper()
	kind := "touchStart"
	for _, p := range points {
		b.call("Input.dispatchTouchEvent", params{"type": kind, "touchPoints": []params{p}})
		kind = "touchMove"
	}
	b.call("Input.dispatchTouchEvent", params{"type": "touchEnd", "touchPoints": []params{}})
}

func (b *browser) click(id string) {
	b.t.Helper()
	b.drag(b.eval(`(r => ({x: r.x + r.width/2, y: r.y + r.height/2}))(document.getElementById("` + id + `").getBoundingClientRect())`).(params))
}

func (b *browser) press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		code := key
		if len(key) == 1 {
			code = "Key" + key
		}
		b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key, "code": code})
	}
}

package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"opine/internal/testenv"
)

// firefoxSettings let it pick a free port for its driver, and look up no host.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("fission.autostart", false);
`

// firefox speaks Marionette, the driver that is built into it: WebDriver's commands as JSON, each after its length.
type firefox struct {
	t       *testing.T
	conn    net.Conn
	replies *bufio.Reader
}

// newFirefox skips the test if Firefox is not installed.
func newFirefox(t *testing.T) browser {
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		t.Skip("skipped, because firefox-esr is not installed")
	}
	profile := t.TempDir()
	testenv.Check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	p := startProgram(t, program, []string{"HOME=" + profile, "LC_ALL=en_US.UTF-8"},
		"--headless", "--marionette", "--no-remote", "--profile", profile)
	t.Cleanup(func() { _ = p.Wait() }) // The end of the test kills it.

	f := firefox{t: t}
	testenv.Eventually(t, "Firefox listens", func() bool {
		port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if len(port) > 0 {
			f.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return f.conn != nil
	})
	t.Cleanup(func() { f.conn.Close() })
	f.replies = bufio.NewReader(f.conn)
	f.read() // Its greeting.
	f.call("NewSession", object{}, nil)
	f.resize(1300, 900)
	return browser{t: t, engine: f}
}

type object = map[string]any

func (f firefox) read() []byte {
	f.t.Helper()
	testenv.Check(f.t, f.conn.SetDeadline(time.Now().Add(2*time.Minute)))
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	testenv.Check(f.t, err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.replies, message)
	testenv.Check(f.t, err)
	return message
}

// call runs a command, and decodes the value of its result into value, unless that is nil.
func (f firefox) call(command string, parameters object, value any) {
	f.t.Helper()
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	testenv.Check(f.t, err)
	_, err = fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	testenv.Check(f.t, err)
	var failure struct{ Error, Message string }
	result := struct{ Value any }{value}
	testenv.Check(f.t, json.Unmarshal(f.read(), &[]any{nil, nil, &failure, &result}))
	if failure.Error != "" {
		f.t.Fatalf("%s %v: %+v", command, parameters, failure)
	}
}

func (f firefox) eval(script string) (value string) {
	f.t.Helper()
	f.call("ExecuteScript", object{"script": "return Promise.resolve(" + script + ").then(String)"}, &value)
	return value
}

func (f firefox) point(selector string) {
	var found map[string]string // Its one value is the element's id.
	f.call("FindElement", object{"using": "css selector", "value": selector}, &found)
	for _, id := range found {
		f.call("ElementClick", object{"id": id}, nil)
	}
}

func (f firefox) keys(keys string) {
	spellings := map[string]string{
		kb.Tab: "\uE004", kb.Enter: "\uE007", kb.Escape: "\uE00C", kb.ArrowUp: "\uE013", kb.ArrowDown: "\uE015",
	}
	var actions []object
	for key := range strings.SplitSeq(keys, "") {
		key = cmp.Or(spellings[key], key)
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	f.call("PerformActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}}, nil)
}

func (f firefox) navigate(address string) { f.call("Navigate", object{"url": address}, nil) }

// resize gives a window of at least 450 px, which is Firefox's narrowest.
func (f firefox) resize(width, height int) {
	f.call("SetWindowRect", object{"width": width, "height": height}, nil)
}

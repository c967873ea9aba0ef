package e2e

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"opine/internal/testenv"
)

var dashboardLine = regexp.MustCompile(`Dashboard +(http://\S+)\n`)

// dashboardOf waits until a process serves one, and returns its address.
func dashboardOf(t testing.TB, p *process) string {
	t.Helper()
	testenv.Eventually(t, "the dashboard is served", func() bool {
		return dashboardLine.MatchString(p.stdout.String())
	})
	return dashboardLine.FindStringSubmatch(p.stdout.String())[1]
}

// browser is a tab of Chromium that can reach nothing but loopback. A script's error, or a breach of
// the content policy, fails the test.
type browser struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

func newBrowser(t *testing.T) browser {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx,
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1300, 900),
			chromedp.NoSandbox, // Ubuntu denies it the user namespaces that its sandbox needs.
			chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	b := browser{t, ctx, t.TempDir()}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v\nTry: apt-get install chromium", err)
	}
	_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.downloads})
	testenv.Check(t, err)
	console, done := chromedp.Console(ctx), make(chan struct{})
	t.Cleanup(func() { cancel(); <-done })
	go func() {
		defer close(done)
		for message, err := range console {
			if err == nil && message.Source != "network" &&
				(message.IsException() || message.Type == chromedp.ConsoleError) {
				t.Errorf("%s at %s:%d", message, message.URL, message.Line+1)
			}
		}
	}()
	return b
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatalf("%v\n%s", err, b.eval("location.search + document.body.innerText"))
	}
}

func (b browser) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	testenv.Check(b.t, err)
	return value
}

// settle waits until nothing on the page is loading.
func (b browser) settle() {
	b.t.Helper()
	testenv.Eventually(b.t, "the page has loaded", func() bool {
		return b.eval(`!!document.querySelector(".panel") && !document.querySelector("[aria-busy=true]")`) == "true"
	})
}

func (b browser) open(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address))
	b.settle()
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
	b.settle()
}

// enter types into a field, and presses Enter.
func (b browser) enter(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text+"\r"))
	b.settle()
}

// shows waits until the elements that match have these texts. A table row's cells are joined by "|".
func (b browser) shows(selector string, want ...string) {
	b.t.Helper()
	var got string
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => [...(e.cells ?? [e])].map((c) => `+
		`c.innerText.trim().replace(/\s+/g, " ")).join("|")).join("\n")`, selector)
	defer func() {
		if b.t.Failed() {
			b.t.Logf("%s shows:\n%s\nwant:\n%s", selector, got, strings.Join(want, "\n"))
		}
	}()
	testenv.Eventually(b.t, "the page shows it", func() bool {
		got = b.eval(script)
		return got == strings.Join(want, "\n")
	})
}

// export clicks a panel's button, and returns the rows of the file.
func (b browser) export(panel, file string) [][]string {
	b.t.Helper()
	b.click(panel + " .export")
	var content []byte
	testenv.Eventually(b.t, file+" is downloaded", func() bool {
		content, _ = os.ReadFile(filepath.Join(b.downloads, file))
		return len(content) > 0
	})
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(content), "\uFEFF"))).ReadAll()
	testenv.Check(b.t, err)
	return rows
}

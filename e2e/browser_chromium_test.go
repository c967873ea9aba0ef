package e2e

import (
	"context"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"opine/internal/testenv"
)

type chromium struct {
	t   *testing.T
	ctx context.Context
}

// newBrowser starts Chromium. A script's error, or a breach of the content policy, fails the test.
func newBrowser(t *testing.T, options ...chromedp.ExecAllocatorOption) browser {
	options = append(options, chromedp.DisableGPU, chromedp.WindowSize(1300, 900),
		chromedp.NoSandbox, // Ubuntu denies it the user namespaces that its sandbox needs.
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(),
		append(chromedp.DefaultExecAllocatorOptions[:], options...)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	b := browser{t, chromium{t, ctx}, t.TempDir()}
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
				cancel() // The test would otherwise wait for a page that is broken.
			}
		}
	}()
	return b
}

// do is for what only Chromium's driver can do.
func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.engine.(chromium).do(actions...)
}

func (c chromium) do(actions ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, 2*time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		c.t.Fatalf("%v\n%s", err, c.eval("location.search + document.body.innerText"))
	}
}

func (c chromium) eval(script string) string {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, 2*time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx,
		chromedp.Evaluate[string]("Promise.resolve("+script+").then(String)", chromedp.EvalAwaitPromise))
	testenv.Check(c.t, err)
	return value
}

func (c chromium) navigate(address string) { c.do(chromedp.Navigate(address)) }
func (c chromium) point(selector string)   { c.do(chromedp.Click(chromedp.CSS(selector))) }
func (c chromium) keys(keys string)        { c.do(chromedp.KeyEvent(keys)) }

func (c chromium) resize(width, height int) {
	c.do(chromedp.EmulateViewport(int64(width), int64(height)))
}

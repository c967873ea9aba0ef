package e2e

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"opine/internal/insight/insighttest"
	"opine/internal/store"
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

// site is a dashboard on reviews whose findings a test dictates, so no model runs. A test of a page starts like this:
//
//	s, b := newSite(t), newBrowser(t)
//	s.store(t, insighttest.Review{Says: "Bad zip.", Stars: 1})
//	b.open(s.home + "?page=reviews")
//	b.shows("#found h2", "1 review")
type site struct {
	setup
	home, version string
}

// newSite takes more flags for the dashboard.
func newSite(t *testing.T, flags ...string) site {
	t.Helper()
	s := newSetup(t)
	servers.SetUp(t, s.db)
	version, err := s.db.RegisterFirst(t.Context(), store.Version{Bundle: "stand-in"}, nil)
	testenv.Check(t, err)
	return site{s, dashboardOf(t, s.start(t, append([]string{"dashboard", "--listen", "0"}, flags...)...)), version.ID}
}

func (s site) store(t *testing.T, reviews ...insighttest.Review) {
	t.Helper()
	insighttest.Store(t, s.db, s.version, reviews...)
}

// browser is a tab that can reach nothing but loopback. [newBrowser] gives one of Chromium, and [newFirefox] of Firefox.
type browser struct {
	t *testing.T
	engine
	downloads string
}

// engine is what differs between browsers. Each method ends the test if it fails.
type engine interface {
	navigate(address string)
	// eval returns the value of an expression as a string. It waits for a promise.
	eval(script string) string
	// point clicks the first element that matches.
	point(selector string)
	// keys presses keys, spelt as chromedp/kb does, wherever the focus is.
	keys(keys string)
	resize(width, height int)
}

// until waits for an expression to be true.
func (b browser) until(script string) {
	b.t.Helper()
	held := false
	defer func() {
		if !held {
			b.t.Log(b.eval("location.search + '\\n' + document.body.innerText.slice(0, 3000)"))
		}
	}()
	testenv.Eventually(b.t, script, func() bool { return b.eval("!!("+script+")") == "true" })
	held = true
}

// settle waits until nothing on the page is loading.
func (b browser) settle() {
	b.t.Helper()
	b.until(`document.querySelector(".panel") && !document.querySelector("[aria-busy=true]")`)
}

func (b browser) open(address string) {
	b.t.Helper()
	b.navigate(address)
	b.settle()
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.until(element(selector))
	// A notice may float over the bottom of the window. A person would scroll the element out from under it.
	b.eval(`((e) => {
		const box = e?.getBoundingClientRect();
		const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
		if (e && !e.contains(top)) e.scrollIntoView({block: "center"});
	})(` + element(selector) + `)`)
	b.point(selector)
	b.settle()
}

// press puts the focus on an element, and presses keys there.
func (b browser) press(selector, keys string) {
	b.t.Helper()
	b.until(element(selector) + ` && !document.querySelector("dialog:not([open])")`)
	b.eval(element(selector) + ".focus()")
	b.keys(keys)
}

// enter types into a field, and presses Enter.
func (b browser) enter(selector, text string) {
	b.t.Helper()
	b.press(selector, text+"\r")
	b.settle()
}

// choose picks the option of a menu that has a value, as with the mouse.
func (b browser) choose(selector, value string) {
	b.t.Helper()
	b.until(element(selector))
	b.eval(fmt.Sprintf(`Object.assign(%s, {value: %q}).dispatchEvent(new Event("change", {bubbles: true}))`,
		element(selector), value))
	b.settle()
}

// awaitPoll returns once the page has asked for news again, and drawn the answer.
func (b browser) awaitPoll() {
	b.t.Helper()
	b.eval("performance.clearResourceTimings()")
	b.until(`performance.getEntriesByType("resource").some((r) =>
		r.name.includes("api/state") && performance.now() > r.responseEnd + 200)`)
}

// asPhone narrows the tab to 390 px.
func (b browser) asPhone() { b.resize(390, 800) }

// fits fails the test if the page, or a table in it, is cut off at the side.
func (b browser) fits() {
	b.t.Helper()
	b.until(`[document.documentElement, ...document.querySelectorAll(".scroll")].every((e) =>
		!e.checkVisibility() || e.scrollWidth <= e.clientWidth)`)
}

// element returns the script for the first element that matches.
func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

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

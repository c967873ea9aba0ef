package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"opine/internal/insight/insighttest"
	"opine/internal/testenv"
)

const markup = `=<img src=x onerror="throw 1"><b>😍`

func TestAReaderClicksFromTheOverviewToASentence(t *testing.T) {
	t.Parallel()
	s, b := newSetup(t), newBrowser(t)
	server := s.start(t, "dashboard", "--listen", "0")
	home := dashboardOf(t, server)
	b.open(home + "?page=overview")
	b.shows(".empty h2", "No reviews yet")

	s.run(t, "publish", writeLines(t, testenv.SampleReviews(t)))
	s.produce(t, "not JSON")
	s.run(t, "run", "--until-idle")
	b.shows(".tile:first-child strong", testenv.Lines(t, s.db, "SELECT count() FROM reviews")...)

	b.shows("#subjects [aria-current=true]", "Categories")
	b.shows("#subjects tbody tr:first-child :is(th, td:nth-child(2))", strings.Split(testenv.Lines(t, s.db,
		`SELECT label, uniqExact(review_id) AS n FROM findings JOIN categories USING (category)
		WHERE category NOT IN ('overall', 'loyalty') GROUP BY label, category ORDER BY n DESC, category LIMIT 1`)[0], "|")...)
	b.click(`#subjects .tabs [href*="by=aspect"]`)

	// ranked is the first rows of the overview, as independent SQL has them.
	ranked := func(where string) (names, bars []string) {
		for _, line := range testenv.Lines(t, s.db,
			`SELECT row_number() OVER (ORDER BY uniqExact(review_id) DESC, aspect) AS place, aspect,
			uniqExactIf(review_id, sentiment = 'negative'), uniqExactIf(review_id, sentiment = 'positive')
			FROM triplets WHERE `+where+` GROUP BY aspect ORDER BY place LIMIT 5`) {
			cells := strings.Split(line, "|")
			names, bars = append(names, cells[1]), append(bars, cells[2], cells[3])
		}
		b.shows("#subjects tbody tr:nth-child(-n+5) th", names...)
		b.shows("#subjects tbody tr:nth-child(-n+5) .side", bars...)
		return names, bars
	}
	ranked("true")
	b.enter("[aria-label=Product]", "Harbour Inn")
	b.click(`[aria-label="5 stars"]`)
	b.click(`[aria-label="4 stars"]`)
	b.open(b.eval("location.href"))
	b.shows("h1", "Overview Harbour Inn")
	names, bars := ranked("product = 'Harbour Inn' AND stars >= 4")
	if rows := b.export("#subjects", "aspects.csv"); rows[0][2] != "positive" || rows[1][0] != names[0] ||
		rows[1][2] != bars[1] {
		t.Errorf("the export starts with %q", rows[:2])
	}

	b.click("#subjects tbody .side.positive a")
	b.shows("#found h2", bars[1]+" reviews")
	b.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	b.click("#subjects tbody th a")
	b.shows("h1", names[0]+" Harbour Inn")
	b.do(chromedp.Focus(chromedp.CSS(".review summary")), chromedp.KeyEvent("\r"))
	id := strings.TrimPrefix(b.eval(`document.querySelector("details[open] .about").lastChild.innerText`), "id: ")
	b.shows("details[open] > .text", testenv.Lines(t, s.db,
		fmt.Sprintf(`SELECT replaceRegexpAll(text, '\\s+', ' ') FROM reviews WHERE id = '%s'`, id))...)
	phrases := testenv.Lines(t, s.db,
		fmt.Sprintf("SELECT phrase FROM findings WHERE review_id = '%s' AND aspect = '%s'", id, names[0]))
	if marked := b.eval(`document.querySelector("details[open] summary ` +
		`mark").textContent`); !strings.Contains(strings.Join(phrases, "\n"), marked) {
		t.Errorf("the quote marks %q, which is none of %q", marked, phrases)
	}

	b.click("nav [href*=themes]")
	b.enter(`[aria-label="New theme"]`, "People")
	b.enter(`[aria-label=People] [aria-label="Add aspect"]`, "Staff, waiters")
	b.shows("[aria-label=People] span.chip bdi", "staff", "waiter")
	b.click(`[aria-label="Remove staff"]`)
	b.shows("[aria-label=People] span.chip bdi", "waiter")
	b.click(".outcome button")
	b.shows("[aria-label=People] span.chip bdi", "staff", "waiter")
	// A theme that is started from an example holds what its preview showed.
	b.click("#themes .head button.example")
	b.enter("[aria-label=Example]", testenv.Lines(t, s.db,
		"SELECT problem FROM problem_reviews GROUP BY problem ORDER BY count() DESC, problem LIMIT 1")[0])
	b.do(chromedp.WaitVisible(chromedp.CSS(".preview b")))
	previewed := strings.Fields(b.eval(`document.querySelector(".preview b").innerText`))[0]
	b.click("dialog .primary")
	b.shows("dialog")
	s.expect(t, "SELECT count() FROM theme_reviews WHERE theme != 'People'", previewed)
	b.click(".outcome button")
	b.shows(".outcome bdi", "Undone.")

	b.open(home + "?page=overview&by=theme")
	people := testenv.Lines(t, s.db, "SELECT uniqExact(review_id) FROM triplets WHERE aspect IN ('staff', 'waiter')")[0]
	b.shows("#subjects tbody :is(th, td:nth-child(2))", "People", people)
	s.run(t, "themes", "show").says(t, "People:\n    aspects: [staff, waiter]")
	s.run(t, "themes", "add", "hotels")
	s.run(t, "report", "--by", "theme", "--top", "0", "--csv").says(t, "\nPeople,"+people+",", "\nRoom,")

	b.click("nav [href*=try]")
	b.enter("textarea", "😍 Great screen.")
	b.shows("#result p > mark", "Great")
	b.shows("#result .aspect", "screen")
	b.shows("#result td mark", "positive opinion")
	b.click("nav [href*=pipeline]")
	b.shows(".tile:nth-child(n+3) strong", "0", "1")
	b.shows("#versions tbody td:nth-child(2)", "active")

	server.signal(t, syscall.SIGINT).exits(t, 0)
	b.shows("main > [role=alert]", "The dashboard's server is out of reach. Try again")
}

func TestHostileTextStaysTextOnEveryPageOfAPhone(t *testing.T) {
	t.Parallel()
	s, b := newSetup(t), newBrowser(t)
	s.run(t, "migrate")
	s.produce(t)
	s.run(t, "run", "--until-idle")
	version, err := s.db.ActiveVersion(t.Context())
	testenv.Check(t, err)
	written := func(n, daysAgo int, says string, stars float64) []insighttest.Review {
		return slices.Repeat([]insighttest.Review{{
			Says:       says + " " + markup + ".",
			Stars:      stars,
			Day:        time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly),
			Product:    markup,
			Source:     markup,
			Attributes: map[string]string{"app": markup},
		}}, n)
	}
	insighttest.Store(t, s.db, version.ID,
		slices.Concat(written(100, 9, "Good", 5), written(70, 1, "Good", 4), written(30, 1, "Bad", 1))...)
	s.run(t, "themes", "set", writeFile(t, fmt.Sprintf("themes: {%q: {phrases: [%[1]q]}}", markup)))

	posts := make(chan struct{}, 10)
	webhook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts <- struct{}{} }))
	defer webhook.Close()
	s.run(t, "alerts", "--once", "--webhook", webhook.URL).says(t, "Posted 1 alert.")
	s.run(t, "alerts", "--once", "--webhook", webhook.URL).says(t, "Posted 0 alerts.")
	if len(posts) != 1 {
		t.Errorf("the webhook got %d posts", len(posts))
	}

	s.start(t, "dashboard", "--listen", "0.0.0.0:0").exits(t, 2).says(t, "--dashboard-password")
	s.start(t, "dashboard", "--listen", "0", "--dashboard-password", "").exits(t, 2).says(t, "is empty")
	address := dashboardOf(t, s.start(t, "dashboard", "--listen", "0", "--dashboard-password", "sesame"))
	home := strings.Replace(address, "://", "://reader:sesame@", 1) + "?by=aspect&product=" + url.QueryEscape(markup)
	b.asPhone()
	for page, shown := range map[string]string{
		"overview":                       "#subjects tbody th",
		"changes":                        ".rise h3 a",
		"stars&across=attribute&key=app": "#shift tbody th",
		"compare&across=source":          "thead bdi",
		"reviews":                        ".review:first-child .aspect",
		"subject&subject=" + url.QueryEscape(markup): "h1 > bdi",
		"themes": "#themes span.chip bdi",
	} {
		b.open(home + "&page=" + page)
		b.shows(shown, markup)
		if flaws := b.eval(`[document.querySelector("main img, [role=alert]")?.outerHTML, ` +
			`document.documentElement.scrollWidth > innerWidth]`); flaws != ",false" {
			t.Errorf("page %q has markup or an error, or is too wide: %s", page, flaws)
		}
	}
	b.open(home + "&page=reviews&sentiment=negative")
	if rows := b.export("#found", "reviews.csv"); len(rows) != 31 || rows[1][3] != "'"+markup ||
		rows[1][10] != "Bad "+markup+"." {
		t.Errorf("%d rows, such as %q", len(rows), rows[1])
	}
	b.open(home + "&page=overview")
	if rows := b.export("#subjects", "aspects.csv"); rows[1][0] != "'"+markup || rows[1][6] != "70" {
		t.Errorf("%q", rows)
	}

	insighttest.Store(t, s.db, insighttest.Promote(t, s.db), written(1, 1, "No hot water. Add timer. Okay", 3)...)
	b.shows("main > .notice button", "Show v2-stand-in")
	b.click(".menu")
	b.click("nav [href*=reviews]")
	b.shows("#found h2", "200 reviews")
	b.open(home + "&page=reviews")
	b.shows(".review mark.negative, .review mark.request", "No hot water", "Add timer")
	b.shows(".review mark .aspect", "hot water", "timer")
	b.shows(".review .tag", "Rooms and facilities negative fact", "Features request")
	b.open(home + "&page=reviews&from=2020-02-02&to=2020-02-01")
	b.shows("#found [role=alert]",
		"Cannot answer that: the period starts on 2020-02-02, after its end on 2020-02-01. Try again")
}

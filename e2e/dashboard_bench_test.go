package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/aggregate"
	"opine/internal/testenv"
)

const (
	timeAndSource = "from=2025-01-01&to=2025-03-31&source=source+1"
	onTriplets    = `SELECT aspect, uniqExact(review_id) AS reviews, uniqExactIf(review_id, sentiment = 'positive'), uniqExactIf(review_id, sentiment = 'neutral'),
		uniqExactIf(review_id, sentiment = 'negative'), count() FROM triplets
		WHERE day BETWEEN '2025-01-01' AND '2025-03-31' AND source = 'source 1' GROUP BY aspect ORDER BY reviews DESC, aspect LIMIT 30`
)

// BenchmarkDashboard times each page's requests on $REVIEWS generated reviews, by default ten million.
func BenchmarkDashboard(b *testing.B) {
	s := newSetup(b)
	s.generate(b)
	server := s.start(b, "dashboard", "--listen", "0", "--query-timeout", "10m")
	home := dashboardOf(b, server)
	fetch := func(request string) func() {
		return func() {
			method, body := "GET", ""
			if request == "try" {
				method, body = "POST", `{"text": "Great screen."}`
			}
			r, err := http.NewRequestWithContext(b.Context(), method, home+"api/"+request, strings.NewReader(body))
			testenv.Check(b, err)
			response, err := http.DefaultClient.Do(r)
			testenv.Check(b, err)
			defer response.Body.Close()
			if content, err := io.ReadAll(response.Body); err != nil || response.StatusCode != http.StatusOK {
				b.Fatalf("%s: %v %s", request, err, content)
			}
		}
	}
	view, overview := median(5, func() { testenv.Lines(b, s.db, onTriplets) }),
		median(5, fetch("overview?"+timeAndSource))
	fmt.Printf("%7.3f s  the triplets view\n%7.3f s  overview?%s\n", view, overview, timeAndSource)
	for _, request := range []string{
		"overview", "overview?by=theme", "overview?by=overall", "overview?product=product+9", "overview?stars=1",
		"subject/history?subject=part00009",
		"subject/details?subject=part00009", "changes", "changes?by=theme", "stars", "stars?by=theme", "stars/shift",
		"stars/shift?across=attribute&key=app",
		"compare?across=source", "compare?across=product", "reviews", "reviews?subject=part00009&" + timeAndSource,
		"reviews?q=froze", "reviews.csv",
		"choices?of=product", "themes/suggestions", "versions", "try",
	} {
		fmt.Printf("%7.3f s  %s\n", median(1, fetch(request)), request)
	}
	b.ReportMetric(view/overview, "times-faster")
	b.ReportMetric(float64(server.resident(b, "VmHWM"))/1e6, "peak-MB")
}

// generate stores the reviews and 20 themes, and refreshes the roll-ups once.
func (s setup) generate(b *testing.B) {
	const atOnce = 500_000
	reviews, err := strconv.Atoi(cmp.Or(os.Getenv("REVIEWS"), "10000000"))
	testenv.Check(b, err)
	s.produce(b)
	s.run(b, "run", "--until-idle")
	version, err := s.db.ActiveVersion(b.Context())
	testenv.Check(b, err)
	themes := "themes:\n  Freezes: {phrases: [it froze, won't start]}\n"
	for i := 1; i < 20; i++ {
		themes += fmt.Sprintf("  Theme %d: [part%05[1]d, part%05d, part%05d]\n", i, 20+i, 40+i)
	}
	s.run(b, "themes", "set", writeFile(b, themes))
	for first := 0; first < reviews; first += atOnce {
		testenv.Check(b, s.db.Exec(b.Context(), repositoryFile(b, "e2e/testdata/generate.sql"),
			clickhouse.Named("version", version.ID), clickhouse.Named("first", first),
			clickhouse.Named("count", min(atOnce, reviews-first))))
	}
	testenv.Check(b, s.db.Exec(b.Context(), "OPTIMIZE TABLE review_rows FINAL"))
	fmt.Printf("%7.3f s  refreshing the roll-ups\n", median(1, func() {
		testenv.Check(b, aggregate.New(s.db).Refresh(b.Context()))
	}))
}

func median(runs int, run func()) float64 {
	var seconds []float64
	for range runs {
		began := time.Now()
		run()
		seconds = append(seconds, time.Since(began).Seconds())
	}
	slices.Sort(seconds)
	return seconds[runs/2]
}

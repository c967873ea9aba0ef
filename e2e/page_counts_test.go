package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"opine/internal/testenv"
)

var (
	countsSeed  = flag.Uint64("counts-seed", 1, "the seed of the filters under which counts are followed")
	countsAlike = flag.Int("counts-alike", 1, "how many counts of each kind to follow in each view")
)

// pageCount is a link to reviews that shows a number, or has one in data-reviews, as figure() makes it.
type pageCount struct {
	Address, Panel string
	// Question is what the page at that address asks of the API.
	Question string
	Number   int
}

// kind is the same for counts that differ only in their row, such as each aspect's complaints.
func (c pageCount) kind() string {
	asked := parameters(c.Address)
	return fmt.Sprint(c.Panel, slices.Sorted(maps.Keys(asked)), asked["sentiment"], asked["holding"], asked["by"])
}

// search is the same for counts that differ only in their row, their panel or their filters.
func (c pageCount) search() string {
	asked := parameters(c.Address)
	maps.DeleteFunc(asked, func(name string, _ []string) bool { return slices.Contains(filterNames, name) })
	return pageCount{Address: "?" + asked.Encode()}.kind()
}

func parameters(address string) url.Values {
	parsed, _ := url.Parse(address) // The page has encoded it.
	return parsed.Query()
}

// The test finds the views by their links, so a new page is covered once anything links to it.
func TestEveryCountOpensThatManyReviews(t *testing.T) {
	t.Parallel()
	reviews := realReviewsWithFields(t)
	s, b := newSetup(t), newBrowser(t)
	s.run(t, "publish", writeLines(t, reviews))
	s.run(t, "migrate")
	s.run(t, "themes", "add", "apps")
	s.run(t, "run", "--until-idle")
	home := dashboardOf(t, s.start(t, "dashboard", "--listen", "0"))
	script := repositoryFile(t, "e2e/testdata/counts.js")
	random := rand.New(rand.NewPCG(*countsSeed, 0))
	b.open(home + "?page=reviews")
	goTo := func(address string) {
		b.eval(fmt.Sprintf(`import("./static/route.js").then((route) => route.go(%q))
			.then(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))))`, address))
		b.settle()
	}

	// Menus lead to all but the first of these.
	waiting := []string{"?", "?page=stars&across=product", "?page=stars&across=attribute&key=half"}
	seen, views, followed := map[string]bool{}, 0, 0
	read := map[string]bool{}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		view := parameters(waiting[0])
		// A page is seen once without filters, and under filters with each grouping and each way of dividing.
		page := view.Get("page")
		by, across := page+" by "+view.Get("by"), page+" across "+view.Get("across")
		if seen[by] && seen[across] {
			continue
		}
		filterings := []url.Values{randomFilters(random, reviews)}
		if !seen[page] {
			filterings = append(filterings, url.Values{})
		}
		seen[page], seen[by], seen[across] = true, true, true
		views++
		for _, filters := range filterings {
			maps.DeleteFunc(view, func(name string, _ []string) bool { return slices.Contains(filterNames, name) })
			maps.Copy(view, filters)
			goTo("?" + view.Encode())
			if failure := b.eval(element("main [role=alert]") + `?.innerText ?? ""`); failure != "" {
				t.Errorf("?%s says %s", view.Encode(), failure)
			}
			var found struct {
				Links  []string
				Counts []pageCount
			}
			testenv.Check(t, json.Unmarshal([]byte(b.eval(script)), &found))
			waiting = append(waiting, found.Links...)

			counts, taken := found.Counts, map[string]int{}
			random.Shuffle(len(counts), func(i, j int) { counts[i], counts[j] = counts[j], counts[i] })
			for _, c := range counts {
				if taken[c.kind()]++; taken[c.kind()] > *countsAlike {
					continue
				}
				followed++
				// A page of reviews costs more than their total. Past the last page, only the total comes.
				if read[c.search()] {
					c.Question += "&offset=100000"
				}
				read[c.search()] = true
				if listed := listedFor(t, home, c); listed != c.Number {
					t.Errorf("in %q of ?%s, %d opens %d: %s", c.Panel, view.Encode(), c.Number, listed, c.Address)
				}
			}
			// The list itself shows what the API has said.
			if len(counts) > 0 && len(filters) > 0 && followed%4 == 0 {
				goTo(counts[0].Address)
				b.until(fmt.Sprintf(`parseInt(%s.innerText.replaceAll(",", "")) === %d`,
					element("#found h2"), counts[0].Number))
			}
		}
	}
	t.Logf("followed %d counts of %d searches in %d views", followed, len(read), views)
	if followed < 100 || views < 20 {
		t.Error("that is too few, so the page's links are no longer found")
	}
}

func listedFor(t *testing.T, home string, c pageCount) int {
	response, err := http.Get(home + "api/reviews" + c.Question)
	testenv.Check(t, err)
	defer response.Body.Close()
	var found struct{ Total, Sentences int }
	if err := json.NewDecoder(response.Body).Decode(&found); err != nil || response.StatusCode != http.StatusOK {
		t.Errorf("%s: %s, %v", c.Question, response.Status, err)
	}
	if parameters(c.Address).Get("holding") == "sentence_without_triplet" {
		return found.Sentences
	}
	return found.Total
}

var filterNames = []string{
	"from", "to", "product", "source", "stars", "attribute", "language", "confidence", "suspects",
}

// randomFilters sets about half of the filters, to values that two random reviews have.
func randomFilters(random *rand.Rand, reviews []realReview) url.Values {
	one, other := reviews[random.IntN(len(reviews))], reviews[random.IntN(len(reviews))]
	day := func(after int) []string {
		return []string{time.Date(2024, 6, 1+after, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)}
	}
	filters := url.Values{}
	for _, some := range []url.Values{
		{"from": day(random.IntN(270)), "to": day(270 + random.IntN(30))},
		{"product": {one.Product, other.Product}},
		{"source": {"apps-games", one.Source}},
		{"stars": slices.Compact([]string{"1", strconv.Itoa(2 + random.IntN(4)), "5"})},
		{"attribute": {"third=" + one.Attributes["third"], "third=" + other.Attributes["third"]}},
		{"attribute": {"half=" + one.Attributes["half"], "third=" + one.Attributes["third"]}},
		{"language": {"en"}},
		{"confidence": {"0.7"}},
	} {
		if random.IntN(5) < 2 {
			maps.Copy(filters, some)
		}
	}
	return filters
}

type realReview struct {
	ID         string            `json:"id"`
	Text       string            `json:"text"`
	Product    string            `json:"product"`
	Source     string            `json:"source"`
	Rating     float64           `json:"rating,omitempty"`
	Time       string            `json:"time,omitempty"`
	Attributes map[string]string `json:"attributes"`
}

// realReviewsWithFields returns 400 short public reviews: dated by the second, the day, the month, and not at all.
// Their attributes are made up.
func realReviewsWithFields(t *testing.T) (reviews []realReview) {
	type line struct {
		Source, Product, Text string
		Rating, Date          any
	}
	wanted := map[string]int{"apps-games": 260, "trustpilot-walmart": 50, "booking-boston": 80, "bestbuy-laptops": 10}
	for _, row := range testenv.JSONLines[line](t, filepath.Join(testenv.Data(t), "reviews", "reviews.jsonl.gz")) {
		if wanted[row.Source] == 0 || len(row.Text) > 350 {
			continue
		}
		wanted[row.Source]--
		n := len(reviews)
		r := realReview{ID: fmt.Sprint("real-", n), Text: row.Text, Product: row.Product, Source: row.Source}
		r.Attributes = map[string]string{"half": fmt.Sprint("h", n%2), "third": fmt.Sprint("t", n%3)}
		r.Rating, _ = strconv.ParseFloat(fmt.Sprint(row.Rating), 64) // Some have none.
		r.Time, _ = row.Date.(string)
		if month, err := time.Parse("January 2006", r.Time); err == nil {
			r.Time = month.Format("2006-01")
		}
		reviews = append(reviews, r)
	}
	return reviews
}

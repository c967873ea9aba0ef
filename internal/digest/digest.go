// Package digest writes a dated summary of the reviews that can be forwarded as it is. Its figures are those of the
// dashboard's front page.
package digest

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"opine/internal/insight"
	"opine/internal/text"
)

const (
	problemsShown   = 7
	categoriesShown = 6
)

// Provisional is said of an answer whose problems do not yet hold all their reviews.
const Provisional = "Not final: reviews are still being grouped into problems, so these counts will rise " +
	"and their order may change."

// Digest is the summary in words, which each format only lays out. All its texts are plain.
type Digest struct {
	Title string
	// Scope says which reviews it covers, and Made is its last line.
	Scope, Made string
	// Day is when it was written.
	Day     insight.Day
	Summary []string
	// Advice says why there are no problems, or why their counts are not final.
	Advice   string
	Problems []Item
	Sections []Section
	Method   string
	// Link is to the dashboard, or empty.
	Link string
}

// Section is a short list below the problems.
type Section struct {
	Title string
	Items []Item
}

// Item is a problem, a request or the like.
type Item struct {
	Name, Category string
	// Size is such as "120 reviews (12%)", and Facts the sentences that follow it.
	Size  string
	Facts []string
	// Rising marks a problem whose share rose beyond chance.
	Rising bool
	// Bar is its reviews, as a percentage of those of the largest item in its list.
	Bar    int
	Quotes []Quote
	Link   string
}

// Quote is a customer's sentence.
type Quote struct {
	Text string
	// About gives the product, the stars and the date, where they are known.
	About string
}

// Build asks about the reviews that a filter picks. dashboard is where links lead, or nil for none.
func Build(ctx context.Context, reader insight.Reader, f insight.Filter, dashboard *url.URL) (Digest, error) {
	state, err := reader.State(ctx, f.Version)
	if err != nil {
		return Digest{}, err
	}
	f.Version, f.State = state.Version, cmp.Or(f.State, state.State)
	p, err := reader.Priorities(ctx, f, insight.Listing{Limit: problemsShown})
	if err != nil {
		return Digest{}, err
	}
	d := Describe(p, f, dashboard)
	d.Day, d.Made = state.Today, "Made by opine on "+spellDay(string(state.Today))+"."
	if err := d.NoteSuspects(ctx, reader, f); err != nil {
		return d, err
	}
	turns, err := turningPoints(ctx, reader, f, p.Periods)
	if err != nil {
		return Digest{}, err
	}
	d.Summary = append(d.Summary, turns...)

	f.By = insight.ByCategory
	title := "Complaints by category"
	if !p.Grouped {
		f.By, title = insight.ByAspect, "Most complained about"
	}
	// A few more are asked for, since outcomes are left out.
	subjects, err := reader.Subjects(ctx, f, insight.Ranking{Rank: "negative", Limit: categoriesShown + 2})
	subjects = slices.DeleteFunc(subjects, func(s insight.Subject) bool {
		return s.Negative == 0 || p.Grouped && insight.IsOutcome(s.Name)
	})
	complaints, w := Section{Title: title}, writer{p, f, dashboard}
	for _, s := range subjects[:min(len(subjects), categoriesShown)] {
		name := s.Name
		if p.Grouped {
			name = text.CategoryLabel(name)
		}
		complaints.Items = append(complaints.Items, Item{
			Name: capital(name), Size: w.size(s.Negative), Bar: bar(s.Negative, subjects[0].Negative),
			Link: w.linkTo(f.By, s.Name, "negative"),
		})
	}
	if len(complaints.Items) > 0 {
		d.Sections = slices.Insert(d.Sections, 0, complaints)
	}
	return d, err
}

// Describe puts the answer of the front page into words.
func Describe(p insight.Priorities, f insight.Filter, dashboard *url.URL) Digest {
	w := writer{p, f, dashboard}
	d := Digest{Title: "What to fix first", Scope: w.scope(), Summary: w.summary(), Link: w.link(url.Values{})}
	switch {
	case p.Volume.Reviews == 0:
		d.Advice = "No reviews match."
		return d
	case !p.Grouped:
		d.Advice = "These reviews were scored by a model that has no categories, so their complaints are not grouped " +
			"into problems. To get them, run: opine replay --model builtin --promote"
		return d
	case p.Provisional:
		d.Advice = Provisional
	case len(p.Problems) == 0:
		d.Advice = "No problem has been found in these reviews, or they are still being grouped."
	}
	var most uint64
	for _, problem := range p.Problems {
		most = max(most, problem.Reviews)
	}
	for _, problem := range p.Problems {
		item := w.item(problem, "negative")
		item.Facts, item.Rising = w.facts(problem), problem.Trend == insight.Rising
		item.Bar = bar(problem.Reviews, most)
		d.Problems = append(d.Problems, item)
	}
	requests, loved := Section{Title: "Asked for"}, Section{Title: "Loved"}
	for _, request := range p.Requests {
		requests.Items = append(requests.Items, w.item(request, "neutral"))
	}
	for _, praise := range p.Loved {
		loved.Items = append(loved.Items, Item{
			Name: text.CategoryLabel(praise.Category), Size: w.size(praise.Reviews), Quotes: w.quotes(praise.Quotes),
			Link: w.linkTo(insight.ByCategory, praise.Category, "positive"),
		})
	}
	d.Sections = slices.DeleteFunc([]Section{requests, loved}, func(s Section) bool { return len(s.Items) == 0 })
	d.Method = "A model finds and groups the complaints, and names each problem in one customer's words. " +
		"It misses some complaints and misplaces others, so the counts are estimates. " +
		"A problem ranks higher if more reviews have it, if it is specific, if it costs stars and if it is rising. " +
		"So a vague one can stand below a smaller one. A review can have several problems. " +
		"Stars show what goes together with a problem, and do not prove the cause."
	return d
}

// writer words one answer.
type writer struct {
	insight.Priorities
	filter    insight.Filter
	dashboard *url.URL
}

func (w writer) item(p insight.Priority, sentiment string) Item {
	name := p.Name
	if !p.Renamed {
		name = capital(name)
	}
	return Item{
		Name: name, Category: text.CategoryLabel(p.Category), Size: w.size(p.Reviews), Quotes: w.quotes(p.Quotes),
		Link: w.linkTo(insight.ByProblem, p.ID, sentiment),
	}
}

func (w writer) quotes(quotes []insight.Quote) (worded []Quote) {
	for _, q := range quotes {
		var about []string
		if q.Product != "" && w.SeveralProducts {
			about = append(about, q.Product)
		}
		if q.Stars != nil {
			about = append(about, spellStars(*q.Stars))
		}
		if q.Date != "" {
			about = append(about, spellDay(q.Date))
		}
		worded = append(worded, Quote{strings.Join(strings.Fields(q.Text), " "), strings.Join(about, ", ")})
	}
	return worded
}

func (w writer) linkTo(by insight.Grouping, subject, sentiment string) string {
	return w.link(url.Values{"page": {"subject"}, "by": {string(by)}, "subject": {subject}, "sentiment": {sentiment}})
}

// link returns the address of a page under the digest's filter. It leaves out any login in the dashboard's address.
func (w writer) link(query url.Values) string {
	if w.dashboard == nil {
		return ""
	}
	f := w.filter
	query["product"], query["source"], query["attribute"] = f.Products, f.Sources, f.Attributes
	for _, stars := range f.Stars {
		query.Add("stars", fmt.Sprint(stars))
	}
	for name, value := range map[string]string{
		"from": string(f.From), "to": string(f.To), "confidence": fmt.Sprint(f.Confidence),
	} {
		if cmp.Or(value, "0") != "0" {
			query.Set(name, value)
		}
	}
	link := *w.dashboard
	link.User, link.RawQuery = nil, query.Encode()
	return link.String()
}

func bar(part, most uint64) int { return int(max(1, 100*part/max(1, most))) }

package alerts

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"opine/internal/insight"
	"opine/internal/insight/stats"
	"opine/internal/text"
)

const (
	examplesShown = 3
	// mostCharacters keeps a text within Slack's 3,000, even if each is escaped.
	mostCharacters = 400
)

// alert is the body of a plain JSON post.
type alert struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	stats.Target
	// Category is that of a problem.
	Category string   `json:"category,omitempty"`
	Now      counted  `json:"now"`
	Before   counted  `json:"before"`
	Examples []string `json:"examples"`
	Link     string   `json:"link"`

	// A digest is posted as an alert with lines in place of examples, and with a body of its own as plain JSON.
	lines  []string
	digest *digestPost
}

type counted struct {
	insight.Period
	stats.Share
}

func (c counted) String() string {
	return fmt.Sprintf("%d of %d reviews (%.1f%%)", c.Reviews, c.Of, 100*float64(c.Reviews)/float64(c.Of))
}

func (w *Watcher) id(e episode) string {
	return hash(w.audience, e.By, e.Subject, e.Product, fmt.Sprint(e.number))
}

func (w *Watcher) alert(c check, e episode, rise stats.Rise, examples []insight.Review) alert {
	now, before := c.windows[rise.Window].Now, c.windows[rise.Window].Before
	a := alert{ID: w.id(e), Target: rise.Target, Now: counted{now, rise.Now}, Before: counted{before, rise.Before}}
	a.Product, a.Examples = cmp.Or(a.Product, w.config.Product), []string{}
	title := c.title(rise.Target)
	a.Subject, a.Category = title.Name, title.Category
	for _, review := range examples {
		a.Examples = append(a.Examples, shortened(strings.Join(review.Quotes(), " "), mostCharacters))
	}
	query := url.Values{
		"page":      {"subject"},
		"by":        {a.By},
		"subject":   {title.ID},
		"sentiment": {"negative"},
		"from":      {string(now.From)},
		"to":        {string(now.To)},
		"product":   c.filter.Only(a.Product, "").Products,
		"source":    c.filter.Sources,
	}
	link := *w.config.Dashboard
	link.RawQuery = query.Encode()
	a.Link = link.String()
	against := fmt.Sprintf("%s in the %d days before", a.Before, before.Days())
	if rise.Elsewhere != nil {
		against = fmt.Sprintf("%s in other products", counted{now, *rise.Elsewhere})
	}
	what := fmt.Sprintf("about “%s”", shortened(title.Label, 100))
	if title.Category != "" {
		what = fmt.Sprintf("like “%s” (%s)", shortened(title.Label, 100), text.CategoryLabel(title.Category))
	}
	a.Text = fmt.Sprintf("Complaints %s rose in %s: %s in the last %d days, against %s.",
		what, cmp.Or(shortened(a.Product, 100), "all products"), a.Now, now.Days(), against)
	return a
}

func shortened(s string, most int) string {
	if runes := []rune(s); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return s
}

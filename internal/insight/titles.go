package insight

import (
	"context"
	"strings"

	"opine/internal/insight/catalogue"
	"opine/internal/insight/themes"
	"opine/internal/text"
)

// A theme's member that is a category or a problem has its name or id after one of these.
const (
	categoryMember = "category:"
	problemMember  = "problem:"
)

// Title says what a subject is called.
type Title struct {
	ID       string `json:"id" doc:"What to keep in a link. That of a theme or a problem outlasts its name"`
	Name     string `json:"name" doc:"What answers call it"`
	Label    string `json:"label" doc:"What to show a reader"`
	Covers   string `json:"covers" doc:"What belongs to a category"`
	Category string `json:"category" doc:"That of a problem"`
	Request  bool   `json:"request" doc:"It is a problem whose findings are requests"`
	Known    bool   `json:"known" doc:"False for a theme, a problem or a category that does not exist"`
}

// Titles finds those of a version's subjects.
type Titles struct {
	themes   themes.Set
	problems catalogue.Catalogue
}

// Titles reads those of one grouping. By theme, it also has those of the themes' problems.
func (r Reader) Titles(ctx context.Context, version string, by Grouping) (Titles, error) {
	q, err := r.newQuery(ctx, Filter{Version: version, By: by})
	return q.titles(), err
}

func (q query) titles() Titles { return Titles{q.state.set, q.problems} }

// Of takes a subject's id or name. It also takes a theme's former name, and a category's label.
func (t Titles) Of(by Grouping, subject string) Title {
	switch by {
	case ByTheme:
		if theme, found := t.themes.Find(subject); found {
			return Title{ID: theme.ID, Name: theme.Name, Label: theme.Name, Known: true}
		}
	case ByProblem:
		if p := t.problems.Find(subject); p != nil {
			return Title{ID: p.ID, Name: p.Name, Label: p.Name, Category: p.Category, Request: p.Request, Known: true}
		}
	case ByCategory:
		if c, found := text.FindCategory(subject); found {
			return Title{ID: c.Name, Name: c.Name, Label: c.Label, Covers: c.Covers, Known: true}
		}
	}
	return Title{ID: subject, Name: subject, Label: subject, Known: by == ByAspect || by == ByOverall}
}

// OfMember returns what a reader calls a theme's member.
func (t Titles) OfMember(member string) string {
	if category, is := strings.CutPrefix(member, categoryMember); is {
		return text.CategoryLabel(category) + " (category)"
	}
	if problem, is := strings.CutPrefix(member, problemMember); is {
		return t.Of(ByProblem, problem).Label + " (problem)"
	}
	return member
}

// title is that of one of the query's subjects. The empty name, which stands for all others, has an empty id.
func (q query) title(subject string) Title {
	if subject == "" {
		return Title{}
	}
	return q.titles().Of(q.By, subject)
}

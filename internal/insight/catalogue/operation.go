package catalogue

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"opine/internal/edits"
	"opine/internal/store"
)

const (
	// Area is that of problems in the log of edits.
	Area = "problems"
	// longestName is in characters.
	longestName = 100
)

// Operation is a user's change to one problem.
type Operation struct {
	Edit    uuid.UUID `json:"edit" required:"false" doc:"Makes it safe to send twice. By default one is made up"`
	Action  string    `json:"action" enum:"rename,merge,separate,hide,show" doc:"To separate is to take a merged problem out again"`
	Problem string    `json:"problem" doc:"Its id"`
	Name    string    `json:"name" required:"false" doc:"For rename. An empty one goes back to a customer's words"`
	Into    string    `json:"into" required:"false" doc:"For merge: the id of the problem that takes this one in"`
}

// detail is what the view problem_list reads of an edit.
type detail struct {
	Name string `json:"name,omitempty"`
	// Merged has all parts of the problem, so that the view need follow no chain of merges.
	// They go into another, or with no Into stand alone.
	Merged []string `json:"merged,omitempty"`
	Into   string   `json:"into,omitempty"`
}

// Apply checks an operation against a version's problems, and adds it to the log.
func Apply(ctx context.Context, db *store.DB, version, author string, o Operation) (edits.Edit, error) {
	if o.Edit == uuid.Nil {
		o.Edit = uuid.New()
	}
	plan := func() (edits.Edit, error) {
		c, err := Load(ctx, db, version)
		if err != nil {
			return edits.Edit{}, err
		}
		return c.plan(o)
	}
	// If the plan is refused, Append first looks whether that is because this very edit is in the log.
	e, _ := plan()
	e.ID, e.Author = o.Edit, author
	return edits.Append(ctx, db, e, func() error {
		now, err := plan()
		if err == nil && (now.Target != e.Target || now.Detail != e.Detail) {
			return edits.Conflict("someone has just changed that problem. Look at it again")
		}
		return err
	})
}

func (c Catalogue) plan(o Operation) (edits.Edit, error) {
	p := c.byID[o.Problem]
	if p == nil {
		return edits.Edit{}, edits.Invalid("no problem has the id %q", o.Problem)
	}
	e := edits.Edit{Area: Area, Action: o.Action, Target: p.ID}
	switch o.Action {
	case "rename":
		name := strings.Join(strings.Fields(o.Name), " ")
		return e.With(detail{Name: name}), c.checkName(p, name)
	case "merge":
		into := c.byID[o.Into]
		switch {
		case into == nil:
			return e, edits.Invalid("no problem has the id %q", o.Into)
		case into == p:
			return e, edits.Conflict("those are one problem already")
		case into.Request != p.Request:
			return e, edits.Invalid("complaints and requests cannot be merged")
		}
		return e.With(detail{Merged: slices.Sorted(slices.Values(p.PartIDs())), Into: into.ID}), nil
	case "separate":
		if !slices.Contains(p.PartIDs()[1:], o.Problem) {
			return e, edits.Conflict("that problem is not merged into another")
		}
		e.Target = o.Problem
		return e.With(detail{Merged: []string{o.Problem}}), nil
	case "hide", "show":
		return e.With(detail{}), nil
	}
	return e, edits.Invalid("the actions are rename, merge, separate, hide and show, and not %q", o.Action)
}

func (c Catalogue) checkName(p *Problem, name string) error {
	other := c.Find(name)
	switch {
	case utf8.RuneCountInString(name) > longestName:
		return edits.Invalid("a name can have at most %d characters", longestName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return edits.Invalid("a name cannot hold control characters")
	case other != nil && other != p && (other.Renamed || c.byID[name] != nil):
		return edits.Conflict("another problem is called %q. Merge the two, or choose another name", other.Name)
	}
	return nil
}

package insight

import (
	"context"
	"slices"
)

const (
	defaultColumns = 4
	maxColumns     = 8
)

// Column is a product or a source.
type Column struct {
	Name     string  `json:"name"`
	Reviews  uint64  `json:"reviews"`
	Rated    uint64  `json:"rated"`
	StarsSum float64 `json:"stars_sum"`
}

// Line is a subject, with a tally for each column.
type Line struct {
	Name    string  `json:"name"`
	Tallies []Tally `json:"tallies"`
}

// Comparison sets products or sources side by side.
type Comparison struct {
	Columns []Column `json:"columns" doc:"The eight largest that the filter names, or else the four largest of all"`
	Lines   []Line   `json:"lines"`
}

// Compare returns the subjects that are mentioned most in the columns together.
func (r Reader) Compare(ctx context.Context, f Filter, across string, limit int) (Comparison, error) {
	c := Comparison{Columns: []Column{}, Lines: []Line{}}
	q, err := r.newQuery(ctx, f)
	if err == nil {
		q, err = q.across(across)
	}
	if err != nil {
		return c, err
	}
	named, columns := &q.Products, maxColumns
	if across == "source" {
		named = &q.Sources
	}
	wanted := *named
	if len(wanted) < 2 { // One alone is set beside the largest others.
		*named, columns = nil, defaultColumns
	}
	var column Column
	var names []string
	err = q.by(ByAspect).with("first", wanted).with("limit", columns).
		each(ctx, "sides.sql", []any{&column.Name, &column.Reviews, &column.Rated, &column.StarsSum}, func() {
			c.Columns, names = append(c.Columns, column), append(names, column.Name)
		})
	*named = names
	if err != nil || len(names) == 0 {
		return c, err
	}

	var subject, side string
	var t Tally
	err = q.withoutHidden().with("limit", limit*len(names)).
		each(ctx, "compare.sql", append([]any{&subject, &side}, t.fields()...), func() {
			if len(c.Lines) == 0 || c.Lines[len(c.Lines)-1].Name != subject {
				c.Lines = append(c.Lines, Line{subject, make([]Tally, len(names))})
			}
			c.Lines[len(c.Lines)-1].Tallies[slices.Index(names, side)] = t
		})
	c.Lines = c.Lines[:min(len(c.Lines), limit)]
	return c, err
}

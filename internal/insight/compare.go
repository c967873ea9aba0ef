package insight

import (
	"context"
	"slices"
	"strings"
)

const (
	defaultColumns = 4
	// maxColumns is what the spare bits of a code can tell apart.
	maxColumns = 8
	// maxValues bounds how many of an attribute's values are looked at. Those with the most reviews are kept.
	maxValues = 1000
	// leastInVersion is how many reviews a version needs to be a column by default, while others have more.
	leastInVersion = 10
)

// Sides says what is set side by side.
type Sides struct {
	Across string `query:"across" enum:"product,source,language,attribute" default:"product"`
	Key    string `query:"key" maxLength:"1000" doc:"The attribute's name"`
}

// Column is a product, a source, a language or an attribute's value.
type Column struct {
	Name     string  `json:"name"`
	Reviews  uint64  `json:"reviews"`
	Rated    uint64  `json:"rated"`
	StarsSum float64 `json:"stars_sum"`
}

// Line is a subject, with a tally for each column.
type Line struct {
	Name    string  `json:"name"`
	ID      string  `json:"id" doc:"What to keep in a link"`
	Tallies []Tally `json:"tallies"`
}

// Comparison sets reviews side by side.
type Comparison struct {
	Columns  []Column `json:"columns" doc:"The eight largest that the filter names, or else the four largest of all. Of versions it is the four latest, and of languages the eight largest that the model reads"`
	Versions bool     `json:"versions" doc:"The columns are versions, the oldest first"`
	Lines    []Line   `json:"lines"`
}

// Compare returns the subjects that are mentioned most in the columns together.
func (r Reader) Compare(ctx context.Context, f Filter, sides Sides, limit int) (Comparison, error) {
	c := Comparison{Columns: []Column{}, Lines: []Line{}}
	q, wanted, err := r.sideBySide(ctx, f, sides)
	if err != nil {
		return c, err
	}
	var column Column
	err = q.by(ByAspect).with("first", wanted).with("limit", maxValues).
		each(ctx, "sides.sql", []any{&column.Name, &column.Reviews, &column.Rated, &column.StarsSum}, func() {
			c.Columns = append(c.Columns, column)
		})
	if err != nil || len(c.Columns) == 0 {
		return c, err
	}
	c.Versions = sides.Across == "attribute" && areVersions(sides.Key, namesOf(c.Columns))
	count := defaultColumns
	if len(wanted) >= 2 || sides.Across == "language" {
		count = maxColumns
	}
	c.Columns = chosenColumns(c.Columns, wanted, count, c.Versions)
	names := namesOf(c.Columns)
	q.Filter = sides.narrow(q.Filter, names)
	top, _, err := q.withoutHidden().with("sides", names).tallies(ctx, "", limit)
	for _, s := range top {
		line := Line{s.name, q.title(s.name).ID, make([]Tally, len(names))}
		for i := range names {
			line.Tallies[i] = s.tally(func(part uint8) bool { return int(part) == i })
		}
		c.Lines = append(c.Lines, line)
	}
	return c, err
}

// sideBySide also returns the sides that the filter names. One alone is set beside the others, so it does not
// narrow the query.
func (r Reader) sideBySide(ctx context.Context, f Filter, s Sides) (q query, wanted []string, err error) {
	if wanted = s.named(f); len(wanted) < 2 {
		f = s.narrow(f, nil)
	}
	if q, err = r.newQuery(ctx, f); err != nil {
		return q, nil, err
	}
	if s.Across != "attribute" {
		q, err = q.across(s.Across)
		return q, wanted, err
	}
	if s.Key == "" {
		return q, nil, badQuestion("to compare across an attribute, give its name as key")
	}
	q.Across = s.Across
	return q.with("key", s.Key), wanted, nil
}

// named returns the sides that a filter names.
func (s Sides) named(f Filter) (names []string) {
	for _, attribute := range f.Attributes {
		if value, found := strings.CutPrefix(attribute, s.Key+"="); found {
			names = append(names, value)
		}
	}
	return map[string][]string{
		"product": f.Products, "source": f.Sources, "language": f.Languages, "attribute": names,
	}[s.Across]
}

// narrow makes a filter name just some sides, or none in particular.
func (s Sides) narrow(f Filter, names []string) Filter {
	switch s.Across {
	case "product":
		f.Products = names
	case "source":
		f.Sources = names
	case "language":
		f.Languages = names
	case "attribute":
		f.Attributes = slices.DeleteFunc(slices.Clone(f.Attributes), func(a string) bool {
			return strings.HasPrefix(a, s.Key+"=")
		})
		for _, name := range names {
			f.Attributes = append(f.Attributes, s.Key+"="+name)
		}
	}
	return f
}

// chosenColumns takes them with the wanted ones first, and then by size.
func chosenColumns(all []Column, wanted []string, count int, versions bool) []Column {
	if !versions {
		return all[:min(len(all), count)]
	}
	claim := func(c Column) int {
		switch {
		case slices.Contains(wanted, c.Name):
			return 2
		case c.Reviews >= leastInVersion && isVersion(c.Name):
			return 1
		}
		return 0
	}
	slices.SortFunc(all, func(a, b Column) int { return compareVersions(b.Name, a.Name) })
	slices.SortStableFunc(all, func(a, b Column) int { return claim(b) - claim(a) })
	all = all[:min(len(all), count)]
	slices.SortFunc(all, func(a, b Column) int { return compareVersions(a.Name, b.Name) })
	return all
}

func namesOf(columns []Column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

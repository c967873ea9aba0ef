package insight

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/insight/catalogue"
	"opine/internal/store"
)

// queryBytes has room for the names of all themes' aspects, or of every product that is tested.
const queryBytes = 64 << 20

var (
	//go:embed sql/*.sql
	sqlFiles embed.FS
	queries  = template.Must(template.ParseFS(sqlFiles, "sql/*.sql"))
)

// Filter picks the reviews that a question is about. An empty field stands for all.
type Filter struct {
	Version    string   `query:"version" doc:"Keeps to this version, even after another is promoted"`
	State      uint64   `query:"state" doc:"Keeps to this state of the figures, from /api/state, so that several answers agree. Minutes after it has passed, the latest is used"`
	From       Day      `query:"from" format:"date" doc:"With a range, undated reviews are left out, and those dated by month unless the whole month is in it"`
	To         Day      `query:"to" format:"date" doc:"The last day, itself included"`
	Products   []string `query:"product,explode" maxItems:"50"`
	Sources    []string `query:"source,explode" maxItems:"50"`
	Languages  []string `query:"language,explode" maxItems:"50" doc:"Tags such as en"`
	Stars      []int    `query:"stars,explode" maxItems:"5" minimum:"1" maximum:"5" doc:"The rating out of 5, rounded"`
	Attributes []string `query:"attribute,explode" maxItems:"50" doc:"Each is NAME=VALUE. A review must have one of the values of each name"`
	Confidence float64  `query:"confidence" minimum:"0" maximum:"1" doc:"Leaves out findings that the model is less sure of"`
	By         Grouping `query:"by" enum:"aspect,category,problem,theme,overall" default:"aspect"`
	Suspects   string   `query:"suspects" enum:"without,only,excluded" doc:"Leaves out suspect reviews, takes only them, or takes only the excluded reviews, which nothing else counts"`
	// SkipLateArrivals leaves out reviews that reached Kafka over a week after they were written.
	SkipLateArrivals bool
}

// Only narrows the filter to a product and a source, where they are not empty.
func (f Filter) Only(product, source string) Filter {
	if product != "" {
		f.Products = []string{product}
	}
	if source != "" {
		f.Sources = []string{source}
	}
	return f
}

// query is a filter with all that the SQL templates ask about it. Its methods return changed copies.
type query struct {
	Filter
	Search Search
	// Across is the column whose values are set side by side: product, source or language. Compare also has attribute.
	Across string
	// HasPeriod is set once limitedTo has named the only days to read.
	HasPeriod bool
	// HasWindow asks for the tallies of the periods now and before.
	HasWindow bool
	// WithSizes asks for an estimate of the bytes of each review that is found.
	WithSizes bool
	// Live works the figures out from the rows, which is slow, in place of reading them.
	Live bool
	// Terms are those of the search's text.
	Terms []term
	// Unsummed are the days whose reviews must be read, even where the query UsesSums.
	Unsummed []string
	// ProblemLayers is how many of them lead to themes' problems.
	ProblemLayers int

	db    *store.DB
	state State
	args  map[string]any
	// problems are loaded only for a question by problem, or by themes that hold some.
	problems catalogue.Catalogue
	hasSums  bool
}

func (r Reader) newQuery(ctx context.Context, f Filter) (q query, err error) {
	f.By = cmp.Or(f.By, ByAspect)
	if err := f.By.check(); err != nil {
		return q, err
	}
	if inRange := 0 <= f.Confidence && f.Confidence <= 1; !inRange { // NaN is in no range.
		return q, badQuestion("a confidence is from 0 to 1, and not %v", f.Confidence)
	}
	if err := f.chosen().check(); err != nil {
		return q, err
	}
	q = query{Filter: f, db: r.db}
	if q.state, err = r.stateAt(ctx, f.Version, f.State); err != nil {
		return q, err
	}
	q.Live = q.state.lacksRows || f.By == ByTheme && q.state.ThemesPending
	if q.Ranged() {
		q = q.limitedTo(f.chosen())
	}
	if q, err = q.withSums(ctx); err != nil {
		return q, err
	}
	switch f.By {
	case ByProblem:
		return q.withProblems(ctx)
	case ByTheme:
		return q.withThemeProblems(ctx)
	}
	return q, nil
}

// chosen is the filter's range. An open end becomes the first or last day that ClickHouse knows.
func (f Filter) chosen() Period { return Period{cmp.Or(f.From, firstDay), cmp.Or(f.To, lastDay)} }

// with binds a value, which the SQL calls @name.
func (q query) with(name string, value any) query {
	args := map[string]any{}
	maps.Copy(args, q.args)
	args[name], q.args = value, args
	return q
}

// during binds a period, which the SQL tests with {{template "in" "NAME"}}.
func (q query) during(name string, p Period) query {
	return q.with(name+"_from", string(p.From)).with(name+"_to", string(p.To))
}

// limitedTo reads only the reviews of a period, in place of the filter's range.
func (q query) limitedTo(p Period) query {
	q.HasPeriod = true
	return q.during("read", p)
}

// comparing reads two periods, which the SQL calls now and before.
func (q query) comparing(now, before Period) query {
	q.From, q.To = min(now.From, before.From), max(now.To, before.To)
	return q.limitedTo(q.chosen()).during("now", now).during("before", before)
}

func (q query) by(grouping Grouping) query {
	q.By = grouping
	return q
}

// across compares the values of a column. Its name goes into the SQL's text, so it is checked here.
func (q query) across(column string) (query, error) {
	q.Across = column
	if column != "product" && column != "source" && column != "language" {
		return q, badQuestion(
			"products, sources, languages or an attribute's values can be set side by side, but not %q",
			column,
		)
	}
	return q, nil
}

// onlyUnthemed makes lists skip the aspects that are hidden or in a theme.
func (q query) onlyUnthemed() query {
	if q.By != ByAspect {
		return q.withoutHidden()
	}
	names := slices.Clone(q.state.set.Hidden)
	for _, t := range q.state.set.Themes {
		names = append(names, t.Aspects...)
	}
	return q.leavingOut(names)
}

// Ranged reports whether the filter names a range of days.
func (q query) Ranged() bool { return q.From != "" || q.To != "" }

// TextColumns returns the SQL for the columns of a review's text, sentences and findings.
func (query) TextColumns() string { return store.ColumnsOf[store.TextColumns]() }

// each runs a template's query, scans each row into fields, and then calls afterRow.
func (q query) each(ctx context.Context, name string, fields []any, afterRow func()) error {
	return q.run(ctx, name, func(rows driver.Rows) error {
		err := rows.Scan(fields...)
		if err == nil {
			afterRow()
		}
		return err
	})
}

// run runs a template's query, and calls read to scan each row.
func (q query) run(ctx context.Context, name string, read func(driver.Rows) error) error {
	var sql strings.Builder
	if err := queries.ExecuteTemplate(&sql, name, q); err != nil {
		return err
	}
	q = q.with("version", q.state.Version).with("products", q.Products).with("sources", q.Sources).
		with("stars", q.Stars).with("attributes", q.Attributes).with("confidence", q.Confidence).
		with("stamp", q.state.stamp).with("floor", q.state.floor).with("languages", q.Languages)
	var args []any
	for name, value := range q.args {
		args = append(args, clickhouse.Named(name, value))
	}
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{
		"max_query_size": queryBytes,
		// FINAL then merges only the months that have several parts. The index on since is for the upkeep.
		"do_not_merge_across_partitions_select_final": 1, "use_skip_indexes_if_final": 0,
	}))
	if err := q.db.Each(ctx, sql.String(), args, read); err != nil {
		return fmt.Errorf("read the %s: %w", strings.TrimSuffix(name, ".sql"), err)
	}
	return nil
}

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

	"opine/internal/store"
)

// queryBytes has room for the names of all themes' aspects, or of every product that is tested.
const queryBytes = 64 << 20

var (
	//go:embed sql/*.sql
	sqlFiles embed.FS
	queries  = template.Must(template.ParseFS(sqlFiles, "sql/*.sql"))
)

// Kind says what a subject is: an aspect, a theme, or the words of an overall opinion.
type Kind string

// The kinds.
const (
	Aspect  Kind = "aspect"
	Theme   Kind = "theme"
	Overall Kind = "overall"
)

// Filter picks the reviews that a question is about. An empty field stands for all.
type Filter struct {
	Version    string   `query:"version" doc:"Keeps to this version, even after another is promoted"`
	From       Day      `query:"from" format:"date" doc:"With a range, undated reviews are left out, and those dated by month unless the whole month is in it"`
	To         Day      `query:"to" format:"date" doc:"The last day, itself included"`
	Products   []string `query:"product,explode" maxItems:"50"`
	Sources    []string `query:"source,explode" maxItems:"50"`
	Stars      []int    `query:"stars,explode" maxItems:"5" minimum:"1" maximum:"5" doc:"The rating out of 5, rounded"`
	Attributes []string `query:"attribute,explode" maxItems:"50" doc:"Each is NAME=VALUE, and all must hold"`
	Confidence float64  `query:"confidence" minimum:"0" maximum:"1" doc:"Leaves out opinions that the model is less sure of"`
	By         Kind     `query:"by" enum:"aspect,theme,overall" default:"aspect"`
	// Prompt leaves out reviews that reached Kafka over a week after they were written.
	Prompt bool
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
	// Across is the column whose values are set side by side: product or source.
	Across string
	// Dated is set if only the period that is bound as "read" is read.
	Dated bool
	// Sized asks for an estimate of the bytes of each review that is found.
	Sized bool

	db    *store.DB
	state State
	args  map[string]any
}

func (r Reader) ask(ctx context.Context, f Filter) (q query, err error) {
	f.By = cmp.Or(f.By, Aspect)
	if !slices.Contains([]Kind{Aspect, Theme, Overall}, f.By) {
		return q, badQuestion("subjects are by aspect, theme or overall, not by %q", f.By)
	}
	if err := f.chosen().check(); err != nil {
		return q, err
	}
	q = query{Filter: f, db: r.db}
	if q.state, err = r.State(ctx, f.Version); err != nil {
		return q, err
	}
	if q.Ranged() {
		q = q.reading(f.chosen())
	}
	return q, nil
}

// chosen is the filter's range, as wide as can be where it is open.
func (f Filter) chosen() Period { return Period{cmp.Or(f.From, firstDay), cmp.Or(f.To, lastDay)} }

func (q query) with(name string, value any) query {
	args := map[string]any{}
	maps.Copy(args, q.args)
	args[name], q.args = value, args
	return q
}

func (q query) during(name string, p Period) query {
	return q.with(name+"_from", string(p.From)).with(name+"_to", string(p.To))
}

// reading sets the period that is read, in place of the filter's.
func (q query) reading(p Period) query {
	q.Dated = true
	return q.during("read", p)
}

// comparing reads two periods, which the SQL calls now and before.
func (q query) comparing(now, before Period) query {
	q.From, q.To = min(now.From, before.From), max(now.To, before.To)
	return q.reading(q.chosen()).during("now", now).during("before", before)
}

func (q query) by(kind Kind) query {
	q.By = kind
	return q
}

// across sets a column side by side. It is the one name that enters the SQL, so it is checked here.
func (q query) across(column string) (query, error) {
	q.Across = column
	if column != "product" && column != "source" {
		return q, badQuestion("products or sources can be set side by side, but not %q", column)
	}
	return q, nil
}

// leavingOut names the subjects that lists skip: hidden aspects, and also those in a theme if so asked.
func (q query) leavingOut(themed bool) query {
	var names []string
	if q.By == Aspect {
		names = slices.Clone(q.state.set.Hidden)
		for _, t := range q.state.set.Themes {
			if themed {
				names = append(names, t.Aspects...)
			}
		}
	}
	return q.with("left_out", names)
}

// Ranged reports whether the filter names a range of days.
func (q query) Ranged() bool { return q.From != "" || q.To != "" }

// Rolled reports whether the daily roll-ups hold all that the query asks about.
func (q query) Rolled() bool {
	return len(q.Products)+len(q.Stars)+len(q.Attributes) == 0 && q.Confidence == 0 && !q.Prompt && q.Across != "product"
}

// RolledSubjects reports whether they also hold its subjects.
func (q query) RolledSubjects() bool {
	return q.Rolled() && (q.By == Aspect || q.By == Theme && q.state.rolledRevision == q.state.ThemesRevision)
}

// Sure returns the SQL for a nested column's values, of the opinions that are confident enough.
func (q query) Sure(nest, column string) string {
	if q.Confidence == 0 {
		return nest + "." + column
	}
	return fmt.Sprintf("arrayFilter((x, c) -> c >= @confidence, %[1]s.%[2]s, %[1]s.confidence)", nest, column)
}

// Mentions is Sure for the mentions of the query's kind of subject.
func (q query) Mentions(column string) string {
	return q.Sure(map[Kind]string{Aspect: "triplets", Theme: "themed", Overall: "overall"}[q.By], column)
}

// TextColumns returns the SQL for the columns of a review's text, sentences and findings.
func (query) TextColumns() string { return store.ColumnsOf[store.TextColumns]() }

// each runs a template's query, scans each row into fields, and then calls took.
func (q query) each(ctx context.Context, name string, fields []any, took func()) error {
	return q.run(ctx, name, func(rows driver.Rows) error {
		err := rows.Scan(fields...)
		if err == nil {
			took()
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
		with("stars", q.Stars).with("attributes", q.Attributes).with("confidence", q.Confidence)
	var args []any
	for name, value := range q.args {
		args = append(args, clickhouse.Named(name, value))
	}
	ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"max_query_size": queryBytes}))
	if err := q.db.Each(ctx, sql.String(), args, read); err != nil {
		return fmt.Errorf("read the %s: %w", strings.TrimSuffix(name, ".sql"), err)
	}
	return nil
}

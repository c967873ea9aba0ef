package turning

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/store"
)

const (
	// A piece of work adds up daysAtOnce days, or searches productsAtOnce products.
	daysAtOnce, productsAtOnce = 180, 200
	// workAtOnce is how long Do goes on taking pieces.
	workAtOnce = 2 * time.Second
)

//go:embed sql/*.sql
var sqlFiles embed.FS

// args are the values that a query is run with, by name.
type args map[string]any

func (a args) with(name string, value any) args {
	a = maps.Clone(a)
	a[name] = value
	return a
}

// statement returns the query of a file in sql, and its values as the driver takes them.
func statement(name string, a args) (query string, bound []any) {
	file, err := sqlFiles.ReadFile("sql/" + name + ".sql")
	if err != nil {
		panic(err)
	}
	for name, value := range a {
		bound = append(bound, clickhouse.Named(name, value))
	}
	return string(file), bound
}

// each scans each row of a query into fields, and then calls afterRow.
func each(ctx context.Context, db *store.DB, name string, a args, fields []any, afterRow func()) error {
	query, bound := statement(name, a)
	err := db.Each(ctx, query, bound, func(rows driver.Rows) error {
		err := rows.Scan(fields...)
		if err == nil {
			afterRow()
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("read the %s of turning points: %w", name, err)
	}
	return nil
}

// Searcher keeps the stored turning points up to date with the figures. It adds up only the days on which
// reviews changed, and searches only the products that those days have or had.
type Searcher struct {
	db    *store.DB
	round *round
}

// round brings the points from one stamp of the figures to a later one. Nothing says that it is done until its
// last write, so after a kill the next round does its work again.
type round struct {
	version             string
	after, stamp, floor uint32
	// days are still to be added up, and products to be searched after that.
	days, products []string
}

// NewSearcher starts nothing.
func NewSearcher(db *store.DB) *Searcher { return &Searcher{db: db} }

// Do works for a few seconds at most, and reports whether its round goes on.
func (s *Searcher) Do(ctx context.Context, version store.Version) (more bool, err error) {
	if s.round == nil || s.round.version != version.ID {
		if s.round, err = s.begin(ctx, version.ID); err != nil || s.round == nil {
			return false, err
		}
	}
	for start := time.Now(); time.Since(start) < workAtOnce; {
		done, err := s.piece(ctx, s.round)
		if err != nil || done {
			s.round = nil
			return false, err
		}
	}
	return true, nil
}

// begin returns nil if the figures have not changed, or are not whole.
func (s *Searcher) begin(ctx context.Context, version string) (*round, error) {
	r := &round{version: version}
	var searchedFloor uint32
	err := each(ctx, s.db, "progress", r.args(), []any{&r.stamp, &r.floor, &r.after, &searchedFloor}, func() {})
	if err != nil || r.stamp <= r.after {
		return nil, err
	}
	if r.floor != searchedFloor {
		r.after = 0
	}
	if r.days, err = s.list(ctx, "changed_days", r); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *round) args() args { return args{"version": r.version, "after": r.after, "stamp": r.stamp} }

func (s *Searcher) list(ctx context.Context, name string, r *round) (values []string, _ error) {
	var value string
	err := each(ctx, s.db, name, r.args(), []any{&value}, func() { values = append(values, value) })
	return values, err
}

// piece does the next piece of a round, and reports whether that was its last.
func (s *Searcher) piece(ctx context.Context, r *round) (done bool, err error) {
	switch {
	case len(r.days) > 0:
		days := r.days[:min(len(r.days), daysAtOnce)]
		r.days = r.days[len(days):]
		for _, name := range []string{"sum_products", "sum_days"} {
			query, bound := statement(name, r.args().with("days", days))
			if err := s.db.Exec(ctx, query, bound...); err != nil {
				return false, fmt.Errorf("add up the reviews of %d days: %w", len(days), err)
			}
		}
		return false, nil
	case r.products == nil:
		r.products, err = s.list(ctx, "changed_products", r)
		r.products = append(r.products, "") // All reviews together come last.
		return false, err
	}
	products := r.products[:min(len(r.products), productsAtOnce)]
	r.products = r.products[len(products):]
	return len(r.products) == 0, s.search(ctx, r, products)
}

// result is what was found in one product.
type result struct {
	reviews uint64
	sources []string
	points  []Point
}

// search finds the points of some products, and stores them. It holds one product's history at a time.
func (s *Searcher) search(ctx context.Context, r *round, products []string) error {
	results := map[string]result{}
	var history []Day
	var current result
	var name, previous string
	finish := func() {
		if len(history) > 0 {
			current.points = Find(history)
			results[previous] = current
		}
		history, current, previous = history[:0], result{}, name
	}
	var d Day
	var first, last int64
	var sources, categories []string
	var complaints []uint32
	err := each(ctx, s.db, "histories", r.args().with("products", products), []any{
		&name, &first, &last, &d.Reviews, &d.Suspects, &d.Stars.Count, &d.Stars.Sum, &d.Stars.Squares,
		&sources, &categories, &complaints,
	}, func() {
		if name != previous {
			finish()
		}
		d.First, d.Last, d.Complaints = int(first), int(last), make(map[string]float64, len(categories))
		for i, category := range categories {
			d.Complaints[category] = float64(complaints[i])
		}
		for _, source := range sources {
			if !slices.Contains(current.sources, source) {
				current.sources = append(current.sources, source)
			}
		}
		history, current.reviews = append(history, d), current.reviews+uint64(d.Reviews)
	})
	if err != nil {
		return err
	}
	finish()

	var rows [][]any
	for _, product := range products {
		found := results[product]
		points, complaints, err := s.encode(ctx, r, product, found.points)
		if err != nil {
			return err
		}
		rows = append(
			rows,
			[]any{r.version, product, r.stamp, r.floor, found.reviews, found.sources, points, complaints},
		)
	}
	query, _ := statement("insert_turns", nil)
	if err := s.db.Insert(ctx, query, rows); err != nil {
		return fmt.Errorf("store the turning points of %d products: %w", len(products), err)
	}
	return nil
}

// encode returns the JSON of a product's points, and of the complaints near each.
func (s *Searcher) encode(ctx context.Context, r *round, product string, points []Point) (_, _ string, _ error) {
	if len(points) == 0 {
		return "", "", nil
	}
	near := make([][]Complaints, len(points))
	for i, p := range points {
		a := r.args().with("product", product).with("by_month", p.ByMonth).with("day", p.Day.Format(time.DateOnly)).
			with("from", p.Near.From.Format(time.DateOnly)).with("to", p.Near.To.Format(time.DateOnly))
		var c Complaints
		if err := each(ctx, s.db, "complaints", a, []any{&c.Group, &c.Before, &c.After}, func() {
			near[i] = append(near[i], c)
		}); err != nil {
			return "", "", err
		}
	}
	encodedPoints, err := json.Marshal(points)
	if err != nil {
		return "", "", err
	}
	encodedNear, err := json.Marshal(near)
	return string(encodedPoints), string(encodedNear), err
}

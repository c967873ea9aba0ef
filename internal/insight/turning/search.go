package turning

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"math"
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
	// days are those that changed, in order, and summed is how many of them have been added up.
	days   []string
	summed int
	// latest is the last of them that is not in the future.
	latest int
	// products are still to be searched after that.
	products []changedProduct
}

// changedProduct is one that has or had reviews on the round's days, with the first of those.
type changedProduct struct {
	name  string
	first int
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
	var day time.Time
	if err := each(ctx, s.db, "changed_days", r.args(), []any{&day}, func() {
		if r.days = append(r.days, day.Format(time.DateOnly)); time.Until(day) <= 24*time.Hour {
			r.latest = Number(day)
		}
	}); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *round) args() args { return args{"version": r.version, "after": r.after, "stamp": r.stamp} }

// piece does the next piece of a round, and reports whether that was its last.
func (s *Searcher) piece(ctx context.Context, r *round) (done bool, err error) {
	switch {
	case r.summed < len(r.days):
		days := r.days[r.summed:min(len(r.days), r.summed+daysAtOnce)]
		r.summed += len(days)
		for _, name := range []string{"note_products", "sum_products"} {
			query, bound := statement(name, r.args().with("days", days))
			if err := s.db.Exec(ctx, query, bound...); err != nil {
				return false, fmt.Errorf("add up the reviews of %d days: %w", len(days), err)
			}
		}
		return false, nil
	case r.products == nil:
		var name string
		var first time.Time
		all := changedProduct{first: math.MaxInt}
		if len(r.days) > 0 {
			first, _ = time.Parse(time.DateOnly, r.days[0])
			all.first = Number(first)
			err = each(ctx, s.db, "changed_products", r.args().with("days", r.days), []any{&name, &first}, func() {
				r.products = append(r.products, changedProduct{name, Number(first)})
			})
		}
		r.products = append(r.products, all) // All reviews together come last.
		return false, err
	}
	products := r.products[:min(len(r.products), productsAtOnce)]
	r.products = r.products[len(products):]
	return len(r.products) == 0, s.search(ctx, r, products)
}

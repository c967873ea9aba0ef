package suspects_test

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"strconv"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/aggregate"
	"opine/internal/answers"
	"opine/internal/insight/insighttest"
	"opine/internal/store"
	"opine/internal/suspects"
	"opine/internal/testenv"
)

//go:embed testdata/generate.sql
var generate string

// BenchmarkArrivals counts the rows that the steps for suspect and urgent reviews read after 1,000 new reviews, on
// $REVIEWS reviews of two years and on ten times as many: over twenty years, and over the same two.
func BenchmarkArrivals(b *testing.B) {
	const years = 730
	reviews, err := strconv.Atoi(cmp.Or(os.Getenv("REVIEWS"), "100000"))
	testenv.Check(b, err)
	base := rowsForArrivals(b, reviews, years)
	b.ReportMetric(base, "rows")
	b.ReportMetric(rowsForArrivals(b, 10*reviews, 10*years)/base, "times-if-longer")
	b.ReportMetric(rowsForArrivals(b, 10*reviews, years)/base, "times-if-busier")
}

func rowsForArrivals(b *testing.B, reviews, days int) float64 {
	ctx := b.Context()
	db, version := servers.Migrated(b)
	add := func(first, count, days int) {
		testenv.Check(b, db.Exec(ctx, generate, clickhouse.Named("version", version.ID),
			clickhouse.Named("first", first), clickhouse.Named("count", count), clickhouse.Named("days", days)))
		testenv.Check(b, aggregate.New(db).Refresh(ctx))
	}
	add(0, reviews, days)
	insighttest.Judge(b, db)
	for _, table := range store.TableNames(func(t store.Table) bool { return t.PerVersion }) {
		testenv.Check(b, db.Exec(ctx, "OPTIMIZE TABLE "+table+" FINAL"))
	}
	steps := []func(context.Context, store.Version) (bool, error){
		suspects.NewFlagger(db).Step, suspects.NewTrust(db).Step, answers.NewWeigher(db).Step,
	}
	rowsRead := func() float64 {
		const soFar = "SELECT sum(value) FROM system.events WHERE event = 'SelectedRows'"
		var before, after uint64
		testenv.Check(b, db.QueryRow(ctx, soFar).Scan(&before))
		for _, step := range steps {
			for more := true; more; {
				var err error
				more, err = step(ctx, version)
				testenv.Check(b, err)
			}
		}
		testenv.Check(b, db.QueryRow(ctx, soFar).Scan(&after))
		return float64(after - before)
	}
	rowsRead()
	idle := rowsRead()
	add(reviews, 1000, 3)
	busy := rowsRead()
	b.Logf("%d reviews of %d days: %.0f rows when nothing arrived, and %.0f after 1,000", reviews, days, idle, busy)
	return busy
}

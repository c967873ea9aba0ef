package suspects_test

import (
	"cmp"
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

// BenchmarkArrivals counts the rows and the CPU time that the steps for suspect and urgent reviews take after 1,000
// new reviews, on $REVIEWS reviews of two years and on ten times as many: over twenty years, and over the same two.
func BenchmarkArrivals(b *testing.B) {
	const years = 730
	reviews, err := strconv.Atoi(cmp.Or(os.Getenv("REVIEWS"), "15000"))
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
	flagger, trust := suspects.NewFlagger(db), suspects.NewTrust(db)
	follow := func() { insighttest.Finish(b, version, flagger.Step, trust.Step, answers.NewWeigher(db).Step) }
	follow()
	idle, _ := insighttest.Cost(b, db, follow)
	add(reviews, 1000, 3)
	rows, seconds := insighttest.Cost(b, db, follow)
	b.Logf("%d reviews of %d days: %.0f rows when nothing arrived, and %.0f in %.2f CPU s after 1,000",
		reviews, days, idle, rows, seconds)
	return rows
}

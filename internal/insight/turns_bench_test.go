package insight

import (
	"flag"
	"testing"

	"github.com/ClickHouse/clickhouse-go/v2"

	"opine/internal/insight/insighttest"
	"opine/internal/insight/turning"
	"opine/internal/testenv"
)

var benchReviews = flag.Int("turn-reviews", 20_000, "the smallest history of BenchmarkTurningPoints")

// generatedFigures writes figures as a pass would, which spares storing the reviews. They are of 20 products, spread
// over some days up to a last one. Product 0 lost a star on 1 March 2025.
const generatedFigures = `
INSERT INTO review_figures (version, filed_day, day, last_day, topic, id, until, since, written, product, source, stars,
	findings.sentence, findings.aspect, findings.lower_phrase, findings.sentiment,
	findings.category, findings.confidence, findings.group, findings.aspect_rank, findings.overall_rank,
	findings.category_rank, findings.code, findings.category_code)
WITH
	toDate32(@last) - number % @days AS on_day, cityHash64(number, @stamp) AS dice, dice % 20 AS item,
	item = 0 AND on_day >= '2025-03-01' AS fallen, intDiv(dice, 1000) % 30 AS topic_number
SELECT @version, on_day, on_day, on_day, 'reviews', toString(dice), 4000000000, @stamp, @stamp, toString(item), 'shop',
	3 + intDiv(dice, 20) % 3 - fallen,
	[0], [toString(topic_number)], ['bad'], ['negative'], [toString(topic_number)], [0.9], [topic_number + 1],
	[3], [0], [3], [topic_number * 256 + 14], [topic_number * 256 + 14]
FROM numbers(@reviews)
SETTINGS max_partitions_per_insert_block = 0`

// BenchmarkTurningPoints counts the rows and the CPU time that it takes to follow 1,000 new reviews, in a history of
// a year and in two that have ten times its reviews. Run it with -benchtime 1x.
func BenchmarkTurningPoints(b *testing.B) {
	for _, history := range []struct {
		name          string
		reviews, days int
	}{
		{"a year", *benchReviews, 365},
		{"ten times as many a day", 10 * *benchReviews, 365},
		{"ten times as many days", 10 * *benchReviews, 3650},
	} {
		b.Run(history.name, func(b *testing.B) {
			db, version := servers.Migrated(b)
			searcher, stamp := turning.NewSearcher(db), 0
			arrive := func(reviews, days int, last string) {
				stamp++
				testenv.Check(b, db.Exec(b.Context(), generatedFigures,
					clickhouse.Named("version", version.ID), clickhouse.Named("stamp", stamp),
					clickhouse.Named("reviews", reviews), clickhouse.Named("days", days),
					clickhouse.Named("last", last)))
				testenv.Check(b, db.Exec(b.Context(),
					"INSERT INTO figure_states (version, sequence, stamp, floor, filled, zone) "+
						"VALUES ($1, $2, $2, 1, true, 'UTC')", version.ID, stamp))
			}
			measure := func(name string, work func()) {
				rows, seconds := insighttest.Cost(b, db, work)
				b.ReportMetric(rows, name+"-rows")
				b.ReportMetric(seconds, name+"-cpu-s")
			}
			follow := func() { insighttest.Finish(b, version, searcher.Do) }
			arrive(history.reviews, history.days, "2025-06-30")
			measure("history", follow)
			for _, table := range []string{"product_days", "day_products"} { // They would merge within minutes.
				testenv.Check(b, db.Exec(b.Context(), "OPTIMIZE TABLE "+table+" FINAL"))
			}
			measure("idle", follow)
			arrive(1000, 1, "2025-07-01")
			measure("new", follow)
			arrive(1000, history.days, "2025-06-30")
			measure("scattered", follow)
			measure("list", func() {
				points := must(New(db).TurningPoints(b.Context(), Filter{}))
				if len(points) == 0 || points[0].Product != "0" {
					b.Errorf("found %+v", points)
				}
			})
			b.ReportMetric(0, "ns/op")
		})
	}
}

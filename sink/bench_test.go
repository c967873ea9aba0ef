package sink

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"go.uber.org/zap"

	"opine/internal/record"
	"opine/internal/store"
	"opine/internal/testenv"
)

// BenchmarkHistory gives the median time of the whole write of 1,000 reviews with their
// checkpoint, at two numbers of stored reviews. The two take turns, so
// that other load on the machine falls on both.
func BenchmarkHistory(b *testing.B) {
	const batchSize = 1000
	sizes := []int{100_000, 1_000_000}
	var writers []*Writer
	for _, size := range sizes {
		db, version := generated(b, size)
		writers = append(writers, New(Config{Version: version}, db, zap.NewNop()))
	}
	report := func(unit string, rounds int, prepare func(w *Writer, round int) func() error) {
		took := make([][]time.Duration, len(writers))
		for round := range rounds {
			for i, w := range writers {
				run, began := prepare(w, round), time.Now()
				testenv.Check(b, run())
				took[i] = append(took[i], time.Since(began))
			}
		}
		for i, size := range sizes {
			b.ReportMetric(slices.Sorted(slices.Values(took[i]))[rounds/2].Seconds()*1000,
				fmt.Sprintf("ms/%s-at-%d", unit, size))
		}
	}

	const writes = 51
	report("write", writes, func(w *Writer, round int) func() error {
		from := int64(round * batchSize)
		batch := record.Batch{
			Partition:  record.Partition{Topic: "reviews"},
			From:       record.Checkpoint{Next: from},
			Checkpoint: record.Checkpoint{Next: from + batchSize},
		}
		for i := range int64(batchSize) { // Their ids fall all over the stored ones.
			batch.Rows = append(batch.Rows, row(fmt.Sprintf("%016X", rand.Uint64()), 0, from+i, 1, "fan", "lid"))
		}
		return func() error { return w.write(b.Context(), []record.Batch{batch}) }
	})
	for _, w := range writers {
		expect(b, w.db, "SELECT next_offset FROM checkpoints FINAL", fmt.Sprint(writes*batchSize))
	}
}

// generated returns a database with made-up reviews.
func generated(b *testing.B, reviews int) (*store.DB, store.Version) {
	const atOnce = 100_000
	db, version := servers.Migrated(b)
	generate, err := os.ReadFile(filepath.Join(testenv.Root(), "e2e/testdata/generate.sql"))
	testenv.Check(b, err)
	for first := 0; first < reviews; first += atOnce {
		testenv.Check(b, db.Exec(b.Context(), string(generate), clickhouse.Named("version", version.ID),
			clickhouse.Named("first", first), clickhouse.Named("count", atOnce)))
	}
	return db, version
}

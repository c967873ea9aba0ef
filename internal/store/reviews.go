package store

import (
	"context"
	_ "embed"
	"fmt"
	"math/big"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
)

// Bounds of what is read back at once.
const (
	keysPerPage  = 8192
	rowsPerChunk = 256
	rowBytes     = 256 << 10
)

var (
	//go:embed sql/select_keys.sql
	selectKeys string
	//go:embed sql/select_sample.sql
	selectSample string
	//go:embed sql/select_rows.sql
	selectRows string
	//go:embed sql/insert_rows.sql
	insertRows string
)

// Key names a review's winning row in a version, deleted or not.
type Key struct {
	record.ReviewKey
	// Order is that of [record.Row.Order].
	Order *big.Int
	// Failed rows lose to a scored one of the same order.
	Failed bool
	// Bytes is about what the row holds.
	Bytes int
}

// Offsets selects the rows that come from a partition, from one offset until another.
type Offsets struct {
	Partition record.Partition
	From, To  int64
}

// Keys returns the next page of a version's keys after a review, in order, and none at the end.
// The zero Offsets selects all.
func (db *DB) Keys(ctx context.Context, version string, after record.ReviewKey, within Offsets) ([]Key, error) {
	return db.keys(ctx, selectKeys, version, keysPerPage, clickhouse.Named("topic", after.Topic),
		clickhouse.Named("id", after.ID),
		clickhouse.Named("kafka_topic", within.Partition.Topic), clickhouse.Named("partition", within.Partition.ID),
		clickhouse.Named("from", within.From), clickhouse.Named("to", within.To))
}

// Sample returns the keys of up to n reviews that have a text, drawn at random, in order.
func (db *DB) Sample(ctx context.Context, version string, n int) ([]Key, error) {
	return db.keys(ctx, selectSample, version, n)
}

func (db *DB) keys(ctx context.Context, query, version string, most int, args ...any) (keys []Key, _ error) {
	err := db.Each(ctx, query, append(args, clickhouse.Named("version", version), clickhouse.Named("most", most)),
		func(rows driver.Rows) error {
			key, bytes := Key{Order: new(big.Int)}, int64(0)
			err := rows.Scan(&key.Topic, &key.ID, key.Order, &key.Failed, &bytes)
			key.Bytes = int(bytes)
			keys = append(keys, key)
			return err
		})
	if err != nil {
		return nil, fmt.Errorf("list the reviews of version %s: %w", version, err)
	}
	return keys, nil
}

// Chunks splits keys into runs of one topic whose rows can be held at once.
func Chunks(keys []Key) (chunks [][]Key) {
	for len(keys) > 0 {
		n := 0
		for bytes := 0; n < min(len(keys), rowsPerChunk) && bytes < rowBytes && keys[n].Topic == keys[0].Topic; n++ {
			bytes += keys[n].Bytes
		}
		chunks, keys = append(chunks, keys[:n:n]), keys[n:]
	}
	return chunks
}

// Reviews returns those that keys name.
func Reviews(keys []Key) []record.ReviewKey {
	reviews := make([]record.ReviewKey, len(keys))
	for i, key := range keys {
		reviews[i] = key.ReviewKey
	}
	return reviews
}

// InsertRows stores rows in a version. After an error they may or may not be stored, and sending them
// again does no harm.
func (db *DB) InsertRows(ctx context.Context, version string, rows []record.Row) error {
	var columns rowColumns
	err := db.insert(ctx, fmt.Sprintf(insertRows, ColumnsOf[rowColumns]()), len(rows),
		func(batch driver.Batch, i int) error {
			columns.encode(version, rows[i])
			return batch.AppendStruct(&columns)
		})
	if err != nil {
		return fmt.Errorf("insert %d reviews: %w", len(rows), err)
	}
	return nil
}

// Rows returns a version's winning rows of some reviews as they were written, in order, but
// without the reason of a failure.
func (db *DB) Rows(ctx context.Context, version Version, reviews []record.ReviewKey) (found []record.Row, _ error) {
	query := fmt.Sprintf(selectRows, ColumnsOf[rowColumns]())
	err := db.eachReview(ctx, query, version.ID, reviews, func(rows driver.Rows) error {
		var columns rowColumns
		if err := rows.ScanStruct(&columns); err != nil {
			return err
		}
		row := columns.decode()
		row.Result.Model = version.Model
		found = append(found, row)
		return nil
	})
	return found, err
}

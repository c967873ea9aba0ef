package store

import (
	"context"
	_ "embed"
	"fmt"
	"math/big"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"opine/internal/record"
	"opine/schemas"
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
	return db.keys(ctx, selectKeys, version, keysPerPage, clickhouse.Named("topic", after.Topic), clickhouse.Named("id", after.ID),
		clickhouse.Named("kafka_topic", within.Partition.Topic), clickhouse.Named("partition", within.Partition.ID),
		clickhouse.Named("from", within.From), clickhouse.Named("to", within.To))
}

// Sample returns the keys of up to n reviews that have a text, drawn at random, in order.
func (db *DB) Sample(ctx context.Context, version string, n int) ([]Key, error) {
	return db.keys(ctx, selectSample, version, n)
}

func (db *DB) keys(ctx context.Context, query, version string, most int, args ...any) (keys []Key, _ error) {
	err := db.Each(ctx, query, append(args, clickhouse.Named("version", version), clickhouse.Named("most", most)), func(rows driver.Rows) error {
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

// Rows returns a version's winning rows of some reviews as they were written, in order, but
// without their counts and without the reason of a failure.
func (db *DB) Rows(ctx context.Context, version Version, reviews []record.ReviewKey) (found []record.Row, _ error) {
	err := db.eachReview(ctx, selectRows, version.ID, reviews, func(rows driver.Rows) error {
		row, err := scanRow(rows)
		row.Result.Model = version.Model
		found = append(found, row)
		return err
	})
	return found, err
}

func scanRow(rows driver.Rows) (row record.Row, _ error) {
	r := &row.Result
	var topic string
	var asOf, written *time.Time
	var sentences, spans [][]uint32
	var aspects, sentiments []string
	var confidences []float64
	if err := rows.Scan(&topic, &r.ID, &row.Partition.Topic, &row.Partition.ID, &row.Offset, &row.Watermark, &row.ReceivedAt, &asOf,
		&r.Deleted, &row.Erased, (*string)(&r.Status), &r.Product, &r.Source, &r.Rating, &r.RatingMax, &written, (*string)(&r.Time.Precision),
		&r.Attributes, &r.Title, &row.Body, &r.Text, &row.Columns, &sentences, &spans, &aspects, &sentiments, &confidences); err != nil {
		return row, err
	}
	if topic != row.Partition.Topic {
		row.BackfillOf = topic
	}
	if asOf != nil {
		r.AsOf = *asOf
	}
	if written != nil {
		r.Time.At = *written
	}
	if r.RatingMax == (schemas.Review{}).Scale() {
		r.RatingMax = 0
	}

	text := []rune(r.Text)
	span := func(at []uint32) schemas.Span {
		end := min(int(at[1]), len(text))
		return schemas.Span{Text: string(text[min(int(at[0]), end):end]), Start: int(at[0]), End: int(at[1])}
	}
	r.Sentences = make([]schemas.Sentence, len(sentences))
	for i, at := range sentences {
		r.Sentences[i] = schemas.Sentence{Start: int(at[0]), End: int(at[1]), Overall: []schemas.OverallOpinion{}, Triplets: []schemas.Triplet{}}
	}
	for i, at := range spans {
		s, opinion, sentiment := &r.Sentences[at[0]], span(at[1:]), schemas.Sentiment(sentiments[i])
		if i >= len(aspects) {
			s.Overall = append(s.Overall, schemas.OverallOpinion{Opinion: opinion, Sentiment: sentiment, Confidence: confidences[i]})
			continue
		}
		aspect := schemas.Aspect{Span: span(at[3:]), Name: aspects[i]}
		s.Triplets = append(s.Triplets, schemas.Triplet{Aspect: aspect, Opinion: opinion, Sentiment: sentiment, Confidence: confidences[i]})
	}
	return row, nil
}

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
)

var (
	//go:embed sql/select_checkpoints.sql
	selectCheckpoints string
	//go:embed sql/insert_checkpoints.sql
	insertCheckpoints string
	//go:embed sql/select_ahead.sql
	selectAhead string
	//go:embed sql/select_topic_id.sql
	selectTopicID string
	//go:embed sql/insert_topic_id.sql
	insertTopicID string
)

// Ledger is one version's account of how far it has read, and of what happened on the way.
type Ledger struct {
	db      *DB
	version string
}

// Ledger returns a version's ledger.
func (db *DB) Ledger(version string) Ledger { return Ledger{db: db, version: version} }

// each runs a query that takes the version besides its own arguments.
func (l Ledger) each(ctx context.Context, what, query string, read func(driver.Rows) error, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	if err := l.db.Each(ctx, query, append(args, clickhouse.Named("version", l.version)), read); err != nil {
		return fmt.Errorf("read %s: %w", what, err)
	}
	return nil
}

// insert adds rows whose first column is the version.
func (l Ledger) insert(ctx context.Context, what, query string, rows ...[]any) error {
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	for i, row := range rows {
		rows[i] = append([]any{l.version}, row...)
	}
	if err := l.db.Insert(ctx, query, rows); err != nil {
		return fmt.Errorf("store %s: %w", what, err)
	}
	return nil
}

// Stored is a checkpoint with the time at which it last moved.
type Stored struct {
	record.Checkpoint
	At time.Time
}

// Checkpoints returns where the version resumes each partition that it has started on.
func (l Ledger) Checkpoints(ctx context.Context) (map[record.Partition]Stored, error) {
	checkpoints := map[record.Partition]Stored{}
	return checkpoints, l.each(ctx, "the checkpoints", selectCheckpoints, func(rows driver.Rows) error {
		var p record.Partition
		var c Stored
		err := rows.Scan(&p.Topic, &p.ID, &c.Next, &c.Watermark, &c.At)
		checkpoints[p] = c
		return err
	})
}

// span is a run of one partition's batches without a gap. review and order name its last row, and letter
// is the offset of its last dead letter, or -1.
type span struct {
	partition record.Partition
	from      int64
	to        record.Checkpoint
	review    record.ReviewKey
	order     *big.Int
	letter    int64
}

// Advance moves checkpoints over batches whose rows and dead letters are stored. It never moves one back,
// nor over records that the database lacks, as it may after a restore. The consumer then finds the
// checkpoint behind, and reads from there again.
func (l Ledger) Advance(ctx context.Context, batches []record.Batch) error {
	var spans []*span
	open := map[record.Partition]*span{}
	for _, b := range batches {
		if b.Partition.Topic == "" {
			continue
		}
		s := open[b.Partition]
		if s == nil || s.to.Next != b.From.Next {
			s = &span{partition: b.Partition, from: b.From.Next, order: new(big.Int), letter: -1}
			spans, open[b.Partition] = append(spans, s), s
		}
		s.to = b.Checkpoint
		if n := len(b.Rows); n > 0 {
			s.review, s.order = b.Rows[n-1].ReviewKey(), b.Rows[n-1].Order()
		}
		if n := len(b.DeadLetters); n > 0 {
			s.letter = b.DeadLetters[n-1].Offset
		}
	}
	if len(spans) == 0 {
		return nil
	}
	rows := make([][]any, len(spans))
	for i, s := range spans {
		rows[i] = []any{
			s.partition.Topic, s.partition.ID, s.from, s.to.Next, s.to.Watermark, s.review.Topic, s.review.ID, s.order,
			s.letter,
		}
	}
	ctx, err := WithTable(ctx, "spans", rows, "topic String", "kafka_partition Int32", "from_offset Int64",
		"next_offset Int64",
		"watermark Int64", "review_topic String", "review_id String", "review_order UInt256", "letter_offset Int64")
	if err == nil {
		err = l.db.Exec(ctx, insertCheckpoints, clickhouse.Named("version", l.version))
	}
	if err != nil {
		return fmt.Errorf("move %d checkpoints: %w", len(spans), err)
	}
	return nil
}

// Ahead returns the watermarks of the rows that are stored at or past some offsets of a topic's
// partitions, each at the first offset that has it, in order.
func (l Ledger) Ahead(ctx context.Context, topic string, from map[int32]int64) (map[int32][]record.Position, error) {
	var partitions []int32
	var offsets []int64
	for partition, offset := range from {
		partitions, offsets = append(partitions, partition), append(offsets, offset)
	}
	ahead := map[int32][]record.Position{}
	return ahead, l.each(ctx, "the rows past the checkpoints", selectAhead, func(rows driver.Rows) error {
		p := record.Position{Partition: record.Partition{Topic: topic}}
		err := rows.Scan(&p.Partition.ID, &p.Offset, &p.Watermark)
		ahead[p.Partition.ID] = append(ahead[p.Partition.ID], p)
		return err
	}, clickhouse.Named("topic", topic), clickhouse.Named("partitions", partitions),
		clickhouse.Named("offsets", offsets))
}

// TopicID returns the id of the topic that the version reads under a name, and since when it
// does. The id is empty if it has not started.
func (l Ledger) TopicID(ctx context.Context, topic string) (id string, since time.Time, err error) {
	err = l.each(ctx, "the topic's id", selectTopicID, func(rows driver.Rows) error { return rows.Scan(&id, &since) },
		clickhouse.Named("topic", topic))
	return id, since, err
}

// SetTopicID notes which topic the version's checkpoints are of.
func (l Ledger) SetTopicID(ctx context.Context, topic, id string) error {
	return l.insert(ctx, "the topic's id", insertTopicID, []any{topic, id})
}

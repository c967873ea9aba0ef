package store

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"

	"opine/internal/record"
)

var (
	//go:embed sql/insert_claims.sql
	insertClaims string
	//go:embed sql/select_claims.sql
	selectClaims string
	//go:embed sql/select_lacking.sql
	selectLacking string
	//go:embed sql/adopt.sql
	adopt string
)

// Range is the ids of a topic from First to Last, both included.
type Range struct{ Topic, First, Last string }

// Holds reports whether a review is in the range.
func (r Range) Holds(review record.ReviewKey) bool {
	return review.Topic == r.Topic && r.First <= review.ID && review.ID <= r.Last
}

// Claim tells the other processes of a replay which ranges an owner is scoring, so that they skip those.
// It holds until the lease ends, or until the owner makes a claim with a higher serial.
func (l Ledger) Claim(ctx context.Context, owner uuid.UUID, serial uint64, lease time.Duration, ranges []Range) error {
	topics, firstIDs, lastIDs := []string{}, []string{}, []string{}
	for _, r := range ranges {
		topics, firstIDs, lastIDs = append(topics, r.Topic), append(firstIDs, r.First), append(lastIDs, r.Last)
	}
	ctx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	ctx, err := WithTable(ctx, "held", [][]any{{topics, firstIDs, lastIDs}}, "topics Array(String)",
		"first_ids Array(String)", "last_ids Array(String)")
	if err == nil {
		err = l.db.Exec(ctx, insertClaims, clickhouse.Named("version", l.version),
			clickhouse.Named("owner", owner.String()),
			clickhouse.Named("serial", serial), clickhouse.Named("lease", lease.Milliseconds()))
	}
	if err != nil {
		return fmt.Errorf("claim %d ranges: %w", len(ranges), err)
	}
	return nil
}

// Claimed returns the ranges that all other owners have claimed.
func (l Ledger) Claimed(ctx context.Context, owner uuid.UUID) (ranges []Range, err error) {
	err = l.each(ctx, "the claims", selectClaims, func(rows driver.Rows) error {
		var r Range
		err := rows.Scan(&r.Topic, &r.First, &r.Last)
		ranges = append(ranges, r)
		return err
	}, clickhouse.Named("owner", owner.String()))
	return ranges, err
}

// Lacking returns those of another version's keys for which this one has no row, or only an older one.
func (l Ledger) Lacking(ctx context.Context, keys []Key) (lacking []Key, _ error) {
	rows := make([][]any, len(keys))
	for i, key := range keys {
		rows[i] = []any{uint32(i), key.Topic, key.ID, key.Order, key.Failed}
	}
	ctx, err := WithTable(ctx, "wanted", rows, "place UInt32", "topic String", "id String", "least UInt256",
		"failed Bool")
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	err = l.each(ctx, "the rows that are done", selectLacking, func(rows driver.Rows) error {
		var place uint32
		err := rows.Scan(&place)
		lacking = append(lacking, keys[place])
		return err
	})
	return lacking, err
}

// Adopt takes over checkpoints of another version, with its topics' ids and its dead letters
// before them. Call it once every row that the other had at those checkpoints is stored.
func (l Ledger) Adopt(ctx context.Context, from string, checkpoints map[record.Partition]Stored) error {
	var rows [][]any
	for p, c := range checkpoints {
		rows = append(rows, []any{p.Topic, p.ID, c.Next, c.Watermark})
	}
	for _, statement := range statements(adopt) {
		ctx, err := WithTable(ctx, "noted", rows, "topic String", "kafka_partition Int32", "next_offset Int64",
			"watermark Int64")
		if err == nil {
			err = l.db.Exec(ctx, statement, clickhouse.Named("version", l.version), clickhouse.Named("source", from))
		}
		if err != nil {
			return fmt.Errorf("adopt the checkpoints of version %s: %w", from, err)
		}
	}
	return nil
}

package store

import (
	"context"
	_ "embed"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"github.com/google/uuid"

	"opine/internal/record"
)

var (
	//go:embed sql/insert_attempt.sql
	insertAttempt string
	//go:embed sql/select_attempts.sql
	selectAttempts string
)

// The scopes of an attempt.
const (
	// OfPartition is a start from a checkpoint. It has succeeded once the checkpoint moves.
	OfPartition = "partition"
	OfBatch     = "batch"
	OfRecord    = "record"
)

// Attempt is a worker's try at the offsets from From until To.
type Attempt struct {
	ID       uuid.UUID
	Scope    string
	From, To int64
	Survived bool
}

// SaveAttempt notes an attempt, or how it went.
func (l Ledger) SaveAttempt(ctx context.Context, p record.Partition, a Attempt) error {
	return l.insert(ctx, "an attempt", insertAttempt, []any{p.Topic, p.ID, a.Scope, a.From, a.To, a.ID, a.Survived})
}

// UnfinishedAttempts returns those that reach past an offset and were never marked as survived.
func (l Ledger) UnfinishedAttempts(
	ctx context.Context, p record.Partition, from int64,
) (attempts []Attempt, err error) {
	err = l.each(ctx, "earlier attempts", selectAttempts, func(rows driver.Rows) error {
		var a Attempt
		err := rows.Scan(&a.Scope, &a.From, &a.To)
		attempts = append(attempts, a)
		return err
	}, clickhouse.Named("topic", p.Topic), clickhouse.Named("partition", p.ID), clickhouse.Named("from", from))
	return attempts, err
}

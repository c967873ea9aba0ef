// Package sink writes scored batches to ClickHouse. It is a stage of opine's pipeline, and not
// meant for other programs.
package sink

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"opine/internal/flow"
	"opine/internal/kafka"
	"opine/internal/record"
	"opine/internal/store"
)

const (
	// flushBytes of records force an insert, which bounds memory.
	flushBytes = 4 << 20
	// attemptTimeout ends an insert on a connection that has stalled.
	attemptTimeout = time.Minute
)

var (
	//go:embed sql/insert_reviews.sql
	insertReviews string
	//go:embed sql/insert_dead_letters.sql
	insertDeadLetters string
)

// Config holds a Writer's settings.
type Config struct {
	// Version is the version that the rows belong to.
	Version string
	// FlushInterval is how long rows wait for others. Each insert makes a part that ClickHouse
	// must merge, so about a second suits it. Zero inserts every batch by itself.
	FlushInterval time.Duration
	// DeadLetterTopic, if not nil, gets a copy of each dead letter, at least once.
	DeadLetterTopic *kafka.Client
	// OutputTopics get each result at least once. They are keyed by the topic whose ids the reviews have.
	OutputTopics map[string]*kafka.Client
}

// Writer stores batches, and then their checkpoints.
type Writer struct {
	config Config
	db     *store.DB
	log    *zap.Logger
}

// New returns a Writer to a migrated database.
func New(config Config, db *store.DB, log *zap.Logger) *Writer {
	return &Writer{config: config, db: db, log: log}
}

// Run stores the batches from in until it is closed, and calls stored for each, in order, once
// ClickHouse has confirmed its rows and its checkpoint. It waits out an outage, and takes no
// batches meanwhile.
func (w *Writer) Run(ctx context.Context, in <-chan record.Batch, stored func(record.Batch)) error {
	for open := true; open; {
		var batches []record.Batch
		batches, open = w.gather(ctx, in)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.write(ctx, batches); err != nil {
			return err
		}
		for _, b := range batches {
			stored(b)
		}
	}
	return nil
}

// gather returns the batches for one insert, and whether more can follow.
func (w *Writer) gather(ctx context.Context, in <-chan record.Batch) (batches []record.Batch, open bool) {
	var due <-chan time.Time
	for size := 0; size < flushBytes; {
		select {
		case b, open := <-in:
			if !open {
				return batches, false
			}
			if batches = append(batches, b); due == nil {
				due = time.After(w.config.FlushInterval)
			}
			size += b.Size()
			for _, row := range b.Rows {
				size += len(row.Columns) // It can come from an earlier record.
			}
		case <-due:
			return batches, true
		case <-ctx.Done():
			return nil, false
		}
	}
	return batches, true
}

// write stores the checkpoints last, so a crash at any point only repeats work. Every step can
// be repeated too, which is the only answer to an insert whose reply was lost.
//
// The rows come just before, because a record that is delivered again may be passed over once a
// later row of its review is stored.
func (w *Writer) write(ctx context.Context, batches []record.Batch) error {
	var reviews, letters [][]any
	var rows []record.Row
	var copies []record.Record
	checkpoints := map[record.Partition]record.Checkpoint{}
	for _, b := range batches {
		rows = append(rows, b.Rows...)
		for _, row := range b.Rows {
			reviews = append(reviews, reviewColumns(w.config.Version, row))
		}
		for _, letter := range b.DeadLetters {
			letter, shortened := shorten(letter)
			letters = append(letters, deadLetterColumns(w.config.Version, letter, shortened))
			copies = append(copies, deadLetterCopy(letter, shortened))
		}
		checkpoints[b.Partition] = b.Checkpoint
	}
	for _, step := range []func(context.Context) error{
		func(ctx context.Context) error { return w.insert(ctx, "dead letters", insertDeadLetters, letters) },
		func(ctx context.Context) error {
			if w.config.DeadLetterTopic == nil || len(copies) == 0 {
				return nil
			}
			return w.config.DeadLetterTopic.Produce(ctx, copies)
		},
		func(ctx context.Context) error { return w.publish(ctx, rows) },
		func(ctx context.Context) error { return w.insert(ctx, "reviews", insertReviews, reviews) },
		func(ctx context.Context) error { return w.db.SaveCheckpoints(ctx, w.config.Version, checkpoints) },
	} {
		if err := w.persist(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) insert(ctx context.Context, what, query string, rows [][]any) error {
	if err := w.db.Insert(ctx, query, rows); err != nil {
		return fmt.Errorf("insert %d %s: %w", len(rows), what, err)
	}
	return nil
}

func (w *Writer) persist(ctx context.Context, step func(context.Context) error) error {
	return flow.Retry(ctx, w.log, "cannot store results", func() error {
		attempt, cancel := context.WithTimeout(ctx, attemptTimeout)
		defer cancel()
		err := step(attempt)
		if errors.Is(err, store.ErrBadRow) {
			return flow.Permanent(err)
		}
		return err
	})
}
